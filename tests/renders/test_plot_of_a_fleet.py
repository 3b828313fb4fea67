"""What a plot chooses to show when there is too much."""

from math import dist

import pytest

from game.core import registry
from game.core.geo.grid import Grid
from game.core.geo.spaces import HexMap, ZoneMap
from game.core.geo.sphere import offset
from game.core.knowledge.contacts import Bearing
from game.core.knowledge.shapes import Line, Ring
from game.core.match import Match, Setup
from game.core.simulation import play
from game.core.view import Picture
from renders.plot import ALL_LAYERS, Layer, draw_plot
from renders.plot.gathering import gathered
from renders.plot.scene import furthest_on, scene_of
from renders.plot.theme import MAP, ORANGE, SYMBOL_RADIUS
from tests.renders.samples import CARRIER, FRIGATE, NOW, contact, convoy, raid, unit, view_of
from tests.renders.test_plot import composed, shows

ZONES = ZoneMap(grid=Grid(columns=60, rows=40), centre=(-30, 50), unit_nm=36)


def laid_out(view, frame_extra=False, **how):
    return composed(view, frame_extra=frame_extra, **how)[0]


def names(view, **how):
    return [symbol.name for symbol in composed(view, **how)[0].panels[0].symbols]


def rings(view):
    _, window = composed(view)
    overlays = gathered(scene_of(view), window, ALL_LAYERS).overlays
    return [overlay.shape.label for overlay in overlays if isinstance(overlay.shape, Ring)]


def test_a_group_is_one_symbol_with_a_count_and_opens_on_zooming():
    view = raid()
    assert sorted(names(view)) == ["Nimitz group ×6", "raid A ×20"]
    near = names(view, zoom=30, centre=CARRIER)
    assert {"Nimitz", "Escort 1", "Escort 5"} <= set(near)
    assert len(names(view, layers=ALL_LAYERS - {Layer.GROUPS})) == 26


def test_a_far_airfield_and_a_freighter_s_destination_are_not_framed():
    view = raid()
    airfield, port = offset(CARRIER, 80, 600), offset(CARRIER, 200, 900)
    freighter = unit("Ceres", offset(CARRIER, 180, 4), merchant=True)
    far = view.model_copy(
        update={
            "contacts": [*view.contacts, contact("T99", airfield, domain="land")],
            "units": [*view.units, freighter],
        }
    )
    route = Line(style="route", points=[freighter.point, port])
    plot = laid_out(far, extra=[route])
    assert plot.frame.width < 1.2 * draw_plot(view).frame.width
    (arrow,) = [one for one in plot.symbols if one.members == ("T99",)]
    assert arrow.label and arrow.pixel[0] > 1500
    whole = laid_out(far, extra=[route], frame_extra=True).windows[0]
    assert MAP.holds(*whole.pixel(port))


def test_no_contact_is_hidden_under_an_own_symbol():
    here = ZONES.point((20, 20))
    ships = [unit("Hood", here), unit("Rodney", here)]
    view = view_of(ZONES, units=ships, contacts=[contact("T2", here, identity="hostile")])
    whole, window = composed(view)
    enemy, own = sorted(whole.symbols, key=lambda one: one.is_unit)
    assert own.members == ("Hood", "Rodney") and own.label and enemy.label
    assert enemy.pixel == pytest.approx(window.pixel(here))
    assert dist(enemy.pixel, own.pixel) > 2 * SYMBOL_RADIUS
    assert shows(whole.canvas.pixels, enemy.pixel, ORANGE)


def test_only_weapons_that_bear_get_rings():
    reaches = [("Harpoon", "surface", 70), ("SM-2", "air", 80), ("Sea Sparrow", "air", 8)]
    shapes = [
        Ring(style="weapon", centre=CARRIER, radius=radius, label=name, against=[domain])
        for name, domain, radius in reaches
    ]
    assert rings(raid().model_copy(update={"picture": Picture(shapes=shapes)})) == ["SM-2"]


def test_a_close_up_is_spent_on_the_action_and_hides_nothing():
    view = raid()
    assert len(laid_out(view).windows) == 1
    boat = contact("T50", offset(CARRIER, 300, 5), domain="submarine", identity="hostile")
    plot = laid_out(view.model_copy(update={"contacts": [*view.contacts, boat]}))
    main, close_up = plot.windows
    assert close_up.box.holds(*close_up.pixel(boat.point))
    everything = [one.point for one in (*view.units, *view.contacts, boat)]
    assert not any(close_up.box.grown(30).holds(*main.pixel(point)) for point in everything)
    inner = [one.pixel for one in plot.symbols if one.members == ("T50",)][-1]
    assert inner == pytest.approx(close_up.pixel(boat.point))


def test_a_lost_contact_has_a_circle_at_the_best_speed_of_its_kind():
    lost = {"held": False, "time_s": NOW - 1800}
    contacts = [
        contact("T1", FRIGATE, **lost),
        contact("T2", (55.2, 25.8), words=["tanker"], **lost),
    ]
    picture = Picture(fastest_kt={"tanker": 14, "surface": 30})
    view = view_of(units=[unit("Kidd", (54.8, 26.2))], contacts=contacts, picture=picture)
    assert [furthest_on(view, one).radius for one in contacts] == [15, 7]
    assert sorted(rings(view)) == ["T1 furthest on", "T2 furthest on"]
    assert furthest_on(view, contact("T3", FRIGATE)) is None


