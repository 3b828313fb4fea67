"""A game-turn of the contemporary game: fire, move, then search (7.6, 8.1, 9.1)."""

from collections.abc import Callable
from functools import partial

from game.core.knowledge.contacts import UnitState
from game.core.knowledge.events import EventKind, Step, Workings
from game.core.knowledge.tracks import Observation
from game.rulesets.upscope import formulas
from game.rulesets.upscope.book import hexes
from game.rulesets.upscope.engine import sightings
from game.rulesets.upscope.engine.context import StepContext
from game.rulesets.upscope.engine.damage import harm
from game.rulesets.upscope.setup import SUBMARINE, SURFACE
from game.rulesets.upscope.state import Shown, Vessel
from game.rulesets.upscope.tactics import modern
from game.rulesets.upscope.tactics.bridge import Bridge


def run(ctx: StepContext) -> None:
    world = ctx.world
    _flight_decks(ctx)
    fleets = [ctx.fleet(side) for side in (SURFACE, SUBMARINE)]
    for fleet in fleets:
        ctx.moves |= fleet.moves
    hits = [hit for fleet in fleets for one in fleet.bridges.values() for hit in _fire(ctx, one)]
    if (
        any(not world.vessel(name).is_boat for name in ctx.fought)
        and SUBMARINE not in world.may_fire
    ):
        world.may_fire.append(SUBMARINE)
        ctx.turn.tell(
            SUBMARINE, EventKind.ATTACK, "The enemy has opened fire. You may reply.", rule="10.7"
        )
    leaving = {vessel.name: _move(ctx, vessel) for vessel in world.on_map()}
    for hit in hits:
        hit()
    for vessel in world.on_map():
        edge = leaving[vessel.name] or "west" * (vessel.leaves == world.turn)
        if edge and vessel.in_play:
            ctx.withdraw(vessel, edge)
    search(ctx)


def draw_from_cup(ctx: StepContext, turn: int) -> None:
    """The draw for a turn is made before its orders are written (10.71)."""
    cup, world = ctx.theatre.scene.cup, ctx.world
    if SURFACE not in world.may_fire and turn > int(ctx.turn.dice.fixed("cup") * cup):
        world.may_fire.append(SURFACE)
        text = "The order has come: you may open fire."
        ctx.turn.tell(SURFACE, EventKind.SIGNAL, text, rule="10.7", time_s=ctx.now_s)


def _flight_decks(ctx: StepContext) -> None:
    """A ship launches one aircraft a turn, and lands one. The rest wait."""
    launched, landed = [], []
    for aircraft in ctx.world.vessels:
        if not (aircraft.parent and aircraft.in_play):
            continue
        ship, task = ctx.world.vessel(aircraft.parent), ctx.turn.task(aircraft.id)
        landing = bool(task and task.command.verb == "land")
        wanted = any(command.verb == "launch" for command in aircraft.missions) or task
        if aircraft.state == UnitState.ABOARD:
            aircraft.hex = ship.hex
            if (
                wanted
                and not aircraft.flown
                and ship.state == UnitState.ACTIVE
                and ship.name not in launched
            ):
                launched.append(ship.name)
                aircraft.state, aircraft.flown = UnitState.ACTIVE, True
                ctx.tell_at(aircraft, EventKind.NOTE, f"{aircraft.name} takes off.", "9.12", 0)
        elif landing and aircraft.hex == ship.hex and ship.name not in landed:
            landed.append(ship.name)
            aircraft.state, aircraft.holds = UnitState.ABOARD, []
            ctx.turn.finish(aircraft.id, f"{aircraft.name} has landed.")


def _fire(ctx: StepContext, bridge: Bridge) -> list[Callable[[], None]]:
    """At one target, with each weapon once. The hits that it returns land after the move."""
    vessel, move = bridge.vessel, ctx.moves[bridge.vessel.name]
    orders = [command for command in vessel.missions if command.verb == "fire"]
    track = orders[0].word("target") if orders else move.quarry
    contact = ctx.turn.contact(vessel.id, track)
    enemy = bridge.enemy(contact.track) if contact else None
    target = ctx.world.by_id(ctx.turn.subject_of(vessel.id, track))
    carried = list(ctx.theatre.fit(vessel).spec.weapons)
    named = [c.word("weapon") for c in orders if c.word("target") == track]
    weapons = [weapon for weapon in carried if weapon in named or "" in named or not orders]
    if vessel.side not in ctx.world.may_fire:
        faults = dict.fromkeys(weapons, f"{vessel.name} has no leave to open fire.")
    elif enemy is None or target is None or target.state != UnitState.ACTIVE:
        faults = dict.fromkeys(weapons, f"{vessel.name} does not hold {track}.")
    else:
        faults = {weapon: modern.weapon_fault(bridge, weapon, enemy) for weapon in weapons}
    if orders and faults and all(faults.values()):
        ctx.tell_at(vessel, EventKind.REFUSED, " ".join(dict.fromkeys(faults.values())), "7.62", 0)
    elif enemy and vessel.side not in ctx.world.may_fire and (task := ctx.turn.task(vessel.id)):
        ctx.hold_up(vessel, task, f"{vessel.name} has no leave to open fire.", "10.7")
    for other in dict.fromkeys(c.word("target") for c in orders if c.word("target") != track):
        text = f"{vessel.name} did not fire at {other}: she can fire at one target a turn."
        ctx.fail(vessel, text, "7.62", instead=[f"fire at {other}"])
    fired = [_launch(ctx, vessel, w, target) for w in faults if target and not faults[w]]
    return [hit for hit in fired if hit]


