"""Games at the host's own keyboard, and the host's way into hosted ones."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise

from pydantic import JsonValue
from sqlmodel import col, select

from bot.referee import intake
from bot.referee.campaigns import allotting
from bot.referee.dispatches import as_one
from bot.referee.errors import Refusal, passing_on_refusals, quoted
from bot.referee.fog import fog_has_lifted
from bot.referee.messages import File, Message, literal, plain
from bot.referee.office import UseCases, enrol
from bot.referee.opening import checked_setup, create_game
from bot.referee.people import LOCAL, Caller, Person, key_of
from bot.referee.posts import announce, log, with_names
from bot.referee.record import inputs_of, result_of
from bot.referee.reports import ordered_tracks
from bot.referee.seating import seat_player, take_seat
from bot.referee.table import Table
from bot.referee.terms import NewGame
from bot.referee.turns import begin, run_turn
from game.core.archive import Archive, ArchivedTurn, Intervention
from game.core.chart import Shape
from game.core.scenario import Scenario
from game.core.text import closest
from game.core.view import PUBLIC, TRUTH, View
from storage import queries
from storage.packing import unpack
from storage.tables import Game, Turn

HOST = Person(LOCAL, "*host", "the host")
"""The umpire of every local game."""


@dataclass(frozen=True)
class Listing:
    name: str
    scenario: str
    phase: str
    turn: int
    hosted: bool


@dataclass(frozen=True)
class Seen:
    view: View
    tracks: list[Shape]
    signals: list[str]
    """Those of this turn and the next. A local player has no inbox to get them in."""


class Local(UseCases):
    def open(
        self,
        scenario: Scenario,
        wanted: NewGame,
        seed: str | None = None,
        computer: Sequence[str] = (),
    ) -> list[str]:
        """Open and start a game whose turns run only when asked. Returns the sides to play."""
        with passing_on_refusals():
            setup = checked_setup(scenario, wanted, seed)
        with self.office.transaction() as session:
            if queries.game_named(session, key_of(wanted.name or "")):
                raise Refusal(f"There is a game {quoted(wanted.name or '')} already.")
            host = enrol(session, HOST)
            game = create_game(session, self.office.clock(), host, None, wanted, setup)
            with self.office.sitting(session, game.id, host) as table:
                take_seat(table, host, "umpire", None, TRUTH)
                for side in computer:
                    table.side(side).computer = True
                for free in table.free_sides:
                    seat_player(table, enrol(session, Person(LOCAL, free.key, free.key)), free.key)
                begin(table)
                return [side.key for side in table.manned]

    def games(self) -> list[Listing]:
        with self.office.database.read() as session:
            return [
                Listing(game.name, game.scenario, game.phase, game.turn, game.door != LOCAL)
                for game in session.exec(select(Game).order_by(col(Game.id)))
            ]

    def caller(self, game: str, side: str | None = None) -> Caller:
        """A side's player or else the umpire of a local game, with which to call any use case."""
        side = None if side and side.lower() == "truth" else side
        with self._entering(game, None) as table:
            if not table.is_local:
                raise Refusal(f"{table.name} is hosted: its own players and umpire do that.")
            if side and table.in_command(table.side(side).key) is None:
                raise Refusal(
                    f"{table.side_name(table.side(side).key)} has no player in {table.name}."
                    " `flagplot report` shows what any side knows."
                )
            person = Person(LOCAL, table.side(side).key) if side else HOST
            return Caller(person, game=table.game.name)

    def submit(
        self, game: str, side: str, file: File, *, as_host: bool = False
    ) -> tuple[Message, int]:
        """The receipt, and how many lines were refused."""
        text = intake.text_of("", [file])
        with self._entering(game, "gave orders for", side, as_host=as_host) as table:
            seat = table.in_command(table.side(side).key)
            table.must_await_players()
            if seat is None:
                raise Refusal(f"{table.side_name(side)} has no player to give orders.")
            table.caller = table.player(seat.player_id)
            taken = (allotting.take if table.between_battles else intake.take)(table, text)
        return as_one(taken.answers, drawing=False), taken.refused

    def advance(self, game: str, *, as_host: bool = False) -> Message:
        """Resolve one turn now."""
        with self._entering(game, "forced a turn", as_host=as_host) as table:
            table.must_take_orders()
            table.game.forced = True
            if table.is_local:
                table.game.paused = None
            number = table.game.turn
        run_turn(self.office, table.game.id)
        with self.office.looking_at(table.game.id) as table:
            if table.game.held:
                return Message(f"Turn {number} has run, and is held for the umpire.")
            if table.game.turn == number:
                raise Refusal(f"Turn {number} failed, as logged above. Its orders are kept.")
            view = table.record.view(PUBLIC)
            text = f"Turn {number} has run, to {view.clock.say_in_full(view.time_s)}."
            if table.game.phase == "over":
                text += f" The game is over. {table.game.result}"
            return Message(text)

    def look(self, game: str, side: str, turn: int | None = None, *, as_host: bool = False) -> Seen:
        """A side's view, or the `truth`, as of the latest turn or an earlier one."""
        with self._entering(game, "looked at the view of", side, as_host=as_host) as table:
            table.must_have_begun()
            viewpoint = TRUTH if key_of(side) == "truth" else table.side(side).key
            view = table.record.view(viewpoint, table.record.released(turn))
            signals = [
                plain(with_names(table.session, unpack(entry.text)))
                for entry in queries.entries(table.session, table.game.id, "signal")
                if entry.turn - view.turn in (0, 1) and viewpoint in (entry.audience or ())
            ]
            return Seen(view, ordered_tracks(table, view), signals)

    def archive(self, game: str, *, as_host: bool = False) -> Archive:
        with self._entering(game, "exported every secret, and the seed", as_host=as_host) as table:
            table.must_have_begun()
            if not (fog_has_lifted(table) or as_host):
                raise Refusal(
                    f"{_unfinished(table)} is not over, and its archive holds the seed and every "
                    "side's secrets. Add --as-host to export it all the same."
                )
            return archive_of(table)

    @contextmanager
    def _entering(
        self, name: str, deed: str | None, side: str = "", *, as_host: bool = False
    ) -> Iterator[Table]:
        """What the host does in a hosted game that is not over is announced to its players."""
        with self.office.transaction() as session:
            game = queries.game_named(session, key_of(name))
            if game is None:
                near = closest(name, session.exec(select(Game.name)))
                hint = f"Did you mean {literal(near)}?" if near else "`flagplot games` lists them."
                raise Refusal(f"There is no game {quoted(name)}. {hint}")
            with self.office.sitting(session, game.id) as table:
                if deed and not table.is_local and not fog_has_lifted(table):
                    if not as_host:
                        raise Refusal(
                            f"{_unfinished(table)} is a hosted game that is not over. Add "
                            "--as-host to do this all the same. Its players will be told."
                        )
                    whose = (
                        "every side" if key_of(side) == "truth" else side and table.side_name(side)
                    )
                    text = f"From the command line, the host {f'{deed} {whose}'.strip()}."
                    announce(table, text, to_players=True)
                    log(table, "intervention", text, [])
                yield table