def test_cells_near_the_enemy_are_numbered_large_enough_for_a_phone():
    whole, window = composed(convoy(), zoom=0.5)
    numbers, enemy = whole.panels[0].cell_numbers, window.pixel(convoy().contact("T1").point)
    assert numbers and all(box.height >= 32 for box in numbers)
    assert min(dist(box.middle, enemy) for box in numbers) < 150


@pytest.mark.parametrize("small", [False, True])
def test_a_plot_gives_its_projection_and_where_its_symbols_are(small):
    plot = laid_out(raid(), small=small)
    (main,) = plot.windows
    (group,) = [one for one in plot.symbols if one.group == "Nimitz group"]
    assert group.pixel == pytest.approx(main.pixel(CARRIER))
    assert main.point(group.pixel) == pytest.approx(CARRIER)
    assert main.box.right == (800 if small else 1600)


def test_panning_moves_by_parts_of_the_frame():
    before = laid_out(raid()).windows[0].pixel(CARRIER)
    after = laid_out(raid(), pan=(0.25, 0)).windows[0].pixel(CARRIER)
    assert after == pytest.approx((before[0] - 400, before[1]), abs=1)
    assert draw_plot(raid(), pan=(0.25, 0)).frame == laid_out(raid(), pan=(0.25, 0)).frame


@pytest.mark.slow
@pytest.mark.parametrize(
    "scenario",
    [
        "sbg/carrier-action",
        *(
            pytest.param(name, marks=pytest.mark.slow)
            for name in (
                *("harpoon/norwegian-sea", "harpoon/western-approaches", "swwas/pedestal"),
                *("toaw/java-sea", "upscope/malta-convoy"),
            )
        ),
    ],
)
def test_no_live_group_goes_unlabelled(scenario):
    checked = 0
    for result in play(Match(Setup.of(registry.scenario(scenario), "labels")), 20):
        for view in result.views.values():
            live = {group.name for group in view.contact_groups}
            live |= {f.name for f in view.formations if view.unit(f.guide).state == "active"}
            assert live <= {one.group for one in laid_out(view).symbols if one.label}
            checked += len(live)
    assert checked


def test_a_raid_s_count_takes_in_its_members_that_are_only_bearings():
    view = raid()
    bearings = [Bearing(origin=CARRIER, bearing_deg=2)]
    heard = [contact(f"T{n}", None, domain="air", bearings=bearings) for n in range(1, 6)]
    assert "raid A ×20" in names(view.model_copy(update={"contacts": heard + view.contacts[5:]}))


def test_a_far_stranger_gets_no_ring_and_does_not_take_the_frame_from_a_submarine():
    missile = Ring(style="weapon", centre=CARRIER, radius=25, label="Exocet", against=["surface"])
    stranger = contact("T1", offset(CARRIER, 90, 60))
    boat = contact("T2", offset(CARRIER, 0, 6), domain="submarine")
    ship = unit("Ship", CARRIER, shapes=[missile])
    assert not rings(view_of(units=[ship], contacts=[stranger]))
    assert draw_plot(view_of(units=[ship], contacts=[stranger, boat])).frame.width < 30


def test_ships_far_past_the_action_are_left_to_arrows_and_the_action_keeps_off_the_edge():
    board = HexMap(grid=Grid(columns=60, rows=40), unit_nm=0.1)
    near, far = (contact(f"T{n}", board.point((n, 20)), identity="hostile") for n in (10, 55))
    boat = unit("Boat", board.point((11, 21)), "submarine")
    plot = laid_out(view_of(board, units=[boat], contacts=[near, far]))
    main = plot.windows[0]
    assert main.box.grown(-250).holds(*main.pixel(near.point))
    assert not main.box.holds(*main.pixel(far.point))
    assert all(one.label for one in plot.symbols)


def test_a_passer_by_does_not_take_the_frame_from_the_briefing_s_estimate():
    expected = offset(FRIGATE, 0, 70)
    estimate = Ring(style="uncertain", centre=expected, radius=10, label="Missile boats?")
    view = view_of(
        units=[unit("Halyburton", FRIGATE)],
        contacts=[contact("T1", offset(FRIGATE, 200, 6))],
        picture=Picture(shapes=[estimate]),
    )
    assert MAP.holds(*laid_out(view).windows[0].pixel(expected))


@pytest.mark.parametrize(
    ("words", "kind"),
    [
        (["very small"], "very small"),
        (["medium", "warship"], "warship"),
        (["very small", "merchant", "dhow"], "dhow"),
        (["small", "warship", "missile boat", "kaman"], "missile boat"),
        (["escort", "Kuri"], "escort"),
    ],
)
def test_a_ship_is_labelled_with_the_most_that_is_known_of_its_kind(words, kind):
    view = view_of(units=[], contacts=[contact("T1", CARRIER, words=words)])
    assert [symbol.kind for symbol in scene_of(view).symbols] == [kind]


def test_a_shore_site_has_no_past_track_though_its_fixes_wander():
    fixes = [offset(CARRIER, 90, 2), CARRIER]
    found = [
        contact("T1", CARRIER, trail=fixes, domain="land"),
        contact("T2", CARRIER, trail=fixes),
    ]
    site, ship = sorted(scene_of(view_of(units=[], contacts=found)).symbols, key=lambda s: s.name)
    assert ship.trail and not site.trail
