"""Turns the requests in a line of the set-up turn into orders. A line is taken whole or not."""

from game.core.common.text import counted, listing
from game.core.errors import Refusal
from game.core.forces.commands import Action, after
from game.core.forces.placing import area_at, berth
from game.core.forces.vocabulary import THAT_ONE, Deed
from game.core.forces.words import EVERY, Request, Wanted, Where, Words
from game.core.geo.spaces import OpenSea
from game.core.geo.sphere import Point
from game.core.knowledge.contacts import Domain
from game.core.knowledge.forces import DeploymentArea, ForceList, Offer
from game.core.orders.doubts import Doubt
from game.core.orders.model import Command, Order, Position, Stage, Value
from game.core.orders.quantities import say_bearing
from game.core.orders.scan import Scan
from game.core.view import View

OPENERS = ("buy", "purchase", "place", "deploy", "sell", "remove")
_ORDINARY = ("mark", "unmark", "group", "ungroup", "sleep", "wake", "tempo")
_SIDE_SHARE = 0.75
"""How far out "the north of" an area is, as a share of its radius."""


def read_set_up(view: View, line: str, is_commander: bool) -> list[Order] | None:
    """None for a line that is not about the list, and may be an ordinary order."""
    if view.force_list is None:
        return None
    words = Words(line, view, view.force_list)
    scan = words.scan
    if scan.phrase(0, _ORDINARY):
        return None
    try:
        requests = words.requests()
    except Refusal as error:
        if view.commandable and not (words.names_listed or scan.phrase(0, OPENERS)):
            return None
        if _is_an_order_to(scan, view.force_list.names) and not isinstance(error, Doubt):
            raise Refusal(
                "A unit that you buy takes only a place and a heading now. No time passes in this"
                " turn, so give its orders in the next."
            ) from None
        raise
    if not words.names_listed and view.commandable and _is_for_all_units(requests):
        return None
    if not is_commander:
        raise Refusal("Only your side's commander chooses its forces.")
    purchase = _Purchase(view, view.force_list, words)
    orders = purchase.orders(requests)
    if "?" in line:
        reason = "That reads as a question, so nothing was ordered."
        raise Doubt(reason, [line.replace("?", "")])
    return orders


def _is_an_order_to(scan: Scan, names: list[str]) -> bool:
    end = scan.phrase(0, names)
    return end is not None and scan.text(scan.skip(end, ":")) not in ("at", "in", "heading")


def _is_for_all_units(requests: list[Request]) -> bool:
    """`all: course 090` is for the units that the side has already."""
    return all(one.deed is None and one.where is None for one in requests)


