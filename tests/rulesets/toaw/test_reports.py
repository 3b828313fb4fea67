import pytest

from game.core.match import TurnInputs
from tests.playing import Table
from tests.rulesets.toaw.sea import Battle, unit

NIGHT_S, DAWN_S = 43200, 86400


@pytest.mark.parametrize("red", ["Hood", "River gunboat"])
def test_a_strike_that_has_flown_is_never_said_to_be_off(red):
    blue = [unit("Hornet", "Carrier", "1010"), unit("Air", "Dauntless", count=72, base="Hornet")]
    battle = Battle(blue, [unit(red, at="1012"), unit("Bismarck", at="3901")], divider=10)
    battle.order("blue", "Air: strike T1")
    events = battle.rounds().views["blue"].events
    if battle.unit(red).in_play:
        battle.umpire(f"set red {red}: position=3939")
    events = [*events, *battle.rounds(12).views["blue"].events]
    (flown,) = [event for event in events if event.text.startswith("Strike on T1")]
    (ended,) = [event for event in events if event.abandoned]
    assert "no further strike" in ended.text and ended.time_s > flown.time_s


def test_the_coral_sea_night_is_one_scheduled_turn():
    timing = Table("toaw/coral-sea", pace="schedule").view("blue").timing
    assert timing.scheduled_s(NIGHT_S, timing.tempo([])) == DAWN_S - NIGHT_S


def test_a_night_with_nothing_to_decide_is_one_turn_at_the_events_pace():
    table = Table("toaw/coral-sea", pace="events")
    state = table.state.model_copy(update={"time_s": NIGHT_S}, deep=True)
    for known in state.posts.values():
        known.desk.standing, known.tracks.contacts, known.tracks.ties = [], [], {}
    assert table.match.resolve(state, TurnInputs()).state.time_s == DAWN_S


def test_no_answer_to_a_decision_gives_up_the_battle():
    (idle,) = (
        Battle([unit("Hood", at="1010")], [unit("Bismarck", at="3901")]).view("blue").decisions
    )
    assert idle.answers == ["Hood: hold"]
