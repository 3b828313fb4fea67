"""Small toy battles, set up in a line."""

from tests.playing import Table

SIDES = {side: {"name": side.title()} for side in ("blue", "red")}


def duel(blue=((5, 5),), red=((30, 30),), **how):
    names = {"blue": ["Ajax", "Leander"], "red": ["Boyky", "Bodry"]}
    boats = [
        {"side": side, "name": name, "kind": "sloop", "cell": list(cell)}
        for side, cells in (("blue", blue), ("red", red))
        for name, cell in zip(names[side], cells, strict=False)
    ]
    return Table(**{"sides": SIDES, "setup": {"boats": boats}, "fixed_turn_s": 600} | how)


def hex_of(table, name="Ajax"):
    unit = next(unit for unit in table.result.truth.units if unit.name == name)
    return table.match.space.describe(unit.point).removeprefix("hex ")


def shells(table, viewpoint="blue"):
    return table.view(viewpoint).unit("Ajax").stores["Shell"]
