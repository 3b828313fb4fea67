"""Surface ships' captains, 1915 to 1945: the passage through torpedo water."""

from game.rulesets.upscope.book import hexes
from game.rulesets.upscope.setup import Lock
from game.rulesets.upscope.staff.opponent import geometry
from game.rulesets.upscope.staff.opponent.captain import OUTWARD, Captain, sides_from
from game.rulesets.upscope.state import Vessel
from game.rulesets.upscope.tactics.fleet import is_locked

_TORPEDO_WATER_HEXES = 16
_ZIGZAG_LEGS = 6
_STALE_TURNS = 3


class ShipCaptain(Captain):
    """Of a ship that cannot fight a submarine."""

    def decide(self) -> None:
        vessel, situation = self.vessel, self.situation
        convoy = [one for one in situation.commanded if one.keeps_station]
        follows = vessel.keeps_station and vessel is not convoy[0]
        if not (follows or vessel.towed_by or vessel.lock == Lock.ALWAYS):
            self.make_passage(convoy if vessel.keeps_station else [vessel])

    def make_passage(self, company: list[Vessel]) -> None:
        """An order to one ship of a convoy steers it all."""
        situation, vessel = self.situation, self.vessel
        if not self.theatre.top_speed(vessel):
            return
        spare = min(map(situation.spare_turns, company)) - self.mind.by_level(0, 0.7, 0.4)
        free = all(one.state == "active" for one in company)
        free = free and not is_locked(vessel, self.bridge.alarm)
        if self.skill and free and spare >= 0 and self._turn_away(company):
            return
        if self.doing == "course" and spare > -0.3:
            return
        if self.skill and free and self._in_danger() and (legs := self._zigzag(company, spare)):
            self.full_speed("Speed shortens her time in torpedo water.")
            self.steer(legs, "A boat may be near, and a zigzag spoils a long shot.")
        else:
            self.leave("She scores by leaving the map.")

    def _turn_away(self, company: list[Vessel]) -> bool:
        """The emergency turn, from a boat that lies ahead."""
        situation, vessel = self.situation, self.vessel
        boat = self.nearest(one for one in situation.enemies if one.age <= _STALE_TURNS)
        if not (boat and situation.exit and self.bridge.range_to(boat) <= _TORPEDO_WATER_HEXES):
            return False
        outward, speed = OUTWARD[situation.exit], min(map(self.theatre.top_speed, company))
        if abs(hexes.sides_off(vessel.hex, outward[0], boat.hex)) > 1.5:
            return False

        def room(facing: int) -> float:
            passing = (hexes.step(vessel.hex, facing, speed * turns) for turns in (1, 2, 3))
            return sum(hexes.distance(one, boat.hex) for one in passing) - 3 * (
                facing == vessel.facing
            )

        facings = [
            facing
            for facing in range(6)
            if sides_from(facing, outward) <= (len(outward) == 1)
            and all(
                situation.board.holds(hexes.step(one.hex, facing, speed + 2)) for one in company
            )
        ]
        if facings:
            self.full_speed("Speed shortens her time in torpedo water.")
            self.steer([max(facings, key=room)], f"It keeps her clear of {boat.track}.")
        return bool(facings)

    def _in_danger(self) -> bool:
        situation, vessel = self.situation, self.vessel
        ahead = situation.board.nearest(hexes.step(vessel.hex, vessel.facing, vessel.speed))
        if any(hexes.distance(ahead, one.hex) <= _TORPEDO_WATER_HEXES for one in situation.enemies):
            return True
        near = (
            plot.chances[geometry.distance(plot.q, plot.r, ahead) <= _TORPEDO_WATER_HEXES].sum()
            for plot in situation.plots
        )
        return bool(sum(near) > 0.25)

    def _zigzag(self, company: list[Vessel], spare_turns: float) -> list[int]:
        """A new course every turn. Each slant costs half a turn, and most lead from the boat."""
        situation, vessel = self.situation, self.vessel
        if not situation.exit:
            return []
        outward, board = OUTWARD[situation.exit], situation.board
        speed = min(map(self.theatre.top_speed, company))
        way = self.flank()
        if boat := self.nearest(one for one in situation.enemies if one.age <= _STALE_TURNS):
            way = -1 if hexes.sides_off(vessel.hex, outward[0], boat.hex) > 0 else 1
        legs, facing, places = list[int](), vessel.facing, [one.hex for one in company]
        for leg in range(_ZIGZAG_LEGS):
            options = [one for one in outward if one != facing]
            if not options:
                first = way if self.draw("zig", leg) < 0.75 else -way
                options, spare_turns = [facing + first, facing - first], spare_turns - 0.5
            clear = (
                one
                for one in options
                if all(board.holds(hexes.step(place, one, speed + 2)) for place in places)
            )
            if spare_turns < 0 or (chosen := next(clear, None)) is None:
                break
            facing, places = chosen % 6, [hexes.step(place, chosen, speed) for place in places]
            legs.append(facing)
        return legs if legs[1:] or sides_from(facing, outward) else []
