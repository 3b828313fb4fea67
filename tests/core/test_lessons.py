"""A tutorial's lessons follow what the learner can see, whatever they have done."""

import random
from itertools import islice

import pytest

from game.core import registry
from game.core.choices.tree import Choices
from game.core.errors import Refusal
from game.core.match import Match, Setup, TurnInputs
from renders.report import report_json, write_report
from tests.playing import Table

MISTAKES = {
    "harpoon/tutorial": [
        "",
        "Gannet: course 270, speed 29",
        "Gannet: course 000",
        "Gannet: stop",
        "Gannet: weapons hold",
        "Gannet: radar on",
        "Gannet: withdraw",
        "Gannet: fire 2 Harpoon bearing 180",
        "all: cancel",
        "all: emcon silent",
        "Seahawk: return",
        "Seahawk: altitude very low",
        "Seahawk: course 270",
        "Seahawk: close T1 to 1 nm",
        "Seahawk: shadow T2 at 5 nm",
        "mark T1 neutral",
        "drop T1",
    ],
    "upscope/tutorial": [
        "",
        "Tarpon: depth 4",
        "Tarpon: surface",
        "Tarpon: stop",
        "Tarpon: course SW",
        "Tarpon: course E, speed 2",
        "Tarpon: HP",
        "Tarpon: fire 4 stern",
        "Tarpon: fire 6 bow",
        "Tarpon: leave",
        "Tarpon: cancel",
    ],
}


def stray_tap(match, view, dice):
    """Any order that the panel offers."""
    choices, path = Choices(match.reader, view), ()
    while options := list(islice(choices.options(path), 30)):
        if (option := dice.choice(options)).line:
            return option.line
        path = option.path
    return ""


def played(scenario, seed, mistakes=0, tapping=False):
    """The learner's views and messages. They go astray in so many of the first five turns."""
    match, dice = Match(Setup.of(registry.scenario(scenario), seed)), random.Random(seed)
    learner, enemy = match.scenario.playable
    astray = dice.sample(range(5), mistakes)
    result, views, sent = match.start(), [], []
    while True:
        views.append(view := result.views[learner])
        if view.over or view.lesson.offers:
            return views, sent
        if view.turn in astray:
            sent.append(
                stray_tap(match, view, dice) if tapping else dice.choice(MISTAKES[scenario])
            )
            sheet = match.read_orders(view, sent[-1])
        else:
            sheet = match.read_orders(view, view.lesson.message)
            assert not sheet.refused
        inputs = TurnInputs(orders={learner: sheet.orders}, computer=[enemy])
        result = match.play(result.state, inputs)[1]


def has_won(view):
    return view.over and view.side in view.outcome.winners


@pytest.mark.parametrize(
    ("scenario", "titles"),
    [
        (
            "harpoon/tutorial",
            ["Find the enemy", "Follow the bearing", "Close the range", "Plan ahead"],
        ),
        ("upscope/tutorial", ["Take a look", "Close in", "Attack", "The captain has her"]),
    ],
)
def test_the_lessons_win_and_then_offer_a_real_battle(scenario, titles):
    views, _ = played(scenario, "a")
    assert [view.lesson.title for view in views[:4]] == titles
    assert has_won(views[-1]) and views[-1].turn <= 8
    assert not registry.scenario(views[-1].lesson.offers).tutorial


@pytest.mark.slow
@pytest.mark.parametrize("seed", "abcdef")
@pytest.mark.parametrize("scenario", MISTAKES)
def test_the_lessons_still_win_after_three_wrong_moves(scenario, seed):
    views, sent = played(scenario, seed, mistakes=3)
    assert has_won(views[-1]), sent
    for view in views:
        assert "T1" not in view.lesson.text or view.contact("T1")


@pytest.mark.slow
@pytest.mark.parametrize("seed", "abc")
@pytest.mark.parametrize("scenario", MISTAKES)
def test_the_lessons_still_win_after_three_taps_at_random(scenario, seed):
    views, sent = played(scenario, seed, mistakes=3, tapping=True)
    assert has_won(views[-1]), sent


def test_a_lesson_waits_until_it_has_been_done():
    table = Table("harpoon/tutorial")
    table.advance(2)
    assert not table.view("blue").contacts
    assert table.view("blue").lesson == table.history[0].views["blue"].lesson
    assert table.view("red").lesson is None and table.result.public.lesson is None


@pytest.mark.parametrize("order", ["scuttle", "flood magazines"])
def test_a_learner_who_can_no_longer_win_is_offered_a_fresh_start(order):
    table = Table("harpoon/tutorial")
    table.order("blue", f"Gannet: {order}")
    table.advance(3)
    assert table.view("blue").lesson.offers == "harpoon/tutorial"


def test_a_report_leads_with_the_lesson_and_its_lines_are_left_as_they_are_typed():
    view = Table("harpoon/tutorial").view("blue")
    short = write_report(view).short
    assert f"```\n{view.lesson.message}\n```" in short and "\\" not in short
    assert short.count("send the helicopter") == 1
    assert report_json(view)["lesson"]["orders"] == view.lesson.orders


def test_lessons_may_go_by_turn_with_their_orders_in_backticks():
    lessons = [{"turn": 1, "text": "Speed up, then `ready`:\n`Gannet: speed 25`"}]
    table = Table("harpoon/tutorial", lessons=lessons)
    assert table.view("blue").lesson is None
    lesson = table.advance().views["blue"].lesson
    assert (lesson.text, lesson.orders) == ("Speed up, then `ready`:", ["Gannet: speed 25"])
    assert table.match.setup.scenario.model_dump()["lessons"] == lessons


def test_a_cue_that_cannot_be_tested_is_refused():
    source = registry.source_of("harpoon/tutorial").replace(
        'unit = "Gannet", has = "Harpoon", w', "w"
    )
    with pytest.raises(Refusal, match="within needs a unit and a contact"):
        registry.read_scenario(source.encode(), "mine.toml")
