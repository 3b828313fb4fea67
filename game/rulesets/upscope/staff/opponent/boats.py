"""A submarine's captain, 1915 to 1945: the attack, getting away, and the run for the edge."""

from math import sqrt

from game.core.knowledge.contacts import UnitState
from game.core.opponent.mind import Temperament
from game.core.tactics.standing import USUAL
from game.rulesets.upscope.book import hexes
from game.rulesets.upscope.setup import Victory
from game.rulesets.upscope.staff.opponent.captain import OUTWARD, Captain, sides_from
from game.rulesets.upscope.tactics import aiming, quarry
from game.rulesets.upscope.tactics.bridge import Enemy

_MEAN_DIE = 2.5
"""A hit does this much less than its rating, on average."""
_CONVOY_MARGIN = 10
_SURE_OF_IT = {Temperament.CAUTIOUS: 1, Temperament.STEADY: 3, Temperament.BOLD: 6}
"""The lead in points at which she stops attacking."""
_HUNTED_HEXES = {Temperament.CAUTIOUS: 6, Temperament.STEADY: 5, Temperament.BOLD: 4}
_DOGLEG_HEXES = 14


class BoatCaptain(Captain):
    def decide(self) -> None:
        situation, vessel = self.situation, self.vessel
        self.ships = [enemy for enemy in situation.enemies if enemy.age <= 1]
        self.escort = self.nearest(m for m in self.ships if not m.spec or m.spec.kind == "escort")
        self.away = self.bridge.range_to(self.escort) if self.escort else 99
        self.hunted = bool(vessel.shown) and self.away <= _HUNTED_HEXES[self.mind.temperament]
        self.deepest = max(1, min(self.theatre.safe_depth(vessel), self.scene.deepest))
        if situation.exit:
            self._run()
        elif situation.defends or self._has_done_enough() or not self._has_torpedoes():
            self._get_away()
        else:
            self._attack()

    def _attack(self) -> None:
        target = self._target()
        loaded = self.vessel.loaded("bow") + self.vessel.loaded("stern")
        can_fire = target and aiming.opportunity(self.bridge, target.track)
        if self.hunted and not can_fire and self.skill:
            self._dodge()
            self._jink(range(6), "")
            return
        if not loaded and self.away <= 2 * _HUNTED_HEXES[self.mind.temperament]:
            self._dive(self.deepest, "She reloads out of the escorts' way.")
        else:
            self._dive(1, "She can see and fire from periscope depth.")
        if target:
            self._hold_fire_for(target)
            self.hunt("It is the best target that she can reach.", target)
        else:
            self.hunt("She waits beside the enemy's expected track.")

    def _target(self) -> Enemy | None:
        """The nearest that is worth torpedoes. A ship that is stopped cannot score in any case."""

        def cost(enemy: Enemy) -> float:
            assert enemy.spec
            ahead = quarry.reckoned(self.bridge, enemy, 2)
            hard = "ABCD".index(enemy.spec.target_type) + 6 * (enemy.spec.kind == "escort")
            worth = 4 * (sqrt(self._loss(enemy, 1)) - sqrt(self._loss(enemy)))
            return (
                hexes.distance(self.vessel.hex, ahead) + 2 * hard - worth + 20 * (not enemy.speed)
            )

        seen = [m for m in self.ships if m.held and m.spec and m.facing is not None]
        return min(seen, key=cost, default=None)

    def _hold_fire_for(self, target: Enemy) -> None:
        """A ship that zigzags is not where she should be a turn later, so only a short run hits."""
        if not self.skill:
            return
        torpedo = self.theatre.book.torpedoes[self.vessel.torpedo]
        now, then = (self._range_in(target, turns) for turns in (0, 1))
        last_chance = then > now or self.situation.turns_left <= 3
        waits = min(now, then) > max(torpedo.runs)[0] and not last_chance
        tactics = self.situation.view.desk.tactics.get(self.vessel.name, USUAL)
        if waits and not tactics.reserves:
            all_told = len(self.vessel.tubes) + self.vessel.reloads
            self.say(
                f"keep {all_told} torpedoes in reserve", "A long shot would miss if he turned."
            )
        elif tactics.reserves and not waits:
            self.say("keep no reserve", "The range is as good as it will be.")

    def _range_in(self, target: Enemy, turns: int) -> int:
        return hexes.distance(self.vessel.hex, quarry.reckoned(self.bridge, target, turns))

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
        return bool(self.skill) and lead >= _SURE_OF_IT[self.mind.temperament]

    def _has_torpedoes(self) -> bool:
        vessel = self.vessel
        return bool(vessel.reloads) or any(tube.loaded or tube.turns_left for tube in vessel.tubes)

    def _get_away(self) -> None:
        reason = "She has more to lose than to gain, and opens the range."
        if self.hunted:
            self._dodge()
            self._jink(range(6), "")
            return
        self._dive(self.deepest, "Depth hides her from sonar close by.")
        self.full_speed(reason)
        if self.escort:
            away = round(hexes.sides_off(self.escort.hex, 0, self.vessel.hex)) % 6
            if away != self.vessel.facing or self.doing == "hunt":
                self._turn_to([away], reason, "")
        elif self.doing == "hunt":
            self._turn_to([self.vessel.facing], reason, "")

    def _run(self) -> None:
        situation, vessel = self.situation, self.vessel
        assert situation.exit
        spare = situation.spare_turns(vessel, depth=1)
        sight = self.theatre.visual_range(situation.turn)
        if self.hunted or (vessel.shown and self.skill):
            self._dodge()
        elif spare < 0 and self.away > sight + 2 and not vessel.shown:
            self._dive(0, "Only on the surface can she reach the edge in time.")
        else:
            self._dive(1, "From periscope depth she can watch the hunters.")
        self._snap_shot()
        outward = OUTWARD[situation.exit]
        if self.hunted or (self.skill and self.away <= 4 and spare >= 1):
            self.full_speed("She must reach the edge in time.")
            slant = spare >= 1 or spare < -1
            self._jink([f for f in range(6) if sides_from(f, outward) <= slant], "leave")
            return
        submerged = self.theatre.top_speed(vessel, 1)
        place = self.dogleg(self.flank(), (spare - 1.5) * submerged, _DOGLEG_HEXES)
        if self.skill and situation.turn == 1 and not self.doing and place:
            self.full_speed("She must reach the edge in time.")
            self.goto(place, "The hunters will look along the straight way out.", "leave")
            return
        if self.doing != "goto" or spare < 1:
            self.leave("She wins by leaving unhurt.")

    def _snap_shot(self) -> None:
        if self.vessel.state != UnitState.ACTIVE or self.situation.forecast.facts.setting_up:
            return
        target = self.escort or self.nearest(self.ships)
        if target and (shot := aiming.opportunity(self.bridge, target.track)):
            self.say(aiming.say_shot(shot), f"{target.track} bears, and a hit offsets any damage.")

    def _dodge(self) -> None:
        """A charge must be set to her very depth, and ahead-thrown weapons reach only depth 3."""
        depth, deepest = self.vessel.depth, self.deepest if self.skill else min(2, self.deepest)
        levels = [one for one in (depth - 1, depth, depth + 1) if 1 <= one <= deepest] or [deepest]
        weights = {str(one): one ** (1 + self.skill / 2) for one in levels}
        chosen = self.mind.choose(f"depth {self.vessel.name} {self.situation.turn}", weights)
        self._dive(int(chosen), "She is held, and the escort must guess her depth.")

    def _dive(self, depth: int, reason: str) -> None:
        if depth != self.vessel.ordered_depth:
            self.say(f"depth {depth}", reason)

    def _jink(self, facings: range | list[int], then: str) -> None:
        """Charges are aimed at a boat that holds her course."""
        facing = self.vessel.facing
        turns = [one for one in facings if 1 <= sides_from(one, [facing]) <= 2]
        steady = self.draw("steady") < self.mind.by_level(0.6, 0.2, 0.1)
        options = [facing] if facing in facings and (steady or not turns) else turns or [*facings]
        options.sort(key=lambda one: self.draw("jink", one))
        if not then:
            self.full_speed("Speed takes her out of the pattern.")
        self._turn_to(options, "She spoils the escort's aim.", then)

    def _turn_to(self, facings: list[int], reason: str, then: str) -> None:
        """The first of these that leaves her sea room."""
        board, here = self.situation.board, self.vessel.hex
        roomy = (f for f in [*facings, *range(6)] if then or board.holds(hexes.step(here, f, 5)))
        self.steer([next(roomy)], reason, then)
