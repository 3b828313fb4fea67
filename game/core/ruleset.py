"""The interface between the core and a ruleset.

An `Engine` holds the truth. A `Staff` is given nothing but the public tables and a view, so what
it says to a player cannot leak.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic import BaseModel

from game.core.campaign.rules import CampaignRules
from game.core.common.dice import Dice
from game.core.errors import Refusal
from game.core.geo.spaces import Space
from game.core.geo.sphere import Point
from game.core.knowledge.events import Step
from game.core.knowledge.shapes import Shape
from game.core.knowledge.sweeps import Sweep
from game.core.lookup.entries import Calculator, Card, Tables, title_in
from game.core.opponent.mind import Advice, Mind
from game.core.orders.model import IT, Command, Condition, Order
from game.core.orders.speech.dialect import Dialect
from game.core.orders.verbs import Verb
from game.core.rules.powers import Powers
from game.core.scenario import Scenario
from game.core.tactics.discretion import WeaponsStates
from game.core.tactics.standing import USUAL
from game.core.turns.turn import Turn
from game.core.variety.roster import Roster
from game.core.view import Outcome, Picture, Unit, View, side_of

World = TypeVar("World", bound=BaseModel)


class Engine(ABC, Generic[World]):
    """The rules, acting on the true world. It keeps no state of its own between calls."""

    world_type: type[World]

    def __init__(self, scenario: Scenario, tables: Tables, options: Mapping[str, bool]) -> None:
        """Subclasses check `scenario.setup` here, raising Refusal or pydantic's error."""
        self.scenario = scenario
        self.tables = tables
        self.options = options

    @abstractmethod
    def space(self) -> Space:
        """The map, which everyone may know."""

    @abstractmethod
    def deploy(self, dice: Dice) -> World:
        """The world at the start."""

    def open(self, world: World, turn: Turn) -> None:
        """Report what the sides know at the start, without moving time."""

    @abstractmethod
    def obey(self, world: World, unit: str, command: Command, turn: Turn) -> None:
        """A command takes effect. Its unit is in play, but the command may no longer make sense."""

    @abstractmethod
    def step(self, world: World, turn: Turn) -> None:
        """Run from `turn.time_s` for `scenario.step_s`. The core moves the clock afterwards."""

    @abstractmethod
    def outcome(self, world: World, turn: Turn, time_is_up: bool) -> Outcome | None:
        """Asked after every step. When time is up there must be one."""

    @abstractmethod
    def units(self, world: World, side: str) -> list[Unit]:
        """A side's units as it knows them, in an order that depends on no secret."""

    def unit(self, world: World, unit: str) -> Unit | None:
        """One of them. Conditions ask every step, so override this if `units` is costly."""
        return next((own for own in self.units(world, side_of(unit)) if own.id == unit), None)

    @abstractmethod
    def picture(self, world: World, view: View) -> Picture:
        """The rest of a view, whose units and contacts are filled in. It may be TRUTH or PUBLIC."""

    @abstractmethod
    def edit(self, world: World, unit: str, changes: Mapping[str, str | Point]) -> None:
        """The umpire changes a unit. `position` is a point; other values are as typed.

        Each of the unit's `stores` is a field too, in lower case. A Refusal names what can be
        changed.
        """

    @abstractmethod
    def add_unit(self, world: World, side: str, name: str, unit_class: str, point: Point) -> None:
        """The umpire adds a unit. Any unit's `description` is a class. A Refusal suggests some."""

    def powers(self, world: World, turn: Turn) -> Powers:
        """What else the umpire can do."""
        return Powers()

    def without(self, world: World, units: Collection[str]) -> World:
        """A shallow copy that lacks these false contacts. Needed if `Powers.disarm` allows any."""
        raise NotImplementedError

    def sweeps(self, world: World, turn: Turn, side: str) -> Iterable[Sweep]:
        """The water that a side's sensors covered in the last step, by its own knowledge alone."""
        return ()

    def in_play(self) -> Mapping[str, Collection[str]]:
        """Each family of weapon or sensor that this scenario's forces could use.

        Its members are named as in `Turn.used`. A simulation reports the families never used.
        """
        return {}

    def can_signal(self, world: World, unit: str) -> bool:
        """Under radio discipline: can it send and hear now? A submerged submarine cannot."""
        return True

    def transmit(self, world: World, unit: str, turn: Turn) -> None:
        """Under radio discipline: it sends a signal, on which the enemy may take a bearing."""


class Staff(ABC):
    """A side's own officers, who know only what the side knows."""

    def __init__(self, tables: Tables, options: Mapping[str, bool]) -> None:
        self.tables = tables
        self.options = options

    @abstractmethod
    def review(self, view: View, unit: Unit, command: Command, later: bool) -> Command:
        """Refuse a command, or return it with any exact plot, better `text` or `note`.

        `later` means that it waits on a condition, a time or an earlier stage. Orders accepted
        so far, even on the same line, are in `view.desk.standing`.
        """

    def review_cue(self, view: View, unit: Unit, command: Command, when: Condition | None) -> None:
        """Refuse a command that could never work on the kind of track that sets it off."""
        aimed = command.word("target") == IT and command.verb != "evade"
        if when and aimed and "torpedo" in (when.domain, when.word):
            raise Refusal(
                f"That would {command.text}, and “it” would be the torpedo, which cannot be"
                " attacked or followed. Name a track or a bearing."
            )

    @abstractmethod
    def preview(self, view: View, unit: Unit, orders: Sequence[Order]) -> list[Shape]:
        """Where the unit's orders in force should take it, leaving out those on a condition."""

    @abstractmethod
    def advise(self, mind: Mind) -> Iterable[Advice]:
        """The computer's orders, with reasons: for its own side, and as a player's staff."""

    def may_fire(self, view: View, unit: Unit, command: Command) -> bool:
        """Whether the player's weapons state lets a unit at discretion make this attack."""
        return not view.desk.tactics.get(unit.name, USUAL).holds_fire

    def odds(self, view: View, unit: Unit, track: str) -> list[Step]:
        """A unit's chances against a track, as far as the side can tell."""
        return []


@dataclass(frozen=True)
class Ruleset:
    id: str
    version: int
    """Raised whenever the same seed and orders would give another result."""
    folder: Path
    """Holds `about.toml`, `data/`, `scenarios/` and `rules/`."""
    engine: type[Engine[Any]]
    staff: type[Staff]
    verbs: tuple[Verb, ...]
    contact_words: Callable[[Tables], Sequence[str]]
    """Every class word that a condition may test. Public, so not taken from the scenario."""
    dialect: Dialect = field(default_factory=Dialect)
    """What everyday words come to in those verbs."""
    weapons: WeaponsStates = field(default_factory=WeaponsStates)
    options: tuple[tuple[str, str], ...] = ()
    """Optional rules, as name and description. Each is off unless a scenario or game sets it."""
    roster: type[Roster] = Roster
    """Reads `[setup]` for the starts, estimates and terms of a scenario's `[variety]`."""
    calculators: tuple[Calculator, ...] = ()
    cards: Callable[[Tables], list[Card]] = lambda tables: []
    campaign: type[CampaignRules] | None = None
    """What happens between battles. Its campaign files are in `campaigns/`."""

    @property
    def title(self) -> str:
        return title_in(self.folder)
