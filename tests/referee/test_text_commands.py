import re
from datetime import timedelta
from inspect import signature

import pytest

from bot.referee.store.text_commands import COMMANDS, command_in
from storage.tables import Entry, Proposal


def test_every_group_of_a_pattern_is_a_parameter():
    for command in COMMANDS:
        groups = re.compile(command.pattern).groupindex.keys()
        assert groups <= signature(command.function).parameters.keys(), command.pattern


def test_a_dm_takes_the_commands_that_a_mail_does(club):
    ann, _ = club.game()
    assert "commander, with every unit" in ann.write("Roster.").text
    assert "page 1 of 1" in ann.write("log page 1").text
    assert "1 hour before" in ann.write("remind me 1h").text
    assert "Only the umpire" in ann.write("umpire review ON").text
    ann.write("/game pause")
    assert club.row().paused


def test_a_command_read_twice_runs_once(club):
    ann, _ = club.game()
    dm = ann.dm("note: they went north")
    assert "noted" in ann.deliver(dm).text
    assert ann.deliver(dm) is None
    assert len(club.rows(Entry, Entry.kind == "note")) == 1


@pytest.mark.slow
def test_a_dm_cannot_cost_a_seat_or_act_in_a_later_turn(club):
    ann, bob = club.game()
    ann.write("leave")
    late = ann.dm("draw")
    club.now += timedelta(minutes=1)
    club.turn(ann, bob)
    assert club.row().turn == 2
    assert "crossed with your latest report" in ann.deliver(late).text
    assert not club.rows(Proposal)


def test_a_choice_is_read_in_any_case(club):
    typed = {"Campaign battles Table": {"where": "table"}, "debrief HTML": {"form": "html"}}
    for text, arguments in typed.items():
        assert command_in(text, in_game=False).arguments(text) == arguments
