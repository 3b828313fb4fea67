"""Orders in everyday words, in each ruleset. The lines are model-written."""

from functools import cache
from random import Random

import pytest

from benchmarks import orders as benchmark
from game.core import registry
from game.core.match import Match, Setup, TurnInputs
from game.core.orders.speech import figures, grammar, leads
from game.core.orders.tokens import tokenise

GULF = "harpoon/gulf-border", "blue"
BOATS = "harpoon/gulf-border", "red"
DUEL = "harpoon/barents-duel", "blue"
CARRIER = "sbg/carrier-action", "blue"
ATLANTIC = "swwas/bismarck", "allies"
CORAL = "toaw/coral-sea", "blue"
ESCORTS = "upscope/ambush", "surface"
WOLVES = "upscope/ambush", "submarine"
BOMBERS = "Bombing 5, Torpedo 5, Bombing 2, Torpedo 2"


@cache
def opening(scenario):
    match = Match(Setup.of(registry.scenario(scenario), "1", "fixed", {"as-printed": True}))
    return match, match.start()


def read(game, text):
    match, start = opening(game[0])
    return match.read_orders(start.views[game[1]], text.replace(" | ", "\n"))


def said(sheet):
    return sorted((order.unit, order.text) for order in sheet.orders)


MEANINGS = [
    (GULF, "Haly, head north at 20 kts", "Halyburton: course 000, speed 20"),
    (GULF, "switch on Halyburton's radar please", "Halyburton: radar on"),
    (GULF, "turn off the radar on Cape Ann", "Cape Ann: radar off"),
    (GULF, "Halyburton, come right to three one zero", "Halyburton: course 310"),
    (GULF, "slow the freighter down to twelve knots", "Cape Ann: speed 12"),
    (GULF, "launch the helicopter", "Seahawk 2: launch"),
    (GULF, "Seahawk 1 put down the sonar here", "Seahawk 1: hover"),
    (
        GULF,
        "Halyburton move to 5 miles south of Cape Ann and stay with her",
        "Halyburton: station 5 nm 180 from Cape Ann",
    ),
    (GULF, "Seahawk 1 RTB", "Seahawk 1: return"),
    (GULF, "Seahawk 1, climb to 10,000 ft", "Seahawk 1: altitude medium"),
    (GULF, "Halyburton: 2x Harpoon BOL down 320", "Halyburton: fire 2 Harpoon bearing 320"),
    (GULF, "Halyburton, do not fire unless fired upon", "Halyburton: weapons tight"),
    (GULF, "Halyburton stop zigzag", "Halyburton: zigzag off"),
    (GULF, "Halyburton 290, Cape Ann 280", "Halyburton: course 290 | Cape Ann: course 280"),
    (GULF, "if we spot anything, Haly goes to flank", "Halyburton: when contact then speed full"),
    (GULF, "Haly radar on for 3 min", "Halyburton: radar on for 3 min then radar off"),
    (
        GULF,
        "Halyburton: launch Seahawk 2 and search 50 nm north",
        "Seahawk 2: launch, search 50 nm north",
    ),
    (
        GULF,
        "Seahawk 1: goto Jubail, search radius 20 nm",
        "Seahawk 1: goto Jubail then search radius 20 nm",
    ),
    (
        GULF,
        "Halyburton, slow to 8 and go dark if you see a sub",
        "Halyburton: when submarine detected then speed 8, emcon silent",
    ),
    (BOATS, "306: c/s 120/30", "Boat 306: course 120, speed 30"),
    (BOATS, "both boats go EMCON", "all: emcon silent"),
    (BOATS, "Boat 306 radar on | all wpns free", "Boat 306: radar on | all: weapons free"),
    (BOATS, "308 fall in 2000 yds astern of 306", "Boat 308: station 2000 yd astern of Boat 306"),
    (DUEL, "make your depth 400 feet, 5 knots", "depth intermediate 2, speed 5"),
    (DUEL, "stream the tail and come to PD", "array out, depth periscope"),
    (CARRIER, "Coventry, all stop", "Coventry: stop"),
    (CARRIER, "Harriers 2-3 take off", "Harrier 2, Harrier 3: launch"),
    (CARRIER, "Arrow weapons free", "Arrow: engage"),
    (CARRIER, "Arrow, protect the carrier", "Arrow: screen Invincible"),
    (ATLANTIC, "Hood, make for Denmark Strait at 27 kt", "Holland: goto Denmark Strait, speed 3"),
    (ATLANTIC, "Holland: speed 4 knots", "Holland: speed 0.5"),
    (ATLANTIC, "Holland: speed 2+", "Holland: speed 2.5"),
    (GULF, "Haly go south as quickly as you can", "Halyburton: course 180, speed full"),
    (ATLANTIC, "Reykjavik search to the west", "Reykjavik: search 225 to 315"),
    (CORAL, "send Lex to Rennell at flank speed", "Lexington: goto Rennell, full speed"),
    (("toaw/coral-sea", "red"), "Zuikaku, go to Rennell", "Zuikaku: goto Rennell"),
    (("toaw/coral-sea", "red"), "Zuikaku go to full speed", "Zuikaku: full speed"),
    (CORAL, "VF-42 fly CAP over Yorktown", "Fighting 42: cover"),
    (ESCORTS, "Pelican, port 60, 17 knots", "Pelican: P60, speed 4"),
    (WOLVES, "take U-66 down to 240 feet", "U-66: depth 2"),
    (WOLVES, "U-66, take her down to 2", "U-66: depth 2"),
    (GULF, "Halyburton, weapons free, remain radiating", "Halyburton: weapons free, radar on"),
    (GULF, "Haly go west slowly, about 6 knots", "Halyburton: course 270, speed 6"),
    (GULF, "set EMCON on Halyburton", "Halyburton: emcon silent"),
    (GULF, "Haly radar on 5 min then off", "Halyburton: radar on for 5 min then radar off"),
    (GULF, "SH1 315 med alt", "Seahawk 1: course 315, altitude medium"),
    (GULF, "could Cape Ann go west please", "Cape Ann: course 270"),
    (CARRIER, "Arrow go over to the carrier and guard her", "Arrow: screen Invincible"),
    (ATLANTIC, "Holland sails at dusk for Brest", "Holland: at 2000 goto Brest"),
    (ATLANTIC, "Holland W 3", "Holland: goto 3 zones W"),
    (ATLANTIC, "Holland, slow to speed 2", "Holland: speed 2"),
    (ATLANTIC, "Faroes Patrol, maintain present position", "Faroes Patrol: stay"),
    (ATLANTIC, "get the Hudsons at Sumburgh to look west", "Sumburgh: search sector 225 to 315"),
    (ATLANTIC, "Home Fleet put up fighters", "Home Fleet: cap"),
    (ATLANTIC, "Repulse is detached", "Home Fleet: detach Repulse"),
    (CORAL, "the bombers go for the carriers", f"{BOMBERS}: strike carriers"),
    (CORAL, "Yorktown go to Rennell and wait there", "Yorktown: goto Rennell then hold"),
    (GULF, "all ships except Cape Ann make 20 knots", "Halyburton: speed 20"),
    (GULF, "Halyburton steer 200, distance 25 miles", "Halyburton: goto 25 nm 200"),
    (GULF, "Halyburton go more slowly, 8 knots is enough", "Halyburton: speed 8"),
    (GULF, "Halyburton radar on briefly", "Halyburton: radar on for 1 step then radar off"),
    (GULF, "Halyburton follow Cape Ann", "Halyburton: station Cape Ann"),
    (
        GULF,
        "Seahawk 2 launch at 0700 and search 30 miles west",
        "Seahawk 2: at 0700 launch, search 30 nm west",
    ),
    (BOATS, "306 radar on, rest off", "Boat 306: radar on | Boat 308: radar off"),
    (CARRIER, "Harrier 3 depart at 7.15", "Harrier 3: at 0715 launch"),
    (CORAL, "Yorktown hold til 0900, then Rennell", "Yorktown: hold until 0900 then goto Rennell"),
    (GULF, "Seahawk 1 come home, you're low on gas", "Seahawk 1: return"),
    (GULF, "Halyburton come up to 25", "Halyburton: speed 25"),
    (ATLANTIC, "Reykjavik search the western sector", "Reykjavik: search 225 to 315"),
    (ATLANTIC, "Holland DS spd 3", "Holland: goto Denmark Strait, speed 3"),
    (ATLANTIC, "Holland speed two and a half", "Holland: speed 2.5"),
    (ATLANTIC, "Sumburgh strike BB w/in 5", "Sumburgh: strike battleships within 5 zones"),
    (
        ATLANTIC,
        "Holland proceed to Brest via Faroes Gap and Convoy Lanes",
        "Holland: goto Brest via Faroes Gap, Convoy Lanes",
    ),
    (GULF, "Halyburton go 5 knots more slow", "Halyburton slow down by 5 knots"),
    (GULF, "Halyburton bring the ship to a complete stop", "Halyburton: stop"),
    (
        GULF,
        "if anything shoots at us, Halyburton radar on",
        "Halyburton: when incoming then radar on",
    ),
    (
        CARRIER,
        "Coventry go north | have Arrow follow her",
        "Coventry: course 000 | Arrow: station Coventry",
    ),
    (
        CARRIER,
        "Arrow go 3 miles south of Invincible and stay there",
        "Arrow: station 3 nm 180 from Invincible",
    ),
    (CARRIER, "Coventry defend w/ 2, pri 1", "Coventry: defend with 2, priority 1"),
    (ESCORTS, "Pelican RF", "Pelican: S60"),
    (ESCORTS, "Pelican full speed on turn 3", "Pelican: in 2 turns full speed"),
]


