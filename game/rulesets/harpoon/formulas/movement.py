"""Ships and submarines under way (3.1, 3.2, 3.6)."""

from game.core.rules.modifiers import half_up
from game.rulesets.harpoon.book import Book
from game.rulesets.harpoon.book.catalogue import Platform, PlatformKind, Size

YARDS_PER_NM = 2000
PHASE_S = 15
ENGAGEMENT_S = 30
TACTICAL_S = 180
INTERMEDIATE_S = 1800
HOVE_TO_KT = 4.0


def run_nm(speed_kt: float, seconds: float) -> float:
    return speed_kt * seconds / 3600


def handling_row(platform: Platform) -> str:
    return f"{platform.hull} {'merchant' if platform.kind == PlatformKind.MERCHANT else 'warship'}"


def speed_after(
    book: Book,
    platform: Platform,
    speed_kt: float,
    ordered_kt: float,
    turned_deg: float = 0,
    *,
    hard: bool = False,
    crash_back: bool = False,
    share: float = 1,
) -> float:
    """Speed after a tactical turn (3.1.1, 3.1.2). The engines make up what turning loses.

    `share` is how much of its acceleration the ship uses: a quiet submarine uses half.
    """
    row = handling_row(platform)
    if ordered_kt < speed_kt:
        braking = book.cell("handling", row, "braking") * share
        braking *= (1.5 if platform.cpp else 1) * (2 if crash_back else 1)
        return max(ordered_kt, speed_kt - braking)
    column = "gain above half" if speed_kt > platform.speed_kt / 2 else "gain below half"
    loss = turned_deg // 45 * book.cell("handling", row, "hard loss" if hard else "loss")
    reached = speed_kt - loss + book.cell("handling", row, column) * share
    return min(ordered_kt, max(reached, speed_kt / 2))


def advance_nm(book: Book, platform: Platform, hard: bool = False) -> float:
    """The run before each 45° of turn (3.1.2)."""
    column = "hard advance yd" if hard else "advance yd"
    return book.cell("handling", handling_row(platform), column) / YARDS_PER_NM


def sea_limit_kt(book: Book, hull: Size, full_kt: float, sea_state: int) -> float:
    return full_kt * book.band("sea_speed", sea_state, hull) or HOVE_TO_KT


def depth_levels(book: Book) -> list[str]:
    return [str(level) for level in book.keys("depth_levels")]


def levels_down(book: Book, depth: str) -> int:
    """Counted from shallow, of which periscope depth is a part (3.2.1)."""
    return max(0, depth_levels(book).index(depth) - 2)


def depth_after(book: Book, depth: str, ordered: str, speed_kt: float, blow: bool = False) -> str:
    """The level reached in a tactical turn. Surfacing and diving take one of their own."""
    levels = depth_levels(book)
    if depth == "surface":
        return levels[min(2, levels.index(ordered))]
    here, there = levels_down(book, depth), levels_down(book, ordered)
    reach = int(book.band("depth_change", speed_kt + (10 if blow else 0), "levels"))
    if abs(there - here) > reach:
        return levels[2 + here + (reach if there > here else -reach)]
    return "shallow" if ordered == "surface" and here else ordered


def battery_drain(book: Book, speed_kt: float) -> int:
    """Charge units an hour (3.2.3)."""
    return max(1, half_up(speed_kt**3 / book.cell("battery", "cube divisor", "value")))


def battery_recharge(book: Book, charge_pct: float, above_half_speed: bool) -> float:
    fast = charge_pct <= book.cell("battery", "fast up to %", "value")
    rate = book.cell("battery", "fast recharge" if fast else "slow recharge", "value")
    return rate / 2 if above_half_speed else rate


def submerged_hours(book: Book, battery: float, aip: float, speed_kt: float) -> float:
    """The plant gives only so much an hour, so a sprint is all battery (3.2.4)."""
    drain = battery_drain(book, speed_kt)
    beyond_plant = drain - book.cell("battery", "aip", "value")
    hours = (battery + aip) / drain
    return min(hours, battery / beyond_plant) if beyond_plant > 0 else hours


def collision_modifier(hulls: list[Size], ramming: int, target_stopped: bool) -> int:
    """Added to a D6, on which 6 or more collides (3.6.1)."""
    by_size = sum({"large": 1, "medium": 0}.get(hull, -1) for hull in hulls)
    return by_size + 2 * ramming + (3 if ramming and target_stopped else 0)


def collision_damage(book: Book, other_dp: int, d6: int, closing_kt: float, halved: bool) -> int:
    """What a ship takes from one of `other_dp` (3.6.2)."""
    damage = half_up(other_dp * (book.cell("collision", d6, "%") + closing_kt) / 100)
    return half_up(damage / 2) if halved else damage


def in_arc(book: Book, arcs: str, relative_deg: float) -> bool:
    """Whether a mount bears on something so far clockwise from the bow (6.2.1)."""
    for arc in arcs.split("&"):
        start, end = book.cell("arcs", arc, "from"), book.cell("arcs", arc, "to")
        if (relative_deg - start) % 360 <= ((end - start) % 360 or 360):
            return True
    return False
