"""Units leaving the game."""

from game.core.events import Workings
from game.rulesets.harpoon.battle.context import Battle
from game.rulesets.harpoon.battle.plotting import strike_off
from game.rulesets.harpoon.state import Craft


def aboard(battle: Battle, base: Craft) -> list[Craft]:
    return [
        craft
        for craft in battle.world.crafts.values()
        if craft.state == "aboard"
        and craft.side == base.side
        and craft.flight
        and craft.flight.base == base.name
    ]


def lose(
    battle: Battle, craft: Craft, fate: str, rule: str, workings: Workings | None = None
) -> None:
    """`fate` follows the unit's name in a sentence."""
    if craft.gone:
        return
    if craft.expires_s is None:
        battle.tell(craft, "damage", f"{craft.name} {fate}.", rule, workings)
    if craft.state == "active":
        strike_off(battle, craft)
    for aircraft in aboard(battle, craft):
        aircraft.state, aircraft.fate = "lost", f"was lost with {craft.name}"
    craft.state, craft.fate, craft.pending = "lost", fate, []
    craft.leg_kt = craft.speed_kt = 0
    battle.forces_changed()


def withdraw(battle: Battle, craft: Craft) -> None:
    for one in (*aboard(battle, craft), craft):
        one.state, one.fate, one.pending = "withdrawn", "withdrew", []
    battle.forces_changed()
