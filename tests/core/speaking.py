"""Opening positions in which lines of speech are read."""

from functools import cache

from game.core import registry
from game.core.match import Match, Setup

GULF = "harpoon/gulf-border", "blue"
BOATS = "harpoon/gulf-border", "red"
DUEL = "harpoon/barents-duel", "blue"
CARRIER = "sbg/carrier-action", "blue"
ATLANTIC = "swwas/bismarck", "allies"
CORAL = "toaw/coral-sea", "blue"
ESCORTS = "upscope/ambush", "surface"
WOLVES = "upscope/ambush", "submarine"
BOMBERS = "Bombing 5, Torpedo 5, Bombing 2, Torpedo 2"


@cache
def opening(scenario):
    match = Match(Setup.of(registry.scenario(scenario), "1", "fixed", {"as-printed": True}))
    return match, match.start()


def read(game, text):
    match, start = opening(game[0])
    return match.read_orders(start.views[game[1]], text.replace(" | ", "\n"))


def said(sheet):
    return sorted((order.unit, order.text) for order in sheet.orders)
