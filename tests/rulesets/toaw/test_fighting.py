import re

from tests.rulesets.toaw.sea import OAHU, Battle, unit


def carrier(name, at, planes="Dive bomber", **fields):
    return [unit(name, "Carrier", at), unit(f"{name} air", planes, count=36, base=name, **fields)]


def test_idle_ships_hold_their_fire_and_a_target_fires_back_once():
    battle = Battle([unit("Hood", at="1010")], [unit("Bismarck", at="1016")], 2.5)
    battle.rounds()
    assert not battle.told("blue", "result")
    battle.order("blue", "engage nearest")
    battle.rounds()
    (ours,), (theirs,) = battle.told("blue", "result"), battle.told("red", "result")
    assert ours.startswith("Hood fires on T1 at 12.5 km")
    assert theirs.startswith("Bismarck fires back at T1 at 12.5 km")
    assert {"supply 98%", "readiness 99%"} <= set(battle.unit("Hood").status)


def test_fire_keeps_to_the_ordered_range_and_the_outranged_cannot_reply():
    battle = Battle(
        [unit("Hood", at="1010", radar=True)], [unit("Bismarck", at="1023", radar=True)], 2.5
    )
    battle.order("red", "engage largest within 20 km")
    battle.rounds()
    assert not battle.told("red", "result")
    battle.order("red", "engage largest")
    battle.rounds()
    assert battle.said("red", "at 30 km") and not battle.told("blue", "result")


def test_a_sinking_ship_fires_with_the_strength_that_she_had():
    blue, red = [unit("Destroyer", at="1010")], [unit("Bismarck", at="1011")]
    battle = Battle(blue, red, divider=10)
    battle.order("red", "engage T1")
    battle.rounds()
    assert battle.unit("Destroyer").state == "lost"
    assert int(re.search(r"(\d+) shots", battle.told("blue", "result")[0])[1]) in (296, 297)
    assert battle.view("red").contact("T1").last.destroyed
    assert battle.state.outcome.summary.startswith("Blue: ")


def test_only_the_lead_ship_of_a_line_is_hurt():
    blue, red = [unit("Flotilla", "Destroyer", "1010", count=8)], [unit("Heavy cruiser", at="1011")]
    battle = Battle(blue, red, divider=40)
    battle.order("red", "engage T1")
    battle.rounds()
    ((_, left, damage),) = battle.unit("Flotilla").facts["lines"]
    assert 0 < left < 8 and damage < 100
    assert battle.said("blue", f"sunk, {left} left")
    assert battle.held("red") == [f"destroyer force ({left} destroyers)"]


def test_shots_are_shared_out_by_target_value():
    blue = [unit("Arizona", at="1010"), unit("York", with_="Arizona")]
    blue = [ship | {"moored": True, "surprised_rounds": 9} for ship in blue]
    battle = Battle(blue, [unit("River gunboat", at="1011", count=100)], 2.5, divider=1000)
    battle.order("red", "engage T1")
    event = next(e for e in battle.rounds().truth.events if e.kind == "result")
    arizona, york = (int(s.value.split()[0]) for s in event.workings.steps if s.rule == "IV")
    assert 0.65 < arizona / (arizona + york) < 0.85


def test_an_attacker_is_not_shown_the_chances_against_a_ship():
    battle = Battle([unit("Hood", at="1010")], [unit("Bismarck", at="1011")])
    battle.order("blue", "engage T1")
    event = next(e for e in battle.rounds().views["blue"].events if e.kind == "result")
    assert [step.label for step in event.workings.steps] == ["Hood"]


def test_a_moving_group_is_interdicted_and_loses_the_round_s_move():
    blue = [unit("Hood", at="1010"), unit("Kent", "Heavy cruiser", with_="Hood")]
    battle = Battle(blue, [unit("Bismarck", at="1018")], 2.5, divider=1000)
    battle.order("blue", "Hood: goto 1001")
    battle.rounds()
    assert battle.hex("Hood") == "1009"
    assert battle.said("red", "Bismarck interdicts T1")
    assert battle.said("blue", "Hood and Kent fire back")


def test_embarked_troops_lose_their_weight_and_cargo_in_proportion():
    convoy = unit("Transports", at="1010", weight=1000, cargo={"squads": 500})
    battle = Battle([convoy], [unit("Heavy cruiser", at="1011")])
    battle.order("red", "engage T1")
    facts = battle.rounds().truth.unit("Transports").facts
    assert 500 < facts["weight"] < 980
    assert abs(facts["cargo"]["squads"] - facts["weight"] / 2) < 8


def invasion():
    blue = [unit("Hood", at="0101"), unit("Battery", "Coastal gun", [-157.9, 21.35], count=2)]
    red = [unit("Transports", at=[-157.96, 20.7], weight=1000)]
    return Battle(blue, red, 10, OAHU, {"red": {"beaches": ["Pearl Harbor"]}})


def test_coastal_guns_show_themselves_by_firing_and_the_rest_land():
    battle = invasion()
    battle.order("red", "goto Pearl Harbor")
    battle.rounds(9)
    assert battle.held("red") == ["coastal guns"]
    assert battle.said("blue", "Battery interdicts T1")
    assert not battle.state.over
    landed = battle.rounds().truth.unit("Transports").facts["weight"]
    assert battle.said("blue", "Enemy troops have landed at Pearl Harbor")
    assert f"Red: {round(0.4 * landed)} points" in battle.state.outcome.summary
    assert f"Blue: {round(0.4 * (1000 - landed))} points" in battle.state.outcome.summary


