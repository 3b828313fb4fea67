"""Lines that could be cut into pieces that were not meant. They are model-written."""

import pytest

from benchmarks import orders as benchmark
from benchmarks._positions import position
from game.core.match import TurnInputs
from tests.core.speaking import said

GULF = "harpoon/gulf-border+battle", "blue"
CONVOY = "harpoon/western-approaches+battle", "blue"
STRIKE = "harpoon/bushehr-strike+battle", "blue"
DEFENCE = "harpoon/bushehr-strike+battle", "red"
TANKERS = "harpoon/tanker-war+battle", "blue"
CARRIER = "sbg/carrier-action+battle", "blue"
PACIFIC = "swwas/coral-sea+battle", "allies"
PEDESTAL = "swwas/pedestal+battle", "allies"
CORAL = "toaw/coral-sea+battle", "blue"
JAVA = "toaw/java-sea+battle", "red"
GUDGEON = "upscope/gudgeon+battle", "submarine"


def read(game, text):
    return benchmark.read({"scenario": game[0], "side": game[1]}, text)


MEANINGS = [
    # Words that are easily passed over.
    (
        ("sbg/frigate-and-submarine+battle", "blue"),
        "get the helicopter out there and have it attack any subs it finds",
        "Seasprite: launch, engage submarines",
    ),
    ((CORAL[0], "red"), "Kates 1 on T2 regardless", "Kates 1: strike T2 regardless"),
    ((CORAL[0], "red"), "Kates 1 should attack T2 anyway", "Kates 1: strike T2 regardless"),
    (
        ("upscope/probably-sunk+battle", "surface"),
        "Retriever can shoot with the cannons freely",
        "Retriever: guns free",
    ),
    # Everyday turns of phrase.
    (GULF, "Halyburton, turn so you're heading south", "Halyburton: course 180"),
    (GULF, "Halyburton, come left to due east", "Halyburton: course 090"),
    (GULF, "Halyburton and Cape Ann, both of you head east", "Halyburton, Cape Ann: course 090"),
    (("harpoon/gulf-border", "red"), "send 308 home to Bushehr", "Boat 308: goto Bushehr"),
    (CORAL, "Yorktown, keep a hundred kilometres clear of T2", "Yorktown: evade T2 by 100 km"),
    (PEDESTAL, "Luqa, send planes to attack the torpedo boats", "Luqa: strike T3"),
    (PEDESTAL, "Force Z has done its job, send it back to Gibraltar", "Force Z: goto Gibraltar"),
    (PEDESTAL, "turn Force Z back, call the whole thing off", "Force Z: abort"),
    (PEDESTAL, "Force X hide the convoy with smoke", "Force X: make smoke"),
    # Appositions.
    (
        ("swwas/coral-sea", "axis"),
        "move the two subs RO-33 and RO-34 to Jomard Passage",
        "RO-33, RO-34: goto Jomard Passage",
    ),
    (GULF, "the helicopter, Seahawk 2, go north", "Seahawk 2: course 000"),
    (CONVOY, "Taylor and its helicopter go north", "Taylor, Seahawk: course 000"),
    (GULF, "Cape Ann, the ship we are escorting, speed 12", "Cape Ann: speed 12"),
    # Limits.
    (CORAL, "Yorktown maintains minimum 200 km far from T2", "Yorktown: evade T2 by 200 km"),
    (GULF, "ffg close T1, 15nm min", "Halyburton: close T1 to 15 nm"),
    (PACIFIC, "get TF 17 near T1 but no closer than 3 zones", "TF 17: intercept T1 to 3 zones"),
    # Qualifiers.
    (PACIFIC, "S-42 intercepts the transport which is alone", "S-42: intercept T2"),
    (TANKERS, "Lynx close the ship we haven't identified", "Lynx: close T7"),
    (DEFENCE, "Phantom 1 attack the plane that's jamming us", "Phantom 1: attack T3"),
    (STRIKE, "Tomcat 1, engage tracks 7 through 9", "Tomcat 1: attack T7, T8, T9"),
    # Who obeys.
    (DEFENCE, "Phantom 1 and 2 on T6", "Phantom 1, Phantom 2: attack T6"),
    (("harpoon/tanker-war", "blue"), "nobody shoots at all unless I say so", "all: weapons hold"),
    (TANKERS, "hail T3", "Lynx: warn T3"),
    (STRIKE, "Hammer 1 2 3 return", "Hammer 1, Hammer 2, Hammer 3: return"),
    (PEDESTAL, "Cairo is to leave Force X and join the Convoy", "Force X: detach Cairo to Convoy"),
    (CONVOY, "hand everything over to the staff", "all: at discretion"),
    (CARRIER, "Arrow and Alacrity, make 35 knots", "Arrow, Alacrity: speed full"),
    # Words that only look like filler, or like another order.
    (JAVA, "take Naka to Kragan but go round by Bawean", "Naka: goto Bawean, Kragan"),
    (PACIFIC, "Crace lays smoke and runs for it", "Crace: make smoke, disengage"),
    (CONVOY, "Taylor go north to avoid T6 at full speed", "Taylor: course 000, speed full"),
    # Conditions.
    (
        DEFENCE,
        "keep the Hawk's radar off and flip it on when an enemy plane is inside 20 miles",
        "Hawk: radar off | Hawk: when hostile aircraft within 20 nm then radar on",
    ),
    (
        GUDGEON,
        "when the troopships are within 8 hexes fire three torpedoes at the nearest one",
        "Gudgeon: when troopship within 8 hexes then fire 3 at it",
    ),
    (
        GULF,
        "Halyburton: as soon as we see an enemy ship, hit it with 2 harpoons",
        "Halyburton: when hostile ship detected then fire 2 Harpoon",
    ),
    (
        CARRIER,
        "if a Skyhawk comes within 20 miles Coventry switches on her radar",
        "Coventry: when a Skyhawk within 20 nm then radar on",
    ),
    (CONVOY, "when Orion is out of torpedoes she returns", "Orion: when out of Mk46 then return"),
    (
        CONVOY,
        "Taylor attack T6 and if lost go north",
        "Taylor: attack T6 | Taylor: when T6 lost then course 000",
    ),
    (
        CONVOY,
        "Taylor, if the submarine, track 6, gets within three miles, turn away to 045",
        "Taylor: when T6 within 3 nm then course 045",
    ),
    # Remarks.
    (CONVOY, "Taylor weapons free, they've been warned", "Taylor: weapons free"),
    (CONVOY, "Taylor can't hear anything at this speed, drop her to 10 knots", "Taylor: speed 10"),
    (CONVOY, "T9 is a real nuisance, Taylor attack it", "Taylor: attack T9"),
    (GUDGEON, "she's on the surface, attack T1", "Gudgeon: hunt T1"),
    # Second thoughts.
    (CONVOY, "Taylor go north | belay that | Brilliant go south", "Brilliant: course 180"),
]


