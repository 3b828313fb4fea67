"""What happened, with like events folded into one line.

Events are alike by their fields: kind, unit, track and figures. Their English is never parsed.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from math import log2
from typing import Literal

from game.core.common.text import counted, stocked, without_figures
from game.core.knowledge.contacts import WEAPONS, Domain
from game.core.knowledge.events import Event, EventKind
from game.core.view import PUBLIC, TRUTH, View
from renders.report.model import Item
from renders.report.names import runs, say_units, tallied
from renders.wording import contact_kind, gist, heads

_BY_WEIGHT: tuple[EventKind, ...] = (
    EventKind.DAMAGE,
    EventKind.SIGNAL,
    EventKind.RESULT,
    EventKind.ATTACK,
    EventKind.REFUSED,
    EventKind.FIRE,
    EventKind.CONTACT,
    EventKind.IDENTIFIED,
    EventKind.TASK,
    EventKind.REGAINED,
    EventKind.LOST,
    EventKind.CONDITION,
    EventKind.NOTE,
)
_ALARMS: tuple[EventKind, ...] = (EventKind.DAMAGE, EventKind.ATTACK)
_TRACKING: tuple[EventKind, ...] = (
    EventKind.CONTACT,
    EventKind.REGAINED,
    EventKind.IDENTIFIED,
    EventKind.LOST,
)
_BEFORE: dict[EventKind, Literal["unknown", "held", "lost"]] = {
    EventKind.CONTACT: "unknown",
    EventKind.LOST: "held",
    EventKind.REGAINED: "lost",
}
_FITFUL = ("fitful", "")
_FLYING = (Domain.AIR, Domain.MISSILE)
_MOST_TOLD_SINGLY = 3
"""More tracks of one domain than this, with the same news, share a line."""


@dataclass(frozen=True)
class _Fold:
    numbers: list[int]
    events: list[Event]

    @property
    def units(self) -> list[str]:
        return list(dict.fromkeys(event.unit for event in self.events if event.unit))

    @property
    def tracks(self) -> list[str]:
        return list(dict.fromkeys(event.track for event in self.events if event.track))


def event_items(view: View, folded: bool) -> list[Item]:
    if folded:
        # An order that failed is told under "To decide".
        asked = view.picture.failures and not view.over
        folds = [fold for fold in _folds(view) if not (asked and fold.events[0].failed)]
    else:
        folds = [_Fold([number], [event]) for number, event in enumerate(view.events, 1)]
    items = [_item(view, fold, folded) for fold in folds]
    order = sorted(range(len(items)), key=lambda n: (items[n].rank, -n))
    ranks = {n: place * 0.7 for place, n in enumerate(order)}
    return [replace(item, rank=ranks[n]) for n, item in enumerate(items)]


def folded_with(view: View, number: int) -> list[int]:
    """The numbers of the other events on that one's line."""
    numbers = next((fold.numbers for fold in _folds(view) if number in fold.numbers), [])
    return [other for other in numbers if other != number]


def at_last_report(view: View) -> dict[str, Literal["unknown", "held", "lost"]]:
    """How each track stood then, if it has been found or lost since."""
    before = {}
    for event in reversed(view.events):
        if event.track and event.kind in _BEFORE:
            before[event.track] = _BEFORE[event.kind]
    return before


def _folds(view: View) -> list[_Fold]:
    subjects = _subjects(view)
    folds: dict[Hashable, _Fold] = {}
    for number, event in enumerate(view.events, 1):
        fold = folds.setdefault(_likeness(view, event, subjects) or number, _Fold([], []))
        fold.numbers.append(number)
        fold.events.append(event)
    return list(folds.values())


def _is_tracking(event: Event) -> bool:
    return bool(event.track) and (event.kind in _TRACKING or event.tracking)


def _is_warning(event: Event) -> bool:
    return event.kind == EventKind.ATTACK and event.domain in WEAPONS and not event.fire


def _is_kill(view: View, event: Event) -> bool:
    if event.kind != EventKind.RESULT or event.unit or not event.track:
        return False
    contact = view.contact(event.track)
    return contact is not None and contact.last.destroyed


def _is_fitful(story: Sequence[Event]) -> bool:
    """It came and went, and nothing more was learned."""
    return {event.kind for event in story} == {EventKind.LOST, EventKind.REGAINED}


