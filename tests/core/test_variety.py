"""Choices, starts, estimates and terms, on the manual's example and the shipped scenarios."""

import json
import re
from collections import Counter
from pathlib import Path

import pytest

from bot.referee.worker.packed import match_from
from game.core import registry
from game.core.authoring.checking import check
from game.core.campaign import builtin
from game.core.campaign.runner import CampaignRunner
from game.core.campaign.setup import CampaignSetup
from game.core.common.dice import Dice
from game.core.errors import Refusal
from game.core.geo import land, sphere
from game.core.match import Match, Setup
from game.core.variety.choices import weighted
from renders.briefing import write_briefing
from storage.packing import pack
from tools import variety

DOCS = Path(__file__).parents[2] / "docs"
PRINTED, VARIETY = (
    re.search(r"```toml\n(.*?)```", (DOCS / page).read_text("utf-8"), re.S)[1]
    for page in ("authoring.md", "variety.md")
)
VARIED = list(variety.setups())


def example(old="", new=""):
    assert old in VARIETY
    return (PRINTED + VARIETY.replace(old, new)).encode()


def games(scenario, count, **options):
    setup = Setup.of(scenario, "", options=options)
    rules = Match(setup)
    return [rules.for_game(setup.model_copy(update={"seed": str(n)})) for n in range(count)]


def deployed(match):
    world = match.deploy(Dice(match.setup.seed))
    return {u.name: u for side in match.scenario.sides for u in match.engine.units(world, side)}


@pytest.fixture(scope="module")
def night_runs():
    return [deployed(one) for one in games(registry.read_scenario(example(), "n.toml"), 300)]


@pytest.mark.slow
def test_alternatives_change_add_and_are_drawn_by_weight(night_runs):
    flotillas = Counter((units["Hornet"].description, "Gnat" in units) for units in night_runs)
    assert len(flotillas) == 3 and min(flotillas.values()) > 75
    southern = [units["Wasp"] for units in night_runs if units["Wasp"].point[1] < 33.5]
    assert {boat.course_deg for boat in southern} == {310}
    picks = [weighted([2, 1], Dice(str(seed)), "area") for seed in range(3000)]
    assert sum(picks) == pytest.approx(1000, abs=80)


def test_a_seed_draws_what_it_always_has():
    """A stored game draws again whenever it is opened."""
    drawn = games(registry.read_scenario(example(), "n.toml"), 12)
    assert (
        "".join(str(len(one.scenario.setup["sides"]["red"]["units"])) for one in drawn)
        == "223223223222"
    )


@pytest.mark.slow
def test_the_truth_fills_the_area_evenly_and_keeps_formation(night_runs):
    spots = [sphere.flatten((23.7, 34.0), units["Gannet"].point) for units in night_runs]
    assert max(east**2 + north**2 for east, north in spots) <= 20.01**2
    eighths = Counter((e > 0, n > 0, e**2 + n**2 > 20**2 / 2) for e, n in spots)
    assert len(eighths) == 8 and min(eighths.values()) > 22
    gaps = [sphere.distance_nm(one["Wasp"].point, one["Hornet"].point) for one in night_runs]
    assert gaps == pytest.approx([12] * len(gaps), abs=0.1)


@pytest.mark.slow
def test_a_start_is_never_across_an_isthmus():
    text = example("at = [23.7, 34.0], radius = 20", "at = [22.75, 38.1], radius = 25")
    points = [deployed(one)["Gannet"].point for one in games(registry.read_scenario(text, "n"), 25)]
    saronic = [(lon, lat) for lon, lat in points if lon > 23 and lat < 37.92]
    assert not saronic and not any(map(land.is_land, points))


def test_a_unit_can_be_absent():
    text = example('class = "Nanuchka"', "absent = true")
    matches = games(registry.read_scenario(text, "n.toml"), 12)
    assert {"Hornet" in deployed(one) for one in matches} == {True, False}
    boats = next(e for e in matches[0].start().views["blue"].estimates if e.side == "red")
    assert [(one.unit_class, one.least, one.most) for one in boats.strengths] == [("Osa II", 1, 3)]


