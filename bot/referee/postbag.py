"""Mail that has come in: whose it is, whether it is still meant, and its answer.

Every answer goes to the address that was invited, whoever wrote.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from functools import partial
from hashlib import sha256
from typing import TYPE_CHECKING

from sqlalchemy.exc import OperationalError
from sqlmodel import col, delete, select

from bot.referee import intake, letters, lobby
from bot.referee.dispatches import Dispatch
from bot.referee.envelopes import mail_numbered
from bot.referee.errors import Refusal, explain, quoted
from bot.referee.finding import NoGame
from bot.referee.invitations import NEW_KEY, address_of, invitation_to, part_of
from bot.referee.local import HOST
from bot.referee.mail import KEY, Mail
from bot.referee.mail_commands import HELP, button_in, command_in, depends_on_the_turn
from bot.referee.messages import Message, literal
from bot.referee.office import UseCases, person_of
from bot.referee.people import MAIL, Caller, key_of
from bot.referee.posts import announce, said, tell_player, who
from bot.referee.table import Table
from game.core.orders.sheet import Sheet
from renders.markup import one_line
from storage import queries
from storage.mail import Invitation, MailFolder, MailKey, MailOut
from storage.tables import Letter

if TYPE_CHECKING:
    from bot.referee.referee import Referee

Work = Callable[[Table, Letter], list[Dispatch]]
"""What a mail does, inside the transaction that marks it as handled."""

_YES = re.compile(r"(i-)?(accept|accepted|yes|join|ok|okay)(-|$)")
_NO = re.compile(r"(i-)?(decline|declined|no|stop|unsubscribe)(-thanks|-thank-you)?$")
_NO_SEAT = "You have no seat in this game, so nothing in that mail was taken."


class Postbag(UseCases):
    def __init__(self, referee: "Referee") -> None:
        super().__init__(referee.office)
        self._referee = referee

    def receive(self, mail: Mail) -> bool:
        """Whether it was a player's. If this raises, hand the same mail in again later."""
        with self.office.database.read() as session:
            key = session.exec(select(MailKey).where(MailKey.key == mail.key)).first()
            if key is None or mail.automatic:
                return False
            invitation = invitation_to(session, key.player_id)
            table = self.office.table(session, invitation.game_id)
            table.caller = table.player(key.player_id)
            if queries.letter_keyed(session, key.player_id, mail.id):
                return True
            is_stale = _is_stale(table, mail)
            answered = mail_numbered(session, key.player_id, mail.answers)
        try:
            if key.revoked:
                raise Refusal(f"A mail came with your old key, and I took none of it. {NEW_KEY}")
            buttons = answered.buttons if answered else {}
            work = self._work(table, invitation, mail, buttons, is_stale=is_stale)
            self._commit(invitation, mail, work)
        except OperationalError:
            raise  # the database is in trouble, not the mail, which is still in the mailbox
        except Exception as error:
            answer = Message(_NO_SEAT) if isinstance(error, NoGame) else explain(error)
            self._commit(invitation, mail, _answering(answer))
        return True

    def read_up_to(self, folder: str, validity: int) -> int:
        """The last message handled in a folder of the mailbox, or 0."""
        with self.office.database.read() as session:
            row = session.exec(select(MailFolder).where(MailFolder.name == folder)).first()
            return int(row.last_uid) if row and row.validity == str(validity) else 0

    def mark_read(self, folder: str, validity: int, uid: int) -> None:
        with self.office.database.write() as session:
            session.exec(delete(MailFolder).where(col(MailFolder.name) == folder))
            session.add(MailFolder(name=folder, validity=str(validity), last_uid=str(uid)))

    def _work(
        self,
        table: Table,
        invitation: Invitation,
        mail: Mail,
        buttons: dict[str, str],
        *,
        is_stale: bool,
    ) -> Work:
        """Commands run here, in transactions of their own. Orders wait for the mail's."""
        assert table.caller
        caller = Caller(person_of(table.caller))
        if mail.fault:
            raise Refusal(f"{literal(mail.fault)} None of it was taken.")
        if invitation.state in ("declined", "withdrawn"):
            raise Refusal(f"That invitation was {invitation.state}.")
        if mail.unsent and not (mail.text or mail.files):
            raise Refusal("Nothing was sent.")
        text = KEY.sub("(key)", intake.text_of(mail.text, mail.files))
        text = re.sub(str(mail.key), "(key)", text, flags=re.IGNORECASE)
        if invitation.state == "open":
            return self._answer_invitation(invitation, mail, text)
        if action := button_in(text, buttons):
            if action not in ("accept", "decline"):
                return _answering(self._referee.press(caller, action))
            raise Refusal("You have accepted already. `leave` gives up the seat.")
        if (command := command_in(text)) and not self._is_order(invitation, text):
            if is_stale and depends_on_the_turn(text):
                raise Refusal(
                    "That answers a mail of an earlier turn, so I have not acted on it. If you "
                    "still mean it, send it again in reply to this one."
                )
            return _answering(command(self._referee, caller))
        return partial(_take_orders, mail, text)

    def _is_order(self, invitation: Invitation, text: str) -> bool:
        """A ruleset may have a verb such as `resume` or `leave`. With a slash it is the command."""
        with suppress(Refusal), self.office.looking_at(invitation.game_id) as table:
            table.caller = table.player(invitation.player_id)
            return not text.startswith("/") and bool(_read(table, text).accepted)
        return False

    def _answer_invitation(self, invitation: Invitation, mail: Mail, text: str) -> Work:
        word = key_of(text.strip().splitlines()[0])
        if _NO.match(word):
            return _decline
        if not _YES.match(word):
            raise Refusal("Reply `accept` to take the seat, or `decline`. Orders come after that.")
        with self.office.keeping(invitation.game_id) as table:
            player = table.player(invitation.player_id)
            name = one_line(KEY.sub("", mail.name)).partition("@")[0][:40]
            player.name = name or address_of(player).partition("@")[0][:40]
            inviter = Caller(person_of(table.player(invitation.inviter_id)), game=table.game.name)
            old = invitation.replaces_id and person_of(table.player(invitation.replaces_id))
            if inviter.person == HOST:  # who has since handed the game to its players
                inviter = replace(inviter, person=person_of(table.player(table.game.organiser_id)))
            is_seated = table.seat_of(player.id) is not None
        # These act for the inviter, so that they need the same consent as on Discord.
        outcome = None
        if is_seated:
            outcome = Message("You have your seat.")
        elif old:
            outcome = self._referee.seats.substitute(inviter, old, person_of(player))
        elif invitation.side is None:
            outcome = self._referee.umpire.appoint(inviter, person_of(player))
        return partial(_accept, outcome)

    def _commit(self, invitation: Invitation, mail: Mail, work: Work) -> None:
        with (
            self.office.transaction() as session,
            self.office.sitting(session, invitation.game_id) as table,
        ):
            table.caller = player = table.player(invitation.player_id)
            if player.door != MAIL:  # they have asked to be forgotten
                for kind in (MailKey, MailOut, Invitation):
                    session.exec(delete(kind).where(col(kind.player_id) == player.id))
                return
            row = Letter(player_id=player.id, key=mail.id, written_at=table.now)
            session.add(row)
            session.flush()
            notes = _note_sender(table, mail) + mail.notes
            first, *rest = work(table, row)
            if notes:
                first = replace(first, message=first.message.after("\n".join(notes)))
            for answer in (first, *rest):
                letters.post_answer(table, answer)


