"""The chart, and where on it a tap falls. All of it is made from one view."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from math import dist

from bot.referee.chart_room.names import picks_by_key, points_by_key, unit_key, written
from bot.referee.model.chart_room import (
    Pair,
    Part,
    Picture,
    Picturing,
    Spot,
    Target,
    WantsChart,
    WantsPlace,
)
from bot.referee.store.history import ORDERS
from bot.referee.worker.drawing import tracks_in
from bot.referee.worker.stored_views import view_from
from game.core.knowledge.shapes import Shape
from game.core.orders.book import with_orders
from game.core.view import PUBLIC, TRUTH, View
from renders.plot import Frame, Layer, Placed
from renders.plot.chart import Chart, Screen, draw_chart, moved, usual_frame, window_on
from renders.plot.shading import key_for, whereabouts
from renders.plot.soundings import contours_of


@dataclass(frozen=True)
class Source:
    """A view as it is stored. What is slow to work out from it is kept from one pan to the next."""

    setup: tuple[bytes, bytes, bytes] = field(repr=False)
    result: tuple[bytes, int] = field(repr=False)
    viewpoint: str
    orders: bytes = field(repr=False)


@lru_cache(maxsize=16)
def _with_tracks(source: Source) -> tuple[View, list[Shape]]:
    reported = view_from(*source.result, source.viewpoint)
    view = with_orders(reported, ORDERS.validate_json(source.orders))
    return view, tracks_in(source.setup, view)


@lru_cache(maxsize=8)
def _shading(result: tuple[bytes, int], viewpoint: str) -> list[Shape]:
    return whereabouts(view_from(*result, viewpoint))


def parts_of(view: View) -> list[Part]:
    lacking = [Part.DEPTHS] * (not contours_of(view.space))
    lacking += [Part.WHEREABOUTS, Part.BEARINGS, Part.AREAS] * (view.viewpoint in (TRUTH, PUBLIC))
    return [part for part in Part if part not in lacking]


def picture(source: Source, asked: WantsChart, marks: Sequence[Shape]) -> Picture:
    view, tracks = _with_tracks(source)
    parts, screen = asked.parts.intersection(parts_of(view)), _screen(asked)
    shades = Part.WHEREABOUTS in parts
    shading = _shading(source.result, source.viewpoint) if shades else []
    frame = Frame(asked.centre, asked.across) if asked.centre else None
    frame = frame or usual_frame(view, screen, [*tracks, *shading])
    frame = moved(view.space, frame, screen, asked.middle or screen.box.middle, asked.zoom)
    layers = {Layer.GROUPS, *(layer for layer in Layer if layer.value in parts)}
    extra = [*tracks, *shading, *marks]
    chart = draw_chart(view, screen, frame, layers, extra, depths=Part.DEPTHS in parts)
    spots = {key: _rounded(chart.window.pixel(at)) for key, at in points_by_key(view).items()}
    picks = [Target(spots[key], None, True, [key]) for key in picks_by_key(view)]
    return Picture(
        chart.png,
        chart.legend_png,
        chart.alt,
        key_for(shading) * shades,
        frame.centre,
        frame.width,
        [_target(view, chart, one) for one in chart.symbols] + picks,
        spots,
        [_rounded(chart.window.pixel(pin)) for pin in asked.pins],
    )


def spot(view: View, asked: WantsPlace) -> Spot:
    screen = _screen(asked)
    frame = Frame(asked.centre, asked.across) if asked.centre else usual_frame(view, screen)
    point, space = window_on(view.space, frame, screen).point(asked.pixel), view.space
    if space.kind != "sea" and space.grid.holds(cell := space.cell(point)):
        point = space.point(cell)
    return Spot(point, written(view, point))


def _screen(asked: Picturing) -> Screen:
    return Screen(asked.width, asked.height, asked.density)


def _target(view: View, chart: Chart, placed: Placed) -> Target:
    keys = list(placed.members)
    if placed.is_unit and view.viewpoint == TRUTH:
        away = {
            unit_key(view, unit): (dist(chart.window.pixel(unit.point), placed.pixel), unit.name)
            for unit in view.units
            if unit.point and unit.name in placed.members
        }
        nearest = {away[key][1]: key for key in sorted(away, key=away.__getitem__, reverse=True)}
        keys = [nearest[name] for name in placed.members]
    elif placed.group and keys[1:]:
        keys.insert(0, placed.group)
    elif placed.group:
        keys.append(placed.group)
    contact = None if placed.is_unit else view.contact(placed.members[0])
    is_bearing = contact is not None and contact.point is None
    pixel = placed.label.middle if is_bearing and placed.label else placed.pixel
    return Target(_rounded(pixel), placed.label, placed.is_unit, keys)


def _rounded(pixel: Pair) -> Pair:
    return round(pixel[0], 1), round(pixel[1], 1)
