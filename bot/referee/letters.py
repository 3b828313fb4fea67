"""Private messages: which game, which turn, and edits."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta
from hashlib import sha256

from sqlmodel import Session, col, select

from bot.referee import deadlines, intake, intel, reference, workings
from bot.referee.campaigns import allotting
from bot.referee.dispatches import Dispatch, as_one
from bot.referee.errors import Refusal, explain
from bot.referee.finding import NoGame, WhichGame, choosers, find_game
from bot.referee.lobby import choose, list_games
from bot.referee.messages import Inbox, Letter, Message, button
from bot.referee.office import UseCases, enrol, person_of
from bot.referee.people import Caller, key_of
from bot.referee.posts import Draft, said, to_player, to_seat
from bot.referee.table import Table
from storage import queries, tables
from storage.packing import pack, unpack

OVERLAP = timedelta(minutes=10)
"""How far before a turn opened a door looks for letters that were on their way then."""

_COMMANDS: dict[str, Callable[..., Dispatch]] = {
    r"(?:help|\?)(?:\s+([^:]{1,40}))?": intel.help_,
    r"status": intel.status,
    r"(?:report|resend)(?:\s+(\d{1,6}))?": lambda table, n: intel.report(table, n and int(n)),
    r"plot": intel.plot,
    r"campaign(?: status)?": allotting.status,
    r"briefing": intel.briefing,
    r"extend(?:\s+(?:by\s+)?(\d.{0,30}))?": lambda table, by: Dispatch(
        deadlines.extend(table, by or "24h")
    ),
    r"rule +([^:\n]{1,200})": lambda table, query: Dispatch(
        reference.rule(reference.desk_at(table), query)
    ),
    r"why +\(?(\d{1,6})\)?(?: +turn +(\d{1,6}))?\??": lambda table, number, turn: Dispatch(
        workings.why(table, number, turn and int(turn))
    ),
    r"odds +([^:\n]{1,80}?) +(?:against|vs?\.?) +([^:\n]{1,80}?)": lambda table, unit, track: (
        Dispatch(workings.chances_at(table, unit, track))
    ),
}
"""What a whole letter can say instead of orders."""


class Letters(UseCases):
    def receive(self, letter: Letter) -> None:
        """Handle a new or edited letter. Every answer, errors too, goes through the outbox."""
        try:
            with self.office.transaction() as session:
                if row := _register(session, letter):
                    self._answer(session, letter, row)
        except Exception as error:
            # Nothing that the letter began has been kept.
            with self.office.transaction() as session:
                if row := _register(session, letter):
                    self._reply(session, row, explain(error))

    def inboxes(self, door: str) -> list[Inbox]:
        """The conversations to read before `Service.door_open`."""
        found: dict[int, Inbox] = {}
        with self.office.database.read() as session:
            for player, seat, game in queries.seats_with_inboxes(session, door):
                # Back to the turn's opening, because any letter since may have been edited.
                since = max(seat.taken_at, (game.opened_at or seat.taken_at) - OVERLAP)
                if player.id not in found or since < found[player.id].since:
                    found[player.id] = Inbox(person_of(player), str(player.inbox), since)
        return list(found.values())

    def take_held(
        self, caller: Caller, token: str, moment: tuple[int, int] | None = None
    ) -> Message:
        """Take a letter that was asked about: in the game named, and for the turn if given."""
        with self.office.writing(caller) as table:
            held = _held(table.session, table.caller_id)
            asked = [row for row in held if _token(row) == token]
            if moment:
                table.must_take_orders()
                table.must_be_at(moment)
                if not asked:
                    raise Refusal("That message has been dealt with already.")
                text, asked[0].held = unpack(asked[0].held or b""), None
                asked[0].game_id, asked[0].turn = table.game.id, table.game.turn
                answers = intake.take(table, text, asked[0]).answers
            else:
                # One answer settles every recent letter that waits on the same question.
                since = asked[0].written_at - OVERLAP if asked else table.now
                answers = [Dispatch(choose(table))]
                for row in held:
                    if asked and row.game_id is None and row.written_at >= since:
                        answers += _read(table, row, unpack(row.held or b""), edited=False)
        return as_one(answers)

    def discard_held(self, caller: Caller, token: str) -> Message:
        with self.office.transaction() as session:
            for row in _held(session, enrol(session, caller.person).id):
                if _token(row) == token:
                    row.held = None
                    return Message("Discarded. None of it was taken.")
        raise Refusal("That message has been dealt with already.")

    def _answer(self, session: Session, letter: Letter, row: tables.Letter) -> None:
        player, caller = session.get_one(tables.Player, row.player_id), Caller(letter.person)
        text = intake.text_of(letter.text, letter.files)
        if key_of(text) == "games":
            return self._reply(session, row, list_games(self.office, session, player))
        if named := re.match(r"\s*game:?[ \t]+([^\s:][^:\n]*)(?:\n|$)", text, re.IGNORECASE):
            caller, text = replace(caller, game=named[1]), text[named.end() :]
        try:
            stays = row.game_id if not named else None
            game_id = stays or find_game(session, caller, player, "play").id
        except NoGame:
            return self._reply(session, row, Message(intel.HOW_TO_BEGIN))
        except WhichGame as which:
            row.held = pack(text)
            question = "Which game is that for? I will keep to your choice until you change it."
            return self._reply(
                session, row, Message(question, buttons=choosers(which.games, _token(row)))
            )
        if row.game_id not in (None, game_id):
            raise Refusal("An edit cannot move orders to another game. Send a new message.")
        with self.office.sitting(session, game_id, player) as table:
            answers = [Dispatch(choose(table))] if named else []
            if text.strip():
                answers += _read(table, row, text, edited=row.turn is not None, sent=letter)
            for answer in answers:
                post_answer(table, answer)

    def _reply(self, session: Session, row: tables.Letter, message: Message) -> None:
        player = session.get_one(tables.Player, row.player_id)
        to_player(session, self.office.clock(), player, Draft.of(message)).urgent = True


def _register(session: Session, letter: Letter) -> tables.Letter | None:
    """The letter's row, or None if this version of it has been dealt with."""
    player = enrol(session, letter.person)
    player.inbox = letter.inbox or player.inbox
    written_at = letter.edited_at or letter.sent_at
    row = queries.letter_keyed(session, player.id, letter.id)
    if row and row.written_at >= written_at:
        return None
    row = row or tables.Letter(player_id=player.id, key=letter.id, written_at=written_at)
    row.written_at = written_at
    session.add(row)
    session.flush()
    return row


