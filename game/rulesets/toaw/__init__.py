"""The naval model of The Operational Art of War IV: fleets and air groups on a hex map."""

from pathlib import Path

from game.core.ruleset import Ruleset
from game.core.tactics.discretion import WeaponsStates
from game.rulesets.toaw.book import FLAG_WORDS
from game.rulesets.toaw.calculators import CALCULATORS
from game.rulesets.toaw.campaign import ToawCampaign
from game.rulesets.toaw.cards import cards
from game.rulesets.toaw.engine import ToawEngine
from game.rulesets.toaw.engine.roster import ToawRoster
from game.rulesets.toaw.speech import DIALECT
from game.rulesets.toaw.staff import ToawStaff
from game.rulesets.toaw.verbs import VERBS

RULESET = Ruleset(
    id="toaw",
    version=3,
    folder=Path(__file__).parent,
    engine=ToawEngine,
    staff=ToawStaff,
    weapons=WeaponsStates(
        states=("cease", "engage"),
        holds=("cease",),
        attacks=("engage", "bombard", "strike", "raid"),
        release="engage nearest",
    ),
    roster=ToawRoster,
    verbs=VERBS,
    dialect=DIALECT,
    contact_words=lambda tables: [*FLAG_WORDS.values(), "transport", "battery"],
    calculators=CALCULATORS,
    cards=cards,
    campaign=ToawCampaign,
)
