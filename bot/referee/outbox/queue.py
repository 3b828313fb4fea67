"""The stored queue of messages: what goes next, what it says, and what became of it."""

from collections.abc import Callable, Sequence
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cache, partial

from sqlmodel import Session

from bot.referee.games import briefings
from bot.referee.games.briefings import view_for
from bot.referee.lobby.channels import lose_place
from bot.referee.model.callers import MAIL
from bot.referee.model.courier import (
    Delivery,
    InboxClosed,
    NotPermitted,
    PlaceGone,
    Room,
    Sent,
    TryLater,
)
from bot.referee.model.errors import log, log_fault
from bot.referee.model.messages import File, Message
from bot.referee.outbox import rooms
from bot.referee.reports.campaign_history import history_of
from bot.referee.reports.debrief import replay
from bot.referee.store.backend import Backend, OpenItem, person_of
from bot.referee.store.chart_links import with_link
from bot.referee.store.clock import clock_runs, deadline_line, fresh_window
from bot.referee.store.enqueue import Draft, announce, tell, tell_player, to_place, who, with_names
from bot.referee.store.fog import fog_has_lifted
from bot.referee.store.open_game import PLAYING, OpenGame
from bot.referee.store.scenario_card import shows_card, status_post
from bot.referee.store.tempo import has_one_viewpoint
from bot.referee.worker import charts
from bot.referee.worker.drawing import StoredReport, UndrawnMessage, WrongRecipient
from bot.referee.worker.pool import Overran
from game.core.view import PUBLIC, TRUTH
from renders.briefing import write_briefing
from storage.kinds import OutboxKind, OutboxState, Phase
from storage.outbox import Head, Heads
from storage.packing import pack
from storage.tables import OutboxItem, Player, Seat, Turn
from storage.together import read_together

FIRST_RETRY = timedelta(seconds=2)
SLOWEST_RETRY = timedelta(minutes=15)
GIVE_UP_AFTER = timedelta(days=3)
STEP_ASIDE_AFTER = 5
"""Attempts after which an item stops holding up those behind it."""
SLOW = (OutboxKind.DEBRIEF, OutboxKind.HISTORY)
"""The kinds of item that take seconds to draw."""
DRAWN = (OutboxKind.REPORT, OutboxKind.BRIEFING, OutboxKind.RECEIPT, OutboxKind.CHART, *SLOW)
"""Those that are made from a view, before the transaction that records the attempt."""

Undrawn = UndrawnMessage | StoredReport


@dataclass(frozen=True)
class Attempt:
    item_id: int
    began: datetime
    payload: Delivery | Room
    inbox_was_open: bool


@dataclass(frozen=True)
class Prepared:
    """An item, with what had to be made for it while no lock was held."""

    head: Head
    drawn: Message | None = None
    chart: tuple[File, ...] = ()


