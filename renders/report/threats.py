"""The summary's line on what is coming, and when it arrives."""

from dataclasses import dataclass
from math import cos, inf, radians

from game.core.common.clock import say_duration
from game.core.geo.spaces import say_distance
from game.core.knowledge.contacts import WEAPONS, Contact, Domain, Identity, UnitState
from game.core.knowledge.grouping import degrees_apart
from game.core.knowledge.groups import Formation
from game.core.view import Unit, View
from renders.report.names import runs
from renders.wording import age, contact_place, gist, heads, is_fresh_weapon, lead_of, rounded

# House values.
_HEADING_FOR_DEG = 25
_LEAVING_DEG = 100
_MOST_TOLD = 2
_MUCH_NEARER = 0.5
_SOON_TURNS = 2
"""Beside something more pressing, a ship's later arrival is not worth telling."""
_TOGETHER_S = 60


@dataclass(frozen=True)
class Enemy:
    """A live group, or a contact that is in none."""

    name: str
    members: list[Contact]
    lead: Contact

    @property
    def harmlessness(self) -> int:
        """0 for a weapon, 1 for a raid, 2 for anything else."""
        domain = self.lead.last.domain
        return 0 if domain in WEAPONS else 1 if domain == Domain.AIR and self.members[1:] else 2

    @property
    def size(self) -> str:
        return heads(len(self.members), self.lead.last.domain)

    @property
    def called(self) -> str:
        what = self.size if self.members[1:] else gist(self.lead.last.description)
        return f"{self.name} ({what})" if what else self.name


@dataclass(frozen=True)
class _Arrival:
    enemy: Enemy
    unit: Unit
    seconds: float
    away: float


def enemies_in(view: View) -> list[Enemy]:
    found: dict[str, list[Contact]] = {}
    for contact in view.contacts:
        if not contact.last.destroyed and contact.identity in (Identity.HOSTILE, Identity.UNKNOWN):
            group = view.group_of(contact.track)
            found.setdefault(group.name if group else contact.label, []).append(contact)
    return [Enemy(name, members, lead_of(view, members)) for name, members in found.items()]


def threats(view: View, enemies: list[Enemy]) -> list[str]:
    """Sentences, without their capitals and stops."""
    mobile = [enemy for enemy in enemies if enemy.lead.last.domain != Domain.LAND]
    waves = _waves([found for enemy in mobile if (found := _arrival(view, enemy))])
    soon_s = _SOON_TURNS * (view.time_s - view.since_s)
    waves[1:] = [
        w for w in waves[1:] if w[0].enemy.lead.last.domain == Domain.AIR or w[0].seconds <= soon_s
    ]
    first = [arrival for wave in waves[:_MOST_TOLD] for arrival in wave]
    told = [_say_wave(view, wave) for wave in waves[:_MOST_TOLD]]
    if rest := sum(map(len, waves[_MOST_TOLD:])):
        told.append(f"{rest} more closing")
    parts = [f"coming: {'; '.join(told)}"] * bool(told)
    mobile = [enemy for enemy in mobile if all(enemy is not one.enemy for one in first)]
    if dangers := [enemy for enemy in mobile if _is_danger(view, enemy)]:
        worst = min(
            dangers, key=lambda e: (_is_leaving(view, e.lead), e.harmlessness, -len(e.members))
        )
        title = "going away" if _is_leaving(view, worst.lead) else "beware"
        return [*parts, f"{title}: {_say_place(view, worst)}"]
    # What is heading for one ship may be in action with another.
    closing = [one.enemy for one in first if one.enemy.harmlessness == 2]
    others = [enemy for enemy in (*mobile, *closing) if enemy.harmlessness]
    nearest = min(others, key=lambda enemy: _remoteness(view, enemy.lead), default=None)
    if nearest is None:
        return parts
    stale_s, away = _remoteness(view, nearest.lead)
    if first and (stale_s or away >= _MUCH_NEARER * min(one.away for one in first)):
        return parts
    title = "last seen" if not nearest.lead.held else "held" if away == inf else "nearest"
    place = f"{title}: {_say_place(view, nearest)}"
    if any(one.enemy.harmlessness < 2 for one in first):
        return [*parts, place]
    if all(one.seconds > soon_s for one in first):
        return [place]
    if [one.enemy for one in first] == [nearest]:
        return [place, f"it {_say_arrival(view, first[0])}"]
    return [place, *parts]


def _is_danger(view: View, enemy: Enemy) -> bool:
    """A raid need not point at a ship to launch at it, and a weapon's course may be unknown."""
    last = enemy.lead.last
    if enemy.harmlessness:
        return enemy.harmlessness == 1 and enemy.lead.held
    heard_by = view.unit(last.observer)
    is_spent = not enemy.lead.held and heard_by is not None and heard_by not in view.commandable
    is_unplotted = last.course_deg is None or last.speed_kt is None
    return is_fresh_weapon(view, enemy.lead) and is_unplotted and not is_spent


