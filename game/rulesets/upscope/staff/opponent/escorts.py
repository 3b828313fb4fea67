"""Escorts' captains, 1915 to 1945: the screen, the hunt and the attack."""

from functools import cached_property

import numpy as np

from game.core.knowledge.contacts import UnitState
from game.core.opponent.mind import Temperament
from game.rulesets.upscope import formulas
from game.rulesets.upscope.book import STEADY, hexes
from game.rulesets.upscope.formulas.paths import legal_paths
from game.rulesets.upscope.setup import Lock, Victory
from game.rulesets.upscope.staff.opponent import geometry, runs
from game.rulesets.upscope.staff.opponent.captain import OUTWARD, Situation
from game.rulesets.upscope.staff.opponent.geometry import Floats, Ints
from game.rulesets.upscope.staff.opponent.runs import Hunt, Run, Target
from game.rulesets.upscope.staff.opponent.ships import FAST_SPEED, ShipCaptain
from game.rulesets.upscope.state import Drop, Sweep, Vessel
from game.rulesets.upscope.tactics import charges
from game.rulesets.upscope.tactics.bridge import Enemy
from game.rulesets.upscope.tactics.fleet import is_locked

_STALE_TURNS = 3
_SCREENS = {"close screen": 5, "advanced screen": 8}
"""How far ahead of her charges an escort keeps station, under each plan."""
_SCREEN_BEARINGS = (-12, 12, -55, 55, -100, 100)
_BEARINGS = {"north": 0, "east": 90, "south": 180, "west": 270}
_MARGIN_TURNS = {Temperament.CAUTIOUS: 1.4, Temperament.STEADY: 1.2, Temperament.BOLD: 1.0}
_WARINESS = {Temperament.CAUTIOUS: 1.3, Temperament.STEADY: 1.0, Temperament.BOLD: 0.7}
_CONVOY_MARGIN = 9
_SWEEP_HEXES = 4
_USUAL_DAMAGE = 4
"""Of an attack that brings up oil."""
_WORTH_HUNTING = 0.12


