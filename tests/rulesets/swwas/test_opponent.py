import re
from dataclasses import replace

import pytest

from game.core import registry
from game.core.common.level import Level
from game.core.knowledge.contacts import Contact, Sighting
from game.core.match import Match, Setup
from game.core.opponent.mind import Mind
from game.rulesets.swwas.book.ratings import KINDS
from game.rulesets.swwas.facts import theatre_in
from game.rulesets.swwas.formulas.theatre import TURN_S
from game.rulesets.swwas.staff.opponent import air, battle
from game.rulesets.swwas.staff.opponent.helm import Helm
from game.rulesets.swwas.staff.opponent.situation import Situation
from tests.playing import Table
from tests.rulesets.swwas.sea import force, operation, world


def opening(scenario, side, seed, level=Level.CAPTAIN):
    match = Match(Setup.of(registry.scenario(scenario), seed, level=level))
    return match.adviser.advice(match.start().views[side])


@pytest.mark.slow
def test_the_raider_breaks_out_by_different_ways():
    openings = (opening("swwas/bismarck", "axis", str(seed)) for seed in range(4))
    ways = {one.reason for advice in openings for one in advice if " via " in one.order}
    assert len(ways) > 1


def test_a_captain_narrows_his_searches_and_a_cadet_does_not():
    def sectors(level):
        return [
            one for one in opening("swwas/coral-sea", "allies", "1", level) if "sector" in one.order
        ]

    assert sectors(Level.CAPTAIN)
    assert not sectors(Level.CADET)


def seen(match, view, track, zone, description, **more):
    theatre = theatre_in(match.staff.book, view)
    words = [word for word in KINDS if word in description]
    fields = {"certainty": 3, "identified": True, "identity": "hostile", "words": words} | more
    sighting = Sighting(
        time_s=view.time_s - 3600,
        observer="Catania",
        sensor="air search",
        domain="surface",
        point=theatre.point(theatre.grid.cell_numbered(zone)),
        description=description,
        **fields,
    )
    return Contact(track=track, first_s=sighting.time_s, last=sighting)


def plotting(scenario, side, hour, *reports):
    """The staff's picture, with these sightings just made."""
    match = Match(Setup.of(registry.scenario(scenario), "1"))
    view = match.start().views[side].model_copy(update={"time_s": hour * 3600})
    contacts = [seen(match, view, f"T{n}", *report) for n, report in enumerate(reports, 1)]
    view = view.model_copy(update={"contacts": contacts})
    return Situation(theatre_in(match.staff.book, view), Mind(view, "1"))


def test_a_report_of_ships_that_he_does_not_have_is_corrected_by_the_briefing():
    report = "4311", "force of 2 battleships and 3 heavy cruisers"
    (raider,) = plotting("swwas/bismarck", "allies", 16, report).enemies
    assert (raider.ships, raider.is_sure) == ({"BB": 1, "CA": 1}, False)


@pytest.mark.slow
def test_a_battleship_is_not_believed_in_before_any_can_have_sailed():
    report = "1308", "force of 2 battleships, 4 heavy cruisers, 4 destroyers and 16 transports"
    (convoy,) = plotting("swwas/pq-17", "axis", 16, report).enemies
    assert not convoy.ships.get("BB")
    assert convoy.transports >= 16


def test_a_covering_force_seen_apart_no_longer_counts_with_the_convoy():
    whole = "2308", "force of 2 battleships, 7 light cruisers and 14 transports"
    apart = "2007", "force of 2 battleships, 3 carriers and 3 light cruisers"
    assert plotting("swwas/pedestal", "axis", 36, whole).enemies[0].ships["BB"] == 2
    assert plotting("swwas/pedestal", "axis", 36, whole, apart).enemies[0].ships["BB"] == 0


def test_a_convoy_is_forecast_to_its_port_and_is_no_prey_once_there():
    report = "2308", "force of 4 escorts and 14 transports"
    situation = plotting("swwas/pedestal", "axis", 36, report)
    (convoy,), malta = situation.enemies, situation.theatre.ports["Malta"]
    assert convoy.at(20) == malta
    assert situation.theatre.distance(convoy.lurking_places[-1][1], malta) == 1
    in_port = situation.theatre.grid.number(malta), report[1]
    assert not plotting("swwas/pedestal", "axis", 60, in_port).enemies


