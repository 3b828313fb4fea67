"""Puts into a view what its viewpoint is told before the game."""

from game.core.knowledge.contacts import Domain, Identity
from game.core.knowledge.estimates import Terms
from game.core.knowledge.shapes import Ring
from game.core.variety.estimates import Intelligence
from game.core.variety.roster import Roster
from game.core.view import PUBLIC, TRUTH, View


def told(view: View, known: Intelligence, roster: Roster) -> View:
    """Only the side's own terms come from the `roster`, which has this game's draws."""
    if view.viewpoint == PUBLIC:
        return view
    sides = roster.scenario.playable if view.viewpoint == TRUTH else [view.side]
    terms = [Terms(side=side, certain=roster.own_terms.get(side, [])) for side in sides]
    terms += [one for one in known.terms if one.side not in sides]
    terms = [one for one in terms if one.certain or one.possible]
    if view.viewpoint == TRUTH:
        return view.model_copy(update={"terms": terms})
    estimates = [one for one in known.estimates if one.side != view.side]
    located = [one for one in view.contacts if one.point and one.identity != Identity.NEUTRAL]
    is_stale = view.over or (view.time_s and any(one.last.domain != Domain.LAND for one in located))
    rings = [
        Ring(style="uncertain", centre=area.centre, radius=area.radius, label=f"{one.label}?")
        for one in estimates
        for area in one.areas
        if area.radius and not (area.outline or one.neutral or is_stale)
    ]
    shown = view.picture.shapes
    picture = view.picture.model_copy(update={"shapes": [*shown, *rings]})
    return view.model_copy(update={"terms": terms, "estimates": estimates, "picture": picture})
