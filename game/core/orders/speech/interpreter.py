"""Reads a line of speech as orders. What could mean two things becomes a question."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice

from rapidfuzz import fuzz

from game.core.common.text import closest, squash
from game.core.errors import Refusal
from game.core.orders.address import Address
from game.core.orders.doubts import Doubt
from game.core.orders.entering import Clerk, Progress
from game.core.orders.scan import Scan
from game.core.orders.speech import figures
from game.core.orders.speech.attempt import MOST_TRIED, WHICH, Attempt, Reading
from game.core.orders.speech.grammar import Grammar, grammar_with
from game.core.orders.speech.items import SHOTS, Parse
from game.core.orders.speech.line import Line, Who
from game.core.orders.speech.matcher import Matcher
from game.core.orders.speech.merging import merged
from game.core.orders.speech.names import Names
from game.core.orders.speech.parser import Parser
from game.core.orders.speech.remarks import remarks
from game.core.orders.speech.rewording import Rewording, rewordings, spelt_out, without_slashes
from game.core.orders.speech.roster import Roster
from game.core.orders.speech.scraps import doubted
from game.core.orders.tokens import tokenise
from game.core.view import View

LONGEST_SPEECH = 60
"""In tokens. A longer line must be in the order language."""
_ECHOES_TRIED = 3
_REMARKS_TRIED = 2
_TIE = 0.035
_MARKING = re.compile(
    r"(?:please |I |we )?"
    r"(?:mark|treat|(?:re)?designate|(?:re)?classify|flag|tag|label|declare|consider)"
    r" (?P<track>.+?)(?: as)?(?: an?)?"
    r" (?P<identity>hostile|enemy|enemies|neutral|friend(?:ly)?|unknown)s?"
    r"(?: contact| ship)?[ .!]*",
    re.IGNORECASE,
)
_SEVERAL_MARKED = re.compile(
    r"(?P<track>T\d.+?)(?: are)? (?:both|all) (?P<identity>hostile|neutral|friendly)[ .!]*",
    re.IGNORECASE,
)
_TRACK = re.compile(r"\bT\d+\b")


class Interpreter:
    def __init__(self, clerk: Clerk) -> None:
        self.clerk, self.dialect = clerk, clerk.dialect
        self._rosters: dict[str, Roster] = {}

    @cached_property
    def grammar(self) -> Grammar:
        wordings = tuple(one for verb in self.clerk.verbs for one in verb.wordings)
        return grammar_with(self.dialect.phrases, wordings)

    @cached_property
    def _verb_words(self) -> list[str]:
        return sorted({opener.split()[0] for opener in self.clerk.unit_openers})

    def parses(self, view: View, text: str) -> list[Parse]:
        roster = self._roster(view)
        if len(tokenise(text)) > LONGEST_SPEECH or not (roster.own and self.dialect.orders):
            return []
        parser = self._parser(roster, view, without_slashes(text))
        return self._whole(roster, parser) or self._without_a_remark(roster, parser)

    def _whole(self, roster: Roster, first: Parser) -> list[Parse]:
        view = first.scan.view
        waiting, failed = [Rewording(first.scan.line)], []
        for said in islice(waiting, MOST_TRIED):
            parser = first if said is waiting[0] else self._parser(roster, view, said.text)
            found = self._fitting(parser, said)
            # "Depart Rabaul at 0600 for Tulagi" has more to give once the time is set aside.
            if found and all(item.name != "depart" for item in found[0].items):
                return found
            if (longer := spelt_out(parser.line, self._verb_words)) != said.text:
                waiting.append(replace(said, text=longer))
            elif parser.matcher.has_strange_word():
                return []
            else:
                waiting += (said.then(one) for one in rewordings(parser))
                failed.append((parser, said))
        for reread in (self._echoing, self._lenient):
            if found := _cheapest(reread(*one) for one in failed[:3]):
                return found
        return []

    def _without_a_remark(self, roster: Roster, parser: Parser) -> list[Parse]:
        def whole(text: str) -> list[Parse]:
            return self._whole(roster, self._parser(roster, parser.scan.view, text))

        for remark in islice(remarks(parser.matcher), _REMARKS_TRIED):
            found = whole(remark.rest)
            # "Boxer is falling behind, push her to top speed".
            is_addressed = bool(remark.subject) and not (found and _named(found[0]))
            if found := whole(f"{remark.subject}: {remark.rest}") if is_addressed else found:
                return [remark.noted(parse, is_addressed) for parse in found]
        return []

    def followed(self, view: View, text: str) -> tuple[str, str]:
        """As much of a line as makes orders, and the words that stand in the way."""
        parser = self._parser(self._roster(view), view, without_slashes(text))
        read, unread = (parser.scan.typed(one.start, one.stop) for one in parser.followed())
        return read, unread.strip(" ,")

    def is_addressed(self, view: View, text: str) -> bool:
        return bool(self._parser(self._roster(view), view, text).matcher.spans("who", 0))

    def markings(self, view: View, text: str) -> list[str]:
        """ "Treat the small ship as an enemy" in the order language, a line for each track."""
        said = _MARKING.fullmatch(text) or _SEVERAL_MARKED.fullmatch(text)
        if not (said and self.dialect.orders):
            return []
        parser = self._parser(self._roster(view), view, said["track"])
        spans = parser.matcher.spans("target", parser.scan.skip(0, *self.grammar.articles))
        tracks = {str(span.value) for span in spans if span.end == parser.line.size}
        identity = said["identity"].lower()
        identity = {"enemy": "hostile", "enemies": "hostile", "friend": "friendly"}.get(
            identity, identity
        )
        named = {tuple(_TRACK.findall(one.upper())) for one in tracks if "<" not in one}
        listed = min(named) if len(named) == 1 else ()
        return [f"mark {track} {identity}" for track in listed]

    def _roster(self, view: View) -> Roster:
        roster = self._rosters.get(view.viewpoint)
        if roster is None or not roster.serves(view):
            tables, nicknames = self.clerk.staff.tables, self.grammar.nicknames
            roster = self._rosters[view.viewpoint] = Roster(view, self.dialect, tables, nicknames)
        return roster

    def _parser(self, roster: Roster, view: View, text: str) -> Parser:
        line = Line(Scan(text, view, roster.any_unit), self.grammar)
        return Parser(
            Matcher(line, Names(line, roster, self.clerk.contact_words)), self.clerk.verbs
        )

    def _echoing(self, parser: Parser, said: Rewording) -> list[Parse]:
        """Passes over words that only say the order again: "crash into T1 to ram it"."""
        if any("NOT" in hits for hits in parser.line.hits):
            return []

        def read(intents: frozenset[str], lists: Sequence[str]) -> list[Parse]:
            found = self._fitting(parser.passing(echoes=lists), said)
            return [one for one in found if any(item.verb in intents for item in one.items)]

        return _cheapest(read(*one) for one in parser.matcher.likely_echoes()[:_ECHOES_TRIED])

    def _lenient(self, parser: Parser, said: Rewording) -> list[Parse]:
        """Passes over as few `weak` words as it can, and says which."""
        line = parser.line
        weak = {at for at, hits in enumerate(line.hits) if "~weak" in hits}
        found = self._fitting(parser.passing(weak), said) if weak else []
        for at in sorted(weak) if found else ():
            if len(weak) > 1:
                fewer = self._fitting(parser.passing(weak - {at}), said)
                if fewer and fewer[0].cost <= found[0].cost + _TIE:
                    weak, found = weak - {at}, fewer
        passed = tuple(line.scan.typed(at, line.hits[at]["~weak"][-1][0]) for at in sorted(weak))
        return [replace(parse, passed=passed) for parse in found]

    def _fitting(self, parser: Parser, said: Rewording) -> list[Parse]:
        view, matcher = parser.scan.view, parser.matcher
        parses = (doubted(one, merged(one, view, self.dialect), matcher) for one in parser.parses())
        fitting = [one for one in parses if said.fits(one)]
        return [replace(one, companion=True) for one in fitting] if said.companion else fitting

    def unknown_words(self, view: View, text: str) -> list[tuple[int, int, str]]:
        """Where each word that means nothing stands, and any known word that is spelt nearly so."""
        if not self.dialect.orders:
            return []
        own = (name for unit in view.units for names in unit.names.values() for name in names)
        names = [*(unit.name for unit in view.units), *own, *view.space.places, *view.desk.marks]
        names += [*view.desk.groups, *(c.name for c in view.contacts), *self.clerk.contact_words]
        names += [*(unit.description for unit in view.units), *self._roster(view).bases]
        names += [contact.last.description for contact in view.contacts]
        names += [form.pattern for verb in self.clerk.verbs for form in verb.forms]
        named, scan = squash(" ".join(dict.fromkeys(names))), Scan(text, view)
        proper = [*(unit.name for unit in view.units), *view.space.places]
        alike = self.grammar.lexicon.beginning_with
        return [
            (token.start, token.end, _nearly(token.text, [*alike(token.text[0]), *proper]))
            for at, token in enumerate(scan.tokens)
            if token.kind == "word"
            and not (self.grammar.plain_forms(token.text) or token.text.removesuffix("s") in named)
            and not figures.is_measure(scan, at)
        ]

    def read(
        self,
        progress: Progress,
        parses: Sequence[Parse],
        implied: Address | None,
        may_order: Collection[str] | None,
    ) -> Reading:
        """The one thing that the line means. Otherwise a Doubt, or the best reading's Refusal."""
        attempt = Attempt(self.clerk, progress, implied, may_order)
        left = [parse for parse in parses if parse.orders <= parses[0].orders][:MOST_TRIED]
        why: list[Refusal] = []
        while left:
            tied = [parse for parse in left if parse.cost <= left[0].cost + _TIE]
            found = [reading for parse in tied for reading in attempt.readings(parse)]
            if found:
                return _settled(found)
            why = why or attempt.errors[:1]
            # A worse reading is tried only if it has the same units doing it.
            named = _named(parses[0])
            # "Naka, take the convoy to Kragan" is for Naka.
            escorts = [item.name for item in parses[0].items if item.who] == ["", "goto"]
            addressed = named[:1] if escorts else named
            left = [parse for parse in left[len(tied) :] if _named(parse) in (named, addressed)]
        if implied and not _named(parses[0]) and all(i.name not in SHOTS for i in parses[0].items):
            # The unit last named cannot obey. If just one other can, the line may be for that.
            others = Attempt(self.clerk, progress, None, may_order).readings(parses[0])
            if len(others) == 1 and len(others[0].lines) == 1:
                raise Doubt(str(why[0]), [others[0].text])
        raise why[0]


def _cheapest(each: Iterable[list[Parse]]) -> list[Parse]:
    return min(filter(None, each), key=lambda parses: parses[0].cost, default=[])


def _nearly(word: str, spellings: Sequence[str]) -> str:
    near = closest(word, spellings) if len(word) > 3 else None
    return (
        near
        if near
        and abs(len(near) - len(word)) < 2
        and fuzz.ratio(squash(near), word) > 79
        and squash(near)[0] == word[0]
        else ""
    )


def _named(parse: Parse) -> list[Who]:
    return [item.who for item in parse.items if item.who]


def _settled(found: Sequence[Reading]) -> Reading:
    distinct: dict[frozenset[tuple[str, str]], Reading] = {}
    for reading in found:
        orders = (entry.order for entry in reading.progress.accepted)
        distinct.setdefault(frozenset((order.unit, order.text) for order in orders), reading)
    first, *others = distinct.values()
    if others or first.objection:
        reason = first.objection or first.question or WHICH
        raise Doubt(reason, [reading.text for reading in distinct.values()])
    return first
