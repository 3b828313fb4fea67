"""Addressing and numbering a mail, and remembering what a reply to it would mean."""

import re
from datetime import timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from sqlmodel import Session, col, select

from bot.referee.courier import Parcel
from bot.referee.invitations import address_of, invitation_to
from bot.referee.mail import Envelope
from bot.referee.office import UseCases
from bot.referee.people import MAIL, Person
from bot.referee.posts import with_names
from bot.referee.table import Table
from bot.referee.timekeeping import clock_runs
from storage import queries
from storage.mail import Invitation, MailKey, MailOut
from storage.packing import unpack
from storage.tables import Post, Turn

ANSWERS_A_DAY = 40
"""To one person within one turn. It ends a loop with a robot that does not say it is one."""
NOTICES_SHOWN = 8

_SAID_BY_REPORT = re.compile(r"Turn \d+ has run, to ")
_LAST_ANSWER = (
    f"**This is my last answer for a day, or until the next turn**: {ANSWERS_A_DAY} mails look "
    "like a loop between two programs. Orders that you send meanwhile still count."
)


class Envelopes(UseCases):
    def address(self, parcel: Parcel) -> Envelope | None:
        """The same on every attempt. None for a mail that is not to go."""
        assert isinstance(parcel.to, Person)
        with self.office.database.write() as session:
            player = queries.player_at(session, MAIL, parcel.to.id)
            if player is None:
                return None
            invitation = invitation_to(session, player.id)
            table = self.office.table(session, invitation.game_id)
            its = Post.player_id == player.id, Post.nonce == parcel.nonce
            post = session.exec(select(Post).where(*its)).one()
            answers = _answers_before(table, post) if post.urgent else 0
            if answers >= ANSWERS_A_DAY:
                return None
            out = session.exec(select(MailOut).where(MailOut.post_id == post.id)).first()
            out = out or _write_down(table, post, player.id)
            out.buttons = {button.label: button.action for button in parcel.message.buttons}
            before = mail_numbered(session, player.id, out.number - 1)
            current = MailKey.player_id == player.id, ~col(MailKey.revoked)
            is_report = post.kind == "report"
            plays = table.game.phase == "running" and table.seat_of(player.id) in table.players
            notices = _notices(table, before.notices_to if before else 0, out.notices_to)
            return Envelope(
                address_of(player),
                session.exec(select(MailKey.key).where(*current)).one(),
                out.number,
                f"{table.game.name}: {table.game.title}",
                zone_of(invitation),
                _turn_number(session, out) if is_report else None,
                _turn_number(session, _report_before(session, out)) if is_report else None,
                (*notices, *[_LAST_ANSWER] * (answers == ANSWERS_A_DAY - 1)),
                plays,
                table.game.deadline if is_report and plays and clock_runs(table) else None,
            )


def zone_of(invitation: Invitation) -> tzinfo:
    if invitation.zone:
        return ZoneInfo(invitation.zone)
    return timezone(timedelta(minutes=invitation.utc_offset_minutes))


def mail_numbered(session: Session, player_id: int, number: int | None) -> MailOut | None:
    """The latest if no number is given."""
    query = select(MailOut).where(MailOut.player_id == player_id)
    if number is not None:
        query = query.where(MailOut.number == number)
    return session.exec(query.order_by(col(MailOut.number).desc()).limit(1)).first()


def _write_down(table: Table, post: Post, player_id: int) -> MailOut:
    last = mail_numbered(table.session, player_id, None)
    out = MailOut(player_id=player_id, number=last.number + 1 if last else 1, post_id=post.id)
    out.turn_id, out.notices_to = (last.turn_id, last.notices_to) if last else (None, 0)
    if post.kind in ("report", "briefing"):
        out.turn_id = post.turn_id
    if post.kind == "report" or last is None:
        entries = queries.entries(table.session, table.game.id, "notice")
        out.notices_to = max((entry.id for entry in entries), default=0)
    table.session.add(out)
    return out


def _notices(table: Table, after: int, up_to: int) -> list[str]:
    """An invitation has none: its reader is not at the table yet."""
    entries = queries.entries(table.session, table.game.id, "notice") if 0 < after < up_to else []
    news = [one for one in entries if after < one.id <= up_to and one.audience is None]
    texts = [text for one in news if not _SAID_BY_REPORT.match(text := unpack(one.text))]
    return [with_names(table.session, text) for text in texts[-NOTICES_SHOWN:]]


def _report_before(session: Session, out: MailOut) -> MailOut | None:
    query = select(MailOut).join(Post).where(Post.kind == "report")
    query = query.where(MailOut.player_id == out.player_id, MailOut.number < out.number)
    return session.exec(query.order_by(col(MailOut.number).desc()).limit(1)).first()


def _turn_number(session: Session, out: MailOut | None) -> int | None:
    turn = session.get_one(Turn, out.turn_id) if out else None
    return turn.number if turn and not turn.undone else None


def _answers_before(table: Table, post: Post) -> int:
    """Those written to this person in the past day, since their last report."""
    earlier = Post.player_id == post.player_id, Post.id < post.id
    query = select(Post.kind, Post.urgent).where(*earlier)
    query = query.where(Post.created_at > post.created_at - timedelta(days=1))
    count = 0
    for kind, urgent in table.session.exec(query.order_by(col(Post.id))):
        count = 0 if kind == "report" else count + urgent
    return count
