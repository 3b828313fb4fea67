"""The book's worked examples, with continuous random draws, and the house formulas' own."""

from dataclasses import replace
from statistics import mean, stdev

import pytest
from pytest import approx

from game.core import registry
from game.core.common.dice import Dice
from game.rulesets.toaw import RULESET, formulas
from game.rulesets.toaw.book import ShipClass
from game.rulesets.toaw.formulas import ratings
from tests.rulesets.toaw.sea import BOOK, OAHU, Battle, unit

HOOD = replace(formulas.ship_hull(BOOK, BOOK.ships["Hood"]), critical_scalar=30)
MOORED = formulas.ship_hull(BOOK, BOOK.ships["Arizona"], in_port=True, moored=True)
# The plane, how many, proficiency; planes attacking, penetration %, damage each, hit % at sea.
PEARL = [
    ("Zero", 27, 86, 3.348, 9.74, 1.11, 3.17),
    ("Val", 18, 90, 2.28, 20.29, 2.31, 100),
    ("Kate with bombs", 27, 85, 3.33, 20.29, 2.31, 6.35),
    ("Kate with torpedo", 18, 95, 2.34, 67.23, 8.70, 95.24),
    ("Kate with shell", 18, 95, 2.34, 61.5, 7.41, 6.35),
]
# The ship, proficiency; shots, the two checks, hits, penetration %, penetrations, damage each.
STRAIT = [
    ("Prinz Eugen", 85, 22.32, 88.54, 63.84, 12.62, 12.45, 1.57, 0.871),
    ("Bismarck", 90, 12.97, 93.75, 71.12, 8.646, 69.375, 6.00, 5.714),
]


def printed(value):
    return approx(value, abs=0.0051)


def hit_chance(shot, hull):
    return formulas.first_check(shot, hull) * formulas.second_check(shot, hull)


@pytest.mark.parametrize("case", STRAIT, ids=lambda case: case[0])
def test_gunfire_on_hood(case):
    name, skill, shots, first, second, hits, through, penetrations, each = case
    ship = BOOK.ships[name]
    fired = formulas.shots(BOOK, ship, 1, formulas.morale(skill, 100, 100), 100)
    shot = formulas.gun_shot(BOOK, ship, skill, 12.5, 1)
    assert fired == printed(shots)
    assert 100 * formulas.first_check(shot, HOOD) == printed(first)
    assert 100 * formulas.second_check(shot, HOOD) == printed(second)
    assert fired * hit_chance(shot, HOOD) == printed(hits)
    assert 100 * formulas.penetration_chance(shot, HOOD) == printed(through)
    assert hits * formulas.penetration_chance(shot, HOOD) == printed(penetrations)
    assert formulas.mean_damage(BOOK, shot, HOOD) == approx(each, abs=0.001)


def test_bismarck_s_chance_of_finding_hood_s_magazine():
    shot = formulas.gun_shot(BOOK, BOOK.ships["Bismarck"], 90, 12.5, 1)
    assert 100 * formulas.critical_chance(BOOK, shot, HOOD) == printed(10.97)


def test_the_gunnery_curves_at_30_km():
    chances = [100 * formulas.gun_chance(BOOK, a, 30, 1) for a in (100_000, 130, 50, 30, 10)]
    assert chances == printed([35.70, 27.03, 19.46, 14.93, 6.90])


@pytest.mark.parametrize("case", PEARL, ids=lambda case: case[0])
def test_planes_on_arizona(case):
    name, planes, skill, attacking, through, each, at_sea = case
    shot = formulas.plane_shot(BOOK, BOOK.planes[name], skill, 1)
    spirit = formulas.morale(skill, 100, 100)
    assert formulas.attacking_planes(planes, spirit, 75) == printed(attacking)
    assert hit_chance(shot, MOORED) == 1
    assert 100 * formulas.penetration_chance(shot, MOORED) == printed(through)
    assert formulas.mean_damage(BOOK, shot, MOORED) == printed(each)
    under_way = formulas.ship_hull(BOOK, BOOK.ships["Arizona"])
    assert 100 * hit_chance(shot, under_way) == printed(at_sea)


