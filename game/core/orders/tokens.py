"""Cuts a typed line into words and numbers, forgiving whatever a phone does to it."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from game.core.common.text import squash

_BULLET = re.compile(r"^(?:\s*(?:>+|[-*+•·‣◦–—](?!\d)|\d{1,2}[.)](?=\s)|\[[ x]?\]))*\s*")
_STRUCK_OUT = re.compile(r"~~.*?~~|^\s*```\w*\s*$")
_MARKDOWN = re.compile(r"\*{1,3}(?=\S)|(?<=\S)\*{1,3}|\|\||`{3}|^\s*`|`\s*$")
_COMMENT = re.compile(r"(?:^|\s)(?:#(?!\d)|//)|(?<=\w)#(?=\s)")
_TOKEN = re.compile(
    r"""(?P<word>[^\W\d_]+(?:['’ʼ`´‘][^\W\d_]+)*)
      | (?P<clock>\d{1,2}:\d\d(?!\d))
      | (?P<dotted>\d{1,3}\.\d\d\.\d\d(?:\.\d+)?(?!\d))
      | (?P<thousands>[1-9]\d{0,2}(?:[,.]\d{3})+(?=\s*(?:yd|yard|ft|feet|m\b|met))
          | [1-9]\d{0,2}(?:,\d{3})+(?=\s*(?:min|sec)))
      | (?P<decimal>\d+,\d{1,2}(?=[\s°]*(?:nm|km|kt|kn|mi|h\b|ho|[NSEW]\b)))
      | (?P<signed>(?<![^\s(,:/=])\+\d+(?:\.\d+)?)
      | (?P<number>(?:(?<![^\s(\[,;:/=])[-–—‒])?(?:\d+(?:\.\d+)?|(?<!\w)\.\d+))
      | (?P<sign>->|=>|<=|>=|[→,;:=%<>≤≥@&+×]|(?<=\d)\.(?=\d))""",
    re.VERBOSE | re.IGNORECASE,
)
_SIGNS = {"->": "then", "=>": "then", "→": "then", "@": "at", "&": "and", "+": "and", "×": "x"}
_SIGNS |= dict.fromkeys(("<", "<=", "≤"), "under") | dict.fromkeys((">", ">=", "≥"), "over")
_LOOKALIKES = str.maketrans("º˚−′″‐‑", "°°-'\"--")
_COMMA_IN_MINUTES = re.compile(
    r"(\b[NSEW]\s?\d{1,3}[°\s]+\d{1,2}),(?=\d)|(\d[°\s]+\d{1,2}),(?=\d+\s*'?\s*[NSEW]\b)", re.I
)
_ENDS_A_CLASS = re.compile(r"\d\+(?!\w)")
"""As in the speed class `2+`."""
PUNCTUATION = ".!'\"’‘“”„«»`°()[]{}_*-–—‒/\\|~#…·•¡"
"""What may stand between tokens and mean nothing. So may a picture that denies nothing."""
_PLAIN = re.compile(r"[A-Za-z0-9 ,.:'/-]*")
_UNMARKED = re.compile(r"[A-Za-z][A-Za-z0-9 ,.:'/-]*")
_DOUBTING = "❌❎🚫⛔🛑❓❔⁉👎🙅🤔🤷✖✗✘⬅➡⬆⬇"


@dataclass(slots=True)
class Token:
    kind: Literal["word", "number", "signed", "clock", "sign"]
    text: str
    """Lower case and without accents."""
    start: int
    end: int


def tidy(line: str) -> str:
    """Without invisible characters, bullets, struck-out text and Markdown marks."""
    if _UNMARKED.fullmatch(line):
        return line.strip()
    if not (line.isascii() and line.isprintable()):
        line = unicodedata.normalize("NFKC", line.translate(_LOOKALIKES).replace("´", "'"))
        line = "".join(
            c for c in line if unicodedata.category(c) not in ("Cf", "Cc", "Cs") or c == "\t"
        )
    return _BULLET.sub("", _MARKDOWN.sub("", _STRUCK_OUT.sub(" ", line))).strip()


def split_comment(line: str) -> tuple[str, str]:
    found = _COMMENT.search(line)
    return (line[: found.start()], line[found.end() :].strip("# ")) if found else (line, "")


def stray(line: str) -> str:
    """The first character that no token holds and that could change what the line means."""
    if _PLAIN.fullmatch(line):
        return ""
    edges = [0, *(edge for token in _tokens(line) for edge in (token.start, token.end)), len(line)]
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        for letter in line[start:end].strip():
            picture = unicodedata.category(letter) in ("So", "Sk", "Mn", "Me") and letter != "^"
            if letter in _DOUBTING or not (letter.isspace() or letter in PUNCTUATION or picture):
                return letter
    return ""


def run_on(typed: str, token: Token) -> str:
    """Adds a token to a squashed name. Numbers stay apart, or `Dog 1-5` would be Dog 15."""
    apart = token.kind == "number" and typed[-1:].isdigit()
    return typed + "-" * apart + token.text.removeprefix("-")


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """What `Scan.runs` makes of a name that is typed in full."""
    key = ""
    for token in _tokens(tidy(name)):
        key = run_on(key, token) if token.kind in ("word", "number") else key
    return key


def tokenise(line: str) -> list[Token]:
    return list(_tokens(line))


@lru_cache(maxsize=256)  # A line is read several times over.
def _tokens(line: str) -> tuple[Token, ...]:
    tokens = []
    dotted = line
    if "," in line:
        dotted = _COMMA_IN_MINUTES.sub(lambda found: f"{found[1] or found[2]}.", line)
    for found in _TOKEN.finditer(dotted):
        text, span = found.group(), found.span()
        match found.lastgroup:
            case "word":
                plain = text.isascii() and text.isalpha()
                tokens.append(Token("word", text.lower() if plain else squash(text), *span))
            case "number" if text.isdigit():
                tokens.append(Token("number", text, *span))
            case "clock":
                tokens.append(Token("clock", text, *span))
            case "dotted":
                start = span[0]
                for part in text.split(".", 2):
                    tokens.append(Token("number", part, start, start + len(part)))
                    start += len(part) + 1
            case "thousands":
                tokens.append(Token("number", re.sub("[,.]", "", text), *span))
            case "decimal" | "number":
                tokens.append(Token("number", re.sub("[–—‒]", "-", text).replace(",", "."), *span))
            case "sign" if text == "+" and _ENDS_A_CLASS.match(line, max(0, span[0] - 1)):
                tokens.append(Token("word", "plus", *span))
            case "signed":
                tokens.append(Token("signed", text, *span))
            case _ if text in _SIGNS:
                tokens.append(Token("word", _SIGNS[text], *span))
            case _:
                tokens.append(Token("sign", {";": ",", "=": ":"}.get(text, text), *span))
    return tuple(tokens)
