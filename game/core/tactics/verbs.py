"""The verbs of standing tactics. A ruleset lists those that mean something under its rules."""

from collections.abc import Mapping, Sequence
from functools import partial

from game.core.errors import Refusal
from game.core.knowledge.contacts import Domain, UnitState
from game.core.orders.model import REPEAT, Command
from game.core.orders.verbs import Form, Verb, Wording
from game.core.tactics.discretion import DISCRETION
from game.core.view import Unit, View

# House values.
SWEEP_S = 900
SPRINT_S = 540
SECTOR_AIR_NM = 100
SECTOR_SEA_NM = 20
SECTOR_LEG_DEG = 45

SECTOR = "search sector {left} to {right} [out to {range}]"
"""For a dialect."""

AGAIN = Verb(
    REPEAT,
    (Form("repeat [every {period:duration}]", "repeat[ every {period}]"),),
    "End a chain of orders with this, and it starts again.",
    "speed 2 for 2 turns then speed 1 for 2 turns then repeat",
    wordings=(
        Wording("do|go|start again", "repeat"),
        Wording("and? so_on|start_over|loop", "repeat"),
    ),
)

PREFER = Verb(
    "prefer",
    (
        Form("prefer {nothing:one nothing|none=nothing}", "prefer no kind of target"),
        Form("prefer {kinds:kinds} [first]", "take {kinds} first"),
    ),
    "The kinds of target to take first, when the choice is its own.",
    "prefer carriers then cruisers",
)


def reserve(weapon: str = "name weapon", example: str = "{weapon}") -> Verb:
    """With the ruleset's kind of slot for what can be kept."""
    rounds, said = f"{{count:int 0 200}} {{weapon:{weapon}}}", "keep {count} {weapon} in reserve"
    return Verb(
        "keep",
        (
            Form(f"keep|reserve|save {rounds} [in_reserve|back]", said),
            Form(f"hold {rounds} in_reserve|back", said),
            Form(f"hold back {rounds}", said),
            Form("keep no reserve|reserves", "keep nothing in reserve"),
        ),
        "Rounds that it will not use of its own accord. `fire` and self-defence still may.",
        f"keep 1 {example} in reserve",
        apart_by=("weapon",),
    )


STAND_OFF = Verb(
    "standoff",
    (
        Form("stand_off|standoff 0|none|off", "stand off no longer"),
        Form("stand_off|standoff [at|to] {range:distance}", "stand off {range} from its targets"),
    ),
    "The nearest that it goes to what it attacks, closes or shadows. `stand off 0` ends it.",
    "stand off 5",
    wordings=(
        Wording("keep|stay|remain at_least? {range} off|away|clear|out", "stand off {range}"),
        Wording("go|get|come|approach? no_closer_than|no_nearer_than {range}", "stand off {range}"),
    ),
)

SOLUTION = Verb(
    "solution",
    (
        Form(
            "fire|shoot [only] on|with [a] {grade:one good|fair} solution",
            "fire torpedoes on a {grade} solution",
        ),
        Form(
            "fire|shoot [only] when [the] solution [is] {grade:one good|fair}",
            "fire torpedoes on a {grade} solution",
        ),
        Form("wait for [a] {grade:one good|fair} solution", "fire torpedoes on a {grade} solution"),
    ),
    "How good a shot it waits for when it attacks or hunts. The default is fair.",
    "fire on a good solution",
)

BAFFLES = Verb(
    "baffles",
    (
        Form("[clear] baffles {off:one off}", "stop clearing baffles"),
        Form("{off:one stop_clearing=off} baffles", "stop clearing baffles"),
        Form("clear|check baffles [every {period:duration}]", "clear baffles[ every {period}]"),
    ),
    "Turn aside for one step every 30 minutes, or as often as you say, to listen astern.",
    "clear baffles every 30 min",
)

AT_DISCRETION = Verb(
    DISCRETION,
    (Form("at_discretion", "act at discretion"), Form("act at_discretion", "act at discretion")),
    "Hand it to your staff, which acts inside the turn and within your weapons state, until you"
    " give it another order.",
    "at discretion",
    wordings=(
        Wording("act|proceed|operate? at your|her? own? discretion", "at discretion"),
        Wording("use your|her? own? discretion|judgement|judgment|initiative", "at discretion"),
    ),
)

RUN_BY_THE_CORE = (REPEAT, "prefer", "keep", "standoff", "solution", "baffles")


def check_tactic(unit: Unit, command: Command) -> Command:
    """The staff's review, for those verbs."""
    verb, note = command.verb, ""
    if verb == "baffles" and unit.domain not in (Domain.SURFACE, Domain.SUBMARINE):
        raise Refusal(f"{unit.name} is not a ship or submarine.")
    if verb == "standoff" and unit.domain == Domain.LAND:
        raise Refusal(f"{unit.name} does not move.")
    left = unit.stores.get(command.word("weapon"))
    if left is not None and command.whole("count") >= left:
        note = f"It has {left}, so it will fire none of its own accord."
    if verb == "solution" and command.word("grade") == "good":
        note = "This holds for its attacks and hunts. It is no order to attack."
    return command.model_copy(update={"note": note})


