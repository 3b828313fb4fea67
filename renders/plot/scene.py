"""What a view puts on the map, before anything is measured in pixels."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Literal

from game.core.common.clock import DAY_S, say_duration
from game.core.geo.spaces import OpenSea, Space
from game.core.geo.sphere import Point
from game.core.knowledge.contacts import WEAPONS, Bearing, Contact, Domain, Identity, UnitState
from game.core.knowledge.shapes import Area, Line, Marker, Ring, Shape
from game.core.view import PUBLIC, TRUTH, Unit, View
from renders.plot.theme import BLUE, GREEN, ORANGE, PINK, WHITE, YELLOW, Colour
from renders.wording import degrees, gist, is_lost, motion, way_of

Outline = Literal["circle", "diamond", "square", "cross"]


@dataclass(frozen=True)
class Flag:
    """Whose a symbol is."""

    name: str
    outline: Outline
    colour: Colour


OWN = Flag("own", "circle", BLUE)
IDENTITIES: dict[Identity, Flag] = {
    Identity.FRIENDLY: Flag("friendly", "circle", WHITE),
    Identity.HOSTILE: Flag("hostile", "diamond", ORANGE),
    Identity.UNKNOWN: Flag("unknown", "square", YELLOW),
    Identity.NEUTRAL: Flag("neutral", "cross", GREEN),
}
_ENEMIES = IDENTITIES[Identity.HOSTILE], IDENTITIES[Identity.UNKNOWN]
_SIDE_LOOKS: tuple[tuple[Outline, Colour], ...] = (
    ("circle", BLUE),
    ("diamond", ORANGE),
    ("cross", GREEN),
    ("square", YELLOW),
    ("circle", PINK),
    ("diamond", WHITE),
)


class SymbolState(StrEnum):
    HELD = auto()
    STALE = auto()
    DESTROYED = auto()


@dataclass(frozen=True)
class Symbol:
    point: Point
    flag: Flag
    domain: Domain
    name: str
    detail: str = ""
    course_deg: float | None = None
    speed_kt: float | None = None
    state: SymbolState = SymbolState.HELD
    trail: Sequence[Point] = ()
    is_unit: bool = False
    members: tuple[str, ...] = ()
    """The units or tracks that it stands for."""
    group: str = ""
    is_guide: bool = False
    is_merchant: bool = False
    is_targeted: bool = False
    """An order in force names it."""
    age_s: int = 0
    """Since it was lost or destroyed."""
    cell: str = ""
    """The number of its hex or zone."""
    kind: str = ""
    """A word for it, such as "tanker", where there is no room for the detail."""

    @property
    def is_enemy(self) -> bool:
        is_live_contact = not self.is_unit and self.state != SymbolState.DESTROYED
        return is_live_contact and self.flag in _ENEMIES

    @property
    def flies(self) -> bool:
        return self.domain in (Domain.AIR, Domain.MISSILE)

    @property
    def is_weapon(self) -> bool:
        return self.domain in WEAPONS


@dataclass(frozen=True)
class Ray:
    """A bearing line."""

    bearing: Bearing
    colour: Colour
    label: str
    stale: bool
    members: tuple[str, ...] = ()
    group: str = ""


@dataclass(frozen=True)
class Overlay:
    shape: Shape
    colour: Colour | None = None
    """In place of the style's own."""
    framed: bool = False
    """The frame must hold it."""
    owner: str = ""
    """The name of the symbol to which it belongs."""
    hollow: bool = False


@dataclass
class Scene:
    space: Space
    symbols: list[Symbol] = field(default_factory=list)
    rays: list[Ray] = field(default_factory=list)
    overlays: list[Overlay] = field(default_factory=list)
    span_s: int = 0
    """How long the report covers. What happened within it is fresh."""
    expected: set[Domain] = field(default_factory=set)
    """What the enemies that are only bearings are thought to be."""


