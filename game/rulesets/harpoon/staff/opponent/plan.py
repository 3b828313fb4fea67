"""What the computer opponent knows, and the orders that it need not repeat."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from itertools import combinations

import numpy as np

from game.core.belief import Belief
from game.core.geo.sphere import Point, bearing_deg, distance_nm, offset, turn_deg
from game.core.knowledge.contacts import Contact, Domain, Identity
from game.core.knowledge.estimates import Estimate
from game.core.knowledge.events import EventKind
from game.core.knowledge.sweeps import Afloat
from game.core.navigation.reckoning import cross_bearings, reckon
from game.core.opponent.mind import Mind, Temperament
from game.core.opponent.open_sea import Approach, SeaPlan, Step
from game.rulesets.harpoon.book import Book
from game.rulesets.harpoon.book.catalogue import (
    SIZES,
    Platform,
    PlatformKind,
    SensorKind,
    WeaponKind,
)
from game.rulesets.harpoon.facts import Area, Own, SideFacts
from game.rulesets.harpoon.formulas.damage import damage_points
from game.rulesets.harpoon.setup import Posture
from game.rulesets.harpoon.staff.opponent.aims import read_aims

MEMORY_S = 5400
FRESH_S = 900
"""A ship's position is good enough to shoot at for this long."""
FASTEST_MERCHANT_KT = 22
LEAST_CUT_DEG = 10
HEARD_NM = 12
"""About the farthest that a submarine is heard. A sonobuoy hears a quarter as far."""


def _circle(area: Area | None) -> tuple[Point, float] | None:
    return (area[:2], area[2]) if area else None


def position(own: Own) -> Point:
    assert own.unit.point
    return own.unit.point


def is_escorted_kind(ship: Contact) -> bool:
    return bool({"merchant", "carrier"} & set(ship.last.words))


def _noun(platform: Platform) -> str:
    return "merchant" if platform.kind == PlatformKind.MERCHANT else "warship"


def _crossing(contact: Contact) -> Point | None:
    """Boats that are deep cannot compare their bearings, but their commander has both."""
    cuts = (
        cross_bearings(one.origin, one.bearing_deg, other.origin, other.bearing_deg)
        for one, other in combinations(contact.last.bearings, 2)
        if one.origin != other.origin
    )
    best = max(filter(None, cuts), key=lambda cut: cut[1], default=None)
    return best[0] if best and best[1] >= LEAST_CUT_DEG else None