def _span(seconds: float) -> str:
    return f"{round(seconds)} seconds"


def _radar_sweep(command: Command, unit: Unit, view: View) -> list[str]:
    lit_s, period_s = command.whole("time", view.step_s), command.whole("period", SWEEP_S)
    if lit_s >= period_s:
        raise Refusal("A sweep must be shorter than the time from one to the next.")
    return [f"radar on for {_span(lit_s)} then radar off then repeat every {_span(period_s)}"]


RADAR_SWEEP = Verb(
    "radar-sweep",
    (
        Form("radar sweep|sweeps [for {time:duration}] [every {period:duration}]", "radar sweep"),
        Form("radar sweep|sweeps every {period:duration} for {time:duration}", "radar sweep"),
        Form("sweep [with] radar [for {time:duration}] every {period:duration}", "radar sweep"),
    ),
    "Light the radar for one step every 15 minutes. `radar on` or `radar off` ends it.",
    "radar sweep every 15 min",
    stands_for=_radar_sweep,
)


def _sprint(paces: tuple[str, str], command: Command, unit: Unit, view: View) -> list[str]:
    if unit.domain not in (Domain.SURFACE, Domain.SUBMARINE):
        raise Refusal(f"{unit.name} is not a ship or submarine.")
    fast, slow = (
        f"speed {command.number(name):g}" if command.has(name) else usual
        for name, usual in zip(("fast", "slow"), paces, strict=True)
    )
    usual_s = round(SPRINT_S / view.step_s) * view.step_s
    sprint_s = command.whole("sprint", command.whole("drift", usual_s))
    drift_s = command.whole("drift", sprint_s)
    return [f"{fast} for {_span(sprint_s)} then {slow} for {_span(drift_s)} then repeat"]


def sprint_and_drift(fast: str, slow: str, figure: str = "speed") -> Verb:
    """With the ruleset's orders for its two paces, and its kind of slot for a speed."""
    pattern = (
        f"sprint [[at] {{fast:{figure}}}] [for {{sprint:duration}}] [and] drift"
        f" [[at] {{slow:{figure}}}] [for {{drift:duration}}]"
    )
    return Verb(
        "sprint",
        (Form(pattern, "sprint and drift"),),
        "Run fast, then slow down to listen, over and over. Any `speed` ends it.",
        "sprint and drift",
        stands_for=partial(_sprint, (fast, slow)),
    )


def _sector(
    route: str, sensors: Sequence[str], command: Command, unit: Unit, view: View
) -> list[str]:
    space, flies = view.space, unit.domain == Domain.AIR
    usual = (
        12 if space.kind == "hex" else (SECTOR_AIR_NM if flies else SECTOR_SEA_NM) / space.unit_nm
    )
    reach, left = command.number("range", max(usual, 2)), command.number("left")
    width = (command.number("right") - left) % 360 or 360
    legs = max(1, round(width / SECTOR_LEG_DEG))
    origin = command.word("origin", unit.parent if unit.state == UnitState.ABOARD else unit.name)
    corners = [
        f"{reach:g} {space.unit} {round(left + width * leg / legs) % 360:03} from {origin}"
        for leg in range(legs + 1)
    ]
    return [route.format(", ".join([*corners, origin])), *(sensors if flies else ())]


def sector_search(route: str = "patrol {}", sensors: Sequence[str] = ()) -> Verb:
    """With the ruleset's order for going round a list of points, and what aircraft also do."""
    pattern = (
        "search [the] sector|between|from {left:bearing} to|and {right:bearing}"
        " [out_to|out|to {range:distance}] [from {origin:unit}]"
    )
    return Verb(
        "sector",
        (Form(pattern, "search from {left} to {right}[ out to {range}][ from {origin}]"),),
        "Go out along one bearing, clockwise round to the other and back. A group shares it out.",
        "search sector 030 to 090 out to 3",
        kind="task",
        stands_for=partial(_sector, route, sensors),
    )


def postures(orders: Mapping[str, Sequence[str]]) -> Verb:
    """Each is a list of orders, of which a unit takes those that it can obey."""
    name = f"{{posture:one {'|'.join(orders)}}}"
    return Verb(
        "posture",
        (
            Form(f"posture {name}", "{posture} posture"),
            Form(f"[take|adopt] {name} posture", "{posture} posture"),
        ),
        f"A set of standing orders by one name: {', '.join(orders)}. The receipt lists them.",
        f"posture {next(iter(orders))}",
        stands_for=lambda command, unit, view: list(orders[command.word("posture")]),
    )
