"""What a generated battle holds, and what it leaves to the game's seed."""

from datetime import datetime
from functools import cache

import pytest

from game.core import registry
from game.core.authoring.checking import check
from game.core.generator import forces
from game.core.generator.battle import generate
from game.core.generator.conditions import daylight_hours
from game.core.generator.draws import Draws
from game.core.generator.opponents import encounter, quarrels
from game.core.generator.reading import read_area
from game.core.generator.request import Mission, Request, Size
from game.core.geo import gazetteer, land
from game.core.geo.sphere import distance_nm
from game.core.lookup.navies import navies, within
from game.core.match import Match, Setup, TurnInputs

MISSIONS = [(rules, one) for rules, writer in registry.writers().items() for one in writer.odds]


@cache
def aegean(mission=Mission.CONVOY, seed="1"):
    return generate(Request("Aegean", 1987, Size.SMALL, mission, "Greece, Turkey"), seed)


def started(battle, seed):
    return Match(Setup.of(battle.scenario, seed)).start()


def writer(year, rules="harpoon"):
    return registry.writers()[rules](registry.tables(rules), year)


@pytest.mark.slow
def test_a_seed_writes_one_file_and_the_default_rules_are_harpoon():
    assert aegean().text == aegean.__wrapped__().text != aegean(seed="2").text
    assert aegean().scenario.id == "harpoon/aegean-sea-1987"


@pytest.mark.slow
@pytest.mark.parametrize(("rules", "mission"), MISSIONS)
def test_every_mission_checks_and_its_briefing_s_order_is_taken(rules, mission):
    battle = generate(Request("Norwegian Sea", 1986, Size.SMALL, mission, ruleset=rules), "1")
    check([("battle.toml", battle.text.encode())])
    match, runner = Match(Setup.of(battle.scenario, "1")), battle.scenario.playable[0]
    order = battle.scenario.sides[runner].briefing.split("`")[1]
    sheet = match.read_orders(match.start().views[runner], order)
    assert [one.commands[0].verb for one in sheet.orders] == ["goto"]


def test_forces_and_starts_come_from_the_game_s_seed_and_the_enemy_is_told_the_range():
    games = [started(aegean(), str(seed)) for seed in range(5)]
    hunter = aegean().scenario.playable[1]
    own = [game.views[hunter].units for game in games]
    assert len({tuple(unit.name for unit in units) for units in own}) > 1
    assert len({units[0].point for units in own}) == 5
    assert all(game.views[hunter].estimates == games[0].views[hunter].estimates for game in games)


def test_a_convoy_is_bound_for_a_real_port_of_its_own():
    scenario = aegean().scenario
    goal = scenario.setup["sides"][scenario.playable[0]]["objective"]
    ports = gazetteer.sites_near(tuple(goal["at"]), 20, gazetteer.Kind.PORT)
    [port] = [one for one in ports if one.name.startswith(goal["label"])]
    assert (
        port.country == {"Greece": "GR", "Turkey": "TR"}[scenario.sides[scenario.playable[0]].name]
    )


def test_a_battle_straddles_the_date_line():
    battle = generate(Request("57N 179 50E", 1983, Size.SMALL, Mission.TRANSIT), "1")
    area, units = battle.scenario.setup["area"], started(battle, "1").truth.units
    points = [unit.point for unit in units if unit.point and unit.domain == "surface"]
    assert {lon > 0 for lon, _ in points} == {True, False}
    assert all(distance_nm(point, tuple(area["at"])) <= area["radius_nm"] for point in points)
    assert not any(map(land.is_land, points))


@pytest.mark.slow
@pytest.mark.parametrize("mission", [Mission.CONVOY, Mission.TRANSIT])
def test_a_runner_that_gives_no_orders_loses_even_unopposed(mission):
    scenario = aegean(mission).scenario
    match = Match(Setup.of(scenario, "1"))
    result = match.start()
    while not result.state.over:
        result = match.resolve(result.state, TurnInputs())
    assert result.state.outcome.winners == [scenario.playable[1]]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("sea", "year", "likeliest"),
    [
        ("Aegean Sea", 1987, {"Greece", "Turkey"}),
        ("Falklands", 1982, {"UK", "Argentina"}),
        ("Arabian Sea", 1976, {"India", "Pakistan"}),
        ("Bering Sea", 1983, {"US", "USSR"}),
        ("Caspian Sea", 1985, {"Iran", "USSR"}),
    ],
)
def test_the_likeliest_opponents_are_those_of_the_sea_and_year(sea, year, likeliest):
    able = [key for key, navy in navies().navies.items() if within(navy.years, year)]
    met = [encounter(read_area(sea), year, able, [], Draws(str(n))) for n in range(5)]
    assert sum({one.blue.key, one.red.key} == likeliest for one in met) >= 3


def test_quarrels_name_real_navies_and_leave_none_out():
    named = {key for quarrel in quarrels() for camp in quarrel.camps for key in camp}
    assert named == set(navies().navies)


def test_a_rating_follows_a_ship_s_fit_in_that_year():
    rated = {name: writer(1987).rated(name) for name in ("Komar", "Osa II", "Perry", "Slava")}
    assert sorted(rated, key=lambda name: rated[name].rating) == list(rated)
    assert writer(1977).rated("Perry").rating < rated["Perry"].rating / 1.5  # no Harpoon yet
    assert rated["Perry"].hunting > rated["Osa II"].hunting == 0


@pytest.mark.parametrize("keys", [("US", "Iran"), ("Denmark", "USSR"), ("India", "Pakistan")])
def test_unlike_navies_are_matched_whatever_the_seed_adds(keys):
    fleets = tuple(forces.fleet_of(navies().navies[key], writer(1988), "harpoon") for key in keys)
    for seed in "123":
        musters = forces.muster(Mission.MEETING, Size.MEDIUM, 1, fleets, (), Draws(seed))
        totals = [
            sum(element.worth(hunting=False) for element in one.fixed + extra)
            for one in musters
            for extra in one.alternatives
        ]
        assert max(totals) / min(totals) < 1.35


def test_daylight_follows_the_latitude_and_season():
    june = datetime.fromisoformat("1985-06-21")
    hours = [daylight_hours(latitude, june) for latitude in (75, 51.5, 0, -75)]
    assert hours == pytest.approx([24, 16.4, 12, 0], abs=0.2)


@pytest.mark.slow
@pytest.mark.parametrize("rules", registry.writers())
def test_secret_forces_are_bought_in_a_set_up_turn(rules):
    request = Request("Barents", 1986, mission=Mission.MEETING, ruleset=rules, secret_forces=True)
    match = Match(Setup.of(generate(request, "1").scenario, "1"))
    start = match.start()
    deployed = match.resolve(start.state, TurnInputs())
    for side, view in start.views.items():
        assert view.setting_up and view.force_list.points
        assert len(deployed.views[side].units) > len(view.units)