def _unfinished(table: Table) -> str:
    return f"The campaign of {table.name}" if table.game.phase == "over" else table.name


def archive_of(table: Table) -> Archive:
    session, game, setup = table.session, table.game, table.record.match.setup
    entries = [
        (entry, plain(with_names(session, unpack(entry.text))))
        for entry in queries.entries(session, game.id)
    ]
    undone = session.exec(
        select(Turn).where(Turn.game_id == game.id, Turn.undone).order_by(col(Turn.id))
    )
    record: dict[str, JsonValue] = {
        "log": [
            {"turn": entry.turn, "kind": entry.kind, "text": text}
            for entry, text in entries
            if entry.kind != "intervention"
        ],
        "undone": [
            {
                "turn": t.number,
                "revision": t.revision,
                "inputs": inputs_of(t).model_dump(mode="json"),
            }
            for t in undone
        ],
    }
    turns = queries.turns_from(session, game.id)
    upgraded = [t.id for t, after in pairwise(turns) if t.rules_version != after.rules_version]
    return Archive(
        name=game.name,
        setup=setup,
        commitment=game.commitment,
        turns=[
            ArchivedTurn(
                inputs=inputs_of(t),
                rules_version=t.rules_version,
                state_hash=t.state_hash,
                state=result_of(t).state if t.id in upgraded else None,
            )
            for t in turns
        ],
        interventions=[
            Intervention(turn=entry.turn, text=text)
            for entry, text in entries
            if entry.kind == "intervention"
        ],
        record=record,
    )
