"""People and places that go away."""

import secrets

from sqlmodel import Session, col, delete, select, update

from bot.referee.lobby import leave
from bot.referee.messages import Message, button
from bot.referee.office import UseCases
from bot.referee.people import Caller, Place
from bot.referee.posts import log, tell_player
from bot.referee.seating import fingerprint
from bot.referee.table import Table
from storage import queries
from storage.packing import pack
from storage.tables import Entry, Game, Letter, Player, Post, Seat, Submission

FORGOTTEN = "forgotten"


class Hosting(UseCases):
    def place_gone(self, place: Place) -> None:
        """A channel or thread was deleted."""
        with self.office.database.read() as session:
            games = queries.games_in(session, place.door, place.id)
        self._lose_places([game.id for game in games])

    def server_gone(self, door: str, server: str) -> None:
        """The bot was removed from a server."""
        with self.office.database.read() as session:
            games = session.exec(select(Game.id).where(Game.door == door, Game.server == server))
            game_ids = list(games)
        self._lose_places(game_ids)

    def forget(self, caller: Caller, sure: bool = False) -> Message:
        """Remove the caller's personal data, after a confirming button."""
        if not sure:
            return Message(
                "This takes you out of every game and erases your name, your id, your settings "
                "and your signals and requests in the logs. Orders stay in each game's record "
                "with no name on them, and messages already sent stay where they are. Until a "
                "game ends it keeps a one-way mark, so that you cannot come back on another side.",
                buttons=(button("Forget me", "forget", style="danger"),),
            )
        with self.office.transaction() as session:
            if player := queries.player_at(session, caller.person.door, caller.person.id):
                self._erase(session, player)
        return Message("Done. I no longer know who you are.")

    def _lose_places(self, game_ids: list[int]) -> None:
        for game_id in game_ids:
            with self.office.keeping(game_id) as table:
                lose_place(table)

    def _erase(self, session: Session, player: Player) -> None:
        seats = session.exec(select(Seat).where(Seat.player_id == player.id)).all()
        organised = [game.id for game in queries.games_of(session, player.id)]
        player.name = "a former player"
        for game_id in sorted({*organised, *(seat.game_id for seat in seats)}):
            with self.office.sitting(session, game_id, player) as table:
                _withdraw(table, player)
        seat_ids = [seat.id for seat in seats]
        letters = select(Letter.id).where(Letter.player_id == player.id)
        for statement in (
            update(Entry)
            .where(col(Entry.seat_id).in_(seat_ids), col(Entry.kind).in_(("signal", "request")))
            .values(text=pack("(erased)")),
            update(Submission).where(col(Submission.letter_id).in_(letters)).values(letter_id=None),
            delete(Letter).where(col(Letter.player_id) == player.id),
            update(Post)
            .where(col(Post.player_id) == player.id)
            .values(state="cancelled", content=b"", message_id=None),
        ):
            session.exec(statement)
        player.door, player.address = FORGOTTEN, secrets.token_hex(8)
        player.inbox = player.chosen_game = player.reminders_minutes = None


def _withdraw(table: Table, player: Player) -> None:
    if table.game.phase == "over":
        return
    for proposal in queries.open_proposals(table.session, table.game.id):
        if player.id in (proposal.proposer_id, proposal.terms["terms"].get("player_id")):
            proposal.open = False
    for seat in table.every_seat:
        if seat.player_id == player.id:
            seat.away_from = seat.away_until = None
            seat.fingerprint = fingerprint(table, player) if seat.has_seen else None
    leave(table, keep_house=False)


def lose_place(table: Table) -> None:
    """The game goes on in private."""
    game = table.game
    if game.place is None:
        return
    game.place = game.status_message = None
    game.status_digest = ""
    for side in table.sides:
        side.room, side.wants_room = None, False
    if game.phase != "over":
        text = (
            "I can no longer reach this game's channel. Play goes on in private, and the "
            "organiser can give it a new home with `/game move`."
        )
        log(table, "notice", text)
        for player_id in sorted({game.organiser_id, *(seat.player_id for seat in table.players)}):
            tell_player(table, player_id, text)
