"""One message of orders: read once against the sender's view, stored as parsed, and receipted."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.referee import intel, signals
from bot.referee.dispatches import Dispatch
from bot.referee.errors import Refusal, passing_on_refusals, quoted
from bot.referee.messages import MAX_UPLOAD_BYTES, Button, File, Message, button, literal
from bot.referee.posts import announce, tell, who, with_names
from bot.referee.record import ORDERS, orders_in
from bot.referee.reports import ready_button, view_for
from bot.referee.schedule import spell_duration
from bot.referee.table import Table
from bot.referee.timekeeping import deadline_line, take_back_time
from game.core.files import decode_text
from game.core.orders.book import with_orders
from game.core.orders.sheet import Sheet
from game.core.view import View
from renders.orders import write_orders
from renders.receipt import write_receipt
from storage import queries
from storage.tables import Letter, Seat, Submission

MAX_MESSAGES_A_TURN = 200
_LOOKS = {"status": intel.status, "help": intel.help_, "report": intel.report, "plot": intel.plot}


@dataclass(frozen=True)
class Taken:
    answers: list[Dispatch]
    refused: int
    """How many lines were not taken."""


def text_of(text: str, files: Sequence[File]) -> str:
    """A message's text followed by that of its attachments."""
    parts = [text]
    for file in files:
        if file.too_large or len(file.data) > MAX_UPLOAD_BYTES:
            raise Refusal(
                f"{quoted(file.name)} is over {MAX_UPLOAD_BYTES // 1000} kB, so nothing in that "
                "message was taken. Orders are plain text."
            )
        with passing_on_refusals():
            parts.append(decode_text(file.data, f"Nothing was taken: {file.name[:60]}"))
    whole = "\n".join(part for part in parts if part.strip())
    if not whole:
        raise Refusal("There were no orders in that. Send `help` for examples.")
    if len(whole) > MAX_UPLOAD_BYTES:
        raise Refusal(f"That is over {MAX_UPLOAD_BYTES:,} characters, so none of it was taken.")
    return whole.encode(errors="replace").decode()


def take(table: Table, text: str, letter: Letter | None = None, *, edited: bool = False) -> Taken:
    seat, record = table.as_player(), table.record
    table.must_take_orders()
    view = view_for(table, seat)
    notes = []
    withdrawn = [s for s in _own_submissions(table, seat) if letter and s.letter_id == letter.id]
    _withdraw(table, withdrawn)
    if withdrawn:
        notes.append("Your edit replaces what that message said before.")

    sheet = _read(table, seat, view, text)
    # An edit is read again in full, but what it undid the first time stays the only thing undone.
    if "undo" in sheet.directives and not edited:
        last = _own_submissions(table, seat)[-sheet.directives.count("undo") :]
        _withdraw(table, last)
        notes.append(_undone(last))
        withdrawn += last
        sheet = _read(table, seat, view, text)

    before = with_orders(view, record.pending(seat.viewpoint))
    after = with_orders(before, sheet.orders)
    if sheet.orders:
        if len(_own_submissions(table, seat)) >= MAX_MESSAGES_A_TURN:
            raise Refusal(f"I take at most {MAX_MESSAGES_A_TURN} messages of orders in a turn.")
        sent = record.submit(seat, "orders", ORDERS.dump_json(sheet.orders).decode(), table.now)
        sent.letter_id = letter.id if letter else None
        _tell_of_overrides(table, seat, before, after)
    if sheet.orders or withdrawn:
        set_ready(table, seat, False)
        hear_from(table, seat)
        for other in table.players:
            if other.viewpoint == seat.viewpoint:
                other.asleep = after.asleep and (other is seat or other.asleep)
    refused = len(sheet.refused)
    for signal in sheet.signals:
        try:
            notes.append(signals.send(table, signal.text, signal.to or None, letter, edited=edited))
        except Refusal as refusal:
            notes.append(f"Signal not sent. {refusal}")
            refused += 1
    for directive in sheet.directives:
        if directive == "ready" and refused:
            notes.append(
                "You are not marked ready, as a line was refused. Mend it, or press Ready."
            )
        elif directive == "ready":
            set_ready(table, seat, True)
        elif directive == "unready":
            set_ready(table, seat, False)
            notes.append("You are not ready now. Your orders stay.")

    looks = [_LOOKS[one](table) for one in dict.fromkeys(sheet.directives) if one in _LOOKS]
    if looks and len(looks) == len(sheet.directives) and not (sheet.orders or refused or notes):
        return Taken(looks, 0)
    return Taken([_receipt(table, seat, before, after, sheet, notes), *looks], refused)


