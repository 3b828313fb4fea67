"""`flagplot setup` and `flagplot serve` as a new host meets them."""

import stat

import discord
import pytest
import yarl

from tests.e2e.host import Host
from tests.standin import TOKEN


async def test_serve_without_a_token_says_how_to_get_one(standin, tmp_path):
    status, _, errors = await Host(standin, tmp_path, DISCORD_TOKEN=None).run("serve")
    assert status == 1
    for step in ("https://discord.com/developers/applications", "Reset Token", "flagplot setup"):
        assert step in errors
    assert "Traceback" not in errors
    assert not standin.rest.requests


async def test_serve_with_a_wrong_token_says_so_without_repeating_it(standin, tmp_path):
    status, output, errors = await Host(standin, tmp_path, DISCORD_TOKEN="hunter2").run("serve")
    assert status == 1
    assert "did not accept that token" in errors
    assert "Traceback" not in errors
    assert "hunter2" not in output + errors


async def test_setup_then_serve(standin, tmp_path):
    env = tmp_path / ".env"
    env.write_bytes(b"\xef\xbb\xbfDISCORD_TOKEN=old\r\n# mine\r\nFLAGPLOT_WORKERS=0\r\n")
    host = Host(standin, tmp_path, DISCORD_TOKEN=None)
    status, output, _ = await host.run("setup", typed=f' "Bot {TOKEN}" \n')
    assert status == 0
    assert env.read_text() == f"DISCORD_TOKEN={TOKEN}\n# mine\nFLAGPLOT_WORKERS=0\n"
    assert stat.S_IMODE(env.stat().st_mode) == 0o600
    assert TOKEN not in output

    [link] = [word for word in output.split() if "oauth2" in word]
    query = yarl.URL(link).query
    assert query["client_id"] == str(standin.world.bot.id)
    assert query["scope"] == "bot applications.commands"
    asked = discord.Permissions(int(query["permissions"]))
    assert asked.attach_files and not (asked.administrator or asked.manage_channels)

    async with host:
        assert link in host.log
        intents = discord.Intents._from_value(standin.gateway.identifies[0]["intents"])
        assert not (intents.message_content or intents.members or intents.presences)
        host.process.terminate()
        assert await host.process.wait() == 0
    assert "Traceback" not in host.log


@pytest.mark.parametrize(("typed", "cause"), [("wrong\n", "did not accept"), ("", "No token")])
async def test_setup_saves_nothing_without_a_good_token(standin, tmp_path, typed, cause):
    status, _, errors = await Host(standin, tmp_path, DISCORD_TOKEN=None).run("setup", typed=typed)
    assert status == 1
    assert cause in errors
    assert not (tmp_path / ".env").exists()
