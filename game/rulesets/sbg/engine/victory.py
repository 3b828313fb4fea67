"""Who has won: by a side's goal if the scenario sets one, and otherwise on points."""

from game.core.common.text import listing
from game.core.knowledge.contacts import UnitState
from game.core.rules.outcomes import drawn, won
from game.core.turns.turn import Turn
from game.core.view import Outcome, unit_id
from game.rulesets.sbg.book import Book
from game.rulesets.sbg.engine.sightings import PRIZE
from game.rulesets.sbg.setup import Setup
from game.rulesets.sbg.state import Craft, Morale, World


def outcome(book: Book, setup: Setup, world: World, turn: Turn, time_is_up: bool) -> Outcome | None:
    sides, scenario = list(setup.sides), turn.scenario
    other = dict(zip(sides, sides[::-1], strict=True))
    beaten = [side for side in sides if not _fights_on(book, world, side)]
    deciding = [*beaten, *(side for side, force in setup.sides.items() if force.goal)]
    lost = (
        one
        for side in deciding
        for one in _vessels(book, world, side)
        if one.state == UnitState.LOST
    )
    if not time_is_up and any(turn.loss_is_secret(one.id) and one.fate != PRIZE for one in lost):
        return None
    goals = {side: force.goal for side, force in setup.sides.items() if force.goal}
    for side, goal in goals.items():
        if runner := world.craft(unit_id(side, goal.unit)):
            if runner.state in (UnitState.LOST, UnitState.WITHDRAWN):
                return won(other[side], side, f"{runner.name} will never reach {goal.label}.")
            if runner.morale != Morale.SURRENDERED and goal.holds(runner.point):
                return won(side, other[side], f"{runner.name} has reached {goal.label}.")
            # With nobody left to take her, a runner that has surrendered sails on.
            if other[side] in beaten:
                why = f"Nothing is left to keep {runner.name} from {goal.label}."
                return won(side, other[side], why)
            if time_is_up or beaten:
                return won(other[side], side, f"{runner.name} did not reach {goal.label}.")
    stood = time_is_up or bool(beaten)
    bounds = {side: _points(book, setup, world, side) for side in sides}
    scores = {side: now for side, (_, now, _) in bounds.items()}
    best = max(sides, key=scores.__getitem__)
    wiped_out = [side for side in sides if _is_wiped_out(book, world, side)]
    # A leader that the enemy could still wipe out has not won yet.
    is_safe = not _is_armed(book, world, other[best]) or _has_got_away(book, world, best)
    settled = is_safe and bounds[best][0] > bounds[other[best]][2]
    if not stood and (goals or not (scenario.ends_when_settled and settled)):
        return None
    tally = ", ".join(f"{scenario.sides[side].name} {scores[side]}" for side in sides)
    why = "Time is up" if time_is_up else "The lead is safe"
    if beaten:
        names = listing([scenario.sides[side].name for side in beaten])
        why = f"Nothing is left in the fight for {names}"
    why += f". Points scored: {tally}."
    if len(wiped_out) == 1 and scores[wiped_out[0]] >= scores[other[wiped_out[0]]]:
        loser = wiped_out[0]
        return won(other[loser], loser, f"{why} {scenario.sides[loser].name} lost every vessel.")
    if scores[best] == scores[other[best]]:
        return drawn(sides, why)
    is_beaten = beaten == [other[best]] or not stood
    decisive = is_beaten and scores[best] >= 2 * scores[other[best]]
    return won(best, other[best], why, "decisive" if decisive else "")


def _points(book: Book, setup: Setup, world: World, side: str) -> tuple[int, int, int]:
    """The least that a side could end with, what it has now, and the most."""
    least = now = most = 0
    is_armed = _is_armed(book, world, side)
    for craft in (one for one in world.crafts if one.side != side and not one.prize):
        bounty = setup.sides[side].bounties.get(craft.name, 0)
        whole = _value(book, craft) + bounty
        sure = whole if craft.state == UnitState.LOST else _damage(book, craft)
        taken = whole if craft.morale == Morale.SURRENDERED else sure
        at_risk = is_armed or craft.damage or book.forms[craft.form].flies
        least, now = least + sure, now + taken
        most += max(whole, taken) if at_risk and craft.state != UnitState.WITHDRAWN else taken
    return least, now, most


def _value(book: Book, craft: Craft) -> int:
    form, table = book.forms[craft.form], book.damage.victory
    if form.flies:
        return int(table.aircraft_points)
    return int(table.submarine_points) if form.dives else form.hull


def _damage(book: Book, craft: Craft) -> int:
    form = book.forms[craft.form]
    return 0 if form.flies else max(0, min(craft.damage, form.hull) - craft.old_damage)


def _vessels(book: Book, world: World, side: str) -> list[Craft]:
    return [one for one in world.crafts if one.side == side and not book.forms[one.form].flies]


def _is_wiped_out(book: Book, world: World, side: str) -> bool:
    vessels = _vessels(book, world, side)
    return bool(vessels) and all(craft.state == UnitState.LOST for craft in vessels)


def _has_got_away(book: Book, world: World, side: str) -> bool:
    return any(craft.state == UnitState.WITHDRAWN for craft in _vessels(book, world, side))


def _is_armed(book: Book, world: World, side: str) -> bool:
    """Any surface ship can ram, and an aircraft can rearm. A submarine can run out."""
    return any(flight.side == side for flight in (*world.salvos, *world.torpedoes)) or any(
        not book.forms[craft.form].dives or any(any(load.values()) for load in craft.loads)
        for craft in world.crafts
        if craft.side == side and craft.state not in (UnitState.LOST, UnitState.WITHDRAWN)
    )


def _fights_on(book: Book, world: World, side: str) -> bool:
    """It has a vessel left, an armed strike aircraft aloft, or a weapon still running."""
    if any(flight.side == side for flight in (*world.salvos, *world.torpedoes)):
        return True
    for craft in world.crafts:
        if (
            craft.side == side
            and craft.state == UnitState.ACTIVE
            and craft.morale != Morale.SURRENDERED
        ):
            form = book.forms[craft.form]
            armed = any(rounds for load in craft.loads for rounds in load.values())
            if not form.flies or (form.strikes and armed):
                return True
    return False
