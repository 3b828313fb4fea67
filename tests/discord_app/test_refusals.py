"""Threads, rooms, inboxes and uploads that Discord refuses."""

import pytest

from tests.discord_app.club import TOY, is_over
from tests.discord_app.test_teams import rooms


async def test_no_game_opens_in_a_private_thread_until_the_bot_is_added(club):
    ann, den = club.person("Ann"), club.private_thread("den", club.lounge)
    for command, options in [("game new", {"scenario": TOY}), ("campaign new", {})]:
        refusal = await ann.slash(command, den, **options)
        assert "@mention me there" in refusal.text and "Edit Channel" not in refusal.text
    assert "not in a game" in (await ann.slash("game list")).text
    await club.add_bot_to(den)
    await ann.slash("game new", den, scenario=TOY)
    assert "Join Blue" in club.status_message(den).buttons


async def test_a_game_is_not_moved_to_where_the_bot_cannot_post(club):
    ann, bob = await club.game()
    locked, abroad = club.thread("old", club.lounge), club.add_server("Abroad")
    locked.locked, abroad.has_bot = True, False
    for where, remedy in [
        (club.private_thread("den", club.lounge), "@mention me there"),
        (locked, "unlock it"),
        (club.channel("games", abroad), "invite me"),
    ]:
        assert remedy in (await ann.slash("game move", where)).text
    await club.turn(ann, bob)
    assert club.turns_run == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("trouble", "remedy"),
    [
        ({"has_bot": False}, "@mention me there"),
        ({"locked": True}, "unlock it"),
        ({"locked": True, "archived": True}, "unlock it"),
    ],
)
async def test_a_thread_closed_to_the_bot_in_play_is_named_and_caught_up(club, trouble, remedy):
    den = club.private_thread("den", club.lounge)
    await club.add_bot_to(den)
    ann, bob = await club.game(where=den)
    vars(den).update(trouble)
    await club.turn(ann, bob)
    await club.wait(minutes=1)
    assert ann.heard.count(remedy) == 1 and len(bob.reports) == 2
    den.has_bot, den.locked = True, False
    await club.wait(minutes=15)
    assert "has run" in den.text and "turn 2" in club.status_message(den).content


async def test_whoever_is_refused_a_room_is_named_and_can_be_added_later(club):
    ann, cat, bob = await club.team_game()
    club.lounge.hidden_from.add(cat.id)
    await ann.slash("team room")
    for told in (ann, cat):
        assert "could not add Cat" in told.heard and f"see <#{club.lounge.id}>" in told.heard
    assert "room" not in bob.heard + club.lounge.text
    assert [room.members for room in rooms(club)] == [{ann.id}]
    club.lounge.hidden_from.clear()
    await ann.slash("team room")
    assert [room.members for room in rooms(club)] == [{ann.id, cat.id}]


async def test_a_captain_who_has_left_the_server_is_named(club):
    ann, cat, _ = await club.team_game()
    cat.leave_server()
    await ann.slash("team room")
    assert "could not add Cat" in ann.heard


async def test_a_permission_that_the_bot_lacks_for_a_room_is_not_blamed_on_its_members(club):
    ann, _, _ = await club.team_game()
    club.lounge.denied.add("send_messages_in_threads")
    await club.restart()
    await ann.slash("team room")
    assert "I need: **Send Messages in Threads**." in ann.heard and "not add" not in ann.heard


@pytest.mark.slow
@pytest.mark.parametrize("fault", [{"status": 503}, {"status": 429, "retry_after": 60}])
async def test_a_failure_while_people_are_let_in_makes_no_second_room(club, fault, caplog):
    ann, cat, _ = await club.team_game()
    club.fail(on=r"PUT /channels/\d+/thread-members/\d+", skip=1, **fault)
    await ann.slash("team room")
    await club.restart()
    await club.wait(minutes=1)
    assert [room.members for room in rooms(club)] == [{ann.id, cat.id}]


@pytest.mark.slow
async def test_a_leaver_is_put_out_of_a_locked_room_once_it_is_unlocked(club):
    ann, cat, _ = await club.team_game()
    await ann.slash("team room")
    [room], eve = rooms(club), club.person("Eve")
    room.locked = True
    await ann.slash("game substitute", old=cat, new=eve)
    await club.wait(minutes=1)
    assert ann.heard.count(f"<#{room.id}> is locked") == 1 and "may still read it" in ann.heard
    room.locked = False
    await club.wait(minutes=15)
    assert room.members == {ann.id, eve.id}


@pytest.mark.slow
@pytest.mark.parametrize("from_the_start", [True, False])
async def test_dms_refused_with_http_400_are_closed_dms(club, from_the_start):
    ann, bob = club.person("Ann"), club.person("Bob")
    if from_the_start:
        ann.refuse_dm_channel()
    await club.game(players=[ann, bob])
    ann.refuse_dm_channel()
    await ann.slash("ready", club.lounge)
    await club.turn(bob)
    assert club.lounge.text.count("cannot send Ann") == 1
    assert "Turn 1" in (await ann.slash("report", club.lounge)).text


@pytest.mark.slow
async def test_a_server_whose_uploads_are_limited_gets_every_notice(club):
    club.server.uploads_limited = True
    ann, bob = await club.game(players=[club.person("Ann"), club.person("Bob")])
    await club.turn(ann, bob)
    await ann.slash("game draw")
    await bob.answer("Agree")
    assert club.turns_run == 1 and is_over(club.lounge)
    assert "limited uploads" in club.lounge.text and "cannot post" not in ann.heard


@pytest.mark.slow
async def test_a_channel_that_loses_attach_files_gets_every_notice_and_the_remedy(club):
    ann, bob = await club.game()
    club.lounge.denied.add("attach_files")
    await ann.slash("game draw")
    await bob.answer("Agree")
    assert is_over(club.lounge) and "**Attach Files**" in club.lounge.text


@pytest.mark.slow
async def test_a_notice_that_automod_blocks_does_not_block_the_rest(club, caplog):
    ann, bob = await club.game()
    club.fail(403, 200000, on=f"POST /channels/{club.lounge.id}/messages", times=5)
    await club.turn(ann, bob)
    await club.turn(ann, bob)
    for _ in range(4):
        await club.wait(seconds=16)
    assert "Turn 2 has run" in club.lounge.text and "I need" not in ann.heard


async def test_a_report_that_cannot_be_shown_in_a_server_comes_by_dm_or_without_its_plot(club):
    ann, bob = await club.game()
    club.server.uploads_limited = True
    assert "as a DM" in (await ann.slash("report", club.lounge)).text and len(ann.reports) == 2
    bob.close_dms()
    answer = await bob.slash("report", club.lounge)
    assert answer.private and "Boyky" in answer.text and "limited uploads" in answer.text