@pytest.mark.parametrize(("game", "line", "meaning"), MEANINGS, ids=[row[1] for row in MEANINGS])
def test_a_line_means_what_the_order_language_would_say(game, line, meaning):
    got, meant = read(game, line), read(game, meaning)
    assert (got.refused, meant.refused) == ([], [])
    assert said(got) == said(meant)


@pytest.mark.parametrize("order", ["course 270", "full speed", "weapons free", "come left to 240"])
@pytest.mark.parametrize(
    ("game", "unit"),
    [
        (GULF, "Halyburton"),
        (CARRIER, "Coventry"),
        (ATLANTIC, "Holland"),
        (CORAL, "Yorktown"),
        (ESCORTS, "Pelican"),
    ],
)
def test_what_all_navies_say_works_in_every_ruleset(game, unit, order):
    sheet = read(game, f"{unit}, {order}")
    assert not sheet.refused
    assert {one.unit for one in sheet.orders} == {unit}


@pytest.mark.parametrize(
    ("scenario", "side", "line", "meaning"),
    [
        (*CORAL, "Yorktown go to the island Rennell", "Yorktown: goto Rennell"),
        (
            *(*GULF, "Seahawk 1 circle around Bushehr searching within 30 miles"),
            "Seahawk 1: search Bushehr radius 30 nm",
        ),
        (
            *("swwas/bismarck+battle", "allies", "Home Fleet steam at best speed to intercept T2"),
            "Home Fleet: speed full, intercept T2",
        ),
        (*CORAL, "Yorktown go to Rennell island", "Yorktown: goto Rennell"),
        (
            *("harpoon/tanker-war+battle", "red", "the speedboats make attack on T2"),
            "Ashura 1, Ashura 2: attack T2",
        ),
        (
            *("swwas/bismarck+battle", "axis", "Lutjens, ships to break off at 25 percent damage"),
            "Lütjens: break off at 25%",
        ),
        (
            *("swwas/bismarck+battle", "axis", "Lutjens close the range and finish them"),
            "Lütjens: battle fight, range close",
        ),
        (
            *("toaw/denmark-strait+battle", "blue"),
            "if Hood gets damaged she should stay at least 40 km from them",
            "Hood: when damage then evade T1 by 40 km",
        ),
        (
            *("upscope/gudgeon+battle", "submarine", "only shoot when we have a good solution"),
            "Gudgeon: fire on a good solution",
        ),
        (
            *("swwas/coral-sea", "allies", "TF 17, strike carriers when within 6 zones"),
            "TF 17: strike carriers within 6 zones",
        ),
        (
            *("sbg/carrier-action+battle", "blue", "Harrier 2, splash the Etendard, track 6"),
            "Harrier 2: attack T6",
        ),
    ],
)
def test_a_line_with_a_tempting_wrong_reading_is_read_as_meant(scenario, side, line, meaning):
    row = {"scenario": scenario, "side": side}
    assert said(benchmark.read(row, line)) == said(benchmark.read(row, meaning)) != []


