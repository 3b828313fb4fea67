"""How the computer opponent brings ships to an objective, and stations their escorts."""

from functools import partial

from game.core.geo import land
from game.core.geo.sphere import Point, bearing_deg, distance_nm, offset
from game.core.knowledge.contacts import Domain
from game.core.navigation.reckoning import passes_within_nm
from game.core.opponent.open_sea import Approach, Step, written
from game.rulesets.harpoon.book.catalogue import PlatformKind, WeaponKind
from game.rulesets.harpoon.facts import Own
from game.rulesets.harpoon.staff.opponent.plan import Plan, position
from game.rulesets.harpoon.staff.opponent.sensors import expects_submarines

COMPANY_NM = 10
DETACHED_NM = 25
TORPEDO_NM = 8
LOOK_AHEAD_NM = 15
STRIKE_NM = 120
_ANY_ECHO = (Domain.SUBMARINE, Domain.UNKNOWN)


def passage(plan: Plan, own: Own, speed_kt: float) -> list[Step]:
    """To the objective, and round any submarine that is found in the way."""
    assert plan.objective
    (goal, radius_nm), here = plan.objective, position(own)
    if distance_nm(here, goal) < min(1, radius_nm):
        return []
    ahead = offset(here, own.unit.course_deg or 0, LOOK_AHEAD_NM)
    heard = (Domain.SUBMARINE,) if plan.expects(Domain.SURFACE) or plan.ships else _ANY_ECHO
    boats = [plan.guess(one) for one in plan.hostiles(*heard) if plan.recent(one)]
    dangers = [place for place in boats if place and plan.skilled]
    berth_nm = TORPEDO_NM if plan.expert else TORPEDO_NM / 2
    blocked = any(passes_within_nm(here, ahead, place) < berth_nm for place in dangers)
    has_route = plan.has_passage(own.name, goal, radius_nm)
    if has_route and not blocked:
        return []
    goal = goal if plan.is_open(goal) else land.nearest_sea(goal, clearance_nm=0.5) or goal
    way = plan.passage(here, goal, radius_nm, speed_kt, TORPEDO_NM, dangers)
    return plan.unless_straight_already(own.name, way, goal, radius_nm)


def runner_orders(plan: Plan, own: Own) -> list[Step]:
    guide = plan.charge
    assert guide
    if own is not guide and _apart_nm(own, guide) <= COMPANY_NM:
        if _is_on_station(plan, own):
            return []
        bearing = bearing_deg(position(guide), position(own))
        off_nm = min(3, max(1, _apart_nm(own, guide)))
        where = f"{off_nm:.1f} nm {bearing % 360:03.0f} from {guide.name}"
        return [Step(f"station {where}", "One screen can cover a convoy that keeps together.")]
    company = [one for one in plan.aims.runners if plan.guide_of(one.name) == own.name]
    # A cripple is left behind sooner than hold up the rest.
    able = [one.facts.top_kt - 1 for one in company if one.facts.top_kt > 0.6 * own.facts.top_kt]
    speed_kt = max(1, min([own.facts.top_kt, *able]))
    why = "As fast as the slowest can keep station." if able else "The less time at sea the better."
    steps = plan.speed(own, speed_kt, why, slack_kt=1)
    # Zigzags and turns away from torpedoes will cost her miles.
    good_kt = speed_kt * (0.88 if expects_submarines(plan) else 1)
    return steps + passage(plan, own, good_kt) + _zigzag(plan, own, speed_kt)


def _zigzag(plan: Plan, own: Own, speed_kt: float) -> list[Step]:
    assert plan.objective
    goal, radius_nm = plan.objective
    is_on = any("zigzag" in phrase for phrase in own.unit.status)
    to_go_nm = distance_nm(position(own), goal) - radius_nm
    has_time = to_go_nm <= (0.8 if is_on else 0.7) * speed_kt * plan.left_s / 3600
    if is_on and not has_time:
        return [Step("zigzag off", "There is no time left for it.")]
    if is_on or not (plan.skilled and has_time and expects_submarines(plan)):
        return []
    near = any(
        (own.range_nm(one) or 99) <= LOOK_AHEAD_NM for one in plan.hostiles(Domain.SUBMARINE)
    )
    boats = plan.unlocated("submarine")
    near = near or boats.chance_within(position(own), LOOK_AHEAD_NM) >= 0.25
    return [Step("zigzag 30 every 6 min", "Each turn spoils a submarine's solution.")] * near


def keep_clear(plan: Plan, own: Own) -> list[Step]:
    """For a charge with nowhere to get to."""
    here, threat = position(own), plan.threat(own)
    if not plan.skilled or threat is None or plan.doing(own.name):
        return []
    if plan.aims.attacks and distance_nm(here, threat) > STRIKE_NM:
        return []
    swing = {Approach.LEFT: -40, Approach.RIGHT: 40}.get(plan.approach, 0)
    berths = (offset(here, bearing_deg(threat, here) + swing + turn, 30) for turn in (0, 50, -50))
    berth = next((one for one in berths if land.keeps_off_land(here, one, 2)), None)
    if berth is None:
        return []
    consorts = [one.facts.top_kt for one in plan.ships if _apart_nm(one, own) <= DETACHED_NM]
    steps = plan.speed(own, max(10, min(consorts) - 1), "As fast as her escort can follow.")
    return [*steps, Step(f"goto {written(berth)}", "Every mile gives her defences more time.")]


