import re

from game.core import registry
from game.core.common.level import Level
from game.core.knowledge.contacts import Contact, Sighting
from game.core.match import Match, Setup
from game.rulesets.toaw import facts
from game.rulesets.toaw.staff.opponent import gunfight
from tests.playing import Table
from tests.rulesets.toaw.sea import OAHU, Battle, unit


def opening(scenario, side, seed, level=Level.CAPTAIN):
    match = Match(Setup.of(registry.scenario(scenario), seed, level=level))
    return match.computer_orders(match.start().views[side])


def test_a_runner_goes_round_the_enemy_and_a_cadet_s_goes_straight():
    assert " then leave" in opening("toaw/denmark-strait", "red", "1")
    assert "Bismarck: leave" in opening("toaw/denmark-strait", "red", "1", Level.CADET)


def test_there_is_a_range_at_which_only_the_longer_guns_score():
    match = Match(Setup.of(registry.scenario("toaw/denmark-strait"), "1"))
    book, known = match.staff.book, facts.of_side(match.start().views["red"])
    ours, theirs = [(book.ships["Bismarck"], 1)], [(book.ships["Hood"], 1)]
    near, *_, far = gunfight.exchanges(book, known, ours, theirs)
    assert near.gained > far.gained > 0
    assert near.lost > far.lost == 0


def advised(scenario, side, rounds, *sightings, level=Level.CAPTAIN):
    """The orders for the opening position, were it later and these just sighted."""
    match = Match(Setup.of(registry.scenario(scenario), "1", level=level))
    view = match.start().views[side]
    time_s, contacts = rounds * view.step_s, []
    for number, (where, description, course_deg) in enumerate(sightings, 1):
        last = Sighting(
            time_s=time_s,
            observer="",
            sensor="lookout",
            domain="surface",
            identity="hostile",
            point=where(view),
            course_deg=course_deg,
            description=description,
            words=[word for word in ("carrier", "battleship", "cruiser") if word in description]
            + ["transport"] * ("convoy" in description),
        )
        contacts.append(Contact(track=f"T{number}", first_s=time_s, last=last))
    return match.computer_orders(view.model_copy(update={"time_s": time_s, "contacts": contacts}))


def off(name, bearing_deg, hexes):
    return lambda view: view.space.offset(view.unit(name).point, bearing_deg, hexes)


def test_an_attacker_steers_for_the_convoy_and_not_for_its_cover():
    convoy = off("De Ruyter", 0, 14), "convoy (about 1300 weight of troops)", 210
    cover = off("De Ruyter", 30, 3), "cruiser force (3 cruisers)", 180
    orders = advised("toaw/java-sea", "blue", 5, convoy, cover)
    assert "De Ruyter: goto " in orders
    assert "close T2" not in orders


def test_transports_in_the_anchorage_are_shelled():
    battle = Battle(
        [unit("Perth", "Light cruiser", [-158.0, 21.05])],
        [unit("Convoy", "Transports", [-157.9, 21.1], weight=500)],
        hex_km=10,
        chart=OAHU | {"anchorages": {"Beach": {"at": [-157.96, 21.31]}}},
        sides={"red": {"beaches": ["Beach"]}},
        divider=1000,
    )
    battle.order("red", "Convoy: goto Beach")
    while "in Beach" not in battle.unit("Convoy").status:
        battle.rounds()
    assert "Perth: bombard Beach" in battle.match.computer_orders(battle.view("blue"))


def test_an_admiral_s_convoy_turns_away_until_its_cover_has_fought():
    attacker = off("Naka", 180, 8), "cruiser force (5 cruisers)", 0
    assert "Naka: evade T1" in advised("toaw/java-sea", "red", 5, attacker, level=Level.ADMIRAL)
    assert "Naka: goto " in advised("toaw/java-sea", "red", 5, attacker, level=Level.CADET)


def test_carriers_send_their_cruisers_ahead_and_then_follow_them():
    table = Table("toaw/coral-sea")
    first = table.match.computer_orders(table.view("blue"))
    assert not table.order("blue", first).refused
    assert "Yorktown: goto" not in first
    table.advance(length_s=2 * table.view("blue").step_s)
    assert "Yorktown: station 5 hexes astern of" in table.match.computer_orders(table.view("blue"))


def test_a_stopped_carrier_is_struck_by_all_at_once_and_is_not_chased():
    stopped = off("Zuikaku", 225, 18), "carrier force (2 carriers)", None
    orders = advised("toaw/coral-sea", "red", 3, stopped)
    assert orders.count("strike T1 regardless") == 4
    assert "Zuikaku: shadow" not in orders


def test_a_side_that_leads_does_not_run_under_the_guns_of_one_that_lies_still():
    def against(course_deg):
        bismarck = off("Hood", 0, 17), "battleship force (1 battleship and 1 cruiser)", course_deg
        return advised("toaw/denmark-strait", "blue", 5, bismarck)

    assert "Hood: shadow T1 at 18 hexes" in against(None)
    assert "Hood: shadow" not in against(180)


def test_a_lone_carrier_runs_from_six():
    assert "Enterprise: leave" in opening("toaw/pearl-harbor", "blue", "1")


def test_a_runner_is_headed_off_and_not_steered_for():
    for seed in "123":
        orders = opening("toaw/denmark-strait", "blue", seed)
        (row,) = re.findall(r"Hood: goto \d\d(\d\d)", orders)
        assert int(row) >= 22  # She starts north of that.
