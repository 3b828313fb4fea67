"""The stored queue of messages: what goes next, what it says, and what became of it."""

from collections.abc import Callable, Sequence
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cache

from sqlalchemy import ColumnElement
from sqlalchemy.exc import OperationalError
from sqlmodel import Session, col

from bot.referee import reports
from bot.referee.courier import InboxClosed, NotPermitted, Parcel, PlaceGone, Room, Sent, TryLater
from bot.referee.debriefs import replay
from bot.referee.dispatches import Dispatch, StoredReport, WrongRecipient
from bot.referee.errors import log, log_fault
from bot.referee.fog import fog_has_lifted
from bot.referee.hosting import lose_place
from bot.referee.messages import Message
from bot.referee.office import Office, person_of
from bot.referee.people import MAIL
from bot.referee.posts import Draft, announce, tell, tell_player, to_place, who, with_names
from bot.referee.reports import view_for
from bot.referee.status import public_status
from bot.referee.table import PLAYING, Table
from bot.referee.timekeeping import clock_runs, deadline_line, fresh_window
from bot.referee.workers import Overran
from game.core.view import PUBLIC, TRUTH
from renders.briefing import write_briefing
from storage.packing import pack
from storage.queries import Head, Heads
from storage.tables import Player, Post, Seat, Turn

FIRST_RETRY = timedelta(seconds=2)
SLOWEST_RETRY = timedelta(minutes=15)
GIVE_UP_AFTER = timedelta(days=3)
STEP_ASIDE_AFTER = 5
"""Attempts after which a post stops holding up those behind it."""
SLOW = ("debrief",)
"""The kinds of post that take seconds to draw."""
DRAWN = ("report", "briefing", "receipt", "chart", *SLOW)
"""Those that are made from a view, before the transaction that records the attempt."""


@dataclass(frozen=True)
class Attempt:
    post_id: int
    began: datetime
    load: Parcel | Room
    inbox_was_open: bool


class Outbox:
    def __init__(self, office: Office) -> None:
        self._office = office
        self._heads = cache(self._choose_heads)

    def next_posts(
        self, door: str, most: int, in_hand: Sequence[Head], places_only: bool
    ) -> tuple[list[Head], datetime | None]:
        """Those to start on now and, if there are fewer than asked for, when there will be more."""
        heads = self._heads(door, places_only, any(head.kind in SLOW for head in in_hand))
        with self._office.database.read() as session:
            return heads.next(session, self._office.clock(), most, {head.id for head in in_hand})

    def _choose_heads(self, door: str, places_only: bool, none_slow: bool) -> Heads:
        leases = self._office.leases
        unless: list[ColumnElement[bool]] = []
        if leases.shared:
            unless.append(col(Post.id).in_(leases.of_others("post")))
        if places_only:
            unless.append(col(Post.player_id).is_not(None))
        if none_slow:
            unless.append(col(Post.kind).in_(SLOW))
        return Heads(door, unless)

    def prepare(self, head: Head) -> Attempt | None:
        """Write and draw a post, and record the attempt. None if it is no longer to go."""
        try:
            drawn = self._draw(head) if head.kind in DRAWN else None
            return self._begin(head, drawn)
        except OperationalError:
            raise  # the database is at fault, not the post
        except Exception as error:
            with self._office.holding(head.id) as (_, post, _):
                _retry(post, self._office.clock(), error)
            return None

    def _begin(self, head: Head, drawn: Message | None) -> Attempt | None:
        with self._office.holding(head.id) as (session, post, table):
            if post.state != "waiting":
                return None
            player = session.get_one(Player, post.player_id) if post.player_id else None
            # Drawing takes time, in which the seat may have changed hands.
            wanted = (drawn or head.kind not in DRAWN) and (not table or _still_wanted(table, post))
            load: Parcel | Room | None = None
            if wanted and table and post.kind == "room":
                load = _room(table, Draft.stored_in(post))
            elif wanted:
                load = _parcel(table, post, player, drawn or _written(session, table, post).drawn())
            if load is None:
                _close(post, "cancelled")
                return None
            now = self._office.clock()
            post.tried_at = post.tried_at or now
            if isinstance(load, Parcel):
                load = _with_earlier_wordings(post, load)
            if table and post.kind == "report":
                _note_report(table, post, now)
            return Attempt(post.id, now, load, bool(player and not player.inbox_closed))

    def _draw(self, head: Head) -> Message | None:
        """With no lock held."""
        office = self._office
        with office.database.read() as session:
            post, table = office.post(session, head.id)
            if post.state != "waiting" or (table and not _still_wanted(table, post)):
                return None
            dispatch = _written(session, table, post)
        try:
            if head.kind in SLOW:
                return office.animators.call(dispatch.drawn)
            # Someone is waiting for a receipt, which must not queue behind a deadline's reports.
            if head.kind == "receipt" or (isinstance(dispatch, Dispatch) and dispatch.view is None):
                return dispatch.drawn()
            return office.plotters.call(dispatch.drawn)
        except (Overran, BrokenProcessPool) as error:
            reference = log_fault(error, "drawing")
            note = f"-# The picture could not be drawn (reference `{reference}`)."
            return dispatch.message.fitted(note)

    def sent(self, attempt: Attempt, sent: Sent) -> None:
        with self._office.holding(attempt.post_id) as (session, post, table):
            if post.state != "waiting":
                return
            if post.player_id:
                player = session.get_one(Player, post.player_id)
                player.inbox, player.inbox_closed = sent.inbox or player.inbox, False
                if table and post.seat_id:
                    seat = session.get_one(Seat, post.seat_id)
                    seat.unreachable = False
                    if post.kind == "report" and seat.told_at == attempt.began:
                        _make_up_for_delay(table, post, seat)
            elif table and isinstance(attempt.load, Room):
                table.side(Draft.stored_in(post).text).room = sent.id
            elif table and isinstance(attempt.load, Parcel) and attempt.load.to == table.place:
                table.game.place_trouble = False
                if post.kind == "status":
                    table.game.status_message = sent.id
            post.message_id = sent.id
            _close(post, "sent")

    def failed(self, attempt: Attempt, error: Exception) -> None:
        with self._office.holding(attempt.post_id) as (session, post, table):
            if post.state != "waiting":
                return
            if isinstance(error, InboxClosed) and post.player_id:
                post.state = "undeliverable"
                session.get_one(Player, post.player_id).inbox_closed = True
                if table and (seat := table.seat_of(post.player_id)):
                    _say_inbox_is_closed(table, seat)
            elif table and isinstance(error, PlaceGone | NotPermitted):
                _place_failed(table, post, attempt, error)
            else:
                if not isinstance(error, TryLater):  # then the whole door waits, not this post
                    _retry(post, self._office.clock(), error)
                if post.kind == "report":
                    seat = session.get_one(Seat, post.seat_id)
                    seat.told_at = None if seat.told_at == attempt.began else seat.told_at
        self._office.on_change()  # someone behind another door may have been told

    def try_again(self, post_ids: list[int]) -> None:
        """Put back posts that were refused when the fault was not the recipient's."""
        for post_id in post_ids:
            with self._office.holding(post_id) as (_, post, _):
                if post.state == "undeliverable":
                    post.state = "waiting"


