import pytest

from game.core.errors import Refusal
from game.core.view import Outcome
from tests.core.duel import duel, hex_of


def test_edits_reach_only_those_who_could_know():
    edited, plain = duel(), duel()
    edited.umpire("add red Gnevny: cutter at 3535")
    edited.umpire("set red boy: position=2 hexes north of Boyky, hits=3")
    edited.umpire("tell red: You have struck a mine.")
    edited.advance(), plain.advance()
    assert (hex_of(edited, "Gnevny"), hex_of(edited, "Boyky")) == ("3535", "3028")
    assert edited.told("red") == ["You have struck a mine."]
    assert (edited.view("blue"), edited.result.public) == (plain.view("blue"), plain.result.public)
    assert any("Gnevny" in event.text for event in edited.result.truth.events)


def test_a_planted_contact_is_reported_like_any_other():
    table = duel()
    table.umpire("contact blue: 0808 as small boat by radar")
    table.advance()
    assert table.told("blue", "contact") == [
        "New contact T1: small boat, at hex 0808 (Ajax, radar)."
    ]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("sink everything", "An edit is one of"),
        ("set rde Boyky: hits=1", "Did you mean red?"),
        ("set red Ajax: hits=1", "red has no unit"),
        ("set red Boyky: colour=pink", "Change position"),
        ("add red Boyky: sloop at 0101", "already has"),
        ("add red Gnevny: battleship at 0101", "cutter and sloop"),
        ("contact blue: 9999", "off the map"),
    ],
)
def test_a_bad_edit_names_its_cause(typed, cause):
    with pytest.raises(Refusal, match=cause):
        duel().umpire(typed)


def test_a_declared_result_ends_the_game_where_it_stands():
    table = duel()
    table.advance(declared=Outcome(summary="Red resigns.", grades={}, winners=["blue"]))
    assert (table.view("red").over, table.state.time_s) == (True, 0)
    with pytest.raises(Refusal, match="over"):
        table.advance()
