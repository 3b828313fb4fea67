"""Where each of the enemy's boats may start, by the briefing's estimate."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import get_args

import numpy as np
import shapely

from game.core.knowledge.estimates import Estimate, Whereabouts
from game.rulesets.upscope.book import hexes
from game.rulesets.upscope.book.hexes import Board, Edge, Hex
from game.rulesets.upscope.formulas.theatre import Theatre
from game.rulesets.upscope.staff.opponent import geometry
from game.rulesets.upscope.staff.opponent.plotting import Start

_UNBRIEFED_HEXES = 12
_USUAL_SAFE_DEPTH = 3


def of_boats(theatre: Theatre, estimates: Sequence[Estimate]) -> Iterator[Start]:
    """With no estimate, one boat is looked for about the scenario's datum."""
    board, scene, classes = theatre.board, theatre.scene, theatre.book.classes
    about = Whereabouts(centre=board.point(hexes.numbered(scene.datum)), radius=_UNBRIEFED_HEXES)
    for force in estimates or [Estimate(side="", label="")]:
        areas = (_hexes_of(board, area.model_dump_json()) for area in force.areas or [about])
        places = tuple(place for area in areas for place in area)
        known = [classes[one.unit_class] for one in force.strengths if one.unit_class in classes]
        safe = max((spec.safe_depth for spec in known), default=_USUAL_SAFE_DEPTH)
        count = max(1, round(force.share * sum(one.most for one in force.strengths)))
        enters = force.earliest_s // theatre.turn_s + bool(force.earliest_s)
        yield from [Start(places, enters, max(1, min(safe, scene.deepest)))] * count


@lru_cache(maxsize=32)
def _hexes_of(board: Board, area_json: str) -> tuple[Hex, ...]:
    area = Whereabouts.model_validate_json(area_json)
    every = list(zip(*(axis.tolist() for axis in geometry.every_hex(board)), strict=True))
    x, y = np.array(board.points(every)).T
    shape = shapely.MultiPoint(area.outline).convex_hull.buffer(0.1)
    within = np.hypot(x - area.centre[0], y - area.centre[1]) <= area.radius + 0.5
    inside = shapely.contains_xy(shape, x, y) if area.outline else within
    # The outline of two edges takes in all the water between them.
    edges = [edge for edge in get_args(Edge) if edge in area.text]
    places = (
        place
        for place, is_inside in zip(every, np.asarray(inside), strict=True)
        if is_inside and (not edges or any(board.to_edge(place, edge) == 1 for edge in edges))
    )
    return tuple(places) or (board.nearest(board.hex(area.centre)),)
