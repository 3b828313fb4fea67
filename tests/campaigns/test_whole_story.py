"""Where battles are fought, what a branch may tell, the history and the archive."""

import gzip
import json

import pytest

from bot.referee import File, NewGame, Referee, Refusal
from bot.referee.campaigns import Campaigns
from bot.referee.lobby.browser import Browser
from bot.referee.lobby.joining import Lobby
from game.core.campaign.archive import read_either, verify
from game.core.campaign.situation import situation_of
from tests.campaigns.sample import TEXT, begun, fight, runner


def on_a_table(club):
    ann, bob = club.member("Ann"), club.member("Bob")
    opened = ann.do(Campaigns.open, NewGame(""), File("s.toml", TEXT.encode()), "seed")
    assert "Where will its battles be fought?" in opened.text
    with pytest.raises(Refusal, match="organiser"):
        bob.press(opened, "On a table")
    ann.press(opened, "On a table")
    ann.do(Lobby.join, "blue"), bob.do(Lobby.join, "red")
    return ann, bob


@pytest.mark.slow
def test_a_battle_for_the_table_is_never_begun_by_the_clock_or_by_ready(club):
    ann, bob = on_a_table(club)
    assert "real table" in club.status.text and "/campaign record" in ann.heard
    ann.write("ready"), bob.write("ready")
    club.restart(days=3)
    club.wait(days=30)
    assert club.row().phase == "planning" and "Reminder" not in ann.heard
    for one in (ann, bob):
        one.do(Campaigns.record, "draw")
    assert club.row().name.endswith("part 2") and "part 2" in ann.inbox[-1].text
    ann.do(Campaigns.fight, "here")
    club.wait(days=1, minutes=1)
    assert club.row().phase == "running"


@pytest.mark.slow
def test_a_ship_that_did_not_sail_takes_no_damage(club):
    ann, bob = on_a_table(club)
    ann.write("hold Thach")
    with pytest.raises(Refusal, match="Thach did not sail"):
        ann.do(Campaigns.record, "draw", None, "Thach: damage 5")
    ann.do(Campaigns.record, "draw", None, "Taurus: damage 5")
    assert "withdrawn" in ann.write("hold Taurus").text
    assert "has yet to give one" in bob.do(Campaigns.record, "draw").text


def test_a_platform_that_falls_unseen_decides_no_branch():
    def known(*edits):
        rules = runner("harpoon/gulf-escort")
        progress = rules.start()
        progress.battle = "sirri"
        fight(rules, progress, "limit: 237 min less", *edits)
        return [situation_of(rules, progress, one) for one in ("blue", None)]

    assert known() == known("set red Sirri platform: state=lost")


@pytest.mark.slow
def test_a_platform_that_is_seen_to_fall_does():
    rules = runner("harpoon/gulf-escort")
    progress = rules.start()
    progress.battle = "sirri"
    edits = ["set red Sirri platform: damage=99%", "set blue Halyburton: position=25 40N 054 24E"]
    orders = {"blue": "Halyburton: radar on, engage T1"}
    fight(rules, progress, *edits, "limit: 225 min less", orders=orders)
    assert progress.fleets["red"].ship("Sirri platform").lost and progress.battle == "bushehr"


def test_a_sealed_result_decides_no_branch():
    def known(*edits):
        rules = runner()
        progress = rules.start()
        fight(rules, progress, *edits)
        return progress.chapters[0].grades, situation_of(rules, progress, "red")

    (quiet, plain), (won, unseen) = known(), known("set blue Taurus: state=lost")
    assert quiet != won and plain == unseen


def played_out(club):
    ann, bob, uma = begun(club, umpired=True)
    club.turn(ann, bob)
    uma.write("umpire edit set blue Thach: damage=30%")
    club.turn(ann, bob)
    with pytest.raises(Refusal, match="sealed"):
        uma.do(Campaigns.archive)
    assert not uma.do(Campaigns.log).files and "history" not in club.public
    ann.write("repair Thach")
    for one in (ann, bob):
        one.do(Campaigns.record, "blue")
    while club.row().phase != "over":
        club.turn(ann, bob)
    return ann


@pytest.mark.slow
def test_it_ends_as_one_illustrated_history_and_every_roll_replays(club):
    ann = played_out(club)
    [posted] = [one for one in club.channel if "its history" in one.text]
    page = posted.files[0].data.decode()
    assert page.count("<img") == len(posted.files) - 1 >= 1
    assert "fought on the table" in page and "Under repair: Thach" in page
    assert ann.do(Campaigns.log).files[0].data == posted.files[0].data

    data = gzip.decompress(ann.press(posted, "Archive").files[0].data)
    verdict = verify(read_either(data, "a")[0])
    assert verdict.result == "verified" and "repairs after it: verified" in verdict.text

    def altered(change):
        fields = json.loads(data)
        change(fields)
        return verify(read_either(json.dumps(fields).encode(), "a")[0]).result

    assert (
        altered(lambda a: a["journal"][2]["wishes"]["blue"].update(duties={"Thach": "send"}))
        == "different"
    )
    assert altered(lambda a: a["charter"].update(seed="luckier")) == "different"
    assert altered(lambda a: a["battles"].pop(0)) == "different"
    assert altered(lambda a: a.update(journal=[])) == "not checkable"


def test_campaigns_are_in_the_browser_and_their_posts_have_a_card(club):
    ann = club.member("Ann")
    listed = ann.press(ann.do(Browser.open), "Campaigns")
    assert "A Week in the Aegean" in listed.text
    option = next(one for one in listed.menus[-1].options if "Aegean" in one.label)
    shown = ann.do(Referee.press, option.action)
    assert shown.cards and shown.files
    ann.press(shown, "Post it here")
    assert club.status.cards[0].title == "A Week in the Aegean" and club.status.files
    with pytest.raises(Refusal, match="open already"):
        ann.press(shown, "Post it here")
    assert "You command" in ann.press(shown, "Command Soviet Union").text
