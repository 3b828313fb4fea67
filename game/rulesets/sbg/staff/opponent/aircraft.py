"""How the computer opponent uses its aircraft."""

from game.core.geo.sphere import Point, bearing_deg, distance_nm, offset
from game.core.knowledge.contacts import Contact, Domain
from game.core.opponent.open_sea import Step
from game.rulesets.sbg import tactics
from game.rulesets.sbg.book import TURN_S, run_nm
from game.rulesets.sbg.formulas import reach_of
from game.rulesets.sbg.formulas.fit import Fit
from game.rulesets.sbg.staff.opponent.plan import Plan

JAM_FROM_NM = 13
DIP_NM = 8
PATROL_NM = 15
INTERCEPT_NM = 60
"""From the force that a fighter guards."""


def aircraft_orders(plan: Plan, fit: Fit) -> list[Step]:
    form = fit.form
    if fit.craft.orders.homeward or plan.doing(fit.name) == "return":
        return []
    if quarry := _quarry(plan, fit):
        plan.chased[quarry.track] += 1
        return _attack(plan, fit, quarry)
    if form.weapons and not any(fit.stores.values()):
        return _go_home(plan, fit, "It has nothing left to fire.")
    if (form.role == "AEW" or _is_on_patrol(plan, fit)) and (guide := plan.guide):
        threat = plan.likeliest(plan.mind.belief) or plan.area.at
        bearing = bearing_deg(guide.craft.point, threat)
        station = f"{PATROL_NM} nm {bearing % 360:03.0f} from {guide.name}"
        return plan.task(fit.name, "station", "", station, "To meet a raid before it arrives.")
    if form.of.sonars and (plan.submarine_threat or not plan.view.estimates):
        return _listen(plan, fit)
    return _scout(plan, fit)


def _go_home(plan: Plan, fit: Fit, reason: str) -> list[Step]:
    can = fit.active and (fit.craft.base or fit.craft.home)
    return plan.task(fit.name, "return", "", "", reason) if can else []


def _flak_nm(plan: Plan, ship: Contact) -> float:
    form = plan.form_of(ship)
    arms = [one for one in form.weapons.values() if Domain.AIR in one.targets] if form else []
    return max((one.reach_nm for one in arms), default=0)


def _is_covered(plan: Plan, point: Point) -> bool:
    """By the missiles or guns of a located enemy ship."""
    return any(
        ship.point and distance_nm(ship.point, point) <= _flak_nm(plan, ship)
        for ship in plan.enemies
        if ship.last.domain in (Domain.SURFACE, Domain.LAND)
    )


def _is_safe(plan: Plan, point: Point) -> bool:
    """From located ships, and probably from the rest."""
    if _is_covered(plan, point):
        return False
    chance = plan.mind.belief.of("surface").chance_within(point, plan.flak_nm + 3)
    return chance <= plan.by_temper(0.1, 0.15, 0.25)


def _can_intercept(plan: Plan, point: Point) -> bool:
    near = not plan.guide or distance_nm(plan.guide.craft.point, point) <= INTERCEPT_NM
    return near and _is_safe(plan, point)


def _is_on_patrol(plan: Plan, fit: Fit) -> bool:
    """One that carries bombs as well goes over to attack when no raid has settled the day."""
    if fit.form.role != "fighter" or not fit.arms_against(Domain.SURFACE):
        return fit.form.role == "fighter"
    waits = plan.goal or plan.lead > 0 or plan.view.time_s < plan.view.limit_s / 3
    return bool(plan.air_threat and waits and fit.arms_against(Domain.AIR))


def _fighters_are_up(plan: Plan) -> bool:
    """Then a strike that waits about is shot down for nothing."""
    return sum("fighter" in one.last.words for one in plan.held) > 1


def _stragglers(plan: Plan, target: Contact) -> bool:
    """Some of the strike cannot reach her this turn, and there is time to wait for them."""
    if plan.goal or plan.left_s < 4 * TURN_S:
        return False
    late = [
        not one.active or plan.range_nm(one, target) > off_nm + run_nm(one.top_kt) - 2
        for one in plan.force.values()
        if one.form.strikes and not (one.craft.orders.homeward or _is_on_patrol(plan, one))
        if one.craft.ready_s <= plan.view.time_s and one.form.role != "jammer"
        if (off_nm := tactics.attack_range_nm(one, target)) is not None
    ]
    return 2 * sum(late) > len(late) if _fighters_are_up(plan) else any(late)


def _must_gather(plan: Plan, fit: Fit, target: Contact) -> bool:
    """It would end this turn under fire and short of her, or go in without the rest."""
    if not (
        plan.skilled and fit.form.strikes and target.last.domain == Domain.SURFACE and plan.flak_nm
    ):
        return False
    off_nm, stride_nm = tactics.attack_range_nm(fit, target) or 0, run_nm(fit.top_kt)
    short = plan.range_nm(fit, target) > off_nm + stride_nm - 2
    return (short and plan.flak_nm < stride_nm) or _stragglers(plan, target)


def _short_of(plan: Plan, fit: Fit, point: Point, least_nm: float) -> Point:
    """The nearest safe place to it, on the aircraft's own side."""
    home = plan.guide.craft.point if plan.guide else fit.craft.point
    back_deg = bearing_deg(point, fit.craft.point if fit.active else home)
    posts = [offset(point, back_deg, least_nm + 4 * steps) for steps in range(16)]
    if not plan.skilled or (fit.form.strikes and plan.bars_the_way):
        return posts[0]
    return next((one for one in posts if _is_safe(plan, one)), posts[-1])


