"""Loading at start what the first receipts would otherwise wait for."""

from collections.abc import Callable
from functools import partial

from bot.referee.dispatches import Dispatch
from bot.referee.messages import Message
from bot.referee.office import Office
from bot.referee.packed import RULES_KEPT
from renders.plot import warm_up
from storage import queries


def warming_steps(office: Office) -> list[Callable[[], None]]:
    """Each is short, so that the bot can stop between them. None changes anything."""
    with office.database.read() as session:
        games = queries.one_game_of_each_scenario(session, RULES_KEPT)
    return [warm_up, *(partial(_rehearse, office, game_id) for game_id in games)]


def _rehearse(office: Office, game_id: int) -> None:
    """Load a scenario's rules, its verbs, its stretch of coast and its lettering."""
    with office.looking_at(game_id) as table:
        view, match = table.record.view(table.players[0].viewpoint), table.record.match
    match.read_orders(view, "all: speed 1")
    Dispatch(Message(""), view, match.preview(view), small=True).drawn()
