from types import SimpleNamespace

import pytest

from game.core.match import Match, Setup
from game.rulesets.swwas.engine import movement
from game.rulesets.swwas.engine.battle.field import Combatant
from game.rulesets.swwas.state import BattleOrders
from game.rulesets.swwas.tactics.doctrine import amended
from tests.rulesets.swwas.sea import force, heard, operation, world

TURN_S = 14400
DESTROYERS = [{"of": "Tribal", "names": ["Cossack", "Sikh"]}]
CRUISERS = [{"of": "Zara", "names": ["Zara", "Pola"]}]


@pytest.fixture(autouse=True)
def forces_find_each_other(monkeypatch, settled_weather):
    monkeypatch.setattr(movement, "_finds", lambda *forces: True)


def joined(ours="King George V", theirs="Bismarck", screen=DESTROYERS, more=CRUISERS):
    table = operation(
        force("Holland", "allies", ours, more=screen), force("Iachino", "axis", theirs, more=more)
    )
    table.advance(length_s=2 * TURN_S)
    return table


def fought(table, allies="", axis=""):
    for side, name, text in (("allies", "Holland", allies), ("axis", "Iachino", axis)):
        if text:
            table.order(side, f"{name}: {text}")
    table.advance(length_s=TURN_S)
    return " ".join(event.text for event in table.view("allies").events)


def test_the_turn_stops_for_both_sides_before_a_shot_is_fired():
    table = joined()
    assert table.state.time_s == TURN_S
    for side in ("allies", "axis"):
        assert heard(table, side, "at 6 hexes (24,000 yards)") and not heard(table, side, "Round")
        answers = [line for one in table.view(side).decisions[:2] for line in one.answers]
        assert len(answers) >= 4 and not any(table.read(side, line).refused for line in answers)
    assert "Zara" not in table.view("allies").model_dump_json()
    assert "Round 1, range closing from 6" in fought(table)


def test_a_captain_elsewhere_does_not_learn_of_a_battle_from_a_short_turn():
    table = operation(
        force("Holland", "allies", "Hood"),
        force("Vian", "allies", "Tribal", at="Malta"),
        force("Iachino", "axis", "Zara"),
    )
    table.result = table.match.start({"allies/Vian": "allies:vian"})
    table.advance(length_s=2 * TURN_S)
    assert table.state.time_s == 2 * TURN_S and heard(table, "allies", "Round 1")
    assert not heard(table, "allies:vian", "action")


def test_a_battle_joined_in_the_last_turn_is_still_fought():
    table = operation(force("Holland", "allies", "Hood"), force("Iachino", "axis", "Zara"))
    scenario = table.match.scenario.model_copy(update={"limit_s": TURN_S})
    table.match = Match(Setup.of(scenario, "test", "fixed"))
    assert table.advance().state.over and heard(table, "allies", "Round 1")


@pytest.mark.parametrize(
    ("said", "orders"),
    [
        ("close the range", {"range_hexes": 1}),
        ("open the range", {"range_hexes": 7}),
        ("close to 8000 yards", {"range_hexes": 2}),
        ("keep the range at 20,000 yards", {"range_hexes": 5}),
        ("concentrate fire on heavy cruiser 2", {"target": "heavy cruiser 2"}),
        ("fire at the battleship", {"target": "battleship 1"}),
        ("engage the cruisers", {"target": "cruisers"}),
        ("send in the destroyers", {"torpedo_attack": True}),
        ("fire torpedoes at the battleship", {"torpedo_attack": True, "target": "battleship 1"}),
        ("lay a smoke screen", {"smoke_screen": True}),
        ("break off", {"break_off": True}),
        ("retire behind smoke", {"break_off": True, "smoke_screen": True}),
        ("withdraw", {"break_off": True}),
    ],
)
def test_battle_orders_in_everyday_words(said, orders):
    given = BattleOrders()
    for order in joined().order("allies", f"Holland: {said}").orders:
        for command in order.commands:
            given = amended(given, command)
    assert given == BattleOrders(**orders)


