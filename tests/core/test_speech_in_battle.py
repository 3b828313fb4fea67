"""Everyday orders with contacts on the plot, in saved games. The lines are model-written."""

import pytest

from benchmarks import orders as benchmark

GULF = "harpoon/gulf-border+battle", "blue"
CONVOY = "harpoon/western-approaches+battle", "blue"
WOLVES = "harpoon/western-approaches+battle", "red"
STRIKE = "harpoon/bushehr-strike+battle", "blue"
DEFENCE = "harpoon/bushehr-strike+battle", "red"
CARRIER = "sbg/carrier-action+battle", "blue"
ISLANDS = "sbg/meeting-in-the-islands+battle", "red"
ATLANTIC = "swwas/bismarck+battle", "allies"
PEDESTAL = "swwas/pedestal+battle", "axis"
CORAL = "toaw/coral-sea+battle", "blue"
JAVA = "toaw/java-sea+battle", "red"
GUDGEON = "upscope/gudgeon+battle", "submarine"
MALTA = "upscope/malta-convoy+battle", "submarine"


def read(game, text):
    return benchmark.read({"scenario": game[0], "side": game[1]}, text)


def said(sheet):
    return sorted((order.unit, order.text) for order in sheet.orders)


MEANINGS = [
    (CONVOY, "Orion, attack the nuclear sub T6", "Orion: attack T6"),
    (CONVOY, "Taylor, get away from that torpedo", "Taylor: evade T7"),
    (CONVOY, "Seahawk forget T8, go after T6", "Seahawk: intercept T6"),
    (CONVOY, "treat the unknown submarine as an enemy", "mark T9 hostile"),
    (WOLVES, "Kilo, creep toward the freighter", "B-401: close T3"),
    (WOLVES, "K-324, torpedo inbound, take her deep", "K-324: depth deep"),
    (STRIKE, "Tomcat 1 take T7, Tomcat 2 T8", "Tomcat 1: attack T7 | Tomcat 2: attack T8"),
    (STRIKE, "Tomcats engage the incoming fighters", "Tomcats: attack T7, T8, T9, T10"),
    (STRIKE, "Weasel 1 attack the SAM sites", "Weasel 1: attack T5, T6"),
    (DEFENCE, "Phantom 1 attack the nearest enemy aircraft", "Phantom 1: attack T9"),
    (GULF, "send the helo to identify the nearest contact", "Seahawk 1: close T1 until identified"),
    (
        GULF,
        "Halyburton close T1 and fire two harpoons when within 40 miles",
        "Halyburton: close T1 | Halyburton: when T1 within 40 nm then fire 2 Harpoon at T1",
    ),
    (
        GULF,
        "Halyburton head for T1, then slow to 10 when within 15 miles",
        "Halyburton: close T1 until T1 within 15 nm then speed 10",
    ),
    (
        GULF,
        "if T1 gets within 50 miles of Halyburton, light up the radar",
        "Halyburton: when T1 within 50 nm then radar on",
    ),
    (CARRIER, "arrow alacrity 080 flank", "Arrow, Alacrity: course 080, speed full"),
    (
        CARRIER,
        "if T4 comes within 20 miles, Coventry open fire",
        "Coventry: when T4 within 20 nm then engage T4",
    ),
    (ISLANDS, "Helix hunt the American submarine", "Helix: dip at T1"),
    (
        ATLANTIC,
        "Holland go after T2, Faroes Patrol shadow it",
        "Holland: intercept T2 | Faroes Patrol: shadow T2",
    ),
    (ATLANTIC, "Home Fleet send a full strike against the enemy force", "Home Fleet: strike T2"),
    (ATLANTIC, "slow Holland down to 2 zones a turn", "Holland: speed 2"),
    (ATLANTIC, "Holland engage the Bismarck", "Holland: intercept T2"),
    (ATLANTIC, "HX 126 steer clear of T2", "HX 126: battle avoid"),
    (CONVOY, "Orion keep attacking T6", "Orion: attack T6"),
    (CONVOY, "Seahawk vector to T9 and drop 4 DIFAR", "Seahawk: close T9 then sow 4 DIFAR"),
    (PEDESTAL, "dz int T2 spd 3", "Da Zara: intercept T2, speed 3"),
    (PEDESTAL, "Catania bomb T2 with 6 steps", "Catania: strike T2 with 6 steps"),
    (CORAL, "Yorktown send everything at T2", "Bombing 5, Torpedo 5: strike T2"),
    (JAVA, "Nachi, open out to 60 km from the enemy cruisers", "Nachi: evade T1 by 60 km"),
    (
        JAVA,
        "Nachi follow Naka and fire if T1 comes within 10 km",
        "Nachi: station Naka | Nachi: when T1 within 10 km then engage T1",
    ),
    (
        ("swwas/coral-sea+battle", "axis"),
        "Covering Force engage the cruisers",
        "Covering Force: intercept T1",
    ),
    (
        CONVOY,
        "Taylor shadow T1 and if attacked open fire",
        "Taylor: shadow T1 | Taylor: when incoming then weapons free",
    ),
    (GUDGEON, "the escorts are too close, dive to depth 4", "depth 4"),
    (GUDGEON, "two fish at each troopship", "fire 2 at T2 | fire 2 at T4"),
    (GUDGEON, "shoot a spread at Shinkoku Maru", "fire at T2"),
    (GUDGEON, "go to depth 4 if Hasu gets within 2 hexes", "when T1 within 2 hexes then depth 4"),
    (MALTA, "Dessie, go after the cruiser Kenya until she sinks", "Dessie: hunt T9"),
]


@pytest.mark.parametrize(("game", "line", "meant"), MEANINGS, ids=[row[1] for row in MEANINGS])
def test_a_line_is_read_as_meant(game, line, meant):
    got, wanted = read(game, line), read(game, meant)
    assert not got.refused and not wanted.refused
    assert said(got) == said(wanted)


REFUSALS = [
    (MALTA, "Dessie attack the tanker T4", "T4 is reported as “Nigeria (Light cruiser)”"),
    (MALTA, "Dessie attack the tanker", "could be T6 or T8"),
    (CONVOY, "Orion hold your torpedoes until T9 is identified", "no separate order"),
    (GUDGEON, "if detected go to depth 4", "I cannot test"),
    (GUDGEON, "Gudgeon: fire on the pretty one", "I do not know “pretty”"),
    (ATLANTIC, "Hood do a barrel roll", "I do not know “barrel”"),
    (CONVOY, "Seahawk after the attack return to Taylor", "not after what"),
    (CONVOY, "if T6 is within 5 miles of Brilliant, Taylor attack it", "the unit that obeys it"),
    (CARRIER, "shoot down the Tracker", "Say which unit"),
    (ISLANDS, "Slava, take T2 with missiles, T3 with guns", "T3 with guns"),
]


@pytest.mark.parametrize(("game", "line", "cause"), REFUSALS, ids=[row[1] for row in REFUSALS])
def test_a_refusal_names_its_cause_and_suggests_nothing_unrelated(game, line, cause):
    sheet = read(game, line)
    (refused,) = sheet.refused
    assert not sheet.orders
    assert cause in refused.reason
    assert not refused.example
