"""One turn being fought: the units, their dice, and who has located whom."""

from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache

from game.core.geo import land
from game.core.geo.sphere import Point, bearing_deg, distance_nm
from game.core.knowledge.contacts import Contact, Domain, UnitState
from game.core.knowledge.events import Step
from game.core.navigation.reckoning import Estimate
from game.core.rules.reporter import Reporter
from game.core.rules.rolls import Rolls
from game.core.turns.turn import Turn
from game.core.view import unit_id
from game.rulesets.sbg.book import TURN_S, Book, Weapon, WeaponKind
from game.rulesets.sbg.formulas import in_arc, roll_dice
from game.rulesets.sbg.formulas.fit import Fit
from game.rulesets.sbg.setup import Setup
from game.rulesets.sbg.state import World

_ANSWERS: dict[str, tuple[Domain, ...]] = {
    "missile": (Domain.MISSILE, Domain.SURFACE),
    "gun": (Domain.SURFACE,),
    "bomb": (Domain.AIR,),
    "torpedo": (Domain.SUBMARINE,),
    "charge": (Domain.SURFACE,),
}


@dataclass
class Harm:
    """What one attack has done so far, to be reported in one line."""

    points: int = 0
    by_fire: bool = False
    effects: list[str] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)


class StepContext(Reporter):
    def __init__(self, book: Book, setup: Setup, world: World, turn: Turn, bulk: bool) -> None:
        self.book, self.setup, self.world, self.turn, self.bulk = book, setup, world, turn, bulk
        self.fits = {craft.id: Fit(book, craft, world.sea_state) for craft in world.crafts}
        self.sides = list(setup.sides)
        self.now_s = turn.time_s
        """The time that reports carry: the turn's start until units move, and then its end."""
        self.end_s = turn.time_s + TURN_S
        self.fired: Counter[tuple[str, int]] = Counter()
        self.harm: dict[str, Harm] = {}
        self.hurt: Counter[str] = Counter()
        self.shelled: Counter[str] = Counter()
        self.helpless: list[str] = []
        self.relayed: dict[str, list[str]] = {}
        self.on_deck: dict[str, list[Fit]] = {}
        """By base: the craft being launched or recovered this turn."""
        self._rolls = Rolls(turn.dice, turn.time_s)

    # Units

    def active(self, side: str = "") -> list[Fit]:
        """A side's own never include a false contact, which takes no part in its fight."""
        fits = [fit for fit in self.fits.values() if fit.active and side in ("", fit.side)]
        return [fit for fit in fits if not (side and self.turn.is_phantom(fit.id))]

    def targets(self, side: str) -> list[Fit]:
        """All that a side could find."""
        return [fit for fit in self.active() if fit.side != side]

    def enemy(self, side: str) -> str:
        return self.sides[1 - self.sides.index(side)]

    def base_of(self, fit: Fit) -> Fit | None:
        return self.fits.get(unit_id(fit.side, fit.craft.base))

    def near_land(self, fit: Fit) -> bool:
        if fit.domain != Domain.SURFACE:
            return fit.form.ashore
        return _inshore(fit.craft.point, self.book.search.radar_limits.near_land_nm)

    # Dice

    def roll(self, sides: int, *key: str) -> int:
        return self._rolls.die(sides, *key)

    def dice(self, notation: str, *key: str) -> int:
        return roll_dice(self.book, notation, lambda: self.roll(6, *key))

    # Knowledge

    def located(self, target: Fit) -> bool:
        return bool(self.world.flags[self.enemy(target.side)].holds.get(target.id))

    def may_fire_on(self, fit: Fit, target: Fit) -> bool:
        """It holds the target itself, or a friend who does is sharing."""
        if self.turn.is_phantom(fit.id):
            return False
        holds = self.world.flags[fit.side].holds.get(target.id, [])
        return any(by == fit.id or self.fits[by].shares for hold in holds for by in hold.by)

    def target_of(self, fit: Fit, track: str) -> Fit | None:
        contact = self.turn.contact(fit.id, track)
        held = contact is not None and contact.held
        return self.fits.get(self.turn.subject_of(fit.id, track)) if held else None

    def track(self, fit: Fit, other: Fit) -> str:
        """The number under which `fit` holds `other`, if it does."""
        contact = self.turn.track_of(fit.id, other.id) if self.located(other) else None
        return contact.track if contact else ""

    def source(self, fit: Fit, attacker: Fit) -> str:
        """Where fire comes from, as the unit under it can tell."""
        return self.track(fit, attacker) or bearing_of(fit, attacker.craft.point)

    def dealt(self, fit: Fit) -> dict[str, int]:
        """The hull points that its commander has seen taken from each track."""
        return self.world.flags[fit.side].dealt.setdefault(self.turn.viewpoint(fit.id), {})

    def plot(self, fit: Fit) -> "OwnPlot":
        return OwnPlot(self, fit)

    # Weapons

    def ready(self, fit: Fit, weapon: Weapon, attack: bool, towards: Point) -> list[int]:
        """A mount's place for each round of a weapon that could go that way now."""
        relative_deg = bearing_deg(fit.craft.point, towards) - fit.craft.markers.course_deg
        places = []
        for place, mount in enumerate(fit.form.mounts):
            if fit.set_for(mount, attack) and in_arc(self.book, mount.arc, relative_deg):
                left = min(fit.rounds(place, weapon), mount.rof - self.fired[fit.id, place])
                places += [place] * left
        return places

    def spend(self, fit: Fit, weapon: Weapon, place: int) -> None:
        self.fired[fit.id, place] += 1
        if weapon.name in fit.craft.loads[place]:
            fit.craft.loads[place][weapon.name] -= 1
        fit.craft.loud = True
        self.turn.used(weapon.name)

    def needs_radar(self, fit: Fit, weapon: Weapon, place: int) -> bool:
        directed = fit.directed(fit.form.mounts[place])
        return weapon.radar and directed and not fit.craft.markers.submerged

    def under_fire(self, target: Fit, weapon: Weapon) -> None:
        """Rule 7.1. It is judged by the weapon, as the crew may not know what fired it."""
        hunters = weapon.kind == WeaponKind.TORPEDO and any(
            fit.form.of.sonars and fit.craft.state != UnitState.LOST and self.base_of(fit) is target
            for fit in self.fits.values()
        )
        if not (hunters or any(target.arms_against(one) for one in _ANSWERS[weapon.kind])):
            self.helpless.append(target.id)


