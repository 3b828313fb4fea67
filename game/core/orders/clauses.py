"""Reads a unit's part of a line as a flat run of commands and the words that join them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from game.core.orders import quantities, triggers
from game.core.orders.model import Condition
from game.core.orders.patterns import Draft, drafts, openers
from game.core.orders.scan import Scan
from game.core.orders.verbs import Verb


@dataclass(frozen=True)
class Comma:
    pass


@dataclass(frozen=True)
class Then:
    pass


@dataclass(frozen=True)
class For:
    seconds: int


@dataclass(frozen=True)
class At:
    time_s: int
    token: int
    """Where the time begins."""


@dataclass(frozen=True)
class Until:
    condition: Condition


@dataclass(frozen=True)
class When:
    condition: Condition
    each: bool


@dataclass(frozen=True)
class Every:
    seconds: int
    start: int
    end: int


Item = Draft | Comma | Then | For | At | Until | When | Every

JOINING_WORDS = ("then", "for", "until", "at", "when", "each", "whenever", "if", "in", "after")


def read_items(
    scan: Scan, start: int, verbs: Sequence[Verb], contact_words: Sequence[str]
) -> list[Item] | None:
    """The first reading that uses the whole line, preferring long commands."""
    return _onward(scan, start, verbs, contact_words, set(), None)


def _onward(
    scan: Scan,
    at: int,
    verbs: Sequence[Verb],
    contact_words: Sequence[str],
    dead_ends: set[int],
    after: Item | None,
) -> list[Item] | None:
    if at >= scan.size:
        return []
    if at in dead_ends:
        return None
    for end, item in _items(scan, at, verbs, contact_words):
        if (rest := _onward(scan, end, verbs, contact_words, dead_ends, item)) is not None:
            return [item, *rest]
    dead_ends.add(at)
    if isinstance(after, Draft) and scan.miss.at == at and scan.miss.verb is None:
        # Words left over are most likely meant for the command before them.
        scan.miss.verb = after.verb
        scan.miss.wanted[-1:] = [f"nothing more after “{after.verb.name}”"]
    return None


def _items(
    scan: Scan, at: int, verbs: Sequence[Verb], contact_words: Sequence[str]
) -> Iterator[tuple[int, Item]]:
    word = scan.text(at)
    if word in (",", "and", ":", "please", "now"):
        yield scan.skip(at, ",", "and", ":", "please", "now"), Comma()
        return
    yield from drafts(scan, at, verbs)
    if word == "then":
        yield at + 1, Then()
    elif word == "for":
        yield from ((end, For(s)) for end, s, _ in quantities.duration(scan, at + 1))
    elif word in ("in", "after"):
        for end, seconds, _ in quantities.duration(scan, at + 1):
            yield end, At(scan.view.time_s + seconds, at)
    elif word == "at":
        yield from ((end, At(s, at + 1)) for end, s, _ in quantities.time(scan, at + 1))
    elif word in ("until", "till", "til"):
        for end, condition in triggers.conditions(scan, at + 1, contact_words):
            yield end, Until(condition)
    elif word in ("when", "if", "once", "whenever", "each", "every"):
        for end, seconds, _ in quantities.duration(scan, at + 1) if word == "every" else ():
            yield end, Every(seconds, at, end)
        start = scan.skip(at, "when", "if", "once", "whenever", "each", "every", "time")
        each = any(scan.text(n) in ("whenever", "each", "every") for n in range(at, start))
        for end, condition in triggers.conditions(scan, start, contact_words):
            if word == "if" and end == at + 2 and condition.identity and "t" in scan.texts[:at]:
                # It would wait for any such contact, and then act on the track that was named.
                scan.refuse(end, "An order cannot wait on what one track turns out to be.")
                continue
            yield end, When(condition, each)
    else:
        scan.want(at, "an order", [*openers(verbs), "then", "until", "when"])
