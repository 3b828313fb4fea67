import pytest

from tests.rulesets.upscope.arena import SUB, SURFACE, Arena, boat, escort, freighter


def beam_shot(target=None, **how):
    return Arena([boat("2123", "NE")], [target or freighter(), escort("0140", name="Far")], **how)


def test_7_23_a_torpedo_meets_a_freighter(dice):
    dice(torpedo=[4], damage=[5])
    game = beam_shot().play("fire 1 bow steady speed 5")
    (event,) = (event for event in game.view(SUB).events if event.kind == "result")
    assert event.text.endswith("in 1721: 1 hit, for 7 damage.")
    assert event.time_s == 54
    assert event.workings.steps[0].value == "2"
    assert "1 of 8 left, top speed now 0" in game.said(SURFACE)
    assert "by 1 steam torpedo running NE" in game.said(SURFACE)
    assert "U-1" not in game.view(SURFACE).model_dump_json()


def test_7_22_a_miss_runs_on_for_its_range(dice):
    dice(torpedo=[5])
    game = Arena([boat("1744")], [freighter("0140", speed=0)])
    game.play("load G-7E\nfire 1 bow")
    running = [game.play().unit("U-1 salvo 1") is not None for _ in range(5)]
    assert running == [True, True, True, True, False]
    assert "has run out" in game.said(SUB)
    missed = beam_shot().play("fire 1 bow speed 5")
    assert "a miss" in missed.said(SUB)
    assert missed.where("U-1 salvo 1") == "1620 NE"


@pytest.mark.parametrize(("place", "result"), [("1721", "too close"), ("1720", "1 hit")])
def test_7_23_the_third_hex_is_the_first_armed(dice, place, result):
    dice(torpedo=[1])
    game = Arena([boat("1723")], [freighter(place, "NE", 0)]).play("fire 1 bow")
    assert result in game.said(SUB)


def test_5_23_a_delay_shortens_the_first_turn():
    game = beam_shot().play("fire 2 bow S60 speed 7 delay 3")
    assert game.where("U-1 salvo 1") == "2119 E"
    assert game.view(SUB).events[0].time_s == 39


def test_6_41_a_boat_fires_from_its_old_depth(dice):
    dice(torpedo=[4], damage=[6])
    game = beam_shot().play("depth 2, fire 1 bow speed 5")
    assert (game.facts("U-1")["depth"], game.facts("Clan")["damage"]) == (2, 6)
    assert "too deep to fire" in game.refusal(SUB, "fire 1 bow")


def test_5_23_sonar_lets_a_boat_fire_blind_from_depth_2(dice):
    dice(torpedo=[3])
    game = Arena([boat("2123", "NE", depth=2)], [freighter()], date="1943-06-01")
    assert "a miss" in game.play("fire 1 bow speed 5").said(SUB)


def test_5_23_bad_shots_are_refused():
    game = beam_shot()
    assert "has 1 stern tube ready" in game.refusal(SUB, "fire 2 stern")
    assert "runs at speed 5 or 7 or 8" in game.refusal(SUB, "fire 1 bow speed 6")
    assert "less than the torpedo's speed" in game.refusal(SUB, "fire 1 bow speed 5 delay 5")
    game.order(SUB, "fire 3 bow P30")
    assert "has 1 bow tube ready" in game.refusal(SUB, "fire 2 bow S30")
    assert "no ship in sight" in Arena([boat()], [freighter()], night_from=1).refusal(
        SUB, "fire 1 bow"
    )


@pytest.mark.slow
@pytest.mark.parametrize("place", ["2123", "2118", "1219", "1713"])
@pytest.mark.parametrize("facing", ["NE", "SE", "W"])
def test_a_shot_by_intent_meets_the_ship_where_its_receipt_says(place, facing):
    game = Arena([boat(place, facing)], [freighter()])
    receipt = game.receipt(SUB, "fire at T1")
    where = receipt.partition("they meet in ")[2][:4]
    game.play(turns=6)
    assert any(f"meets T1 in {where}" in text for text in game.told(SUB, "result"))


def test_a_plan_aims_for_the_markers_that_it_waits_on():
    game = Arena([boat("2525", "NE")], [freighter()])
    receipt = game.receipt(SUB, "fire spread of 2 at T1 if T1 shows S60")
    game.play(surface="S60", turns=3)
    assert f"in {receipt.partition('they meet in ')[2][:4]}" in game.told(SUB, "result")[0]


