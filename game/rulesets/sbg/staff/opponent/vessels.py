"""How the computer opponent steers its ships and submarines."""

from game.core.geo import land
from game.core.geo.sphere import Point, bearing_deg, distance_nm, offset, turn_deg
from game.core.knowledge.contacts import Contact, Domain
from game.core.opponent.open_sea import Approach, Step, written
from game.rulesets.sbg import tactics
from game.rulesets.sbg.book import WeaponKind
from game.rulesets.sbg.formulas import reach_of
from game.rulesets.sbg.formulas.fit import Fit
from game.rulesets.sbg.setup import Goal
from game.rulesets.sbg.staff.opponent.plan import RUNNER, Plan, missiles_of

SILENT_KT = 12.0
LISTENING_KT = 14
SONAR_NM = 12
"""The best band of either sonar."""
EARSHOT_NM = 30
COVER_NM = 0.7
"""Inside the mile at which a gun defends a consort."""


def vessel_orders(plan: Plan, fit: Fit) -> list[Step]:
    if plan.goal and plan.goal.unit == fit.name:
        return _run_through(plan, fit)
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
    if off_nm := _stand_off_nm(plan, fit):
        return _stand_off(plan, fit, quarry, off_nm)
    return _fight(plan, fit, quarry) if quarry else _search(plan, fit)


def _run_through(plan: Plan, fit: Fit) -> list[Step]:
    goal = plan.goal
    assert goal
    if fit.form.dives:
        steps = plan.speed(fit, SILENT_KT, "The fastest that she runs silent.")
    else:
        steps = plan.speed(fit, fit.form.top_kt, "Every turn at sea is another chance for him.")
    if detour := _turn_away(plan, fit, goal):
        return [*steps, detour]
    if plan.has_passage(fit.name, goal.at, goal.radius_nm):
        return steps
    speed_kt = min(fit.top_kt, SILENT_KT) if fit.form.dives else fit.top_kt
    # Every turn in his reach is a risk too, so she spends only part of her spare time.
    way = plan.passage(fit.craft.point, goal.at, goal.radius_nm, 0.7 * speed_kt, SONAR_NM)
    return steps + plan.unless_straight_already(fit.name, way, goal.at, goal.radius_nm)


def _turn_away(plan: Plan, fit: Fit, goal: Goal) -> Step | None:
    """Boats that must come alongside take twice as long about it, under her escort's gun."""
    here, helm = fit.craft.point, plan.helm(fit.name)
    boats = [plan.range_nm(fit, one) for one in plan.held if "speedboat" in one.last.words]
    escorted = any(one is not fit and one.form.weapons for one in plan.ships)
    direct = helm is not None and len(helm.positions("route")) == 1
    if not (plan.skilled and escorted and direct and boats and 3 < min(boats) < SONAR_NM):
        return None
    to_go_nm = distance_nm(here, goal.at) - goal.radius_nm
    run_nm = min(4, (0.95 * fit.top_kt * plan.left_s / 3600 - to_go_nm - 2) / 2)
    berth = offset(here, bearing_deg(_threat(plan, fit), here), run_nm)
    if run_nm < 1.5 or not plan.is_open(berth) or land.land_between(here, berth):
        return None
    why = "To give her escort more shots at the boats."
    return Step(f"goto {written(berth)} {written(goal.at)}", why)


def _keep_clear(plan: Plan, fit: Fit) -> list[Step]:
    """Under way, inside the area, and as far from the enemy as that allows."""
    if plan.doing(fit.name) == "goto" or not fit.top_kt:
        return []
    berth = _farthest(plan, fit)
    if berth is None:
        return []
    steps = plan.speed(fit, fit.form.top_kt * 0.8, "To open the range, with her escort.")
    return [*steps, Step(f"goto {written(berth)}", "She is worth more than she can do in a fight.")]


def _threat(plan: Plan, fit: Fit) -> Point:
    ships = [one for one in plan.enemies if one.last.domain != Domain.AIR]
    nearest = min(ships, key=lambda one: plan.range_nm(fit, one), default=None)
    return (nearest and nearest.point) or plan.likeliest(plan.mind.belief) or plan.area.at


def _farthest(plan: Plan, fit: Fit) -> Point | None:
    here, threat = fit.craft.point, _threat(plan, fit)
    swing = {Approach.LEFT: -30, Approach.RIGHT: 30}.get(plan.approach, 0)
    away = bearing_deg(threat, here) + swing
    for turn in (0, 45, -45, 90, -90, 135, -135, 180):
        berth = offset(here, away + turn, 6)
        if plan.is_open(berth) and not land.land_between(here, berth):
            return berth
    return None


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
    return plan.lead > 0 and not missiles_of(fit)


def _retire(plan: Plan, fit: Fit) -> list[Step]:
    why = "The side is ahead, and she has more to lose than to gain."
    why = why if plan.lead > 0 else "She has nothing left to fight with."
    steps = plan.speed(fit, SILENT_KT if fit.form.dives else fit.form.top_kt, why)
    here = fit.craft.point
    away = bearing_deg(_threat(plan, fit), here)
    courses = (away + turn for turn in (0, 30, -30, 60, -60, 90, -90))
    course = next((c for c in courses if not land.land_between(here, offset(here, c, 8))), None)
    holding = not plan.doing(fit.name) or plan.doing(fit.name) == "course"
    if course is None or (holding and abs(turn_deg(fit.craft.orders.course_deg, course)) <= 40):
        return steps
    return [*steps, Step(f"course {course % 360:03.0f}", why)]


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
    return plan.skilled and exposed and near and not fit.form.of.fast_craft


