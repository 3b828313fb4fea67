"""How the computer opponent steers its ships and submarines."""

from game.core.geo import land
from game.core.geo.sphere import Point, bearing_deg, distance_nm, offset, turn_deg
from game.core.knowledge.contacts import Contact, Domain
from game.core.opponent.open_sea import Approach, Step, written
from game.rulesets.sbg import tactics
from game.rulesets.sbg.book import TURN_S, WeaponKind, run_nm
from game.rulesets.sbg.formulas import reach_of
from game.rulesets.sbg.formulas.fit import Fit
from game.rulesets.sbg.staff.opponent.evasion import evasion
from game.rulesets.sbg.staff.opponent.plan import (
    EARSHOT_NM,
    RUNNER,
    SILENT_KT,
    SONAR_NM,
    Plan,
    missiles_of,
)
from game.rulesets.sbg.staff.opponent.runner import run_through

LISTENING_KT = 14
SPRINT_KT = 28
_CLOSING_NM = 20
COVER_NM = 0.7
"""Inside the mile at which a gun defends a consort."""


def vessel_orders(plan: Plan, fit: Fit) -> list[Step]:
    if plan.goal and plan.goal.unit == fit.name:
        return run_through(plan, fit)
    if (steps := evasion(plan, fit, _post(plan, fit))) is not None:
        return steps
    if fit.craft.prize or not fit.form.weapons or fit is plan.ward or fit.form.role == "dhow":
        return _keep_clear(plan, fit)
    if (steps := _at_close_quarters(plan, fit)) is not None:
        return steps
    if _should_retire(plan, fit):
        return _retire(plan, fit)
    guide = plan.guide
    if guide and _keeps_station(plan, fit, guide):
        return _station(plan, fit, guide)
    quarry = _quarry(plan, fit)
    if (steps := _outrange(plan, fit)) is not None:
        return steps
    if off_nm := _stand_off_nm(plan, fit):
        return _stand_off(plan, fit, quarry, off_nm)
    return _fight(plan, fit, quarry) if quarry else _search(plan, fit)


def _post(plan: Plan, fit: Fit) -> Point | None:
    """Where its duty lies, if that matters more than its safety."""
    if plan.goal and plan.ward:
        return plan.ward.craft.point
    if not plan.bars_the_way:
        return None
    enemy = plan.threat(fit)
    goals = (goal for goal, _ in plan.enemy_goals)
    goal = min(goals, key=lambda one: distance_nm(enemy, one), default=enemy)
    return offset(enemy, bearing_deg(enemy, goal), min(4, distance_nm(enemy, goal)))


def _keep_clear(plan: Plan, fit: Fit) -> list[Step]:
    """Under way, inside the area, and as far from the enemy as that allows."""
    if plan.doing(fit.name) == "goto" or not fit.top_kt:
        return []
    swing = {Approach.LEFT: -30, Approach.RIGHT: 30}.get(plan.approach, 0)
    berth = plan.away_from(fit, plan.threat(fit), 6, swing)
    if berth is None:
        return []
    steps = plan.speed(fit, fit.form.top_kt * 0.8, "To open the range, with her escort.")
    return [*steps, Step(f"goto {written(berth)}", "She is worth more than she can do in a fight.")]


def _at_close_quarters(plan: Plan, fit: Fit) -> list[Step] | None:
    """Its orders, if it has a prize to take or only its hull left to fight with."""
    struck = [
        one
        for one in plan.view.contacts
        if one.held and "surrendered" in one.last.words and not one.last.destroyed
        if fit.form.civilian or (plan.is_runner(one) and fit.domain == Domain.SURFACE)
    ]
    if struck:
        return plan.task(fit.name, "board", struck[0].track, "", "She has surrendered.")
    ships = [one for one in plan.held if one.last.domain == Domain.SURFACE]
    if ships and not fit.cannot_ram and not _should_retire(plan, fit):
        return plan.task(fit.name, "ram", ships[0].track, "", "She has no weapon left.")
    return None


def _should_retire(plan: Plan, fit: Fit) -> bool:
    """On points, a unit that has shot its bolt has only points to lose."""
    if not plan.skilled or plan.goal or plan.bars_the_way or plan.ward or not fit.top_kt:
        return False
    if not (fit.arms_against(Domain.SURFACE) or fit.arms_against(Domain.SUBMARINE)):
        return True
    if fit.form.dives:
        return plan.lead > plan.by_temper(0, 4, 8)
    targets = plan.surface_forms or not plan.view.estimates
    return plan.lead > 0 and not (missiles_of(fit) and targets)


