"""What the intents of movement come to, for the rulesets that share `verbs` or a map of cells."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from math import atan2, cos, pi, radians, sin

from game.core.errors import Refusal
from game.core.geo.grid import Cell
from game.core.geo.spaces import ZoneMap, singular
from game.core.geo.sphere import Point, turn_deg
from game.core.knowledge.contacts import Domain, Identity
from game.core.orders.measure import read_position
from game.core.orders.model import IT
from game.core.orders.quantities import say_bearing
from game.core.orders.speech import renderings
from game.core.orders.speech.dialect import (
    Choice,
    Intent,
    Rendering,
    as_choice,
    ask,
    noted,
    offer,
    rendered,
)
from game.core.orders.speech.tracks import only_hostile, tracks_of

Steer = Callable[[Intent, float], str | Choice]
"""Writes the order for a true course."""

SHARES = {"slow": 1 / 3, "third": 1 / 3, "half": 1 / 2, "two_thirds": 2 / 3}
SHARES |= {"cruise": 2 / 3, "economy": 2 / 3}
"""House values: each word for a speed, as a share of the unit's best."""
_CLASSES = {"convoy": "ship", "merchant": "ship", "warship": "ship"}
_TELEGRAPH = {"third": "slow", "two_thirds": "cruise", "economy": "cruise"}
_MOST_CELLS = 12
_FOLLOWING_NM = {Domain.SURFACE: 1, Domain.SUBMARINE: 2, Domain.AIR: 2}


def degrees(bearing_deg: float) -> str:
    return say_bearing(round(bearing_deg, 1) % 360).removesuffix("°")


def present_course(intent: Intent) -> float:
    if intent.unit.course_deg is None:
        raise Refusal(f"{intent.unit.name} has no course to turn from. Give one, such as 090.")
    return intent.unit.course_deg


def bearing_of(intent: Intent, track: str) -> float:
    contact, here = intent.view.contact(track), intent.unit.point
    if contact and contact.point and here:
        return intent.view.space.bearing(here, contact.point)
    if contact and contact.last.bearings:
        return contact.last.bearings[0].bearing_deg
    raise Refusal("Give the course to steer: I cannot tell yet which way is away.")


def turning(steer: Steer) -> dict[str, Rendering]:
    """Courses and turns, for a ruleset that can steer a bearing in some way."""

    def from_now(intent: Intent, by_deg: float) -> Choice:
        start = present_course(intent)
        made = as_choice(steer(intent, round(start + by_deg) % 360))
        note = f"The turn is counted from the present course, {degrees(round(start))}."
        return Choice(made.orders, made.note or note * intent.later, made.question, made.objection)

    def course(intent: Intent) -> str | Choice:
        made, now = as_choice(steer(intent, intent.number("course"))), intent.unit.course_deg
        if "side" in intent and now is not None and not intent.later and not made.note:
            turn = turn_deg(now, intent.number("course"))
            if 0 < abs(turn) < 180 and (turn > 0) != (intent["side"] == "right"):
                note = f"It turns the shorter way, which is not {intent['side']}."
                return Choice(made.orders, note, made.question, made.objection)
        return made

    def some(intent: Intent, turns: Iterable[float]) -> list[str]:
        return [order for by_deg in turns for order in from_now(intent, by_deg).orders[:1]]

    def sign(intent: Intent) -> int:
        return 1 if intent["side"] == "right" else -1

    def unsided(intent: Intent) -> Choice:
        angle = intent.number("angle")
        as_course = as_choice(steer(intent, angle)).orders[:1]
        return ask("Left, right, or onto that course?", *some(intent, (-angle, angle)), *as_course)

    def reverse(intent: Intent) -> Choice:
        if "side" not in intent:
            return from_now(intent, 180)
        # A unit turns the shorter way.
        made = from_now(intent, sign(intent) * 179)
        note = f"That is one degree short, so that it turns {intent['side']}."
        return replace(made, note=made.note or note)

    def flee(intent: Intent) -> str | Choice:
        """From several tracks, it turns away from the middle of their bearings."""
        tracks = tracks_of(intent.view, intent["target"])
        bearings = [radians(bearing_of(intent, track)) for track in tracks]
        middle = atan2(sum(map(sin, bearings)), sum(map(cos, bearings)))
        return steer(intent, round(middle * 180 / pi + 180) % 360)

    return {
        "course": course,
        "turn": lambda intent: from_now(intent, sign(intent) * intent.number("angle")),
        "turn_unsized": lambda intent: ask(
            "How far?", *some(intent, (sign(intent) * by_deg for by_deg in (30, 45, 90)))
        ),
        "turn_unsided": unsided,
        "between": between,
        "reverse": reverse,
        "steady": lambda intent: from_now(intent, 0),
        "flee": flee,
    }


