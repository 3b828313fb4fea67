"""The computer's admiral, who works from the view alone."""

from game.core.knowledge.contacts import Domain, UnitState
from game.core.opponent.mind import Advice, Mind
from game.rulesets.swwas.formulas.theatre import Theatre
from game.rulesets.swwas.staff.opponent import air, battle, forces, submarines, voyages
from game.rulesets.swwas.staff.opponent.situation import Situation
from game.rulesets.swwas.state import VOYAGES


def advise(theatre: Theatre, mind: Mind) -> list[Advice]:
    situation = Situation(theatre, mind)
    advice: list[Advice] = []
    for unit in mind.units:
        own = situation.own[unit.name]
        if unit.state != UnitState.ACTIVE:
            continue
        if unit.domain == Domain.SUBMARINE:
            advice += submarines.orders(situation, unit)
            continue
        advice += air.orders(situation, unit)
        if own.in_action:
            advice += battle.orders(situation, unit)
        elif own.mission in VOYAGES:
            advice += voyages.orders(situation, unit)
        elif unit.domain == Domain.SURFACE:
            advice += forces.orders(situation, unit)
    return advice
