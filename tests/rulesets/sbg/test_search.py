from tests.rulesets.sbg.sea import Sea, unit

BURKE = unit("Burke", "Arleigh Burke")
ANAFI = {"at": [25.78, 36.36], "radius_nm": 40}


def needed(sea, side="blue"):
    return sea.why(side, "New contact")["Needed on a d20"]


def test_a_radar_switched_on_counts_from_the_next_search(dice):
    dice(radar=7, sonar=1)
    sea = Sea([BURKE], [unit("Slava", east=40)]).turn("radar on")
    assert sea.held("blue") == {}
    assert needed(sea.turn()) == "7+"


def test_radar_contact_is_kept_without_a_roll_and_a_submarine_must_be_found_again(dice):
    sea = Sea([BURKE], [unit("Slava", east=30), unit("Victor III", east=10)]).turn()
    assert set(sea.held("blue")) == {"Slava", "Victor III"}
    dice(radar=1, sonar=1)
    assert set(sea.turn().held("blue")) == {"Slava"}


def test_a_failed_search_is_not_reported(dice):
    dice(radar=1, sonar=1)
    assert Sea([BURKE], [unit("Slava", east=20)]).turn().view("blue").events == []


def test_sharing_a_find_turns_the_radar_on_for_a_turn(dice):
    sea = Sea([BURKE, unit("Knox")], [unit("Slava", east=60)]).turn()
    assert sea.craft("Burke").markers.radar
    assert not sea.turn().craft("Burke").markers.radar


def test_a_lone_finder_radiates_as_one_with_a_hidden_friend_does(dice):
    assert Sea([BURKE], [unit("Slava", east=60)]).turn().craft("Burke").markers.radar


def test_a_quiet_finder_stays_passive_and_only_it_may_fire(dice):
    sea = Sea([BURKE, unit("Knox")], [unit("Slava", east=45)]).turn("Burke: share off")
    assert not sea.craft("Burke").markers.radar
    sea.turn("Knox: fire Harpoon at T1\nBurke: fire 1 Tomahawk at T1")
    assert "Knox did not fire Harpoon at T1: the unit that holds it is not sharing" in sea.news(
        "blue"
    )
    assert "Burke fires 1 Tomahawk" in sea.news("blue")


def test_an_island_hides_a_ship_from_radar_but_not_from_an_aircraft(dice):
    dice(sonar=1)
    south, north = [25.78, 36.25], [25.78, 36.47]
    slava = [unit("Slava", at=north)]
    assert Sea([BURKE | {"at": south}], slava, area=ANAFI).turn().held("blue") == {}
    assert Sea([unit("Hawkeye", at=south)], slava, area=ANAFI).turn().held("blue")


def test_shooting_down_the_searcher_breaks_its_contact(dice):
    sea = Sea([unit("Knox"), unit("Hawkeye", east=40)], [unit("Slava", east=80, radar=True)])
    dice(hit=20)
    assert sea.turn().craft("Hawkeye").fate == "shot down"
    assert "Lost T1" in sea.turn().news("blue")


def test_jamming_breaks_contact_forces_the_radar_on_and_spoils_fire(dice):
    dice(sonar=1)
    sea = Sea([unit("Knox", east=-5), unit("Prowler", east=12)], [unit("Slava")])
    sea.turn("Prowler: jam 270", "flak off")
    assert "Slava's radar is being jammed" in sea.news("red")
    assert sea.craft("Slava").markers.radar
    dice(radar=10)
    assert sea.turn().held("red") == {}
    dice(radar=20)
    knox = sea.turn().held("red")["Knox"]
    assert sea.turn(red=f"fire 130mm at {knox}").why("red", "130mm")["Jammed"] == "-4"


def test_a_stealth_aircraft_is_harder_to_find_and_is_lost_each_turn(dice):
    ships = [BURKE | {"radar": True}, unit("Knox", radar=True)]
    sea = Sea(ships, [unit("Slava", east=190), unit("Lightning II", east=70)]).turn()
    assert needed(sea) == f"{3 + 4 + 3 - 2}+"
    dice(radar=1)
    assert sea.turn().held("blue") == {}


def test_a_helicopter_hears_only_after_it_has_hovered(dice):
    blue = [unit("Freighter"), unit("Seahawk", east=50, speed=120)]
    sea = Sea(blue, [unit("Victor III", east=60, speed=12)]).turn("Seahawk: dip at 8 nm 090")
    assert sea.turn().held("blue") == {}
    assert "Victor III" in sea.turn().held("blue")


def test_firing_ends_silent_running_for_a_turn(dice):
    dice(sonar=[1, 20])
    sea = Sea([unit("Knox")], [unit("Victor III", east=11, speed=6)]).turn(red="engage")
    assert needed(sea.turn()) == "10+"


def test_a_helicopter_can_guide_missiles_so_that_the_ship_stays_passive(dice):
    def radiates(helicopter_radar):
        blue = [unit("Knox"), unit("Seasprite", east=30, radar=helicopter_radar)]
        sea = Sea(blue, [unit("Oiler", east=45)]).turn()
        return sea.turn("Knox: fire Harpoon at T1").craft("Knox").markers.radar

    assert (radiates(True), radiates(False)) == (False, True)


def test_missiles_from_off_board_must_be_found_before_they_can_be_stopped(dice):
    area = {"at": [-30, 0], "radius_nm": 10}
    sea = Sea([BURKE], [unit("Slava", east=9), unit("Backfire", east=45)], area=area)
    sea.turn("flak off")
    dice(radar=1)
    sea.turn(red="Backfire: fire 2 AS-4 at T1")
    assert "they were not seen in time" in sea.news("blue")
    assert sea.stores("Burke")["Standard"] == 6


def test_an_unlocated_firer_shows_only_its_bearing(dice):
    sea = Sea([BURKE], [unit("Slava", east=45)]).turn().turn("fire 1 Tomahawk at T1")
    assert "attacked from bearing 270 with 1 Tomahawk" in sea.news("red")
    assert "Burke" not in sea.view("red").model_dump_json()


def test_the_firer_s_workings_leave_out_the_target_s_ecm(dice):
    sea = Sea([BURKE], [unit("Slava", east=45)]).turn().turn("fire 1 Tomahawk at T1")
    steps = sea.why("blue", "Burke fires")
    assert steps["Target's ECM"] == "not known"
    assert "Needed on a d20" not in steps


def test_a_located_enemy_s_faults_and_crew_do_not_show(dice):
    def seen(crew, damage):
        sea = Sea([BURKE], [unit("Slava", east=45, crew=crew)])
        sea.umpire(f"set red Slava: damage={damage}")
        return sea.turn(turns=2).view("blue")

    assert seen("good", 0) == seen("poor", 9)
