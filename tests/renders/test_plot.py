import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from hashlib import sha256
from io import BytesIO
from itertools import combinations
from pathlib import Path
from typing import get_args

import numpy as np
import pytest
from PIL import Image

from game.core.errors import Refusal
from game.core.geo import land
from game.core.geo.grid import Grid
from game.core.geo.spaces import HexMap, ZoneMap
from game.core.knowledge.contacts import Domain, Identity
from game.core.knowledge.shapes import Area, Cells, Gauge, Line, Marker, Ring, Style
from game.core.view import PUBLIC, TRUTH, Inset, Picture
from renders.plot import Frame, draw_insets, draw_plot, frame_for
from renders.plot.background import kept_backgrounds
from renders.plot.canvas import Canvas
from renders.plot.compose import compose
from renders.plot.lettering import Text
from renders.plot.png import encode
from renders.plot.projection import Window, inside
from renders.plot.scene import scene_of
from renders.plot.symbols import draw_symbol
from renders.plot.theme import BLUE, LAND, MAP, ORANGE, SEA, Box
from tests.renders.samples import (
    FRIGATE,
    atlantic,
    contact,
    convoy,
    fleet_action,
    strait,
    unit,
    view_of,
)

SAMPLES = [strait, convoy, atlantic, lambda: atlantic("hex"), fleet_action]
NAMES = ["sea", "hexes", "zones", "hexes on coasts", "crowd"]
every_sample = pytest.mark.parametrize("sample", SAMPLES, ids=NAMES)


def pixels_of(png):
    return np.asarray(Image.open(BytesIO(png)).convert("RGB")).astype(int)


def composed(view, extra=(), frame_extra=True, **how):
    whole = compose(
        scene_of(view, extra, frame_extra), view.picture.gauges, ("Blue", "", ""), **how
    )
    return whole, Window.on(view.space, whole.frame, MAP)


def shows(pixels, at, colour, reach=3):
    x, y = map(round, at)
    patch = pixels[y - reach : y + reach + 1, x - reach : x + reach + 1, :3].astype(int)
    return np.abs(patch - colour).max(axis=2).min() <= 12


@every_sample
def test_a_plot_fits_a_phone_and_a_message(sample):
    plot = draw_plot(sample())
    assert Image.open(BytesIO(plot.png)).size == (1600, 1200)
    assert len(plot.png) < 400_000
    assert 100 < len(plot.alt) <= 1000 and "T1 hostile" in plot.alt
    assert (plot.name, plot.turn, plot.viewpoint) == ("plot-blue-turn-3.png", 3, "blue")
    assert Image.open(BytesIO(draw_plot(sample(), small=True).png)).size == (800, 600)


@every_sample
def test_the_enemy_is_in_the_frame_and_no_label_covers_another_or_a_symbol(sample):
    view = sample()
    whole, window = composed(view)
    enemies = [c for c in view.contacts if c.point and c.identity == "hostile"]
    assert inside(MAP.grown(-40), window.pixels([c.point for c in enemies])).all()
    placed = whole.panels[0].placed
    everyone = {u.name for u in view.units if u.point} | {c.track for c in view.contacts}
    assert {name for one in placed for name in one.members} == everyone
    wrecks = {c.track for c in view.contacts if c.last.destroyed or not c.point}
    spots = np.array([one.pixel for one in placed if one.members[0] not in wrecks])
    assert not any(inside(box.grown(10), spots).any() for box in whole.panels[0].labels)
    for panel in whole.panels:
        assert not any(a.overlaps(b) for a, b in combinations(panel.labels, 2))
        assert panel.unlabelled == 0


@pytest.mark.slow
def test_the_bytes_do_not_depend_on_caches_threads_or_the_process():
    views = [strait(), convoy(), atlantic()]
    alone = [draw_plot(view).png for view in views]
    kept_backgrounds.cache_clear()
    with ThreadPoolExecutor(4) as pool:
        assert [plot.png for plot in pool.map(draw_plot, views * 2)] == alone * 2
    code = (
        "from hashlib import sha256; from renders.plot import draw_plot;"
        "from tests.renders.samples import strait;"
        "print(sha256(draw_plot(strait()).png).hexdigest())"
    )
    assert run(code, PYTHONHASHSEED="77") == sha256(alone[0]).hexdigest()


@pytest.mark.slow
def test_importing_loads_no_drawing_library():
    code = (
        "import sys, renders.plot, renders.report; print({'matplotlib', 'PIL'} & set(sys.modules))"
    )
    assert run(code) == "set()"


