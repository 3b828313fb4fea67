"""The hex geometry of `book.hexes`, for many hexes at once, and the moves of a dived boat."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.rulesets.upscope.book import HELMS
from game.rulesets.upscope.book.hexes import Board, Edge, Hex
from game.rulesets.upscope.formulas.paths import SUBMERGED, legal_paths, walk

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Whole = Ints | int

HALF_TURN_S = 45
_SAMPLES = 80
STEPS = np.array([(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)])


class BoatMove(NamedTuple):
    helm: str
    speed: int
    path: str


BOAT_MOVES = [
    BoatMove(helm, speed, path)
    for helm in HELMS
    for speed in (2, 1)
    for path in legal_paths(helm, speed, SUBMERGED)
]
_LEGS = [[walk((0, 0), facing, move.path) for move in BOAT_MOVES] for facing in range(6)]
FIRST_HALF = np.array([[legs[0].hex for legs in moves] for moves in _LEGS])
"""By facing and move: the offset of the hex in which she spends the first half of the turn."""
SECOND_HALF = np.array([[legs[-1].hex for legs in moves] for moves in _LEGS])
NEW_FACING = np.array([[legs[-1].facing for legs in moves] for moves in _LEGS])


def part_of_turn(start_s: int, end_s: int) -> int:
    """0 for a spell in the turn's first half, 1 in its second, and 2 for one that is in both."""
    return 0 if end_s < HALF_TURN_S else 1 if start_s > HALF_TURN_S else 2


def sample(odds: Floats) -> tuple[Ints, Floats]:
    """Some indices, taken at even steps through the odds, and the share that each stands for."""
    steps = (np.arange(_SAMPLES) + 0.5) / _SAMPLES * odds.sum()
    drawn = np.searchsorted(odds.cumsum(), steps).clip(max=len(odds) - 1)
    drawn, counts = np.unique(drawn, return_counts=True)
    return drawn, counts / _SAMPLES


def length(dq: Ints, dr: Ints) -> Ints:
    return np.asarray(np.maximum(np.maximum(np.abs(dq), np.abs(dr)), np.abs(dq + dr)))


def distance(q: Ints, r: Ints, place: Hex) -> Ints:
    return length(q - place[0], r - place[1])


def turned(dq: Ints, dr: Ints, facing: Whole) -> tuple[Ints, Ints]:
    """An offset as hexes along `facing`, and along the next facing to starboard."""
    east, south_east = STEPS[-facing % 6], STEPS[(1 - facing) % 6]
    return dq * east[..., 0] + dr * south_east[..., 0], dq * east[..., 1] + dr * south_east[..., 1]


def in_zone(a: Ints, b: Ints, side: str, reach: Whole) -> Flags:
    ahead, abeam = (a + b, b) if side == "starboard" else (a, -b)
    return (np.minimum(ahead, abeam) >= 0) & (np.maximum(ahead, abeam) <= reach)


def in_sector(a: Ints, b: Ints, sector: str) -> Flags:
    ahead = 2 * a + b
    end_on: Flags = (3 * b * b < ahead * ahead) | ((a == 0) & (b == 0))
    if sector in ("bow", "stern"):
        return end_on & (ahead >= 0 if sector == "bow" else ahead < 0)
    return ~end_on & (b < 0 if sector == "port" else b > 0)


def on_board(board: Board, q: Ints, r: Ints) -> Flags:
    across = -q - r // 2
    return (r >= 1) & (r <= board.rows) & (across >= 1) & (across <= board.columns)


def to_edge(board: Board, q: Ints, r: Ints, edge: Edge) -> Ints:
    across = -q - r // 2
    south, west = board.rows + 1 - r, board.columns + 1 - across
    return {"north": r, "south": south, "east": across, "west": west}[edge]


@cache
def every_hex(board: Board) -> tuple[Ints, Ints]:
    r, across = np.divmod(np.arange(board.rows * board.columns), board.columns)
    return -(across + 1) - (r + 1) // 2, r + 1


def index_of(board: Board, q: Ints, r: Ints) -> Ints:
    """Its place in `every_hex`. All that are off the map share the place after the last."""
    index = (r - 1) * board.columns - q - r // 2 - 1
    return np.where(on_board(board, q, r), index, board.rows * board.columns)


@cache
def halves(board: Board) -> tuple[Ints, Ints]:
    """A boat's hex in each half of a turn: a row for each hex and facing, a column a move."""
    q, r = (np.append(axis, 0)[:, None, None] for axis in every_hex(board))
    first, second = (
        index_of(board, q + half[..., 0], r + half[..., 1]).reshape(-1, len(BOAT_MOVES))
        for half in (FIRST_HALF, SECOND_HALF)
    )
    return first, second
