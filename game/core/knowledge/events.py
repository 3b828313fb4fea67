"""What happened, as told to one audience."""

from enum import StrEnum, auto

from game.core.common.model import Frozen, added
from game.core.geo.sphere import Point
from game.core.knowledge.contacts import Domain


class EventKind(StrEnum):
    CONTACT = auto()  # a new track
    REGAINED = auto()  # a recent track held again
    LOST = auto()
    IDENTIFIED = auto()
    ATTACK = auto()  # the enemy is firing on us
    DAMAGE = auto()  # to our own unit
    TASK = auto()  # a task finished, or cannot go on
    CONDITION = auto()  # a `when` order acted
    SIGNAL = auto()
    FIRE = auto()  # our own weapon used
    RESULT = auto()  # what we saw our weapon do
    REFUSED = auto()  # an order could not be carried out
    NOTE = auto()


WAKE_KINDS = tuple(kind for kind in EventKind if kind is not EventKind.NOTE)
DEFAULT_WAKE: tuple[EventKind, ...] = (
    EventKind.CONTACT,
    EventKind.ATTACK,
    EventKind.DAMAGE,
    EventKind.TASK,
    EventKind.SIGNAL,
)


class Step(Frozen):
    """One line of a rule's arithmetic."""

    label: str
    value: str
    rule: str = ""
    is_result: bool = added(False)
    """In a unit's odds: the chance of an attack, and not a figure on the way to it."""


class Workings(Frozen):
    """The modifiers and the roll behind an event or a calculation."""

    steps: list[Step] = []
    chance_pct: float | None = None
    roll: str = ""
    success: bool | None = None


class Fire(Frozen):
    """The figures of a shot, as far as the audience knows them. Reports add these up."""

    weapon: str = ""
    """Empty if the event says more than the figures do, and must be shown as written."""
    rounds: int = 0
    """Those fired in this event. A later event that tells of their result has none."""
    hits: int | None = None
    """None while no result has been seen."""
    sunk: list[str] = []
    """The kind of each ship that was seen to sink, where one track is a whole force."""
    crippled: list[str] = []
    """Likewise of each that was seen to be badly damaged."""


class Event(Frozen):
    time_s: int
    kind: EventKind
    text: str
    rule: str = ""
    workings: Workings | None = None
    """Only what the audience may know."""
    unit: str = ""
    """The name of the audience's own unit concerned."""
    track: str = ""
    point: Point | None = None
    answers: list[str] = added([])
    """For an order that was not carried out: orders that might be given in its place."""
    abandoned: bool = added(False)
    """A task has ended unfinished."""
    held_up: int = added(0)
    """The number of an order that stays in force, and is not being carried out."""
    fire: Fire | None = added(None)
    """Fire on `unit` if the kind is `attack`; otherwise fire by `unit` at `track`."""
    domain: Domain = added(Domain.UNKNOWN)
    """What `track` was taken for at the time. The track itself may be gone by the report."""
    group: str = added("")
    """For a shot or its result, the raid that `track` was in. The shot may be the end of it."""
    tracking: bool = added(False)
    """A note that only says where `track` is, or what other track it is."""
    found: bool = added(False)
    """An `attack` that is only the alarm: `unit` knows that the enemy has found it."""

    @property
    def failed(self) -> bool:
        """It says why an order was not carried out."""
        return self.kind == EventKind.REFUSED or self.abandoned


class Logged(Frozen):
    """An event in the secret log."""

    audience: list[str]
    """Viewpoints. None at all means that only the umpire and the debrief hear of it."""
    public: bool = False
    event: Event
    full_workings: Workings | None = None
