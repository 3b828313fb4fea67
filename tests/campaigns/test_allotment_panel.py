"""Allotting ships by tapping, between battles."""

import pytest

from bot.referee import Referee
from bot.referee.campaigns import Campaigns
from bot.referee.model.buttons import OpenAllotment
from bot.referee.orders import allotment_panel
from tests.campaigns.sample import begun


def opened(club, player):
    return player.do(Referee.press, str(OpenAllotment(club.row().id)))


def offered(panel):
    return {menu.prompt: {one.label: one.action for one in menu.options} for menu in panel.menus}


def after_a_battle(club):
    ann, bob, uma = begun(club, umpired=True)
    uma.do(Campaigns.record, "red", ships="Thach: damage 10, Harpoon 1", side="blue")
    uma.do(Campaigns.record, "red", side="red")
    return ann, bob


@pytest.mark.slow
def test_a_ship_is_repaired_and_reloaded_from_the_menus(club):
    ann, _ = after_a_battle(club)
    ann.write("send Thach\nreload nothing")
    for duty in ("Reload", "Repair"):
        panel = ann.do(Referee.press, offered(opened(club, ann))[duty]["Thach"])
        assert f"{duty.lower()} Thach\n```" in panel.text
        assert "Thach" not in offered(panel).get(duty, {})


def test_the_panel_is_the_same_whatever_the_enemy_allots(club):
    ann, bob = after_a_battle(club)
    before, theirs = opened(club, ann), opened(club, bob)
    action = next(iter(next(iter(offered(theirs).values())).values()))
    assert offered(bob.do(Referee.press, action)) != offered(theirs)
    bob.write("ready")
    assert opened(club, ann) == before


@pytest.mark.slow
def test_a_fleet_too_large_for_a_menu_is_offered_a_page_at_a_time(club, monkeypatch):
    ann, _ = begun(club)
    whole = offered(opened(club, ann))
    monkeypatch.setattr(allotment_panel, "MOST_OPTIONS", 1)
    panel, seen = opened(club, ann), {duty: [] for duty in whole}
    for _ in range(max(map(len, whole.values()))):
        for duty, ships in offered(panel).items():
            assert len(ships) == 1
            seen[duty] += ships
        panel = ann.press(panel, "More ships")
    assert seen == {duty: list(ships) for duty, ships in whole.items()}
