"""The intelligence report: a summary, what needs deciding, events, contacts and the own force.

Event number N is `view.events[N - 1]`, in every form of the report and in the JSON.
"""

from collections.abc import Callable
from functools import cached_property

from game.core.common.text import shorten
from game.core.knowledge.events import Event
from game.core.view import View
from renders.markup import literal, section
from renders.report.data import report_json
from renders.report.events import folded_with
from renders.report.model import Item, Outline, Part, Section
from renders.report.names import runs
from renders.report.outline import outline_of
from renders.report.text import fitted, word_count, written

__all__ = [
    "Item",
    "Outline",
    "Part",
    "Report",
    "Section",
    "numbered_event",
    "outline_of",
    "report_json",
    "write_folded",
    "write_report",
]

SHORT_LIMIT = 1700
MOST_WORDS = 800
_FOLDED_TOLD = 5


class Report:
    """In three lengths, all Markdown. Each is written only if it is asked for."""

    def __init__(self, view: View, limit: int) -> None:
        self._view, self._limit = view, limit
        self._outline = outline_of(view)
        self._whole = written(self._outline)

    @cached_property
    def short(self) -> str:
        """For one message."""
        return self._fitted(len, self._limit)[: self._limit]

    @cached_property
    def folded(self) -> str:
        """For mail and the terminal: at most `MOST_WORDS`."""
        return self._fitted(word_count, MOST_WORDS)

    @cached_property
    def full(self) -> str:
        """Every event, contact and unit on a line of its own."""
        return written(outline_of(self._view, folded=False))

    @property
    def is_abridged(self) -> bool:
        """The full report has lines that the short one lacks."""
        return self.short != self._whole or self.short.count("\n") != self.full.count("\n")

    def _fitted(self, size: Callable[[str], int], limit: int) -> str:
        return self._whole if size(self._whole) <= limit else fitted(self._outline, size, limit)


def write_report(view: View, limit: int = SHORT_LIMIT) -> Report:
    return Report(view, limit)


def numbered_event(view: View, number: int) -> Event | None:
    return view.events[number - 1] if 1 <= number <= len(view.events) else None


def write_folded(view: View, number: int) -> str:
    """The events that share that one's line in the report, so that each can be asked about."""
    numbers = folded_with(view, number)
    told, rest = numbers[:_FOLDED_TOLD], numbers[_FOLDED_TOLD:]
    lines = [f"({n}) {literal(shorten(view.events[n - 1].text, 80))}" for n in told]
    lines += [f"Also {runs(map(str, rest), 20)}."] * bool(rest)
    lines += [f"-# Each has its own workings: why {n}" for n in numbers[:1]]
    return section("On the same line", lines)
