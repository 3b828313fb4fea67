"""What everyday orders mean, in each ruleset. The lines are model-written."""

import pytest

from benchmarks import orders as benchmark
from tests.core.speaking import (
    ATLANTIC,
    BOATS,
    BOMBERS,
    CARRIER,
    CORAL,
    DUEL,
    ESCORTS,
    GULF,
    WOLVES,
    read,
    said,
)

MEANINGS = [
    (GULF, "Haly, head north at 20 kts", "Halyburton: course 000, speed 20"),
    (GULF, "switch on Halyburton's radar please", "Halyburton: radar on"),
    (GULF, "turn off the radar on Cape Ann", "Cape Ann: radar off"),
    (GULF, "Halyburton, come right to three one zero", "Halyburton: course 310"),
    (GULF, "slow the freighter down to twelve knots", "Cape Ann: speed 12"),
    (GULF, "launch the helicopter", "Seahawk 2: launch"),
    (GULF, "Seahawk 1 put down the sonar here", "Seahawk 1: hover"),
    (
        GULF,
        "Halyburton move to 5 miles south of Cape Ann and stay with her",
        "Halyburton: station 5 nm 180 from Cape Ann",
    ),
    (GULF, "Seahawk 1 RTB", "Seahawk 1: return"),
    (GULF, "Seahawk 1, climb to 10,000 ft", "Seahawk 1: altitude medium"),
    (GULF, "Halyburton: 2x Harpoon BOL down 320", "Halyburton: fire 2 Harpoon bearing 320"),
    (GULF, "Halyburton, do not fire unless fired upon", "Halyburton: weapons tight"),
    (GULF, "Halyburton stop zigzag", "Halyburton: zigzag off"),
    (GULF, "Halyburton 290, Cape Ann 280", "Halyburton: course 290 | Cape Ann: course 280"),
    (GULF, "if we spot anything, Haly goes to flank", "Halyburton: when contact then speed full"),
    (GULF, "Haly radar on for 3 min", "Halyburton: radar on for 3 min then radar off"),
    (
        GULF,
        "Halyburton: launch Seahawk 2 and search 50 nm north",
        "Seahawk 2: launch, search 50 nm north",
    ),
    (
        GULF,
        "Seahawk 1: goto Jubail, search radius 20 nm",
        "Seahawk 1: goto Jubail then search radius 20 nm",
    ),
    (
        GULF,
        "Halyburton, slow to 8 and go dark if you see a sub",
        "Halyburton: when submarine detected then speed 8, emcon silent",
    ),
    (BOATS, "306: c/s 120/30", "Boat 306: course 120, speed 30"),
    (BOATS, "both boats go EMCON", "all: emcon silent"),
    (BOATS, "Boat 306 radar on | all wpns free", "Boat 306: radar on | all: weapons free"),
    (BOATS, "308 fall in 2000 yds astern of 306", "Boat 308: station 2000 yd astern of Boat 306"),
    (DUEL, "make your depth 400 feet, 5 knots", "depth intermediate 2, speed 5"),
    (DUEL, "stream the tail and come to PD", "array out, depth periscope"),
    (CARRIER, "Coventry, all stop", "Coventry: stop"),
    (CARRIER, "Harriers 2-3 take off", "Harrier 2, Harrier 3: launch"),
    (CARRIER, "Arrow weapons free", "Arrow: engage"),
    (CARRIER, "Arrow, protect the carrier", "Arrow: screen Invincible"),
    (ATLANTIC, "Hood, make for Denmark Strait at 27 kt", "Holland: goto Denmark Strait, speed 3"),
    (ATLANTIC, "Holland: speed 4 knots", "Holland: speed 0.5"),
    (ATLANTIC, "Holland: speed 2+", "Holland: speed 2.5"),
    (GULF, "Haly go south as quickly as you can", "Halyburton: course 180, speed full"),
    (ATLANTIC, "Reykjavik search to the west", "Reykjavik: search 225 to 315"),
    (CORAL, "send Lex to Rennell at flank speed", "Lexington: goto Rennell, full speed"),
    (("toaw/coral-sea", "red"), "Zuikaku, go to Rennell", "Zuikaku: goto Rennell"),
    (("toaw/coral-sea", "red"), "Zuikaku go to full speed", "Zuikaku: full speed"),
    (CORAL, "VF-42 fly CAP over Yorktown", "Fighting 42: cover"),
    (ESCORTS, "Pelican, port 60, 17 knots", "Pelican: P60, speed 4"),
    (WOLVES, "take U-66 down to 240 feet", "U-66: depth 2"),
    (WOLVES, "U-66, take her down to 2", "U-66: depth 2"),
    (GULF, "Halyburton, weapons free, remain radiating", "Halyburton: weapons free, radar on"),
    (GULF, "Haly go west slowly, about 6 knots", "Halyburton: course 270, speed 6"),
    (GULF, "set EMCON on Halyburton", "Halyburton: emcon silent"),
    (GULF, "Haly radar on 5 min then off", "Halyburton: radar on for 5 min then radar off"),
    (GULF, "SH1 315 med alt", "Seahawk 1: course 315, altitude medium"),
    (GULF, "could Cape Ann go west please", "Cape Ann: course 270"),
    (CARRIER, "Arrow go over to the carrier and guard her", "Arrow: screen Invincible"),
    (ATLANTIC, "Holland sails at dusk for Brest", "Holland: at 2000 goto Brest"),
    (ATLANTIC, "Holland W 3", "Holland: goto 3 zones W"),
    (ATLANTIC, "Holland, slow to speed 2", "Holland: speed 2"),
    (ATLANTIC, "Faroes Patrol, maintain present position", "Faroes Patrol: stay"),
    (ATLANTIC, "get the Hudsons at Sumburgh to look west", "Sumburgh: search sector 225 to 315"),
    (ATLANTIC, "Home Fleet put up fighters", "Home Fleet: cap"),
    (ATLANTIC, "Repulse is detached", "Home Fleet: detach Repulse"),
    (CORAL, "the bombers go for the carriers", f"{BOMBERS}: strike carriers"),
    (CORAL, "Yorktown go to Rennell and wait there", "Yorktown: goto Rennell then hold"),
    (GULF, "all ships except Cape Ann make 20 knots", "Halyburton: speed 20"),
    (GULF, "Halyburton steer 200, distance 25 miles", "Halyburton: goto 25 nm 200"),
    (GULF, "Halyburton go more slowly, 8 knots is enough", "Halyburton: speed 8"),
    (GULF, "Halyburton radar on briefly", "Halyburton: radar on for 1 step then radar off"),
    (GULF, "Halyburton follow Cape Ann", "Halyburton: station Cape Ann"),
    (
        GULF,
        "Seahawk 2 launch at 0700 and search 30 miles west",
        "Seahawk 2: at 0700 launch, search 30 nm west",
    ),
    (BOATS, "306 radar on, rest off", "Boat 306: radar on | Boat 308: radar off"),
    (CARRIER, "Harrier 3 depart at 7.15", "Harrier 3: at 0715 launch"),
    (CORAL, "Yorktown hold til 0900, then Rennell", "Yorktown: hold until 0900 then goto Rennell"),
    (GULF, "Seahawk 1 come home, you're low on gas", "Seahawk 1: return"),
    (GULF, "Halyburton come up to 25", "Halyburton: speed 25"),
    (ATLANTIC, "Reykjavik search the western sector", "Reykjavik: search 225 to 315"),
    (ATLANTIC, "Holland DS spd 3", "Holland: goto Denmark Strait, speed 3"),
    (ATLANTIC, "Holland speed two and a half", "Holland: speed 2.5"),
    (ATLANTIC, "Sumburgh strike BB w/in 5", "Sumburgh: strike battleships within 5 zones"),
    (
        ATLANTIC,
        "Holland proceed to Brest via Faroes Gap and Convoy Lanes",
        "Holland: goto Brest via Faroes Gap, Convoy Lanes",
    ),
    (GULF, "Halyburton go 5 knots more slow", "Halyburton slow down by 5 knots"),
    (GULF, "Halyburton bring the ship to a complete stop", "Halyburton: stop"),
    (
        GULF,
        "if anything shoots at us, Halyburton radar on",
        "Halyburton: when incoming then radar on",
    ),
    (
        CARRIER,
        "Coventry go north | have Arrow follow her",
        "Coventry: course 000 | Arrow: station Coventry",
    ),
    (
        CARRIER,
        "Arrow go 3 miles south of Invincible and stay there",
        "Arrow: station 3 nm 180 from Invincible",
    ),
    (CARRIER, "Coventry defend w/ 2, pri 1", "Coventry: defend with 2, priority 1"),
    (ESCORTS, "Pelican RF", "Pelican: S60"),
    (ESCORTS, "Pelican full speed on turn 3", "Pelican: in 2 turns full speed"),
]


