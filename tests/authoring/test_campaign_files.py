"""A campaign has the data sections and the limits of a scenario."""

import re
from pathlib import Path

import pytest

from game.core import registry
from game.core.authoring.checking import check
from game.core.common import limits
from game.core.errors import Refusal
from tests.authoring.workbooks import xlsx
from tests.cli.test_commands import flagplot  # noqa: F401
from tests.discord_app.club import Club

DOCS = Path(__file__).parents[2] / "docs"
CAMPAIGN = re.findall(r"```toml\n(.*?)```", (DOCS / "campaigns.md").read_text("utf-8"), re.S)[0]
OWN_CLASS = CAMPAIGN.replace('"Perry"', '"Adelaide"')
DATA = 'ships.Adelaide]\nlike = "Perry"\nspeed_kt = 31\n'


@pytest.mark.slow
@pytest.mark.parametrize("heading", ["[data.", "[scenario.data."])
def test_a_campaign_has_classes_of_its_own(flagplot, tmp_path, heading):  # noqa: F811
    (tmp_path / "c.toml").write_text(OWN_CLASS + heading + DATA, "utf-8")
    assert "Adelaide: new, like Perry; speed_kt" in flagplot("campaign new c.toml --name c")
    assert "Adelaide" in flagplot("campaign status c blue")
    game = re.search(r"(.+) has begun", flagplot("campaign next c"))[1]
    assert "31 kt" in flagplot(f"orders '{game}' blue -", typed=b"Thach: speed 31")


@pytest.mark.slow
def test_each_kind_of_file_is_sent_to_its_own_command(flagplot, tmp_path):  # noqa: F811
    (tmp_path / "c.toml").write_text(CAMPAIGN, "utf-8")
    (tmp_path / "s.toml").write_text(registry.source_of("harpoon/tutorial"), "utf-8")
    assert "can be played: out, return" in flagplot("check c.toml")
    assert "flagplot campaign new" in flagplot("new c.toml --name c", 1)
    assert "is a scenario" in flagplot("campaign new s.toml --name c", 1)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (r"fixed_turn_s = \d+", "fixed_turn_s = 900000000", "at most 2,000 steps"),
        (r"limit_s = \d+", "limit_s = 900000000", "at most 366 days"),
        ("1996-05-17", "9999-12-31", "battle return: start .* year 9000"),
        (r"\Z", '[data.ships.Perry]\nmounts=[{weapon="76mm",directors=1e8}]', "at most 1,000"),
        (r"\Z", "[battles.scenario.data.ships.Perry]", "all battles share one set of tables"),
    ],
)
def test_a_campaign_past_a_limit_is_refused_with_the_line(old, new, cause):
    with pytest.raises(Refusal, match=rf"c.toml, line \d+.*{cause}"):
        check([("c.toml", re.sub(old, new, CAMPAIGN, count=1).encode())])


def test_the_page_states_every_limit():
    stated = (DOCS / "authoring.md").read_text("utf-8").partition("## Limits")[2]
    for name, most in vars(limits).items():
        if name.isupper():
            size = f"{most // 10**6} MB" if most >= 10**6 else f"{most // 1000} kB"
            wanted = size if "BYTES" in name else str(most) if "YEAR" in name else f"{most:,}"
            assert re.search(rf"(?<![\d,]){wanted}(?!,?\d)", stated), name


@pytest.mark.slow
async def test_a_campaign_and_its_sheet_open_on_discord():
    files = {"file": ("c.toml", OWN_CLASS.encode())}
    files["data"] = ("s.xlsx", xlsx(ships=[["name", "like"], ["Adelaide", "Perry"]]))
    async with Club() as club:
        ann = club.person("Ann")
        opened = await ann.slash("campaign new", club.lounge, side="blue", **files)
        assert "Adelaide: new, like Perry" in opened.message.content
