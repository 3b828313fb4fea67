"""Reporting from within a step, at the moment that the step has reached."""

from collections.abc import Sequence
from typing import Any, Protocol

from game.core.common.text import without_figures
from game.core.geo.sphere import Point
from game.core.knowledge.events import Event, EventKind, Fire, Workings
from game.core.turns.turn import Task, Turn
from game.core.view import name_of


class HasId(Protocol):
    @property
    def id(self) -> str: ...


class Reporter:
    """The base of a ruleset's `StepContext`, which sets `turn` and keeps `now_s` current."""

    turn: Turn
    now_s: int

    def point_of(self, unit: Any) -> Point | None:
        """Where a unit's reports are marked on the plot, unless they say otherwise."""
        return None

    def tell(
        self,
        unit: HasId,
        kind: EventKind,
        text: str,
        rule: str = "",
        workings: Workings | None = None,
        full_workings: Workings | None = None,
        *,
        track: str = "",
        point: Point | None = None,
        time_s: int | None = None,
        fire: Fire | None = None,
        found: bool = False,
    ) -> None:
        """Tell a unit's commander. `full_workings` is for the umpire and the debrief alone."""
        self.turn.tell(
            unit.id,
            kind,
            text,
            rule=rule,
            workings=workings,
            full_workings=full_workings,
            track=track,
            point=point or self.point_of(unit),
            time_s=self.now_s if time_s is None else time_s,
            fire=fire,
            found=found,
        )

    def fail(
        self, unit: HasId, text: str, rule: str, *, track: str = "", instead: Sequence[str] = ()
    ) -> None:
        """Say why an order was not carried out, and what the unit might be told `instead`."""
        answers = [f"{name_of(unit.id)}: {order}" for order in instead]
        self.turn.fail(unit.id, text, rule=rule, track=track, answers=answers, time_s=self.now_s)

    def hold_up(
        self,
        unit: HasId,
        task: Task,
        text: str,
        rule: str,
        *,
        track: str = "",
        instead: Sequence[str] = (),
    ) -> None:
        """Say once why a task that stays in force is not being carried out."""
        if task.is_news(without_figures(text)):
            orders = (*instead, f"cancel {task.standing.order.number}")
            event = Event(
                time_s=self.now_s,
                kind=EventKind.REFUSED,
                text=text,
                rule=rule,
                unit=name_of(unit.id),
                track=track,
                answers=[f"{name_of(unit.id)}: {order}" for order in orders],
                held_up=task.standing.order.number,
            )
            self.turn.deliver(self.turn.audience(unit.id), event)

    def record(
        self,
        text: str,
        rule: str,
        workings: Workings | None = None,
        *,
        kind: EventKind = EventKind.NOTE,
        point: Point | None = None,
    ) -> None:
        """Note what really happened, for the umpire and the debrief alone."""
        self.turn.record(
            text, kind=kind, rule=rule, workings=workings, point=point, time_s=self.now_s
        )
