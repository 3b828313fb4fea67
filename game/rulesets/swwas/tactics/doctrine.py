"""How an order changes a doctrine, what it lets aircraft do, and how it reads in a report."""

from game.core.common.text import listing
from game.core.knowledge.contacts import Contact, Domain
from game.core.orders.model import Command
from game.core.rules.modifiers import half_up
from game.rulesets.swwas.book import Book
from game.rulesets.swwas.formulas.theatre import TURN_S
from game.rulesets.swwas.formulas.words import YARDS_A_HEX
from game.rulesets.swwas.state import BattleOrders, Doctrine

TOP_SPEED = 4
LONGEST_RANGE = 7
_YARDS = {"yards": 1, "miles": 2025, "km": 1094}


def speed_ordered(book: Book, command: Command) -> float:
    return speed_class(book, command.number("speed", TOP_SPEED))


def speed_class(book: Book, figure: float) -> float:
    """Up to 4 is zones a turn; more is knots."""
    return max(0.5, round(figure * 2) / 2 if figure <= TOP_SPEED else book.speed_of(figure))


def adopt(doctrine: Doctrine, command: Command) -> bool:
    """False if it is not a doctrine order."""
    steps = 0 if command.has("off") else command.whole("steps") or None
    match command.verb:
        case "search":
            sector = command.number("left"), command.number("right")
            doctrine.search_steps, doctrine.sector = steps, sector if command.has("left") else None
        case "shadow":
            doctrine.shadow = command.word("state") == "on"
        case "cap":
            doctrine.cap_steps, doctrine.cap_over = steps, command.word("over")
        case "asw":
            doctrine.asw_steps = 1 if steps is None else steps
            doctrine.asw_over = command.word("over")
        case "strikes":
            doctrine.strike_at = command.word("what", "none")
            doctrine.strike_zones = command.whole("range") if command.has("range") else None
        case "altitude":
            doctrine.high = command.word("height") == "high"
        case "flying":
            doctrine.flying = command.word("risk")
        case "battle":
            doctrine.stance = command.word("stance")
            doctrine.range_hexes = command.whole("hexes") if command.has("hexes") else None
        case "target":
            doctrine.priority = command.word("kind")
        case "torpedoes":
            held = command.word("policy") == "hold"
            doctrine.torpedo_hexes = None if held else command.whole("hexes", 2)
        case "smoke":
            doctrine.smoke = command.word("state") == "on"
        case "break":
            doctrine.break_off_pct = command.whole("damage")
        case "cripples":
            doctrine.detach_cripples = command.word("policy") == "detach"
        case _:
            return False
    return True


def amended(orders: BattleOrders, command: Command) -> BattleOrders:
    """After a battle order, or a change of doctrine that overrules one (10.8)."""
    changes: dict[str, object] = {}
    match command.verb:
        case "range":
            changes = {"range_hexes": range_ordered(command), "break_off": False}
        case "concentrate":
            changes = {"target": command.word("foe")}
        case "torpedo_attack":
            changes = {"torpedo_attack": True}
        case "smoke_screen":
            changes = {"smoke_screen": True}
        case "disengage":
            changes = {"break_off": True, "range_hexes": None}
        case "battle":
            changes = {"break_off": False, "range_hexes": None}
        case "target":
            changes = {"target": ""}
        case "torpedoes" if command.word("policy") == "hold":
            changes = {"torpedo_attack": False}
        case "smoke" if command.word("state") == "off":
            changes = {"smoke_screen": False}
    return orders.model_copy(update=changes)


def range_ordered(command: Command) -> int:
    """In hexes. A ship told to fight further off than she can see or shoot keeps at that limit."""
    if yards := sum(command.number(unit) * each for unit, each in _YARDS.items()):
        return min(LONGEST_RANGE, max(1, half_up(yards / YARDS_A_HEX)))
    return {"close": 1, "long": LONGEST_RANGE}.get(command.word("band"), command.whole("hexes"))


def battle_orders_said(orders: BattleOrders) -> list[str]:
    phrases = {
        f"range {orders.range_hexes}": orders.range_hexes is not None,
        f"concentrate on {orders.target}": bool(orders.target),
        "torpedo attack": orders.torpedo_attack,
        "make smoke": orders.smoke_screen,
        "break off": orders.break_off,
    }
    said = listing([phrase for phrase, given in phrases.items() if given])
    return [f"in the next action: {said}"] * bool(said)


def departures(doctrine: Doctrine) -> list[str]:
    """Only what differs from the defaults, to keep a report short."""
    usual = Doctrine()
    at = "" if doctrine.range_hexes is None else f" at {doctrine.range_hexes} hexes"
    held = doctrine.torpedo_hexes is None
    phrases = {
        f"battle {doctrine.stance}{at}": doctrine.stance != usual.stance or bool(at),
        f"target {doctrine.priority}": doctrine.priority not in ("nearest", "biggest"),
        "torpedoes held": held,
        f"torpedoes at {doctrine.torpedo_hexes}": not held and doctrine.torpedo_hexes != 2,
        "no smoke": not doctrine.smoke,
        f"breaks off at {doctrine.break_off_pct}%": doctrine.break_off_pct != usual.break_off_pct,
        f"flying {doctrine.flying}": doctrine.flying != usual.flying,
        "bombs from high": doctrine.high,
        "no shadowing": not doctrine.shadow,
    }
    return [phrase for phrase, differs in phrases.items() if differs]


def can_be_struck(contact: Contact, time_s: int) -> bool:
    """It must have been sighted this turn or last."""
    seen = contact.last
    fresh = seen.time_s // TURN_S >= time_s // TURN_S - 1
    return (
        fresh and seen.point is not None and seen.domain != Domain.SUBMARINE and not seen.destroyed
    )


def in_sector(sector: tuple[float, float] | None, bearing: float) -> bool:
    return sector is None or (bearing - sector[0]) % 360 <= ((sector[1] - sector[0]) % 360 or 360)
