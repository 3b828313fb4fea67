"""What all of a side's captains know, and what any of them can order."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from game.core.belief import Belief
from game.core.common.dice import Key
from game.core.knowledge.contacts import UnitState
from game.core.opponent.mind import Advice, Mind
from game.rulesets.upscope.book import STEADY, VesselClass, hexes
from game.rulesets.upscope.book.hexes import Hex
from game.rulesets.upscope.facts import Forecast, log_of
from game.rulesets.upscope.formulas import GunAttack
from game.rulesets.upscope.formulas.paths import walk
from game.rulesets.upscope.staff.opponent import geometry, plotting, starts
from game.rulesets.upscope.staff.opponent.geometry import Floats, Ints
from game.rulesets.upscope.state import LogEntry, Vessel
from game.rulesets.upscope.tactics.bridge import Enemy

OUTWARD = {"east": (0,), "west": (3,), "north": (4, 5), "south": (1, 2)}
"""The facings that gain most on each edge."""
_DEPLOY_HEXES = 3
_SAME_GOAL_HEXES = 3


class Situation:
    def __init__(self, forecast: Forecast, mind: Mind) -> None:
        self.forecast, self.mind, self.view = forecast, mind, mind.view
        self.theatre, self.turn = forecast.theatre, forecast.turn
        self.scene, self.board = self.theatre.scene, self.theatre.board
        self.setting_up = forecast.facts.setting_up
        self.defends = self.view.side == self.scene.defender
        self.exit = self.scene.exit if self.defends else None
        """The edge by which this side must leave."""
        self.turns_left = self.view.limit_s // self.theatre.turn_s - self.turn + 1
        self.own = list(forecast.vessels.values())
        self.commanded = [forecast.vessels[unit.name] for unit in mind.units]
        self.enemies = [enemy for enemy in forecast.enemies if not enemy.sunk]
        self.searched: list[Hex] = []
        """Places already given to a searcher."""
        self.moves = {
            one.name: walk(one.hex, one.facing, "F" * one.speed)
            for one in self.own
            if one.state == UnitState.ACTIVE and not one.is_boat
        }
        """Each ship's move in the coming turn, taken to be straight on until it is ordered."""
        self.settled = [
            one.name for one in self.own if one.name in self.moves and one.kind != "escort"
        ]
        """The ships whose moves the rest must keep clear of."""

    @cached_property
    def waters(self) -> plotting.Waters:
        scene = self.scene
        return plotting.Waters(
            board=self.board,
            evasion=self.theatre.water().total,
            datum=hexes.numbered(scene.datum),
            outward=OUTWARD[scene.exit] if scene.exit and not self.defends else (),
            starts=tuple(starts.of_boats(self.theatre, self.view.estimates)),
            cunning=self.mind.by_level(False, False, True),
        )

    @cached_property
    def log(self) -> tuple[LogEntry, ...]:
        """With an entry for every game-turn so far, and for the opening."""
        logged = {entry.turn: entry for entry in log_of(self.view)}
        return tuple(logged.get(turn) or LogEntry(turn=turn) for turn in range(self.turn))

    @cached_property
    def plots(self) -> list[plotting.Plot]:
        """Of the boats that may be in play by the end of the coming turn."""
        sunk = [one.last.description for one in self.view.contacts if one.last.destroyed]
        found = plotting.plots(self.waters, self.log)
        return [plot for plot in found if plot.enters <= self.turn + 2 and plot.name not in sunk]

    @cached_property
    def boat_places(self) -> tuple[Ints, Ints, Floats]:
        """A sample of the hexes where boats may be, and the chance that each stands for."""
        drawn = [(plot, geometry.sample(plot.chances)) for plot in self.plots]
        q = np.array([one for plot, (places, _) in drawn for one in plot.q[places]], dtype=int)
        r = np.array([one for plot, (places, _) in drawn for one in plot.r[places]], dtype=int)
        return q, r, np.array([one for _, (_, shares) in drawn for one in shares])

    @cached_property
    def boats(self) -> Belief:
        return self.mind.belief.of("submarine")

    @cached_property
    def expected(self) -> list[VesselClass]:
        """The classes in the briefing's estimate of the enemy."""
        classes = self.theatre.book.classes
        named = (one.unit_class for force in self.view.estimates for one in force.strengths)
        return [classes[name] for name in named if name in classes]

    def search(self, origin: Hex, radius: float, reach: float, in_turns: int = 0) -> Hex | None:
        """The best place to look for a boat that nobody else has been given."""
        point = self.board.point
        spot = self.boats.after(in_turns * self.theatre.turn_s).search(
            radius, point(self.board.nearest(origin)), reach, [*map(point, self.searched)]
        )
        if spot is None:
            return None
        self.searched.append(self.board.nearest(self.board.hex(spot.point), margin=2))
        return self.searched[-1]

    def guns_cannot_hit(self, turn: int) -> bool:
        """A surfaced boat, with the best crew and radar. Starshell takes a second ship."""
        if not self.scene.is_night(turn):
            return False
        attack = GunAttack(1, 0, self.scene.sea, dark=True, crew="A", radar=True)
        ships = sum(one.in_play and not one.is_boat for one in self.own)
        ships += sum(one.fixed and not one.is_boat for one in self.enemies)
        return not attack.needs(self.theatre.book) and ships <= 1

    def to_go(self, vessel: Vessel) -> int:
        return self.board.to_edge(vessel.hex, self.exit) if self.exit else 0

    def turns_to_leave(self, vessel: Vessel, depth: int = 0) -> float:
        """Working up to her best speed, and coming round first if she must."""
        top = self.theatre.top_speed(vessel, depth)
        if not (top and self.exit):
            return 0 if top else float("inf")
        lost = 0.0
        if not self.scene.modern:
            short = max(0, top - vessel.speed)
            lost = (
                short * (short - 1) / 2
                + max(0, sides_from(vessel.facing, OUTWARD[self.exit]) - 1) * 3
            )
        return (self.to_go(vessel) + lost) / top + max(0, vessel.enters - self.turn)

    def spare_turns(self, vessel: Vessel, depth: int = 0) -> float:
        """How long she can tarry. She scores nothing if the game ends before she has left."""
        scene, turns = self.scene, [float(self.turns_left)]
        if vessel.name not in (*scene.ends_on_exit, *scene.ends_when_gone):
            going = {one.name: self.turns_to_leave(one) for one in self.own if one.in_play}
            turns += [going[name] for name in scene.ends_on_exit if name in going]
            last = [going[name] for name in scene.ends_when_gone if name in going]
            turns += [max(last)] if last else []
        return min(turns) - self.turns_to_leave(vessel, depth)


