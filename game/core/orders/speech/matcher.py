"""Matches one phrase of the grammar at one token, passing over filler between its words."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from copy import copy
from functools import partial, reduce
from itertools import accumulate, repeat
from math import inf
from operator import attrgetter, or_

from game.core.orders import triggers
from game.core.orders.speech import figures, senses
from game.core.orders.speech.dialect import fill
from game.core.orders.speech.grammar import ORDERS, Atom, Part, Phrase
from game.core.orders.speech.items import verb_of
from game.core.orders.speech.leads import ANY
from game.core.orders.speech.line import Line, Span
from game.core.orders.speech.names import Names

# A reading costs 1 for each order in it, and these for what it passes over.
_FILLER_COSTS = {"~article": 0.0, "~polite": 0.005, "~purpose": 0.12, "~link": 0.05, "~light": 0.07}
_FILLER_LISTS = frozenset((*_FILLER_COSTS, "~holding", "~weak", "SETOFF"))
HOLDING_COST = 0.3
_WEAK_COST = 1.2
_ECHO_COST = 0.35
_COMMA_COST = 0.45
_SETTINGS = ("RADAR", "SONAR", "WEAPONS", "HOLDFIRE", "SILENT", "QUIET", "ZIGZAG", "DIVE")
_DEPARTS = ("leave", "break", "get")
OBJECT_MARKERS = ("at", "to", "on", "for", "with", "in", "into", "onto", "upon", "of", "as")
_NOT_TOWARD = ("out", "off", "clear", "short", "away")
_NAMES = ("who", "target", "landmark", "weapon", "plane")
_AFTER_NO_PREPOSITION = ("", ",", "when", "if", "whenever", "unless", "but")
_OPENS = attrgetter("opens")
Slots = tuple[tuple[str, Span], ...]
Match = tuple[int, Slots, float]


class Matcher:
    def __init__(self, line: Line, names: Names) -> None:
        self.weak: Collection[int] = ()
        self.echoes: Sequence[str] = ()
        self.line, self.scan, self.names = line, line.scan, names
        self._readers: dict[str, Callable[[int], Iterable[Span]]] = {
            "who": names.units.who,
            "some": names.units.who,
            "whose": names.units.who,
            "everyone": names.units.everyone,
            "others": names.units.others,
            "unit": names.units.unit,
            "track": names.contacts.track,
            "target": names.contacts.target,
            "subject": names.contacts.subject,
            "class": names.contacts.contact_class,
            "landmark": names.landmarks.landmark,
            "cell": names.landmarks.cell,
            "spot": names.spot,
            "origin": names.origin,
            "weapon": names.stores.weapon,
            "decoy": names.stores.decoy,
            "load": names.stores.load,
            "named_weapon": partial(names.stores.carried, "weapon"),
            "plane": names.stores.planes,
            "daylight": names.daylight,
        }
        self._spans: dict[tuple[str, int], list[Span]] = {}
        self._parts: dict[tuple[Part, int], list[Match]] = {}
        self._possible: dict[str, list[Phrase]] = {}
        self._opens: dict[str, int] = {}
        self.may_name = [names.could_begin(at) for at in range(line.size)] + [False]
        self.present = {ANY}
        """Every word list and lead in the line."""
        self._opening = [self._could_begin(at) for at in range(line.size)] + [0]
        self._lacking = [line.grammar.every ^ m for m in accumulate(self._opening[::-1], or_)][::-1]
        """The bits of the atoms that could begin neither at each token nor after it."""
        self._find_fillers()

    def _find_fillers(self) -> None:
        self.fillers = [*map(self._fillers, range(self.line.size)), []]
        for at in range(self.line.size) if self.echoes else ():
            self.fillers[at] += self._echoed(at)
        self._reach = self._skipping()

    def passing(self, weak: Collection[int], echoes: Sequence[str]) -> "Matcher":
        """One that may also pass over the `weak` words at these tokens, and these word lists."""
        other = copy(self)
        other.weak, other.echoes, other._parts = weak, echoes, {}
        made_of_phrases = self.line.grammar.phrases
        other._spans = {key: s for key, s in self._spans.items() if key[0] not in made_of_phrases}
        other._find_fillers()
        return other

    def likely_echoes(self) -> list[tuple[frozenset[str], Sequence[str]]]:
        """The intents that the line could hold with their echoes, the most often echoed first."""
        verbs = {verb_of(phrase.meaning) for phrase in self._candidates(ORDERS)}
        counted = [
            (sum(bool(mask & atom.bit) for mask in self._opening), intents, atom.lists)
            for intents, atom in self.line.grammar.echoes
            if not verbs.isdisjoint(intents)
        ]
        counted.sort(key=lambda one: -one[0])
        return [(intents, lists) for count, intents, lists in counted if count]

    def _echoed(self, at: int) -> list[tuple[int, float, bool]]:
        # "Stop going north" is not "stop, north".
        if self.line.ends(at, "CEASE") and "STOP" not in self.echoes:
            return []
        ends = {end for name in self.echoes for end, _ in self.line.hits[at].get(name, ())}
        return [(end, _ECHO_COST, False) for end in sorted(ends)]

    def has_strange_word(self) -> bool:
        """One that no order of the words could explain."""
        line = self.line
        for at in range(line.size):
            plain = line.is_known(at) or "FOES" in line.hits[at] or self.scan.kind(at) != "word"
            if not (plain or figures.is_measure(self.scan, at) or self._is_in_a_name(at)):
                return not any("BECAUSE" in hits or "TO" in hits for hits in line.hits[:at])
        return False

    def _is_in_a_name(self, at: int) -> bool:
        starts = (start for start in range(at, -1, -1) if self.may_name[start])
        return any(s.end > at for start in starts for k in _NAMES for s in self.spans(k, start))

    def _could_begin(self, at: int) -> int:
        masks = self.line.grammar.masks
        names = [*self.line.hits[at], *figures.leads_at(self.line, at)]
        if self.may_name[at]:
            names += self.names.leads_at(at)
        self.present.update(names)
        return reduce(or_, map(masks.get, names, repeat(0)), masks[ANY])

    def _fillers(self, at: int) -> list[tuple[int, float, bool]]:
        """Where each ends, its cost, and whether an order must follow."""
        line, word = self.line, self.scan.text(at)
        if _FILLER_LISTS.isdisjoint(line.hits[at]) and word not in ("too", "is", "are"):
            return []
        if word in senses.DOUBTFUL_FILLER and senses.is_no_filler(line, at):
            return []
        if (
            word == "of"
            and line.before(at) in _NOT_TOWARD
            and "OFF" not in line.hits[max(0, at - 2)]
        ):
            return []
        if word == "so" and (
            self.scan.text(at + 1) in ("the", "that") or "WE" in line.hits[at + 1]
        ):
            # It opens a reason.
            return [] if at else [(1, _FILLER_COSTS["~polite"], False)]
        # "Too fast" is a remark, but "stop too" is an order.
        found = [(at + 1, 0.0, False)] if word == "too" and at + 1 == line.size else []
        after = self.scan.text(at + 1)
        # "Is turning" orders, but "is heading" and "is making" tell how things stand.
        if word in ("is", "are") and after.endswith("ing") and "REPORT" not in line.hits[at + 1]:
            found.append((at + 1, _FILLER_COSTS["~light"], True))
        for end, _ in line.hits[at].get("~holding", ()):
            # "Remain radiating" is one order, and "remain, radar on" is two.
            parted = self.scan.text(end) in ("", ",", "and", "then") or line.parts(end)
            longer = any(stop > end for stop, _ in line.hits[at].get("STAY", ()))
            if not (parted or "~polite" in line.hits[end] or longer):
                found.append((end, HOLDING_COST, True))
        for name, cost in _FILLER_COSTS.items():
            for end, _ in line.hits[at].get(name, ()):
                # A preposition with nothing after it had something to say: "hold on".
                if name != "~link" or self.scan.text(end) not in _AFTER_NO_PREPOSITION:
                    found.append((end, cost, name == "~light"))
        # "Both Tartans" must not become all three.
        telling = (word == "both" and self.spans("who", at + 1)) or (word, after) == ("ahead", "of")
        # "Hit by T1" is a report.
        telling = telling or (word == "by" and (after == "the" or self.may_name[at + 1]))
        # "By 5 miles" and "over 20 knots" are not "5 miles" and "20 knots".
        telling = telling or (word in ("by", "over") and self.scan.kind(at + 1) == "number")
        # In "Ajax north, Leander south, both at 20" it says who.
        telling = telling or (word in ("both", "all") and self.scan.text(at - 1) == ",")
        if at in self.weak and not telling:
            found += [(end, _WEAK_COST, False) for end, _ in line.hits[at].get("~weak", ())]
        for end, _ in line.hits[at].get("SETOFF", ()):
            # "Go out and search".
            joined = self.scan.skip(end, "forthwith", "now", "immediately")
            # The first half of "break off and hold fire" is an order of its own.
            sets = any(not hits.keys().isdisjoint(_SETTINGS) for hits in line.hits[joined:][:3])
            if self.scan.text(joined) in ("and", "to") and not (sets and word in _DEPARTS):
                found.append((joined + 1, HOLDING_COST, True))
        return found

    def _skipping(self) -> list[list[tuple[int, float]]]:
        """From each token, where passing over filler can lead, and at what cost."""
        reach = [[(at, 0.0)] for at in range(self.line.size)] + [[]]
        for at in reversed([at for at, fillers in enumerate(self.fillers) if fillers]):
            best = {at: 0.0}
            for end, cost, _ in self.fillers[at]:
                for place, more in reach[end]:
                    best[place] = min(best.get(place, 9.0), cost + more)
            reach[at] = list(best.items())
        return reach

    def _candidates(self, kind: str) -> list[Phrase]:
        found = self._possible.get(kind)
        if found is None:
            found = self.line.grammar.possible(kind, self.present, self._lacking[0])
            self._possible[kind], self._opens[kind] = found, reduce(or_, map(_OPENS, found), 0)
        return found

    def phrases(
        self, kind: str, at: int, on: str = "", dearest: float = inf
    ) -> list[tuple[Phrase, int, Slots, float]]:
        opening, lacking, candidates = self._opening[at], self._lacking[at], self._candidates(kind)
        found: list[tuple[Phrase, int, Slots, float]] = []
        for phrase in candidates if opening & self._opens[kind] else ():
            if not opening & phrase.opens or phrase.cost > dearest or lacking & phrase.needs:
                continue
            if on and on not in phrase.on:
                continue
            if len(phrase.parts) == 1 and not self._part(phrase.parts[0], at):
                continue
            for end, slots, cost in self._match(phrase.parts, at, True):
                found.append((phrase, end, slots, cost + phrase.cost))
        return found

    def _match(self, parts: tuple[Part, ...], at: int, first: bool) -> Iterator[Match]:
        """The parts in any order. Only the first must begin exactly here."""
        starts = [(at, 0.0)] if first else self._reach[at]
        if not first and "COMMA" in self.line.hits[at]:
            # In "Nachi SE 4, Scouts search" the name begins another unit's order.
            comma = _COMMA_COST + self.names.units.is_subject(at + 1)
            starts = starts + [(start, cost + comma) for start, cost in self._reach[at + 1]]
        for start, skipped in starts:
            opening = self._opening[start]
            for place, part in enumerate(parts):
                if not opening & part.opens:
                    continue
                for end, slots, cost in self._part(part, start):
                    of = self.line.texts[start] == "of"
                    if (
                        first
                        and slots
                        and slots[0][0] == "who"
                        and (of or part.atoms[0].slot == "who")
                    ):
                        # A name that comes first is read as an address.
                        continue
                    if first and part.optional and self._is_a_destination(slots, start, end):
                        continue
                    left = parts[:place] + parts[place + 1 :]
                    if not left or all(other.optional for other in left):
                        yield end, slots, skipped + cost
                    if left and self._reach[end]:
                        for stop, more, further in self._match(left, end, False):
                            yield stop, slots + more, skipped + cost + further

    def _is_a_destination(self, slots: Slots, start: int, end: int) -> bool:
        """In "Jomard, CAP 4" the place is where to go, and no part of what follows."""
        if self.scan.text(end) != "," or not slots or slots[0][0] != "place":
            return False
        return any(span.end == end for span in self.spans("landmark", start))

    def _part(self, part: Part, at: int) -> list[Match]:
        found = self._parts.get((part, at))
        if found is None:
            hopeless = self._lacking[at] & part.needs or not self._has_in_order(part.bits, at)
            found = self._parts[part, at] = [] if hopeless else self._sequence(part.atoms, at)
        return found

    def _has_in_order(self, bits: Sequence[int], at: int) -> bool:
        """A quick test, before any slot is read: each needed atom could follow the one before."""
        opening, size = self._opening, self.line.size
        for bit in bits:
            while at < size and not opening[at] & bit:
                at += 1
            at += 1
        return at <= size

    def _sequence(self, atoms: Sequence[Atom], at: int) -> list[Match]:
        matches: list[Match] = [(at, (), 0.0)]
        hits, opening, reach = self.line.hits, self._opening, self._reach
        lacking = self._lacking[at]
        for atom in atoms:
            bit, kind = atom.bit, atom.kind
            if atom.optional and lacking & bit:
                continue
            longer = matches.copy() if atom.optional else []
            for end, slots, cost in matches:
                for start, skipped in reach[end] if end > at else ((at, 0.0),):
                    if not opening[start] & bit:
                        continue
                    if not kind:
                        for name in atom.lists:
                            for stop, _ in hits[start].get(name, ()):
                                longer.append((stop, slots, cost + skipped))
                    elif kind != "who" or not self._is_object(start, end, at):
                        for span in self.spans(kind, start):
                            filled = (*slots, (atom.slot, span))
                            longer.append((span.end, filled, cost + skipped + span.cost))
            if not (matches := longer):
                return matches
        return [match for match in matches if match[0] > at] if matches[0][0] == at else matches

    def _is_object(self, start: int, end: int, first: int) -> bool:
        """In "turn to Ajax", Ajax is not who turns, unless the pattern itself has the "to"."""
        if self.line.before(start) not in OBJECT_MARKERS:
            return False
        return end == first or self.line.texts[end - 1] != self.line.before(start)

    def spans(self, kind: str, at: int) -> list[Span]:
        found = self._spans.get((kind, at))
        if found is None:
            found = self._spans[kind, at] = (
                list(self._read(kind, at)) if at < self.line.size else []
            )
        return found

    def _read(self, kind: str, at: int) -> Iterable[Span]:
        line = self.line
        if kind in line.grammar.phrases:
            return self._made_of_phrases(kind, at) if self._candidates(kind) else ()
        if kind in senses.RULED_OUT and senses.RULED_OUT[kind](line, at):
            return ()
        if kind == "kind":
            return self.names.contacts.kind(at)
        if kind in line.grammar.valued:
            return (Span(end, value) for end, value in line.hits[at].get(f"={kind}", ()))
        if kind in figures.READERS:
            # "The one on the left" is a contact.
            if line.texts[at] == "one" and self.scan.text(at - 1) in ("the", "that", "this"):
                return ()
            return figures.READERS[kind](line, at)
        if kind == "formal_condition":
            return self._formal_condition(at)
        reader = self._readers.get(kind)
        return reader(at) if reader else self.names.listed(kind, at)

    def _made_of_phrases(self, kind: str, at: int) -> Iterable[Span]:
        best: dict[tuple[int, str], Span] = {}
        for phrase, end, slots, cost in self.phrases(kind, at):
            text = fill(phrase.meaning, texts_of(slots))
            if (end, text) not in best or cost < best[end, text].cost:
                best[end, text] = Span(end, text, cost, doubt_of(slots))
        return best.values()

    def _formal_condition(self, at: int) -> Iterator[Span]:
        for end, _ in triggers.conditions(self.scan, at, list(self.names.classes)):
            # "If detected" is about the unit itself, which cannot know.
            unknowable = end == at + 1 and "SEEN" in self.line.hits[at] and at == 1
            if (
                end > at
                and self.scan.kind(at) == "word"
                and not (unknowable and self.scan.text(at) != "contact")
            ):
                yield Span(end, self.scan.typed(at, end))


def texts_of(slots: Slots) -> dict[str, str]:
    return {name: span.value for name, span in slots if isinstance(span.value, str)}


def doubt_of(slots: Slots) -> str:
    return next((span.doubt for _, span in slots if span.doubt), "")
