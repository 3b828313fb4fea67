"""What the computer's vessels do when a torpedo is heard."""

from math import inf
from typing import NamedTuple

from game.core.geo import land
from game.core.geo.sphere import Point, bearing_deg, distance_nm, offset, turn_deg
from game.core.knowledge.contacts import Contact, Domain
from game.core.opponent.open_sea import Step
from game.rulesets.sbg.book import TURN_S, run_nm
from game.rulesets.sbg.formulas import turn_share
from game.rulesets.sbg.formulas.fit import Fit
from game.rulesets.sbg.staff.opponent.plan import Plan

SEEKER_NM = 8
"""A homing torpedo's own sonar reaches this far."""
_AHEAD_DEG = 50
_USUAL_TURNS = 4
_CLEAR_NM = 0.2


class Torpedo(NamedTuple):
    point: Point
    course_deg: float
    speed_kt: float
    turns: int
    """The most that it can still run."""


def evasion(plan: Plan, fit: Fit, near: Point | None) -> list[Step] | None:
    """Its orders, if a torpedo may be meant for it. It stays as `near` to a place as is safe."""
    if not (plan.skilled and fit.top_kt):
        return None
    here = fit.craft.point
    heard = (
        _reckoned(plan, one) for one in plan.view.contacts if one.last.domain == Domain.TORPEDO
    )
    coming = [one for one in heard if one and _threatens(plan, one, here)]
    if not coming:
        return None
    turns = max(one.turns for one in coming)
    margins = {}
    for course_deg in range(0, 360, 15):
        track = _track(plan, fit, course_deg, turns)
        berth = offset(here, course_deg, max(3, run_nm(fit.top_kt) * min(turns, 3)))
        if plan.is_open(berth) and not land.land_between(here, berth):
            margins[berth] = min(_margin_nm(one, track) for one in coming)
    safe = [berth for berth, margin_nm in margins.items() if margin_nm > _CLEAR_NM]
    if not safe and fit.form.dives:
        why = "She cannot outrun the torpedo, and lying still it may lose her."
        return [] if fit.craft.orders.halted else [Step("stop", why)]
    if not (safe or (margins and near is None)):
        return None
    if near is None:
        berth = max(margins, key=margins.__getitem__)
    else:
        berth = min(safe, key=lambda one: distance_nm(one, near))
    why = "To make the torpedo run out before it reaches her."
    return plan.speed(fit, fit.form.top_kt, why) + plan.send(fit.name, "goto", berth, 0.5, why)


def _track(plan: Plan, fit: Fit, course_deg: float, turns: int) -> list[Point]:
    """Where she would end each turn, working up to full speed."""
    markers, gone_nm, points = fit.craft.markers, 0.0, []
    share = turn_share(plan.book, turn_deg(markers.course_deg, course_deg))
    for turn in range(turns):
        speed_kt = min(fit.top_kt, markers.speed_kt + fit.form.change_kt * (turn + 1))
        gone_nm += run_nm(speed_kt) * (1 if turn else share)
        points.append(offset(fit.craft.point, course_deg, gone_nm))
    return points


def _margin_nm(torpedo: Torpedo, track: list[Point]) -> float:
    """By how much it falls short of her, if it homes all the way."""
    point, stride_nm, least_nm = torpedo.point, run_nm(torpedo.speed_kt), inf
    for ship in track[: torpedo.turns]:
        least_nm = min(least_nm, distance_nm(point, ship) - stride_nm)
        if least_nm <= 0:
            break
        point = offset(point, bearing_deg(point, ship), stride_nm)
    return least_nm


def _reckoned(plan: Plan, contact: Contact) -> Torpedo | None:
    seen, now_s = contact.last, plan.view.time_s
    if seen.point is None or seen.course_deg is None or not seen.speed_kt:
        return None
    arms = (one for form in plan.enemy_forms for one in form.weapons.values())
    alike = (one.turns for one in arms if seen.speed_kt in (one.speed_kt, one.slow_kt))
    turns = max(alike, default=_USUAL_TURNS) - 1 - (now_s - contact.first_s) // TURN_S
    point = offset(seen.point, seen.course_deg, seen.speed_kt * (now_s - seen.time_s) / 3600)
    return Torpedo(point, seen.course_deg, seen.speed_kt, turns) if turns > 0 else None


def _threatens(plan: Plan, torpedo: Torpedo, point: Point) -> bool:
    """A captain waits until it is near enough to home on her, and an admiral does not."""
    range_nm = distance_nm(torpedo.point, point)
    off_deg = abs(turn_deg(torpedo.course_deg, bearing_deg(torpedo.point, point)))
    if range_nm > run_nm(torpedo.speed_kt) * torpedo.turns + 2:
        return False
    if range_nm <= SEEKER_NM:
        return off_deg <= _AHEAD_DEG or range_nm <= 2 * run_nm(torpedo.speed_kt)
    return plan.expert and off_deg <= _AHEAD_DEG
