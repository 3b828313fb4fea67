"""Watching the public log, one side, or the truth."""

import pytest


@pytest.mark.slow
async def test_anyone_may_follow_the_public_log(club):
    ann, bob = await club.game()
    eve = club.person("Eve")
    await eve.press(club.status_message(), "Watch")
    await club.turn(ann, bob)
    assert "Turn 1 has run" in eve.heard and not eve.reports
    assert "Turn 1 has run" in (await eve.slash("game log")).text
    for command in ("report", "plot", "briefing"):
        shown = (await eve.slash(command)).message
        everything = shown.text + "".join(file.data.decode() for file in shown.files)
        assert not any(secret in everything for secret in ("Ajax", "Boyky", "bluebell"))
    await eve.slash("unwatch")
    await club.turn(ann, bob)
    assert "Turn 2" not in eve.heard


@pytest.mark.slow
async def test_a_sides_view_needs_that_sides_consent(club):
    ann, bob = await club.game()
    eve = club.person("Eve")
    offered = await eve.complete("watch", club.lounge, what="")
    assert list(offered.values()) == ["public", "blue", "red", "green", "truth"]
    assert "already playing" in (await ann.slash("watch", club.lounge, what="red")).text
    await eve.slash("watch", club.lounge, what="red")
    assert not eve.inbox and "Agree" not in ann.inbox[-1].buttons
    await bob.answer("Agree")
    await club.turn(ann, bob)
    assert "Boyky" in eve.reports[-1].text and eve.reports[-1].buttons == ["Plot", "Details"]
    assert "not playing" in (await club.order(eve, "Boyky: dive")).text
    for command, options in [("watch", {"what": "blue"}), ("game join", {"side": "blue"})]:
        assert "seen Red's view" in (await eve.slash(command, club.lounge, **options)).text


async def test_the_truth_needs_every_side_and_bars_a_seat_for_ever(club):
    ann, bob = await club.game()
    eve = club.person("Eve")
    await eve.slash("watch", club.lounge, what="truth")
    await ann.answer("Agree")
    assert not eve.inbox
    await bob.answer("Agree")
    assert "Ajax" in eve.reports[-1].text and "Boyky" in eve.reports[-1].text
    assert "Watching the truth: Eve" in club.status_message().content

    await eve.slash("forget-me")
    await eve.answer("Forget me")
    assert "seen the true plot" in (await bob.slash("game substitute", old=bob, new=eve)).text
