import numpy as np
import pytest
import shapely

from game.core import registry
from game.core.belief import belief_of
from game.core.geo import land
from game.core.geo.spaces import OpenSea
from game.core.geo.sphere import distance_nm, offset
from game.core.knowledge.contacts import Bearing, Contact, Sighting
from game.core.knowledge.estimates import Estimate, Strength, Whereabouts
from game.core.knowledge.sweeps import MOST_SWEEPS, Look, Sweep, widest
from game.core.match import Match, Setup, TurnInputs
from game.core.turns.state import State
from game.core.view import Picture, Unit, View
from renders.plot import draw_plot
from renders.plot.shading import bands, whereabouts
from tests.playing import Table

MID_OCEAN = (-40.0, 40.0)
WEST, EAST = offset(MID_OCEAN, 270, 60), offset(MID_OCEAN, 90, 60)
HOUR = 3600
ONE_OF_EACH = [
    "harpoon/barents-duel",
    "sbg/frigate-and-submarine",
    "swwas/coral-sea",
    "toaw/denmark-strait",
    "upscope/ons-138",
]


def at_sea(*centres, time_s=0, fastest_kt=10, **fields):
    ship = Strength(unit_class="Raider", domain="surface", least=1, most=1)
    areas = [Whereabouts(centre=centre, radius=10, chance=1 / len(centres)) for centre in centres]
    home = offset(centres[0], 180, 100)
    changes = {
        "space": OpenSea(),
        "estimates": [Estimate(side="red", label="Raider", strengths=[ship], areas=areas)],
        "units": [Unit(name="Ajax", side="blue", domain="surface", description="", point=home)],
        "contacts": [],
        "picture": Picture(fastest_kt={"surface": fastest_kt}),
        "time_s": time_s,
        "step_s": 600,
        "limit_s": 12 * HOUR,
    }
    return Table().view("blue").model_copy(update=changes | fields)


def sweeping(centre, finds="surface", arc=None):
    sweep = Sweep("Ajax", finds, centre, 30, 0.8, arc)
    return [Look(600 * n, (sweep,)) for n in range(1, 4)]


def contact(track, time_s, held=False, **seen):
    seen = {"domain": "surface", "identity": "hostile"} | seen
    last = Sighting(time_s=time_s, observer="Ajax", sensor="radar", **seen)
    return Contact(track=track, held=held, first_s=time_s, last=last)


def test_it_begins_as_the_briefing_s_estimate():
    belief = belief_of(at_sea(WEST, EAST))
    assert belief.chance_within(WEST, 11) == pytest.approx(0.5, abs=0.08)
    assert belief.chance_within(MID_OCEAN, 45) == 0


def test_an_empty_search_moves_the_chance_elsewhere():
    belief = belief_of(at_sea(WEST, EAST, time_s=1800, looks=sweeping(WEST)))
    assert belief.chance_within(EAST, 20) > 0.95
    assert distance_nm(belief.search(15).point, EAST) < 8


def test_a_sonar_says_nothing_of_ships_and_a_sector_nothing_of_what_is_outside_it():
    deaf = belief_of(at_sea(WEST, EAST, time_s=1800, looks=sweeping(WEST, "submarine")))
    assert deaf.chance_within(WEST, 20) == pytest.approx(0.5, abs=0.08)
    belief = belief_of(at_sea(WEST, time_s=1800, looks=sweeping(WEST, arc=(0, 180))))
    assert belief.chance_within(offset(WEST, 270, 16), 16) > 0.6
    assert belief.chance_within(offset(WEST, 90, 16), 14) < 0.1