def _written(session: Session, table: Table | None, post: Post) -> Dispatch | StoredReport:
    draft = Draft.stored_in(post)
    message = Message(
        with_names(session, draft.text),
        tuple(draft.files),
        tuple(draft.buttons),
        tuple(person_of(session.get_one(Player, one)) for one in draft.mentions),
    )
    return WRITERS[post.kind](table, post, message) if table else Dispatch(message)


def _parcel(table: Table | None, post: Post, player: Player | None, message: Message) -> Parcel:
    to = person_of(player) if player else table.place if table else None
    assert to is not None
    return Parcel(
        to,
        message,
        post.nonce,
        inbox=player.inbox if player else None,
        tried_at=post.tried_at,
        replaces=table.game.status_message if table and post.kind == "status" else None,
        thread=table.game.name if table else None,
    )


def _with_earlier_wordings(post: Post, parcel: Parcel) -> Parcel:
    """A deadline or a name can change between attempts, and the door must know every one."""
    draft, mark = Draft.stored_in(post), parcel.message.mark
    if mark not in draft.tried_as:
        noted = draft.model_copy(update={"tried_as": [*draft.tried_as, mark]})
        post.content = pack(noted.model_dump_json())
    return replace(parcel, tried_as=tuple(draft.tried_as))


def _turn(table: Table, post: Post) -> Turn:
    return table.session.get_one(Turn, post.turn_id)


def _seat(table: Table, post: Post) -> Seat:
    seat = table.session.get_one(Seat, post.seat_id)
    if (seat.player_id, seat.viewpoint) != (post.player_id, post.viewpoint):
        raise WrongRecipient
    return seat


def _report(table: Table, post: Post, message: Message) -> StoredReport:
    return reports.stored_report(table, _seat(table, post), _turn(table, post), message)


def _briefing(table: Table, post: Post, _: Message) -> Dispatch:
    view = view_for(table, _seat(table, post), _turn(table, post))
    return Dispatch(Message(f"{table.name}\n{write_briefing(view)}"))


def _receipt(table: Table, post: Post, message: Message) -> Dispatch:
    view = view_for(table, _seat(table, post), _turn(table, post))
    draft = Draft.stored_in(post)
    return Dispatch(message, view, draft.tracks, draft.small)


