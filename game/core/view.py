"""All that a viewpoint may know. Every report, plot, receipt and error is made from one."""

from collections.abc import Iterable, Sequence

from pydantic import JsonValue

from game.core.common.clock import Clock
from game.core.common.model import Frozen, added
from game.core.common.timing import Timing
from game.core.geo.spaces import Space
from game.core.geo.sphere import Point
from game.core.knowledge.contacts import Contact, Domain, UnitState
from game.core.knowledge.decisions import Decision
from game.core.knowledge.estimates import Estimate, Terms
from game.core.knowledge.events import Event
from game.core.knowledge.forces import ForceList
from game.core.knowledge.groups import ContactGroup, Formation
from game.core.knowledge.lessons import Advice
from game.core.knowledge.shapes import Gauge, Shape
from game.core.knowledge.sweeps import Look
from game.core.orders.model import OrderBook

TRUTH = "*truth"
PUBLIC = "*public"


class Unit(Frozen):
    """A unit as its own side knows it."""

    name: str
    side: str
    domain: Domain
    description: str
    """Its class, in the players' words."""
    point: Point | None
    """None while it is not on the map."""
    course_deg: float | None = None
    speed_kt: float | None = None
    top_kt: float | None = None
    state: UnitState = UnitState.ACTIVE
    """`aboard` its parent or base, or `waiting` to enter. Both can take orders."""
    parent: str = ""
    ready_s: int = 0
    """When one that is aboard can be launched."""
    guide: str = ""
    """The unit with which the ruleset has it sail, if that takes no order in force."""
    merchant: bool = False
    takes_orders: bool = True
    """False for weapons in flight and the like."""
    phantom: bool = added(False)
    """A false contact of the umpire's. Only the truth shows one as a unit."""
    damage_pct: float = 0.0
    fuel_pct: float | None = None
    status: list[str] = []
    """Short phrases for the report: "radar on", "altitude medium", "on fire"."""
    stores: dict[str, int] = {}
    """Weapons and other stores left, by name."""
    full_stores: dict[str, int] = {}
    """What it carries when fully armed, so that a report can say what is running out."""
    names: dict[str, list[str]] = {}
    """What this unit's orders may name, by the kind that a `{slot:name kind}` asks for."""
    trail: list[Point] = []
    shapes: list[Shape] = []
    """Its sensor and weapon rings."""
    facts: dict[str, JsonValue] = {}
    """Anything more that the ruleset's staff needs."""

    @property
    def id(self) -> str:
        return unit_id(self.side, self.name)

    @property
    def in_play(self) -> bool:
        return self.state not in (UnitState.LOST, UnitState.WITHDRAWN)


def unit_id(side: str, name: str) -> str:
    return f"{side}/{name}"


def side_of(who: str) -> str:
    """The side of a unit id, of a captain's viewpoint, or of a side."""
    return who.partition("/")[0].partition(":")[0]


def name_of(unit: str) -> str:
    return unit.partition("/")[2]


class Outcome(Frozen):
    summary: str
    grades: dict[str, str]
    """Each side's result in words: "decisive victory"."""
    winners: list[str] = []


class Inset(Frozen):
    """A further plot, such as that of a battle fought within the turn."""

    title: str
    space: Space
    units: list[Unit] = []
    contacts: list[Contact] = []
    shapes: list[Shape] = []


