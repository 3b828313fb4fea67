"""What each place near a boat is worth to an escort, by the attacks that she can make from it.

The table comes from playing a few turns ahead against a boat that mostly holds her course. It is
why an escort sprints to get ahead, slows to listen, and keeps far enough off to hold a deep boat.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from game.rulesets.upscope.book import HELMS, hexes
from game.rulesets.upscope.book.hexes import Hex
from game.rulesets.upscope.formulas.paths import Leg, legal_paths, walk
from game.rulesets.upscope.staff.opponent import geometry
from game.rulesets.upscope.staff.opponent.geometry import BOAT_MOVES, Floats, Ints

LATER = 0.8
"""What an attack is worth if it comes a turn later."""
FIRM, DOUBTFUL, JUST_LOST, LOST = range(4)
_IF_UNHEARD = [JUST_LOST, JUST_LOST, LOST, LOST]
_REGAINS = np.array([[1], [1], [0.75], [0.45]])
"""A search for a lost boat is not aimed as well as the table, which knows her place, would."""
_SONAR_AIM = np.array([1, 0.42, 0.22, 0.05])
_HYDROPHONE_AIM = np.array([0.4, 0.4, 0.3, 0.08])
FASTEST = 6
_TURNS = 7
_REACH = 11
_SIDE = 2 * _REACH + 1
_FURTHER = 0.94
_BOAT = {"FF": 0.46, "PF": 0.16, "SF": 0.16, "FP": 0.08, "FS": 0.08, "F": 0.06}
_RUNNER_STEADY = 0.5
_MOVES = [(n, _BOAT[move.path]) for n, move in enumerate(BOAT_MOVES) if move.path in _BOAT]
_FACING, _A, _B = (axis.ravel() for axis in np.indices((6, _SIDE, _SIDE)))
_A, _B = _A - _REACH, _B - _REACH


class Hunter(NamedTuple):
    top_speed: int
    listening_speed: int
    """-1 if she has nothing to listen with."""
    firm_speed: int
    """The fastest at which a contact is firm."""
    reach: int
    sonar: bool
    """Otherwise she has hydrophones, which hear all round but give no fix."""
    throws: bool
    sparing: bool
    """She has too few charges to spend them on a guess."""
    chases: bool = False
    """The boat runs for the edge, so it is no use waiting for her to turn this way."""


def _state(facing: Ints, a: Ints, b: Ints) -> Ints:
    """In the boat's frame: she is at the origin, heading east."""
    a, b = (np.minimum(np.maximum(axis, -_REACH), _REACH) + _REACH for axis in (a, b))
    return (facing % 6 * _SIDE + a) * _SIDE + b


def _crossing(legs: list[Leg], throws: bool) -> dict[Hex, float]:
    """For an escort that starts at each offset from the boat, the chance of passing over her."""
    halves: list[set[Hex]] = [set(), set()]
    for leg in legs:
        places = [leg.hex, *[hexes.step(leg.hex, leg.facing)] * throws]
        halves[0].update(places * (leg.start_s <= geometry.HALF_TURN_S))
        halves[1].update(places * (leg.end_s >= geometry.HALF_TURN_S))
    chances: dict[Hex, float] = {}
    for number, chance in _MOVES:
        hers = geometry.FIRST_HALF[0, number].tolist(), geometry.SECOND_HALF[0, number].tolist()
        both = zip(hers, halves, strict=True)
        for start in {(q - dq, r - dr) for (q, r), places in both for dq, dr in places}:
            chances[start] = chances.get(start, 0) + chance
    return chances


@cache
def _options(speed: int, throws: bool) -> tuple[Ints, Floats]:
    """For each path and each state: the state that it leads to, and its chance of an attack."""
    every = (legal_paths(helm, speed, "B") for helm in HELMS)
    paths = dict.fromkeys(path for legal in every for path in (*legal[:1], *legal[-1:]))
    ends, chances = [], np.zeros((len(paths), 6, _SIDE, _SIDE))
    for number, path in enumerate(paths):
        runs = [walk((0, 0), facing, path) for facing in range(6)]
        dq, dr, facing = np.array([(*legs[-1].hex, legs[-1].facing) for legs in runs])[_FACING].T
        ends.append(_state(facing, _A + dq, _B + dr))
        for heading, legs in enumerate(runs if speed else ()):
            for (a, b), chance in _crossing(legs, throws).items():
                chances[number, heading, a + _REACH, b + _REACH] = chance
    return np.array(ends), chances.reshape(len(paths), -1)


@cache
def _after_boat() -> Ints:
    """For each of her moves, what each state becomes in her new frame."""
    states = []
    for number, _ in _MOVES:
        (dq, dr), facing = geometry.SECOND_HALF[0, number], geometry.NEW_FACING[0, number]
        states.append(_state(_FACING - facing, *geometry.turned(_A - dq, _B - dr, facing)))
    return np.array(states)


@cache
def _table(hunter: Hunter) -> Floats:
    """By how lately the boat was held, the escort's speed and her state."""
    speeds = range(hunter.top_speed + 1)
    a, b = geometry.turned(-_A, -_B, _FACING)
    away = geometry.length(a, b)
    heard = away <= hunter.reach
    if hunter.sonar:
        zones = [geometry.in_zone(a, b, side, hunter.reach) for side in ("port", "starboard")]
        heard = (zones[0] | zones[1]) & (away >= 2)
    aim = (_SONAR_AIM if hunter.sonar else _HYDROPHONE_AIM)[:, None, None] ** (1 + hunter.sparing)
    odds = np.array([chance for _, chance in _MOVES])
    if hunter.chases and hunter.sonar:
        odds = _RUNNER_STEADY * (odds == odds.max()) + (1 - _RUNNER_STEADY) * odds
    table = np.zeros((len(aim), len(speeds), len(away)))
    for _ in range(_TURNS):
        best = np.zeros_like(table)
        for speed in speeds:
            holds = heard & (speed <= hunter.listening_speed)
            held = table[FIRM if speed <= hunter.firm_speed else DOUBTFUL, speed]
            lost = table[_IF_UNHEARD, speed]
            then = lost + holds * _REGAINS * (held - lost)
            then = LATER * (odds @ then.take(_after_boat(), axis=1))
            ends, chances = _options(speed, hunter.throws)
            best[:, speed] = (aim * chances + then.take(ends, axis=1)).max(axis=1)
        for speed in speeds:
            table[:, speed] = best[:, max(0, speed - 1) : speed + 2].max(axis=1)
    return table


def worth(hunter: Hunter, lost: Ints, speed: Ints, facing: Ints, a: Ints, b: Ints) -> Floats:
    """Of an escort's speed, and her facing and offset in the boat's frame: if the boat is then a
    firm contact, a doubtful one, or `lost`."""
    table = _table(hunter)
    beyond = np.maximum(geometry.length(a, b) - _REACH, 0)
    scale = _REACH / (_REACH + beyond)
    state = _state(facing, np.rint(a * scale).astype(int), np.rint(b * scale).astype(int))
    speed = np.minimum(speed, hunter.top_speed)
    worths = [table[contact, speed, state] for contact in (FIRM, DOUBTFUL, lost)]
    return np.asarray(np.array(worths) * _FURTHER**beyond)
