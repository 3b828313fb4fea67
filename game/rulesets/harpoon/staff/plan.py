"""What the computer opponent knows, and the orders that it need not repeat."""

from game.core.contacts import Contact, Domain
from game.core.dice import Dice
from game.core.geo import land
from game.core.geo.spaces import latitude_longitude
from game.core.geo.sphere import Point, offset
from game.core.orders.model import Position
from game.core.view import View
from game.rulesets.harpoon.book import Book
from game.rulesets.harpoon.staff.own import Own

MEMORY_S = 5400


def said(point: Point) -> str:
    return latitude_longitude(point).replace("°", " ").replace("'", "")


class Plan:
    def __init__(self, book: Book, view: View, dice: Dice) -> None:
        self.book, self.view, self.dice = book, view, dice
        self.force = [Own(book, view, unit) for unit in view.commandable]
        self.tasks = {
            standing.order.unit: task
            for standing in view.desk.standing
            if not standing.order.when and (task := standing.order.stages[standing.stage].task)
        }
        self.contacts = [
            contact
            for contact in view.contacts
            if not contact.last.destroyed
            and contact.identity in ("hostile", "unknown")
            and (contact.held or view.time_s - contact.last.time_s <= MEMORY_S)
        ]
        self.objective, self.expected = self._circle("objective"), self._circle("expect")
        hulls = [own for own in self.force if own.platform.floats and own.unit.point]
        self.charge = next(
            (own for own in hulls if own.platform.kind == "merchant" or own.platform.carrier), None
        )
        self._claimed: list[str] = []

    # What it knows

    def _circle(self, name: str) -> tuple[Point, float] | None:
        found = self.view.picture.facts.get(name)
        if not isinstance(found, list):
            return None
        lon, lat, radius_nm = (float(part) for part in found if isinstance(part, int | float))
        return (lon, lat), radius_nm

    def _nearest(
        self, own: Own, *domains: Domain, hostile: bool = True, fixed: bool = False
    ) -> Contact | None:
        """A track that is already being followed keeps its place while it is held."""
        current = self._aimed_at(own)
        wanted = [
            (not contact.held, contact.track != current, own.range_nm(contact) or 999, number)
            for number, contact in enumerate(self.contacts)
            if contact.last.domain in domains
            and (contact.identity == "hostile") == hostile
            and (own.range_nm(contact) is not None or not fixed)
        ]
        return self.contacts[min(wanted)[-1]] if wanted else None

    def _aimed_at(self, own: Own) -> str:
        task = self.tasks.get(own.name)
        where = task.args.get("where") if task else None
        return where.track if isinstance(where, Position) else task.word("target") if task else ""

    def _guess(self, own: Own) -> Point | None:
        """Somewhere in the area where the enemy is expected."""
        if self.expected is None:
            return None
        centre, radius_nm = self.expected
        key = (self.view.turn, own.name)
        point = offset(
            centre, 360 * self.dice.fixed(*key), radius_nm * 0.6 * self.dice.fixed(*key, "nm")
        )
        return point if not own.platform.floats or land.keeps_off_land(point, point, 2) else None

    # Orders that are not repeated

    def _task(self, own: Own, verb: str, rest: str = "", track: str = "") -> list[str]:
        task = self.tasks.get(own.name)
        if task and task.verb == verb and self._aimed_at(own) == track:
            return []
        return [" ".join(filter(None, (verb, track, rest)))]

    def _radar(self, own: Own, on: bool) -> list[str]:
        change = own.sensors("radar") and bool(own.unit.facts["radar"]) != on
        return [f"radar {'on' if on else 'off'}"] if change else []

    def _speed(self, own: Own, speed_kt: float) -> list[str]:
        speed_kt = min(speed_kt, own.platform.speed_kt)
        return [f"speed {speed_kt:g}"] if own.number("ordered_kt") != speed_kt else []

    def _seek(self, own: Own) -> list[str]:
        point = self._guess(own)
        if point is None or self.expected is None:
            return []
        return self._task(own, "search", f"{said(point)} radius {self.expected[1] / 3:.0f} nm")