def _is_leaving(view: View, contact: Contact) -> bool:
    point, course_deg = contact.last.point, contact.last.course_deg
    if point is None or course_deg is None:
        return False
    bearings = [view.space.bearing(point, unit.point) for unit in _afloat(view) if unit.point]
    return all(degrees_apart(course_deg, bearing) > _LEAVING_DEG for bearing in bearings)


def _waves(arrivals: list[_Arrival]) -> list[list[_Arrival]]:
    """The most dangerous first. All missiles are one wave, and so is what arrives together."""
    waves: list[list[_Arrival]] = []
    for one in sorted(arrivals, key=lambda one: (one.enemy.harmlessness, one.seconds)):
        last = waves[-1][0] if waves else None
        if (
            last
            and last.enemy.lead.last.domain == one.enemy.lead.last.domain
            and (
                not one.enemy.harmlessness
                or (last.unit is one.unit and abs(one.seconds - last.seconds) <= _TOGETHER_S)
            )
        ):
            waves[-1].append(one)
        else:
            waves.append([one])
    return waves


def _say_place(view: View, enemy: Enemy) -> str:
    when = "" if enemy.lead.held else f"{age(view, enemy.lead.last.time_s)}, "
    return f"{enemy.called}, {when}{contact_place(view, enemy.lead)}"


def _say_wave(view: View, wave: list[_Arrival]) -> str:
    first, unit = wave[0], wave[0].unit
    what = f"{first.enemy.called},"
    if wave[1:]:
        size = heads(sum(len(one.enemy.members) for one in wave), first.enemy.lead.last.domain)
        largest = sorted(wave, key=lambda one: -len(one.enemy.members))
        what = f"{size} ({runs((one.enemy.name for one in largest), 3)}), the first"
    formation = _formation(view, unit)
    where = f"from {unit.name}" if formation and formation.guide != unit.name else "out"
    away = say_distance(view.space, rounded(first.away))
    return f"{what} {away} {where}, {_say_arrival(view, first)}"


def _say_arrival(view: View, arrival: _Arrival) -> str:
    when = "about now"
    if whole_s := round(arrival.seconds / 60) * 60:
        at = view.clock.say((view.time_s + whole_s) // 60 * 60)
        when = f"in {say_duration(whole_s)}, at {at}"
    return f"would reach {(_formation(view, arrival.unit) or arrival.unit).name} {when}"


def _formation(view: View, unit: Unit) -> Formation | None:
    """On a tactical board each ship stands for herself."""
    return view.formation_of(unit.name) if view.space.kind != "hex" else None


def _afloat(view: View) -> list[Unit]:
    placed = [unit for unit in view.commandable if unit.state == UnitState.ACTIVE and unit.point]
    return [unit for unit in placed if unit.domain != Domain.AIR] or placed


def _remoteness(view: View, contact: Contact) -> tuple[int, float]:
    """How long it has been lost, and its range, which for a bearing is infinite."""
    # A submarine is no less near for having gone quiet.
    lurks = contact.last.domain == Domain.SUBMARINE and contact.last.time_s > view.since_s
    point = contact.point if lurks and not contact.held else contact.last.point
    ranges = [view.space.distance(u.point, point) for u in _afloat(view) if u.point and point]
    stale_s = 0 if contact.held or lurks else view.time_s - contact.last.time_s + 1
    return stale_s, min(ranges, default=inf)


def _arrival(view: View, enemy: Enemy) -> _Arrival | None:
    """How soon, if both hold on, it reaches the first unit that it is heading for."""
    seen, space = enemy.lead.last, view.space
    if not (enemy.lead.held and seen.point and seen.speed_kt) or seen.course_deg is None:
        return None
    found = []
    for unit in _afloat(view):
        assert unit.point
        if unit.domain == Domain.SUBMARINE and seen.domain in (Domain.AIR, Domain.MISSILE):
            continue
        bearing, away = (
            space.bearing(seen.point, unit.point),
            space.distance(seen.point, unit.point),
        )
        off = degrees_apart(seen.course_deg, bearing)
        opening_kt = (unit.speed_kt or 0) * cos(radians((unit.course_deg or 0) - bearing))
        closing_kt = seen.speed_kt * cos(radians(off)) - opening_kt
        if off <= _HEADING_FOR_DEG and closing_kt > 0 and away:
            seconds = 3600 * away * space.unit_nm / closing_kt - (view.time_s - seen.time_s)
            found.append((off // 5, _Arrival(enemy, unit, max(0.0, seconds), away)))
    if not found:
        return None
    _, first = min(found, key=lambda one: (one[0], one[1].seconds))
    return first if view.time_s + first.seconds <= view.limit_s else None
