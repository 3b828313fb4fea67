"""Who may open a hosted chart room, and what every other request is told."""

import logging

import pytest

from bot.referee import Refusal
from bot.referee.lobby.privacy import Privacy
from bot.referee.lobby.seats import Seats
from bot.referee.lobby.spectators import Spectators
from bot.referee.reports.intelligence import Intelligence
from bot.referee.umpire import Umpire
from bot.settings import Settings
from bot.web.server import CHANGES, LOOKS
from game.core.errors import Refusal as RulesRefusal
from storage.chart_links import KEPT_FOR_A_SEAT, ChartLink, new_link_key
from storage.packing import unpack
from storage.tables import Row, Submission
from tests.mail.club import MailClub
from tests.web.client import SCREEN, URL, key_in, text_of

ROUTES = (*LOOKS, *CHANGES)


@pytest.fixture
def club(open_club):
    return open_club(web_url=URL.upper().replace("HTTPS", "https").rstrip("/"))


def stored(club):
    with club.referee.backend.database.read() as session:
        rows = [row for t in Row.metadata.sorted_tables for row in session.exec(t.select())]
    cells = (cell for row in rows for cell in row)
    return " ".join(unpack(one) if one and isinstance(one, bytes) else str(one) for one in cells)


def is_dead(web, key):
    return {web.ask(key, route)[0] for route in ROUTES} == {401}


def test_it_is_off_until_the_host_gives_it_an_address(open_club):
    ann, _ = open_club().game()
    assert "Chart room" not in [button.label for button in ann.reports[-1].buttons]
    assert "has not turned the chart room on" in ann.write("chart room").text


@pytest.mark.parametrize(
    ("url", "cause"),
    [("chart.example.org", "URL"), ("http://chart.example.org", "https://"), (f"{URL}?a", "only")],
)
def test_an_address_that_will_not_do_is_refused(tmp_path, monkeypatch, url, cause):
    monkeypatch.setenv("FLAGPLOT_WEB_URL", url)
    with pytest.raises(RulesRefusal, match=f"FLAGPLOT_WEB_URL: .*{cause}"):
        Settings.load(tmp_path / ".env")


def test_every_way_to_a_link_opens_the_seat_and_none_is_stored_or_logged(club, connect, caplog):
    caplog.set_level(logging.DEBUG)
    (ann, bob), web = club.game(), connect(club)
    asked = ann.press(ann.do(Intelligence.report), "Chart room")
    keys = [key_in(one) for one in (ann.reports[0], ann.write("chart room"), asked)]
    club.turn(ann, bob)
    keys.append(key_in(ann.reports[-1]))
    assert len(set(keys)) == 4
    for key in keys:
        assert web.get(key, "room")["viewpoint"] == "blue"
        assert key not in stored(club) + caplog.text + repr(club.deliveries) + club.public
    assert not any(button.url for message in club.channel for button in message.buttons)
    with pytest.raises(Refusal):
        club.member("Eve").press(ann.do(Intelligence.report), "Chart room")


def test_a_preview_sees_nothing_and_uses_nothing_up(club, connect):
    (ann, _), web = club.game(), connect(club)
    key, before = key_in(ann.reports[0]), stored(club)
    status, page, headers = web.fetch("GET", f"/?{key}", {"Origin": None})
    assert (status, page) == web.fetch("GET", "/")[:2] and "Ajax" not in page
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    assert (headers["Referrer-Policy"], headers["Cache-Control"]) == ("no-referrer", "no-store")
    assert web.fetch("GET", "/api/room", {"Authorization": f"Bearer {key}"})[0] == 405
    assert web.fetch("GET", "/types.d.ts")[0] == 404
    assert stored(club) == before and web.get(key, "room")


def test_a_stranger_and_another_site_are_refused(club, connect):
    (ann, _), web = club.game(), connect(club)
    key = key_in(ann.reports[0])
    assert all(is_dead(web, wrong) for wrong in ("", "x" * 32, key.swapcase(), f"{key}0"))
    for route in ROUTES:
        assert web.ask(key, route, {"Origin": "https://elsewhere.example"})[0] == 403
        assert web.ask(key, route, {"Origin": None})[0] == 403
        assert web.ask(key, route, {"Host": "elsewhere.example"})[0] == 421
    assert web.ask(key, "room", {"Host": "Chart.Example.org:443"})[0] == 200


def test_a_link_gives_nothing_of_the_other_side(club, connect):
    (ann, _), web = club.game(), connect(club)
    key = key_in(ann.reports[0])
    needs = {"chart": SCREEN, "place": SCREEN | {"pixel": (1, 1)}, "why": {"event": 1}}
    needs |= {"measure": {"ends": ("Ajax", "Buoy")}, "room": {}, "menu": {}, "battles": {}}
    for route, asked in needs.items():
        for side in ("red", "*truth", "*public", "blue:2", ""):
            status, body = web.ask(key, route, side=side, **asked)
            assert status == 422 and "only your own plot" in text_of(body["error"])
        assert web.ask(key, route, turn=1, **asked)[0] == 422
    assert not web.give(key, "Boyky: stop")["is_whole"] and not club.rows(Submission)
    assert not web.give(key, "set red Boyky: position=0504")["is_whole"]
    assert web.ask(key, "play_next", scenario="harpoon/tutorial")[0] == 422


