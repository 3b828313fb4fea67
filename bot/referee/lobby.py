"""Opening a game and taking seats in it."""

from collections.abc import Sequence
from dataclasses import replace

from sqlmodel import Session

from bot.referee.consent import once_agreed, propose
from bot.referee.endings import declare
from bot.referee.errors import Refusal, passing_on_refusals
from bot.referee.finding import NoGame, choosers, within_reach
from bot.referee.messages import Choice, File, Message, choices, literal
from bot.referee.office import Office, UseCases, enrol
from bot.referee.opening import check_room, checked_setup, create_game
from bot.referee.people import MAIL, Caller
from bot.referee.posts import announce, said, tell, tell_player, who
from bot.referee.seating import check_may_see, give_up, seat_player, take_seat
from bot.referee.seats import give_time
from bot.referee.table import PLAYING, Table
from bot.referee.terms import NewGame
from bot.referee.timekeeping import deadline_line
from bot.referee.turns import begin, release
from bot.referee.uploads import check_files
from game.core import registry
from game.core.scenario import Scenario
from game.core.view import TRUTH
from storage import queries
from storage.tables import Player, Side

FINISHED_SHOWN = 5


class Lobby(UseCases):
    def scenario_choices(self, typed: str) -> list[Choice]:
        """Scenarios for autocomplete, at most 25."""
        return choices((Choice(f"{s.title} ({s.id})", s.id) for s in registry.scenarios()), typed)

    def scenarios(self) -> Message:
        """The scenario list."""
        lines = ["Open one with `/game new`, or learn with `/tutorial`."]
        for scenario in registry.scenarios():
            facts = "; ".join(
                fact.rstrip(".") for fact in (scenario.length, scenario.balance) if fact
            )
            lines.append(
                f"- **{literal(scenario.title)}** `{scenario.id}` {literal(facts)}".strip()
            )
        return Message("\n".join(lines)).fitted()

    def game_choices(self, caller: Caller, typed: str) -> list[Choice]:
        """The caller's games and those of this place."""
        with self.office.database.read() as session:
            player = queries.player_at(session, caller.person.door, caller.person.id)
            games = within_reach(session, caller, player)
        games.sort(key=lambda game: (game.phase == "over", -game.id))
        return choices((Choice(f"{game.name}: {game.title}", game.name) for game in games), typed)

    def side_choices(self, caller: Caller, typed: str) -> list[Choice]:
        """The sides of the caller's game."""
        with self.office.reading(caller, "here") as table:
            return choices((Choice(side.name, side.key) for side in table.sides), typed)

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
        with passing_on_refusals():
            setup = checked_setup(scenario, wanted, seed)
        own = check_files(wanted.files, wanted.scenario) if wanted.files else None
        with self.office.transaction() as session:
            player = enrol(session, caller.person)
            check_room(session, self.office.settings, player, caller.place)
            game = create_game(session, self.office.clock(), player, caller.place, wanted, setup)
            with self.office.sitting(session, game.id, player) as table:
                opened = said(table, seat_organiser(table, wanted))
        return replace(own, text=f"{opened.text}\n{own.text}") if own else opened

    def check(self, _: Caller, files: Sequence[File], scenario: str | None = None) -> Message:
        """Try a scenario or data file without opening a game."""
        return check_files(files, scenario)

    def join(self, caller: Caller, side: str) -> Message:
        """Take a free side, or ask its commander for a captain's seat."""
        with self.office.writing(caller, "here") as table:
            return join(table, side)

    def leave(self, caller: Caller) -> Message:
        """Give up a seat."""
        with self.office.writing(caller) as table:
            table.must_be_live()
            if table.own_seat is None:
                raise Refusal(f"You have no seat in {table.name}. `/game abandon` closes it.")
            leave(table, keep_house=True)
            return said(table, f"You have left {table.name}.")

    def seat_computer(self, caller: Caller, side: str) -> Message:
        """Organiser: give a free side to the computer."""
        with self.office.writing(caller, "here") as table:
            table.as_organiser()
            table.must_be_live()
            wanted = table.side(side)
            if wanted not in table.free_sides:
                raise Refusal(f"{table.side_name(wanted.key)} is not free.")
            if not table.manned and len(table.free_sides) == 1:
                raise Refusal("At least one side needs a player.")
            wanted.computer = True
            table.game.version += 1
            text = f"The computer plays {table.side_name(wanted.key)}."
            announce(table, text)
            _begin_if_full(table)
            return said(table, text)

    def start(self, caller: Caller) -> Message:
        """Organiser: start a team game. Others start when full."""
        with self.office.writing(caller, "here") as table:
            table.as_organiser()
            table.must_be_live()
            if table.is_under_way:
                raise Refusal(f"{table.name} has started already.")
            if free := " and ".join(table.side_name(side.key) for side in table.free_sides):
                raise Refusal(f"Nobody plays {free} yet. `/game computer` fills a side.")
            begin(table)
            return said(table, f"{table.name} has begun.")

    def games(self, caller: Caller) -> Message:
        """List the caller's games, with buttons to choose the one that their messages go to."""
        with self.office.database.read() as session:
            player = queries.player_at(session, caller.person.door, caller.person.id)
            return list_games(self.office, session, player)

    def move(self, caller: Caller) -> Message:
        """Organiser: make the caller's place the game's home."""
        if caller.place is None:
            raise Refusal("Use this in the channel or thread that is to be the game's home.")
        with self.office.writing(caller) as table:
            table.as_organiser()
            table.must_be_live()
            game, place = table.game, caller.place
            if table.place == place:
                raise Refusal(f"{table.name} lives here already.")
            if game.server != place.server:
                for side in table.sides:
                    side.room, side.wants_room = None, False
            game.door, game.place, game.server = place.door, place.id, place.server
            game.status_message, game.status_digest, game.place_trouble = None, "", False
            for post in queries.posts(table.session, game.id, "waiting"):
                if post.player_id is None:
                    post.door, post.not_before = place.door, table.now
            announce(
                table, f"{who(table.caller_id)} moved the game to a new channel.", to_players=True
            )
            return said(table, f"{table.name} lives here now.")

    def tutorial(self, caller: Caller) -> Message:
        """Start the solo teaching battle. It is played in private."""
        scenario = next((one for one in registry.scenarios() if one.tutorial), None)
        if scenario is None:
            raise Refusal("No tutorial is installed. Try `/game new` with `solo`.")
        with self.office.database.read() as session:
            player = queries.player_at(session, caller.person.door, caller.person.id)
            games = queries.games_of(session, player.id) if player else []
        for game in games:
            if (game.scenario, game.phase, game.place) == (scenario.id, "running", None):
                return Message(
                    f"Your tutorial **{literal(game.name)}** is still going. `/report` shows where "
                    "you are, and `/game abandon` lets you start afresh."
                )
        wanted = NewGame(scenario.id, deadline="none", solo=True)
        return self.open(Caller(caller.person), wanted)

    def choose(self, caller: Caller) -> Message:
        """Make the game named the one to which the caller's messages go."""
        with self.office.writing(caller) as table:
            return choose(table)


