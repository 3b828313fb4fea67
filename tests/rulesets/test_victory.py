"""What victory terms count, and games that end because nothing can change their result."""

import pytest

from game.core import registry
from tests.playing import Table
from tests.rulesets.harpoon.sea import battle, unit

CONVOY = [unit("Ore", "Freighter", 90, 200, points=30), unit("Oil", "Tanker", 90, 210, points=70)]


def earns(edits, **need):
    """Does Blue earn a result with this need, after the umpire's edits to Red?"""
    need = {"side": "red", "units": ["Ore", "Oil"], **need}
    results = [{"grade": "victory", "points": 1, "ends": True, "needs": [need]}]
    table = battle([unit("Ship", "Perry")], CONVOY, forces={"blue": {"results": results}})
    for edit in edits:
        table.umpire(edit)
    return table.advance(length_s=180).state.over


@pytest.mark.parametrize(
    ("measure", "amount"), [("units", 1), ("tons", 40_000), ("points", 70), ("percent", 70)]
)
def test_a_need_counts_in_its_measure(measure, amount):
    sunk = ["set red Oil: state=lost"]
    assert earns(sunk, test="lost", measure=measure, at_least=amount)
    assert not earns(sunk, test="lost", measure=measure, at_least=amount + 1)


def test_damage_counts_in_proportion():
    hit = ["set red Oil: damage=40%"]
    assert earns(hit, test="damaged", measure="percent", at_least=27)
    assert not earns(hit, test="damaged", measure="percent", at_least=29)
    assert not earns(hit, test="damaged", only="air", at_least=1)


def gulf(orders):
    table = Table("harpoon/gulf-border")
    table.order("blue", orders)
    table.order("red", "all: stop")
    while not table.state.over:
        table.advance(length_s=3600)
    return table.state.outcome


@pytest.mark.slow
def test_the_gulf_is_won_by_getting_through_and_not_by_sailing_away():
    home = "\nSeahawk 1: return\nHalyburton: weapons hold"
    assert gulf(f"Halyburton: course 090{home}").winners == ["red"]
    assert gulf(f"Halyburton: course 285{home}").grades["blue"] == "tactical victory"


def test_harpoon_ends_when_no_result_can_change():
    table = Table("harpoon/bushehr-strike")
    for name in ("Hammer 1", "Hammer 2", "Hammer 3"):
        table.umpire(f"set blue {name}: state=lost")
    assert not table.advance(length_s=180).state.over
    table.umpire("set blue Hammer 4: state=lost")
    assert table.advance(length_s=180).state.outcome.winners == ["red"]

    results = {
        side: {"results": [{"grade": "victory", "points": points, "needs": [need]}]}
        for side, points, need in (
            ("blue", 2, {"test": "lost", "side": "red", "units": ["Oil"], "at_least": 1}),
            ("red", 1, {"test": "lost", "side": "red", "units": ["Oil"], "at_most": 0}),
        )
    }
    table = battle([unit("Ship", "Perry")], CONVOY, forces=results)
    assert not table.advance(length_s=180).state.over
    table.umpire("set red Oil: state=lost")
    outcome = table.advance(length_s=180).state.outcome
    assert outcome.winners == ["blue"] and "Nothing can change" in outcome.summary


@pytest.mark.parametrize(("head_start", "ends"), [(900, True), (300, False)])
def test_toaw_ends_when_the_lead_is_safe(head_start, ends):
    setup = registry.scenario("toaw/denmark-strait").model_dump()["setup"]
    setup["sides"]["blue"]["head_start"] = head_start
    assert Table("toaw/denmark-strait", setup=setup).advance().state.over == ends
    played_out = Table("toaw/denmark-strait", setup=setup, ends_when_settled=False)
    assert not played_out.advance().state.over


@pytest.mark.parametrize(("points", "ends"), [(5000, True), (20, False)])
def test_swwas_counts_secret_orders_and_ends_when_the_lead_is_safe(points, ends):
    table = Table("swwas/bismarck")
    ledgers = table.state.world["ledgers"]
    ledgers["allies"]["bounties"], ledgers["axis"]["sunk"] = {"U-1": points}, {"U-1": 3}
    outcome = table.advance().state.outcome
    assert bool(outcome) == ends and (not ends or outcome.summary.startswith("Britain 5003"))


def sbg(scenario, **crafts):
    table = Table(scenario)
    for craft in table.state.world["crafts"]:
        craft |= crafts.get(craft["name"].replace(" ", "_"), {})
    return table.advance().state.outcome


def test_in_sbg_destroying_every_enemy_wins():
    pirates = {name: {"state": "lost"} for name in ("Dhow", *(f"Skiff_{n}" for n in range(1, 7)))}
    assert sbg("sbg/pirate-alley", Aurora={"morale": "surrendered"}, **pirates).winners == ["blue"]
    lost = {name: {"state": "lost"} for name in ("Burke", "Pegasus", "Toledo")}
    lost |= {name: {"state": "lost"} for name in ("Slava", "Moskva", "Grozny")}
    assert sbg("sbg/meeting-in-the-islands", **lost).winners == ["red"]


def test_up_scope_ends_when_the_level_is_certain():
    table = Table("upscope/force-k")
    table.advance()
    assert not table.state.over
    for vessel in table.state.world["vessels"]:
        if vessel["side"] == "submarine":
            vessel["durability"], vessel["damage"] = 500, 400
    assert table.advance().state.outcome.grades["surface"] == "major victory"