class Outbox:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._heads = cache(partial(Heads, backend.leases))

    def next_items(
        self, door: str, most: int, in_flight: Sequence[Head], places_only: bool
    ) -> tuple[list[Head], datetime | None]:
        """Those to start on now and, if there are fewer than asked for, when there will be more."""
        busy_with_slow = any(head.kind in SLOW for head in in_flight)
        heads = self._heads(door, places_only, SLOW if busy_with_slow else ())
        with self._backend.database.read() as session:
            return heads.next(session, self._backend.clock(), most, {head.id for head in in_flight})

    def written(self, heads: Sequence[Head]) -> list[Undrawn | None]:
        """Each as it is to be drawn, or None if it is no longer to go."""
        with self._backend.database.read() as session:
            items = self._backend.outbox_items(session, [head.id for head in heads])
            _read_games(session, items)
            return [
                _written(session, game, item)
                if item.state == OutboxState.WAITING and (not game or _still_wanted(game, item))
                else None
                for _, item, game in items
            ]

    def begin(self, some: Sequence[Prepared]) -> list[Attempt | None]:
        """Record an attempt at each. None if it is no longer to go."""
        with self._backend.write_items([one.head.id for one in some]) as items:
            _read_games(items[0][0], [one for one in items if one[1].kind == OutboxKind.STATUS])
            return [self._begin(*item, one) for item, one in zip(items, some, strict=True)]

    def put_off(self, head: Head, error: Exception) -> None:
        """For an item that could not be written."""
        with self._backend.write_item(head.id) as (_, item, _):
            _retry(item, self._backend.clock(), error)

    def _begin(
        self, session: Session, item: OutboxItem, game: OpenGame | None, prepared: Prepared
    ) -> Attempt | None:
        if item.state != OutboxState.WAITING:
            return None
        drawn, chart = prepared.drawn, prepared.chart
        player = session.get_one(Player, item.player_id) if item.player_id else None
        # Drawing takes time, in which the seat may have changed hands.
        wanted = (drawn or item.kind not in DRAWN) and (not game or _still_wanted(game, item))
        payload: Delivery | Room | None = None
        if wanted and game and item.kind == OutboxKind.ROOM:
            payload = rooms.room_of(game, Draft.stored_in(item))
        elif wanted:
            message = drawn or _written(session, game, item).drawn()
            if chart and message.cards:  # the game may have begun while it was drawn
                message = replace(message, files=chart)
            if player:
                message = with_link(session, self._backend.settings, player.id, message)
            payload = _delivery(game, item, player, message)
        if payload is None:
            _close(item, OutboxState.CANCELLED)
            return None
        now = self._backend.clock()
        item.tried_at = item.tried_at or now
        if isinstance(payload, Delivery):
            payload = _with_earlier_wordings(item, payload)
        if game and item.kind == OutboxKind.REPORT:
            _note_report(game, item, now)
        return Attempt(item.id, now, payload, bool(player and not player.inbox_closed))

    def draw(self, head: Head, undrawn: Undrawn) -> Message:
        backend = self._backend
        try:
            if head.kind in SLOW:
                return backend.animators.call(undrawn.drawn)
            # Someone is waiting for a receipt, which must not queue behind a deadline's reports.
            if head.kind == OutboxKind.RECEIPT or (
                isinstance(undrawn, UndrawnMessage) and undrawn.view is None
            ):
                return undrawn.drawn()
            return backend.plotters.call(undrawn.drawn)
        except (Overran, BrokenProcessPool) as error:
            reference = log_fault(error, "drawing")
            note = f"-# The picture could not be drawn (reference `{reference}`)."
            return undrawn.message.fitted(note)

    def chart(self, head: Head) -> tuple[File, ...]:
        """For a join post, with no lock held. The post goes without it rather than wait."""
        with self._backend.database.read() as session:
            [(_, _, game)] = self._backend.outbox_items(session, [head.id])
            if not (game and shows_card(game)):
                return ()
            setup = game.history.packed_setup
        try:
            return self._backend.plotters.call(charts.of_game, setup).files
        except Exception as error:
            log_fault(error, "drawing")
            return ()

    def room_made(self, attempt: Attempt, address: str) -> None:
        with self._backend.write_item(attempt.item_id) as (_, item, game):
            if game and item.state == OutboxState.WAITING:
                game.side(Draft.stored_in(item).text).room = address

    def sent(self, some: Sequence[tuple[Attempt, Sent]]) -> list[None]:
        with self._backend.write_items([attempt.item_id for attempt, _ in some]) as items:
            for item, (attempt, sent) in zip(items, some, strict=True):
                _note_sent(*item, attempt, sent)
        return [None] * len(some)

    def failed(self, attempt: Attempt, error: Exception) -> None:
        with self._backend.write_item(attempt.item_id) as (session, item, game):
            if item.state != OutboxState.WAITING:
                return
            if isinstance(error, InboxClosed) and item.player_id:
                item.state = OutboxState.UNDELIVERABLE
                session.get_one(Player, item.player_id).inbox_closed = True
                seat = game.seat_of(item.player_id) if game else None
                if game and seat and not Draft.stored_in(item).discreet:
                    _say_inbox_is_closed(game, seat)
            elif game and isinstance(error, PlaceGone | NotPermitted):
                _place_failed(game, item, attempt, error)
            elif isinstance(error, PlaceGone):
                _close(item, OutboxState.CANCELLED)
            else:
                if not isinstance(error, TryLater):
                    _retry(item, self._backend.clock(), error)
                elif not error.whole_door:
                    item.not_before = self._backend.clock() + timedelta(seconds=error.seconds)
                if item.kind == OutboxKind.REPORT:
                    seat = session.get_one(Seat, item.seat_id)
                    seat.told_at = None if seat.told_at == attempt.began else seat.told_at
        self._backend.on_change()  # someone behind another door may have been told

    def try_again(self, item_ids: list[int]) -> None:
        """Put back items that were refused when the fault was not the recipient's."""
        for item_id in item_ids:
            with self._backend.write_item(item_id) as (_, item, _):
                if item.state == OutboxState.UNDELIVERABLE:
                    item.state = OutboxState.WAITING


