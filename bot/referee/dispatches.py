"""Messages made from a view: reports, briefings and plots. Drawing happens with no lock held."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from bot.referee.errors import log_fault
from bot.referee.messages import FULL_TEXT, MAX_TEXT, Button, File, Message, button, plain
from bot.referee.packed import match_from, view_from
from bot.referee.table import PLAYING, Table
from bot.referee.timekeeping import deadline_line
from game.core.chart import Shape
from game.core.view import PUBLIC, TRUTH, View
from renders.plot import Plot, draw_insets, draw_plot
from renders.report import write_report
from storage.tables import Seat, Turn

MAX_INSETS = 4
MAX_FILES = 9


class WrongRecipient(Exception):
    """Something was about to go to someone for whom it was not made."""


@dataclass(frozen=True)
class Dispatch:
    """A message whose plot is yet to be drawn."""

    message: Message
    view: View | None = field(default=None, repr=False)
    tracks: Sequence[Shape] = ()
    """Where the units are ordered to go."""
    small: bool = False

    def drawn(self) -> Message:
        """If the plot fails, the words still go."""
        message = self.message
        if self.view is None:
            return message.fitted()
        try:
            plots = [draw_plot(self.view, extra=self.tracks, small=self.small)]
            plots += [] if self.small else draw_insets(self.view)[:MAX_INSETS]
        except Exception as error:
            note = f"-# The plot could not be drawn (reference `{log_fault(error, 'drawing')}`)."
            return replace(message, text=f"{message.text}\n{note}").fitted()
        pictures = (picture(plot, self.view) for plot in plots)
        return replace(message, files=(*pictures, *message.files)).fitted()


def as_one(answers: Sequence[Dispatch], *, drawing: bool = True) -> Message:
    """For a caller who gets one reply. The last answer with buttons supplies them."""
    messages = [answer.drawn() if drawing else answer.message.fitted() for answer in answers]
    if len(messages) == 1:
        return messages[0]
    files = tuple(file for message in messages for file in message.files)[-MAX_FILES:]
    buttons = next((message.buttons for message in reversed(messages) if message.buttons), ())
    return Message("\n\n".join(message.text for message in messages), files, buttons).fitted()


def picture(plot: Plot, view: View) -> File:
    if (plot.viewpoint, plot.turn) != (view.viewpoint, view.turn):
        raise WrongRecipient
    return File(plot.name, plot.png, plot.alt)


def ready_button(table: Table) -> Button:
    game = table.game
    return button("Ready", "ready", game.id, game.rollbacks, game.turn, style="primary")


@dataclass(frozen=True)
class Letterhead:
    """What stands round a report's text."""

    heading: str
    footer: str
    buttons: tuple[Button, ...]

    def round(self, view: View) -> Message:
        heading, footer = self.heading, self.footer
        written = write_report(view, MAX_TEXT - len(heading) - len(footer) - 10)
        files = []
        if written.short != written.full:
            whole = f"{heading}\n{written.full}\n\n{footer}".strip()
            files.append(File(FULL_TEXT, plain(written.full).encode(), markdown=whole))
        text = f"{heading}\n{written.short}\n\n{footer}".strip()
        return Message(text, tuple(files), self.buttons)


@dataclass(frozen=True)
class StoredReport:
    """A report whose turn is yet to be unpacked, so that another process can do all the work."""

    letterhead: Letterhead
    viewpoint: str | None
    setup: tuple[bytes, bytes, bytes] = field(repr=False)
    result: tuple[bytes, int] = field(repr=False)

    @property
    def view(self) -> View:
        return view_from(*self.result, self.viewpoint)

    @property
    def message(self) -> Message:
        return self.letterhead.round(self.view)

    def drawn(self) -> Message:
        view = self.view
        return Dispatch(self.message, view, _tracks(self.setup, view)).drawn()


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
    return _tracks(table.record.packed_setup, view)


def _tracks(setup: tuple[bytes, bytes, bytes], view: View) -> list[Shape]:
    if view.over or view.viewpoint in (TRUTH, PUBLIC):
        return []
    return match_from(*setup).preview(view)


def view_for(table: Table, seat: Seat, turn: Turn | None = None) -> View:
    _must_be_for(table, seat, turn)
    return table.record.view(seat.viewpoint, turn)


def _must_be_for(table: Table, seat: Seat, turn: Turn | None) -> None:
    """Every way from a seat to a view passes here. Only the umpire sees a turn that is held."""
    if turn and turn.released_at is None and seat.role != "umpire":
        raise WrongRecipient
    if not seat.active or seat.game_id != table.game.id or (turn and turn.game_id != seat.game_id):
        raise WrongRecipient