class Picture(Frozen):
    """What a ruleset adds to a view beside units and contacts."""

    situation: list[str] = []
    """Weather, light, score: a line each."""
    decisions: list[str] = []
    """What needs deciding now. Set by `asking`, and read as `View.decisions`."""
    answers: dict[str, list[str]] = {}
    """The likely answers to each of them."""
    failures: int = 0
    """How many of them, from the first, are about orders that were not carried out."""
    shapes: list[Shape] = []
    gauges: list[Gauge] = []
    insets: list[Inset] = []
    losses: list[str] | None = None
    """The side's own, where a unit is many ships or aircraft. Otherwise they are its lost units."""
    fastest_kt: dict[str, float] = {}
    """For furthest-on circles: how fast a contact may be, by a class word or else its domain."""
    leeway: float = added(0)
    """How far an enemy may move his own start, in the map's unit."""
    facts: dict[str, JsonValue] = {}
    """Anything more that the ruleset's staff needs."""

    def asking(self, decisions: Iterable[Decision]) -> "Picture":
        """With these decisions in place of its own."""
        asked = sorted(decisions, key=lambda decision: not decision.failed)
        return self.model_copy(
            update={
                "decisions": [decision.text for decision in asked],
                "answers": {one.text: one.answers for one in asked if one.answers},
                "failures": sum(decision.failed for decision in asked),
            }
        )


class View(Frozen):
    ruleset: str
    scenario: str
    title: str
    viewpoint: str
    """A side, a captain such as `blue:2`, TRUTH or PUBLIC."""
    sides: dict[str, str]
    """Every side's id and name."""
    briefing: str
    estimates: list[Estimate] = []
    """The other sides' forces, as far as they were known before the game."""
    terms: list[Terms] = []
    """How each side scores, the viewpoint's own first."""
    turn: int
    """Turns resolved so far. Orders written from this view are for the next."""
    clock: Clock
    time_s: int
    since_s: int
    """Where `events` begin: the last report, or the one before the side fell asleep."""
    step_s: int
    turn_s: int = 0
    """What "a turn" means in an order: the scenario's fixed turn."""
    limit_s: int
    timing: Timing | None = None
    """The pace, the schedule and the sides' calls. Views stored in format 1 have none."""
    space: Space
    units: list[Unit] = []
    contacts: list[Contact] = []
    formations: list[Formation] = []
    contact_groups: list[ContactGroup] = []
    looks: list[Look] = added([])
    """Where its sensors have looked, all game, for `game.core.belief`."""
    events: list[Event] = []
    desk: OrderBook = OrderBook()
    picture: Picture = Picture()
    outcome: Outcome | None = None
    lesson: Advice | None = added(None)
    """In a tutorial, what to do now."""
    setting_up: bool = added(False)
    """The coming turn is the one in which secret forces are chosen. No time passes in it."""
    force_list: ForceList | None = added(None)
    """In that turn, what the side may buy. Its choice so far is `desk.selection`."""

    @property
    def side(self) -> str:
        return side_of(self.viewpoint)

    @property
    def over(self) -> bool:
        return self.outcome is not None

    @property
    def asleep(self) -> bool:
        return self.desk.sleep_until is not None

    @property
    def commandable(self) -> list[Unit]:
        return [unit for unit in self.units if unit.takes_orders and unit.in_play]

    @property
    def decisions(self) -> list[Decision]:
        picture = self.picture
        return [
            Decision(text=text, answers=picture.answers.get(text, []), failed=n < picture.failures)
            for n, text in enumerate(picture.decisions)
        ]

    def formation_of(self, name: str) -> Formation | None:
        return next((one for one in self.formations if name in one.members), None)

    def address(self, names: Sequence[str]) -> str:
        """How an order would name these units: by formation, where all of one is meant."""
        whole = [one for one in self.formations if all(name in names for name in one.members)]
        rest = [name for name in names if not any(name in one.members for one in whole)]
        return ", ".join([*(one.name for one in whole), *rest])

    def group_of(self, track: str) -> ContactGroup | None:
        """A member that was seen destroyed still has its group."""
        groups = self.contact_groups
        return next((one for one in groups if track in one.tracks or track in one.destroyed), None)

    def unit(self, name: str) -> Unit | None:
        return next((unit for unit in self.units if unit.name == name), None)

    def contact(self, track: str) -> Contact | None:
        return next((contact for contact in self.contacts if contact.track == track), None)
