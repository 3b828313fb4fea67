"""Orders for a surface action, once each side can see what it has met."""

from collections.abc import Iterable, Iterator

from game.core.opponent.mind import Advice, Temperament
from game.core.view import Unit
from game.rulesets.swwas.book.ratings import BATTLESHIPS, CARRIERS, MERCHANTS, SMALL, TYPE_NAMES
from game.rulesets.swwas.formulas import FOUL
from game.rulesets.swwas.staff.opponent.reports import GUN_POWER
from game.rulesets.swwas.staff.opponent.situation import Situation
from game.rulesets.swwas.state import VOYAGES

_ODDS = {Temperament.CAUTIOUS: 1.1, Temperament.STEADY: 0.95, Temperament.BOLD: 0.8}
"""The least share of the enemy's strength with which it fights."""
_CLEAR_ZONES = 4
_TYPES = {name: kind for kind, name in TYPE_NAMES.items()}


def is_worth_the_risk(situation: Situation, guards: Iterable[str]) -> bool:
    """For a prize. An admiral knows that battleships will not let her reach it."""
    return situation.skill < 2 or not {*guards} & {*BATTLESHIPS}


def odds_wanted(situation: Situation, for_a_prize: bool) -> float:
    """Transports and carriers are worth a fight at worse odds."""
    return _ODDS[situation.mind.temperament] * (0.95 - 0.12 * situation.skill if for_a_prize else 1)


def orders(situation: Situation, unit: Unit) -> Iterator[Advice]:
    if situation.skill:
        yield from (Advice(unit.name, *one) for one in _choices(situation, unit))


def _choices(situation: Situation, unit: Unit) -> Iterator[tuple[str, str]]:
    own = situation.own[unit.name]
    foes = {name: _TYPES[name.rpartition(" ")[0]] for name in unit.names.get("foe", [])}
    if not foes or not any(ship.type in GUN_POWER for ship in own.ships):
        return
    beside = [
        one
        for one in situation.view.commandable
        if situation.own[one.name].in_action and situation.own[one.name].cell == own.cell
    ]
    ours = sum(map(situation.guns_of, beside))
    theirs = sum(GUN_POWER.get(kind, 0) for kind in foes.values())
    fair = own.weather not in FOUL
    smoke = fair and any(ship.type in SMALL for ship in own.ships)
    prizes = [kind for kind in foes.values() if kind in (*MERCHANTS, *CARRIERS)]
    shy = own.doctrine.stance == "avoid"
    has_carriers = any(s.type in CARRIERS for one in beside for s in situation.own[one.name].ships)
    tempted = bool(prizes) and is_worth_the_risk(situation, foes.values())
    wanted = odds_wanted(situation, tempted) * (0.85 if tempted else 1.1 + 0.2 * has_carriers)
    if any(one.merchant for one in beside):
        if smoke and (unit.merchant or situation.skill > 1):
            yield "make smoke", "It hides the transports."
        elif fair and own.torpedoes and ours < theirs:
            yield "torpedo attack", "She is outgunned, and cannot leave the convoy."
    elif all(ship.type in SMALL for ship in own.ships) and fair and own.torpedoes:
        yield "torpedo attack", "Torpedoes are all that she can hurt him with."
    elif ours < theirs * wanted:
        yield "disengage", "She is outgunned."
        if smoke:
            yield "make smoke", "It covers her retreat."
        yield from _way_clear(situation, unit)
        return
    elif situation.skill > 1:
        yield "range close", "She means to win outright, and hits best close in."
        if not prizes and any(kind in BATTLESHIPS for kind in foes.values()):
            yield "concentrate on battleships", "They are his strength, and worth the most."
    elif ours > 1.5 * theirs:
        yield "range close", "She is much the stronger, and hits best close in."
    elif shy:
        yield "range 3 hexes", "She is strong enough to fight."
    if prizes and not any(one.merchant for one in beside):
        kind = "carriers" if any(one in CARRIERS for one in prizes) else "transports"
        yield f"concentrate on {kind}", "They are what she came for."


def _way_clear(situation: Situation, unit: Unit) -> Iterator[tuple[str, str]]:
    """Or she would be brought to action in the same zone again and again."""
    own, theatre = situation.own[unit.name], situation.theatre
    port = theatre.nearest_port(own.cell, unit.side)
    is_lingering = theatre.distance(own.cell, situation.bound_for(unit) or own.start) <= 1
    if port and is_lingering and not (own.escorts or own.mission in VOYAGES):
        for cell in theatre.way(own.start, theatre.ports[port])[:_CLEAR_ZONES][-1:]:
            yield f"goto {situation.zone(cell)}", "It takes her clear of him."
