"""Harpoon 4: modern naval war above, on and under the sea."""

from pathlib import Path

from game.core.lookup.entries import Tables
from game.core.ruleset import Ruleset
from game.core.tactics.discretion import WeaponsStates
from game.rulesets.harpoon.book import open_book
from game.rulesets.harpoon.book.catalogue import SIZES
from game.rulesets.harpoon.calculators import CALCULATORS
from game.rulesets.harpoon.campaign import HarpoonCampaign
from game.rulesets.harpoon.cards import cards
from game.rulesets.harpoon.engine import HarpoonEngine
from game.rulesets.harpoon.engine.roster import HarpoonRoster
from game.rulesets.harpoon.speech import DIALECT
from game.rulesets.harpoon.staff import HarpoonStaff
from game.rulesets.harpoon.verbs import VERBS

OPTIONS = (
    ("wind-over-deck", "A ship must steam into the wind to fly her aircraft (3.1.3)."),
    ("automatic-detection", "Three radars in reach find a contact without a roll (4.2.2.4)."),
    ("towed-arrays", "A towed array cannot tell port from starboard until a turn (4.4.2.4)."),
    ("misidentification", "One sonar classification in 100 names the wrong class (4.4.8)."),
    ("sonar-operators", "Each side's sonar operators have a grade of skill (4.4.10)."),
    ("visibility-variation", "Sighting range varies from turn to turn (4.5.6)."),
    ("missile-failures", "One air-to-air missile in five fails to ignite (6.3.3.2.2)."),
    ("dogfight-advantage", "Starting behind or much faster helps in a dogfight (6.3.3.3.4-5)."),
    ("deck-strafing", "A strafer can aim at the aircraft on a carrier's deck (6.3.4.3)."),
    ("target-aspect", "Strafing and rockets do better along a ship's length (6.3.4.4)."),
    ("torpedo-spread", "A straight-running salvo widens as it runs (6.5.2.1)."),
    ("pilot-experience", "Each side's pilots have a grade of skill (6.3.7)."),
    ("nuclear-release", "Nuclear depth bombs may be used (4.4.5.1.6, 6.4.3.2)."),
    ("missile-fuel", "A missile with fuel left may start a fire (7.3.2.5.1)."),
    ("firefighting-help", "Ships alongside help to fight a fire (7.3.2.5.2)."),
    ("mount-location", "A ship that loses one of two like mounts loses its arc (7.3.2.13.1)."),
    ("breakdowns", "Some equipment is out of action from the start (7.5)."),
    ("aircraft-maintenance", "Aircraft need servicing and repairs between missions (8.01, 8.3.2)."),
)


def contact_words(tables: Tables) -> list[str]:
    classes = [one for one in open_book(tables).classes.values() if not one.decoy]
    roles = [one.role.lower() for one in classes]
    return list(
        dict.fromkeys(
            ["warship", "merchant", *SIZES, *roles, *(one.name.lower() for one in classes)]
        )
    )


RULESET = Ruleset(
    id="harpoon",
    version=3,
    folder=Path(__file__).parent,
    engine=HarpoonEngine,
    staff=HarpoonStaff,
    weapons=WeaponsStates(
        states=("weapons",),
        attacks=("attack", "fire", "snapshot", "strike", "hunt", "ram"),
        release="weapons free",
    ),
    roster=HarpoonRoster,
    verbs=VERBS,
    dialect=DIALECT,
    contact_words=contact_words,
    options=OPTIONS,
    calculators=CALCULATORS,
    cards=cards,
    campaign=HarpoonCampaign,
)
