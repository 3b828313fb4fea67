"""One game-turn in progress: what its stages share, and how they report."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from game.core.knowledge.contacts import Domain, UnitState
from game.core.knowledge.events import EventKind, Fire, Step, Workings
from game.core.rules.reporter import Reporter
from game.core.rules.rolls import Rolls
from game.core.turns.turn import Turn
from game.rulesets.upscope import formulas
from game.rulesets.upscope.book import hexes
from game.rulesets.upscope.book.hexes import Hex
from game.rulesets.upscope.formulas.paths import Leg
from game.rulesets.upscope.formulas.theatre import Theatre
from game.rulesets.upscope.state import Trace, TraceStyle, Vessel, World
from game.rulesets.upscope.tactics.bridge import Bridge, Move, enemies_of
from game.rulesets.upscope.tactics.fleet import Fleet

_IN_PLAIN_VIEW = ("lookout", "periscope", "radar")
_ECHO_TURNS = 3


@dataclass
class StepContext(Reporter):
    theatre: Theatre
    world: World
    turn: Turn
    options: Mapping[str, bool]
    moves: dict[str, Move] = field(default_factory=dict)
    legs: dict[str, list[Leg]] = field(default_factory=dict)
    """Of each vessel that is still afloat, as far as it stays on the map."""
    disturbed: list[Hex] = field(default_factory=list)
    lit: list[Hex] = field(default_factory=list)
    fought: list[str] = field(default_factory=list)
    sides_searched: dict[str, str] = field(default_factory=dict)
    sonar_values: dict[str, int] = field(default_factory=dict)
    """As each escort that searched would reckon hers."""
    now_s: int = 0
    """The end of the game-turn, once it is under way."""

    def __post_init__(self) -> None:
        self._rolls = Rolls(self.turn.dice, self.world.turn)

    def d6(self, purpose: str, *actors: str) -> int:
        """Keyed by turn, purpose and actors, so that no roll depends on an unseen vessel."""
        return self._rolls.die(6, purpose, *actors)

    def roll_damage(self, rating: int, *actors: str) -> tuple[int, list[Step]]:
        die = self.d6("damage", *actors)
        points = formulas.damage(self.theatre.book, rating, die)
        label = f"Damage at rating {rating} on a die of {die}"
        return points, [Step(label=label, value=str(points), rule="7.5")]

    def is_disturbed(self, place: Hex) -> bool:
        return any(hexes.distance(place, centre) <= 1 for centre in self.disturbed)

    def sight(self, target: Hex) -> int:
        return self.theatre.visual_range(self.world.turn, target in self.lit)

    def fleet(self, side: str) -> Fleet:
        """Each captain plans from his own plot."""
        world, turn = self.world, self.turn
        bridges = []
        for rank, vessel in enumerate(v for v in world.vessels if v.side == side):
            if vessel.state != UnitState.ACTIVE:
                continue
            task, tactics = turn.task(vessel.id), turn.tactics(vessel.id)
            stage = task.standing.order.stages[task.standing.stage] if task else None
            bridges.append(
                Bridge(
                    theatre=self.theatre,
                    turn=world.turn,
                    vessel=vessel,
                    enemies=enemies_of(
                        self.theatre, turn.contacts(vessel.id), turn.time_s, tactics
                    ),
                    locate=partial(turn.locate, vessel.id),
                    task=task.command if task else None,
                    repeats=bool(stage and (stage.for_s or stage.until)),
                    waypoints_passed=int(task.memo.get("passed", 0)) if task else 0,
                    survivors=[] if vessel.is_boat else world.survivors,
                    alarm=world.alarm,
                    rank=rank,
                    tactics=tactics,
                )
            )
        return Fleet(bridges)

    def tell_at(
        self,
        vessel: Vessel,
        kind: EventKind,
        text: str,
        rule: str,
        second: int | None,
        place: Hex | None = None,
        workings: Workings | None = None,
    ) -> None:
        """`second` counts from the start of the turn; None is its end."""
        point = None if place is None else self.theatre.board.point(place)
        time_s = None if second is None else self.turn.time_s + second
        self.tell(vessel, kind, text, rule, workings, point=point, time_s=time_s)

    def tell_shot(
        self,
        vessel: Vessel,
        target: Vessel,
        text: str,
        rule: str,
        second: int,
        place: Hex,
        workings: Workings | None,
        hits: int,
    ) -> None:
        """A result, which the target's track keeps if the firer knows it by name."""
        contact = self.turn.track_of(vessel.id, target.id)
        self.tell(
            vessel,
            EventKind.RESULT,
            text,
            rule,
            workings,
            track=contact.track if contact and self.track_on(vessel, target) else "",
            point=self.theatre.board.point(place),
            time_s=self.turn.time_s + second,
            fire=Fire(hits=hits),
        )

    def trace(self, vessel: Vessel, style: TraceStyle, places: Sequence[Hex], label: str) -> None:
        viewpoint = self.turn.viewpoint(vessel.id)
        self.world.traces.append(
            Trace(
                viewpoint=viewpoint,
                turn=self.world.turn,
                style=style,
                hexes=list(places),
                label=label,
            )
        )

    def nearest_each(self, vessels: Iterable[Vessel], place: Hex) -> list[Vessel]:
        """The nearest of these in each captain's command, so that each is told a thing once."""
        nearest: dict[str, Vessel] = {}
        for vessel in sorted(vessels, key=lambda one: hexes.distance(one.hex, place)):
            nearest.setdefault(self.turn.viewpoint(vessel.id), vessel)
        return list(nearest.values())

    def track_on(self, viewer: Vessel, other: Vessel) -> str:
        """Its track, if the viewer holds it and knows it by name."""
        contact = self.turn.track_of(viewer.id, other.id)
        return contact.label if contact and contact.last.identified and contact.last.point else ""

    def known_as(self, viewer: Vessel, other: Vessel) -> str:
        return self.track_on(viewer, other) or ("a submarine" if other.is_boat else "a ship")

    def close_tasks(self) -> None:
        for name, move in self.moves.items():
            vessel = self.world.vessel(name)
            task = self.turn.task(vessel.id)
            if task is None or vessel.state != UnitState.ACTIVE:
                continue
            if move.waypoints_passed:
                task.memo["passed"] = task.memo.get("passed", 0) + move.waypoints_passed
            if (move.failed or move.done) and vessel.keeps_station:
                # The guide has done it for the whole convoy.
                for other in self.world.vessels:
                    if other.keeps_station and other is not vessel:
                        self.turn.cancel_task(other.id)
            if move.failed:
                self.turn.cancel_task(vessel.id, move.failed)
            elif move.done:
                self.turn.finish(vessel.id, move.done, time_s=self.now_s)

    def withdraw(self, vessel: Vessel, edge: str) -> None:
        vessel.state, vessel.left_by = UnitState.WITHDRAWN, edge
        scene = self.theatre.scene
        scores = edge == scene.exit and vessel.side == scene.defender
        text = f"{vessel.name} leaves the map to the {edge}."
        self.tell(vessel, EventKind.NOTE if scores else EventKind.TASK, text, "10.22")
        for viewpoint in self.turn.viewpoints:
            # One who watches her go has not lost her, and has nothing left to search for.
            seen = self.turn.track_of(viewpoint, vessel.id)
            if seen and seen.held and seen.last.sensor in _IN_PLAIN_VIEW:
                text = f"{seen.label} leaves the map to the {edge}."
                self.turn.tell(viewpoint, EventKind.NOTE, text, rule="10.22", time_s=self.now_s)
                self.turn.forget(viewpoint, seen.track)
        for aircraft in self.world.vessels:
            if aircraft.parent == vessel.name and aircraft.in_play:
                aircraft.state = UnitState.WITHDRAWN

    def tidy_plots(self) -> None:
        """Torpedo tracks, and old echoes that led nowhere, would only clutter a report."""
        for viewpoint in self.turn.viewpoints:
            desk = self.turn.order_book(viewpoint)
            wanted = [t for s in desk.standing for c in s.order.commands for t in c.tracks]
            for contact in list(self.turn.contacts(viewpoint)):
                seen = contact.last
                turns = (self.now_s - seen.time_s) // self.theatre.turn_s
                stale = turns > _ECHO_TURNS and seen.description == "echo" and not contact.name
                if (stale and contact.track not in wanted) or (
                    turns and seen.domain == Domain.TORPEDO
                ):
                    self.turn.forget(viewpoint, contact.track)
