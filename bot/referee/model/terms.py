"""The terms on which a game is opened."""

from dataclasses import dataclass
from enum import StrEnum, auto

from bot.referee.model.messages import File
from game.core.common.level import Level
from game.core.common.pace import Pace
from game.core.generator.request import Request
from storage.kinds import Absence


@dataclass(frozen=True)
class NewGame:
    scenario: str
    name: str | None = None
    deadline: str = "24h"
    """An interval (`24h`, `90m`), a time of day (`19:00 Europe/London mon thu`) or `none`."""
    pace: Pace = Pace.SCHEDULE
    side: str | None = None
    """The side that the organiser takes at once."""
    solo: bool = False
    """The computer takes every other side."""
    level: Level = Level.CAPTAIN
    """How well the computer plays."""
    umpire: bool = False
    """The organiser umpires, and so cannot play."""
    teams: bool = False
    """Wait for the organiser's Start, so that captains can join first."""
    radio_discipline: bool = False
    absence: Absence = Absence.STANDING
    extensions: int = 2
    """How many each side may take."""
    options: str = ""
    """Optional rules, with commas between them; `no NAME` turns one off."""
    files: tuple[File, ...] = ()
    """A scenario of one's own, changes to the tables, or both."""
    battle: Request | None = None
    """One to generate, in place of a scenario."""


class Venue(StrEnum):
    """Where a campaign's battles are fought."""

    HERE = auto()
    TABLE = auto()
