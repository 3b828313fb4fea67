"""Permissions, things that go away, personal data, and the set of commands."""

import sys

import pytest

from bot.discord_app import commands
from tests.discord_app.club import TOY

NEW_MODULE = '''
from discord import Interaction

from bot.discord_app.commands.game import group
from bot.discord_app.replies import answer
from bot.referee import Message


@group.command()
async def salute(interaction: Interaction) -> None:
    """Dip the ensign."""
    await answer(interaction, lambda caller: Message(f"{caller.person.name} salutes."))
'''


async def test_a_missing_permission_is_named_before_a_game_opens(club):
    bare = club.channel("bare", denied={"attach_files", "read_message_history"})
    refusal = await club.person("Ann").slash("game new", bare, scenario=TOY)
    assert "**Attach Files**, **Read Message History**" in refusal.text
    assert "Edit Channel → Permissions" in refusal.text and not bare.messages


@pytest.mark.slow
async def test_a_permission_lost_in_play_is_named_once_and_the_notices_follow(club):
    ann, bob = await club.game()
    club.lounge.denied.add("send_messages")
    await club.restart()
    await bob.dm("communique: All is well")
    await club.turn(ann, bob)
    await club.wait(minutes=1)
    assert ann.heard.count("**Send Messages**") == 1 and len(bob.reports) == 2
    club.lounge.denied.clear()
    await club.wait(minutes=15)
    assert club.turns_run == 1 and "All is well" in club.lounge.text


@pytest.mark.slow
async def test_lost_channels_servers_and_players_stall_no_game(club):
    doomed, abroad = club.channel("doomed"), club.channel("games", club.add_server("Abroad"))
    (ann, bob), (cat, _), (stayer, leaver) = [
        await club.game(where=home) for home in (doomed, abroad, club.lounge)
    ]
    await club.delete_channel(doomed)
    await club.remove_bot(abroad.server)
    leaver.leave_server()
    await club.wait(hours=24)
    assert [len(player.reports) for player in (ann, cat, stayer, leaver)] == [2, 2, 2, 1]
    assert "/game move" in ann.heard and "/game move" in cat.heard

    home = club.channel("new-home")
    assert "Only the organiser" in (await bob.slash("game move", home)).text
    await ann.slash("game move", home)
    assert "turn 2" in club.status_message(home).content


@pytest.mark.slow
async def test_a_player_can_be_forgotten(club):
    ann, bob = await club.game(players=[club.person("Ann"), club.person("Bartholomew")])
    await bob.dm("signal blue: my address is 1 Quay Street")
    await bob.slash("forget-me", club.lounge)
    assert "Bartholomew" in club.status_message().content
    await bob.answer("Forget me")
    assert "Red: free" in club.status_message().content
    assert "Bartholomew" not in (await ann.slash("game log")).text
    with club.referee.backend.database.engine.connect() as connection:
        stored = "\n".join(connection.connection.driver_connection.iterdump())
    for personal in ("Bartholomew", str(bob.id), str(bob.dms.id)):
        assert personal not in stored


async def test_every_command_and_option_is_described(club):
    def descriptions(definition):
        yield definition["name"], definition["description"]
        for option in definition.get("options", []):
            yield from descriptions(option)

    described = [pair for command in club.world.commands for pair in descriptions(command)]
    assert [name for name, words in described if words.endswith("…")] == []


async def test_a_command_is_added_by_one_new_file(club, tmp_path, monkeypatch):
    (tmp_path / "salutes.py").write_text(NEW_MODULE)
    monkeypatch.setattr(commands, "__path__", [*commands.__path__, str(tmp_path)])
    try:
        club.skip(minutes=1)  # for the rate limit on registering commands
        await club.restart()
        await club.door.client.registering
        assert (await club.person("Ann").slash("game salute")).text == "Ann salutes."
    finally:
        commands.game.group.remove_command("salute")
        del sys.modules[f"{commands.__name__}.salutes"]
