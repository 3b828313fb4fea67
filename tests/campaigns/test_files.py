"""Campaign files, shipped and mistaken."""

import re
from pathlib import Path

import pytest

from game.core.authoring.checking import check
from game.core.campaign.builtin import campaigns
from game.core.campaign.situation import situation_of
from game.core.errors import Refusal
from game.core.match import Match
from renders.campaign import write_call
from tests.campaigns.sample import TEXT, runner


@pytest.mark.slow
@pytest.mark.parametrize("campaign_id", [one.id for one in campaigns()])
def test_a_shipped_campaign_can_be_staged_and_each_side_is_called(campaign_id):
    rules = runner(campaign_id)
    for battle in rules.campaign.battles[:4]:
        assert Match(rules.rehearsal(battle)).start().truth.units
    for battle in rules.campaign.battles[4:]:
        assert rules.rehearsal(battle)
    progress = rules.start()
    for side in rules.campaign.sides:
        call = write_call(situation_of(rules, progress, side))
        assert "ready" in call
        enemy = [s.name for f in progress.fleets.values() for s in f.ships if s.side != side]
        fleet = call.split("**Sailing")[-1]
        assert not [name for name in enemy if re.search(rf"\b{name} \(", fleet)]


@pytest.mark.parametrize(
    ("right", "wrong", "said"),
    [
        ('to = "end"', 'to = "dawn"', "no later battle “dawn”"),
        ('winner = "red"', 'winner = "rde"', "no side “rde”. Did you mean red?"),
        ('base = "Thach"', 'base = "Thatch"', "Did you mean Thach?"),
        ('name = "Gorz"', 'name = "taurus"', "cannot both be called"),
        ('class = "Alvand"', 'class = "Alvnd"', "Sahand: .*“Alvnd”.*Alvand"),
        ("Harpoon = 3", "Exocet = 3", "no unit carries “Exocet”"),
        ("yard = 1", "yards = 1", r"line 10: sides.blue.yards: is not a known field"),
        ("18:00:00\ndeploy", "18:00:00\n#", "battle dusk: deploy.blue needs"),
        ("18:00:00", "18:00:00\nmost = { red = 0 }", "battle dusk can never take place"),
        ("[52.0, 26.6]", "[52.0, 29.9]", "battle dawn: .*on land"),
        ('"Aquila", class', '"Aquila", setup = { radr = true }, class', "radr: is not a known"),
        ('id = "noon"', 'id = "Noon"', "“Noon” must be up to 20 of a-z"),
        ("step_s = 180", "", "step_s: is missing"),
        ('id = "harpoon/', 'id = "harpon/', "Did you mean harpoon?"),
    ],
)
def test_a_mistake_is_named_before_the_campaign_opens(right, wrong, said):
    with pytest.raises(Refusal, match=said):
        runner(TEXT.replace(right, wrong)).check()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(encoding):
    saved = TEXT.replace("\n", "\r\n").encode(encoding)
    assert check([("a.toml", saved)]).campaign == check([("a.toml", TEXT.encode())]).campaign


def test_the_manuals_example_plays():
    page = (Path(__file__).parents[2] / "docs" / "campaigns.md").read_text()
    rules = runner(re.search(r"```toml\n(.*?)```", page, re.S)[1])
    rules.check()
    assert Match(rules.sail(rules.start())).start().views["blue"].units


def test_standing_orders_for_a_ship_that_stays_behind_are_left_out():
    orders = 'limit_s = 180\nsides.blue.orders = "Thach: speed 20\\nAquila: speed 30"'
    rules = runner(TEXT.replace("limit_s = 180", orders))
    assert rules.sail(rules.start()).scenario.sides["blue"].orders == "Thach: speed 20"
