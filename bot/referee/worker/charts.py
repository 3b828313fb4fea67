"""A battle's chart, for those who have yet to choose a side. No game's seed goes into it."""

from collections.abc import Iterator
from dataclasses import replace

from bot.referee.model.messages import Message
from bot.referee.worker.drawing import UndrawnMessage
from bot.referee.worker.packed import match_from
from game.core import registry
from game.core.campaign import builtin
from game.core.campaign.runner import CampaignRunner
from game.core.campaign.setup import CampaignSetup
from game.core.knowledge.estimates import Whereabouts
from game.core.knowledge.shapes import Area, Marker, Ring, Shape
from game.core.match import Match, Setup

CHART = "chart.png"
_SEED = "chart"


def of_scenario(scenario_id: str) -> Message:
    return _drawn(Match(Setup.of(registry.scenario(scenario_id), _SEED)))


def of_campaign(campaign_id: str) -> Message:
    """Its first battle."""
    runner = CampaignRunner(CampaignSetup.of(builtin.campaign(campaign_id), _SEED))
    return _drawn(Match(runner.rehearsal(runner.campaign.battles[0])))


def of_game(setup: tuple[bytes, bytes, bytes]) -> Message:
    match = match_from(*setup)
    return _drawn(match.for_game(match.setup.model_copy(update={"seed": _SEED})))


def _drawn(match: Match) -> Message:
    """The public view, with the waters in which each side is told to expect the others."""
    start = match.start()
    told = [one for view in start.views.values() for one in view.estimates if not one.neutral]
    shapes = [
        shape
        for side, name in start.public.sides.items()
        for shape in _waters([area for one in told if one.side == side for area in one.areas], name)
    ]
    picture = start.public.picture
    lasting = [one for one in picture.shapes if one.style != "weather"]  # a game has its own
    view = start.public.model_copy(
        update={"picture": picture.model_copy(update={"shapes": lasting})}
    )
    drawn = UndrawnMessage(Message(""), view, shapes, small=True).drawn()
    return replace(drawn, files=tuple(replace(one, name=CHART) for one in drawn.files))


def _waters(areas: list[Whereabouts], label: str) -> Iterator[Shape]:
    """Exact places, such as bases, would crowd a phone's screen where there are areas too."""
    areas = [one for one in areas if one.outline or one.radius] or areas
    for place, area in enumerate(areas):
        if area in areas[:place]:
            continue
        if area.outline:
            yield Area(style="zone", points=area.outline, label=label)
        elif area.radius:
            yield Ring(style="uncertain", centre=area.centre, radius=area.radius, label=label)
        else:
            yield Marker(style="mark", point=area.centre, label=label * (not place))
