import io
import shutil
from functools import cache

import pytest
from PIL import Image

from game.core.debrief import debrief_of
from game.core.knowledge.events import Event, Logged, Workings
from renders.debrief.page import write_page
from renders.debrief.replay import animate
from renders.debrief.text import write_bbcode, write_markdown, write_message
from renders.plot import draw_plot
from tests.contract.recordings import every_ruleset, played, recording
from tests.core.duel import duel

NASTY = "</script><script>document.title='x'</script> [url=http://a.b]*@all*[/url] $data &amp;"


@cache
def fight():
    sides = {"blue": {"name": "Blue"}, "red": {"name": "<i>Red</i>"}}
    table = duel(red=[(5, 12)], sides=sides, title="[b]<u>Fight</u>", fixed_turn_s=1200)
    table.order("red", "goto 0508, decoy at 0203")
    table.order("blue", "at 0640 radar on")
    table.umpire(f"tell blue: {NASTY}")
    table.advance(3)
    real = next(c.track for c in table.view("blue").contacts if c.point[0] > 3)
    table.order("blue", f"fire 9 Shell at {real}")
    table.advance(2)
    assert table.state.over
    return table


def story():
    return debrief_of("test", "the-seed", "the-seal", fight().history)


def test_the_turning_points_and_losses_are_picked_out():
    moments = {moment.kind: moment for moment in story().moments}
    assert moments["Near miss"].text == "Ajax and Boyky are 3 hexes apart, and neither side knows."
    assert "nothing there" in moments["False contact"].text
    assert any(moment.text.startswith("Blue finds Boyky") for moment in story().moments)
    assert "loses Boyky" in moments["Decisive blow"].text
    assert story().losses == {"Blue": [], "<i>Red</i>": ["Boyky (sloop) lost"]}


def test_a_ship_still_sinking_at_the_end_is_a_loss():
    *earlier, last = fight().history
    units = [unit.model_copy(update={"state": "active"}) for unit in last.truth.units]
    last = last.model_copy(update={"truth": last.truth.model_copy(update={"units": units})})
    assert debrief_of("", "", "", [*earlier, last]).losses == story().losses


def test_only_unlikely_results_count_as_luck():
    def roll(chance_pct, success):
        rolled = Workings(chance_pct=chance_pct, success=success)
        event = Event(time_s=0, kind="result", text=f"Needed {chance_pct}.", workings=rolled)
        return Logged(audience=["blue"], event=event)

    log = [roll(10, True), roll(15, False), roll(95, False), roll(80, True)]
    history = [*fight().history[:-1], fight().history[-1].model_copy(update={"log": log})]
    assert [m.text for m in debrief_of("", "", "", history).moments if m.kind == "Long odds"] == [
        "Blue: Needed 95. That had a 5% chance.",
        "Blue: Needed 10. That had a 10% chance.",
    ]


def test_players_text_stays_text_in_markdown_and_bbcode():
    markdown, bbcode = write_markdown(story()), write_bbcode(story())
    assert "the-seed" in markdown and "the-seed" in bbcode
    assert r"\</script\>" in markdown and r"\[url" in markdown and r"\&amp;" in markdown
    assert "document.title" in bbcode
    assert not any(live in bbcode for live in ("[url", "<script", "@all", "http://", "[b]<"))


def test_the_replay_has_a_frame_for_each_turn_and_drops_some_to_fit():
    plots = {}

    def draw(view, **how):
        key = view.turn, view.viewpoint
        plots[key] = plots.get(key) or draw_plot(view, **how)
        return plots[key]

    whole = animate(story(), draw)
    assert Image.open(io.BytesIO(whole)).n_frames == len(fight().history)
    assert len(animate(story(), draw, len(whole) - 1)) < len(whole)
    assert len(write_page(story(), draw, 250_000)) <= 250_000


@every_ruleset
def test_every_ruleset_s_game_can_be_told(ruleset_id):
    for scenario_id in played(ruleset_id):
        results = recording(scenario_id).results
        told = write_message(debrief_of("test", "seed", "seal", results))
        assert ("first detection" in told) or not results[-1].state.met


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_the_page_works_in_a_browser_and_fetches_nothing(tmp_path):
    from playwright.sync_api import sync_playwright

    path = tmp_path / "debrief.html"
    path.write_text(write_page(story(), draw_plot), encoding="utf-8")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-gpu"]
        )
        page, fetched, errors = browser.new_page(viewport={"width": 390, "height": 800}), [], []
        page.on("request", lambda request: fetched.append(request.url[:5]))
        page.on("pageerror", errors.append)
        page.goto(path.as_uri())
        first = page.get_attribute("#believed", "src")
        page.fill("#time", "1")
        assert page.inner_text("#label").startswith("Turn 1")
        assert NASTY in page.inner_text("#events")
        second = page.get_attribute("#believed", "src")
        page.get_by_role("button", name="<i>Red</i>").click()
        assert NASTY not in page.inner_text("#events")
        assert len({first, second, page.get_attribute("#believed", "src")}) == 3
        assert page.evaluate("document.getElementById('true').naturalWidth") == 800
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        assert page.title().startswith("[b]<u>Fight</u>")
        browser.close()
    assert (errors, set(fetched) - {"data:"}) == ([], {"file:"})
