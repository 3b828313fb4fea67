"""The computer's air strikes: one target and one moment, behind jammers and a fighter sweep."""

from dataclasses import replace
from functools import cached_property

from game.core.geo.sphere import Point, bearing_deg, distance_nm, offset
from game.core.knowledge.contacts import Contact, Domain, Identity, UnitState
from game.core.opponent.open_sea import Step
from game.rulesets.harpoon import tactics
from game.rulesets.harpoon.book.catalogue import PlatformKind, Weapon, WeaponKind
from game.rulesets.harpoon.facts import Own
from game.rulesets.harpoon.formulas.movement import TACTICAL_S
from game.rulesets.harpoon.staff.opponent.plan import Plan, position
from game.rulesets.harpoon.staff.opponent.salvos import PATIENCE_S, Salvo, approach, strike_weapon

UNDER_RADAR_NM = 110
"""A ship's radar horizon against medium altitude."""
RETARGET_NM = 25
LAST_RUN_NM = 35
"""From here on it is under fire, and waits for nobody."""
OVERRUN_NM = 15
"""Bombers are sent this far past where ships may be, since those will be drawing away."""
SWEEP_NM = 50
"""From a site: beyond most of its missiles, and where its fighters will come out."""
MARSHAL_NM = 90
LONGEST_WAIT_S = 1800
LAST_CHANCE_S = 1500
SPEED_SLACK_KT = 30
BOMBERS_A_SHIP = 6
STRAFERS = 2
COMPANY_NM = 6
_UNDER_FIRE = "To be under fire for as short a time as it can."


def _carries_arms(own: Own) -> bool:
    return (weapon := strike_weapon(own)) is not None and weapon.kind == WeaponKind.ARM


