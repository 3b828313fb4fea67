"""How the computer's submarines get ahead of a target, and when they fire."""

from game.core.geo.sphere import Point, bearing_deg, distance_nm, offset, turn_deg
from game.core.knowledge.contacts import Contact, Domain
from game.core.opponent.open_sea import Step
from game.rulesets.harpoon.book.catalogue import Weapon, WeaponKind
from game.rulesets.harpoon.facts import Own
from game.rulesets.harpoon.staff.opponent.plan import Plan, is_escorted_kind, position

QUIET_KT = 8
"""The fastest that a boat goes with her sonar at its best."""
CREEPING_KT = 4
LONGEST_SHOT_NM = 14
"""From farther off, any turn of the target's takes her out of the seeker's way."""
CONVOY_KT = 14
APART_NM = 6
"""Between waiting boats, so that the hunt for one does not find the rest."""
HIT_SHARE = 0.7
LEG_S = 600
STEADY_S = 1800
"""How long he is taken to hold a plotted course before he turns for his goal."""


def torpedo_for(own: Own, domain: Domain) -> Weapon | None:
    return next((one for one in own.weapons(domain) if one.kind == WeaponKind.TORPEDO), None)


def shot_nm(plan: Plan, torpedo: Weapon, enemy: Contact) -> float:
    """From within this the target cannot outrun it."""
    his_kt = max((one.speed_kt for one in plan.could_be(enemy)), default=30)
    # A ship hears a torpedo late, and takes time to turn.
    least = 0.6 if enemy.last.domain == Domain.SURFACE else 0.3
    share = max(least, 1 - his_kt / torpedo.speed_kt)
    return round(min(LONGEST_SHOT_NM, share * torpedo.range_nm), 1)


def head_off(plan: Plan, own: Own, enemy: Contact) -> list[Step] | None:
    """To where he will pass, as quietly as will do. None if she should go straight for him."""
    torpedo, there = torpedo_for(own, enemy.last.domain), plan.guess(enemy)
    if not (plan.skilled and plan.bars_the_way and plan.enemy_goals and torpedo and there):
        return None
    here, reach_nm = position(own), shot_nm(plan, torpedo, enemy)
    if distance_nm(here, there) <= 0.7 * reach_nm:
        return None
    # His escorts and aircraft sweep the water ahead of him, so she waits to one side of it.
    aside_nm = reach_nm * (0.5 if enemy.last.domain == Domain.SURFACE else 0.25)
    way = [(in_s, place) for in_s, place in _his_way(plan, enemy, there) if plan.is_open(place)]
    way = [one for one in way if _is_clear(plan, one[1])] or way
    if not way:
        return None
    speeds = (CREEPING_KT, QUIET_KT) if own.platform.battery else (QUIET_KT, 14, 20)
    meetings = (
        (speed_kt, place)
        for speed_kt in speeds
        for in_s, place in way
        if distance_nm(here, place) - aside_nm <= speed_kt * in_s / 3600
    )
    nearest = min(way, key=lambda one: distance_nm(here, one[1]) - speeds[-1] * one[0] / 3600)
    speed_kt, post = next(meetings, (speeds[-1], nearest[1]))
    plan.ambushes.append(post)
    aside = offset(post, bearing_deg(post, here), min(aside_nm, distance_nm(post, here)))
    post = aside if plan.is_open(aside) else post
    steps = plan.speed(own, speed_kt, "The slowest that gets her ahead of him.")
    steps += lie_quiet(plan, own, speed_kt == CREEPING_KT and not own.facts.snorkel)
    why = f"To be in range when {enemy.track} passes, since a stern chase is a long one."
    return steps + plan.send(own.name, "search", post, 2, why, "radius 1 nm")


def _is_clear(plan: Plan, post: Point) -> bool:
    return all(distance_nm(post, other) >= APART_NM for other in plan.ambushes)


