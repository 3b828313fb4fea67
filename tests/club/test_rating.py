from datetime import UTC, date, datetime

import pytest

from bot.referee import Refusal
from bot.referee.club.rating import START, Result, Team, rate, stated_bias
from bot.referee.model.schedule import read_past_day
from game.core import registry
from storage.kinds import Verdict

NOW = datetime(2027, 3, 1, 19, tzinfo=UTC)  # a Monday


def won(winners, losers, scenario="duel", side="blue", bias=0):
    """`bias` favours blue."""
    sides = ["blue", "red"] if side == "blue" else ["red", "blue"]
    teams = [
        Team(key, tuple(players), verdict, bias * (key == "blue"))
        for key, players, verdict in zip(
            sides, (winners, losers), (Verdict.WON, Verdict.LOST), strict=True
        )
    ]
    return Result(NOW, "", tuple(teams), scenario)


def gain(player, *results):
    return rate(results)[player].rating.points - START


def test_a_win_from_the_favoured_side_earns_less():
    uphill, even = gain(1, won([1], [2], side="red", bias=180)), gain(1, won([1], [2]))
    assert uphill > even > gain(1, won([1], [2], bias=180)) > 0


def test_a_bias_is_learnt_for_its_own_scenario():
    blue_always_wins = [won([n], [n + 1]) for n in range(10, 50, 2)]
    as_blue = gain(1, *blue_always_wins, won([1], [2]))
    as_red = gain(1, *blue_always_wins, won([1], [2], side="red"))
    assert as_red > 2 * as_blue
    assert gain(1, *blue_always_wins, won([1], [2], "another")) == gain(1, won([1], [2]))


def test_more_players_do_not_make_a_side_the_favourite_and_each_moves_less():
    alone_won, alone_lost = won([1], [2, 3, 4]), won([2, 3, 4], [1])
    assert gain(1, alone_won) == pytest.approx(-gain(1, alone_lost))
    assert gain(2, alone_lost) == pytest.approx(gain(1, alone_won) / 3)


def test_a_draw_brings_ratings_closer():
    first = won([1], [2], None)
    drawn = Result(NOW, "", tuple(Team("", (one,), Verdict.DREW) for one in (1, 2)), None)
    assert 0 < gain(1, first, drawn) < gain(1, first)


@pytest.mark.parametrize(
    ("balance", "bias"),
    [
        ("Leans to the United States.", {"blue": 100}),
        ("Slightly favours Japan: the United States has no carrier.", {"red": 60}),
        ("Favours Japan against the computer.", {}),
        ("Favours whoever uses the layer better.", {}),
        ("Even.", {}),
    ],
)
def test_a_scenario_s_balance_gives_the_first_bias(balance, bias):
    assert stated_bias(balance, {"blue": "United States", "red": "Japan"}) == bias


def test_a_shipped_scenario_s_bias_is_found():
    scenario = registry.scenario("upscope/yorktown")
    sides = {key: side.name for key, side in scenario.sides.items()}
    assert list(stated_bias(scenario.balance, sides)) == ["submarine"]


@pytest.mark.parametrize(
    ("typed", "day"),
    [
        ("Yesterday", (2027, 2, 28)),
        ("last night", (2027, 2, 28)),
        ("sat", (2027, 2, 27)),
        ("Monday", (2027, 3, 1)),
        ("last Monday", (2027, 2, 22)),
        ("2 March", (2027, 3, 2)),
        ("3rd of March", (2026, 3, 3)),
        ("Feb 14, 2025", (2025, 2, 14)),
        ("2026-04-05", (2026, 4, 5)),
        ("25/12/26", (2026, 12, 25)),
        ("12/25/2026", (2026, 12, 25)),
    ],
)
def test_the_date_of_a_battle_as_people_type_it(typed, day):
    assert read_past_day(typed, NOW) == date(*day)


@pytest.mark.parametrize(
    ("typed", "why"),
    [("3/4/2026", "could be"), ("2031-01-01", "not come"), ("31 Feb", "cannot"), ("", "cannot")],
)
def test_a_doubtful_date_is_refused(typed, why):
    with pytest.raises(Refusal, match=why):
        read_past_day(typed, NOW)
