"""What a side knows of a finished battle, and what is kept from it until the campaign ends."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from game.core.common.text import listing
from game.core.knowledge.contacts import WEAPONS, Domain, Identity, UnitState
from game.core.knowledge.events import EventKind
from game.core.match import TurnResult
from game.core.view import Outcome, View

SEALED = Outcome(summary="Its result is sealed until the campaign ends.", grades={})


@dataclass
class Claims:
    sunk: dict[str, str] = field(default_factory=dict)
    """Each track seen destroyed, and what it was taken for."""
    fired: dict[str, list[str]] = field(default_factory=dict)
    """The tracks at which each of the side's units fired."""

    def shared_by(self, unit: str) -> list[str]:
        tracks = self.fired.get(unit, [])
        return [what for key, what in self.sunk.items() if key.split()[0] in tracks]


def claims_in(views: Iterable[View]) -> Claims:
    """From all of one side's views of a battle, since a wreck does not stay on the plot."""
    claims = Claims()
    for view in views:
        for contact in view.contacts:
            seen = contact.last
            if kinds := contact.damage.sunk:
                claims.sunk.pop(contact.track, None)
                claims.sunk |= {f"{contact.track} {n}": kind for n, kind in enumerate(kinds)}
            elif (
                seen.destroyed
                and seen.domain not in WEAPONS
                and contact.identity != Identity.NEUTRAL
            ):
                claims.sunk[contact.track] = seen.description or f"unidentified {seen.domain}"
        for event in view.events:
            if event.kind == EventKind.FIRE and event.track:
                claims.fired.setdefault(event.unit, []).append(event.track)
    return claims


def seen_lost(results: Sequence[TurnResult]) -> dict[str, list[str]]:
    """By side, its lost units that an enemy saw destroyed, and could put a class to."""
    seen = {
        # A group's id is its first leader's and a count.
        known.tracks.ties[contact.track].subject.partition("#")[0]
        for result in results
        for known in result.state.posts.values()
        for contact in known.tracks.contacts
        if contact.last.destroyed
        and (contact.last.identified or contact.last.domain == Domain.LAND)
    }
    lost: dict[str, list[str]] = {}
    for unit in results[-1].truth.units:
        is_lost = unit.state == UnitState.LOST or unit.damage_pct >= 100
        if is_lost and unit.id in seen and not unit.phantom and unit.domain not in WEAPONS:
            lost.setdefault(unit.side, []).append(unit.name)
    return lost


def tally(claimed: Iterable[str]) -> str:
    return listing([f"{n} × {what}" if n > 1 else what for what, n in Counter(claimed).items()])


def sealed(result: TurnResult) -> TurnResult:
    """A battle's verdict names its losses, and even a grade can tell of an unseen sinking."""
    if result.state.outcome is None:
        return result
    hidden = {"outcome": SEALED}
    views = {viewpoint: view.model_copy(update=hidden) for viewpoint, view in result.views.items()}
    return result.model_copy(
        update={"views": views, "public": result.public.model_copy(update=hidden)}
    )
