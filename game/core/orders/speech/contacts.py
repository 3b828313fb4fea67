"""Contacts, by their numbers or by what the reports called them."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from game.core.common.text import listing, squash
from game.core.knowledge.contacts import WEAPONS, Contact, Domain, Identity
from game.core.orders import places, targets, triggers
from game.core.orders.model import IT
from game.core.orders.speech.groups import small_number
from game.core.orders.speech.leads import FOE
from game.core.orders.speech.line import Line, Span
from game.core.orders.speech.qualifiers import narrowed, numbered
from game.core.orders.speech.roster import COVERS, DOMAINS, Roster, described, pieces, singular
from game.core.orders.speech.tracks import preferring

NATIONS = (
    *("german", "british", "english", "japanese", "american", "soviet", "russian", "italian"),
    *("allied", "dutch", "iranian", "argentine"),
)
_BEFORE_A_TRACK = ("contact", "target", "tgt", "enemy", "hostile", "master", "sierra", "skunk")
_DEFINITE = ("the", "that", "those", "this", "these")
_INDEFINITE = ("a", "an", "our", "my", "some", "another")
_ONE_OF_SEVERAL = ("other", "big", "large", "heavy", "major", "nearby", "approaching")
_DESCRIBING = ("=kind", "ENEMY", "UNIT", "UNKNOWN", "SORT", "MISSING", "INBOUND", "NEAREST")
_NO_DESCRIPTION = ("and", "with", "of", "about", "all", "any", "every", "each", "us", "his", "one")
_AFTER_HER = ("", ",", "and", "then", "with", "at", "when", "if", "from", "to", "until", "off")
_BROAD_KINDS = ("ship", "warship", "boat", "aircraft", "submarine", "convoy", "escort")
_UNSPACED_LIST = re.compile(r"T\d+(?:[ /]T\d+)+", re.IGNORECASE)
_COLLECTIVE = ("aircraft", "shipping", "craft")
_DOMAIN_OF = dict.fromkeys(("fighter", "bomber", "helicopter", "scout"), Domain.AIR)
_DOMAIN_OF |= dict.fromkeys(("boat", "frigate", "destroyer", "cruiser", "warship"), Domain.SURFACE)
_OF_THE_LOST = ("last", "lost", "was", "were", "datum", "lkp", "regain", "reacquire", "again")
_PLAIN_KINDS = (
    *("tanker", "freighter", "troopship", "frigate", "destroyer", "cruiser", "carrier"),
    *("battleship", "submarine", "aircraft"),
)


class Contacts:
    def __init__(self, line: Line, roster: Roster, classes: Collection[str]) -> None:
        self.line, self.scan, self.view = line, line.scan, line.scan.view
        self.roster, self.classes, self.groups = roster, classes, self.view.contact_groups
        self._targets: dict[int, list[Span]] = {}
        self._guessed: set[tuple[int, str]] = set()
        """Where a description ends, and a track that may fit it but is not known for an enemy."""

    def could_begin(self, at: int) -> bool:
        word = self.line.texts[at]
        if word in (IT, "him", "her", "them", "t", "track"):
            return True
        return bool(self.view.contacts) and (
            word.isalpha() or word in self.roster.first_words or self.scan.text(at - 1) in _DEFINITE
        )

    def track(self, at: int) -> Iterator[Span]:
        scan = self.scan
        start = scan.skip(at, *_BEFORE_A_TRACK)
        plain = start
        start = max([start, *(end for end, _ in self.line.hits[start].get("=kind", ()))])
        numbered = start > at and scan.text(start - 1) in ("contact", "target", "tgt")
        if numbered and self.view.contact(track := f"T{scan.text(start)}"):
            yield Span(start + 1, track)
        for begin in dict.fromkeys((at, start)):
            if scan.text(begin) in ("t", "track") or not (
                begin >= len(scan) or self.line.is_known(begin)
            ):
                for end, track, _ in places.track(scan, begin):
                    yield Span(end, track, 0.0, self._mismatch(plain, begin, track))
        called = start > at and scan.text(at - 1) == "the" and "=arm" not in self.line.hits[at]
        if called and scan.text(start) in ("at", "marked", "called", "labelled", "designated"):
            yield from (Span(end, track, 0.4) for end, track, _ in places.track(scan, start + 1))
        if scan.text(at) in (IT, "him", "them") and not self.line.ends(at + 1, "BOLT"):
            yield Span(at + 1, IT)
        if scan.text(at) == "her" and scan.text(at + 1) in _AFTER_HER:
            yield Span(at + 1, IT, 0.4 * (scan.text(at - 1) in ("follow", "shadow", "with")))

    def target(self, at: int) -> list[Span]:
        """A track by its number, or by what the report called it, or both: "the convoy, T1"."""
        if at not in self._targets:
            self._targets[at] = list(self._in_apposition(at)) if at < self.line.size else []
        return self._targets[at]

    def subject(self, at: int) -> Iterator[Span]:
        """What a condition can be about: one track, or a group that has a name."""
        for span in self.target(at):
            one = span.value == IT or self.view.contact(str(span.value))
            if one or any(squash(g.name) == squash(str(span.value)) for g in self.groups):
                # Of several alike, "the escort" is whichever comes.
                definite = self.scan.text(at - 1) in _DEFINITE and not span.doubt
                cost = span.cost + 0.2 * bool(span.doubt) - 0.15 * definite
                # "If the warship, T2, gets near".
                closed = self.scan.text(span.end) == "," and "," in self.line.texts[at : span.end]
                yield replace(span, end=span.end + closed, cost=cost)

    def _in_apposition(self, at: int) -> Iterator[Span]:
        scan, hits = self.scan, self.line.hits
        for span in self._target(at):
            yield span
            # "The sub we can see, T4".
            seen = max([span.end, *(end for end, _ in hits[span.end].get("FOUND", ()))])
            after = scan.skip(seen, ",", "thats", "that", "is", "which", "ie")
            if after > seen and scan.text(after) in ("t", "track") and scan.text(at) != "t":
                yield from self.track(after)
            if span.value == IT:
                continue
            yield from self._numbered_after(span) if scan.text(at) != "t" else ()
            yield from self._and_another(span)
            # "The Bismarck group", "the Delta submarine", "T2, the tanker".
            yield from (replace(span, end=end) for end, _ in hits[span.end].get("UNIT", ()))
            start = scan.skip(span.end, ",")
            if scan.text(start) == "the" or self.line.gap(start).strip() == "(":
                alike = self._target(scan.skip(start, "the")) if scan.text(at) == "t" else ()
                yield from (replace(span, end=one.end) for one in alike if one.value == span.value)
            elif (
                start == span.end
                and not span.doubt
                and (contact := self.view.contact(str(span.value)))
            ):
                for end, kind in hits[scan.skip(start, "class")].get("=kind", ()):
                    if scan.text(at) != "t" and _called([contact], _words_for(kind)):
                        yield replace(span, end=end)
        for end in self._description_ends(at):
            # "The nuclear sub T6", "the destroyer Uzuki", "those four fighters in raid A".
            start = scan.skip(end, "in", "of")
            for span in self._target(start):
                grouped = scan.text(start) in ("raid", "group", "salvo")
                named = scan.text(start) == "t" or not self.line.is_known(start)
                if span.value != IT and not span.doubt and (grouped or (named and start == end)):
                    doubt = self._mismatch(at, end, str(span.value))
                    yield Span(span.end, span.value, span.cost + 0.02, doubt)

    def _numbered_after(self, described: Span) -> Iterator[Span]:
        """ "Their carriers at T2", or "the cruiser force, track 1"."""
        tracks = str(described.value).split(", ")
        for end in (
            described.end,
            *(end for end, _ in self.line.hits[described.end].get("UNIT", ())),
        ):
            start = self.scan.skip(end, ",", "at")
            if start > end and self.scan.text(start) in ("t", "track"):
                yield from (span for span in self.track(start) if span.value in tracks)

    def _and_another(self, first: Span) -> Iterator[Span]:
        """ "The tanker and the freighter", or "T1 and also T6"."""
        scan = self.scan
        start = scan.skip(first.end, "and", "also", "the")
        joined = scan.text(first.end) == "and" and start > first.end + 1
        if joined and not first.doubt and self.view.contact(str(first.value)):
            for span in self._target(start):
                other = not span.doubt and span.value != first.value
                if other and self.view.contact(str(span.value)):
                    yield Span(span.end, f"{first.value}, {span.value}", first.cost + span.cost)

    def _description_ends(self, at: int) -> Iterator[int]:
        """Past each word of a run that could only describe a contact."""
        line = self.line
        if line.texts[at].endswith("ing") and self.scan.text(at - 1) not in _DEFINITE:
            # As in "keep attacking T4".
            return
        while at < line.size and self.view.contacts:
            word = line.texts[at]
            ends = [end for name in _DESCRIBING for end, _ in line.hits[at].get(name, ())]
            shown = word.isalpha() and not self.roster.reported.isdisjoint((word, *singular(word)))
            counted = small_number(word) > 1 and self.scan.text(at - 1) in _DEFINITE
            if word in _NO_DESCRIPTION or not (
                ends or shown or counted or word.removesuffix("s") in NATIONS
            ):
                return
            at = max(ends, default=at + 1)
            yield at

    def _mismatch(self, start: int, end: int, track: str) -> str:
        """ "The tanker T5", where T5 is a frigate and the tanker is T2, has a slip in it."""
        contact = self.view.contact(track)
        for at in range(start, end) if contact else ():
            for _, kind in self.line.hits[at].get("=kind", ()):
                fits = _called(self.view.contacts, _words_for(kind))
                assert contact
                vague = not _is_of_a_kind(contact) or kind in ("ship", "boat", "warship")
                if fits and not (vague or _called([contact], _words_for(kind))):
                    return f"{track} is reported as “{contact.last.description}”."
        return ""

    def _target(self, at: int) -> Iterator[Span]:
        if at >= self.line.size:
            return
        yield from self.track(at)
        scan, line = self.scan, self.line
        for end, _ in targets.read_targets(scan, at, lists=True):
            yield Span(end, scan.typed(at, end), -0.05)
        if (
            listed := _UNSPACED_LIST.match(scan.typed(at, line.size))
            if scan.text(at) == "t"
            else None
        ):
            tracks = listed[0].upper().replace("/", " ").split()
            if all(map(self.view.contact, tracks)):
                yield Span(at + 2 * len(tracks), ", ".join(tracks))
        yield from numbered(line, at)
        live = self.roster.live
        if not live or (scan.text(at) == "t" and scan.kind(at + 1) == "number"):
            return
        definite = scan.text(at - 1) in _DEFINITE
        groups = [one for one in self.groups if one.name.startswith(scan.text(at) + " ")]
        if definite and scan.kind(at + 1) != "number" and len(scan.text(at + 1)) != 1:
            doubt = "There is more than one." * (len(groups) > 1)
            yield from (Span(at + 1, group.name, 0.05, doubt) for group in groups[:3])
        if line.before(at) in ("any", "every") or scan.text(at - 1) in _INDEFINITE:
            return
        if scan.text(at) in ("anything", "everything"):
            return
        if line.before(at) == "all" and not definite and "UNKNOWN" not in line.hits[at]:
            return
        if scan.text(at) in ("all", "both") or (definite and small_number(scan.text(at)) > 1):
            yield from self._so_many(at)
        start = scan.skip(at, "enemy", "hostile", *NATIONS)
        found: list[tuple[int, list[Contact]]] = []
        if scan.text(start) in ("contact", "target") or start > at:
            afloat = [c for c in live if c.last.domain not in (Domain.LAND, *WEAPONS)]
            hostile = [c for c in afloat if c.identity == Identity.HOSTILE]
            afloat = hostile if start > at and hostile else afloat
            if scan.texts[at - 1 : start] == ["the", "hostile"] and len(hostile) == 1:
                yield Span(start, hostile[0].track, -0.1)
            end = scan.skip(start, "contact", "target", "force", "fleet", "group", "squadron")
            if end > start or definite or scan.text(at - 1) in ("to", "from", "toward", "towards"):
                found.append((end, afloat))
        if scan.text(at).removesuffix("s") in NATIONS and scan.text(at).endswith("s"):
            found.append((at + 1, [c for c in live if c.identity == Identity.HOSTILE]))
        found += self._by_description(at, start, live)
        if scan.text(at) == "jamming" and definite:
            jammers = [c for c in live if c.last.description.endswith("with jammer")]
            found += [(end, jammers) for end, _ in line.hits[at + 1].get("=kind", ())]
        if scan.texts[at - 1 : at + 1] == ["the", "datum"]:
            found.append((at + 1, _called(live, {"submarine"})))
        for end, _ in line.hits[start].get("UNIT", ()) if definite else ():
            # "The group with the carriers in it".
            if scan.text(end) in ("with", "containing"):
                inner = scan.skip(end + 1, "the", "a")
                for stop, kind in line.hits[inner].get("=kind", ()):
                    stop += 2 * (scan.texts[stop : stop + 2] == ["in", "it"])
                    fits = [c for c in live if "force" in c.last.description]
                    found.append((stop, _called(fits, _words_for(kind))))
        if "NEAREST" in line.hits[at]:
            yield from self._nearest(at, live)
        nouns = [(end, end, contacts) for end, contacts in found]
        nouns += [(noun, *one) for noun, all_ in found for one in narrowed(line, noun, all_)]
        for noun, end, contacts in nouns:
            doubt, contacts = (
                "",
                preferring([c.identity != Identity.NEUTRAL for c in contacts], contacts),
            )
            missed = any(word in _OF_THE_LOST for word in line.texts)
            last = scan.text(noun - 1)
            several = (
                last.endswith("s")
                or last == "convoy"
                or (definite and last in _COLLECTIVE)
                or scan.text(at - 1) == "each"
            )
            several = several or (last == "enemy" and any("FLEE" in one for one in line.hits[:at]))
            if any((noun, contact.track) in self._guessed for contact in contacts):
                doubt, several = f"No contact is reported as “{scan.typed(at, end)}”.", False
            if len(contacts) > 1 and several:
                # An order that takes only one track falls back on the question.
                held = preferring([contact.held for contact in contacts], contacts)
                yield Span(end, ", ".join(contact.track for contact in held))
            else:
                contacts = preferring([contact.held != missed for contact in contacts], contacts)
            if len(contacts) > 1:
                either = listing([contact.track for contact in contacts[:6]], "or")
                doubt = f"“{scan.typed(at, end)}” could be {either}."
            yield from (Span(end, contact.track, 0.05, doubt) for contact in contacts[:3])
        foes = [contact for contact in live if contact.identity != Identity.NEUTRAL]
        if not any(contacts for _, contacts in found):
            yield from self._briefed(start, foes)

    def _so_many(self, at: int) -> Iterator[Span]:
        """ "Both destroyers" or "those three boats", if that is how many there are."""
        word = self.scan.text(at)
        count, start = 2 if word == "both" else small_number(word), at + 1
        start = self.scan.skip(start, "of", *_DEFINITE)
        for span in self._target(start) if word != "all" or start > at + 1 else ():
            tracks = len(re.findall(r"T\d+", str(span.value), re.IGNORECASE))
            if tracks > 1 and (word == "all" or tracks == count):
                yield span
            elif word != "all" and (force := self.view.contact(str(span.value))):
                # One track may be a force of that many.
                noun = re.escape(self.scan.text(span.end - 1))
                if re.search(rf"\b{count} (?:[a-z]+ )?{noun}\b", force.last.description):
                    yield span

    def _by_description(
        self, at: int, start: int, live: list[Contact]
    ) -> list[tuple[int, list[Contact]]]:
        """`start` is past any word for the enemy."""
        scan, line, found = self.scan, self.line, []
        for end, kind in line.hits[start].get("=kind", ()):
            # "The freighter" is not the tanker, while there is a freighter.
            fits, typed = _called(live, _words_for(kind)), squash(scan.typed(start, end))
            broad = kind in _BROAD_KINDS and (kind != "boat" or typed.startswith("boat"))
            if not (broad or typed.startswith("merch")):
                words = {typed, *singular(typed), f"{typed}s"}
                fits = preferring([bool(words & pieces(c.last.description)) for c in fits], fits)
            if not fits and kind in _DOMAIN_OF and self._is_theirs(at, start, kind):
                # "The fighters" are the hostile aircraft that no report has put a kind to.
                fits = [c for c in live if c.last.domain == _DOMAIN_OF[kind] and _is_vague(c)]
                fits = preferring([contact.identity == Identity.HOSTILE for contact in fits], fits)
                self._guessed |= {(end, c.track) for c in fits if c.identity != Identity.HOSTILE}
            # In "hold your torpedoes" they are the unit's own.
            handled = kind in ("torpedo", "missile") and self._is_handled(at)
            # So are the cruisers of "stay with the cruisers", if the side has any.
            beside = start == at and line.ends(line.back_over_articles(at), "ALONG")
            if not (handled or (beside and self.roster.of_kind(kind))):
                found.append((end, fits))
        pools = [
            ("UNKNOWN", [c for c in live if c.identity == Identity.UNKNOWN]),
            ("MISSING", [c for c in live if not c.held]),
            ("INBOUND", [c for c in live if c.last.domain in (Domain.AIR, *WEAPONS)]),
        ]
        for name, pool in pools:
            for end, _ in line.hits[at].get(name, ()) if pool else ():
                found += [(end, pool)] * (name == "UNKNOWN")
                found += self._by_description(end, end, pool)
                if scan.text(end) == "contact" and name != "UNKNOWN":
                    found.append((end + 1, pool))
        definite = scan.text(at - 1) in _DEFINITE or start > at
        for end, typed in scan.runs(start):
            words = {typed, *singular(typed)}
            words |= {line.grammar.nicknames.get(word, word) for word in words}
            if len(typed) < 3 or typed.isdecimal() or self.roster.reported.isdisjoint(words):
                continue
            plain = all(line.is_known(n) for n in range(start, end))
            kinds = (
                *line.hits[start].get("=arm", ()),
                *line.hits[start].get("=kind", ())
                * line.ends(line.back_over_articles(at), "ALONG"),
            )
            if typed in _NO_DESCRIPTION or any(
                end == stop for stop, fits in (*found, *kinds) if fits
            ):
                continue
            if not plain or definite or end > start + 1:
                found.append((end, fits := _called(live, words)))
                # "The small boat" or "the nuclear sub": each word narrows the one before.
                found += self._by_description(end, end, fits) if fits and end < line.size else []
        return [(end, contacts) for end, contacts in found if contacts]

    def _is_theirs(self, at: int, start: int, kind: str) -> bool:
        line = self.line
        opening = line.back_over_articles(at)
        aimed = any(line.ends(opening, name) for name in ("ATTACK", "SHOOT", "INTERCEPT", "CHASE"))
        definite = self.scan.text(at - 1) in _DEFINITE
        ours = self.roster.of_kind(kind) and not (aimed or line.before(at) in ("at", "from"))
        return (definite and not ours) or start > at or line.ends(at, "INBOUND")

    def _is_handled(self, at: int) -> bool:
        start = self.line.back_over_articles(at)
        handled = any(self.line.ends(start, name) for name in ("FIRE", "SAVE", "RELOAD", "EVERY"))
        return (
            handled
            or self.scan.text(at - 1) in ("your", "with")
            or self.scan.kind(at - 1) == "number"
        )

    def _nearest(self, at: int, live: list[Contact]) -> Iterator[Span]:
        """Which it is depends on who obeys, so `nearest_to` settles it later."""
        foes = preferring([contact.identity != Identity.NEUTRAL for contact in live], live)
        afloat = [contact for contact in foes if contact.last.domain not in WEAPONS]
        before = [kind for hits in self.line.hits[:at] for _, kind in hits.get("=kind", ())]
        for end, _ in self.line.hits[at].get("NEAREST", ()):
            if self.scan.text(end - 1) == "one" and before:
                # "Close the troopships and sink the nearest one".
                afloat = _called(afloat, _words_for(before[-1])) or afloat
            # Any ship at all is left to a ruleset's own order for the nearest, if it has one.
            plain = {stop for stop, _ in self.line.hits[at]["NEAREST"]}
            for stop, fits in [(end, afloat), *self._by_description(end, end, live)]:
                fits = preferring([contact in foes for contact in fits], fits)
                fits = preferring([contact.held for contact in fits], fits)
                if tracks := [contact.track for contact in fits if contact.point]:
                    listed = "=" * (stop not in plain) + " ".join(tracks)
                    yield Span(stop, f"<{listed}>", 0.4 if stop in plain else 0.05)

    def _briefed(self, at: int, foes: list[Contact]) -> Iterator[Span]:
        """A name from the briefing or the tables may be a contact, but no report has said so."""
        if at >= self.line.size or self.line.is_known(at):
            return
        for end, typed in self.scan.runs(at)[-3:]:
            # The only battleship on the plot is the one that is named.
            word = "" if typed in self.roster.index else self.roster.word_for_class(typed)
            fits = [contact for contact in foes if word in described(contact)]
            fits = preferring([contact.held for contact in fits], fits)
            if not fits and typed in self.roster.briefed:
                afloat = preferring([one.last.domain == Domain.SURFACE for one in foes], foes)
                fits, word = afloat * (len(afloat) == 1), ""
            doubt = f"No contact is reported as {self.scan.typed(at, end)}."
            doubt *= len(fits) != 1 or not word
            yield from (Span(end, contact.track, 0.1, doubt) for contact in fits[:3])

    def kind(self, at: int) -> Iterator[Span]:
        """Any of a kind that may be found. "The cruisers" are sooner those on the plot."""
        pointed = {"the": 0.1, "that": 0.3, "those": 0.3}.get(self.scan.text(at - 1), 0.0)
        ends = {span.end for span in self.target(at)} if pointed else set()
        for end, name in self.line.hits[at].get(FOE, ()):
            one = pointed and self.line.texts[at] in _ONE_OF_SEVERAL and end > at + 1
            one = one and not self.line.texts[end - 1].endswith("s")
            doubt = f"I cannot tell which is “the {self.scan.typed(at, end)}”. Name the track."
            doubt *= bool(one and _called(self.roster.live, _words_for(name)))
            yield Span(end, name, pointed * (end in ends), doubt)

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
        elif self.scan.text(at - 1) in ("a", "an", "any", "another") and not self.line.is_known(at):
            yield from self._of_a_type(at)

    def _of_a_type(self, at: int) -> Iterator[Span]:
        """ "A Skyhawk". If no report has named that type, its kind is offered."""
        for end, typed in self.scan.runs(at):
            if name := triggers.reported_type(self.view, typed):
                yield Span(self.scan.skip(end, "class"), f"{name} class")
                return
            fits = _called(self.roster.live, {typed, self.line.grammar.nicknames.get(typed, typed)})
            word = DOMAINS.get(fits[0].last.domain, fits[0].last.domain) if fits else ""
            if word := self.class_word(word or self.roster.word_for_class(typed)):
                yield Span(end, word, 0.1, f"An order can wait for any {word}, but not one type.")

    def class_word(self, kind: str) -> str:
        common = ("ship", "aircraft", "submarine", "missile", "torpedo")
        near = {"destroyer": "escort", "convoy": "transport", "transport": "troopship"}
        near |= {"merchant": "transport", "warship": "escort"}
        near |= {"troops": "transport", "boat": "ship"}
        words = (kind, near.get(kind, ""), *COVERS.get(kind, ())[:2] * (kind != "boat"))
        return next((word for word in words if word in common or word in self.classes), "")


def _called(contacts: list[Contact], words: set[str]) -> list[Contact]:
    """A convoy with a cruiser in it is not "the cruisers", if there is a cruiser force."""
    fits = [one for one in contacts if not words.isdisjoint(described(one))]
    heads = (one for one in fits if words & pieces(one.last.description.partition(" (")[0]))
    return [*heads] or fits if any(" force" in one.last.description for one in fits) else fits


def _words_for(kind: str) -> set[str]:
    convoy = ("convoy",) * (kind in ("transport", "merchant", "troops"))
    return {word + end for word in (kind, *COVERS.get(kind, ()), *convoy) for end in ("", "s")}


def _is_of_a_kind(contact: Contact) -> bool:
    """Its report says what kind of thing it is, and not only that it floats or flies."""
    return not described(contact).isdisjoint(_PLAIN_KINDS)


def _is_vague(contact: Contact) -> bool:
    head = contact.last.description.partition(" with ")[0]
    return head.islower() and head.endswith(("ship", "aircraft", "contact"))
