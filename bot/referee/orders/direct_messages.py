"""Private messages: which game, which turn, and edits."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from hashlib import sha256

from sqlmodel import Session

from bot.referee.lobby.joining import choose, list_games
from bot.referee.model.buttons import Action, ChooseGame, GameAction
from bot.referee.model.callers import Caller, key_of
from bot.referee.model.errors import Refusal, explain
from bot.referee.model.first_steps import HOW_TO_BEGIN
from bot.referee.model.messages import DirectMessage, Inbox, Message
from bot.referee.orders import allotments, intake
from bot.referee.store.backend import UseCases, enrol
from bot.referee.store.enqueue import Draft, said, to_player, to_seat
from bot.referee.store.open_game import OpenGame
from bot.referee.store.outages import TurnedAway
from bot.referee.store.presses import on_press
from bot.referee.store.search import NoGame, Prefer, WhichGame, choosers, find_game
from bot.referee.store.text_commands import command_in, is_order, run_in_game
from bot.referee.worker.drawing import UndrawnMessage, as_one
from storage.games import seats_with_inboxes
from storage.kinds import OutboxKind
from storage.packing import pack, unpack
from storage.players import handled_message, held_messages, mark_handled, player_at
from storage.tables import HandledMessage, Player, Seat

OVERLAP = timedelta(minutes=10)
"""How far before a turn opened a door looks for messages that were on their way then."""

_NAMES_A_GAME = re.compile(r"\s*game:?[ \t]+([^\s:][^:\n]*)(?:\n|$)", re.IGNORECASE)


class UseHeld(GameAction, verb="use"):
    token: str
    rollbacks: int
    turn: int


class DiscardHeld(Action, verb="discard"):
    token: str


class DirectMessages(UseCases):
    def receive(self, dm: DirectMessage) -> None:
        """Handle a new or edited message. Every answer, errors too, goes through the outbox."""
        try:
            answer = self._run_command(dm)
            with self.backend.transaction() as session:
                if (row := _register(session, dm)) and answer:
                    self._reply(session, row, answer)
                elif row:
                    self._answer(session, dm, row)
        except Exception as error:
            # Nothing that the message began has been kept.
            with self.backend.transaction() as session:
                if row := _register(session, dm):
                    self._reply(session, row, explain(error))

    def mark_refused(self, refused: TurnedAway) -> None:
        """A door has refused a DM for a reason of its own, so no outage is to be made up for."""
        with self.backend.database.write() as session:
            player = player_at(session, refused.person.door, refused.person.id)
            if player and refused.message_id:
                mark_handled(session, player.id, refused.message_id, refused.at)

    def inboxes(self, door: str) -> list[Inbox]:
        """The conversations to read before `Service.door_open`."""
        found: dict[int, Inbox] = {}
        with self.backend.database.read() as session:
            for player, seat, game in seats_with_inboxes(session, door):
                # Back to the turn's opening, because any message since may have been edited.
                since = max(seat.taken_at, (game.opened_at or seat.taken_at) - OVERLAP)
                if player.id not in found or since < found[player.id].since:
                    found[player.id] = Inbox(str(player.inbox), since)
        return list(found.values())

    @on_press(UseHeld)
    def _use_pressed(self, caller: Caller, pressed: UseHeld) -> Message:
        with self.backend.write_for(caller) as game:
            game.must_take_orders()
            game.must_be_at((pressed.rollbacks, pressed.turn))
            held = held_messages(game.session, game.caller_id)
            row = next((row for row in held if _token(row) == pressed.token), None)
            if row is None:
                raise Refusal("That message has been dealt with already.")
            text, row.held = unpack(row.held or b""), None
            row.game_id, row.turn = game.row.id, game.row.turn
            answers = intake.take(game, text, row).answers
        return as_one(answers)

    @on_press(ChooseGame)
    def _game_chosen(self, caller: Caller, pressed: ChooseGame) -> Message:
        """One answer settles every recent message that waits on the same question."""
        with self.backend.write_for(caller) as game:
            held = held_messages(game.session, game.caller_id)
            asked = next((row for row in held if _token(row) == pressed.held), None)
            answers = [UndrawnMessage(choose(game))]
            for row in held:
                if asked and row.game_id is None and row.written_at >= asked.written_at - OVERLAP:
                    answers += _read(game, row, unpack(row.held or b""), edited=False)
        return as_one(answers)

    @on_press(DiscardHeld)
    def _discard_pressed(self, caller: Caller, pressed: DiscardHeld) -> Message:
        with self.backend.transaction() as session:
            for row in held_messages(session, enrol(session, caller.person).id):
                if _token(row) == pressed.token:
                    row.held = None
                    return Message("Discarded. None of it was taken.")
        raise Refusal("That message has been dealt with already.")

    def _run_command(self, dm: DirectMessage) -> Message | None:
        """The answer, if the DM is a new `text_command` and could not be meant as an order."""
        command, caller = command_in(dm.text, in_game=False), Caller(dm.person)
        if command is None or command.mail_only or dm.files or _NAMES_A_GAME.match(dm.text):
            return None
        with self.backend.database.read() as session:
            player = player_at(session, dm.person.door, dm.person.id)
            if player and handled_message(session, player.id, dm.id):
                return None
        with suppress(NoGame), self.backend.read_for(caller, Prefer.PLAY) as game:
            if is_order(game, dm.text) or (game.between_battles and not dm.text.startswith("/")):
                return None
            if command.this_turn and game.own_seat and _crossed(game, game.own_seat, dm.sent_at):
                raise Refusal(
                    "That crossed with your latest report, so I have not acted on it. If you "
                    "still mean it, send it again."
                )
        return command.run(self.backend, caller, dm.text)

    def _answer(self, session: Session, dm: DirectMessage, row: HandledMessage) -> None:
        player, caller = session.get_one(Player, row.player_id), Caller(dm.person)
        read = intake.read_message(dm.text, dm.files)
        if read.note:
            self._reply(session, row, Message(read.note))
        text = read.text
        if key_of(text) == "games":
            return self._reply(session, row, list_games(self.backend, session, player))
        if named := _NAMES_A_GAME.match(text):
            caller, text = replace(caller, game=named[1]), text[named.end() :]
        try:
            stays = row.game_id if not named else None
            game_id = stays or find_game(session, caller, player, Prefer.PLAY).id
        except NoGame:
            return self._reply(session, row, HOW_TO_BEGIN)
        except WhichGame as which:
            row.held = pack(text)
            question = "Which game is that for? I will keep to your choice until you change it."
            return self._reply(
                session, row, Message(question, buttons=choosers(which.games, _token(row)))
            )
        if row.game_id not in (None, game_id):
            raise Refusal("An edit cannot move orders to another game. Send a new message.")
        with self.backend.lock_game(session, game_id, player) as game:
            answers = [UndrawnMessage(choose(game))] if named else []
            if text.strip():
                answers += _read(game, row, text, edited=row.turn is not None, sent=dm)
            for answer in answers:
                enqueue_answer(game, answer)

    def _reply(self, session: Session, row: HandledMessage, message: Message) -> None:
        player = session.get_one(Player, row.player_id)
        to_player(session, self.backend.clock(), player, Draft.of(message)).urgent = True


def _register(session: Session, dm: DirectMessage) -> HandledMessage | None:
    """The message's row, or None if this version of it has been dealt with."""
    player = enrol(session, dm.person)
    player.inbox = dm.inbox or player.inbox
    return mark_handled(session, player.id, dm.id, dm.edited_at or dm.sent_at)


