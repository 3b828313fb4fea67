"""Reads a line of the set-up turn into requests, in short forms or everyday words."""

import re
from dataclasses import dataclass, field
from enum import StrEnum, auto

from game.core.common.text import closest, listing, shorten, squash
from game.core.errors import Refusal
from game.core.forces import vocabulary as said
from game.core.forces.vocabulary import Deed
from game.core.knowledge.contacts import Domain
from game.core.knowledge.forces import DeploymentArea, ForceList, Offer
from game.core.orders import places, quantities
from game.core.orders.doubts import Doubt
from game.core.orders.model import Position
from game.core.orders.scan import Scan
from game.core.view import View

_SHORTEST_PREFIX = 3
EVERY = 0
"""As a count."""
ABOUT_POINTS = (Deed.KEEP_POINTS, Deed.SPEND_POINTS)
_SPELT_DISTANCE = re.compile(
    rf"\b(?<!ty[ -])(an?|{'|'.join(said.NUMBER_WORDS)})(?= (miles?|nm|km|hex|hexes|zones?)\b)",
    re.IGNORECASE,
)
_SOME_OF = ("some", "some of the")
_TAKEN = (
    *(*said.FILLERS, *said.WHERE, *said.YONDER, *said.NUMBERS, *said.HEADING, *said.EVERYTHING),
    *(
        *said.THOSE,
        *said.THE_REST,
        *said.UNLISTED_TRAITS,
        "hex",
        "zone",
        "not",
        "can",
        "she",
        "are",
    ),
)
"""Never the beginning of a name."""
_IS_CONTRACTED = re.compile(r"(?<=\w)['’]s(?= (a|too|way|far|good|cheap|out|my)\b)", re.IGNORECASE)


class Opinion(StrEnum):
    PRAISE = auto()
    BLAME = auto()


@dataclass
class Wanted:
    """Units, by name or by class."""

    text: str
    offers: list[Offer] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    count: int | None = None
    more: bool = False
    """Beside any that are bought already."""
    in_sets: bool = False
    """The count is of whole divisions or squadrons, and not of their members."""
    is_all: bool = False
    """ "All the Perrys" or "the Perrys", where "Perrys" alone does not say how many."""
    is_total: bool = False
    """The count takes in any that are bought already, as in "both Perrys" or "just one"."""
    only_unplaced: bool = False
    those: bool = False
    """The ones just spoken of."""
    span: tuple[int, int] = (0, 0)


@dataclass
class Where:
    position: Position | None = None
    measured_from: str = ""
    """A unit of the list, whose place is known only once the line is carried out."""
    area: DeploymentArea | None = None
    towards_deg: float | None = None
    """The side of the area, or with no area, of whichever lies that way."""


@dataclass
class Request:
    deed: Deed | None = None
    units: list[Wanted] = field(default_factory=list)
    where: Where | None = None
    course_deg: float | None = None
    opinion: Opinion | None = None
    """The units are only remarked on."""

    @property
    def is_settled(self) -> bool:
        return self.where is not None or self.course_deg is not None


