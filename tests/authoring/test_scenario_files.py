import asyncio
import re
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.cli.common import open_referee
from bot.referee import File
from bot.referee.orders.submit import Orders
from game.core import registry
from game.core.archive import read_archive
from game.core.authoring.checking import check
from game.core.errors import Refusal
from game.core.simulation import simulate
from tests.cli.test_commands import flagplot  # noqa: F401
from tests.discord_app.club import Club
from tests.referee.club import Club as RefereeClub

PAGE = (Path(__file__).parents[2] / "docs" / "authoring.md").read_text(encoding="utf-8")
SCENARIO, CHANGES, SHEET = re.findall(r"```(?:toml|csv)\n(.*?)```", PAGE, re.DOTALL)


def checked(text):
    return check([("mine.toml", text.encode())])


def test_the_page_s_scenario_is_fought_to_an_end():
    summary = simulate(checked(SCENARIO).scenario, 1)
    assert (summary.finished, summary.no_contact) == (1, 0)


def test_the_page_s_changes_agree_in_toml_and_csv_and_reach_the_game():
    scenario = SCENARIO.replace('class = "Perry"', 'class = "Adelaide"')
    apart = check([("ships.csv", SHEET.encode()), ("mine.toml", scenario.encode("utf-16"))])
    within = checked(scenario + re.sub(r"(?m)^\[", "[data.", CHANGES))
    assert apart.tables["ships"] == within.tables["ships"]
    assert "Adelaide" in within.deployment.unit("Gannet").description


def line_of(name):
    return SCENARIO[: SCENARIO.index(f'"{name}"')].count("\n") + 1


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("title =", "titel =", "line 2: titel: is not a known field. Did you mean title?"),
        ("harpoon/", "harpon/", "Did you mean harpoon?"),
        (
            '"SH-60B", base',
            '"SH-60B", bace',
            f"line {line_of('SH-60B')}: .*units.2.bace: .* Did you mean base?",
        ),
        ('"Perry"', '"Pery"', f"line {line_of('Perry')}: .*Perry"),
        ("[23.7, 34.0]", "[24.9, 35.2]", "Gannet"),
        ("Talon: station", "Talon: staton", "Did you mean station?"),
        ("longest_turn_s = 3600", "longest_turn_s = 9999999", "line 9: .* at most 2,000 steps"),
    ],
)
def test_a_mistake_is_named_with_its_place(old, new, cause):
    with pytest.raises(Refusal, match=f"mine.toml.*{cause}"):
        checked(SCENARIO.replace(old, new))


VALUES = list(re.finditer(r'(?<== )(-?[\d.]+(?=[ ,\n])|"[^"]*"|\[[^\[\]{]*\])', SCENARIO))
ODD = [
    "0",
    "-1",
    "1e300",
    "99999999999999999999",
    "nan",
    '""',
    '"x"',
    "[]",
    "{}",
    "true",
    "[0, 95]",
]


@pytest.mark.slow
@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(VALUES), st.sampled_from(ODD))
def test_any_one_odd_value_is_played_or_refused(place, value):
    try:
        assert checked(SCENARIO[: place.start()] + value + SCENARIO[place.end() :]).deployment.units
    except Refusal as refusal:
        assert "mine.toml" in str(refusal)


@pytest.mark.slow
@pytest.mark.parametrize("ruleset_id", registry.rulesets())
def test_a_copy_of_a_built_in_scenario_passes(ruleset_id):
    original = registry.scenarios(ruleset_id)[0]
    assert checked(registry.source_of(original.id)).scenario == original


@pytest.mark.slow
def test_check_and_new_on_the_command_line(flagplot, tmp_path):  # noqa: F811
    (tmp_path / "mine.toml").write_text(SCENARIO)
    (tmp_path / "ships.csv").write_text(SHEET)
    assert "Raiders: 2 units" in flagplot("check mine.toml")
    assert (tmp_path / "mine-set-up.png").read_bytes().startswith(b"\x89PNG")
    assert "Perry: speed_kt" in flagplot("check ships.csv")
    flagplot("new mine.toml --name own --data ships.csv")
    flagplot("new mine.toml --name plain")
    assert "30 kt" in flagplot("orders own blue -", typed=b"Gannet: speed 30")
    assert "29" in flagplot("orders plain blue -", status=1, typed=b"Gannet: speed 30")
    assert "not an optional rule" in flagplot("new mine.toml --name x --options ?", status=1)


