"""Reads a line of the set-up turn into requests, in short forms or everyday words."""

from dataclasses import dataclass, field
from enum import StrEnum, auto

from game.core.common.text import closest, listing, shorten, squash
from game.core.errors import Refusal
from game.core.knowledge.contacts import Domain
from game.core.knowledge.forces import DeploymentArea, ForceList, Offer
from game.core.orders import places, quantities
from game.core.orders.doubts import Doubt
from game.core.orders.model import Position
from game.core.orders.scan import Scan
from game.core.view import View


class Deed(StrEnum):
    BUY = auto()
    PLACE = auto()
    REMOVE = auto()
    SWAP = auto()
    KEEP_POINTS = auto()
    SPEND_POINTS = auto()


def _phrases(text: str) -> list[str]:
    return [phrase.strip() for phrase in text.split(",")]


_DEEDS = {
    Deed.BUY: _phrases(
        "buy, purchase, take, add, pick, choose, select, get, give, want, need, like, have, bring,"
        " use, order, go with, go for, send, include"
    ),
    Deed.PLACE: _phrases(
        "place, put, deploy, start, starts, station, position, move, shift, set up, begin, begins,"
        " goes, go, hide"
    ),
    Deed.REMOVE: _phrases(
        "remove, drop, sell, cancel, return, delete, scrap, scratch, refund, lose, no, take back,"
        " take out, take away, put back, give back, send back, get rid of, leave out, clear,"
        " don't want, do not want, don't need, do not need"
    ),
    Deed.SWAP: _phrases("swap, replace, exchange, trade, change"),
    Deed.KEEP_POINTS: _phrases(
        "nothing more, nothing else, buy nothing more, buy nothing else, that's all, that is all,"
        " keep the rest, save the rest, keep the change, keep the points, don't spend the rest"
    ),
    Deed.SPEND_POINTS: _phrases(
        "staff's choice, staff choice, spend the rest, you choose, you decide, you pick, auto,"
        " let the staff choose, let the staff decide, let the staff pick, staff chooses, default,"
        " leave it to the staff, leave the rest to the staff, surprise me, you choose the rest,"
        " let the staff choose the rest, let the staff spend the rest, fill the rest"
    ),
}
_START_AGAIN = _phrases("start again, start over, reset")
_FILLERS = frozenset(
    """i ill id im we well wed will would to me us let lets please the my our of class
    type also plus and then with just too as ok okay thanks , : for instead up""".split()  # noqa: SIM905
)
_NUMBERS = {
    **dict.fromkeys(("a", "an", "another"), 1),
    **dict.fromkeys(("pair", "couple", "both"), 2),
    **{word: n for n, word in enumerate(_phrases("one,two,three,four,five,six,seven,eight"), 1)},
}
_SOME = {"one": 1, "two": 2, "three": 3, "other": 1, "another": 1}
_EVERYTHING = _phrases("all, all units, everything, everyone, everybody, force, fleet, the lot")
_THE_REST = _phrases("rest, others, everything else, everyone else")
_THOSE = _phrases("them, it, her, both, both of them, them all, all of them, these, those")
_DOMAIN_WORDS = {
    Domain.SURFACE: _phrases("ship, surface ship, warship"),
    Domain.SUBMARINE: _phrases("submarine, sub, boat, u-boat"),
    Domain.AIR: _phrases("aircraft, plane"),
}
_WHERE = ("at", "in", "into", "to", "on", "near", "off", "inside", "within", "by", "from", "the")
_HEADING = _phrases("heading, headed, facing, face, course, on course, steering, steer, pointing")
_PARTS = ("of", "side", "edge", "part", "end", "half", "corner", "the")
_SETS = ("division", "flotilla", "squadron")
_SHORTEST_PREFIX = 3
EVERY = 0
"""As a count."""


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

    @property
    def is_settled(self) -> bool:
        return self.where is not None or self.course_deg is not None


