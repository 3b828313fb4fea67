"""Parsed orders. The receipt shows these and the engine runs these: text is read only once."""

import re
from typing import Literal

from game.core.common.model import Frozen, Model, added
from game.core.geo.spaces import Space
from game.core.geo.sphere import Point
from game.core.knowledge.contacts import Domain, Identity
from game.core.knowledge.events import DEFAULT_WAKE, EventKind
from game.core.knowledge.forces import Selection
from game.core.tactics.standing import Tactics

IT = "it"
"""Stands for the track that sets off a `when` or ends an `until`."""
HELM = "helm"
"""The subject of tasks, and of any setting that should replace them, such as a course."""

REPEAT = "repeat"
"""The verb of a last stage that sends an order back to its first."""


def _renamed(text: str, old: str, new: str) -> str:
    return re.sub(rf"\b{re.escape(old)}\b", new, text)


class Position(Frozen):
    """A fixed point, or a bearing and distance from a unit or track that moves."""

    label: str
    point: Point | None = None
    """Where it was when the order was read."""
    unit: str = ""
    track: str = ""
    bearing_deg: float = 0.0
    distance: float = 0.0
    relative: bool = False
    """The bearing is from the reference's course, as in "ahead of"."""

    def placed(self, space: Space, origin: Point, course_deg: float | None) -> Point:
        """Where it is when its reference is at `origin`. An unknown course counts as north."""
        if not self.distance:
            return origin
        bearing_deg = self.bearing_deg + ((course_deg or 0.0) if self.relative else 0.0)
        return space.offset(origin, bearing_deg % 360, self.distance)


Value = bool | int | float | str | Position | list[str] | list[Position]


class Command(Frozen):
    verb: str
    args: dict[str, Value] = {}
    text: str
    """What will happen, in plain words."""
    note: str = ""
    """A warning or an estimate for the receipt."""
    subject: str
    task: bool = False

    def has(self, name: str) -> bool:
        return name in self.args

    def number(self, name: str, default: float = 0.0) -> float:
        value = self.args.get(name, default)
        assert isinstance(value, int | float)
        return float(value)

    def whole(self, name: str, default: int = 0) -> int:
        return int(self.number(name, default))

    def word(self, name: str, default: str = "") -> str:
        value = self.args.get(name, default)
        assert isinstance(value, str)
        return value

    def position(self, name: str) -> Position:
        value = self.args[name]
        assert isinstance(value, Position)
        return value

    def words(self, name: str) -> list[str]:
        value = self.args.get(name, [])
        assert isinstance(value, list)
        return [item for item in value if isinstance(item, str)]

    def positions(self, name: str) -> list[Position]:
        value = self.args.get(name, [])
        assert isinstance(value, list)
        return [item for item in value if isinstance(item, Position)]

    @property
    def tracks(self) -> list[str]:
        """Every track that it refers to, its target first."""
        values = [
            v for arg in self.args.values() for v in (arg if isinstance(arg, list) else [arg])
        ]
        places = [value.track for value in values if isinstance(value, Position) and value.track]
        target = self.args.get("target")
        return [target, *places] if isinstance(target, str) else places

    def aimed_at(self, old: str, track: str) -> "Command":
        """This command with one track put in place of another."""
        if old not in self.tracks:
            return self
        if self.has("targets"):
            return self.aimed_within(track)

        def swap(value: object) -> object:
            if isinstance(value, list):
                return [swap(item) for item in value]
            if isinstance(value, Position) and value.track == old:
                label = _renamed(value.label, old, track)
                return value.model_copy(update={"track": track, "label": label})
            return value

        args = {name: swap(value) for name, value in self.args.items()}
        if args.get("target") == old:
            args["target"] = track
        text, subject = _renamed(self.text, old, track), _renamed(self.subject, old, track)
        return self.model_copy(update={"args": args, "text": text, "subject": subject})

    def aimed_within(self, track: str) -> "Command":
        """A command against several `targets`, turned on one of them. Its words stay the same."""
        args = self.args | self.alone().aimed_at(self.tracks[0], track).args
        return self.model_copy(update={"args": args})

    def alone(self) -> "Command":
        """Against its present target, and none of the others."""
        args = {name: arg for name, arg in self.args.items() if name not in ("targets", "group")}
        return self.model_copy(update={"args": args})


