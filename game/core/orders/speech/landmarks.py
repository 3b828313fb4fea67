"""Fixed places, as people call them."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from game.core.orders import places
from game.core.orders.speech.abbreviations import (
    SHORTEST_PREFIX,
    abbreviation_end,
    first_letters,
    is_a_word,
    name_words,
)
from game.core.orders.speech.line import Line, Span
from game.core.orders.speech.roster import (
    Roster,
    shortens,
)

_BEFORE_A_PLACE = ("point", "waypoint", "wp", "mark", "hex", "zone", "guns")
_LISTS = frozenset(("PLACE", "CELL", "=kind"))


class Landmarks:
    def __init__(self, line: Line, roster: Roster) -> None:
        self.line, self.scan, self.view, self.roster = line, line.scan, line.scan.view, roster
        self._landmarks: dict[int, list[Span]] = {}

    def could_begin(self, at: int) -> bool:
        """A quick test. A word that is strange, or very short, may be an abbreviation."""
        word, roster = self.line.texts[at], self.roster
        if len(word) < 2 or not word.isalpha() or word[:2] in roster.landmark_heads:
            return True
        strange = not (self.line.is_known(at) or word in roster.first_words)
        return strange or word in _BEFORE_A_PLACE or not _LISTS.isdisjoint(self.line.hits[at])

    def landmark(self, at: int) -> Iterator[Span]:
        """A named place, a mark, a hex or a latitude and longitude."""
        if at not in self._landmarks:
            self._landmarks[at] = list(self._read_landmark(at))
        return iter(self._landmarks[at])

    def cell(self, at: int) -> Iterator[Span]:
        """A hex or zone by its number, in a phrase where that can be no time."""
        if self.view.space.kind != "sea":
            fixes = places.fix(self.scan, at)
            yield from (Span(end, self.scan.typed(at, end)) for end, _ in fixes)

    def _read_landmark(self, at: int) -> Iterator[Span]:
        scan, line = self.scan, self.line
        if at >= line.size:
            return
        a_time = re.fullmatch(r"([01]\d|2[0-4])[0-5]\d", line.texts[at]) and line.before(at) == "at"
        figures = scan.kind(at) != "word" or scan.text(at) in ("n", "s", "hex", "zone")
        if figures and (not a_time or scan.text(at + 1) in ("n", "s")):
            yield from (Span(end, scan.typed(at, end)) for end, _ in places.fix(scan, at))
        for end, _ in (*line.hits[at].get("PLACE", ()), *line.hits[at].get("CELL", ())):
            # "The approaches to Brest", "datum at 1718".
            start = scan.skip(end, "of", "at", "to", "in", "off", "the", "number")
            yield from (Span(stop, scan.typed(start, stop)) for stop, _ in places.fix(scan, start))
            yield from (replace(span, cost=0.11) for span in self.landmark(start))
        start = scan.skip(at, "point", "waypoint", "wp", "mark")
        fixed = (*self.view.space.places, *self.view.desk.marks)
        if scan.text(at - 1) == "the" and "PLACE" in line.hits[at]:
            # "The strait", if the map has one. "The harbour" is home, unless it is a target.
            fits = [name for name in fixed if name_words(name)[-1:] == (line.texts[at],)]
            struck = any("STRIKE" in hits or "SHELL" in hits for hits in line.hits[:at])
            named = any(self.landmark(scan.skip(at + 1, "of")))
            if len(fits) == 1 and not named and (struck or "HOME" not in line.hits[at]):
                yield Span(at + 1, fits[0], 0.3)
        for begin in dict.fromkeys((at, start)) if fixed or self.roster.bases else ():
            for end, typed in scan.runs(begin):
                fits = self.roster.landmarks.get(typed, [])
                if not fits and typed in self.roster.bases:
                    fits = [self.roster.bases[typed]]
                long = len(typed) >= SHORTEST_PREFIX and self.roster.may_shorten(typed)
                if long and not (fits or all(is_a_word(line, n) for n in range(begin, end))):
                    fits = [name for name in fixed if shortens(typed, name)]
                if not fits and end == begin + 1:
                    yield from self._abbreviated_place(begin, fixed)
                if len(fits) == 1:
                    yield Span(end, fits[0])
                    yield from (Span(stop, fits[0]) for stop, _ in line.hits[end].get("PLACE", ()))
                    break

    def _abbreviated_place(self, at: int, fixed: Collection[str]) -> Iterator[Span]:
        letter, kind = self.line.texts[at][0], "=kind" in self.line.hits[at]
        initialled = [name for name in fixed if first_letters(name) == self.line.texts[at]]
        if len(initialled) == 1 < len(self.line.texts[at]) and not is_a_word(self.line, at):
            yield Span(at + 1, initialled[0], 0.05)
        near = (name for name in fixed if kind or letter in first_letters(name))
        ends = {name: abbreviation_end(self.line, at, name_words(name)) for name in near}
        if len(fits := [name for name, end in ends.items() if end > at]) == 1:
            yield Span(ends[fits[0]], fits[0], 0.05)
