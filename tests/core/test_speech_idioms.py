"""Everyday idioms and shapes of sentence. The lines are model-written."""

import pytest

from benchmarks import orders as benchmark
from tests.core.speaking import said

GULF = "harpoon/gulf-border+battle", "blue"
CONVOY = "harpoon/western-approaches+battle", "blue"
STRIKE = "harpoon/bushehr-strike+battle", "blue"
CARRIER = "sbg/carrier-action+battle", "blue"
CORAL = "toaw/coral-sea+battle", "blue"
GUDGEON = "upscope/gudgeon+battle", "submarine"

IDIOMS = [
    (GULF, "Cape Ann trundles over to Jubail", "Cape Ann: goto Jubail"),
    (GULF, "Halyburton slinks off south-east at 8 knots", "Halyburton: course 135, speed 8"),
    (GULF, "Halyburton, wind up to 26", "Halyburton: speed 26"),
    (GULF, "Halyburton creeps along at 5 knots", "Halyburton: speed 5"),
    (GULF, "Cape Ann, open the taps", "Cape Ann: speed full"),
    (GULF, "Halyburton, give T2 a shout on the radio", "Halyburton: warn T2"),
    (
        GULF,
        "Halyburton, the first hostile we see gets two Harpoons",
        "Halyburton: when hostile detected then fire 2 Harpoon",
    ),
    (
        GULF,
        "Halyburton: hostile inside 30 nm, radar on",
        "Halyburton: when hostile within 30 nm then radar on",
    ),
    (CONVOY, "Orion has a crack at T6", "Orion: attack T6"),
    (CONVOY, "set the Orion on T6", "Orion: attack T6"),
    (CONVOY, "Taylor, escort Nitro from two miles away", "Taylor: escort Nitro at 2 nm"),
    (STRIKE, "Hammer 2, give T2 a pasting", "Hammer 2: attack T2"),
    (CARRIER, "Arrow, lead Invincible by two miles", "Arrow: station 2 nm ahead of Invincible"),
    (CORAL, "Torpedo 2, hit their carriers at T2", "Torpedo 2: strike T2"),
    (CORAL, "ground Bombing 2", "Bombing 2: rest"),
    (CORAL, "Yorktown calls it a day at 30% damage", "Yorktown: retire at 30%"),
    (CORAL, "come dusk Yorktown stops", "Yorktown: at dusk hold"),
    (GUDGEON, "T2 gets three torpedoes", "Gudgeon: fire spread of 3 at T2"),
]


@pytest.mark.parametrize(("game", "line", "meant"), IDIOMS, ids=[row[1] for row in IDIOMS])
def test_an_idiom_is_read_as_meant(game, line, meant):
    row = {"scenario": game[0], "side": game[1]}
    got, wanted = benchmark.read(row, line), benchmark.read(row, meant)
    assert (got.refused, wanted.refused) == ([], [])
    assert said(got) == said(wanted) != []