def scene_of(view: View, extra: Sequence[Shape] = (), frame_extra: bool = False) -> Scene:
    scene, flags = Scene(view.space, span_s=view.time_s - view.since_s), _side_flags(view)
    for unit in view.units:
        _add_unit(scene, view, unit, flags.get(unit.side, OWN))
    named_in_orders = _tracks_in_orders(view)
    for contact in view.contacts:
        _add_contact(scene, view, contact, contact.track in named_in_orders)
    circled = set()
    for contact in sorted(view.contacts, key=lambda contact: -contact.last.time_s):
        group = view.group_of(contact.track)
        if group and any(one.held for one in view.contacts if one.track in group.tracks):
            group = None
        if (group is None or group.name not in circled) and (ring := furthest_on(view, contact)):
            circled.add(group.name if group else "")
            ring = ring.model_copy(update={"label": f"{group.name} furthest on"}) if group else ring
            colour = IDENTITIES[contact.identity].colour
            scene.overlays.append(Overlay(ring, colour, owner=contact.label, hollow=True))
    marks = [Marker(style="mark", point=at, label=name) for name, at in view.desk.marks.items()]
    drawn = [one for one in view.picture.shapes if not (isinstance(one, Ring) and one.track)]
    styles = {shape.style for shape in extra}
    new = (one for one in (*drawn, *marks) if one.style not in styles or one not in extra)
    shapes = [*extra, *new]
    starts = {one.point: one.name for one in reversed(scene.symbols) if one.is_unit}
    framed = ("likely", "zone", "uncertain") if view.setting_up else ("likely",)
    for n, shape in enumerate(shapes):
        is_route = isinstance(shape, Line) and shape.style == "route"
        owner = (
            starts.get(shape.points[0], "")
            if isinstance(shape, Line) and is_route and shape.points
            else ""
        )
        scene.overlays.append(
            Overlay(
                shape,
                framed=shape.style in framed or (frame_extra and n < len(extra)),
                owner=owner,
            )
        )
    named = {overlay.shape.label for overlay in scene.overlays}
    for name, point in view.space.places.items():
        if name not in named:
            scene.overlays.append(Overlay(Marker(style="place", point=point, label=name)))
    return scene


def furthest_on(view: View, contact: Contact) -> Ring | None:
    """How far a lost contact can have gone, at the best speed of what it was taken for."""
    if not view.picture.fastest_kt:
        rings = (shape for shape in view.picture.shapes if isinstance(shape, Ring))
        return next((ring for ring in rings if ring.track == contact.track), None)
    fix = contact.fix
    if contact.held or contact.last.destroyed or fix is None or fix.point is None:
        return None
    if fix.domain in (Domain.LAND, Domain.MISSILE, Domain.TORPEDO):
        return None
    fastest, last = view.picture.fastest_kt, contact.last
    kinds = [word for word in last.words if word != "surface"]
    kinds.append("submarine" if last.domain == Domain.UNKNOWN else last.domain)
    speed_kt = max(next((fastest[one] for one in kinds if one in fastest), 0), fix.speed_kt or 0)
    run = speed_kt * (view.time_s - fix.time_s) / 3600 / view.space.unit_nm
    label, radius = f"{contact.track} furthest on", round(run + fix.radius, 2)
    return Ring(style="uncertain", centre=fix.point, radius=radius, label=label) if run else None


def _tracks_in_orders(view: View) -> set[str]:
    commands = (command for one in view.desk.standing for command in one.order.commands)
    return {target for one in commands if isinstance(target := one.args.get("target"), str)}


