"""A side's own units, as people call them: by name, number, class, kind or company."""

import re
from collections.abc import Iterator
from dataclasses import replace

from game.core.knowledge.contacts import UnitState
from game.core.orders.speech.abbreviations import (
    SHORTEST_PREFIX,
    abbreviation_end,
    initials,
    is_a_word,
)
from game.core.orders.speech.groups import FLEET, NEVER_OURS, Groups, small_number
from game.core.orders.speech.landmarks import Landmarks
from game.core.orders.speech.line import Line, Span, Who
from game.core.orders.speech.roster import (
    Roster,
    shortens,
)
from game.core.orders.tokens import name_key

_EVERYONE = (
    *("all", "everyone", "everybody", "all units", "all forces", "every unit", "all hands"),
    *("all stations", "all my units", "all our units", "all the units", "all of you"),
)
_QUANTIFIERS = ("all", "both", "every", "each")
_PREFIXES = ("hms", "uss", "hmas", "hmcs", "ijn", "ara", "mv", "ss")
_ORDINALS = ("first", "second", "third", "fourth")
_PAUSES = ("", ",", "and", "then", "them", "it", "her", "up")
_BOTH = ("both of you", "both units", "both of them", "both of us")
FIRST_WORDS = frozenset(
    phrase.split()[0] for phrase in (*_EVERYONE, *FLEET, *_QUANTIFIERS, *_PREFIXES, *_ORDINALS)
)


