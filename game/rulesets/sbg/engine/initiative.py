"""Steps 4B and 4C: the initiative, and the deck of cards that sets the order of fire (rule 4).

Only located units count and hold cards, or the order of fire would tell of the others.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from game.core.knowledge.contacts import Domain, UnitState
from game.core.knowledge.events import EventKind, Step, Workings
from game.rulesets.sbg.engine import firing
from game.rulesets.sbg.engine.context import StepContext
from game.rulesets.sbg.formulas.fit import Fit
from game.rulesets.sbg.setup import Crew
from game.rulesets.sbg.state import Morale


@dataclass(eq=False)
class Group:
    """What one card activates: a vessel, all the ASW aircraft, or all the strike aircraft."""

    units: list[Fit]
    located: bool
    strike: bool = False


@dataclass
class Deal:
    queues: dict[str, list[Group]]
    cards: list[str]
    winner: str = ""
    strike_winner: str = ""
    refused: bool = False
    steps: list[Step] = field(default_factory=list)


def fight(ctx: StepContext, dealt: Deal) -> None:
    """Step 4E. The initiative is reported only if both sides fired: only then did it count."""
    fired = []
    for group in draw(ctx, dealt):
        fired += [fit.side for fit in group.units if fit.active and firing.fire(ctx, fit)]
    workings = Workings(steps=dealt.steps)
    for side in ctx.sides if all(side in fired for side in ctx.sides) else []:
        who = "You" if side == dealt.winner else "The enemy" if dealt.winner else "Neither side"
        refused = dealt.refused and side == dealt.winner  # it would show the enemy's orders
        text = f"{who} won the initiative{' and refused a card' * refused}."
        ctx.turn.tell(
            side, EventKind.NOTE, text, rule="4.1", full_workings=workings, time_s=ctx.now_s
        )


def modifier(ctx: StepContext, side: str) -> int:
    table = ctx.book.combat.initiative
    own, theirs = _located(ctx, ctx.active(side)), _located(ctx, ctx.targets(side))
    crews, total = {Crew.GOOD: table.good_crew, Crew.POOR: table.poor_crew}, 0
    for fit in own:
        if fit.form.flies:
            continue
        craft = fit.craft
        total += crews.get(craft.crew, 0) + table.on_fire * bool(craft.fires)
        dead = fit.stopped and fit.domain == Domain.SURFACE
        total += table.shaken_or_stopped * (craft.morale != Morale.STEADY or dead)
    lost = [
        fit for fit in ctx.fits.values() if fit.side == side and fit.craft.state == UnitState.LOST
    ]
    lost = [fit for fit in lost if not ctx.turn.is_phantom(fit.id)]
    files = map(ctx.turn.track_file, ctx.turn.audience(ctx.enemy(side)))
    tracked = {tie.subject for file in files for tie in file.ties.values()}
    total += table.sunk * sum(fit.afloat and fit.id in tracked for fit in lost)

    def helicopter(fits: list[Fit]) -> bool:
        return any(fit.form.role == "helicopter" for fit in fits)

    total += table.no_helicopter * (helicopter(theirs) and not helicopter(own))
    unopposed = not any(fit.form.flies for fit in theirs)
    return int(total + table.unopposed_strike * (unopposed and any(f.form.strikes for f in own)))


def deal(ctx: StepContext) -> Deal:
    queues = {side: _queue(ctx, side) for side in ctx.sides}
    # Each side has a spare card, to cover a refusal.
    places = [
        (ctx.turn.dice.fixed(ctx.turn.time_s, "card", side, number), side)
        for side, queue in queues.items()
        for number in range(sum(group.located for group in queue) + 1)
    ]
    dealt = Deal(queues, [side for _, side in sorted(places)])
    totals = {}
    for side in ctx.sides:
        roll, bonus = ctx.roll(10, "initiative", side), modifier(ctx, side)
        totals[side] = roll + bonus
        dealt.steps.append(Step(label=f"{side}: d10", value=f"{roll} {bonus:+}", rule="4.1"))
    dealt.winner = _higher(totals)
    dealt.steps.append(Step(label="Cards", value=", ".join(dealt.cards), rule="4.2"))
    strikes = {side: g for side, queue in queues.items() for g in queue if g.strike and g.located}
    if len(strikes) == 2:
        winner = dealt.strike_winner = _strike_winner(ctx, strikes)
        queue = queues[winner]
        queue.remove(strikes[winner])
        queue.insert(0 if ctx.world.flags[winner].strike_first else len(queue), strikes[winner])
        dealt.steps.append(Step(label="Strike initiative", value=winner, rule="4.3"))
    return dealt


def draw(ctx: StepContext, dealt: Deal) -> Iterator[Group]:
    """The groups in the order in which they fire. An unlocated one needs no card."""
    for queue in dealt.queues.values():
        yield from _unlocated_next(queue)
    for place, side in enumerate(dealt.cards):
        queue = dealt.queues[side]
        queue[:] = [group for group in queue if any(fit.active for fit in group.units)]
        yield from _unlocated_next(queue)
        if not queue:
            continue
        if dealt.winner not in ("", side) and not dealt.refused and _refuses(ctx, dealt):
            dealt.refused = True
            continue
        rivals = dealt.queues[dealt.strike_winner] if dealt.strike_winner not in ("", side) else []
        first = next((group for group in rivals if group.strike), None)
        ready = [group for group in queue if not (group.strike and first)]
        if (
            not any(group.located for group in ready)
            and first
            and side not in dealt.cards[place + 1 :]
        ):
            # Rule 4.3: the loser is out of cards, so the winner must strike now.
            rivals.remove(first)
            yield first
            yield from _unlocated_next(rivals)
            ready = list(queue)
        for group in ready:
            queue.remove(group)
            yield group
            if group.located:
                break
        yield from _unlocated_next(queue)


def _unlocated_next(queue: list[Group]) -> Iterator[Group]:
    while queue and not queue[0].located:
        yield queue.pop(0)


def _located(ctx: StepContext, units: list[Fit]) -> list[Fit]:
    return [fit for fit in units if ctx.located(fit)]


def _refuses(ctx: StepContext, dealt: Deal) -> bool:
    flag = ctx.world.flags[dealt.winner]
    waiting = [fit.name for group in dealt.queues[dealt.winner] for fit in group.units]
    return flag.refusal == "first" or (flag.refusal == "cover" and flag.refusal_covers in waiting)


def _queue(ctx: StepContext, side: str) -> list[Group]:
    units = sorted(ctx.active(side), key=lambda fit: fit.craft.orders.priority)
    vessels = [[fit] for fit in units if not fit.form.flies]
    hunters = [fit for fit in units if fit.form.role in ("helicopter", "patrol")]
    strikers = [fit for fit in units if fit.form.strikes]
    groups = [
        Group(fits, located=bool(_located(ctx, fits)), strike=fits is strikers)
        for fits in (*vessels, hunters, strikers)
    ]

    def place(group: Group) -> tuple[bool, int]:
        idle = not any(firing.aims_of(ctx, fit) for fit in group.units)
        return idle, group.units[0].craft.orders.priority

    return sorted((group for group in groups if group.units), key=place)


def _strike_winner(ctx: StepContext, strikes: dict[str, Group]) -> str:
    bonus = {
        side: sum(1 + ctx.book.crew_modifier(fit.craft.crew) for fit in _located(ctx, group.units))
        for side, group in strikes.items()
    }
    while True:
        totals = {side: ctx.roll(10, "strike", side) + bonus[side] for side in strikes}
        if winner := _higher(totals):
            return winner


def _higher(totals: dict[str, int]) -> str:
    best = [side for side, total in totals.items() if total == max(totals.values())]
    return best[0] if len(best) == 1 else ""