def sides_from(facing: int, others: Iterable[int]) -> int:
    return min(min((facing - other) % 6, (other - facing) % 6) for other in others)


class Captain(ABC):
    def __init__(self, situation: Situation, vessel: Vessel) -> None:
        self.situation, self.bridge = situation, situation.forecast.bridge(vessel.name)
        self.vessel = self.bridge.vessel
        self.mind, self.theatre, self.scene = situation.mind, situation.theatre, situation.scene
        self.fit = self.theatre.fit(vessel)
        self.doing = self.bridge.task.verb if self.bridge.task else ""
        self.skill = self.mind.by_level(0, 1, 2)
        self.advice: list[Advice] = []

    @abstractmethod
    def decide(self) -> None: ...

    def say(self, order: str, reason: str) -> None:
        self.advice.append(Advice(self.vessel.name, order, reason))

    def draw(self, *key: Key) -> float:
        """A fraction that is new each game-turn."""
        return self.mind.leaning(self.vessel.name, self.situation.turn, *key)

    def nearest(self, enemies: Iterable[Enemy]) -> Enemy | None:
        return min(enemies, key=self.bridge.range_to, default=None)

    def deploy(self) -> None:
        """In the set-up turn, or just before she enters, when she knows most."""
        vessel, situation = self.situation.forecast.vessels[self.vessel.name], self.situation
        late = vessel.state == UnitState.WAITING
        if not vessel.zone or not (
            vessel.enters == situation.turn if late else situation.setting_up
        ):
            return
        board = situation.board
        every = zip(*(axis.tolist() for axis in geometry.every_hex(board)), strict=True)
        legal = [place for place in every if vessel.zone.holds(board, place)]
        aim = self.place_to_start(vessel)
        near = min(hexes.distance(place, aim) for place in legal)
        near += _DEPLOY_HEXES * bool(self.scene.exit)  # In a plain chase every hex counts.
        legal = [place for place in legal if hexes.distance(place, aim) <= near]
        place = legal[int(self.mind.leaning(vessel.name, "deploy") * len(legal))]
        order = f"deploy {hexes.number(place)}"
        track_row = hexes.numbered(self.scene.datum)[1]
        crosses = (place[1] - track_row) * (vessel.hex[1] - track_row) < 0
        if crosses and not (late or situation.defends or self.scene.modern):
            order += f" facing {hexes.FACINGS[-vessel.facing % 6]}"
        self.say(order, "So that the enemy cannot know her start.")

    def place_to_start(self, vessel: Vessel) -> Hex:
        return vessel.hex

    def make(self, speed: int, reason: str) -> None:
        vessel = self.vessel
        top = self.theatre.top_speed(vessel, vessel.ordered_depth)
        if min(speed, top) != min(vessel.ordered_speed, top):
            self.say("full speed" if speed >= top else f"speed {speed}", reason)

    def helm_order(self, helm: str, speed: int) -> str:
        """For one turn. Unlike `steady`, a course is a task, and she is asked again after it."""
        steer = f"course {hexes.FACINGS[self.vessel.facing]}" if helm == STEADY else helm
        return f"speed {speed}, " * (speed != self.vessel.ordered_speed) + steer

    def full_speed(self, reason: str) -> None:
        self.make(self.fit.spec.speed, reason)

    def leave(self, reason: str) -> None:
        self.full_speed(reason)
        if self.doing != "leave":
            self.say("leave", reason)

    def hunt(self, reason: str, enemy: Enemy | None = None, depth: int = 0) -> None:
        task, track = self.bridge.task, enemy.track if enemy else ""
        if not task or (task.verb, task.word("target"), task.whole("depth")) != (
            "hunt",
            track,
            depth,
        ):
            self.say(f"hunt {track}".strip() + f" depth {depth}" * bool(depth), reason)

    def goto(self, place: Hex, reason: str, then: str = "") -> None:
        """A task in force is kept unless the new place is well away from it."""
        task = self.bridge.task
        bound = (
            self.bridge.hex_of(task.positions("route")[-1])
            if task and self.doing == "goto"
            else None
        )
        if not bound or hexes.distance(bound, place) > _SAME_GOAL_HEXES:
            self.say(f"goto {hexes.number(place)}" + f" then {then}" * bool(then), reason)

    def flank(self) -> int:
        """The side's plan for its passage: -1 to port of the straight way out, 1 to starboard."""
        return {"port": -1, "starboard": 1}[self.mind.choose("flank", {"port": 1, "starboard": 1})]

    def dogleg(self, way: int, spare_hexes: float, most: int) -> Hex | None:
        """A waypoint up to `most` hexes off the straight way out, as far as time allows."""
        edge, here, board = self.situation.exit, self.vessel.hex, self.situation.board
        if edge is None:
            return None
        ahead = OUTWARD[edge]
        # Toward the north or south either facing gains a row. Otherwise a slant loses half a hex.
        facing = ahead[way > 0] if ahead[1:] else ahead[0] + way
        run = min(most, self.situation.to_go(self.vessel) - 2)
        run = run if ahead[1:] else min(run, int(2 * spare_hexes))
        legs = (hexes.step(here, facing, n) for n in range(run, 3, -1))
        return next((place for place in legs if board.nearest(place, margin=1) == place), None)
