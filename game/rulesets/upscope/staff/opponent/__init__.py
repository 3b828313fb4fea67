"""The computer's captains. They write orders as a player would, from their own side's view."""

from game.core.opponent.mind import Advice, Mind
from game.rulesets.upscope.facts import Forecast
from game.rulesets.upscope.staff.opponent.boats import BoatCaptain
from game.rulesets.upscope.staff.opponent.captain import Captain, Situation
from game.rulesets.upscope.staff.opponent.contemporary import ModernCaptain
from game.rulesets.upscope.staff.opponent.escorts import EscortCaptain, EscortGroup
from game.rulesets.upscope.staff.opponent.ships import ShipCaptain
from game.rulesets.upscope.state import Vessel


def advise(forecast: Forecast, mind: Mind) -> list[Advice]:
    situation = Situation(forecast, mind)
    advice: list[Advice] = []
    group = EscortGroup(situation)
    for vessel in group.in_order():
        captain = _captain_of(situation, group, vessel)
        captain.deploy()
        captain.decide()
        advice += captain.advice
    return advice


def _captain_of(situation: Situation, group: EscortGroup, vessel: Vessel) -> Captain:
    if situation.scene.modern:
        return ModernCaptain(situation, vessel)
    if vessel.is_boat:
        return BoatCaptain(situation, vessel)
    if vessel.kind == "escort":
        return EscortCaptain(situation, vessel, group)
    return ShipCaptain(situation, vessel)
