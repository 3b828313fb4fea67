"""Speech about sleeping, marks and the turn, which is for no one unit."""

import pytest

from tests.core.speaking import ATLANTIC, DUEL, GULF, read, said


@pytest.mark.parametrize(
    ("game", "line", "meant"),
    [
        (DUEL, "wake me when we hear something", "sleep until contact"),
        (DUEL, "Wake me up if we detect a submarine, please", "sleep until submarine detected"),
        (DUEL, "wake me if anything happens", "sleep"),
        (DUEL, "go to sleep", "sleep"),
        (DUEL, "wake me at 0600", "sleep until 0600"),
        (DUEL, "wake me up in two hours", "sleep for 2 h"),
        (DUEL, "I’ll sleep until we get a contact.", "sleep until contact"),
        (DUEL, "skip ahead an hour", "sleep for 1 h"),
        (ATLANTIC, "sleep for six hours", "sleep for 6 h"),
        (ATLANTIC, "sleep until 0600", "sleep until 0600"),
        (DUEL, "call this spot Alpha", "mark Alpha at San Juan"),
        (
            DUEL,
            "mark our position as Alpha | forget mark Alpha",
            "mark Alpha at San Juan | unmark Alpha",
        ),
        (GULF, "Cape Ann: goto Jubail | cancel everything", "Cape Ann: goto Jubail | cancel all"),
    ],
)
def test_it_is_read_as_the_order_language_has_it(game, line, meant):
    sheet = read(game, line)
    assert not sheet.refused
    assert said(sheet) == said(read(game, meant)) != []


@pytest.mark.parametrize(
    "line",
    [
        "sleep at 0600",
        "don't go to sleep",
        "sleep when we hear something",
        "wake me when the kettle boils",
        "wake me at 0600 and fire two torpedoes",
        "should I go to sleep",
        "skip",
        "call this spot Alpha",
    ],
)
def test_what_is_not_plainly_one_of_them_orders_nothing(line):
    sheet = read(GULF, line)
    assert sheet.refused and not sheet.orders


@pytest.mark.parametrize(
    ("line", "directives"),
    [
        ("Pass.", ["ready"]),
        ("pass?", []),
        ("What are my orders?", ["orders"]),
        ("show me the map", ["plot"]),
    ],
)
def test_the_turn_s_own_words_have_everyday_forms(line, directives):
    assert read(DUEL, line).directives == directives
