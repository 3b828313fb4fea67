"""Running a turn's steps until its pace stops it."""

from collections.abc import Callable, Iterable

from game.core.turns import contact_events, edits, execution, looks, passers, radio
from game.core.turns.computer import MidTurnOrders, carry_out
from game.core.turns.execution import RunningTurn
from game.core.turns.pace import Pacer, Stop


def run(
    turn: RunningTurn, pacer: Pacer, orders_at: Callable[[int], Iterable[MidTurnOrders]]
) -> tuple[Stop, list[MidTurnOrders]]:
    """`orders_at` gives the computer's before each step. Those that it gave are returned."""
    state, step = turn.state, 0
    mid_turn: list[MidTurnOrders] = []
    execution.run_orders(turn)
    while True:
        for given in list(orders_at(step)):
            carry_out(turn, given)
            mid_turn.append(given)
        _step(turn)
        step += 1
        if stop := Stop.END if state.over else pacer.stop():
            state.last_turn_s = pacer.elapsed_s
            return stop, mid_turn


def _step(turn: RunningTurn) -> None:
    state = turn.state
    if state.traffic:
        radio.relay(turn)
    turn.engine.step(turn.world, turn)
    if turn.time_passes:
        state.time_s += turn.step_s
        if state.rulings.passers:
            passers.sail(turn)
        contact_events.expire(turn)
        edits.expire_phantoms(turn)
        looks.record(turn)
    execution.run_orders(turn)
    time_is_up = state.time_s >= turn.scenario.limit_s
    state.outcome = turn.engine.outcome(turn.real_world(), turn, time_is_up)