class Words:
    def __init__(self, line: str, view: View, force_list: ForceList) -> None:
        # As marks, so that one unit can be put so far from another.
        marks = view.desk.marks | dict.fromkeys(force_list.names, force_list.areas[0].centre)
        desk = view.desk.model_copy(update={"marks": marks})
        self.scan, self.list = Scan(line, view.model_copy(update={"desk": desk})), force_list
        self.names_listed = False
        """The line speaks of something on the list, so it is no ordinary order."""
        picks = view.desk.selection.picks
        self._last_offers = [force_list.offer_of(one.name) for one in picks[-1:]]

    def requests(self) -> list[Request]:
        scan, requests, at = self.scan, [Request()], 0
        while at < len(scan):
            last = requests[-1]
            deed, wanted = self._deed(at), self._wanted(at)
            if end := scan.phrase(at, _START_AGAIN):
                requests += [Request(Deed.REMOVE, [self._everything()]), Request()]
            elif last.units and (heading := self._heading(at)):
                end, last.course_deg = heading
            elif last.deed == Deed.SWAP and last.units and scan.text(at) in ("for", "with", "to"):
                end = at + 1
                requests.append(Request(Deed.BUY))
            elif last.units and scan.text(at) in ("all", "both") and self._where(at + 1, None):
                end = at + 1  # as in "Ajax and Leander, both off Malta"
            elif last.units and not last.where and (where := self._where(at, wanted)):
                end, last.where = where
            elif deed and not (wanted and wanted[0] >= deed[0]):
                end = deed[0]
                if last.units and last.deed is None and not last.is_settled:
                    last.deed = deed[1]  # as in "Ajax starts in the north"
                else:
                    requests.append(Request(deed[1]))
            elif wanted:
                end = wanted[0]
                self.names_listed |= wanted[1].offers != self.list.offers and not wanted[1].those
                if last.is_settled:
                    requests.append(Request(last.deed))
                requests[-1].units.append(wanted[1])
                self._last_offers = wanted[1].offers or self._last_offers
            elif end := scan.phrase(at, ("instead of", "in place of", "rather than")):
                last.deed = Deed.BUY
                requests.append(Request(Deed.REMOVE))
            elif scan.text(at) in _FILLERS:
                end = at + 1
            else:
                raise self._unknown(at)
            at = end
        alone = (Deed.KEEP_POINTS, Deed.SPEND_POINTS)
        if any(one.deed in alone and one.units for one in requests):
            raise Refusal("Say what to buy on a line of its own.")
        found = [one for one in requests if one.units or one.deed in alone]
        if not found or (requests[-1].deed and requests[-1] is not found[-1]):
            raise Refusal(f"Say which unit. {self.offered}")
        return found

    @property
    def offered(self) -> str:
        return (
            f"Your list has {listing(list(dict.fromkeys(o.unit_class for o in self.list.offers)))}."
        )

    def reworded(self, span: tuple[int, int], words: str) -> str:
        line, tokens = self.scan.line, self.scan.tokens
        return line[: tokens[span[0]].start] + words + line[tokens[span[1] - 1].end :]

    def _deed(self, at: int) -> tuple[int, Deed] | None:
        found = [(end, one) for one, said in _DEEDS.items() if (end := self.scan.phrase(at, said))]
        return max(found, default=None)

    def _everything(self, only_unplaced: bool = False) -> Wanted:
        return Wanted("units", self.list.offers, count=EVERY, only_unplaced=only_unplaced)

    def _wanted(self, at: int) -> tuple[int, Wanted] | None:
        scan = self.scan
        if found := self._counted(at):
            return found
        word, more = scan.text(at), scan.text(at + 1) == "more" or scan.text(at) == "another"
        count = _SOME.get(word)
        if count and self._last_offers and (more or scan.text(at + 1) in _WHERE):
            # "one in the north and the other in the south", or "one more"
            stop = scan.skip(at + 1, "more", "one")
            return stop, Wanted(word, self._last_offers, count=count, more=more, span=(at, stop))
        if end := scan.phrase(at, _THE_REST):
            return end, self._everything(only_unplaced=True)
        if end := scan.phrase(at, _THOSE):
            return end, Wanted(scan.typed(at, end), those=True)
        return (end, self._everything()) if (end := scan.phrase(at, _EVERYTHING)) else None

    def _counted(self, at: int) -> tuple[int, Wanted] | None:
        scan, word = self.scan, self.scan.text(at)
        count = int(word) if word.isdecimal() and 0 < int(word) < 100 else _NUMBERS.get(word)
        count = EVERY if word in ("all", "every") else count
        found = self._unit(at)
        if found is None and count is not None:
            start = scan.skip(at + 1, "x", "more", "extra", "of", "the", "my", "our")
            if word == "a" and scan.text(start) in ("pair", "couple"):
                return self._counted(start)
            if found := self._unit(start):
                between = {scan.text(n) for n in range(at, start)}
                found[1].count, found[1].more = count, bool(between & {"more", "extra", "another"})
                found[1].in_sets = scan.text(found[0] - 1).startswith(_SETS)
        elif found and scan.text(found[0]) == "x" and scan.text(found[0] + 1).isdecimal():
            found[1].count = int(scan.text(found[0] + 1)) or None
            return (found[0] + 2, found[1]) if found[1].count else None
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
        taken = (*_FILLERS, *_WHERE, *_NUMBERS, *_HEADING, *_EVERYTHING, *_THOSE, *_THE_REST)
        own = [*scan.view.space.places, *(unit.name for unit in scan.view.units)]
        compass = quantities.compass_point(scan, at)
        return bool(self._deed(at) or compass or scan.phrase(at, (*taken, *own, "hex", "zone")))

    def _heading(self, at: int) -> tuple[int, float] | None:
        if end := self.scan.phrase(at, _HEADING):
            for stop, bearing_deg, _ in quantities.bearing(self.scan, self.scan.skip(end, "due")):
                return stop, bearing_deg
            raise Refusal(self.scan.miss.reason or "Give a heading such as 090 or NE.")
        return None

    def _where(self, at: int, wanted: tuple[int, Wanted] | None) -> tuple[int, Where] | None:
        scan = self.scan
        beside = scan.phrase(
            at, ("with", "in with", "along with", "next to", "beside", "alongside", "close to")
        )
        start = scan.skip(beside or at, *_WHERE)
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
            area = self._area(scan.skip(compass[0], *_PARTS, "area"))
            end = area[0] if area else scan.skip(compass[0], *_PARTS[1:-1], "area")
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
            return self.scan.skip(end, "area"), area
        return None

    def _unknown(self, at: int) -> Refusal:
        scan = self.scan
        if scan.miss.readings:
            return Doubt(scan.miss.reason, scan.miss.readings)
        if scan.miss.reason and scan.miss.at > at:
            return Refusal(scan.miss.reason)
        areas = [area.name for area in self.list.areas]
        start = scan.skip(at, *_WHERE, *_NUMBERS)
        if scan.kind(start) == "number" and self._unit(start + 1):
            return Refusal(f"Give a whole number from 1, not {scan.text(start)[:12]}.")
        start += scan.text(start).isdecimal() and scan.kind(start + 1) == "word"
        word = shorten(scan.typed(start, start + 1), 30)
        if own := scan.phrase(start, [unit.name for unit in scan.view.units]):
            return Refusal(f"{scan.typed(start, own)} is yours already, and starts where shown.")
        known = [*self.list.names, *(offer.unit_class for offer in self.list.offers), *areas]
        if word and (near := closest(word, known)) and squash(near) != squash(word):
            self.names_listed = True
            reason = f"I do not know “{word}”. Did you mean {near}?"
            return Doubt(reason, [self.reworded((start, start + 1), near)])
        if scan.text(at) in _WHERE:
            return Refusal(f"Give a position, or one of your areas: {listing(areas, 'or')}.")
        return Refusal(f"I do not know “{word or scan.typed(at, at + 1)}” here. {self.offered}")


def _after_a_class(offers: list[Offer]) -> list[str]:
    """What may follow a class, as in "two Knox class frigates"."""
    words = [squash(word) for offer in offers for word in offer.kind.split()]
    words += _SETS
    return ["class", *words, *(f"{word}s" for word in words)]


def _kinds(offer: Offer) -> list[str]:
    return [offer.kind, *offer.kind.split()[-1:], *_DOMAIN_WORDS.get(offer.domain, ())]


def _fits(typed: str, names: list[str], is_whole: bool) -> bool:
    stems = {typed, typed.removesuffix("s"), typed.removesuffix("es")}
    stems |= {typed.removesuffix("ies") + "y"} if typed.endswith("ies") else set()
    if is_whole:
        return any(squash(name) in stems for name in names)
    tails = [squash("".join(n.split()[i:])) for n in names for i in range(len(n.split()))]
    stems = {stem for stem in stems if len(stem) >= _SHORTEST_PREFIX and not stem.isdecimal()}
    return any(tail.startswith(stem) for tail in tails for stem in stems)
