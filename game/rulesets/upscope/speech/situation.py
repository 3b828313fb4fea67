"""What a view tells of the vessel that is spoken to."""

from game.core.knowledge.contacts import Domain
from game.core.orders.speech.dialect import (
    Intent,
)
from game.core.orders.speech.tracks import tracks_of
from game.rulesets.upscope import facts
from game.rulesets.upscope.book import open_book
from game.rulesets.upscope.formulas.theatre import Theatre
from game.rulesets.upscope.state import Vessel


def vessel_of(intent: Intent) -> Vessel:
    return facts.of_unit(intent.unit)


def theatre_of(intent: Intent) -> Theatre:
    return Theatre(open_book(intent.tables), facts.of_side(intent.view).scene)


def is_modern(intent: Intent) -> bool:
    return facts.of_side(intent.view).scene.modern


def is_boat(intent: Intent) -> bool:
    return intent.unit.domain == Domain.SUBMARINE


def nearest_of(intent: Intent, target: str) -> str:
    """Of several tracks, the one to steer by."""
    view, here = intent.view, intent.unit.point
    contacts = filter(None, map(view.contact, tracks_of(view, target)))
    ranges = [(view.space.distance(here, c.point), c.track) for c in contacts if here and c.point]
    return min(ranges)[1] if ranges else target


def facing_deg(intent: Intent) -> float:
    return (90 + 60 * vessel_of(intent).facing) % 360
