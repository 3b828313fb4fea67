"""`flagplot setup` and `flagplot serve` as a new host meets them."""

import asyncio
import io
import stat

import discord
import pytest
import yarl

from bot.cli import main
from tests.standin import TOKEN


@pytest.fixture
def run(standin, tmp_path, monkeypatch, capsys):
    """Run a command in an empty folder, and return its exit status, output and errors."""
    monkeypatch.chdir(tmp_path)
    for name, value in standin.environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.delenv("DISCORD_TOKEN")
    monkeypatch.setenv("FLAGPLOT_DATABASE_URL", f"sqlite:///{tmp_path}/host.db")

    def command(arguments):
        with pytest.raises(SystemExit) as leaving:
            main(arguments)
        return leaving.value.code

    async def run(*arguments, typed=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        return await asyncio.to_thread(command, arguments), *capsys.readouterr()

    return run


async def test_serve_without_a_token_says_how_to_get_one(standin, run):
    status, _, errors = await run("serve")
    assert status == 1
    for step in ("https://discord.com/developers/applications", "Reset Token", "flagplot setup"):
        assert step in errors
    assert "Traceback" not in errors
    assert not standin.rest.requests


async def test_serve_with_a_wrong_token_says_so_without_repeating_it(run, monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", "hunter2")
    status, output, errors = await run("serve")
    assert status == 1
    assert "did not accept that token" in errors
    assert "Traceback" not in errors
    assert "hunter2" not in output + errors


async def test_setup_saves_the_token_and_gives_the_invite_link(standin, run, tmp_path):
    env = tmp_path / ".env"
    env.write_bytes(b"\xef\xbb\xbfDISCORD_TOKEN=old\r\n# mine\r\nFLAGPLOT_WORKERS=0\r\n")
    status, output, _ = await run("setup", typed=f' "Bot {TOKEN}" \n')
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


@pytest.mark.parametrize(("typed", "cause"), [("wrong\n", "did not accept"), ("", "No token")])
async def test_setup_saves_nothing_without_a_good_token(run, tmp_path, typed, cause):
    status, _, errors = await run("setup", typed=typed)
    assert status == 1
    assert cause in errors
    assert not (tmp_path / ".env").exists()