class Words:
    def __init__(self, line: str, view: View, force_list: ForceList) -> None:
        # As marks, so that one unit can be put so far from another, or from an area's middle.
        marks = view.desk.marks | dict.fromkeys(force_list.names, force_list.areas[0].centre)
        marks = {area.name: area.centre for area in force_list.areas} | marks
        desk = view.desk.model_copy(update={"marks": marks})
        line = _plain(line, force_list)
        self.scan, self.list = Scan(line, view.model_copy(update={"desk": desk})), force_list
        self.names_listed = False
        """The line speaks of something on the list, so it is no ordinary order."""
        self._is_praised = False
        picks = view.desk.selection.picks
        self._last_offers = [force_list.offer_of(one.name) for one in picks[-1:]]

    def requests(self) -> list[Request]:
        requests, at = [Request()], 0
        while at < len(self.scan):
            wanted = self._wanted(at)
            end = self._about_units(at, requests, wanted) or self._step(at, requests, wanted)
            if not end:
                raise self._unknown(at)
            self._is_praised |= requests[-1].opinion == Opinion.PRAISE
            at = end
        if any(one.deed in ABOUT_POINTS and one.units for one in requests):
            raise Refusal("Say what to buy on a line of its own.")
        found = [one for one in requests if one.units or one.deed in ABOUT_POINTS]
        if not found or (requests[-1].deed and requests[-1] is not found[-1]):
            raise Refusal(f"Say which unit. {self.offered}")
        for one, following in zip(found, [*found[1:], Request()], strict=True):
            one.units = self._without_repeats(one.units)
            self._check(one, following)
        return [one for one in found if not one.opinion]

    def _about_units(
        self, at: int, requests: list[Request], wanted: tuple[int, Wanted] | None
    ) -> int | None:
        """Past words that say more of the units just named."""
        scan, last = self.scan, requests[-1]
        if not last.units:
            return None
        is_giving_back = last.deed in (Deed.REMOVE, Deed.SWAP)
        if last.deed == Deed.SWAP and scan.text(at) in ("for", "with", "to"):
            requests.append(Request(Deed.BUY))
            return at + 1
        if heading := self._heading(at):
            end, last.course_deg = heading
            return end
        stop = scan.phrase(at, said.CHOSEN)
        if stop and not is_giving_back and not scan.phrase(at, said.DEEDS[Deed.KEEP_POINTS]):
            last.deed, last.opinion = Deed.BUY, None
            return stop
        # In "Ajax, Leander is too dear" the last words may be about one of them, or both.
        is_whole = not last.is_settled and "," not in scan.texts[last.units[0].span[1] : at]
        stop = scan.phrase(at, said.GIVEN_BACK)
        is_handed = last.deed in (None, Deed.REMOVE) or {*scan.texts[:at]} & {*said.HANDING}
        if stop and is_whole and is_handed and self._ends_clause(stop):
            last.deed = Deed.REMOVE
            return stop
        for opinion, phrases in ((Opinion.PRAISE, said.PRAISE), (Opinion.BLAME, said.BLAME)):
            if last.deed is None and is_whole and (stop := scan.phrase(at, phrases)):
                last.opinion = opinion
                return scan.skip(self._price(stop, last) or stop, ",", "but")
        if is_giving_back and scan.text(at) == "from":
            area = self._area(scan.skip(at + 1, "the"))
            return area and area[0]
        unwanted = scan.phrase(at, said.UNWANTED) if is_giving_back else None
        if stop := unwanted or scan.phrase(at, said.PURPOSES) or self._price(at, last):
            return stop
        bases = [offer.base for offer in last.units[-1].offers]
        if all(bases) and (stop := scan.phrase(scan.skip(at, "at", "for", "from", "in"), bases)):
            return stop
        # As in "Ajax and Leander, both off Malta", or "buy Ajax, she starts in the north".
        start = scan.skip(at, "all", "both", "she", "they", "shell", "theyll", "can", "will")
        placing = scan.phrase(start, said.DEEDS[Deed.PLACE])
        if is_giving_back and placing:
            return None
        if placing and self._heading(placing):
            return placing
        if not placing and scan.text(at) not in ("all", "both"):
            start = at
        start = placing or start
        if not last.where and (where := self._where(start, self._wanted(start))):
            end, last.where = where
            return end
        return start if start > at and self._heading(start) else None

    def _step(self, at: int, requests: list[Request], wanted: tuple[int, Wanted] | None) -> int:
        """Past a verb, some units or a filler. Naught if it is none of them."""
        scan, last, deed = self.scan, requests[-1], self._deed(at)
        if end := scan.phrase(at, said.START_AGAIN):
            requests += [Request(Deed.REMOVE, [self._everything()]), Request()]
        elif scan.text(at) in said.TITLES and scan.text(at + 1) == ":" and self._counted(at + 2):
            end = at + 2
            requests.append(Request(Deed.BUY))
        elif end := scan.phrase(at, said.LIKING):
            requests.append(Request(opinion=Opinion.PRAISE))
        elif scan.phrase(at, said.TELLING) and not scan.phrase(at + 2, ("to", "decided")):
            raise Refusal("That reads as a remark, so nothing was ordered. To choose, say “buy”.")
        elif deed and not (wanted and wanted[0] >= deed[0]):
            end = deed[0]
            is_open = last.units and not (last.deed or last.is_settled or last.opinion)
            if (
                last.deed in (Deed.REMOVE, Deed.SWAP)
                and not last.units
                and scan.text(at - 1) != ","
            ):
                raise Refusal("That says what not to do, so nothing was ordered.")
            if is_open and deed[1] not in ABOUT_POINTS and not self._has_object(end):
                last.deed = deed[1]  # as in "Ajax I want"
            else:
                requests.append(Request(deed[1]))
        elif wanted:
            end = wanted[0]
            if last.deed == Deed.REMOVE and scan.texts[:at][-2:] == ["no", ","]:
                raise Refusal("Say “buy”, “remove” or “swap”.")
            self._add(wanted[1], requests)
        elif end := scan.phrase(at, said.INSTEAD_OF):
            last.deed = Deed.BUY
            requests.append(Request(Deed.REMOVE))
        elif not (end := scan.phrase(at, said.FILLERS)):
            return at + 1 if scan.text(at) in said.JOINTS else 0
        elif at == 0 and end == 1 and scan.text(0) in ("will", "would") and not self._deed(1):
            raise Refusal("That reads as a question, so nothing was ordered.")
        return end

    def _add(self, wanted: Wanted, requests: list[Request]) -> None:
        last = requests[-1]
        before = requests[-2] if requests[1:] else Request()
        self.names_listed |= wanted.offers != self.list.offers and not wanted.those
        self._last_offers = wanted.offers or self._last_offers
        if wanted.those and before.opinion and not last.units:
            # "Ajax looks good, I'll have her"
            last.units, before.units = before.units, []
            return
        if before.opinion and wanted.text in said.SOME and not last.units:
            before.units = []  # "I like the Perry, I'll take two"
        is_part = wanted.text in said.SOME and not wanted.more and not last.is_settled
        if is_part and last.units and last.units[-1].count not in (None, 1):
            requests.append(Request(Deed.PLACE))  # "both Lupos, one in the north and …"
        elif last.is_settled or (last.opinion and last.units):
            requests.append(Request(last.deed))
        requests[-1].units.append(wanted)

    def _has_object(self, at: int) -> bool:
        while not self._ends_clause(at) and not self._wanted(at):
            if not (end := self.scan.phrase(at, said.FILLERS)):
                return False
            at = end
        return not self._ends_clause(at)

    def _ends_clause(self, at: int) -> bool:
        return self.scan.text(at) in ("", "and", "please", *said.JOINTS)

    def _price(self, at: int, request: Request) -> int | None:
        """Past "at 16" or "for ten points", if that is what the list asks."""
        scan, wanted = self.scan, request.units[-1]
        start = scan.skip(at, "at", "for", "only", "just")
        figure = scan.number(start) or said.NUMBER_WORDS.get(scan.text(start))
        end = scan.skip(start + 1, "points", "point", "pts", "each", "apiece")
        is_price = end > start + 1 or (start > at and self._ends_clause(end))
        costs = {offer.cost * n for offer in wanted.offers for n in (1, wanted.count or 1)}
        return end if is_price and figure in costs else None

    def _without_repeats(self, units: list[Wanted]) -> list[Wanted]:
        """In "the frigate Boone" and "two Perrys: Boone and Doyle", only the names count."""
        kept = []
        for n, one in enumerate(units):
            fits = [u.count is None and bool(u.names) and u.offers[0] in one.offers for u in units]
            named = [*fits[n + 1 :], False].index(False)
            if named and not one.names and one.count in (None, EVERY, named):
                between = self.scan.texts[one.span[1] : units[n + 1].span[0]]
                if not {*between} & {*said.ADDING}:
                    continue
            if n and fits[n - 1] and not one.names and one.count is None:
                between = self.scan.texts[units[n - 1].span[1] : one.span[0]]
                if not {*between} & {*said.ADDING}:
                    continue
            kept.append(one)
        return kept

    def _check(self, request: Request, following: Request) -> None:
        if request.opinion and (request.opinion == Opinion.PRAISE or not following.deed):
            reason = "That reads as a remark, so nothing was ordered."
            if request.opinion == Opinion.BLAME or following.units:
                raise Refusal(f"{reason} Say what to buy or remove.")
            units = [f"{one.count or ''} {one.text}".strip() for one in request.units]
            raise Doubt(reason, [f"buy {listing(units)}"])
        if request.deed == Deed.SWAP and following.deed != Deed.BUY:
            raise Refusal("Say what to have instead, as in “swap A for B”. To move her, “place”.")
        if request.deed in (Deed.REMOVE, Deed.SWAP) and request.is_settled:
            raise Refusal("To give her back, say “remove” with no place. To move her, “place”.")

    @property
    def offered(self) -> str:
        return (
            f"Your list has {listing(list(dict.fromkeys(o.unit_class for o in self.list.offers)))}."
        )

    def reworded(self, span: tuple[int, int], words: str) -> str:
        line, tokens = self.scan.line, self.scan.tokens
        return line[: tokens[span[0]].start] + words + line[tokens[span[1] - 1].end :]

    def _deed(self, at: int) -> tuple[int, Deed] | None:
        found = [(end, one) for one in Deed if (end := self.scan.phrase(at, said.DEEDS[one]))]
        return max(found, default=None)

    def _everything(self, only_unplaced: bool = False) -> Wanted:
        return Wanted("units", self.list.offers, count=EVERY, only_unplaced=only_unplaced)

    def _wanted(self, at: int) -> tuple[int, Wanted] | None:
        scan = self.scan
        if found := self._counted(at):
            return found
        word, more = scan.text(at), scan.text(at + 1) == "more" or scan.text(at) == "another"
        count = said.SOME.get(word)
        is_echo = self._is_praised and self._ends_clause(at + 1)
        if count and self._last_offers and (more or is_echo or scan.text(at + 1) in said.WHERE):
            # "one in the north and the other in the south", or "one more"
            stop = scan.skip(at + 1, "more", "one")
            return stop, Wanted(word, self._last_offers, count=count, more=more, span=(at, stop))
        if end := scan.phrase(at, said.THE_REST):
            return end, self._everything(only_unplaced=True)
        if end := scan.phrase(at, said.THOSE):
            return end, Wanted(scan.typed(at, end), those=True, span=(at, end))
        return (end, self._everything()) if (end := scan.phrase(at, said.EVERYTHING)) else None

    def _counted(self, at: int) -> tuple[int, Wanted] | None:
        scan, word = self.scan, self.scan.text(at)
        count = int(word) if word.isdecimal() and 0 < int(word) < 100 else said.NUMBERS.get(word)
        count = EVERY if word in ("all", "every") else count
        found = self._described(at)
        if found is None and count is not None:
            sets = [f"{one}{end}" for one in said.SETS for end in ("", "s")]
            start = scan.skip(
                at + 1, "x", "more", "extra", "of", "the", "my", "our", "those", *sets
            )
            between = {scan.text(n) for n in range(at, start)}
            if found := self._described(start):
                found[1].count, found[1].is_all = count, count == EVERY
                found[1].in_sets = scan.text(found[0] - 1) in sets
            elif word in ("a", "another", "all", "one") and scan.text(start) not in ("a", "all"):
                found = self._counted(start)  # "a pair of", "all three"
            if found:
                found[1].more |= bool(between & {"more", "extra", "another"})
                is_each = word in ("all", "both") and found[1].count == len(
                    found[1].offers[0].names
                )
                found[1].in_sets |= is_each or bool(between & {*sets})
                lead = {word, scan.text(at - 1)}
                found[1].is_total = bool(lead & {"both", "all", "just", "only"})
                is_part = word == "one" and found[1].count != 1
                found[1].count = 1 if is_part else found[1].count  # "one of the two"
        elif found and scan.text(found[0]) == "x" and scan.text(found[0] + 1).isdecimal():
            found[1].count = int(scan.text(found[0] + 1)) or None
            return (found[0] + 2, found[1]) if found[1].count else None
        elif found:
            found[1].is_all = scan.text(at - 1) == "the" and scan.text(at - 2) != "of"
            some = (n for n in range(max(0, at - 3), at) if scan.typed(n, at).lower() in _SOME_OF)
            found[1].span = next(some, at), found[1].span[1]
        return found

    def _described(self, at: int) -> tuple[int, Wanted] | None:
        """A unit, or "the cheapest frigate"."""
        pick = said.BY_COST.get(self.scan.text(at))
        found = self._unit(at + bool(pick))
        if found and pick:
            wanted = found[1]
            cost = pick(offer.cost for offer in wanted.offers)
            wanted.offers = [offer for offer in wanted.offers if offer.cost == cost]
            wanted.span = at, wanted.span[1]
        return found

    def _unit(self, at: int) -> tuple[int, Wanted] | None:
        """A name, a class or a kind in full; or else the beginning of a name or a class."""
        scan, offers = self.scan, self.list.offers
        for is_whole in (True, False):
            for end, _ in scan.runs(at):
                typed = squash(scan.typed(at, end))
                if not is_whole and (end > at + 2 or self._means_something_else(at, end)):
                    continue
                names = [one for one in self.list.names if _fits(typed, [one], is_whole)]
                classes = [one for one in offers if _fits(typed, [one.unit_class], is_whole)]
                kinds = [one for one in offers if is_whole and _fits(typed, _kinds(one), True)]
                text = scan.typed(at, end)
                is_plural = typed.endswith("s") and not any(
                    typed == squash(one) for one in (*names, *(c.unit_class for c in classes))
                )
                # The Slava is the first of the Slava class: with a number, the class is meant.
                if len(names) == 1 and not classes and not is_plural:
                    return end, Wanted(text, [self.list.offer_of(names[0])], names, span=(at, end))
                if classes or kinds:
                    wanted = Wanted(text, classes or kinds, span=(at, end))
                    wanted.names = [] if is_plural else names[:1] * is_whole
                    wanted.count = EVERY if is_plural or typed == "aircraft" else None
                    return scan.skip(end, *_after_a_class(wanted.offers)), wanted
        return None

    def _means_something_else(self, at: int, end: int) -> bool:
        scan = self.scan
        if end > at + 1 and scan.text(at) == "type":
            return False
        own = [*scan.view.space.places, *(unit.name for unit in scan.view.units)]
        compass = quantities.compass_point(scan, at)
        return bool(self._deed(at) or compass or scan.phrase(at, _TAKEN) or scan.phrase(at, own))

    def _heading(self, at: int) -> tuple[int, float] | None:
        if end := self.scan.phrase(at, said.HEADING):
            for stop, bearing_deg, _ in quantities.bearing(self.scan, self.scan.skip(end, "due")):
                return stop, bearing_deg
            raise Refusal(self.scan.miss.reason or "Give a heading such as 090 or NE.")
        return None

    def _where(self, at: int, wanted: tuple[int, Wanted] | None) -> tuple[int, Where] | None:
        scan = self.scan
        at = scan.skip(at, *said.YONDER)
        start = scan.skip(scan.phrase(at, said.BESIDE) or at, *said.WHERE)
        is_led_in = any(scan.text(n) != "the" for n in range(at, start))
        if wanted and not is_led_in:
            return None
        found = []
        if area := self._area(scan.skip(start, "area")):
            found.append((area[0], Where(area=area[1])))
        if middle := scan.phrase(start, ("middle of", "centre of", "center of")):
            area = self._area(scan.skip(middle, "the", "area"))
            found += [(area[0], Where(area=area[1]))] if area else []
        if compass := self._compass(start):
            area = self._area(scan.skip(compass[0], "of", "the", *said.PARTS, "area"))
            end = area[0] if area else scan.skip(compass[0], *said.PARTS, "area")
            found.append((end, Where(area=area[1] if area else None, towards_deg=compass[1])))
        for end, position, _ in places.position(scan, start):
            by = (one for one in self.list.names if f" {position.label}".endswith(f" {one}"))
            if position.point and not position.track:
                found.append((end, Where(position, max(by, key=len, default=""))))
        return max(found, key=lambda one: one[0], default=None)

    def _compass(self, at: int) -> tuple[int, float] | None:
        word = self.scan.text(at)
        if word.endswith("ern"):
            found = quantities.compass_point(Scan(word.removesuffix("ern"), self.scan.view), 0)
            return found and (at + 1, found[1])
        return quantities.compass_point(self.scan, at)

    def _area(self, at: int) -> tuple[int, DeploymentArea] | None:
        for end, area, _ in self.scan.names(at, {one.name: one for one in self.list.areas}, ""):
            return self.scan.skip(end, *said.AREA), area
        return None

    def _loosely_described(self, at: int) -> Doubt | None:
        """As "the German sub" or "the dive bombers"."""
        scan = self.scan
        start = scan.skip(at, *said.NUMBERS)
        noun = scan.skip(start, *said.UNLISTED_TRAITS)
        if end := scan.phrase(noun, said.AIR_ROLES):
            offers = [offer for offer in self.list.offers if offer.domain == Domain.AIR]
        elif noun > start and (found := self._unit(noun)):
            end, offers = found[0], found[1].offers
        else:
            return None
        if not offers:
            return None
        self.names_listed = True
        classes = [offer.unit_class for offer in offers]
        reason = f"Does “{scan.typed(start, end)}” mean {listing(classes, 'or')}?"
        return Doubt(reason, [self.reworded((start, end), name) for name in classes])

    def _unknown(self, at: int) -> Refusal:
        scan = self.scan
        if scan.miss.readings:
            return Doubt(scan.miss.reason, scan.miss.readings)
        if scan.miss.reason and scan.miss.at > at:
            return Refusal(scan.miss.reason)
        if doubt := self._loosely_described(at):
            return doubt
        areas = [area.name for area in self.list.areas]
        start = scan.skip(at, *said.WHERE, *said.NUMBERS)
        if scan.kind(start) == "number" and self._unit(start + 1):
            return Refusal(f"Give a whole number from 1, not {scan.text(start)[:12]}.")
        start += scan.text(start).isdecimal() and scan.kind(start + 1) == "word"
        word = shorten(scan.typed(start, start + 1), 30)
        if own := scan.phrase(start, [unit.name for unit in scan.view.units]):
            return Refusal(f"{scan.typed(start, own)} is yours already, and starts where shown.")
        if word.lower() == "or":
            return Refusal("Say which one, or leave the choice to your staff.")
        known = [*self.list.names, *(offer.unit_class for offer in self.list.offers), *areas]
        if word and (near := closest(word, known)) and squash(near) != squash(word):
            self.names_listed = True
            reason = f"I do not know “{word}”. Did you mean {near}?"
            return Doubt(reason, [self.reworded((start, start + 1), near)])
        if scan.text(at) in said.WHERE:
            return Refusal(f"Give a position, or one of your areas: {listing(areas, 'or')}.")
        return Refusal(f"I do not know “{word or scan.typed(at, at + 1)}” here. {self.offered}")


