"""The score and the end of the game (2.10)."""

from math import inf

from game.core.common.text import listing
from game.core.knowledge.contacts import UnitState
from game.core.rules.outcomes import drawn, won
from game.core.view import Outcome, View
from game.rulesets.swwas.book import Book
from game.rulesets.swwas.book.ratings import steps_of
from game.rulesets.swwas.formulas.theatre import Theatre
from game.rulesets.swwas.setup import ObjectiveKind, Setup
from game.rulesets.swwas.state import World

_UNSURE = ("damage", "aircraft")


def score(book: Book, world: World, side: str) -> dict[str, int]:
    own = world.ledgers[side]
    enemy = next(ledger for other, ledger in world.ledgers.items() if other != side)
    damage = 0
    for ship in (s for force in world.forces if force.side != side for s in force.ships):
        built = book.ships[ship.of]
        hull = built.boxes["hull"]
        damage += built.points * max(0, hull - ship.boxes["hull"] - ship.old_hull) // hull // 2
    parts = {
        "ships sunk": sum(enemy.sunk.values()),
        "damage": damage,
        "aircraft": sum(enemy.salvage.values()) * book.figure("victory", "air step"),
        "cargo landed": own.cargo * book.figure("victory", "cargo point"),
        **own.objectives,
        "secret orders": sum(points for name, points in own.bounties.items() if name in enemy.sunk),
    }
    return {name: points for name, points in parts.items() if points}


def account(book: Book, world: World, view: View, side: str) -> str:
    parts = score(book, world, side)
    earned = ", ".join(f"{points} for {name}" for name, points in parts.items()) or "nothing"
    lost = listing(list(world.ledgers[side].sunk)) or "no ships"
    return f"{view.sides[side]} scored {earned}; and lost {lost}."


def lead_is_safe(theatre: Theatre, setup: Setup, world: World) -> bool:
    """One side wins even if it loses all that it has, and the other gains every objective."""
    book, sides = theatre.book, list(world.ledgers)
    margin_pct = book.figure("victory", "lead in percent that is still a draw")
    for ahead, behind in (sides, sides[::-1]):
        # Hulls are repaired and aircraft salvaged, so those points may yet be lost.
        sure = sum(n for part, n in score(book, world, ahead).items() if part not in _UNSURE)
        if sure and 100 * (sure - _most(theatre, setup, world, behind, ahead)) > margin_pct * sure:
            return True
    return False


def _most(theatre: Theatre, setup: Setup, world: World, side: str, enemy: str) -> float:
    """All that a side could score. Cargo that can be loaded sets no limit."""
    if any(port.cargo and port.side == side for port in theatre.chart.ports.values()):
        return inf
    book, own = theatre.book, world.ledgers[side]
    ships = [ship for force in world.forces if force.side == enemy for ship in force.ships]
    most: float = sum(score(book, world, side).values()) + sum(own.bounties.values())
    most += sum(book.ships[ship.of].points for ship in ships)
    most += sum(
        book.boats[b.of].points
        for b in world.boats
        if b.side == enemy and b.state != UnitState.LOST
    )
    air = [one for ship in ships for one in ship.air]
    air += [one for base in world.bases if base.side == enemy for one in base.air]
    later = [one for base in setup.bases if base.side == enemy for one in base.replacements]
    steps = sum(one.steps for one in air) + sum(steps_of(n) for r in later for n in r.air.values())
    most += steps * book.figure("victory", "air step")
    hulls = [ship for force in world.forces if force.side == side for ship in force.ships]
    cargo = sum(ship.cargo for ship in hulls)
    for goal in (one for one in theatre.chart.objectives if one.side == side):
        deeds = {
            ObjectiveKind.DELIVER: cargo,
            ObjectiveKind.REACH: len(hulls),
            ObjectiveKind.BOMBARD: goal.most,
        }[goal.kind]
        most += min(goal.most, deeds * goal.points)
    return most + cargo * book.figure("victory", "cargo point")


def has_ended(theatre: Theatre, setup: Setup, world: World) -> bool:
    """By the scenario's own `ending`."""
    if not (ending := setup.ending):
        return False
    return not any(
        not (ship.sailed and theatre.port_at(force.cell, force.side))
        or (ship.cargo and theatre.objectives(force.side, "deliver", force.cell))
        or (ship.cargo and force.legs)
        for force in world.forces
        for ship in force.ships
        if force.side == ending.side and ship.type in ending.types
    )


def outcome(book: Book, world: World, names: dict[str, str]) -> Outcome:
    totals = {side: sum(score(book, world, side).values()) for side in names}
    ahead, behind = sorted(totals, key=lambda side: -totals[side])
    summary = f"{names[ahead]} {totals[ahead]} points, {names[behind]} {totals[behind]}."
    margin_pct = book.figure("victory", "lead in percent that is still a draw")
    if 100 * (totals[ahead] - totals[behind]) <= margin_pct * totals[ahead]:
        return drawn(names, summary)
    return won(ahead, behind, summary)