def _station(plan: Plan, fit: Fit, guide: Fit) -> list[Step]:
    if plan.doing(fit.name) in ("station", "screen") and plan.guide_of(fit.name) == guide.name:
        return []
    escorts = [one for one in plan.ships if one is not guide and one.form.weapons]
    number = escorts.index(fit) if fit in escorts else 0
    bearing = bearing_deg(guide.craft.point, _threat(plan, guide))
    bearing += 70 * ((number + 1) // 2) * (-1) ** number
    why = f"Her guns and missiles cover {guide.name} from there."
    if not number and not any(one.hull > 2 or one.flies for one in plan.enemy_forms):
        why = f"From there her gun bears on any boat that closes {guide.name}."
        station = Step(f"station {COVER_NM:g} nm astern of {guide.name}", why)
        return [*plan.speed(fit, fit.form.top_kt, "To reach her station."), station]
    off_nm = COVER_NM * (1 + number // 5)
    station = Step(f"station {off_nm:g} nm {bearing % 360:03.0f} from {guide.name}", why)
    return [*plan.speed(fit, fit.form.top_kt, "To reach her station."), station]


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
    here, threat = fit.craft.point, (quarry and quarry.point) or _threat(plan, fit)
    side = -1 if plan.approach is Approach.LEFT else 1
    turns = (side * turn for turn in (10, -10, 30, -30, 50, -50, 70, -70))
    posts = (offset(threat, bearing_deg(threat, here) + turn, off_nm) for turn in turns)
    post = next(filter(plan.is_open, posts), None)
    if post is None:
        return _fight(plan, fit, quarry) if quarry else _search(plan, fit)
    torpedo = any(one.held and one.last.domain == Domain.TORPEDO for one in plan.view.contacts)
    if torpedo or distance_nm(here, threat) < off_nm - 3:
        steps = plan.speed(fit, fit.form.top_kt, "To open the range.")
    else:
        steps = plan.speed(fit, LISTENING_KT, "Any faster and her sonar is dulled.")
    why = "From there her rockets reach him, and his torpedoes have far to run."
    return steps + plan.send(fit.name, "goto", post, 2.5, why)


def _fight(plan: Plan, fit: Fit, quarry: Contact) -> list[Step]:
    range_nm, below = plan.range_nm(fit, quarry), quarry.last.domain == Domain.SUBMARINE
    if fit.form.dives:
        if _can_wait(plan, fit, quarry):
            return _lie_still(plan, fit)
        steps = plan.speed(fit, SILENT_KT, "The fastest that she runs silent.")
    elif below and not _must_hurry(plan, fit, range_nm):
        steps = plan.speed(fit, LISTENING_KT, "Any faster and her sonar is dulled.")
    elif plan.skilled and not below and any(range_nm < one.reach_nm for one in missiles_of(fit)):
        steps = plan.speed(fit, LISTENING_KT, "Her missiles reach already, and speed is heard.")
    else:
        steps = plan.speed(fit, fit.form.top_kt, "To bring her weapons into range.")
    why = RUNNER if plan.is_runner(quarry) else "The nearest that she can hurt."
    return steps + plan.task(fit.name, "attack", quarry.track, "", why)


def _must_hurry(plan: Plan, fit: Fit, range_nm: float) -> bool:
    """A submarine that is bound somewhere is not caught at listening speed."""
    reach_nm = max((one.reach_nm for one in fit.arms_against(Domain.SUBMARINE)), default=0)
    return plan.bars_the_way and range_nm > 1.1 * reach_nm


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
    early = plan.view.time_s < plan.view.limit_s / 4
    if fit.form.dives and plan.approach is Approach.WAIT and early and not plan.bars_the_way:
        return _lie_still(plan, fit)
    if fit.form.dives:
        speed_kt, why = SILENT_KT, "The fastest that she runs silent."
    elif fit.form.of.sonars and _may_hear(plan, fit):
        speed_kt, why = LISTENING_KT, "A submarine may be near, and speed dulls her sonar."
    elif plan.skilled and missiles_of(fit) and belief.chance_within(here, EARSHOT_NM) >= 0.5:
        speed_kt, why = LISTENING_KT, "He may be near enough to hear her at speed."
    else:
        speed_kt, why = fit.form.top_kt, "To find him before time runs out."
    steps = plan.speed(fit, speed_kt, why)
    radar = fit.radar_for(Domain.SURFACE)
    radius_nm = reach_of(plan.book.radars[radar], True) if radar and belief.of("surface") else 8
    radius_nm = min(radius_nm, SONAR_NM)
    enemy = plan.likeliest(belief) or plan.area.at
    if plan.runner and (bar := plan.barrier(here, enemy, speed_kt, plan.runner.top_kt)):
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
