"""Loading at start what the first suggestions and receipts would otherwise wait for."""

from collections.abc import Callable
from functools import partial

from bot.referee.model.messages import Message
from bot.referee.store.backend import Backend
from bot.referee.worker.drawing import UndrawnMessage
from bot.referee.worker.packed import RULES_KEPT
from game.core import registry
from game.core.campaign import builtin
from game.core.lookup import search
from game.core.lookup.game_data import GameData
from renders.plot import warm_up
from storage.games import one_game_of_each_scenario


def load_suggestions() -> None:
    """Discord gives autocomplete three seconds, and no way to ask for more."""
    registry.scenarios()
    builtin.campaigns()
    search.suggest_rules("sonar")
    GameData().cards()


def warming_steps(backend: Backend) -> list[Callable[[], None]]:
    """Each is short, so that the bot can stop between them. None changes anything."""
    with backend.database.read() as session:
        games = one_game_of_each_scenario(session, RULES_KEPT)
    rehearsals = [partial(_rehearse, backend, game_id) for game_id in games]
    return [load_suggestions, warm_up, *rehearsals]


def _rehearse(backend: Backend, game_id: int) -> None:
    """Load a scenario's rules, its verbs and speech, its stretch of coast and its lettering."""
    with backend.read_game(game_id) as game:
        view, match = game.history.view(game.players[0].viewpoint), game.history.match
    match.read_orders(view, "all: speed 1")
    match.reader.interpreter.parses(view, "slow down")
    UndrawnMessage(Message(""), view, match.preview(view), small=True).drawn()
