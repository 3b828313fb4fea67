"""How a question is cut into words, and which words mean much the same."""

import re
import unicodedata
from functools import cache
from importlib.resources import files

from game.core.files import parse_toml


def words_of(text: str) -> list[str]:
    bare = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", re.sub(r"n['’]t\b|['’](?:s|ll|ve|re|m|d)\b", "", bare.casefold()))


@cache
def fillers() -> frozenset[str]:
    return frozenset(word for line in _glossary()["fillers"] for word in line.split())


@cache
def synonyms() -> list[list[str]]:
    """Groups of words and phrases."""
    return [line.split(", ") for line in _glossary()["synonyms"]]


@cache
def _glossary() -> dict[str, list[str]]:
    return parse_toml((files(__package__) / "glossary.toml").read_text("utf-8"), "glossary.toml")
