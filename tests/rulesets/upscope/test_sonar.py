import pytest

from game.core.view import TRUTH
from tests.rulesets.upscope.arena import SUB, SURFACE, Arena, boat, escort, freighter


def found(game):
    return [contact.last.description for contact in game.held(SURFACE)]


@pytest.mark.parametrize(
    ("order", "speed", "result"),
    [
        ("search port", 2, ["U-1 (Type VIIC)"]),
        ("search port", 3, ["echo"]),
        ("search port", 4, []),
        ("search starboard", 2, []),
        ("search off", 2, []),
    ],
)
def test_8_24_speed_and_side(order, speed, result):
    game = Arena([boat("1320")], [escort("1725", speed=speed)]).play(surface=order)
    assert found(game) == result


def test_8_24_a_surfaced_vessel_in_the_zone_costs_one():
    ships = [escort("1725", speed=2), freighter("1520", speed=0)]
    assert found(Arena([boat("1320")], ships).play(surface="Hero: search port")) == ["echo"]


@pytest.mark.parametrize(("depth", "seen"), [(3, 1), (4, 0)])
def test_8_24_a_deep_boat_close_by_is_under_the_beam(depth, seen):
    assert len(found(Arena([boat("1722", depth=depth)], [escort("1723")]).play())) == seen


def test_8_24_the_best_of_all_escorts_counts():
    ships = [escort("1729", speed=3), escort("1714", "W", 1, "Fury")]
    game = Arena([boat("1722")], ships)
    assert found(game.play(surface="Fury: search off")) == ["echo"]
    game = Arena([boat("1722")], ships)
    assert found(game.play()) == ["U-1 (Type VIIC)"]


@pytest.mark.parametrize(("date", "detail"), [("1944-05-01", ""), ("1944-06-01", "depth 3")])
def test_8_24_only_late_sonar_finds_depth(date, detail):
    game = Arena([boat("1718", depth=3)], [escort("1723")], date=date).play()
    assert game.held(SURFACE)[0].last.detail == detail


def test_7_16_an_escort_s_own_charges_deafen_her():
    game = Arena([boat("1718")], [escort("1724", speed=2)])
    assert found(game.play(surface="pattern 2 depth 1 at point 2")) == []
    assert found(game.play()) == ["U-1 (Type VIIC)"]


def erratic(place, facing="E", **how):
    return Arena([boat(place, facing)], [escort("1725", speed=1)], erratic=True, **how)


def test_8_25_a_false_contact_and_a_boat_look_exactly_alike():
    false = erratic("0505").play("false contacts at 1420", "search port")
    echo = false.unit("Echo 1")
    facing = false.where("Echo 1").split()[1]
    space = false.match.space
    astern = space.describe(space.offset(echo.point, echo.course_deg + 180, 1))[4:]
    real = erratic(astern, facing).play("false contacts never", "search port")
    assert false.where("Echo 1") == real.where("U-1") == f"1420 {facing}"
    assert false.view(SURFACE) == real.view(SURFACE)
    false.play("false contacts never\nmove Echo 1 P60 speed 2")
    real.play("speed 2, P60")
    assert [contact.track for contact in real.held(SURFACE)] == ["T1"]
    assert false.view(SURFACE) == real.view(SURFACE)


def test_8_25_false_contacts_need_bad_water_and_vanish_when_not_held():
    assert found(Arena([boat()], [escort("1725", speed=1)]).play()) == []
    game = erratic("0505").play()
    assert found(game) == ["echo"]
    assert "Echo 1" in game.said(SUB)
    assert game.play(surface="search off").match.view(game.state, TRUTH).unit("Echo 1") is None


def test_8_25_a_false_contact_is_exposed_by_a_firm_return():
    game = Arena([boat()], [escort("1727", "E", 3), escort("1322", "E", 1, "Fury")])
    game.order(SURFACE, "Hero: search port\nFury: search off, pattern 2 depth 1 at point 1")
    game.order(SURFACE, "Hero: speed 2")
    assert found(game.play("false contacts at 1622")) == ["echo"]
    assert "proves false" in game.play("move Echo 1 P60 speed 1", "Hero: speed 1").said(SURFACE)


@pytest.mark.parametrize(
    ("date", "speed", "detail"),
    [
        ("1915-06-01", 0, []),
        ("1916-06-01", 0, ["port sector"]),
        ("1916-06-01", 1, []),
        ("1918-06-01", 2, ["port sector, medium range"]),
        ("1918-06-01", 3, []),
    ],
)
def test_8_26_hydrophones(date, speed, detail):
    game = Arena([boat("1023", kind="Type U")], [escort("1723", speed=speed)], date=date).play()
    assert [contact.last.detail for contact in game.held(SURFACE)] == detail
    assert all(contact.point is None for contact in game.view(SURFACE).contacts)
    assert "contact to the enemy" not in game.said(SUB)


def test_8_26_a_boat_on_the_bottom_is_silent():
    game = Arena([boat("1523", speed=0)], [escort("1723")], date="1918-06-01", bottom=1).play()
    assert found(game) == []