@pytest.mark.parametrize(("game", "line", "meant"), MEANINGS, ids=[row[1] for row in MEANINGS])
def test_a_line_is_read_as_meant(game, line, meant):
    got, wanted = read(game, line), read(game, meant)
    assert (got.refused, wanted.refused) == ([], [])
    assert said(got) == said(wanted) != []


UNSURE = [
    (("upscope/cleveland+battle", "submarine"), "T1 is hunting us"),
    (GUDGEON, "T2 is attacking us"),
    (GULF, "T1 is shadowing us"),
    (("sbg/tanker-war", "red"), "Joshan, both of you head east"),
    (GULF, "Halyburton go half a hundred miles south"),
    (TANKERS, "Taurus attack T1 heading north"),
    (GUDGEON, "stick to torpedoes"),
    (CONVOY, "Taylor attack the other sub"),
    (CONVOY, "Taylor go north instead of Brilliant"),
    (CONVOY, "Taylor pass north of Nitro"),
    (CONVOY, "Taylor turn to port of Nitro"),
    (CONVOY, "Taylor go around T6"),
    (CONVOY, "Taylor slow down by half"),
    (CONVOY, "Taylor stop Seahawk attacking T6"),
    (CONVOY, "Taylor wait for Nitro then go north"),
    (CONVOY, "Seahawk drop buoys 5 miles apart north of Nitro"),
    (CONVOY, "send the Seahawk to look for the Charlie where we last had it"),
    (CONVOY, "if attacked Taylor attacks the nearest submarine"),
    (CONVOY, "Nitro is sinking, stay with her"),
    (CONVOY, "Nitro is too slow, slow to 10"),
    (CONVOY, "Taylor attack T6, T9 is the real threat"),
    (CONVOY, "Taylor go north, that was a mistake"),
    (TANKERS, "Boxer attack the ship next to T2"),
    (TANKERS, "Taurus radar off after firing at T1"),
    (JAVA, "Nachi go to Bawean after Kragan"),
    (TANKERS, "Taurus be at West Lane at 1100"),
    (TANKERS, "Taurus attack T7 if hostile"),
    (TANKERS, "Taurus attack T7 if necessary"),
    (TANKERS, "Taurus fire over T7"),
    (TANKERS, "Taurus north, Aquila south, both at 30 knots"),
    (TANKERS, "Taurus close T7 by 5 miles"),
    (TANKERS, "Boxer close the ship heading north"),
    (TANKERS, "Boxer identify the ship turning left"),
    (JAVA, "Nachi, on any contact within 50 km, close it to 15"),
    (GULF, "Seahawk 1 at 30 miles turn north"),
    (GULF, "Seahawk 1 turn north in 10 miles"),
    (GULF, "Halyburton slow down near T1"),
    (GULF, "Halyburton turn your back to T1"),
    (GULF, "Halyburton pass T1 to port"),
    (GULF, "Halyburton recover Seahawk 1 and launch the other one"),
    (GULF, "Halyburton go north and so does Cape Ann"),
    (GULF, "Halyburton radar off close to T1"),
    (GULF, "Halyburton slow down next to Cape Ann"),
    (TANKERS, "Boxer make T7 stop"),
    (TANKERS, "Boxer close the ship doing 15 knots"),
    (TANKERS, "Boxer, Taurus is to attack T1"),
    (CARRIER, "Coventry attack the fast aircraft"),
    (STRIKE, "Weasel 1 kill the radar"),
    (STRIKE, "Tomcat 1 go to 30"),
    (PEDESTAL, "Force Z search everywhere but north"),
]