def command_in(table: Table, text: str) -> Dispatch | None:
    """The answer, if the whole text is a command."""
    for pattern, command in _COMMANDS.items():
        if found := re.fullmatch(rf"\s*/?{pattern}[\s.!]*", text, re.IGNORECASE):
            return command(table, *found.groups())
    return None


def _read(
    table: Table, row: tables.Letter, text: str, *, edited: bool, sent: Letter | None = None
) -> list[Dispatch]:
    game = table.game
    row.held = None
    if table.between_battles and key_of(text) in ("status", "help", "report", "orders", "briefing"):
        return [allotting.status(table)]
    if not edited and (answer := command_in(table, text)):
        return [answer]
    if table.between_battles:
        row.game_id, row.turn = game.id, game.turn
        return allotting.take(table, text, sent.sent_at if sent else row.written_at).answers
    seat = table.as_player()
    table.must_take_orders()
    if edited and row.turn != game.turn:
        raise Refusal(
            f"That message was for turn {row.turn} of {table.name}, so editing it changes "
            f"nothing. Send a new one for turn {game.turn}."
        )
    sent_at = sent.sent_at if sent else row.written_at
    unread = seat.told_at is None or sent_at < seat.told_at
    if unread and not edited and (game.turn > 1 or game.rollbacks) and key_of(text) != "orders":
        return [Dispatch(ask_if_still_meant(table, row, text))]
    row.game_id, row.turn = game.id, game.turn
    return intake.take(table, text, row, edited=edited).answers


def ask_if_still_meant(table: Table, row: tables.Letter, text: str) -> Message:
    game = table.game
    row.held, row.game_id = pack(text), game.id
    use = ("use", game.id, _token(row), game.rollbacks, game.turn)
    return said(
        table,
        f"{table.name}: that crossed with your report of turn {game.turn - 1}, so **I have not "
        f"taken it**. Read the report first: do you still want it for turn {game.turn}?",
        button(f"Use for turn {game.turn}", *use, style="primary"),
        button("Discard", "discard", _token(row)),
    )


def post_answer(table: Table, answer: Dispatch) -> None:
    draft = Draft.of(answer.message).model_copy(
        update={"tracks": answer.tracks, "small": answer.small}
    )
    seat = table.own_seat
    if seat is None or (answer.view and answer.view.viewpoint != seat.viewpoint):
        post = to_player(table.session, table.now, table.player(table.caller_id), draft)
    elif answer.view:
        post = to_seat(table, seat, draft, "receipt", table.record.turn(answer.view.turn))
    else:
        post = to_seat(table, seat, draft)
    post.urgent = True


def _held(session: Session, player_id: int) -> list[tables.Letter]:
    letter = tables.Letter
    query = select(letter).where(letter.player_id == player_id, col(letter.held).is_not(None))
    return list(session.exec(query.order_by(col(letter.id))))


def _token(row: tables.Letter) -> str:
    """Not the row's id, from which a player could count the enemy's letters."""
    return "x" + sha256(row.key.encode()).hexdigest()[:12]