@pytest.mark.parametrize(("game", "line", "meaning"), MEANINGS, ids=[row[1] for row in MEANINGS])
def test_a_line_means_what_the_order_language_would_say(game, line, meaning):
    got, meant = read(game, line), read(game, meaning)
    assert (got.refused, meant.refused) == ([], [])
    assert said(got) == said(meant)


@pytest.mark.parametrize("order", ["course 270", "full speed", "weapons free", "come left to 240"])
@pytest.mark.parametrize(
    ("game", "unit"),
    [
        (GULF, "Halyburton"),
        (CARRIER, "Coventry"),
        (ATLANTIC, "Holland"),
        (CORAL, "Yorktown"),
        (ESCORTS, "Pelican"),
    ],
)
def test_what_all_navies_say_works_in_every_ruleset(game, unit, order):
    sheet = read(game, f"{unit}, {order}")
    assert not sheet.refused
    assert {one.unit for one in sheet.orders} == {unit}


@pytest.mark.parametrize(
    ("scenario", "side", "line", "meaning"),
    [
        (*CORAL, "Yorktown go to the island Rennell", "Yorktown: goto Rennell"),
        (
            *(*GULF, "Seahawk 1 circle around Bushehr searching within 30 miles"),
            "Seahawk 1: search Bushehr radius 30 nm",
        ),
        (
            *("swwas/bismarck+battle", "allies", "Home Fleet steam at best speed to intercept T2"),
            "Home Fleet: speed full, intercept T2",
        ),
        (*CORAL, "Yorktown go to Rennell island", "Yorktown: goto Rennell"),
        (
            *("harpoon/tanker-war+battle", "red", "the speedboats make attack on T2"),
            "Ashura 1, Ashura 2: attack T2",
        ),
        (
            *("swwas/bismarck+battle", "axis", "Lutjens, ships to break off at 25 percent damage"),
            "Lütjens: break off at 25%",
        ),
        (
            *("swwas/bismarck+battle", "axis", "Lutjens close the range and finish them"),
            "Lütjens: battle fight, range close",
        ),
        (
            *("toaw/denmark-strait+battle", "blue"),
            "if Hood gets damaged she should stay at least 40 km from them",
            "Hood: when damage then evade T1 by 40 km",
        ),
        (
            *("upscope/gudgeon+battle", "submarine", "only shoot when we have a good solution"),
            "Gudgeon: fire on a good solution",
        ),
        (
            *("swwas/coral-sea", "allies", "TF 17, strike carriers when within 6 zones"),
            "TF 17: strike carriers within 6 zones",
        ),
        (
            *("sbg/carrier-action+battle", "blue", "Harrier 2, splash the Etendard, track 6"),
            "Harrier 2: attack T6",
        ),
    ],
)
def test_a_line_with_a_tempting_wrong_reading_is_read_as_meant(scenario, side, line, meaning):
    row = {"scenario": scenario, "side": side}
    assert said(benchmark.read(row, line)) == said(benchmark.read(row, meaning)) != []


@pytest.mark.parametrize(
    "line",
    [
        "Harrier 1 take the one on the left",
        "Harrier 3 switch to T5",
        "Coventry shoot any radar that lights up",
    ],
)
def test_what_cannot_be_told_or_tested_in_battle_orders_nothing(line):
    sheet = benchmark.read({"scenario": "sbg/carrier-action+battle", "side": "blue"}, line)
    assert sheet.refused
    assert not sheet.orders
