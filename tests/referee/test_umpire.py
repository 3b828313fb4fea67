import io

import pytest
from PIL import Image

from bot.referee import Caller, File, Refusal
from bot.referee.lobby.joining import Lobby
from bot.referee.orders.signals import Signals
from bot.referee.orders.submit import Orders
from bot.referee.reports.intelligence import Intelligence
from bot.referee.umpire import Umpire
from storage.tables import Turn


@pytest.fixture
def umpired(club):
    uma = club.member("Uma")
    return uma, *club.game(organiser=uma, umpire=True)


def test_an_organiser_who_plays_gets_none_of_the_umpires_powers(club):
    ann, _ = club.game()
    for use_case, *arguments in [
        (Umpire.view,),
        (Umpire.view, "red"),
        (Umpire.review, True),
        (Umpire.release,),
        (Umpire.edit, "set red Boyky: position=0101"),
        (Umpire.inject, "red", "hello"),
        (Umpire.answer, 1, "no"),
        (Umpire.force,),
        (Umpire.declare, "blue"),
    ]:
        with pytest.raises(Refusal, match="Only the umpire"):
            ann.do(use_case, *arguments)
    with pytest.raises(Refusal, match="already playing"):
        ann.do(Umpire.appoint, ann)
    with pytest.raises(Refusal, match="no umpire"):
        ann.do(Signals.ask_umpire, "hello?")


@pytest.mark.slow
def test_an_umpire_appointed_in_play_needs_consent_and_can_never_play(club):
    ann, bob = club.game()
    uma = club.member("Uma")
    ann.do(Umpire.appoint, uma)
    assert not uma.inbox
    bob.agree()
    bob.write("Boyky: goto 1640")
    club.restart()
    truth = uma.do(Umpire.view).in_full
    assert "Ajax" in truth and "Boyky" in truth
    assert "1640" in uma.do(Umpire.view, "red").in_full
    uma.do(Lobby.leave)
    bob.do(Lobby.leave)
    with pytest.raises(Refusal, match="seen the true plot"):
        uma.do(Lobby.join, "red")


def test_a_held_turn_is_seen_and_changed_by_the_umpire_alone_until_released(club, umpired):
    uma, ann, bob = umpired
    uma.do(Umpire.review, True)
    club.turn(ann, bob)
    assert len(ann.reports) == 1 and "Turn 0" in ann.do(Intelligence.report).text
    with pytest.raises(Refusal, match="turn 0 to turn 0"):
        ann.do(Intelligence.report, 1)
    assert "with the umpire" in ann.write("Ajax: stop").text
    uma.do(Umpire.edit, "add blue Hood: sloop at 0130")
    uma.do(Umpire.edit, "contact blue: 0909 as periscope")
    uma.do(Umpire.edit, "add blue Mistake: sloop at 0131")
    uma.do(Umpire.edit, "undo")
    club.wait(days=3)
    assert "Hood" in uma.do(Umpire.view, "blue").text and "Hood" not in ann.heard
    uma.press(uma.reports[-1], "Release")
    assert "Hood" in ann.reports[-1].text and "periscope" in ann.reports[-1].text
    assert "Mistake" not in ann.heard
    assert len(ann.reports) == 2 and club.row().deadline > club.now

    club.turn(ann, bob)
    uma.do(Lobby.leave)
    assert len(ann.reports) == 3, "a departing umpire does not take the turn with him"


def test_requests_and_messages_are_private(club, umpired):
    uma, ann, bob = umpired
    bob.do(Signals.ask_umpire, "May I ram?")
    assert "Request 1, from Bob of Red: May I ram?" in uma.heard
    with pytest.raises(Refusal, match="no request 2"):
        uma.do(Umpire.answer, 2, "Yes")
    with pytest.raises(Refusal, match="no unit “Nobody”"):
        uma.do(Umpire.edit, "set red Nobody: position=0101")
    uma.do(Umpire.answer, 1, "Ramming is allowed")
    uma.do(Umpire.inject, "blue", "Fog is coming")
    assert "Ramming" in bob.heard and "Ramming" not in ann.heard + club.public
    assert "Fog" in ann.heard and "Fog" not in bob.heard + club.public


