"""What a view carries for the staff beyond the core's own fields."""

from functools import cached_property

from game.core.common.model import Frozen
from game.core.geo.sphere import Point
from game.core.knowledge.contacts import UnitState
from game.core.orders.model import HELM, Command, Position, Standing
from game.core.view import Unit, View
from game.rulesets.upscope.book.hexes import Hex
from game.rulesets.upscope.formulas.theatre import Theatre
from game.rulesets.upscope.setup import Scene
from game.rulesets.upscope.state import LogEntry, Vessel
from game.rulesets.upscope.tactics import commands
from game.rulesets.upscope.tactics.bridge import Bridge, enemies_of
from game.rulesets.upscope.tactics.fleet import Fleet

LOG = "log"
"""Kept apart from the other facts, which every order's check reads."""


class SideFacts(Frozen):
    scene: Scene
    turn: int
    setting_up: bool
    alarm: bool
    may_fire: bool
    survivors: list[Hex]
    roster: list[str]
    senior: str
    """The boat that orders false contacts."""


def of_unit(unit: Unit) -> Vessel:
    return Vessel.model_validate(unit.facts["vessel"])


def of_side(view: View) -> SideFacts:
    return SideFacts.model_validate({k: v for k, v in view.picture.facts.items() if k != LOG})


def log_of(view: View) -> list[LogEntry]:
    entries = view.picture.facts.get(LOG, [])
    assert isinstance(entries, list)
    return [LogEntry.model_validate(entry) for entry in entries]


class Forecast:
    """A side's own vessels, rebuilt from its view as they will stand once its orders are given."""

    def __init__(self, theatre: Theatre, view: View) -> None:
        self.theatre, self.view = theatre, view
        self.facts = of_side(view)
        self.turn = self.facts.turn
        self.enemies = enemies_of(theatre, view.contacts, view.time_s)
        own = [of_unit(u) for u in view.units if u.takes_orders]
        self.vessels = {vessel.name: vessel for vessel in own}
        self._tasks: dict[str, Standing] = {}
        for standing in view.desk.standing:
            order = standing.order
            stage = order.stages[standing.stage]
            if order.when or (stage.at_s or 0) > view.time_s or order.unit not in self.vessels:
                continue
            vessel = self.vessels[order.unit]
            for command in stage.commands if standing.begun_s is None else ():
                commands.apply(theatre, own, vessel, command)
                if command.subject == HELM and vessel.keeps_station:
                    self._tasks = {
                        name: task
                        for name, task in self._tasks.items()
                        if not self.vessels[name].keeps_station
                        or any(
                            commands.is_same(one, command)
                            for one in task.order.stages[task.stage].commands
                        )
                    }
            if stage.task and not standing.done:
                self._tasks[order.unit] = standing

    def locate(self, position: Position) -> Point | None:
        if position.track:
            fix = contact.fix if (contact := self.view.contact(position.track)) else None
            origin, course_deg = (fix.point, fix.course_deg) if fix else (None, None)
        elif position.unit:
            unit = self.view.unit(position.unit)
            origin, course_deg = (unit.point, unit.course_deg) if unit else (None, None)
        else:
            return position.point
        return None if origin is None else position.placed(self.view.space, origin, course_deg)

    def bridge(self, name: str, task: Command | None = None) -> Bridge:
        """With `task` in place of its own, if given."""
        standing = self._tasks.get(name)
        vessel = self.vessels[name].model_copy()
        commands.bring_on(self.theatre, vessel, self.turn)
        return Bridge(
            theatre=self.theatre,
            turn=self.turn,
            vessel=vessel,
            enemies=self.enemies,
            locate=self.locate,
            task=task or (standing.order.stages[standing.stage].task if standing else None),
            waypoints_passed=int(standing.memo.get("passed", 0)) if standing and not task else 0,
            survivors=self.facts.survivors,
            alarm=self.facts.alarm,
            rank=self.facts.roster.index(name),
        )

    def fleet_with(self, name: str = "", task: Command | None = None) -> Fleet:
        bridges = [self.bridge(one, task if one == name else None) for one in self.vessels]
        return Fleet([bridge for bridge in bridges if bridge.vessel.state == UnitState.ACTIVE])

    @cached_property
    def fleet(self) -> Fleet:
        return self.fleet_with()
