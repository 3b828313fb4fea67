"""Surface ships' captains, 1915 to 1945: the passage, the screen and the hunt."""

from dataclasses import replace

from game.core.knowledge.contacts import UnitState
from game.core.opponent.mind import Temperament
from game.rulesets.upscope.book import STEADY, hexes
from game.rulesets.upscope.book.hexes import Hex
from game.rulesets.upscope.setup import Lock, Victory
from game.rulesets.upscope.staff.opponent import stalking
from game.rulesets.upscope.staff.opponent.captain import OUTWARD, Captain, sides_from
from game.rulesets.upscope.state import Sweep, Vessel
from game.rulesets.upscope.tactics import charges, quarry
from game.rulesets.upscope.tactics.bridge import Enemy
from game.rulesets.upscope.tactics.fleet import is_locked

_TORPEDO_WATER_HEXES = 16
_ZIGZAG_LEGS = 6
_STALE_TURNS = 3
_DASH_HEXES = 3
_SCREENS = {"close screen": 5, "advanced screen": 8}
"""How far ahead of her charges an escort keeps station, under each plan."""
_SCREEN_BEARINGS = (-12, 12, -55, 55, -100, 100)
_MARGIN_TURNS = {Temperament.CAUTIOUS: 2.0, Temperament.STEADY: 1.5, Temperament.BOLD: 1.2}
_CONVOY_MARGIN = 10
_HYDROPHONE_HEXES = 5
_DEPTH_ODDS = {1: 1.0, 2: 2.5, 3: 1.5}
_BEARINGS = {"north": 0, "east": 90, "south": 180, "west": 270}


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
        free = all(one.state == UnitState.ACTIVE for one in company)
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
        return (
            situation.boats.chance_within(situation.board.point(ahead), _TORPEDO_WATER_HEXES - 4)
            > 0.15
        )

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


