"""The lines that open a report: what changed, what is coming, losses, and what is running out."""

import re
from collections import Counter

from game.core.common.clock import say_duration
from game.core.common.text import counted, listing, stocked
from game.core.knowledge.contacts import WEAPONS, Contact, Domain, UnitState
from game.core.knowledge.events import EventKind
from game.core.view import PUBLIC, TRUTH, Unit, View
from renders.report.events import at_last_report
from renders.report.names import runs, say_units, tallies
from renders.report.threats import Enemy, enemies_in, threats
from renders.wording import gist, is_lost

# House values.
LOW_FUEL_PCT = 25
LOW_STORES_SHARE = 0.25
_MOST_NAMED = 3


def summary_lines(view: View) -> list[str]:
    """Plain text. A line that has nothing to say is left out."""
    if view.viewpoint in (TRUTH, PUBLIC):
        return []
    enemies = enemies_in(view)
    coming = "" if view.over else _sentences(threats(view, enemies))
    lines = [_changed(view, enemies), coming, _losses(view)]
    return list(filter(None, [*lines, "" if view.over else _running_out(view)]))


def _sentences(parts: list[str]) -> str:
    return " ".join(f"{part[0].upper()}{part[1:]}." for part in parts)


def _few(names: list[str]) -> str:
    rest = len(names) - _MOST_NAMED + 1
    return listing(names if rest < 2 else [*names[: _MOST_NAMED - 1], f"{rest} more"])


def _changed(view: View, enemies: list[Enemy]) -> str:
    if not view.turn:
        return ""
    events, parts = view.events, _harm_to_us(view)
    dead = [c for c in view.contacts if c.last.destroyed and c.last.time_s > view.since_s]
    fires = [
        (event, event.fire) for event in events if event.fire and event.kind == EventKind.RESULT
    ]
    sunk = [kind for _, fire in fires for kind in fire.sunk]
    if sunk or dead:
        parts.append(f"we saw {_kills(dead, sunk)} destroyed")
    alive = {contact.track for enemy in enemies for contact in enemy.members}
    struck = [e.track for e, fire in fires if fire.hits and e.domain not in (*WEAPONS, Domain.AIR)]
    if struck := [track for track in struck if track in alive]:
        parts.append(f"we hit {runs(struck, 3)}")
    if downed := sum(fire.hits or 0 for event, fire in fires if event.domain == Domain.MISSILE):
        parts.append(f"we shot down {counted(downed, 'missile')}")
    parts += _picture_news(view, enemies)[: max(1, 3 - len(parts))]
    if signals := sum(event.kind == EventKind.SIGNAL for event in events):
        parts.append(f"{counted(signals, 'signal')} received")
    if fired := [event.unit for event in events if event.kind == EventKind.FIRE and event.fire]:
        parts += [f"{say_units(view, fired)} fired"] * (len(parts) < 2 and not fires)
    if failed := view.picture.failures:
        parts.append(f"{counted(failed, 'order')} could not be carried out")
    if parts or view.over:
        return _sentences(parts)
    return "No change in the enemy picture." if enemies else "No contact."


def _harm_to_us(view: View) -> list[str]:
    harms = [event for event in view.events if event.kind == EventKind.DAMAGE]
    hurt = [unit for unit in view.units if any(event.unit == unit.name for event in harms)]
    gone = [unit for unit in hurt if unit.state == UnitState.LOST]
    lost = [unit.name for unit in gone] if len(gone) <= _MOST_NAMED else _counted_losses(gone)
    if view.picture.losses is not None:
        # Where a unit is many ships, one that is sunk and is named in the news has just sunk.
        news = " ".join(event.text for event in harms)
        ships = [one for one in view.picture.losses if re.search(rf"\b{re.escape(one)}\b", news)]
        lost = list(dict.fromkeys([*lost, *ships]))
    parts = [f"we lost {runs(lost, 5)}"] * bool(lost)
    if sinking := [unit.name for unit in hurt if is_lost(unit) and unit not in gone]:
        parts.append(f"{_few(sinking)} {'are' if sinking[1:] else 'is'} sinking")
    if damaged := [unit for unit in hurt if unit.damage_pct and not is_lost(unit)]:
        parts.append(f"damage to {_few([f'{u.name} ({u.damage_pct:.0f}%)' for u in damaged])}")
    return parts or _alarms(view)


def _alarms(view: View) -> list[str]:
    alarms = [e for e in view.events if e.kind == EventKind.ATTACK and e.unit and not e.track]
    if attacked := [event.unit for event in alarms if not event.found]:
        return [f"{say_units(view, attacked)} came under attack"]
    return [f"the enemy found {say_units(view, (e.unit for e in alarms))}"] * bool(alarms)


