"""What a side is told when it finds an enemy force (7.3)."""

from collections.abc import Sequence
from dataclasses import dataclass

from game.core.common.text import counted, listing
from game.core.knowledge.contacts import Contact, Domain, Identity, Sighting
from game.core.knowledge.events import Workings
from game.core.knowledge.tracks import Observation
from game.core.rules.rolls import Rolls
from game.rulesets.swwas.book import Book
from game.rulesets.swwas.book.ratings import BATTLESHIPS, CARRIERS, KINDS, TYPE_NAMES
from game.rulesets.swwas.engine.context import StepContext
from game.rulesets.swwas.formulas import words
from game.rulesets.swwas.formulas.theatre import KNOTS_A_ZONE, TURN_S, moves_by
from game.rulesets.swwas.state import Boat, Element, Force

_FIXES_FOR_A_COURSE = 3


@dataclass(frozen=True)
class Report:
    text: str
    types: tuple[str, ...] = ()
    certainty: int = 0


def in_full(types: Sequence[str]) -> Report:
    text = f"force of {words.by_type(types)}" if types[1:] else f"lone {TYPE_NAMES[types[0]]}"
    return Report(text, tuple(types), 3)


def draw(book: Book, types: Sequence[str], navy: Sequence[str], rolls: Rolls) -> Report | None:
    """None when the radio fails. An invented report has the form of a true one."""
    kind, error = book.row("reports", rolls.two())
    count = len(types) + (rolls.die(2 * int(error) + 1) - int(error) - 1 if error else 0)
    present = [one for one in TYPE_NAMES if one in types]
    match kind:
        case "nothing":
            return None
        case "full":
            return in_full(types)
        case "invented":
            ships = [*types, *(rolls.pick(types) for _ in range(count - len(types)))]
            seen = ships[: max(1, count)]
            return in_full([rolls.pick(navy) if rolls.die() >= 5 else one for one in seen])
        case "types":
            names = listing([f"{TYPE_NAMES[one]}s" for one in present])
            about = counted(max(count, len(present)), "ship")
            return Report(f"force of about {about}: {names}", tuple(present), 2)
        case "carriers" | "battleships":
            asked = CARRIERS if kind == "carriers" else BATTLESHIPS
            found = any(one in asked for one in types)
            text = f"force of {counted(count, 'ship')}, {'with' if found else 'no'} {kind}"
            return Report(text, asked[:1] * found, 1)
    return Report("ships")


def on_force(ctx: StepContext, force: Force, rolls: Rolls) -> Report | None:
    ships = ctx.ships(force)
    # The navy is taken from the catalogue: the scenario's ships are a secret.
    built = [c.spec for c in ctx.book.ships.values() if c.spec.nation in (ships[0].nation, "any")]
    types = sorted((ship.type for ship in ships), key=list(TYPE_NAMES).index)
    return draw(ctx.book, types, [spec.type for spec in built] or types, rolls)


def observation(
    ctx: StepContext,
    by: Element,
    target: Force | Boat,
    sensor: str,
    rule: str,
    report: Report,
    workings: Workings | None = None,
    destroyed: bool = False,
) -> Observation:
    domain: Domain = Domain.SUBMARINE if isinstance(target, Boat) else Domain.SURFACE
    course_deg, speed_kt = _reckon(ctx, earlier_track(ctx, by, target), target)
    sighting = Sighting(
        time_s=ctx.now_s,
        observer=by.name,
        sensor=sensor,
        domain=domain,
        point=ctx.theatre.point(target.cell),
        course_deg=course_deg,
        speed_kt=speed_kt,
        identity=Identity.HOSTILE,
        description=report.text,
        certainty=report.certainty,
        identified=report.certainty >= 2,
        words=[word for word, types in KINDS.items() if any(t in types for t in report.types)],
        destroyed=destroyed,
    )
    return Observation(
        by.id,
        target.id,
        sighting,
        target.id,
        hold_s=TURN_S,
        relink_s=_relink_s(ctx),
        rule=rule,
        workings=workings,
    )


def sight(
    ctx: StepContext, by: Element, target: Force | Boat, sensor: str, rule: str, report: Report
) -> str:
    """File one sighting, and return its track."""
    ctx.turn.observe([observation(ctx, by, target, sensor, rule, report)])
    return label(ctx, by, target)


def label(ctx: StepContext, by: Element, target: Force | Boat) -> str:
    contact = ctx.turn.track_of(by.id, target.id)
    return contact.label if contact else "an enemy force"


def earlier_track(ctx: StepContext, by: Element, target: Force | Boat) -> Contact | None:
    """The track that a new sighting will continue."""
    for contact in ctx.turn.contacts(by.id):
        recent = ctx.now_s <= contact.last.time_s + TURN_S + _relink_s(ctx)
        if recent and ctx.turn.subject_of(by.id, contact.track) == target.id:
            return contact
    return None


def _relink_s(ctx: StepContext) -> int:
    return 3600 * ctx.book.figure("passage", "hours a lost track keeps its number")


def _reckon(
    ctx: StepContext, before: Contact | None, target: Force | Boat
) -> tuple[float | None, float | None]:
    """Course and speed made good between the side's own fixes."""
    if before is None or before.last.point is None:
        return None, None
    space, here = ctx.theatre.space, ctx.theatre.point(target.cell)
    turns = moves_by(ctx.now_s) - moves_by(before.last.time_s)
    if not turns:
        return before.last.course_deg, before.last.speed_kt
    knots = KNOTS_A_ZONE * space.distance(before.last.point, here) / turns
    if before.last.speed_kt is not None and knots:
        knots = (knots + before.last.speed_kt) / 2
    back = before.trail[-_FIXES_FOR_A_COURSE:][0]
    if not knots or back == here:
        return None, round(knots)
    return round(space.bearing(back, here)) % 360, round(knots)
