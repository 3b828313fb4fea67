"""What the computer opponent knows of its force, its terms and the enemy."""

import re
from collections import Counter
from functools import cached_property

from game.core.belief import Belief
from game.core.geo import land
from game.core.geo.sphere import Point, bearing_deg, distance_nm, offset
from game.core.knowledge.contacts import Contact, Domain, UnitState
from game.core.opponent.mind import Mind
from game.core.opponent.open_sea import SeaPlan, Step, is_sea
from game.rulesets.sbg import tactics
from game.rulesets.sbg.book import Book, Form, Weapon, WeaponKind
from game.rulesets.sbg.facts import SideFacts, fit_of
from game.rulesets.sbg.formulas.fit import Fit
from game.rulesets.sbg.state import Morale

STALE_S = 1200
SILENT_KT = 12.0
SONAR_NM = 12
"""The best band of either sonar."""
EARSHOT_NM = 30
RUNNER = "She is probably the one that he must get through."
_EDGE_NM = 1.5
_DEALT = re.compile(r"hit for (\d+)")


def is_antiship(weapon: Weapon) -> bool:
    return (
        weapon.kind == WeaponKind.MISSILE and Domain.SURFACE in weapon.targets and not weapon.is_sam
    )


def missiles_of(fit: Fit) -> list[Weapon]:
    """The anti-ship missiles that it could still fire."""
    return [one for one in fit.arms_against(Domain.SURFACE) if is_antiship(one)]


