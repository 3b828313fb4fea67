"""The plot in words, for screen readers."""

from game.core.geo.spaces import HexMap, say_distance
from game.core.view import PUBLIC, TRUTH, Unit, View
from renders.markup import one_line, shorten
from renders.plot import Frame
from renders.wording import contact_name, contact_place, motion, ranked_contacts

LIMIT = 1000


def alt_text(view: View, frame: Frame, heading: tuple[str, str, str]) -> str:
    space = view.space
    width = frame.width if isinstance(space, HexMap) else frame.width / space.unit_nm
    across = say_distance(space, round(width) if width >= 10 else width)
    who, title, when = (shorten(one_line(part), 80) for part in heading)
    text = f"Plot. {who}, {title}, {when}. {across} across, round {space.describe(frame.centre)}."
    units = [_unit(view, unit) for unit in view.units if unit.point and unit.state == "active"]
    contacts = [f"{contact_name(c)}, {contact_place(view, c)}" for c in ranked_contacts(view)]
    if view.viewpoint in (TRUTH, PUBLIC) and not contacts:
        return text + _listed("Units", units, LIMIT - len(text))
    text += _listed("Contacts", contacts, (LIMIT - len(text)) * 3 // 5) or " No contacts."
    return text + _listed("Own units", units, LIMIT - len(text))


def _unit(view: View, unit: Unit) -> str:
    assert unit.point is not None
    side = "" if unit.side == view.side else f" ({view.sides.get(unit.side, unit.side)})"
    parts = [unit.name + side, view.space.describe(unit.point)]
    return ", ".join(filter(None, [*parts, motion(unit.course_deg, unit.speed_kt)]))


def _listed(title: str, items: list[str], room: int) -> str:
    kept: list[str] = []
    for item in map(one_line, items):
        if len(f" {title}: {'; '.join([*kept, item])}; 9999 more.") > room:
            kept.append(f"{len(items) - len(kept)} more")
            break
        kept.append(item)
    return f" {title}: {'; '.join(kept)}." if kept else ""