@pytest.mark.slow
def test_a_rollback_restores_everything_and_rolls_the_same_dice(club, umpired):
    uma, ann, bob = umpired
    uma.do(Umpire.edit, "set red Boyky: position=0504")
    club.turn(ann, bob)
    old_button = ann.write("Ajax: fire 4 Shell at T1")
    club.turn(ann, bob)
    first = ann.reports[-1].text
    assert "12 Shell" not in first
    ann.write("Ajax: goto 0430")
    bob.do(Orders.ready)
    club.referee.orders.ready(Caller(ann.person))
    club.referee.local.advance("three-flags", as_host=True)  # its reports are not yet sent

    with pytest.raises(Refusal, match="Only the umpire"):
        club.referee.umpire.roll_back(Caller(ann.person))
    warning = uma.do(Umpire.roll_back, 2).text
    assert "Blue: reports up to turn 3" in warning and "T1" in warning
    assert "Blue · Turn 3" not in ann.heard
    assert all("Rolled back to turn 2" in told for told in (ann.heard, bob.heard, club.public))
    with pytest.raises(Refusal, match="earlier turn"):
        ann.press(old_button, "Ready")
    club.turn(ann, bob)
    assert ann.reports[-1].text == first and club.row().turn == 3 and "0430" not in ann.orders
    undone, again = club.rows(Turn, Turn.number == 2)
    assert undone.undone and undone.state_hash == again.state_hash


def test_without_an_umpire_all_sides_together_can_roll_back(club):
    ann, bob = club.game()
    with pytest.raises(Refusal, match="No turn has run"):
        ann.do(Umpire.roll_back)
    club.turn(ann, bob)
    ann.do(Umpire.roll_back)
    assert club.row().turn == 2
    bob.agree()
    assert club.row().turn == 1


def test_why_reads_the_same_for_a_false_contact_as_for_a_real_one(club):
    uma = club.member("Uma")
    ann, bob = club.game(organiser=uma, umpire=True)
    uma.do(Umpire.edit, "set red Boyky: position=0406")
    uma.do(Umpire.edit, "contact blue: 0604 as sloop by lookout")
    club.turn(ann, bob)
    events = club.view("blue").events
    found = [(n, event) for n, event in enumerate(events, 1) if event.kind == "contact"]
    assert {event.point for _, event in found} > {club.view("red").unit("Boyky").point}
    answers = [ann.write(f"why {number}") for number, _ in found]
    assert "Detection" in answers[0].text
    # What follows is the other events on the report's line, which the side has already read.
    workings = [one.text.partition("\n\n**On the same line**")[0] for one in answers]
    assert len({tuple(text.splitlines()[3:]) for text in workings}) == 1
    assert len({one.buttons for one in answers}) == 1


def test_the_umpire_writes_to_all_sides_with_attachments_and_nothing_is_posted(club, umpired):
    uma, ann, bob = umpired
    photo, exif = io.BytesIO(), Image.Exif()
    exif[0x010F] = "Uma's phone"
    Image.new("RGB", (40, 30)).save(photo, "JPEG", exif=exif)
    files = [File("../recon photo.JPG", photo.getvalue()), File("orders.pdf", b"%PDF")]
    with pytest.raises(Refusal, match="Only the umpire"):
        ann.do(Umpire.inject, "all", "Peace", files)
    with pytest.raises(Refusal, match="pdf is over"):
        uma.do(Umpire.inject, "all", "War", [File("big.pdf", b"", too_large=True)])
    uma.do(Umpire.inject, "all", "Truce @everyone", files)
    uma.do(Umpire.inject, "red", "For you alone", files[1:])
    for one in (ann.inbox[-1], bob.inbox[-2]):
        assert one.text.endswith(r"to all sides: Truce \@everyone")
        assert [file.name for file in one.files] == ["_recon_photo.jpg", "orders.pdf"]
        assert b"phone" not in one.files[0].data
    assert "War" not in ann.heard and "alone" not in ann.heard
    assert "Truce" not in club.public


@pytest.mark.slow
def test_of_the_umpires_edits_only_a_new_time_limit_is_posted(club, umpired):
    uma, ann, bob = umpired
    for edit in (
        "limit: 1h more",
        "order red Boyky: goto 1640",
        "intel blue: Boyky within 2 hexes",
        "neutral Maria: coaster at 0505 to 0530",
        "tell all: Stand by",
    ):
        uma.do(Umpire.edit, edit)
    club.turn(ann, bob)
    assert "moves the time limit" in club.public
    assert not any(word in club.public for word in ("Boyky", "1640", "Maria", "Stand by"))
    assert "Stand by" in ann.heard and "Stand by" in bob.heard and "1640" not in ann.heard
