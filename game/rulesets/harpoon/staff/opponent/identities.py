"""Who is who: the computer's calls to strangers, and its marks on the plot."""

from game.core.knowledge.contacts import Domain, Identity, UnitState
from game.core.opponent.mind import Advice
from game.rulesets.harpoon.book.catalogue import PlatformKind
from game.rulesets.harpoon.staff.opponent.plan import Plan


def challenges(plan: Plan) -> list[Advice]:
    """A neutral answers a call. To a side at war with all the rest, silence is an enemy."""
    callers = [
        own.name
        for own in plan.commanded
        if own.unit.state == UnitState.ACTIVE and own.platform.kind != PlatformKind.SUBMARINE
    ]
    if not (plan.at_war and callers):
        return []
    caller, advice = callers[0], []
    for one in plan.strangers:
        if why := plan.unmasked.get(one.track):
            advice.append(Advice("", f"mark {one.track} hostile", why))
        else:
            advice.append(Advice(caller, f"warn {one.track}", "A neutral will answer."))
    traffic = any(one.neutral for one in plan.view.estimates) and plan.expects(Domain.SURFACE)
    if plan.skilled and traffic and not any(plan.standing(one, "warn") for one in callers):
        order = "each unknown ship detected then warn"
        advice.append(Advice(caller, order, "The sooner it is called, the sooner it is known."))
    return advice


def bystanders(plan: Plan) -> list[Advice]:
    """Left unmarked, another navy's scout that strays into the zone is shot down."""
    theirs = {one.unit_class for force in plan.bystanders for one in force.strengths}
    flags = tuple(f" of {plan.view.sides[force.side]}" for force in plan.bystanders)
    hurt, advice = any(own.unit.damage_pct for own in plan.ships), []
    for one in plan.view.contacts if theirs else ():
        classes = {platform.name for platform in plan.could_be(one)}
        is_theirs = one.last.description.endswith(flags) or (classes and classes <= theirs)
        if not (one.held and is_theirs):
            continue
        if hurt and one.last.identity == Identity.HOSTILE:
            mark, why = Identity.HOSTILE, "Her side has fired on us."
        else:
            mark, why = Identity.NEUTRAL, "She belongs to a navy with which we have no quarrel."
        advice += [Advice("", f"mark {one.track} {mark}", why)] * (one.identity != mark)
    return advice
