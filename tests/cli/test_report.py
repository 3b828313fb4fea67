import sqlite3
from contextlib import closing

import pytest

from bot.referee.store import seen
from game.core.view import Inset, Picture
from tests.cli.test_commands import flagplot  # noqa: F401
from tests.renders.samples import convoy, raid


def test_report_folds_unless_asked_and_saves_battle_plots(flagplot, tmp_path, monkeypatch):  # noqa: F811
    battle = Inset(title="Night action", space=convoy().space, units=convoy().units)
    view = raid().model_copy(update={"picture": Picture(insets=[battle])})
    monkeypatch.setattr(seen, "view_from", lambda *_: view)
    monkeypatch.setattr(seen.Seen, "tracks", [])
    flagplot("new toy/three-flags --name one")
    folded = flagplot("report one blue --plot out/plot.png")
    assert "- raid A 20 hostile aircraft" in folded and "- T7 " not in folded
    assert "- T7 hostile Tu-22M" in flagplot("report one blue --full")
    assert sorted(p.name for p in (tmp_path / "out").iterdir()) == ["plot-battle-1.png", "plot.png"]


@pytest.mark.slow
def test_a_report_is_the_same_whether_or_not_the_referee_is_needed(flagplot, tmp_path):  # noqa: F811
    flagplot("new toy/three-flags --name one")
    flagplot("orders one blue -", typed=b"signal red: hi")
    flagplot("advance one")
    url = f"sqlite:///{tmp_path}/games.db"
    assert seen.look_directly(url, "one", "red") and not seen.look_directly(url, "one", "Re")
    report = flagplot("report one red")
    assert "to Red: hi" in report and "to Red: hi" not in flagplot("report one green")
    assert flagplot("report one Re") == report
    assert flagplot("report one Re --turn 0") == flagplot("report one red --turn 0") != report
    assert "run from turn 0 to turn 1" in flagplot(f"report one red --turn {10**30}", 1)
    with closing(sqlite3.connect(tmp_path / "games.db", isolation_level=None)) as database:
        database.execute("UPDATE turn SET result = x'00' WHERE number = 1")
        assert flagplot("report one red") == report
        database.execute("UPDATE alembic_version SET version_num = '9999'")
        assert "newer Flagplot" in flagplot("report one red", 1)


@pytest.mark.slow
def test_what_is_printed_for_the_carrier_group_stays_under_900_words(flagplot):  # noqa: F811
    flagplot("new harpoon/norwegian-sea --name sea --seed 1 --computer red")
    flagplot("orders sea blue -", typed=b"Dogs, Ready: attack raid A, bombers first")
    sizes, report = [], ""
    while "Result" not in report:
        flagplot("advance sea")
        report = flagplot("report sea blue")
        sizes.append((len(report.split()), len(flagplot("report sea blue --full").split())))
    assert max(folded for folded, _ in sizes) < 900 and max(full for _, full in sizes) > 3000
