"""The chart room in Chromium, at a phone's size and a desktop's."""

import asyncio
import os
import re
import shutil
import sys
from contextlib import asynccontextmanager, closing
from math import dist

import pytest
import pytest_asyncio

from bot.referee import Referee
from bot.settings import Settings
from bot.web.server import serving
from game.core import registry
from renders.plot.theme import Box
from tests.core.test_secret_forces import FILE
from tests.discord_app.club import Club, is_over
from tests.web.client import free_port
from tests.web.visitor import DESKTOP, PHONE, chromium, visiting

pytestmark = [
    pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed"),
    pytest.mark.asyncio(loop_scope="module"),
    pytest.mark.xdist_group("chromium"),
]
SCREENS = [pytest.param(PHONE, id="phone"), pytest.param(DESKTOP, id="desktop")]


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser():
    async with chromium() as launched:
        yield launched


@asynccontextmanager
async def playing(browser, folder, scenario, screen):
    scenario = registry.scenario(scenario) if isinstance(scenario, str) else scenario
    settings = Settings(_env_file=None, database_url=f"sqlite:///{folder}/games.db", workers=0)
    with closing(Referee(settings)) as referee:
        key, *_ = referee.chart_room.play(scenario, seed="1")
        async with (
            serving(referee, "127.0.0.1", 0) as url,
            visiting(browser, f"{url}?play#{key}", screen) as player,
        ):
            yield player


async def test_an_order_is_given_by_pointing(browser, tmp_path):
    async with playing(browser, tmp_path, "harpoon/tutorial", PHONE) as player:
        ahead = await player.beside("Gannet", 110, 0)
        await player.point_at("Gannet")
        await player.point(ahead)
        await player.press("Go here")
        assert "Gannet: go to 35°30'N" in await player.text("#notice")


@pytest.mark.slow
@pytest.mark.parametrize("screen", SCREENS)
async def test_the_tutorial_is_won_by_pointing(browser, tmp_path, screen):
    async with playing(browser, tmp_path, "harpoon/tutorial", screen) as player:
        assert "#" not in player.page.url
        await player.look("lesson")
        ahead = await player.beside("Gannet", 110 if screen is PHONE else 300, 0)
        await player.point_at("Gannet")
        await player.look("unit")
        await player.point(ahead)
        await player.look("place")
        await player.press("Go here")
        assert "Gannet: go to 35°30'N" in await player.text("#notice")
        await player.look("receipt")
        await player.press("Speed…", "Speed 25", "Seahawk")
        await player.point(ahead)
        await player.press("Search here", "Ready")

        for _ in range(9):
            if "The game is over" in (lesson := await player.text()):
                break
            if lesson.startswith(("Follow the bearing", "Keep her in sight")):
                await player.press("Seahawk")
                await player.point_at("T1")
                await player.press("Shadow T1")
            elif lesson.startswith("Fire"):
                await player.point_at("Gannet")
                await player.point_at("T1")
                assert "Harpoon: " in await player.text() and "% each" in await player.text()
                await player.look("contact")
                await player.press("Variations: Fire Harpoon at T1", "Fire 2 Harpoon")
            elif lesson.startswith("Close the range"):
                await player.point_at("T1")
                await player.press("Gannet", "Intercept T1")
            await player.press("Ready")
        assert "Well done" in await player.text()
        await player.look("won")

        await player.page.select_option("#side", "*truth")
        await player.settle()
        await player.press("Earlier turn")
        assert "red/Osa" in (await player.picture())["spots"]
        await player.look("past")
        await player.press("Back to turn")
        async with player.page.expect_event("load"):
            await player.press("Play A Border in the Gulf", settles=False)
        await player.settle()
        assert await player.text("#title") == "A Border in the Gulf"


@pytest.mark.slow
@pytest.mark.parametrize("screen", SCREENS)
@pytest.mark.parametrize(
    "scenario_id",
    [
        "harpoon/norwegian-sea",
        "sbg/tanker-war",
        "swwas/bismarck",
        "toaw/java-sea",
        "upscope/growler",
    ],
)
async def test_a_turn_of_every_ruleset(browser, tmp_path, scenario_id, screen):
    ruleset = scenario_id.partition("/")[0]
    async with playing(browser, tmp_path, scenario_id, screen) as player:
        await player.look(f"{ruleset}-report")
        picture, box = await player.picture(), await player.page.locator("#chart").bounding_box()
        middle = box["width"] / 2, box["height"] / 2
        own = [one for one in picture["targets"] if one["is_unit"]]
        await player.point(min(own, key=lambda one: dist(one["pixel"], middle))["pixel"])
        await player.look(f"{ruleset}-unit")
        for pixel in open_water(picture, middle):
            await player.point(pixel)
            if "Go here" in await player.text():
                break
        await player.look(f"{ruleset}-place")
        place = (await player.text(".subject h2")).partition(" → ")[2]
        await player.press("Go here", "In force")
        assert f" to {place}" in await player.text()
        await player.press("Ready")
        assert await player.text("#turn") == "Turn 1"
        await player.look(f"{ruleset}-next")


