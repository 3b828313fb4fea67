"""Absence, substitutes, and ending a game early."""

import pytest

from tests.discord_app.club import is_over, stamp


@pytest.mark.slow
async def test_standing_orders_carry_on_for_someone_silent(club):
    ann, _ = await club.game(pace="fixed")
    await ann.dm("Ajax: goto 0430")
    await club.wait(hours=24)
    await club.wait(hours=24)
    assert "standing orders carried on" in ann.heard and "hex 0408" in ann.reports[-1].text
    assert "carried on" not in club.lounge.text


@pytest.mark.slow
async def test_a_game_can_wait_for_missing_orders(club):
    ann, bob = await club.game()
    assert "Only the organiser" in (await bob.slash("game absence", policy="wait")).text
    await ann.slash("game absence", policy="wait")
    await ann.dm("Ajax: dive")
    await club.wait(hours=24)
    assert club.turns_run == 0 and "waiting for your orders" in bob.heard
    await bob.dm("Boyky: dive")
    assert club.turns_run == 1


@pytest.mark.slow
async def test_the_computer_stands_in_and_hands_back(club):
    ann, bob = await club.game(pace="fixed")
    await ann.slash("game absence", policy="computer", after=1)
    await ann.dm("ready")
    await club.wait(hours=24)
    assert "The computer stands in until you send anything" in bob.heard
    await ann.dm("ready")
    await club.wait(hours=24)
    assert club.turns_run == 2 and "go to Buoy" in bob.reports[-1].text

    await bob.dm("all: stop")
    await ann.dm("ready")
    assert "Bob is back" not in club.lounge.text and club.turns_run == 2


@pytest.mark.slow
async def test_a_substitute_inherits_everything_and_the_old_player_is_cut_off(club):
    una, ann, bob = await club.umpired_game()
    await club.turn(ann, bob)
    receipt, eve = await club.order(bob, "Boyky: dive"), club.person("Eve")
    await club.wait(hours=23, minutes=50)
    await una.slash("game substitute", club.lounge, old=bob, new=eve)

    assert "redwing" in eve.heard and "Turn 0" in (await eve.slash("report", turn=0)).text
    status = (await eve.slash("status")).text
    assert "dive" in status and stamp(hours=47, minutes=50) in status
    for attempt in (
        await bob.slash("report", club.lounge),
        await bob.slash("orders", club.lounge, text="Bodry: dive"),
        await bob.press(receipt, "Ready"),
    ):
        assert "Boyky" not in attempt.text and not attempt.message.files
    await bob.dm("Bodry: dive")
    await eve.dm("undo")
    await club.turn(ann, eve)
    assert "dived" not in eve.reports[-1].text
    assert "Turn 2" in eve.reports[-1].text and "Turn 2" not in bob.heard

    swap = await una.slash("game substitute", old=ann, new=bob)
    assert "has seen Red's view" in swap.text


async def test_a_playing_organiser_needs_consent_or_patience_to_replace_an_enemy(club):
    ann, bob = await club.game(deadline="none")
    eve = club.person("Eve")
    assert "Only the organiser" in (await bob.slash("game substitute", old=ann, new=eve)).text
    assert "a bot" in (await ann.slash("game substitute", old=bob, new=club.world.bot)).text
    await ann.slash("game substitute", old=bob, new=eve)
    await bob.answer("Refuse")
    await club.wait(days=4)
    assert not eve.inbox

    await club.wait(days=10)
    await ann.slash("game substitute", old=bob, new=eve)
    assert stamp(days=17) in club.lounge.messages[-1].content
    await club.wait(days=3)
    assert "redwing" in eve.heard and "Red: Eve" in club.status_message().content


@pytest.mark.slow
async def test_a_seat_given_up_is_free_to_anyone_who_has_seen_no_other_side(club):
    ann, bob = await club.game()
    await ann.slash("game leave")
    await bob.slash("game join", club.lounge, side="blue")
    assert "bluebell" not in bob.heard
    assert "seen Blue's view" in (await ann.slash("game join", club.lounge, side="red")).text
    eve = club.person("Eve")
    await eve.press(club.status_message(), "Join Blue")
    assert "bluebell" in eve.heard


@pytest.mark.slow
async def test_resigning_is_confirmed_and_the_last_side_left_wins(club):
    ann, bob, cat = await club.game(players=3)
    assert "not playing" in (await club.person("Eve").slash("game resign", club.lounge)).text
    await ann.slash("game resign")
    assert "resigned" not in club.lounge.text
    await ann.answer("Resign")
    await bob.slash("game resign")
    await bob.answer("Resign")
    assert is_over(club.lounge) and "Green: victory" in cat.heard


async def test_a_draw_or_abandonment_needs_the_other_side(club):
    ann, bob = await club.game()
    await ann.slash("game draw")
    await bob.answer("Refuse")
    assert "Red refused" in ann.heard
    assert "no longer open" in (await bob.answer("Agree")).text

    assert "not playing" in (await club.person("Eve").slash("game abandon", club.lounge)).text
    await ann.slash("game abandon")
    assert not is_over(club.lounge)
    await bob.answer("Agree")
    assert "It was abandoned" in club.status_message().content
