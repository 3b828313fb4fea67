"""Works out a side's formations, flights and convoys from its units and its orders."""

import re
from collections.abc import Sequence

from game.core.common.text import squash
from game.core.geo.spaces import Space, say_distance
from game.core.knowledge.contacts import Domain
from game.core.knowledge.grouping import clusters, degrees_apart
from game.core.knowledge.groups import Formation, FormationKind
from game.core.orders.model import HELM, Command, OrderBook, Position
from game.core.view import Unit

# House values.
COMPANY = {"sea": 10.0, "hex": 8.0, "zones": 0.0}
"""The widest gap between ships that sail together, in the unit of each kind of map."""
SAME_COURSE_DEG = 10
_NUMBERED = re.compile(r"(.*[^\W\d]) \d+")


def formations(units: Sequence[Unit], order_book: OrderBook, space: Space) -> list[Formation]:
    """Named groups come first, then station-keeping, numbered sisters and ships in company."""
    free = {unit.name: unit for unit in units if unit.takes_orders and unit.in_play}
    guides = guides_of(list(free.values()), order_book)
    taken = {squash(name) for name in (*order_book.groups, *(unit.name for unit in units))}
    found: list[Formation] = []

    def form(names: Sequence[str], name: str = "", stem: str = "") -> None:
        members = [free[one] for one in names if one in free]
        if len(members) < 2 or len({unit.domain == Domain.AIR for unit in members}) > 1:
            return
        guide, kind = _guide(members, guides), _kind(members)
        if not name:
            noun = "group" if kind is FormationKind.FORMATION else kind.value
            noun = "group" if noun in guide.name.lower() else noun
            choices = [*_plurals(stem, noun), f"{guide.name} {noun}"]
            name = next((one for one in choices if squash(one) not in taken), "")
        if name:
            taken.add(squash(name))
            names = [free.pop(unit.name).name for unit in members]
            found.append(
                Formation(name=name, side=guide.side, kind=kind, members=names, guide=guide.name)
            )

    # The latest `group` order wins a unit that two of them name.
    for name, names in reversed(order_book.groups.items()):
        form(names, name)
    found.reverse()
    ships = [name for name, unit in free.items() if unit.domain != Domain.AIR]
    for guide in dict.fromkeys(guides.values()):
        form([name for name in ships if guides.get(name, name) == guide])
    sisters: dict[tuple[str, str, str], list[str]] = {}
    for unit in free.values():
        if (numbered := _NUMBERED.fullmatch(unit.name)) and unit.domain in (
            Domain.AIR,
            Domain.SURFACE,
        ):
            sisters.setdefault((numbered[1], unit.domain, unit.parent), []).append(unit.name)
    for (stem, _, _), names in sisters.items():
        form(names, stem=stem)
    afloat = [unit for unit in free.values() if unit.domain == Domain.SURFACE and unit.speed_kt]
    for company in clusters(afloat, lambda one, other: _in_company(one, other, space)):
        form([unit.name for unit in company])
    return found


def guides_of(units: Sequence[Unit], order_book: OrderBook) -> dict[str, str]:
    """For each unit that keeps station, the one that it follows in the end."""
    follows = {unit.name: unit.guide for unit in units if unit.guide}
    for standing in order_book.standing:
        order = standing.order
        task = order.stages[standing.stage].task
        if task and order.when is None and (guide := guide_in(task)):
            follows[order.unit] = guide
    present = {unit.name for unit in units}
    guides = {}
    for name in follows:
        chain = [name]
        while (ahead := follows.get(chain[-1])) in present and ahead not in chain:
            chain.append(ahead)
        if len(chain) > 1:
            guides[name] = chain[-1]
    return guides


def guide_in(command: Command) -> str:
    """The own unit on which a task keeps station, if any."""
    if command.verb != "station":
        return command.word("guide") if command.verb in ("screen", "escort") else ""
    return next((at.unit for at in command.args.values() if isinstance(at, Position)), "")


def station_on(guide: Unit, ship: Unit, space: Space) -> Command:
    """The order to keep the bearing and distance from the guide that a ship has now."""
    assert guide.point and ship.point
    bearing_deg = round(space.bearing(guide.point, ship.point)) % 360
    distance = round(space.distance(guide.point, ship.point), 1)
    label = f"{say_distance(space, distance)} {bearing_deg:03} from {guide.name}"
    where = Position(
        label=label, point=ship.point, unit=guide.name, bearing_deg=bearing_deg, distance=distance
    )
    text = f"keep station {label}"
    return Command(verb="station", args={"where": where}, text=text, subject=HELM, task=True)


def _guide(members: Sequence[Unit], guides: dict[str, str]) -> Unit:
    followed = [guides.get(unit.name) for unit in members]
    return max(
        members, key=lambda unit: (unit.point is not None, followed.count(unit.name), unit.merchant)
    )


def _kind(members: Sequence[Unit]) -> FormationKind:
    if members[0].domain == Domain.AIR:
        return FormationKind.FLIGHT
    merchants = sum(unit.merchant for unit in members)
    return FormationKind.CONVOY if merchants * 3 >= len(members) else FormationKind.FORMATION


def _plurals(stem: str, noun: str) -> list[str]:
    """`Dogs`, or `Victory flight` where an s would not do."""
    regular = not stem.endswith(("s", "x", "y", "ch", "sh"))
    return [f"{stem}s"] * regular + [f"{stem} {noun}"] if stem else []


def _in_company(one: Unit, other: Unit, space: Space) -> bool:
    if one.point is None or other.point is None or space.kind == "zones":
        return False
    return (
        degrees_apart(one.course_deg or 0, other.course_deg or 0) <= SAME_COURSE_DEG
        and space.distance(one.point, other.point) <= COMPANY[space.kind]
    )
