"""Games at the host's own keyboard, and the host's way into hosted ones."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from typing import Self

from bot.referee.email.trimming import Earlier, trimmed
from bot.referee.games.create import checked_setup, create_game
from bot.referee.games.seating import seat_player, take_seat
from bot.referee.model.callers import HOST, LOCAL, Caller, Person, key_of
from bot.referee.model.errors import Refusal, passing_on_refusals, quoted
from bot.referee.model.mail import Mail
from bot.referee.model.messages import File, Message, literal
from bot.referee.model.terms import NewGame
from bot.referee.orders import allotments, intake
from bot.referee.reports.archive import archive_of
from bot.referee.store.backend import Backend, UseCases, enrol
from bot.referee.store.enqueue import announce, log
from bot.referee.store.fog import fog_has_lifted
from bot.referee.store.open_game import OpenGame
from bot.referee.store.seen import Seen, seen_by
from bot.referee.store.tempo import length_line
from bot.referee.turns.resolve import begin, run_turn
from bot.referee.worker.drawing import as_one
from bot.referee.worker.pool import deploy
from bot.settings import Settings
from game.core.archive import Archive
from game.core.authoring.checking import Checked
from game.core.common.text import closest
from game.core.scenario import Scenario
from game.core.view import PUBLIC, TRUTH
from storage.games import all_games, game_named
from storage.kinds import EntryKind, Phase, Role
from storage.reports import Reports


@dataclass(frozen=True)
class Listing:
    name: str
    scenario: str
    phase: Phase
    turn: int
    hosted: bool


class Local(UseCases):
    @classmethod
    def alone(cls, settings: Settings) -> Self:
        """Without a Referee, and so without its text commands: it cannot take orders."""
        return cls(Backend(settings, partial(datetime.now, UTC)))

    def open(
        self,
        scenario: Scenario,
        wanted: NewGame,
        seed: str | None = None,
        computer: Sequence[str] = (),
        own: Checked | None = None,
    ) -> list[str]:
        """Open and start a game whose turns run only when asked. Returns the sides to play."""
        with passing_on_refusals():
            setup = checked_setup(scenario, wanted, seed, own)
            deployed = deploy(setup) if own else None
        with self.backend.transaction() as session:
            if game_named(session, key_of(wanted.name or "")):
                raise Refusal(f"There is a game {quoted(wanted.name or '')} already.")
            host = enrol(session, HOST)
            row = create_game(session, self.backend.clock(), host, None, wanted, setup)
            with self.backend.lock_game(session, row.id, host) as game:
                take_seat(game, host, Role.UMPIRE, None, TRUTH)
                for side in computer:
                    game.side(side).computer = True
                for free in game.free_sides:
                    seat_player(game, enrol(session, Person(LOCAL, free.key, free.key)), free.key)
                begin(game, deployed)
                return [side.key for side in game.manned]

    def games(self) -> list[Listing]:
        with self.backend.database.read() as session:
            return [
                Listing(game.name, game.scenario, game.phase, game.turn, game.door != LOCAL)
                for game in all_games(session)
            ]

    def caller(self, name: str, side: str | None = None) -> Caller:
        """A side's player or else the umpire of a local game, with which to call any use case."""
        side = None if side and side.lower() == "truth" else side
        with self._host_opens(name, None) as game:
            if not game.is_local:
                raise Refusal(f"{game.name} is hosted: its own players and umpire do that.")
            if side and game.in_command(game.side(side).key) is None:
                raise Refusal(
                    f"{game.side_name(game.side(side).key)} has no player in {game.name}."
                    " `flagplot report` shows what any side knows."
                )
            person = Person(LOCAL, game.side(side).key) if side else HOST
            return Caller(person, game=game.row.name)

    def submit(
        self, name: str, side: str, file: File, *, as_host: bool = False
    ) -> tuple[Message, int]:
        """The receipt, and how many lines were refused."""
        read = intake.read_message("", [file])
        with self._host_opens(name, "gave orders for", side, as_host=as_host) as game:
            seat = game.in_command(game.side(side).key)
            game.must_await_players()
            if seat is None:
                raise Refusal(f"{game.side_name(side)} has no player to give orders.")
            game.caller = game.player(seat.player_id)
            taken = (allotments.take if game.between_battles else intake.take)(game, read.text)
        return as_one(taken.answers, drawing=False).after(read.note), taken.refused

    def trim_mail(self, name: str, side: str, mail: Mail) -> Mail:
        """A saved mail without its signature, which only the side's view can tell from orders."""
        with self._host_opens(name, None) as game:
            seat = game.in_command(game.side(side).key)
            game.caller = game.player(seat.player_id) if seat else None
            return trimmed(game, mail, Earlier()) if seat else mail

    def advance(self, name: str, *, as_host: bool = False) -> Message:
        """Resolve one turn now."""
        with self._host_opens(name, "forced a turn", as_host=as_host) as game:
            game.must_take_orders()
            game.row.forced = True
            if game.is_local:
                game.row.paused = None
            number = game.row.turn
            if not game.between_battles:
                game.history.turn(number - 1)  # damage is better named here than logged
        run_turn(self.backend, game.row.id)
        with self.backend.read_game(game.row.id) as game:
            if game.row.held:
                return Message(f"Turn {number} has run, and is held for the umpire.")
            if game.row.turn == number:
                raise Refusal(f"Turn {number} failed, as logged above. Its orders are kept.")
            view = game.history.view(PUBLIC)
            text = f"Turn {number} has run, to {view.clock.say_in_full(view.time_s)}."
            if game.row.phase == Phase.OVER:
                text += f" The game is over. {game.row.result}"
            return Message(text + length_line(game))

    def look(self, name: str, side: str, turn: int | None = None, *, as_host: bool = False) -> Seen:
        """A side's view, or the `truth`, as of the latest turn or an earlier one."""
        with self._host_opens(name, "looked at the view of", side, as_host=as_host) as game:
            game.must_have_begun()
            viewpoint = TRUTH if key_of(side) == "truth" else game.side(side).key
            number = game.history.released(turn).number  # which rebuilds it, if it is damaged
            return seen_by(Reports.in_session(game.session), game.row.id, viewpoint, number)

    def archive(self, name: str, *, as_host: bool = False) -> Archive:
        with self._host_opens(name, "exported every secret, and the seed", as_host=as_host) as game:
            game.must_have_begun()
            if not (fog_has_lifted(game) or as_host):
                raise Refusal(
                    f"{_unfinished(game)} is not over, and its archive holds the seed and every "
                    "side's secrets. Add --as-host to export it all the same."
                )
            return archive_of(game)

    @contextmanager
    def _host_opens(
        self, name: str, action: str | None, side: str = "", *, as_host: bool = False
    ) -> Iterator[OpenGame]:
        """What the host does in a hosted game that is not over is announced to its players."""
        with self.backend.transaction() as session:
            row = game_named(session, key_of(name))
            if row is None:
                near = closest(name, [game.name for game in all_games(session)])
                hint = f"Did you mean {literal(near)}?" if near else "`flagplot games` lists them."
                raise Refusal(f"There is no game {quoted(name)}. {hint}")
            with self.backend.lock_game(session, row.id) as game:
                if action and not game.is_local and not fog_has_lifted(game):
                    if not as_host:
                        raise Refusal(
                            f"{_unfinished(game)} is a hosted game that is not over. Add "
                            "--as-host to do this all the same. Its players will be told."
                        )
                    whose = (
                        "every side" if key_of(side) == "truth" else side and game.side_name(side)
                    )
                    text = f"From the command line, the host {f'{action} {whose}'.strip()}."
                    announce(game, text, to_players=True)
                    log(game, EntryKind.INTERVENTION, text, [])
                yield game


def _unfinished(game: OpenGame) -> str:
    return f"The campaign of {game.name}" if game.row.phase == Phase.OVER else game.name