@pytest.mark.parametrize(
    "line",
    [
        "Harrier 1 take the one on the left",
        "Harrier 3 switch to T5",
        "Coventry shoot any radar that lights up",
        "if a Skyhawk comes within 20 miles Coventry fire at it",
        "Harrier 1 return when out of missiles",
    ],
)
def test_what_cannot_be_told_or_tested_in_battle_orders_nothing(line):
    sheet = benchmark.read({"scenario": "sbg/carrier-action+battle", "side": "blue"}, line)
    assert sheet.refused
    assert not sheet.orders


def test_the_receipt_says_how_words_were_put_on_the_scale():
    assert "27 kt is speed 3" in read(ATLANTIC, "Holland 27 kts").orders[0].notes[0]
    assert read(WOLVES, "U-66 dive to 240 feet").accepted[0].notes == ["240 feet is depth 2 (3.7)."]


def test_a_turn_or_a_change_of_speed_is_counted_from_the_present():
    unit = opening(GULF[0])[1].views["blue"].unit("Halyburton")
    meant = f"Halyburton: course {(unit.course_deg + 30) % 360:03.0f}, speed {unit.speed_kt + 5}"
    for line in ("course +30, speed +5", "starboard 30 and speed up by 5 knots"):
        assert said(read(GULF, f"Halyburton: {line}")) == said(read(GULF, meant))