def leave(plan: Plan, own: Own, why: str) -> list[Step]:
    """With nobody left against him, an enemy who has a goal is counted as having reached it."""
    if not (plan.skilled and plan.bars_the_way):
        return plan.task(own.name, "withdraw", "", "", why)
    return draw_off(plan, own, f"{why[:-1]}; but if she left the battle, he would win it.")


def draw_off(plan: Plan, own: Own, why: str) -> list[Step]:
    here, threat = position(own), plan.threat(own)
    if threat is None or distance_nm(here, threat) > STRIKE_NM:
        return []
    goals = (goal for goal, _ in plan.enemy_goals)
    goal = min(goals, key=lambda one: distance_nm(threat, one), default=threat)
    # His escorts sweep the water between him and his goal.
    clear_nm = partial(passes_within_nm, threat, goal)
    bound = plan.bound_for(own.name) if plan.doing(own.name) == "goto" else None
    if bound and clear_nm(bound) > clear_nm(here) + 5:
        return []
    berths = (offset(here, bearing_deg(threat, here) + turn, 30) for turn in (0, 50, -50, 90, -90))
    berth = max((p for p in berths if land.keeps_off_land(here, p, 2)), key=clear_nm, default=None)
    return [Step(f"goto {written(berth)}", why)] if berth else []


def escort_orders(plan: Plan, own: Own, charge: Own) -> list[Step]:
    """Against submarines the best hunter sweeps ahead. The rest lie towards the threat."""
    if (cover := _cover(plan, own, charge)) is not None:
        return cover
    if _is_on_station(plan, own):
        return []
    escorts = [one for one in plan.ships if one is not charge and not one.unit.merchant]
    if own.unit.merchant:
        number = [one.name for one in plan.ships if one.unit.merchant].index(own.name)
        where = f"{1 + number:g} nm astern of {charge.name}"
        if plan.skilled and plan.air_threat:
            where = _towards(charge, plan.threat(charge), 1.5 + number, 180)
        return [Step(f"station {where}", "She is safest inside the screen.")]
    leader = next(one for one in escorts if _apart_nm(one, own) <= COMPANY_NM)
    if leader is not own and _apart_nm(own, charge) > DETACHED_NM:
        where = _towards(leader, plan.threat(leader), 1, 0)
        return [Step(f"station {where}", "So far from the rest, they must cover each other.")]
    escorts.sort(key=lambda one: -len(one.weapons(Domain.SUBMARINE)))
    number = [one.name for one in escorts].index(own.name)
    if expects_submarines(plan) and not number:
        ahead_nm = plan.by_temper(4, 5, 6) if escorts[1:] else 2
        # One that patrols across the bow goes twice as fast as her charge, and hears nothing.
        where = f"{ahead_nm:g} nm ahead of {charge.name}"
        return [Step(f"station {where}", "To sweep the water ahead of her.")]
    turn = 40 * ((number + 1) // 2) * (-1) ** number
    if expects_submarines(plan) and not (plan.air_threat or plan.missile_threat):
        where = _towards(charge, None, 3, turn)
        return [Step(f"station {where}", "A submarine must come in from her bow.")]
    where = _towards(charge, plan.threat(charge), 1.5, turn)
    return [Step(f"station {where}", "Between her and the likeliest threat.")]


def _cover(plan: Plan, own: Own, charge: Own) -> list[Step] | None:
    """Missiles from a submarine or from far off can be stopped only by ships that are close by."""
    boats = [one for one in plan.enemy_platforms if one.kind == PlatformKind.SUBMARINE]
    if not (plan.skilled and any(map(plan.missile_nm, boats))):
        return None
    suits, off_nm, why = _has_modern_sams, 1, "Her SAMs can cover the convoy only from close by."
    if not plan.runs(charge):
        suits, off_nm, why = _has_decoys, 2, "Her decoys draw seekers off only from close by."
    guards = [one.name for one in plan.ships if one is not charge and suits(one)]
    if own.name not in guards:
        return None
    if plan.view.time_s and _is_on_station(plan, own):
        return []
    number = guards.index(own.name)
    turn = (50 + 40 * (number // 2)) * (-1) ** number
    return [Step(f"station {_towards(charge, plan.threat(charge), off_nm, turn)}", why)]


def _has_decoys(own: Own) -> bool:
    """Of the kind that is dropped over the side, and not thrown."""
    return any(not own.book.weapons[name].range_nm for name in own.unit.names["decoy"])


def _has_modern_sams(own: Own) -> bool:
    return any(one.kind == WeaponKind.SAM and one.generation > 1 for one in own.weapons(Domain.AIR))


def _towards(guide: Own, threat: Point | None, off_nm: float, turn: float) -> str:
    axis = bearing_deg(position(guide), threat) if threat else guide.unit.course_deg or 0
    return f"{off_nm:g} nm {(axis + turn) % 360:03.0f} from {guide.name}"


def _is_on_station(plan: Plan, own: Own) -> bool:
    guide = plan.view.unit(plan.guide_of(own.name))
    return plan.doing(own.name) in ("station", "screen") and guide is not None and guide.in_play


def _apart_nm(one: Own, other: Own) -> float:
    return distance_nm(position(one), position(other))
