"""Settles which tracks a spoken target stands for, once it is known who obeys."""

import re
from itertools import compress

from game.core.common.text import squash
from game.core.errors import Refusal
from game.core.knowledge.contacts import WEAPONS, Contact, Identity
from game.core.orders.model import IT
from game.core.view import Unit, View


def only_hostile(view: View) -> str:
    """What "it" is where nothing names a track: the one enemy, or the one that is held."""
    live = [c for c in view.contacts if not c.last.destroyed and c.identity == Identity.HOSTILE]
    live = preferring([contact.last.domain not in WEAPONS for contact in live], live)
    live = preferring([contact.held for contact in live], live)
    return live[0].track if len(live) == 1 else IT


def nearest_to(unit: Unit, view: View, text: str) -> str:
    """With any `<T1 T2>`, which is whichever of them is nearest, settled for this unit.

    `<=T1 T2>` is the same, where their kind was said.
    """

    def nearest(found: re.Match[str]) -> str:
        here = unit.point or (view.unit(unit.parent) or unit).point
        if here is None:
            raise Refusal(f"{unit.name} is not on the map yet, so name the track.")
        contacts = filter(None, map(view.contact, found[1].split()))
        return min((view.space.distance(here, c.point), c.track) for c in contacts if c.point)[1]

    return re.sub(r"<=?([T\d ]+)>", nearest, text) if "<" in text else text


def tracks_of(view: View, target: str) -> list[str]:
    """Those of a group or a list. Anything else stands for itself."""
    for group in view.contact_groups:
        if squash(group.name) == squash(target):
            return [track for track in group.tracks if view.contact(track)]
    listed = re.fullmatch(r"T\d+((,| and|, and) T\d+)+", target, re.IGNORECASE)
    return re.findall(r"T\d+", target.upper()) if listed else [target]


def preferring(wanted: list[bool], contacts: list[Contact]) -> list[Contact]:
    """All of them, if none is wanted."""
    return list(compress(contacts, wanted)) or contacts