def _quarry(plan: Plan, fit: Fit) -> Contact | None:
    game = [one for one in plan.enemies if tactics.attack_range_nm(fit, one) is not None]
    raiders = [
        one
        for one in game
        if one.last.domain == Domain.AIR and one.held and one.point
        if fit.form.role == "fighter" and (not plan.skilled or _can_intercept(plan, one.point))
    ]
    if raiders:

        def danger(one: Contact) -> tuple[bool, int, float]:
            form = plan.form_of(one)
            return not (form and form.strikes), plan.chased[one.track], plan.range_nm(fit, one)

        return min(raiders, key=danger)
    if plan.skilled and _is_on_patrol(plan, fit):
        return None
    game = [one for one in game if one.last.domain != Domain.AIR]
    if plan.goal and plan.skilled:
        game = [one for one in game if (form := plan.form_of(one)) and form.weapons]
    if not fit.form.strikes and plan.skilled and not plan.bars_the_way:
        game = [one for one in game if _can_get_at(plan, fit, one)]

    if plan.runner and plan.skilled and plan.left_s > 4 * TURN_S:
        game = list(filter(plan.is_runner, game))

    def worth(one: Contact) -> tuple[bool, bool, float]:
        hull = plan.points_left(one)
        return plan.is_runner(one), one.held, -hull if plan.goal else hull

    return max(game, key=worth, default=None)


def _can_get_at(plan: Plan, fit: Fit, target: Contact) -> bool:
    """A slow aircraft is risked under fire only for a submarine, which is worth ten of it."""
    if target.last.domain == Domain.SUBMARINE or target.point is None:
        return True
    off_nm = tactics.attack_range_nm(fit, target) or 0
    firing_point = offset(target.point, bearing_deg(target.point, fit.craft.point), off_nm)
    return not _is_covered(plan, firing_point)


def _attack(plan: Plan, fit: Fit, quarry: Contact) -> list[Step]:
    name, track = fit.name, quarry.track
    if fit.form.role == "jammer" and quarry.held:
        jam = Step(f"jam {track}", "A jammed ship finds and hits much less.")
        why = "Jamming reaches only so far."
        shadow = plan.task(name, "shadow", track, f"at {JAM_FROM_NM} nm", why)
        return [jam] * (fit.craft.orders.jam_track != track) + shadow
    if not quarry.held and fit.form.of.sonars:
        return plan.task(name, "dip", track, "", "To find her again where she was last heard.")
    if _must_gather(plan, fit, quarry):
        assert quarry.point
        back_deg = bearing_deg(quarry.point, fit.craft.point)
        post = offset(quarry.point, back_deg, min(plan.flak_nm + 10, run_nm(fit.top_kt) - 6))
        why = "To gather outside her reach, since she can fire at only a few in a turn."
        steps = plan.speed(fit, fit.form.top_kt, "To be there with the rest.")
        return steps + plan.send(name, "goto", post, 3, why)
    why = {
        Domain.AIR: "To stop it before it reaches our ships.",
        Domain.SUBMARINE: "She has no defence against an aircraft.",
    }.get(quarry.last.domain, "The ship whose loss would cost him most.")
    if plan.goal and quarry.last.domain in (Domain.SURFACE, Domain.LAND):
        why = f"The easiest to sink of those that threaten {plan.goal.unit}."
    steps = plan.speed(fit, fit.form.top_kt, "To be under fire for as few turns as it can.")
    return steps + plan.task(name, "attack", track, "", why)


def _listen(plan: Plan, fit: Fit) -> list[Step]:
    belief, here = plan.mind.belief.of("submarine"), fit.craft.point
    point = plan.search_point(here, belief, DIP_NM, fit.form.top_kt, flies=True)
    if point is None:
        return []
    if _is_covered(plan, point) or _is_covered(plan, here):
        return _go_home(plan, fit, "Among his warships it is only a target.")
    steps = plan.speed(fit, fit.form.top_kt, "It hears nothing on the way.")
    return steps + plan.send(fit.name, "dip", point, DIP_NM, "A submarine is likeliest there.")


def _scout(plan: Plan, fit: Fit) -> list[Step]:
    radar, here = fit.radar_for(Domain.SURFACE), fit.craft.point
    ships = [one for one in plan.held if one.last.domain == Domain.SURFACE]
    if ships and not fit.form.strikes:
        shadowed = plan.aimed_at(fit.name)
        nearest = min(ships, key=lambda one: plan.range_nm(fit, one) - 8 * (one.track == shadowed))
        off_nm = plan.flak_nm + 6
        if radar and off_nm <= reach_of(plan.book.radars[radar], False):
            why = "To keep her located from outside her reach."
            return plan.task(fit.name, "shadow", nearest.track, f"at {off_nm:.0f} nm", why)
        return _go_home(plan, fit, "It cannot watch her from outside her reach.")
    sight_nm = reach_of(plan.book.radars[radar], True) if radar else DIP_NM
    belief = plan.sought.of("surface")
    point = plan.search_point(here, belief, sight_nm, fit.form.top_kt, flies=True)
    if point is None or (plan.view.estimates and not belief):
        return []
    post = _short_of(plan, fit, point, min(distance_nm(here, point), 0.6 * sight_nm))
    outranged = plan.flak_nm > reach_of(plan.book.radars[radar], False) if radar else True
    if outranged and plan.skilled and not (fit.active or fit.form.strikes):
        return []
    if fit.active and distance_nm(here, post) < 3:
        return []
    steps = plan.speed(fit, fit.form.top_kt, "To find him before he finds us.")
    why = "As near to where his ships are likeliest as is safe."
    return steps + plan.send(fit.name, "goto", post, 5, why)
