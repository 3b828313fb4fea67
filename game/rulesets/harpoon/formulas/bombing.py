"""Bombs, rockets, guided weapons and strafing (6.3.4, 6.3.5)."""

from math import comb

from game.core.rules.modifiers import Working, half_up
from game.rulesets.harpoon.book import Book
from game.rulesets.harpoon.book.catalogue import Size, Weapon, WeaponKind

STICK = 6
EVADING_KT = 25
TOSS_SHARE = 0.15


def bomb_hit(
    book: Book, profile: str, altitude: str, sight: str, size: Size, bombs: int, evading: bool
) -> Working:
    """One bomb's chance. `profile` is dive, level, retarded or toss."""
    row = f"{'dive' if profile == 'toss' else profile}, {altitude}, {sight}"
    printed = book.cell("bombing", row, size)
    if printed < 0:
        # Spread the 1% that the whole stick has among its bombs.
        printed = 1 / min(bombs, STICK) if bombs >= -printed else 0
    chance = Working(printed, f"One bomb: {row}", "6.3.4.1")
    chance.times(TOSS_SHARE if profile == "toss" else 1, "Tossed", "6.3.4.1.4")
    if evading:
        chance.times(0.75 if altitude in ("very low", "low") else 0.5, "Target evading")
    if profile in ("level", "retarded") and bombs > STICK:
        chance.plus(half_up(bombs / STICK), "Long stick", "6.3.4.1.2")
    return chance


def attack_row(weapon: Weapon, aloft: int, ata: float, mode: str = "") -> tuple[str, str]:
    """The table for a bomb released at that level. A pilot dives if he can, unless told not to."""
    altitude = ("very low", "low", "medium", "high", "high")[aloft]
    if weapon.kind == WeaponKind.CLUSTER:
        return "dive", "high" if mode == "toss" else "low"
    if mode == "toss":
        return "toss", "low" if aloft <= 1 else "medium"
    if weapon.retarded and aloft <= 1:
        return "retarded", altitude
    return ("dive" if ata >= 1 and aloft and mode != "level" else "level"), altitude


def sticks(profile: str, bombs: int) -> list[int]:
    """A dive is resolved six bombs at a time, and a long level stick as one of six."""
    if profile in ("level", "retarded"):
        return [min(bombs, STICK)]
    return [min(STICK, bombs - done) for done in range(0, bombs, STICK)]


def stick_chances(bomb_pct: float, bombs: int) -> list[int]:
    """The chance of at least one hit, at least two, and so on (6.3.4.1.1)."""
    row = bomb_pct if bomb_pct < 1 else int(bomb_pct)
    chance = (row if row <= 25 else min(85, row // 5 * 5)) / 100
    exactly = [
        comb(bombs, hits) * chance**hits * (1 - chance) ** (bombs - hits)
        for hits in range(bombs + 1)
    ]
    return [min(90, half_up(100 * sum(exactly[hits:]))) for hits in range(1, bombs + 1)]


def stick_hits(chances: list[int], d100: int) -> int:
    return sum(d100 <= chance for chance in chances)


def submunition_damage(book: Book, damage: int, size: Size, d6: int) -> int:
    share = book.cell("submunitions", size, "base") + d6 * book.cell("submunitions", size, "step")
    return half_up(damage * share / 100)


def strafing_hit(book: Book, attack: str, size: Size, evading: bool) -> Working:
    """Guns, or a pod of rockets."""
    chance = Working(book.cell("rockets_and_guns", attack, size), attack.capitalize(), "6.3.4.3")
    return chance.times(0.75 if evading else 1, "Target evading", "6.3.4.1")


def guided_hit(book: Book, weapon: Weapon, size: Size, guided: bool = True) -> Working:
    """A SAM fired at a ship counts as command-guided."""
    row = f"{'command' if weapon.kind == WeaponKind.SAM else weapon.guidance} {weapon.generation}"
    column = "very small" if size == "very small" else "hit"
    chance = Working(book.cell("guided", row, column), f"Guidance: {row}", "6.3.4.2")
    return chance.times(1 if guided else 0.25, "Guidance lost").rounded(1)


def strafing_allows(calibre_mm: float, critical: str) -> bool:
    if calibre_mm >= 27 or critical == "bridge":
        return True
    return calibre_mm >= 20 and critical in ("weapon", "sensor", "cargo")


def land_result(book: Book, damage: int, dp: int, d6: int) -> str:
    """`destroyed`, `critical` or nothing, for one turn's damage (6.3.5.1)."""
    share = min(100, 100 * damage // dp)
    for result in ("destroyed", "critical"):
        if d6 >= book.band("land_damage", share, result):
            return result
    return ""


def runway_serves(book: Book, length_m: int, craters: int, size: Size) -> bool:
    needed = book.cell("runways", size if size in ("large", "medium") else "small", "m")
    return length_m / (craters + 1) >= needed