class _Purchase:
    def __init__(self, view: View, force_list: ForceList, words: Words) -> None:
        self.space, self.list, self.words = view.space, force_list, words
        self.selection = view.desk.selection
        self.fixed = [
            u.point for u in view.units if u.point and u.domain not in (Domain.AIR, Domain.LAND)
        ]
        self.commands: list[Command] = []
        picks = self.selection.picks
        self.those = [one.name for one in [p for p in picks if not p.point] or picks[-1:]]

    def orders(self, requests: list[Request]) -> list[Order]:
        # What is given back pays for what is bought, whichever is said first.
        giving_back = (Deed.REMOVE, Deed.SWAP)
        had = [one.name for one in self.selection.picks[::-1]]
        for request in sorted(requests, key=lambda one: one.deed not in giving_back):
            self._carry_out(request)
        verbs, texts = {command.verb for command in self.commands}, self.words.scan.texts
        if had and "instead" in texts and Action.BUY in verbs and Action.REMOVE not in verbs:
            span = texts.index("instead"), texts.index("instead") + 1
            lines = [self.words.reworded(span, f"instead of {name}") for name in had]
            raise Doubt("Instead of which?", lines)
        if (left := self.list.left(self.selection)) < 0:
            raise Refusal(
                f"That would spend {self.list.points - left} of your {self.list.points} points."
                " Buy less, or remove something first."
            )
        last = self.commands[-1]
        if any(command.verb != Action.PLACE for command in self.commands):
            self.commands[-1] = last.model_copy(
                update={"note": f"{last.note} {self._balance(left)}".strip()}
            )
        return [
            Order(number=0, unit="", stages=[Stage(commands=[command])], text=command.text)
            for command in self.commands
        ]

    def _balance(self, left: int) -> str:
        buyable = (one for one in self.list.offers if self.list.unbought(one, self.selection))
        spends = any(one.cost <= left for one in buyable) and not self.selection.is_final
        return f"{counted(left, 'point')} left{', which your staff spends if you do not' * spends}."

    def _give(self, action: Action, text: str, note: str = "", **args: Value) -> None:
        command = Command(verb=action, args=args, text=text, note=note, subject=action)
        self.commands.append(command)
        self.selection = after(self.selection, command)

    def _carry_out(self, request: Request) -> None:
        if request.deed == Deed.KEEP_POINTS:
            if not self.selection.picks:
                raise Refusal("Buy something first.")
            return self._give(Action.KEEP_POINTS, "buy nothing more")
        if request.deed == Deed.SPEND_POINTS:
            return self._give(Action.SPEND_POINTS, "leave the rest to the staff")
        if request.deed == Deed.PLACE and not request.is_settled:
            areas = listing([area.name for area in self.list.areas], "or")
            raise Refusal(f"Say where: give a position, or one of your areas, {areas}.")
        spoken: list[str] = []
        for wanted in request.units:
            if request.deed in (Deed.REMOVE, Deed.SWAP):
                for name in self._owned(wanted)[::-1][: wanted.count or None]:
                    self._give(Action.REMOVE, f"remove {name}", name=name)
                continue
            for name in self._meant(request, wanted, spoken):
                self._buy_or_place(name, request)
                spoken.append(name)
        self.those = spoken or self.those
        return None

    def _owned(self, wanted: Wanted) -> list[str]:
        owned = self._bought(wanted)
        if not owned:
            raise Refusal(f"You have not bought {'any ' * (not wanted.names)}{wanted.text}.")
        is_one = wanted.text.lower() in THAT_ONE if wanted.those else wanted.count is None
        if is_one and owned[1:]:
            raise self._which(wanted, owned)
        return owned

    def _bought(self, wanted: Wanted) -> list[str]:
        named = wanted.names if wanted.count is None else []
        names = self.those if wanted.those else named or [n for o in wanted.offers for n in o.names]
        picks = (one for one in self.selection.picks if one.name in names)
        return [one.name for one in picks if not (wanted.only_unplaced and one.point)]

    def _meant(self, request: Request, wanted: Wanted, spoken: list[str]) -> list[str]:
        """To place is to place what is bought, and to buy it first if there is none."""
        if wanted.names and wanted.count is None:
            if self.selection.pick(wanted.names[0]) is None or request.is_settled:
                return wanted.names
            if request.deed != Deed.BUY or wanted.offers[0].unit_class != wanted.names[0]:
                raise Refusal(f"You have bought {wanted.names[0]} already.")
        is_placing = request.is_settled and request.deed != Deed.BUY and not wanted.more
        if wanted.those or (wanted.offers == self.list.offers and wanted.span == (0, 0)):
            if not request.is_settled:
                raise Refusal(f"Say what to buy, and how many. {self.words.offered}")
            names = [one for one in self._owned(wanted) if self._may_start(one, request.where)]
            return names or self._owned(wanted)
        owned = [name for name in self._bought(wanted) if name not in spoken] * is_placing
        if wanted.count and wanted.is_total and not (wanted.more or is_placing):
            if (had := len(self._bought(wanted))) >= wanted.count:
                raise Refusal(f"You have {had} already. Say “remove” or “another”.")
            return self._to_buy(wanted, had)
        if not wanted.count and owned:
            return self._owned(wanted)
        unplaced = [one.name for one in self.selection.picks if one.name in owned and not one.point]
        # "one in the north and one in the south" must not move the same ship twice.
        given = {command.word("name") for command in self.commands if command.has("point")}
        owned = [name for name in dict.fromkeys([*unplaced, *owned]) if name not in given]
        if wanted.count and len(owned) >= wanted.count:
            return owned[: wanted.count]
        return owned + self._to_buy(wanted, len(owned))

    def _may_start(self, name: str, where: Where | None) -> bool:
        offer = self.list.offer_of(name)
        try:
            return bool(offer.areas and (where is None or self._spot(name, offer, where)))
        except Refusal:
            return False

    def _to_buy(self, wanted: Wanted, owned: int) -> list[str]:
        free = [one for one in wanted.offers if self.list.unbought(one, self.selection)]
        left = [name for one in free for name in self.list.unbought(one, self.selection)]
        is_whole = wanted.is_all if wanted.count == EVERY else wanted.count == len(left) + owned
        if free[1:] and is_whole and all(one.count == 1 or wanted.is_all for one in free):
            return left
        if free[1:]:
            classes = [one.unit_class for one in free]
            names = [self.list.unbought(one, self.selection)[0] for one in free]
            raise self._which(wanted, classes if len(set(classes)) == len(free) else names)
        names = self.list.unbought(free[0], self.selection) if free else []
        offer = (free or wanted.offers)[0]
        count = len(names) if wanted.count == EVERY else (wanted.count or 1) - owned
        if offer.count > 1 and wanted.count and not (wanted.in_sets or wanted.count % offer.count):
            count = wanted.count // offer.count  # "6 Swordfish", where they come in sixes
        if not 0 < count <= len(names):
            have = f"only {len(names)}" if names else "no"
            more = " more" * (len(names) < len(offer.names))
            sets = f" (of {offer.count} each)" * (offer.count > 1 and bool(names))
            raise Refusal(f"Your list has {have}{more} {offer.unit_class}{sets}.")
        if wanted.count == EVERY and count > 1 and not wanted.is_all:
            lines = [self.words.reworded(wanted.span, f"{n} {wanted.text}") for n in (1, 2, 3)]
            raise Doubt("How many?", lines[:count])
        return names[:count]

    def _which(self, wanted: Wanted, names: list[str]) -> Doubt:
        readings = [self.words.reworded(wanted.span, name) for name in names]
        return Doubt(f"“{wanted.text}” could be {listing(names, 'or')}.", readings)

    def _buy_or_place(self, name: str, request: Request) -> None:
        offer, pick = self.list.offer_of(name), self.selection.pick(name)
        args: dict[str, Value] = {"name": name}
        parts, note = [], ""
        if request.is_settled and not offer.areas:
            raise Refusal(f"{name} flies from {offer.base}, and is not placed.")
        if request.where:
            area, point = self._spot(name, offer, request.where)
            others = [p.point for p in self.selection.picks if p.point and p.name != name]
            point = berth(self.space, area, point, [*others, *self.fixed])
            label = self.space.describe(point)
            args["point"] = Position(label=label, point=point)
            parts.append(f"{'at' if self.space.kind == 'sea' else 'in'} {label} ({area.name})")
        elif offer.areas and not pick:
            note = "Your staff places her if you do not."
        if request.course_deg is not None:
            args["course"] = request.course_deg
            parts.append(f"heading {say_bearing(request.course_deg)}")
        if pick:
            return self._give(Action.PLACE, f"place {name} {', '.join(parts)}", "", **args)
        facts = ", ".join(filter(None, [offer.label, offer.extras, counted(offer.cost, "point")]))
        text = f"buy {name} ({facts}) {', '.join(parts)}".strip()
        told = any(note and command.note == note for command in self.commands)
        return self._give(Action.BUY, text, "" if told else note, **args)

    def _spot(self, name: str, offer: Offer, where: Where) -> tuple[DeploymentArea, Point]:
        space, areas = self.space, self.list.areas_of(offer)
        allowed = listing([f"{area.name} ({area.extent(space)})" for area in areas], "or")
        if where.position and (point := where.position.point):
            if where.measured_from:
                other = self.selection.pick(where.measured_from)
                if not (other and other.point):
                    raise Refusal(
                        f"Place {where.measured_from} first. To buy both, join them with “and”."
                    )
                point = where.position.placed(space, other.point, None)
            point = point if isinstance(space, OpenSea) else space.point(space.cell(point))
            if area := area_at(space, areas, point):
                return area, point
            is_inside = any(space.distance(one.centre, point) < one.radius for one in areas)
            if is_inside and space.kind != "hex":
                raise Refusal(f"{where.position.label} is on land, too near it or cut off by it.")
            raise Refusal(f"{where.position.label} is outside {name}'s areas: {allowed}.")
        if where.area and where.area not in areas:
            raise Refusal(f"{name} can start only in {allowed}.")
        if where.towards_deg is None:
            assert where.area
            return where.area, where.area.centre
        if where.area is None and areas[1:]:
            raise Refusal(f"Say which area: {listing([area.name for area in areas], 'or')}.")
        area = where.area or areas[0]
        aim = space.offset(area.centre, where.towards_deg, _SIDE_SHARE * area.radius)
        return area, min(area.spots, key=lambda spot: space.distance(aim, spot))