def _subjects(view: View) -> dict[str, Hashable]:
    """For each track in the news, what it is told of with: its group, its like, or itself."""
    stories: dict[str, list[Event]] = {}
    for event in filter(_is_tracking, view.events):
        stories.setdefault(event.track, []).append(event)
    alike: dict[Hashable, list[str]] = {}
    for track, story in stories.items():
        news = "contact" if story[0].kind == EventKind.CONTACT else story[-1].kind
        group = view.group_of(track)
        key: Hashable = (
            group.name if group else (news, "" if news == EventKind.LOST else story[-1].domain)
        )
        key = _FITFUL if _is_fitful(story) and not group else key
        alike.setdefault(key, []).append(track)
    subjects: dict[str, Hashable] = {}
    for subject, tracks in alike.items():
        only_lost = all(len(stories[track]) == 1 for track in tracks) and subject == ("lost", "")
        shared = isinstance(subject, str) or subject == _FITFUL or only_lost
        shared = shared or len(tracks) > _MOST_TOLD_SINGLY
        subjects |= {track: subject if shared else track for track in tracks}
    return subjects


def _likeness(view: View, event: Event, subjects: dict[str, Hashable]) -> Hashable:
    """Events fold when this is equal. None if the event stands alone."""
    if event.kind == EventKind.SIGNAL:
        return None
    if _is_tracking(event):
        return "tracking", subjects[event.track]
    if event.fire and event.fire.weapon and view.viewpoint not in (TRUTH, PUBLIC):
        if event.kind == EventKind.ATTACK:
            formation = view.formation_of(event.unit)
            return "under fire", event.fire.weapon, formation.name if formation else event.unit
        return "fire", event.fire.weapon, _target(view, event)
    if _is_kill(view, event) and event.domain in _FLYING:
        return "kills", _target(view, event)
    if _is_warning(event):
        return "warning", event.domain
    # Two events that differ only in who and what they are about.
    text = event.text
    for name in filter(None, (event.unit, event.track)):
        text = text.replace(name, "\0")
    if text == event.text:  # It is about a moment, as the weather is.
        return event.time_s, text
    return (
        event.kind,
        event.failed,
        without_figures(text) if event.kind == EventKind.CONDITION else text,
    )


def _target(view: View, event: Event) -> str:
    if event.domain == Domain.MISSILE:
        return "missiles"
    if event.domain != Domain.AIR:
        return event.track
    group = view.group_of(event.track)
    return group.name if group else event.group or "aircraft"


def _weight(view: View, fold: _Fold) -> float:
    """The less, the more it matters. What the summary has already said matters less here."""
    first = fold.events[0]
    weight: float = min(_BY_WEIGHT.index(event.kind) for event in fold.events)
    if first.kind == EventKind.RESULT or first.fire:
        weight += 0 if any(event.fire and event.fire.hits for event in fold.events) else 2.5
    if _is_warning(first) or (_is_kill(view, first) and first.domain in _FLYING):
        weight += 4
    elif _is_kill(view, first):
        weight = 1
    return weight - min(1, log2(len(fold.events)) / 6)


def _item(view: View, fold: _Fold, folded: bool) -> Item:
    first = fold.events[0]
    return Item(
        first.text if len(fold.events) == 1 else _say(view, fold),
        _weight(view, fold),
        time=_when(view, fold) if folded else view.clock.say(first.time_s),
        events=tuple(fold.numbers),
        units=tuple(fold.units),
        tracks=tuple(fold.tracks),
        alarm=first.kind in _ALARMS,
    )


def _when(view: View, fold: _Fold) -> str:
    """From its first event to its last, with the day only if that is not the report's."""
    clock, times = view.clock, [event.time_s for event in fold.events]
    first, last, now = (clock.moment(at) for at in (min(times), max(times), view.time_s))
    start, end = clock.say(min(times)), clock.say(max(times))
    if first.date() == now.date() or first.date() == last.date():
        start = start.split()[0]
    if last.date() == now.date():
        end = end.split()[0]
    if first == last:
        return end
    return f"{start}–{end}"


