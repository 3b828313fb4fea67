"""Harpoon's part in a generated battle: ratings, placements and victory terms. All house."""

from functools import cached_property
from math import sqrt
from typing import ClassVar

from game.core.generator.plan import (
    AIRCRAFT,
    NEUTRAL,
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
from game.core.lookup.navies import navies
from game.rulesets.harpoon.book import Book, open_book
from game.rulesets.harpoon.book.catalogue import (
    NOISES,
    Platform,
    PlatformKind,
    SensorKind,
    Weapon,
    WeaponKind,
)
from game.rulesets.harpoon.formulas.damage import damage_points
from game.rulesets.harpoon.formulas.movement import TACTICAL_S

_KINDS = {
    "missile boat": Kind.BOAT, "torpedo boat": Kind.BOAT, "patrol boat": Kind.BOAT,
    "hydrofoil": Kind.BOAT, "corvette": Kind.ESCORT, "frigate": Kind.ESCORT,
    "destroyer": Kind.ESCORT, "cruiser": Kind.CRUISER, "battlecruiser": Kind.CRUISER,
    "battleship": Kind.CRUISER, "carrier": Kind.CARRIER, "diesel submarine": Kind.DIESEL,
    "nuclear submarine": Kind.NUCLEAR, "amphibious ship": Kind.TRANSPORT, "auxiliary": Kind.OILER,
    "merchant": Kind.MERCHANT, "helicopter": Kind.HELICOPTER, "patrol aircraft": Kind.PATROL,
    "attack aircraft": Kind.STRIKE, "bomber": Kind.STRIKE, "fighter": Kind.FIGHTER,
    "airliner": Kind.AIRLINER, "airfield": Kind.AIRFIELD,
}  # fmt: skip
_DECKS = ("none", "pad", "deck", "catapults", "runway")
_HITS = {1: 0.3, 2: 0.55, 3: 0.7, 4: 0.8}
"""The share of weapons that strike home, by generation."""
_WARHEAD = 45
"""A Harpoon's damage points, in which blows and hulls are measured."""
_SCOUT = 4
_AIRCRAFT_POINTS = 8
_ZONE_NM = 8


class HarpoonWriter(Writer):
    is_default = True
    odds: ClassVar = {
        Mission.CONVOY: 1.0,
        Mission.BARRIER: 1.0,
        Mission.STRIKE: 1.0,
        Mission.TRANSIT: 1.0,
        Mission.LANDING: 1.0,
        Mission.MEETING: 1.0,
        Mission.SHADOWING: 0.8,
    }
    step_s = TACTICAL_S
    passage_hours = 3.0
    submerged_kt = 7
    gap_nm = 58
    spread_nm = 3.0
    stand_ins: ClassVar = {
        Kind.MERCHANT: ("Freighter", "Freighter", "Ro-ro ship", "Ammunition ship"),
        Kind.TRANSPORT: ("Troopship",),
        Kind.OILER: ("Fleet oiler",),
        Kind.AIRFIELD: ("Air base",),
        Kind.AIRLINER: ("Airbus",),
    }
    shipping = ("Freighter", "Tanker", "Coaster", "Coaster", "Trawler", "Trawler", "Trawler")

    @cached_property
    def book(self) -> Book:
        return open_book(self.tables)

    # Ratings

    def rated(self, unit_class: str) -> Rated | None:
        one = self.book.classes[unit_class]
        if (kind := _KINDS.get(one.role)) is None:
            return None
        kinds = {self._weapon(name).kind for name in self._carried(one)}
        if one.role == "missile boat" and not kinds & {WeaponKind.MISSILE, WeaponKind.GUIDED}:
            return None  # Her missiles came later, and without them she would only go home.
        deck = _DECKS.index(one.basing if one.flies else one.deck)
        rating = hunting = 0.0
        if one.flies:
            rating = 7 * sqrt(self._punch(self._stores(one, hunts=False)))
            rating += _SCOUT * (kind in (Kind.HELICOPTER, Kind.PATROL))
            armed = any(self._weapon(name).submarine_damage for name in self._stores(one, True))
            hunting = armed * (30 if kind == Kind.PATROL else 15)
        elif one.kind == PlatformKind.SUBMARINE:
            quiet = 2 + NOISES.index(one.noise)
            rating = 10 * sqrt(self._punch(self._carried(one)) * quiet * one.speed_kt / 30)
            hunting = rating / 2
        elif one.floats and kind not in (Kind.TRANSPORT, Kind.OILER, Kind.MERCHANT):
            rating = 10 * sqrt(self._punch(self._carried(one)) * self._staying(one))
            hunting = self._hunting(one)
        role = "supply ship" if kind == Kind.OILER else one.role
        arms = map(self._weapon, self._carried(one))
        reach_nm = max((w.range_nm for w in arms if w.damage or any(w.surface_damage)), default=0)
        figures = one.speed_kt, round(rating, 1), round(hunting, 1), reach_nm
        return Rated(one.name, kind, role, *figures, deck)

    def _weapon(self, name: str) -> Weapon:
        return self.book.weapons[name]

    def _carried(self, platform: Platform) -> dict[str, int]:
        """Rounds, or for a gun mounts, without what had not been invented."""
        guns = {one.weapon: one.count for one in platform.mounts if not one.rounds}
        every = guns | platform.full_stores()
        return {name: n for name, n in every.items() if not navies().too_new(name, self.year)}

    def _punch(self, stores: dict[str, int]) -> float:
        """In hits by Harpoon missiles. Reach counts, since the first salvo may be the only one."""
        punch = 0.0
        for name, count in stores.items():
            weapon = self._weapon(name)
            if weapon.kind == WeaponKind.GUN:
                punch += 0.05 * count * weapon.surface_damage[0] * min(1, weapon.range_nm / 10)
            elif weapon.kind in (
                WeaponKind.MISSILE,
                WeaponKind.GUIDED,
                WeaponKind.TORPEDO,
                WeaponKind.BOMB,
            ):
                reach = sqrt(min(80, max(2, weapon.range_nm)) / 40)
                blow = sqrt(min(weapon.damage, 2 * _WARHEAD) / _WARHEAD)
                punch += min(count, 12) * _HITS[weapon.generation] * reach * blow
        return punch

    def _staying(self, ship: Platform) -> float:
        """How many such hits must be aimed at her."""
        weapons = [self._weapon(name) for name in self._carried(ship)]
        missiles = [
            one.ata * (0.3 if one.skimmers else 0.12)
            for one in weapons
            if one.kind == WeaponKind.SAM
        ]
        guns = any(one.kind == WeaponKind.GUN and one.skimmers for one in weapons)
        defence = sum(missiles) + 0.6 * guns + 0.2 * (ship.jammer + ship.decoys)
        return 1 + min(damage_points(self.book, ship), 400) / _WARHEAD + defence

    def _hunting(self, ship: Platform) -> float:
        weapons = [self._weapon(name) for name in self._carried(ship)]
        reach_nm = max(
            (
                max(1, one.range_nm)
                for one in weapons
                if one.submarine_damage or one.kind in (WeaponKind.STANDOFF, WeaponKind.MORTAR)
            ),
            default=0,
        )
        sonars = self.book.fitted(ship.name, SensorKind.SONAR)
        hearing_nm = max((max(one.active_nm, one.passive_nm / 2) for one in sonars), default=0)
        return 6 * sqrt(min(reach_nm, 8) * hearing_nm)

    def _loadout(self, plane: Platform, hunts: bool) -> str:
        def worth(name: str) -> tuple[float, float]:
            stores = plane.loadouts[name]
            depth = sum(self._weapon(one).submarine_damage for one in stores)
            aerial = sum(n for one, n in stores.items() if self._weapon(one).kind == WeaponKind.AAM)
            return (aerial if plane.role == "fighter" else depth * hunts), self._punch(stores)

        usable = [
            name
            for name, stores in plane.loadouts.items()
            if name != "nuclear" and not any(navies().too_new(one, self.year) for one in stores)
        ]
        return max(usable, key=worth, default="")

    def _stores(self, plane: Platform, hunts: bool) -> dict[str, int]:
        return plane.loadouts.get(self._loadout(plane, hunts), {})

    # The set-up

    def setup(self, plan: Plan) -> Table:
        half_day = plan.daylight_hours / 2
        weather = self.weather(plan.weather)["weather"]
        weather |= {"dawn_hour": round(12 - half_day, 2), "dusk_hour": round(12 + half_day, 2)}
        if "Mediterranean Sea" in plan.seas:
            weather["zone_spacing_nm"] = 20
        sides = {force.side: self._force(plan, force) for force in (plan.runner, plan.hunter)}
        if plan.neutrals:
            sides |= self.units(NEUTRAL, plan.neutrals)["sides"]
        places = {name: list(point) for name, point in plan.places.items()}
        return {"area": plan.area.table(), "weather": weather, "places": places, "sides": sides}

    def weather(self, weather: Weather) -> Table:
        return {
            "weather": {
                "sea_state": weather.sea_state,
                "wind_from_deg": weather.wind_from_deg,
                "visibility_pct": weather.visibility_pct,
                "rain": "light" if weather.rain else "none",
                "duct": "moderate" if weather.duct else "none",
            }
        }

    def traffic(self, plan: Plan) -> dict[str, list[Table]]:
        def changed(unit: Unit, **fields: object) -> Table:
            return {"setup": {"sides": {NEUTRAL: {"units": [{"name": unit.name, **fields}]}}}}

        ships = [one for one in plan.neutrals if one.rated.kind not in AIRCRAFT]
        planes = [one for one in plan.neutrals if one not in ships]
        return {
            "shipping": [{}, *(changed(ship, absent=True) for ship in ships)],
            "airliner": [changed(one, arrives_min=m) for one in planes for m in (15, 45, 90)],
        }

    def placement(self, side: str, unit: Unit) -> Table:
        platform = self.book.classes[unit.rated.name]
        placed: Table = {"name": unit.name, "class": platform.name}
        if unit.base:
            loadout = self._loadout(platform, unit.hunts)
            placed |= {"base": unit.base, "points": _AIRCRAFT_POINTS}
            if loadout:
                return placed | {"loadout": loadout}
            return placed | {"stores": self._unborn(next(iter(platform.loadouts.values())))}
        placed["at"] = list(unit.point or ())
        if unit.rated.kind == Kind.AIRFIELD:
            return placed | {"points": 0}
        placed["course"] = unit.course_deg
        if platform.floats:
            placed["speed"] = unit.speed_kt
        if side == NEUTRAL:
            placed["radar"] = True
        guns = {one.weapon: 1 for one in platform.mounts if not one.rounds}
        lacking = {"stores": self._unborn(platform.full_stores()), "broken": [*self._unborn(guns)]}
        return placed | {field: value for field, value in lacking.items() if value}

    def _unborn(self, stores: dict[str, int]) -> dict[str, int]:
        return {name: 0 for name in stores if navies().too_new(name, self.year)}

    def _force(self, plan: Plan, force: Force) -> Table:
        is_runner, at_war = force is plan.runner, plan.mission != Mission.SHADOWING
        enemy = plan.hunter if is_runner else plan.runner
        table: Table = {"navy": force.navy.doctrine, "enemies": [enemy.side] * at_war}
        table |= {"expect": force.expect.table(), "home": list(force.home)}
        if plan.is_bound_for_goal(force):
            table["objective"] = plan.goal.table() | {"label": plan.goal_name}
        if is_runner and not at_war:
            table["zone"] = {"round": plan.charges[0], "radius_nm": _ZONE_NM}
        cause = "attacked a neutral" if at_war else "fired without cause"
        disgrace = _result(f"disgrace: {cause}", -1, _need("unlawful", force, at_least=1))
        table["results"] = [disgrace, *_results(plan, force, enemy)]
        return table | {"units": [self.placement(force.side, unit) for unit in force.units]}

    def secret_orders(self, plan: Plan, force: Force) -> list[SecretOrders]:
        def orders(briefing: str, result: Table, **more: object) -> SecretOrders:
            return SecretOrders(
                {"sides": {force.side: {"secret_results": [result], **more}}}, briefing
            )

        enemy = plan.hunter if force is plan.runner else plan.runner
        prize = enemy.flagship.name
        if plan.mission == Mission.SHADOWING:
            if force is plan.runner:
                return []
            guide = plan.charges[0]
            hit = _need("damaged", enemy, units=[guide], measure="percent", at_least=50)
            text = f"Flash, for your eyes only: it is war. Cripple {guide} when you choose."
            return [orders(text, _result("victory: struck first", 5, hit), enemies=[enemy.side])]
        if prize in plan.charges or plan.mission == Mission.BARRIER:
            return []
        sunk = _need("lost", enemy, units=[prize], at_least=1)
        safe = _need("damaged", force, measure="percent", at_most=25)
        text = (
            f"For your eyes only: the enemy's commander is in {prize}. Sinking her at little cost "
            "would count for more than your mission."
        )
        points = 5 if plan.mission == Mission.MEETING else 3
        return [orders(text, _result("victory: flagship sunk", points, sunk, safe))]


def _results(plan: Plan, force: Force, enemy: Force) -> list[Table]:
    """Best first. Whoever does nothing scores nothing, unless the enemy does nothing too."""

    def damage(of: Force, **bounds: int) -> Table:
        return _need("damaged", of, measure="percent", **bounds)

    def charges(test: str, **bounds: int) -> Table:
        return _need(test, plan.runner, units=plan.charges, **bounds)

    there = _need("arrived", force, at_least=1)
    if plan.mission == Mission.MEETING:
        return [
            _result("a crushing blow", 4, damage(enemy, at_least=70), damage(force, at_most=69)),
            _result("a heavy blow", 3, damage(enemy, at_least=40)),
            _result("a sharp blow", 2, damage(enemy, at_least=15)),
            _result("the waters swept", 1, there),
        ]
    arrived = charges("arrived", at_least=plan.needed)
    if plan.mission == Mission.SHADOWING:
        if force is plan.hunter:
            return [_result("contact kept", 3, there, damage(force, at_most=25))]
        unwatched = _need("arrived", enemy, at_most=0)
        return [
            _result("exercise held unwatched", 4, arrived, unwatched, ends=True),
            _result("exercise held", 2, arrived, ends=True),
        ]
    if force is plan.runner:
        return [
            _result("decisive victory", 3, arrived, damage(force, at_most=10), ends=True),
            _result("victory", 2, arrived, ends=True),
        ]
    stopped = charges("lost", at_least=len(plan.charges) - plan.needed + 1)
    return [
        _result("decisive victory", 3, stopped, damage(force, at_most=25), ends=True),
        _result("victory", 2, stopped, ends=True),
        _result("marginal victory", 1, charges("arrived", at_most=plan.needed - 1)),
    ]


def _need(test: str, force: Force, **fields: object) -> Table:
    return {"test": test, "side": force.side, **fields}


def _result(grade: str, points: int, *needs: Table, ends: bool = False) -> Table:
    return {"grade": grade, "points": points, "needs": list(needs)} | (
        {"ends": True} if ends else {}
    )


WRITER = HarpoonWriter
