"""No order rests on a scrap of the line. The lines are model-written."""

import pytest

from benchmarks import orders as benchmark
from tests.core.speaking import said

BOATS = "harpoon/gulf-border", "red"
GULF = "harpoon/gulf-border+battle", "blue"
STRIKE = "harpoon/bushehr-strike+battle", "blue"
TANKERS = "harpoon/tanker-war+battle", "blue"
CARRIER = "sbg/carrier-action+battle", "blue"
PEARL = "toaw/pearl-harbor", "blue"
CONVOY = "harpoon/western-approaches+battle", "blue"
PACIFIC = "swwas/coral-sea+battle", "allies"
GUDGEON = "upscope/gudgeon+battle", "submarine"
JAVA = "toaw/java-sea+battle", "red"
CORAL = "toaw/coral-sea+battle", "blue"


def read(game, text):
    return benchmark.read({"scenario": game[0], "side": game[1]}, text)


MEANINGS = [
    (BOATS, "maximum speed for Boat 308", "Boat 308: speed full"),
    (BOATS, "Boat 306, best speed for Boat 308", "Boat 306: speed full, goto Boat 308"),
    (BOATS, "306 race south", "Boat 306: course 180, speed full"),
    (BOATS, "306 race south at 20 knots", "Boat 306: course 180, speed 20"),
    (STRIKE, "Raygun 2, drop your bombs in the sea and fly home", "Raygun 2: jettison, return"),
    (STRIKE, "Weasel 1 on T5, Weasel 2 on T6", "Weasel 1: attack T5 | Weasel 2: attack T6"),
    (TANKERS, "send the helicopter over to check out T7", "Lynx: close T7 until identified"),
    (CARRIER, "Harrier 2 make the interception of T1", "Harrier 2: intercept T1"),
    (CORAL, "Torpedo 5 attack T2 also if we lose the contact", "Torpedo 5: strike T2 regardless"),
    (
        BOATS,
        "306 race south and 308 slow to 5",
        "Boat 306: course 180, speed full | Boat 308: speed 5",
    ),
    (TANKERS, "Lynx fly over T7", "Lynx: close T7"),
    (CONVOY, "Taylor get T6", "Taylor: attack T6"),
    (PACIFIC, "Crace, shadow the cruiser force, track 1", "Crace: shadow T1"),
    (PEARL, "Enterprise 1220 then 1815", "Enterprise: goto 1220 then goto 1815"),
]


@pytest.mark.parametrize(("game", "line", "meant"), MEANINGS, ids=[row[1] for row in MEANINGS])
def test_a_line_is_cut_as_meant(game, line, meant):
    got, wanted = read(game, line), read(game, meant)
    assert (got.refused, wanted.refused) == ([], [])
    assert said(got) == said(wanted) != []


ASKED = [
    (GULF, "Halyburton, take everything", "mean to open fire?"),
    (GULF, "Halyburton, release what you can", "mean to open fire?"),
    (GULF, "Halyburton, attack at sea", "mean to open fire?"),
    (CORAL, "Yorktown, go out", "mean to leave the map?"),
    (CORAL, "Torpedo 2 picks off anything on the move, interdiction", "an order of its own?"),
    (PEARL, "Torpedo 6, carriers only, launch on sighting", "Is that for “carriers” too?"),
    (CONVOY, "Seahawk radar on, on T6", "Is that an attack?"),
    (TANKERS, "Lynx on T7", "Is that an attack?"),
    (CARRIER, "Harrier 2 CAP over T1", "say “intercept”"),
    (GULF, "Halyburton free to maneuver", "mean to open fire?"),
    (GULF, "Halyburton, get free", "mean to open fire?"),
    (TANKERS, "Boxer, get T7 to stop", "mean to open fire?"),
    (TANKERS, "Boxer, deal with T7", "mean to open fire?"),
    (TANKERS, "Boxer, train the guns on T7", "fire to hit"),
    (STRIKE, "Tomcat 1 good hit on T7", "mean to open fire?"),
    (STRIKE, "Hammer 1 drop the bombs and come home", "jettison"),
    (GUDGEON, "keep two torpedoes for T2", "mean to open fire?"),
    (GUDGEON, "assign two torpedoes to T2", "mean to open fire?"),
    (GUDGEON, "two torpedoes in the stern tubes", "mean to open fire?"),
    (GUDGEON, "stern tubes empty", "mean to open fire?"),
    (CORAL, "Yorktown launch everything", "mean to open fire?"),
    (JAVA, "Nachi fire at 1815", "Is 1815 a time?"),
    (JAVA, "Nachi leave it", "mean to leave the map?"),
    (JAVA, "Nachi withdraw a bit", "mean to leave the map?"),
    (CONVOY, "Taylor shadow T6 on sonar", "an order of its own?"),
    (CONVOY, "Taylor watch out for T6", "only a warning?"),
    (TANKERS, "Boxer same course as T7", "where T7 is now?"),
    (PACIFIC, "Crace to TF 17, go north", "said to TF 17?"),
    (PACIFIC, "TF 17 fighters down", "send them up?"),
]


@pytest.mark.parametrize(("game", "line", "question"), ASKED, ids=[row[1] for row in ASKED])
def test_an_order_that_rests_on_a_scrap_is_a_question(game, line, question):
    sheet = read(game, line)
    assert not sheet.orders
    assert question in sheet.refused[0].reason


NO_ORDERS = [
    (STRIKE, "Tomcat 1 low fuel"),
    (STRIKE, "Tomcat 1 bandits north"),
    (CARRIER, "Coventry hold your missiles"),
    (CARRIER, "Coventry shoot down the missiles"),
    (PACIFIC, "Crace's destroyers head north"),
]


@pytest.mark.parametrize(("game", "line"), NO_ORDERS, ids=[row[1] for row in NO_ORDERS])
def test_a_word_in_another_sense_orders_nothing(game, line):
    sheet = read(game, line)
    assert sheet.refused
    assert not sheet.orders
