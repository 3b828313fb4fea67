"""Opening a generated battle, by command, by tapping and by DM."""

import pytest

from tests.discord_app.thumb import tap


@pytest.mark.slow
async def test_the_organiser_learns_nothing_that_the_channel_does_not(club):
    ann, bob, cat = (club.person(name) for name in ("Ann", "Bob", "Cat"))
    assert list((await ann.complete("game new", club.lounge, area="aeg")).values()) == [
        "Aegean Sea"
    ]
    second = await ann.complete("game new", club.lounge, navies="Greece, tur")
    assert list(second.values()) == ["Greece, Turkey"]
    terms = {"year": 1987, "size": "small", "mission": "meeting", "navies": "Greece, Turkey"}
    opened = await ann.slash("game new", club.lounge, area="Aegean Sea", **terms)
    assert "**aegean-sea-1987** is open" in opened.text and not opened.message.pictures
    [status] = club.lounge.messages
    assert "supplied" not in status.content
    await bob.press(status, "Join Greece")
    await cat.press(status, "Join Turkey")
    assert "Sweep towards" in bob.heard and "Sweep towards" in cat.heard
    assert not ann.inbox and "Sweep towards" not in club.lounge.text + opened.text


async def test_a_bad_request_opens_nothing(club):
    ann = club.person("Ann")
    for options, cause in [
        ({"area": "Agean"}, "Did you mean Aegean Sea"),
        ({"area": "47N 008E"}, "inland"),
        ({"year": 1987}, "Give an `area`"),
        ({"area": "Aegean", "scenario": "toy/three-flags"}, "not both"),
    ]:
        refusal = await ann.slash("game new", club.lounge, **options)
        assert refusal.private and cause in refusal.text
    assert not club.lounge.messages


async def test_one_is_posted_by_tapping_and_only_once(club):
    ann = club.person("Ann")
    browser = (await ann.slash("scenarios", club.lounge)).message
    await tap(ann, browser, "Generate a battle", "Small", "Bering Sea", "1982")
    await ann.press(browser, "Post it here")
    assert "open here already" in (await ann.press(browser, "Post it here")).text
    [status] = club.lounge.messages
    assert "bering-sea-1982" in status.content


@pytest.mark.slow
async def test_a_dm_opens_one_against_the_computer(club):
    ann = club.person("Ann")
    await club.order(ann, "generate the Bering Sea in 1983")
    assert "**bering-sea-1983** is open" in ann.heard and ann.reports