def _launch(
    ctx: StepContext, vessel: Vessel, weapon: str, target: Vessel
) -> Callable[[], None] | None:
    theatre, steps = ctx.theatre, []
    rating = theatre.resupply(vessel, weapon)
    if rating is not None:
        die = ctx.d6("resupply", vessel.name, weapon)
        steps.append(Step(label=f"Resupply needs {rating} or less", value=str(die), rule="7.64"))
        if die > rating:
            text = f"{vessel.name}'s {weapon} is not ready in time."
            ctx.tell_at(vessel, EventKind.RESULT, text, "7.64", 0, None, Workings(steps=steps))
            return None
    vessel.shots[weapon] = vessel.shots.get(weapon, 0) + 1
    ctx.fought.append(vessel.name)
    ctx.turn.used(weapon)
    ctx.disturbed.append(target.hex)
    accuracy = theatre.book.modern_weapons[weapon].accuracy
    defence = theatre.fit(target).spec.defence
    needs = formulas.modern_needs(theatre.book, accuracy, defence)
    die = ctx.d6("hit", vessel.name, weapon)
    needed = Step(
        label=f"Accuracy {accuracy} against defence {defence}",
        value=f"{needs} or more",
        rule="7.65",
    )
    hit = die >= needs
    workings = Workings(
        steps=[needed], chance_pct=formulas.percent((7 - needs) / 6), roll=str(die), success=hit
    )
    label = ctx.known_as(vessel, target)
    text = f"{vessel.name} fires {weapon} at {label}: a {'hit' if hit else 'miss'}."
    ours = workings.model_copy(update={"steps": [*steps, needed]})
    ctx.tell_at(vessel, EventKind.RESULT, text, "7.63", 0, target.hex, ours)
    for viewer in (vessel, target):
        ctx.trace(viewer, "disturbed", hexes.around(target.hex), weapon)
    cause = f"is {'hit' if hit else 'missed'} by {weapon}"
    return partial(harm, ctx, target, int(hit), cause, "7.63", None, workings)


def _move(ctx: StepContext, vessel: Vessel) -> str:
    board, route = ctx.theatre.board, ctx.moves[vessel.name].route
    vessel.speed = len(route)
    vessel.wake += [vessel.hex] * (not vessel.wake)
    for place in route:
        if not board.holds(place):
            return board.edge_crossed(place)
        vessel.facing = round(hexes.sides_off(vessel.hex, 0, place)) % 6
        vessel.hex = place
        vessel.wake += [place] * (not vessel.flies or place == route[-1])
    return ""


def _modes(ctx: StepContext, vessel: Vessel) -> list[str]:
    return [] if vessel.flies and vessel.speed else modern.searches(ctx.theatre, vessel)


def _detect(ctx: StepContext, searcher: Vessel, target: Vessel) -> tuple[str, Workings] | None:
    theatre = ctx.theatre
    for mode in _modes(ctx, searcher):
        value = formulas.modern_detection(
            theatre.fit(searcher).spec,
            mode,
            searcher.speed,
            theatre.scene.erratic,
            ctx.is_disturbed(searcher.hex),
            searcher.damage,
        )
        evasion = formulas.modern_evasion(
            theatre.fit(target).spec,
            mode,
            hexes.distance(searcher.hex, target.hex),
            target.speed,
            "active" in _modes(ctx, target),
            target.name in ctx.fought,
            ctx.is_disturbed(target.hex),
        )
        if evasion.total <= value.total:
            # The target's own part of the sum is its secret.
            return mode, Workings(steps=value.steps("Detection value"), success=True)
    return None


def search(ctx: StepContext, opening: bool = False) -> None:
    """Nothing is detected at the opening, but an open surface is on view."""
    vessels, seen = ctx.world.on_map(), list[Observation]()
    found: dict[str, list[Vessel]] = {vessel.name: [] for vessel in vessels}
    for target in vessels:
        enemies = [vessel for vessel in vessels if vessel.side != target.side]
        results = {
            one.name: result
            for one in ([] if opening or target.flies else enemies)
            if (result := _detect(ctx, one, target))
        }
        finders = [one for one in enemies if one.name in results]
        for finder in finders:
            found[finder.name].append(target)
            ctx.turn.used(f"{results[finder.name][0]} search{' by air' * finder.flies}")
        on_view = ctx.options["open-surface"] and not target.is_boat
        for one in ctx.nearest_each(finders or enemies * on_view, target.hex):
            mode, workings = results.get(one.name, ("", None))
            sensor = f"{mode} sonar" if mode else "open surface"
            knows_speed = not target.is_boat or bool(target.shown)
            observation = sightings.identified(
                ctx,
                one,
                target,
                sensor,
                "8.14",
                knows_speed=knows_speed,
                pinging=knows_speed and not opening and "active" in _modes(ctx, target),
                workings=workings,
            )
            seen.append(observation)
        if target.is_boat and bool(finders) != bool(target.shown):
            target.shown = Shown.FIRM if finders else Shown.NONE
            state = "is detected by" if finders else "has shaken off"
            ctx.tell(
                target,
                EventKind.ATTACK if finders else EventKind.NOTE,
                f"{target.name} {state} the enemy.",
                "8.14",
                found=bool(finders),
            )
    ctx.turn.observe(seen)
    for vessel in vessels:
        contacts = [ctx.turn.track_of(vessel.id, target.id) for target in found[vessel.name]]
        vessel.holds = sorted(contact.track for contact in contacts if contact)
