"""Messages made from a view: reports, briefings and plots. Drawing happens with no lock held.

Worker processes load this, so it must not import the database.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby, islice
from typing import Literal

from bot.referee.model.buttons import (
    Decide,
    FullReport,
    Moment,
    OpenDetails,
    OpenPlot,
    OpenWhy,
    Ready,
)
from bot.referee.model.errors import log_fault, passing_on_refusals
from bot.referee.model.first_steps import FollowLesson, StartTutorial
from bot.referee.model.messages import MAX_TEXT, Button, File, Message
from bot.referee.worker.packed import rules_from
from bot.referee.worker.stored_views import read_view
from game.core.choices.tree import Choices
from game.core.geo.sphere import Point
from game.core.knowledge.decisions import MOST_ANSWERS
from game.core.knowledge.lessons import Advice
from game.core.knowledge.shapes import Shape
from game.core.view import PUBLIC, TRUTH, View
from renders.plot import Plot, draw_insets, draw_plot
from renders.report import write_report

MAX_INSETS = 4
MAX_FILES = 9
_DECISIONS_ANSWERED = 3
_ROOM_FOR_NOTES = 80


class WrongRecipient(Exception):
    """Something was about to go to someone for whom it was not made."""


@dataclass(frozen=True)
class UndrawnMessage:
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
            plots = [
                draw_plot(self.view, extra=self.tracks, frame_extra=self.small, small=self.small)
            ]
            plots += [] if self.small else draw_insets(self.view)[:MAX_INSETS]
        except Exception as error:
            note = f"-# The plot could not be drawn (reference `{log_fault(error, 'drawing')}`)."
            at_length = message.at_length and f"{message.at_length}\n{note}"
            return replace(message, text=f"{message.text}\n{note}", at_length=at_length).fitted()
        pictures = (picture(plot, self.view) for plot in plots)
        return replace(message, files=(*pictures, *message.files)).fitted()


def as_one(answers: Sequence[UndrawnMessage], *, drawing: bool = True) -> Message:
    """For a caller who gets one reply. The last answer with buttons supplies them."""
    messages = [answer.drawn() if drawing else answer.message.fitted() for answer in answers]
    if len(messages) == 1:
        return messages[0]
    files = tuple(file for message in messages for file in message.files)[-MAX_FILES:]
    buttons = next((message.buttons for message in reversed(messages) if message.buttons), ())
    text = "\n\n".join(message.without_cards().text for message in messages)
    return Message(text, files, buttons).fitted()


def picture(plot: Plot, view: View) -> File:
    if (plot.viewpoint, plot.turn) != (view.viewpoint, view.turn):
        raise WrongRecipient
    return File(plot.name, plot.png, plot.alt)


def moved_plot(
    view: View, tracks: Sequence[Shape], zoom: float, centre: Point | None, pan: tuple[float, float]
) -> File:
    with passing_on_refusals():
        return picture(draw_plot(view, zoom=zoom, centre=centre, pan=pan, extra=tracks), view)


@dataclass(frozen=True)
class Answering:
    """What it takes to offer a player only those answers that they can give."""

    moment: Moment
    may_order: Collection[str] | None
    setup: tuple[bytes, bytes, bytes] = field(repr=False)

    def buttons(self, game_id: int, view: View) -> list[Button]:
        """A row for each of the first things to decide. The order panel has the rest."""
        answers = Choices(rules_from(*self.setup).reader, view, self.may_order).answers()
        asked = islice(groupby(answers, key=lambda answer: answer.detail), _DECISIONS_ANSWERED)
        try:
            rows = [list(islice(some, MOST_ANSWERS)) for _, some in asked]
        except Exception as error:  # the report must still go
            log_fault(error, "offering answers")
            return []
        return [
            Decide(game_id, *self.moment, ".".join(one.path)).button(one.label, starts_row=not n)
            for row in rows
            for n, one in enumerate(row)
        ]

    def led_by(self, lesson: Advice, game_id: int, usual: Sequence[Button]) -> tuple[Button, ...]:
        """A learner has one button that stands out, on a row of its own: the one to press."""
        lead = Ready(game_id, *self.moment).button("Ready", "primary")
        if lesson.orders:
            lead = FollowLesson(game_id, *self.moment).button("Send these orders", "primary")
        elif lesson.offers:
            lead = StartTutorial(lesson.offers.partition("/")[0]).button("Start again", "primary")
        rest = enumerate(one for one in usual if one.action != lead.action)
        return lead, *(replace(one, style="plain", starts_row=not n) for n, one in rest)


@dataclass(frozen=True)
class ReportHeading:
    """What stands around a report's text."""

    heading: str
    footer: str
    buttons: tuple[Button, ...]
    game_id: int
    answering: Answering | None = None
    is_held: bool = False
    """It is with the umpire, and no button can look at it yet."""

    def around(self, view: View) -> Message:
        heading, footer = self.heading, self.footer
        written = write_report(view, MAX_TEXT - len(heading) - len(footer) - _ROOM_FOR_NOTES)
        short, folded = (
            f"{heading}\n{text}\n\n{footer}".strip() for text in (written.short, written.folded)
        )
        at = self.game_id, view.turn
        looks = [OpenPlot(*at).button("Plot"), OpenDetails(*at).button("Details")]
        looks += [OpenWhy(*at).button("Why")] * bool(view.events)
        full = [FullReport(*at).button("Full report")] * written.is_abridged
        if self.is_held:
            looks = full = []
        first, others = self.buttons[:2], self.buttons[2:]
        buttons = (*first, *looks, *others, *full)
        if self.answering and view.lesson:
            buttons = self.answering.led_by(view.lesson, self.game_id, buttons)
        elif self.answering:
            buttons += (*self.answering.buttons(self.game_id, view),)
        return Message(short, buttons=buttons, at_length=folded * (folded != short))


@dataclass(frozen=True)
class StoredReport:
    """A report whose turn is yet to be unpacked, so that another process can do all the work."""

    heading: ReportHeading
    viewpoint: str | None
    setup: tuple[bytes, bytes, bytes] = field(repr=False)
    result: tuple[bytes, int] = field(repr=False)

    @cached_property
    def view(self) -> View:
        return read_view(*self.result, self.viewpoint)

    @property
    def message(self) -> Message:
        return self.heading.around(self.view)

    def drawn(self) -> Message:
        view = self.view
        return UndrawnMessage(self.message, view, tracks_in(self.setup, view)).drawn()


def rehearse(
    setup: tuple[bytes, bytes, bytes],
    stored: tuple[bytes, int, str | None],
    size: Literal["full", "small", "none"],
) -> None:
    """Load a scenario's rules, verbs and speech and, if it draws, its coast and lettering."""
    rules, view = rules_from(*setup), read_view(*stored)
    rules.read_orders(view, "all: speed 1")
    rules.reader.interpreter.parses(view, "slow down")
    tracks = rules.preview(view)
    if size != "none":
        UndrawnMessage(Message(""), view, tracks, size == "small").drawn()


def tracks_in(setup: tuple[bytes, bytes, bytes], view: View) -> list[Shape]:
    if view.over or view.viewpoint in (TRUTH, PUBLIC):
        return []
    return rules_from(*setup).preview(view)
