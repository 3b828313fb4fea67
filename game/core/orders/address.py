"""Works out which units a line is for."""

from collections.abc import Sequence
from dataclasses import dataclass

from game.core.common.text import closest, shorten, squash, suggestion
from game.core.errors import Refusal
from game.core.orders import places
from game.core.orders.clauses import JOINING_WORDS
from game.core.orders.doubts import Misread
from game.core.orders.scan import Miss, Scan
from game.core.view import Unit, View

_JOINTS = (*JOINING_WORDS, "every", "once")


@dataclass(slots=True)
class Address:
    units: list[str]
    group: bool = False
    """An order need not apply to every member."""
    end: int = 0
    """The index of the token after it."""
    everyone: bool = False
    company: tuple[str, ...] = ()
    """All those addressed, where they are given the line one at a time."""


def read_address(line: str, view: View, openers: Sequence[str]) -> Address | None:
    """None if the line begins with an order. A name that fits nothing is refused, never guessed."""
    scan = Scan(line, view)
    name, colon_typed, _ = line.partition(":")
    if colon_typed and (unit := view.unit(name)) and _is_plainly(unit, scan):
        return Address([name], False, scan.skip(scan.texts.index(":"), ":", ","))
    readings = list(places.units(scan, 0))
    verb_end = max(scan.phrase(0, openers) or 0, scan.phrase(0, _JOINTS) or 0) or None
    own = [unit.name for unit in view.commandable]
    for end, units, _ in readings:
        spelt_out = (verb_end and scan.phrase(0, [*own, *places.groups(view)])) or 0
        # `speed 20` is an order even in a fleet with a Speedy.
        if scan.text(end) == ":" or verb_end is None or spelt_out > verb_end or end > verb_end + 1:
            everyone = bool(places.everyone(scan, 0))
            grouped = everyone or (
                len(units) > 1 and not all(_named(name, scan, end) for name in units)
            )
            if scan.text(end) == ":" or not _colon_follows(scan, end, openers):
                return Address(units, grouped, scan.skip(end, ":", ","), everyone)
    if verb_end:
        return None
    if scan.miss.reason:
        raise Refusal(scan.miss.reason)
    start = max(0, scan.miss.at) if readings else 0
    colon = next((n for n in range(start, len(scan)) if scan.text(n) == ":"), None)
    typed = scan.typed(start, colon or start + 1)
    names = [*own, *places.groups(view)]
    if colon is None and not closest(typed, names):
        scan.miss = Miss(start, names=list(openers))
        raise Misread(
            f"“{shorten(typed, 30)}” is neither one of your units nor an order.", scan=scan
        )
    reason = f"You have no unit or group “{shorten(typed, 30)}”.{suggestion(typed, names)}"
    raise Misread(reason, scan=Scan(line, view))


def _is_plainly(unit: Unit, scan: Scan) -> bool:
    """As menus write every line: one unit's name, to the letter, and a colon."""
    alone = unit.name not in places.groups(scan.view) and ":" in scan.texts
    return alone and unit.takes_orders and unit.in_play and scan.text(0) not in ("all", "everyone")


def _named(name: str, scan: Scan, end: int) -> bool:
    return squash(name)[:2] in squash(scan.typed(0, end)) and any(
        scan.text(n) in (",", "and") for n in range(end)
    )


def _colon_follows(scan: Scan, end: int, openers: Sequence[str]) -> bool:
    """`Ajax, Achiles: ...` has a bad name in it; `Ajax speed: 20` has not."""
    for at in range(end, len(scan)) if ":" in scan.texts else ():
        if scan.phrase(at, [*openers, *JOINING_WORDS]):
            return False
        if scan.text(at) == ":":
            return True
    return False