class Plan(SeaPlan):
    def __init__(self, book: Book, mind: Mind) -> None:
        view = mind.view
        self.book, self.facts = book, SideFacts.model_validate(view.picture.facts)
        self.objective, self.expected = _circle(self.facts.objective), _circle(self.facts.expect)
        areas = [area for one in view.estimates if not one.neutral for area in one.areas]
        if self.expected is None and areas:
            self.expected = areas[0].centre, max(areas[0].radius, 5)
        super().__init__(mind, self.expected and self.expected[0])
        self.force = [Own(book, view, unit) for unit in view.commandable if unit.point]
        names = {unit.name for unit in mind.units}
        self.commanded = [own for own in self.force if own.name in names]
        self.contacts = [
            contact
            for contact in view.contacts
            if not contact.last.destroyed
            and contact.identity in (Identity.HOSTILE, Identity.UNKNOWN)
            and (contact.held or view.time_s - contact.last.time_s <= MEMORY_S)
        ]
        self.hulls = [own for own in self.force if own.platform.floats]
        self.ships = [own for own in self.hulls if own.platform.kind != PlatformKind.SUBMARINE]
        self.aims = read_aims(mind.victory, view.side, self.hulls, self.objective is not None)
        self.bars_the_way = self.aims.bars_the_way or bool(
            self.enemy_goals and self.aims.attacks and not self.aims.runners
        )
        """What it must stop, or sink, has somewhere to get to."""
        self.at_war = all(side in self.facts.enemies for side in self.facts.rivals)
        # A call leaves one note, and its answer a second.
        notes = Counter(e.track for e in view.events if (e.kind, e.rule) == (EventKind.NOTE, "2.6"))
        called = (Domain.SURFACE, Domain.AIR) if self.skilled else (Domain.SURFACE,)
        self.strangers = [
            one
            for one in self.contacts
            if one.held and one.identity == Identity.UNKNOWN and one.last.domain in called
            if not self._may_be_decoy(one)
        ]
        self.unmasked = {
            one.track: why
            for one in self.strangers
            if (why := self._why_hostile(one, unanswered=notes[one.track] == 1))
        }
        """Strangers that can only be the enemy's, and why."""
        if self.at_war and self.skilled and mind.commands is None:
            # It is about to mark them, so it need not wait for its next look to attack them.
            marked = {"marked": Identity.HOSTILE}
            self.contacts = [
                one.model_copy(update=marked) if one.track in self.unmasked else one
                for one in self.contacts
            ]
        self.jobs: Counter[str] = Counter()
        """How many units have been given each job, or track, in this decision."""
        self.ambushes: list[Point] = []
        """Where submarines have been sent to wait, in this decision."""
        self.combed: list[Point] = []
        """Where aircraft have been sent to hunt."""
        self._classes: dict[str, list[Platform]] = {}

    def _may_be_decoy(self, echo: Contact) -> bool:
        """No SAM is spent on what flies as slowly as the decoys that raiders carry."""
        last, weapons = echo.last, self.book.weapons.values()
        if not (last.domain == Domain.AIR and last.speed_kt):
            return False
        speeds = (one.speed_kt for one in weapons if one.kind == WeaponKind.DECOY)
        return any(abs(last.speed_kt - speed_kt) <= 20 for speed_kt in speeds if speed_kt > 100)

    def _why_hostile(self, stranger: Contact, unanswered: bool) -> str:
        last, forces = stranger.last, self.view.estimates
        if unanswered:
            return "It did not answer, and a neutral would have."
        if last.domain == Domain.AIR:
            civil = any(s.domain == Domain.AIR for f in forces if f.neutral for s in f.strengths)
            return "No neutral aircraft is expected here." * bool(forces and not civil)
        fast = self.expert and (last.speed_kt or 0) > FASTEST_MERCHANT_KT
        return "No merchant goes so fast." * fast

    # Its own force

    @cached_property
    def approach(self) -> Approach:
        """The straight way to an objective is the one that he is sure to bar."""
        if not (self.skilled and self.aims.runners):
            return super().approach
        if self.bystanders and self.objective:
            # Two convoys that come within each other's zones end by fighting.
            here, other = position(self.aims.runners[0]), self.bystanders[0].areas[0].centre
            off_deg = turn_deg(bearing_deg(here, self.objective[0]), bearing_deg(here, other))
            return Approach.LEFT if off_deg > 0 else Approach.RIGHT
        ways = {Approach.LEFT: 1, Approach.RIGHT: 1, Approach.WAIT: self.by_temper(2, 1, 0.5)}
        return self.mind.choose("approach", ways)

    def runs(self, own: Own) -> bool:
        return any(one is own for one in self.aims.runners)

    @cached_property
    def charge(self) -> Own | None:
        """The ship round which the rest form: a convoy's guide, or the one that matters most."""
        runners = [own for own in self.ships if self.runs(own)]
        if runners:
            return min(runners, key=lambda own: self.doing(own.name) != "goto")
        named = [own.name for own in self.aims.guarded]
        valued = [own for own in self.ships if own.unit.merchant or own.platform.carrier]
        return min(valued, key=lambda own: own.name not in named, default=None)

    @cached_property
    def has_scout(self) -> bool:
        """An aircraft or a site that can look for the ships."""
        return any(not one.platform.floats and one.sensors(SensorKind.RADAR) for one in self.force)

    def in_flight(self, own: Own) -> bool:
        return any(unit.parent == own.name and not unit.takes_orders for unit in self.view.units)

    # Contacts

    def nearest(
        self, own: Own, *domains: Domain, hostile: bool = True, fixed: bool = False
    ) -> Contact | None:
        """A track that is already being followed keeps its place while it is held."""
        current = self.aimed_at(own.name)
        wanted = [
            (not contact.held, contact.track != current, own.range_nm(contact) or 999, number)
            for number, contact in enumerate(self.contacts)
            if contact.last.domain in domains
            and (contact.identity == Identity.HOSTILE) == hostile
            and (not fixed or own.range_nm(contact) is not None)
        ]
        return self.contacts[min(wanted)[-1]] if wanted else None

    def hostiles(self, *domains: Domain) -> list[Contact]:
        return [
            c for c in self.contacts if c.last.domain in domains and c.identity == Identity.HOSTILE
        ]

    def place(self, contact: Contact) -> Point | None:
        estimate = reckon(contact, self.view.time_s)
        return estimate.point if estimate and estimate.ranged else None

    def guess(self, contact: Contact) -> Point | None:
        """As a plotter would: a bare bearing is crossed with another, or given a likely range."""
        last, place = contact.last, self.place(contact)
        if last.point or not last.bearings:
            return place
        if crossing := _crossing(contact):
            return crossing
        place = place or self.likeliest(self.mind.belief.where(lambda c: c.track == contact.track))
        line = last.bearings[0]
        range_nm = distance_nm(line.origin, place) if place else HEARD_NM
        if last.domain == Domain.SUBMARINE or not self.expects(Domain.SURFACE):
            range_nm = min(range_nm, HEARD_NM / 4 if "buoy" in last.sensor else HEARD_NM)
        return offset(line.origin, line.bearing_deg, range_nm)

    def has_range(self, contact: Contact) -> bool:
        return self.fresh(contact) or _crossing(contact) is not None

    def recent(self, contact: Contact) -> bool:
        return contact.held or self.view.time_s - contact.last.time_s <= FRESH_S

    def fresh(self, contact: Contact) -> bool:
        fix = contact.fix
        return fix is not None and self.view.time_s - fix.time_s <= FRESH_S

    def could_be(self, contact: Contact) -> list[Platform]:
        """The classes that fit what has been seen and heard of it, the briefing's for choice."""
        if contact.track not in self._classes:
            last = contact.last
            fits = [
                one
                for one in self.book.classes.values()
                if one.domain == last.domain and not one.decoy
            ]
            sizes = [word for word in last.words if word in SIZES]
            emitter = last.description.partition(" with ")[2].partition(" of ")[0]
            clues = (
                [one for one in fits if one.name.lower() in last.words],
                [one for one in fits if _noun(one) in last.words],
                [one for one in fits if (one.signature or one.size) in sizes],
                [one for one in fits if {emitter, emitter.removesuffix(" radar")} & {*one.sensors}],
                [one for one in fits if one.name in self._briefed_classes],
            )
            for clue in clues:
                names = {one.name for one in clue}
                fits = [one for one in fits if one.name in names] or fits
            self._classes[contact.track] = fits
        return self._classes[contact.track]

    def points(self, contact: Contact) -> int:
        """The damage points of the least that it could be."""
        return min((damage_points(self.book, one) for one in self.could_be(contact)), default=0)

    def sam_nm(self, contact: Contact) -> float:
        """How far the least well armed that it could be reaches against aircraft."""
        weapons = self.book.weapons

        def reach_nm(platform: Platform) -> float:
            arms = (weapons[mount.weapon] for mount in platform.mounts)
            return max((one.range_nm for one in arms if one.kind == WeaponKind.SAM), default=0)

        return min(map(reach_nm, self.could_be(contact)), default=0)

    def may_be_merchant(self, ship: Contact) -> bool:
        return any(one.kind == PlatformKind.MERCHANT for one in self.could_be(ship))

    def _is_decoy(self, echo: Contact) -> bool:
        """Chaff and reflectors are bare echoes that appear beside a ship, and then only drift."""
        last, place = echo.last, self.place(echo)
        if not (self.skilled and place and last.words == ["medium"] and (last.speed_kt or 0) < 10):
            return False
        older = (one for one in self.hostiles(Domain.SURFACE) if one.first_s < echo.first_s)
        return any((at := self.place(one)) and distance_nm(at, place) <= 7 for one in older)

    def is_speedboat(self, ship: Contact) -> bool:
        """No missile is worth it, and one may well find a bigger ship instead."""
        return self.skilled and all(one.size == "very small" for one in self.could_be(ship))

    @cached_property
    def prize(self) -> Contact | None:
        """The well placed ship most worth a joint attack: the biggest, or the frailest merchant."""
        ships = [
            c for c in self.hostiles(Domain.SURFACE) if self.fresh(c) and not self._is_decoy(c)
        ]
        if self.hunts_merchants:
            ships = [one for one in ships if is_escorted_kind(one) or self.may_be_merchant(one)]
            return max(ships, key=lambda c: (is_escorted_kind(c), -self.points(c)), default=None)
        return max(
            ships,
            key=lambda one: (
                self.bars_the_way and is_escorted_kind(one),
                "large" in one.last.words,
                self.points(one),
            ),
            default=None,
        )

    # What has not been found

    @cached_property
    def bystanders(self) -> list[Estimate]:
        """The forces of a navy that has a convoy of its own to see in, and no quarrel with ours."""
        if not self.skilled or self.aims.attacks:
            return []
        sides = {one.side for one in self.briefed(lambda p: p.kind == PlatformKind.MERCHANT)}
        sides -= {*self.facts.enemies}
        return [one for one in self.view.estimates if one.side in sides and one.areas]

    def briefed(self, wanted: Callable[[Platform], object]) -> list[Estimate]:
        """The other navies' forces that may have such a unit."""
        classes = self.book.classes
        return [
            force
            for force in self.view.estimates
            if not force.neutral
            and any(
                wanted(classes[s.unit_class]) for s in force.strengths if s.unit_class in classes
            )
        ]

    @cached_property
    def _briefed_classes(self) -> set[str]:
        return {one.unit_class for force in self.briefed(bool) for one in force.strengths}

    @cached_property
    def enemy_classes(self) -> list[str]:
        forces = (one for one in self.briefed(bool) if one not in self.bystanders)
        return list(dict.fromkeys(s.unit_class for one in forces for s in one.strengths))

    def missile_nm(self, platform: Platform) -> float:
        """How far a ship's or a battery's missiles reach."""
        arms = (self.book.weapons[mount.weapon] for mount in platform.mounts)
        return max((one.range_nm for one in arms if one.kind == WeaponKind.MISSILE), default=0)

    @cached_property
    def batteries(self) -> list[tuple[Point, float]]:
        """Where the briefing puts his missile sites ashore, and how far from there they reach."""
        sites = [one for one in self.enemy_platforms if one.kind == PlatformKind.SITE]
        return [
            (area.centre, area.radius + self.missile_nm(site))
            for site in filter(self.missile_nm, sites)
            for force in self.briefed(site.__eq__)
            for area in force.areas
        ]

    def under_batteries(self, point: Point) -> bool:
        """Too near them for a ship, unless half the time has gone with nothing to show for it."""
        sunk = (
            c for c in self.view.contacts if c.last.destroyed and c.last.domain == Domain.SURFACE
        )
        must_press = self.view.time_s > self.left_s and all(map(self.is_speedboat, sunk))
        if not self.skilled or (must_press and self.temperament is not Temperament.CAUTIOUS):
            return False
        return any(distance_nm(point, at) <= reach_nm for at, reach_nm in self.batteries)

    @cached_property
    def enemy_platforms(self) -> list[Platform]:
        classes = self.book.classes
        return [classes[name] for name in self.enemy_classes if name in classes]

    @cached_property
    def hunts_merchants(self) -> bool:
        """It wins by stopping a convoy, so a missile spent on an escort is wasted."""
        convoy = any(one.kind == PlatformKind.MERCHANT for one in self.enemy_platforms)
        return self.skilled and self.bars_the_way and convoy

    def expects(self, domain: Domain) -> bool:
        """By the briefing or the plot."""
        briefed = any(one.domain == domain for one in self.enemy_platforms)
        return briefed or bool(self.hostiles(domain))

    @cached_property
    def air_threat(self) -> bool:
        weapons, kinds = self.book.weapons, ("missile", "guided", "bomb", "cluster", "rockets")
        planes = [one for one in self.enemy_platforms if one.kind == PlatformKind.AIRPLANE]
        loads = (name for one in planes for load in one.loadouts.values() for name in load)
        if self.view.estimates:
            return any(weapons[name].kind in kinds for name in loads)
        return any(
            all(one.kind == PlatformKind.AIRPLANE for one in self.could_be(contact))
            for contact in self.hostiles(Domain.AIR)
        )

    @cached_property
    def missile_threat(self) -> float:
        """How far the missiles reach that the briefing gives his ships. 0 if they have none."""
        ships = (one for one in self.enemy_platforms if one.kind == PlatformKind.SHIP)
        return max(map(self.missile_nm, ships), default=0)

    def unlocated(self, *domains: Afloat) -> Belief:
        """Less the strangers, which are mostly neutrals where there are any."""
        hostile = {"", *(one.track for one in self.contacts if one.identity == Identity.HOSTILE)}
        others = tuple(one.label for one in self.bystanders)
        return self.mind.belief.where(
            lambda one: one.domain in domains and one.track in hostile
        ).where(lambda one: not one.label.endswith(others))

    def missile_ships(self) -> Belief:
        """Those of his unlocated ships that matter most, or else all of them."""
        ships = self.unlocated("surface")
        forces = tuple(one.label for one in self.briefed(self.missile_nm))
        tracks = {one.track for one in self.hostiles(Domain.SURFACE) if not self.is_speedboat(one)}
        return ships.where(lambda one: one.track in tracks or one.label.endswith(forces)) or ships

    def lead_nm(self, belief: Belief, here: Point) -> float:
        """How much nearer than his likeliest place he is, one time in six."""
        if not belief:
            return 0
        places, weights = belief.samples()
        ranges = abs(places - belief.chart.place(here))
        spread = np.average((ranges - np.average(ranges, weights=weights)) ** 2, weights=weights)
        return float(spread**0.5)

    def threat(self, own: Own) -> Point | None:
        """Where the nearest enemy ship is, or else where the enemy is likeliest to be."""
        ships = [place for one in self.hostiles(Domain.SURFACE) if (place := self.place(one))]
        if ships:
            return min(ships, key=lambda place: distance_nm(position(own), place))
        if self.air_threat and self.expected:
            return self.expected[0]
        return self.likeliest(self.unlocated("surface", "submarine"))

    def way_to_bar(self, own: Own, speed_kt: float) -> Point | None:
        """Where to lie in wait for an enemy who must reach an objective."""
        belief = self.unlocated("surface") or self.unlocated("submarine")
        if not self.bars_the_way:
            return None
        forces = (self.likeliest(replace(belief, clouds=(one,))) for one in belief.clouds)
        enemy = min(
            filter(None, forces), key=lambda one: distance_nm(position(own), one), default=None
        )
        his_kt = 15 if self.expects(Domain.SURFACE) else 8
        return self.barrier(position(own), enemy, speed_kt, his_kt) if enemy else None

    # Orders that are not repeated

    def radar(self, own: Own, on: bool, reason: str) -> list[Step]:
        sweeps = any(one.order.repeats for one in self.standing(own.name, "radar"))
        change = own.sensors(SensorKind.RADAR) and (own.facts.radar != on or sweeps)
        return [Step(f"radar {'on' if on else 'off'}", reason)] if change else []

    def will_fire(self, name: str, weapon: str) -> bool:
        waiting = (c for one in self.standing(name, "fire") for c in one.order.commands)
        return any(one.word("weapon") == weapon for one in waiting)

    def weapons_free(self, own: Own) -> list[Step]:
        return self._posture(own, Posture.FREE, "To fire as soon as an enemy is in reach.")

    def weapons_tight(self, own: Own, reason: str) -> list[Step]:
        return self._posture(own, Posture.TIGHT, reason)

    def _posture(self, own: Own, posture: Posture, reason: str) -> list[Step]:
        change = own.unit.names["weapon"] and own.facts.weapons != posture
        return [Step(f"weapons {posture}", reason)] if change else []

    def speed(self, own: Own, speed_kt: float, reason: str, slack_kt: float = 0) -> list[Step]:
        speed_kt = round(min(speed_kt, own.platform.speed_kt))
        cycles = any(one.order.repeats for one in self.standing(own.name, "speed"))
        change = cycles or abs(own.facts.ordered_kt - speed_kt) > slack_kt
        return [Step(f"speed {speed_kt:g}", reason)] if change else []