def _plain(line: str, force_list: ForceList) -> str:
    """With distances and areas as the reader of positions expects them."""
    line = re.sub(r"\bhalf a mile\b", "0.5 nm", line, flags=re.IGNORECASE)
    areas = "|".join(re.escape(area.name) for area in force_list.areas)
    line = re.sub(rf"\b(of|from) the (?=({areas})\b)", r"\1 ", line, flags=re.IGNORECASE)
    line = _SPELT_DISTANCE.sub(lambda found: str(said.NUMBERS[found[0].lower()]), line)
    return _IS_CONTRACTED.sub(" is", line)


def _after_a_class(offers: list[Offer]) -> list[str]:
    """What may follow a class, as in "two Knox class frigates"."""
    words = [squash(word) for offer in offers for word in offer.kind.split()]
    words += said.SETS
    return ["class", *words, *(f"{word}s" for word in words)]


def _kinds(offer: Offer) -> list[str]:
    others = (*said.DOMAIN_WORDS.get(offer.domain, ()), *said.KIND_WORDS.get(offer.kind, ()))
    return [offer.kind, *offer.kind.split()[-1:], *others]


def _fits(typed: str, names: list[str], is_whole: bool) -> bool:
    stems = {typed, typed.removesuffix("s"), typed.removesuffix("es")}
    stems |= {typed.removesuffix("ies") + "y"} if typed.endswith("ies") else set()
    if is_whole:
        return any(squash(name) in stems for name in names)
    tails = [squash("".join(n.split()[i:])) for n in names for i in range(len(n.split()))]
    stems = {stem for stem in stems if len(stem) >= _SHORTEST_PREFIX and not stem.isdecimal()}
    return any(tail.startswith(stem) for tail in tails for stem in stems)
