"""The computer's admiral. It sees what a player would, and writes orders as one would."""

from game.core.opponent.mind import Advice, Mind
from game.rulesets.toaw.book import Book
from game.rulesets.toaw.staff.opponent import air, groups
from game.rulesets.toaw.staff.opponent.situation import Situation


def advise(book: Book, mind: Mind) -> list[Advice]:
    situation = Situation(book, mind)
    advice = list(air.orders(situation))
    for unit in mind.units:
        own = situation.own[unit.name]
        leads = own.leader in ("", unit.name)
        if leads and own.gun_hexes and not any(one.startswith("engaging") for one in unit.status):
            advice.append(Advice(unit.name, "engage largest", "Her guns then fire every round."))
        if own.leader == unit.name and unit.point and not (own.moored or own.retiring):
            advice += groups.orders(situation, unit, unit.point)
    return advice
