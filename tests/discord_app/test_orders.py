"""Orders by DM, file, command and form; receipts; Ready; looking at the plot."""

import asyncio
import io
import threading

import pytest
from PIL import Image

from tests.discord_app.club import Club
from tests.referee.conftest import sketch
from tests.standin import until


async def in_force(player):
    return (await player.slash("status")).text


@pytest.mark.slow
async def test_a_receipt_has_a_preview_and_a_ready_button(real_plots, club):
    [ann] = await club.game(players=1)
    receipt = await club.order(ann, "Ajax: goto Buoy\nAjx: dive")
    assert "**Ajax**: go to Buoy" in receipt.text and "Did you mean Ajax?" in receipt.text
    assert Image.open(io.BytesIO(receipt.pictures[0].data)).size == (800, 600)

    await ann.press(receipt, "Ready")
    [plot] = ann.reports[-1].pictures
    assert Image.open(io.BytesIO(plot.data)).size == (1600, 1200) and "Turn 1" in plot.alt
    closer = await ann.slash("plot", club.lounge, zoom=3, centre="Ajax")
    assert closer.private and closer.message.pictures[0].data != plot.data


async def test_every_way_in_gives_the_same_receipt(club):
    ann, _ = await club.game()
    text = "L’Audacieux\u00a0speed 20"
    form = await ann.slash("orders", club.lounge)
    receipts = [
        await club.order(ann, text),
        await club.order(ann, "", {"orders.txt": text.encode("utf-16")}),
        (await ann.slash("orders", club.lounge, text=text)).message,
        (await ann.slash("orders", club.lounge, file=("o.txt", text.encode("cp1252")))).message,
        (await ann.fill(form, text)).message,
    ]
    for receipt in receipts:
        assert "**L'Audacieux**: make 20 kt" in receipt.text
        assert receipt.private and receipt.buttons == ["Ready"]


async def test_an_unusable_attachment_is_explained_and_takes_nothing(club):
    ann, _ = await club.game()
    for name, data in [("big.txt", b"x" * 300_000), ("photo.png", b"\x89PNG\r\n\x1a\n\0\0\0\r")]:
        assert name in (await club.order(ann, "Ajax: dive", {name: data})).text
    assert "dive" not in await in_force(ann)


async def test_the_turn_runs_the_orders_that_the_receipt_showed(club):
    ann, _ = await club.game()
    receipt = await club.order(ann, "Ajax: when damage then dive\nAjax: radar on")
    assert "(2) **Ajax**: radar on" in receipt.text
    await club.wait(hours=24)
    assert club.turns_run == 1 and "nothing from you" not in ann.heard
    assert "radar on" in ann.reports[-1].text and "dive" in await in_force(ann)


async def test_an_edit_replaces_the_orders_until_the_turn_has_run(club):
    ann, bob = await club.game()
    sent = await ann.dm("Ajax: dive")
    await ann.answer("Ready")
    await club.wait(minutes=1)
    await ann.edit(sent, "Ajax: radar on")
    assert "Your edit replaces" in ann.inbox[-1].text
    await bob.dm("ready")
    assert club.turns_run == 0

    await club.wait(hours=24)
    assert "radar on" in ann.reports[-1].text and "dived" not in ann.reports[-1].text
    await ann.edit(sent, "Ajax: dive")
    assert "editing it changes nothing" in ann.inbox[-1].text


async def test_orders_that_crossed_with_a_report_are_asked_about(club):
    ann, bob = await club.game()
    form = await bob.slash("orders")
    club.fail(429, retry_after=120)
    await club.wait(hours=24)
    await ann.dm("Ajax: dive")
    await club.wait(minutes=3)
    assert "I have not taken it" in ann.heard and "dive" not in await in_force(ann)
    assert "dive" in (await ann.answer("Use for turn 2")).text

    assert "I have not taken it" in (await bob.fill(form, "Boyky: dive")).text
    await bob.answer("Discard")
    assert "dive" not in await in_force(bob)


async def test_a_refused_form_hands_back_what_was_typed(club):
    eve = club.person("Eve")
    refusal = await eve.fill(await eve.slash("orders", club.lounge), "Ajax: a long plan")
    assert refusal.private and refusal.message.files[0].data == b"Ajax: a long plan"


@pytest.mark.slow
async def test_the_last_ready_can_be_taken_back_for_a_minute():
    async with Club(take_back_seconds=60) as club:
        ann, bob = await club.game()
        await ann.slash("ready")
        await bob.answer("Ready")
        await club.wait(seconds=59)
        await bob.answer("Not ready")
        await club.wait(hours=1)
        await bob.slash("ready")
        await ann.slash("unready")
        await club.wait(hours=1)
        assert club.turns_run == 0
        await ann.slash("ready")
        await club.wait(seconds=60)
        assert club.turns_run == 1


@pytest.mark.slow
async def test_help_measure_and_old_reports_use_the_players_own_units(club):
    ann, bob = await club.game()
    await club.turn(ann, bob)
    assert "Boyky: goto" in (await bob.slash("help", club.lounge)).text
    assert "fire" in await bob.complete("help", topic="fi")
    assert "Shoot at a track" in (await bob.slash("help", topic="fire")).text
    assert "Turn 0" in (await bob.slash("report", turn=0)).text
    assert "Turn 1" in (await club.order(bob, "report")).text
    assert list(await ann.complete("measure", **{"from": "aj"})) == ["Ajax"]
    measured = await ann.slash("measure", club.lounge, **{"from": "Ajax", "to": "Buoy"})
    assert measured.private and "Bearing" in measured.text and "7 hexes" in measured.text


async def test_a_long_receipt_is_cut_to_fit_with_the_whole_attached(club):
    ann, _ = await club.game()
    receipt = await club.order(
        ann, "\n".join(f"mark Far Rendezvous Point{n} at 1214" for n in range(60))
    )
    assert "Point59" in receipt.text and "Point59" not in receipt.content
    assert receipt.buttons == ["Ready"]


async def test_a_slow_plot_holds_nobody_up(club, monkeypatch):
    ann, bob = await club.game()
    drawing, finished = threading.Event(), threading.Event()

    def slowly(view, **options):
        drawing.set()
        finished.wait(30)
        return sketch(view, **options)

    monkeypatch.setattr("bot.referee.reports.intelligence.draw_plot", slowly)
    plotting = asyncio.create_task(ann.slash("plot", club.lounge))
    await until(drawing.is_set)
    waiting = ann.exchanges[-1]
    assert waiting.acknowledged_after_s < 3 and waiting.private and not waiting.answered
    assert "Boyky" in (await bob.slash("help", club.lounge)).text
    finished.set()
    assert (await plotting).message.pictures


async def test_a_fault_is_private_and_logs_no_orders(club, monkeypatch, caplog):
    ann, _ = await club.game()

    def fail(table, text, *_, **__):
        raise ValueError(text)

    monkeypatch.setattr("bot.referee.orders.intake.take", fail)
    caplog.set_level("INFO")
    text = "Ajax move to 58N 003E"
    by_command = (await ann.slash("orders", club.lounge, text=text)).message
    for apology in (by_command, await club.order(ann, text)):
        assert apology.private and f"Fault {apology.text.split('`')[1]}" in caplog.text
    for secret in ("Ajax", "58N"):
        assert secret not in caplog.text + club.lounge.text
