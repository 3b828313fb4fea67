"""Parsed orders. The receipt shows these and the engine runs these: text is read only once."""

from typing import Literal

from game.core.contacts import Domain, Identity
from game.core.events import DEFAULT_WAKE, Kind
from game.core.geo.sphere import Point
from game.core.model import Frozen, Model

IT = "it"
"""Stands for the track that sets off a `when`."""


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

    def aimed_at(self, old: str, track: str) -> "Command":
        """This command with one track put in place of another."""

        def swap(name: str, value: Value) -> Value:
            if isinstance(value, Position) and value.track == old:
                return value.model_copy(update={"track": track})
            return track if name == "target" and value == old else value

        args = {name: swap(name, value) for name, value in self.args.items()}
        if args == self.args:
            return self
        text = " ".join(track if word == old else word for word in self.text.split(" "))
        return self.model_copy(update={"args": args, "text": text})


class Condition(Frozen):
    test: Literal[
        "within", "beyond", "gained", "lost", "identified", "incoming", "damage", "fuel", "time"
    ]
    text: str
    amount: float | None = None
    """A distance, a percentage or a game time."""
    track: str = ""
    identity: Identity | None = None
    domain: Domain | None = None
    word: str = ""

    @property
    def about_tracks(self) -> bool:
        return self.test in ("within", "beyond", "gained", "lost", "identified")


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
    """The viewpoint's own number for it, as in `cancel 3`."""
    unit: str
    """A unit's name, or empty for housekeeping such as marks."""
    stages: list[Stage]
    when: Condition | None = None
    each: bool = False
    text: str

    @property
    def commands(self) -> list[Command]:
        return [command for stage in self.stages for command in stage.commands]

    @property
    def notes(self) -> list[str]:
        return [command.note for command in self.commands if command.note]


class Standing(Model):
    """An order in force, and how far it has got."""

    order: Order
    stage: int = 0
    begun_s: int | None = None
    """When the current stage began; None until it has."""
    acted_on: list[str] = []
    """Tracks that have set off an `each` already."""
    memo: dict[str, float] = {}
    """The ruleset's notes on the current task's progress."""


class Desk(Model):
    """A viewpoint's orders in force, marks, groups and wishes."""

    standing: list[Standing] = []
    next_number: int = 1
    marks: dict[str, Point] = {}
    groups: dict[str, list[str]] = {}
    wake: list[Kind] = list(DEFAULT_WAKE)
    sleep_until: Condition | None = None
