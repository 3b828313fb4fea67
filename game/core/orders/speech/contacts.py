"""Contacts, by their numbers or by what the reports called them."""

from collections.abc import Collection, Iterator

from game.core.common.text import listing, squash
from game.core.knowledge.contacts import Contact, Domain, Identity
from game.core.orders import places, targets
from game.core.orders.model import IT
from game.core.orders.speech.grammar import FOE
from game.core.orders.speech.line import Line, Span
from game.core.orders.speech.roster import COVERS, DOMAINS, Roster, pieces, singular

NATIONS = ("german", "british", "japanese", "american", "soviet", "russian", "italian", "allied")


class Contacts:
    def __init__(self, line: Line, roster: Roster, classes: Collection[str]) -> None:
        self.line, self.scan, self.view = line, line.scan, line.scan.view
        self.roster, self.classes = roster, classes

    def track(self, at: int) -> Iterator[Span]:
        scan = self.scan
        start = scan.skip(at, "contact", "target", "tgt", "enemy", "hostile", "master", "sierra")
        start = max([start, *(end for end, _ in self.line.hits[start].get("=kind", ()))])
        numbered = start > at and scan.text(start - 1) in ("contact", "target", "tgt")
        if numbered and self.view.contact(track := f"T{scan.text(start)}"):
            yield Span(start + 1, track)
        for begin in dict.fromkeys((at, start)):
            if scan.text(begin) in ("t", "track") or not (
                begin >= len(scan) or self.line.is_known(begin)
            ):
                yield from (Span(end, track) for end, track, _ in places.track(scan, begin))
        described = start > at and scan.text(at - 1) == "the" and "=arm" not in self.line.hits[at]
        if described and scan.text(start) in ("at", "marked", "called", "labelled", "designated"):
            yield from (Span(end, track, 0.4) for end, track, _ in places.track(scan, start + 1))
        if scan.text(at) in (IT, "him", "them"):
            yield Span(at + 1, IT)

    def target(self, at: int) -> Iterator[Span]:
        """A track by its number, or by what the report called it, or both: "the convoy, T1"."""
        for span in self._target(at):
            yield span
            after = self.scan.skip(span.end, ",", "thats", "that", "is", "which", "ie")
            if after > span.end and self.scan.text(after) == "t" != self.scan.text(at):
                yield from self.track(after)

    def _target(self, at: int) -> Iterator[Span]:
        yield from self.track(at)
        scan, line = self.scan, self.line
        for end, _ in targets.read_targets(scan, at, lists=True):
            yield Span(end, scan.typed(at, end), -0.05)
        groups = [
            one for one in self.view.contact_groups if one.name.startswith(scan.text(at) + " ")
        ]
        if (
            scan.text(at - 1) == "the"
            and scan.kind(at + 1) != "number"
            and len(scan.text(at + 1)) != 1
        ):
            doubt = "There is more than one." * (len(groups) > 1)
            yield from (Span(at + 1, group.name, 0.05, doubt) for group in groups[:3])
        live = [
            c
            for c in self.view.contacts
            if not c.last.destroyed and c.identity != Identity.FRIENDLY
        ]
        if not live or at >= line.size or line.before(at) in ("any", "every"):
            return
        if line.before(at) == "all" and "UNKNOWN" not in line.hits[at]:
            return
        if scan.text(at - 1) in ("a", "an", "our", "my"):
            return
        start = scan.skip(at, "enemy", "hostile", *NATIONS)
        found: list[tuple[int, list[Contact]]] = []
        if scan.text(start) in ("contact", "target") or start > at:
            afloat = [c for c in live if c.last.domain != Domain.LAND]
            hostile = [c for c in afloat if c.identity == Identity.HOSTILE]
            afloat = hostile if start > at and hostile else afloat
            if scan.texts[at - 1 : start] == ["the", "hostile"] and len(hostile) == 1:
                yield Span(start, hostile[0].track, -0.1)
            end = scan.skip(start, "contact", "target", "force", "fleet", "group", "squadron")
            if end > start or scan.text(at - 1) in ("the", "to", "from", "toward", "towards"):
                found.append((end, afloat))
        if scan.text(at).removesuffix("s") in NATIONS and scan.text(at).endswith("s"):
            found.append((at + 1, [c for c in live if c.identity == Identity.HOSTILE]))
        for end, kind in line.hits[start].get("=kind", ()):
            words = {kind, *COVERS.get(kind, ())}
            found.append((end, _called(live, words)))
        unknown = [c for c in live if c.identity == Identity.UNKNOWN]
        found += [(end, unknown) for end, _ in line.hits[at].get("UNKNOWN", ())]
        if scan.texts[at - 1 : at + 1] == ["the", "datum"]:
            found.append((at + 1, _called(live, {"submarine"})))
        for end, _ in line.hits[at].get("NEAREST", ()):
            for stop, _ in line.hits[end].get("UNKNOWN", ()):
                yield from self._nearest(stop, unknown)
            for stop, kind in line.hits[end].get(FOE, ()):
                yield from self._nearest(stop, _called(live, {kind, *COVERS.get(kind, ())}))
        for end, typed in scan.runs(start):
            if len(typed) > 2 and not all(line.is_known(n) for n in range(start, end)):
                words = {typed, *singular(typed), line.grammar.nicknames.get(typed, typed)}
                if not typed.isdecimal():
                    found.append((end, _called(live, words)))
        for end, contacts in found:
            doubt = ""
            if len(contacts) > 1 and scan.text(end - 1).endswith("s"):
                # An order that takes only one track falls back on the question.
                held = [contact for contact in contacts if contact.held] or contacts
                yield Span(end, ", ".join(contact.track for contact in held))
            if len(contacts) > 1:
                tracks = listing([contact.track for contact in contacts[:6]], "or")
                doubt = f"“{scan.typed(at, end)}” could be {tracks}."
            yield from (Span(end, contact.track, 0.05, doubt) for contact in contacts[:3])
        if len(live) == 1 and not any(contacts for _, contacts in found):
            yield from self._briefed(start, live[0])

    def _nearest(self, end: int, contacts: list[Contact]) -> Iterator[Span]:
        """Only where there is no doubt from which unit to measure."""
        own = self.roster.own
        named = [unit for unit in own if self.scan.phrase(0, [unit.name])]
        here = [u.point for u in named or (u for u in own if not u.parent) if u.point]
        distance = self.view.space.distance
        ranges = [(distance(at, c.point), c.track) for at in here for c in contacts if c.point]
        if len(here) == 1 and ranges:
            yield Span(end, min(ranges)[1], 0.4)

    def _briefed(self, at: int, only: Contact) -> Iterator[Span]:
        """A name from the briefing may be the one contact, but no report has said so."""
        if at >= self.line.size or self.line.is_known(at):
            return
        for end, typed in self.scan.runs(at):
            if typed in self.roster.briefed:
                # The only battleship on the plot is the one that the briefing names.
                word = self.roster.word_for_class(typed)
                doubt = f"No contact is reported as {self.scan.typed(at, end)}."
                doubt *= word not in only.last.words
                yield Span(end, only.track, 0.1, doubt)

    def contact_class(self, at: int) -> Iterator[Span]:
        """A word that a condition can test."""
        for end, kind in self.line.hits[at].get(FOE, ()):
            # "Hostile" is a test of its own, and not a mere description.
            hostile = "hostile" in self.line.texts[at:end]
            named = (self.scan.phrase(at, self.classes) or 0) >= end > at + 1
            if not (hostile or named) and (word := self.class_word(kind)):
                yield Span(end, word)
        stop = self.scan.phrase(at, self.classes)
        if stop and (stop > at + 1 or "=kind" not in self.line.hits[at]):
            yield Span(stop, self.scan.typed(at, stop))

    def class_word(self, kind: str) -> str:
        common = ("ship", "aircraft", "submarine", "missile", "torpedo")
        near = {"destroyer": "escort", "convoy": "transport", "transport": "troopship"}
        near |= {"merchant": "transport", "warship": "escort"}
        near |= {"troops": "transport", "boat": "ship"}
        words = (kind, near.get(kind, ""), *COVERS.get(kind, ())[:2] * (kind != "boat"))
        return next((word for word in words if word in common or word in self.classes), "")


def _called(contacts: list[Contact], words: set[str]) -> list[Contact]:
    """A convoy with a cruiser in it is not "the cruisers", if there is a cruiser force."""
    fits = [one for one in contacts if not words.isdisjoint(_described(one))]
    heads = (one for one in fits if words & pieces(one.last.description.partition(" (")[0]))
    return [*heads] or fits if any(" force" in one.last.description for one in fits) else fits


def _described(contact: Contact) -> set[str]:
    seen = contact.last
    # "Large aircraft with Big Bulge radar" is not a radar, nor "radar aircraft".
    words = pieces(seen.description.partition(" with ")[0])
    return {*words, *map(squash, seen.words), DOMAINS.get(seen.domain, seen.domain)}