@pytest.mark.parametrize(("side", "by_deg"), [("Right", 179), ("Left", -179)])
def test_a_reversal_turns_the_way_that_was_ordered(side, by_deg):
    [unit] = opening(DUEL[0])[1].views["blue"].commandable
    meant = f"course {(unit.course_deg + by_deg) % 360:03.0f} hard"
    assert said(read(DUEL, f"{side} full rudder, reverse course")) == said(read(DUEL, meant))


def test_a_word_that_is_passed_over_is_named_and_holds_up_a_shot():
    sheet = read(GULF, "Halyburton go straight north quietly")
    assert sheet.skipped == ["I read that without “quietly”."]
    sheet = read(GULF, "Halyburton quietly fire 2 Harpoon bearing 300")
    assert (sheet.orders, len(sheet.questions)) == ([], 1)


@pytest.mark.parametrize(
    ("line", "meaning"),
    [
        ("give T1 three fish", "fire spread of 3 at T1"),
        ("fire tubes 1, 2 and 3 at T1", "fire spread of 3 at T1"),
        ("fire everything forward at T1", "fire spread of 6 at T1"),
        ("fire a spread of 3, 30 degrees to port", "fire 3 bow P30"),
        ("fire one, fire two, fire three at T1", "fire spread of 3 at T1"),
        ("go to where T1 was last seen", "goto T1"),
        ("stern tubes, fire two", "fire 2 stern"),
        ("battle surface, gun action on T1", "surface, guns on T1"),
        ("get into firing position on T1", "hunt T1"),
    ],
)
def test_a_submarine_in_contact_attacks_in_her_own_words(line, meaning):
    match, view = in_contact()
    got, meant = (match.read_orders(view, text) for text in (line, meaning))
    assert said(got) == said(meant) != []


@cache
def in_contact():
    match, result = opening("upscope/gudgeon")
    for _ in range(2):
        result = match.resolve(result.state, TurnInputs(orders={}))
    return match, result.views["submarine"]


def test_a_shot_is_not_moved_to_other_tubes_unasked():
    match, view = in_contact()
    sheet = match.read_orders(view, "fire stern tubes at T1")
    assert not sheet.orders
    assert "whichever tubes bear" in sheet.refused[0].reason


def test_a_report_of_being_hit_is_no_attack():
    match, view = in_contact()
    assert not match.read_orders(view, "Gudgeon hit by T1").orders