def test_the_briefing_is_honest_and_vague():
    text = write_briefing(games(registry.read_scenario(example(), "n"), 1)[0].start().views["blue"])
    assert "1 to 3 Osa II and perhaps 1 Nanuchka; within 25 nm of 34°06'N 025°18'E or" in text
    assert "Victory (1 point): at least 2 units of Raiders are lost." in text
    assert "Gnat" not in text


def test_a_file_with_no_variety_tells_nothing_of_the_enemy():
    named = PRINTED.replace("at_least = 2", 'units = ["Wasp"], at_least = 1')
    view = games(registry.read_scenario(named.encode(), "n"), 1)[0].start().views["blue"]
    assert not view.estimates and [terms.side for terms in view.terms] == ["blue"]
    assert "Wasp" not in view.model_dump_json()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"Nanuchka"', '"Nanuchko"', "“flotilla”, alternative 2.*Did you mean Nanuchka"),
        ("sea_state = 4", "sea_state = 40", "“weather”, alternative 2.*sea_state"),
        ('["Gannet"]', '["Ganet"]', "Frigate.*Did you mean Gannet"),
        ('["Gannet"]', '["Talon"]', "takes its place from another unit"),
        ("[24.9, 33.1]", "[24.9, 35.2]", "Missile boats.*on land"),
        ('side = "red"', 'side = "reds"', "no side “reds”"),
        ('name = "weather"', 'name = "flotilla"', "two choices"),
        ("sides.red.briefing", "sides.red.orders", "Gnat joins"),
        ('name = "Hornet", class = "Nanuchka"', 'name = "Bee", absent = true', "no “Bee”"),
    ],
)
def test_a_mistake_in_any_alternative_is_named(old, new, cause):
    with pytest.raises(Refusal, match=f"(?s){cause}"):
        check([("night.toml", example(old, new))])


def test_games_that_share_their_rules_keep_their_own_draws():
    setups = [Setup.of(registry.scenario("sbg/missile-duel"), str(seed)) for seed in range(6)]
    shared = pack(setups[0].scenario.model_dump_json()), pack(json.dumps(setups[0].tables))
    for setup in setups:
        own = pack(setup.model_dump_json(exclude={"scenario", "tables"}))
        assert match_from(own, *shared).start().state == Match(setup).start().state


def test_every_scenario_but_the_tutorial_varies_or_tells():
    for scenario in registry.scenarios():
        if scenario.ruleset != "toy":
            assert (scenario.variety is None) == scenario.tutorial
        if scenario.ruleset != "toy" and not scenario.secret_forces:
            drawn = scenario.variety and scenario.variety.starts and scenario.variety.choices
            assert bool(drawn) == (scenario.ruleset != "upscope" and not scenario.tutorial)


@pytest.mark.slow
@pytest.mark.parametrize("setup", VARIED, ids=lambda setup: setup.scenario.id)
def test_as_printed_is_the_file_without_its_variety(setup):
    bare = setup.scenario.model_copy(update={"variety": None})
    (printed,), (plain,) = games(setup.scenario, 1, **{"as-printed": True}), games(bare, 1)
    assert printed.deploy(Dice("1")) == plain.deploy(Dice("1"))
    assert set(deployed(plain)) <= set(deployed(games(setup.scenario, 1)[0]))