def test_with_no_briefing_cruisers_still_meet_a_convoy_at_its_beach():
    convoy = force("Convoy", "allies", "Fast freighter", [21.0, 35.5], 4, mission="transport")
    cruisers = force("Cruisers", "axis", "Trento", [16.0, 34.0], 3)
    table = operation(convoy, cruisers, seed="4")
    table.order("allies", "Convoy: goto Tripoli")
    while not (world(table).engagements or table.state.over or table.state.turn > 12):
        table.order("axis", table.match.computer_orders(table.view("axis")))
        table.advance(length_s=TURN_S)
    assert world(table).engagements


def test_cruisers_get_ahead_of_a_convoy_and_patrol_across_its_way():
    situation = plotting("swwas/pedestal", "axis", 36, ("2308", "force of 14 transports"))
    helm = Helm(situation, situation.view.unit("Malocello"))
    helm.attack(convoy := situation.enemies[0], "")
    order = helm.advice[-1].order
    ends = map(situation.theatre.grid.cell_numbered, re.findall(r"zone (\d+)", order))
    way = [cell for _, cell in convoy.lurking_places]
    assert order.startswith("patrol")
    assert [min(situation.theatre.distance(end, cell) for cell in way) for end in ends] == [1, 1]


def test_a_convoy_that_is_off_the_direct_way_is_awaited_near_its_port():
    situation = plotting("swwas/pq-17", "axis", 60, ("2207", "force of 20 transports"))
    (convoy,) = situation.enemies
    convoy.contact.last = convoy.contact.last.model_copy(update={"course_deg": 60})
    helm = Helm(situation, situation.view.unit("Tirpitz Group"))
    helm.attack(replace(convoy), "")
    post = situation.theatre.grid.cell_numbered(helm.advice[-1].order[-4:])
    assert situation.theatre.distance(post, situation.theatre.ports["Murmansk"]) <= 4


def test_fighters_are_not_kept_over_a_convoy_that_they_cannot_reach():
    table = Table("swwas/pq-17")
    table.advance(length_s=TURN_S)
    assert "Vaenga: cap 2" in table.match.computer_orders(table.view("allies")).splitlines()


def test_a_bombarding_force_speeds_up_to_join_the_convoy():
    lines = [one.line for one in opening("swwas/coral-sea", "axis", "1")]
    assert {"Covering Force: speed 3", "Covering Force: escort Invasion Force"} <= {*lines}


def test_a_convoy_that_should_be_in_harbour_is_bombed_there():
    def catania(zone):
        situation = plotting("swwas/pedestal", "axis", 52, (zone, "force of 14 transports"))
        return [one.order for one in air.orders(situation, situation.view.unit("Catania"))]

    assert "bomb ships in Malta" in catania("3010")
    assert "bomb ships in Malta" not in catania("2308")


def test_an_admiral_takes_worse_odds_for_a_prize_unless_battleships_guard_it():
    def beats(level, guards):
        situation = plotting("swwas/pedestal", "axis", 36, ("2308", "force of 14 transports"))
        situation = Situation(situation.theatre, replace(situation.mind, level=level))
        convoy = replace(situation.enemies[0], ships={"TR": 14} | guards, is_sure=True)
        helm = Helm(situation, situation.view.unit("Malocello"))
        helm.power = 0.75 * battle.odds_wanted(situation, False) * convoy.power
        return helm.can_beat(convoy)

    assert beats(Level.ADMIRAL, {"CA": 5})
    assert not beats(Level.CAPTAIN, {"CA": 5})
    assert not beats(Level.ADMIRAL, {"BB": 1})


def test_an_admiral_s_caution_does_not_ground_his_bombers_in_rain():
    situation = plotting("swwas/coral-sea", "allies", 4)
    situation = Situation(situation.theatre, replace(situation.mind, level=Level.ADMIRAL))
    own = situation.own["TF 17"]

    def orders(weather, flying):
        doctrine = own.doctrine.model_copy(update={"flying": flying})
        situation.own["TF 17"] = own.model_copy(update={"weather": weather, "doctrine": doctrine})
        return [one.order for one in air.orders(situation, situation.view.unit("TF 17"))]

    assert "flying cautious" in orders("Clear", "normal")
    assert "flying cautious" not in orders("Rain", "normal")
    assert "flying normal" in orders("Rain", "cautious")
