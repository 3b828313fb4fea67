"""The computer's decisions within a turn. It never stops one, and decides from a view alone."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

from game.core.common.model import Frozen, added
from game.core.knowledge.events import DEFAULT_WAKE, EventKind
from game.core.orders.model import Order
from game.core.tactics.discretion import at_discretion
from game.core.turns import execution
from game.core.turns.core_turn import CoreTurn
from game.core.view import View, side_of, unit_id


@dataclass(frozen=True)
class Decided:
    orders: list[Order]
    reports: list[tuple[str, str]]
    """A unit's name, and what its player is told."""


Decide = Callable[[View, Collection[str] | None], Decided]
"""Orders for the named units of a view, or with None for the whole viewpoint."""


class MidTurnOrders(Frozen):
    step: int
    """How many of the turn's steps had run."""
    viewpoint: str
    orders: list[Order]
    reports: list[tuple[str, str]] = added([])


@dataclass
class _LastLook:
    time_s: int
    events: int
    """How many of the viewpoint's unread events there were."""


class Computer:
    def __init__(
        self,
        turn: CoreTurn,
        view: Callable[[str], View],
        decide: Decide,
        viewpoints: Collection[str],
    ) -> None:
        self._turn, self._view, self._decide = turn, view, decide
        self._viewpoints = viewpoints
        self._handed: dict[str, list[str]] = {}
        self._looks = {
            viewpoint: _LastLook(turn.time_s, len(known.unread))
            for viewpoint, known in turn.state.posts.items()
        }

    def decide(self, step: int) -> Iterator[MidTurnOrders]:
        """A whole viewpoint's opening orders are given before the turn, like a player's."""
        for viewpoint, known in self._turn.state.posts.items():
            units = None if viewpoint in self._viewpoints else at_discretion(known.desk)
            if units is None:
                due = step > 0 and not known.desk.sleep_until and self._is_due(viewpoint)
            else:
                before, self._handed[viewpoint] = self._handed.get(viewpoint, []), units
                is_new = any(name not in before for name in units)
                due = bool(units) and (is_new or self._is_due(viewpoint))
            if not due:
                continue
            decided = self._decide(self._look(viewpoint, step), units)
            said = {event.text for event in known.unread} if decided.reports else ()
            reports = [one for one in dict.fromkeys(decided.reports) if one[1] not in said]
            if decided.orders or reports:
                yield MidTurnOrders(
                    step=step, viewpoint=viewpoint, orders=decided.orders, reports=reports
                )

    def _is_due(self, viewpoint: str) -> bool:
        """As often as a player would be called, and by the viewpoint's own knowledge alone."""
        scenario, known = self._turn.scenario, self._turn.state.posts[viewpoint]
        last = self._looks[viewpoint]
        waited_s = self._turn.time_s - last.time_s
        if any(event.kind in DEFAULT_WAKE for event in known.unread[last.events :]):
            return waited_s >= scenario.shortest_turn_s
        in_contact = any(contact.held for contact in known.tracks.contacts)
        return waited_s >= (scenario.fixed_turn_s if in_contact else scenario.longest_turn_s)

    def _look(self, viewpoint: str, step: int) -> View:
        """The report that it would get if the turn ended here."""
        state, last = self._turn.state, self._looks[viewpoint]
        unread = state.posts[viewpoint].unread
        self._looks[viewpoint] = _LastLook(state.time_s, len(unread))
        news = {"since_s": last.time_s, "events": unread[last.events :]}
        return self._view(viewpoint).model_copy(update={"turn": state.turn + (step > 0), **news})


def carry_out(turn: CoreTurn, given: MidTurnOrders) -> None:
    """No other viewpoint's orders are touched, and a player who sleeps is not woken."""
    order_book = turn.state.posts[given.viewpoint].desk
    sleep_until = order_book.sleep_until
    for name, text in given.reports:
        turn.tell(unit_id(side_of(given.viewpoint), name), EventKind.NOTE, text)
    execution.file_orders(turn, given.viewpoint, given.orders)
    order_book.sleep_until = order_book.sleep_until or sleep_until
    execution.run_orders_of(turn, given.viewpoint, [])