def run(code, **environment):
    root, command = Path(__file__).parents[2], [sys.executable, "-c", code]
    return subprocess.check_output(
        command, cwd=root, env=os.environ | environment, text=True
    ).strip()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("centre", "gridded"),
    [((56, 26), False), ((179.5, -17), False), ((-15, 62), True), ((20, 80), True)],
    ids=["Hormuz", "antimeridian", "Atlantic zones", "zones round the pole"],
)
def test_land_is_drawn_where_the_rules_have_it(centre, gridded):
    zones = ZoneMap(grid=Grid(columns=3, rows=3), centre=centre, unit_nm=10)
    view, frame = view_of(zones if gridded else None), Frame(centre, 2400 if gridded else 300)
    whole, window = composed(view, frame=frame)
    checked = {True: 0, False: 0}
    for x in range(150, 1500, 45):
        for y in range(150, 1000, 45):
            around = window.points([(x + i, y + j) for i in (-5, 0, 5) for j in (-5, 0, 5)])
            ashore = {land.is_land(point) for point in around.tolist()}
            if len(ashore) == 1:
                checked[is_land := ashore.pop()] += 1
                assert shows(whole.canvas.pixels, (x, y), LAND if is_land else SEA), (x, y)
    assert min(checked.values()) > 15


def test_a_force_across_the_antimeridian_is_one_force():
    ships = [unit("West", (179.8, 30), trail=[(-179.9, 30.1)]), unit("East", (-179.8, 30))]
    whole, window = composed(view_of(units=ships))
    assert whole.frame.width < 150
    assert window.pixel((179.8, 30))[0] < window.pixel((-179.8, 30))[0]


def test_a_ring_is_drawn_at_its_true_range_even_far_north():
    at = (5.0, 72.0)
    ring = Ring(style="threat", centre=at, radius=200)
    view = view_of(units=[unit("Sheffield", at)])
    whole, window = composed(view, [ring.model_copy(update={"style": "weapon"})])
    blank, _ = composed(view, frame=whole.frame)
    changed = (whole.canvas.pixels != blank.canvas.pixels).any(axis=2)
    for bearing in range(0, 360, 45):
        x, y = map(round, window.pixel(view.space.offset(at, bearing, 200)))
        assert changed[y - 2 : y + 3, x - 2 : x + 3].any()


@pytest.mark.slow
@pytest.mark.parametrize("sample", SAMPLES[:3], ids=NAMES[:3])
@pytest.mark.parametrize("kind", [Line, Area, Ring, Cells, Marker])
def test_every_style_of_every_shape_shows_and_looks_like_no_other(sample, kind):
    space, at = sample().space, sample().units[0].point
    points = [space.offset(at, bearing, 3) for bearing in (0, 120, 240)]
    where = {Ring: {"centre": at, "radius": 3}, Marker: {"point": at}}.get(kind, {"points": points})
    frame = frame_for([view_of(space, units=[unit(str(p), p) for p in points])])
    shapes = [[kind(style=style, **where)] for style in get_args(Style)]
    frame = Frame(frame.centre, 12 * (1 if isinstance(space, HexMap) else space.unit_nm))
    looks = set()
    for extra in [[], *shapes]:
        whole, _ = composed(view_of(space), extra, frame=frame, small=True)
        looks.add(hash(whole.canvas.pixels[50:540].tobytes()))
    # As a marker, the styles that are really rings or areas share a cross.
    assert len(looks) >= (13 if kind is Marker or (kind is Cells and sample is strait) else 16)


def test_symbols_differ_in_shape_and_not_only_in_colour():
    contacts = [
        contact("T1", FRIGATE, identity=identity, domain=domain)
        for identity in Identity
        for domain in Domain
    ]
    shapes = set()
    for symbol in scene_of(view_of(contacts=contacts)).symbols:
        canvas = Canvas(64, 64)
        draw_symbol(canvas, replace(symbol, flag=replace(symbol.flag, colour=BLUE)), (32, 32))
        shapes.add(canvas.pixels.tobytes())
    assert len(shapes) == len(contacts)


def test_zoom_and_centre():
    view, boat = strait(), strait().contact("T1").point
    near, _ = composed(view, zoom=4, centre=boat)
    assert near.frame == Frame(pytest.approx(boat), frame_for([view]).width / 4)
    assert shows(near.canvas.pixels, MAP.middle, ORANGE)
    assert composed(view, zoom=4)[0].frame.centre == pytest.approx(FRIGATE)
    for zoom in (0, -1, 101, float("nan")):
        with pytest.raises(Refusal, match="Zoom must be"):
            draw_plot(view, zoom=zoom)


@pytest.mark.slow
@pytest.mark.parametrize("sample", SAMPLES[:3], ids=NAMES[:3])
@pytest.mark.parametrize(
    ("zoom", "centre"), [(0.1, None), (100, None), (1, (165, -90)), (0.1, (0, 90))]
)
def test_extreme_zooms_and_centres_still_give_a_plot(sample, zoom, centre):
    assert len(draw_plot(sample(), zoom=zoom, centre=centre).png) < 400_000


def test_a_preview_is_framed_and_drawn():
    far = (53.0, 25.5)
    whole, window = composed(strait(), [Line(style="route", points=[FRIGATE, far])])
    assert MAP.holds(*window.pixel(far))
    assert not MAP.holds(*composed(strait())[1].pixel(far))
    assert "route" in whole.panels[0].styles


