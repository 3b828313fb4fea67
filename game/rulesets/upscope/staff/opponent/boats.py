"""A submarine's captain, 1915 to 1945: the attack, getting away, and the run for the edge."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from math import ceil, sqrt

from game.core.opponent.mind import Temperament
from game.rulesets.upscope.book import HELMS, STEADY, hexes
from game.rulesets.upscope.book.hexes import Hex
from game.rulesets.upscope.formulas.paths import SUBMERGED, Leg, legal_paths, meeting, walk
from game.rulesets.upscope.setup import Victory
from game.rulesets.upscope.staff.opponent.captain import OUTWARD, Captain, sides_from
from game.rulesets.upscope.staff.opponent.geometry import BOAT_MOVES, BoatMove
from game.rulesets.upscope.state import Shown, Vessel
from game.rulesets.upscope.tactics import aiming, quarry
from game.rulesets.upscope.tactics.bridge import Enemy
from game.rulesets.upscope.tactics.charges import THROWER_DEPTH

_MEAN_DIE = 2.5
"""A hit does this much less than its rating, on average."""
_CONVOY_MARGIN = 10
_SURE_OF_IT = {Temperament.CAUTIOUS: 1, Temperament.STEADY: 2, Temperament.BOLD: 5}
"""The lead in points at which she takes no more risks for a shot."""
_HUNTED_HEXES = {Temperament.CAUTIOUS: 6, Temperament.STEADY: 5, Temperament.BOLD: 4}
_OFF_TRACK_HEXES = 4
_FULL_SPREAD = 4
_LONG_SHOT, _LAST_SHOT = 0.6, 0.3
"""The least chances at which she fires at a ship that may turn before the torpedoes arrive."""
_SONAR_HEXES = 13
_KNOWN_TURNS = 8
_PASSING = ((1, 0), (2, 0), (3, 0))
_SWEEPS_UNTIL = "1919"
_UNSEEN_THREAT = 0.3
_OPENING_TURNS = 3
_LOOKS_ROUND = 0.55
"""The chance that one who has been kept down comes up to see where the ships are."""
_PRESSES_ON = 2.5
_JINK = 3.0
_RAMMING_HEXES = 6
_SHOT_WORTH = 7
"""In hexes of progress, as are all the prices of a move."""


class BoatCaptain(Captain):
    def decide(self) -> None:
        situation, vessel = self.situation, self.vessel
        if situation.setting_up or not situation.board.holds(vessel.hex):
            self._dive(1, "She can see from periscope depth, and cannot be seen.")
            return
        known = [one for one in situation.enemies if one.age <= _KNOWN_TURNS]
        self.ships = [one for one in known if one.spec and one.facing is not None]
        self.escorts = [one for one in self.ships if one.spec and one.spec.kind == "escort"]
        self.noises = [one for one in known if one.held and not one.fixed]
        near = [self.bridge.range_to(one) for one in (*self.escorts, *self.noises) if one.held]
        self.away = min(near, default=99)
        self.hunted = self._is_hunted()
        self.is_ahead = self._has_done_enough()
        self.target = self._target()
        self._fire()
        if not self.skill:
            self._by_the_book()
            return
        move, prospect = max(self._choices(), key=lambda one: one[1])[::2]
        self._choose_depth(prospect)
        self._steer(move)

    def place_to_start(self, vessel: Vessel) -> Hex:
        """One that comes late makes for where the ships will be when she can get there. The rest
        may lie on either side of their track."""
        situation, edge = self.situation, self.scene.exit
        ships = [one for one in situation.enemies if one.spec and one.spec.kind != "escort"]
        if not (self.skill and edge) or situation.defends:
            return vessel.hex
        if ships and not situation.setting_up:
            return situation.board.nearest(self._track_of(self.nearest(ships) or ships[0])[7])
        if edge in ("north", "south") or self.flank() < 0:
            return vessel.hex
        row = 2 * hexes.numbered(self.scene.datum)[1] - vessel.hex[1]
        return situation.board.nearest(hexes.hex_at(row, hexes.position(vessel.hex)))

    def _is_hunted(self) -> bool:
        """Escorts that have lost her, or that have no sonar, still attack where she should be."""
        vessel = self.vessel
        wary = _HUNTED_HEXES[self.mind.temperament]
        known_of = vessel.salvos or vessel.damage or vessel.depth != 1 or self.situation.defends
        return self.away <= (wary + 1 if vessel.shown else wary - 1 if known_of else 2)

    def _by_the_book(self) -> None:
        situation = self.situation
        depth = 1 + int(self.draw("depth") * min(2, self._deepest())) if self.hunted else 1
        self._dive(depth, "She is hunted." if self.hunted else "She can see from periscope depth.")
        if situation.exit:
            self.leave("She wins by leaving unhurt.")
        else:
            self.hunt("She attacks what comes.", self.target)

    def _target(self) -> Enemy | None:
        """The ship that is most worth closing. A cripple is easy, and worth sinking."""
        if self.situation.defends or not self._has_torpedoes():
            return None
        return min(self.ships, key=self._price_of, default=None)

    def _price_of(self, enemy: Enemy) -> float:
        assert enemy.spec
        hard = "ABCD".index(enemy.spec.target_type) + 6 * (enemy.spec.kind == "escort")
        worth = 3 * (sqrt(self._loss(enemy, 1)) - sqrt(self._loss(enemy)))
        turns, short = self._interception(enemy)
        return turns + 4 * short + 2 * hard - worth + enemy.age

    def _track_of(self, enemy: Enemy) -> list[Hex]:
        """Turn by turn from now. A ship that zigzags comes back to her way out."""
        assert enemy.facing is not None
        edge, speed, place = self.scene.exit, enemy.speed or 0, enemy.hex
        outward = OUTWARD[edge] if edge and not self.situation.defends else (enemy.facing,)
        track = [place]
        for turn in range(enemy.age + 12):
            place = hexes.step(
                place, outward[turn % len(outward)] if turn > 1 else enemy.facing, speed
            )
            track.append(place)
        return track[enemy.age :]

    def _interception(self, enemy: Enemy) -> tuple[int, int]:
        """The first turn in which she can be within a short run, or else how far short she is."""
        track = self._track_of(enemy)[1 : self.situation.turns_left + 1]
        gaps = [
            max(0, hexes.distance(self.vessel.hex, place) - _OFF_TRACK_HEXES - 2 * turn)
            for turn, place in enumerate(track, 1)
            if turn == 1 or self.situation.board.holds(place)
        ]
        return gaps.index(min(gaps)) + 1, min(gaps)

    def _loss(self, enemy: Enemy, more_hits: int = 0) -> float:
        """The durability that the enemy will not bring through in that ship."""
        contact = self.situation.view.contact(enemy.track)
        if not (enemy.spec and contact):
            return 0
        rating = self.theatre.book.torpedoes[self.vessel.torpedo].rating
        damage = (contact.damage.hits + more_hits) * (rating - _MEAN_DIE)
        stopped = enemy.sunk or (
            damage >= enemy.spec.speed and (more_hits or (enemy.speed or 0) < 2)
        )
        return enemy.spec.durability if stopped else min(damage, enemy.spec.durability)

    def _has_done_enough(self) -> bool:
        """By the victory table, with what she has seen of her hits."""
        lead = sum(map(self._loss, self.situation.forecast.enemies))
        suffered = sum(boat.damage - boat.old_damage for boat in self.situation.own)
        lead -= _CONVOY_MARGIN + 5 * suffered if self.scene.victory == Victory.CONVOY else suffered
        return lead >= _SURE_OF_IT[self.mind.temperament]

    def _has_torpedoes(self) -> bool:
        vessel = self.vessel
        return bool(vessel.reloads) or any(tube.loaded or tube.turns_left for tube in vessel.tubes)

    def _reach(self) -> int:
        """How far a torpedo runs in the turn in which it is fired."""
        return max(self.theatre.book.torpedoes[self.vessel.torpedo].runs)[0]

    def _fire(self) -> None:
        """A ship that zigzags is not where she should be a turn later, so only a short run hits."""
        vessel, target = self.vessel, self.target
        loaded = vessel.loaded("bow") + vessel.loaded("stern")
        if aiming.cannot_fire(self.bridge) or not loaded:
            return
        if not self.skill:
            shots = (aiming.opportunity(self.bridge, one.track) for one in self.ships)
            if self.situation.exit and (shot := next(filter(None, shots), None)):
                self.say(aiming.say_shot(shot), "A hit offsets any damage that she takes.")
            return
        close = [
            one
            for one in sorted(self.ships, key=self._price_of)
            if one.held and self.bridge.range_to(one) <= self._reach() + (one.speed or 0)
        ]
        if target and self._saves_tubes_for(target):
            close = [one for one in close if one not in self.escorts]
        for one in close[: self.mind.by_level(1, 2, 4)]:
            reason = "It is close enough to be hit before it can turn away."
            self.say(f"attack as {one.track} bears", reason)
        if not (target and target.held) or target in close:
            return
        forced_down = self.hunted and vessel.loaded("bow") > _FULL_SPREAD
        last_chance = self._is_last_chance(target)
        solution = aiming.solve(self.bridge, target) if forced_down or last_chance else None
        least = _LAST_SHOT if last_chance and target.speed else _LONG_SHOT
        if solution and solution.chance >= least and solution.attack.turns_run <= 2:
            reason = "will come no nearer." if last_chance else "may pass while she is kept down."
            self.say(aiming.say_shot(solution.shot), f"{target.track} {reason}")

    def _saves_tubes_for(self, target: Enemy) -> bool:
        """An escort is a poor mark, and a reload would come too late for the better one."""
        soon = self._interception(target)[1] == 0 and target not in self.escorts
        return soon and not self.hunted and self.vessel.loaded("bow") <= _FULL_SPREAD

    def _is_last_chance(self, target: Enemy) -> bool:
        now, then = (hexes.distance(self.vessel.hex, at) for at in self._track_of(target)[:2])
        opening = then >= now + 1 and self._interception(target)[1] > 0
        return opening or not target.speed or self.situation.turns_left <= 3

    def _choices(self) -> Iterator[tuple[BoatMove, float, float]]:
        """Each move with its worth, and with the chance of a hit in the turn after it."""
        vessel, board = self.vessel, self.situation.board
        futures = [
            (one, aiming.future_of(one, skip=1, turns=1))
            for one in self.ships
            if one.age <= 1
            and self.bridge.range_to(one) <= self._reach() + 2 * (one.speed or 0) + 2
        ]
        speeds = self.theatre.speeds(vessel.model_copy(update={"ordered_depth": 1, "depth": 1}))
        # The hunters know where a runner starts, and would find one who stood straight on.
        is_traced = self.situation.exit and self.situation.turn <= _OPENING_TURNS
        jink = _JINK if self.hunted or is_traced else 0.1
        for move in (one for one in BOAT_MOVES if one.speed in speeds):
            legs = walk(vessel.hex, vessel.facing, move.path)
            last = legs[-1]
            if not board.holds(last.hex):
                leaves = board.edge_crossed(last.hex) == self.situation.exit
                yield move, 1000 if leaves else -1000, 0
                continue
            there = replace(self.bridge, vessel=vessel.model_copy(update=_place(last)))
            shots = ((one, aiming.solve(there, one, future=future)) for one, future in futures)
            prospect = max(
                (shot.chance * (0.5 if one in self.escorts else 1) for one, shot in shots if shot),
                default=0,
            )
            worth = _SHOT_WORTH * prospect * (0.3 if self.is_ahead and self.hunted else 1)
            worth -= self._astray(last) + 0.1 * (move.helm != STEADY)
            worth -= self.mind.by_level(0, 8, 10) * sum(
                share for run, share in self._threats if meeting(legs, run)
            )
            yield move, worth + jink * self.draw("jink", *move), prospect

    @cached_property
    def _threats(self) -> list[tuple[list[Leg], float]]:
        """The runs that escorts in sight may make at her, if she holds her course. Unless they see
        her markers or tow a sweep, only the place where they expect her is dangerous."""
        vessel, threats = self.vessel, list[tuple[list[Leg], float]]()
        steady = walk(vessel.hex, vessel.facing, "FF")
        steady += walk(vessel.hex, vessel.facing, "F") * (vessel.speed == 1)
        sweeps = self.scene.month < _SWEEPS_UNTIL
        if vessel.shown and any(self.bridge.range_to(one) <= 3 for one in self.noises):
            # One that she cannot see will drop ahead of her, or where she was heard.
            places = (hexes.step(vessel.hex, vessel.facing, ahead) for ahead in range(3))
            threats += [([Leg(place, 0, 60, 90)], _UNSEEN_THREAT) for place in places]
        for escort in self.escorts if self.hunted else ():
            if escort.age or escort.facing is None or self.bridge.range_to(escort) > 7:
                continue
            now = escort.speed or 0
            runs = [
                walk(escort.hex, escort.facing, path)
                for speed in range(max(1, now - 1), now + 2)
                for helm in HELMS
                for path in legal_paths(helm, speed, "B")
            ]
            threats += [(run, 1 / len(runs)) for run in runs if sweeps]
            runs = [run for run in runs if meeting(steady, run)]
            if not (sweeps or vessel.shown == Shown.FIRM):
                runs = [[leg for leg in run if meeting(steady, [leg])] for run in runs]
            threats += [(run, 1 / len(runs)) for run in runs]
        return threats

    def _astray(self, last: Leg) -> float:
        """What it costs her to end the turn there."""
        situation, board = self.situation, self.situation.board
        ahead = hexes.step(last.hex, last.facing, 2)
        cornered = 3 * (not board.holds(ahead) and board.edge_crossed(ahead) != situation.exit)
        if situation.exit:
            return cornered + self._behind(last)
        target = self.target
        if target and not (self.is_ahead and self.away <= 2 * _HUNTED_HEXES[self.mind.temperament]):
            # Every turn that she spends dodging, the ships draw further off.
            presses = self.hunted and not self.is_ahead and target not in self.escorts
            return cornered + (_PRESSES_ON if presses else 1) * self._off_station(last, target)
        threats = [quarry.reckoned(self.bridge, one) for one in self.escorts]
        if threats or self.ships or situation.defends:
            return cornered - min((hexes.distance(last.hex, one) for one in threats), default=0)
        return cornered + self._off_ambush(last)

    def _off_ambush(self, last: Leg) -> float:
        """With nothing in sight she lies beside the expected track, ready to fire from abaft."""
        goal = aiming.ambush(self.bridge, None)
        if away := abs(last.hex[1] - goal[1]):
            return (
                2 * away + 0.7 * abs(hexes.sides_off(last.hex, last.facing, goal)) * (away > 1) + 1
            )
        inward = 1 if (last.hex[1] < hexes.numbered(self.scene.datum)[1]) else -1
        way = self._their_way()
        ready = sides_from(last.facing, [way, way + inward * (1 if way == 0 else -1)])
        return 0.4 * (last.hex != self.vessel.hex) + 0.9 * ready

    def _their_way(self) -> int:
        return OUTWARD[self.scene.exit or "east"][0]

    def _off_station(self, last: Leg, target: Enemy) -> float:
        """Her station is a short run from the ship's track, at the first place she can reach."""
        track, (turns, short) = self._track_of(target), self._interception(target)
        crossing = track[turns]
        ahead = track[min(turns + 1, len(track) - 1)]
        way = (
            round(hexes.sides_off(crossing, 0, ahead)) if ahead != crossing else target.facing or 0
        )
        side = 1 if hexes.sides_off(crossing, way, self.vessel.hex) >= 0 else -1
        spot = hexes.step(hexes.step(crossing, way + side, 2), way + 2 * side, 2)
        spot = crossing if short else self.situation.board.nearest(spot)
        away = hexes.distance(last.hex, spot)
        astern = 3 * bool(self.vessel.loaded("stern") and not self.vessel.loaded("bow"))
        facing, aim = (last.facing, spot) if away > 2 else (last.facing + astern, ahead)
        return away + 0.9 * abs(hexes.sides_off(last.hex, facing, aim))

    def _behind(self, last: Leg) -> float:
        """For a boat that runs for the edge. Time in hand buys a way round the hunters."""
        situation = self.situation
        assert situation.exit
        outward = OUTWARD[situation.exit]
        off = sides_from(last.facing, outward)
        points = situation.board.to_edge(last.hex, situation.exit) + off
        spare = 2 * (situation.turns_left - 1) - points + self._surface_gain
        cost = points * (0.9 if spare > 6 else 1.3 if spare > 2 else 2.5) + 30 * (spare < 0)
        # With the hunters astern, every turn that she tarries is one more for them.
        barred = any(situation.board.to_edge(m.hex, situation.exit) < points for m in self.escorts)
        if spare > 3 and barred and not self.hunted:
            gaps = (
                hexes.distance(last.hex, quarry.reckoned(self.bridge, m, 0)) for m in self.escorts
            )
            wide = sides_from(last.facing, [outward[self.flank() > 0 and len(outward) > 1]])
            if len(outward) == 1:
                wide = sides_from(last.facing, [outward[0] + self.flank()])
            roomy = situation.board.nearest(last.hex, margin=2) == last.hex
            cost += 1.8 * wide * (roomy and spare > 6) - 0.3 * min([12, *gaps])
        return cost

    def _deepest(self) -> int:
        safe = min(self.theatre.safe_depth(self.vessel), self.scene.deepest)
        will_fire = not (self.situation.defends or self.is_ahead) and self._has_torpedoes()
        most = self.mind.by_level(2, 3, 4) if will_fire else self.mind.by_level(2, 4, 10)
        return max(1, min(safe, most))

    def _choose_depth(self, prospect: float) -> None:
        vessel = self.vessel
        loaded = vessel.loaded("bow") + vessel.loaded("stern")
        presses = loaded and not self.is_ahead
        if self._must_surface():
            self._dive(0, "Only on the surface can she reach the edge in time.")
        elif vessel.depth == 0:
            self._dive(1, "She is safer under water.")
        elif self.hunted and presses and self.draw("press") < self._boldness(prospect):
            self._dive(1, "She risks periscope depth for a shot.")
        elif self.hunted:
            self._dodge()
        elif self._goes_under_the_hunters():
            self._dive(self._deepest(), "She passes under the hunters, too deep for a Hedgehog.")
        elif vessel.shown == Shown.FIRM and (self.is_ahead or not loaded):
            self._dive(self._deepest(), "She is held, and has no shot to stay up for.")
        else:
            self._dive(1, "She can see and fire from periscope depth.")

    def _goes_under_the_hunters(self) -> bool:
        near = self.situation.exit and self.away <= _SONAR_HEXES
        return bool(near and self._deepest() > THROWER_DEPTH and self.skill > 1)

    def _boldness(self, prospect: float) -> float:
        """A boat that must sink something cannot let the ships go by while she is deep. But an
        escort that is running in will expect her at periscope depth."""
        target = self.target
        if self.vessel.depth == 1 and not (self.situation.defends or self._threats):
            return 1
        passing = target and target not in self.escorts and self._interception(target) in _PASSING
        urge = 0.8 if passing else 0 if self.situation.defends else _LOOKS_ROUND
        if self.vessel.depth > 1:
            return urge * (0.6 if self._threats and self.vessel.depth == 2 else 1)
        return max(prospect, urge) * (self.mind.by_level(1, 0.3, 0) if self._threats else 1)

    @cached_property
    def _surface_gain(self) -> int:
        """The hexes that she can count on making up in a dark where no gun can hit her."""
        situation = self.situation
        turns = range(situation.turn, situation.turn + situation.turns_left)
        return max(0, sum(map(situation.guns_cannot_hit, turns)) - 2)

    def _must_surface(self) -> bool:
        """When she is late: unseen, or safe from guns and ram, or else at the last moment."""
        situation, vessel = self.situation, self.vessel
        short = -2 * situation.spare_turns(vessel, depth=1) if situation.exit else 0
        gain = self.theatre.top_speed(vessel) - self.theatre.top_speed(vessel, 1)
        if short <= 0 or gain <= 0:
            return False
        unseen = self.away > self.theatre.visual_range(situation.turn) + 2 and not vessel.shown
        dark = situation.guns_cannot_hit(situation.turn + max(0, vessel.depth - 1))
        safe = dark and (self.away > _RAMMING_HEXES or vessel.depth > 2)
        return unseen or safe or situation.turns_left <= vessel.depth + ceil(short / gain) + 1

    def _dodge(self) -> None:
        """A charge must be set to her very depth, and ahead-thrown weapons reach only depth 3."""
        depth, deepest = self.vessel.depth, self._deepest()
        levels = [one for one in (depth - 1, depth, depth + 1) if 1 <= one <= deepest] or [deepest]
        # A sweep reaches depth 2 as well, and she must see it to dodge it.
        deeper = -1.5 if self.scene.month < _SWEEPS_UNTIL else 3 if self.situation.defends else 1.5
        deeper *= self.mind.by_level(1.0, 1.0, 1.7)
        weights = {str(one): min(one, 5) ** deeper for one in levels}
        chosen = self.mind.choose(f"depth {self.vessel.name} {self.situation.turn}", weights)
        self._dive(int(chosen), "She is hunted, and the escort must guess her depth.")

    def _dive(self, depth: int, reason: str) -> None:
        if depth != self.vessel.ordered_depth:
            self.say(f"depth {depth}", reason)
            self.vessel = self.vessel.model_copy(update={"ordered_depth": depth})

    def _steer(self, move: BoatMove) -> None:
        situation, vessel = self.situation, self.vessel
        if self.theatre.radius(vessel) != SUBMERGED:
            self.leave("She must reach the edge in time.")
            return
        if self.hunted:
            reason = "She spoils the escort's aim."
        elif situation.exit:
            reason = "She makes for the edge, as wide of the hunters as time allows."
        elif self.target and not self.is_ahead:
            reason = f"She works into position for a short shot at {self.target.track}."
        elif self.target and self.away > 2 * _HUNTED_HEXES[self.mind.temperament]:
            reason = f"The escorts are far off, and she goes for {self.target.track}."
        else:
            reason = "She opens the range." if self.ships else "She waits beside the enemy's track."
        self.say(self.helm_order(move.helm, move.speed), reason)


def _place(leg: Leg) -> dict[str, object]:
    return {"hex": leg.hex, "facing": leg.facing}
