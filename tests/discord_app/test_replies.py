"""Answers to commands, and the forms that a DM can take."""

import pytest

from bot.discord_app.wire import without_previews
from bot.referee import Message


async def test_an_answer_replaces_thinking_by_an_edit(club):
    ann, _ = await club.game()
    club.rest.requests.clear()
    report = await ann.slash("report", club.lounge)
    assert [line.split()[0] for _, line, _ in club.rest.requests] == ["POST", "PATCH"]
    assert report.private and report.message.pictures and "Ready" in report.message.buttons


async def test_an_answer_that_outlives_its_token_comes_by_dm(club):
    def slow(_caller):
        club.skip(minutes=16)
        return Message("At last")

    ann, club.referee.lobby.games = club.person("Ann"), slow
    await ann.slash("game list", club.lounge)
    await ann.receives("At last")
    assert not any(message.content for message in club.lounge.messages)


async def test_discord_is_not_asked_to_fetch_the_links_in_an_answer(club):
    club.referee.lobby.games = lambda _caller: Message("See https://example.org/a?key=1.")
    answer = await club.person("Ann").slash("game list")
    assert answer.text == "See <https://example.org/a?key=1>." and not answer.message.previews


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("[Ajax](https://example.org/Ajax_(22))", "[Ajax](<https://example.org/Ajax_(22)>)"),
        (
            "(http://example.org), **http://example.net**",
            "(<http://example.org>), **<http://example.net>**",
        ),
        ("<https://example.org> `https://example.org`", None),
        ("```\nhttps://example.org\n```", None),
    ],
)
def test_a_link_keeps_its_meaning_without_its_preview(text, shown):
    assert without_previews(text) == (shown or text)


async def test_forwarded_words_and_files_are_orders(club):
    ann, bob = await club.game()
    await ann.forward("Ajax: dive")
    await bob.forward(files={"orders.txt": b"Boyky: radar on"})
    assert "dive" in ann.inbox[-1].text and "radar on" in bob.inbox[-1].text


async def test_a_dm_forwarded_while_the_bot_was_down_counts(club):
    ann, _ = await club.game()
    await club.stop()
    await club.wait(minutes=1)
    await ann.forward("Ajax: dive")
    await club.start()
    assert "dive" in (await ann.slash("status")).text


@pytest.mark.slow
async def test_a_file_whose_link_has_expired_is_fetched_by_a_new_one(club):
    ann, _ = await club.game(deadline="none")
    stale = ann.dm_unheard(files={"orders.txt": b"Ajax: dive"}).payload()
    club.skip(hours=25)
    await club.gateway.dispatch("MESSAGE_CREATE", stale)
    await club.settle()
    assert "dive" in ann.inbox[-1].text