def test_7_22_a_zig_zag_doubles_back():
    game = Arena([boat("1730")], [freighter("0140", speed=0)], date="1943-06-01")
    game.play("load Zig-zag\nfire 1 bow")
    places = [game.where("U-1 salvo 1"), *(game.play().where("U-1 salvo 1") for _ in range(2))]
    assert places == ["1725 E", "1730 W", "1725 E"]
    assert "before a boat's first turn" in game.refusal(SUB, "load G-7A")


@pytest.mark.parametrize(("defence", "result"), [("steady", "1 hit"), ("stream foxer", "a miss")])
def test_7_26_foxer_spoils_a_homing_torpedo(dice, defence, result):
    dice(torpedo=[4])
    game = beam_shot(escort("1723", speed=3), date="1944-02-01")
    assert result in game.play("load Homing T-5\nfire 1 bow", f"Hero: {defence}").said(SUB)


def test_7_21_a_magnetic_trigger_hits_harder(dice):
    dice(torpedo=[1], damage=[6])
    assert "for 8 damage" in beam_shot().play("load G-7A magnetic\nfire 1 bow speed 5").said(SUB)


@pytest.mark.parametrize(("die", "seen"), [(3, True), (4, False)])
def test_7_27_broaching_gives_away_the_hex(dice, die, seen):
    dice(broach=[die])
    game = beam_shot(options={"broaching": True}).play("fire 4 bow HS")
    assert ("at hex 2123" in game.said(SURFACE)) == seen


@pytest.mark.parametrize(("reloading", "loaded"), [(True, [0, 2]), (False, [0, 0])])
def test_7_28_two_tubes_reload_in_seven_turns_once_the_shot_has_ended(reloading, loaded):
    game = Arena([boat("0330", "NE")], [freighter(speed=0)], options={"reloading": reloading})
    game.play("fire 4 bow, course E")
    counts = [game.play(turns=n).facts("U-1")["tubes"][:4] for n in (6, 1)]
    assert [sum(tube["loaded"] for tube in tubes) for tubes in counts] == loaded


def test_7_17_an_escort_sunk_first_drops_nothing(dice):
    dice(torpedo=[1], damage=[1])
    game = beam_shot(escort("1723", speed=3))
    game.play("fire 1 bow speed 5", "Hero: pattern 5 depth 1 at point 3")
    assert game.unit("Hero").state == "lost"
    assert "pattern" not in game.said(SURFACE)


def test_7_17_a_boat_sunk_first_never_fires_its_delayed_shot(dice):
    dice(underwater=[1], damage=[1])
    game = Arena([boat("1723"), boat(name="U-2")], [escort("1721", "W", 3)])
    game.play("U-1: fire 1 stern delay 4", "pattern 5 depth 1 at point 1")
    assert game.unit("U-1").state == "lost"
    assert "fires" not in game.said(SUB)
    assert game.state.world["salvos"] == []


@pytest.mark.parametrize(("how", "seen"), [({}, 1), ({"sea": "heavy"}, 0)])
def test_8_37_tracks_are_seen_close_by(how, seen):
    game = Arena([boat("1730")], [freighter("2021", speed=0)], **how).play("fire 2 bow speed 7")
    assert [c.last.detail for c in game.held(SURFACE)] == ["2 running"] * seen
    assert game.play().view(SURFACE).contacts == []


def test_a_hunt_works_into_position_and_fires(dice):
    dice(torpedo=[2], damage=[1])
    game = Arena([boat("2518", "W")], [freighter("1744")]).play("hunt", turns=12)
    assert game.view(SUB).outcome.winners == [SUB]
    assert "Sunk: Clan." in game.view(SUB).outcome.summary


def test_odds_use_the_same_solution():
    game = beam_shot()
    view = game.view(SUB)
    track = next(c.track for c in view.contacts if "Clan" in c.last.description)
    steps = game.match.staff.odds(view, view.unit("U-1"), track)
    shot = next(step.value for step in steps if step.label == "Best shot")
    assert steps[-1].value == "100%"
    assert "meets" in game.play(shot).said(SUB)
