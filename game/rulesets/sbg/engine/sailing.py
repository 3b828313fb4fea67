"""Step 3A: vessels move together in four stages, for depth charges and collisions (rule 3)."""

from dataclasses import dataclass
from itertools import combinations

import shapely

from game.core.geo import land
from game.core.geo.sphere import Point, distance_nm, flatten, offset, turn_deg
from game.core.knowledge.contacts import Domain, UnitState
from game.core.knowledge.events import EventKind, Step, Workings
from game.core.navigation.steering import Helm
from game.rulesets.sbg.book import NM_PER_INCH, WeaponKind, run_nm, within
from game.rulesets.sbg.engine import damage, hitting
from game.rulesets.sbg.engine.bridge import leaves_area
from game.rulesets.sbg.engine.context import StepContext, apart_nm, bearing_of
from game.rulesets.sbg.formulas import turn_share
from game.rulesets.sbg.formulas.fit import Fit
from game.rulesets.sbg.state import Markers

STAGES = 4
TRAIL_POINTS = 16
_OFFING_NM = 0.05


@dataclass
class Run:
    """One vessel's move: straight on, one change of course, and straight on again."""

    fit: Fit
    start: Point
    first_deg: float
    second_deg: float
    before_nm: float
    length_nm: float
    ends_nm: float

    def at(self, share: float) -> Point:
        gone_nm = min(self.length_nm * share, self.ends_nm)
        corner = offset(self.start, self.first_deg, min(gone_nm, self.before_nm))
        return offset(corner, self.second_deg, max(0.0, gone_nm - self.before_nm))


def sail(ctx: StepContext, written: dict[str, Markers]) -> None:
    runs = [_run(ctx, fit, written[fit.id]) for fit in ctx.active() if fit.afloat]
    met: list[tuple[str, str]] = []
    for stage in range(1, STAGES + 1):
        runs = [run for run in runs if run.fit.active]
        for run in runs:
            run.fit.craft.point = run.at(stage / STAGES)
        for run in runs:
            _drop_charges(ctx, run.fit)
        if stage % 2 == 0:
            surfaced = [run for run in runs if run.fit.domain == Domain.SURFACE]
            for one, other in combinations(surfaced, 2):
                pair = one.fit.id, other.fit.id
                if pair not in met and _may_touch(ctx, one, other, stage / STAGES):
                    met.append(pair)
                    _collide(ctx, one.fit, other.fit)
    area = ctx.setup.area
    for run in runs:
        fit = run.fit
        leave_wake(fit, run.start)
        if fit.active and area.holds(run.start) and not area.holds(fit.craft.point):
            damage.remove(ctx, fit, UnitState.WITHDRAWN, "has left the battle area", "0.5")
        elif fit.active and ctx.turn.task(fit.id) is None and not fit.craft.orders.halted:
            _warn_of_the_edge(ctx, fit)


def _warn_of_the_edge(ctx: StepContext, fit: Fit) -> None:
    markers = fit.craft.markers
    if leaves_area(ctx, fit, Helm(markers.course_deg, markers.speed_kt), turns=2):
        text = f"{fit.name} will leave the battle area, for good, within two turns on this course."
        ctx.tell(fit, EventKind.TASK, text, "0.5")


def leave_wake(fit: Fit, start: Point) -> None:
    if start != fit.craft.point:
        fit.craft.trail = [*fit.craft.trail, start][-TRAIL_POINTS:]


def is_adrift(fit: Fit) -> bool:
    return fit.domain == Domain.SURFACE and fit.craft.stopped_turns >= 3


def _run(ctx: StepContext, fit: Fit, written: Markers) -> Run:
    craft, markers = fit.craft, fit.craft.markers
    first_deg, second_deg = markers.course_deg, written.course_deg
    length_nm = run_nm(markers.speed_kt) * turn_share(ctx.book, turn_deg(first_deg, second_deg))
    markers.course_deg = second_deg
    if is_adrift(fit):
        first_deg = second_deg = ctx.world.wind_to_deg
        inches = ctx.dice(ctx.book.sea(ctx.world.sea_state).drift, "drift", fit.id)
        length_nm = inches * NM_PER_INCH
    before_nm = length_nm * craft.orders.turn_pct / 100
    run = Run(fit, craft.point, first_deg, second_deg, before_nm, length_nm, length_nm)
    corner = offset(run.start, first_deg, before_nm)
    for gone_nm, start, end in ((0.0, run.start, corner), (before_nm, corner, run.at(1))):
        if start != end and (shore := land.first_landfall(start, end)):
            run.ends_nm = max(0.0, gone_nm + distance_nm(start, shore) - _OFFING_NM)
            if markers.speed_kt:
                markers.speed_kt, craft.orders.halted = 0, True
                ctx.tell(fit, EventKind.TASK, f"{fit.name} has stopped short of the shore.", "3.1")
            break
    return run