class EscortGroup:
    """What a side's escorts work out together."""

    def __init__(self, situation: Situation) -> None:
        self.situation = situation
        self.depths_tried: list[int] = []

    def in_order(self) -> list[Vessel]:
        """Escorts choose last, and the one nearest to a contact has the first choice of them."""
        fresh = [one.hex for one in self.situation.enemies if one.age <= _STALE_TURNS]

        def turn(vessel: Vessel) -> int:
            nearest = min((hexes.distance(vessel.hex, place) for place in fresh), default=0)
            return nearest if vessel.kind == "escort" else -1

        return sorted(self.situation.commanded, key=turn)

    @cached_property
    def charges(self) -> list[Vessel]:
        """The ships that they are there to protect."""
        return [one for one in self.situation.own if one.kind != "escort" and one.in_play]

    @cached_property
    def deficit(self) -> int:
        """The points still wanted for a win, if all that can leave do so."""
        situation = self.situation
        short = sum(
            one.durability - one.old_damage
            if one.in_play and one.damage and situation.spare_turns(one) < 0
            else one.damage - one.old_damage
            for one in situation.own
        )
        oil = sum(fix.within == 1 for entry in situation.log for fix in entry.fixes)
        if situation.scene.victory != Victory.CONVOY:
            return short - _USUAL_DAMAGE * oil
        short -= 5 * _USUAL_DAMAGE * oil
        fit = situation.theatre.fit
        spent = sum(max(0, fit(one).spec.charges - one.charges) for one in situation.own)
        return short + 3 * len(situation.forecast.facts.survivors) + spent // 5 - _CONVOY_MARGIN

    @cached_property
    def must_fight_on(self) -> bool:
        """Leaving would lose for certain, and one more kill might win though none of them left."""
        situation = self.situation
        cautious = situation.mind.temperament == Temperament.CAUTIOUS
        if self.deficit <= 0 or situation.mind.by_level(True, cautious, False):
            return False
        escorts = (one for one in situation.own if one.kind == "escort" and one.in_play)
        if all(runs.hunter(situation.theatre, one).listening_speed < 2 for one in escorts):
            return False  # They would only make the defeat worse.
        damage = sum(one.damage - one.old_damage for one in situation.own)
        hull = max((spec.durability for spec in situation.expected), default=0)
        if situation.scene.victory == Victory.CONVOY:
            return self.deficit <= 3 * hull or len(situation.plots) == 1
        return len(situation.plots) == 1 and damage <= hull

    @cached_property
    def is_chase(self) -> bool:
        """One escort after a boat that runs for the edge. She must both hold her and attack."""
        escorts = [one for one in self.situation.own if one.kind == "escort" and one.in_play]
        return bool(self.situation.waters.outward) and len(escorts) == 1

    @cached_property
    def hunt(self) -> Hunt:
        situation = self.situation
        return Hunt(situation.theatre, situation.waters, situation.plots, self._matters)

    def _matters(self, q: Ints, r: Ints) -> Floats:
        """While the ships are winning, a boat matters only if she can still get a shot at them."""
        situation = self.situation
        if (edge := situation.scene.exit) and not situation.defends:
            # One that runs for the edge matters more the nearer she is to it.
            to_go = geometry.to_edge(situation.board, q, r, edge) / 2
            return np.asarray(
                np.where(to_go < situation.turns_left + 1, 0.5 + 0.85**to_go, 0.2) / 1.5
            )
        if not situation.exit or self.deficit > 0:
            return np.ones(len(q))
        most = np.zeros(len(q))
        outward = OUTWARD[situation.exit]
        for ship in self.charges:
            speed = situation.theatre.top_speed(ship) if ship.lock != Lock.ALWAYS else ship.speed
            place, late = ship.hex, max(0, ship.enters - situation.turn)
            for turns in range(1, 12, 2):
                place = hexes.step(place, outward[turns // 2 % len(outward)], speed * min(turns, 2))
                gap = geometry.distance(q, r, place) - 1.2 * (turns + late)
                most = np.maximum(most, np.clip((12 - gap) / 6, 0, 1) * 0.92**turns)
        return most


class EscortCaptain(ShipCaptain):
    def __init__(self, situation: Situation, vessel: Vessel, group: EscortGroup) -> None:
        super().__init__(situation, vessel)
        self.group = group

    def decide(self) -> None:
        situation, vessel = self.situation, self.vessel
        if vessel.towed_by or vessel.lock == Lock.ALWAYS or not self.theatre.top_speed(vessel):
            return
        boat = self.nearest(one for one in situation.enemies if one.age <= _STALE_TURNS)
        self._light_up(boat)
        if is_locked(vessel, self.bridge.alarm) and vessel.lock == Lock.UNTIL_ALARM:
            return
        if situation.exit and not self._may_stay():
            self.make_passage([vessel])
        elif situation.exit and self.group.charges and not self._should_hunt(boat):
            self._screen()
        elif boat and boat.on_surface and (boat.speed or 0) > 2:
            if self.skill and situation.guns_cannot_hit(situation.turn):
                self.say(f"ram {boat.track}", "In this sea and dark no gun can hit him.")
            else:
                self.hunt("He is on the surface, where her guns can reach him.", boat)
        else:
            self._stream_sweep()
            self._hunt(boat)

    def _may_stay(self) -> bool:
        """Whether hunting does more for the result than getting her own hull away."""
        situation, vessel = self.situation, self.vessel
        if any(one.towed_by == vessel.name and one.in_play for one in situation.own):
            return False
        if not (vessel.charges or vessel.thrower_shots or self.fit.sweep):
            return False
        behind, spare = self.group.deficit > 0, situation.spare_turns(vessel)
        # One more turn of hunting may leave her further off, and heading the wrong way.
        # If she must crawl to hear, it also leaves her slower.
        crawls = (
            self.theatre.sonar_range(vessel, 1)
            and runs.hunter(self.theatre, vessel).listening_speed <= 1
        )
        margin = _MARGIN_TURNS[self.mind.temperament] + 4 / self.theatre.top_speed(vessel)
        if spare < margin + bool(crawls):
            # A cripple that cannot get out in time may as well fight.
            return behind and (spare < -2 or self.group.must_fight_on)
        if len(situation.own) == 1 and self.group.deficit == 0:
            # With nothing to protect she need not fight, but few captains would leave a contact.
            keen = self.mind.by_level(True, self.mind.temperament != Temperament.CAUTIOUS, False)
            return keen and any(plot.unseen <= _STALE_TURNS for plot in situation.plots)
        # Fast ships would leave her behind as soon as she slowed to listen.
        return behind or any(
            (speed := self.theatre.top_speed(one))
            and (speed < FAST_SPEED or one.towed_by or one.lock)
            for one in self.group.charges
        )

    def _should_hunt(self, boat: Enemy | None) -> bool:
        if self.group.deficit > 0:
            return True
        if not self.skill:
            return bool(boat)
        hears = runs.hunter(self.theatre, self.vessel).listening_speed > 0
        return bool(boat or hears) and self.group.hunt.threat > _WORTH_HUNTING

    def _stream_sweep(self) -> None:
        """It slows her for good, so a ship that has charges waits until a boat is close."""
        vessel, near = self.vessel, self._chance_near(_SWEEP_HEXES) > 0.4
        if self.fit.sweep and vessel.sweep == Sweep.STOWED and (near or not self.fit.patterns):
            self.say("stream sweep", "It fires on any shallow boat that she passes over.")
            self.vessel = vessel.model_copy(update={"sweep": Sweep.STREAMED})

    def _light_up(self, boat: Enemy | None) -> None:
        dark = self.scene.is_night(self.situation.turn) and "Starshell" in self.fit.extras
        has_consort = self.bridge.rank % 2 and self.vessel.state == UnitState.ACTIVE
        if boat and boat.held and boat.depth == 0 and dark and has_consort:
            self.say(
                f"starshell {hexes.number(boat.hex)}", "It lights the boat for the others' guns."
            )

    def _hunt(self, boat: Enemy | None) -> None:
        situation, vessel = self.situation, self.vessel
        if situation.setting_up or vessel.state != UnitState.ACTIVE:
            return
        if not situation.board.holds(vessel.hex):
            faster = self.theatre.speeds(vessel)[-1]
            self.say(self.helm_order(STEADY, faster), "She goes ahead to search.")
            return
        run = None
        if self.skill and not is_locked(vessel, self.bridge.alarm):
            others = {name: legs for name, legs in situation.moves.items() if name != vessel.name}
            settled = [name for name in situation.settled if name in others]
            # A boat saves her torpedoes for better targets, if there are any. One that has only to
            # get away wins if the escort that holds her hangs back.
            chases = self.group.is_chase and self.theatre.sonar_range(vessel, 1)
            wariness = _WARINESS[self.mind.temperament]
            wariness *= 0.3 if self.group.charges else 0.5 if chases else 1
            least = self._worth_a_drop()
            consorts = [
                one
                for one in situation.commanded
                if one.name in others and one.name not in settled and one.kind == "escort"
            ]
            run = self.group.hunt.best_run(
                vessel, others, settled, consorts, least, wariness, self._doubt
            )
        if run is None:
            self._train_sonar("auto", "Her sonar follows the contact.")
            self.hunt("It is the nearest contact." if boat else "She searches for a boat.", boat)
            return
        situation.moves[vessel.name] = run.legs
        situation.settled.append(vessel.name)
        attack = self._attack(run)
        self._steer(run, self._purpose(run, boat, bool(attack)))
        if attack:
            self.say(*attack)

    def _doubt(self, count: int) -> Floats:
        dice = np.random.default_rng(int(self.draw("doubt") * 2**32))
        return np.asarray(1 + self.mind.by_level(0, 0.03, 0) * dice.uniform(-1, 1, count))

    def _worth_a_drop(self) -> float:
        """The least chance of a boat being there, which rises as her charges run short."""
        vessel, turns = self.vessel, self.situation.turns_left
        patterns = vessel.charges / 5 + vessel.thrower_shots
        if not patterns:
            return 1
        costly = self.scene.victory == Victory.CONVOY and self.group.deficit <= 0
        if costly and self.group.deficit == 0:
            return 0.6  # One more pattern would cost the win.
        # A poor attack also costs her the place from which she could have made a good one.
        can_wait = runs.hunter(self.theatre, vessel).firm_speed > 0 and self.group.is_chase
        sonar = self.theatre.sonar_range(vessel, 1)
        if not (sonar or costly):
            return 0.03 * (1 + turns / patterns)  # She will never have more than a guess.
        least = 0.24 if can_wait and turns > 3 else 0.2 if costly else 0.1
        return max(min(0.42, 0.1 * turns / patterns - 0.06), least)

    def _purpose(self, run: Run, boat: Enemy | None, attacks: bool) -> str:
        him = boat.track if boat else "a boat"
        if attacks or self.vessel.sweep == Sweep.STREAMED:
            return f"This run is the likeliest to pass over {him}."
        if run.holds > 0.5:
            return f"It should leave {him} where she can hear him, and then attack."
        if run.holds:
            return f"She listens where {him} is likeliest to be."
        return f"She is deaf at this speed, but it takes her to where {him} should pass."

    def _steer(self, run: Run, reason: str) -> None:
        vessel = self.vessel
        orders = [self.helm_order(run.helm, run.speed)]
        usual = legal_paths(run.helm, run.speed, self.theatre.radius(vessel))[0]
        path = run.path.replace("P", "T").replace("S", "T")
        orders += [f"path {path}"] * (run.path != usual)
        if run.holds and self.theatre.sonar_range(vessel, 1) and vessel.search != run.side:
            orders.append(f"search {run.side}")
        self.say(", ".join(orders), reason)

    def _attack(self, run: Run) -> tuple[str, str] | None:
        """The order for her charges on this run, and its reason."""
        if not (self.fit.patterns and run.speed):
            return None
        for target in self.group.hunt.targets:
            track = self._track_of(target)
            if track and (self.vessel.charges > 1 or self.vessel.thrower_shots):
                depths = " or ".join(map(str, self._depths(target)))
                reason = f"{track} is firm, so his markers will show where to drop."
                return f"attack as {track} bears depth {depths}", reason
        return self._blind_attack(run)

    def _track_of(self, target: Target) -> str:
        """If she is firm, and may come under this ship's charges."""
        for enemy in self.situation.enemies if target.plot.is_firm else ():
            contact = self.situation.view.contact(enemy.track)
            near = self.bridge.range_to(enemy) <= self.vessel.speed + 4
            if near and contact and contact.last.description == target.plot.name:
                return enemy.track
        return ""

    def _blind_attack(self, run: Run) -> tuple[str, str] | None:
        vessel, least, drops = self.vessel, self._worth_a_drop(), list[Drop]()
        targets, best = self.group.hunt.targets, 0.0
        for weapon in filter(
            None, [self.fit.thrower, *(p for p in "542L" if p in self.fit.patterns)]
        ):
            tries = [Drop(weapon=weapon, point=point + 1) for point in range(run.speed)]
            odds = [
                (t.chance_at(charges.falls_in(d, run.legs)), t, d) for t in targets for d in tries
            ]
            odds = sorted((one for one in odds if one[0] >= least), key=lambda one: -one[0])
            if not odds or (weapon in charges.THROWERS and odds[0][1].depths[:4].sum() < 0.3):
                continue
            if charges.fault(self.theatre, vessel, run.speed, _set(odds[0][2], 1), drops):
                continue
            depths = [0] if weapon in charges.THROWERS[:2] else self._depths(odds[0][1])
            for depth in depths:
                depth = min(depth, charges.THROWER_DEPTH) if weapon in charges.THROWERS else depth
                for chance, _, drop in odds:
                    if not charges.fault(self.theatre, vessel, run.speed, _set(drop, depth), drops):
                        drops.append(_set(drop, depth))
                        best = max(best, chance)
                        break
        orders = (charges.say_drop(drop, run.legs).partition(" (")[0] for drop in drops)
        reason = f"By the plot, a boat is there about {formulas.percent(best):.0f} times in 100."
        return (", ".join(dict.fromkeys(orders)), reason) if drops else None

    def _depths(self, target: Target) -> list[int]:
        """Drawn by their odds, so that a boat cannot know. Consorts try different ones."""
        assert self.fit.charge
        tried, keenness = self.group.depths_tried, self.mind.by_level(1, 3, 4)
        odds = {
            str(level): (chance * 0.6 ** (tried.count(level) + (level > self.fit.charge.depth)))
            ** keenness
            for level, chance in enumerate(target.depths)
            if level and chance > 0.01
        }
        chosen: list[int] = []
        for _ in range(min(len(odds), 1 + self.fit.spec.double)):
            level = self.mind.choose(f"depth {self.vessel.name} {self.situation.turn}", odds)
            chosen.append(int(level))
            del odds[level]
        tried += chosen
        return chosen

    def _train_sonar(self, side: str, reason: str) -> None:
        if self.theatre.sonar_range(self.vessel, 1) and self.vessel.search != side:
            self.say(f"search {side}", reason)

    def _screen(self) -> None:
        """Escorts search outward, because a ship in the beam deafens it."""
        situation = self.situation
        assert situation.exit
        moving = [one for one in self.group.charges if self.theatre.top_speed(one)]
        guide = min(moving, key=lambda one: (one.enters, situation.to_go(one)))
        if guide.state != UnitState.ACTIVE or self.vessel.state != UnitState.ACTIVE:
            return
        escorts = [one for one in situation.own if one.kind == "escort" and one.in_play]
        places = sorted(_SCREEN_BEARINGS[: len(escorts)])
        ahead = _BEARINGS[situation.exit]
        outward = OUTWARD[situation.exit][0]
        astern = hexes.step(guide.hex, outward, -30)
        escorts.sort(key=lambda one: hexes.sides_off(astern, outward, one.hex))
        off = places[[one.name for one in escorts].index(self.vessel.name) % len(places)] * (
            len(escorts) > 1
        )
        if self.doing != "station":
            lead = _SCREENS[self.mind.choose("screen", dict.fromkeys(_SCREENS, 1.0))]
            order = f"station {lead} hexes {(ahead + off) % 360:03} from {guide.name}"
            self.say(order, f"A boat must pass her to attack {guide.name}.")
            side = "auto" if not off else "port" if off < 0 else "starboard"
            self._train_sonar(side, "The screen shares out the water ahead.")


def _set(drop: Drop, depth: int) -> Drop:
    return drop.model_copy(update={"depth": depth})
