"""Where a force of warships goes: raiding, covering a convoy, flying strikes or hunting."""

from game.core.geo.grid import Cell
from game.core.knowledge.contacts import Contact, UnitState
from game.core.opponent.mind import Advice
from game.core.view import Unit
from game.rulesets.swwas import formulas
from game.rulesets.swwas.book.ratings import BATTLESHIPS, CARRIERS, MERCHANTS, SMALL, Aircraft
from game.rulesets.swwas.formulas.theatre import KNOTS_A_ZONE, TURN_S
from game.rulesets.swwas.setup import Mission, Objective, ObjectiveKind
from game.rulesets.swwas.staff.opponent.battle import ODDS
from game.rulesets.swwas.staff.opponent.situation import GUN_POWER, HEAVY, Situation
from game.rulesets.swwas.state import fuel_a_turn

_BEATEN_PCT = 45
_CHASE_ZONES = 26
_DANGER_ZONES = 5
_LONGEST_DETOUR = 1.35
_STRIKING_FORCE_STEPS = 8


class Commander:
    def __init__(self, situation: Situation, unit: Unit) -> None:
        self.situation, self.unit, self.own = situation, unit, situation.own[unit.name]
        self.theatre, self.mind = situation.theatre, situation.mind
        self.task = situation.task_of(unit)
        self.doing = self.task.verb if self.task else ""
        self.start = self.own.start
        self.types = [ship.type for ship in self.own.ships]
        self.power = situation.power(unit)
        self.advice: list[Advice] = []

    def orders(self) -> list[Advice]:
        situation, own = self.situation, self.own
        if own.mission == Mission.ABORT or not own.best_speed or "AO" in self.types:
            return []
        if own.escorts:
            self._stay_with_the_convoy()
        elif self._must_go_home():
            pass
        elif all(kind in SMALL for kind in self.types):
            self._ambush()
        elif own.mission == Mission.RAID:
            self._raid()
        elif sum(
            steps for _, steps in situation.bombers(self.unit)
        ) >= _STRIKING_FORCE_STEPS and situation.expects(CARRIERS):
            self._seek_carrier_battle()
        elif convoy := self._convoy_to_cover():
            self._cover(convoy)
        else:
            self._hunt()
        return self.advice

    def _say(self, order: str, reason: str) -> None:
        self.advice.append(Advice(self.unit.name, order, reason))

    def _speed(self, speed: float, reason: str) -> None:
        """No faster than its fuel will bear to the end of the game, or for two days and home."""
        own = self.own
        turns = min(self.situation.turns_left, 12 + self._zones_home() / 2)
        while speed > 2 and own.fuel is not None and fuel_a_turn(speed) * turns > own.fuel:
            speed, reason = speed - 0.5, "It is the most that her fuel allows."
        if min(speed, own.best_speed) != min(own.speed, own.best_speed):
            self._say(f"speed {speed:g}", reason)

    def _stance(self, stance: str, reason: str) -> None:
        if self.own.doctrine.stance != stance:
            self._say(f"battle {stance}", reason)

    def _goto(self, cell: Cell | None, reason: str, slack: int = 2) -> None:
        """An order in force is kept unless the new zone is more than `slack` from its own."""
        bound = self.situation.bound_for(self.unit) or (None if self.task else self.start)
        if cell and (not bound or self.theatre.distance(bound, cell) > slack):
            self._say(f"goto {self.situation.zone(cell)}", reason)

    def _chase(self, verb: str, contact: Contact, reason: str, zones: int = 0) -> None:
        task = self.task
        wanted = verb, contact.track, zones
        if not task or (task.verb, task.word("target"), round(task.number("range"))) != wanted:
            self._say(f"{verb} {contact.track}" + f" to {zones} zones" * bool(zones), reason)

    def _zones_to(self, contact: Contact) -> int:
        return self.theatre.distance(self.start, self.situation.reckoned(contact, 2))

    def _zones_home(self) -> int:
        return self.theatre.zones_from_home(self.own.cell, self.unit.side) or 0

    def _can_beat(self, contact: Contact) -> bool:
        friends = [
            one
            for one in self.situation.view.commandable
            if one.state == UnitState.ACTIVE
            and self.situation.own[one.name].mission == Mission.INTERCEPT
            and one is not self.unit
            and self.theatre.distance(self.situation.own[one.name].start, self.start) <= 1
        ]
        ours = self.power + sum(map(self.situation.power, friends))
        return ours >= self.situation.power_of(contact) * ODDS[self.mind.temperament]

    def _must_go_home(self) -> bool:
        own, home = self.own, self._zones_home()
        beaten = self.unit.damage_pct >= _BEATEN_PCT
        needed = min(2.3 * home + 16, fuel_a_turn(2) * self.situation.turns_left)
        dry = own.fuel is not None and own.fuel < needed
        if home and (dry or beaten) and self.theatre.nearest_port(own.cell, self.unit.side):
            reason = (
                "She has just the fuel to get home." if dry else "She is too badly hurt to fight."
            )
            self._speed(2 if dry else 4, reason)
            self._stance("avoid", reason)
            self._say("abort", reason)
            return True
        return beaten

    def _stay_with_the_convoy(self) -> None:
        """A scenario may turn the heavy ships back early. A bolder plan keeps them on."""
        situation = self.situation
        plans = {"as ordered": 1, "all the way": 2 * situation.skill}
        if situation.view.time_s or self.mind.choose("heavy escort", plans) == "as ordered":
            return
        for standing in situation.view.desk.standing:
            order = standing.order
            if order.unit == self.unit.name and order.stages[0].at_s and order.stages[0].task:
                reason = f"{self.own.escorts} needs {self.unit.name} to the end."
                self.advice.append(Advice("", f"cancel {order.number}", reason))

    def _ambush(self) -> None:
        """Small craft have fuel for one dash."""
        situation = self.situation
        near = [
            c for c in situation.enemies if situation.has_transports(c) and self._zones_to(c) <= 3
        ]
        if situation.skill and near and self.own.torpedoes:
            self._speed(2, "They must be in its path when it passes.")
            self._chase("intercept", near[0], "It is close enough for a torpedo attack.")

    def _raid(self) -> None:
        situation = self.situation
        goal = self._unreached()
        if goal and not situation.view.time_s:
            self._break_out(goal)
            return
        stronger = [one for one in situation.enemies if not self._can_beat(one)]
        guards = [
            situation.reckoned(one, 2) for one in stronger if one.last.identified or one.last.words
        ]
        convoys = [
            one
            for one in situation.enemies
            if situation.has_transports(one)
            and one not in stronger
            and self._zones_to(one) <= (6 if goal else _CHASE_ZONES)
            and all(self.theatre.distance(situation.reckoned(one, 2), at) > 2 for at in guards)
        ]
        danger = min(guards, key=lambda at: self.theatre.distance(self.start, at), default=None)
        if convoys:
            self._speed(3, "She must catch it before help comes.")
            self._stance("fight", "She is stronger than its escort.")
            self._chase(
                "intercept", min(convoys, key=self._zones_to), "No stronger force is known near it."
            )
            return
        self._stance("avoid", "A raider that is not seen slips past.")
        if self.own.free and guards:
            if self.task:
                self._say("stay", "A stronger force is at sea, and she is safe in port.")
        elif (
            situation.skill
            and danger
            and not goal
            and self.theatre.distance(self.start, danger) <= _DANGER_ZONES
        ):
            self._run_from(danger)
        elif (
            situation.skill
            and danger
            and goal
            and self.theatre.distance(self.start, danger) <= 2 * _DANGER_ZONES
        ):
            self._go_round(guards, self.theatre.spot(goal.place))
        elif goal:
            self._goto(
                self.theatre.spot(goal.place),
                f"She scores by reaching {goal.place}.",
                max(0, goal.within_zones - 2),
            )
        elif not (guards and situation.goals(["deliver"], ours=False)):
            self._look_for(MERCHANTS, "A convoy is likeliest to be found there.")
        elif self.task:
            self._run_from(guards[0])

    def _unreached(self) -> Objective | None:
        """By her wake and her written plot."""
        theatre = self.theatre
        cells = [*map(theatre.cell, self.unit.trail), *(c for turn in self.own.plot for c in turn)]
        for goal in self.situation.goals(["reach"]):
            centre = theatre.spot(goal.place)
            reached = any(
                theatre.distance(cell, centre) < max(1, goal.within_zones) for cell in cells
            )
            if not reached and (not goal.types or {*goal.types} & {*self.types}):
                return goal
        return None

    def _break_out(self, goal: Objective) -> None:
        """By one of the chart's named passages, or by the way on which he is least likely."""
        situation, theatre = self.situation, self.theatre
        end = theatre.spot(goal.place)
        direct = len(theatre.way(self.start, end))
        ways: dict[str, list[Cell]] = {}
        weights, heavy = dict[str, float](), situation.unlocated(BATTLESHIPS)
        for name in theatre.chart.places:
            cell = theatre.spot(name)
            legs = len(theatre.way(self.start, cell)), len(theatre.way(cell, end))
            if min(legs) > goal.within_zones and sum(legs) <= _LONGEST_DETOUR * direct:
                ways[reason := f"She breaks out by {name}."] = [cell]
                met = heavy.after(legs[0] * TURN_S // 3).chance_within(theatre.point(cell), 6)
                weights[reason] = (1.05 - met) ** (2 * situation.skill)
        if situation.skill or not ways:
            way = situation.unlocated(HEAVY).safest_way(
                theatre.point(self.start), theatre.point(end), 2.5 * KNOTS_A_ZONE, 3
            )
            cells = (situation.water_near(point, self.start) for point in way[:-1])
            ways["That way is least likely to be watched."] = list(filter(None, cells))
        reason = self.mind.choose("break out", dict.fromkeys(ways, 0.4) | weights)
        # She aims at one side of the objective, as he will be watching its middle.
        bearing = 360 * self.mind.leaning("landfall")
        rim = theatre.space.offset(theatre.point(end), bearing, max(0, goal.within_zones - 2))
        landfall = (situation.skill and situation.water_near(rim, self.start)) or end
        via = ", ".join(map(situation.zone, ways[reason]))
        pace = self.mind.choose("pace", {"2.5": 2, "3": 1})
        self._speed(float(pace), "The sooner she is through, the fewer searches find her.")
        self._stance("avoid", "A raider that is not seen slips past.")
        self._say(f"goto {situation.zone(landfall)}" + f" via {via}" * bool(via), reason)

    def _go_round(self, guards: list[Cell], end: Cell) -> None:
        situation, point = self.situation, self.theatre.point
        way = situation.unlocated(BATTLESHIPS).safest_way(
            point(self.start),
            point(end),
            3 * KNOTS_A_ZONE,
            _DANGER_ZONES,
            dangers=[*map(point, guards)],
        )
        via = [cell for one in way[:-1] if (cell := situation.water_near(one, self.start))]
        if via:
            order = f"goto {situation.zone(end)} via {', '.join(map(situation.zone, via))}"
            self._speed(3, "A stronger force is near.")
            self._say(order, "It takes her round a stronger force.")

    def _run_from(self, danger: Cell) -> None:
        theatre, here = self.theatre, self.theatre.point(self.start)
        away = theatre.space.bearing(theatre.point(danger), here)
        havens = (
            self.situation.water_near(theatre.space.offset(here, away + turn, 8), self.start)
            for turn in (0, 50, -50)
        )
        self._speed(3, "A stronger force is near.")
        haven = max(
            filter(None, havens), key=lambda one: theatre.distance(one, danger), default=None
        )
        self._goto(haven, "It takes her away from a stronger force.", slack=4)

    def _seek_carrier_battle(self) -> None:
        situation = self.situation
        carriers = [one for one in situation.enemies if situation.has_carriers(one)]
        convoys = [one for one in situation.enemies if situation.has_transports(one)]
        self._stance("avoid", "Her aircraft do her fighting.")
        if prey := min(carriers or convoys, key=self._zones_to, default=None):
            zones = self._striking_range(bool(carriers) and prey not in convoys)
            self._speed(3, "She must get within her aircraft's range.")
            self._chase("intercept", prey, "Her aircraft do best against his from there.", zones)
        elif not self.task or self.doing == "intercept":
            self._look_for(CARRIERS, "Her searches are likeliest to find him from there.", short=5)

    def _striking_range(self, duel: bool) -> int:
        situation, book = self.situation, self.theatre.book

        def blow(planes: list[tuple[Aircraft, float]], zones: int) -> float:
            needed = formulas.range_needed(book, zones, True, True)
            return sum(
                plane.naval * steps for plane, steps in planes if plane.range_zones >= needed
            )

        ours, theirs = situation.bombers(self.unit), situation.enemy_carrier_planes * duel
        # He moves too, so she allows a zone either way.
        ranges = range(2, 10) if situation.skill else [4]
        return max(ranges, key=lambda n: (blow(ours, n + 1) - 0.7 * blow(theirs, n - 1), n))

    def _convoy_to_cover(self) -> Unit | None:
        """Where cargo is the stake, or where she is too slow to catch a raider."""
        situation = self.situation
        if not (situation.skill and situation.expects(HEAVY)):
            return None
        if not situation.goals(["deliver"]) and (
            self.own.best_speed >= 3 or self.power < GUN_POWER["BB"]
        ):
            return None
        at_sea = [
            one
            for one in situation.convoys
            if not self.theatre.port_at(situation.own[one.name].cell)
        ]
        return min(
            at_sea,
            key=lambda one: self.theatre.distance(self.start, situation.own[one.name].cell),
            default=None,
        )

    def _cover(self, convoy: Unit) -> None:
        self._speed(3, f"She must join {convoy.name} before he finds it.")
        self._say(f"escort {convoy.name}", "No raider can then reach it without fighting her.")

    def _hunt(self) -> None:
        situation = self.situation
        near = [one for one in situation.enemies if self._zones_to(one) <= _CHASE_ZONES]
        beatable = [one for one in near if self._can_beat(one)]

        def appeal(contact: Contact) -> float:
            prize = (
                15
                * situation.has_transports(contact)
                * bool(situation.goals(["deliver"], ours=False))
            )
            return prize + min(15, situation.power_of(contact)) - self._zones_to(contact)

        worth_it = [
            one for one in beatable if situation.power_of(one) >= 2 or situation.has_transports(one)
        ]
        prey = max(worth_it if situation.skill else beatable, key=appeal, default=None)
        if prey:
            self._speed(3.5, "He must be caught before he is lost.")
            self._stance("fight", "She is a match for him.")
            self._chase("intercept", prey, "It is the best prize that she can beat.")
            return
        threat = min((one for one in near if one not in beatable), key=self._zones_to, default=None)
        if threat and situation.skill:
            self._keep_touch(threat)
        elif self.doing != "patrol" and (situation.skill or self.doing != "goto"):
            quarry = MERCHANTS if situation.goals(["deliver"], ours=False) else HEAVY
            self._look_for(quarry, "He is likeliest to be cut off there.")

    def _keep_touch(self, threat: Contact) -> None:
        """She cannot fight him, but her aircraft or her reports may bring him to grief."""
        situation = self.situation
        self._stance("avoid", "She is no match for him.")
        if situation.bombers(self.unit):
            self._speed(3, "She must get within her aircraft's range.")
            self._chase(
                "intercept",
                threat,
                "Her aircraft can strike from there.",
                self._striking_range(False),
            )
        elif not situation.has_carriers(threat) and self.own.best_speed >= 3:
            self._speed(3.5, "She must keep up with him.")
            self._chase("shadow", threat, "Her reports will guide stronger forces.")
        elif self._zones_to(threat) <= _DANGER_ZONES:
            self._run_from(situation.reckoned(threat, 2))
        elif self.task:
            self._say("stay", "She waits until his covering force has gone.")

    def _look_for(self, types: tuple[str, ...], reason: str, short: int = 0) -> None:
        situation, theatre = self.situation, self.theatre
        belief, here = situation.unlocated(types), theatre.point(self.start)
        lost = belief.where(lambda cloud: bool(cloud.track))
        goals = situation.goals(("reach", "deliver", "bombard"), ours=False)
        guards = (
            goals
            and self.mind.choose(f"post {self.unit.name}", {"guard": 1, "seek": 2 if lost else 1})
            == "guard"
        )
        cell = None
        if not (guards and types == HEAVY) and situation.skill:
            knots = min(2.5, self.own.best_speed) * KNOTS_A_ZONE
            meeting = (lost or belief).cut_off(here, knots, 2 + short, 12 * TURN_S)
            cell = situation.water_near(meeting.point, self.start) if meeting else None
        if cell is None and goals:
            cell, reason = (
                theatre.spot(goals[0].place),
                f"He must come to {goals[0].place} to score.",
            )
            short = short or 2 * (goals[0].kind != ObjectiveKind.REACH)
        elif cell is None and (spot := belief.search(3, here)):
            cell = situation.water_near(spot.point, self.start)
        if cell and len(way := theatre.way(self.start, cell)) > short:
            self._speed(2.5, "It saves fuel for the chase.")
            self._goto(way[-1 - short], reason, slack=3)
        elif self.doing in ("intercept", "shadow"):
            self._say("stay", "She is where he should pass.")