class Raid:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.raiders = [
            own
            for own in plan.commanded
            if own.platform.kind == PlatformKind.AIRPLANE
            and own.unit.state == UnitState.ACTIVE
            and not own.facts.returning
            and not own.platform.noise_jammer
            and strike_weapon(own)
        ]
        self._salvos: dict[Point, Salvo] = {}
        self._escorted = 0
        self._targets: dict[str, Contact | None] = {}
        self._aims = {
            own.name: aim
            for own in self.raiders
            if (weapon := strike_weapon(own))
            and weapon.kind != WeaponKind.ARM
            and (aim := self._aim(self._target(own, weapon)))
        }

    def salvo(self, aim: Point) -> Salvo:
        if aim not in self._salvos:
            elsewhere = [
                name for name, its in self._aims.items() if distance_nm(its, aim) > RETARGET_NM
            ]
            self._salvos[aim] = Salvo(self.plan, aim, elsewhere)
        return self._salvos[aim]

    def _aim(self, target: Contact | None) -> Point | None:
        plan = self.plan
        return (plan.place(target) if target else None) or self._unseen

    @cached_property
    def _unseen(self) -> Point | None:
        """The nearest force of ships that may be there, since a raid must deal with that first."""
        plan = self.plan
        if not (plan.expected and self.raiders):
            return plan.expected and plan.expected[0]
        forces, here = plan.unlocated("surface"), position(self.raiders[0])
        places = [plan.likeliest(replace(forces, clouds=(one,))) for one in forces.clouds]
        near = [p for p in places if p and distance_nm(p, plan.expected[0]) <= 2 * plan.expected[1]]
        if not near:
            return plan.expected[0]
        place = min(near, key=lambda place: distance_nm(here, place))
        return offset(place, bearing_deg(here, place), OVERRUN_NM * plan.skilled)

    @cached_property
    def is_over(self) -> bool:
        """A charted target is destroyed, and a loss or two more would throw that away."""
        view = self.plan.view
        lost = sum(one.state == UnitState.LOST for one in view.units)
        sites = (c for c in view.contacts if c.last.domain == Domain.LAND and c.last.destroyed)
        done = any(self.plan.points(one) >= tactics.CHARTED_POINTS for one in sites)
        return self.plan.skilled and done and 0 <= self.plan.aims.may_lose - lost <= 1

    def strike(self, own: Own, weapon: Weapon) -> list[Step]:
        plan, target = self.plan, self._target(own, weapon)
        aim = self._aim(target)
        scouted = plan.charge or any(one.facts.loadout == "scout" for one in plan.force)
        if not aim or (not target and scouted and own.unit.state == UnitState.ABOARD):
            return []
        if not (target or plan.facts.enemies):
            return []
        range_nm = distance_nm(position(own), aim)
        if weapon.kind != WeaponKind.ARM and (wait := self._marshal(own, target, aim)) is not None:
            return wait
        idle = weapon.kind == WeaponKind.ARM and not target
        if idle and (watch := self._watch(own, weapon)) is not None:
            return watch
        steps = self._strafe(own, weapon, target) or self._send(own, target, aim)
        if plan.skilled and target and target.last.domain == Domain.LAND:
            steps += plan.radar(own, False, "It would not show a site, and would name the raid.")
        elif not plan.skilled or range_nm <= weapon.range_nm + UNDER_RADAR_NM:
            steps += plan.radar(own, True, "To find its target.")
        if own.unit.state != UnitState.ACTIVE or not plan.skilled:
            return steps
        if weapon.kind != WeaponKind.ARM:
            steps += self._pace(own, weapon, aim)
        else:
            steps += self._decoys(own, next(iter(self._aims.values()), aim))
        at_sea = not target or target.last.domain == Domain.SURFACE
        skims = at_sea and (tactics.needs_run(weapon, own.platform) or weapon.range_nm < 50)
        # Any picket's radar will do to see it, and it may fly far before it is next thought of.
        seen_nm = min([range_nm, *filter(None, map(own.range_nm, plan.hostiles(Domain.SURFACE)))])
        if skims and seen_nm <= UNDER_RADAR_NM + RETARGET_NM and own.facts.altitude != "low":
            steps.append(Step("altitude low", "To stay under his radar horizon."))
        return steps

    @cached_property
    def _site(self) -> Point | None:
        """What the bombers are going for, if that is ashore."""
        targets = (self._targets[name] for name in self._aims)
        return next((c.point for c in targets if c and c.last.domain == Domain.LAND), None)

    def _watch(self, own: Own, weapon: Weapon) -> list[Step] | None:
        """With no radar to fire at, it waits within reach of any that comes on."""
        plan, site = self.plan, self._site
        if not (plan.skilled and site and own.unit.state == UnitState.ACTIVE):
            return None
        post = offset(site, bearing_deg(site, position(own)), 0.8 * weapon.range_nm)
        why = "To be in reach of any battery that switches on."
        steps = plan.send(own.name, "search", post, RETARGET_NM, why, "radius 2 nm")
        return steps + self._decoys(own, site)

    def _marshal(self, own: Own, target: Contact | None, aim: Point) -> list[Step] | None:
        """A site will keep, so its bombers wait until the way to it is cleared."""
        plan, here = self.plan, position(own)
        if not (plan.skilled and target and target.last.domain == Domain.LAND):
            return None
        if own.unit.state != UnitState.ACTIVE or distance_nm(here, aim) < SWEEP_NM:
            return None
        if not (why := self._why_wait(aim)):
            return None
        post = offset(aim, bearing_deg(aim, position(self.raiders[0])), MARSHAL_NM)
        steps = plan.speed(own, own.platform.cruise_kt, "To spare its fuel.", SPEED_SLACK_KT)
        return steps + plan.send(own.name, "search", post, RETARGET_NM, why, "radius 5 nm")

    def _why_wait(self, aim: Point) -> str:
        plan = self.plan
        fighters = [one for one in plan.hostiles(Domain.AIR) if one.held]
        if fighters and not self._has_escort and plan.left_s > LAST_CHANCE_S:
            return "It has no escort left, and his fighters must land sooner or later."
        if plan.view.time_s > min(LONGEST_WAIT_S, plan.left_s / 2):
            return ""
        if self._has_escort and (fighters or (plan.expects(Domain.AIR) and not plan.view.time_s)):
            return "To keep clear until the escort has dealt with his fighters."
        sites = plan.hostiles(Domain.LAND)
        radiating = any(one.held and one.last.sensor == "ESM" for one in sites)
        weasels = [one for one in self.raiders if _carries_arms(one)]
        if any(radiating or distance_nm(position(one), aim) > LAST_RUN_NM for one in weasels):
            return "To keep clear until the anti-radar missiles have been fired."
        return "To keep clear until his last battery is silenced." * bool(self._last_battery)

    @cached_property
    def _last_battery(self) -> Contact | None:
        """One that still radiates, when only a jammer has missiles left for it."""
        plan = self.plan
        armed = [one for one in plan.commanded if _carries_arms(one) and not one.facts.returning]
        armed = [one for one in armed if one.unit.state == UnitState.ACTIVE]
        if not (plan.skilled and armed and all(one.platform.noise_jammer for one in armed)):
            return None
        radars = (c for c in plan.hostiles(Domain.LAND) if c.held and c.last.sensor == "ESM")
        return next((one for one in radars if plan.sam_nm(one)), None)

    @cached_property
    def _has_escort(self) -> bool:
        return any(
            weapon.kind == WeaponKind.AAM
            for own in self.plan.commanded
            if own.unit.state == UnitState.ACTIVE and not own.facts.returning
            if own.platform.flies and not strike_weapon(own)
            for weapon in own.weapons(Domain.AIR)
        )

    @cached_property
    def _held_up_at(self) -> Point | None:
        """The site for which bombers are waiting."""
        for own in self.raiders:
            target, aim = self._targets.get(own.name), self._aims.get(own.name)
            if aim and self._marshal(own, target, aim) is not None:
                return aim
        return None

    def _decoys(self, own: Own, aim: Point) -> list[Step]:
        """A silent battery cannot be attacked, but it can be made to waste its missiles."""
        plan, here = self.plan, position(own)
        name = next((one for one in own.unit.names["decoy"] if own.unit.stores.get(one)), None)
        if name is None or plan.standing(own.name, "deploy"):
            return []
        decoy = plan.book.weapons[name]
        short_nm = distance_nm(here, aim) - decoy.speed_kt * decoy.minutes / 60
        steps = round(short_nm / own.platform.cruise_kt * 3600 / TACTICAL_S + 0.5)
        if not decoy.speed_kt or steps > 3:
            return []
        when = f"in {3 * steps} min " * (steps > 0)
        lines = (bearing_deg(here, aim) + 2 * n - 3 for n in range(own.unit.stores[name]))
        why = "To make his batteries waste their missiles before the bombers come."
        return [Step(f"{when}deploy {name} bearing {one % 360:03.0f}", why) for one in lines]

    def _strafe(self, own: Own, weapon: Weapon, target: Contact | None) -> list[Step]:
        """Where any hit counts, an admiral sends a pair in with cannon, which seldom miss."""
        plan, guns = self.plan, own.weapons(Domain.SURFACE)
        cannon = next((one for one in guns if one.kind == WeaponKind.CANNON), None)
        if not (plan.expert and plan.aims.counts_hits and cannon and target and target.held):
            return []
        if "large" in target.last.words:
            return []
        job = f"strafe {target.track}"
        if weapon.kind != WeaponKind.BOMB or target.damage.hits or plan.jobs[job] >= STRAFERS:
            return []
        plan.jobs[job] += 1
        why = "Cannon are far likelier to hit her than bombs."
        return [Step(f"attack {target.track} with {cannon.name}", why)]

    def _send(self, own: Own, target: Contact | None, aim: Point) -> list[Step]:
        """Sent to a place, a pilot takes the largest ship that he finds there."""
        plan = self.plan
        if target and (target.last.domain == Domain.LAND or not target.last.radius):
            return plan.task(own.name, "strike", target.track, "", "The best target for its load.")
        return plan.send(own.name, "strike", aim, RETARGET_NM, "The enemy is likeliest there.")

    def _target(self, own: Own, weapon: Weapon) -> Contact | None:
        if own.name not in self._targets:
            self._targets[own.name] = self._choose(own, weapon)
        return self._targets[own.name]

    def _choose(self, own: Own, weapon: Weapon) -> Contact | None:
        plan = self.plan
        sites = plan.hostiles(Domain.LAND)
        if weapon.kind == WeaponKind.ARM:
            radars = [one for one in sites if one.last.sensor == "ESM" and one.held]
            # A battery's radar is the smallest thing that radiates, and the most dangerous.
            radars.sort(key=plan.points)
            number, plan.jobs["radar"] = plan.jobs["radar"], plan.jobs["radar"] + 1
            return radars[number % len(radars)] if radars else None if sites else plan.prize
        charted = [one for one in sites if one.last.sensor == "chart" or one.last.identified]
        inland = not plan.prize or (charted and self._is_sent_ashore(charted))
        if inland and own.weapons(Domain.LAND):
            return min(charted, key=lambda one: (one.first_s, plan.points(one)), default=None)
        if weapon.kind == WeaponKind.MISSILE:
            return self._big_ship() or plan.prize
        return self._ship_to_bomb(own) if self.raiders else plan.prize

    def _is_sent_ashore(self, charted: list[Contact]) -> bool:
        """The briefing points at a site, and not at the ship that happens to be in view."""
        plan = self.plan
        ship = plan.prize and plan.place(plan.prize)
        if not (plan.expected and ship):
            return False
        centre, radius_nm = plan.expected
        site_nm = min(distance_nm(one.point or ship, centre) for one in charted)
        return site_nm <= radius_nm < distance_nm(ship, centre)

    def _ship_to_bomb(self, own: Own) -> Contact | None:
        """The first ships that they meet, unless a large one is known: those are easier to hit."""
        plan = self.plan
        first = plan.nearest(self.raiders[0], Domain.SURFACE, fixed=True)
        place = plan.place(first) if first else None
        if not (first and place) or (plan.expected and self._beyond(place, *plan.expected)):
            return None
        if plan.skilled and plan.prize and "large" in plan.prize.last.words:
            first, place = plan.prize, plan.place(plan.prize) or place
        company = [
            one
            for one in plan.hostiles(Domain.SURFACE)
            if one is not first and (at := plan.place(one)) and distance_nm(at, place) <= COMPANY_NM
        ]
        each = BOMBERS_A_SHIP // (2 if plan.aims.counts_hits else 1)
        ships = [first, *company][: max(1, len(self.raiders) // each * plan.skilled)]
        kept = next((one for one in ships if one.track == plan.aimed_at(own.name)), None)
        chosen = kept or min(ships, key=lambda one: plan.jobs[f"bomb {one.track}"])
        plan.jobs[f"bomb {chosen.track}"] += 1
        return chosen

    def _big_ship(self) -> Contact | None:
        """One that the scouts have lost is still a better target than a picket."""
        plan = self.plan
        if plan.prize and "large" in plan.prize.last.words:
            return None
        ships = (
            c
            for c in plan.contacts
            if c.last.domain == Domain.SURFACE and c.identity == Identity.HOSTILE
        )
        return next((one for one in ships if "large" in one.last.words and plan.place(one)), None)

    def _beyond(self, place: Point, centre: Point, radius_nm: float) -> bool:
        here = self.raiders[0].unit.point or centre
        return distance_nm(here, place) > distance_nm(here, centre) + radius_nm

    def _pace(self, own: Own, weapon: Weapon, aim: Point) -> list[Step]:
        plan, way = self.plan, approach(own, weapon, aim)
        suppressed_s, range_nm = self._suppressed_s(aim), distance_nm(position(own), aim)
        due_s = self.salvo(aim).due_s
        speed_kt = 3600 * way.run_nm / max(due_s - way.flight_s, 1)
        why = "To arrive together, and swamp his defences."
        if suppressed_s and (later_kt := 3600 * (range_nm - LAST_RUN_NM) / suppressed_s) < speed_kt:
            speed_kt, why = later_kt, "To stay out of his reach until the anti-radar missiles land."
        if range_nm <= LAST_RUN_NM and weapon.kind != WeaponKind.MISSILE:
            return plan.speed(own, own.facts.top_kt, _UNDER_FIRE, SPEED_SLACK_KT)
        if speed_kt >= way.speed_kt - 1 or not way.run_nm:
            return plan.speed(own, way.speed_kt, "As fast as its fuel allows.", SPEED_SLACK_KT)
        speed_kt = max(10 * round(speed_kt / 10), own.platform.cruise_kt / 2)
        steps = plan.speed(own, speed_kt, why, SPEED_SLACK_KT)
        if weapon.kind == WeaponKind.MISSILE:
            return steps
        target = self._target(own, weapon)
        near = f"{target.track if target else 'hostile ship'} within {LAST_RUN_NM} nm"
        return steps + plan.later(own.name, "speed", f"when {near} then speed full", _UNDER_FIRE)

    def _suppressed_s(self, aim: Point) -> float:
        weasels = [(own, strike_weapon(own)) for own in self.raiders]
        times = (
            approach(own, weapon, aim).soonest_s
            for own, weapon in weasels
            if weapon and weapon.kind == WeaponKind.ARM
        )
        return max((one for one in times if one <= PATIENCE_S / 2), default=0)

    def _guide(self, own: Own) -> Own | None:
        """Escorts are spread along the raid. None for one whose guide is still in it."""
        name = self.plan.guide_of(own.name)
        if any(one.name == name for one in self.raiders):
            return None
        self._escorted += 1
        # Steps of the golden ratio cover the line evenly, however many escorts there are.
        return self.raiders[int(self._escorted * 0.618 % 1 * len(self.raiders))]

    def sweep(self, own: Own) -> list[Step]:
        plan = self.plan
        if site := self._held_up_at:
            post = offset(site, bearing_deg(site, position(self.raiders[0])), SWEEP_NM)
            why = "To draw his fighters out while the bombers wait."
            return plan.send(own.name, "cap", post, RETARGET_NM, why, f"radius {SWEEP_NM} nm")
        if (guide := self._guide(own)) is None:
            return []
        reach_nm = max(30, 2 * own.weapons(Domain.AIR)[0].range_nm)
        order = (
            f"cap {plan.by_temper(15, 20, 25):g} nm ahead of {guide.name} radius {reach_nm:.0f} nm"
        )
        speed_kt = max(own.platform.cruise_kt, guide.facts.ordered_kt + 2 * SPEED_SLACK_KT)
        speed = plan.speed(own, speed_kt, "To keep ahead of the raid.", SPEED_SLACK_KT)
        return [Step(order, "To meet his fighters before they reach the raid."), *speed]

    def jam(self, own: Own) -> list[Step]:
        if self.raiders and _carries_arms(own) and (battery := self._last_battery):
            why = "Nobody else has a missile left for that battery."
            return self.plan.task(own.name, "attack", battery.track, "", why)
        guide, steps = self._guide(own) if self.raiders else None, []
        if guide:
            why = "Jamming hides the aircraft that are with it."
            steps += [Step("jammer on", why)] * ("jamming" not in " ".join(own.unit.status))
            steps.append(Step(f"escort {guide.name}", why))
        if self.raiders and own.unit.stores.get("chaff corridor"):
            screen = "when hostile aircraft within 100 nm then deploy chaff corridor"
            steps += self.plan.later(own.name, "deploy", screen, "To hide the raid from fighters.")
        return steps