def _answering(message: Message) -> Work:
    return lambda _table, _row: [Dispatch(message)]


def _note_sender(table: Table, mail: Mail) -> list[str]:
    """Learn the writer's zone, and say once if the key has been used from somewhere new."""
    invitation = invitation_to(table.session, table.caller_id)
    # Some servers rewrite every date into UTC, which says nothing about the writer.
    if mail.written_at and (offset := mail.written_at.utcoffset()):
        invitation.utc_offset_minutes = offset // timedelta(minutes=1)
    mark = sha256(f"{mail.key} {mail.sender}".encode(errors="replace")).hexdigest()[:16]
    if mail.sender == address_of(table.player(table.caller_id)) or mark in invitation.senders:
        return []
    invitation.senders = [*invitation.senders[-9:], mark]
    return [
        f"**Your key was used from {quoted(mail.sender)}.** If that is not you, reply `new key`, "
        "then check `orders`."
    ]


def _accept(outcome: Message | None, table: Table, _: Letter) -> list[Dispatch]:
    invitation = invitation_to(table.session, table.caller_id)
    outcome = outcome or lobby.join(table, str(invitation.side))
    invitation.state = "accepted"
    seated = table.own_seat is not None
    text = outcome.text
    if seated:
        tell_player(table, invitation.inviter_id, f"{who(table.caller_id)} has accepted by mail.")
    if seated and person_of(table.player(table.game.organiser_id)) == HOST:
        table.game.organiser_id = table.caller_id
        announce(table, f"{who(table.caller_id)} is the organiser.")
        text += " You are its organiser."
    zone = "Times follow the clock of your mails, unless you reply `timezone` and your city."
    return [Dispatch(said(table, f"{text}\n\n{zone} `help` lists all that you can write."))]