def join(table: Table, side: str) -> Message:
    table.must_be_live()
    wanted, player = table.side(side), table.player(table.caller_id)
    name = table.side_name(wanted.key)
    if wanted.computer or wanted.resigned:
        raise Refusal(f"The computer plays {name}.")
    own = table.own_seat
    if own and own.role in PLAYING and own.side != wanted.key and not own.has_seen:
        if table.crew(wanted.key):
            raise Refusal(f"{name} is taken. To join it as a captain, `/game leave` first.")
        give_up(table, own)
    check_may_see(table, player, wanted.key)
    if table.crew(wanted.key):
        what = f"to join {name} as a captain, and so to see its secrets"
        asked = propose(table, "captain", what, [wanted], player_id=player.id, side=wanted.key)
        return Message(f"{name} has a commander, so you would be a captain. {asked.text}")
    _command(table, wanted)
    return said(table, f"You command {name} in {table.name}. {_what_next(table)}")


def choose(table: Table) -> Message:
    table.player(table.caller_id).chosen_game = table.game.id
    return said(table, f"Your messages now go to {table.name}. `/game list` changes that.")


def list_games(office: Office, session: Session, player: Player | None) -> Message:
    games = queries.games_of(session, player.id) if player else []
    if player is None or not games:
        return NoGame().message
    live = [game for game in games if game.phase != "over"]
    over = [game for game in games if game.phase == "over"][-FINISHED_SHOWN:]
    lines = []
    for game in (*live, *over):
        table = replace(office.table(session, game.id), caller=player)
        chosen = len(live) > 1 and game.id == player.chosen_game and game.phase != "over"
        lines.append(_listed(table) + " **Your messages go here.**" * chosen)
    if len(live) < 2:
        return said(table, "\n".join(lines))
    lines.append("Choose the game to which your messages go:")
    return said(table, "\n".join(lines), *choosers(live))


