"""Loading at start what the first suggestions and receipts would otherwise wait for."""

from collections.abc import Callable
from functools import partial
from typing import Literal

from bot.garbage import keep_what_is_loaded
from bot.referee.store.backend import Backend
from bot.referee.worker.drawing import rehearse
from bot.referee.worker.packed import RULES_KEPT
from bot.referee.worker.pool import Workers
from game.core import registry
from game.core.campaign import builtin
from game.core.lookup import search
from game.core.lookup.game_data import GameData
from renders.plot import warm_up
from storage.games import count_live_games, one_game_of_each_scenario
from storage.kinds import Phase

BUSY_FROM = 100
"""With fewer games running, a process starts when it is first needed, which saves its memory."""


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
    here = Workers(0)
    rehearsals = [partial(_rehearse, backend, game_id, here, "small") for game_id in games]
    return [load_suggestions, warm_up, *rehearsals]


def workers_steps(backend: Backend) -> list[list[Callable[[], None]]]:
    """For the process that resolves and the one that draws, so that no deadline waits for them."""
    with backend.database.read() as session:
        if not backend.workers.own or count_live_games(session, phase=Phase.RUNNING) < BUSY_FROM:
            return []
        games = one_game_of_each_scenario(session, RULES_KEPT)

    def steps(workers: Workers, size: Literal["full", "none"]) -> list[Callable[[], None]]:
        rehearsals = [partial(_rehearse, backend, game_id, workers, size) for game_id in games]
        first, last = (partial(workers.call, one) for one in (warm_up, keep_what_is_loaded))
        return [first, *rehearsals, last]

    return [steps(backend.workers, "none"), steps(backend.plotters, "full")]


def _rehearse(
    backend: Backend, game_id: int, workers: Workers, size: Literal["full", "small", "none"]
) -> None:
    with backend.read_game(game_id) as game:
        turn, setup = game.history.latest, game.history.packed_setup
        stored = turn.result, turn.format, game.players[0].viewpoint
    workers.call(rehearse, setup, stored, size)
