"""What an engine may do while a turn runs: observe, report, and follow its units' tasks.

`who` is always a unit id or a side. A unit stands for the viewpoint that commands it, so an engine
never needs to know about captains. What the core keeps for itself is in `CoreTurn`.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from game.core.common.clock import Clock
from game.core.common.dice import Dice
from game.core.geo.spaces import Space
from game.core.geo.sphere import Point
from game.core.knowledge.contacts import Contact
from game.core.knowledge.events import Event, EventKind, Fire, Logged, Workings
from game.core.knowledge.tracks import Observation, TrackFile
from game.core.orders.model import HELM, Command, OrderBook, Position, Standing
from game.core.scenario import Scenario
from game.core.tactics.standing import USUAL, Tactics
from game.core.turns.rulings import PHANTOMS
from game.core.turns.state import State
from game.core.view import Unit, name_of, side_of, unit_id


@dataclass(frozen=True)
class Task:
    command: Command
    standing: Standing

    @property
    def memo(self) -> dict[str, float]:
        """The engine's notes on progress. Empty when the task begins, and saved with the game."""
        return self.standing.memo

    def is_news(self, hindrance: str) -> bool:
        """Whether this hindrance has yet to be reported. Ask whenever the task is held up."""
        key = f"held up: {hindrance}"
        told, self.memo[key] = key in self.memo, 1
        return not told

    def goes_on(self) -> None:
        """It is held up no longer, so the next hindrance is news again."""
        for key in [key for key in self.memo if key.startswith("held up: ")]:
            del self.memo[key]