def test_a_ship_that_is_held_accounts_for_the_estimate_and_one_that_is_lost_runs_on():
    held = contact("T1", HOUR, held=True, point=WEST)
    assert not belief_of(at_sea(WEST, EAST, time_s=HOUR, contacts=[held]))
    lost = contact("T1", 0, point=WEST, course_deg=0, speed_kt=10)
    belief = belief_of(at_sea(WEST, EAST, time_s=HOUR, contacts=[lost]))
    assert [cloud.track for cloud in belief.clouds] == ["T1"]
    assert distance_nm(belief.search(4).point, offset(WEST, 0, 10)) < 3


def test_a_new_track_takes_the_place_of_a_lost_one_only_if_he_could_have_got_there():
    def tracks(point):
        contacts = [contact("T1", 0, point=WEST), contact("T2", HOUR, held=True, point=point)]
        return [c.track for c in belief_of(at_sea(WEST, time_s=HOUR, contacts=contacts)).clouds]

    assert (tracks(offset(WEST, 0, 8)), tracks(EAST)) == ([], ["T1"])


def test_a_bearing_is_cut_short_where_he_could_be():
    line = Bearing(origin=offset(WEST, 180, 50), bearing_deg=0, reach=120)
    view = at_sea(WEST, time_s=600, contacts=[contact("T1", 600, held=True, bearings=[line])])
    assert belief_of(view).chance_within(WEST, 15) > 0.7


def test_he_goes_round_the_land():
    gulf_of_panama, caribbean = (-79.4, 8.4), (-79.8, 9.9)
    belief = belief_of(at_sea(gulf_of_panama, time_s=6 * HOUR, fastest_kt=30))
    assert belief.chance_within(caribbean, 40) == 0
    assert land.are_land(belief.chart.points(belief.samples()[0])).mean() < 0.03


def test_a_second_searcher_is_sent_to_the_other_area():
    belief = belief_of(at_sea(WEST, EAST))
    first = belief.search(15, origin=offset(WEST, 270, 20)).point
    second = belief.search(15, covered=[first]).point
    assert (distance_nm(first, WEST) < 8, distance_nm(second, EAST) < 8) == (True, True)


def test_he_is_cut_off_ahead_and_only_by_one_who_can_get_there():
    lost = contact("T1", 0, point=WEST, course_deg=90, speed_kt=10)
    belief, start = belief_of(at_sea(WEST, contacts=[lost])), offset(MID_OCEAN, 0, 20)
    meeting = belief.cut_off(start, 20, 8, within_s=6 * HOUR)
    assert WEST[0] < meeting.point[0] < MID_OCEAN[0]
    assert distance_nm(start, meeting.point) <= 20.2 * meeting.in_s / HOUR
    assert belief.cut_off(offset(WEST, 270, 300), 5, 8) is None


def test_the_safest_way_goes_round_him_and_is_straight_when_he_is_not_in_it():
    start, goal = offset(WEST, 180, 60), offset(WEST, 0, 60)
    *turns, end = belief_of(at_sea(WEST, fastest_kt=1)).safest_way(start, goal, 20, 15)
    assert end == goal
    assert max(abs(point[0] - WEST[0]) for point in turns) * 46 > 15
    assert belief_of(at_sea(EAST, fastest_kt=1)).safest_way(start, goal, 20, 15) == [goal]


def test_a_fleet_s_sweeps_are_cut_down_to_those_that_add_something():
    inner = [Sweep("Inner", "surface", offset(WEST, n, 2), 10, 0.5) for n in range(50)]
    wide = Sweep("Wide", "surface", WEST, 30, 0.5)
    assert widest([*inner, wide], distance_nm) == (wide,)
    apart = [wide._replace(centre=offset(WEST, 0, 40 * n)) for n in range(50)]
    assert len(widest(apart, distance_nm)) <= MOST_SWEEPS