def _picture_news(view: View, enemies: list[Enemy]) -> list[str]:
    """Against the last report, so that a track which came and went in between is no news."""
    before = at_last_report(view)
    identified = {event.track for event in view.events if event.kind == EventKind.IDENTIFIED}
    news: dict[str, list[str]] = {
        words: []
        for words in ("new: {}", "{}", "identified {}", "regained {}", "lost touch with {}")
    }
    for enemy in sorted(enemies, key=lambda enemy: (enemy.harmlessness, -len(enemy.members))):
        was = [before.get(c.track, "held" if c.held else "lost") for c in enemy.members]
        if set(was) == {"unknown"}:
            news["new: {}"].append(enemy.called)
        elif "unknown" in was:
            news["{}"].append(f"{enemy.name} has grown to {enemy.size}")
        elif "held" in was and not enemy.lead.held:
            news["lost touch with {}"].append(enemy.name)
        elif 2 * sum(contact.track in identified for contact in enemy.members) > len(was):
            news["identified {}"].append(enemy.called)
        elif "held" not in was and enemy.lead.held:
            news["regained {}"].append(enemy.name)
    return [words.format(_few(names)) for words, names in news.items() if names]


def _counted_losses(lost: list[Unit]) -> list[str]:
    planes = sum(unit.domain == Domain.AIR for unit in lost)
    ships = [unit.name for unit in lost if unit.domain != Domain.AIR]
    ships = ships if len(ships) <= 4 else [*ships[:2], f"{len(ships) - 2} other ships"]
    return ships + [f"{planes} aircraft"] * bool(planes)


def _kills(dead: list[Contact], sunk: list[str]) -> str:
    """A force whose ships were counted as they sank is not counted again as a track."""
    dead = [one for one in dead if not one.damage.sunk and one.last.domain != Domain.MISSILE]
    planes = sum(contact.last.domain == Domain.AIR for contact in dead)
    others = [contact for contact in dead if contact.last.domain != Domain.AIR]
    names = [f"{one.track} ({gist(one.last.description) or 'unknown'})" for one in others]
    if len(others) > 2:
        names = tallies(gist(contact.last.description) or "unknown" for contact in others)
    names += [counted(count, kind) for kind, count in Counter(sunk).items()]
    return listing(names + [f"{planes} aircraft"] * bool(planes))


def _losses(view: View) -> str:
    if view.picture.losses is None:
        ours = _counted_losses(list(filter(is_lost, view.units)))
    else:
        ours = [runs(view.picture.losses, 6)] * bool(view.picture.losses)
    dead = [contact for contact in view.contacts if contact.last.destroyed]
    theirs = _kills(dead, [kind for contact in view.contacts for kind in contact.damage.sunk])
    if not ours and not theirs:
        return ""
    # Where a unit is many aircraft, the enemy's have no tracks by which to count them.
    theirs = theirs or ("none" if view.picture.losses is None else "no ships")
    return f"Losses so far: ours {listing(ours) or 'none'}; theirs, as seen, {theirs}."


def _running_out(view: View) -> str:
    units = [unit for unit in view.commandable if unit.state == UnitState.ACTIVE]
    low: dict[tuple[bool, str], list[Unit]] = {}
    for unit in units:
        for store, full in unit.full_stores.items():
            if (left := unit.stores.get(store, 0)) <= LOW_STORES_SHARE * full and full:
                low.setdefault((left == 0, store), []).append(unit)
    parts = []
    fuels = {u.name: u.fuel_pct for u in units if u.fuel_pct is not None}
    if dry := {name: pct for name, pct in fuels.items() if pct <= LOW_FUEL_PCT}:
        boats = all(unit.domain == Domain.SUBMARINE for unit in units if unit.name in dry)
        parts.append(
            f"{say_units(view, dry)}, {'battery' if boats else 'fuel'} {min(dry.values()):.0f}%"
        )
    # A ship's magazine matters more than an aircraft's, which is soon filled again.
    wants: dict[tuple[str, ...], dict[str, int]] = {}
    for (_, store), some in sorted(low.items(), key=lambda one: one[1][0].domain == Domain.AIR):
        left = sum(unit.stores.get(store, 0) for unit in some)
        wants.setdefault(tuple(unit.name for unit in some), {})[store] = left
    for names, stores in wants.items():
        few = [stocked(left, store) for store, left in stores.items() if left]
        if none := [store for store, left in stores.items() if not left]:
            few.append(f"no {listing(none, 'or')}")
        parts.append(f"{say_units(view, names)}, {listing(few)} left")
    turn_s = view.time_s - view.since_s
    if 0 < (left_s := view.limit_s - view.time_s) <= min(2 * turn_s, view.limit_s / 5):
        parts.insert(0, f"time, {say_duration(left_s)} left")
    return f"Running out: {'; '.join(parts[:_MOST_NAMED])}." if parts else ""
