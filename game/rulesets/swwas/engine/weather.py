"""The Weather Phase (5.1, 3.3)."""

from game.core.knowledge.events import EventKind, Workings
from game.rulesets.swwas.engine.context import StepContext
from game.rulesets.swwas.formulas.theatre import next_weather, weather_roll
from game.rulesets.swwas.setup import Weather


def rolled(ctx: StepContext, now: Weather, roll: int) -> Weather:
    return next_weather(ctx.book, ctx.setup.chart.theatre, ctx.date.month, now, roll)


def for_the_map(ctx: StepContext) -> None:
    """The first turn is played in the opening weather, on which the first orders were based."""
    world, roll = ctx.world, ctx.rolls("weather").die()
    before = world.weather
    world.weather = before if ctx.number == 1 else rolled(ctx, before, roll)
    if world.weather != before:
        tally = weather_roll(ctx.book, ctx.setup.chart.theatre, ctx.date.month)[1]
        workings = Workings(steps=tally.steps(), roll=str(roll))
        for side in ctx.setup.nations:
            ctx.turn.tell(
                side, EventKind.NOTE, f"Weather: {world.weather}.", rule="5.1", workings=workings
            )


def for_each(ctx: StepContext) -> None:
    for element in ctx.world.elements:
        roll = ctx.rolls("weather", element.id).die()
        element.weather = rolled(ctx, element.weather or ctx.world.weather, roll)
    for force in ctx.forces():
        force.weather = ctx.leader(force).weather
