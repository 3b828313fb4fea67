"""From a seat to its view, and to the report of it."""

from bot.referee.dispatches import Dispatch, Letterhead, StoredReport, WrongRecipient, tracks_in
from bot.referee.messages import Button, Message, button
from bot.referee.table import PLAYING, Table
from bot.referee.timekeeping import deadline_line
from game.core.chart import Shape
from game.core.view import View
from storage.tables import Seat, Turn


def ready_button(table: Table) -> Button:
    game = table.game
    return button("Ready", "ready", game.id, game.rollbacks, game.turn, style="primary")


def report(table: Table, seat: Seat, view: View) -> Dispatch:
    message = _letterhead(table, seat, view.turn).round(view)
    return Dispatch(message, view, ordered_tracks(table, view))


def stored_report(table: Table, seat: Seat, turn: Turn, note: Message) -> StoredReport:
    """The note's text and buttons, if it has any, stand in place of the usual ones."""
    _must_be_for(table, seat, turn)
    usual = _letterhead(table, seat, turn.number)
    own = Letterhead(usual.heading, note.text or usual.footer, note.buttons or usual.buttons)
    return StoredReport(own, seat.viewpoint, table.record.packed_setup, (turn.result, turn.format))


def _letterhead(table: Table, seat: Seat, turn: int) -> Letterhead:
    game = table.game
    current = game.phase == "running" and turn == game.turn - 1
    takes_orders = current and seat.role in PLAYING and not game.held
    buttons = (ready_button(table),) if takes_orders else ()
    return Letterhead(table.name, deadline_line(table) if current else "", buttons)


def ordered_tracks(table: Table, view: View) -> list[Shape]:
    return tracks_in(table.record.packed_setup, view)


def view_for(table: Table, seat: Seat, turn: Turn | None = None) -> View:
    _must_be_for(table, seat, turn)
    return table.record.view(seat.viewpoint, turn)


def _must_be_for(table: Table, seat: Seat, turn: Turn | None) -> None:
    """Every way from a seat to a view passes here. Only the umpire sees a turn that is held."""
    if turn and turn.released_at is None and seat.role != "umpire":
        raise WrongRecipient
    if not seat.active or seat.game_id != table.game.id or (turn and turn.game_id != seat.game_id):
        raise WrongRecipient
