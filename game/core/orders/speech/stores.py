"""What units carry, as people call it: weapons, aircraft, decoys and loadouts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from game.core.orders.speech.line import Line, Span
from game.core.orders.speech.roster import (
    Roster,
    shortens,
    singular,
)


class Stores:
    def __init__(self, line: Line, roster: Roster) -> None:
        self.line, self.scan, self.roster = line, line.scan, roster

    def carried(self, kind: str, at: int) -> Iterator[Span]:
        runs = self.scan.runs(at)
        if not runs or runs[0][1][:2] not in self.roster.store_heads.get(kind, ()):
            return
        index, nicknames = self.roster.stores[kind], self.line.grammar.nicknames
        for end, typed in runs:
            forms = {typed, *singular(typed), typed.replace("forward", "fore")} - {""}
            forms |= {nicknames[form] for form in forms & nicknames.keys()}
            spelt = index.keys() & {*forms, f"{typed}s"}
            fits = {name for form in spelt for name in index[form]}
            if not (fits or all(map(self.line.is_known, range(at, end)))):
                fits = self._shortened(kind, forms - {typed} if typed.isdecimal() else forms)
                if not fits and len(word := self.scan.typed(at, end)) > 1 and word.isupper():
                    fits = set(index.get(word, ()))
            if not fits and kind == "torpedo" and end > at + 1:
                # `T-5` is the Homing T-5.
                fits = {name for key in index if key.endswith(typed) for name in index[key]}
            if fits:
                # The unit's own list settles which: `Harpoon` may be its Harpoon 1A.
                yield Span(end, min(fits) if len(fits) == 1 else min(forms, key=len))
                return

    def _shortened(self, kind: str, forms: set[str]) -> set[str]:
        """`109s` are Bf 109s, but a bare 109 is a number."""
        assert self.scan.unit
        long = [form for form in forms if len(form) > 2 and self.roster.may_shorten(form)]
        return {
            name for form in long for name in self.scan.unit.names[kind] if shortens(form, name)
        }

    def planes(self, at: int) -> Iterator[Span]:
        """Types of aircraft in a force, by name or by role, with `+` between them."""
        named = list(self.carried("aircraft", at))
        if self.scan.unit and self.scan.unit.names.get("aircraft"):
            named += [Span(end, role, 0.02) for end, role in self.line.hits[at].get("=role", ())]
        for span in named:
            yield span
            if self.scan.text(span.end) in ("and", ",", "plus"):
                for more in self.planes(self.scan.skip(span.end + 1, "the")):
                    yield Span(more.end, f"{span.value}+{more.value}", span.cost + more.cost)

    def leads_at(self, at: int) -> Sequence[str]:
        runs = self.scan.runs(at)
        return self.roster.store_leads.get(runs[0][1][:2], ()) if runs else ()

    def weapon(self, at: int) -> Iterator[Span]:
        kinds = [Span(end, kind) for end, kind in self.line.hits[at].get("=arm", ())]
        yield from kinds
        if "SORT" in self.line.hits[at] and not kinds:
            # "The big 65-76s" are named, whatever they are called besides.
            yield from self.carried("weapon", at + 1)
        if not kinds or any(span.end > kinds[0].end for span in self.carried("weapon", at)):
            yield from self.carried("weapon", at)

    def decoy(self, at: int) -> Iterator[Span]:
        yield from self.carried("decoy", at)
        for end, _ in self.line.hits[at].get("DECOY", ()):
            yield Span(end, self.line.texts[at].removesuffix("s"), 0.06)

    def load(self, at: int) -> Iterator[Span]:
        yield from self.carried("loadout", at)
        for start in dict.fromkeys((at, self.scan.skip(at, "anti", "against"))):
            hits = self.line.hits[start].get("=kind", ())
            yield from (Span(end, kind) for end, kind in hits if kind in ("ship", "submarine"))
        yield from (replace(span, cost=0.06) for span in self.weapon(at))
