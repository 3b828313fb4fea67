"""Torpedoes: launching, running, hitting, broaching and reloading (7.2)."""

from collections.abc import Sequence

from game.core.common.text import counted
from game.core.knowledge.contacts import UnitState
from game.core.knowledge.events import EventKind, Step, Workings
from game.rulesets.upscope import formulas
from game.rulesets.upscope.book import STEADY, hexes
from game.rulesets.upscope.engine import sightings
from game.rulesets.upscope.engine.context import StepContext
from game.rulesets.upscope.engine.damage import harm
from game.rulesets.upscope.formulas import TorpedoAttack
from game.rulesets.upscope.formulas.paths import (
    Leg,
    aspect,
    meeting,
    slots,
    torpedo_legs,
    torpedo_row,
)
from game.rulesets.upscope.setup import SURFACE
from game.rulesets.upscope.state import Salvo, Shot, Vessel
from game.rulesets.upscope.tactics import aiming

_RELOADING_AT_ONCE = 2


def launch(ctx: StepContext, boat: Vessel, shots: Sequence[Shot]) -> None:
    """From where the boat lies before it moves. Shots with the same settings are one spread."""
    spreads: dict[Shot, int] = {}
    for shot in shots:
        alike = shot.model_copy(update={"count": 0})
        spreads[alike] = spreads.get(alike, 0) + shot.count
    for alike, count in spreads.items():
        shot = alike.model_copy(update={"count": count})
        boat.salvos += 1
        for tube in [tube for tube in boat.tubes if tube.loaded and tube.end == shot.end][:count]:
            tube.loaded, tube.salvo = False, boat.salvos
        first, heading = torpedo_row(boat.facing, shot.end, shot.helm)
        salvo = Salvo(
            boat=boat.name,
            number=boat.salvos,
            torpedo=boat.torpedo,
            magnetic=boat.magnetic,
            shot=shot,
            count=count,
            deep=boat.depth == 2,
            launched=ctx.world.turn,
            hex=boat.hex,
            first=first,
            heading=heading,
            hexes_left=aiming.hexes_of_run(ctx.theatre, boat.torpedo, shot.speed),
            track=[boat.hex],
        )
        ctx.world.salvos.append(salvo)
        ctx.turn.used(f"{boat.torpedo} torpedo")
    if shots and boat.depth == 1 and ctx.options["broaching"]:
        _broach(ctx, boat, sum(shot.count for shot in shots))


def leave_tubes(ctx: StepContext, salvo: Salvo) -> None:
    """A delayed shot is never fired if the boat has been sunk first (7.17)."""
    boat = ctx.world.vessel(salvo.boat)
    if not boat.in_play:
        salvo.count, salvo.track = 0, salvo.track[:1]
        return
    plot = aiming.say_shot(salvo.shot).removeprefix("fire ")
    text = (
        f"{boat.name} fires salvo {salvo.number}: {plot}, running {hexes.FACINGS[salvo.heading]}."
    )
    ctx.tell_at(boat, EventKind.FIRE, text, "7.22", launch_second(salvo), salvo.hex)


def launch_second(salvo: Salvo) -> int:
    return slots(salvo.shot.speed)[salvo.shot.delay][0]


def _broach(ctx: StepContext, boat: Vessel, count: int) -> None:
    change = ctx.theatre.book.value("crews", boat.crew, "broach roll")
    die = ctx.d6("broach", boat.name)
    if die + change >= count:
        return
    steps = [
        Step(label=f"Crew {boat.crew}", value=f"{change:+}", rule="7.27"),
        Step(label="Broaches on less than", value=str(count), rule="7.27"),
    ]
    text = f"{boat.name} broaches as she fires."
    ctx.tell_at(
        boat, EventKind.NOTE, text, "7.27", 0, boat.hex, Workings(steps=steps, roll=str(die))
    )
    sight = ctx.sight(boat.hex)
    ships = [s for s in ctx.world.on_map(SURFACE) if hexes.distance(s.hex, boat.hex) <= sight]
    for ship in ctx.nearest_each(ships, boat.hex):
        ctx.world.alarm = True
        ctx.turn.observe([sightings.glimpsed(ctx, ship, boat.hex, "broach", 0, boat)])


def run(ctx: StepContext, salvo: Salvo) -> list[Leg]:
    """Move it through this turn, and return the legs that lie on the map."""
    fresh = salvo.launched == ctx.world.turn
    if not fresh and ctx.theatre.book.torpedoes[salvo.torpedo].guidance == "zig-zag":
        salvo.first = salvo.heading = (salvo.heading + 3) % 6
    delay = salvo.shot.delay if fresh else 0
    legs = []
    for leg in torpedo_legs(
        salvo.hex, salvo.first, salvo.heading, salvo.shot.speed, delay, salvo.hexes_left
    ):
        if not ctx.theatre.board.holds(leg.hex):
            salvo.hexes_left = 0
            break
        legs.append(leg)
        salvo.hexes_left -= 1
        salvo.track.append(leg.hex)
    salvo.hex, salvo.first = salvo.track[-1], salvo.heading
    return legs