def _read_games(session: Session, items: Sequence[OpenItem]) -> None:
    read_together(session, {game.row.id: game.row for *_, game in items if game}.values())


def _written(session: Session, game: OpenGame | None, item: OutboxItem) -> Undrawn:
    draft = Draft.stored_in(item)
    message = Message(
        with_names(session, draft.text),
        tuple(draft.files),
        tuple(draft.buttons),
        tuple(person_of(session.get_one(Player, one)) for one in draft.mentions),
        menus=tuple(draft.menus),
        cards=tuple(draft.cards),
        at_length=with_names(session, draft.at_length),
    )
    return WRITERS[item.kind](game, item, message) if game else UndrawnMessage(message)


def _delivery(
    game: OpenGame | None, item: OutboxItem, player: Player | None, message: Message
) -> Delivery:
    to = person_of(player) if player else game.place if game else Draft.stored_in(item).place
    assert to is not None
    return Delivery(
        to,
        message.for_mail() if to.door == MAIL else message,
        item.nonce,
        inbox=player.inbox if player else None,
        tried_at=item.tried_at,
        replaces=game.row.status_message if game and item.kind == OutboxKind.STATUS else None,
    )


def _with_earlier_wordings(item: OutboxItem, delivery: Delivery) -> Delivery:
    """A deadline or a name can change between attempts, and the door must know every one."""
    draft, marks = Draft.stored_in(item), delivery.message.marks
    if marks[0] not in draft.tried_as:
        noted = draft.model_copy(update={"tried_as": [*draft.tried_as, *marks]})
        item.content = pack(noted.model_dump_json())
    return replace(delivery, tried_as=tuple(draft.tried_as))


def _turn(game: OpenGame, item: OutboxItem) -> Turn:
    return game.session.get_one(Turn, item.turn_id)


def _seat(game: OpenGame, item: OutboxItem) -> Seat:
    seat = game.session.get_one(Seat, item.seat_id)
    if (seat.player_id, seat.viewpoint) != (item.player_id, item.viewpoint):
        raise WrongRecipient
    return seat


def _report(game: OpenGame, item: OutboxItem, message: Message) -> Undrawn:
    if Draft.stored_in(item).plain:
        return UndrawnMessage(message)
    return briefings.stored_report(game, _seat(game, item), _turn(game, item), message)


def _briefing(game: OpenGame, item: OutboxItem, _: Message) -> UndrawnMessage:
    view = view_for(game, _seat(game, item), _turn(game, item))
    return UndrawnMessage(Message(f"{game.name}\n{write_briefing(view, has_one_viewpoint(game))}"))


def _receipt(game: OpenGame, item: OutboxItem, message: Message) -> UndrawnMessage:
    view = view_for(game, _seat(game, item), _turn(game, item))
    draft = Draft.stored_in(item)
    return UndrawnMessage(message, view, draft.tracks, draft.small)


def _chart(game: OpenGame, item: OutboxItem, message: Message) -> UndrawnMessage:
    """The empty sea at the start, and the truth once the game is over."""
    turn = _turn(game, item)
    lifted = turn.number == game.row.turn - 1 and fog_has_lifted(game)
    return UndrawnMessage(message, game.history.view(TRUTH if lifted else PUBLIC, turn))


WRITERS: dict[OutboxKind, Callable[[OpenGame, OutboxItem, Message], Undrawn]] = {
    OutboxKind.TEXT: lambda _game, _item, message: UndrawnMessage(message),
    OutboxKind.STATUS: lambda game, _item, _message: UndrawnMessage(status_post(game)),
    OutboxKind.REPORT: _report,
    OutboxKind.BRIEFING: _briefing,
    OutboxKind.RECEIPT: _receipt,
    OutboxKind.CHART: _chart,
    OutboxKind.DEBRIEF: lambda game, _item, _message: replay(game),
    OutboxKind.HISTORY: lambda game, _item, _message: history_of(game),
}
"""How each kind of item becomes a message."""


