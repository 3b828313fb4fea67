"""The order panel and the other buttons under a report."""

import pytest

from tests.discord_app.thumb import open_panel, tap

GULF = "harpoon/gulf-border"


async def in_force(person):
    return (await person.slash("status")).text


async def test_three_taps_give_an_order_in_one_message_and_show_its_line(club):
    ann, _ = await club.game(GULF)
    panel, before = await open_panel(ann), len(ann.seen)
    await tap(ann, panel, "Halyburton", "Course", "Course 045")
    assert "**Halyburton**: steer 045°" in panel.content
    assert "```\nHalyburton: course 045\n```" in panel.content
    assert panel.pictures[0].data.startswith(b"preview blue")
    assert len(ann.seen) == before
    assert "steer 045°" in await in_force(ann)


@pytest.mark.slow
async def test_an_order_can_be_adjusted_undone_and_cancelled(club):
    ann, _ = await club.game(GULF)
    panel = await tap(ann, await open_panel(ann), "Halyburton", "Go to", "Go to Jubail")
    await tap(ann, panel, "Go to Jubail at 20 kt")
    assert (await in_force(ann)).count("go to Jubail") == 1 and "at 20 kt" in panel.content
    await tap(ann, panel, "Undo")
    assert "Jubail" not in await in_force(ann) and "Undo" not in panel.buttons
    await tap(ann, panel, "Speed", "Speed 20 kt", "Cancel…", "make 20 kt")
    assert "make 20 kt" not in await in_force(ann)


@pytest.mark.slow
async def test_a_second_panel_cannot_undo_or_repeat_what_it_has_not_seen(club):
    ann, _ = await club.game()
    old = await tap(ann, await open_panel(ann), "Ajax", "Speed", "Speed 2")
    again = await tap(ann, await open_panel(ann), "Ajax", "Speed")
    await tap(ann, await open_panel(ann), "Ajax", "Undo", "Speed", "Speed 3")
    assert "nothing was taken" in (await tap(ann, old, "Undo")).content
    assert "in force already" in (await tap(ann, again, "Speed 3")).content
    assert "make 3 kt" in await in_force(ann)


@pytest.mark.slow
async def test_the_panel_outlives_a_restart_but_not_its_turn(club):
    ann, bob = await club.game()
    panel = await tap(ann, await open_panel(ann), "Ajax", "Speed")
    await club.restart()
    await tap(ann, panel, "Speed 2", "Speed")
    await club.turn(ann, bob)
    await tap(ann, panel, "Speed 3")
    assert "earlier turn, so nothing was taken" in panel.content
    assert "make 3 kt" not in await in_force(ann)
    assert "Unit or group" in (await tap(ann, panel, "Orders for turn 2")).menus


@pytest.mark.slow
async def test_with_dms_closed_all_of_it_happens_privately_in_the_channel(club):
    ann, bob = club.person("Ann"), club.person("Bob")
    ann.close_dms()
    await club.game(players=[ann, bob])
    report = (await ann.press(club.status_message(), "My report")).message
    panel = await tap(ann, await open_panel(ann, report), "Ajax", "Speed", "Speed 2", "Ready")
    assert report.private and panel.private and panel.channel is club.lounge
    await club.turn(bob)
    assert club.turns_run == 1 and not ann.inbox and "Ajax" not in club.lounge.text


async def test_ready_changes_the_message_and_an_order_takes_it_back(club):
    ann, _ = await club.game()
    report, before = ann.reports[-1], len(ann.seen)
    await tap(ann, report, "Ready")
    assert "You are ready" in report.content and len(ann.seen) == before
    panel = await tap(ann, await open_panel(ann), "Ajax", "Speed", "Speed 2")
    assert "Ready" in panel.buttons and "You are ready" not in panel.content
    await tap(ann, report, "Not ready")
    assert "Ready" in report.buttons and "You are ready" not in report.content


@pytest.mark.slow
async def test_a_menu_of_more_than_25_turns_its_pages(club):
    ann, _ = await club.game()
    await club.order(ann, "\n".join(f"mark Point{n} at {n + 10}12" for n in range(28)))
    panel = await tap(ann, await open_panel(ann), "Ajax", "Go to")
    [first] = panel.menus.values()
    [second] = (await tap(ann, panel, "More…")).menus.values()
    assert {f"Go to Point{n}" for n in range(28)} <= {*first, *second}
    assert list((await tap(ann, panel, "‹ Earlier")).menus.values()) == [first]


@pytest.mark.slow
async def test_what_is_not_offered_can_be_typed_from_where_the_taps_left_off(club):
    ann, _ = await club.game(GULF)
    panel = await tap(ann, await open_panel(ann), "Halyburton", "Course")
    form = await ann.press(panel, "Type another…")
    assert form.form["components"][-1]["component"]["value"] == "Halyburton: course "
    await ann.fill(form, "Halyburton: course 017")
    assert "steer 017°" in panel.content


async def test_the_orders_form_has_examples_for_own_units_that_are_accepted(club):
    ann, _ = await club.game(GULF)
    form = await ann.slash("orders", club.lounge)
    lines = form.form["components"][0]["content"].split("```")[1].strip().splitlines()
    assert len({line.partition(":")[0] for line in lines}) > 2
    assert "✗" not in (await ann.fill(form, "\n".join(lines))).text


@pytest.mark.slow
async def test_a_decision_is_answered_from_the_report_and_targets_show_range_and_odds(club):
    ann, bob = await club.game("sbg/tanker-war")
    await club.turn(ann, bob)
    report = ann.reports[-1]
    assert report.buttons[:5] == ["Orders", "Ready", "Plot", "Details", "Why"]
    panel = (await ann.press(report, "Simpson: attack T1")).message
    assert "**Simpson**: close and attack T1" in await in_force(ann)
    await tap(ann, panel, "Simpson", "Fire once")
    target = panel.controls[0]["options"][0]
    assert "T1" in target["label"] and " nm " in target["description"]
    assert "%" in target["description"]

    details = await tap(ann, (await ann.press(report, "Details")).message, "T1")
    assert "Simpson's chances" in details.text and details.embeds
    why = await tap(ann, (await ann.press(report, "Why")).message, "(1)")
    assert "**Workings**" in why.content


@pytest.mark.slow
async def test_a_report_goes_out_even_if_its_answers_cannot_be_worked_out(
    club, monkeypatch, caplog
):
    ann, bob = await club.game("sbg/tanker-war")
    monkeypatch.setattr("game.core.choices.trials.Trials.accepts", lambda *_: 1 / 0)
    await club.turn(ann, bob)
    assert "To decide" in ann.reports[-1].text and "offering answers" in caplog.text


@pytest.mark.slow
async def test_the_plot_moves_in_place_and_comes_back(club, real_plots):
    ann, _ = await club.game()
    plot = (await ann.press(ann.reports[-1], "Plot")).message
    pictures = [plot.pictures[0].data]
    for label in ("→", "Zoom in", "Ajax", "Reset"):
        [picture] = (await tap(ann, plot, label)).pictures
        pictures.append(picture.data)
    assert len(set(pictures)) == 4 and pictures[0] == pictures[-1]


async def test_a_held_turn_offers_its_umpire_only_what_works(club):
    una, ann, bob = await club.umpired_game()
    await una.slash("umpire review", on=True)
    await club.turn(ann, bob)
    assert una.reports[-1].buttons == ["Release"]
