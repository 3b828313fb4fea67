"""Captains and pilots of the contemporary game, where whoever pings is heard first."""

from game.core.knowledge.contacts import UnitState
from game.rulesets.upscope.book import hexes
from game.rulesets.upscope.book.hexes import Hex
from game.rulesets.upscope.staff.opponent.captain import Captain
from game.rulesets.upscope.state import Vessel
from game.rulesets.upscope.tactics import modern
from game.rulesets.upscope.tactics.bridge import Enemy

_STALE_TURNS = 2
_DIPPING_HEXES = 8
_LISTENING_HEXES = 10
_PING_HEXES = 7
_LAST_TURNS = 5
_FLANKS = {"straight": 0, "slant": 12, "wide": 26}
"""How far off the straight way out each plan goes."""


class ModernCaptain(Captain):
    def decide(self) -> None:
        situation, vessel = self.situation, self.vessel
        self.contact = self.nearest(m for m in situation.enemies if m.age <= _STALE_TURNS)
        if vessel.flies:
            self._fly()
            return
        self._choose_sonar()
        if situation.exit:
            self._run()
        elif situation.defends:
            self._evade()
        elif self.fit.spec.weapons:
            self._lie_in_wait()

    def place_to_start(self, vessel: Vessel) -> Hex:
        """Boats that must get through keep together, and their hunters share out the width."""
        situation, rows = self.situation, self.situation.board.rows
        if self.skill and not self.scene.exit:
            return self._start_of_chase(vessel)
        if not self.skill or self.scene.exit not in ("east", "west") or self.scene.erratic:
            return vessel.hex
        if situation.defends:
            row = 3 if self.flank() > 0 else rows - 2  # Sonar covers the middle best.
        else:
            line = sorted((one.hex[1], one.name) for one in situation.own if one.zone)
            row = round(rows * (line.index((vessel.hex[1], vessel.name)) + 0.5) / len(line))
        return hexes.hex_at(row, hexes.position(vessel.hex))

    def _start_of_chase(self, vessel: Vessel) -> Hex:
        """The hunters start as near as they may, and their quarry as far."""
        if self.situation.defends:
            return self._haven(vessel.hex) or vessel.hex
        datum = hexes.numbered(self.scene.datum)
        return hexes.hex_at((vessel.hex[1] + datum[1]) // 2, hexes.position(datum))

    def _haven(self, start: Hex) -> Hex | None:
        situation, board = self.situation, self.situation.board
        starts = [board.hex(area.centre) for one in situation.view.estimates for area in one.areas]
        if not (threats := [enemy.hex for enemy in situation.enemies] or starts):
            return None
        run = self.theatre.top_speed(self.vessel) * situation.turns_left
        return max(
            (board.nearest(hexes.step(start, facing, run)) for facing in range(6)),
            key=lambda place: (
                min(hexes.distance(place, one) for one in threats) + self.draw("haven", *place)
            ),
        )

    def _choose_sonar(self) -> None:
        spec, vessel = self.fit.spec, self.vessel
        if not (self.skill and spec.active and spec.passive):
            return
        if vessel.is_boat:
            # Erratic water leaves a passive set too weak to find a ship that keeps quiet.
            here = self.situation.board.point(vessel.hex)
            due = self.scene.erratic and not (self.contact or vessel.shown)
            due = due and self.mind.belief.chance_within(here, _PING_HEXES) > 0.01
            # One that is heard has little to lose, and some ships are too quiet to be heard coming.
            too_quiet = any(one.evasion >= spec.passive for one in self.situation.expected)
            quiet = not (due or (too_quiet and self._stops_to_listen()))
            if self.contact and vessel.search == "active" and vessel.holds:
                return
        else:
            outranged = any(
                self.theatre.book.modern_weapons[weapon].ships_only
                for boat in self.situation.expected
                for weapon in boat.weapons
            )
            quiet = outranged and not (self.contact and self.bridge.range_to(self.contact) <= 4)
        mode = "passive" if quiet else "both" if spec.both_searches else "active"
        if modern.searches(self.theatre, vessel) != (
            ["active", "passive"] if mode == "both" else [mode]
        ):
            reason = "Pinging would be heard first." if quiet else "Listening alone may miss him."
            self.say(f"search {mode}", reason)

    def _in_reach(self) -> Enemy | None:
        bearing = (m for m in self.situation.enemies if modern.weapons_bearing(self.bridge, m))
        return self.nearest(bearing) if self.situation.forecast.facts.may_fire else None

    def _fire(self) -> None:
        if target := self._in_reach():
            self.say(f"fire at {target.track}", "She holds it, and it is within reach.")

    def _stops_to_listen(self) -> bool:
        """Boats that are heard stop together and fight what comes. Then they stop less often."""
        situation, vessel = self.situation, self.vessel
        has_time = situation.turns_left - situation.turns_to_leave(vessel) >= 1
        if not (self.skill and vessel.is_boat and situation.exit and has_time):
            return False
        if situation.to_go(vessel) <= 2 * self.theatre.top_speed(vessel):
            return False
        if self.contact and self.contact.held:
            return True
        fought = any(one.sunk for one in situation.forecast.enemies)
        heard = any(one.shown and one.speed for one in situation.own if one.in_play)
        return heard and bool(vessel.speed) and not (fought and situation.turn % 3)

    def _run(self) -> None:
        situation, vessel = self.situation, self.vessel
        self._fire()
        ships = [one for one in situation.own if one.in_play and not one.flies]
        company = [vessel] if vessel.is_boat else ships
        spare = min(situation.turns_left - situation.turns_to_leave(one) for one in company)
        if self._stops_to_listen():
            self.say("steady", "She is heard. Lying still, she can hear them come, and fire first.")
            return
        if self.skill and situation.turn == 1 and self.doing != "goto" and not vessel.zone:
            plan = self.mind.choose("passage", {"straight": 1, "slant": 2, "wide": 2 * self.skill})
            speed = self.theatre.top_speed(vessel)
            if place := self.dogleg(self.flank(), (spare - 1) * speed, _FLANKS[plan]):
                self.full_speed("She must reach the edge in time.")
                self.goto(place, "The enemy will lie across the straight way out.", "leave")
                return
        if self.doing != "goto" or spare < 0.5:
            self.leave("She scores by leaving the map.")
        if vessel.name in self.scene.ends_on_exit and spare >= 2:
            # The game ends as she leaves, and whatever is still on the map scores nothing.
            last = max(situation.turns_to_leave(one) for one in ships)
            if situation.turns_to_leave(vessel) <= 2 < last:
                self.say("speed 1", "Her escorts must leave before she does.")

    def _lie_in_wait(self) -> None:
        situation, vessel = self.situation, self.vessel
        must_close = self.skill and situation.turns_left <= _LAST_TURNS and not vessel.is_boat
        if must_close and (target := self._in_reach()):
            self._fire()
            self.full_speed("Time is short.")
            self.say(f"goto {hexes.number(target.hex)}", "She closes until every weapon bears.")
        elif target := self._in_reach() or self.contact:
            self.hunt("It is the nearest contact.", target)
        elif situation.setting_up and vessel.zone:
            return
        elif not self.skill:
            self.hunt("She searches where the enemy is expected.")
        elif vessel.is_boat and self.scene.erratic:
            self._stop()
        elif vessel.is_boat:
            self._cut_off()
        elif (spot := situation.search(vessel.hex, _LISTENING_HEXES, 9, 2)) and hexes.distance(
            spot, vessel.hex
        ) > 3:
            self.full_speed("She must be there before the boats are.")
            self.goto(spot, "A boat is likeliest to pass there.")
        else:
            self._stop()

    def _cut_off(self) -> None:
        board, vessel = self.situation.board, self.vessel
        ships = self.mind.belief.of("surface").after(3 * self.theatre.turn_s)
        covered = [board.point(place) for place in self.situation.searched]
        spot = ships.search(5, board.point(vessel.hex), 9, covered)
        place = board.nearest(board.hex(spot.point), margin=1) if spot else vessel.hex
        self.situation.searched.append(place)
        if hexes.distance(place, vessel.hex) > 3:
            self.full_speed("She must be there before the ships are.")
            self.goto(place, "The ships are likeliest to pass there.")
        else:
            self._stop()

    def _stop(self) -> None:
        if self.doing:
            self.say("steady", "She hears best, and cannot be heard, when she lies still.")

    def _fly(self) -> None:
        situation, vessel = self.situation, self.vessel
        if not self.fit.spec.weapons or (vessel.state == UnitState.ABOARD and vessel.flown):
            return
        if self.contact:
            self.hunt("It is the nearest contact.", self.contact)
        elif not self.skill:
            self.hunt("It searches where a boat is expected.")
        elif situation.setting_up or vessel.speed:
            # An aircraft that has just moved has not yet dipped.
            self._stop()
        else:
            spot = situation.search(vessel.hex, _DIPPING_HEXES, min(30, self.fit.spec.speed), 2)
            if spot and hexes.distance(spot, vessel.hex) > 2:
                self.full_speed("It cannot search until it gets there.")
                self.goto(spot, "A boat is likeliest to be there.")

    def _evade(self) -> None:
        """She has only to stay afloat."""
        self._fire()
        stirs = self.vessel.shown or self.skill or self.situation.turn == 1
        if stirs and self.doing != "goto" and (goal := self._haven(self.vessel.hex)):
            self.full_speed("Every hex makes her harder to find.")
            self.goto(goal, "It takes her away from the hunters.")