def test_an_attack_on_whatever_comes_near_spares_neutrals():
    sheet = read(GULF, "Halyburton, if it gets within 20 miles attack it")
    assert said(sheet) == said(read(GULF, "Halyburton: when hostile within 20 nm then attack it"))


def test_weapons_free_steers_no_ship():
    sheet = read(("upscope/denmark-strait", "surface"), "Connole weapons free")
    assert said(sheet) == [("Connole", "each time a contact is detected: fire at it")]


def test_a_line_that_begins_with_then_goes_on_from_the_one_before():
    meant = said(read(GULF, "Halyburton: goto Jubail then stop"))
    assert said(read(GULF, "Halyburton go to Jubail | then stop")) == meant
    sheet = read(GULF, "Halyburton go to Jubail | then zork")
    assert said(sheet) == said(read(GULF, "Halyburton: goto Jubail"))
    assert [bad.line for bad in sheet.refused] == [2]


def test_a_station_between_two_units_is_halfway():
    view = opening(CARRIER[0])[1].views["blue"]
    [order] = read(CARRIER, "Arrow get between Invincible and Coventry").orders
    point = order.commands[0].position("where").point
    ends = [view.unit(name).point for name in ("Invincible", "Coventry")]
    half = view.space.distance(*ends) / 2
    assert [view.space.distance(point, end) for end in ends] == pytest.approx([half] * 2, abs=0.2)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Halyburton go north by the coast", "not “by the coast”"),
        ("Halyburton go north if they dive", "I cannot test “if they dive”"),
    ],
)
def test_a_refusal_names_the_words_that_stood_in_the_way(line, cause):
    [bad] = read(GULF, line).refused
    assert cause in bad.reason


def test_a_place_that_is_spoken_to_sends_nobody_there():
    sheet = read(("swwas/pedestal", "allies"), "Malta, bomb Trapani")
    assert not sheet.orders
    assert sheet.refused[0].reason == "Malta is a place, and not one of your units."


def test_a_turn_after_a_passage_is_not_dropped():
    assert said(read(GULF, "Halyburton turn around and go to Jubail")) == said(
        read(GULF, "Halyburton: goto Jubail")
    )
    sheet = read(GULF, "Halyburton go to Jubail and turn around")
    assert said(sheet) != said(read(GULF, "Halyburton: goto Jubail"))


@pytest.mark.parametrize(
    "line",
    [
        "Seahawk 1 go near to Bushehr, 20 miles west of it",
    ],
)
def test_two_moves_that_may_be_meant_as_one_get_a_question(line):
    sheet = read(GULF, line)
    assert sheet.questions and not sheet.orders


def test_a_second_leg_is_measured_from_the_end_of_the_first():
    [order] = read(GULF, "Halyburton go 6 miles north then 6 miles east").orders
    first, second = (command.positions("route")[0].point for command in order.commands)
    assert second[1] == pytest.approx(first[1], abs=0.001)
    assert second[0] > first[0]


@pytest.mark.parametrize(
    ("game", "line", "readings"),
    [
        (GULF, "Halyburton radar on?", 1),
        (GULF, "Halyburton turn 30", 3),
        (GULF, "Halyburton come right 120", 2),
        (GULF, "Halyburton: goto 26.30N 52.30E", 2),
        (GULF, "Halyburton: speed 8, speed 12", 2),
        (GULF, "Halyburton: launch Seahawk 2, goto Jubail", 2),
        (GULF, "Halyburton incrase speed to 20", 1),
        (GULF, "Halyburton increase 5 knots", 2),
        (DUEL, "go down 50 metres", 1),
        (GULF, "Seahawk 1 climb to high altitude", 1),
        (ATLANTIC, "Holland: stay at 2312", 2),
        (CORAL, "Lexington go south 6 hexes ahead of Yorktown", 1),
        (WOLVES, "U-66 weapons free", 2),
        (ESCORTS, "Pelican head south", 2),
        (WOLVES, "U-66: stop", 3),
    ],
)
def test_doubt_gets_a_question_whose_every_reading_is_accepted(game, line, readings):
    sheet = read(game, line)
    assert not sheet.orders
    [offered] = sheet.questions
    answers = [read(game, reading) for reading in offered]
    assert not any(answer.refused for answer in answers)
    assert len({str(said(answer)) for answer in answers}) == readings