@pytest.mark.parametrize("how", ["substitution", "new key", "forget me", "forget me afterwards"])
def test_a_link_dies(club, connect, how):
    uma, web = club.member("Uma"), connect(club)
    ann, bob = club.game(organiser=uma, umpire=True)
    key, enemys = key_in(ann.reports[0]), key_in(bob.reports[0])
    assert web.get(key, "room")
    if how == "substitution":
        uma.do(Seats.substitute, ann, sue := club.member("Sue"))
        assert web.get(key_in(sue.reports[0]), "room")["viewpoint"] == "blue"
    elif how == "new key":
        ann.write("new key")
        assert web.get(key_in(ann.write("chart room")), "room")
    else:
        if how.endswith("afterwards"):
            uma.do(Umpire.declare)
        ann.do(Privacy.forget, True)
    assert is_dead(web, key) and web.get(enemys, "room")


@pytest.mark.slow
def test_a_seat_keeps_only_its_newest_links(club, connect):
    (ann, bob), web = club.game(), connect(club)
    seat = club.referee.chart_room.seat_id(key_in(ann.reports[0]))
    with club.referee.backend.transaction() as session:
        keys = [new_link_key(session, seat) for _ in range(KEPT_FOR_A_SEAT)]
    assert len(club.rows(ChartLink, ChartLink.seat_id == seat)) == KEPT_FOR_A_SEAT
    assert is_dead(web, key_in(ann.reports[0]))
    assert web.get(keys[0], "room") and web.get(key_in(bob.reports[0]), "room")


@pytest.mark.slow
def test_by_mail(open_club, connect, monkeypatch):
    monkeypatch.setattr("tests.referee.conftest.Club", MailClub)
    club = open_club(web_url=URL)
    (_, bob), web = club.mixed_game(deadline="24h"), connect(club)
    report = bob.reports[0]
    key = report.text.partition(f"\nChart room: {URL}#")[2].split()[0]
    assert f'href="{URL}#{key}"' in report.html and "“Chart room”" not in report
    assert "make 2 kt" in text_of(web.give(key, "Ajax: speed 2")["text"])
    # Some programs quote a mail with no mark at all.
    unmarked = bob.draft("", report)
    unmarked.set_content(f"Ajax: dive\n\n{report.text}")
    assert "refused" not in bob.send(unmarked) and "make 2 kt" in bob.reply("orders")
    assert max(key.lower().replace("_", "-").split("-"), key=len) not in stored(club).lower()
    assert f"Chart room: {URL}#" in bob.reply("chart room")
    bob.reply("new key")
    assert is_dead(web, key)


def test_a_stale_or_repeated_request_gives_nothing(club, connect):
    (ann, bob), web = club.game(), connect(club)
    key = key_in(ann.reports[0])
    room = web.get(key, "room")
    order = {"text": "Ajax: speed 2", "moment": room["moment"], "sent": room["sent"]}
    assert [web.ask(key, "give", **order)[0] for _ in range(2)] == [200, 409]
    club.turn(ann, bob)
    assert web.ask(key, "give", **order)[0] == 409
    assert web.ask(key, "ready", moment=room["moment"], ready=True)[0] == 409
    assert len(club.rows(Submission)) == 1 and not web.get(key, "room")["is_ready"]


@pytest.mark.slow
def test_sizes_and_rates_are_limited(open_club, connect):
    club = open_club(web_url=URL, commands_a_minute=3)
    (ann, bob), web = club.game(), connect(club)
    key = key_in(ann.reports[0])
    assert web.ask(key, "reading", text="x" * 70_000)[0] == 413
    for route, asked, field in [
        ("reading", {"text": "x" * 9000}, "text"),
        ("chart", {"width": 9000, "height": 300}, "width"),
        ("chart", SCREEN | {"centre": (float("nan"), 0)}, "centre"),
        ("menu", {"places": [(0, 0)] * 13}, "places"),
    ]:
        status, body = web.ask(key, route, **asked)
        assert status == 400 and field in text_of(body["error"])
    assert (
        web.fetch("POST", "/api/room", {"Authorization": f"Bearer {key}"}, data=b"\xff")[0] == 400
    )
    moment = web.get(key, "room")["moment"]
    statuses = [web.ask(key, "ready", moment=moment, ready=False)[0] for _ in range(4)]
    assert statuses == [200, 200, 200, 429]
    assert web.ask(key_in(bob.reports[0]), "ready", moment=moment, ready=False)[0] == 200


def test_a_spectator_looks_and_changes_nothing(club, connect):
    (ann, _), sid, web = club.game(), club.member("Sid"), connect(club)
    sid.do(Spectators.watch, "blue")
    ann.agree()
    ann.write("Ajax: goto 0330")
    key = key_in(sid.reports[0])
    room = web.get(key, "room")
    assert not room["takes_orders"] and "0330" not in str(room)
    assert not web.get(key, "menu", subject="Ajax")["offers"]
    assert web.ask(key, "give", text="Ajax: stop", moment=room["moment"], sent=0)[0] == 422
    assert web.ask(key, "ready", moment=room["moment"], ready=True)[0] == 422