def test_a_port_attack_needs_no_sighting_and_torpedoes_miss_inboard_ships():
    blue = [
        unit("Arizona", at="Pearl Harbor", moored=True, inboard=True),
        unit("Nevada", with_="Arizona", moored=True),
    ]
    battle = Battle(blue, carrier("Akagi", "2010", "Kate with torpedo"), chart=OAHU, divider=50)
    assert not battle.held("red")
    battle.order("red", "Akagi air: raid Pearl Harbor")
    battle.advance()
    assert len(battle.said("red", "Port attack on Pearl Harbor")) == 2
    assert battle.unit("Arizona").damage_pct == 0 < battle.unit("Nevada").damage_pct
    assert not battle.view("blue").contacts


def test_ships_can_shell_an_unseen_anchorage():
    blue = [unit("Arizona", at="Pearl Harbor", moored=True)]
    battle = Battle(blue, [unit("Kongo", at=[-157.96, 21.1])], 10, OAHU)
    battle.order("red", "bombard Pearl Harbor")
    battle.rounds()
    assert battle.held("red") == ["battleship"] and battle.unit("Arizona").damage_pct


def test_a_moving_carrier_is_struck_at_once_and_strikes_back():
    battle = Battle(carrier("Hornet", "1010"), carrier("Akagi", "1016"), divider=100)
    battle.order("blue", "Hornet: goto 1001")
    battle.rounds()
    assert battle.said("red", "Interdiction on T1")
    assert battle.said("blue", "Counterstrike on T1")
    assert len(battle.told("red", "result")) == 1


def test_there_is_no_counterstrike_on_an_unseen_carrier():
    blue = carrier("Hornet", "1010")
    blue[1]["count"] = 2
    battle = Battle(blue, carrier("Akagi", "1017"), divider=100)
    battle.order("blue", "Hornet: goto 1001")
    battle.rounds()
    assert battle.said("blue", "attacked from the air by") and not battle.told("blue", "result")


def test_strikes_of_one_round_cross_and_a_wrecked_deck_loses_its_planes():
    blue, red = carrier("Hornet", "1010", "Dauntless"), carrier("Akagi", "1014", "Dauntless")
    for force in (blue, red):
        force[0]["damage"] = 60
        force.append(
            unit(f"{force[0]['name']} scouts", "Patrol plane", count=18, base=force[0]["name"])
        )
    battle = Battle(blue, red, divider=20)
    battle.order("blue", "Hornet air: strike carriers")
    battle.order("red", "Akagi air: strike T1")
    battle.rounds()
    assert battle.unit("Hornet air").state == battle.unit("Akagi air").state == "lost"
    assert battle.said("blue", "Strike on T1") and battle.said("red", "Strike on T1")


def test_a_carrier_works_at_66_damage_and_not_above():
    battle = Battle(carrier("Hornet", "1010"), [unit("Hood", at="3939")])
    for damage, state in ((66, "aboard"), (67, "lost")):
        battle.umpire(f"set blue Hornet: damage={damage}")
        assert battle.rounds().truth.unit("Hornet air").state == state


def test_fighter_cover_and_flak_cost_the_attacker_planes():
    def planes_left(mission):
        blue = carrier("Hornet", "1010", "Fighter", mission=mission)
        blue.append(unit("Battleship", count=4, with_="Hornet"))
        battle = Battle(blue, carrier("Akagi", "1014", "Kate with bombs"), divider=10)
        battle.order("red", "Akagi air: strike 1010")
        return battle.rounds().truth.unit("Akagi air").facts["lines"][0][1]

    assert planes_left("cover") < planes_left("rest") < 36


def test_a_strike_on_a_lost_contact_is_called_off_unless_regardless():
    for order, told in (
        ("strike T1", "the strike is off"),
        ("strike T1 regardless", "no ships are"),
    ):
        battle = Battle(carrier("Hornet", "1010"), [unit("Hood", at="1015")])
        battle.umpire("set red Hood: position=3939")
        battle.order("blue", f"Hornet air: {order}")
        battle.rounds(3)
        assert len(battle.said("blue", told)) == 1


def test_repair_is_ten_times_faster_lying_in_port():
    blue = [
        unit(name, "River gunboat", at, damage=90)
        for name, at in (("A", "Pearl Harbor"), ("B", "1010"))
    ]
    battle = Battle([boat | {"supply": 10} for boat in blue], [unit("Hood", at="3939")], chart=OAHU)
    battle.advance(length_s=280 * 2160)
    # A week mends 1500 / (3.3 + 2.1 + 10 + 2) = 86 points in port.
    assert 78 < 90 - battle.unit("A").damage_pct <= 90
    assert 2 < 90 - battle.unit("B").damage_pct < 16
    assert (battle.unit("A").facts["supply"], battle.unit("B").facts["supply"]) == (100, 10)


def test_odds_use_only_what_the_side_knows():
    answers = []
    for enemy in (unit("Bismarck", at="1016"), unit("Arizona", at="1016", damage=70)):
        battle = Battle([unit("Hood", at="1010")], [enemy], 2.5)
        view = battle.view("blue")
        answers.append(battle.match.staff.odds(view, view.unit("Hood"), "T1"))
    assert answers[0] == answers[1]
    assert answers[0][-1].label == "Damage to expect"


def test_odds_of_a_strike_on_an_anchorage_halve_the_target_s_agility():
    battle = Battle([unit("Arizona", at="Pearl Harbor")], carrier("Akagi", "2010"), chart=OAHU)
    battle.order("red", "Akagi air: raid Pearl Harbor")
    view = battle.rounds().views["red"]
    steps = {s.label: s.value for s in battle.match.staff.odds(view, view.unit("Akagi air"), "T1")}
    assert steps["Target"].endswith("agility 37.5")
