"""Several tracks as one target: a raid by its name, `T4 to T13`, or a list."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from game.core.common.text import listing
from game.core.knowledge.contacts import Contact, Identity
from game.core.orders.model import Position, Value
from game.core.orders.scan import Found, Scan
from game.core.tactics.standing import KINDS, rank

_THROUGH = ("to", "through", "thru")


@dataclass(frozen=True)
class Targets:
    tracks: list[str]
    said: str
    group: str = ""
    first: tuple[str, ...] = ()
    """Kinds of target to take before the rest."""

    def slots(self, scan: Scan, name: str, kind: str) -> dict[str, tuple[Value, str]]:
        """What a track or position slot is filled with. The staff checks the first target."""
        value: Value = self.position(scan) if kind == "position" else self._lead(scan).track
        more: dict[str, Value] = {"targets": self.tracks, "group": self.group}
        more["first"] = list(self.first)
        return {name: (value, self.said)} | {key: (one, "") for key, one in more.items() if one}

    def position(self, scan: Scan) -> Position:
        lead = self._lead(scan)
        return Position(label=self.said, point=lead.point, track=lead.track)

    def _lead(self, scan: Scan) -> Contact:
        view, here = scan.view, scan.unit.point if scan.unit else None
        taken = Counter(t for s in view.desk.standing for c in s.order.commands for t in c.tracks)

        def merit(contact: Contact) -> tuple[bool, int, int, float]:
            away = view.space.distance(here, contact.point) if here and contact.point else 1e9
            return not contact.held, rank(list(self.first), contact), taken[contact.track], away

        return min(
            (contact for contact in view.contacts if contact.track in self.tracks), key=merit
        )


def read_targets(scan: Scan, at: int, lists: bool) -> Iterator[tuple[int, Targets]]:
    """Longest first. `lists` allows `T1, T3 and T7`."""
    for end, targets in (*named_group(scan, at), *_numbered(scan, at, lists)):
        for stop, kinds, said in kinds_of_target(scan, scan.skip(end, ",")):
            if scan.text(stop) == "first":
                said = f"{targets.said}, {said} first"
                yield stop + 1, replace(targets, said=said, first=tuple(kinds))
        yield end, targets


def named_group(scan: Scan, at: int) -> Iterator[tuple[int, Targets]]:
    view = scan.view
    groups = {group.name: group for group in view.contact_groups}
    for end, group, name in scan.names(at, groups, "", exact=True) if groups else ():
        if tracks := [track for track in group.tracks if view.contact(track)]:
            yield end, Targets(tracks, name, name)
    unknown = scan.text(at) in ("raid", "salvo") and len(scan.text(at + 1)) == 1
    if unknown and scan.kind(at + 1) == "word" and not scan.phrase(at, groups):
        hint = f"Your plot shows {listing(list(groups))}." if groups else "Your plot shows none."
        scan.refuse(at + 2, f"You have no {scan.typed(at, at + 2)}. {hint}")


def kinds_of_target(scan: Scan, at: int) -> Found[list[str]]:
    """`bombers`, `carriers then cruisers`, or a class that is on the plot. Longest first."""
    seen = (word for contact in scan.view.contacts for word in contact.last.words)
    known = {spelling: kind for kind in (*KINDS, *seen) for spelling in (kind, f"{kind}s")}
    readings: list[tuple[int, list[str]]] = []
    what = "a kind of target, such as bombers or carriers"
    while found := next(scan.names(scan.skip(at, "the", "enemy"), known, what, exact=True), None):
        end, _, spelling = found
        readings.append((end, [*(readings[-1][1] if readings else ()), spelling]))
        at = scan.skip(end, ",", "then", "and", "before")
    for end, kinds in reversed(readings):
        yield end, kinds, " then ".join(kinds)


def _numbered(scan: Scan, at: int, lists: bool) -> Iterator[tuple[int, Targets]]:
    numbers: list[int] = []
    parts: list[str] = []
    readings = []
    while (low := _number(scan, at)) is not None:
        end, high = at + 2, low
        dashed = scan.gap(end).strip() in ("-", "–")
        after = end + (scan.text(end) in _THROUGH)
        if (dashed or after > end) and (last := _number(scan, after)) is not None:
            end, high = after + 2, last
        elif dashed and scan.text(end).isdecimal():
            end, high = end + 1, int(scan.text(end))
        if high < low:
            scan.refuse(end, f"Give the lower number first: T{high} to T{low}.")
            break
        on_plot = [n for c in scan.view.contacts if low <= (n := int(c.track[1:])) <= high]
        if not on_plot:
            if high > low:
                scan.refuse(end, f"You have no tracks from T{low} to T{high}.")
            break
        numbers += on_plot if high == low else _fair_game(scan, on_plot)
        parts.append(f"T{low}" if high == low else f"T{low} to T{high}")
        if numbers and (high > low or len(parts) > 1):
            tracks = [f"T{number}" for number in dict.fromkeys(numbers)]
            readings.append((end, Targets(tracks, listing(parts))))
        elif high > low:
            scan.refuse(end, f"Nothing from T{low} to T{high} is left to act against.")
        at = scan.skip(end, ",", "and")
        if not lists or at == end:
            break
    yield from reversed(readings)


def _number(scan: Scan, at: int) -> int | None:
    numbered = scan.text(at) == "t" and scan.text(at + 1).isdecimal()
    return int(scan.text(at + 1)) if numbered else None


def _fair_game(scan: Scan, numbers: list[int]) -> list[int]:
    """A range passes over the dead, and over friends and neutrals that happen to fall in it."""
    contacts = ((number, scan.view.contact(f"T{number}")) for number in numbers)
    return [
        number
        for number, contact in contacts
        if contact
        and not contact.last.destroyed
        and contact.identity in (Identity.HOSTILE, Identity.UNKNOWN)
    ]
