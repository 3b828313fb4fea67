"""What pointing offers in each ruleset, and the chart's geometry, without a browser."""

from contextlib import closing
from io import BytesIO

import pytest
from PIL import Image

from bot.referee import Referee, Refusal
from bot.referee.model import chart_room as asks
from bot.settings import Settings
from game.core import registry

SCREEN = {"width": 390, "height": 340}


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    url = f"sqlite:///{tmp_path_factory.mktemp('room')}/games.db"
    with closing(Referee(Settings(_env_file=None, database_url=url, workers=0))) as referee:
        yield referee.chart_room


class Game:
    def __init__(self, room, scenario_id, side=None):
        self.room = room
        self.key, *_ = room.play(registry.scenario(scenario_id), side, seed="1")
        self.picture = self.chart()
        self.frame = SCREEN | {"centre": self.picture.centre, "across": self.picture.across}

    def chart(self, **asked):
        return self.room.chart(self.key, asks.WantsChart(**SCREEN | asked))

    def place(self, name, right, down):
        x, y = self.picture.spots[name]
        asked = asks.WantsPlace(**self.frame, pixel=(x + right, y + down))
        return self.room.place(self.key, asked)

    def offers(self, subject, **pointed):
        asked = asks.WantsMenu(subject=subject, most=200, **pointed)
        return {one.label: one for one in self.room.menu(self.key, asked).offers}

    def give(self, text):
        now = self.room.room(self.key, asks.Looking())
        receipt = self.room.give(self.key, asks.Giving(text=text, moment=now.moment, sent=now.sent))
        assert receipt.is_whole, receipt.text.text
        return receipt.text.in_full


@pytest.mark.parametrize(
    ("scenario_id", "unit"),
    [
        ("harpoon/tutorial", "Gannet"),
        pytest.param("swwas/bismarck", "U-94", marks=pytest.mark.slow),
        pytest.param("toaw/java-sea", "De Ruyter", marks=pytest.mark.slow),
        pytest.param("upscope/growler", "Growler", marks=pytest.mark.slow),
    ],
)
def test_a_route_passes_through_each_place_in_turn(room, scenario_id, unit):
    game = Game(room, scenario_id)
    first, second = game.place(unit, 0, -20), game.place(unit, 20, -20)
    offer = next(iter(game.offers(unit, places=[first.point, second.point]).values()))
    via_first = scenario_id.startswith("swwas")  # which writes “to B via A”
    assert (offer.line.index(first.text) > offer.line.index(second.text)) == via_first
    game.give(offer.line)
    assert game.chart(**game.frame).png != game.picture.png


@pytest.mark.slow
@pytest.mark.parametrize(
    ("scenario_id", "unit"), [("harpoon/tutorial", "Seahawk"), ("swwas/bismarck", "Lorient")]
)
def test_a_sector_is_the_lesser_arc_whichever_way_it_is_drawn(room, scenario_id, unit):
    game = Game(room, scenario_id)
    north, west = game.place(unit, -10, -60).point, game.place(unit, -60, 0).point
    [one], [other] = (game.offers(unit, sector=s).values() for s in ((north, west), (west, north)))
    left, right = (int(word) for word in one.line.split() if len(word) == 3 and word.isdigit())
    assert one == other and 240 < left < 300 and 60 < (right - left) % 360 < 100
    assert "search" in game.give(one.line)


@pytest.mark.slow
@pytest.mark.parametrize(
    "scenario_id", ["harpoon/norwegian-sea", "swwas/bismarck", "upscope/growler"]
)
def test_a_pan_or_zoom_moves_the_chart_as_the_finger_did(room, scenario_id):
    game = Game(room, scenario_id)
    pin = room.place(game.key, asks.WantsPlace(**game.frame, pixel=(150, 120))).point
    [(x, y)] = game.chart(**game.frame, pins=[pin]).pins
    moved = game.chart(**game.frame, middle=(100, 60), zoom=2, pins=[pin])
    assert moved.pins[0] == pytest.approx((195 + 2 * (x - 100), 170 + 2 * (y - 60)), abs=1)


@pytest.mark.slow
@pytest.mark.parametrize("scenario_id", ["harpoon/gulf-border", "toaw/java-sea", "upscope/growler"])
def test_any_frame_and_screen_can_be_drawn(room, scenario_id):
    game = Game(room, scenario_id)
    for asked in (
        {"width": 100, "height": 101, "density": 0.3, "zoom": 1000},
        {"width": 397, "height": 167, "density": 2.625, "zoom": 0.001},
        {"width": 4000, "height": 100, "centre": (179.99, 89.9), "across": 100_000},
        {"centre": (-99_999, 99_999), "across": 1e-9, "middle": (99_999, -99_999)},
    ):
        width, height = Image.open(BytesIO(game.chart(**asked).png)).size
        screen = SCREEN | asked
        assert width / height == pytest.approx(screen["width"] / screen["height"], rel=0.02)
    for point in ((99_999, 99_999), (0, 0)):
        game.offers(game.picture.targets[0].keys[0], places=[point])


def test_play_resumes_an_unfinished_game_of_that_scenario_and_side(room):
    scenario = registry.scenario("upscope/tutorial")
    key, name, _ = room.play(scenario)
    room.ready(key, asks.Readying(moment=room.room(key, asks.Looking()).moment, ready=True))
    assert room.play(scenario)[1:] == (name, 2)
    assert room.play(scenario, scenario.playable[1].upper())[1:] != (name, 2)
    assert room.play(scenario, afresh=True)[1:] == (name.replace("-1", "-2"), 1)
    with pytest.raises(Refusal, match="has no side “green” to play"):
        room.play(scenario, "green")
