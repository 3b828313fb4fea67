import pytest

from game.rulesets.sbg.engine import hitting, initiative
from game.rulesets.sbg.formulas import Need
from game.rulesets.sbg.state import Hold
from tests.rulesets.sbg.sea import Sea, unit

BURKE = unit("Burke", "Arleigh Burke")


def battle_of(sea, hidden=()):
    """With every unit located but those named."""
    turn = sea.match._resume(sea.state)
    battle = sea.match.engine.context(turn.world, turn)
    for fit in battle.active():
        holds = [] if fit.name in hidden else [Hold(sensor="radar", by=[])]
        battle.world.flags[battle.enemy(fit.side)].holds[fit.id] = holds
    return battle


def firing_order(sea, cards, winner=""):
    battle = battle_of(sea)
    dealt = initiative.deal(battle)
    dealt.cards, dealt.winner = cards.split(), winner
    return [group.units[0].name for group in initiative.draw(battle, dealt)]


def fleets():
    return Sea([unit("Knox"), unit("Perry")], [unit("Slava", east=150), unit("Kynda", east=150)])


def test_initiative_modifiers(dice):
    blue = [BURKE | {"crew": "good", "speed": 10}, unit("Los Angeles"), unit("Hornet")]
    red = [unit("Slava", east=100, crew="poor"), unit("Kynda", east=100)]
    sea = Sea(blue, red)
    sea.turn().umpire("set red Kynda: damage=20")
    battle = battle_of(sea.turn(), hidden=["Los Angeles"])
    # A good crew and unopposed aircraft. The unlocated submarine counts for nothing.
    assert initiative.modifier(battle, "blue") == 1 + 2
    # A poor crew, dead in the water, and a ship sunk.
    assert initiative.modifier(battle, "red") == -1 - 1 - 2


def test_cards_follow_priority_and_the_spare_covers_a_refusal(dice):
    sea, cards = fleets().turn("Perry: priority 1"), "red blue red blue red blue"
    assert firing_order(sea, cards) == ["Slava", "Perry", "Kynda", "Knox"]
    assert firing_order(sea, cards, "blue") == ["Perry", "Slava", "Knox", "Kynda"]
    assert firing_order(sea.turn("Knox: refuse never"), cards, "blue")[0] == "Slava"


def test_an_unlocated_unit_changes_neither_the_initiative_nor_the_order_of_the_others():
    def dealt_with(extra, seed):
        red = [*extra, unit("Slava", east=150), unit("Kynda", east=150)]
        battle = battle_of(Sea([unit("Knox"), unit("Perry")], red, seed=seed), hidden=["Lurker"])
        dealt = initiative.deal(battle)
        return dealt.steps, [group.units[0].name for group in initiative.draw(battle, dealt)]

    for seed in "abcdefgh":
        steps, order = dealt_with([unit("Lurker", "Los Angeles", east=90, crew="good")], seed)
        order.remove("Lurker")
        assert (steps, order) == dealt_with([], seed)


def test_a_hidden_term_that_changes_in_a_volley_does_not_show_in_the_firer_s_workings():
    def known(*jamming):
        volley = hitting.Volley()
        for ecm in jamming:
            volley.note(Need("Harpoon", 8, "4.4").hide("ECM", ecm), 3, "miss")
        return volley.known

    assert known(3, 0) == known(3, 3)


def test_a_salvo_is_plotted_the_same_wherever_its_lost_target_has_gone(dice):
    def plotted(edit):
        dice(radar=20)
        sea = Sea([BURKE, unit("Hawkeye", east=150)], [unit("Slava", east=170)]).turn()
        sea.turn("Burke: fire 1 Tomahawk at T1")
        dice(radar=-99)
        sea.umpire(f"set red Slava: position={edit}")
        sea.umpire("set blue Hawkeye: position=20N 040W")
        view = sea.turn().view("blue")
        assert not sea.held("blue")
        return view.unit("Burke salvo 1").point, sea.state.world["salvos"][0]["point"]

    (shown, true), (twin_shown, twin_true) = plotted("00-40N 027-20W"), plotted("00-40S 027-20W")
    assert shown == twin_shown and true != twin_true


def test_a_refusal_can_be_kept_for_one_ship(dice):
    sea = fleets().turn("Knox: refuse to cover Knox")
    assert firing_order(sea, "red blue red blue red blue", "blue")[0] == "Knox"
    assert firing_order(sea, "blue red blue red red blue", "blue")[1] == "Slava"


