"""The quick ways of drawing agree with the plain ones."""

import random
import zlib
from io import BytesIO
from itertools import product

import numpy as np
import pytest
import shapely
from PIL import Image

from game.core.geo import land
from game.core.geo.depths import depths_m
from game.core.geo.grid import Grid
from game.core.geo.shores import outlines_in_box
from game.core.geo.spaces import HexMap, OpenSea, ZoneMap
from game.core.knowledge.shapes import Area, Ring
from renders.plot import Frame, draw_plot, png
from renders.plot.background import canvas_on, kept_backgrounds
from renders.plot.canvas import Canvas, path_of
from renders.plot.cells import Layout
from renders.plot.lettering import Text
from renders.plot.projection import Window
from renders.plot.soundings import shade_sea, shades
from renders.plot.theme import BLUE, GRID, PANEL, SEA, Box
from tests.renders.samples import FRIGATE, atlantic, convoy, fleet_action, strait, view_of
from tests.renders.test_plot import composed, run, shows

BOX = Box(0, 0, 520, 430)
every_grid = pytest.mark.parametrize("shape", ["hex", "hexrows", "square"])
both_sizes = pytest.mark.parametrize("scale", [1.0, 0.5])


def sea(scale=1.0):
    canvas = Canvas(BOX.width, BOX.height, scale)
    canvas.paint(BOX, SEA)
    return canvas


def apart(one, other):
    return np.abs(one.pixels.astype(int) - other.pixels).max(axis=2)


@both_sizes
@pytest.mark.parametrize(
    "corners",
    [
        [(30, 20), (480, 90), (200, 150), (400, 400), (10, 380)],
        [(-9e6, -7e6), (9e6, -7e6), (100, 9e6)],
        [(-200, 215), (260, -100), (700, 215), (260, 600)],
        [(600, 0), (900, 0), (900, 400)],
    ],
    ids=["hollowed", "all over", "cut by each edge", "outside"],
)
def test_a_tint_differs_from_a_fill_only_along_its_edge(corners, scale):
    tinted, filled, path = sea(scale), sea(scale), path_of([corners], closed=True)
    tinted.tint(path, BLUE, 0.2)
    filled.fill(path_of([np.clip(corners, -9e4, 9e4)], closed=True), BLUE, 0.2)
    assert (apart(tinted, filled) > 2).mean() < 0.02
    assert (tinted.pixels[:, :, 3] == 255).all()


def test_overlapping_areas_deepen_the_tint_but_never_hide_the_map():
    corners = [(52, 25.5), (52.6, 25.5), (52.6, 26.1), (52, 26.1)]
    either_way = [Area(style="search", points=corners[::way]) for way in (1, -1)]

    def blue(shapes):
        whole, window = composed(view_of(), shapes, frame=Frame((52.3, 25.8), 100), small=True)
        x, y = (round(part / 2) for part in window.pixel((52.4, 25.9)))
        return whole.canvas.pixels[y, x, 2]

    assert SEA[2] < blue(either_way[:1]) < blue(either_way) < blue(either_way * 20) < 128


@every_grid
@both_sizes
@pytest.mark.parametrize("cell_px", [36, 150])
def test_every_side_of_every_cell_is_drawn_and_nothing_beyond(shape, scale, cell_px):
    space = HexMap(grid=Grid(shape=shape, columns=5, rows=4), unit_nm=1)
    box = Box(0, 0, 8 * cell_px, 8 * cell_px)
    window = Window.on(space, Frame(space.point((3, 2)), 8), box)
    canvas, lettered = canvas_on(space, window, box, scale)
    for cell in product(range(1, 6), range(1, 5)):
        corners = window.pixels(space.corners(cell))
        middle = corners.mean(axis=0)
        for at in (corners + np.roll(corners, 1, axis=0)) / 2:
            x, y = np.floor(at * scale).astype(int)
            assert canvas.pixels[y - 1 : y + 2, x - 1 : x + 2, 1].max() > (SEA[1] + GRID[1]) / 2
            within = (0.7 * at + 0.3 * middle) * scale
            assert (
                cell_px > 100
                or np.abs(canvas.pixels[*within[::-1].astype(int), :3] - np.array(SEA)).max() < 4
            )
    for cell in [(6, 2), (3, 5), (6, 5)]:
        assert shows(canvas.pixels, np.multiply(window.pixel(space.point(cell)), scale), PANEL, 1)
    assert not lettered or cell_px < 76


@every_grid
def test_cells_are_drawn_where_the_rules_have_them(shape):
    grid, cells = Grid(shape=shape, columns=56, rows=44), [(1, 1), (56, 43), (27, 44), (0, -3)]
    for space in (HexMap(grid=grid, unit_nm=1), ZoneMap(grid=grid, centre=(-15, 60), unit_nm=36)):
        expected = [corner for cell in cells for corner in space.corners(cell)]
        assert np.abs(Layout.of(space).corners(cells) - expected).max() < 0.002


@both_sizes
def test_cell_numbers_read_as_if_written_one_by_one(scale):
    numbers, spots = ["0123", "4567", "8901", "2345"], [(100, 50), (4, 200), (516, 420), (90, -12)]
    together, singly = sea(scale), sea(scale)
    together.number(numbers, np.array(spots, float), 22, BLUE)
    for number, (x, y) in zip(numbers, spots, strict=True):
        width = Text(number, round(22 * scale)).width / scale
        singly.write(Text(number, 22, BLUE, halo=None), x - width / 2, y)
    assert apart(together, sea(scale)).max() > 150
    assert apart(together, singly).max() <= 4


