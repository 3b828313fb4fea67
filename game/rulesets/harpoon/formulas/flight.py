"""Aircraft performance, fuel and deck work (3.3)."""

from math import ceil

from game.core.rules.modifiers import Working
from game.rulesets.harpoon.book import Book
from game.rulesets.harpoon.book.catalogue import Altitude, Platform, PlatformKind

HEIGHTS_M: dict[Altitude, float] = {
    "very low": 20, "noe": 60, "low": 300, "medium": 2100, "high": 7600, "very high": 13700,
}  # fmt: skip
"""Where a pilot flies when ordered to a level."""
SAFE_SEA = 2
RESERVE = 1.1
LOW_FLYING_KT = 650
_LEVELS: dict[Altitude, int] = {
    "very low": 0, "noe": 0, "low": 1, "medium": 2, "high": 3, "very high": 4,
}  # fmt: skip


def level(altitude: Altitude) -> int:
    """For counting levels between two aircraft. Nap of the earth is very low, over land."""
    return _LEVELS[altitude]


def acceleration_kt(ata: float, top_kt: float) -> float:
    """In one 15-second phase (3.3.2.1)."""
    return ata * top_kt / 10


def climb_row(platform: Platform, loaded: bool) -> str:
    if platform.kind == PlatformKind.HELICOPTER:
        return "helicopter"
    if platform.size == "large" and platform.engine == "turboprop":
        return "four engines"
    return "high performance" if platform.ata[1] >= 2.5 and not loaded else "other"


def low_flying_crash(
    book: Book, speed_kt: float, turned_deg: float, missile: bool, guns: bool
) -> Working:
    """For each 30 seconds that a fixed-wing aircraft spends at very low altitude (3.3.4.1.3)."""
    chance = Working(book.band("low_flying", speed_kt, "crash %"), "By speed", "3.3.4.1.3")
    chance.plus(2 if turned_deg > 30 else 0, "Turning")
    return chance.plus(3 if missile else 2 if guns else 0, "Under fire")


def safe_sea_state(dp: int, stabilised: bool, hauled_down: bool = False) -> int:
    """For flying from a ship (3.3.5.4)."""
    return 3 + (2 if dp > 400 else 1 if dp > 125 else 0) + stabilised + hauled_down


def deck_crash_pct(sea_state: int, safe: int) -> int:
    return min(100, 20 * max(0, sea_state - safe))


def ready_minutes(book: Book, platform: Platform, stores: int, refuel: bool) -> float:
    """Arming and fuelling overlap, so the longer job counts (3.3.5.7)."""
    row = _ready_row(platform)
    arming = stores * book.cell("ready_times", row, "per store")
    arming = min(arming, book.cell("ready_times", row, "longest arming"))
    return max(arming, book.cell("ready_times", row, "fuel") if refuel else 0)


def launch_minutes(book: Book, platform: Platform) -> float:
    return book.cell("ready_times", _ready_row(platform), "launch")


def range_per_mile(
    book: Book, engine: str, load_pct: float, altitude: Altitude, throttle: str = "cruise"
) -> float:
    """Miles of cruising range that one mile flown uses. The worse penalty counts (3.3.6.4)."""
    family = "jet" if engine in ("turbojet", "turbofan") else "other"
    height = ("low", "low", "medium", "high", "high")[level(altitude)]
    by_height = 1 / book.band("range_factor", load_pct, f"{family} {height}")
    if throttle == "cruise":
        return by_height
    return max(by_height, book.cell("throttle", engine, throttle))


def combat_margin_nm(
    book: Book, engine: str, throttle: str, minutes: float, cruise_kt: float
) -> float:
    """The range that a plan sets aside for minutes at high power (3.3.6.5)."""
    return minutes / 60 * cruise_kt * book.cell("throttle", engine, throttle)


def spare_range_nm(range_left_nm: float, home_nm: float) -> float:
    """What a tanker can give away, and what anyone has above bingo (3.3.6.8)."""
    return range_left_nm - home_nm * RESERVE


def transfer_turns(book: Book, method: str, fuel_kg: float) -> int:
    return ceil(fuel_kg / book.cell("fuel_transfer", method, "kg"))


def _ready_row(platform: Platform) -> str:
    if platform.kind == PlatformKind.HELICOPTER:
        return "helicopter"
    return platform.size if platform.size in ("large", "medium") else "small"


def can_base(aircraft: Platform, base: Platform) -> bool:
    decks = ("none", "pad", "deck", "catapults", "runway")
    return decks.index(base.deck) >= decks.index(aircraft.basing)
