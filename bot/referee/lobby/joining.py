"""Opening a game and taking seats in it."""

import secrets
from collections.abc import Sequence
from dataclasses import replace

from sqlmodel import Session

from bot.referee.games.briefings import assignments_button
from bot.referee.games.consent import once_agreed, propose
from bot.referee.games.create import check_room, checked_setup, create_game
from bot.referee.games.endings import declare
from bot.referee.games.seating import check_may_see, give_up, seat_player, take_seat
from bot.referee.lobby.seats import give_newcomer_time
from bot.referee.model.buttons import Join, Start
from bot.referee.model.callers import MAIL, Caller
from bot.referee.model.errors import Refusal, passing_on_refusals
from bot.referee.model.messages import Choice, File, Message, choices
from bot.referee.model.terms import NewGame
from bot.referee.store.backend import Backend, UseCases, enrol
from bot.referee.store.clock import deadline_line
from bot.referee.store.enqueue import announce, said, tell, tell_player, who
from bot.referee.store.open_game import PLAYING, OpenGame
from bot.referee.store.presses import on_press
from bot.referee.store.search import NoGame, Prefer, choosers, within_reach
from bot.referee.store.text_commands import text_command
from bot.referee.turns.resolve import begin, release
from bot.referee.worker.uploads import Examined
from game.core import registry
from game.core.generator.battle import generate
from game.core.generator.request import Request
from game.core.scenario import Scenario
from game.core.view import TRUTH
from storage.games import games_of
from storage.kinds import OutboxState, Phase, ProposalKind, Role
from storage.outbox import items_for_game
from storage.players import player_at
from storage.tables import Player, Side

FINISHED_SHOWN = 5
_ONE_BATTLE = "Give an area for a generated battle, or a scenario, but not both."