def test_the_true_plot_gives_each_side_its_own_colour():
    ships = [unit("Thondar", (55.6, 26.2), side="red"), unit("Kidd", FRIGATE)]
    view = view_of(viewpoint=TRUTH, sides={"red": "Iran", "blue": "US"}, units=ships)
    whole, window = composed(view)
    assert shows(whole.canvas.pixels, window.pixel((55.6, 26.2)), ORANGE)
    assert shows(whole.canvas.pixels, window.pixel(FRIGATE), BLUE)
    plot = draw_plot(view)
    assert plot.name == "plot-truth-turn-3.png" and "Thondar (Iran)" in plot.alt


@pytest.mark.parametrize("sample", SAMPLES[:3], ids=NAMES[:3])
def test_the_public_chart_shows_the_whole_area(sample):
    space = sample().space
    _, window = composed(view_of(space, viewpoint=PUBLIC))
    points = list(space.places.values())
    if space.kind != "sea":
        points += [space.point((1, 1)), space.point((space.grid.columns, space.grid.rows))]
    assert inside(MAP, window.pixels(points)).all()


def test_one_frame_holds_every_view_of_an_animation():
    views = [view_of(units=[unit("Kidd", (52 + step, 26))]) for step in range(3)]
    window = Window.on(views[0].space, frame_for(views), MAP)
    assert inside(MAP.grown(-100), window.pixels([view.units[0].point for view in views])).all()


def test_a_small_move_keeps_the_frame():
    frames = {frame_for([view_of(units=[unit("Kidd", (53 + n / 500, 26))])]) for n in range(5)}
    assert len(frames) == 1


def test_an_inset_is_a_plot_of_its_own():
    battle = convoy()
    inset = Inset(title="Night action", space=battle.space, units=battle.units)
    (plot,) = draw_insets(strait().model_copy(update={"picture": Picture(insets=[inset])}))
    assert plot.name == "plot-blue-turn-3-inset-1.png"
    assert "Night action" in plot.alt and "U-96" in plot.alt and "Halyburton" not in plot.alt


@pytest.mark.slow
def test_a_gauge_shows_its_pointer():
    def plot(level):
        gauge = Gauge(title="Depth", levels=["up", "down"], pointers={"U-96": level})
        return pixels_of(draw_plot(view_of(picture=Picture(gauges=[gauge]))).png)

    columns = np.flatnonzero((plot(0) != plot(1)).any(axis=(0, 2)))
    assert len(columns) and columns.min() > 1300


def test_empty_and_odd_shapes_and_names_are_harmless():
    odd = [
        kind(style="route", points=p) for kind in (Line, Area, Cells) for p in ([], [FRIGATE] * 2)
    ]
    odd += [Ring(style="zone", centre=FRIGATE, radius=radius) for radius in (0, 20_000)]
    names = ["$\\frac{$", "", "\n\u202e\0", "大和", "e\u0301" * 400]
    ships = [
        unit(name, (55 + n / 9, 26), speed_kt=-3, course_deg=9) for n, name in enumerate(names)
    ]
    gauges = [Gauge(title="", levels=levels, pointers={"x": 900}) for levels in ([], ["a"] * 300)]
    view = view_of(title="W" * 500, units=ships, picture=Picture(shapes=odd, gauges=gauges * 3))
    plot = draw_plot(view, caption="M" * 500)
    assert len(plot.alt) <= 1000 and plot.alt.isprintable()


def test_dollars_are_letters_and_not_mathematics():
    assert Text("$x^2$").width == sum(Text(letter).width for letter in "$x^2$")


def test_the_palette_keeps_flat_colours_and_stays_close_to_the_rest():
    canvas = composed(atlantic())[0].canvas
    canvas.paint(Box(100, 100, 200, 200), (201, 17, 99))
    error = np.abs(pixels_of(encode(canvas.pixels)) - canvas.pixels[:, :, :3])
    assert error[150, 150].max() == 0
    assert error.mean() < 1


def test_labels_keep_off_markers_and_each_marker_keeps_its_label():
    space = convoy().space
    points = [space.point(cell) for cell in [(10, 10), (12, 10)]]
    markers = [Marker(style="weapon", point=point, label="pattern L") for point in points]
    whole, window = composed(view_of(space), markers, frame=Frame(points[0], 32))
    assert len(labels := whole.panels[0].labels) == 2
    assert not any(inside(box.grown(10), window.pixels(points)).any() for box in labels)


def test_no_cell_number_shows_through_the_scale_bar():
    space = convoy().space
    plates = set()
    for cell in [(20, 17), (21, 12)]:
        whole, _ = composed(view_of(space), frame=Frame(space.point(cell), 16))
        plates.add(whole.canvas.pixels[MAP.bottom - 70 : MAP.bottom, :280].tobytes())
    assert len(plates) == 1