class Plan(SeaPlan):
    def __init__(self, book: Book, mind: Mind) -> None:
        facts = SideFacts.model_validate(mind.view.picture.facts)
        super().__init__(mind, (facts.expect or facts.area).at)
        self.book, self.area, self.goal, self.blind = book, facts.area, facts.goal, facts.blind
        fits = {unit.name: fit_of(book, self.view, unit) for unit in self.view.commandable}
        self.force = {
            name: fit
            for name, fit in fits.items()
            if fit.craft.morale != Morale.SURRENDERED
            if fit.active or (fit.craft.base in fits and not fits[fit.craft.base].deck_closed)
        }
        self.ships = [
            one for one in self.force.values() if one.active and one.domain == Domain.SURFACE
        ]
        self.enemies = [
            contact
            for contact in self.view.contacts
            if tactics.is_fair_game(contact) and self.view.time_s - contact.last.time_s <= STALE_S
        ]
        self.held = [contact for contact in self.enemies if contact.held]
        self.bars_the_way = bool(mind.victory.get("enemy_has_goal"))
        self.chased: Counter[str] = Counter()
        """How many aircraft have been sent after each track."""

    def is_open(self, point: Point) -> bool:
        return self.area.holds(point, -_EDGE_NM) and is_sea(point)

    # Its own force

    @cached_property
    def ward(self) -> Fit | None:
        """The ship that the rest are there to protect."""
        if self.goal:
            return self.force.get(self.goal.unit)
        wards = [one for one in self.ships if one.form.role in ("carrier", "oiler", "freighter")]
        carried = (one for one in self.view.units if one.parent and one.domain == Domain.AIR)
        flies_jets = any(self.book.forms[one.description].strikes for one in carried)
        wards = [one for one in wards if flies_jets or not one.form.weapons]
        return max(wards, key=lambda one: one.form.hull, default=None)

    @cached_property
    def guide(self) -> Fit | None:
        """The ship on which the warships keep station, so that their missiles cover each other."""
        if self.ward and self.ward.domain == Domain.SURFACE:
            return self.ward
        ships = [one for one in self.ships if one.top_kt and not one.form.civilian]
        return max(ships, key=lambda one: one.form.hull, default=None)

    def speed(self, fit: Fit, speed_kt: float, reason: str) -> list[Step]:
        speed_kt = min(self.book.rated_kt(speed_kt), fit.form.top_kt)
        return [Step(f"speed {speed_kt:g}", reason)] * (fit.craft.orders.speed_kt != speed_kt)

    def away_from(
        self, fit: Fit, threat: Point, run_nm: float, swing_deg: float = 0
    ) -> Point | None:
        """As nearly straight away as the land and the edge of the area allow."""
        here, away = fit.craft.point, bearing_deg(threat, fit.craft.point) + swing_deg
        turns = (side * turn for turn in range(0, 181, 20) for side in (1, -1))
        berths = (offset(here, away + turn, run_nm) for turn in turns)
        return next((b for b in berths if self.is_open(b) and not land.land_between(here, b)), None)

    # The enemy

    def form_of(self, contact: Contact) -> Form | None:
        return self.book.forms.get(contact.last.description)

    def range_nm(self, fit: Fit, contact: Contact) -> float:
        return distance_nm(fit.craft.point, contact.point or self.area.at)

    def threat(self, fit: Fit) -> Point:
        """The nearest enemy that is not an aircraft, or where one is likeliest."""
        ships = [
            one for one in self.enemies if one.last.domain != Domain.AIR and not self.is_wreck(one)
        ]
        nearest = min(ships, key=lambda one: self.range_nm(fit, one), default=None)
        return (nearest and nearest.point) or self.likeliest(self.mind.belief) or self.area.at

    def dealt(self, contact: Contact) -> int:
        return int(found[1]) if (found := _DEALT.search(contact.last.detail)) else 0

    def is_wreck(self, contact: Contact) -> bool:
        """Hove to with no hull left, and with nothing that reaches the guide."""
        form = self.form_of(contact)
        if form is None or form.flies or self.dealt(contact) < form.hull:
            return False
        guns = (one.reach_nm for one in form.weapons.values() if one.kind == WeaponKind.GUN)
        return not self.guide or self.range_nm(self.guide, contact) > max(guns, default=0)

    @cached_property
    def enemy_forms(self) -> list[Form]:
        """What the briefing or the plot says he may have, less the classes seen destroyed."""
        seen = [(one.last.description, one.last.destroyed) for one in self.view.contacts]
        left = Counter[str]()
        for force in self.view.estimates:
            left.update({one.unit_class: one.most for one in force.strengths})
        left.subtract(name for name, destroyed in seen if destroyed)
        left.update(name for name, destroyed in seen if not destroyed)
        return [self.book.forms[name] for name in +left if name in self.book.forms]

    @cached_property
    def surface_forms(self) -> list[Form]:
        return [one for one in self.enemy_forms if not (one.flies or one.dives or one.ashore)]

    @cached_property
    def air_threat(self) -> bool:
        return any(form.strikes for form in self.enemy_forms)

    @cached_property
    def flak_nm(self) -> float:
        """The farthest that any ship of his may reach against aircraft."""
        ships = (form for form in self.enemy_forms if not form.flies)
        arms = (one for form in ships for one in form.weapons.values() if Domain.AIR in one.targets)
        return max((one.reach_nm for one in arms), default=0)

    @cached_property
    def missile_threat(self) -> bool:
        return any(is_antiship(one) for form in self.enemy_forms for one in form.weapons.values())

    @cached_property
    def submarine_threat(self) -> bool:
        return any(form.dives for form in self.enemy_forms)

    @cached_property
    def runner(self) -> Form | None:
        """The class that he is probably trying to get through."""
        forms = [one for one in self.enemy_forms if not (one.flies or one.ashore)]
        unarmed = [one for one in forms if not one.weapons]
        if not self.bars_the_way or not forms:
            return None
        return max(unarmed or forms, key=lambda one: one.hull)

    def is_runner(self, contact: Contact) -> bool:
        return self.runner is not None and contact.last.description == self.runner.name

    @cached_property
    def sought(self) -> Belief:
        """Where the runner may be, or failing that, any of them."""
        belief, runner = self.mind.belief, self.runner
        if runner is None or not self.skilled:
            return belief
        tracks = {one.track for one in self.view.contacts if self.is_runner(one)}
        labels = {
            force.label
            for force in self.view.estimates
            if any(one.unit_class == runner.name for one in force.strengths)
        }
        hers = belief.where(lambda one: one.track in tracks if tracks else one.label in labels)
        return hers if hers or tracks else belief

    def unlocated(self, fit: Fit) -> Belief:
        """Those that it could find and fight."""
        belief = self.sought
        below = belief.of("submarine")
        if fit.form.flies:
            return below if fit.form.of.sonars and below else belief.of("surface")
        hunts = fit.form.of.sonars and fit.arms_against(Domain.SUBMARINE)
        return belief.of("surface") or (below if hunts else belief.of("surface"))

    @property
    def is_ahead(self) -> bool:
        """Points count only where nobody has a goal."""
        return not (self.goal or self.bars_the_way) and self.lead > 0

    def bounty(self, form: Form) -> float:
        """Sister ships look alike, so each is worth her chance of being the one that is named."""
        bounties = self.mind.victory.get("bounties", [])
        named = sum(points for unit_class, points in bounties if unit_class == form.name)
        strengths = (one for force in self.view.estimates for one in force.strengths)
        sisters = sum(one.most for one in strengths if one.unit_class == form.name)
        return float(named / max(1, sisters))

    def points(self, form: Form) -> float:
        table = self.book.damage.victory
        if form.flies:
            return table.aircraft_points
        return table.submarine_points if form.dives else form.hull

    def points_left(self, contact: Contact) -> float:
        """What destroying her would add to the score."""
        form = self.form_of(contact)
        return max(1, self.points(form) - self.dealt(contact)) + self.bounty(form) if form else 1

    @cached_property
    def lead(self) -> int:
        """The points that it has been seen to score, less those that it has given away."""
        won = sum(
            self.points(form) + self.bounty(form) if one.last.destroyed else self.dealt(one)
            for one in self.view.contacts
            if (form := self.form_of(one))
        )
        own = (fit_of(self.book, self.view, one) for one in self.view.units if one.facts)
        lost = sum(
            self.points(f.form) if f.craft.state == UnitState.LOST else f.craft.damage for f in own
        )
        return round(won - lost)