def test_one_shot_draw_by_draw():
    rolls = [0.5, 0.5, 0.5, 0.75, 0.5, 0.75, 0.6, 0.5]
    shot = formulas.gun_shot(BOOK, BOOK.ships["Bismarck"], 90, 12.5, 1)
    hit = formulas.resolve_shot(BOOK, shot, HOOD, 0, lambda: rolls.pop(0))
    assert (hit.damage, hit.penetrated, hit.critical) == (approx(11.286, abs=1e-3), True, False)
    assert rolls == []


def test_superficial_damage_stops_at_the_flag_s_limit():
    shot = formulas.Shot(shell_kg=25, skill=1000, gun_chance=1)
    for name, limit in (("Battleship", 5), ("Heavy cruiser", 10), ("Carrier", 15)):
        hull = formulas.ship_hull(BOOK, BOOK.ships[name])
        hits = [formulas.resolve_shot(BOOK, shot, hull, d, lambda: 0.5) for d in (limit - 1, limit)]
        assert [hit.damage for hit in hits] == [1, 0]


def test_ratings_come_from_the_defence_factor_unless_stated():
    ship = ShipClass(source="test", flag="heavy", defence=1000, knots=25)
    hull = formulas.ship_hull(BOOK, ship, damage=20, in_port=True)
    assert (hull.durability, hull.armour, hull.agility) == approx((159.445, 334.704, 30))
    assert formulas.embarked_hull(BOOK) == formulas.Hull(25, 0, 18, 20)


def test_visibility_and_shock():
    assert formulas.visibility(BOOK, "mixed", "clear", "overcast") == approx(0.66 * 0.665)
    assert formulas.gun_chance(BOOK, 100, 0, 0.25) == 0.5
    shot = formulas.plane_shot(BOOK, BOOK.planes["Val"], 48, 0.4)
    assert hit_chance(shot, replace(HOOD, shock=2)) == approx(0.25 * 0.25)


def test_target_priorities_in_a_mixed_hex():
    group = [
        unit("Carrier", at="1010"),
        *(unit(name, with_="Carrier") for name in ("Battleship", "Heavy cruiser", "Light cruiser")),
        unit("Destroyer", with_="Carrier", count=4, icon="task force"),
        unit("Transports", with_="Carrier", weight=250),
    ]
    engine = Battle(group, [unit("Hood", at="3030")]).match.engine
    values = [ratings.priority(BOOK, piece) for piece in engine.deploy(Dice("")).active("blue")]
    assert [100 * value / 2000 for value in values] == [75, 7.5, 2.5, 2.5, 7.5, 5]


def test_air_search_radius():
    assert [formulas.search_km(BOOK, 24 * 0.75, km) for km in (200, 100)] == [150, 100]
    hexes = formulas.search_km(BOOK, 24, 600) / 50
    assert hexes == approx(3.464, abs=1e-3)
    assert [formulas.chance_rounded(hexes, drawn) for drawn in (0.4, 0.5)] == [4, 3]
    assert formulas.search_chance(BOOK, "hazy", "overcast") == approx(0.85 * 0.7)


@pytest.mark.parametrize(
    ("light", "radar", "hexes"),
    [
        ("night", False, [5, 3, 2, 1, 1, 1, 1]),
        ("day", False, [11, 6, 3, 2, 2, 2, 1]),
        ("night", True, [21, 11, 6, 4, 3, 3, 2]),
    ],
)
def test_spotting_radius_at_each_scale(light, radar, hexes):
    scales = (2.5, 5, 10, 15, 20, 25, 50)
    assert [formulas.lookout_hexes(BOOK, km, light, "clear", radar) for km in scales] == hexes


def test_weekly_repairs():
    names = ("Carrier", "Battleship", "Heavy cruiser", "Light cruiser", "Destroyer")
    in_port, at_sea = (
        [formulas.repair_points(BOOK, BOOK.ships[name], 168, port) for name in names]
        for port in (True, False)
    )
    assert in_port == printed([5.00, 1.05, 3.06, 5.00, 14.15])
    assert [10 * points for points in at_sea] == approx(in_port)


def test_interdiction_chances():
    assert formulas.surface_interdiction(150, 150) == 1
    assert formulas.surface_interdiction(10, 1000) == 0.01
    assert formulas.air_interdiction(150, 300, 20, 8) == 0.25