async def test_an_upload_is_drawn_for_its_author_and_announced_to_the_rest():
    scenario = SCENARIO.replace("Night Run", "@everyone **Run**")
    async with Club() as club:
        ann = club.person("Ann")
        files = {"file": ("mine.toml", scenario.encode()), "data": ("s.csv", SHEET.encode())}
        opened = (await ann.slash("game new", club.lounge, side="blue", **files)).message
        assert "Adelaide: new, like Perry" in opened.content
        assert [file.name for file in opened.files] == ["set-up.png"]
        (status,) = club.lounge.messages
        assert "uploaded the scenario" in status.content
        assert [one.alt.partition(",")[0] for one in status.files] == ["Plot. Public chart"]
        assert "**Run**" not in status.content
        bad = (await ann.slash("check", club.lounge, file=("m.toml", b"id = 3"))).message
        assert "line 1" in bad.content


def test_a_mail_game_keeps_its_scenario_file_s_data(flagplot, tmp_path, monkeypatch):  # noqa: F811
    for name in ("ADDRESS", "PASSWORD", "IMAP", "SMTP"):
        monkeypatch.setenv(
            f"FLAGPLOT_MAIL_{name}", "bot@example.org" if name == "ADDRESS" else "localhost"
        )
    (tmp_path / "mine.toml").write_text(SCENARIO + "[data.ships.Perry]\nspeed_kt = 30\n")
    flagplot("mail-game mine.toml blue=ann@example.org --name post")
    with open_referee() as referee, referee.backend.read_game(1) as table:
        setup = table.history.match.setup
    assert (setup.tables["ships"]["Perry"]["speed_kt"], setup.uploads) == (30, ["scenario", "data"])


@pytest.mark.slow
def test_a_demo_keeps_its_scenario_file_s_data(flagplot, tmp_path):  # noqa: F811
    short = re.sub(r"limit_s = \d+", "limit_s = 360", SCENARIO)
    (tmp_path / "mine.toml").write_text(short + "[data.ships.Perry]\nspeed_kt = 30\n")
    flagplot("demo --scenario mine.toml --out shown")
    setup = read_archive((tmp_path / "shown/game.json").read_bytes(), "game.json").setup
    assert setup.tables["ships"]["Perry"]["speed_kt"] == 30


@pytest.mark.slow
def test_every_answer_to_a_file_that_is_not_unicode_says_how_it_was_read(flagplot):  # noqa: F811
    sheet = ("s.csv", "name,like\nLütjens,Perry".encode("cp1252"))
    orders = ("o.txt", "signal red: Сдавайтесь".encode("cp1251"))

    async def check_on_discord():
        async with Club() as club:
            return (await club.person("Ann").slash("check", club.lounge, file=sheet)).message

    assert "Windows-1252, which gives “Lütjens”" in asyncio.run(check_on_discord()).content
    shown = "Windows-1251, which gives “Сдавайтесь”"
    with closing(RefereeClub("sqlite:///other.db")) as club:
        ann, _ = club.game()
        assert shown in ann.do(Orders.submit, "", [File(*orders)]).text
        assert shown not in ann.heard
        ann.write("", files=(File(*orders),))
        assert shown in ann.heard
    Path(sheet[0]).write_bytes(sheet[1])
    assert "“Lütjens”. If that is wrong" in flagplot("new harpoon/tutorial --name g --data s.csv")
    assert shown in flagplot("orders g blue -", typed=orders[1])


def test_too_many_units_are_refused_by_the_stated_limit():
    many = "".join(f'{{name="B{n}",class="Osa II",count=100,at=[25,34]}},' for n in range(21))
    with pytest.raises(Refusal, match="at most 500 units"):
        checked(SCENARIO.replace("units = [", f"units = [{many}", 1))
