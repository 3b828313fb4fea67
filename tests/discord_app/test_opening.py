"""Opening a game, joining it, and the places where it can live."""

import pytest

from tests.discord_app.club import TOY, is_over, stamp


async def test_a_game_is_opened_joined_and_briefed_in_private(club):
    ann, bob, cat = (club.person(name) for name in ("Ann", "Bob", "Cat"))
    suggested = await ann.complete("game new", club.lounge, scenario="three fl")
    assert list(suggested.values()) == [TOY]
    await ann.slash("game new", club.lounge, scenario=TOY, deadline="12h", pace="fixed")
    [status] = club.lounge.messages
    assert status.buttons == ["Join Blue", "Join Red", "Join Green", "Watch"]
    assert "Fixed pace; 12 hours" in status.content

    assert (await ann.press(status, "Join Blue")).private
    await bob.press(status, "Join Red")
    assert not ann.inbox
    assert (
        "Only the organiser" in (await bob.slash("game computer", club.lounge, side="green")).text
    )
    await cat.press(status, "Join Green")

    for player, word in ((ann, "bluebell"), (bob, "redwing"), (cat, "greenfinch")):
        briefing, report = player.inbox
        assert word in briefing.text and word not in club.lounge.text
        assert report.pictures and report.buttons[:4] == ["Orders", "Ready", "Plot", "Details"]
        assert stamp(hours=12) in report.text
    assert "redwing" not in ann.heard
    [chart] = club.lounge.messages[-1].pictures
    assert chart.data.startswith(b"plot *public") and b"Ajax" not in chart.data
    assert "bluebell" in (await ann.slash("briefing", club.lounge)).text


async def test_a_bad_request_opens_nothing(club):
    ann = club.person("Ann")
    for options, cause in [
        ({"scenario": "toy/three-flag"}, "Did you mean"),
        ({"scenario": TOY, "deadline": "19:00 Atlantis/Deep"}, "time zone"),
        ({"scenario": TOY, "umpire": True, "side": "blue"}, "cannot also take a side"),
        ({"scenario": TOY, "side": "mauve"}, "`blue`, `red`, `green`"),
    ]:
        refusal = await ann.slash("game new", club.lounge, **options)
        assert refusal.private and cause in refusal.text
    assert "server's channel" in (await ann.slash("game new", scenario=TOY)).text
    assert not club.lounge.messages


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["thread", "forum post"])
async def test_one_status_message_is_kept_current(club, kind):
    home = club.thread("Battle", club.lounge) if kind == "thread" else club.forum_post("Battle")
    ann, bob = await club.game(where=home)
    status = club.status_message(home)
    home.archived = True
    await club.wait(hours=24)
    assert "turn 2" in status.content and stamp(hours=48) in status.content
    assert (await bob.press(status, "My report")).message.pictures[0].data.startswith(b"plot red")
    await ann.slash("game draw")
    await bob.answer("Agree")
    assert "Over. A draw was agreed." in status.content and not status.buttons
    assert [m for m in home.messages if "Organiser:" in m.content] == [status]
    assert is_over(home) and home.messages[-2].pictures[0].data.startswith(b"plot *truth")


@pytest.mark.slow
async def test_a_dm_that_fits_two_games_is_asked_about_once(club):
    ann, bob = await club.game(name="North")
    await club.game(name="South", players=[ann, bob])
    question = await club.order(ann, "Ajax: radar on")
    assert question.buttons == ["North", "South"]
    assert "radar on" in (await ann.press(question, "South")).text

    await club.restart()
    assert (await club.order(ann, "Ajax: dive")).text.startswith("**South**")
    assert "dive" not in (await ann.slash("status", game="North")).text
    assert set((await ann.complete("status", game="")).values()) == {"North", "South"}
    await ann.press((await ann.slash("game list")).message, "North")
    assert (await club.order(ann, "Ajax: stop")).text.startswith("**North**")


async def test_a_stranger_is_told_how_to_begin(club):
    eve = club.person("Eve")
    assert "/tutorial" in (await club.order(eve, "hello?")).text
    assert "/tutorial" in (await eve.slash("help", club.lounge)).text
    assert "not in a game" in (await eve.slash("report", club.lounge)).text


async def test_names_and_signals_ping_nobody(club):
    ann, bob = club.person("@everyone"), club.person("Bob")
    await club.game(players=[ann, bob], name=f"@here <@{bob.id}>")
    await ann.slash("signal", text=f"@everyone <@{bob.id}> strike your colours", to="red")
    assert "strike your colours" in bob.heard
    assert not any(message.pinged for message in (*club.lounge.messages, *bob.inbox))