def speeds(top_kt: Callable[[Intent], float]) -> dict[str, Rendering]:
    """For a ruleset whose `speed` takes knots."""

    def now_kt(intent: Intent) -> float:
        if intent.unit.speed_kt is None:
            raise Refusal(f"{intent.unit.name} is not under way. Give a speed in knots.")
        return round(intent.unit.speed_kt)

    def share(intent: Intent, part: float) -> Choice:
        knots = round(top_kt(intent) * part)
        return noted(f"speed {knots}", f"That is {knots} of its {top_kt(intent):.0f} kt.")

    def change(intent: Intent) -> Choice:
        knots = now_kt(intent) + intent.number("sign") * intent.number("amount")
        return noted(f"speed {knots:g}", f"It is making {now_kt(intent):g} kt now.")

    def how_fast(intent: Intent, limit_kt: float) -> Choice:
        steps = (round(now_kt(intent) + (limit_kt - now_kt(intent)) * n / 3) for n in (1, 2, 3))
        return ask("To what speed?", *(f"speed {knots}" for knots in steps))

    def speed(intent: Intent) -> str | Choice:
        knots, best_kt = intent["knots"] or intent["figure"], top_kt(intent)
        if intent["by"] == "several" and float(knots) > best_kt > 0:
            return noted("speed full", f"{intent.unit.name} can make only {best_kt:.0f} kt.")
        return f"speed {knots}"

    return {
        "speed": speed,
        "pace": lambda intent: share(intent, SHARES.get(intent["pace"], 1)),
        "speed_change": change,
        "faster": lambda intent: how_fast(intent, int(top_kt(intent))),
        "slower": lambda intent: how_fast(intent, now_kt(intent) / 4),
        "resume_speed": lambda intent: f"speed {now_kt(intent):g}",
    }


def both(orders: dict[str, Rendering], *names: str) -> Rendering:
    """Two intents said in one breath, as `c/s 120/30` is."""

    def render(intent: Intent) -> Choice:
        first, second = (rendered(orders[name], intent) for name in names)
        joined = tuple(f"{one}, {second.orders[0]}" for one in first.orders)
        note = f"{first.note} {second.note}".strip()
        return Choice(joined, note, first.question, first.objection or second.objection)

    return render


def give_up(intent: Intent) -> Choice:
    """ "Stop shadowing" is no order to stop the ship."""
    doing = [
        standing.order.number
        for standing in intent.view.desk.standing
        if standing.order.unit == intent.unit.name
        and any(command.task for command in standing.order.commands)
    ]
    how = f"Send “cancel {doing[-1]}”, or" if doing else "It has no such task now, so"
    return offer(f"To end a task, give another. {how} say what {intent.unit.name} is to do.")


def follow(intent: Intent) -> Choice:
    if "range" not in intent and "aspect" not in intent:
        return noted(f"station {intent['guide']}", "Give a distance to keep further off.")
    far = intent["range"] or f"{_FOLLOWING_NM.get(intent.unit.domain, 1)} nm"
    order = f"station {far} {intent['aspect'] or 'astern'} of {intent['guide']}"
    return noted(order, "Give a distance for another station." * ("range" not in intent))


def on_quarter(intent: Intent) -> Choice:
    """A station on a bow or a quarter, which the order language can give only as a true bearing."""
    guide = intent.view.unit(intent["guide"])
    if guide is None or guide.course_deg is None:
        raise Refusal(f"{intent['guide']} has no course yet. Give a true bearing from her.")
    bearing = degrees(round(guide.course_deg + intent.number("quarter")))
    note = f"That is {bearing} on her present course. The station stays so if she turns."
    return noted(f"station {intent['range']} {bearing} from {guide.name}", note)


def between(intent: Intent) -> Choice:
    """Halfway along the line from one thing to the other, measured from an own unit if one is."""
    view = intent.view
    ends = [tracks_of(view, intent[end])[0] for end in ("first", "second")]
    first, second = sorted(ends, key=lambda name: view.unit(name) is None)
    start, end = (read_position(view, name) for name in (first, second))
    far, bearing = view.space.distance(start, end) / 2, round(view.space.bearing(start, end)) % 360
    where = f"{round(far, 1) if view.space.kind == 'sea' else max(1, round(far)):g}"
    where += f" {view.space.unit} {degrees(bearing)} from {first}"
    orders = [f"station {where}"] * bool(view.unit(first)) + [f"goto {where}"]
    return Choice(tuple(orders), f"That is halfway from {first} to {second}, as they are now.")


def go_active(intent: Intent, radar_is_on: bool) -> Choice:
    foes = [strength.domain for one in intent.view.estimates for strength in one.strengths]
    if intent.unit.domain == Domain.SUBMARINE or radar_is_on or set(foes) == {Domain.SUBMARINE}:
        return Choice(("sonar active", "radar on"))
    return ask("Radar, sonar or both?", "radar on", "sonar active", "radar on, sonar active")


def is_at(intent: Intent) -> bool:
    """On a grid, the unit is in the cell of the place that it is to wait at."""
    space = intent.view.space
    here = (intent.view.unit(intent.unit.guide) or intent.unit).point
    if space.kind == "sea" or here is None or intent.later:
        return False
    return space.cell(here) == space.cell(read_position(intent.view, intent["place"]))


