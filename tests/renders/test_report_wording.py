"""What a report says of stores, orders and losses is true, and said once."""

from game.core import registry
from game.core.knowledge.events import Event, Fire
from game.core.match import Match, Setup
from game.core.orders.book import with_orders
from game.core.orders.model import OrderBook
from game.core.view import Picture
from renders.details import unit_rows
from renders.report.summary import summary_lines
from renders.wording import gist
from tests.renders.samples import CARRIER, NOW, raid, standing, unit, view_of
from tests.renders.test_report_of_a_fleet import lines, with_


def test_cannon_are_counted_in_bursts_and_what_is_used_up_is_told_only_as_running_out():
    full = {"Phoenix": 4, "Sidewinder": 2, "20mm cannon": 8}
    left = {"Phoenix": 0, "Sidewinder": 0, "20mm cannon": 2}
    view = view_of(units=[unit("Dog 1", CARRIER, "air", stores=left, full_stores=full)])
    assert "  Carries 2 bursts of 20mm cannon" in lines(view)
    assert ("Stores", "2 bursts of 20mm cannon") in unit_rows(view, view.units[0])
    assert summary_lines(view)[-1] == (
        "Running out: Dog 1, 2 bursts of 20mm cannon and no Phoenix or Sidewinder left."
    )


def test_gunfire_folds_into_a_sentence():
    def told(kind, fire):
        event = Event(time_s=NOW, kind=kind, unit="Nimitz", track="T1", text="Bang.", fire=fire)
        return "\n".join(lines(with_(raid(), events=[event, event])))

    assert "fired 2 bursts of 20mm cannon" in told("fire", Fire(weapon="20mm cannon", rounds=1))
    assert "Nimitz under gunfire: no hits." in told("attack", Fire(weapon="gunfire", hits=0))


def test_an_aircraft_that_holds_its_place_is_not_stopped():
    for status in ("circling", "hovering"):
        view = view_of(units=[unit("Hawk", CARRIER, "air", speed_kt=0, status=[status])])
        told = str([lines(view), unit_rows(view, view.units[0])])
        assert status in told and "stopped" not in told


def test_a_wreck_that_floats_is_no_loss():
    hit = Event(time_s=NOW, kind="damage", unit="Coventry", text="Hit.")
    wreck = unit("Coventry", CARRIER, damage_pct=100, status=["hove to"])
    assert summary_lines(view_of(units=[wreck], events=[hit])) == ["Damage to Coventry (100%)."]
    sinking = view_of(units=[with_(wreck, status=["sinking"])], events=[hit])
    assert summary_lines(sinking) == [
        "Coventry is sinking.",
        "Losses so far: ours Coventry; theirs, as seen, none.",
    ]


def test_enemy_aircraft_that_are_not_counted_are_not_said_to_be_none():
    view = view_of(picture=Picture(losses=["8 aircraft"]))
    assert summary_lines(view)[-1] == "Losses so far: ours 8 aircraft; theirs, as seen, no ships."


def test_a_unit_with_its_own_order_is_not_taken_for_the_target():
    desk = OrderBook(standing=[standing(1, "Nimitz", "fire on the largest contact")])
    view = with_(raid(), desk=desk)
    assert "  Orders: fire on the largest contact (Nimitz only)" in lines(view)


def test_a_flight_s_station_is_one_phrase_and_a_place_on_the_chart():
    match = Match(Setup.of(registry.scenario("harpoon/norwegian-sea"), "1"))
    view = match.start().views["blue"]
    for order in ("cap 100 nm 045", "goto 100 nm 045"):
        ordered = with_orders(view, match.read_orders(view, f"Dogs: {order}").orders)
        told = [line for line in lines(ordered) if "70°37'N 014°57'E" in line]
        assert len(told) == 1 and told[0].endswith("'E") and "Dog" not in told[0]


def test_being_found_is_not_told_as_an_attack():
    found = Event(time_s=NOW, kind="attack", unit="Tarpon", text="Found.", found=True)
    boat = [unit("Tarpon", CARRIER, "submarine")]
    assert summary_lines(view_of(units=boat, events=[found])) == ["The enemy found Tarpon."]
    both = view_of(units=boat, events=[found, with_(found, found=False)])
    assert summary_lines(both) == ["Tarpon came under attack."]


def test_a_force_is_not_named_after_its_first_ship_alone():
    force = "force of 1 heavy cruiser, 2 light cruisers and 1 destroyer"
    assert gist(force) == force
    assert gist("small warship, burning") == "small warship"


def test_aircraft_are_at_an_airfield_and_aboard_a_ship():
    bases = [unit("Luqa", CARRIER, "land"), unit("Eagle", CARRIER)]
    planes = [unit(f"From {b.name}", None, "air", state="aboard", parent=b.name) for b in bases]
    told = "\n".join(lines(view_of(units=bases + planes)))
    assert "at Luqa" in told and "aboard Eagle" in told


def test_a_folded_line_gives_the_times_of_its_first_and_last_events():
    shot = Event(time_s=NOW, kind="fire", unit="Nimitz", track="T1", text="Bang.")
    shot = with_(shot, fire=Fire(weapon="Harpoon", rounds=1))
    view = with_(raid(), events=[with_(shot, time_s=NOW - 360), shot])
    start, end = view.clock.say(NOW - 360), view.clock.say(NOW)
    assert f"(1+) {start}–{end} Nimitz fired 2 Harpoon" in "\n".join(lines(view))