def _say(view: View, fold: _Fold) -> str:
    first = fold.events[0]
    if _is_tracking(first):
        return _say_tracks(view, fold) if len(fold.tracks) > 1 else _say_track(view, fold.events)
    if first.fire and first.fire.weapon and view.viewpoint not in (TRUTH, PUBLIC):
        return _say_fire(view, fold, first.fire.weapon)
    if _is_kill(view, first) and first.domain in _FLYING:
        of = f"of {raid}" if (raid := _target(view, first)) != "aircraft" else raid
        return f"{len(fold.tracks)} {of} shot down: {runs(fold.tracks, 4)}."
    if _is_warning(first):
        weapons = counted(len(fold.tracks), f"{first.domain} track")
        return f"{say_units(view, fold.units)} reported {weapons}: {runs(fold.tracks, 3)}."
    others = say_units(view, (name for name in fold.units if name != first.unit))
    if (own := view.formation_of(first.unit)) and set(own.members) <= set(fold.units):
        others = others.replace(f"{len(own.members) - 1} of {own.name}", f"the rest of {own.name}")
    tracks = runs((track for track in fold.tracks if track != first.track), 3)
    if others and tracks:
        return f"{first.text} Likewise {others}, with {tracks}."
    if others or tracks:
        return f"{first.text} Likewise {others or tracks}."
    return f"{first.text} ({len(fold.events)} times)"


def _say_fire(view: View, fold: _Fold, weapon: str) -> str:
    fires = [event.fire for event in fold.events if event.fire]
    rounds = sum(fire.rounds for fire in fires)
    seen = [fire.hits for fire in fires if fire.hits is not None]
    first, units = fold.events[0], say_units(view, fold.units)
    shots = stocked(rounds, weapon) if rounds else weapon
    result = counted(sum(seen), "hit") if any(seen) else "no hits"
    if first.kind == EventKind.ATTACK:
        fire = f"{shots} fired at {units}" if rounds else f"{units} under {shots}"
        return f"{fire}: {result}."
    target = _target(view, first)
    if target == "aircraft" or len(fold.tracks) == 1:
        target = runs(fold.tracks, 3)
    if first.domain == Domain.MISSILE and any(seen):
        result = f"{sum(seen)} shot down"
    at = f" at {target}" if target else ""
    if not rounds:
        return f"{shots} from {units}{at}: {result if seen else 'no result seen'}."
    if not seen:
        running = any(u.description.endswith(weapon) for u in view.units if not u.takes_orders)
        pending = "no result yet" if first.domain in _FLYING else "no result seen"
        result = "still on the way" if running else pending
    elif not fires[0].rounds or sum(seen) > rounds:
        result += ", counting earlier shots"
    return f"{units} fired {shots}{at}: {result}."


def _say_track(view: View, story: Sequence[Event]) -> str:
    """Its weightiest event, and how it stands now."""
    told = min(reversed(story), key=lambda event: _BY_WEIGHT.index(event.kind))
    later = story[story.index(told) + 1 :]
    contact, text = view.contact(told.track), told.text
    if contact is None or contact.last.destroyed:
        return text
    if any(event.kind == EventKind.IDENTIFIED for event in later):
        text += f" Now known as {contact_kind(contact)}."
    if not contact.held and told.kind != EventKind.LOST:
        text += f" Last held at {view.clock.say(contact.last.time_s)}."
    return text


def _say_tracks(view: View, fold: _Fold) -> str:
    def tracks(kind: EventKind) -> list[str]:
        return list(dict.fromkeys(event.track for event in fold.events if event.kind == kind))

    def kinds(tracks: list[str]) -> str:
        contacts = (contact for track in tracks if (contact := view.contact(track)))
        return tallied(gist(contact.last.description) or "unknown" for contact in contacts)

    def now_held(track: str) -> bool | None:
        contact = view.contact(track)
        return contact.held if contact and not contact.last.destroyed else None

    new, group = tracks(EventKind.CONTACT), view.group_of(fold.tracks[0])
    lost = [track for track in tracks(EventKind.LOST) if now_held(track) is False]
    regained = [
        track for track in tracks(EventKind.REGAINED) if now_held(track) and track not in new
    ]
    if all(_is_fitful([e for e in fold.events if e.track == track]) for track in fold.tracks):
        now = f" Not held now: {runs(lost, 4)}." if lost else " All are held now."
        return (
            f"Held on and off: {runs(fold.tracks, 4)}{f' of {group.name}' if group else ''}.{now}"
        )
    domain = fold.events[-1].domain
    parts = []
    if new:
        parts.append(f"{heads(len(new), domain, 'new')} ({runs(new, 3)})")
    if identified := kinds(tracks(EventKind.IDENTIFIED)):
        parts.append(f"identified {identified}")
    parts += [f"regained {runs(regained, 4)}"] * bool(regained)
    parts += [f"lost {runs(lost, 4)}"] * bool(lost)
    text = "; ".join(parts) or f"{runs(fold.tracks, 4)} located"
    text = f"{group.name}: {text}" if group else text
    return f"{text[0].upper()}{text[1:]}."
