"""Communiqués, and a channel that hears only what is worth reading."""

import pytest

from tests.club.members import posted


@pytest.mark.slow
async def test_a_commander_s_communique_reaches_everyone_as_the_side_s_own_words(club):
    ann, cat, bob = await club.team_game()
    eve = club.person("Eve")
    await eve.slash("watch", club.lounge)
    await ann.slash("club communique", text="We have sunk **Boyky**, @everyone")
    issued = posted(club.lounge, "communiqué from Blue")
    words = "We have sunk \\*\\*Boyky\\*\\*, \\@everyone"
    assert f"> {words}" in issued.text and not issued.pinged
    assert all(words in one.heard for one in (bob, cat, eve))
    assert words in (await eve.slash("game log")).text

    assert "commander" in (await cat.press(issued, "Answer")).text
    assert "not playing" in (await eve.press(issued, "Answer")).text
    await bob.fill(await bob.press(issued, "Answer"), "Lies:\nshe is in port.")
    assert "> Lies: she is in port." in posted(club.lounge, "communiqué from Red").text
    for _ in range(2):
        assert "gone out" in (await club.order(bob, "Communiqué: All is well")).text
    assert "the most" in (await club.order(bob, "communique: Once more")).text
    await club.turn(ann, cat, bob)
    assert "Write a communiqué" in (await bob.slash("club communique")).message.buttons


async def test_a_routine_turn_edits_the_status_message_and_posts_nothing(club):
    ann, bob = await club.game(pace="fixed")
    before = len(club.lounge.messages)
    for _ in range(2):
        await club.turn(ann, bob)
    assert len(club.lounge.messages) == before and "Turn 2 has run" in club.status_message().text
    await ann.slash("game rollback")
    await bob.answer("Agree")
    assert "Turn 2 has run" not in club.status_message().text