def _read(table: Table, seat: Seat, view: View, text: str) -> Sheet:
    record = table.record
    ever = queries.submissions(table.session, table.game.id, table.game.turn, withdrawn_too=True)
    numbers = [
        order.number
        for sent in ever
        if (sent.kind, sent.viewpoint) == ("orders", seat.viewpoint)
        for order in orders_in(sent)
    ]
    pending, first = record.pending(seat.viewpoint), max(numbers, default=0) + 1
    return record.match.read_orders(view, text, pending, first, _may_order(table, seat, view))


def _may_order(table: Table, seat: Seat, view: View) -> list[str] | None:
    """None for every unit in the view."""
    if table.game.radio_discipline or seat.role == "commander":
        return None
    seniors = table.crew(seat.side)[: table.crew(seat.side).index(seat)]
    if not any(map(table.is_present, seniors)):
        return None
    given = {name for other in table.crew(seat.side) for name in other.units}
    carried = [u.name for u in view.units if u.parent in seat.units and u.name not in given]
    return [*seat.units, *carried]


def _own_submissions(table: Table, seat: Seat) -> list[Submission]:
    sent = queries.submissions(table.session, table.game.id, table.game.turn)
    return [one for one in sent if one.seat_id == seat.id]


def _withdraw(table: Table, submissions: Sequence[Submission]) -> None:
    for sent in submissions:
        sent.withdrawn = True
        table.game.version += 1


def _undone(submissions: Sequence[Submission]) -> str:
    lines = [
        f"- {literal(f'{order.unit}: {order.text}' if order.unit else order.text)}"
        for sent in submissions
        if sent.kind == "orders"
        for order in orders_in(sent)
    ]
    lines += ["- a signal" for sent in submissions if sent.kind == "signal"]
    if not lines:
        return "You have sent nothing this turn to undo. `cancel` ends an order already in force."
    return "\n".join(["**Withdrawn**", *lines])


def _tell_of_overrides(table: Table, seat: Seat, before: View, after: View) -> None:
    old, new = ({s.order.number: s.order for s in view.desk.standing} for view in (before, after))
    changes = [(order, "") for number, order in new.items() if number not in old]
    changes += [(order, "no longer ") for number, order in old.items() if number not in new]
    for captain in table.crew(seat.side):
        if captain is seat or captain.viewpoint != seat.viewpoint:
            continue
        lines = [
            f"- {literal(order.unit)}: {change}{literal(order.text)}"
            for order, change in changes
            if order.unit in captain.units
        ]
        if lines:
            tell(
                table,
                [captain],
                "\n".join([f"{who(seat)} has given orders to your units:", *lines]),
            )


def hear_from(table: Table, seat: Seat) -> None:
    if table.computer_plays(table.side(seat.side)):
        announce(table, f"{who(seat)} is back, and takes over from the computer.")
    seat.answered, seat.missed = True, 0
    table.game.version += 1


def set_ready(table: Table, seat: Seat, ready: bool) -> None:
    if ready:
        hear_from(table, seat)
    else:
        seat.asleep = False
        table.game.go_at = None
    seat.ready = ready


def readiness(table: Table, seat: Seat) -> tuple[str, tuple[Button, ...]]:
    """It reads the same whether or not the enemy is ready, or it could be used to find out."""
    game = table.game
    if not (seat.ready or seat.asleep):
        return deadline_line(table), (ready_button(table),)
    state = "You are ready" if seat.ready else "You are asleep, which counts as ready"
    wait = take_back_time(table)
    if game.paused or table.is_local:
        return f"{state}. {deadline_line(table)}", ()
    if len(table.players) == 1 and len(table.free_sides) == 0:
        return f"{state}, so {table.turn_name.lower()} runs now.", ()
    delay = f"{spell_duration(wait)} after" if wait.total_seconds() >= 1 else "once"
    what = "The campaign goes on" if table.between_battles else "The turn runs"
    text = f"{state}. {what} {delay} everyone is."
    text += f" {deadline_line(table)}" if game.deadline else ""
    return text, (button("Not ready", "unready", game.id, game.rollbacks, game.turn),)


def _receipt(
    table: Table, seat: Seat, before: View, after: View, sheet: Sheet, notes: list[str]
) -> Dispatch:
    parts = [table.name]
    parts += filter(None, [write_receipt(before, sheet), *notes])
    if "orders" in sheet.directives:
        parts.append(write_orders(after))
    footer, buttons = readiness(table, seat)
    if len(parts) == 1:
        return Dispatch(Message(f"{table.name}: {footer}", buttons=buttons))
    message = Message(with_names(table.session, "\n".join(parts)), buttons=buttons)
    tracks = table.record.match.preview(after) if sheet.orders and not table.is_local else []
    return Dispatch(
        message.fitted(footer), view_for(table, seat) if tracks else None, tracks, small=True
    )