def test_the_loser_of_the_strike_initiative_waits_for_the_winner(dice):
    sea = Sea([unit("Knox"), unit("Hornet")], [unit("Kynda", east=190), unit("Backfire", east=400)])
    dice(strike=[10, 1] * 3)
    sea.turn("Knox: strike last")
    assert firing_order(sea, "red red blue blue red blue") == [
        "Kynda",
        "Knox",
        "Hornet",
        "Backfire",
    ]
    assert firing_order(sea, "red red red blue blue blue") == [
        "Kynda",
        "Hornet",
        "Backfire",
        "Knox",
    ]


def test_a_ship_sunk_before_its_card_never_fires(dice):
    sea = Sea([unit("Knox")], [unit("Kaman", east=20)]).turn()
    dice(hit=20, damage=6)
    sea.turn("fire Harpoon at T1", "fire Harpoon at T1")
    assert sorted(sea.craft(name).state for name in ("Knox", "Kaman")) == ["active", "lost"]


def test_on_auto_only_the_launcher_that_is_needed_leaves_the_defence(dice):
    sea = Sea([BURKE], [unit("Slava", east=45)]).turn("engage")
    assert "director was set to defend" in sea.news("blue")
    assert sea.turn().craft("Burke").markers.attack == ["Aft VLS"]
    assert sea.stores("Burke")["Tomahawk"] == 7


def test_directors_set_beforehand_fire_on_a_first_find_and_cannot_defend(dice):
    sea = Sea([BURKE], [unit("Slava", east=20)])
    sea.turn("directors attack, engage with 12 Tomahawk", "engage")
    assert (sea.stores("Burke")["Tomahawk"], sea.stores("Burke")["Standard"]) == (2, 6)
    assert "Burke is attacked" in sea.news("blue")


def test_a_when_order_fires_in_the_turn_of_the_find(dice):
    sea = Sea([unit("Knox")], [unit("Oiler", east=20)]).turn(
        "when oiler within 30 then fire Harpoon"
    )
    assert "Knox fires 1 Harpoon at T1" in sea.news("blue")


@pytest.mark.parametrize(("pick", "target"), [("nearest", "Freighter"), ("largest", "Oiler")])
def test_engage_picks_its_target(dice, pick, target):
    red = [unit("Freighter", east=15), unit("Oiler", east=20)]
    sea = Sea([unit("Knox")], red).turn(f"engage {pick}")
    assert f"{target} is attacked" in sea.news("red")


def test_hold_fire_ends_an_engagement_and_a_one_off_order_never_repeats(dice):
    sea = Sea([unit("Knox")], [unit("Oiler", north=5)]).turn()
    sea.turn("fire 5in gun at T1", turns=2).turn("engage with 5in gun").turn("hold fire", turns=2)
    assert len(sea.told("red", "attack")) == 2


def test_a_forward_gun_does_not_fire_astern(dice):
    sea = Sea([unit("Knox")], [unit("Oiler", north=-5)]).turn().turn("fire 5in gun at T1")
    assert "no mount that bears" in sea.news("blue")


def test_a_long_shot_flies_for_a_turn_in_the_enemy_s_sight(dice):
    sea = Sea([BURKE], [unit("Oiler", east=80)]).turn().turn("fire 2 Tomahawk at T1")
    assert list(sea.held("red")) == ["salvo of 2 Tomahawk"]
    assert "Oiler is attacked from bearing 270 with 2 Tomahawk" in sea.turn().news("red")
    assert sea.view("red").contacts == []


def test_defence_goes_by_layers_and_stops_when_nothing_is_left(dice):
    sea = Sea([BURKE], [unit("Slava", east=45)]).turn()
    dice(defence=[20, 1, 20])
    sea.turn("fire 2 Tomahawk at T1")
    assert "Slava (SAN-6 ×2, 130mm gun) brought down 2" in sea.news("red")
    assert sea.stores("Slava")["CIWS"] == 18


def test_a_mount_s_rate_of_fire_is_for_the_whole_turn(dice):
    sea = Sea([unit("Knox"), unit("Perry")], [unit("Kynda", east=20)]).turn()
    assert sea.turn("all: fire Harpoon at T1").stores("Kynda")["SAN-1"] == 3


@pytest.mark.parametrize(
    ("doctrine", "fired"),
    [
        ("cover all", 2),
        ("defend with 2", 4),
        ("cover none", 0),
        ("cover Oiler", 2),
        ("reserve 15", 1),
        ("emcon silent", 0),
    ],
)
def test_doctrine_for_covering_a_friend(dice, doctrine, fired):
    red = [unit("Oiler", east=30), unit("Slava", east=45)]
    sea = Sea([BURKE], red).turn(red=f"Slava: {doctrine}")
    sea.turn(f"fire 2 Tomahawk at {sea.held('blue')['Oiler']}")
    assert 16 - sea.stores("Slava")["SAN-6"] == fired


