"""Finds a clause that only tells how things stand: "that helicopter has seen us, run north".

It is set aside if the line cannot be read with it, and the receipt quotes it. So it may hold any
word, but no figure, condition, permission or second thought.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from game.core.orders.model import IT
from game.core.orders.speech.figures import is_measure
from game.core.orders.speech.items import ORDER_ROLES, SHOTS, Parse
from game.core.orders.speech.line import Line
from game.core.orders.speech.matcher import Matcher

_LONGEST_SUBJECT = 5
_SPEAKS_OF_IT = re.compile(r"^\W*(?:(?:she|he|it|they)|\w+ (?:her|him|his|its?|them))\b", re.I)
"""The order is for the remark's subject: "she stays", "land it"."""
_UNSURE = "I cannot tell whether “{}” changes the order."


@dataclass(frozen=True)
class Remark:
    said: str
    rest: str
    """The line without it."""
    leads: bool
    subject: str = ""
    """The side's own unit that it begins with, as typed."""
    track: str = ""
    """The contact that it begins with."""
    names: bool = False
    """It names a unit or a track."""

    def noted(self, parse: Parse, is_addressed: bool) -> Parse:
        """`is_addressed` if the orders were given to the remark's subject."""
        items = list(parse.items)
        for place, item in enumerate(items):
            if item.role not in ORDER_ROLES:
                continue
            values = item.values
            vague = values.get("target") == IT or values.get("guide") == "her"
            vague = vague or (item.name in ("attack", "fire") and "target" not in values)
            if vague and self.track and self.leads and "guide" not in values:
                item, vague = replace(item, values={**values, "target": self.track}), False
            if self.leads:
                unsure = vague or (is_addressed and not _SPEAKS_OF_IT.search(self.rest))
            else:
                unsure = self.names or item.name in SHOTS
            items[place] = replace(item, doubt=item.doubt or _UNSURE.format(self.said) * unsure)
        return replace(parse, items=tuple(items), reasons=(*parse.reasons, self.said))


def remarks(matcher: Matcher) -> Iterator[Remark]:
    line, scan = matcher.line, matcher.scan
    clauses = list(_clauses(line))
    for place, (start, end) in enumerate(clauses if clauses[1:] else ()):
        named = _named(matcher, start, end)
        if not _is_a_statement(line, start, end, named):
            continue
        if any("WHEN" in hits for hits in line.hits[:start]) and end < line.size:
            return
        after = scan.typed(clauses[place + 1][0], line.size) if clauses[place + 1 :] else ""
        before = scan.typed(0, clauses[place - 1][1]) if place else ""
        addressed = {span.end for span in matcher.spans("who", 0)}
        leads = bool(after) and (not place or clauses[place - 1][1] in addressed)
        first = scan.skip(start, *line.grammar.articles)
        own = max((span.end for span in matcher.spans("who", first)), default=0)
        tracks = [s for s in matcher.spans("subject", first) if s.value != IT and not s.doubt]
        yield Remark(
            scan.typed(start, end),
            ", ".join(filter(None, (before, after))),
            leads,
            scan.typed(first, own) if not (place or tracks) else "",
            str(max(tracks, key=lambda span: span.end).value) if tracks else "",
            bool(named),
        )


def _clauses(line: Line) -> Iterator[tuple[int, int]]:
    start = 0
    for at, word in enumerate((*line.texts, ",")):
        is_so = word == "so" and at > start + 2 and line.scan.text(at + 1) != "that"
        if word in (",", ":") or is_so:
            yield from [(start, at)] * (at > start)
            start = at + 1
        elif at > start and line.parts(at):
            yield start, at
            start = at


def _named(matcher: Matcher, start: int, end: int) -> set[int]:
    """The tokens of units' and tracks' own names."""
    line = matcher.line
    return {
        inside
        for at in range(start, end)
        if matcher.may_name[at] and (line.texts[at] == "t" or not line.is_known(at))
        for kind in ("unit", "track")
        for span in matcher.spans(kind, at)
        if line.scan.kind(at) == "word"
        for inside in range(at, span.end)
    }


def _is_a_statement(line: Line, start: int, end: int, named: set[int]) -> bool:
    for at in set(range(start, end)) - named:
        hits = line.hits[at]
        if line.texts[at] == "s" and line.gap(at) in ("'", "’"):
            continue
        counts = line.scan.text(at - 1) in ("those", "these") and at == start + 1
        if line.scan.kind(at) != "word" or (is_measure(line.scan, at) and not counts):
            return False
        if "HEDGE" in hits or "DIRECTIVE" in hits:
            return False
        # After an order, a denial may take it back.
        if "NOT" in hits and (start or "TELLS" not in line.hits[at - 1]):
            return False
    # "Attack the ship that is burning" has a verb of the right sort, but begins with another.
    opening = line.hits[start]
    if start not in named and "SUBJECT" not in opening and line.is_known(start):
        return "=kind" in opening and "TELLS" in line.hits[start + 1]
    for at in range(start, min(end, start + _LONGEST_SUBJECT + 1)):
        if "TELLS" in line.hits[at] and (at > start or "SUBJECT" in opening):
            # "Leander is heading home" may be her order.
            return not (start in named and start and line.scan.text(at + 1).endswith("ing"))
        # After a figure, as in "Seahawk 1's done", the "s" is a token of its own.
        shortened = line.scan.typed(max(start, at - 1), at + 1).endswith(("'s", "’s"))
        if shortened and "TOLD" in line.hits[at + 1]:
            return True
        if at > start and (line.texts[at] in ("that", "which", "who") or _is_a_verb(line, at)):
            return False
    return False


def _is_a_verb(line: Line, at: int) -> bool:
    hits = line.hits[at]
    return "HANDLE" in hits or "ATTACK" in hits or "SHOOT" in hits or "~link" in hits