def open_water(picture, middle):
    """Pixels near the middle of the chart, the furthest from any symbol or label first."""
    taken = [one["pixel"] for one in picture["targets"]]
    taken += [Box(*one["label"]).middle for one in picture["targets"] if one["label"]]
    around = [(middle[0] + x, middle[1] + y) for x in (-90, 0, 90) for y in (-90, 0, 90)]
    return sorted(around, key=lambda at: -min(dist(at, one) for one in taken))


@pytest.mark.slow
@pytest.mark.parametrize("screen", SCREENS)
async def test_the_charts_tools(browser, tmp_path, screen):
    async with playing(browser, tmp_path, "harpoon/gulf-border", screen) as player:
        page, start = player.page, await player.picture()
        x, y = start["spots"]["Halyburton"]
        await player.drag([(150, 150), (190, 120)])
        assert (await player.picture())["spots"]["Halyburton"] == pytest.approx(
            [x + 40, y - 30], abs=2
        )
        if screen is PHONE:
            await player.drag([(150, 170), (110, 170)], [(230, 170), (270, 170)])
        else:
            await player.press("Zoom in")
        assert (await player.picture())["across"] == pytest.approx(start["across"] / 2, rel=0.1)
        await player.press("Show the action")
        assert (await player.picture())["across"] == start["across"]

        await player.press("Measure")
        await player.drag([(x, y), (x, y - 60)])
        assert "Halyburton to " in await player.text("#notice")
        assert "Bearing 000°" in await player.text("#notice")
        await player.look("measure")

        await player.press("Measure", "Orders")
        await player.press("Seahawk 1", "Draw a search sector")
        await player.drag([(x, y - 90), (x - 90, y)])
        await player.look("sector")
        assert re.search(r"Search sector 2[67]\d to (359|00\d) out to \d+ nm", await player.text())
        await player.press("Search sector 2")
        assert "Seahawk 1" in await player.text("#notice")

        await player.press("Halyburton")
        await player.point((x - 40, y - 40))
        await player.press("Add waypoints")
        await player.point((x - 40, y - 80))
        await player.look("route")
        await player.press("Go to 2 waypoints", "In force")
        await player.look("in-force")
        await page.get_by_role("button", name="Cancel Halyburton").click()
        await player.settle()
        assert "Halyburton\ngo to" not in await player.text()
        await player.press("Undo")
        assert "Halyburton\ngo to" in await player.text()

        await player.type("Halyburton: sped 20 please, and wobble")
        await player.look("misread")
        await player.type("halyburton come left to 340 at 20 knots")
        assert "✓ Halyburton: " in await player.text("#reading")
        assert not await page.is_visible("#ready")
        await player.look("typing")
        await player.press("Send", "Staff")
        await player.look("staff")
        await player.press("Accept all", "Layers")
        await page.get_by_label("Where could he be?").check()
        await player.settle()
        await player.look("layers")
        assert "bright shading" in await player.text("#layers")
        await page.keyboard.press("Escape")
        await player.press("Ready")
        await page.locator(".event summary").first.click()
        await player.settle()
        assert await player.text(".unfolded")
        await player.look("why")
        if screen is PHONE:
            await player.press("Larger chart")
            await player.look("larger")


@pytest.mark.slow
async def test_flagplot_play_is_played_by_keyboard_and_resumes(browser, tmp_path):
    @asynccontextmanager
    async def flagplot_play():
        environment = os.environ | {"FLAGPLOT_DATABASE_URL": f"sqlite:///{tmp_path}/games.db"}
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "bot.cli", "play", "--no-browser"),
            env=environment,
            stdout=asyncio.subprocess.PIPE,
        )
        try:
            assert (await process.stdout.readline()).startswith(b"First Watch")
            link = (await process.stdout.readline()).decode().split()[1]
            async with visiting(browser, link, DESKTOP) as player:
                yield player
        finally:
            process.terminate()
            await process.wait()

    async def keys(*names):
        for name in names:
            await player.page.keyboard.press(name)
            await player.settle()

    async def tab_to(label):
        for _ in range(40):
            if (await player.page.evaluate("document.activeElement.textContent")).startswith(label):
                return await keys("Enter")
            await player.page.keyboard.press("Tab")
        raise AssertionError(f"Tab never reaches {label}")

    async with flagplot_play() as player:
        await tab_to("Gannet")
        await keys("c", "ArrowDown", "Enter")
        await player.look("keyboard")
        await tab_to("Go here")
        await player.page.wait_for_selector("#ready:not([aria-disabled])")
        await tab_to("Ready")
        await keys("/", *"all: radar on", "Enter")
    async with flagplot_play() as player:
        await player.press("In force")
        assert await player.text("#turn") == "Turn 1" and "go to" in await player.text()
        await player.press("Undo what I last sent")
        assert "radar on" in await player.text("#notice")