@pytest.mark.parametrize(("away_nm", "fires"), [(1, True), (1.2, False)])
def test_guns_support_a_friend_only_from_a_mile(dice, away_nm, fires):
    blue = [unit("Oiler"), unit("Knox", north=away_nm)]
    sea = Sea(blue, [unit("Kaman", east=15)]).turn()
    sea.turn(red=f"fire Harpoon at {sea.held('red')['Oiler']}")
    assert ("Knox (5in gun)" in sea.news("blue")) == fires


def test_a_gun_that_cannot_hit_so_fast_a_missile_does_not_fire(dice):
    sea = Sea([unit("Knox")], [unit("Slava", east=20)]).turn().turn(red="fire 1 SSN-12 at T1")
    assert "Knox (CIWS) brought down none" in sea.news("blue")


def test_a_bomber_shot_down_on_the_way_in_drops_nothing(dice):
    def bombed(flak):
        sea = Sea([unit("Type 42")], [unit("Oiler", east=190), unit("Skyhawk", east=38)])
        dice(hit=20)
        sea.turn(flak, "Skyhawk: when ship detected then attack")
        return "2 Bomb" in sea.news("blue")

    assert (bombed("flak on"), bombed("flak off")) == (False, True)


def test_a_fighter_shoots_down_an_aircraft(dice):
    dice(hit=20)
    sea = Sea(
        [unit("Knox"), unit("Tomcat", east=100)], [unit("Oiler", east=-190), unit("Bear", east=150)]
    )
    assert sea.turn("Tomcat: engage aircraft").craft("Bear").fate == "shot down"


def test_harm_needs_an_active_radar_and_strips_masts(dice):
    sea = Sea([unit("Knox", east=-90), unit("Prowler")], [unit("Kynda", east=40)]).turn()
    assert "radar is active" in sea.turn("Prowler: fire HARM at T1").news("blue")
    dice(hit=20, damage=2, mast_lost=13)
    assert sea.turn("Prowler: fire HARM at T1", "radar on").faults("Kynda") == ["radar"]


@pytest.mark.parametrize(("roll", "decoy_lost"), [(8, False), (9, True), (14, True)])
def test_a_torpedo_that_misses_only_by_the_tcm_takes_the_decoy(dice, roll, decoy_lost):
    sea = Sea([unit("Knox", speed=2)], [unit("Victor III", east=3)]).turn()
    dice(hit=roll)
    assert sea.turn(red="fire 1 Type 65 at T1").craft("Knox").decoy_lost == decoy_lost


def test_a_homing_torpedo_that_fails_to_reacquire_runs_past(dice):
    sea = Sea([unit("Knox")], [unit("Victor III", east=6)]).turn().turn(red="fire 1 Type 65 at T1")
    assert "torpedo" in sea.held("blue")
    dice(seeker=[1])
    assert "A torpedo from" not in sea.turn().news("blue")
    assert "A torpedo from bearing 270" in sea.turn().news("blue")


@pytest.mark.parametrize(("roll", "arrives"), [(20, True), (1, False)])
def test_a_wire_guided_torpedo_needs_its_boat_to_hold_the_target(dice, roll, arrives):
    sea = Sea([unit("Oiler")], [unit("Victor III", east=6)]).turn().turn(red="fire 1 ET-80A at T1")
    dice(sonar=roll)
    assert ("A torpedo from" in sea.turn().news("blue")) == arrives


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("Burke: fire 15 Tomahawk at T1", "has 14 Tomahawk left"),
        ("Burke: fire 2 5in gun at T1", "1 5in gun a turn"),
        ("Burke: fire 9 Tomahawk at T1, fire 9 Tomahawk at T2", "orders for 9 already"),
        ("Burke: fire Mk 50 at T1", "cannot be used against a surface vessel"),
        ("Burke: fire 5in gun at T1", "reaches 9"),
        ("Burke: speed 40", "only 32 kt"),
        ("Burke: dive", "not a submarine"),
        ("Burke: jam 090", "not an EW aircraft"),
        ("Burke: launch", "nothing aboard"),
        ("Oiler: engage", "unarmed"),
        ("Hawkeye: speed 100", "cannot fly below 240"),
    ],
)
def test_an_order_that_cannot_work_is_refused_with_its_cause(dice, line, reason):
    blue = [BURKE, unit("Oiler"), unit("Hawkeye", east=-100)]
    sea = Sea(blue, [unit("Slava", east=45), unit("Kynda", east=46)]).turn()
    assert reason in sea.refusal("blue", line)


def test_a_torpedo_that_hits_for_no_points_is_said_to_do_no_damage(dice):
    sea = Sea([unit("Knox", speed=2)], [unit("Victor III", east=3)]).turn()
    dice(hit=20, damage=1)
    news = sea.turn(blue="fire 1 ASROC at T1").news("red")
    assert "hits Victor III, but does no damage." in news
