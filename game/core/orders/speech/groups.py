"""Several of a side's units at once: by their numbers, call sign, class or kind."""

import re
from collections.abc import Iterator

from game.core.common.text import squash
from game.core.knowledge.contacts import Domain, UnitState
from game.core.orders.speech.figures import is_measure
from game.core.orders.speech.line import Line, Span, Who
from game.core.orders.speech.roster import (
    Roster,
    pieces,
    singular,
)

FLEET = (
    *("fleet", "task force", "task group", "force", "formation", "flotilla", "battle group"),
    *("striking force", "strike force", "battle force", "battle line", "group"),
)
_FORMATIONS = ("flight", "section", "division", "squadron", "group")
NEVER_OURS = ("bogey", "bandit", "goblin")
_MIXED = ("boat", "merchant", "battleship")
_VERBS = frozenset(("ATTACK", "RETURN", "LAUNCH", "INTERCEPT", "ESCORT", "SHADOW", "CHASE"))
_CARRIED = ("aircraft", "helicopter", "fighter", "bomber", "scout", "boat", "escort")


class Groups:
    def __init__(self, line: Line, roster: Roster) -> None:
        self.line, self.scan, self.view = line, line.scan, line.scan.view
        self.roster, self.own = roster, roster.own

    def numbered(self, at: int) -> Iterator[Span]:
        """`Dog 1-4`, `Dogs 1, 2 and 5`, or a hull number alone."""
        scan = self.scan
        if scan.text(at).isdecimal() and len(scan.text(at)) > 1 and scan.text(at)[0] != "0":
            hulls = [f[n] for f in self.roster.flights.values() if (n := int(scan.text(at))) in f]
            if len(hulls) == 1 and (len(scan.text(at)) > 2 or at == 0):
                yield Span(at + 1, Who((hulls[0],)))
        if not (flights := self.roster.flights):
            return
        launched = scan.text(at + 1) in ("and", ",") and self.line.ends(at, "LAUNCH")
        # After "Skiffs 1 and 2 go east," a bare "3 and 4" are skiffs too.
        again = (
            scan.text(at - 1) == "," and scan.kind(at) == "number" and scan.kind(at - 2) == "word"
        )
        runs = [(at, scan.text(0))] if again else scan.runs(at)
        # "Launch 5 and 6", if only one call sign has numbers.
        for end, typed in [(at, min(flights))] if launched and len(flights) == 1 else runs:
            flight = flights.get(typed) or flights.get(typed.removesuffix("s"))
            if not flight:
                continue
            end = scan.skip(end, "number", "no", "nr")
            names: list[str] = []
            last, through = 0, False
            while (number := small_number(scan.text(end))) in flight:
                through = through or (bool(names) and self.line.gap(end).strip() in ("-", "–"))
                if through and number <= last:
                    break
                names += [
                    flight[n] for n in flight if (last if through else number - 1) < n <= number
                ]
                # "Dog 1 and 2 fire" is two aircraft, though "Dog 1, 2 Phoenix at T1" may not be.
                listed = len(names) > 1 and scan.text(end - 1) != ","
                cost = 0.6 if again else -0.06 if listed else 0.01
                yield Span(end + 1, Who(tuple(dict.fromkeys(names))), cost)
                last, through = number, scan.text(end + 1) in ("to", "through", "thru")
                after = scan.skip(end + 1, ",", "and", "to", "through", "thru")
                # In "Skiff 1 2 board T1" a verb follows, so the 2 counts nothing.
                verb = after + 1
                while small_number(scan.text(verb)) > small_number(scan.text(verb - 1)) > 0:
                    verb += 1
                spaced = small_number(scan.text(after)) > number and self._is_a_verb(verb)
                joined = spaced or self.line.gap(after).strip() in ("-", "–", "/")
                if after == end + 1 and not joined:
                    break
                end = after

    def _is_a_verb(self, at: int) -> bool:
        hits = self.line.hits[at] if at < self.line.size else {}
        ordering = self.scan.text(at) == "board" or not _VERBS.isdisjoint(hits)
        return ordering and "=arm" not in hits and "SPREAD" not in hits

    def alike(self, at: int) -> Iterator[tuple[int, tuple[str, ...], float]]:
        """The units that share a call sign, a class or a kind."""
        line = self.line
        for end, kind in line.hits[at].get("=kind", ()):
            named = tuple(u.name for u in self.own if kind in pieces(u.name) and kind == "convoy")
            if line.texts[at] == "escort" and self.scan.text(at - 1) not in ("the", "our", "my"):
                continue
            theirs = self.scan.text(at - 1) == "their" and kind not in _CARRIED
            if theirs or line.texts[at].removesuffix("s") in NEVER_OURS:
                continue
            if units := named or self.roster.of_kind(kind):
                # "The speedboats" are not the missile boats too.
                words = singular(squash(self.scan.typed(at, end))) if kind in _MIXED else ()
                exact = () if kind in words else self.roster.with_trait(*words)
                yield end, tuple(name for name in units if name in exact) or units, 0.12
        end = self.scan.phrase(at, FLEET) or 0
        numbered = self.scan.text(end).isdecimal() and len(self.scan.text(end)) < 3
        if (
            end
            and (not numbered or is_measure(self.scan, end + 1))
            and (ships := self.roster.of_kind("ship"))
        ):
            yield end, ships, 0.2
        for end, typed in self.scan.runs(at):
            if typed not in self.roster.group_words:
                continue
            plain = end == at + 1 and (len(typed) < 3 or line.is_known(at) or typed.isdecimal())
            called = {typed, typed[:-1]} if typed.endswith("s") else {f"{typed}s"}
            if plain and called.isdisjoint(self.roster.flights):
                continue
            for word in dict.fromkeys((typed, *singular(typed))):
                units = tuple(self.roster.flights.get(word, {}).values())
                units = units or tuple(self.roster.flights.get(f"{word}s", {}).values())
                word = line.grammar.nicknames.get(word, word) if not units else word
                if units := units or self.roster.with_trait(word, typed.removesuffix("s")):
                    yield end, units, 0.1
                    if self.scan.text(end).removesuffix("s") in _FORMATIONS:
                        yield end + 1, units, 0.1
                    for stop, kind in line.hits[end].get("=kind", ()):
                        if set(units) <= set(self.roster.of_kind(kind)):
                            yield stop, units, 0.1
                    break

    def counted(self, at: int, count: int) -> Iterator[Span]:
        """ "The two boats", or "the three light cruisers" that make up one force."""
        forces = [unit for unit in self.own if len(unit.names.get("ship", ())) > 1]
        for end, typed in self.scan.runs(at + 1) if forces else ():
            fits = [unit.name for unit in forces if f"{count}{typed}" in pieces(unit.description)]
            if fits and typed.endswith("s"):
                yield from (Span(end, Who((name,)), 0.1) for name in fits)
                return
        for end, units, cost in self.alike(at + 1):
            if units := self.roster.pair(units, count):
                several = any(unit.name in units for unit in forces)
                doubt = "Each of those is a whole force." * ("=kind" in self.line.hits[end - 1])
                yield Span(end, Who(units), cost, doubt * several)

    def of_group(self, at: int, end: int, units: tuple[str, ...], cost: float) -> Iterator[Span]:
        scan, last = self.scan, self.line.texts[end - 1]
        possessive = re.search(r"['’]s$", scan.typed(at, end), re.IGNORECASE)
        plural = last.endswith(("s", "men")) and not possessive
        if scan.text(at - 1) in ("its", "her", "his") or scan.typed(0, at).endswith(("'s", "’s")):
            # "Ajax and her helicopter".
            said = squash(scan.typed(0, at))
            carried = (u.name for u in self.own if u.parent and squash(u.parent) in said)
            units = tuple(name for name in carried if name in units) or units
        if (
            len(units) == 1
            or plural
            or last in ("convoy", "wing", "pack", "wolfpack", *_FORMATIONS, *FLEET)
        ):
            yield Span(end, Who(units, group=len(units) > 1), cost)
        elif at and scan.text(at - 1) in ("a", "an", "another"):
            yield Span(end, Who(units, any_one=True), cost)
        else:
            # "The helicopter" is the one in the air, unless it is to be launched.
            launched = any("LAUNCH" in hits for hits in self.line.hits)
            likely = [
                u.name
                for u in self.own
                if u.name in units and (u.state == UnitState.ABOARD) == launched
            ]
            yield from (Span(end, Who((name,)), cost) for name in (likely or units)[:6])
            if len(units) > 2:
                yield Span(end, Who(units, group=True), cost - 0.01)

    def so_many(self, at: int) -> Iterator[Span]:
        """`4 F-14A`: aircraft with nothing to do come first, and to be launched, those aboard."""
        count, start = (
            small_number(self.scan.text(at)),
            self.scan.skip(at + 1, "x", "of", "the", "more"),
        )
        if count < 1:
            return
        ordered = {standing.order.unit for standing in self.view.desk.standing}
        launched = any("LAUNCH" in hits for hits in self.line.hits[:at])
        for end, names, cost in self.alike(start):
            units = [unit for unit in self.own if unit.name in names and unit.domain == Domain.AIR]
            units = [unit for unit in units if unit.state == UnitState.ABOARD or not launched]
            units.sort(
                key=lambda unit: (
                    unit.name in ordered,
                    unit.state != UnitState.ACTIVE,
                    unit.ready_s,
                )
            )
            if units:
                chosen = tuple(unit.name for unit in self.own if unit in units[:count])
                doubt = f"Only {len(units)} can go." * (len(units) < count)
                yield Span(end, Who(chosen, note=doubt), cost + 0.02)


def small_number(text: str) -> int:
    words = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
    if text in words:
        return words.index(text) + 1
    return int(text) if text.isdecimal() and len(text) < 5 else -1
