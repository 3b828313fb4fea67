"""Target motion analysis, worked apart by units that cannot talk to one another (4.1.2, 6.1.2)."""

from dataclasses import replace

from game.core.geo.sphere import distance_nm
from game.core.knowledge.contacts import Domain
from game.rulesets.harpoon.book.catalogue import SOLUTIONS, SensorKind, Solution, WeaponKind
from game.rulesets.harpoon.engine.context import StepContext
from game.rulesets.harpoon.engine.signatures import Echo, Return
from game.rulesets.harpoon.formulas import sonar
from game.rulesets.harpoon.formulas.movement import TACTICAL_S
from game.rulesets.harpoon.state import SHARED_NET, Craft, Hold, Tracking

_UNDERSEA = (WeaponKind.TORPEDO, WeaponKind.STANDOFF, WeaponKind.MORTAR, WeaponKind.CHARGE)


def grade(ctx: StepContext, craft: Craft, target: str) -> Solution:
    """The solution that this unit would fire on now."""
    hold = ctx.holds(ctx.viewpoint(craft)).get(target)
    if hold is None:
        return "bearing"
    if craft.net == SHARED_NET and ctx.now_s - hold.plotted_s < TACTICAL_S:
        return "good"
    return _best(ctx, trackings(hold, craft.nets), ctx.now_s).solution


def trackings(hold: Hold, nets: tuple[str, ...]) -> list[Tracking]:
    if hold.sonar_turns and not hold.trackings:
        # A game stored before boats kept their own has one for the whole side.
        return [Tracking(hold.heard_s, hold.sonar_turns, hold.manoeuvres, hold.solution)]
    return [hold.trackings[net] for net in nets if net in hold.trackings]


def nets_told(net: str, boats: list[Craft]) -> tuple[str, ...]:
    """A boat with a mast up keeps a copy of the shared picture, to take down with her."""
    return (net, *(one.id for one in boats if one.net == net == SHARED_NET))


def sensor_row(found: Return) -> str:
    """Its row of the TMA modifiers. Empty if it needs no analysis, or is no help to one."""
    if found.by and found.by.kind == SensorKind.SONAR:
        return "active" if found.exact else "ranging" if found.by.ranging else "passive"
    if not found.exact or found.plots:
        return ""
    return "periscope" if found.sensor == "periscope" else "range finder"


def carried_on(
    ctx: StepContext, echo: Echo, hold: Hold, nets: tuple[str, ...], returns: list[Return]
) -> Tracking:
    """The best of these nets' work so far, with this turn of contact added."""
    before = _best(ctx, trackings(hold, nets), ctx.now_s - TACTICAL_S)
    range_nm = min(distance_nm(one.origin or one.observer.point, echo.point) for one in returns)
    return replace(before, held_s=ctx.now_s, turns=before.turns + 1, range_nm=round(range_nm, 2))


def improve(ctx: StepContext, echo: Echo, tracking: Tracking, returns: list[Return]) -> None:
    """This turn's roll. One passive bearing is nothing to analyse, so that starts a turn later."""
    rows = {sensor_row(one) for one in returns if not one.in_zone}
    if not rows or echo.domain == Domain.AIR or tracking.range_nm > sonar.TMA_LIMIT_NM:
        tracking.solution = "bearing"
        return
    if tracking.turns == 1 and rows == {"passive"}:
        return
    if tracking.turns > 1 and echo.craft and echo.craft.manoeuvred_s >= ctx.start_s:
        tracking.manoeuvres, tracking.solution = tracking.manoeuvres + 1, "bearing"
    observer = returns[0].observer
    roll = ctx.d100("solution", ctx.viewpoint(observer), observer.net, echo.id)
    for row in rows:
        turns = tracking.turns - (row == "passive")
        chances = sonar.solution_chances(
            ctx.book, tracking.range_nm, turns, row, tracking.manoeuvres
        )
        rolled = sonar.solution_rolled(chances, roll)
        tracking.solution = max(tracking.solution, rolled, key=SOLUTIONS.index)


def publish(ctx: StepContext, viewpoint: str, crafts: list[Craft]) -> None:
    """Note on each unit the solutions that it has, by track, for its status and its odds."""
    holds, ties = ctx.holds(viewpoint), ctx.turn.track_file(viewpoint).ties
    subjects = {
        contact.track: ties[contact.track].subject
        for contact in ctx.turn.contacts(viewpoint)
        if contact.last.domain in (Domain.SURFACE, Domain.SUBMARINE, Domain.UNKNOWN)
        and ties[contact.track].subject in holds
    }
    analysed = {track: target for track, target in subjects.items() if holds[target].trackings}
    for craft in crafts:
        mounts = ctx.platform(craft).mounts
        if craft.boat or any(ctx.book.weapons[one.weapon].kind in _UNDERSEA for one in mounts):
            wanted = subjects if craft.boat else analysed
            craft.solutions = {track: grade(ctx, craft, target) for track, target in wanted.items()}


def forget(ctx: StepContext, boat: Craft) -> None:
    """A hit on her control room (7.3.2.2). What others on her net have worked out survives."""
    viewpoint = ctx.viewpoint(boat)
    others = (one for one in ctx.parties().get(viewpoint, ()) if one is not boat)
    nets = (boat.id,) if any(one.net == boat.net for one in others) else boat.nets
    for hold in ctx.holds(viewpoint).values():
        if hold.sonar_turns or hold.trackings:
            hold.trackings |= {net: Tracking() for net in nets}
    boat.solutions = {}


def _best(ctx: StepContext, kept: list[Tracking], time_s: int) -> Tracking:
    """Of those not wiped by too long without contact (6.1.3)."""
    alive = [
        one
        for one in kept
        if not sonar.solution_lost(ctx.book, one.range_nm, (time_s - one.held_s) // TACTICAL_S)
    ]
    return max(alive, key=rank, default=Tracking())


def rank(tracking: Tracking) -> tuple[int, int]:
    return SOLUTIONS.index(tracking.solution), tracking.turns
