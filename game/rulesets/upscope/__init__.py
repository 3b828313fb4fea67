"""Up Scope!: submarine against escort on a hex map, 1915 to 1983."""

from pathlib import Path

from game.core.lookup.entries import Tables
from game.core.ruleset import Ruleset
from game.core.tactics.discretion import WeaponsStates
from game.rulesets.upscope.calculators import CALCULATORS
from game.rulesets.upscope.campaign import UpScopeCampaign
from game.rulesets.upscope.cards import cards
from game.rulesets.upscope.engine import UpScopeEngine
from game.rulesets.upscope.engine.roster import UpScopeRoster
from game.rulesets.upscope.speech import DIALECT
from game.rulesets.upscope.staff import UpScopeStaff
from game.rulesets.upscope.verbs import VERBS


def _contact_words(tables: Tables) -> list[str]:
    classes = [card for name in ("ships", "modern") for card in tables[name].values()]
    return [*dict.fromkeys(card["kind"] for card in classes), "torpedo"]


RULESET = Ruleset(
    id="upscope",
    version=4,
    folder=Path(__file__).parent,
    engine=UpScopeEngine,
    staff=UpScopeStaff,
    weapons=WeaponsStates(
        states=("check", "guns"),
        holds=("check",),
        attacks=("hunt", "attack", "ram", "pattern", "throw", "fire", "tubes", "bears"),
        release="guns free",
    ),
    roster=UpScopeRoster,
    verbs=VERBS,
    dialect=DIALECT,
    contact_words=_contact_words,
    calculators=CALCULATORS,
    cards=cards,
    campaign=UpScopeCampaign,
    options=(
        ("open-surface", "Ships and aircraft are always on the submarine's plot, as on the table."),
        ("broaching", "A boat that fires from periscope depth may break surface (7.27)."),
        ("reloading", "Torpedo tubes are reloaded, two at a time (7.28)."),
    ),
)
