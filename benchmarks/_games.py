"""A database of distinct two-player games in mid-battle, each with both sides' orders in."""

from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from itertools import cycle, islice

from rich.progress import track

from bot.referee import NewGame, Person, Place, Referee
from bot.referee.games.create import create_game
from bot.referee.store.backend import enrol
from bot.referee.store.history import ORDERS
from bot.referee.turns.resolve import open_turn
from bot.settings import Settings
from game.core import registry
from game.core.match import Match, Setup, TurnInputs, TurnResult
from game.core.simulation import computer_inputs
from storage.tables import Seat

FIRST_TURN, LAST_TURN = 1, 12
MOST_SEEDS = 100


def scenarios(games: int) -> list[str]:
    """The rulesets in rotation, and within each its two-sided scenarios."""
    of_each = [
        cycle([one.id for one in registry.scenarios(ruleset) if len(one.playable) == 2])
        for ruleset in registry.rulesets()
    ]
    return [next(ids) for ids in islice(cycle(of_each), games)]


def positions(scenario: str) -> Iterator[tuple[str, TurnResult, TurnInputs]]:
    """From games that the computer plays: a seed, a position, and orders that do not end it."""
    for seed in (f"{scenario} {number}" for number in range(MOST_SEEDS)):
        match = Match(Setup.of(registry.scenario(scenario), seed))
        result = match.start()
        while result.state.turn <= LAST_TURN:
            inputs = computer_inputs(match, result)
            following = match.resolve(result.state, inputs)
            if following.state.over:
                break
            if result.state.turn >= FIRST_TURN:
                yield seed, result, inputs
            result = following
    raise RuntimeError(f"The games of {scenario} end too soon to give enough positions.")


def _some(scenario: str, wanted: int) -> list[tuple[str, TurnResult, TurnInputs]]:
    return list(islice(positions(scenario), wanted))


def fill(url: str, games: int) -> None:
    """Scenarios alternate, so that no cache does better than it would for a real host."""
    ids = scenarios(games)
    wanted = Counter(ids)
    with ProcessPoolExecutor(2) as pool:
        played = pool.map(_some, wanted, wanted.values())
        ready = dict(zip(wanted, track(played, "Playing", len(wanted)), strict=True))
    with closing(Referee(Settings(_env_file=None, database_url=url))) as referee:
        for number, scenario in enumerate(track(ids, "Storing")):
            seed, result, inputs = ready[scenario].pop()
            setup = Setup.of(registry.scenario(scenario), seed)
            _store(referee.backend, number, setup, result, inputs)


def _store(backend, number: int, setup: Setup, result: TurnResult, inputs: TurnInputs) -> None:
    """Earlier turns are left out, as no report reads them."""
    scenario, now = setup.scenario.id, backend.clock()
    with backend.transaction() as session:
        people = [Person("discord", f"{number}{side}", f"Player {number}{side}") for side in "ab"]
        players = [enrol(session, person) for person in people]
        place, terms = Place("discord", str(number)), NewGame(scenario, name=f"game-{number}")
        game = create_game(session, now, players[0], place, terms, setup)
        for player, side in zip(players, setup.scenario.playable, strict=True):
            seat = {"role": "commander", "side": side, "viewpoint": side, "told_at": now}
            session.add(Seat(game_id=game.id, player_id=player.id, taken_at=now, **seat))
        session.flush()
        table = backend.open_game(session, game.id)
        table.history.keep(TurnInputs(), result, now).released_at = now
        game.phase = "running"
        open_turn(table, result.state.turn + 1)
        for seat in table.players:
            orders = ORDERS.dump_json(inputs.orders.get(seat.viewpoint, [])).decode()
            table.history.submit(seat, "orders", orders, now)
            seat.answered = True
