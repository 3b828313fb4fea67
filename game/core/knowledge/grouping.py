"""Sorts a viewpoint's contacts into raids and groups, whose names last from turn to turn."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from string import ascii_uppercase
from typing import TypeVar

from game.core.geo.sphere import Point
from game.core.knowledge.contacts import Contact, Domain, Identity
from game.core.knowledge.groups import ContactGroup
from game.core.knowledge.tracks import TrackFile

Distance = Callable[[Point, Point], float]
Item = TypeVar("Item")

# House values. Members of a group may stray twice as far before they leave it.
FEWEST_TO_FORM = 3
SPACING = {Domain.AIR: 2.0, Domain.MISSILE: 2.0, Domain.SURFACE: 1.0}
"""The widest gap between neighbours, as a multiple of that between ships in company."""
SAME_COURSE_DEG = 30
SAME_SPEED = 0.7
SAME_BEARING_DEG = 4
_NOUNS = {Domain.AIR: "raid", Domain.MISSILE: "salvo", Domain.SURFACE: "group"}


def regroup(file: TrackFile, distance: Distance, company: float) -> None:
    """`company` is the widest gap between ships that sail together, in the map's unit."""
    was_in = {
        contact.track: name
        for name, tracks in file.groups.items()
        for track in tracks
        if (contact := file.contact(track))
    }
    held = [
        contact
        for contact in file.contacts
        if contact.held and not contact.last.destroyed and contact.last.domain in SPACING
    ]

    def together(one: Contact, other: Contact) -> bool:
        slack = 2 if was_in.get(one.track, "") == was_in.get(other.track) else 1
        return _together(one, other, distance, company, slack)

    pole = next((contact.last.point for contact in held if contact.last.point), None)

    def keys(contact: Contact) -> list[Hashable]:
        """Neighbours were heard from one place, or are about as far from any one point."""
        last = contact.last
        found: list[Hashable] = [line.origin for line in last.bearings]
        if pole and last.point:
            ring = distance(pole, last.point) // (2 * company * SPACING[last.domain] + 1)
            found += [(last.domain, ring), (last.domain, ring + 1)]
        return found

    groups: dict[str, list[str]] = {}
    for cluster in sorted(clusters(held, together, keys), key=len, reverse=True):
        tracks = [contact.track for contact in cluster]
        before = Counter(was_in[track] for track in tracks if track in was_in)
        name = next((name for name, _ in before.most_common() if name not in groups), "")
        if not name and len(tracks) >= FEWEST_TO_FORM:
            name = f"{_noun(cluster[0])} {_letters(file.groups_named)}"
            file.groups_named += 1
        if name:
            groups[name] = tracks
    # Nothing shows that the lost and the dead have left.
    sorted_anew = {contact.track for contact in held}
    for track, name in was_in.items():
        if track not in sorted_anew:
            groups.setdefault(name, []).append(track)
    file.groups = {
        name: sorted(groups[name], key=lambda track: int(track[1:]))
        for name in dict.fromkeys([*file.groups, *groups])
        if len(groups.get(name, ())) > 1
    }


def contact_groups(file: TrackFile) -> list[ContactGroup]:
    found = []
    for name, tracks in file.groups.items():
        members = list({c.track: c for track in tracks if (c := file.contact(track))}.values())
        live = [contact for contact in members if not contact.last.destroyed]
        if len(live) > 1:
            kinds = Counter(contact.last.description or "unknown" for contact in live)
            group = ContactGroup(
                name=name,
                domain=live[0].last.domain,
                tracks=[contact.track for contact in live],
                destroyed=[contact.track for contact in members if contact.last.destroyed],
                make_up=dict(kinds.most_common()),
            )
            found.append(group)
    return found


def clusters(
    items: Sequence[Item],
    together: Callable[[Item, Item], bool],
    keys: Callable[[Item], Sequence[Hashable]] = lambda item: [None],
) -> list[list[Item]]:
    """Chains of neighbours, each led by its earliest item. Only those with a key in common are
    compared, which spares a large battle from trying every pair."""
    keyed = [keys(item) for item in items]
    sharing: dict[Hashable, set[int]] = {}
    for number, own in enumerate(keyed):
        for key in own:
            sharing.setdefault(key, set()).add(number)
    found, left = [], set(range(len(items)))
    for first in range(len(items)):
        if first not in left:
            continue
        cluster = [first]
        left.remove(first)
        for member in cluster:
            near = sorted({one for key in keyed[member] for one in sharing[key] & left})
            joining = [one for one in near if together(items[member], items[one])]
            cluster += joining
            left.difference_update(joining)
        found.append([items[number] for number in cluster])
    return found


def degrees_apart(one_deg: float, other_deg: float) -> float:
    return abs((one_deg - other_deg + 180) % 360 - 180)


def _together(one: Contact, other: Contact, distance: Distance, company: float, slack: int) -> bool:
    a, b = one.last, other.last
    if a.domain != b.domain or _camp(one) != _camp(other):
        return False
    gap = company * SPACING[a.domain] * slack
    if (
        a.point is None
        or b.point is None
        or (a.domain != Domain.SURFACE and max(a.radius, b.radius) > gap)
    ):
        # Ships on one bearing may be far apart for hours; aircraft on one are a raid.
        return a.domain != Domain.SURFACE and any(
            line.origin == twin.origin
            and degrees_apart(line.bearing_deg, twin.bearing_deg) <= SAME_BEARING_DEG * slack
            for line in a.bearings
            for twin in b.bearings
        )
    courses = [seen.course_deg for seen in (a, b) if seen.course_deg is not None]
    if len(courses) == 2 and degrees_apart(*courses) > SAME_COURSE_DEG * slack:
        return False
    speeds = [seen.speed_kt for seen in (a, b) if seen.speed_kt is not None]
    if speeds and min(speeds) < max(speeds) * SAME_SPEED / slack:
        return False
    return distance(a.point, b.point) <= gap


def _camp(contact: Contact) -> str:
    return "hostile" if contact.identity == Identity.UNKNOWN else contact.identity


def _noun(contact: Contact) -> str:
    return _NOUNS[contact.last.domain] if _camp(contact) == "hostile" else "group"


def _letters(number: int) -> str:
    """A to Z, then AA. Without I, O and T, which read as a digit or a track."""
    letters = [letter for letter in ascii_uppercase if letter not in "IOT"]
    rounds, place = divmod(number, len(letters))
    return (_letters(rounds - 1) if rounds else "") + letters[place]
