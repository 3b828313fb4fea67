from tests.core.duel import duel, hex_of


def split(red=((20, 7),)):
    table = duel(blue=[(5, 5), (20, 5)], red=red)
    table.advance(captains={"blue/Leander": "blue:2"})
    return table


def test_a_captain_knows_only_his_own_units_and_their_contacts():
    table = split(red=[(20, 9)])
    table.order("red", "goto 2007")
    table.advance(2)
    assert [unit.name for unit in table.view("blue:2").units] == ["Leander"]
    assert (len(table.view("blue:2").contacts), table.view("blue").contacts) == (1, [])
    assert "no unit" in table.refusal("blue", "Leander: stop")


def test_a_signal_passes_the_tracks_it_names_and_gives_the_enemy_a_bearing():
    table = split(red=[(20, 9)])
    table.order("red", "goto 2007 then goto 2012")
    table.advance(4)
    table.order("blue:2", "signal: t1 went south")
    table.advance()
    assert table.told("blue", "signal") == [
        "Signal from Leander at hex 2005, sent 0650: t1 went south (Their T1 is your T1.)"
    ]
    assert table.match.space.describe(table.view("blue").contacts[0].point) == "hex 2007"
    assert table.view("red").contacts[-1].last.sensor == "radio"
    assert "south" not in table.view("red").model_dump_json()


def test_a_dived_boat_hears_nothing_until_it_comes_up():
    table = split()
    table.order("blue:2", "dive for 30 min then surface")
    table.order("blue", "signal: come home")
    table.advance(3)
    assert table.told("blue:2", "signal") == []
    table.advance()
    assert table.told("blue:2", "signal") == ["Signal from Ajax at hex 0505, sent 0610: come home"]


def test_a_unit_that_changes_hands_keeps_its_orders_and_their_track():
    table = split(red=[(20, 9)])
    table.order("red", "goto 2007")
    table.advance(2)
    table.order("blue:2", "at 0700 close T1")
    table.advance(captains={})
    assert [s.order.text for s in table.view("blue").desk.standing] == ["at 0700 close T1"]
    table.advance(5)
    assert hex_of(table, "Leander") == "2007"