@pytest.mark.slow
@pytest.mark.parametrize("screen", SCREENS)
async def test_a_force_is_bought_and_placed_by_pointing(browser, tmp_path, screen):
    scenario = registry.read_scenario(FILE.encode(), "picked.toml")
    async with playing(browser, tmp_path, scenario, screen) as player:
        await player.look("set-up-report")
        width = (await player.page.locator("#chart").bounding_box())["width"]
        nm = width / (await player.picture())["across"]
        await player.point(await player.beside("Nitro", 0, -35 * nm))
        assert "Perry here" not in await player.text() and "Screen" in await player.text()
        await player.look("set-up-outside")
        await player.point(await player.beside("Nitro", 20 * nm, 0))
        await player.look("set-up-buy")
        await player.press("Perry here")
        await player.point_at("+Boone")
        await player.point(await player.beside("Nitro", -3 * nm, 12 * nm))
        await player.press("Place here", "In force")
        await player.look("set-up-placed")
        await player.press("Ready")
        spots, nm = (after := await player.picture())["spots"], width / after["across"]
        (x, y), (nitro_x, nitro_y) = spots["Boone"], spots["Nitro"]
        assert ((x - nitro_x) / nm, (y - nitro_y) / nm) == pytest.approx((-3, 12), abs=3)


@asynccontextmanager
async def hosting():
    port = free_port()
    async with (
        Club(web_url=f"http://127.0.0.1:{port}") as club,
        serving(club.referee, "127.0.0.1", port, club.referee.backend.settings.web_url),
    ):
        yield club


def link_in(report):
    return next(one["url"] for one in report.controls if one.get("label") == "Chart room")


async def catch_up(visitor):
    await visitor.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    await visitor.settle()


@pytest.mark.slow
@pytest.mark.parametrize("screen", SCREENS)
async def test_a_hosted_game_is_played_half_on_discord_and_half_here(browser, screen):
    async with hosting() as club:
        ann, bob = await club.game("harpoon/tutorial")
        async with visiting(browser, link_in(ann.reports[0]), screen) as player:
            assert "First Watch" not in await player.page.content()
            await player.look("door")
            await player.press("Open my chart", "Send these orders")
            assert "steer 090°" in (await club.order(ann, "orders")).text
            await ann.press(ann.reports[0], "Ready")
            assert link_in(ann.reports[0])
            await catch_up(player)
            assert "You are ready" in await player.text("#status")
            await player.look("waiting")

            # The turn runs while an order is being typed, which is then neither taken nor lost.
            await player.type("Gannet: speed 5")
            await club.turn(bob)
            await player.page.press("#line", "Enter")
            await player.settle()
            assert "has moved on" in await player.text("#notice")
            assert await player.page.input_value("#line") == "Gannet: speed 5"
            await player.look("stale")
            await player.page.fill("#line", "")

            nasty = "<img src=x> **bold**"
            await player.type(f"Gannet: {nasty}")
            await player.page.press("#line", "Enter")
            await player.settle()
            assert nasty in await player.text("#notice")
            await player.page.fill("#line", "")

            for turn in range(2, 14):
                await catch_up(player)
                if "The game is over" in await player.text():
                    break
                if turn % 2:
                    await player.press(*["Send these"] * ("Send these" in await player.text()))
                    await player.press("Ready")
                else:
                    if "Send these orders" in ann.reports[-1].buttons:
                        await ann.press(ann.reports[-1], "Send these orders")
                    await club.turn(ann)
                await club.turn(bob)
            assert "The game is over: victory" in await player.text() and is_over(club.lounge)

            await ann.dm("new key")
            await catch_up(player)
            assert "does not open a seat" in await player.text("body")
            await player.look("dead")


@pytest.mark.slow
@pytest.mark.parametrize("screen", SCREENS)
async def test_an_umpire_edits_the_true_plot_by_pointing(browser, screen):
    async with hosting() as club:
        una, ann, bob = await club.umpired_game(scenario="harpoon/tutorial")
        await una.dm("umpire review on")
        await ann.dm("Seahawk: launch, altitude medium, radar on")
        async with visiting(browser, link_in(una.reports[0]), screen) as umpire:
            await umpire.press("Open my chart")
            await umpire.point_at("red/Osa")
            await umpire.point(await umpire.beside("blue/Gannet", 25, 60))
            await umpire.look("umpire")
            await umpire.press("Move Osa here", "Edits")
            assert "Set red Osa: position=" in await umpire.text()
            await umpire.look("edits")
            await club.turn(ann, bob)
            await catch_up(umpire)
            assert (await umpire.text("#turn"), len(ann.reports)) == ("Turn 1", 1)
            await umpire.press("Release turn")
            await club.settle()
            assert "T1" in ann.reports[1].text
            await umpire.page.select_option("#side", "blue")
            await umpire.settle()
            assert {"Gannet", "Seahawk", "T1"} >= set((await umpire.picture())["spots"])
