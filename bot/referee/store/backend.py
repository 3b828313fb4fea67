"""What every use case shares: the database, the clock, and a transaction around one game."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial

from sqlmodel import Session

from bot.referee.model.callers import Caller, Person
from bot.referee.model.errors import passing_on_refusals
from bot.referee.model.messages import Message
from bot.referee.store.clock import set_wake_time
from bot.referee.store.open_game import OpenGame
from bot.referee.store.outages import Outages
from bot.referee.store.search import Prefer, find_game
from bot.referee.store.status import refresh_status
from bot.referee.worker.pool import COMPETE_FROM, COMPETE_FROM_IN_BATCHES, SHORT_TURN_S, Workers
from bot.referee.worker.uploads import Checker
from bot.settings import Settings
from renders.markup import one_line
from storage.database import Database
from storage.games import game_by_id, locked_game
from storage.leases import Leases
from storage.outbox import items_with_games, lock_item
from storage.players import player_at
from storage.tables import OutboxItem, Player
from storage.together import games_with_last_turns, read_together

OpenItem = tuple[Session, OutboxItem, OpenGame | None]


class Backend:
    def __init__(self, settings: Settings, clock: Callable[[], datetime]) -> None:
        self.settings = settings
        self.clock = clock
        self.database = Database(settings.database_url)
        self.database.on_failure = self._note_failure
        self.failed_at = datetime.min.replace(tzinfo=UTC)
        """When the database was last found unavailable. Until then, orders could not be taken."""
        self.outages = Outages(self.database, self.lock_game)
        self.leases = Leases(self.database, settings.lease_seconds)
        self.workers = Workers(settings.workers, settings.turn_limit_seconds, cpu_s=SHORT_TURN_S)
        self.long_workers = Workers(settings.workers, settings.turn_limit_seconds, lasting=False)
        self.long_turns: set[int] = set()
        """The games whose present turn was too long for `workers`."""
        self.checker = Checker(settings.check_limit_seconds, in_process=not settings.workers)
        self.plotters = Workers(
            settings.workers,
            settings.turn_limit_seconds,
            self.workers,
            compete_from=COMPETE_FROM_IN_BATCHES if self.takes_batches else COMPETE_FROM,
        )
        """They resolve nothing, so that no report waits for another game's long turn."""
        self.animators = Workers(
            min(1, settings.workers), settings.turn_limit_seconds, lasting=False
        )
        """For replays, which take seconds and much memory."""
        self.on_change: Callable[[], None] = lambda: None
        """Called after each commit, from the thread that made it."""

    def make_up_for_outage(self) -> None:
        """Before anything else is written, so that no turn runs first."""
        if self.outages.compensate():
            self.on_change()

    @contextmanager
    def transaction(self) -> Iterator[Session]:
        self.make_up_for_outage()
        with passing_on_refusals(), self.database.write() as session:
            yield session
        self.on_change()

    @contextmanager
    def lock_game(
        self, session: Session, game_id: int, caller: Player | None = None
    ) -> Iterator[OpenGame]:
        """Lock a game. Afterwards its wake time and its status message follow whatever changed."""
        game = self._locked(session, game_id, caller)
        yield game
        _follow_up(game)

    @contextmanager
    def write_game(self, game_id: int) -> Iterator[OpenGame]:
        """Change a game on nobody's behalf."""
        with self.transaction() as session, self.lock_game(session, game_id) as game:
            yield game

    @contextmanager
    def write_for(self, caller: Caller, prefer: Prefer = Prefer.OWN) -> Iterator[OpenGame]:
        with self.transaction() as session:
            player = enrol(session, caller.person)
            row = find_game(session, caller, player, prefer)
            with self.lock_game(session, row.id, player) as game:
                yield game

    @contextmanager
    def read_for(self, caller: Caller, prefer: Prefer = Prefer.OWN) -> Iterator[OpenGame]:
        with passing_on_refusals(), self.database.read() as session:
            player = player_at(session, caller.person.door, caller.person.id)
            game = find_game(session, caller, player, prefer)
            yield OpenGame(session, game, self.clock(), self.settings, player)

    @contextmanager
    def read_game(self, game_id: int) -> Iterator[OpenGame]:
        with passing_on_refusals(), self.database.read() as session:
            yield self.open_game(session, game_id)

    @property
    def takes_batches(self) -> bool:
        """SQLite locks everything anyway. Elsewhere, locking several games invites deadlock."""
        return not self.leases.shared

    @contextmanager
    def read_games(self, game_ids: Sequence[int]) -> Iterator[list[OpenGame]]:
        """Those of them that have begun."""
        with passing_on_refusals(), self.database.read() as session:
            yield self._begun_games(session, game_ids)

    @contextmanager
    def write_games(self, game_ids: Sequence[int]) -> Iterator[list[OpenGame]]:
        """Those of them that have begun, in one transaction."""
        assert self.takes_batches
        with self.transaction() as session:
            games = self._begun_games(session, game_ids)
            yield games
            session.flush()
            with session.no_autoflush:  # no game's queries depend on another's changes
                for game in games:
                    _follow_up(game)

    @contextmanager
    def write_item(self, item_id: int) -> Iterator[OpenItem]:
        with self.write_items([item_id]) as [one]:
            yield one

    @contextmanager
    def write_items(self, item_ids: Sequence[int]) -> Iterator[list[OpenItem]]:
        """Change outbox items, and the games of those that have one."""
        with passing_on_refusals(), self.database.write() as session:
            if not self.takes_batches:
                [item_id] = item_ids
                lock_item(session, item_id)
            items = self.outbox_items(session, item_ids)
            before = {game.row.id: (game, game.row.version) for *_, game in items if game}
            yield items
            session.flush()
            # Most deliveries change nothing, and they are many.
            changed = [game for game, version in before.values() if game.row.version != version]
            for game in changed:
                _follow_up(game)
        if changed:
            self.on_change()

    def open_game(self, session: Session, game_id: int) -> OpenGame:
        return OpenGame(session, game_by_id(session, game_id), self.clock(), self.settings)

    def outbox_items(self, session: Session, item_ids: Sequence[int]) -> list[OpenItem]:
        games: dict[int, OpenGame] = {}
        items: list[OpenItem] = []
        for item, row, turn in items_with_games(session, item_ids):
            game = None
            if row:
                game = games.setdefault(row.id, OpenGame(session, row, self.clock(), self.settings))
            if game and turn:
                game.history.remember(turn)
            items.append((session, item, game))
        return items

    def close(self) -> None:
        self.workers.close()
        self.long_workers.close()
        self.checker.close()
        self.plotters.close()
        self.animators.close()
        self.database.close()

    def _note_failure(self) -> None:
        self.failed_at = self.clock()

    def _begun_games(self, session: Session, game_ids: Sequence[int]) -> list[OpenGame]:
        games = []
        for row, turn in games_with_last_turns(session, game_ids):
            games.append(OpenGame(session, row, self.clock(), self.settings))
            games[-1].history.remember(turn)
        read_together(session, [game.row for game in games])
        return games

    def _locked(self, session: Session, game_id: int, caller: Player | None = None) -> OpenGame:
        session.flush()
        game = locked_game(session, game_id)
        return OpenGame(session, game, self.clock(), self.settings, caller)


def _follow_up(game: OpenGame) -> None:
    set_wake_time(game)
    refresh_status(game)


class UseCases:
    """A group of use cases on one subject. It keeps no state of its own."""

    def __init__(self, backend: Backend) -> None:
        self.backend = backend


def bound(method: Callable[..., Message], backend: Backend) -> Callable[..., Message]:
    """A method that a decorator registered before its `UseCases` class existed, ready to call."""
    [owner] = [one for one in UseCases.__subclasses__() if method in vars(one).values()]
    return partial(method, owner(backend))


def enrol(session: Session, person: Person) -> Player:
    player = player_at(session, person.door, person.id)
    if player is None:
        player = Player(door=person.door, address=person.id, name="someone")
        session.add(player)
    player.name = one_line(person.name)[:40] or player.name
    session.flush()
    return player


def person_of(player: Player) -> Person:
    return Person(player.door, player.address, player.name)
