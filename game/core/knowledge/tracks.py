"""A viewpoint's track file: observations go in, numbered contacts come out."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass

from game.core.common.model import Model, added
from game.core.knowledge.contacts import Contact, Domain, Identity, Sighting
from game.core.knowledge.events import Workings

TRAIL_POINTS = 24
TRAIL_GAP_S = 120


@dataclass(frozen=True)
class Observation:
    """A sighting, with the secret threads that tie it to a track."""

    by: str
    """The observing unit's id; or a side, to tell all its viewpoints."""
    link: str
    """The evidence. Observations with the same link share a track number."""
    sighting: Sighting
    subject: str = ""
    """The id of what was really seen; empty for a false contact."""
    also: tuple[str, ...] = ()
    """Other links that this observation shows to be the same thing. Their tracks fuse."""
    hold_s: int = 0
    """How long the track stays held without more. With 0 it must be observed every step."""
    relink_s: int = 1800
    """For how much longer the link finds the old number. After that it starts a new track."""
    quiet: bool = False
    """Gaining and losing it are not events."""
    rule: str = ""
    workings: Workings | None = None

    @property
    def links(self) -> tuple[str, ...]:
        return (self.link, *self.also)

    @property
    def visible_order(self) -> tuple[object, ...]:
        """Numbers are given out in this order, so that they say nothing of the hidden one."""
        seen = self.sighting
        bearings = [line.bearing_deg for line in seen.bearings]
        place = (seen.point is None, seen.point or (0.0, 0.0), bearings)
        return (seen.time_s, *place, seen.observer, seen.sensor, seen.description)


class Tie(Model):
    """The secret half of a track."""

    links: list[str] = []
    subject: str = ""
    held_until_s: int = 0
    fix_until_s: int = -1
    linked_until_s: int = 0
    trail_s: int | None = None
    quiet: bool = False


class TrackFile(Model):
    contacts: list[Contact] = []
    ties: dict[str, Tie] = {}
    next_number: int = 1
    renumbered: dict[str, str] = {}
    """Tracks that were merged away, and the number that each goes by now."""
    groups: dict[str, list[str]] = added({})
    """The tracks of each raid or group, by its name."""
    groups_named: int = added(0)

    def contact(self, track: str) -> Contact | None:
        track = self.renumbered.get(track, track)
        if track not in self.ties:
            return None
        place = self._place(track)
        return next((one for one in self.contacts[place : place + 1] if one.track == track), None)

    def drop(self, contact: Contact) -> None:
        del self.contacts[self._place(contact.track)], self.ties[contact.track]

    def _place(self, track: str) -> int:
        """Numbers only rise, so the list is always in their order."""
        return bisect_left(self.contacts, int(track[1:]), key=lambda one: int(one.track[1:]))

    def linked(self, observation: Observation, candidates: Iterable[str]) -> list[Contact]:
        """Those of these tracks that its evidence belongs to, oldest first."""
        links, now_s = observation.links, observation.sighting.time_s
        found = {one.track: one for track in candidates if (one := self.contact(track))}
        return [
            contact
            for contact in sorted(found.values(), key=lambda one: int(one.track[1:]))
            if any(link in self.ties[contact.track].links for link in links)
            and (contact.held or now_s <= self.ties[contact.track].linked_until_s)
        ]

    def open(self, sighting: Sighting) -> Contact:
        contact = Contact(track=f"T{self.next_number}", first_s=sighting.time_s, last=sighting)
        self.next_number += 1
        self.contacts.append(contact)
        self.ties[contact.track] = Tie()
        return contact

    def update(self, contact: Contact, observation: Observation) -> None:
        tie, seen = self.ties[contact.track], observation.sighting
        if contact.last is not seen:
            _absorb(contact, seen, fix_is_current=seen.time_s <= tie.fix_until_s)
        tie.quiet = observation.quiet and (tie.quiet or not tie.links)
        tie.links += [link for link in dict.fromkeys(observation.links) if link not in tie.links]
        tie.subject = observation.subject
        until_s = seen.time_s + observation.hold_s
        tie.held_until_s = max(tie.held_until_s, until_s)
        tie.linked_until_s = max(tie.linked_until_s, until_s + observation.relink_s)
        contact.held = True
        if seen.point is not None:
            tie.fix_until_s = max(tie.fix_until_s, until_s)
            due = tie.trail_s is None or seen.time_s - tie.trail_s >= TRAIL_GAP_S
            if due and contact.trail[-1:] != [seen.point]:
                tie.trail_s = seen.time_s
                contact.trail.append(seen.point)
                if len(contact.trail) > TRAIL_POINTS:
                    # Thin the older half, so that the trail still reaches back to the start.
                    del contact.trail[1 : TRAIL_POINTS // 2 : 2]

    def retie(self, kept: str, gone: str, keep_links: bool = True) -> None:
        """The secret half of a merge."""
        tie, other = self.ties[kept], self.ties.pop(gone)
        newer = other.held_until_s > tie.held_until_s
        if keep_links:
            tie.links += [link for link in other.links if link not in tie.links]
        elif newer:
            tie.links = other.links
        if newer:
            tie.subject = other.subject
        tie.held_until_s = max(tie.held_until_s, other.held_until_s)
        tie.fix_until_s = max(tie.fix_until_s, other.fix_until_s)
        tie.linked_until_s = max(tie.linked_until_s, other.linked_until_s)
        self.renumbered = {
            old: kept if new == gone else new for old, new in self.renumbered.items()
        } | {gone: kept}


def merged(kept: Contact, gone: Contact) -> Contact:
    """One contact from two, under the first one's number."""
    older, newer = sorted((kept, gone), key=lambda contact: contact.last.time_s)
    both = older.model_copy(
        update={
            "track": kept.track,
            "name": kept.name or gone.name,
            "held": kept.held or gone.held,
            "first_s": min(kept.first_s, gone.first_s),
            "damage": older.damage.plus(newer.damage),
            "marked": kept.marked or gone.marked,
            "trail": list(newer.trail if older.held and newer.trail else older.trail + newer.trail),
        }
    )
    _absorb(both, newer.last, fix_is_current=newer.last.time_s == older.last.time_s)
    fixes = [fix for fix in (both.datum, newer.datum) if fix]
    if both.last.point is None and fixes:
        both.datum = max(fixes, key=lambda fix: fix.time_s)
    return both


def _absorb(contact: Contact, new: Sighting, fix_is_current: bool) -> None:
    """Keep the best position and the best description, whichever sensor gave each."""
    old = contact.last
    together = old.time_s == new.time_s
    if old.point is not None and new.point is None:
        place = old if fix_is_current else new
        contact.datum = None if fix_is_current else old
    elif old.point is not None:
        place = old if fix_is_current and old.radius < new.radius else new
        place = new if not together and old.sensor == new.sensor else place
    else:
        place = new
    if place.point is not None:
        contact.datum = None
    best = old if old.certainty > new.certainty else new
    changes: dict[str, object] = {
        "description": best.description or old.description,
        "certainty": best.certainty,
        "identified": best.identified,
        "words": best.words or old.words,
        "domain": next(
            (s.domain for s in (best, new, old) if s.domain != Domain.UNKNOWN), Domain.UNKNOWN
        ),
        "identity": new.identity if new.identity != Identity.UNKNOWN else old.identity,
        "destroyed": new.destroyed or (together and old.destroyed),
    }
    if together:
        changes["detail"] = place.detail or new.detail or old.detail
        if place.point is None:
            lines = [*old.credited_bearings, *new.credited_bearings]
            changes["bearings"] = list(dict.fromkeys(lines))
    contact.last = place.model_copy(update=changes)