def test_fire_is_concentrated_as_ordered_and_doctrine_returns_afterwards():
    table = joined(screen=[], theirs="Zara")
    fought(table, "concentrate on heavy cruiser 3", "battle hold")
    first = next(e for e in table.view("allies").events if e.text.startswith("Round 1"))
    assert "heavy cruiser 3" in first.workings.steps[0].label
    assert not world(table).named("allies", "Holland").battle_orders.target


def test_a_type_of_ship_is_narrower_than_its_kind():
    def is_target(named, alias, ship_type):
        own = SimpleNamespace(force=SimpleNamespace(battle_orders=BattleOrders(target=named)))
        enemy = SimpleNamespace(alias=alias, ship=SimpleNamespace(type=ship_type))
        return Combatant.is_ordered_target(own, enemy)

    assert is_target("heavy cruisers", "heavy cruiser 2", "CA")
    assert not is_target("heavy cruisers", "light cruiser 1", "CL")
    assert is_target("cruisers", "light cruiser 1", "CL")


def test_the_faster_side_sets_the_range():
    def first_two_rounds(order):
        table = joined("Soldati", "Freighter", [], [])
        return fought(table, f"torpedoes hold, {order}").partition("Round 3")[0]

    assert "1 hex (4,000 yards)" in first_two_rounds("range close")
    assert "1 hex (4,000 yards)" not in first_two_rounds("range long")


def test_a_torpedo_attack_covers_a_force_that_breaks_off():
    assert "Torpedoes away" in fought(joined(more=[]), "disengage, torpedo attack", "battle close")
    assert "Torpedoes away" not in fought(joined(more=[]), "disengage", "battle hold")


def test_smoke_hides_the_biggest_ship_though_she_stands_and_fights():
    assert "Smoke covers Holland ship" in fought(joined(), "make smoke").partition("Round 2")[0]


def test_orders_that_the_ships_cannot_carry_out_are_refused():
    table = joined(screen=[])
    assert "no torpedoes" in table.refusal("allies", "Holland: torpedo attack")
    assert "destroyers" in table.refusal("allies", "Holland: make smoke")


def test_an_action_with_no_shot_says_why_and_who_outran_whom():
    told = fought(joined("Flower", "Soldati", [], []), axis="disengage")
    assert "We cannot fire: our guns reach only" in told
    assert "outran Holland" in told


def test_radar_does_not_open_an_action_beyond_the_reach_of_every_gun():
    hood = force("Holland", "allies", "Hood", ship={"radar": True})
    table = operation(hood, force("Iachino", "axis", "Bismarck"))
    table.advance()
    assert heard(table, "allies", "at 6 hexes (24,000 yards). We can see 7 hexes")


def test_the_enemy_s_damage_is_estimated():
    told = fought(joined(), "range long")
    assert "We estimate: battleship 1 (" in told and "damaged" in told.partition("We estimate")[2]


def test_a_ship_detached_at_the_stop_still_fights():
    table = joined()
    assert "Cossack" in fought(table, "detach Cossack").partition("Round 1")[2]


def rodney():
    ships = force(
        "Rodney", "allies", "Nelson", ship={"names": ["Rodney"]}, more=DESTROYERS, speed=2
    )
    return operation(ships, force("Iachino", "axis", "Zara", at="Benghazi"))


def test_a_crippled_flagship_keeps_her_name_and_the_rest_keep_the_orders():
    table = rodney()
    table.order("allies", "Rodney: goto Tripoli")
    table.umpire("set allies Rodney: Rodney speed=1")
    table.advance(length_s=TURN_S)
    assert heard(table, "allies", "Rodney cannot keep up with Cossack")
    assert [ship.name for ship in world(table).named("allies", "Rodney").ships] == ["Rodney"]
    assert [one.order.unit for one in table.view("allies").desk.standing] == ["Cossack"]


def test_a_detached_flagship_keeps_her_name():
    table = rodney()
    table.order("allies", "Rodney: detach Rodney")
    table.advance(length_s=TURN_S)
    assert sorted(unit.name for unit in table.view("allies").units) == ["Cossack", "Rodney"]
    assert [ship.name for ship in world(table).named("allies", "Rodney").ships] == ["Rodney"]
