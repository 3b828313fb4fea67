"""Each of the umpire's powers, in every ruleset, as the players get it."""

import re
from dataclasses import dataclass

import pytest

from game.core.errors import Refusal
from game.core.lookup.chances import chances
from game.core.match import Match, TurnInputs
from renders.report import write_report
from tests.playing import Table


@dataclass
class Case:
    scenario: str
    side: str
    unit: str
    enemy: str
    enemy_class: str
    near: str
    """Where `unit` will soon find an enemy."""
    underway: str
    """An order for the enemy's class."""
    attack: str
    order: str
    weather: str
    shown: str
    part: str
    looking: str = ""
    fire: str | None = None

    def table(self, **changes):
        table = Table(self.scenario, **changes)
        if self.scenario.startswith("upscope"):
            table.advance()  # the set-up turn
        return table


CASES = {
    "harpoon": Case(
        *("harpoon/gulf-border", "blue", "Halyburton", "red", "Houdong"),
        *("7 nm north of Halyburton", "course 090, speed 12", "fire 4 Harpoon at {}"),
        *("course 120", "sea=6; rain=heavy", "sea state 6", "engines", "radar on", ""),
    ),
    "sbg": Case(
        *("sbg/missile-duel", "blue", "Burke", "red", "Krivak"),
        *("6 nm north of Burke", "speed 12, emcon silent", "engage {}"),
        *("course 120", "sea=5", "ea state 5", "radar", "radar on", ""),
    ),
    "swwas": Case(
        *("swwas/bismarck", "allies", "Holland", "axis", "Admiral Hipper"),
        *("3 zones west of Holland", "goto Scapa Flow", "intercept {}"),
        *("speed 1", "rain", "Rain", "Hood engines", "", "Hood"),
    ),
    "toaw": Case(
        *("toaw/denmark-strait", "blue", "Prince of Wales", "red", "Bismarck"),
        *("7 hexes south of Hood", "course 270, hold fire", "engage {}"),
        *("speed 10", "hazy", "azy", "radar"),
    ),
    "upscope": Case(
        *("upscope/ambush", "submarine", "U-63", "surface", "Light cruiser"),
        *("7 hexes southeast of U-63", "speed 1", "attack {}"),
        *("depth 2", "sea=heavy", "heavy sea", "engines"),
    ),
}
every = pytest.mark.parametrize("case", CASES.values(), ids=CASES)


def told(table, side):
    return " ".join(table.told(side))


def replays(table, before, edits):
    """From JSON, as an archive holds it, and in a new Match."""
    given = TurnInputs(edits=edits, length_s=table.match.scenario.step_s)
    inputs = TurnInputs.model_validate_json(given.model_dump_json())
    return Match(table.match.setup).resolve(before, inputs).state.digest() == table.state.digest()


def run(table, *lines):
    for line in lines:
        table.umpire(line)
    before, edits, table.pending = table.state, table.edits, {}
    table.advance(length_s=table.match.scenario.step_s)
    assert replays(table, before, edits)
    assert "not made" not in " ".join(event.text for event in table.result.truth.events)


@every
def test_the_weather_and_the_time_limit_change_for_everyone(case):
    table = case.table()
    limit_s, step_s = table.result.public.limit_s, table.result.public.step_s
    run(table, f"weather: {case.weather}", "limit: 2 steps more")
    for view in (table.view(case.side), table.view(case.enemy), table.result.public):
        assert view.limit_s == view.timing.limit_s == limit_s + 2 * step_s
        assert sum("weather changes" in e.text or "time limit" in e.text for e in view.events) == 2
    assert case.shown in " ".join(table.view(case.side).picture.situation)
    left = (limit_s - table.state.time_s) // step_s
    run(table, f"limit: {left + 1} steps less")
    assert table.state.over or table.advance().state.over


@every
def test_the_umpires_order_prevails_and_only_its_side_hears(case):
    table, plain = case.table(), case.table()
    table.umpire(f"order {case.side} {case.unit}: {case.order}")
    table.advance(), plain.order(case.side, f"{case.unit}: {case.order}"), plain.advance()
    assert "from the umpire" in told(table, case.side)
    assert table.view(case.side).units == plain.view(case.side).units
    assert table.view(case.enemy) == plain.view(case.enemy)
    assert table.result.public == plain.result.public
    with pytest.raises(Refusal, match="flurble"):
        table.umpire(f"order {case.side} {case.unit}: flurble")


@every
def test_equipment_is_broken_and_mended(case):
    table, plain = case.table(), case.table()
    side = case.enemy if case.scenario.startswith("upscope") else case.side
    name = table.view(side).commandable[0].name if side == case.enemy else case.unit
    with pytest.raises(Refusal, match=case.part):
        table.umpire(f"break {side} {name}: galley")
    with pytest.raises(Refusal, match="nothing of that kind"):
        table.umpire(f"mend {side} {name}: all")
    run(table, f"break {side} {name}: {case.part}"), run(plain)
    assert f"breakdown: {case.part}" in told(table, side)
    assert table.view(side).unit(name) != plain.view(side).unit(name)
    assert table.result.public == plain.result.public
    table = case.table()
    run(table, f"break {side} {name}: {case.part}", f"mend {side} {name}: {case.part}")
    assert table.view(side).unit(name).top_kt == plain.view(side).unit(name).top_kt


