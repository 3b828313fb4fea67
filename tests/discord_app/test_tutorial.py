"""The tutorials, as someone who has read nothing plays them."""

import re
from functools import partialmethod

import pytest

from bot.referee.lobby.joining import Lobby
from tests.depth import slow_except
from tests.discord_app.thumb import TROUBLE, as_seen, give_likeliest, open_panel
from tests.standin import until

SEND = "Send these orders"


@pytest.fixture(autouse=True)
def one_seed(monkeypatch):
    monkeypatch.setattr(Lobby, "open", partialmethod(Lobby.open, seed="a"))


async def follow(person, report):
    """The first button of the report, and then Ready."""
    if report.buttons[0] == SEND:
        report = (await person.press(report, SEND)).message
        assert not [word for word in TROUBLE if word in report.text], as_seen(report)
    await person.press(report, "Ready")
    return report


async def follow_to_the_end(person):
    for _ in range(25):
        if "Ready" not in person.reports[-1].buttons:
            return person.reports[-1]
        await follow(person, person.reports[-1])
    raise AssertionError(as_seen(person.reports[-1]))


@pytest.mark.slow
async def test_both_are_won_with_buttons_alone_and_lead_to_a_real_game(club):
    ann, server = club.person("Ann"), await club.invite_bot("Navy")
    await until(lambda: server.system_channel.messages)
    await ann.press(server.system_channel.messages[0], "Play the tutorial")
    assert "Blue: victory" in (await follow_to_the_end(ann)).text
    offer = ann.inbox[-1]
    await ann.press(offer, "Learn")
    assert "**Well done**" in (await follow_to_the_end(ann)).text
    assert ann.heard.count("You have won the tutorial") == 2

    browser = (await ann.press(offer, "Play")).message
    await ann.press(browser, "Play")
    await ann.press(browser, browser.buttons[0])
    assert "Halyburton" in ann.reports[-1].text
    assert len(server.system_channel.messages) == 1


@pytest.mark.slow
async def test_it_is_won_with_direct_messages_closed(club):
    ann = club.person("Ann")
    ann.close_dms()
    begun = (await ann.slash("tutorial", club.lounge)).message
    report = (await ann.press(begun, "Show my lesson")).message
    for _ in range(8):
        if "Ready" in report.buttons:
            report = (await ann.press(await follow(ann, report), "Next report")).message
    assert "**Well done**" in report.text and not club.lounge.messages


@pytest.mark.slow
async def test_it_recovers_from_idle_turns_and_stray_taps(club):
    ann = club.person("Ann")
    await ann.slash("tutorial")
    first = ann.reports[-1]
    await ann.press(first, "Ready")
    assert "**Find the enemy**" in ann.reports[-1].text and "T1" not in ann.reports[-1].text
    assert "earlier turn" in (await ann.press(first, SEND)).text
    panel = await open_panel(ann)
    await give_likeliest(ann, panel)
    await ann.press(panel, "Ready")
    await ann.press(ann.reports[-1], SEND)
    assert "already" in (await ann.press(ann.reports[-1], SEND)).text
    assert "Blue: victory" in (await follow_to_the_end(ann)).text


@pytest.mark.parametrize("form", slow_except(["{}", "```\n{}\n```", "```{}```"], "{}"))
async def test_a_lesson_s_lines_are_taken_when_pasted(club, form):
    ann = club.person("Ann")
    await ann.slash("tutorial")
    for _ in range(2):
        lines = re.search(r"```\n(.*?)\n```", ann.reports[-1].content, re.S)[1]
        receipt = await club.order(ann, form.format(lines))
        assert "✗" not in receipt.text and "Seahawk" in receipt.text, receipt.text
        await ann.dm("ready")
    assert "**Close the range**" in ann.reports[-1].text


@pytest.mark.slow
async def test_it_can_be_started_again_at_any_time_and_after_a_defeat(club):
    ann = club.person("Ann")
    await ann.slash("tutorial")
    await follow(ann, ann.reports[-1])
    await ann.press((await ann.slash("tutorial")).message, "Start again")
    assert "**Find the enemy**" in ann.reports[-1].text
    await ann.dm("Gannet: scuttle\nready")
    await follow_to_the_end(ann)
    await ann.press(ann.inbox[-1], "Start again")
    assert "**Find the enemy**" in ann.reports[-1].text