@pytest.mark.slow
def test_a_reused_canvas_keeps_nothing_of_the_plot_before():
    zones = ZoneMap(grid=Grid(columns=3, rows=3), centre=FRIGATE, unit_nm=10)
    for view, small in product([strait(), convoy(), view_of(zones)], (False, True)):
        drawn = set()
        for before in (atlantic(), fleet_action(12)):
            draw_plot(before, small=small)
            kept_backgrounds.cache_clear()
            drawn.add(draw_plot(view, small=small).png)
        assert len(drawn) == 1


def test_one_plots_flat_colours_do_not_reach_the_next():
    speck, flat = sea(), sea()
    speck.paint(Box(5, 5, 7, 7), (201, 17, 99))
    flat.paint(BOX, (201, 17, 99))
    first = png.encode(speck.pixels)
    png.encode(flat.pixels)
    assert png.encode(speck.pixels) == first


def test_the_picture_is_the_same_where_only_zlib_is_to_be_had(monkeypatch):
    pixels = composed(strait(), small=True)[0].canvas.pixels
    quick = png.encode(pixels)
    monkeypatch.setattr(png, "compress", zlib.compress)
    Image.open(BytesIO(quick)).verify()
    assert Image.open(BytesIO(png.encode(pixels))).tobytes() == Image.open(BytesIO(quick)).tobytes()


def test_shores_cut_to_any_box_enclose_its_land():
    dice = random.Random(1)
    boxes = [(-1, -1, 1, 1), (90, 45, 90.01, 45.01), (-190, -90, -170, -70)]
    for lon, lat in [(56.3, 26.3), (5, 61), (-74, -50), (180, -16.8)] * 4:
        sides = [10 ** dice.uniform(-2, 0.3) for _ in range(4)]
        boxes.append((lon - sides[0], lat - sides[1], lon + sides[2], lat + sides[3]))
    for box in boxes:
        points, starts = outlines_in_box(*box, longest_side_deg=0.5)
        rings = np.split(points - box[:2], starts[1:]) if len(starts) else []
        area = sum((r[:-1, 0] * r[1:, 1] - r[1:, 0] * r[:-1, 1]).sum() / 2 for r in rings)
        assert area == pytest.approx(land.land_in_box(*box).area, abs=1e-9), box
        assert all(np.abs(np.diff(ring, axis=0)).max() <= 0.5 + 1e-9 for ring in rings)


@pytest.mark.parametrize("box", [(4, 59, 8, 62), (-76, -52, -73, -49), (178, -19, 182, -16)])
def test_a_simplified_shore_keeps_within_its_grain_and_loses_no_islet(box):
    def rings(grain_deg):
        points, starts = outlines_in_box(*box, grain_deg=grain_deg)
        true = points * (np.cos(np.radians(box[1] + 1.5)), 1)
        return [shapely.LineString(ring) for ring in np.split(true, starts[1:])]

    exact, simple = rings(0), rings(0.02)
    assert shapely.get_num_points(simple).sum() < 0.7 * shapely.get_num_points(exact).sum()
    assert len(simple) == len(exact)
    inside = [n for n, ring in enumerate(exact) if ring.is_ring]
    assert max(shapely.hausdorff_distance(exact[n], simple[n]) for n in inside) < 0.04


@both_sizes
def test_the_sea_is_shaded_by_the_depth_under_each_pixel(scale):
    space, canvas = OpenSea(contours_m=(100, 200, 1000)), sea(scale)
    window = Window.on(space, Frame((-9.0, 48.5), 300), BOX)
    shade_sea(canvas, window, space.contours_m)
    ys, xs = np.indices(canvas.pixels.shape[:2]).reshape(2, -1)
    points = window.points(np.column_stack([xs + 0.5, ys + 0.5]) / scale)
    bands = np.searchsorted(space.contours_m, depths_m(*points.T))
    assert len(set(bands.tolist())) == 4
    right = canvas.pixels[ys, xs, :3] == np.array(shades(space.contours_m))[bands]
    assert right.all(axis=1).mean() > 0.95


@pytest.mark.parametrize("width", [64, 61])
def test_every_pixel_of_a_png_is_in_its_place(width):
    stripes = np.random.default_rng(1).integers(0, 3, (101, width)).repeat(3, axis=1)[:, :width]
    stripes[::2, : width // 2] = 0
    pixels = np.array([(*colour, 255) for colour in (SEA, BLUE, GRID)], np.uint8)[stripes]
    read = np.asarray(Image.open(BytesIO(png.encode(pixels))).convert("RGBA"))
    assert np.abs(read.astype(int) - pixels).max() <= 8


def test_a_ring_round_the_pole_or_the_world_still_gives_a_plot():
    rings = [Ring(style="search", centre=(5, 80), radius=radius) for radius in (900, 10_800)]
    assert len(draw_plot(strait(), extra=rings, small=True).png) < 400_000


@pytest.mark.slow
def test_after_warming_up_a_plot_loads_nothing_more():
    code = (
        "import sys; from renders.plot import draw_plot, warm_up;"
        "from tests.renders.samples import strait; from game.core.geo import land, shores;"
        "warm_up(); before = set(sys.modules); read = shores._shores.cache_info().currsize;"
        "draw_plot(strait());"
        "print(set(sys.modules) - before, read, land._world.cache_info().misses)"
    )
    assert run(code) == "set() 1 0"
