"""Buying and placing in everyday words. The lines are model-written."""

import pytest

from tests.core.test_secret_forces import picks, read

PERRYS = "buy 2 Perry"


@pytest.mark.parametrize(
    ("messages", "names"),
    [
        (["I fancy a pair of Lupos"], "Orsa Perseo"),
        (["put me down for both Perrys"], "Boone Doyle"),
        (["could I get Doyle and one of the two Lupos"], "Doyle Orsa"),
        (["I'll take the Perrys"], "Boone Doyle"),
        (["the cheapest frigate"], "Orsa"),
        (["the frigate Doyle"], "Doyle"),
        (["two Perrys: Boone and Doyle"], "Boone Doyle"),
        (["a Perry and Doyle"], "Boone Doyle"),
        (["Doyle looks good, I'll have that"], "Doyle"),
        (["Orsa's a steal at 25, add her"], "Orsa"),
        (["I like the Lupo, I'll take two"], "Orsa Perseo"),
        (["the Perry is too dear, I'll take a Lupo"], "Orsa"),
        (["Orsa and Perseo will do me, and it is all"], "Orsa Perseo"),
        (["a Perry, plus a Lupo to keep her company"], "Boone Orsa"),
        (["add the P-3C at Sigonella to my force"], "Pelican"),
        (["My fleet: Doyle, 2 Lupos"], "Doyle Orsa Perseo"),
        (["buy Doyle", "I want both Perrys"], "Doyle Boone"),
        ([PERRYS, "take Boone back"], "Doyle"),
        ([PERRYS, "Doyle's too dear, ditch her"], "Boone"),
        ([PERRYS, "I don't want Doyle any more"], "Boone"),
        ([PERRYS, "remove Doyle from the Screen"], "Boone"),
    ],
)
def test_ways_of_choosing(messages, names):
    assert list(picks(*messages)) == names.split()


@pytest.mark.parametrize(
    ("line", "short"),
    [
        ("gimme the sub, lurking in the Coast box", "buy Glavkos in Coast"),
        ("I take Doyle, she starts in Screen", "buy Doyle in Screen"),
        ("Orsa and Doyle, and start them in Screen", "buy Orsa and Doyle in Screen"),
        ("buy the submarine and put in Coast", "buy Glavkos in Coast"),
        ("Doyle, stationed six miles ahead of Nitro", "buy Doyle 6 nm ahead of Nitro"),
        ("Orsa 10 miles east of the Screen", "Orsa 10 nm 090 from 37 18N 018 24E"),
        ("Orsa up in the Screen, looking east", "buy Orsa in Screen heading 090"),
        ("both Lupos, one in Screen and the other in Coast", "Orsa in Screen, Perseo in Coast"),
    ],
)
def test_ways_of_placing(line, short):
    assert picks(line) == picks(short)


@pytest.mark.parametrize(
    "line",
    [
        "the Lupo looks good",
        "I like the Lupo",
        "I have a Lupo",
        "thanks for the Lupo",
        "they will take a Lupo",
        "will the Lupo go in the Screen",
        "would I need a Lupo",
        "no need to buy a Lupo",
        "I don't want to buy a Lupo",
        "Orsa or Perseo",
        "I'd like the Lupo for 10",
        "Orsa, Perseo is too dear, I'll take the sub",
        "no, Boone",
        "just one Perry",
        "I'll have a Lupo instead",
        "drop Boone in the Screen",
        "I don't want Boone in the Screen",
        "change Boone heading 090",
        "swap Boone and Doyle",
        "I want Boone back",
    ],
)
def test_remarks_questions_and_half_orders_change_nothing(line):
    sheet, _ = read(PERRYS, "remove Doyle", line)
    assert (sheet.orders, len(sheet.refused)) == ([], 1)


@pytest.mark.parametrize(
    ("line", "readings"),
    [
        ("the Lupo looks good", ["buy Lupo"]),
        ("the Greek sub", ["the Type 209"]),
        ("get some Lupos", ["get 1 Lupos", "get 2 Lupos"]),
    ],
)
def test_what_the_list_cannot_settle_is_asked(line, readings):
    assert read(line)[0].questions == [readings]