@pytest.mark.parametrize(
    "line",
    [
        "Halyburton don't fire Harpoon bearing 090",
        "no need to launch Seahawk 2",
        "can Halyburton make 29 knots",
        "Halyburton fired 2 Harpoon bearing 135",
        "Halyburton is heading north",
        "Halyburton speed 8 or 12",
        "Halyburton speed -10",
        "Halyburton speed 1,200",
        "Halyburton speed 10-120",
        "Halyburton radar on ❌",
        "Halyburton speed ≠ 20",
        "Halyburton stop search",
        "Halyburton fire at Cape Ann",
        "Halyburton go from Jubail",
        "Halyburton leave Jubail",
        "Halyburton get out of Bushehr",
        "Halyburton stop going north",
        "Halyburton too fast",
        "Halyburton, can we launch Seahawk 2",
        "Halyburton get ready to fire 2 Harpoon bearing 300",
        "Halyburton prepare to launch Seahawk 2",
        "Halyburton go north but wait for my signal",
        "Halyburton break off and hold fire",
        "don't turn on Halyburton's radar",
        "Halyburton stop before Bushehr",
        "Halyburton go north to Zork",
        "Halyburton go north so we get there by 1200",
        "Halyburton go north to avoid them if they come",
        "Halyburton, be careful near Bushehr",
        "Halyburton, if the boats turn north stop",
        "Halyburton stop if it's hostile",
        "Halyburton Harpoon",
        "Halyburton go north, otherwise stop",
        "later Halyburton go north",
        "maybe send Cape Ann to Bushehr",
        "Halyburton goto Jubail then Cape Ann stop",
        "if Cape Ann is hit, Halyburton stop",
        "Halyburton: when torpedo detected then fire 1 Mk46",
    ],
)
def test_what_is_no_order_orders_nothing(line):
    sheet = read(GULF, line)
    assert (sheet.orders, len(sheet.refused)) == ([], 1)


@pytest.mark.parametrize(
    "reason",
    ["to cut them off", "so it's quieter", "because we need to dive", "for wait the ships"],
)
def test_a_reason_is_quoted_and_orders_nothing(reason):
    sheet = read(DUEL, f"head west {reason}")
    assert said(sheet) == said(read(DUEL, "course 270"))
    assert sheet.skipped == [f"“{reason}” is taken as your reason, and orders nothing."]


def test_a_word_that_is_short_for_a_place_stays_a_direction():
    game = "swwas/pedestal", "axis"
    assert said(read(game, "Trapani recce west")) == said(read(game, "Trapani: search 225 to 315"))


def test_what_is_so_already_is_no_refusal():
    sheet = read(CORAL, "Lexington should stay with Yorktown")
    assert (sheet.orders, sheet.refused) == ([], [])
    assert "already sails with Yorktown" in sheet.skipped[0]


def test_an_order_that_the_rules_lack_says_so_and_offers_the_nearest():
    [bad] = read(CORAL, "Yorktown, lay mines at Rennell").refused
    assert (bad.reason, bad.readings) == ("These rules have no mines.", ["Yorktown: goto Rennell"])


@pytest.mark.slow
def test_a_sample_of_the_tuning_lines_is_read_and_no_trap_is_sprung():
    games = GULF[0], CARRIER[0], ATLANTIC[0], "toaw/java-sea", "upscope/ons-138"
    rows = [row for row in benchmark.rows_of(benchmark.SAMPLE) if row["scenario"] in games]
    traps = [row for row in rows if row["canonical"].startswith("!")]
    assert [row["line"] for row in traps if benchmark.verdict(row) == "TRAP SPRUNG"] == []
    sample = Random(1).sample([row for row in rows if row not in traps], 120)
    alike = [
        said(benchmark.read(row, row["line"])) == said(benchmark.read(row, row["canonical"]))
        for row in sample
    ]
    # The benchmark also counts different words that come to the same, which takes playing out.
    assert sum(alike) >= 103


def test_a_hint_is_never_a_destructive_order():
    for line in ("Halyburton scutle", "Halyburton scuttle?", "Halyburton kindly scuttle zork"):
        [bad] = read(GULF, line).refused
        assert "scuttle" not in f"{bad.readings}{bad.example}"


