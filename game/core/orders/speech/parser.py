"""Finds the best ways to read a whole line as phrases. Every token is used, or is known filler."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from math import inf
from operator import attrgetter
from typing import NamedTuple

from game.core.orders.patterns import drafts
from game.core.orders.speech.cautions import cautioned
from game.core.orders.speech.dialect import fill
from game.core.orders.speech.grammar import (
    DETAILS,
    JOINTS,
    ORDERS,
    Phrase,
)
from game.core.orders.speech.items import ORDER_ROLES, Item, Parse, Role
from game.core.orders.speech.leads import FOE
from game.core.orders.speech.line import Who
from game.core.orders.speech.matcher import (
    HOLDING_COST,
    OBJECT_MARKERS,
    Matcher,
    Slots,
    doubt_of,
    texts_of,
)
from game.core.orders.speech.reasons import REASON_LISTS, reasons
from game.core.orders.speech.senses import describes_a_foe, is_a_preposition, skirts
from game.core.orders.verbs import Verb

_FORMAL_COST = 1.08
_JOINT_COST = 0.5
_DETAIL_COST = 0.55
_ADDRESS_COST = 0.1
_RUN_ON_COST = 0.1
_OBJECT_FIRST_COST = 0.6
_TAKE_AN_OBJECT = (
    *("stop", "stay", "hold", "return", "abort", "leave", "fire", "attack", "wait", "remain"),
    *("halt", "pause", "avoid", "evade"),
)
"""Nothing runs on from these: "stop hunting" and "return fire" are not two orders each."""
_BARE = "bare"
_BRIEF = (
    *("course", "course_speed", "turn", "speed", "pace", "depth", "dive", "surface", "altitude"),
    *("radar", "radar_on", "radar_off", "sonar", "sonar_on", "sonar_off", "emcon", "silent"),
    *("array", "array_out", "array_in", "weapons", "weapons_free", "weapons_tight", "launch"),
    "solution",
)
"""Orders that may stand beside another with no comma between."""
_STEERS = ("course", "turn", "turn_unsized", "goto", "speed", "reverse", "depth")
_MOVES = (*_STEERS, "pace", "turn_unsided", "flee", "leave", "zigzag")
_AT_A_FOE = (
    *("attack", "engage", "fire", "strike", "weapons_free", "strikes_free", "priority", "seek"),
    *("trail", "shadow", "intercept", "chase", "search", "hunt", "avoid"),
)
_EN_ROUTE = ("", "then", "goto", "speed", "pace")
_DEEDS = frozenset(("MOVE", "TURN", "FIRE", "ATTACK", "DIVE", "SURFACE", "PING", "STOP", "CLOSE"))
_TESTS = frozenset(("SEE", "SEEN", "WITHIN", "BEYOND"))
_SOMEONE = ("anything", "something", "anyone", "someone", "anybody", "somebody")
_PRONOUNS = frozenset(("it", "its", "she", "shes", "he", "hes", "they", "theyre", "thats"))
_IDENTITIES = ("hostile", "enemy", "neutral", "friendly", "unknown")
_IF_SO = [["if", identity] for identity in _IDENTITIES]
_DETERMINERS = frozenset(("the", "a", "an", "their", "any", "those", "that"))
_TOO = (["too"], ["also"], ["as", "well"], ["likewise"])
_KEPT = 8
_MARGIN = 0.5
_USUAL_ORDER_COST = 0.75
"""No order costs less, unless its phrase is given a discount."""
_ONE_OF = (
    frozenset(("place", "course", "left", "target")),
    frozenset(("figure", "metres", "level")),
)
_NOTHING_MORE = [Parse(0.0, ())]
START = "start"


class Host(NamedTuple):
    """The last order so far, on which a detail or a phrase with `on=` depends."""

    name: str = ""
    slots: frozenset[str] = frozenset()
    closed: bool = False
    """A "then" or an "and" has come since."""
    owed: bool = False
    """There has been no order yet, or none since a verb that only carries one."""
    aimed: bool = False
    """A new unit has just been named, and the one before it was given a target."""


class Parser:
    def __init__(self, matcher: Matcher, verbs: Sequence[Verb]) -> None:
        self.matcher, self.verbs = matcher, verbs
        self.line, self.scan, self.names = matcher.line, matcher.scan, matcher.names
        self._begun: dict[tuple[int, bool], list[tuple[Item, float, Phrase | None]]] = {}
        self._has_news = "THREATENS" in matcher.present
        self._details: dict[tuple[int, str], list[tuple[Item, float]]] = {}
        self._rests: dict[tuple[int, str, Host, bool], list[Parse]] = {}

    def passing(self, weak: Collection[int] = (), echoes: Sequence[str] = ()) -> "Parser":
        return Parser(self.matcher.passing(weak, echoes), self.verbs)

    def followed(self) -> tuple[range, range]:
        """Some tokens of a line that make orders, and the ones beside them that do not."""
        self.parses()
        line, size = self.line, self.line.size
        reached = {at for at, last, host, _ in self._rests if last != START and not host.owed}
        # "Ping on" is no order, though "on" may be a part of one.
        orders = [
            range(item.start, item.end)
            for at in range(size)
            for item, _, phrase in self.beginning_at(at)
            if item.role in ORDER_ROLES and "~link" not in line.hits[item.end - 1]
            if at in reached or item.end in reached or not (phrase and (phrase.on or phrase.after))
        ]
        if end := max(reached & {order.stop for order in orders}, default=0):
            return range(end), range(self.scan.skip(end, ",", "and"), size)
        named = max((span.end for span in self.matcher.spans("who", 0)), default=0)
        order = max(orders, key=len, default=range(0))
        return order, range(self.scan.skip(named, ",", ":"), order.start)

    def parses(self) -> list[Parse]:
        """The best first."""
        found = [parse for parse in self._rest(0, START, Host(owed=True)) if _is_whole(parse)]
        if self.names.units.begins_line():
            # "Faroes Patrol" is not an order to patrol the Faroes.
            found = [parse for parse in found if any(item.who for item in parse.items)]
            addressed = [parse for parse in found if parse.items[0].role == Role.ADDRESS]
            found = addressed or found
        found = [self._with_another(self._doubting_a_place(parse)) for parse in found]
        found = [cautioned(parse, self.line, self.names.roster) for parse in found]
        everyone = next(self.names.units.everyone(0), None) or self.names.units.nobody()
        if everyone is None or self.scan.text(1) in ("ahead", "engines", "back"):
            return found
        # "All radars off" is for everyone, whoever was spoken to last.
        assert isinstance(everyone.value, Who)
        address = Item(Role.ADDRESS, 0, 0, who=everyone.value)
        return [
            parse if parse.items[0].who else Parse(parse.cost, (address, *parse.items))
            for parse in found
        ]

    def _with_another(self, parse: Parse) -> Parse:
        """ "Ajax fire at T1, and Leander too" is said to both."""
        first, last = parse.items[0], parse.items[-1]
        named = [item for item in parse.items if item.who]
        if not (first.who and last.who and named == [first, last]):
            return parse
        if {first.role, last.role} != {Role.ADDRESS} or self.line.texts[last.end :] not in _TOO:
            return parse
        units = tuple(dict.fromkeys(first.who.units + last.who.units))
        both = Who(units, first.who.group or last.who.group, note=first.who.note or last.who.note)
        address = replace(first, who=both, doubt=first.doubt or last.doubt)
        *said, joint = parse.items[1:-1]
        parted = joint.role in (Role.COMMA, Role.AND)
        return replace(parse, items=(address, *said)) if parted else parse

    def _doubting_a_place(self, parse: Parse) -> Parse:
        """ "Malta, bomb Trapani" is said to Malta, and is no order to sail there."""
        first, *rest = parse.items
        if first.name != "goto" or first.start or all(item.name in _EN_ROUTE for item in rest):
            return parse
        if all(span.end != first.end for span in self.matcher.spans("landmark", 0)):
            return parse
        doubt = f"{first.values['place']} is a place, and not one of your units."
        return replace(parse, items=(replace(first, doubt=doubt), *rest))

    def _rest(self, at: int, last: str, host: Host, full: bool = False) -> list[Parse]:
        """`last` is the intent that ends here, or START after a name, a comma or a joint.

        A reading is `full` if one more order would make it dearer than any that is kept.
        """
        if at >= self.line.size:
            return [] if host.owed else _NOTHING_MORE
        key = at, last, host, full
        if (found := self._rests.get(key)) is not None:
            return found
        found, best = [], inf
        items = list(self._items(at, last, host, full))
        if len(items) > 1:
            items.sort(key=lambda one: -one[0].end)
        for item, cost in items:
            dear = full or best + _MARGIN - cost < _USUAL_ORDER_COST
            for rest in self._rest(item.end, *self._after(item, host), dear):
                found.append(Parse(cost + rest.cost, (item, *rest.items)))
                best = min(best, cost + rest.cost)
        if fillers := self.matcher.fillers[at]:
            found[:0] = [
                Parse(cost + rest.cost, rest.items)
                for end, cost, owes in fillers
                for rest in self._rest(end, last, host._replace(owed=True) if owes else host, full)
            ]
        self._rests[key] = found = _best(found) if len(found) > 1 else found
        return found

    def _after(self, item: Item, host: Host) -> tuple[str, Host]:
        if item.role == Role.DETAIL:
            return host.name, Host(host.name, host.slots.union(item.values))
        if item.role in ORDER_ROLES:
            bare = item.name in _TAKE_AN_OBJECT and self.line.texts[item.end - 1] in _TAKE_AN_OBJECT
            # Whatever ran on from "don't turn" would be forbidden too.
            bare = bare or "NOT" in self.line.hits[item.start]
            after = Host(item.name, frozenset(item.values), item.role == Role.FORMAL)
            return _BARE if bare else item.name, after
        if item.role == Role.ADDRESS:
            return START, Host(owed=host.owed, aimed="target" in host.slots)
        closes = item.name == "then" or item.role == Role.AND
        return START, host._replace(closed=True) if closes else host

    def _items(self, at: int, last: str, host: Host, full: bool) -> Iterator[tuple[Item, float]]:
        line, text = self.line, self.line.texts[at]
        conjunction = text == "and" or (text == "but" and last != START)
        if conjunction or (text in (",", ":") and not line.splits_a_number(at)):
            role = Role.AND if conjunction else Role.COMMA
            yield Item(role, at, at + 1, text * (text == "but")), 0.0
            if text == ",":
                return
        if (
            (at == 0 and "so" in line.texts)
            or self._has_news
            or not REASON_LISTS.isdisjoint(line.hits[at])
        ):
            yield from reasons(line, self.names, at, host.name)
        parted = last == START or line.parts(at)
        named = parted or last in ("course", "speed") or ":" in line.texts[at:]
        if named and self.matcher.may_name[at] and not self._follows_a_preposition(at):
            for span in self.matcher.spans("who", at):
                assert isinstance(span.value, Who)
                if parted or last in ("course", "speed") or self.scan.text(span.end) == ":":
                    cost = _ADDRESS_COST + span.cost + 0.5 * (not parted)
                    # "Weapons free, bombers first" is not said to the bombers.
                    if line.texts[span.end :] == ["first"]:
                        continue
                    owns = line.texts[span.end - 1][-1] == "s"
                    owns = owns and self.scan.typed(at, span.end).endswith(("'s", "’s"))
                    values = {"owns": "yes"} if owns else {}
                    yield Item(Role.ADDRESS, at, span.end, "", values, span.value, span.doubt), cost
        if at == 0 and self.names.units.opens_line():
            return
        ranged = self.scan.kind(at - 1) == "number" and line.gap(at) in ("-", "–")
        if not host.name and self.scan.kind(at - 2) == self.scan.kind(at) == "number":
            # In "Phantom 3 and 4 on T6" the 4 counts nothing.
            ranged = ranged or line.texts[at - 1] == "and"
        for item, cost, phrase in self.beginning_at(at, full):
            if phrase and phrase.on and host.name not in phrase.on:
                continue
            if item.name == "next_target" and ("target" not in host.slots):
                continue
            if item.name in _MOVES and "target" in host.slots and describes_a_foe(line, at):
                continue
            if item.name == "goto" and text == "for" and self._is_who_obeys(item):
                continue
            if item.name == "likewise" and not host.aimed:
                continue
            if item.name == "then" and text == "after" and is_a_preposition(line, at, item.end):
                continue
            if phrase and phrase.after:
                placed = last in phrase.after or (parted and START in phrase.after)
                # In "search everywhere but north" the north is left out.
                excepted = line.before(at) == "but" and item.name not in ("speed", "pace")
                if placed and not (ranged or (excepted and item.role == Role.INTENT)):
                    yield item, cost
            elif item.role == Role.FORMAL and host.name == "launch" and host.slots:
                # The order language could not take the planes that were named.
                yield item, cost + HOLDING_COST
            elif item.role == Role.JOINT or parted or (phrase and phrase.on):
                yield item, cost
            elif self._may_run_on(at, last, item.name):
                yield item, cost + _RUN_ON_COST
        if host.name and not (host.closed or ranged):
            for item, cost in self._details_at(at, host.name):
                if not _clashes(item, host):
                    yield item, cost

    def _is_who_obeys(self, goto: Item) -> bool:
        """In "full speed for Ajax", with nobody else named, Ajax is not where to go."""
        named = any(
            self.matcher.spans("who", at) for at in range(goto.start) if self.matcher.may_name[at]
        )
        return not named and self.scan.view.unit(goto.values["place"]) is not None

    def _follows_a_preposition(self, at: int) -> bool:
        line = self.line
        start = line.back_over_articles(at)
        # In "go first Tulagi" the airfield is not spoken to.
        start -= self.scan.text(start - 1) == "first"
        return start > 0 and line.texts[start - 1] in (*OBJECT_MARKERS, "go")

    def _may_run_on(self, at: int, last: str, name: str) -> bool:
        """With no comma after the order before. "For a look" says why, and is no order."""
        line, before = self.line, self.line.before(at)
        if last == "stop" and line.texts[at].endswith("ing"):
            # "Stop Ajax attacking".
            return False
        if last == _BARE:
            return name in ("speed", "pace") and before == "at"
        if last in _AT_A_FOE and line.texts[at].endswith("ing") and before != "by":
            # In "attack the ship heading north" it is the enemy who heads north.
            return False
        if (before, line.texts[at]) == ("slow", "turn") or before in ("any", "whatever"):
            return False
        if last == "pace" and line.ends(at, "DEGREE") and name not in _STEERS:
            # "Max CAP" is no speed.
            return False
        if last == "give_up" or (before == "for" and last != "launch"):
            return False
        # A name or a figure ends an order plainly, and "to" begins the next.
        ended = not line.is_known(at - 1) or self.scan.kind(at - 1) == "number"
        ended = ended or (before == "to" and last in ("goto", "close", "detach"))
        return ended or last in _BRIEF or name in _BRIEF or (name == "cap" and before == "with")

    def beginning_at(self, at: int, full: bool = False) -> list[tuple[Item, float, Phrase | None]]:
        """The orders and joints that could begin here, wherever they stand."""
        full = full and (at, False) not in self._begun
        if (at, full) not in self._begun:
            found = self._begun[at, full] = []
            dearest = _USUAL_ORDER_COST - 1 if full else inf
            for phrase, end, slots, cost in self.matcher.phrases(ORDERS, at, dearest=dearest):
                values = {**phrase.fixed, **texts_of(slots)}
                who = _who(slots)
                said_it = "it" in self.line.texts[max(0, at - 1) : end]
                pronoun = said_it and "it" not in values.values()
                name = phrase.meaning
                if name == "goto" and skirts(self.line, at, end, values["place"]):
                    continue
                if name == "cap" and self.line.texts[at : at + 2] == ["over", "to"]:
                    continue
                doubt = values.pop("ask", "") or doubt_of(slots)
                item = Item(Role.INTENT, at, end, name, values, who, doubt, pronoun)
                if not who and self.matcher.may_name[at] and self.matcher.spans("who", at):
                    # A name that comes first is far likelier to be who obeys.
                    cost += _OBJECT_FIRST_COST
                found.append((item, 1 + cost, phrase))
            for phrase, end, slots, cost in self.matcher.phrases(JOINTS, at):
                text = fill(phrase.meaning, texts_of(slots))
                if text.startswith(("when ", "each ", "until ")) and self._is_cut_short(at, end):
                    continue
                # "After the attack" is the unit's own.
                own = self.line.texts[at] == "after" and self.line.texts[end - 1] == "attack"
                if self._is_about_one_track(at, end) or (own and text != "then"):
                    continue
                if _who(slots) and " within " in text and "," in self.line.texts[at:end]:
                    # In "within 5 miles of Ajax, Leander fire" the names are no list.
                    continue
                values = {**phrase.fixed}
                if "enemy" in self.line.texts[at:end]:
                    values["enemy"] = "yes"
                item = Item(Role.JOINT, at, end, text, values, _who(slots), doubt_of(slots))
                found.append((item, _JOINT_COST + cost, phrase))
            for end, draft in () if full else drafts(self.scan, at, self.verbs):
                values = {"text": self.scan.typed(at, end)}
                item = Item(Role.FORMAL, at, end, draft.verb.name, values)
                found.append((item, _FORMAL_COST, None))
        return self._begun[at, full]

    def _is_about_one_track(self, start: int, end: int) -> bool:
        """ "If it's hostile" is not "if a hostile is detected"."""
        line = self.line
        if _PRONOUNS.isdisjoint(line.texts[start:end]):
            return start > 0 and end == start + 2 and line.texts[start:end] in _IF_SO
        described = line.texts[end - 1] in _IDENTITIES or line.ends(end, FOE)
        return described and not any("SEE" in hits for hits in line.hits[start:end])

    def _is_cut_short(self, start: int, end: int) -> bool:
        """In "if the escorts turn away" or "if anything shoots", the verb is the condition's."""
        line = self.line
        tested = any(not _TESTS.isdisjoint(hits) for hits in line.hits[start + 1 : end])
        if line.scan.text(start + 1) == "the" and line.ends(end, "=kind") and not tested:
            # "If the warship, ..." has yet to say what.
            return True
        if _DEEDS.isdisjoint(line.hits[end]) or line.parts(end):
            return False
        if any(not _TESTS.isdisjoint(hits) for hits in line.hits[start + 1 : end - 1]):
            return False
        last, verb = line.texts[end - 1], line.texts[end]
        if line.ends(end, "SEEN") or line.ends(end, "ATTACKED") or line.ends(end, "HIT"):
            return False
        subject = last in _SOMEONE or line.ends(end, FOE) or line.ends(end, "FOES")
        spelt_out = last in _SOMEONE or not _DETERMINERS.isdisjoint(line.texts[start:end])
        return subject and (spelt_out or verb.endswith("s"))

    def _details_at(self, at: int, order: str) -> list[tuple[Item, float]]:
        if (at, order) not in self._details:
            found = self._details[at, order] = []
            for phrase, end, slots, cost in self.matcher.phrases(DETAILS, at, order):
                values = {**phrase.fixed, **texts_of(slots)}
                item = Item(Role.DETAIL, at, end, "", values, doubt=doubt_of(slots))
                found.append((item, _DETAIL_COST + cost))
        return self._details[at, order]


def _is_whole(parse: Parse) -> bool:
    """A weapon's name alone is an order only with a condition: "Asroc on contact"."""
    bare = any(item.values.get("by") == "cue" for item in parse.items)
    cued = any(item.name.startswith(("when ", "each ")) for item in parse.items)
    return parse.orders > 0 and (cued or not bare)


def _clashes(detail: Item, host: Host) -> bool:
    """It says again what the order has said, perhaps in another way."""
    kinds = [kind for kind in _ONE_OF if not kind.isdisjoint(detail.values)]
    return not host.slots.isdisjoint(frozenset(detail.values).union(*kinds))


def _who(slots: Slots) -> Who | None:
    return next((span.value for _, span in slots[::-1] if isinstance(span.value, Who)), None)


def _best(parses: list[Parse]) -> list[Parse]:
    """The cheapest few that differ in meaning."""
    parses.sort(key=attrgetter("cost"))
    kept: list[Parse] = []
    meanings = []
    for parse in parses:
        if len(kept) == _KEPT or parse.cost > parses[0].cost + _MARGIN:
            break
        meaning = [(item.role, item.name, item.values, item.who) for item in parse.items]
        if meaning not in meanings:
            meanings.append(meaning)
            kept.append(parse)
    return kept
