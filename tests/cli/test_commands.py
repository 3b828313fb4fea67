import io
import json
import shlex
import sys
from pathlib import Path

import pytest
from PIL import Image

import tests.toy
from bot.cli import main
from bot.settings import Settings
from tests.referee.conftest import sketch

ROOT = Path(__file__).parents[2]
SCENARIO_FILE = tests.toy.RULESET.folder / "scenarios/three-flags.toml"


@pytest.fixture
def flagplot(tmp_path, monkeypatch, capsys):
    """Runs a command line, checks its exit status, and returns its output or else its errors."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FLAGPLOT_DATABASE_URL", f"sqlite:///{tmp_path}/games.db")

    def run(line, status=0, typed=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed)))
        with pytest.raises(SystemExit) as ended:
            main(shlex.split(line))
        output, errors = capsys.readouterr()
        assert ended.value.code == status, errors
        assert "Traceback" not in errors and "fault in Flagplot" not in errors
        assert bool(errors) == bool(status)
        return errors + output

    return run


def test_a_local_game_from_opening_to_verifying(flagplot, tmp_path):
    assert "blue, red." in flagplot("new toy/three-flags --name 'My game' --computer green")
    assert "already" in flagplot("new toy/three-flags --name my-GAME", 1)
    assert "bluebell" in flagplot("briefing my-game blue")
    (tmp_path / "blue.txt").write_bytes("L’Audacieux: goto 0330\r\nsignal red: hi".encode("utf-16"))
    assert "go to hex 0330" in flagplot("orders my-game Blue blue.txt")
    receipt = flagplot("orders my-game red -", 1, b"Boyky: goto 1010\nAjax: stop")
    assert "1 line was refused" in receipt and "go to hex 1010" in receipt
    assert "1010" in flagplot("status my-game red")
    assert "Turn 1 has run" in flagplot("advance my-game")

    report = json.loads(flagplot("report my-game blue --json --plot plots/blue.png"))
    assert (report["turn"], report["over"]) == (1, False)
    assert [unit["name"] for unit in report["units"]] == ["Ajax", "L'Audacieux"]
    assert Image.open(tmp_path / "plots/blue.png").size == (1600, 1200)
    assert "to Red: hi" in flagplot("report my-game red")
    assert "hexes" in flagplot("measure my-game blue Ajax Buoy")

    assert "Turn 1 is open again" in flagplot("rollback my-game")
    flagplot("edit my-game 'add red Spy: cutter at 3535'")
    flagplot("advance my-game")
    assert "Spy" in flagplot("report my-game truth")
    assert "not over" in flagplot("export my-game --out game.json", 1)
    flagplot("declare my-game --winner red")
    assert "is over" in flagplot("advance my-game", 1)
    assert "My game: toy/three-flags, local, over" in flagplot("games")
    flagplot("export my-game --out game.json.gz")
    assert flagplot("verify game.json.gz").startswith("Verified")

    flagplot("export my-game --out game.json")
    archive = tmp_path / "game.json"
    archive.write_text(archive.read_text().replace('"Spy"', '"Ghost"'))
    assert flagplot("verify game.json", 1).startswith("Different")


@pytest.mark.slow
def test_the_same_seed_gives_the_same_report_from_an_id_or_a_file(flagplot):
    reports = []
    for name, scenario in (("a", "toy/three-flags"), ("b", SCENARIO_FILE)):
        flagplot(f"new '{scenario}' --name {name} --seed 7 --pace fixed")
        flagplot(f"edit {name} 'set blue Ajax: position=1504'")
        flagplot(f"advance {name}")
        reports.append(flagplot(f"report {name} red --json"))
    assert reports[0] == reports[1] and json.loads(reports[0])["contacts"]


def test_refusals_name_their_cause(flagplot, tmp_path, monkeypatch):
    flagplot("new toy/three-flags --name battle")
    (tmp_path / "bad.toml").write_text("id = ")
    for line, cause in [
        ("advance batle", "Did you mean battle?"),
        ("report battle purple", "no side “purple”"),
        ("report battle blue --turn 3", "turn 0 to turn 0"),
        ("orders battle blue missing.txt", "Cannot read missing.txt"),
        ("orders battle blue -", "no orders"),
        ("new bad.toml --name b", "not valid TOML"),
        ("new toy/three-flag --name b", "Did you mean toy/three-flags?"),
        ("verify bad.toml", "not a Flagplot archive"),
        ("export battle --as-host --out bad.toml/game.json", "Cannot write"),
    ]:
        assert cause in flagplot(line, 1)
    assert "--pace" in flagplot("new toy/three-flags --name b --pace fast", 2)
    monkeypatch.setenv("FLAGPLOT_WORKERS", "many")
    assert "FLAGPLOT_WORKERS" in flagplot("games", 1)


@pytest.mark.slow
def test_a_side_that_the_computer_plays_is_said_to_have_no_player(flagplot):
    flagplot("new toy/three-flags --name g --computer red")
    for command in ("status", "briefing", "help", "resign"):
        assert "has no player in g" in flagplot(f"{command} g red", status=1)


@pytest.mark.slow
def test_the_local_umpire_can_plot_and_measure_the_truth(flagplot, tmp_path):
    flagplot("new sbg/missile-duel --name g --options as-printed --seed 1")
    assert "Bearing 0" in flagplot("measure g truth Burke Slava")
    flagplot("plot g truth --zoom 2 --out truth.png")
    assert (tmp_path / "truth.png").read_bytes().startswith(b"\x89PNG")


def test_scenarios_and_simulate_print_json(flagplot):
    [toy] = [one for one in json.loads(flagplot("scenarios --json")) if one["ruleset"] == "toy"]
    assert (toy["id"], toy["sides"]) == ("toy/three-flags", ["blue", "red", "green"])
    figures = json.loads(flagplot("simulate toy/three-flags --games 1 --json"))
    assert (figures["games"], figures["finished"], figures["no_contact"]) == (1, 1, 0)
    assert list(figures["wins"]) == toy["sides"] and figures["mean_turns"] > 1


@pytest.mark.slow
def test_the_demo_writes_every_report_and_names_files_that_exist(flagplot, tmp_path, monkeypatch):
    short = SCENARIO_FILE.read_text().replace("limit_s = 21600", "limit_s = 2400")
    (tmp_path / "short.toml").write_text(short)
    monkeypatch.setattr("bot.referee.worker.drawing.draw_plot", sketch)
    said = flagplot("demo --out demo --scenario short.toml")
    named = [line.strip() for line in said.splitlines() if line.startswith("  demo")]
    assert len(named) >= 4 and all(Path(name).is_file() for name in named)
    turns = len(json.loads(Path("demo/game.json").read_text())["turns"])
    assert len(list(Path("demo/red").glob("turn-*-plot.png"))) == turns > 1
    assert "bluebell" not in "".join(path.read_text() for path in Path("demo/red").glob("*.txt"))
    assert flagplot("verify demo/game.json").startswith("Verified")
    assert not (tmp_path / "games.db").exists()


def test_help_gives_every_command_a_heading_and_a_whole_sentence(flagplot):
    shown = flagplot("--help")
    assert "Start here:\n  play" in shown
    assert "Other:" not in shown and "...\n" not in shown.partition("Start here")[2]


def test_every_setting_is_documented():
    example = (ROOT / ".env.example").read_text()
    for name, field in Settings.model_fields.items():
        assert f"{field.validation_alias or f'FLAGPLOT_{name.upper()}'}=" in example
