"""One side's moves for a turn: convoys move as one, tows follow, and ships keep clear of others."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, product

from game.rulesets.upscope.book.hexes import distance
from game.rulesets.upscope.formulas.paths import Leg, legal_paths, meeting, spelt, walk
from game.rulesets.upscope.setup import Lock
from game.rulesets.upscope.state import Vessel
from game.rulesets.upscope.tactics import aiming, charges, missions, modern, quarry, steering
from game.rulesets.upscope.tactics.bridge import Bridge, Move

_PLANNERS = {
    "turn": steering.turn,
    "course": steering.course,
    "goto": steering.goto,
    "leave": steering.leave,
    "rescue": steering.rescue,
    "attack": charges.attack,
    "ram": charges.ram,
}


def is_locked(vessel: Vessel, alarm: bool) -> bool:
    return vessel.lock == Lock.ALWAYS or (bool(vessel.lock) and not alarm)


def _as_typed(bridge: Bridge, move: Move) -> Move:
    """On the path that she has been given, unless markers are shown that change her plan."""
    typed = [spelt(c.word("path"), move.helm) for c in missions.chosen(bridge) if c.verb == "path"]
    legal = typed and legal_paths(move.helm, move.speed, bridge.theatre.radius(bridge.vessel))
    return move.but(path=typed[-1]) if legal and typed[-1] in legal else move


class Fleet:
    """Plans every vessel on the map. Those with no choice go first, so the rest can avoid them."""

    def __init__(self, bridges: Sequence[Bridge]) -> None:
        self.bridges = {bridge.vessel.name: bridge for bridge in bridges}
        self.moves: dict[str, Move] = {}
        self._legs: dict[str, list[Leg]] = {}
        self._leaders = {name: self._leader(bridge) for name, bridge in self.bridges.items()}
        for bridge in sorted(bridges, key=self._freedom):
            if bridge.theatre.scene.modern:
                self.moves[bridge.vessel.name] = self._modern(bridge)
            elif not self._leaders[bridge.vessel.name]:
                self._lead(bridge)

    def danger(self, bridge: Bridge) -> steering.Danger:
        vessel, theatre = bridge.vessel, bridge.theatre
        if theatre.next_depth(vessel):
            return lambda helm, speed, legs: 0.0
        followers = self._followers(vessel.name)
        party = [vessel.name, *(follower.vessel.name for follower in followers)]
        others = [legs for name, legs in self._legs.items() if name not in party]
        ends = [legs[-1].hex for legs in others]
        # An escort that is attacking has more to gain from a collision than the boat has.
        verb = bridge.task.verb if bridge.task else ""
        bold = verb == "ram" or (verb in ("hunt", "attack") and not vessel.is_boat)
        others += [
            walk(enemy.hex, enemy.facing, "F" * (enemy.speed or 0))
            for enemy in ([] if bold else bridge.enemies)
            if enemy.on_surface and enemy.facing is not None
        ]
        crossed = {leg.hex for legs in others for leg in legs}

        def cost(helm: str, speed: int, legs: list[Leg]) -> float:
            ours = [legs] + [
                self._copy(one, Move(helm=helm, speed=speed)).legs(one.vessel)
                for one in followers
                if not one.vessel.towed_by
            ]
            near = [path for path in ours if any(leg.hex in crossed for leg in path)]
            pairs = [*product(near, others), *combinations(ours, 2)]
            if any(meeting(one, other) for one, other in pairs):
                return steering.NEVER
            # Hunters that bunch blind each other's sonar, and have no room to turn next time.
            hunting = verb == "hunt"
            return sum(max(0, 3 - distance(legs[-1].hex, end)) for end in ends) * hunting

        return cost

    def settle(self, vessel: Vessel, move: Move) -> None:
        """A path chosen once the markers are shown, which those who choose later must avoid."""
        if vessel.name in self._legs:
            self._legs[vessel.name] = move.legs(vessel)

    def _freedom(self, bridge: Bridge) -> int:
        task = bridge.task
        if not task or task.verb == "turn" or task.has("plot") or self._held(bridge):
            return 0
        if bridge.vessel.damage and not bridge.vessel.is_boat:
            return 1
        return 2 if bridge.vessel.keeps_station else 4 if task.verb in ("station", "land") else 3

    def _held(self, bridge: Bridge) -> bool:
        """It is entering the map, or the scenario holds it on its course."""
        vessel = bridge.vessel
        return not bridge.theatre.board.holds(vessel.hex) or is_locked(vessel, bridge.alarm)

    def _leader(self, bridge: Bridge) -> str:
        vessel = bridge.vessel
        if vessel.towed_by in self.bridges:
            return vessel.towed_by
        if not vessel.in_convoy or self._held(bridge) or (vessel.damage and bridge.task):
            return ""
        convoy = [b for b in self.bridges.values() if b.vessel.keeps_station and not self._held(b)]
        guide = min(convoy, key=lambda one: one.task is None, default=bridge)
        return "" if guide is bridge else guide.vessel.name

    def _followers(self, name: str) -> list[Bridge]:
        return [self.bridges[one] for one, leader in self._leaders.items() if leader == name]

    def _copy(self, follower: Bridge, move: Move) -> Move:
        if follower.vessel.towed_by:
            return Move(helm=move.helm, speed=move.speed, path=move.path)
        speeds = follower.theatre.speeds(follower.vessel)
        return steering.plain(follower, move.helm, min(max(move.speed, speeds[0]), speeds[-1]))

    def _lead(self, bridge: Bridge) -> None:
        followers, theatre = self._followers(bridge.vessel.name), bridge.theatre
        bound = [f.vessel for f in followers if f.vessel.keeps_station or f.vessel.towed_by]
        if bound:
            top = min(theatre.top_speed(vessel) for vessel in (bridge.vessel, *bound))
            bridge = replace(bridge, vessel=bridge.vessel.model_copy(update={"top_speed": top}))
        move = self._historical(bridge)
        for one, its in [(bridge, move), *((f, self._copy(f, move)) for f in followers)]:
            self.moves[one.vessel.name] = its
            if not theatre.next_depth(one.vessel):
                self._legs[one.vessel.name] = _as_typed(one, its).legs(one.vessel)

    def _historical(self, bridge: Bridge) -> Move:
        vessel, task, theatre = bridge.vessel, bridge.task, bridge.theatre
        if vessel.towed_by:
            return Move()
        if self._held(bridge):
            free = vessel.lock == Lock.COURSE_UNTIL_ALARM and theatre.board.holds(vessel.hex)
            held_speed = min(vessel.speed, theatre.speeds(vessel)[-1])
            return steering.plain(bridge, speed=None if free else held_speed)
        if task is None:
            return steering.plain(bridge)
        danger = self.danger(bridge)
        if task.verb == "station":
            place = task.position("place")
            if guide := self.bridges.get(place.unit):
                return steering.station(
                    bridge, danger, self.moves.get(place.unit), guide.vessel.facing
                )
            enemy = bridge.enemy(place.track)
            seen = (
                Move(speed=enemy.speed, path="F" * enemy.speed) if enemy and enemy.speed else None
            )
            return steering.station(bridge, danger, seen, (enemy.facing if enemy else 0) or 0)
        if task.verb != "hunt":
            return _PLANNERS[task.verb](bridge, danger)
        if done := quarry.is_sunk(bridge):
            return steering.plain(bridge).but(done=done)
        return (aiming.hunt if vessel.is_boat else charges.hunt)(bridge, danger)

    def _modern(self, bridge: Bridge) -> Move:
        task = bridge.task
        if task and task.verb == "hunt" and (done := quarry.is_sunk(bridge)):
            return Move(done=done)
        if task is None or task.verb not in ("land", "station"):
            return modern.plan(bridge)
        name = bridge.vessel.parent if task.verb == "land" else task.position("place").unit
        if name not in self.bridges:
            return modern.plan(bridge)
        start = self.bridges[name].vessel.hex
        end = (self.moves.get(name, Move()).route or [start])[-1]
        shift = end[0] - start[0], end[1] - start[1]
        return modern.plan(bridge, end if task.verb == "land" else shift)
