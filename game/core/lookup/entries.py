"""What a ruleset offers for look-up: rule entries, data cards and calculators."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import Field, JsonValue

from game.core.common.files import read_built_in
from game.core.common.model import Frozen

if TYPE_CHECKING:
    from game.core.knowledge.events import Step

Tables = Mapping[str, Any]
"""A ruleset's `data/*.toml`, by file name without the suffix."""


@cache
def title_in(folder: Path) -> str:
    """A ruleset's title, which is in a file so that a look-up need not load its code."""
    return str(read_built_in(folder / "about.toml")["title"])


class Correction(Frozen):
    """A value that a release had wrong. The right one is in the installed tables."""

    path: tuple[str, ...] = Field(min_length=1)
    was: JsonValue = None
    """Only a game that still has this is corrected. Without it, those with no house data are."""


class RuleEntry(Frozen):
    """One `[[rule]]` of a ruleset's `rules/*.toml`, in our own words."""

    section: str
    title: str
    text: str
    house: str = ""
    """Where and why we depart from the book or fill a gap in it."""
    keywords: list[str] = []
    """Abbreviations and players' words for the subject."""
    words: str = ""
    """Lesser words by which it is found, such as those of its orders and calculators."""
    see: list[str] = []
    calculators: list[str] = []
    """The names of those that work this rule."""
    tables: list[str] = []
    """Dotted paths into the ruleset's tables, shown with the entry."""
    sensors: list[str] = []
    """The sensors by which it finds things, as reports name them; `*` for any other."""


class CardLine(Frozen):
    label: str
    value: str
    house: bool = False


class Card(Frozen):
    """The catalogue's entry for a class, aircraft, sensor or weapon."""

    name: str
    kind: str
    source: str
    lines: list[CardLine]
    notes: list[str] = []
    """When it served, and what was checked against what."""


@dataclass(frozen=True)
class Parameter:
    name: str
    help: str
    default: float | str | bool
    """Its type is the parameter's type."""
    choices: tuple[str, ...] = ()
    low: float = 0
    high: float = 100_000


@dataclass(frozen=True)
class Calculator:
    """A rule's arithmetic, through the functions that the engine uses."""

    name: str
    title: str
    rule: str
    parameters: tuple[Parameter, ...]
    work: Callable[[Tables, Mapping[str, Any]], list["Step"]]
    """Given every parameter, checked. The last step is the answer. May raise Refusal."""
