"""Surface ships' captains, 1915 to 1945: the passage through torpedo water."""

from itertools import product

import numpy as np

from game.core.knowledge.contacts import UnitState
from game.rulesets.upscope.book import hexes
from game.rulesets.upscope.book.hexes import Hex
from game.rulesets.upscope.formulas.paths import Leg, legal_paths, meeting, walk
from game.rulesets.upscope.setup import Lock
from game.rulesets.upscope.staff.opponent import geometry
from game.rulesets.upscope.staff.opponent.captain import OUTWARD, Captain, sides_from
from game.rulesets.upscope.state import Vessel
from game.rulesets.upscope.tactics.fleet import is_locked

_LONG_SHOT_HEXES = 17
_LONGEST_LEG_TURNS = 6
FAST_SPEED = 5
_SEA_ROOM = 5
_CLOSING_SPEED = 1.5
"""The hexes a turn by which a boat gains on a ship's track, with her turns."""


class ShipCaptain(Captain):
    """Of a ship that cannot fight a submarine."""

    def decide(self) -> None:
        vessel, situation = self.vessel, self.situation
        convoy = [one for one in situation.commanded if one.keeps_station]
        follows = vessel.keeps_station and vessel.name != convoy[0].name
        if not (follows or vessel.towed_by or vessel.lock == Lock.ALWAYS):
            self.make_passage(convoy if vessel.keeps_station else [vessel])

    def make_passage(self, company: list[Vessel]) -> None:
        """An order to one ship of a convoy steers it all."""
        situation, vessel = self.situation, self.vessel
        if not self.theatre.top_speed(vessel):
            return
        towed = [one for one in situation.own if one.towed_by == vessel.name and one.in_play]
        self.speed = min(map(self.theatre.top_speed, (*company, *towed)))
        free = all(one.state == UnitState.ACTIVE for one in company) and not situation.setting_up
        free = free and not is_locked(vessel, self.bridge.alarm)
        if not (self.skill and free and situation.exit and self.speed > 1):
            self._hold_on(company)
            return
        boat = self.nearest(one for one in situation.enemies if one.age <= 3)
        # Until a boat is found, a convoy keeps a turn in hand with which to turn away from her.
        spare = min(map(situation.spare_turns, company)) - (0.6 if boat or not company[1:] else 1.3)
        outward = OUTWARD[situation.exit]
        ways = [way for way in range(6) if sides_from(way, outward) <= 1]
        ways = [way for way in ways if not self._is_blocked(company, way)]
        if is_blocked := not any(way in ways for way in outward):
            # A convoy must get round whatever it costs. An escort that is late can sidestep.
            spare = situation.spare_turns(vessel) if vessel.kind == "escort" else max(spare, 1.5)
        legs = {
            (facing, turns): self._risk(company, facing, turns, spare)
            for facing in ways
            for turns in range(1, _LONGEST_LEG_TURNS + 1)
        }
        facing, turns = min(legs, key=legs.__getitem__, default=(0, 0))
        is_clear = not is_blocked and self._chance_near(2 * _LONG_SHOT_HEXES) < 0.05
        if legs.get((facing, turns), np.inf) == np.inf or is_clear:
            self.leave("She scores by leaving the map.")
            return
        reason = "It keeps her clear of " + (f"{boat.track}." if boat else "the likeliest ambush.")
        if is_blocked:
            reason = "Another ship is in the way."
        elif facing == vessel.facing and not sides_from(facing, outward):
            reason = "The straight way out is the safest that time allows."
        elif turns == 1 and facing != vessel.facing and not boat:
            reason = "A boat may be near, and a zigzag spoils a long shot."
        self.full_speed("Speed shortens her time in torpedo water.")
        if late := self._turn_late(facing):
            situation.moves[vessel.name] = late
            return
        self.say(f"course {hexes.FACINGS[facing]}", reason)
        for one in company:
            speed = self.theatre.next_speed(one)
            situation.moves[one.name] = _turn_to(one.hex, one.facing, facing, speed)

    def _turn_late(self, facing: int) -> list[Leg]:
        """An escort's markers do not show where in her move she turns. Empty if she does not."""
        vessel, situation = self.vessel, self.situation
        free = vessel.kind == "escort" and not any(one.towed_by for one in situation.own)
        free = free and situation.board.holds(vessel.hex)
        if not free or sides_from(facing, [vessel.facing]) != 1:
            return []
        helm = "S60" if (facing - vessel.facing) % 6 == 1 else "P60"
        paths = legal_paths(helm, self.theatre.speeds(vessel)[-1], self.theatre.radius(vessel))
        path = paths[-1 - int(self.draw("path") * len(paths) / 2)]
        legs = walk(vessel.hex, vessel.facing, path)
        end = hexes.step(legs[-1].hex, facing, len(path))
        others = (its for name, its in situation.moves.items() if name != vessel.name)
        near = (its for its in others if hexes.distance(its[-1].hex, legs[-1].hex) <= _SEA_ROOM)
        if not situation.board.holds(end) or any(near):
            return []
        typed = path.replace(helm[0], "T")
        self.say(f"{helm}, path {typed}", "A late turn spoils a torpedo's aim.")
        return legs

    def _is_blocked(self, company: list[Vessel], facing: int) -> bool:
        """By another ship, now or as she turns for the way out. Escorts keep clear of a convoy,
        but a straggler would hold it to her pace."""
        situation, theatre = self.situation, self.theatre
        assert situation.exit
        outward = min(OUTWARD[situation.exit], key=lambda way: sides_from(way, [facing]))
        others = [
            one
            for one in situation.own
            if one.name in situation.moves and one.name != self.vessel.name and not one.towed_by
            if self.vessel.kind == "escort" or theatre.top_speed(one) < self.speed
        ]
        for ship, other in product(company, others):
            speed, theirs = theatre.speeds(ship)[-1], situation.moves[other.name]
            ours = _turn_to(ship.hex, ship.facing, facing, speed)
            then = _turn_to(*ours[-1][:2], outward, min(speed + 1, self.speed))
            onward = walk(*theirs[-1][:2], "F" * theatre.speeds(other)[-1])
            if meeting(ours, theirs) or meeting(then, onward):
                return True
        return False

    def _hold_on(self, company: list[Vessel]) -> None:
        waiting = self.skill and any(one.state == UnitState.WAITING for one in company)
        if waiting and not is_locked(self.vessel, self.bridge.alarm):
            self.full_speed("Speed shortens her time in torpedo water.")
            self.say(f"course {hexes.FACINGS[self.vessel.facing]}", "The convoy is still forming.")
        else:
            self.leave("She scores by leaving the map.")

    def _chance_near(self, reach: int) -> float:
        here = self.vessel.hex
        near = (p.chances[geometry.distance(p.q, p.r, here) <= reach] for p in self.situation.plots)
        return float(sum(one.sum() for one in near))

    def _risk(self, company: list[Vessel], facing: int, turns: int, spare: float) -> float:
        """Of steering that way for so many turns, and then straight out."""
        situation, vessel, board = self.situation, self.vessel, self.situation.board
        assert situation.exit
        outward, track = OUTWARD[situation.exit], self._track(facing, turns)
        slants = sides_from(facing, outward)
        changes = sides_from(facing, [vessel.facing]) + slants
        lost = changes / self.speed + slants * turns * (1 if outward[1:] else 0.5)
        leg = track[turns - 1][0] - vessel.hex[0], track[turns - 1][1] - vessel.hex[1]
        room = (self.speed + 1) // 2
        ends = [
            hexes.step((one.hex[0] + leg[0], one.hex[1] + leg[1]), facing, room) for one in company
        ]
        astray = (
            not board.holds(one) and board.edge_crossed(one) != situation.exit for one in ends
        )
        if (slants and lost > spare) or any(astray):
            return np.inf
        q, r, chances = situation.boat_places
        ahead = np.array([place for place in track if board.holds(place)] or track[:1])
        gaps = geometry.length(q - ahead[:, :1], r - ahead[:, 1:])
        gaps = gaps - _CLOSING_SPEED * np.arange(len(ahead))[:, None]
        risk = float(1 / (1 + np.exp((gaps.min(axis=0) - 5) / 3.5)) @ chances)
        # A ship that holds her course is hit by the long shots too.
        # A fast one is in range of them sooner, but loses more by each turn that she makes.
        fast = self.speed >= FAST_SPEED and vessel.kind != "escort"
        steady = facing == vessel.facing and (not fast or self._has_been_steady())
        near = min(1, self._chance_near(_LONG_SHOT_HEXES + 9 * fast))
        risk += (0.6 if fast else 0.3) * steady * near * (spare > 0.7)
        favoured = slants and (facing - outward[0] - self.flank()) % 6 == 0
        return risk * (1 - 0.06 * favoured) + 0.02 * lost / max(1, spare / 3)

    def _track(self, facing: int, turns: int) -> list[Hex]:
        assert self.situation.exit
        outward, place, heading = OUTWARD[self.situation.exit], self.vessel.hex, self.vessel.facing
        track = []
        for turn in range(2 * _LONGEST_LEG_TURNS):
            wanted = facing if turn < turns else outward[turn // 2 % len(outward)]
            place = hexes.step(place, wanted, self.speed - sides_from(wanted, [heading]))
            heading = wanted
            track.append(place)
        return track

    def _has_been_steady(self) -> bool:
        unit, vessel = self.situation.view.unit(self.vessel.name), self.vessel
        wake = [self.situation.board.hex(point) for point in (unit.trail if unit else ())]
        back = min(vessel.speed, len(wake) - 1)
        return back < 1 or wake[-back - 1] == hexes.step(vessel.hex, vessel.facing, -back)


def _turn_to(start: Hex, facing: int, wanted: int, speed: int) -> list[Leg]:
    off = (wanted - facing + 3) % 6 - 3
    return walk(start, facing, (("S" if off > 0 else "P") * bool(off)).ljust(speed, "F"))