def _roughly(seconds: int) -> str:
    size = next((size for size in (DAY_S, 3600, 60) if seconds >= 2 * size), 1)
    return say_duration(seconds // size * size)


def _kind(words: Sequence[str]) -> str:
    """Words run from the general to the particular: `very small`, `merchant`, `dhow`."""
    kinds = [word.removesuffix(" ship") for word in words if word != "surface"]
    for general in ("warship", "merchant"):
        if general in kinds:
            return next(iter(kinds[kinds.index(general) + 1 :]), general)
    return next(iter(kinds), "")


def _cell(space: Space, point: Point) -> str:
    return "" if isinstance(space, OpenSea) else space.grid.number(space.cell(point))


def _side_flags(view: View) -> dict[str, Flag]:
    """A side sees itself in blue. Anyone else sees each side in a colour of its own."""
    if view.viewpoint not in (TRUTH, PUBLIC):
        friend = IDENTITIES[Identity.FRIENDLY]
        return {side: OWN if side == view.side else friend for side in view.sides}
    sides = [side for side in view.sides if side not in ("blue", "red")]
    for place, side in enumerate(("blue", "red")):
        if side in view.sides:
            sides.insert(place, side)
    return {
        side: Flag(view.sides[side], *_SIDE_LOOKS[place % len(_SIDE_LOOKS)])
        for place, side in enumerate(sides)
    }


def _add_unit(scene: Scene, view: View, unit: Unit, flag: Flag) -> None:
    if unit.point is None or unit.state not in (UnitState.ACTIVE, UnitState.LOST):
        return
    lost = is_lost(unit)
    is_news = view.since_s < 0 or any(event.unit == unit.name for event in view.events if lost)
    if lost and unit.domain == Domain.AIR and not is_news:
        return  # An aircraft leaves no wreck.
    formation = next(
        (f for f in view.formations if f.side == unit.side and unit.name in f.members), None
    )
    damage = f"{unit.damage_pct:.0f}% damage" if unit.damage_pct else ""
    detail = ", ".join(filter(None, [motion(*way_of(unit)), damage]))
    scene.symbols.append(
        Symbol(
            point=unit.point,
            flag=flag,
            domain=unit.domain,
            name=unit.name,
            detail=("lost" if unit.state == UnitState.LOST else damage) if lost else detail,
            course_deg=unit.course_deg,
            speed_kt=unit.speed_kt,
            state=SymbolState.DESTROYED if lost else SymbolState.HELD,
            trail=() if lost else unit.trail,
            is_unit=True,
            members=(unit.name,),
            group=formation.name if formation and not lost else "",
            is_guide=formation is not None and formation.guide == unit.name,
            is_merchant=unit.merchant,
            age_s=view.time_s + 1 if lost and not is_news else 0,
            cell=_cell(view.space, unit.point),
        )
    )
    if not lost:
        for shape in unit.shapes:
            tinted = flag != OWN and shape.style in ("sensor", "weapon", "search", "route")
            colour = flag.colour if tinted else None
            scene.overlays.append(Overlay(shape, colour, owner=unit.name))


def _add_contact(scene: Scene, view: View, contact: Contact, is_targeted: bool) -> None:
    now_s, group = view.time_s, view.group_of(contact.track)
    group_name = group.name if group and not contact.last.destroyed else ""
    flag, last, fix = IDENTITIES[contact.identity], contact.last, contact.fix
    exact = last.point is not None and not last.radius and not last.area
    # A bearing that was lost before this turn says nothing of where to look now.
    is_telling = contact.held or last.time_s >= view.since_s or (group and fix is None)
    if not exact and not last.destroyed and is_telling:
        for bearing in last.bearings:
            weapon = f" {last.domain}" * (last.domain in WEAPONS)
            label = f"{contact.label}{weapon} {degrees(bearing.bearing_deg)}"
            label = "" if last.point else label
            ray = Ray(bearing, flag.colour, label, not contact.held, (contact.track,), group_name)
            scene.rays.append(ray)
            scene.expected.add(last.domain)
    if fix is None or fix.point is None:
        return
    if (
        last.destroyed
        and last.domain in (Domain.AIR, Domain.MISSILE)
        and last.time_s <= view.since_s
    ):
        return
    stale = not contact.held or fix is not last
    age = f"{_roughly(now_s - fix.time_s)} ago" if stale and now_s > fix.time_s else ""
    kind = _kind(last.words) if last.domain == Domain.SURFACE else ""
    # On a tactical board a ship is known by name, and her kind says more.
    what = kind * (view.space.kind == "hex") or gist(last.description)
    scene.symbols.append(
        Symbol(
            point=fix.point,
            flag=flag,
            domain=last.domain,
            name=contact.label,
            detail="destroyed" if last.destroyed else age or what,
            course_deg=fix.course_deg,
            speed_kt=fix.speed_kt,
            state=SymbolState.DESTROYED
            if last.destroyed
            else SymbolState.STALE
            if stale
            else SymbolState.HELD,
            trail=() if last.destroyed or last.domain == Domain.LAND else contact.trail,
            members=(contact.track,),
            group=group_name,
            is_targeted=is_targeted and not last.destroyed and last.domain == Domain.LAND,
            age_s=now_s - fix.time_s if stale or last.destroyed else 0,
            cell=_cell(view.space, fix.point),
            kind=kind,
        )
    )
    if last.destroyed:
        return
    if len(fix.area) > 1:
        outline = Area if len(fix.area) > 2 else Line
        area = outline(style="uncertain", points=fix.area)
        scene.overlays.append(Overlay(area, flag.colour, owner=contact.label))
    elif fix.radius and not furthest_on(view, contact):
        ring = Ring(style="uncertain", centre=fix.point, radius=fix.radius)
        scene.overlays.append(Overlay(ring, flag.colour, owner=contact.label))