def _still_wanted(game: OpenGame, item: OutboxItem) -> bool:
    if item.player_id is None and game.place is None:
        return False
    if item.kind != OutboxKind.RECEIPT and item.turn_id and _turn(game, item).undone:
        return False
    return item.seat_id is None or game.session.get_one(Seat, item.seat_id).active


def _note_report(game: OpenGame, item: OutboxItem, now: datetime) -> None:
    seat = _seat(game, item)
    if seat.told_at is None and _turn(game, item).number == game.row.turn - 1:
        seat.told_at = now


def _note_sent(
    session: Session, item: OutboxItem, game: OpenGame | None, attempt: Attempt, sent: Sent
) -> None:
    if item.state != OutboxState.WAITING:
        return
    if item.player_id:
        player = session.get_one(Player, item.player_id)
        player.inbox, player.inbox_closed = sent.inbox or player.inbox, False
        if game and item.seat_id:
            seat = session.get_one(Seat, item.seat_id)
            seat.unreachable = seat.unreachable and Draft.stored_in(item).discreet
            if item.kind == OutboxKind.REPORT and seat.told_at == attempt.began:
                _make_up_for_delay(game, item, seat)
    elif game and isinstance(attempt.payload, Room):
        game.side(Draft.stored_in(item).text).room = sent.id
    elif game and isinstance(attempt.payload, Delivery) and attempt.payload.to == game.place:
        game.row.place_trouble = False
        if item.kind == OutboxKind.STATUS:
            game.row.status_message = sent.id
    item.message_id = sent.id
    _close(item, OutboxState.SENT)


def _make_up_for_delay(game: OpenGame, item: OutboxItem, seat: Seat) -> None:
    """A player's time runs from when their report went out, if that was badly late."""
    now, deadline = game.now, game.row.deadline
    due = game.schedule.next_deadline(now)
    if not (due and deadline and clock_runs(game) and seat.role in PLAYING):
        return
    if min(now - item.created_at, due - deadline) > game.settings.outage:
        fresh_window(game)
        announce(game, f"My reports went out late. {deadline_line(game)}", to_players=True)


def _close(item: OutboxItem, state: OutboxState) -> None:
    item.state, item.content = state, b""


def _retry(item: OutboxItem, now: datetime, error: Exception) -> None:
    named = isinstance(error, NotPermitted)
    if not named and item.attempts == 0:
        log_fault(error, f"delivering a {item.kind}, which will be tried again")
    item.attempts += 1
    item.not_before = now + min(FIRST_RETRY * 2 ** min(item.attempts - 1, 20), SLOWEST_RETRY)
    if not named and item.attempts == STEP_ASIDE_AFTER:
        item.queue = f"post {item.id}"
    if item.attempts > STEP_ASIDE_AFTER and now - item.created_at > GIVE_UP_AFTER:
        log.error("Gave up delivering a %s after %d attempts.", item.kind, item.attempts)
        item.state = OutboxState.UNDELIVERABLE


def _say_inbox_is_closed(game: OpenGame, seat: Seat) -> None:
    if seat.unreachable or game.row.phase == Phase.OVER:
        return
    seat.unreachable = True
    text = (
        f"I cannot send {who(seat)} private messages. `/report`, `/orders` and `/status` work "
        "here and show only to you, or allow direct messages from this server."
    )
    if game.player(seat.player_id).door == MAIL:
        text = f"Mail to {who(seat)} is refused. `/mail invite` can move the seat elsewhere."
        if game.row.organiser_id != seat.player_id:
            tell_player(game, game.row.organiser_id, text)
    to_place(game, Draft(text=f"{game.name}: {text}", mentions=[seat.player_id]))
    if game.umpire is not seat:
        tell(game, [game.umpire], f"I cannot send {who(seat)} private messages.")


def _place_failed(game: OpenGame, item: OutboxItem, attempt: Attempt, error: Exception) -> None:
    row, payload = game.row, attempt.payload
    if isinstance(payload, Room):
        if rooms.report_failure(game, item, payload, error):
            _retry(item, game.now, error)
        else:
            item.state = OutboxState.UNDELIVERABLE
    elif payload.to != game.place:
        return  # it has moved meanwhile, and the next attempt goes to the new place
    elif isinstance(error, PlaceGone):
        lose_place(game)
    else:
        _retry(item, game.now, error)
        if not row.place_trouble:
            row.place_trouble = True
            tell_player(game, row.organiser_id, f"I cannot post in the game's channel. {error}")
