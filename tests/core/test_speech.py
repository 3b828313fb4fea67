"""Receipts, questions and refusals for everyday orders. The lines are model-written."""

from functools import cache
from random import Random

import pytest

from benchmarks import orders as benchmark
from game.core import registry
from game.core.match import TurnInputs
from game.core.orders.speech import figures, grammar, leads
from game.core.orders.tokens import tokenise
from tests.core.speaking import (
    ATLANTIC,
    CARRIER,
    CORAL,
    DUEL,
    ESCORTS,
    GULF,
    WOLVES,
    opening,
    read,
    said,
)
from tests.core.test_speech_meanings import MEANINGS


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
        "carry_on",
        "fire_again",
        "fire_next",
        "next_target",
        "likewise",
    }
    assert set(figures.READERS) < set(leads.OF_SLOT)
