"""Everything that a line can name. It knows only what the view shows."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import product

from game.core.orders.model import IT
from game.core.orders.quantities import KNOTS
from game.core.orders.speech import leads
from game.core.orders.speech.contacts import NATIONS, Contacts
from game.core.orders.speech.figures import is_measure
from game.core.orders.speech.landmarks import Landmarks
from game.core.orders.speech.line import Line, Span, Who
from game.core.orders.speech.own_units import FIRST_WORDS, OwnUnits
from game.core.orders.speech.roster import (
    Roster,
)
from game.core.orders.speech.stores import Stores

_TOWARD = ("to", "toward", "towards", "for", "at", "into", "until", "with")
_NAMING_LISTS = frozenset(
    ("FLAGSHIP", "WHOLE", "SORT", "OTHERS", "PLACE", "CELL", "=role", "=twilight")
) | {"MISSING", "INBOUND", "NEAREST"}
_NEVER_IN_A_NAME = frozenset((*KNOTS, "nm", "miles", "km", "feet", "ft", "degrees", "minutes"))
_DEFINITE = frozenset(("the", "that", "those", "their"))
_TRANSITIVE = (
    *("send", "take", "bring", "move", "get", "put", "keep", "have", "sail", "steer", "run"),
    *("fly", "push", "drive", "transfer", "shift", "direct", "route", "dispatch", "sneak", "lead"),
    "pass",
)
_SINGLED_OUT = {("ATTACK", "STRIKE"): ("ANY",), ("HUNT", "CHASE"): ("SUBS", "FOES")}
_OPENERS = {
    *FIRST_WORDS,
    *NATIONS,
    *("contact", "target", "tgt", "enemy", "hostile", "t", "track", IT, "him", "them", "here"),
    *("her", "tracks"),
    *("point", "mark", "hex", "zone", "n", "s", "two", "three", "four", "one", "anti", "against"),
    *("tf", "tg", "unknown", "unknowns", "unidentified", "everything", "nearest", "closest"),
    *("forward", "other", "five", "six", "seven", "eight", "nine", "ten"),
    *(f"{nation}s" for nation in NATIONS),
}


class Names:
    def __init__(self, line: Line, roster: Roster, classes: Collection[str]) -> None:
        self.line, self.scan, self.roster, self.classes = line, line.scan, roster, classes
        self.contacts, self.stores = Contacts(line, roster, classes), Stores(line, roster)
        self.landmarks = Landmarks(line, roster)
        self.units = OwnUnits(line, roster, self.landmarks)
        self._find_foes()
        if roster.live and not _DEFINITE.isdisjoint(line.texts):
            self._single_out()

    def _single_out(self) -> None:
        """ "Strike the enemy force" is for the one on the plot, and not for any that is found."""
        line = self.line
        for at in (n + 1 for n, word in enumerate(line.texts) if word in _DEFINITE):
            for verbs, lists in _SINGLED_OUT.items():
                named = [name for name in lists if name in line.hits[at]]
                if named and any(verb in hits for hits in line.hits[:at] for verb in verbs):
                    spans = (span for span in self.contacts.target(at) if not span.doubt)
                    # "The submarines" may be more than have been found.
                    ends = {
                        span.end
                        for span in spans
                        if not line.texts[span.end - 1].endswith("s") or "HUNT" not in verbs
                    }
                    # "Their sub" is a phrase of those lists from its first word too.
                    for hits, name in product(line.hits[at - 1 : at + 1], named):
                        if name in hits:
                            hits[name] = [hit for hit in hits[name] if hit[0] not in ends]

    def _find_foes(self) -> None:
        """A ship that the briefing names can be looked for or awaited, like any enemy."""
        for at, word in enumerate(self.line.texts):
            if self.line.is_known(at) or len(word) < 4 or word in self.roster.index:
                continue
            for end, typed in self.scan.runs(at) if not is_measure(self.scan, at) else ():
                if typed in self.roster.briefed and typed not in self.roster.reported:
                    lists = ("FOES", "ANY", "SOMETHING") if self.roster.has_one_foe else ("FOES",)
                    for name in lists:
                        self.line.hits[at].setdefault(name, []).append((end, ""))

    def could_begin(self, at: int) -> bool:
        word, hits = self.line.texts[at], self.line.hits[at]
        if word in _OPENERS:
            return True
        if word in ("and", "with", "of"):
            # They are in many a description, and begin none.
            return self.roster.may_shorten(word)
        if self.scan.kind(at) == "number":
            return self.scan.text(at + 1) not in _NEVER_IN_A_NAME
        if word in self.roster.first_words or word in self.roster.reported:
            return True
        if not self.line.is_known(at):
            return len(word) < 2 or not is_measure(self.scan, at) or self.roster.may_shorten(word)
        worded = "=kind" in hits or "=arm" in hits or "DECOY" in hits or word in self.classes
        return worded or not _NAMING_LISTS.isdisjoint(hits) or (len(word) == 1 and word > "a")

    def leads_at(self, at: int) -> list[str]:
        """The sorts of name that could begin at a token where some name could."""
        found = [leads.NAME, *self.stores.leads_at(at)]
        if self.contacts.could_begin(at):
            found.append(leads.TRACK)
        if self.landmarks.could_begin(at):
            found.append(leads.LANDMARK)
        return found

    def listed(self, kind: str, at: int) -> Iterator[Span]:
        """One of a ruleset's own kinds of name."""
        spans = list(self.stores.carried(kind, at))
        if spans and kind in self.roster.unshared and "," not in self.line.texts[3:at]:
            whos = (span.value for span in self.units.who(0))
            named = {name for who in whos if isinstance(who, Who) for name in who.units}
            if named and not any(u.names.get(kind) for u in self.roster.own if u.name in named):
                return
        yield from spans

    def daylight(self, at: int) -> Iterator[Span]:
        for end, which in self.line.hits[at].get("=twilight", ()):
            minutes = round(60 * self.roster.twilight()[which == "dusk"])
            yield Span(end, f"{minutes // 60}:{minutes % 60:02}")

    def spot(self, at: int) -> Iterator[Span]:
        yield from self.landmarks.landmark(at)
        # In "send the Lynx to look", it is the Lynx that goes.
        before = self.line.before(at)
        if before != "with" and before.removesuffix("s") not in _TRANSITIVE:
            yield from (replace(span, cost=span.cost + 0.1) for span in self.units.unit(at))
        if before not in ("make", "have", "get", "let", "pass"):
            tracks = (span for span in self.contacts.track(at) if span.value != IT)
            yield from (replace(span, cost=0.2) for span in tracks)
        if self.roster.live and self.scan.text(at - 1) == "the" and not any(self.units.unit(at)):
            named = (s for s in self.contacts.target(at) if self.scan.view.contact(str(s.value)))
            yield from (replace(span, cost=0.45) for span in named)
        if self.scan.text(at) == "here":
            yield Span(at + 1, "here", 0.2)

    def origin(self, at: int) -> Iterator[Span]:
        """What a distance is measured from. "20 miles north to Jubail" is not from Jubail."""
        if self.line.before(at) not in _TOWARD:
            yield from (replace(span, cost=min(span.cost, 0.12)) for span in self.spot(at))