@every
def test_a_fire_burns_where_the_rules_have_fires(case):
    table, line = case.table(), f"ignite {case.side} {case.unit}: {case.fire or ''}"
    if case.fire is None:
        with pytest.raises(Refusal, match="no fires"):
            table.umpire(line)
        return
    run(table, line)
    assert "fire has broken out" in told(table, case.side)
    assert "broken out" not in told(table, case.enemy)


@every
def test_a_unit_changes_sides_with_its_damage(case):
    table, line = case.table(), f"transfer {case.side} {case.unit}: {case.enemy}"
    if case.scenario.startswith("upscope"):
        with pytest.raises(Refusal, match="none can change"):
            table.umpire(line)
        return
    harm = "Hood hull=10" if case.scenario.startswith("swwas") else "damage=10%"
    run(table, f"set {case.side} {case.unit}: {harm}; position={case.near}", line)
    assert not table.view(case.side).unit(case.unit).in_play
    assert table.view(case.enemy).unit(case.unit).damage_pct > 0
    assert "awaits your orders" in told(table, case.enemy)
    if not table.state.over:
        table.order(case.enemy, f"{case.unit}: {case.order}")
        table.advance()


@every
def test_true_and_false_intelligence_read_alike(case):
    true, false = case.table(), case.table()
    enemy = next(unit for unit in true.view(case.enemy).commandable if unit.point)
    where = true.result.truth.space.describe(enemy.point).removeprefix("hex ")
    run(true, f"intel {case.side}: {case.enemy} {enemy.name} as raider within 2")
    run(false, f"intel {case.side}: {where} as raider within 2")
    forms = [
        {re.sub(r"[\d.]+", "0", e.text) for e in t.view(case.side).events if "raider" in e.text}
        for t in (true, false)
    ]
    assert forms[0] == forms[1] != set()
    assert "raider" not in told(true, case.enemy)


@every
def test_neutral_shipping_is_sighted_and_moves(case):
    table = case.table()
    start = case.unit if case.scenario.startswith("swwas") else case.near
    run(table, f"neutral Maria: Tanker at {start} to 12 west of {case.unit} speed 2")
    if case.looking:
        table.order(case.side, f"{case.unit}: {case.looking}")
    table.advance(2, length_s=table.match.scenario.step_s)
    seen = [c for result in table.history for c in result.views[case.side].contacts]
    assert any(contact.identity == "neutral" for contact in seen)
    assert "Maria" in table.result.truth.model_dump_json()
    run(table, "remove neutral Maria")


def met(case, verb):
    table = case.table()
    table.umpire(f"{verb} {case.enemy} Zefir: {case.enemy_class} at {case.near}; {case.underway}")
    if case.scenario.startswith("swwas"):
        table.umpire(f"set {case.enemy} Zefir: aa=0")  # a false contact never fires
    if case.looking:
        table.order(case.side, f"{case.unit}: {case.looking}")
    for _ in range(6):
        table.advance(length_s=table.match.scenario.step_s)
        file = table.state.posts[case.side].tracks
        for contact in file.contacts:
            if "Zefir" in file.ties[contact.track].subject and contact.held:
                return table, contact.track
    pytest.fail("it was never found")


@every
def test_a_false_contact_is_a_real_one_to_the_byte(case):
    """Reports, plots, menus and `/why` are all made from the view."""
    (false, track), (real, _) = met(case, "plant"), met(case, "add")
    assert false.view(case.side) == real.view(case.side)
    assert false.result.public == real.result.public
    odds = [chances(t.match.staff, t.view(case.side), case.unit, track) for t in (false, real)]
    assert odds[0] == odds[1]


@every
@pytest.mark.slow
def test_a_false_contact_moves_can_be_fired_at_and_is_nothing_to_its_side(case):
    table, track = met(case, "plant")
    table.order(case.side, f"{case.unit}: {case.attack.format(track)}")
    for _ in range(10):
        if not table.state.over:
            table.advance(length_s=table.match.scenario.step_s)
    ghost = table.result.truth.unit("Zefir")
    planted = [result for result in table.history if result.truth.unit("Zefir")]
    assert ghost.phantom and len({result.truth.unit("Zefir").point for result in planted}) > 1
    events = [e for result in table.history for e in result.views[case.side].events]
    assert any(event.kind in ("fire", "result") for event in events)
    for result in table.history:
        assert "Zefir" not in result.views[case.enemy].model_dump_json()
        assert "Zefir" not in result.public.model_dump_json()
        assert list(result.views) == list(table.history[0].views)
    assert write_report(table.result.truth).full


@every
def test_a_false_contact_changes_nothing_for_its_side_and_vanishes_on_time(case):
    table, plain = case.table(), case.table()
    where = table.view(case.enemy).commandable[0].name
    table.umpire(f"plant {case.enemy} Zefir: {case.enemy_class} at 3 north of {where} for 2 steps")
    for _ in range(2):
        for one in (table, plain):
            one.advance(length_s=table.match.scenario.step_s)
        assert table.view(case.enemy) == plain.view(case.enemy)
    assert not table.result.truth.unit("Zefir").in_play
