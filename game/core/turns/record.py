"""What goes into a turn and what comes out, as they are stored."""

from game.core.common.model import Frozen
from game.core.knowledge.events import Logged
from game.core.orders.model import Order
from game.core.turns.computer import MidTurnOrders
from game.core.turns.edits import Edit
from game.core.turns.pace import Stop
from game.core.turns.state import Signal, State
from game.core.view import Outcome, View


class TurnInputs(Frozen):
    """All that goes into a turn beside the state. With the setup, these replay a game."""

    orders: dict[str, list[Order]] = {}
    """By viewpoint, in the order given."""
    computer: list[str] = []
    """Viewpoints that are the computer's for good. With one player left, turns run for them."""
    stand_ins: list[str] = []
    """Viewpoints that the computer plays until their player returns."""
    mid_turn: list[MidTurnOrders] = []
    """What the computer ordered while the turn ran. `Match.play` fills it in."""
    captains: dict[str, str] | None = None
    """Under radio discipline, unit id to viewpoint from the end of this turn. None: no change."""
    signals: dict[str, list[Signal]] = {}
    """Under radio discipline, by sending viewpoint."""
    edits: list[Edit] = []
    """The umpire's, before the turn runs."""
    afterwards: list[Edit] = []
    """The umpire's, made while the turn was held for review."""
    declared: Outcome | None = None
    """Ends the game where it stands: a resignation, a draw or the umpire's word."""
    length_s: int | None = None
    """Overrides the pace. With 0 no time passes and no order runs."""

    def recorded_at(self, step: int) -> list[MidTurnOrders]:
        return [given for given in self.mid_turn if given.step == step]


class TurnResult(Frozen):
    state: State
    views: dict[str, View]
    """Every viewpoint of every side that is not neutral."""
    truth: View
    public: View
    log: list[Logged]
    stop: Stop | None = None
    """Why the turn ended. Secret."""