class Lobby(UseCases):
    def scenario_choices(self, typed: str) -> list[Choice]:
        """Scenarios for autocomplete, at most 25."""
        return choices((Choice(f"{s.title} ({s.id})", s.id) for s in registry.scenarios()), typed)

    def game_choices(self, caller: Caller, typed: str) -> list[Choice]:
        """The caller's games and those of this place."""
        with self.backend.database.read() as session:
            player = player_at(session, caller.person.door, caller.person.id)
            games = within_reach(session, caller, player)
        games.sort(key=lambda game: (game.phase == Phase.OVER, -game.id))
        return choices((Choice(f"{game.name}: {game.title}", game.name) for game in games), typed)

    def side_choices(self, caller: Caller, typed: str) -> list[Choice]:
        """The sides of the caller's game."""
        with self.backend.read_for(caller, Prefer.HERE) as game:
            return choices((Choice(side.name, side.key) for side in game.sides), typed)

    def open(
        self,
        caller: Caller,
        wanted: NewGame,
        seed: str | None = None,
        scenario: Scenario | None = None,
    ) -> Message:
        """Open a game in the caller's place; its status message carries the join buttons.

        A seed is for demonstrations and tests: no door may let a player choose one. A
        `scenario` read from a file takes the place of the one that `wanted` names.
        """
        if wanted.umpire and (wanted.side or wanted.solo):
            raise Refusal("An umpire sees everything, and so cannot also take a side.")
        if caller.place is None and not wanted.solo:
            raise Refusal("Open the game in a server's channel, where others can join, or go solo.")
        if wanted.battle:
            scenario = self._generate(wanted, wanted.battle, seed)
        own = (
            self._examine(caller, wanted.files, wanted.scenario, scenario) if wanted.files else None
        )
        if wanted.battle and own and "scenario" in own.checked.uploads:
            raise Refusal(_ONE_BATTLE)
        with passing_on_refusals():
            setup = checked_setup(scenario, wanted, seed, own.checked if own else None)
        with self.backend.transaction() as session:
            player = enrol(session, caller.person)
            check_room(session, self.backend.settings, player, caller.place)
            row = create_game(session, self.backend.clock(), player, caller.place, wanted, setup)
            with self.backend.lock_game(session, row.id, player) as game:
                opened = said(game, seat_organiser(game, wanted))
        return own.summary.after(opened.text) if own else opened

    def _generate(self, wanted: NewGame, request: Request, seed: str | None) -> Scenario:
        """Nobody is shown the file, or the seed that would write it again."""
        if wanted.scenario:
            raise Refusal(_ONE_BATTLE)
        own_seed = secrets.token_hex(16) if seed is None else f"{seed}/battle"
        with passing_on_refusals():
            return self.backend.plotters.call(generate, request, own_seed).scenario

    def check(self, caller: Caller, files: Sequence[File], scenario: str | None = None) -> Message:
        """Try a scenario, campaign or data file without opening a game."""
        return self._examine(caller, files, scenario).summary

    def _examine(
        self, caller: Caller, files: Sequence[File], named: str | None, read: Scenario | None = None
    ) -> Examined:
        with passing_on_refusals():
            scenario = read or (registry.scenario(named) if named else None)
        return self.backend.checker.check(caller.person, files, scenario)

    def join(self, caller: Caller, side: str) -> Message:
        """Take a free side, or ask its commander for a captain's seat."""
        with self.backend.write_for(caller, Prefer.HERE) as game:
            return join(game, side)

    @on_press(Join)
    def _join_pressed(self, caller: Caller, pressed: Join) -> Message:
        return self.join(caller, pressed.side)

    # Not by DM, where a mistyped order must not cost a seat: `/game leave` serves there.
    @text_command("leave", mail_only=True)
    def leave(self, caller: Caller) -> Message:
        """Give up a seat."""
        with self.backend.write_for(caller) as game:
            game.must_be_live()
            if game.own_seat is None:
                raise Refusal(f"You have no seat in {game.name}. `/game abandon` closes it.")
            leave(game, stay_organiser=True)
            return said(game, f"You have left {game.name}.")

    @text_command(r"computer (?P<side>[^:]+)")
    def seat_computer(self, caller: Caller, side: str) -> Message:
        """Organiser: give a free side to the computer."""
        with self.backend.write_for(caller, Prefer.HERE) as game:
            game.as_organiser()
            game.must_be_live()
            wanted = game.side(side)
            if wanted not in game.free_sides:
                raise Refusal(f"{game.side_name(wanted.key)} is not free.")
            if not game.manned and len(game.free_sides) == 1:
                raise Refusal("At least one side needs a player.")
            wanted.computer = True
            text = f"The computer plays {game.side_name(wanted.key)}."
            announce(game, text)
            _begin_if_full(game)
            return said(game, text)

    @text_command("start")
    def start(self, caller: Caller) -> Message:
        """Organiser: start a team game. Others start when full."""
        with self.backend.write_for(caller, Prefer.HERE) as game:
            game.as_organiser()
            game.must_be_live()
            if game.is_under_way:
                raise Refusal(f"{game.name} has started already.")
            if free := " and ".join(game.side_name(side.key) for side in game.free_sides):
                raise Refusal(f"Nobody plays {free} yet. `/game computer` fills a side.")
            begin(game)
            return said(game, f"{game.name} has begun.")

    @on_press(Start)
    def _start_pressed(self, caller: Caller, _: Start) -> Message:
        return self.start(caller)

    def games(self, caller: Caller) -> Message:
        """List the caller's games, with buttons to choose the one that their messages go to."""
        with self.backend.database.read() as session:
            player = player_at(session, caller.person.door, caller.person.id)
            return list_games(self.backend, session, player)

    def move(self, caller: Caller) -> Message:
        """Organiser: make the caller's place the game's home."""
        if caller.place is None:
            raise Refusal("Use this in the channel or thread that is to be the game's home.")
        with self.backend.write_for(caller) as game:
            game.as_organiser()
            game.must_be_live()
            row, place = game.row, caller.place
            if game.place == place:
                raise Refusal(f"{game.name} lives here already.")
            if row.server != place.server:
                for side in game.sides:
                    side.room, side.wants_room = None, False
            row.door, row.place, row.server = place.door, place.id, place.server
            row.status_message, row.status_digest, row.place_trouble = None, "", False
            for item in items_for_game(game.session, row.id, OutboxState.WAITING):
                if item.player_id is None:
                    item.door, item.not_before = place.door, game.now
            announce(
                game, f"{who(game.caller_id)} moved the game to a new channel.", to_players=True
            )
            return said(game, f"{game.name} lives here now.")


def join(game: OpenGame, side: str) -> Message:
    game.must_be_live()
    wanted, player = game.side(side), game.player(game.caller_id)
    name = game.side_name(wanted.key)
    if wanted.computer or wanted.resigned:
        raise Refusal(f"The computer plays {name}.")
    if game.row.phase == Phase.LOBBY and wanted.kept_for not in (None, player.id):
        kept = f"{name} is kept for {who(wanted.kept_for or 0)}. `/club open` lists the free seats."
        raise Refusal(said(game, kept).text)
    own = game.own_seat
    if own and own.role in PLAYING and own.side != wanted.key and not own.has_seen:
        if game.crew(wanted.key):
            raise Refusal(f"{name} is taken. To join it as a captain, `/game leave` first.")
        give_up(game, own)
    check_may_see(game, player, wanted.key)
    if game.crew(wanted.key):
        what = f"to join {name} as a captain, and so to see its secrets"
        asked = propose(
            game, ProposalKind.CAPTAIN, what, [wanted], player_id=player.id, side=wanted.key
        )
        return Message(f"{name} has a commander, so you would be a captain. {asked.text}")
    _command(game, wanted)
    return said(game, f"You command {name} in {game.name}. {_what_next(game)}")