@pytest.mark.slow
@pytest.mark.parametrize("scenario", ONE_OF_EACH)
def test_every_ruleset_says_what_it_swept_and_a_stored_view_gives_the_same_belief(scenario):
    match = Match(Setup.of(registry.scenario(scenario), "belief"))
    start = match.start()
    inputs = TurnInputs(computer=list(start.views), length_s=4 * match.scenario.step_s)
    result = match.play(start.state, inputs)[1]
    while not result.state.time_s:
        result = match.play(result.state, inputs)[1]
    assert any(look.sweeps for view in result.views.values() for look in view.looks)
    for view in result.views.values():
        stored = View.model_validate_json(view.model_dump_json())
        assert np.array_equal(belief_of(stored).samples()[0], belief_of(view).samples()[0])
    view = next(view for view in result.views.values() if belief_of(view))
    shaded = draw_plot(view, extra=whereabouts(view), frame_extra=True, small=True)
    assert shaded.png != draw_plot(view, frame=shaded.frame, small=True).png
    assert not belief_of(result.truth) and not belief_of(result.public)
    bare = result.state.model_dump(exclude={"posts": {"__all__": {"looks"}}})
    assert State.model_validate(bare).digest() == result.state.digest()


def steaming(knots, **fields):
    view = at_sea(WEST, time_s=2 * HOUR, fastest_kt=30, **fields)
    (estimate,) = view.estimates
    known = estimate.model_copy(update={"steams_kt": knots})
    return belief_of(view.model_copy(update={"estimates": [known]}))


def test_a_force_whose_speed_is_known_goes_no_faster_and_a_moored_one_stays():
    assert steaming(None).chance_within(WEST, 31) < 0.7
    assert steaming(10).chance_within(WEST, 31) == 1
    assert steaming(0).chance_within(WEST, 10.5) == 1


def test_a_start_that_he_may_shift_is_spread_wider():
    assert steaming(1, picture=Picture(leeway=10)).chance_within(WEST, 12) < 0.5


def test_a_force_that_scores_by_arriving_makes_for_its_goal():
    view = at_sea(WEST, time_s=4 * HOUR)
    bound = view.estimates[0].model_copy(update={"bound_for": [EAST]})
    on_the_way = offset(WEST, 90, 30)
    assert belief_of(view).chance_within(on_the_way, 22) < 0.2
    belief = belief_of(view.model_copy(update={"estimates": [bound]}))
    assert belief.chance_within(on_the_way, 22) > 0.5


def sighted(scenario, side, *sightings):
    """The opening view a round later. Each sighting is a place and its class words."""
    view = Table(f"toaw/{scenario}").view(side)
    contacts = [
        contact(f"T{n}", n, held=held, point=where(view), words=words, identified=True)
        for n, (where, words, held) in enumerate(sightings, 1)
    ]
    later = {"time_s": len(sightings), "contacts": contacts}
    return belief_of(view.model_copy(update=later))


def start_of(view):
    return view.estimates[0].areas[0].centre


def test_escorts_that_are_found_do_not_account_for_their_carriers():
    def unlocated(*sightings):
        return [cloud.label for cloud in sighted("coral-sea", "blue", *sightings).clouds]

    whole, cruisers = ["carrier", "cruiser", "destroyer"], (start_of, ["cruiser"], True)
    assert unlocated((start_of, whole, True)) == []
    assert unlocated(cruisers) == ["Zuikaku"]
    assert unlocated((start_of, whole, False), cruisers) == ["T1"]


def test_ships_seen_in_harbour_do_not_account_for_a_carrier_at_sea():
    def port(view):
        return view.space.places["Pearl Harbor"]

    found = (port, ["battleship"], True), (port, ["cruiser"], True)
    assert [one.label for one in sighted("pearl-harbor", "red", *found).clouds] == ["Enterprise"]


def test_a_moored_force_is_shaded_at_its_berth():
    view = Table("toaw/pearl-harbor").view("red")
    belief = belief_of(view).where(lambda cloud: not cloud.origin.fastest_kt)
    berth = belief.chart.place(view.space.point(view.space.cell(view.space.places["Pearl Harbor"])))
    assert shapely.intersects_xy(bands(belief)[0], berth.real, berth.imag)
