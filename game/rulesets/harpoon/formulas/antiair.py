"""Shooting at aircraft and missiles (6.3.3, 6.4.1)."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import floor

from game.core.rules.modifiers import Working
from game.rulesets.harpoon.book import Book
from game.rulesets.harpoon.book.catalogue import Altitude, Size, Weapon, WeaponKind
from game.rulesets.harpoon.formulas.flight import level
from game.rulesets.harpoon.formulas.movement import PHASE_S, run_nm

FAST_KT = 1000
CROSSING_DEG = 45
DOGFIGHT_NM = 5
PASSIVE_ATA = 0.5
BIG_GUN_MM = 76


@dataclass(frozen=True)
class AirTarget:
    """What matters about the thing being shot at."""

    ata: float = PASSIVE_ATA
    speed_kt: float = 500
    altitude: Altitude = "low"
    signature: Size = "small"
    missile: bool = False
    weaving: bool = False
    crossing: bool = False
    hovering: bool = False
    steady: bool = False
    """An aircraft that does not manoeuvre, or is taken by surprise."""
    jammer: int = 0
    decoys: int = 0
    escort_jammer: int = 0
    speed_edge: float = 0

    @property
    def tiny(self) -> bool:
        return self.signature in ("very small", "stealth") and not self.weaving


def missile_kill(
    book: Book,
    weapon: Weapon,
    target: AirTarget,
    off_level: bool = False,
    halved: bool = False,
    mode: str = "",
) -> Working:
    """A SAM or air-to-air missile. `halved` is a missile unsuited to the dogfight it is in."""
    rating = floor(weapon.ata + 0.5) / 2 if halved else weapon.ata
    chance = Working(rating, f"{weapon.name}'s rating", "6.3.3")
    chance.plus((weapon.active_ata - weapon.ata) * (mode == "active"), "Active launch", "5.4.6")
    chance.plus(-target.speed_edge, "Target much the faster", "6.3.3.3")
    chance.plus(0 if target.hovering else -target.ata, "Target's agility")
    chance.plus(-1 if off_level and not weapon.snap else 0, "Another altitude level")
    chance.plus(-1 if target.speed_kt > FAST_KT else 0, "Over 1,000 kt")
    chance.plus(-1.5 if target.weaving else 0, "Terminal manoeuvres", "6.4.1.7")
    seeks = weapon.kind != WeaponKind.CANNON  # 6.7.1
    if seeks and target.altitude == "very low" and not target.hovering:
        chance.plus(-1 if weapon.skimmers else -4, "Sea-skimming", "6.4.1.6")
    if seeks and target.tiny:
        added = book.cell("air_signature", weapon.generation, target.signature)
        chance.plus(-added, "Low signature")
    if seeks and weapon.guidance != "infrared" and not weapon.passive and mode != "on jam":
        own = _ecm(book, target.jammer, weapon.generation)
        chance.plus(-max(own, target.escort_jammer / 2), "Jamming", "6.7.1")
    chance.plus(-_ecm(book, target.decoys * seeks, weapon.generation), "Chaff and flares")
    chance.becomes(kill_pct(book, chance.value), "Per cent, from the air combat table")
    return chance.times(0.5 if target.crossing else 1, "Crossing target", "6.4.1.4").rounded(1)


def kill_pct(book: Book, difference: float) -> float:
    return book.band("air_combat", difference, "%")


def gun_kill(
    gun: Weapon,
    short: bool,
    target: AirTarget,
    local: bool = False,
    visibility_pct: float = 100,
    second_phase: bool = False,
) -> Working:
    if gun.infantry:
        aloft = level(target.altitude)
        reached = not target.missile and aloft <= 1
        return Working(gun.air_hit[aloft] if reached else 0, "Small arms, by altitude", "6.4.1")
    chance = Working(gun.air_hit[0 if short else 1], f"{gun.name} at this range", "6.4.1.1")
    by_eye = local or gun.control == "optical"
    by_radar = gun.control == "radar" and not local
    skimming = target.altitude == "very low"
    steady = target.missile and not skimming and target.speed_kt <= FAST_KT
    chance.times(2 if steady or target.steady or target.hovering else 1, "Steady target")
    halvings = {
        "Sea-skimming": skimming and by_radar and not gun.skimmers and not target.hovering,
        "Local control": local and gun.control != "optical",
        "Jamming or chaff": by_radar and bool(target.jammer or target.decoys),
        "Poor visibility": by_eye and visibility_pct <= 40,
        "Big gun, second phase": second_phase and gun.calibre_mm >= BIG_GUN_MM,
    }
    for label, applies in halvings.items():
        if applies:
            chance.times(0.5, label)
            chance.value = floor(chance.value)
    chance.times(0.75 if level(target.altitude) >= 3 else 1, "High altitude")
    chance.plus(-10 if target.speed_kt > FAST_KT else 0, "Over 1,000 kt")
    chance.plus(-15 if target.weaving else 0, "Terminal manoeuvres", "6.4.1.7")
    chance.plus(-15 if target.tiny else 0, "Very small target")
    return chance.times(0.5 if target.crossing else 1, "Crossing target").rounded(1, 85)


def kill_range_nm(air_nm: float, long_pct: float, d100: int) -> float:
    """Where a gun that had one burst at a missile hit it."""
    return air_nm if d100 <= long_pct else air_nm / 2


def fragment_nm(speed_kt: float) -> float:
    """A missile killed within three seconds' flight still sprays its target."""
    return run_nm(speed_kt, PHASE_S) / 5


def channels(weapon: Weapon, directors: int) -> int:
    """Targets that a ship's directors can take at once (5.1, 5.3.5)."""
    return directors * (4 if weapon.guidance in ("aegis", "via missile") else 1)


def missile_reach_nm(
    weapon: Weapon, steady: bool, from_low: bool = False, from_behind: bool = False
) -> float:
    """3.4.4. The last two count only for air-to-air missiles."""
    reach = weapon.range_nm * (1.5 if steady and weapon.guidance == "semi-active" else 1)
    return reach / (2 if from_low else 1) / (2 if from_behind else 1)


def launch_mode(weapon: Weapon, range_nm: float) -> str:
    """A pilot always takes the better rating when he is near enough for it (5.4.6)."""
    return "active" if weapon.active_nm and range_nm <= weapon.active_nm else ""


def position_pct(book: Book, shot: str, own_ata: float, enemy_ata: float) -> float:
    """The chance of a firing position in a dogfight (6.3.3.3.1)."""
    return (book.cell("dogfight", shot, "base") + own_ata - enemy_ata) * 10


def firing_order(rolls: Mapping[str, tuple[int, float]]) -> list[str]:
    """From each aircraft's roll and chance: the highest success first (6.3.3.3.2)."""
    able = [name for name, (roll, chance) in rolls.items() if roll <= chance]
    return sorted(able, key=lambda name: (-rolls[name][0], name))


def _ecm(book: Book, generation: int, seeker: int) -> float:
    return book.band("air_ecm", generation - seeker, "added") if generation else 0