def identify(intent: Intent) -> str:
    """Several tracks are looked at one after another."""
    tracks = tracks_of(intent.view, intent["target"])
    return " then ".join(
        intent.say("close {one} [to {range}] until identified", one=one) for one in tracks
    )


def get_away(intent: Intent) -> list[str]:
    """What "get out of there" could mean, where the sea has no edge."""
    view, here = intent.view, intent.unit.point
    foes = [c for c in view.contacts if c.point and c.identity == Identity.HOSTILE and c.held]
    ranges = [(view.space.distance(here, c.point), c.track) for c in foes if here and c.point]
    away = [round(bearing_of(intent, track) + 180) for _, track in sorted(ranges)[:1]]
    home = ["return"] * (intent.unit.domain == Domain.AIR)
    return [*(f"course {degrees(course)}, speed full" for course in away), *home]


def sole_target(intent: Intent) -> str:
    """The track meant by "it", or by no word at all, where nothing earlier names one."""
    target = intent["target"] or IT
    return only_hostile(intent.view) if target == IT and not intent.later else target


def on_sight(task: str) -> Rendering:
    """ "Go after their carriers", before any has been found."""

    def render(intent: Intent) -> str:
        kind = _CLASSES.get(intent["kind"], intent["kind"])
        if intent.later or (not kind and sole_target(intent) != IT):
            return f"{task} {sole_target(intent)}"
        return f"when {kind or 'contact'} detected then {task} it"

    return render


def by_cells(
    space: ZoneMap, unit: str, start: Point, bearing_deg: float, is_open: Callable[[Cell], bool]
) -> Choice:
    """A course, where the rules move from cell to cell: as far that way as there is open water."""
    last, point = None, start
    for _ in range(space.grid.columns + space.grid.rows):
        point = space.offset(point, bearing_deg, 1)
        cell = space.cell(point)
        if not (space.grid.holds(cell) and is_open(cell)):
            break
        last = cell
    if last is None:
        raise Refusal(f"There is no open water on {degrees(bearing_deg)}. Name a place to go to.")
    where = f"{singular(unit)} {space.grid.number(last)}"
    note = f"Orders name a place, so course {degrees(bearing_deg)} runs to {where}, and ends there."
    return noted(f"goto {space.grid.number(last)}", note)


def so_many_cells(intent: Intent) -> Choice:
    """`SW 3`, where moves are counted in cells."""
    cells, course = intent.number("figure"), intent["course"]
    order = f"goto {cells:g} {intent.view.space.unit} {course}"
    if cells > _MOST_CELLS:
        return offer(f"Is {cells:g} a distance? For a speed, add “kt”.", order)
    return noted(order, "I take that number as a distance. For a speed, say “speed”.")


def open_sea(top_kt: Callable[[Intent], float], steer: Steer | None = None) -> dict[str, Rendering]:
    """For the verbs of `navigation.verbs`."""
    in_knots = speeds(top_kt)

    def pace(intent: Intent) -> str | Choice:
        word = _TELEGRAPH.get(intent["pace"], intent["pace"])
        named = word in ("slow", "cruise", "full", "afterburner")
        return f"speed {word}" if named else rendered(in_knots["pace"], intent)

    def patrol(intent: Intent) -> str:
        if "axis" in intent:
            return intent.say("patrol {axis} for {length}")
        return intent.say("patrol {first}[, {second}]")

    orders: dict[str, Rendering] = {
        **turning(steer or (lambda intent, course: f"course {degrees(course)}")),
        **in_knots,
        "pace": pace,
        "stop": "stop",
        "orbit": "stop",
        "goto": "goto [{via},] {place}",
        "station": "station {where}",
        "follow": follow,
        "quarter": on_quarter,
        "escort": lambda i: follow(i) if "aspect" in i else i.say("screen {guide} [at {range}]"),
        "join": follow,
        "wait_at": "goto {place} then stop",
        "shadow": lambda i: i.say("shadow {track} [at {range}]", track=sole_target(i)),
        "close": lambda i: i.say("close {track} [to {range}]", track=sole_target(i)),
        "return_low": noted("when fuel below 25% then return", "Give a percentage for another."),
        "seek": on_sight("close"),
        "trail": on_sight("shadow"),
        "identify": identify,
        "intercept": "intercept {target} [to {range}]",
        "patrol": patrol,
        "give_up": give_up,
        "detach": noted("", "Units sail on their own in these rules: just give it its orders."),
        "alert": renderings.ALWAYS_ALERT,
    }
    away = orders["flee"]

    def keep_off(intent: Intent) -> Choice:
        if "range" not in intent:
            return rendered(away, intent)
        ways = intent.say("shadow {target} at {range}"), intent.say("stand off {range}")
        return offer("Is it to keep pace at that range, or only come no nearer?", *ways)

    return orders | {"flee": keep_off, "course_speed": both(orders, "course", "speed")}