def in_line_abreast(plan: Plan, post: Point) -> Point:
    """Across his way, beside any boat that has been sent there already."""
    goal = min((one for one, _ in plan.enemy_goals), key=lambda one: distance_nm(post, one))
    posts = (
        offset(post, bearing_deg(post, goal) + 90, n * 1.5 * APART_NM) for n in (0, 1, -1, 2, -2)
    )
    post = next((one for one in posts if _is_clear(plan, one) and plan.is_open(one)), post)
    plan.ambushes.append(post)
    return post


def lie_quiet(plan: Plan, own: Own, on: bool) -> list[Step]:
    """For an admiral's diesel boat, while she has only to wait."""
    is_on = any("ultra" in phrase for phrase in own.unit.status)
    if not (plan.expert and own.platform.battery) or on == is_on:
        return []
    why = "He is coming to her, and will hear her at half the range." if on else "She must move."
    return [Step(f"ultra quiet {'on' if on else 'off'}", why)]


def _his_way(plan: Plan, enemy: Contact, place: Point) -> list[tuple[int, Point]]:
    """When he will be where, until he reaches the nearest of the goals in the briefing."""
    goal, radius_nm = min(plan.enemy_goals, key=lambda one: distance_nm(place, one[0]))
    fix = enemy.fix if plan.fresh(enemy) else None
    usual_kt = CONVOY_KT if enemy.last.domain == Domain.SURFACE else QUIET_KT
    leg_nm, way = ((fix and fix.speed_kt) or usual_kt) * LEG_S / 3600, []
    for in_s in range(LEG_S, plan.left_s, LEG_S):
        course_deg = bearing_deg(place, goal)
        if fix and fix.course_deg is not None and in_s <= STEADY_S:
            evading = abs(turn_deg(fix.course_deg, course_deg)) > 90
            course_deg = course_deg if evading else fix.course_deg
        place = offset(place, course_deg, leg_nm)
        way.append((in_s, place))
        if distance_nm(place, goal) <= radius_nm:
            break
    return way


def _spread(plan: Plan, torpedo: Weapon, enemy: Contact) -> int:
    """She may not be left in peace for a second shot at a big ship."""
    needed = (
        plan.points(enemy) / (torpedo.damage or 1) / HIT_SHARE if is_escorted_kind(enemy) else 0
    )
    return max(2, round(needed))


def shots(plan: Plan, own: Own, enemy: Contact) -> list[Step]:
    """At short range a poor solution is nearly as good as a fair one, and far sooner had."""
    domain, tactics = enemy.last.domain, plan.tactics(own.name)
    torpedo = torpedo_for(own, domain)
    if not (plan.skilled and torpedo) or domain == Domain.UNKNOWN:
        return []
    # A decoy may take the first salvo, so an admiral does not wait to see.
    if plan.in_flight(own) and not (plan.expert and domain == Domain.SUBMARINE):
        return []
    spare = tactics.spare(torpedo.name, own.unit.stores[torpedo.name])
    count = min(_spread(plan, torpedo, enemy) + 2 * (plan.expert and spare >= 8), spare, 6)
    waited = plan.view.time_s - enemy.first_s >= plan.by_temper(2700, 2160, 1800)
    if not count or (tactics.good_solution and not (waited or plan.expert)):
        return []
    reach_nm, fire = shot_nm(plan, torpedo, enemy), f"fire {count} {torpedo.name}"
    hears = enemy.held and any(line.observer == own.name for line in enemy.last.credited_bearings)
    there = plan.guess(enemy)
    if hears and there and plan.has_range(enemy) and distance_nm(position(own), there) <= reach_nm:
        return [Step(f"{fire} at {enemy.track}", "He is too close to outrun them.")]
    if plan.will_fire(own.name, torpedo.name):
        return []
    kind = "submarine" if domain == Domain.SUBMARINE else "ship"
    kind = next((one for one in ("carrier", "merchant") if one in enemy.last.words), kind)
    if kind == "ship" and plan.hunts_merchants:
        return []
    why = "To fire as soon as he is too close to outrun them."
    return [Step(f"when hostile {kind} within {reach_nm:g} nm then {fire}", why)]
