import pytest

from game.core.campaign.builtin import campaign
from game.core.campaign.progress import Ship
from game.core.campaign.runner import CampaignRunner
from game.core.campaign.setup import CampaignSetup
from game.core.match import Match
from game.core.simulation import play


@pytest.mark.slow
def test_damage_and_losses_carry_through_ironbottom_sound():
    runner = CampaignRunner(CampaignSetup.of(campaign("toaw/ironbottom-sound"), "seed"))
    progress, scarred = runner.start(), 0
    while setup := runner.sail(progress):
        first, *_, last = results = list(play(Match(setup)))
        assert last.state.met
        for side, fleet in progress.fleets.items():
            for ship in fleet.ships:
                if found := first.views[side].unit(ship.name):
                    assert not ship.lost and found.damage_pct == ship.damage
                    scarred += bool(ship.damage)
        runner.conclude(progress, results)
    assert [chapter.fought for chapter in progress.chapters] == [True] * 3
    assert scarred


def test_the_yard_mends_ten_times_as_fast():
    rules = CampaignRunner(CampaignSetup.of(campaign("toaw/ironbottom-sound"), "seed")).rules
    for in_yard, left in ((True, 40), (False, 58)):
        ship = Ship(side="blue", name="Helena", unit_class="Light cruiser", in_yard=in_yard)
        rules.commission(ship)
        ship.damage = 60
        rules.rest(ship, 4 * 168, "seed")
        assert ship.damage == left
