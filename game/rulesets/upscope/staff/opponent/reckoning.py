"""What each place is worth to an escort with no sonar, who must attack by the plot alone.

She will get no fix to correct her aim, so she plans the next few turns outright against the
chances of each hex. That is why she overhauls a boat instead of listening astern of her.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from game.rulesets.upscope.book import HELMS
from game.rulesets.upscope.book.hexes import Board
from game.rulesets.upscope.formulas.paths import legal_paths, slots, walk
from game.rulesets.upscope.staff.opponent import geometry
from game.rulesets.upscope.staff.opponent.geometry import Floats, Ints
from game.rulesets.upscope.staff.opponent.pursuit import LATER

TURNS = 4
_DRAW = 0.9
"""Beyond those turns, what a hex is worth beside the next one nearer to the boat."""


@cache
def _moves(board: Board, speed: int) -> tuple[Ints, Ints]:
    """For each path from each facing and hex: the hex of each leg, and the state at its end."""
    every = (legal_paths(helm, speed, "B") for helm in HELMS if "30" not in helm)
    paths = dict.fromkeys(path for legal in every for path in (*legal[:1], *legal[-1:]))
    runs = [[walk((0, 0), facing, path) for facing in range(6)] for path in paths]
    dq, dr = np.array([[[leg.hex for leg in legs] for legs in run] for run in runs]).T[..., None]
    q, r = geometry.every_hex(board)
    places = geometry.index_of(board, q + dq, r + dr).transpose(0, 2, 1, 3)
    facings = np.array([[[legs[-1].facing] for legs in run] for run in runs])
    return places, facings * (len(q) + 1) + places[-1]


def worths(board: Board, turns: Sequence[Floats], top_speed: int, sweeps: bool) -> Floats:
    """By her speed, facing and `geometry.index_of` hex as the first of these turns begins.

    Each turn has the chance of a boat in each hex, by `geometry.part_of_turn`.
    """
    q, r = geometry.every_hex(board)
    speeds = range(1, top_speed + 1)
    table = np.zeros((top_speed + 1, 6, len(q) + 1), np.float32)
    likeliest = int(turns[-1][0, :-1].argmax())
    away = geometry.distance(q, r, (q[likeliest], r[likeliest]))
    table[..., :-1] = turns[-1][0, likeliest] * _DRAW**away
    for chances in reversed(turns):
        best, there = np.zeros_like(table), chances.astype(np.float32)
        for speed in speeds:
            places, ends = _moves(board, speed)
            parts = (there[geometry.part_of_turn(*slot)] for slot in slots(speed))
            each = [part.take(leg) for part, leg in zip(parts, places, strict=True)]
            # A sweep covers all of her path, though she may meet one boat on two legs of it.
            attack = np.maximum.reduce(each)
            attack = (attack + sum(each)) / 2 if sweeps else attack
            best[speed, :, :-1] = (attack + LATER * table[speed].take(ends)).max(axis=0)
        for speed in range(top_speed + 1):
            table[speed] = best[max(0, speed - 1) : speed + 2].max(axis=0)
    return table.astype(float)
