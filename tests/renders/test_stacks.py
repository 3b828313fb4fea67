from game.core.geo.grid import Grid
from game.core.geo.spaces import ZoneMap
from renders.plot.scene import scene_of
from tests.renders.samples import unit, view_of

SPACE = ZoneMap(grid=Grid(columns=20, rows=20), centre=(-30, 50), unit_nm=36)


def test_ships_sailing_together_in_a_zone_share_one_symbol():
    here, steaming = SPACE.point((5, 5)), {"course_deg": 90, "speed_kt": 20}
    units = [
        unit("Hood", here, damage_pct=10, **steaming),
        unit("Norfolk", here, **steaming),
        unit("Suffolk", here, **steaming),
        unit("Electra", here, course_deg=180, speed_kt=20),
        unit("Echo", here, state="lost", **steaming),
    ]
    symbols = scene_of(view_of(SPACE, units=units)).symbols
    assert [symbol.name for symbol in symbols] == ["Hood +2", "Electra", "Echo"]
    assert symbols[0].detail == "090° 20 kt"
