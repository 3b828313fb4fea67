"""The five commands through discord.py and the stand-in."""

import re

from tests.discord_app.conftest import club, sketches  # noqa: F401

# ruff: noqa: F811


async def test_a_rule_is_private_until_it_is_posted(club):
    ann = club.person("Ann")
    suggested = await ann.complete("rule", club.lounge, query="target mot")
    assert next(iter(suggested.items())) == (
        "6.1.2 Target motion analysis (Harpoon 4)",
        "harpoon 6.1.2",
    )
    limited = await ann.complete("rule", club.lounge, ruleset="upscope", query="torp")
    assert {key.split()[0] for key in limited.values()} == {"upscope"}
    asked = await ann.slash("rule", club.lounge, query="TMA")
    assert asked.private and "Target motion analysis" in asked.text and not club.lounge.text

    await club.restart()
    posted = await ann.press(asked.message, "Post to channel")
    assert not posted.private and "Target motion analysis" in club.lounge.text
    assert "Posted by Ann" in posted.text and "Post to channel" not in posted.message.buttons
    followed = await club.person("Bob").press(posted.message, posted.message.buttons[-1])
    assert followed.private

    assert "Post to channel" not in (await ann.slash("rule", query="TMA")).message.buttons
    refused = await ann.slash("rule", club.lounge, query="xyzzy")
    assert refused.private and "No rule fits" in refused.text


async def test_cards_and_calculators_need_no_game(club):
    ann = club.person("Ann")
    [key, *_] = (await ann.complete("unit", club.lounge, name="mark xi")).values()
    assert "Effectiveness rating" in (await ann.slash("unit", club.lounge, name=key)).text

    assert "upscope sonar" in (await ann.complete("odds", calculator="sonar")).values()
    assert "sea=heavy" in await ann.complete("odds", calculator="upscope sonar", values="sea=h")
    assert "Calculators for" in (await ann.slash("odds")).text
    worked = await ann.slash("odds", club.lounge, calculator="upscope sonar", values="speed=3")
    assert worked.private and "Sonar value: 1 (8.24)" in worked.text
    assert "Sonar value: 1 (8.24)" in (await ann.press(worked.message, "Post")).text
    assert "Give either" in (await ann.slash("odds", unit="Ajax")).text


async def test_odds_and_why_in_a_game_are_private_and_cannot_be_posted(club):
    una, ann, bob = await club.umpired_game(pace="fixed")
    await una.slash("umpire edit", change="set red Boyky: position=0504")
    await club.turn(ann, bob)
    assert list((await ann.complete("odds", unit="")).values()) == ["Ajax", "L'Audacieux"]
    assert list((await ann.complete("odds", track="")).values()) == ["T1"]
    [number, *_] = (await ann.complete("why", turn=1, event="T1")).values()
    for command, options, words in [
        ("odds", {"unit": "Ajax", "track": "T1"}, "Each shell: 50%"),
        ("why", {"event": number}, "2 Detection"),
    ]:
        asked = await ann.slash(command, club.lounge, **options)
        assert asked.private and words in asked.text
        assert "Post to channel" not in asked.message.buttons


async def test_a_roll_is_public_and_a_bad_one_is_not(club):
    ann = club.person("Ann")
    rolled = await ann.slash("roll", club.lounge, dice="3d6+2", **{"for": "@everyone look"})
    faces, total = re.search(r"\[(.*?)\\\] \+ 2 = \*\*(\d+)", rolled.message.content).groups()
    assert not rolled.private and sum(map(int, faces.split(", "))) + 2 == int(total)
    assert "\\@everyone" in rolled.message.content
    refused = await ann.slash("roll", club.lounge, dice="lots")
    assert refused.private and "cannot read" in refused.text