def test_house_movement_fighters_and_flak():
    assert [formulas.hexes_steamed(kt, 6, 25) for kt in (30, 18)] == printed([13.33, 8.00])
    assert 100 * formulas.stopped_chance(BOOK, 90, 45, 36) == printed(26.32)
    assert 100 * formulas.flak_chance(BOOK, 220) == printed(18.03)


def agrees(samples, expected):
    """Within four standard errors."""
    return abs(mean(samples) - expected) <= 4 * stdev(samples) / len(samples) ** 0.5 + 0.005


def volleys(shot, hull, due, count):
    draw = formulas.draws(Dice("monte carlo"), "volley")
    for _ in range(count):
        shots = range(formulas.chance_rounded(due, draw()))
        fallen = (formulas.resolve_shot(BOOK, shot, hull, 50, draw) for _ in shots)
        yield [hit for hit in fallen if hit]


@pytest.mark.slow
@pytest.mark.parametrize("case", STRAIT, ids=lambda case: case[0])
def test_monte_carlo_gunfire_on_hood(case):
    name, skill, shots, _, _, hits, _, penetrations, each = case
    shot = formulas.gun_shot(BOOK, BOOK.ships[name], skill, 12.5, 1)
    runs = list(volleys(shot, HOOD, shots, 1000))
    through = [hit for run in runs for hit in run if hit.penetrated]
    assert agrees([len(run) for run in runs], hits)
    assert agrees([sum(hit.penetrated for hit in run) for run in runs], penetrations)
    assert agrees([hit.damage for hit in through if not hit.critical], each)
    if name == "Bismarck":
        assert agrees([sum(hit.critical for hit in run) for run in runs], 0.658)
        assert agrees([sum(hit.damage for hit in run) for run in runs], 34.28 + 32.91)


@pytest.mark.slow
@pytest.mark.parametrize("case", PEARL, ids=lambda case: case[0])
def test_monte_carlo_planes_on_arizona(case):
    name, _, skill, attacking, through, each, _ = case
    runs = list(
        volleys(formulas.plane_shot(BOOK, BOOK.planes[name], skill, 1), MOORED, attacking, 2000)
    )
    hits = [hit for run in runs for hit in run]
    assert agrees([len(run) for run in runs], attacking)
    assert agrees([float(hit.penetrated) for hit in hits], through / 100)
    assert agrees([hit.damage for hit in hits if hit.penetrated and not hit.critical], each)


def first_round(blue, red, order, games, **how):
    """The hits that Red reports after one round, in so many seeded games."""
    for seed in range(games):
        battle = Battle(blue, red, seed=str(seed), **how)
        battle.order("red", order)
        result = next(e for e in battle.rounds().views["red"].events if e.kind == "result")
        yield int(result.workings.roll.split()[0])


@pytest.mark.slow
def test_monte_carlo_of_both_examples_from_typed_orders():
    # Prinz Eugen hardly slows Hood, so the target stays as the example has it.
    eugen = [unit("Prinz Eugen", at="1016", proficiency=85)]
    hits = first_round([unit("Hood", at="1010")], eugen, "engage T1", 80, hex_km=2.5)
    assert agrees(list(hits), 12.62)
    arizona = [unit("Arizona", at="Pearl Harbor", moored=True, surprised_rounds=1)]
    kates = unit("Kates", "Kate with torpedo", count=18, base="Carrier", proficiency=95)
    red, order = [unit("Carrier", at="2010"), kates], "Kates: raid Pearl Harbor"
    assert agrees(list(first_round(arizona, red, order, 40, chart=OAHU, divider=75)), 2.34)


def calculated(name, **changes):
    calculator = next(one for one in RULESET.calculators if one.name == name)
    given = {parameter.name: parameter.default for parameter in calculator.parameters} | changes
    return {step.label: step.value for step in calculator.work(registry.tables("toaw"), given)}


def test_the_calculators_work_the_examples():
    guns = calculated("gunnery", critical_scalar=30)
    assert (guns["Shots"], guns["Hits"], guns["Penetrations"]) == ("12.97", "8.646", "6")
    assert guns["Damage to expect"] == "about 72.2 points"
    assert calculated("strike", berth="moored")["Chance to penetrate"] == "67.23%"
    assert calculated("search", hex_km=50)["Sees out to"] == "3 hexes, with 46.41% for one more"
    assert calculated("lookout", hex_km=2.5)["Sees out to"] == "11 hexes"
    assert calculated("repair")["Points a week"] == "3.06"