@pytest.mark.parametrize(("game", "line"), UNSURE, ids=[row[1] for row in UNSURE])
def test_a_line_that_cannot_be_told_orders_nothing(game, line):
    sheet = read(game, line)
    assert sheet.refused
    assert not sheet.orders


@pytest.mark.parametrize(
    "game", [CONVOY, CARRIER, PACIFIC, JAVA, GUDGEON], ids=lambda game: game[0]
)
@pytest.mark.parametrize("line", ["carry on", "no change", "continue as ordered", "keep going"])
def test_carry_on_leaves_a_task_alone(game, line):
    unit = benchmark.view_of(*game).commandable[0].name
    task = f"{unit}: goto {'T6' if game == CONVOY else 'T1'}"
    sheet = read(game, f"{task} | {line}")
    assert not sheet.refused
    assert said(sheet) == said(read(game, task))
    assert "Nothing changes: the orders in force stand." in sheet.skipped


def test_a_remark_is_quoted():
    sheet = read(CONVOY, "the sea is getting rough, Taylor slow to 10")
    assert "“the sea is getting rough” is taken as your reason" in sheet.skipped[0]


def test_belay_that_with_no_line_before_it_withdraws_the_last_message():
    assert read(CONVOY, "cancel that").directives == ["undo"]
    assert not read(CONVOY, "Taylor do a barrel roll | cancel that").directives


def test_what_follows_a_line_that_was_not_taken_says_so():
    sheet = read(CONVOY, "Taylor do a barrel roll | then go north")
    assert "was not taken" in sheet.refused[1].reason


def test_an_order_that_only_another_unit_can_obey_is_offered_to_it():
    sheet = read(TANKERS, "Boxer go north | fly very low")
    assert sheet.refused[0].readings == ["Lynx: altitude very low"]


def course_after(game, unit, text):
    match, state = position(game[0])
    sheet = read(game, text)
    assert not sheet.refused
    state = match.resolve(state, TurnInputs(orders={game[1]: sheet.orders})).state
    return match.view(state, game[1]).unit(unit).course_deg


@pytest.mark.parametrize(("fired", "turns"), [(4, True), (3, False)])
def test_an_order_waits_until_the_last_missile_has_gone(fired, turns):
    text = f"Halyburton: weapons free, fire {fired} Harpoon bearing 320"
    text += " | Halyburton: when out of missiles, steer 123"
    assert (course_after(GULF, "Halyburton", text) == 123) == turns


@pytest.mark.parametrize(("kind", "turns"), [("Skyhawk", True), ("Tracker", False)])
def test_an_order_waits_for_one_type_of_aircraft(kind, turns):
    text = f"Coventry: when a {kind} is within 50 nm then course 123"
    assert (course_after(CARRIER, "Coventry", text) == 123) == turns
