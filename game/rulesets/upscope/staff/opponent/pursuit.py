"""What each place near a boat is worth to an escort with sonar, by the attacks that it leads to.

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
_AIM = np.array([0.9, 0.5, 0.12])[:, None, None]
"""Of an attack by the plot, when the contact is doubtful, just lost, or lost."""
_WORTH_A_PATTERN = 0.35
FASTEST = 6
_TURNS = 7
_REACH = 11
_SIDE = 2 * _REACH + 1
_FURTHER = 0.94
_PATHS = ("FF", "PF", "SF", "FP", "FS", "F")
_ODDS = {False: (0.46, 0.16, 0.16, 0.08, 0.08, 0.06), True: (0.7, 0.09, 0.09, 0.05, 0.05, 0.02)}
"""Of each of those paths, by whether the boat runs for the edge."""
_MOVES = [[move.path for move in BOAT_MOVES].index(path) for path in _PATHS]
_FACING, _A, _B = (axis.ravel() for axis in np.indices((6, _SIDE, _SIDE)))
_A, _B = _A - _REACH, _B - _REACH


class Hunter(NamedTuple):
    top_speed: int
    listening_speed: int
    firm_speed: int
    """The fastest at which a contact is firm."""
    reach: int
    throws: bool
    sparing: bool
    """She has too few charges to spend them on a guess."""
    runner: bool = False
    """The boat runs for the edge, so it is no use waiting for her to turn this way."""


def _state(facing: Ints, a: Ints, b: Ints) -> Ints:
    """In the boat's frame: she is at the origin, heading east."""
    a, b = (np.minimum(np.maximum(axis, -_REACH), _REACH) + _REACH for axis in (a, b))
    return (facing % 6 * _SIDE + a) * _SIDE + b


def _crossing(legs: list[Leg], throws: bool, runner: bool) -> Floats:
    """For an escort that starts at each offset from the boat, the chance that a leg is over her."""
    halves: list[set[Hex]] = [set(), set()]
    for leg in legs:
        places = [leg.hex, *[hexes.step(leg.hex, leg.facing)] * throws]
        halves[0].update(places * (leg.start_s <= geometry.HALF_TURN_S))
        halves[1].update(places * (leg.end_s >= geometry.HALF_TURN_S))
    chances = np.zeros((_SIDE, _SIDE))
    for number, chance in zip(_MOVES, _ODDS[runner], strict=True):
        hers = geometry.FIRST_HALF[0, number].tolist(), geometry.SECOND_HALF[0, number].tolist()
        both = zip(hers, halves, strict=True)
        for a, b in {(q - dq, r - dr) for (q, r), places in both for dq, dr in places}:
            chances[a + _REACH, b + _REACH] += chance
    return chances


@cache
def _options(speed: int, throws: bool, runner: bool) -> tuple[Ints, Floats, Floats]:
    """For each path and each state: the state that it leads to, and its chance of an attack if the
    boat shows her markers and if she does not."""
    ends, firm, blind = [], [], []
    for legal in filter(None, (legal_paths(helm, speed, "B") for helm in HELMS)):
        every = [[leg for path in legal for leg in walk((0, 0), way, path)] for way in range(6)]
        by_any_path = [_crossing(legs, throws, runner) for legs in every]
        for path in dict.fromkeys((legal[0], legal[-1])):
            runs = [walk((0, 0), facing, path) for facing in range(6)]
            lasts = np.array([(*legs[-1].hex, legs[-1].facing) for legs in runs])
            dq, dr, facing = lasts[_FACING].T
            ends.append(_state(facing, _A + dq, _B + dr))
            firm.append(by_any_path)
            each = [[_crossing([leg], throws, runner) for leg in legs] for legs in runs]
            blind.append(np.max(each, axis=1))
    chances = bool(speed) * np.array([firm, blind]).reshape(2, len(ends), -1)
    return np.array(ends), chances[0], chances[1]


@cache
def _after_boat() -> Ints:
    """For each of her moves, what each state becomes in her new frame."""
    states = []
    for number in _MOVES:
        (dq, dr), facing = geometry.SECOND_HALF[0, number], geometry.NEW_FACING[0, number]
        states.append(_state(_FACING - facing, *geometry.turned(_A - dq, _B - dr, facing)))
    return np.array(states)


@cache
def _table(hunter: Hunter) -> Floats:
    """By how lately the boat was held, the escort's speed and her state."""
    speeds = range(hunter.top_speed + 1)
    a, b = geometry.turned(-_A, -_B, _FACING)
    away = geometry.length(a, b)
    zones = [geometry.in_zone(a, b, side, hunter.reach) for side in ("port", "starboard")]
    heard = (zones[0] | zones[1]) & (away >= 2)
    odds = LATER * np.array(_ODDS[hunter.runner], np.float32)
    table = np.zeros((LOST + 1, len(speeds), len(away)), np.float32)
    for _ in range(_TURNS):
        best = np.zeros_like(table)
        for speed in speeds:
            holds = heard & (speed <= hunter.listening_speed)
            held = table[FIRM if speed <= hunter.firm_speed else DOUBTFUL, speed]
            lost = table[_IF_UNHEARD, speed]
            ends, firm, blind = _options(speed, hunter.throws, hunter.runner)
            listens, deafened = (
                (odds @ then.take(_after_boat(), axis=1)).take(ends, axis=1)
                for then in (lost + holds * _REGAINS * (held - lost), lost)
            )
            # Her own charges hide the boat for a turn.
            blind = _AIM * blind
            blind *= blind >= _WORTH_A_PATTERN * hunter.sparing
            best[FIRM, speed] = (firm * (1 + deafened[0]) + (1 - firm) * listens[0]).max(axis=0)
            best[DOUBTFUL:, speed] = np.maximum(blind + deafened[1:], listens[1:]).max(axis=1)
        for speed in speeds:
            table[:, speed] = best[:, max(0, speed - 1) : speed + 2].max(axis=1)
    return table.astype(float)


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