def choose(game: OpenGame) -> Message:
    game.player(game.caller_id).chosen_game = game.row.id
    return said(game, f"Your messages now go to {game.name}. `/game list` changes that.")


def list_games(backend: Backend, session: Session, player: Player | None) -> Message:
    games = games_of(session, player.id) if player else []
    if player is None or not games:
        return NoGame().message
    live = [row for row in games if row.phase != Phase.OVER]
    over = [row for row in games if row.phase == Phase.OVER][-FINISHED_SHOWN:]
    lines = []
    for row in (*live, *over):
        game = replace(backend.open_game(session, row.id), caller=player)
        chosen = len(live) > 1 and row.id == player.chosen_game and row.phase != Phase.OVER
        lines.append(_listed(game) + " **Your messages go here.**" * chosen)
    if len(live) < 2:
        return said(game, "\n".join(lines))
    lines.append("Choose the game to which your messages go:")
    return said(game, "\n".join(lines), *choosers(live))


def leave(game: OpenGame, *, stay_organiser: bool) -> None:
    """Take the caller out of a game, and see that it can go on without them."""
    row, seat = game.row, game.own_seat
    if seat is not None:
        if seat.role != Role.SPECTATOR:
            announce(game, f"{who(seat)} has left.", to_players=game.is_under_way)
        give_up(game, seat)
        if seat.role == Role.UMPIRE and row.held:
            release(game, game.history.turn(row.turn))
    if row.phase == Phase.OVER:
        return
    organises = row.organiser_id == game.caller_id
    heirs = [one for one in (game.umpire, *game.players) if one]
    if not heirs and (game.is_under_way or (organises and not stay_organiser)):
        declare(game, "Every player has left.", grade="no result")
    elif organises and heirs and (game.is_under_way or not stay_organiser):
        row.organiser_id = heirs[0].player_id
        announce(game, f"{who(heirs[0])} is the organiser now.")
    if game.is_under_way and seat and seat.role in PLAYING and not game.crew(seat.side):
        name = game.side_name(seat.side)
        announce(game, f"{name} is free to join. The organiser can use `/game computer` instead.")


def seat_organiser(game: OpenGame, wanted: NewGame) -> str:
    player, text = game.player(game.caller_id), f"{game.name} is open."
    if wanted.umpire:
        take_seat(game, player, Role.UMPIRE, None, TRUTH)
        text += " You are its umpire."
    elif wanted.side or wanted.solo:
        own = game.side(wanted.side) if wanted.side else game.sides[0]
        seat_player(game, player, own.key)
        text += f" You command {game.side_name(own.key)}."
    if wanted.solo:
        for side in game.free_sides:
            side.computer = True
        _begin_if_full(game)
    text += f" {_what_next(game)}"
    return text + " The Join buttons are on its status message." * bool(game.free_sides)


def _command(game: OpenGame, side: Side) -> None:
    seat = seat_player(game, game.player(game.caller_id), side.key)
    for kept in game.sides:
        if kept.kept_for == game.caller_id:
            kept.kept_for = None
    if game.is_under_way:
        give_newcomer_time(game)
        text = f"{who(seat)} takes over {game.side_name(side.key)}. {deadline_line(game)}"
        announce(game, text, to_players=True)
    _begin_if_full(game)


@once_agreed(ProposalKind.CAPTAIN)
def _admit_captain(game: OpenGame, player_id: int, side: str) -> None:
    seat = seat_player(game, game.player(player_id), side)
    announce(game, f"{who(seat)} joins {game.side_name(side)} as a {seat.role}.")
    tell_player(game, player_id, f"You are a {seat.role} of {game.side_name(side)}.")
    if seat.role == Role.CAPTAIN:
        crew, text = game.crew(side), f"Give {who(seat)} units with `/team assign`."
        tell(game, crew[:1], text, *assignments_button(game, crew[0]))


def _begin_if_full(game: OpenGame) -> None:
    if game.row.phase == Phase.LOBBY and not game.row.teams and not game.free_sides:
        begin(game)


def _what_next(game: OpenGame) -> str:
    if game.row.phase == Phase.RUNNING and game.player(game.caller_id).door == MAIL:
        return "Your briefing and report come by mail."
    if game.row.phase == Phase.RUNNING:
        return "Your briefing is coming by direct message; `/briefing` and `/report` show it too."
    if game.between_battles:
        return "Your fleet is coming by direct message; `/campaign status` shows it too."
    if game.row.teams:
        return "It starts when the organiser presses Start."
    return "It starts when every side is taken."


def _listed(game: OpenGame) -> str:
    seat, row = game.own_seat, game.row
    part: str = seat.role if seat else "organiser"
    if seat and seat.role in PLAYING:
        part = f"{game.side_name(seat.side)} {part}"
    states = {Phase.LOBBY: "Waiting for players.", Phase.OVER: f"Over. {row.result}"}
    return f"- {game.name}, {part}. {states.get(row.phase) or deadline_line(game)}"
