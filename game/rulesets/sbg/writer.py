"""Surface Battle Group's part in a generated battle: ratings, placements and goals. All house."""

from functools import cached_property
from math import sqrt
from typing import ClassVar

from game.core.generator.plan import (
    AIRCRAFT,
    Force,
    Kind,
    Plan,
    Rated,
    SecretOrders,
    Table,
    Unit,
    Weather,
    Writer,
)
from game.core.generator.request import Mission
from game.core.knowledge.contacts import Domain
from game.rulesets.sbg.book import TURN_S, Book, Form, open_book

_KINDS = {
    "boat": Kind.BOAT, "frigate": Kind.ESCORT, "destroyer": Kind.ESCORT, "cruiser": Kind.CRUISER,
    "battleship": Kind.CRUISER, "carrier": Kind.CARRIER, "submarine": Kind.DIESEL,
    "freighter": Kind.MERCHANT, "oiler": Kind.OILER, "helicopter": Kind.HELICOPTER,
    "patrol": Kind.PATROL, "strike": Kind.STRIKE, "fighter": Kind.FIGHTER,
}  # fmt: skip
_PAD, _FLIGHT_DECK, _RUNWAY = 1, 2, 3
_JETS_ABOARD = 8
"""A carrier with less room than this flies only helicopters."""
_LAND_BASED = ("Backfire", "Phantom")
_BOUNTY = 4


class SbgWriter(Writer):
    odds: ClassVar = {
        Mission.CONVOY: 1.35,
        Mission.BARRIER: 0.5,
        Mission.STRIKE: 1.3,
        Mission.TRANSIT: 0.7,
        Mission.LANDING: 1.35,
        Mission.MEETING: 1.0,
    }
    step_s = TURN_S
    passage_hours = 1.2
    submerged_kt = 12
    gap_nm = 32
    spread_nm = 1.2
    flight = 1
    stand_ins: ClassVar = {
        Kind.MERCHANT: ("Freighter",),
        Kind.TRANSPORT: ("Freighter",),
        Kind.OILER: ("Oiler",),
    }

    @cached_property
    def book(self) -> Book:
        return open_book(self.tables)

    def rated(self, unit_class: str) -> Rated | None:
        form = self.book.forms[unit_class]
        if (kind := _KINDS.get(form.role)) is None:
            return None
        kind = Kind.NUCLEAR if form.dives and form.of.nuclear else kind
        if form.flies:
            deck = _RUNWAY if form.name in _LAND_BASED else _FLIGHT_DECK
            deck = _PAD if kind == Kind.HELICOPTER else deck
        else:
            deck = _FLIGHT_DECK if form.of.hangar >= _JETS_ABOARD else min(_PAD, form.of.hangar)
        armed = any(Domain.SUBMARINE in weapon.targets for weapon in form.weapons.values())
        hunting = armed * (10 + 5 * len(form.of.sonars))
        rating = 10 * sqrt(_punch(form) * _staying(form)) + 3 * form.flies
        role = "missile boat" if kind == Kind.BOAT else form.role
        reach_nm = max(
            (w.reach_nm for w in form.weapons.values() if Domain.SURFACE in w.targets), default=0
        )
        return Rated(form.name, kind, role, form.top_kt, round(rating, 1), hunting, reach_nm, deck)

    def charges(self, count: int) -> tuple[int, int]:
        """A goal is for one ship."""
        return 1, 1

    def setup(self, plan: Plan) -> Table:
        sides = {}
        for force in (plan.runner, plan.hunter):
            units = self.units(force.side, force.units)["sides"][force.side]
            sides[force.side] = {"expect": force.expect.table(), **units}
        if plan.charges:
            goal = {"unit": plan.charges[0], "label": plan.goal_name, **plan.goal.table()}
            sides[plan.runner.side]["goal"] = goal
        return {
            "area": plan.area.table(),
            "blind": plan.starts_in_dark,
            **self.weather(plan.weather),
            "places": {name: list(point) for name, point in plan.places.items()},
            "sides": sides,
        }

    def weather(self, weather: Weather) -> Table:
        return {"sea_state": weather.sea_state}

    def placement(self, side: str, unit: Unit) -> Table:
        placed: Table = {"name": unit.name, "class": unit.rated.name}
        if unit.point is None:
            return placed | {"base": unit.base}
        speed_kt = 0 if unit.rated.kind in AIRCRAFT else unit.speed_kt
        return placed | {"at": list(unit.point), "course": unit.course_deg, "speed": speed_kt}

    def secret_orders(self, plan: Plan, force: Force) -> list[SecretOrders]:
        """Points count only where neither side has a goal."""
        prize = (plan.hunter if force is plan.runner else plan.runner).flagship.name
        text = f"For your eyes only: the enemy's commander is in {prize}. Sink her if you can."
        bounty = {"sides": {force.side: {"bounties": {prize: _BOUNTY}}}}
        return [] if plan.charges else [SecretOrders(bounty, text)]


def _punch(form: Form) -> float:
    """Rounds that can hit a ship, by their reach. Only so many are fired before the end."""
    punch = 0.0
    for mount in form.mounts:
        for weapon in (one for one in mount.weapons if Domain.SURFACE in one.targets):
            rounds = min(mount.load.get(weapon.name, 1), 4) * (0.3 if weapon.is_sam else 1)
            punch += rounds * sqrt(min(max(weapon.reach_nm, 1), 30) / 30)
    return punch


def _staying(form: Form) -> float:
    if form.flies:
        return 0.5
    defences = sum(
        any(Domain.MISSILE in one.targets for one in mount.weapons) for mount in form.mounts
    )
    return 1 + min(form.hull, 30) / 4 + 0.5 * defences + 2 * form.dives


WRITER = SbgWriter
