"""Small battles in mid-ocean, with dice that a test can load."""

from collections import defaultdict

from game.core import registry
from game.core.geo.sphere import distance_nm, unflatten
from game.rulesets.sbg.book import Book
from game.rulesets.sbg.state import World
from tests.playing import Table

BOOK = Book(registry.tables("sbg"))
OCEAN = (-30.0, 0.0)


class LoadedDice:
    """Unless told otherwise, searches succeed, crews hold, and everything else rolls a 1."""

    def __init__(self):
        self.queued = defaultdict(list)
        self.usual = dict.fromkeys(("radar", "sonar", "seeker", "morale", "special"), 20)

    def __call__(self, **rolls):
        """A list is used up in order, and a number stands until changed."""
        for purpose, value in rolls.items():
            if isinstance(value, list):
                self.queued[purpose] += value
            else:
                self.usual[purpose] = value

    def roll(self, sides, purpose, *actors):
        purpose = purpose.lower().replace(" ", "_")
        if self.queued[purpose]:
            return self.queued[purpose].pop(0)
        if purpose == "strike":  # A tie would be rolled again for ever.
            return 2 if actors == ("blue",) else 1
        return min(sides, self.usual.get(purpose, 1))


def unit(name, unit_class=None, east=0, north=0, **more):
    """Placed in miles from the middle of the area, unless `at` or `base` says otherwise."""
    place = {} if "base" in more else {"at": list(unflatten(OCEAN, east, north))}
    return {"name": name, "class": unit_class or name, **place, **more}


class Sea(Table):
    def __init__(self, blue, red, bulk=False, seed="test", **setup):
        setup = {
            "area": {"at": list(OCEAN), "radius_nm": 200},
            "sea_state": 3,
            "scatter_nm": 0,
            "sides": {"blue": {"units": blue}, "red": {"units": red}},
        } | setup
        options = {"bulk-defence": bulk}
        super().__init__("sbg/missile-duel", seed, options=options, setup=setup, limit_s=30_000)

    def turn(self, blue="", red="", turns=1):
        for side, text in (("blue", blue), ("red", red)):
            if text:
                self.order(side, text)
        self.advance(turns)
        return self

    def craft(self, name):
        return next(c for c in World.model_validate(self.state.world).crafts if c.name == name)

    def faults(self, name):
        return [f"{fault.part} {fault.kind}".strip() for fault in self.craft(name).faults]

    def stores(self, name):
        return self.result.truth.unit(name).stores

    def apart_nm(self, one, other):
        return distance_nm(self.craft(one).point, self.craft(other).point)

    def held(self, side):
        contacts = self.view(side).contacts
        return {c.last.description: c.track for c in contacts if c.held and not c.last.destroyed}

    def news(self, side):
        """The last turn's report."""
        return "\n".join(event.text for event in self.view(side).events)

    def why(self, side, words):
        """The steps behind the last turn's event that has these words, as its side sees them."""
        (event,) = [event for event in self.view(side).events if words in event.text]
        return {step.label: step.value for step in event.workings.steps}