class OwnUnits:
    def __init__(self, line: Line, roster: Roster, landmarks: Landmarks) -> None:
        self.line, self.scan, self.view = line, line.scan, line.scan.view
        self.roster, self.own, self.landmarks = roster, roster.own, landmarks
        self.groups = Groups(line, roster)
        self._in_full: dict[int, list[Span]] = {}
        self._members: dict[int, list[Span]] = {}

    def who(self, at: int) -> Iterator[Span]:
        """One name, or several with commas or `and` between them."""
        for span in self._named(at):
            yield span
            first, after = span.value, self.scan.skip(span.end, ",", "and", "plus")
            assert isinstance(first, Who)
            yield from self._narrowed(span, first)
            if after == span.end and len(first.units) > 1 and self._exact(after):
                # "The two subs RO-33 and RO-34".
                yield from (s for s in self.who(after) if {*_units(s)} == {*first.units})
            listed = after > span.end or self.line.gap(after).strip() == "/"
            for rest in self.who(self.scan.skip(after, "the")) if listed else ():
                other = rest.value
                assert isinstance(other, Who)
                if not (first.everyone or other.everyone or first.any_one or other.any_one):
                    units = tuple(dict.fromkeys(first.units + other.units))
                    if first.group and units == first.units and self.scan.text(after - 1) == ",":
                        # "The fighters, Victory 1 to 4" says which of them.
                        yield replace(rest, cost=span.cost + rest.cost)
                        continue
                    if other.group and self._is_within_a_force(first, after):
                        # "Lütjens, ships to break off" is about his own ships.
                        yield Span(
                            rest.end, first, span.cost + rest.cost, self._whose(first, other)
                        )
                        continue
                    both = Who(units, first.group or other.group, note=first.note or other.note)
                    yield Span(rest.end, both, span.cost + rest.cost)

    def _is_within_a_force(self, who: Who, at: int) -> bool:
        """A kind of ship follows a force's name, with only a comma between."""
        force = self.view.unit(who.units[0])
        kind = "=kind" in self.line.hits[self.scan.skip(at, "the", *_QUANTIFIERS)]
        listed = self.scan.text(at - 1) != "," or bool(self._exact(self.scan.skip(at, "the")))
        return bool(force and force.names.get("ship")) and kind and not listed

    def _whose(self, force: Who, kind: Who) -> str:
        return f"Is that for all of {force.units[0]}?" * (force.units[0] not in kind.units)

    def _narrowed(self, span: Span, who: Who) -> Iterator[Span]:
        """ "All ships except Ajax", or "the Harriers that are on deck"."""
        hits = self.line.hits[self.scan.skip(span.end, ",")]
        for end, _ in hits.get("EXCEPT", ()):
            for rest in self.who(self.scan.skip(end, "the", "our", "my")):
                left = tuple(name for name in who.units if name not in _units(rest))
                if 0 < len(left) < len(who.units):
                    cost = span.cost + rest.cost - 0.01 * len(_units(rest))
                    yield Span(rest.end, replace(who, units=left), cost, span.doubt or rest.doubt)
        for end, state in hits.get("=whereabouts", ()):
            if left := tuple(u.name for u in self.own if u.name in who.units and u.state == state):
                yield replace(span, end=end, value=replace(who, units=left))

    def others(self, at: int) -> Iterator[Span]:
        """ "The rest": all that are under way but those named earlier in the line."""
        hits = self.line.hits[at]
        resting = self.scan.text(at - 1) not in ("the", ",") or self.scan.text(at + 1) in _PAUSES
        if "OTHERS" not in hits or (self.line.texts[at] == "rest" and resting):
            return
        named = {
            name for n in range(at) for span in self._exact_or_short(n) for name in _units(span)
        }
        out = tuple(unit.name for unit in self.own if unit.state != UnitState.ABOARD)
        if named and named <= set(self.roster.with_trait("aircraft")):
            # After an order to some aircraft, the rest are aircraft too.
            out = self.roster.with_trait("aircraft")
        pools = [(end, out) for end, _ in hits["OTHERS"] if self.scan.text(end - 1) != "other"]
        for end, _ in hits["OTHERS"]:
            start = self.scan.skip(end, "of", "the", "our", "my")
            pools += [(stop, units) for stop, units, _ in self.groups.alike(start)]
        if not named and any("LAUNCH" in before for before in self.line.hits[:at]):
            named = set(out)
        for end, units in pools if named else ():
            if left := tuple(name for name in units if name not in named):
                yield Span(end, Who(left, group=True), 0.1)

    def _exact_or_short(self, at: int) -> list[Span]:
        return [*self._exact(at), *self.groups.numbered(at)] or list(self._shortened(at))

    def is_subject(self, at: int) -> bool:
        """A unit is named in full here, and more words follow."""
        return any(span.end < self.line.size for span in self._exact(at))

    def opens_line(self) -> bool:
        """The first words are a unit's own name, and could be no part of an order."""
        return any(
            span.end < self.line.size
            and not (span.cost or all(map(self.line.is_known, range(span.end))))
            for span in self._exact(0)
        )

    def begins_line(self) -> bool:
        """With a whole name of several words, perhaps after "keep the"."""
        starts = (
            at
            for at in range(min(3, self.line.size))
            if at == 0 or self.line.ends(self.line.back_over_articles(at), "HANDLE")
        )
        return any(span.end > at + 1 for at in starts for span in self._exact(at))

    def everyone(self, at: int) -> Iterator[Span]:
        word = self.scan.text(at)
        total = word in ("all", "every") or (
            word == "everything" and (self.line.ends(at, "LAUNCH") or "staff" in self.line.texts)
        )
        if total and not self.view.unit(self.scan.typed(at, at + 1)):
            yield Span(at + 1, Who(tuple(unit.name for unit in self.own), True, True))

    def nobody(self) -> Span | None:
        """ "Nobody fires" is for everyone."""
        if self.scan.phrase(0, ("nobody", "no one")):
            return Span(0, Who(tuple(unit.name for unit in self.own), True, True))
        return None

    def unit(self, at: int) -> Iterator[Span]:
        if self.scan.text(at - 1) == "those" and self.roster.live:
            # "Those fighters" are the enemy's.
            return
        for span in self._named(at):
            assert isinstance(span.value, Who)
            if len(span.value.units) == 1:
                yield replace(span, value=span.value.units[0])
            elif not span.value.everyone:
                # Of a group, the first stands for all, if the player agrees.
                units = span.value.units
                if set(units) <= set(self.roster.company(units[:1])):
                    yield Span(span.end, units[0], span.cost + 0.1)
                    continue
                doubt = f"“{self.scan.typed(at, span.end)}” is more than one unit."
                yield from (Span(span.end, n, span.cost + 0.2, doubt) for n in span.value.units[:3])

    def _named(self, at: int) -> list[Span]:
        if at not in self._members:
            self._members[at] = list(self._read_name(at)) if at < self.line.size else []
        return self._members[at]

    def _read_name(self, at: int) -> Iterator[Span]:
        scan, hits, word = self.scan, self.line.hits[at], self.line.texts[at]
        if self._is_no_name(at):
            return
        if explained := self._explained(at):
            yield from explained
            return
        if word in _PREFIXES:
            yield from self._named(at + 1)
        if word in ("group", "force", "squadron", "fleet") and scan.text(at + 1) == "of":
            for span in self._exact(at + 2):
                company = self.roster.company(_units(span))
                yield Span(span.end, Who(company, group=len(company) > 1), span.cost + 0.05)
        for end, _ in hits.get("FLAGSHIP", ()):
            yield from (Span(end, Who((name,)), 0.15) for name in self.roster.flagships())
            yield from self._named(scan.skip(end, ","))
        exact = self._exact(at)
        if "OTHERS" in hits:
            yield from self.others(at)
        if word == "other" and (small_number(scan.text(at + 1)) > 1 or self._explained(at + 1)):
            yield from self._named(at + 1)
        if "WHOLE" in hits and not exact and ("ENEMY" not in hits or not self.line.before(at)):
            yield from self._named(scan.skip(at + 1, "of", "the"))
        for end, kind in hits.get("=kind", ()):
            # "The convoy HX 126", "the submarine U-556".
            start = scan.skip(end, "of")
            named = (s for s in self._exact(start) if _units(s)[0] in self.roster.of_kind(kind))
            yield from (replace(span, cost=span.cost + 0.1) for span in named)
        if "SORT" in hits and not exact and scan.text(at + 1) not in ("", "all"):
            # "The big carriers" may be fewer than all the carriers.
            doubt = f"I cannot tell which are “{scan.typed(at, at + 1)}”."
            for span in self._named(at + 1):
                assert isinstance(span.value, Who)
                alike = len({u.description for u in self.own if u.name in span.value.units}) == 1
                yield replace(
                    span, cost=span.cost + 0.2, doubt=doubt * (span.value.group and not alike)
                )
        past = scan.phrase(at, _EVERYONE) if word.startswith(("all", "every")) else None
        if past and scan.phrase(at, ("all ahead",)) is None:
            if not (at and scan.phrase(at, ("all in", "all out"))):
                yield Span(past, Who(tuple(unit.name for unit in self.own), True, True), 0.1)
            if scan.text(past) in ("in", "of"):
                # "Everyone in De Ruyter's group".
                yield from (
                    s for s in self._named(scan.skip(past + 1, "the")) if len(_units(s)) > 1
                )
        if word in _QUANTIFIERS:
            start = scan.skip(at + 1, "of", "the", "my", "our", "your")
            start += scan.text(start) in ("two", "three", "four") and bool(self._named(start + 1))
            for end, units, cost in self.groups.alike(start):
                doubt = ""
                if scan.text(at) == "both" and len(units) > 1:
                    pair = self.roster.pair(units)
                    doubt = f"There are {len(units)} of those." * (not pair)
                    units = pair or units[:2]
                yield Span(end, Who(units, group=True), cost, doubt)
            if scan.text(at) == "both":
                if pair := self.roster.pair(self.roster.afloat()):
                    yield Span(scan.phrase(at, _BOTH) or at + 1, Who(pair), 0.15)
                yield from (s for s in self.who(start) if len(_units(s)) == 2)
            elif scan.text(at) == "all":
                yield from (s for s in self._exact(start) if len(_units(s)) > 1)
            return
        if (count := small_number(word)) > 1:
            # "Both" by number: "the two boats".
            yield from self.groups.counted(at, count)
        if word in _ORDINALS:
            place = _ORDINALS.index(word)
            for end, units, cost in self.groups.alike(at + 1):
                if len(units) > place and units[place].endswith(f" {place + 1}"):
                    yield Span(end, Who((units[place],)), cost)
        yield from exact
        yield from self.groups.numbered(at)
        if count > 0:
            yield from self.groups.so_many(at)
        if exact and not any(scan.text(span.end) == "s" for span in exact):
            reach = max(span.end for span in exact)
        else:
            reach = at
        for end, units, cost in self.groups.alike(at):
            if end > reach:
                yield from self.groups.of_group(at, end, units, cost)
        short = [] if exact else list(self._shortened(at))
        yield from short
        yield from self._abbreviated(at, reach)
        for span in (*exact, *short):
            for end, _ in self.line.hits[span.end].get("COMPANY", ()):
                company = self.roster.company(_units(span))
                yield Span(end, Who(company, group=len(company) > 1), span.cost + 0.05)
            after = self.line.hits[span.end]
            # "Da Zara's cruisers", where the force bears its admiral's name.
            kinds = [
                h for h in after.get("=kind", ()) if _units(span)[0] in self.roster.of_kind(h[1])
            ]
            if scan.text(span.end).removesuffix("s") in NEVER_OURS:
                kinds = []
            if at and scan.text(span.end) == "both" and self.line.before(at) != ",":
                # "Hood and Prince of Wales both engage".
                kinds.append((span.end + 1, ""))
            for end, _ in (*after.get("ALONE", ()), *kinds):
                both = scan.text(end - 1) == "both"
                yield replace(span, end=end, cost=span.cost + (-0.2 if both else 0.05))

    def _explained(self, at: int) -> list[Span]:
        """ "The helicopter, Seahawk 2" is one unit."""
        return [
            span
            for end, kind in self.line.hits[at].get("=kind", ())
            if self.scan.text(end) == "," and not self.line.texts[end - 1].endswith("s")
            if not self._exact(at)
            for span in self._exact(end + 1)
            if _units(span)[0] in self.roster.of_kind(kind)
        ]

    def _is_no_name(self, at: int) -> bool:
        """A quick test, for the pronouns, bearings and tracks that could name other things."""
        word = self.line.texts[at]
        tracked = word == "t" and self.scan.kind(at + 1) == "number"
        last = at + 1 == self.line.size and len(word) < 3 and word.isdecimal()
        plain = tracked or (last and self.line.is_known(at - 1) and self.line.texts[at - 1] != ",")
        plain = plain or word in ("it", "them", "him", "her", "here") or word[0] == "0"
        return plain and not any(typed in self.roster.index for _, typed in self.scan.runs(at))

    def _abbreviated(self, at: int, reach: int) -> Iterator[Span]:
        """`Shoho Grp`, `DD screen`, `SH1` or the `Z` of Force Z, if it goes beyond `reach`."""
        line, letter = self.line, self.line.texts[at][0]
        kind = "=kind" in line.hits[at]
        found = [
            (end, who)
            for words, letters, who in self.roster.worded
            if (kind or letter in letters) and at + len(words) > reach
            if (end := abbreviation_end(line, at, words)) > reach
        ]
        longest = [who for end, who in found if end == max(end for end, _ in found)]
        if len(longest) == 1:
            yield Span(max(end for end, _ in found), longest[0], 0.08)

    def _exact(self, at: int) -> list[Span]:
        if at not in self._in_full:
            self._in_full[at] = list(self._read_exact(at))
        return self._in_full[at]

    def _read_exact(self, at: int) -> Iterator[Span]:
        index = self.roster.index
        for end, typed in self.scan.runs(at):
            if typed not in index and typed[:-1] not in index:
                continue
            words, found = self.scan.typed(at, end), index.get(typed, [])
            if not found and re.search(r"['’]s$", words, re.IGNORECASE):
                found = self.roster.index.get(typed[:-1], [])
            same = [who for who in found if who.units[0].casefold() == words.casefold()]
            if found and not found[0].group and self._is_a_verb(at, end, typed):
                continue
            for who in same or found:
                yield Span(end + self._possessive(end), who, 0.05 * bool(who.note))

    def _is_a_verb(self, at: int, end: int, typed: str) -> bool:
        """Admiral Goto is not named by "go to", nor by "goto" with a place after it."""
        if not all(self.line.is_known(n) for n in range(at, end)):
            return False
        if end > at + 1:
            return typed in self.roster.one_word and self.scan.kind(end - 1) == "word"
        return "BOUND" in self.line.hits[at] and any(self.landmarks.landmark(end))

    def _possessive(self, at: int) -> bool:
        return self.scan.text(at) == "s" and self.line.gap(at) in ("'", "’")

    def _shortened(self, at: int) -> Iterator[Span]:
        """`Haly`, `Lex` or `Ruyter`. A word with a meaning of its own is nobody's short name."""
        runs = self.scan.runs(at)
        if not runs or (self.line.is_known(at) and not self.roster.may_shorten(runs[0][1])):
            return
        if any(typed in self.roster.landmarks for _, typed in runs):
            return
        word = self.scan.typed(at, at + 1)
        addressed = self.scan.text(at - 1) in ("", ",") and not is_a_word(self.line, at)
        if (word.isupper() or addressed) and not self.line.is_known(at):
            initialled = [u.name for u in self.own if initials(u.name) == word.upper()]
            if len(word) > 1 and len(initialled) == 1:
                yield Span(at + 1, Who((initialled[0],)), 0.06)
        for end, typed in self.scan.runs(at):
            if typed[0].isdigit() or not self.roster.may_shorten(typed):
                continue
            if len(typed) < SHORTEST_PREFIX or all(is_a_word(self.line, n) for n in range(at, end)):
                continue
            stem = typed.removesuffix("s") if len(typed) > SHORTEST_PREFIX else typed
            fits = [u.name for u in self.own if shortens(stem, u.name)]
            ships = (ship for unit in self.own for ship in unit.names.get("ship", ()))
            whos = [Who((name,)) for name in fits] or [
                self.roster.index[name_key(ship)][0] for ship in ships if shortens(typed, ship)
            ]
            if len(whos) == 1:
                yield Span(end, whos[0], 0.06)


def _units(span: Span) -> tuple[str, ...]:
    assert isinstance(span.value, Who)
    return span.value.units