@pytest.mark.slow
@pytest.mark.parametrize("setup", VARIED, ids=lambda setup: setup.scenario.id)
def test_forces_move_by_a_fifth_and_start_afloat(setup):
    Match(setup).check_variety()
    found = variety.measure(setup, 30)
    shifts = sorted(found.shifts.values()) or [1]
    assert shifts[len(shifts) // 2] >= 0.2 and found.aground == 0


@pytest.mark.parametrize(
    ("scenario_id", "watcher", "hidden"),
    [
        ("harpoon/barents-duel", "blue", ("second boat", "Soviet route")),
        ("harpoon/western-approaches", "blue", ("patrol line", "Soviet orders")),
        ("sbg/south-georgia", "blue", ("landing",)),
        ("swwas/coral-sea", "allies", ("Japanese forces", "Japanese orders")),
        ("toaw/coral-sea", "blue", ("Japanese ships", "Japanese orders")),
    ],
)
def test_the_enemy_s_draws_do_not_reach_a_view(scenario_id, watcher, hidden):
    scenario, seen, truths = registry.scenario(scenario_id), set(), set()
    for number in range(3):
        choices = list(scenario.variety.choices)
        for choice in (one for one in scenario.variety.choices if one.name in hidden):
            forced = [
                one.model_copy(update={"weight": float(n == number % len(choice.one_of))})
                for n, one in enumerate(choice.one_of)
            ]
            choices[choices.index(choice)] = choice.model_copy(update={"one_of": forced})
        twin = scenario.variety.model_copy(update={"choices": choices})
        start = games(scenario.model_copy(update={"variety": twin}), 1)[0].start()
        seen.add(start.views[watcher].model_dump_json() + start.public.model_dump_json())
        truths.add(start.truth.model_dump_json())
    assert len(seen) == 1 and len(truths) > 1


@pytest.mark.parametrize("name", ["harpoon/gulf-escort", "toaw/ironbottom-sound"])
def test_a_campaign_s_estimate_says_nothing_of_the_allotment(name):
    runner = CampaignRunner(CampaignSetup.of(builtin.campaign(name), "1"))
    battle = runner.campaign.battles[0]
    few, many = (Match(runner.rehearsal(battle, everyone=e)).start() for e in (False, True))
    assert len(few.truth.units) < len(many.truth.units)
    for side, view in few.views.items():
        assert view.estimates == many.views[side].estimates
        assert view.terms == many.views[side].terms and any(e.chosen for e in view.estimates)


def test_up_scope_tells_its_printed_forces_but_not_where_a_boat_is():
    view = games(registry.scenario("upscope/ambush"), 1)[0].start().views["surface"]
    assert "3 Type U improved; each in a hex ending 28 to 38." in write_briefing(view)


def test_an_up_scope_start_is_drawn_in_hexes():
    start = '{ side = "surface", label = "Ships", areas = [{ at = "1710", radius = 3 }] }'
    text = f"{registry.source_of('upscope/ambush')}starts = [{start}]"
    cells = set()
    for match in games(registry.read_scenario(text.encode(), "a.toml"), 20):
        units = deployed(match)
        cells.add(match.space.describe(units["Falmouth"].point))
        assert match.space.distance(units["Falmouth"].point, units["Pelican"].point) == 4
    assert len(cells) > 10


def test_the_allies_are_told_of_the_convoy_lanes():
    view = games(registry.scenario("swwas/bismarck"), 1)[0].start().views["allies"]
    lanes = "20 points for each battleship or heavy cruiser that comes within 4 zones of Convoy"
    assert lanes in write_briefing(view)


def test_a_campaign_can_be_played_as_printed():
    campaign = builtin.campaign("toaw/ironbottom-sound").as_printed()
    setup = CampaignRunner(CampaignSetup.of(campaign, "1")).rehearsal(campaign.battles[0])
    matches = [Match(setup.model_copy(update={"seed": seed})) for seed in "123"]
    assert len({deployed(match)["Convoy"].point for match in matches}) == 1
    assert not setup.scenario.ends_when_settled


@pytest.mark.slow
def test_a_report_of_the_enemy_is_not_centred_on_him():
    errors = set()
    for match in games(registry.scenario("toaw/denmark-strait"), 12):
        start = match.start()
        fix, truth = start.views["blue"].contacts[0].fix, start.truth.unit("Bismarck")
        errors.add(match.space.distance(fix.point, truth.point))
        assert match.space.distance(fix.point, truth.point) <= (fix.radius or 0)
    assert len(errors) > 2 and max(errors) >= 5
