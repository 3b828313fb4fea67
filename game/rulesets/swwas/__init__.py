"""Second World War at Sea: task forces, air search and four-hour turns, 1939 to 1945."""

from pathlib import Path

from game.core.ruleset import Ruleset
from game.core.tactics.discretion import WeaponsStates
from game.rulesets.swwas.book.ratings import KINDS
from game.rulesets.swwas.calculators import CALCULATORS
from game.rulesets.swwas.campaign import SwwasCampaign
from game.rulesets.swwas.cards import cards
from game.rulesets.swwas.engine import SwwasEngine
from game.rulesets.swwas.engine.roster import SwwasRoster
from game.rulesets.swwas.speech import DIALECT
from game.rulesets.swwas.staff import SwwasStaff
from game.rulesets.swwas.verbs import VERBS

RULESET = Ruleset(
    id="swwas",
    version=4,
    folder=Path(__file__).parent,
    engine=SwwasEngine,
    staff=SwwasStaff,
    weapons=WeaponsStates(
        states=("battle", "strikes"),
        attacks=("intercept", "strike", "bomb", "sweep"),
        release="strike at will, battle fight",
    ),
    roster=SwwasRoster,
    verbs=VERBS,
    dialect=DIALECT,
    contact_words=lambda tables: list(KINDS),
    options=(
        ("individual-weather", "Every force and base has weather of its own (3.3)."),
        ("radius-search", "A search finds everything within a rolled radius (7.5)."),
        ("tactical-weather", "The weather is rolled again during a battle (10.6)."),
        ("new-ships", "Ships shoot worse in their first six months (11.9)."),
        ("fixed-fires", "Each fire eats one kind of box (14.1)."),
    ),
    calculators=CALCULATORS,
    cards=cards,
    campaign=SwwasCampaign,
)