class Condition(Frozen):
    test: Literal[
        "within",
        "beyond",
        "gained",
        "lost",
        "identified",
        "incoming",
        "damage",
        "fuel",
        "empty",
        "time",
        "event",
    ]
    text: str
    amount: float | None = None
    """A distance, a percentage or a game time."""
    track: str = ""
    identity: Identity | None = None
    domain: Domain | None = None
    word: str = ""
    group: str = added("")
    """The name of a raid or group, any of whose tracks will do."""
    called: str = added("")
    """A type, such as Skyhawk, that the track's description must name."""
    stores: list[str] = added([])
    """What must all have run out."""

    @property
    def about_tracks(self) -> bool:
        return self.test in ("within", "beyond", "gained", "lost", "identified")

    def aimed_at(self, old: str, track: str) -> "Condition":
        if self.track != old:
            return self
        return self.model_copy(update={"track": track, "text": _renamed(self.text, old, track)})


class Stage(Frozen):
    """Commands that start together. The next stage follows when this one ends."""

    commands: list[Command]
    at_s: int | None = None
    for_s: int | None = None
    until: Condition | None = None

    @property
    def task(self) -> Command | None:
        return next((command for command in self.commands if command.task), None)


class Order(Frozen):
    number: int
    """The viewpoint's own number for it, as in `cancel 3`. Housekeeping has 0."""
    unit: str
    """A unit's name, or empty for a side's own orders, such as marks."""
    stages: list[Stage]
    when: Condition | None = None
    each: bool = False
    text: str
    by_staff: bool = added(False)
    """The computer gave it for a player, while some unit was at discretion."""
    countermands: bool = added(False)
    """Its unit was at discretion, and is the player's again once this begins."""

    @property
    def commands(self) -> list[Command]:
        return [command for stage in self.stages for command in stage.commands]

    @property
    def repeats(self) -> bool:
        return any(command.verb == REPEAT for command in self.stages[-1].commands)

    @property
    def notes(self) -> list[str]:
        return [command.note for command in self.commands if command.note]

    def with_commands(self, stage: int, commands: list[Command]) -> "Order":
        stages = list(self.stages)
        stages[stage] = stages[stage].model_copy(update={"commands": commands})
        return self.model_copy(update={"stages": stages})

    def without_groups(self) -> "Order":
        order = self
        for place, stage in enumerate(self.stages):
            order = order.with_commands(place, [command.alone() for command in stage.commands])
        return order

    def aimed_at(self, old: str, track: str) -> "Order":
        stages = [
            stage.model_copy(
                update={
                    "commands": [command.aimed_at(old, track) for command in stage.commands],
                    "until": stage.until and stage.until.aimed_at(old, track),
                }
            )
            for stage in self.stages
        ]
        when = self.when and self.when.aimed_at(old, track)
        text = _renamed(self.text, old, track)
        return self.model_copy(update={"stages": stages, "when": when, "text": text})


class Standing(Model):
    """An order in force, and how far it has got."""

    order: Order
    stage: int = 0
    begun_s: int | None = None
    """When the current stage began; None until it has."""
    done: bool = False
    """The current stage's task has finished."""
    acted_on: list[str] = []
    """Tracks that have set off an `each` already."""
    memo: dict[str, float] = {}
    """The ruleset's notes on the current task's progress."""
    cycle_s: int | None = added(None)
    """When the present round of an order that repeats began."""

    @property
    def running(self) -> bool:
        return self.begun_s is not None and not self.done


class OrderBook(Model):
    """A viewpoint's orders in force, marks, groups and wishes."""

    standing: list[Standing] = []
    next_number: int = 1
    marks: dict[str, Point] = {}
    groups: dict[str, list[str]] = {}
    wake: list[EventKind] = list(DEFAULT_WAKE)
    sleep_until: Condition | None = None
    tactics: dict[str, Tactics] = added({})
    """By unit, for those that have any."""
    selection: Selection = added(Selection())
    """In the set-up turn, what it has bought and placed."""

    def remove(self, standing: Standing) -> None:
        self.standing = [other for other in self.standing if other is not standing]

    def retarget(self, old: str, track: str) -> None:
        for standing in self.standing:
            standing.order = standing.order.aimed_at(old, track)
            standing.acted_on = [track if one == old else one for one in standing.acted_on]
