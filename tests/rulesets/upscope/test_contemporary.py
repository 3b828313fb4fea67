import pytest

from tests.playing import Table
from tests.rulesets.upscope.arena import SUB, SURFACE, Arena, vessel


def duel(place="1718", ship="Virginia", flies=False, **how):
    ships = [vessel("Texas", ship, "1723", aircraft=flies)]
    return Arena([vessel("K-43", "Charlie", place)], ships, "1982-06-01", modern=True, **how)


def test_6_36_vessels_move_freely_and_stop_without_orders():
    game = duel().play("speed 2, goto 1518, 1515")
    assert game.where("K-43")[:4] == "1518"
    assert game.play(turns=3).where("K-43")[:4] == "1515"
    assert game.where("Texas")[:4] == "1723"
    assert "not an order of the contemporary game" in game.refusal(SUB, "depth 2")


@pytest.mark.parametrize(
    ("place", "sub", "surface", "found"),
    [
        ("1711", "", "search active", True),
        ("1710", "", "search active", False),
        ("1718", "", "search passive", False),
        ("1718", "speed 1, course E", "search passive", True),
        ("1712", "speed 1, course E", "search passive", False),
        ("1702", "search active", "search passive", True),
        ("1718", "speed 1, course E", "search passive, speed 1, course E", False),
    ],
)
def test_8_14_searches(place, sub, surface, found):
    assert bool(duel(place).play(sub, surface).held(SURFACE)) == found


def test_8_14_a_towed_array_is_not_hurt_by_speed():
    game = duel(ship="Knox").play("speed 1, course E", "search passive, speed 3, course E")
    assert game.held(SURFACE)[0].last.sensor == "passive sonar"


@pytest.mark.parametrize(("die", "damage"), [(3, 0), (4, 1)])
def test_7_65_high_dice_hit(dice, die, damage):
    dice(hit=[die])
    game = duel("1720").play().play(surface="fire MK 46 at T1")
    assert game.facts("K-43")["damage"] == damage


def test_7_62_only_weapons_in_range_fire_and_only_at_one_s_own_contact():
    assert duel().play().receipt(SURFACE, "fire at T1") == "fire Asroc at T1"
    assert "reaches 6 hexes, not 10" in duel("1713").play().refusal(SURFACE, "fire Asroc at T1")
    ships = [vessel("Texas", "Virginia", "1723"), vessel("Knox", "Knox", "1721")]
    game = Arena([vessel("K-43", "Charlie", "1718")], ships, "1982-06-01", modern=True)
    game.play(surface="Knox: search off")
    assert "did not detect T1 herself" in game.refusal(SURFACE, "Knox: fire at T1")


def test_7_64_resupply(dice):
    dice(hit=[1], resupply=[1, 3, 2, 2])
    game = duel("1720").play()
    said = []
    for _ in range(5):
        said.append(game.play(surface="fire MK 46 at T1").said(SURFACE))
        game.play()
    # The second shot leaves the rating at 2, where the book's example starts.
    assert ["not ready" in text for text in said] == [False, False, True, False, True]
    assert "MK 46 resupply 1" in game.unit("Texas").status


def test_7_66_a_carrier_sinks_on_the_third_hit_and_her_aircraft_with_her(dice):
    dice(hit=[6], resupply=[1])
    game = duel("1721", "Nimitz", flies=True).play("search active")
    left = []
    for _ in range(3):
        left.append(3 - game.play("fire SSN-7 at T1").facts("Texas")["damage"])
        game.play(turns=bool(left[-1]))
    assert left == [2, 1, 0]
    assert game.unit("Viking 1").state == "lost"
    assert "1721" not in " ".join(game.told(SURFACE))


def test_9_12_a_helicopter_flies_dips_fires_once_and_lands(dice):
    dice(hit=[1])
    game, helo = duel("1705", flies=True), "Seasprite 1"
    game.play(surface=f"Texas: search off\n{helo}: goto 1708")
    assert (game.where(helo), game.held(SURFACE)) == ("1708", [])
    assert game.play().held(SURFACE)[0].last.observer == helo
    game.play(surface=f"{helo}: fire at T1").play()
    assert "no MK 46 left" in game.refusal(SURFACE, f"{helo}: fire at T1")
    assert game.play(surface=f"{helo}: land", turns=2).unit(helo).state == "aboard"
    assert "cannot fly again" in game.refusal(SURFACE, f"{helo}: launch")
    assert "Seasprite" not in game.view(SUB).model_dump_json()


def test_9_12_a_ship_launches_one_aircraft_a_turn():
    game = duel(ship="Spruance", flies=True)
    game.order(SURFACE, "Seasprite 1, Seasprite 2: launch")
    flying = [sum(u.state == "active" for u in game.play().view(SURFACE).units) for _ in range(2)]
    assert flying == [2, 3]


@pytest.mark.slow
def test_10_71_nobody_fires_before_the_order_comes():
    first_turns = set()
    for seed in range(12):
        game = Table("upscope/cleveland", str(seed))
        game.order(SURFACE, "Radford: deploy 1731")
        game.advance(2)
        assert "no leave" in game.refusal(SUB, "fire at T1")
        assert "Nobody may leave" in game.refusal(SUB, "leave")
        while not game.told(SURFACE, "signal"):
            assert "no leave" in game.refusal(SURFACE, "Radford: fire at T1")
            game.advance()
        assert not game.told(SUB, "signal")
        first_turns.add(game.state.world["turn"])
    assert len(first_turns) > 2
    assert max(first_turns) <= 6


def test_10_72_the_orion_comes_and_goes():
    game = Table("upscope/denmark-strait")
    states = [game.advance(n).truth.unit("Orion").state for n in (10, 1, 7, 1)]
    assert states == ["waiting", "active", "active", "withdrawn"]