def _retire(plan: Plan, fit: Fit) -> list[Step]:
    why = "The side is ahead, and she has more to lose than to gain."
    why = why if plan.lead > 0 else "She has nothing left to fight with."
    steps = plan.speed(fit, SILENT_KT if fit.form.dives else fit.form.top_kt, why)
    here = fit.craft.point
    away = bearing_deg(plan.threat(fit), here)
    if plan.expert:
        away = _way_out(plan, fit, away)
    courses = (away + turn for turn in (0, 30, -30, 60, -60, 90, -90))
    course = next((c for c in courses if not land.land_between(here, offset(here, c, 8))), None)
    holding = not plan.doing(fit.name) or plan.doing(fit.name) == "course"
    if course is None or (holding and abs(turn_deg(fit.craft.orders.course_deg, course)) <= 20):
        return steps
    return [*steps, Step(f"course {course % 360:03.0f}", why)]


def _way_out(plan: Plan, fit: Fit, away_deg: float) -> float:
    """Towards the nearest edge of the area, if that does not close him: beyond it she is safe."""
    out_deg = bearing_deg(plan.area.at, fit.craft.point)
    return away_deg + max(-70, min(70, turn_deg(away_deg, out_deg)))


def _keeps_station(plan: Plan, fit: Fit, guide: Fit) -> bool:
    if fit is guide or fit.form.dives or not fit.active:
        return False
    if guide is plan.ward:
        return True
    exposed = plan.air_threat or any(
        weapon.kind == WeaponKind.MISSILE
        for form in plan.enemy_forms
        for weapon in form.weapons.values()
    )
    near = distance_nm(fit.craft.point, guide.craft.point) <= 8
    return plan.skilled and exposed and near and not (fit.form.of.fast_craft or fit.form.civilian)