class Turn(ABC):
    def __init__(self, scenario: Scenario, state: State, dice: Dice, space: Space) -> None:
        self.scenario = scenario
        self.dice = dice
        self.space = space
        self.clock = Clock(start=scenario.start)
        self.step_s = scenario.step_s
        self.log: list[Logged] = []
        self._state = state
        self._alarm_s: int | None = None

    @property
    def time_s(self) -> int:
        """The start of the current step; or, within `sound_alarms`, that moment."""
        return self._state.time_s if self._alarm_s is None else self._alarm_s

    # Viewpoints

    @property
    def viewpoints(self) -> list[str]:
        return [one for one in self._state.posts if not one.endswith(PHANTOMS)]

    def viewpoint(self, who: str) -> str:
        """An aircraft or weapon with no captain of its own belongs to its parent's."""
        if "/" not in who:
            return who
        captains, side = self._state.captains, side_of(who)
        if self.is_phantom(who):
            return side + PHANTOMS
        visited: list[str] = []
        while captains and who not in captains and who not in visited:
            visited.append(who)
            if (unit := self.unit(who)) and unit.parent:
                who = unit_id(side, unit.parent)
        return captains.get(who, side)

    def audience(self, who: str) -> list[str]:
        if "/" in who or ":" in who:
            return [self.viewpoint(who)]
        return [viewpoint for viewpoint in self.viewpoints if side_of(viewpoint) == who]

    def is_phantom(self, unit: str) -> bool:
        """A false contact: its enemies meet it as any unit, but it helps and harms nobody."""
        return unit in self._state.rulings.phantoms

    @abstractmethod
    def unit(self, unit: str) -> Unit | None:
        """As its own side knows it."""

    def track_file(self, who: str) -> TrackFile:
        return self._state.posts[self.viewpoint(who)].tracks

    def order_book(self, who: str) -> OrderBook:
        return self._state.posts[self.viewpoint(who)].desk

    # Knowledge

    @abstractmethod
    def observe(self, observations: Iterable[Observation]) -> None:
        """File everything seen at one moment, in one call.

        New, regained, identified and lost contacts become events by themselves.
        """

    def contacts(self, who: str) -> list[Contact]:
        return self.track_file(who).contacts

    def contact(self, who: str, track: str) -> Contact | None:
        """None if it was dropped. A merged track is found by either number."""
        return self.track_file(who).contact(track)

    def subject_of(self, who: str, track: str) -> str:
        """What a track really is. Empty for a false or forgotten one."""
        contact = self.contact(who, track)
        return self.track_file(who).ties[contact.track].subject if contact else ""

    def track_of(self, who: str, subject: str) -> Contact | None:
        """The best held track of a real thing. Showing its number says that it is that thing."""
        file = self.track_file(who)
        held = [c for c in file.contacts if c.held and file.ties[c.track].subject == subject]
        return max(held, key=lambda c: (c.last.point is not None, c.last.time_s), default=None)

    def loss_is_secret(self, subject: str) -> bool:
        """Whether a lost unit must count as still in play, lest the game's end tell of it."""
        return self.scenario.hides_losses and subject not in self._state.seen_lost

    def forget(self, who: str, track: str) -> None:
        """Take a track off the plot, as when a missile is seen to fall."""
        file = self.track_file(who)
        if contact := file.contact(track):
            file.drop(contact)

    def locate(self, who: str, position: Position) -> Point | None:
        """Where a position is now, as far as `who` knows. Use it for `point` slots too."""
        if position.track:
            fix = contact.fix if (contact := self.contact(who, position.track)) else None
            origin, course_deg = (fix.point, fix.course_deg) if fix else (None, None)
        elif position.unit:
            unit = self.unit(unit_id(side_of(who), position.unit))
            origin, course_deg = (unit.point, unit.course_deg) if unit else (None, None)
        else:
            return position.point
        return None if origin is None else position.placed(self.space, origin, course_deg)

    # Events

    def tell(
        self,
        who: str,
        kind: EventKind,
        text: str,
        *,
        rule: str = "",
        workings: Workings | None = None,
        full_workings: Workings | None = None,
        track: str = "",
        point: Point | None = None,
        time_s: int | None = None,
        fire: Fire | None = None,
        found: bool = False,
    ) -> None:
        """Report to one unit's commander, or to a whole side.

        `workings` holds only what they may know; `full_workings` is for the umpire and the debrief.
        """
        event = Event(
            time_s=self.time_s if time_s is None else time_s,
            kind=kind,
            text=text,
            rule=rule,
            workings=workings,
            unit=name_of(who),
            track=track,
            point=point,
            fire=fire,
            found=found,
        )
        self.deliver(self.audience(who), event, full_workings)

    def fail(
        self,
        unit: str,
        text: str,
        *,
        rule: str = "",
        track: str = "",
        answers: Sequence[str] = (),
        time_s: int | None = None,
    ) -> None:
        """Say why an order was not carried out. Of the `answers`, those that can be given are."""
        event = Event(
            time_s=self.time_s if time_s is None else time_s,
            kind=EventKind.REFUSED,
            text=text,
            rule=rule,
            unit=name_of(unit),
            track=track,
            answers=list(answers),
        )
        self.deliver(self.audience(unit), event)

    def announce(self, text: str, *, rule: str = "", time_s: int | None = None) -> None:
        """Tell every side and the public channel."""
        at_s = self.time_s if time_s is None else time_s
        event = Event(time_s=at_s, kind=EventKind.NOTE, text=text, rule=rule)
        self.deliver(self.viewpoints, event, public=True)

    def record(
        self,
        text: str,
        *,
        kind: EventKind = EventKind.NOTE,
        rule: str = "",
        workings: Workings | None = None,
        point: Point | None = None,
        time_s: int | None = None,
    ) -> None:
        """Note what really happened, for the umpire and the debrief alone."""
        at_s = self.time_s if time_s is None else time_s
        event = Event(time_s=at_s, kind=kind, text=text, rule=rule, workings=workings, point=point)
        self.deliver([], event)

    @abstractmethod
    def deliver(
        self,
        audience: list[str],
        event: Event,
        full_workings: Workings | None = None,
        public: bool = False,
    ) -> None:
        """Log an event, and put it in these viewpoints' reports."""

    def used(self, name: str) -> None:
        """Count a weapon or sensor at work, so that simulations can find dead rules."""
        self._state.used[name] = self._state.used.get(name, 0) + 1

    # Orders

    @abstractmethod
    def orders_of(self, viewpoint: str, name: str) -> list[Standing]:
        """A unit's orders in force."""

    def tactics(self, unit: str) -> Tactics:
        return self.order_book(unit).tactics.get(name_of(unit), USUAL)

    def tasks(self, unit: str) -> list[Task]:
        return [
            Task(command, standing)
            for standing in self.orders_of(self.viewpoint(unit), name_of(unit))
            if standing.running
            for command in standing.order.stages[standing.stage].commands
            if command.task
        ]

    def task(self, unit: str, subject: str = HELM) -> Task | None:
        """What the unit is doing now. Ask every step: a task may end or change between them."""
        return next((task for task in self.tasks(unit) if task.command.subject == subject), None)

    def finish(self, unit: str, text: str, subject: str = HELM, time_s: int | None = None) -> None:
        """The task is done, and the order moves on. Only its last stage wakes the player."""
        if task := self.task(unit, subject):
            task.standing.done = True
            last = task.standing.stage == len(task.standing.order.stages) - 1
            self.tell(unit, EventKind.TASK if last else EventKind.NOTE, text, time_s=time_s)

    def cancel_task(
        self,
        unit: str,
        text: str = "",
        subject: str = HELM,
        answers: Sequence[str] = (),
        time_s: int | None = None,
    ) -> None:
        """The task cannot go on, and `text` says why. Its later stages are dropped with it."""
        if task := self.task(unit, subject):
            self.order_book(unit).remove(task.standing)
            if text:
                event = Event(
                    time_s=self.time_s if time_s is None else time_s,
                    kind=EventKind.TASK,
                    text=text,
                    unit=name_of(unit),
                    answers=list(answers),
                    abandoned=True,
                )
                self.deliver(self.audience(unit), event)

    @abstractmethod
    def check_conditions(self) -> None:
        """Let conditional orders act now. The core does this after every step anyway."""

    @abstractmethod
    def sound_alarms(self, time_s: int) -> None:
        """Let `incoming` and a detected missile or torpedo, and nothing else, act in mid-step.

        Each viewpoint acts on its own news alone. Call it whenever there may be some, so that
        the moment says nothing of anyone else's. The engine's `obey` may be called.
        """

    @abstractmethod
    def lull(self) -> None:
        """Every side knows that the next step will be quiet, as a night is.

        A turn that waits for something to decide is then not ended by its length alone.
        """

    @abstractmethod
    def stop(self, time_passed: bool = True) -> None:
        """End the turn after this step, at any pace, for a reason that all sides may know.

        A secret set-up turn passes no time.
        """
