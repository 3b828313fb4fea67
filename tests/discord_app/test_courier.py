"""The courier against Discord's answers, with no game behind it."""

import discord
import pytest

from bot.discord_app.wire import FILES_REFUSED
from bot.referee import (
    Button,
    Delivery,
    File,
    InboxClosed,
    Message,
    NotPermitted,
    Person,
    Place,
    PlaceGone,
    Room,
    TryLater,
)

REPORT = Message("Turn 3", (File("plot.png", b"\x89PNG", "Two ships"),), (Button("Ready", "r:3"),))


def address(person):
    return Person("discord", str(person.id))


def place(channel):
    return Place("discord", str(channel.id), str(channel.server.id))


@pytest.fixture
def courier(club):
    return club.door.courier


async def test_a_dm_carries_its_plot_alt_text_and_buttons(club, courier):
    ann = club.person("Ann")
    sent = await courier.send(Delivery(address(ann), REPORT, "n1"))
    [message] = ann.inbox
    assert (sent.id, sent.inbox) == (str(message.id), str(ann.dms.id))
    assert (message.content, message.buttons) == ("Turn 3", ["Ready"])
    assert message.pictures[0].alt == "Two ships"


async def test_a_known_dm_channel_is_not_opened_again(club, courier):
    ann = club.person("Ann")
    await courier.send(Delivery(address(ann), REPORT, "n1", inbox=str(ann.dms.id)))
    assert ann.inbox
    assert "POST /users/@me/channels" not in [line for _, line, _ in club.rest.requests]


async def test_a_stored_dm_channel_that_has_gone_is_opened_again(club, courier):
    ann = club.person("Ann")
    sent = await courier.send(Delivery(address(ann), REPORT, "n1", inbox="1234"))
    assert sent.inbox == str(ann.dms.id) and len(ann.inbox) == 1


async def test_a_late_repeat_is_found_though_it_went_without_its_file(club, courier):
    club.rest.nonce_window_s, club.server.uploads_limited = 0, True
    first = await courier.send(Delivery(place(club.lounge), REPORT, "n1"))
    again = await courier.send(Delivery(place(club.lounge), REPORT, "n1", tried_at=club.now()))
    assert first == again and len(club.lounge.messages) == 1


async def test_the_longest_text_has_room_to_say_that_its_file_is_missing(club, courier):
    longest = Message("x" * 5000).fitted()
    for code in FILES_REFUSED:
        club.fail(403, code)
        await courier.send(Delivery(place(club.lounge), longest, f"n{code}"))
    assert club.lounge.text.count("The attachment is missing") == len(FILES_REFUSED)


async def test_a_prompt_repeat_is_suppressed_by_its_nonce(club, courier):
    ann = club.person("Ann")
    delivery = Delivery(address(ann), REPORT, "n1")
    assert await courier.send(delivery) == await courier.send(delivery)
    assert len(ann.inbox) == 1


async def test_a_late_repeat_is_found_in_the_history(club, courier):
    ann, tried_at = club.person("Ann"), club.now()
    club.rest.nonce_window_s = 0
    club.fail(503, done=True)
    with pytest.raises(discord.DiscordServerError):
        await courier.send(Delivery(address(ann), REPORT, "n1"))
    sent = await courier.send(Delivery(address(ann), REPORT, "n1", tried_at=tried_at))
    assert [str(message.id) for message in ann.inbox] == [sent.id]


async def test_a_report_is_not_repeated_after_a_tap_on_it_has_amended_it(club, caplog):
    ann, bob = await club.game()
    club.rest.nonce_window_s = 0
    await ann.dm("ready")
    club.fail(503, on=f"POST /channels/{ann.dms.id}/messages", done=True)
    await bob.dm("ready")
    await ann.press(ann.reports[1], "Ready")
    assert "You are ready" in ann.reports[1].text
    await club.wait(minutes=10)
    assert len(ann.reports) == 2
    assert "will be tried again" in caplog.text


