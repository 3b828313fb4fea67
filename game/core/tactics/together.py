"""What each unit is really told when a whole formation, or `all`, is given one order."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from game.core.common.text import listing
from game.core.knowledge.contacts import Domain, UnitState
from game.core.knowledge.groups import FormationKind
from game.core.orders.model import Order, Stage
from game.core.tactics.formations import guides_of, station_on
from game.core.view import Unit, View

_STEERING = (
    "course",
    "speed",
    "stop",
    "zigzag",
    "turn",
    "steady",
    "goto",
    "patrol",
    "stay",
    "hold",
)
_PASSAGES = ("goto", "patrol")
WIDEST_FORMATION_NM = 25


class Left(Enum):
    """Why a unit is not given the order."""

    ON_STATION = auto()
    FLYING = auto()


@dataclass(frozen=True)
class Company:
    """The units to which one line is addressed, as they were before it."""

    view: View
    names: Collection[str]
    everyone: bool

    def share(self, unit: Unit, order: Order) -> Order | Left:
        """Steering is for the guide, so that the rest keep their stations."""
        if len(self.names) < 2:
            return order
        order = self._own_sector(unit, order)
        if not _steers(order):
            return order
        if unit.domain == Domain.AIR:
            return Left.FLYING if self.everyone and self._has_a_formation() else order
        if self._follows(unit, order):
            return Left.ON_STATION
        guide = self._guide_for_passage(unit, order)
        if guide is None:
            return order
        station = station_on(guide, unit, self.view.space)
        return order.model_copy(update={"stages": [Stage(commands=[station])]})

    def note(self, unit: Unit, order: Order) -> str:
        """For the guide's receipt."""
        guides = self._guides if len(self.names) > 1 else {}
        followers = [
            other
            for other in self.view.commandable
            if guides.get(other.name) == unit.name and other.name in self.names
            if other.domain != Domain.AIR and self._follows(other, order)
        ]
        if not followers or not _steers(order):
            return ""
        speed_kt = max(command.number("speed") for command in order.commands)
        if any(command.word("pace") == "full" for command in order.commands):
            speed_kt = unit.top_kt or 0
        slow = [
            f"{o.name} ({o.top_kt:.0f} kt)" for o in followers if o.top_kt and o.top_kt < speed_kt
        ]
        if slow:
            return f"{listing(slow)} cannot keep up."
        who = listing([one.name for one in followers]) if len(followers) < 3 else "The rest"
        return f"{who} {'keeps' if len(followers) == 1 else 'keep'} station on her."

    @cached_property
    def _guides(self) -> dict[str, str]:
        return guides_of(self.view.commandable, self.view.desk)

    def _follows(self, unit: Unit, order: Order) -> bool:
        if self._guides.get(unit.name) not in self.names:
            return False
        if not unit.guide:
            return True
        # Where the rules bind them together, each keeps its own speed setting, and each ship
        # of a convoy has the route, in case the guide is sunk.
        return not unit.merchant and any(command.verb != "speed" for command in order.commands)

    def _has_a_formation(self) -> bool:
        return any(one.kind is not FormationKind.FLIGHT for one in self.view.formations)

    def _guide_for_passage(self, unit: Unit, order: Order) -> Unit | None:
        """Ships that all made for one point would end in a heap."""
        formation, space, first = (
            self.view.formation_of(unit.name),
            self.view.space,
            order.stages[0],
        )
        now = order.when is None and first.at_s is None
        if space.kind != "sea" or not (formation and now and first.task):
            return None
        guide = self.view.unit(formation.guide)
        if first.task.verb not in _PASSAGES or guide is None or guide.name not in self.names:
            return None
        alike = guide.name != unit.name and guide.domain == unit.domain == Domain.SURFACE
        if not (
            alike and guide.state == unit.state == UnitState.ACTIVE and guide.point and unit.point
        ):
            return None
        return guide if space.distance(guide.point, unit.point) <= WIDEST_FORMATION_NM else None

    def _own_sector(self, unit: Unit, order: Order) -> Order:
        """Each of a group takes one slice of a sector search."""
        alike = [
            other.name
            for other in self.view.commandable
            if other.name in self.names and other.domain == unit.domain
        ]
        for place, stage in enumerate(order.stages):
            commands = list(stage.commands)
            for number, command in enumerate(commands):
                if command.verb == "sector" and len(alike) > 1:
                    left = command.number("left")
                    width = ((command.number("right") - left) % 360 or 360) / len(alike)
                    left += width * alike.index(unit.name)
                    edges = {"left": left % 360, "right": (left + width) % 360}
                    text = f"{command.text}, taking {left % 360:03.0f}° to {edges['right']:03.0f}°"
                    changes = {"args": command.args | edges, "text": text}
                    commands[number] = command.model_copy(update=changes)
                    order = order.with_commands(place, commands)
        return order


def _steers(order: Order) -> bool:
    return all(
        command.verb in _STEERING and (command.verb != "hold" or command.subject != "hold")
        for command in order.commands
        if command.verb != "repeat"
    )
