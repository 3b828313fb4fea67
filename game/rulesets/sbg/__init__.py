"""Surface Battle Group v3.0, by Thomas Dziegielewski: modern naval battles in five-minute turns."""

from pathlib import Path

from game.core.lookup.entries import Tables
from game.core.ruleset import Ruleset
from game.core.tactics.discretion import WeaponsStates
from game.rulesets.sbg.book import open_book
from game.rulesets.sbg.calculators import CALCULATORS
from game.rulesets.sbg.campaign import SbgCampaign
from game.rulesets.sbg.cards import cards
from game.rulesets.sbg.engine import BULK_DEFENCE, SbgEngine
from game.rulesets.sbg.engine.roster import SbgRoster
from game.rulesets.sbg.engine.sightings import STATE_WORDS
from game.rulesets.sbg.speech import DIALECT
from game.rulesets.sbg.staff import SbgStaff
from game.rulesets.sbg.verbs import VERBS


def _contact_words(tables: Tables) -> list[str]:
    roles = {form.role.lower() for form in open_book(tables).forms.values()}
    return [*sorted(roles - {"submarine"}), *STATE_WORDS]


RULESET = Ruleset(
    id="sbg",
    version=3,
    folder=Path(__file__).parent,
    engine=SbgEngine,
    staff=SbgStaff,
    weapons=WeaponsStates(
        states=("hold", "engage", "automatic"),
        holds=("hold",),
        attacks=("engage", "attack", "fire", "ram"),
        release="engage",
    ),
    roster=SbgRoster,
    verbs=VERBS,
    dialect=DIALECT,
    contact_words=_contact_words,
    options=((BULK_DEFENCE, "Resolve each ship's defensive fire with one 2D6 roll (rule 4.6)."),),
    calculators=CALCULATORS,
    cards=cards,
    campaign=SbgCampaign,
)
