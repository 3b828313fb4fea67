"""A line being read. Readers try every way through it, and the furthest failure explains a miss."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate, count
from typing import NamedTuple, TypeVar

from game.core.common.text import closest, listing, shorten, squash
from game.core.orders.model import Position
from game.core.orders.tokens import Token, name_key, tokenise
from game.core.orders.verbs import Verb
from game.core.view import Unit, View

T = TypeVar("T")
Found = Iterator[tuple[int, T, str]]
"""Each way to read on: the next token's index, the value, and the words that read it back."""

_LONGEST_NAME = 8
_PLAIN_WORDS = frozenset(
    """no not do dont never if is it in on at to the an and or so we me my be go can may has had was
    let all any for hard come head turn stop hold fire take make set north south east west ne nw se
    sw northeast northwest southeast southwest port base home sea ship left right full half
    """.split()  # noqa: SIM905
)
"""Never the short form of a name, unless a colon follows: `no radar on` is not for the Noor."""


@dataclass(slots=True)
class Miss:
    """Where reading stopped, and what would have let it go on."""

    at: int = -1
    reason: str = ""
    wanted: list[str] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    verb: Verb | None = None
    readings: list[str] = field(default_factory=list)
    """The whole line, once for each thing that the words could mean."""


class Scan:
    def __init__(self, line: str, view: View, unit: Unit | None = None) -> None:
        self.line = line
        self.tokens, self.texts, self.text, self.kind, self.runs = _cut(line)
        self.size = len(self.tokens)
        self.view = view
        self.unit = unit
        self.miss = Miss()
        self.verb: Verb | None = None
        """The verb being tried, whose example a refusal shows."""
        self.origin: Position | None = None
        """Where the unit will be by then, for a distance with no `from`."""

    def __len__(self) -> int:
        return self.size

    def typed(self, start: int, end: int) -> str:
        end = min(end, self.size)
        return self.line[self.tokens[start].start : self.tokens[end - 1].end] if start < end else ""

    def joined(self, at: int) -> bool:
        """No space comes before this token."""
        return 0 < at < len(self) and not re.search(r"\s", self.typed(at - 1, at + 1))

    def number(self, at: int) -> float | None:
        return float(self.text(at)) if self.kind(at) == "number" else None

    def skip(self, at: int, *words: str) -> int:
        """Past any of these filler words."""
        while self.text(at) in words and 0 <= at < self.size:
            at += 1
        return at

    def phrase(self, at: int, phrases: Iterable[str]) -> int | None:
        """Past the longest of these phrases that stands here, however it is spaced."""
        wanted = _keys(tuple(phrases))
        for end, typed in self.runs(at):
            # In “20 nm S” the lone letter is south, not a plural.
            if typed in wanted and not (self.text(end - 1) == "s" and typed[:-1] in wanted):
                return end
        return None

    def names(self, at: int, known: Mapping[str, T], what: str, exact: bool = False) -> Found[T]:
        """A name in full, or a prefix of it or of its later words that fits no other."""
        runs, any_found = self.runs(at), False
        every, keyed = _keyed(tuple(known))
        for end, typed in runs:
            if typed not in every:
                continue
            near = [name for name, keys in keyed if typed in keys]
            fits = [name for name in near if typed in (squash(name), name_key(name))]
            if len(fits) > 1:
                # Köln and Koln are told apart only by their spelling.
                words = self.typed(at, end)
                same = [name for name in fits if name.casefold() == words.casefold()]
                fits = [name for name in same if name == words] or same or fits
            plain = typed in _PLAIN_WORDS and self.text(end) != ":"
            if not (fits or exact or plain) and len(typed) > 1 and not typed.isdecimal():
                fits = [name for name in near if _begins(squash(name), typed)] or [
                    name for name in near if any(_begins(tail, typed) for tail in _tails(name))
                ]
            if fits and all(known[name] == known[fits[0]] for name in fits):
                any_found = True
                yield end, known[fits[0]], fits[0]
            elif fits and not any_found:
                self.refuse(end, f"“{self.typed(at, end)}” could be {listing(fits[:6], 'or')}.")
                return
        if not any_found:
            self.want(at, what, known)

    def runs_plain_words_together(self, at: int, end: int, name: str) -> bool:
        """`go to full speed` does not name Admiral Goto."""
        plain = all(self.text(n) in _PLAIN_WORDS for n in range(at, end))
        return plain and end > at + 1 and len(tokenise(name)) == 1

    def want(self, at: int, what: str, names: Iterable[str] = ()) -> None:
        if at > self.miss.at:
            self.miss = Miss(at, verb=self.verb)
        if at == self.miss.at:
            self.miss.wanted += [what] * bool(what and what not in self.miss.wanted)
            self.miss.names += names
            self.miss.verb = self.miss.verb or self.verb

    def refuse(self, at: int, reason: str) -> None:
        """The words up to `at` were understood, and will not do."""
        if at > self.miss.at or (at == self.miss.at and not self.miss.reason):
            self.miss = Miss(at, reason, verb=self.verb)

    def ask(self, start: int, end: int, reason: str, *meanings: str) -> None:
        """The words from `start` to `end` could be any of these."""
        before, after = self.line[: self.tokens[start].start], self.line[self.tokens[end - 1].end :]
        readings = [before + meaning + after for meaning in meanings]
        # Nothing that stops further on can explain the line better.
        self.miss = Miss(len(self) + 1, reason, verb=self.verb, readings=readings)

    def gap(self, at: int) -> str:
        """The characters between this token and the one before."""
        return (
            self.line[self.tokens[at - 1].end : self.tokens[at].start]
            if 0 < at < self.size
            else " "
        )

    def explain(self) -> str:
        miss = self.miss
        if miss.reason:
            return miss.reason
        wanted = listing(miss.wanted[:4], "or") or "an order"
        if miss.at >= len(self):
            return f"The line ends too soon: it needs {wanted}."
        at = max(0, miss.at)
        end = at + 1
        while self.joined(end) and self.kind(end) != "sign":
            end += 1
        return f"I expected {wanted}, and found “{shorten(self.typed(at, end), 30)}”."

    def misspelt(self) -> tuple[int, int, str] | None:
        """The tokens at which reading stopped, if they are nearly a word that would have done."""
        at = max(0, self.miss.at)
        end = at + 1
        while self.joined(end) and self.kind(end) != "sign":
            end += 1
        for stop in () if self.miss.reason or at >= len(self) else (end, end + 1):
            typed = self.typed(at, stop)
            near = closest(typed, self.miss.names)
            if near and squash(near) != squash(typed):
                return at, min(stop, len(self)), near
        return None