def _station(plan: Plan, fit: Fit, guide: Fit) -> list[Step]:
    escorts = [one for one in plan.ships if one is not guide and one.form.weapons]
    number = escorts.index(fit) if fit in escorts else 0
    if (steps := _against_boats(plan, fit, guide, number)) is not None:
        return steps
    if plan.doing(fit.name) in ("station", "screen") and plan.guide_of(fit.name) == guide.name:
        return []
    bearing = bearing_deg(guide.craft.point, plan.threat(guide))
    bearing += 70 * ((number + 1) // 2) * (-1) ** number
    why = f"Her guns and missiles cover {guide.name} from there."
    off_nm = COVER_NM * (1 + number // 5)
    station = Step(f"station {off_nm:g} nm {bearing % 360:03.0f} from {guide.name}", why)
    return [*plan.speed(fit, fit.form.top_kt, "To reach her station."), station]


def _against_boats(plan: Plan, fit: Fit, guide: Fit, number: int) -> list[Step] | None:
    """She goes out to meet craft that must close to hurt, and falls in astern as they get past."""
    guns = [one for one in fit.arms_against(Domain.SURFACE) if one.kind == WeaponKind.GUN]
    reach_nm = max((one.reach_nm for one in guns), default=0)
    if not (plan.skilled and plan.goal and plan.enemy_forms and reach_nm > 1):
        return None
    there, threat = guide.craft.point, plan.threat(guide)
    range_nm, out_nm = distance_nm(there, threat), 0.8 * reach_nm
    if plan.missile_threat or plan.air_threat or plan.submarine_threat:
        boats = [one for one in plan.held if one.last.domain == Domain.SURFACE]
        sams = [one.reach_nm for one in fit.arms_against(Domain.MISSILE) if one.is_sam]
        out_nm = min(out_nm, 0.8 * max(sams, default=0))
        if out_nm < 2 or all(plan.range_nm(guide, one) > _CLOSING_NM for one in boats):
            return None
    steps = plan.speed(fit, fit.form.top_kt, "To reach her station.")
    if range_nm > 0.7 * reach_nm:
        post = offset(there, bearing_deg(there, threat) + 10 * number, min(0.8 * range_nm, out_nm))
        if plan.is_open(post):
            why = f"To have them under her gun before they reach {guide.name}."
            return steps + plan.send(fit.name, "goto", post, 1.5, why)
    why = f"From there her gun bears on any boat that closes {guide.name}."
    astern = f"{COVER_NM * (1 + number):g} nm astern of {guide.name}"
    return steps + plan.task(fit.name, "station", "", astern, why)


def _outrange(plan: Plan, fit: Fit) -> list[Step] | None:
    """A submarine whose torpedoes outrange his rockets stays beyond them until those have run."""
    arms = [one for form in plan.enemy_forms for one in form.weapons.values()]
    rockets_nm = max((one.carry_nm for one in arms), default=0)
    if not (plan.skilled and fit.form.dives and rockets_nm) or plan.bars_the_way:
        return None
    running = {one.description for one in plan.view.units if one.parent == fit.name}
    longer = [one for one in fit.form.weapons.values() if one.reach_nm > rockets_nm + 2]
    if not any(
        w.kind == WeaponKind.TORPEDO and (fit.per_turn(w) or w.name in running) for w in longer
    ):
        return None
    threat = plan.threat(fit)
    range_nm = distance_nm(fit.craft.point, threat)
    if range_nm > rockets_nm + 4 and not running:
        return None
    if range_nm < rockets_nm - 3 or not (berth := plan.away_from(fit, threat, 4)):
        return _lie_still(plan, fit) if running else None
    steps = plan.speed(fit, SILENT_KT, "The fastest that she runs silent.")
    why = "Her torpedoes reach farther than his rockets."
    return steps + plan.send(fit.name, "goto", berth, 2.5, why)


def _quarry(plan: Plan, fit: Fit) -> Contact | None:
    game = [
        one
        for one in plan.enemies
        if one.last.domain != Domain.AIR and plan.area.holds(one.point or plan.area.at)
        if tactics.attack_range_nm(fit, one) is not None
    ]
    if plan.runner and plan.skilled:
        game = [one for one in game if plan.is_runner(one)]
    return min(game, key=lambda one: (not one.held, plan.range_nm(fit, one)), default=None)


def _stand_off_nm(plan: Plan, fit: Fit) -> float:
    """Against submarines alone: how far off her rockets let her stay, while aircraft listen."""
    only_boats = plan.enemy_forms and all(one.dives for one in plan.enemy_forms)
    listeners = any(one.form.flies and one.form.of.sonars for one in plan.force.values())
    if not (plan.skilled and only_boats and listeners) or plan.bars_the_way:
        return 0
    reach_nm = max((one.carry_nm for one in fit.arms_against(Domain.SUBMARINE)), default=0)
    return reach_nm * plan.by_temper(0.9, 0.85, 0.75)


def _stand_off(plan: Plan, fit: Fit, quarry: Contact | None, off_nm: float) -> list[Step]:
    here, threat = fit.craft.point, (quarry and quarry.point) or plan.threat(fit)
    side = -1 if plan.approach is Approach.LEFT else 1
    turns = (side * turn for turn in (10, -10, 30, -30, 50, -50, 70, -70))
    posts = (offset(threat, bearing_deg(threat, here) + turn, off_nm) for turn in turns)
    post = next(filter(plan.is_open, posts), None)
    if post is None:
        return _fight(plan, fit, quarry) if quarry else _search(plan, fit)
    if distance_nm(here, threat) < off_nm - 3:
        steps = plan.speed(fit, fit.form.top_kt, "To open the range.")
    elif quarry and distance_nm(here, threat) > off_nm + 3:
        steps = plan.speed(fit, fit.form.top_kt, "To bring her rockets into range.")
    else:
        steps = plan.speed(fit, LISTENING_KT, "Any faster and her sonar is dulled.")
    why = "From there her rockets reach him, and his torpedoes have far to run."
    return steps + plan.send(fit.name, "goto", post, 2.5, why)


def _fight(plan: Plan, fit: Fit, quarry: Contact) -> list[Step]:
    if (steps := _hem_in(plan, fit, quarry)) is not None:
        return steps
    range_nm, below = plan.range_nm(fit, quarry), quarry.last.domain == Domain.SUBMARINE
    in_reach = any(range_nm < one.reach_nm for one in missiles_of(fit))
    if fit.form.dives:
        if _can_wait(plan, fit, quarry):
            return _lie_still(plan, fit)
        steps = plan.speed(fit, SILENT_KT, "The fastest that she runs silent.")
    elif below and not _must_hurry(plan, fit, range_nm):
        steps = plan.speed(fit, LISTENING_KT, "Any faster and her sonar is dulled.")
    elif below and plan.skilled:
        steps = plan.speed(fit, SPRINT_KT, "To close him without quite deafening her sonar.")
    elif plan.skilled and not (below or plan.bars_the_way) and in_reach:
        steps = plan.speed(fit, LISTENING_KT, "Her missiles reach already, and speed is heard.")
    else:
        steps = plan.speed(fit, fit.form.top_kt, "To bring her weapons into range.")
    why = RUNNER if plan.is_runner(quarry) else "The nearest that she can hurt."
    return steps + plan.task(fit.name, "attack", quarry.track, "", why)


def _hem_in(plan: Plan, fit: Fit, quarry: Contact) -> list[Step] | None:
    """Boats with only light arms take a side each, so that one is near whichever way she turns."""
    boats = [one for one in plan.ships if one.form.role == "speedboat"]
    if not (plan.skilled and fit in boats and boats[1:] and quarry.held):
        return None
    side = ("port", "starboard")[boats.index(fit) % 2]
    why = "With a boat on each side, she is under fire whichever way she turns."
    helm = plan.helm(fit.name)
    where = helm.position("where") if helm and helm.verb == "station" else None
    if where and (where.track, where.bearing_deg > 180) == (quarry.track, side == "port"):
        return []
    steps = plan.speed(fit, fit.form.top_kt, "To bring her weapons into range.")
    return [*steps, Step(f"station 0.45 nm {side} of {quarry.track}", why)]


def _must_hurry(plan: Plan, fit: Fit, range_nm: float) -> bool:
    """A submarine that is bound somewhere is not caught at listening speed."""
    arms = fit.arms_against(Domain.SUBMARINE)
    reach_nm = max((one.carry_nm or run_nm(one.speed_kt) for one in arms), default=0)
    return plan.bars_the_way and range_nm > reach_nm + 0.5


def _can_wait(plan: Plan, fit: Fit, quarry: Contact) -> bool:
    course, point = quarry.last.course_deg, quarry.point
    if not plan.skilled or course is None or point is None or not quarry.last.speed_kt:
        return False
    coming = abs(turn_deg(course, bearing_deg(point, fit.craft.point))) <= 45
    return coming and plan.approach is not Approach.DIRECT


def _lie_still(plan: Plan, fit: Fit) -> list[Step]:
    stop = Step("stop", "He should come to her, and lying still she is hardest to hear.")
    return [] if fit.craft.orders.halted else [stop]


def _search(plan: Plan, fit: Fit) -> list[Step]:
    here, belief = fit.craft.point, plan.unlocated(fit)
    far = any(one.reach_nm >= 2 * SONAR_NM for one in missiles_of(fit))
    early = plan.view.time_s < plan.view.limit_s / 4
    if fit.form.dives and plan.approach is Approach.WAIT and early and not plan.bars_the_way:
        return _lie_still(plan, fit)
    if fit.form.dives:
        speed_kt, why = SILENT_KT, "The fastest that she runs silent."
    elif fit.form.of.sonars and _may_hear(plan, fit):
        speed_kt, why = LISTENING_KT, "A submarine may be near, and speed dulls her sonar."
    elif plan.skilled and far and belief.chance_within(here, EARSHOT_NM) >= 0.5:
        speed_kt, why = LISTENING_KT, "He may be near enough to hear her at speed."
    else:
        speed_kt, why = fit.form.top_kt, "To find him before time runs out."
    steps = plan.speed(fit, speed_kt, why)
    radar = fit.radar_for(Domain.SURFACE)
    radius_nm = reach_of(plan.book.radars[radar], True) if radar and belief.of("surface") else 8
    radius_nm = min(radius_nm, SONAR_NM)
    enemy = plan.likeliest(belief) or plan.area.at
    if runner := plan.runner:
        if plan.skilled and belief and not runner.dives and speed_kt >= 1.5 * runner.top_kt:
            # She can catch him wherever he is, so she looks where he will be when she gets there.
            run_s = 3600 * distance_nm(here, enemy) / (speed_kt + runner.top_kt)
            belief = belief.after(TURN_S * round(run_s / TURN_S))
        elif bar := plan.barrier(here, enemy, speed_kt, runner.top_kt):
            return steps + plan.send(fit.name, "goto", bar, 3, "To get between him and his goal.")
    point = plan.search_point(here, belief, radius_nm, speed_kt)
    if point is None:
        return steps + _keep_clear(plan, fit)[-1:]
    if plan.is_bound(fit.name, "goto", point, max(radius_nm, distance_nm(here, point) / 2)):
        return steps
    route = plan.flanking(here, point, distance_nm(here, point) / 6) if early else [point]
    why = "The enemy is likeliest there" + "; she comes from a flank" * bool(route[1:])
    return [*steps, Step(f"goto {' '.join(map(written, route))}", f"{why}.")]


def _may_hear(plan: Plan, fit: Fit) -> bool:
    if not plan.skilled:
        return False
    if not plan.view.estimates:
        return not plan.held
    return plan.mind.belief.of("submarine").chance_within(fit.craft.point, 2 * SONAR_NM) >= 0.3
