"""The real `flagplot serve` and `flagplot play`, each in a process of its own."""

import asyncio
import os
import sys
from contextlib import asynccontextmanager

import pytest
from aiohttp import ClientSession

from tests.standin import StandIn, until
from tests.web.client import SCREEN, free_port

pytestmark = pytest.mark.slow


@asynccontextmanager
async def flagplot(folder, *arguments, **settings):
    settings["FLAGPLOT_DATABASE_URL"] = f"sqlite:///{folder}/games.db"
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "bot.cli", *arguments),
        env=os.environ | settings,
        stdout=asyncio.subprocess.PIPE,
    )
    try:
        yield process
    finally:
        if process.returncode is None:
            process.terminate()
        await process.wait()


async def ask(link, route, **asked):
    site = "/".join(link.split("/")[:3])
    headers = {"Authorization": f"Bearer {link.partition('#')[2]}", "Origin": site}
    async with ClientSession(site, headers=headers, raise_for_status=True) as session:
        return await (await session.post(f"/api/{route}", json=asked)).json()


async def test_serve_opens_the_chart_room_that_its_reports_link_to(tmp_path):
    port = free_port()
    web = {"FLAGPLOT_WEB_URL": f"http://127.0.0.1:{port}", "FLAGPLOT_WEB_PORT": str(port)}
    async with (
        StandIn() as discord,
        flagplot(tmp_path, "serve", **discord.environment, **web) as bot,
    ):
        await bot.stdout.readuntil(b"listens on 127.0.0.1")
        await until(lambda: discord.gateway.connected, "the bot to log in", 60)
        ann = discord.person("Ann")
        await ann.slash("tutorial")
        report = await ann.receives("· Turn 0 ·", timeout_s=60)
        [link] = [one["url"] for one in report.controls if "url" in one]
        await ask(link, "ready", moment=(await ask(link, "room"))["moment"], ready=True)
        await ann.receives("· Turn 1 ·", timeout_s=60)
        assert (await ask(link, "room"))["turn"] == 1


async def test_play_opens_a_generated_battle(tmp_path):
    file = str(tmp_path / "battle.toml")
    wanted = "--area", "Aegean Sea", "--year", "1985", "--size", "small", "--seed", "1"
    async with flagplot(tmp_path, "generate", *wanted, "--out", file) as generating:
        assert await generating.wait() == 0
    async with flagplot(tmp_path, "play", file, "--no-browser", "--port", "0") as playing:
        await playing.stdout.readline()
        link = (await playing.stdout.readline()).decode().split()[1]
        await ask(link, "ready", moment=(await ask(link, "room"))["moment"], ready=True)
        assert (await ask(link, "room"))["turn"] == 1
        assert (await ask(link, "chart", **SCREEN))["targets"]
