"""Chooses a tutorial's lesson from the learner's own view, so it fits whatever they have done."""

import re
from collections.abc import Callable, Iterator

from game.core.knowledge.contacts import Contact, Identity
from game.core.knowledge.decisions import Decision
from game.core.knowledge.lessons import Advice, Cue, Lesson
from game.core.scenario import Scenario
from game.core.view import Unit, View

_TRACK = "{track}"
_QUOTED_LINE = re.compile(r"^`([^`\n]+)`$", re.MULTILINE)


def with_lesson(view: View, scenario: Scenario, is_accepted: Callable[[str], bool]) -> View:
    """The first side learns. Its lesson is also the first decision, with its orders as answer."""
    if view.side != scenario.playable[0]:
        return view
    for advice in _fitting(view, scenario.lessons):
        if advice.orders and not is_accepted(advice.message):
            continue
        asked = Decision(text=advice.text, answers=[advice.message or "ready"])
        picture = view.picture if view.over else view.picture.asking([asked, *view.decisions])
        return view.model_copy(update={"lesson": advice, "picture": picture})
    return view


def _fitting(view: View, lessons: list[Lesson]) -> Iterator[Advice]:
    numbered = [one for one in lessons if one.turn == view.turn and not (one.when or one.unless)]
    if numbered and not view.over:
        # Lessons for one turn are shown together, and hold their orders as lines in backticks.
        text = "\n".join(one.text for one in numbered)
        orders = [*_QUOTED_LINE.findall(text), *(line for one in numbered for line in one.orders)]
        prose = _QUOTED_LINE.sub("", text).strip()
        yield Advice(title=numbered[0].title, text=prose, orders=orders)
        yield Advice(title=numbered[0].title, text=text)
    for lesson in lessons:
        if lesson.turn not in (None, view.turn) or view.over != any(c.result for c in lesson.when):
            continue
        found = [_met(view, cue) for cue in lesson.when]
        if None in found or any(_met(view, cue) is not None for cue in lesson.unless):
            continue
        track = next(filter(None, found), "")
        yield Advice(
            title=lesson.title,
            text=lesson.text.replace(_TRACK, track).strip(),
            orders=[line.replace(_TRACK, track) for line in lesson.orders],
            offers=lesson.offers,
        )


def _met(view: View, cue: Cue) -> str | None:
    """None if it is not so. Otherwise the track that it is about, if any."""
    if cue.result:
        won = view.outcome and view.side in view.outcome.winners
        if not view.over or bool(won) != (cue.result == "won"):
            return None
    if cue.event and not any(event.kind == cue.event for event in view.events):
        return None
    units = [unit for unit in view.units if _unit_fits(view, unit, cue)]
    if cue.is_about_a_unit and not units:
        return None
    if not cue.contact:
        return ""
    fitting = [one for one in view.contacts if _contact_fits(view, one, cue, units)]
    return max(fitting, key=lambda one: one.last.time_s).track if fitting else None


def _unit_fits(view: View, unit: Unit, cue: Cue) -> bool:
    orders = (one.order for one in view.desk.standing if one.order.unit == unit.name)
    return (
        cue.unit in ("", unit.name)
        and (unit.state == cue.state if cue.state else unit.in_play)
        and (bool(cue.contact) or cue.domain in (None, unit.domain))
        and (not cue.status or any(cue.status in phrase for phrase in unit.status))
        and (not cue.has or unit.stores.get(cue.has, 0) > 0)
        and (not cue.doing or any(c.verb == cue.doing for order in orders for c in order.commands))
    )


def _contact_fits(view: View, contact: Contact, cue: Cue, units: list[Unit]) -> bool:
    """A mark that the learner has put on a track does not hide it from the lessons."""
    seen = contact.last
    if seen.destroyed or seen.identity in (Identity.FRIENDLY, Identity.NEUTRAL):
        return False
    held = "lost" if not contact.held else "bearing" if seen.point is None else "fix"
    if cue.contact not in (held, "held" * contact.held) or cue.domain not in (None, seen.domain):
        return False
    if cue.within is None:
        return True
    there = contact.point
    return any(
        there and unit.point and view.space.distance(unit.point, there) <= cue.within
        for unit in units
    )
