import pytest

from tests.rulesets.upscope.arena import SUB, SURFACE, Arena, boat, escort, freighter


@pytest.mark.parametrize(
    ("depth", "order", "damage"), [(0, "", 4), (0, "dive", 0), (1, "surface", 4)]
)
def test_7_32_a_boat_is_a_target_if_it_is_up_this_turn(dice, depth, order, damage):
    dice(gun=[2], damage=[3])
    game = Arena([boat("1715", depth=depth)], [escort("1723")]).play(order)
    assert game.facts("U-1")["damage"] == damage


def test_7_32_gunfire_is_simultaneous_and_a_boat_is_seen_to_sink(dice):
    dice(gun=[1], damage=[1])
    game = Arena([boat("1715", depth=0)], [escort("1723")]).play("guns on T1")
    assert (game.unit("U-1").state, game.facts("Hero")["damage"]) == ("lost", 3)
    assert "T1, U-1, sinks." in game.said(SURFACE)
    assert game.view(SURFACE).contacts[0].last.destroyed


def test_7_32_guns_can_be_held():
    game = Arena([boat("1715", depth=0)], [escort("1723")]).play(surface="guns hold")
    assert "guns" not in game.said(SURFACE) + game.said(SUB)


def test_7_32_starshell_lights_a_target_for_another_ship(dice):
    dice(gun=[2], damage=[6])
    ships = [escort("1723"), escort("2023", name="Fury")]
    game = Arena([boat("1715", depth=0)], ships, night_from=1)
    assert "fires her guns" not in game.play().said(SURFACE)
    game.play(surface="Hero: starshell 1714")
    assert game.said(SURFACE).count("fires her guns") == 1
    assert game.facts("U-1")["damage"] == 1


def test_7_42_ramming_hurts_both(dice):
    dice(damage=[1])
    game = Arena([boat("1723", speed=2, depth=0)], [escort("1725", speed=4)])
    game.play(surface="guns hold, ram T1")
    assert (game.unit("U-1").state, game.facts("Hero")["damage"]) == ("lost", 2)


def test_7_42_friends_collide_too(dice):
    dice(damage=[4])
    game = Arena([boat()], [freighter("1723"), escort("1720")]).play()
    assert (game.facts("Hero")["damage"], game.facts("Clan")["damage"]) == (6, 0)


def test_7_51_a_capital_ship_leaves_a_die_of_survivors(dice):
    dice(torpedo=[1], damage=[1], survivors=[4])
    game = Arena([boat("2123", "NE")], [freighter(kind="Light cruiser"), escort()])
    assert "4 groups" in game.play("fire 2 bow speed 5 narrow").said(SURFACE)


@pytest.mark.parametrize(
    ("scene", "place", "sensor"),
    [
        ({}, "1705", "lookout"),
        ({"sea": "heavy", "date": "1940-01-01"}, "1725", "lookout"),
        ({"sea": "heavy", "date": "1940-01-01"}, "1724", None),
        ({"night_from": 1, "date": "1941-06-01"}, "1741", "lookout"),
        ({"night_from": 1, "date": "1941-06-01"}, "1735", "radar"),
        ({"night_from": 1, "date": "1941-06-01"}, "1734", None),
    ],
)
def test_8_3_ranges(scene, place, sensor):
    game = Arena([boat(place, depth=0)], [escort("1745")], **scene)
    assert [contact.last.sensor for contact in game.held(SURFACE)] == [sensor] * bool(sensor)


def test_ships_are_hidden_from_a_deep_boat_unless_the_surface_is_open():
    def sensors(**how):
        game = Arena([boat("1723", depth=2)], [freighter("1730"), escort("0101")], **how).play()
        return sorted((c.last.sensor, c.last.detail) for c in game.held(SUB))

    assert sensors() == [("hydrophones", "stern sector, short range")]
    assert sensors(options={"open-surface": True}) == [
        ("open surface", f"speed {n}") for n in (0, 3)
    ]
