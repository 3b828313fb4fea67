"""Look-ups through the referee: a game's own tables, and no more than a side may know."""

import re
from copy import deepcopy

import pytest

from bot.referee import NewGame, Referee, Refusal
from bot.referee.lobby.joining import Lobby
from bot.referee.reports.reference import Reference
from bot.referee.reports.why import Explanations
from bot.referee.umpire import Umpire
from game.core import registry
from tests.referee.club import SEED


def skirmish(club, red_orders="Bodry: speed 5"):
    """Ajax has fired on Boyky. Returns the players and the number of that event."""
    uma = club.member("Uma")
    ann, bob, gil = club.game(("Ann", "Bob", "Gil"), organiser=uma, umpire=True, pace="fixed")
    uma.do(Umpire.edit, "set red Boyky: position=0504")
    club.turn(ann, bob, gil)
    ann.write("Ajax: fire 2 Shell at T1")
    bob.write(red_orders)
    club.turn(ann, bob, gil)
    [number] = [n for n, e in enumerate(club.view("blue").events, 1) if e.kind == "result"]
    return uma, ann, bob, number


def answer(member, use_case, *arguments):
    try:
        return member.do(use_case, *arguments)
    except Refusal as refusal:
        return refusal.message


def test_why_keeps_the_roll_back_until_the_game_is_over(club):
    uma, ann, _, number = skirmish(club)
    during = ann.do(Explanations.why, number)
    assert "Ajax scores" in during.text and "Needed: 4" in during.text
    assert "Chance: 50%" in during.text and "3 Gunfire" in during.text
    assert "Roll" not in during.text and SEED not in during.text
    assert [button.label for button in during.buttons] == ["3 Gunfire"]
    assert ann.write(f"why {number}").text == during.text

    [truth] = [c.value for c in uma.do(Explanations.event_choices, "scores")]
    assert "Roll" in uma.do(Explanations.why, truth).text

    uma.do(Umpire.declare, "blue", "Enough.")
    after = ann.do(Explanations.why, number, 2).text
    assert "Roll" in after and "Needed: 4" in after


def test_why_keeps_it_back_while_the_fog_outlasts_the_game(club, monkeypatch):
    uma, ann, _, number = skirmish(club)
    uma.do(Umpire.declare, "blue", "Enough.")
    monkeypatch.setattr("bot.referee.reports.why.fog_has_lifted", lambda table: False)
    assert "Roll" not in ann.do(Explanations.why, number, 2).text


@pytest.mark.slow
def test_why_finds_the_roll_of_an_event_in_a_sleeper_s_digest(club):
    uma, ann, bob, _ = skirmish(club)
    gil = club.member("Gil")
    ann.write("Ajax: fire 1 Shell at T1\nwake on nothing\nsleep until 0800")
    club.turn(bob, gil)
    club.wait(hours=24)
    view = club.view("blue")
    [number] = [n for n, e in enumerate(view.events, 1) if e.kind == "result"]
    assert view.events[number - 1].time_s < view.time_s
    uma.do(Umpire.declare, "blue", "Enough.")
    assert "Roll" in ann.do(Explanations.why, number, view.turn).text


@pytest.mark.slow
def test_bad_questions_are_explained(club):
    _, ann, _, _ = skirmish(club)
    for use_case, arguments, cause in [
        (Explanations.why, (99,), "has events 1 to"),
        (Explanations.why, ("²",), "no event"),
        (Explanations.why, (1, 40), "turn 0 to turn 2"),
        (Explanations.chances, ("Ajaz", "T1"), "Did you mean Ajax"),
        (Explanations.chances, ("Ajax", "T9"), "no track T9"),
        (Explanations.chances, ("Ajax", ""), "no track"),
        (Reference.rule, ("sonar", "harpon"), "Did you mean harpoon"),
        (Reference.rule, ("@everyone xyzzy qqqq",), r"No rule fits “\\@everyone"),
        (Reference.unit, ("xyzzy",), "nothing like"),
        (Reference.odds, (None, "a=1"), "Choose a calculator"),
    ]:
        assert re.search(cause, answer(ann, use_case, *arguments).text), arguments
    for use_case, *arguments in ((Explanations.why, 1), (Explanations.chances, "Ajax", "T1")):
        with pytest.raises(Refusal, match=r"no seat|not playing"):
            club.member("Eve").do(use_case, *arguments)


def test_twin_games_answer_alike_whatever_the_enemy_does_unseen(open_club):
    answers = []
    for red_orders in ("Bodry: speed 5", "Bodry: goto 3030, dive\nmark Lair at 3535"):
        _, ann, _, number = skirmish(open_club(), red_orders)
        asked = [(Explanations.why, n) for n in range(number + 3)]
        asked += [(Explanations.chances, "aj", t) for t in ("t1", "T2", "Bodry", "Lair")]
        asked += [(Explanations.chances, "Bodry", "T1"), (Reference.unit, "Bodry")]
        asked += [(Explanations.event_choices, ""), (Explanations.unit_choices, "")]
        asked += [(Explanations.track_choices, "")]
        answers.append([answer(ann, *question) for question in asked])
        assert "Each shell: 50%" in ann.write("odds Ajax vs T1").text
    assert answers[0] == answers[1]


def test_a_rule_by_letter_is_the_game_s_own_and_orders_stay_orders(club):
    ann, _ = club.game()
    assert "Lookouts see two hexes" in ann.write("rule detection").text
    assert "no unit or group" in ann.write("Rule Britannia: speed 5").text


def test_look_ups_read_the_tables_that_the_game_was_opened_with(club, monkeypatch):
    shipped = registry.tables
    changed = deepcopy(shipped("upscope"))
    changed["tables"]["crews"]["rows"][1][1] = 77
    changed["weapons"]["torpedoes"]["Mark XIV"]["rating"] = 13
    ann, eve = club.member("Ann"), club.member("Eve", place=None)
    with monkeypatch.context() as patch:
        patch.setattr(registry, "tables", lambda one: changed)
        ann.do(Lobby.open, NewGame("upscope/priens-last-patrol"))

    for use_case, query, mark in [
        (Reference.rule, "upscope 8.24", " 77 "),
        (Reference.odds, "upscope sonar", "+77"),
        (Reference.unit, "Mark XIV", "rating: 13"),
    ]:
        own = ann.do(use_case, query)
        assert mark in own.text and "With the tables of" in own.text
        assert mark in ann.press(own, "Post").text
        assert mark not in eve.do(use_case, query).text
        with pytest.raises(Refusal, match="no game"):
            eve.press(own, "Post")


def test_a_long_answer_has_pages_that_survive_a_restart(club):
    ann = club.member("Ann")
    page, pages = ann.do(Reference.rule, "harpoon"), []
    club.restart()
    while any(button.label.startswith("More") for button in page.buttons):
        pages.append(page.text)
        page = ann.press(page, "More")
    whole = "\n".join([*pages, page.text])
    assert pages and all(entry.title in whole for entry in registry.rule_entries("harpoon"))


@pytest.mark.parametrize("action", ["look", "look:0", "post:0:rule:0:harpoon:99", "look:7:rule:0"])
def test_a_button_to_something_that_is_gone_is_refused(club, action):
    with pytest.raises(Refusal):
        club.member("Ann").do(Referee.press, action)