def test_all_launches_nothing_that_is_aboard():
    for line in ("all: course 220", "everyone head southwest"):
        sheet = read(GULF, line)
        assert "Seahawk 2" not in {order.unit for order in sheet.orders}
        assert any("Seahawk 2" in note for note in sheet.skipped)
    assert [order.unit for order in read(GULF, "all: launch").orders] == ["Seahawk 2"]


def test_shots_are_counted_with_those_already_ordered():
    sheet = read(GULF, "Halyburton: fire 3 Harpoon bearing 300 | fire 3 Harpoon bearing 310")
    assert len(sheet.orders) == 1
    assert "orders for 3 already" in sheet.refused[0].reason


@pytest.mark.slow
def test_every_token_and_character_of_an_accepted_line_is_used_or_is_filler():
    """So anything foreign, wherever it is put, must change the reading or stop it."""
    random = Random(1)
    foreign = ["not", "never", "or", "maybe", "zork", "7777", "-3", "+4", "?", "≠", "$", "½", "🚫"]
    for game, line, _ in MEANINGS:
        line = line.split(" | ")[-1]
        before, edges = said(read(game, line)), [token.end for token in tokenise(line)]
        for _ in range(6):
            at, extra = random.choice(edges), random.choice(foreign)
            changed = f"{line[:at]} {extra} {line[at:]}"
            sheet = read(game, changed)
            assert sheet.refused or said(sheet) != before, changed


@pytest.mark.slow
def test_no_line_is_taken_with_nothing_to_show_for_it():
    random = Random(1)
    verbs = ["", "", "escort", "screen", "join", "cover", "patrol", "and", "force", "convoy"]
    for game in (("toaw/java-sea", "red"), CORAL, ATLANTIC, GULF, WOLVES):
        names = [unit.name for unit in opening(game[0])[1].views[game[1]].commandable]
        for _ in range(30):
            line = f"{random.choice(names)} {random.choice(verbs)} {random.choice(['', *names])}"
            sheet = read(game, line)
            assert sheet.orders or sheet.refused or any(sheet.skipped), line


def test_a_verb_between_two_names_is_no_third_name():
    game = "toaw/java-sea", "red"
    meant = said(read(game, "Jintsu: join Main convoy"))
    assert said(read(game, "Jintsu escort Main convoy")) == meant


def test_a_heading_with_no_order_under_it_is_reported():
    sheet = read(GULF, "Seahawk 1 | Halyburton | speed 8 | Cape Ann:")
    assert [order.unit for order in sheet.orders] == ["Halyburton"]
    assert [bad.line for bad in sheet.refused] == [1]
    assert sheet.skipped == ["No order follows “Cape Ann:”"]


@pytest.mark.parametrize("line", ["slow both ships down to 12", "all ships 270 at 12 knots"])
def test_the_receipt_says_once_who_keeps_station_instead(line):
    notes = [note for entry in read(GULF, line).accepted for note in entry.notes]
    assert notes == ["Cape Ann keeps station on her."]


@pytest.mark.slow
def test_every_figure_of_an_accepted_line_counts():
    for game, line, _ in MEANINGS:
        before = said(read(game, line))
        for token in (token for token in tokenise(line) if token.kind == "number"):
            changed = f"{line[: token.start]}{float(token.text) * 3 + 11:g}{line[token.end :]}"
            sheet = read(game, changed)
            assert sheet.refused or said(sheet) != before, changed


def test_the_grammar_and_the_dialects_agree():
    intents = {phrase.meaning for phrase in grammar.common_grammar().phrases[grammar.ORDERS]}
    intents = {name for name in intents if not name.startswith(grammar.OWN_WORDING)}
    spoken = {name for one in registry.rulesets() for name in registry.ruleset(one).dialect.orders}
    assert spoken - intents == set()
    assert {name for name in intents - spoken if grammar.lacking(name) == ("", [])} == {
        "fire_again",
        "fire_next",
        "next_target",
        "likewise",
    }
    assert set(figures.READERS) < set(leads.OF_SLOT)
