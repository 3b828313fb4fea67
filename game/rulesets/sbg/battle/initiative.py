"""Steps 4B and 4C: the initiative, and the deck of cards that sets the order of fire (rule 4)."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from game.core.events import Step, Workings
from game.rulesets.sbg.battle import firing
from game.rulesets.sbg.battle.context import Battle
from game.rulesets.sbg.fit import Fit


@dataclass(eq=False)
class Group:
    """What one card activates: a vessel, all the ASW aircraft, or all the strike aircraft."""

    units: list[Fit]
    strike: bool = False


@dataclass
class Deal:
    queues: dict[str, list[Group]]
    cards: list[str]
    winner: str = ""
    strike_winner: str = ""
    refused: bool = False
    steps: list[Step] = field(default_factory=list)


def fight(battle: Battle, dealt: Deal) -> None:
    """Step 4E. The initiative is reported only if both sides fired: only then did it count."""
    fired = []
    for group in draw(battle, dealt):
        fired += [fit.side for fit in group.units if fit.active and firing.fire(battle, fit)]
    workings = Workings(steps=dealt.steps)
    for side in battle.sides if all(side in fired for side in battle.sides) else []:
        who = "You" if side == dealt.winner else "The enemy" if dealt.winner else "Neither side"
        text = f"{who} won the initiative{' and refused a card' * dealt.refused}."
        battle.turn.tell(
            side, "note", text, rule="4.1", full_workings=workings, time_s=battle.now_s
        )


def modifier(battle: Battle, side: str) -> int:
    table = battle.book.combat["initiative"]
    own, theirs = battle.in_action(side), battle.in_action(battle.enemy(side))
    total = 0
    for fit in own:
        if fit.form.flies:
            continue
        craft = fit.craft
        total += table.get(f"{craft.crew}_crew", 0) + table["on_fire"] * bool(craft.fires)
        dead = fit.stopped and fit.domain == "surface"
        total += table["shaken_or_stopped"] * (craft.morale != "steady" or dead)
        if not battle.located(fit):
            total += table["unlocated_submarine" if craft.markers.submerged else "unlocated_ship"]
    lost = [fit for fit in battle.fits.values() if fit.side == side and fit.craft.state == "lost"]
    total += table["sunk"] * sum(fit.afloat for fit in lost)

    def helicopter(fits: list[Fit]) -> bool:
        return any(fit.form.role == "helicopter" for fit in fits)

    total += table["no_helicopter"] * (helicopter(theirs) and not helicopter(own))
    unopposed = not any(fit.form.flies for fit in theirs)
    return int(total + table["unopposed_strike"] * (unopposed and any(f.form.strikes for f in own)))


def deal(battle: Battle) -> Deal:
    queues = {side: _queue(battle, side) for side in battle.sides}
    # Each side has a spare card, to cover a refusal.
    places = [
        (battle.turn.dice.fixed(battle.turn.time_s, "card", side, number), side)
        for side, queue in queues.items()
        for number in range(len(queue) + 1)
    ]
    dealt = Deal(queues, [side for _, side in sorted(places)])
    totals = {}
    for side in battle.sides:
        roll, bonus = battle.roll(10, "initiative", side), modifier(battle, side)
        totals[side] = roll + bonus
        dealt.steps.append(Step(label=f"{side}: d10", value=f"{roll} {bonus:+}", rule="4.1"))
    dealt.winner = _higher(totals)
    dealt.steps.append(Step(label="Cards", value=", ".join(dealt.cards), rule="4.2"))
    strikes = {side: g for side, queue in queues.items() for g in queue if g.strike}
    if len(strikes) == 2:
        winner = dealt.strike_winner = _strike_winner(battle, strikes)
        queue = queues[winner]
        queue.remove(strikes[winner])
        queue.insert(0 if battle.world.flags[winner].strike_first else len(queue), strikes[winner])
        dealt.steps.append(Step(label="Strike initiative", value=winner, rule="4.3"))
    return dealt


def draw(battle: Battle, dealt: Deal) -> Iterator[Group]:
    """The groups in the order in which they fire."""
    for place, side in enumerate(dealt.cards):
        queue = dealt.queues[side]
        queue[:] = [group for group in queue if any(fit.active for fit in group.units)]
        if not queue:
            continue
        if dealt.winner not in ("", side) and not dealt.refused and _refuses(battle, dealt):
            dealt.refused = True
            continue
        rivals = dealt.queues[dealt.strike_winner] if dealt.strike_winner not in ("", side) else []
        first = next((group for group in rivals if group.strike), None)
        ready = [group for group in queue if not (group.strike and first)]
        if not ready and first and side not in dealt.cards[place + 1 :]:
            # Rule 4.3: the loser is out of cards, so the winner must strike now.
            rivals.remove(first)
            yield first
            ready = list(queue)
        if ready:
            queue.remove(ready[0])
            yield ready[0]


def _refuses(battle: Battle, dealt: Deal) -> bool:
    flag = battle.world.flags[dealt.winner]
    waiting = [fit.name for group in dealt.queues[dealt.winner] for fit in group.units]
    return flag.refusal == "first" or (flag.refusal == "cover" and flag.refusal_covers in waiting)


def _queue(battle: Battle, side: str) -> list[Group]:
    units = sorted(battle.in_action(side), key=lambda fit: fit.craft.orders.priority)
    groups = [Group([fit]) for fit in units if not fit.form.flies]
    groups.append(Group([f for f in units if f.form.role in ("helicopter", "patrol")]))
    groups.append(Group([fit for fit in units if fit.form.strikes], strike=True))

    def place(group: Group) -> tuple[bool, int]:
        idle = not any(firing.aims_of(battle, fit) for fit in group.units)
        return idle, group.units[0].craft.orders.priority

    return sorted((group for group in groups if group.units), key=place)


def _strike_winner(battle: Battle, strikes: dict[str, Group]) -> str:
    bonus = {
        side: sum(1 + battle.book.crew_modifier(fit.craft.crew) for fit in group.units)
        for side, group in strikes.items()
    }
    while True:
        totals = {side: battle.roll(10, "strike", side) + bonus[side] for side in strikes}
        if winner := _higher(totals):
            return winner


def _higher(totals: dict[str, int]) -> str:
    best = [side for side, total in totals.items() if total == max(totals.values())]
    return best[0] if len(best) == 1 else ""