def _decline(table: Table, _: Letter) -> list[Dispatch]:
    invitation = invitation_to(table.session, table.caller_id)
    invitation.state = "declined"
    text = f"Your invitation by mail for {part_of(table, invitation)} was declined."
    tell_player(table, invitation.inviter_id, text)
    return [Dispatch(Message("Declined. I will not write to you about this game again."))]


def _is_stale(table: Table, mail: Mail) -> bool:
    """Whether it was written without the latest report. Its date is the last resort."""
    game, seat = table.game, table.own_seat
    if seat is None or not (game.turn > 1 or game.rollbacks):
        return False
    if seat.told_at is None:
        return True
    answered, latest = (
        mail_numbered(table.session, seat.player_id, number) for number in (mail.answers, None)
    )
    if mail.answers and answered and latest:
        return answered.turn_id != latest.turn_id
    return mail.written_at is None or mail.written_at < seat.told_at.replace(microsecond=0)


def _take_orders(mail: Mail, text: str, table: Table, row: Letter) -> list[Dispatch]:
    if table.own_seat is None:
        raise Refusal(_NO_SEAT)
    if key_of(text) == "help":
        return [_help(table)]
    if answer := letters.command_in(table, text):
        return [answer]
    table.as_player()
    table.must_take_orders()
    invitation = invitation_to(table.session, table.caller_id)
    written_at = min(mail.written_at or table.now, table.now)
    if key_of(text) != "orders":
        doubt = ""
        if _is_stale(table, mail):
            doubt = (
                "that answers a mail from before your latest report. If you have not had the "
                "report, reply `resend`"
            )
        elif table.as_player().answered and written_at < (
            invitation.orders_written_at or written_at
        ):
            doubt = "that was written before orders of yours that reached me first"
        if doubt:
            return [Dispatch(_query(table, row, text, doubt))]
        invitation.orders_written_at = written_at.replace(microsecond=0)
    row.game_id, row.turn = table.game.id, table.game.turn
    overlooked = _orders_set_aside(table, mail)
    first, *rest = intake.take(table, text, row).answers
    return [replace(first, message=first.message.after(overlooked)), *rest]


def _help(table: Table) -> Dispatch:
    if table.game.turn == 0 or table.own_seat not in table.players:
        return Dispatch(Message(HELP))
    orders = letters.command_in(table, "help")
    assert orders
    return Dispatch(Message(f"{orders.message.text}\n\n{HELP}"))


def _query(table: Table, row: Letter, text: str, doubt: str) -> Message:
    asked = letters.ask_if_still_meant(table, row, text)
    return replace(
        asked,
        text=f"{table.name}: **I have not taken** {quoted(text)}, as {doubt}. Do you still want "
        f"it for turn {table.game.turn}? Reply `use` or `discard`, or just send fresh orders.",
    )


def _read(table: Table, text: str) -> Sheet:
    """What would be made of it, with nothing stored."""
    table.must_be_running()
    return table.record.match.read_orders(table.record.view(table.as_player().viewpoint), text)


def _orders_set_aside(table: Table, mail: Mail) -> str:
    """A postscript under a signature is not run, but must not vanish either."""
    with suppress(Refusal):
        sheet = _read(table, "\n".join(mail.set_aside))
        lost = [mail.set_aside[entry.line - 1] for entry in sheet.accepted]
        if lost := lost + [signal.text for signal in sheet.signals] + sheet.directives:
            return (
                f"**I did not take {quoted(lost[0])}**, which stood in your signature or among "
                "the quoted lines. Send it again at the top of a reply."
            )
    return ""