class _Runs(dict[int, list[tuple[int, str]]]):
    """From each token, the words and numbers run together as `run_on` has it, longest first."""

    def __init__(self, tokens: list[Token]) -> None:
        self.pieces, last = list[str](), ""
        for token in tokens:
            if token.kind == "number":
                last = "-" * last[-1:].isdigit() + token.text.removeprefix("-")
            else:
                last = token.text if token.kind == "word" else " "
            self.pieces.append(last)

    def __missing__(self, at: int) -> list[tuple[int, str]]:
        pieces = self.pieces[at : at + _LONGEST_NAME]
        if " " in pieces:
            del pieces[pieces.index(" ") :]
        if pieces:
            pieces[0] = pieces[0].removeprefix("-")
        runs = self[at] = [*zip(count(at + 1), accumulate(pieces))][::-1]
        return runs


class _Cut(NamedTuple):
    """What every scan of a line shares. Its look-ups are hot, and are empty beyond its ends."""

    tokens: list[Token]
    texts: list[str]
    text: Callable[[int], str]
    kind: Callable[[int], str]
    runs: Callable[[int], list[tuple[int, str]]]


@lru_cache(maxsize=64)
def _cut(line: str) -> _Cut:
    tokens = tokenise(line)
    texts, kinds = [token.text for token in tokens], [str(token.kind) for token in tokens]
    text, kind = defaultdict(str, enumerate(texts)), defaultdict(str, enumerate(kinds))
    return _Cut(tokens, texts, text.__getitem__, kind.__getitem__, _Runs(tokens).__getitem__)


@lru_cache(maxsize=512)
def _keys(phrases: tuple[str, ...]) -> frozenset[str]:
    return frozenset(key for phrase in phrases for key in (squash(phrase), name_key(phrase)))


@lru_cache(maxsize=512)
def _keyed(names: tuple[str, ...]) -> tuple[str, list[tuple[str, str]]]:
    """Every spelling in one string, for a quick miss, and each name with its own."""
    keyed = [(name, f"{squash(name)} {name_key(name)}") for name in names]
    return " ".join(keys for _, keys in keyed), keyed


def _begins(name: str, typed: str) -> bool:
    """Seahawk 1 is no prefix of Seahawk 12."""
    splits_a_number = typed[-1].isdigit() and name[len(typed) : len(typed) + 1].isdigit()
    return name.startswith(typed) and not splits_a_number


def _tails(name: str) -> list[str]:
    words = re.split(r"[\s'’-]+", name)
    return [squash("".join(words[start:])) for start in range(1, len(words))]
