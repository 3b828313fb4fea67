"""What every use case shares: the database, the clock, and a transaction around one game."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from sqlmodel import Session

from bot.referee.amends import Amends
from bot.referee.errors import passing_on_refusals
from bot.referee.finding import Prefer, find_game
from bot.referee.people import Caller, Person
from bot.referee.status import refresh_status
from bot.referee.table import Table
from bot.referee.timekeeping import set_alarm
from bot.referee.workers import Workers
from bot.settings import Settings
from renders.markup import one_line
from storage import queries
from storage.database import Database
from storage.leases import Leases
from storage.tables import Player, Post


class Office:
    def __init__(self, settings: Settings, clock: Callable[[], datetime]) -> None:
        self.settings = settings
        self.clock = clock
        self.database = Database(settings.database_url)
        self.database.on_failure = self._note_failure
        self.failed_at = datetime.min.replace(tzinfo=UTC)
        """When the database was last found unavailable. Until then, orders could not be taken."""
        self.amends = Amends(self)
        self.leases = Leases(self.database, settings.lease_seconds)
        self.workers = Workers(settings.workers, settings.turn_limit_seconds)
        self.plotters = Workers(settings.workers, settings.turn_limit_seconds, self.workers)
        """They resolve nothing, so that no report waits for another game's long turn."""
        self.animators = Workers(
            min(1, settings.workers), settings.turn_limit_seconds, lasting=False
        )
        """For replays, which take seconds and much memory."""
        self.on_change: Callable[[], None] = lambda: None
        """Called after each commit, from the thread that made it."""

    @contextmanager
    def transaction(self) -> Iterator[Session]:
        self.amends.make()
        with passing_on_refusals(), self.database.write() as session:
            yield session
        self.on_change()

    @contextmanager
    def sitting(
        self, session: Session, game_id: int, caller: Player | None = None
    ) -> Iterator[Table]:
        """Lock a game. Afterwards its alarm and its status message follow whatever changed."""
        table = self._locked(session, game_id, caller)
        yield table
        _follow_up(table)

    @contextmanager
    def keeping(self, game_id: int) -> Iterator[Table]:
        """Change a game on nobody's behalf."""
        with self.transaction() as session, self.sitting(session, game_id) as table:
            yield table

    @contextmanager
    def writing(self, caller: Caller, prefer: Prefer = "own") -> Iterator[Table]:
        with self.transaction() as session:
            player = enrol(session, caller.person)
            game = find_game(session, caller, player, prefer)
            with self.sitting(session, game.id, player) as table:
                yield table

    @contextmanager
    def reading(self, caller: Caller, prefer: Prefer = "own") -> Iterator[Table]:
        with passing_on_refusals(), self.database.read() as session:
            player = queries.player_at(session, caller.person.door, caller.person.id)
            game = find_game(session, caller, player, prefer)
            yield Table(session, game, self.clock(), self.settings, player)

    @contextmanager
    def looking_at(self, game_id: int) -> Iterator[Table]:
        with passing_on_refusals(), self.database.read() as session:
            yield self.table(session, game_id)

    @contextmanager
    def holding(self, post_id: int) -> Iterator[tuple[Session, Post, Table | None]]:
        """Change a post, and its game if it has one."""
        with passing_on_refusals(), self.database.write() as session:
            if self.leases.shared:  # SQLite has locked everything already
                queries.lock_post(session, post_id)
            post, table = self.post(session, post_id)
            version = table and table.game.version
            yield session, post, table
            if table is None or table.game.version == version:
                return  # most deliveries change nothing, and are many
            _follow_up(table)
        self.on_change()

    def table(self, session: Session, game_id: int) -> Table:
        return Table(session, queries.game(session, game_id), self.clock(), self.settings)

    def post(self, session: Session, post_id: int) -> tuple[Post, Table | None]:
        post, game = queries.post(session, post_id)
        return post, Table(session, game, self.clock(), self.settings) if game else None

    def close(self) -> None:
        self.workers.close()
        self.plotters.close()
        self.animators.close()
        self.database.close()

    def _note_failure(self) -> None:
        self.failed_at = self.clock()

    def _locked(self, session: Session, game_id: int, caller: Player | None = None) -> Table:
        session.flush()
        game = queries.locked_game(session, game_id)
        return Table(session, game, self.clock(), self.settings, caller)


def _follow_up(table: Table) -> None:
    set_alarm(table)
    refresh_status(table)


class UseCases:
    """A group of use cases on one subject."""

    def __init__(self, office: Office) -> None:
        self.office = office


def enrol(session: Session, person: Person) -> Player:
    player = queries.player_at(session, person.door, person.id)
    if player is None:
        player = Player(door=person.door, address=person.id, name="someone")
        session.add(player)
    player.name = one_line(person.name)[:40] or player.name
    session.flush()
    return player


def person_of(player: Player) -> Person:
    return Person(player.door, player.address, player.name)
