"""Manoeuvres, the paths that they allow, and where a vessel is at each second (6.2, 7.13).

A path has a letter for each movement point: F forward, P a hexside to port, S to starboard.
"""

from collections.abc import Iterator
from functools import cache
from itertools import combinations
from typing import NamedTuple

from game.rulesets.upscope.book import STEADY
from game.rulesets.upscope.book.hexes import Hex, step

TURN_S = 90
SUBMERGED = "submerged"
"""Stands in for a turn radius: a dived boat's paths are fixed."""


class Leg(NamedTuple):
    """One movement point: where it is spent, and between which seconds, both included."""

    hex: Hex
    facing: int
    start_s: int
    end_s: int

    def meets(self, other: "Leg") -> bool:
        return self.hex == other.hex and self.start_s <= other.end_s and other.start_s <= self.end_s


@cache
def slots(speed: int) -> tuple[tuple[int, int], ...]:
    if not speed:
        return ((0, TURN_S),)
    length = (2 * TURN_S + speed) // (2 * speed)
    starts = [point * length for point in range(speed)]
    return tuple(zip(starts, [*starts[1:], TURN_S], strict=True))


@cache
def legal_paths(helm: str, speed: int, radius: str) -> tuple[str, ...]:
    """The usual path first. There are none if the speed is too low for the manoeuvre."""
    if helm == STEADY:
        return ("F" * speed,)
    turn, back = ("P", "S") if "P" in helm else ("S", "P")
    if radius == SUBMERGED:
        fixed = "F" + turn if "30" in helm else turn if "60" in helm else turn * 2
        return (fixed.ljust(speed, "F"),) if len(fixed) <= speed else ()
    single = tuple(("F" * at + turn).ljust(speed, "F") for at in range(speed))
    if "60" in helm:
        return single
    gap = 1 if radius == "A" else 3 if radius == "C" and speed > 3 else 2
    second = back if "30" in helm else turn
    pairs = [(a, b) for a, b in combinations(range(speed), 2) if b - a >= gap]
    if second == back:
        # Turning out and straight back would be no sidestep at all.
        pairs.sort(key=lambda pair: pair[1] - pair[0] == 1)
    double = tuple(("F" * a + turn).ljust(b, "F") + second.ljust(speed - b, "F") for a, b in pairs)
    return double or (single if second == back else ())


def spelt(typed: str, helm: str) -> str:
    """A typed path in P and S. T is the ordered turn, or on a 30 the turn back."""
    turn, back = ("P", "S") if "P" in helm else ("S", "P")
    path = typed.upper().replace("T", turn, 1)
    return path.replace("T", back if "30" in helm else turn)


def walk(start: Hex, facing: int, path: str) -> list[Leg]:
    legs, here = [], start
    for letter, (start_s, end_s) in zip(path or "-", slots(len(path)), strict=True):
        if letter == "F":
            here = step(here, facing)
        elif letter != "-":
            facing = (facing + (1 if letter == "S" else -1)) % 6
        legs.append(Leg(here, facing, start_s, end_s))
    return legs


def meeting(ours: list[Leg], theirs: list[Leg]) -> tuple[int, Leg, Leg] | None:
    """The first second at which two share a hex. A turn counts from the start of its point."""
    found = [
        (max(one.start_s, other.start_s), one, other)
        for one in ours
        for other in theirs
        if one.hex == other.hex and one.meets(other)
    ]
    return min(found, key=lambda met: (met[0], met[1].start_s, -met[2].start_s), default=None)


def torpedo_row(facing: int, end: str, helm: str) -> tuple[int, int]:
    """Fig. I: the direction of a torpedo's first step, and of its run."""
    axis = facing + (3 if end == "stern" else 0)
    if helm == STEADY:
        return axis % 6, axis % 6
    way = (-1 if "P" in helm else 1) * (-1 if end == "stern" else 1)
    sides = 0 if "30" in helm else 1 if "60" in helm else 2
    return (axis + way) % 6, (axis + way * sides) % 6


def torpedo_legs(
    start: Hex, first: int, heading: int, speed: int, delay: int, hexes_left: int
) -> Iterator[Leg]:
    """One turn's run. Each leg faces the way that the torpedo entered its hex."""
    here, way = start, first
    for start_s, end_s in slots(speed)[delay:][:hexes_left]:
        here = step(here, way)
        yield Leg(here, way, start_s, end_s)
        way = heading


def aspect(torpedo_way: int, target_facing: int) -> str:
    """Fig. II."""
    came_from = (torpedo_way + 3 - target_facing) % 6
    return ("end on", "off the bow", "beam")[min(came_from, 6 - came_from) % 3]
