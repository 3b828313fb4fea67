"""The umpire, and rolling back with or without one."""

import pytest

from tests.discord_app.club import is_over

POWERS = {
    "view": {},
    "review": {"on": True},
    "release": {},
    "edit": {"change": "set red Boyky: hits=9"},
    "message": {"side": "red", "text": "hello"},
    "answer": {"request": 1, "text": "no"},
    "force": {},
    "declare": {"winner": "blue"},
}


async def test_neither_a_playing_organiser_nor_a_stranger_has_an_umpires_powers(club):
    ann, bob = await club.game()
    [group] = [command for command in club.world.commands if command["name"] == "umpire"]
    assert {option["name"] for option in group["options"]} == {*POWERS, "appoint"}
    for person in (ann, club.person("Eve")):
        for power, options in POWERS.items():
            refusal = await person.slash(f"umpire {power}", club.lounge, **options)
            assert refusal.private and "Only the umpire" in refusal.text
    assert "already playing" in (await ann.slash("umpire appoint", person=ann)).text
    assert "has no umpire" in (await bob.slash("ask", text="May I?")).text


@pytest.mark.slow
async def test_an_umpire_is_appointed_by_consent_and_can_never_play(club):
    ann, bob = await club.game()
    una = club.person("Una")
    assert "Only the organiser" in (await bob.slash("umpire appoint", person=una)).text
    await ann.slash("umpire appoint", person=una)
    assert not una.inbox
    await bob.answer("Agree")

    await bob.dm("Boyky: dive")
    truth = await una.slash("umpire view", club.lounge)
    assert truth.private and "Ajax" in truth.text and "Boyky" in truth.text
    red = (await una.slash("umpire view", side="red")).text
    assert "dive" in red and "Ajax" not in red
    assert "not playing" in (await club.order(una, "Ajax: dive")).text
    await una.slash("game leave")
    assert "seen the true plot" in (await una.slash("game join", club.lounge, side="red")).text


@pytest.mark.slow
async def test_a_held_turn_is_edited_and_then_released(club):
    una, ann, bob = await club.umpired_game()
    await una.slash("umpire review", on=True)
    await club.turn(ann, bob)
    assert "Turn 0" in (await ann.slash("report")).text and club.turns_run == 0
    assert "with the umpire" in (await club.order(ann, "Ajax: dive")).text

    assert "add SIDE NAME" in (await una.slash("umpire edit")).text
    await una.slash("umpire edit", change="add blue Leander: sloop at 0202")
    await una.slash("umpire edit", change="contact red: 2020 as cruiser")
    await una.slash("umpire release")
    assert "Leander" in ann.reports[-1].text and "cruiser" in bob.reports[-1].text
    assert "Leander" not in bob.heard + club.lounge.text and "cruiser" not in ann.heard

    await una.slash("umpire force")
    await una.answer("Release")
    assert club.turns_run == 2


@pytest.mark.slow
async def test_requests_messages_and_a_declared_result(club):
    una, ann, bob = await club.umpired_game()
    await ann.slash("ask", club.lounge, text="Can I rig a false funnel?")
    assert "Request 1, from Ann of Blue: Can I rig" in una.heard
    await una.slash("umpire answer", request=1, text="It takes an hour")
    await una.slash("umpire message", side="red", text="Fog is coming")
    assert "takes an hour" in ann.heard and "Fog" not in ann.heard
    assert "Fog is coming" in bob.heard and "an hour" not in bob.heard + club.lounge.text
    await una.slash("umpire declare", winner="red", reason="Blue has run.")
    assert is_over(club.lounge) and "Red the winner. Blue has run." in ann.heard


@pytest.mark.slow
async def test_a_rollback_is_announced_and_rolls_the_same_dice(club):
    una, ann, bob = await club.umpired_game(pace="fixed")
    await una.slash("umpire edit", change="set red Boyky: position=0505")
    await club.turn(ann, bob)
    await ann.dm("Ajax: fire 9 Shell at T1")
    await club.turn(ann, bob)
    first = [player.reports[-1] for player in (ann, bob)]
    assert "scores" in first[0].text

    assert "Only the umpire" in (await ann.slash("game rollback")).text
    assert "cannot be untold" in (await una.slash("game rollback")).text
    for told in (ann.heard, bob.heard, club.lounge.text):
        assert "Rolled back to turn 2" in told
    assert "earlier turn" in (await ann.press(first[0], "Ready")).text
    await club.turn(ann, bob)
    for player, report in zip((ann, bob), first, strict=True):
        again = player.reports[-1]
        assert again is not report and again.text == report.text
        assert again.pictures[0].data == report.pictures[0].data


@pytest.mark.slow
async def test_without_an_umpire_every_side_must_agree_to_roll_back(club):
    ann, bob, cat = await club.game(players=3)
    await club.turn(ann, bob, cat)
    await ann.slash("game rollback", turn=1)
    await bob.answer("Agree")
    assert "turn 2" in club.status_message().content
    await cat.answer("Agree")
    assert "turn 1" in club.status_message().content


async def test_a_message_to_all_sides_carries_its_file_and_is_not_posted(club):
    una, ann, bob = await club.umpired_game()
    assert "all" in (await una.complete("umpire message", side="all")).values()
    await una.slash("umpire message", side="all", text="A truce", file=("terms.txt", b"Ten days"))
    assert all("A truce" in one.heard and "Ten days" in one.heard for one in (ann, bob))
    assert "truce" not in club.lounge.text