async def test_a_players_copy_of_a_message_does_not_count_as_its_delivery(club, courier):
    ann, tried_at = club.person("Ann"), club.now()
    await ann.dm("Turn 3")
    await courier.send(Delivery(address(ann), Message("Turn 3"), "n1", tried_at=tried_at))
    assert ann.inbox[-1].content == "Turn 3"


async def test_only_the_listed_people_are_pinged(club, courier):
    ann, bob = club.person("Ann"), club.person("Bob")
    notice = Message(f"@everyone <@{bob.id}>", mentions=(address(ann),))
    await courier.send(Delivery(place(club.lounge), notice, "n1"))
    assert club.lounge.messages[0].pinged == {ann.id}


async def test_mentions_never_make_a_message_too_long(club, courier):
    crowd = tuple(address(club.person(f"Player {n}")) for n in range(8))
    await courier.send(Delivery(place(club.lounge), Message("x" * 1900, mentions=crowd), "n1"))
    assert club.lounge.messages[0].content.endswith("x" * 1900)


async def test_an_edit_wakes_an_archived_thread(club, courier):
    post = club.forum_post("Gulf")
    first = await courier.send(Delivery(place(post), Message("Turn 1"), "n1"))
    post.archived = True
    await courier.send(Delivery(place(post), Message("Turn 2"), "n2", replaces=first.id))
    assert post.text == "Turn 2"


async def test_a_deleted_status_message_is_posted_anew(club, courier):
    first = await courier.send(Delivery(place(club.lounge), Message("Turn 1"), "n1"))
    club.lounge.messages.clear()
    await courier.send(Delivery(place(club.lounge), Message("Turn 2"), "n2", replaces=first.id))
    assert club.lounge.text == "Turn 2"


@pytest.mark.parametrize(
    ("fault", "named"),
    [
        ({"status": 403, "code": 50007}, InboxClosed),
        ({"status": 400, "code": 50007}, InboxClosed),
        ({"status": 400, "code": 50007, "on": "POST /users/@me/channels"}, InboxClosed),
        ({"status": 400, "code": 50278}, InboxClosed),
        ({"status": 403, "code": 50278}, InboxClosed),
        ({"status": 400, "code": 40003, "on": "POST /users/@me/channels"}, TryLater),
        ({"status": 429, "retry_after": 90}, TryLater),
    ],
)
async def test_a_failed_dm_is_named(club, courier, fault, named):
    club.fail(**fault)
    with pytest.raises(named):
        await courier.send(Delivery(address(club.person("Ann")), REPORT, "n1"))


async def test_a_deleted_channel_and_a_lost_server_are_gone(club, courier):
    doomed = club.channel("doomed")
    await club.delete_channel(doomed)
    with pytest.raises(PlaceGone):
        await courier.send(Delivery(place(doomed), REPORT, "n1"))
    await club.remove_bot(club.server)
    await club.settle()
    with pytest.raises(PlaceGone):
        await courier.send(Delivery(place(club.lounge), REPORT, "n2"))


async def test_a_missing_permission_is_named_alone_with_its_remedy(club):
    thread = club.thread("Gulf", club.lounge)
    club.lounge.denied.add("send_messages_in_threads")
    await club.restart()
    with pytest.raises(NotPermitted, match=r"need: \*\*Send Messages in Threads\*\*\. .*Edit"):
        await club.door.courier.send(Delivery(place(thread), REPORT, "n1"))


async def test_a_room_is_private_and_follows_its_members(club, courier):
    ann, bob, cat = (address(club.person(name)) for name in ("Ann", "Bob", "Cat"))
    home = place(club.thread("Gulf", club.lounge))
    room_id = await courier.arrange(Room(home, "Blue", (ann, bob)))
    room = club.world.channels[int(room_id)]
    assert (room.type, room.invitable, room.parent) == (12, False, club.lounge)
    room.archived = True
    changed = Room(home, "Blue", (ann, cat), address=room_id, former=(bob,))
    assert await courier.arrange(changed) == room_id
    assert room.members == {int(ann.id), int(cat.id)}


async def test_a_forum_post_cannot_have_a_room(club, courier):
    with pytest.raises(NotPermitted, match="only in text channels"):
        await courier.arrange(Room(place(club.forum_post("Gulf")), "Blue", ()))