def leave(table: Table, *, keep_house: bool) -> None:
    """Take the caller out of a game, and see that it can go on without them."""
    game, seat = table.game, table.own_seat
    if seat is not None:
        if seat.role != "spectator":
            announce(table, f"{who(seat)} has left.", to_players=table.is_under_way)
        give_up(table, seat)
        if seat.role == "umpire" and game.held:
            release(table, table.record.turn(game.turn))
    if game.phase == "over":
        return
    organises = game.organiser_id == table.caller_id
    heirs = [one for one in (table.umpire, *table.players) if one]
    if not heirs and (table.is_under_way or (organises and not keep_house)):
        declare(table, "Every player has left.", grade="no result")
    elif organises and heirs and (table.is_under_way or not keep_house):
        game.organiser_id = heirs[0].player_id
        announce(table, f"{who(heirs[0])} is the organiser now.")
    if table.is_under_way and seat and seat.role in PLAYING and not table.crew(seat.side):
        name = table.side_name(seat.side)
        announce(table, f"{name} is free to join. The organiser can use `/game computer` instead.")


def seat_organiser(table: Table, wanted: NewGame) -> str:
    player, text = table.player(table.caller_id), f"{table.name} is open."
    if wanted.umpire:
        take_seat(table, player, "umpire", None, TRUTH)
        text += " You are its umpire."
    elif wanted.side or wanted.solo:
        own = table.side(wanted.side) if wanted.side else table.sides[0]
        seat_player(table, player, own.key)
        text += f" You command {table.side_name(own.key)}."
    if wanted.solo:
        for side in table.free_sides:
            side.computer = True
        _begin_if_full(table)
    text += f" {_what_next(table)}"
    return text + " The Join buttons are on its status message." * bool(table.free_sides)


def _command(table: Table, side: Side) -> None:
    seat = seat_player(table, table.player(table.caller_id), side.key)
    if table.is_under_way:
        give_time(table)
        text = f"{who(seat)} takes over {table.side_name(side.key)}. {deadline_line(table)}"
        announce(table, text, to_players=True)
    _begin_if_full(table)


@once_agreed("captain")
def _admit_captain(table: Table, player_id: int, side: str) -> None:
    seat = seat_player(table, table.player(player_id), side)
    announce(table, f"{who(seat)} joins {table.side_name(side)} as a {seat.role}.")
    tell_player(table, player_id, f"You are a {seat.role} of {table.side_name(side)}.")
    if seat.role == "captain":
        tell(table, table.crew(side)[:1], f"Give {who(seat)} units with `/team assign`.")


def _begin_if_full(table: Table) -> None:
    if table.game.phase == "lobby" and not table.game.teams and not table.free_sides:
        begin(table)


def _what_next(table: Table) -> str:
    if table.game.phase == "running" and table.player(table.caller_id).door == MAIL:
        return "Your briefing and report come by mail."
    if table.game.phase == "running":
        return "Your briefing is coming by direct message; `/briefing` and `/report` show it too."
    if table.between_battles:
        return "Your fleet is coming by direct message; `/campaign status` shows it too."
    if table.game.teams:
        return "It starts when the organiser presses Start."
    return "It starts when every side is taken."


def _listed(table: Table) -> str:
    seat, game = table.own_seat, table.game
    part = seat.role if seat else "organiser"
    if seat and seat.role in PLAYING:
        part = f"{table.side_name(seat.side)} {part}"
    states = {"lobby": "Waiting for players.", "over": f"Over. {game.result}"}
    return f"- {table.name}, {part}. {states.get(game.phase) or deadline_line(table)}"