def _read(
    game: OpenGame,
    row: HandledMessage,
    text: str,
    *,
    edited: bool,
    sent: DirectMessage | None = None,
) -> list[UndrawnMessage]:
    game_row = game.row
    row.held = None
    if game.between_battles and key_of(text) in ("status", "help", "report", "orders", "briefing"):
        return [allotments.status(game)]
    if not edited and (answer := run_in_game(game, text)):
        return [answer]
    if game.between_battles:
        row.game_id, row.turn = game_row.id, game_row.turn
        return allotments.take(game, text, sent.sent_at if sent else row.written_at).answers
    seat = game.as_player()
    game.must_take_orders()
    if edited and row.turn != game_row.turn:
        raise Refusal(
            f"That message was for turn {row.turn} of {game.name}, so editing it changes "
            f"nothing. Send a new one for turn {game_row.turn}."
        )
    sent_at = sent.sent_at if sent else row.written_at
    if _crossed(game, seat, sent_at) and not edited and key_of(text) != "orders":
        return [UndrawnMessage(ask_if_still_meant(game, row, text))]
    row.game_id, row.turn = game_row.id, game_row.turn
    return intake.take(game, text, row, edited=edited).answers


def _crossed(game: OpenGame, seat: Seat, sent_at: datetime) -> bool:
    """Whether a message was written before its sender's latest report went out."""
    unread = seat.told_at is None or sent_at < seat.told_at
    return unread and bool(game.row.turn > 1 or game.row.rollbacks)


def ask_if_still_meant(game: OpenGame, row: HandledMessage, text: str) -> Message:
    game_row = game.row
    row.held, row.game_id = pack(text), game_row.id
    use = UseHeld(game_row.id, _token(row), *game.moment)
    return said(
        game,
        f"{game.name}: that crossed with your report of turn {game_row.turn - 1}, so **I have not "
        f"taken it**. Read the report first: do you still want it for turn {game_row.turn}?",
        use.button(f"Use for turn {game_row.turn}", "primary"),
        DiscardHeld(_token(row)).button("Discard"),
    )


def enqueue_answer(game: OpenGame, answer: UndrawnMessage) -> None:
    draft = Draft.of(answer.message).model_copy(
        update={"tracks": answer.tracks, "small": answer.small}
    )
    seat = game.own_seat
    if seat is None or (answer.view and answer.view.viewpoint != seat.viewpoint):
        item = to_player(game.session, game.now, game.player(game.caller_id), draft)
    elif answer.view:
        item = to_seat(game, seat, draft, OutboxKind.RECEIPT, game.history.turn(answer.view.turn))
    else:
        item = to_seat(game, seat, draft)
    item.urgent = True


def _token(row: HandledMessage) -> str:
    """Not the row's id, from which a player could count the enemy's messages."""
    return "x" + sha256(row.key.encode()).hexdigest()[:12]
