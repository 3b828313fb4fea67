"""The own phrases of Second World War at Sea and Up Scope! The lines are model-written."""

import pytest

from tests.core.test_speech_in_battle import read, said

JAPAN = "swwas/coral-sea+battle", "axis"
ALLIES = "swwas/coral-sea+battle", "allies"
SET_UP = "upscope/malta-convoy", "submarine"
BOATS = "upscope/malta-convoy+battle", "submarine"
ESCORTS = "upscope/malta-convoy+battle", "surface"


@pytest.mark.parametrize(
    ("game", "line", "meant"),
    [
        (ALLIES, "TF 17, in any action disengage at 40 percent damage", "TF 17: break off at 40%"),
        (ALLIES, "TF 17, in any action carriers are your main target", "TF 17: target carriers"),
        (ALLIES, "TF 17 fight at 12000 yards", "TF 17: battle fight at 3 hexes"),
        (ALLIES, "Crace, hold your fish until one hex", "Crace: torpedoes at 1 hex"),
        (ALLIES, "Crace's destroyers go in with torpedoes", "Crace: torpedo attack"),
        (ALLIES, "Crace, press home a torpedo attack", "Crace: torpedo attack"),
        (ALLIES, "Crace, don't send the cripples home", "Crace: cripples keep"),
        (ALLIES, "Crace, give up and head for the nearest port", "Crace: abort"),
        (ALLIES, "Crace, go after the transport", "Crace: concentrate on transport 1"),
        (ALLIES, "Crace, close with T1", "Crace: intercept T1"),
        (ALLIES, "the submarine tries to catch the transport", "S-42: intercept T2"),
        (JAPAN, "call off the invasion and turn the Invasion Force back", "Invasion Force: abort"),
        (JAPAN, "Shoho Group attack T1 with planes, one go only", "Shoho: strike T1 just once"),
        (JAPAN, "Striking Force strike T1 at once", "Striking Force: strike T1"),
        (JAPAN, "the carriers attack the heavy cruisers", "the carriers strike T1"),
        (JAPAN, "Covering Force, close the range", "Covering Force: range close"),
        (JAPAN, "Covering Force, close the range on T1", "Covering Force: intercept T1"),
        (
            JAPAN,
            "Transport 8 go for the heavy cruiser",
            "Transport 8: concentrate on heavy cruiser",
        ),
        (
            SET_UP,
            "I'll start Axum in 1210, nose pointing east, periscope depth",
            "Axum: deploy 1210 facing E depth 1",
        ),
        (SET_UP, "Axum: initial position 1210, heading south-east", "Axum: deploy 1210 facing SE"),
        (SET_UP, "put Axum on 1210 looking south-east", "Axum: deploy 1210 facing SE"),
        (SET_UP, "Axum starts in 1210, Dessie in 1410", "Axum: deploy 1210 | Dessie: deploy 1410"),
        (SET_UP, "Dessie go in the hex 1410", "Dessie: goto 1410"),
        (SET_UP, "Dessie, at 1815, turn left", "Dessie: at 1815 P60"),
        (BOATS, "Dessie in 1410", "Dessie: goto 1410"),
        (BOATS, "Dessie goes stalking the Ohio", "Dessie: hunt T8"),
        (BOATS, "Axum, take her down one more level, to depth 2", "Axum: depth 2"),
        (BOATS, "Axum, shoot as the Ohio bears", "Axum: attack as T8 bears"),
        (ESCORTS, "Tartar, chase T4 and keep attacking it", "Tartar: hunt T4"),
        (ESCORTS, "Tartar, go hunt the sub at T4", "Tartar: hunt T4"),
    ],
)
def test_a_line_is_read_as_meant(game, line, meant):
    sheet = read(game, line)
    assert not sheet.refused
    assert said(sheet) == said(read(game, meant))


@pytest.mark.parametrize(
    ("game", "line"),
    [
        (JAPAN, "Invasion Force, don't call off the invasion"),
        (JAPAN, "Covering Force, in any action don't go for the carriers"),
        (JAPAN, "Vunakanau bombers fly high over Port Moresby"),
        (ALLIES, "Crace, keep the torpedoes for the carriers"),
        (ALLIES, "Crace, their main target is the transports"),
        (ALLIES, "Crace, break off if the enemy has 50% damage"),
        (SET_UP, "don't start Axum in 1210"),
        (BOATS, "Axum goes silent running"),
        (BOATS, "Axum, take her down one more level"),
        (BOATS, "Dessie, fire when the Ohio bears 090"),
    ],
)
def test_a_denial_or_a_doubt_orders_nothing(game, line):
    sheet = read(game, line)
    assert (sheet.orders, len(sheet.refused)) == ([], 1)
