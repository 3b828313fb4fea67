"""The set-up turn's report and opening orders, and the choices with which a file is tried."""

from collections.abc import Iterator, Mapping, Sequence

from game.core.common.text import listing
from game.core.forces.deploying import Forces
from game.core.forces.file import SecretForce
from game.core.forces.placing import berth
from game.core.geo.spaces import Space
from game.core.geo.sphere import Point
from game.core.knowledge.events import EventKind
from game.core.knowledge.forces import ForceList, Pick, Selection
from game.core.turns.turn import Turn
from game.core.view import View


def report(
    turn: Turn, side: str, force_list: ForceList, chosen: Selection, picks: Sequence[Pick]
) -> None:
    def tell(text: str, names: list[str]) -> None:
        units = [f"{name} ({force_list.offer_of(name).label})" for name in names]
        if units:
            turn.tell(side, EventKind.NOTE, text.format(listing(units)))

    own, whole = {one.name: one for one in chosen.picks}, {one.name: one for one in picks}
    tell("You chose {}.", [name for name in own if name in whole])
    tell("There were not the points for {}.", [name for name in own if name not in whole])
    tell("Your staff chose {}.", [name for name in whole if name not in own])
    if placed := [name for name in own if name in whole and own[name] != whole[name]]:
        turn.tell(side, EventKind.NOTE, f"Your staff placed {listing(placed)}.")


def opening_orders(force: SecretForce, picks: Sequence[Pick], view: View) -> str:
    """A ship that has joined another's force is no unit, and takes none."""
    lines = []
    for pick in picks:
        listed = force.listed(pick.name)
        names = [pick.name, *(f"{pick.name} {number + 1}" for number in range(listed.count))]
        if who := ", ".join(name for name in names if view.unit(name)):
            lines += [f"{who}: {line}" for line in listed.orders.splitlines() if line.strip()]
    return "\n".join(lines)


def trials(lists: Mapping[str, ForceList], space: Space) -> Iterator[Forces]:
    """The first line of every list, the second and so on; then everything, whatever it costs."""
    for number in range(max(len(one.offers) for one in lists.values())):
        yield {
            side: _placed(one, one.offers[number % len(one.offers)].names[:1], number, space)
            for side, one in lists.items()
        }
    yield {side: _placed(one, one.names, 0, space) for side, one in lists.items()}


def _placed(force_list: ForceList, names: list[str], number: int, space: Space) -> list[Pick]:
    picks: list[Pick] = []
    for name in names:
        point: Point | None = None
        if areas := force_list.areas_of(force_list.offer_of(name)):
            area = areas[number % len(areas)]
            point = berth(space, area, area.centre, [one.point for one in picks if one.point])
        picks.append(Pick(name=name, point=point))
    return picks