@dataclass(frozen=True)
class OwnPlot:
    """What one unit's side knows, in the shape that steering asks for."""

    ctx: StepContext
    fit: Fit

    @property
    def time_s(self) -> int:
        return self.ctx.now_s

    def unit(self, name: str) -> Estimate | None:
        other = self.ctx.fits.get(unit_id(self.fit.side, name))
        if other is None or not other.active:
            return None
        markers = other.craft.markers
        return Estimate(other.craft.point, markers.course_deg, markers.speed_kt)

    def contact(self, track: str) -> Contact | None:
        return self.ctx.turn.contact(self.fit.id, track)


def apart_nm(one: Fit, other: Fit) -> float:
    return distance_nm(one.craft.point, other.craft.point)


def bearing_of(fit: Fit, point: Point) -> str:
    return f"bearing {round(bearing_deg(fit.craft.point, point)) % 360:03}"


def tallied(names: list[str]) -> list[str]:
    """`CIWS ×2`, and a single thing as it is."""
    return [name + f" ×{count}" * (count > 1) for name, count in Counter(names).items()]


def say_rounds(names: list[str]) -> str:
    """`5 Tomahawk and 2 Standard`."""
    return " and ".join(f"{count} {name}" for name, count in Counter(names).items())


@lru_cache(maxsize=1024)
def _inshore(point: Point, margin_nm: float) -> bool:
    return not land.keeps_off_land(point, point, margin_nm)
