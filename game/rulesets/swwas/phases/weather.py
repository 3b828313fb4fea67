"""The Weather Phase (5.1, 3.3)."""

from game.core.events import Workings
from game.rulesets.swwas.phases.watch import Watch
from game.rulesets.swwas.theatre import next_weather, weather_roll


def rolled(watch: Watch, now: str, roll: int) -> str:
    return next_weather(watch.book, watch.layout.chart.theatre, watch.date.month, now, roll)


def for_the_map(watch: Watch) -> None:
    """The first turn is played in the opening weather, on which the first orders were based."""
    world, roll = watch.world, watch.rolls("weather").die()
    before = world.weather
    world.weather = before if watch.number == 1 else rolled(watch, before, roll)
    if world.weather != before:
        tally = weather_roll(watch.book, watch.layout.chart.theatre, watch.date.month)[1]
        workings = Workings(steps=tally.steps(), roll=str(roll))
        for side in watch.layout.nations:
            watch.turn.tell(
                side, "note", f"Weather: {world.weather}.", rule="5.1", workings=workings
            )


def for_each(watch: Watch) -> None:
    for post in watch.world.posts:
        roll = watch.rolls("weather", post.id).die()
        post.weather = rolled(watch, post.weather or watch.world.weather, roll)
    for force in watch.forces():
        force.weather = watch.leader(force).weather
