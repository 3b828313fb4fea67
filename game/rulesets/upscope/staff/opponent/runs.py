"""Chooses each escort's move for one turn of a hunt, from the plot and from her consorts' moves."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from game.rulesets.upscope import formulas
from game.rulesets.upscope.book import HELMS, STEADY, hexes
from game.rulesets.upscope.book.hexes import Hex
from game.rulesets.upscope.formulas.paths import Leg, legal_paths, meeting, walk
from game.rulesets.upscope.formulas.theatre import Theatre
from game.rulesets.upscope.staff.opponent import geometry, plotting, pursuit, reckoning
from game.rulesets.upscope.staff.opponent.geometry import HALF_TURN_S, Flags, Floats, Ints
from game.rulesets.upscope.staff.opponent.plotting import Plot, Waters
from game.rulesets.upscope.state import Shown, Sweep, Vessel

SIDES = ("port", "starboard")
_FINDING = 0.25
"""What it is worth to find a lost boat, beyond the attacks that follow."""
_LISTENING = 0.1
"""The same for hydrophones, which give only her rough bearing."""
_LEAST_PROSPECT = 0.5
_CONSORT_HOLDS = 0.6
_FEW_CHARGES = 20
_TORPEDO_RISK = 0.45
_EXPOSURE = np.array([0.15, 0.55, 1, 0.15])
"""To torpedoes that come from ahead, from the bow, from the quarter and from astern."""


@dataclass(frozen=True)
class Run:
    helm: str
    speed: int
    path: str
    legs: list[Leg]
    side: str = SIDES[0]
    holds: float = 0
    """The chance that a boat is in her beam at the end of it."""


class Target:
    """Where one boat may be in each half of the coming turn."""

    def __init__(self, waters: Waters, plot: Plot, later: Plot, matters: float) -> None:
        self.plot, self.matters = plot, matters
        self.depths = plotting.depth_odds(later)
        self._board = waters.board
        self._moves = moves = plotting.moves_of(waters, plot)
        self._odds = moves.heedless + moves.wary
        self._parts: list[list[float]] = plotting.occupancy(waters, plot).tolist()

    def _index(self, place: Hex) -> int:
        return (place[1] - 1) * self._board.columns + hexes.position(place) - 1

    def chance_at(self, leg: Leg) -> float:
        part = self._parts[geometry.part_of_turn(leg.start_s, leg.end_s)]
        return part[self._index(leg.hex)] if self._board.holds(leg.hex) else 0.0

    def chance_on(self, legs: Sequence[Leg]) -> float:
        """That any of them is over her. For a firm contact, whose plot has one place."""
        first = {self._index(leg.hex) for leg in legs if leg.start_s <= HALF_TURN_S}
        second = {self._index(leg.hex) for leg in legs if leg.end_s >= HALF_TURN_S}
        place = self.plot.chances.argmax()
        hers = (one[place].tolist() for one in (self._moves.first, self._moves.second, self._odds))
        return float(sum(p for a, b, p in zip(*hers, strict=True) if a in first or b in second))


def hunter(theatre: Theatre, vessel: Vessel) -> pursuit.Hunter:
    fit, top = theatre.fit(vessel), min(theatre.top_speed(vessel), pursuit.FASTEST)
    throws = bool(fit.thrower and vessel.thrower_shots)
    sparing = not throws and vessel.charges < _FEW_CHARGES
    if reach := theatre.sonar_range(vessel, 1):
        water = theatre.water().total
        speed = theatre.sonar_value(vessel, 0).total - water
        firm = speed - 1 if formulas.sonar_result(water + 1, water) == Shown.FIRM else -1
        return pursuit.Hunter(top, speed, firm, reach, throws, sparing)
    reach = formulas.hydrophone_range(fit.hydrophones, 2) if fit.hydrophones else 0
    return pursuit.Hunter(top, 2 if reach else -1, -1, reach, throws, False)


class Hunt:
    """One side's escorts choose in turn, and each makes the most of what the others will do."""

    def __init__(
        self,
        theatre: Theatre,
        waters: Waters,
        plots: Sequence[Plot],
        matters: Callable[[Ints, Ints], Floats],
    ) -> None:
        """`matters` says how much it is worth finding a boat in each hex, from 0 to 1."""
        self.theatre, self.targets = theatre, list[Target]()
        self._waters, self._reckoned = waters, dict[tuple[int, bool], Floats]()
        columns = []
        for plot in plots:
            later = plotting.moved(waters, plot, ())
            odds = later.chances * matters(later.q, later.r)
            self.targets.append(target := Target(waters, plot, later, float(odds.sum())))
            drawn, shares = geometry.sample(odds)
            each = np.ones(len(drawn))
            sure = plot.unseen <= 1
            columns.append(
                [
                    *(later.q[drawn], later.r[drawn], later.facing[drawn]),
                    each * (pursuit.JUST_LOST if sure else pursuit.LOST),
                    # A boat that is on the plot is a better prospect than one that may be anywhere.
                    shares * target.matters * (1 + 3 / (1 + plot.unseen)),
                    each * plotting.depth_odds(plot)[:2].sum() * shares,
                    each * target.depths[:2].sum(),
                ]
            )
        table = np.hstack(columns) if columns else np.zeros((7, 0))
        self._q, self._r, self._facing, self._lost = table[:4].astype(np.int64)
        self._weight, self._armed, self._shallow = table[4:]
        self.threat = sum(target.matters for target in self.targets)
        self._held = np.zeros((2, len(self._q)))
        """The chance of a contact in each place, and of a firm one, by those who have chosen."""
        self._wanted = np.zeros_like(self._held)
        """What each would add to their attacks."""
        self._beams: list[tuple[Leg, str, int]] = []
        """Those of the escorts' searches that one more ship in the beam would spoil."""

    def best_run(
        self,
        vessel: Vessel,
        others: Mapping[str, list[Leg]],
        settled: Sequence[str],
        consorts: Sequence[Vessel],
        least: float,
        wariness: float,
        doubt: Callable[[int], Floats],
    ) -> Run | None:
        """`others` are her friends' moves, of which only the `settled` are sure, and `consorts` the
        hunters who choose after her. `least` is the least chance at which she would attack, and
        `doubt` spoils her judgement of each run."""
        if not self._weight.sum():
            return None
        mine = hunter(self.theatre, vessel)._replace(runner=bool(self._waters.outward))
        has_sonar = bool(self.theatre.sonar_range(vessel, 1))
        clear, speeds = [others[name] for name in settled], self.theatre.speeds(vessel)
        fastest = self._fastest(vessel, mine) if has_sonar else pursuit.FASTEST
        runs = list(self._clear_runs(vessel, speeds[: max(1, fastest - speeds[0] + 1)], clear))
        if not (runs := runs or list(self._clear_runs(vessel, speeds, clear))):
            return None
        ends = np.array([(*run.legs[-1].hex, run.legs[-1].facing, run.speed) for run in runs])
        q, r, facing, speed = (column[:, None] for column in ends.T)
        a, b = geometry.turned(self._q - q, self._r - r, facing)
        away, weight = geometry.length(a, b), self._weight / self._weight.sum()
        attacks = self._attacks(vessel, runs, mine.throws, least)
        if has_sonar:
            theirs = facing - self._facing, *geometry.turned(q - self._q, r - self._r, self._facing)
            firm, doubtful, lost = pursuit.worth(mine, self._lost, speed, *theirs)
            gains = np.array([doubtful - lost, firm - doubtful])
            hears = np.array([self._hears(vessel, runs, one, a, b, away, others) for one in SIDES])
            held = np.maximum(self._held, self._hoped_of(consorts))[:, None]
            news = (hears - self._held[:, None]).clip(0)
            sides = (np.maximum(hears, held) * gains + news * self._wanted[:, None]).sum(axis=1)
            sides += news[:, 0] * np.where(self._lost == pursuit.LOST, _FINDING, 0.02)
            sides = sides @ weight
            # Her own charges hide the boat for a turn.
            later = lost @ weight + sides.max(axis=0) * (1 - attacks.clip(max=1))
            scores = attacks + pursuit.LATER * later
        else:
            listens = (speed <= mine.listening_speed) & (away <= mine.reach)
            hears = np.multiply.outer([[1.0, 0.0]], listens)
            sides = (hears[:, 0] * (1 - 0.7 * self._held[0])) @ weight
            scores = attacks + pursuit.LATER * self._reckoning(vessel, mine, ends)
            scores += _LISTENING * sides[0] * (1 + 2 * weight @ (self._lost == pursuit.LOST))
            scores *= max(1, _LEAST_PROSPECT / (scores.max() or 1))
        scores *= doubt(len(runs))
        scores -= wariness * _TORPEDO_RISK * self._exposure(runs, a, b, away)
        scores -= [self._crowding(run, others) for run in runs]
        ranked = np.argsort(-scores, kind="stable").tolist()
        roomy = (n for n in ranked if self._leaves_room(runs[n], consorts, clear))
        best = next(roomy, ranked[0])
        side, run = int(sides[:, best].argmax()), runs[best]
        holds = float(hears[side, 0, best] @ weight)
        self._held = np.maximum(self._held, hears[side, :, best])
        if has_sonar:
            self._take_up(mine, run, SIDES[side], holds, doubtful[best])
            self._wanted += gains[:, best]
        return Run(run.helm, run.speed, run.path, run.legs, SIDES[side], holds)

    def _leaves_room(self, run: Run, consorts: Sequence[Vessel], clear: list[list[Leg]]) -> bool:
        """Each consort still has some move that runs into nobody."""
        start = run.legs[0].hex
        return all(
            any(self._clear_runs(one, self.theatre.speeds(one), [run.legs, *clear]))
            for one in consorts
            if hexes.distance(one.hex, start) <= one.speed + run.speed
        )

    def _hoped_of(self, consorts: Sequence[Vessel]) -> Floats:
        """The contacts that those still to choose are well placed to keep."""
        hoped = np.zeros_like(self._held)
        for one in (one for one in consorts if self.theatre.sonar_range(one, 1)):
            hers = hunter(self.theatre, one)
            a, b = geometry.turned(self._q - one.hex[0], self._r - one.hex[1], one.facing)
            zones = [geometry.in_zone(a, b, side, hers.reach) for side in SIDES]
            near = (zones[0] | zones[1]) & (self._lost != pursuit.LOST)
            can_slow = [one.speed <= 1 + speed for speed in (hers.listening_speed, hers.firm_speed)]
            hoped = np.maximum(hoped, _CONSORT_HOLDS * np.outer(can_slow, near))
        return hoped

    @cached_property
    def _turns_ahead(self) -> list[Floats]:
        """The chances of each hex in the turns after the coming one."""
        turns, greatest = [], max(target.matters for target in self.targets)
        plots = [target.plot for target in self.targets]
        for _ in range(reckoning.TURNS):
            plots = [plotting.moved(self._waters, plot, ()) for plot in plots]
            each = [plotting.occupancy(self._waters, plot) for plot in plots]
            turns.append(np.tensordot([one.matters / greatest for one in self.targets], each, 1))
        return turns

    def _reckoning(self, vessel: Vessel, mine: pursuit.Hunter, ends: Ints) -> Floats:
        board, kind = self.theatre.board, (mine.top_speed, vessel.sweep == Sweep.STREAMED)
        if kind not in self._reckoned:
            self._reckoned[kind] = reckoning.worths(board, self._turns_ahead, *kind)
        q, r, facing, speed = ends.T
        state = speed.clip(max=mine.top_speed), facing, geometry.index_of(board, q, r)
        return np.asarray(self._reckoned[kind][state])

    def _fastest(self, vessel: Vessel, mine: pursuit.Hunter) -> int:
        """With no fresh fix, she slows in time to listen where a boat may be."""
        away = geometry.distance(self._q, self._r, vessel.hex)
        by_range = away.argsort()
        share = self._weight[by_range].cumsum() / self._weight.sum()
        nearest = by_range[np.searchsorted(share, 0.3)]
        if self._lost[nearest] != pursuit.LOST:
            return pursuit.FASTEST
        beyond = max(0, int(away[nearest]) - mine.reach + 2)
        return min(pursuit.FASTEST, max(1, mine.listening_speed) + beyond // 3)

    def _clear_runs(self, vessel: Vessel, speeds: range, settled: list[list[Leg]]) -> Iterator[Run]:
        board = self.theatre.board
        taken = {leg.hex for legs in settled for leg in legs}
        near_edge = board.nearest(vessel.hex, margin=8) != vessel.hex
        for speed in speeds:
            for helm in HELMS:
                for path in legal_paths(helm, speed, self.theatre.radius(vessel)):
                    legs = walk(vessel.hex, vessel.facing, path)
                    if near_edge and not all(board.holds(leg.hex) for leg in legs):
                        continue
                    near = any(leg.hex in taken for leg in legs)
                    if not (near and any(meeting(legs, other) for other in settled)):
                        yield Run(helm, speed, path, legs)

    def _hears(
        self,
        vessel: Vessel,
        runs: list[Run],
        side: str,
        a: Ints,
        b: Ints,
        away: Ints,
        others: Mapping[str, list[Leg]],
    ) -> Floats:
        """By run and by the boat's place: the chance of a contact, and then of a firm one."""
        mine = hunter(self.theatre, vessel)
        spare = np.array([[mine.listening_speed - run.speed] for run in runs])
        q, r, facing = np.array([(*run.legs[-1].hex, run.legs[-1].facing) for run in runs]).T
        for legs in others.values():
            offset = geometry.turned(legs[-1].hex[0] - q, legs[-1].hex[1] - r, facing)
            spare[:, 0] -= geometry.in_zone(*offset, side, mine.reach)
        quality = np.array([spare >= 0, spare >= mine.listening_speed - mine.firm_speed])
        close = np.where(away > 1, 1, self._shallow * away)
        return np.asarray(quality * close * geometry.in_zone(a, b, side, mine.reach))

    def _attacks(self, vessel: Vessel, runs: list[Run], throws: bool, least: float) -> Floats:
        """The chance of passing over a boat. Against a firm contact she picks her path later."""
        sweeps, most = vessel.sweep == Sweep.STREAMED, np.zeros(len(runs))
        greatest = max(target.matters for target in self.targets)
        for target in self.targets:
            if geometry.distance(target.plot.q, target.plot.r, vessel.hex).min() > vessel.speed + 4:
                continue
            crossed = [
                run.legs + [leg._replace(hex=hexes.step(*leg[:2])) for leg in run.legs if throws]
                for run in runs
            ]
            if sweeps:
                each = [{leg.hex: target.chance_at(leg) for leg in legs} for legs in crossed]
                chances = [sum(one.values()) for one in each]
            elif target.plot.is_firm:
                helms: dict[tuple[str, int], list[Leg]] = {}
                for run, legs in zip(runs, crossed, strict=True):
                    helms.setdefault((run.helm, run.speed), []).extend(legs)
                by_helm = {key: target.chance_on(legs) for key, legs in helms.items()}
                chances = [by_helm[run.helm, run.speed] for run in runs]
            else:
                best = (max(map(target.chance_at, legs)) for legs in crossed)
                chances = [chance * (chance >= least) for chance in best]
            most = np.maximum(most, np.array(chances) * target.matters / greatest)
        return np.asarray(most * np.array([run.speed > 0 for run in runs]))

    def _exposure(self, runs: list[Run], a: Ints, b: Ints, away: Ints) -> Floats:
        """A boat sees her markers before firing, but not where in the move she will turn."""
        ahead = (2 * a + b) / np.maximum(2 * away, 1)
        aspect = np.digitize(-ahead, [-0.75, 0, 0.75])
        in_range = np.where(away <= 8, away >= 3, 0.4 * (away <= 12))
        radius = [legal_paths(run.helm, run.speed, "B") for run in runs]
        plain = [
            0.8 if len(paths) == 1 else 0.6 if run.path == paths[0] else 0.1
            for run, paths in zip(runs, radius, strict=True)
        ]
        return np.asarray((_EXPOSURE[aspect] * in_range) @ self._armed * plain)

    def _crowding(self, run: Run, others: Mapping[str, list[Leg]]) -> float:
        """She needs room to turn next time, and must keep out of her consorts' sonar."""
        board, last = self.theatre.board, run.legs[-1]
        cost = 0.001 * (run.helm != STEADY)
        cost += 1.0 * (run.speed > 2 and not board.holds(hexes.step(last.hex, last.facing)))
        cost += 0.1 * (not board.holds(hexes.step(last.hex, last.facing, 1 + run.speed // 3)))
        for legs in others.values():
            gap = hexes.distance(last.hex, legs[-1].hex)
            if gap <= run.speed + len(legs):
                cost += 0.12 * (gap <= 1) + 0.02 * (gap == 2) + 0.3 * bool(meeting(run.legs, legs))
            if gap == 1:
                bows = (
                    hexes.step(*last[:2]) == legs[-1].hex or hexes.step(*legs[-1][:2]) == last.hex
                )
                cost += 0.3 * bows
        beams = (hexes.in_zone(*at[:2], side, reach, last.hex) for at, side, reach in self._beams)
        return cost + 0.15 * sum(beams)

    def _take_up(
        self, mine: pursuit.Hunter, run: Run, side: str, holds: float, worth: Floats
    ) -> None:
        """The others must keep out of her beam, and should search where she does not."""
        if holds > 0.4 and mine.listening_speed - run.speed <= 1:
            self._beams.append((run.legs[-1], side, mine.reach))
        unfound: Flags = self._lost == pursuit.LOST
        self._weight = self._weight * (1 - 0.6 * unfound * (worth / (worth.max() or 1)) ** 2)