def _drop_charges(ctx: StepContext, fit: Fit) -> None:
    """Rule 3.5: one pattern at the end of a stage, within the turn's rate of fire."""
    weapon = next((w for w in fit.form.weapons.values() if w.kind == WeaponKind.CHARGE), None)
    if weapon is None or not (fit.active and fit.craft.orders.charges) or fit.cannot_attack:
        return
    for boat in ctx.active(ctx.enemy(fit.side)):
        below = boat.domain == Domain.SUBMARINE and within(apart_nm(fit, boat), weapon.reach_nm)
        if below and ctx.may_fire_on(fit, boat):
            for place in ctx.ready(fit, weapon, True, boat.craft.point)[:1]:
                ctx.spend(fit, weapon, place)
                hitting.fire_directly(ctx, fit, boat, weapon, [place])
            return


def _rams(ctx: StepContext, fit: Fit, other: Fit) -> bool:
    task = ctx.turn.task(fit.id)
    if task is None or task.command.verb != "ram" or fit.cannot_ram:
        return False
    return ctx.target_of(fit, task.command.word("target")) is other


def _out_of_control(fit: Fit) -> bool:
    rudder = fit.faults("wild rudder") or fit.faults("jammed rudder")
    return bool(rudder or fit.craft.bridge_turns or fit.faults("engine") >= fit.form.of.engines)


def _may_touch(ctx: StepContext, one: Run, other: Run, share: float) -> bool:
    pair = one.fit, other.fit
    if not all(fit.active for fit in pair) or not within(apart_nm(*pair), ctx.book.reach_nm):
        return False
    if _rams(ctx, *pair) or _rams(ctx, *pair[::-1]):
        return True
    blind = ctx.setup.blind and not any(fit.craft.markers.radar for fit in pair)
    if not (blind or any(map(_out_of_control, pair))):
        return False
    tracks = [
        shapely.MultiPoint([flatten(one.start, run.at(at)) for at in (share - 0.5, share)])
        for run in (one, other)
    ]
    return bool(round(tracks[0].convex_hull.distance(tracks[1].convex_hull), 3) < 0.01)


def collision_die(ctx: StepContext, one: Fit, other: Fit) -> int:
    def crippled(fit: Fit) -> bool:
        faults = ("wild rudder", "jammed rudder", "radar")
        return bool(fit.craft.bridge_turns or fit.craft.fires or any(map(fit.faults, faults)))

    sides, count = ctx.book.movement.contact.dice, crippled(one) + crippled(other)
    if count:
        return int(sides.both_crippled if count == 2 else sides.one_crippled)
    return int(sides.damaged if one.craft.damage or other.craft.damage else sides.undamaged)


def _collide(ctx: StepContext, one: Fit, other: Fit) -> None:
    sides = collision_die(ctx, one, other)
    rolls = [ctx.roll(sides, "collision", fit.id, one.id, other.id) for fit in (one, other)]
    ramming = _rams(ctx, one, other), _rams(ctx, other, one)
    struck = all(ramming) or rolls[0] == rolls[1]
    rule = "3.9" if any(ramming) else "3.8"
    step = Step(label="Contact on doubles of", value=f"d{sides}", rule=rule)
    full = Workings(steps=[step], roll=f"{rolls[0]} and {rolls[1]}", success=struck)
    for fit, against in ((one, other), (other, one)):
        unknown = f"a vessel {bearing_of(fit, against.craft.point)}"
        whom = against.name if against.side == fit.side else ctx.track(fit, against)
        verb = "collides with" if struck else "narrowly misses"
        text = f"{fit.name} {verb} {whom or unknown}."
        ctx.tell(
            fit, EventKind.ATTACK if struck else EventKind.NOTE, text, rule, full_workings=full
        )
    if struck:
        ctx.turn.used("collision")
        for fit, against in ((one, other), (other, one)):
            points = ctx.dice(f"{against.form.size}D6", "impact", fit.id, against.id)
            damage.hit(ctx, fit, points, "collision")
            damage.report(ctx, fit)