class EscortCaptain(ShipCaptain):
    def decide(self) -> None:
        situation, vessel = self.situation, self.vessel
        if vessel.towed_by or vessel.lock == Lock.ALWAYS or not self.theatre.top_speed(vessel):
            return
        self.listening = charges.listening_speed(self.bridge)
        boat = self._quarry()
        self._light_up(boat)
        if is_locked(vessel, self.bridge.alarm) and vessel.lock == Lock.UNTIL_ALARM:
            return
        if situation.exit and not self._may_stay(boat):
            self.make_passage([vessel])
            return
        if self.fit.sweep and not self.fit.patterns and vessel.sweep == Sweep.STOWED:
            self.say("stream sweep", "It is her only weapon against a dived boat.")
        if boat:
            self._attack(boat)
        elif situation.exit and self._deficit() <= 0:
            self._screen()
        else:
            self._search()

    def _charges(self) -> list[Vessel]:
        """The ships that she is there to protect."""
        return [one for one in self.situation.own if one.kind != "escort" and one.in_play]

    def _may_stay(self, boat: Enemy | None) -> bool:
        """Whether hunting does more for the result than getting her own hull away."""
        situation, vessel = self.situation, self.vessel
        if any(one.towed_by == vessel.name and one.in_play for one in situation.own):
            return False
        if not (vessel.charges or vessel.thrower_shots or self.fit.sweep):
            return False
        behind = self._deficit() > 0
        spare = situation.spare_turns(vessel) - _MARGIN_TURNS[self.mind.temperament]
        if spare < 0:
            # A cripple that cannot get out in time may as well fight.
            return behind and situation.spare_turns(vessel) < -2
        if behind:
            return True
        to_come = [one for one in self._charges() if self.theatre.top_speed(one)]
        if boat:
            threatened = any(
                situation.to_go(one) + 6
                > situation.board.to_edge(boat.hex, situation.exit or "east")
                for one in to_come
            )
            return threatened or self.bridge.range_to(boat) <= 3
        can_hear = self.theatre.sonar_range(vessel, 1) and self.listening > 1
        return bool(to_come and can_hear)

    def _deficit(self) -> int:
        """The points still wanted for a win, if all that can leave do so."""
        situation = self.situation
        short = sum(
            one.durability - one.old_damage
            if one.in_play and one.damage and situation.spare_turns(one) < 0
            else one.damage - one.old_damage
            for one in situation.own
        )
        return short - (_CONVOY_MARGIN - 3) * (self.scene.victory == Victory.CONVOY)

    def _quarry(self) -> Enemy | None:
        """A firm contact, or else the echo that behaves most like a boat."""
        situation = self.situation

        def doubt(enemy: Enemy) -> float:
            contact = situation.view.contact(enemy.track)
            assert contact
            turns_held = (contact.last.time_s - contact.first_s) // self.theatre.turn_s
            doubt = self.bridge.range_to(enemy) / 3 + 3 * enemy.age + 6 * (not enemy.fixed)
            if enemy.spec or not self.skill:
                return doubt - 8 * bool(enemy.spec)
            if enemy.facing is not None and self.scene.exit and not situation.defends:
                doubt += 2 * max(0, sides_from(enemy.facing, OUTWARD[self.scene.exit]) - 1)
            return doubt - min(turns_held, 2 * self.skill)

        fresh = [
            one for one in situation.enemies if one.age <= _STALE_TURNS and self._could_be(one)
        ]
        return min(fresh, key=doubt, default=None)

    def _could_be(self, enemy: Enemy) -> bool:
        """Whether a boat that runs for the edge could be there, and still get out in time."""
        situation, edge = self.situation, self.scene.exit
        if enemy.spec or not (self.skill and edge and enemy.fixed) or situation.defends:
            return True
        speed = max((one.submerged_speed for one in situation.expected), default=0)
        starts = [area for force in situation.view.estimates for area in force.areas]
        point, run = situation.board.point(enemy.hex), speed * situation.turn + 2
        distance = situation.view.space.distance
        reached = any(distance(area.centre, point) <= area.radius + run for area in starts)
        in_time = situation.board.to_edge(enemy.hex, edge) <= speed * (situation.turns_left + 1)
        return not speed or (reached and in_time)

    def _depth_for(self, boat: Enemy) -> int:
        """0 leaves it to the hunt, which uses a known depth and otherwise tries each in turn."""
        if not (self.skill and self.fit.patterns) or boat.depth is not None or not boat.held:
            return 0
        situation = self.situation
        classes = [boat.spec] if boat.spec else situation.expected
        deepest = min(self.scene.deepest, max((one.safe_depth for one in classes), default=3))
        contact = situation.view.contact(boat.track)
        assert contact
        turns_held = (situation.view.time_s - contact.first_s) // self.theatre.turn_s
        # She was at periscope depth when found, and goes down a level a turn.
        reached = max(1, min(deepest, 2 + turns_held))
        weights = {str(n): _DEPTH_ODDS.get(n, 0.3) for n in range(1, reached + 1)}
        if situation.defends and not any(one.damage for one in situation.own):
            weights["1"] += 2
        # Escorts that attack together take the same draw in turn, and so try different depths.
        question, rank = f"depth {situation.turn}", self.bridge.rank % min(2, len(weights))
        for _ in range(rank):
            weights[self.mind.choose(question, weights)] = 0
        return int(self.mind.choose(question, weights))

    def _light_up(self, boat: Enemy | None) -> None:
        dark = self.scene.is_night(self.situation.turn) and "Starshell" in self.fit.extras
        has_consort = self.bridge.rank % 2 and self.vessel.state == UnitState.ACTIVE
        if boat and boat.held and boat.depth == 0 and dark and has_consort:
            self.say(
                f"starshell {hexes.number(boat.hex)}", "It lights the boat for the others' guns."
            )

    def _attack(self, boat: Enemy) -> None:
        """Charges blind the sonar, so she holds them until a run is likely to cross the boat."""
        situation, vessel = self.situation, self.vessel
        stalks = (
            self.skill and boat.fixed and not boat.on_surface and vessel.state == UnitState.ACTIVE
        )
        # A boat that is running would draw away from an escort that kept slow enough to listen.
        if stalks and situation.defends and self.theatre.sonar_range(vessel, 1):
            wanted = self.mind.by_level(0, 0.4, 0.45) * (0.7 if boat.spec else 1)
            hurried = situation.turns_left <= 2 or (
                situation.exit and situation.spare_turns(vessel) < 3
            )
            chance = stalking.chance_of_crossing(self.bridge, boat)
            others = [legs for name, legs in situation.moves.items() if name != vessel.name]
            waits = chance < (0.2 if hurried else wanted)
            # From close astern of a firm contact, only a dash will bring her over it.
            placed = boat.spec and boat.held and self.bridge.range_to(boat) <= _DASH_HEXES
            if waits and not placed and (move := stalking.approach(self.bridge, boat, others)):
                situation.moves[vessel.name] = move.legs
                reason = f"It should leave {boat.track} close ahead, and in her sonar beam."
                self.make(move.speed, reason)
                if move.helm != STEADY or self.doing:
                    self.say(move.helm, reason)
                self._train_sonar(move.side, f"{boat.track} should be on that side.")
                return
        if self._would_crowd(boat):
            self.make(1, "There is room for only one ship to attack so near the edge.")
            if self.doing:
                self.say("steady", "There is room for only one ship to attack so near the edge.")
            return
        self._train_sonar("auto", "Her sonar follows the contact.")
        reason = "It is the likeliest contact." if boat.held else "He cannot be far from there."
        self.hunt(reason, boat, self._depth_for(boat))

    def _would_crowd(self, boat: Enemy) -> bool:
        """Ships that cannot leave the map have no room there to keep clear of each other."""
        situation = self.situation
        ahead = quarry.reckoned(self.bridge, boat)
        if situation.board.nearest(ahead, margin=3) == ahead:
            return False
        hunters = [
            one for one in situation.own if one.kind == "escort" and one.state == UnitState.ACTIVE
        ]
        first = min(hunters, key=lambda one: hexes.distance(one.hex, ahead), default=self.vessel)
        room = hexes.step(self.vessel.hex, self.vessel.facing, 2 * self.vessel.speed)
        return first is not self.vessel and situation.board.holds(room)

    def _train_sonar(self, side: str, reason: str) -> None:
        if self.theatre.sonar_range(self.vessel, 1) and self.vessel.search != side:
            self.say(f"search {side}", reason)

    def _screen(self) -> None:
        """Escorts search outward, because a ship in the beam deafens it."""
        situation = self.situation
        assert situation.exit
        moving = [one for one in self._charges() if self.theatre.top_speed(one)]
        guide = min(moving, key=lambda one: (one.enters, situation.to_go(one)))
        if guide.state != UnitState.ACTIVE or self.vessel.state != UnitState.ACTIVE:
            return
        escorts = [one for one in situation.own if one.kind == "escort" and one.in_play]
        places = sorted(_SCREEN_BEARINGS[: len(escorts)])
        ahead = _BEARINGS[situation.exit]
        outward = OUTWARD[situation.exit][0]
        astern = hexes.step(guide.hex, outward, -30)
        escorts.sort(key=lambda one: hexes.sides_off(astern, outward, one.hex))
        off = places[escorts.index(self.vessel) % len(places)] * (len(escorts) > 1)
        if self.doing != "station":
            lead = _SCREENS[self.mind.choose("screen", dict.fromkeys(_SCREENS, 1.0))]
            order = f"station {lead} hexes {(ahead + off) % 360:03} from {guide.name}"
            self.say(order, f"A boat must pass her to attack {guide.name}.")
            side = "auto" if not off else "port" if off < 0 else "starboard"
            self._train_sonar(side, "The screen shares out the water ahead.")

    def _search(self) -> None:
        situation, vessel = self.situation, self.vessel
        radius = self.theatre.sonar_range(vessel, self.listening)
        radius = radius or (_HYDROPHONE_HEXES if self.fit.hydrophones else 1)
        goal, reason = self._datum(radius) if self.skill or situation.exit else (None, "")
        if goal is None:
            self.hunt("She searches where a boat is expected.")
            return
        sprint = max(0, min(3, (hexes.distance(vessel.hex, goal) - radius) // 3))
        if sprint:
            self.make(self.listening + sprint, "She is still too far off to hear him.")
        else:
            self.make(self.listening, "Any faster and she would be deaf.")
        # She never holds a course for two turns, which is what a torpedo needs.
        turns = [(vessel.facing + way) % 6 for way in (-1, 1, -2, 2)]
        facing = min(turns, key=lambda one: abs(hexes.sides_off(vessel.hex, one, goal)))
        self.steer([facing], reason, then="")
        there = hexes.step(vessel.hex, facing, vessel.speed)
        side = "port" if hexes.sides_off(there, facing, goal) < 0 else "starboard"
        self._train_sonar(side, "The likeliest water will lie on that side.")

    def _datum(self, radius: int) -> tuple[Hex | None, str]:
        situation, vessel = self.situation, self.vessel
        stricken = [one for one in situation.own if one.damage > one.old_damage]
        if situation.exit and stricken:
            victim = min(stricken, key=lambda one: hexes.distance(one.hex, vessel.hex))
            spot = situation.search(victim.hex, radius * 0.7, 6)
            return spot or victim.hex, f"The boat that hit {victim.name} should be that way."
        if self.scene.exit is None or situation.defends:
            spot = situation.search(vessel.hex, max(1.5, radius * 0.7), 30, in_turns=1)
            return spot, "The boat is likeliest to be that way."
        # A boat that must reach the edge has no time to loiter.
        last = self.nearest(one for one in situation.enemies if one.spec)
        lost = last and replace(last, facing=None, held=False)
        drifted = quarry.reckoned(self.bridge, lost, 2) if lost else quarry.expected(self.bridge, 0)
        spot = situation.search(drifted, max(1.5, radius * 0.7), 3 + radius / 3, in_turns=1)
        return spot or drifted, "A boat that runs for the edge should be that way."