def crossings(
    ctx: StepContext, salvo: Salvo, legs: list[Leg]
) -> list[tuple[int, Vessel, Leg, Leg]]:
    """One for each ship that it meets, however many hexes they share."""
    run_before = len(salvo.track) - 1 - len(legs)
    unarmed = max(0, aiming.ARMING_HEXES - run_before)
    found = []
    for ship in ctx.world.on_map(SURFACE):
        theirs = ctx.legs[ship.name]
        if met := meeting(legs[unarmed:], theirs):
            found.append((met[0], ship, met[1], met[2]))
        elif met := meeting(legs[:unarmed], theirs):
            found.append((met[0], ship, met[1]._replace(facing=-1), met[2]))
    return found


def intercept(
    ctx: StepContext, salvo: Salvo, second: int, ship: Vessel, ours: Leg, theirs: Leg
) -> None:
    """A leg with no facing is one run before the warheads have armed."""
    if not salvo.count or ship.state != UnitState.ACTIVE:
        return
    theatre, book, boat = ctx.theatre, ctx.theatre.book, ctx.world.vessel(salvo.boat)
    torpedo, armed = book.torpedoes[salvo.torpedo], ours.facing >= 0
    attack = TorpedoAttack(
        count=salvo.count,
        aspect=aspect(ours.facing, theirs.facing),
        target_type=theatre.fit(ship).spec.target_type,
        narrow=salvo.shot.narrow,
        homing=torpedo.guidance == "homing" and not ship.foxer,
        magnetic=salvo.magnetic,
        angled=salvo.shot.helm != STEADY,
        turns_run=ctx.world.turn - salvo.launched,
        deep=salvo.deep,
    )
    die = ctx.d6("torpedo", salvo.name, ship.name)
    hits = attack.hits_by_die(book)[die - 1] if armed else 0
    label, where = ctx.known_as(boat, ship), hexes.number(ours.hex)
    fish = counted(salvo.count, f"{torpedo.power} torpedo")
    way = hexes.FACINGS[salvo.heading]
    text = f"{ship.name} is crossed in {where} by {fish} running {way}: "
    text += f"{counted(hits, 'hit')}." if hits else "no hit."
    ctx.tell_at(ship, EventKind.ATTACK, text, "7.23", second, ours.hex)
    came = [hexes.step(ours.hex, salvo.heading + 3, back) for back in (2, 1, 0)]
    ctx.trace(ship, "threat", came, "torpedoes")

    salvo.count -= hits
    while not salvo.count and salvo.track[-1] != ours.hex:
        salvo.track.pop()
    bonus = book.equipment["extras"]["Magnetic trigger"].bonus * salvo.magnetic
    rolls = [ctx.roll_damage(torpedo.rating + bonus, salvo.name, ship.name) for _ in range(hits)]
    workings = Workings(
        steps=[*attack.steps(book), *(step for _, steps in rolls for step in steps)],
        chance_pct=formulas.percent(attack.chance(book)),
        roll=str(die),
        success=hits > 0,
    )
    result = f"{counted(hits, 'hit')}, for {sum(points for points, _ in rolls)} damage"
    result = result if hits else "a miss" if armed else "too close to have armed"
    text = f"{salvo.name} meets {label} in {where}: {result}."
    rule, shown = ("7.24", workings) if armed else ("7.23", None)
    ctx.tell_shot(boat, ship, text, rule, second, ours.hex, shown, hits)
    if hits:
        ctx.world.alarm = True
        ctx.trace(boat, "weapon", [ours.hex], counted(hits, "hit"))
    for points, _ in rolls:
        harm(ctx, _takes_hit(ctx, ship), points, "is torpedoed", "7.24", second)


def _takes_hit(ctx: StepContext, ship: Vessel) -> Vessel:
    """Most hits on a ship lashed alongside another strike the other (10.62)."""
    towed = next((one for one in ctx.world.on_map() if one.towed_by == ship.name), None)
    return towed if towed and ctx.d6("alongside", ship.name) > 1 else ship


def clear_spent(ctx: StepContext) -> None:
    for salvo in list(ctx.world.salvos):
        if salvo.count and salvo.hexes_left:
            continue
        ctx.world.salvos.remove(salvo)
        boat = ctx.world.vessel(salvo.boat)
        ctx.trace(boat, "weapon", salvo.track, f"salvo {salvo.number}")
        for tube in boat.tubes:
            tube.salvo *= tube.salvo != salvo.number
        if salvo.count:
            ctx.tell(boat, EventKind.NOTE, f"{salvo.name} has run out.", "7.22")


def start_reloading(ctx: StepContext, boat: Vessel) -> None:
    if not ctx.options["reloading"] or boat.reload == "off":
        return
    empty = [tube for tube in boat.tubes if not (tube.loaded or tube.salvo or tube.turns_left)]
    free = _RELOADING_AT_ONCE - sum(tube.turns_left > 0 for tube in boat.tubes)
    for tube in sorted(empty, key=lambda tube: tube.end != boat.reload)[: min(free, boat.reloads)]:
        boat.reloads -= 1
        tube.turns_left = ctx.theatre.book.value("crews", boat.crew, "reload turns")


def finish_reloading(ctx: StepContext, boat: Vessel) -> None:
    ready = [tube.end for tube in boat.tubes if tube.turns_left == 1]
    for tube in boat.tubes:
        if tube.turns_left:
            tube.turns_left -= 1
            tube.loaded = not tube.turns_left
    if ready:
        text = f"{boat.name} has reloaded {counted(len(ready), 'tube')}."
        ctx.tell(boat, EventKind.TASK, text, "7.28")