def _chart(table: Table, post: Post, message: Message) -> Dispatch:
    """The empty sea at the start, and the truth once the game is over."""
    turn = _turn(table, post)
    lifted = turn.number == table.game.turn - 1 and fog_has_lifted(table)
    return Dispatch(message, table.record.view(TRUTH if lifted else PUBLIC, turn))


WRITERS: dict[str, Callable[[Table, Post, Message], Dispatch | StoredReport]] = {
    "text": lambda _table, _post, message: Dispatch(message),
    "status": lambda table, _post, _message: Dispatch(public_status(table)),
    "report": _report,
    "briefing": _briefing,
    "receipt": _receipt,
    "chart": _chart,
    "debrief": lambda table, _post, _message: replay(table),
}
"""How each kind of post becomes a message."""


def _still_wanted(table: Table, post: Post) -> bool:
    if post.player_id is None and table.place is None:
        return False
    if post.kind != "receipt" and post.turn_id and _turn(table, post).undone:
        return False
    return post.seat_id is None or table.session.get_one(Seat, post.seat_id).active


def _room(table: Table, draft: Draft) -> Room | None:
    key = draft.text
    side = table.side(key)
    if table.place is None or not side.wants_room:
        return None
    members = tuple(person_of(table.player(seat.player_id)) for seat in table.crew(key))
    gone = [seat for seat in table.every_seat if seat.side == key and not seat.active]
    former = (*draft.leaving, *(person_of(table.player(seat.player_id)) for seat in gone))
    return Room(
        table.place,
        f"{table.game.name}: {side.name}",
        members,
        side.room,
        tuple(one for one in dict.fromkeys(former) if one not in members),
    )


def _note_report(table: Table, post: Post, now: datetime) -> None:
    seat = _seat(table, post)
    if seat.told_at is None and _turn(table, post).number == table.game.turn - 1:
        seat.told_at = now


def _make_up_for_delay(table: Table, post: Post, seat: Seat) -> None:
    """A player's time runs from when their report went out, if that was badly late."""
    now, deadline = table.now, table.game.deadline
    due = table.schedule.next_deadline(now)
    if not (due and deadline and clock_runs(table) and seat.role in PLAYING):
        return
    if min(now - post.created_at, due - deadline) > table.settings.outage:
        fresh_window(table)
        announce(table, f"My reports went out late. {deadline_line(table)}", to_players=True)


def _close(post: Post, state: str) -> None:
    post.state, post.content = state, b""


def _retry(post: Post, now: datetime, error: Exception) -> None:
    named = isinstance(error, NotPermitted)
    if not named and post.attempts == 0:
        log_fault(error, f"delivering a {post.kind}, which will be tried again")
    post.attempts += 1
    post.not_before = now + min(FIRST_RETRY * 2 ** min(post.attempts - 1, 20), SLOWEST_RETRY)
    if not named and post.attempts == STEP_ASIDE_AFTER:
        post.queue = f"post {post.id}"
    if post.attempts > STEP_ASIDE_AFTER and now - post.created_at > GIVE_UP_AFTER:
        log.error("Gave up delivering a %s after %d attempts.", post.kind, post.attempts)
        post.state = "undeliverable"


def _say_inbox_is_closed(table: Table, seat: Seat) -> None:
    if seat.unreachable or table.game.phase == "over":
        return
    seat.unreachable = True
    text = (
        f"I cannot send {who(seat)} private messages. `/report`, `/orders` and `/status` work "
        "here and show only to you, or allow direct messages from this server."
    )
    if table.player(seat.player_id).door == MAIL:
        text = f"Mail to {who(seat)} is refused. `/mail invite` can move the seat elsewhere."
        if table.game.organiser_id != seat.player_id:
            tell_player(table, table.game.organiser_id, text)
    to_place(table, Draft(text=f"{table.name}: {text}", mentions=[seat.player_id]))
    if table.umpire is not seat:
        tell(table, [table.umpire], f"I cannot send {who(seat)} private messages.")


def _place_failed(table: Table, post: Post, attempt: Attempt, error: Exception) -> None:
    game, load = table.game, attempt.load
    if isinstance(load, Room):
        side = table.side(Draft.stored_in(post).text)
        side.wants_room = side.room is not None
        tell(table, table.crew(side.key)[:1], f"I could not arrange your side's room. {error}")
        post.state = "undeliverable"
    elif load.to != table.place:
        return  # it has moved meanwhile, and the next attempt goes to the new place
    elif isinstance(error, PlaceGone):
        lose_place(table)
    else:
        _retry(post, table.now, error)
        if not game.place_trouble:
            game.place_trouble = True
            tell_player(table, game.organiser_id, f"I cannot post in the game's channel. {error}")
