"""Shots and planes fall on a hex: targets (4), damage (IV) and losses (V)."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from game.core.common.text import counted, listing
from game.core.geo.grid import Cell
from game.core.knowledge.events import EventKind, Fire, Step, Workings
from game.rulesets.toaw import formulas
from game.rulesets.toaw.book import FLAG_WORDS
from game.rulesets.toaw.engine import groups, spotting
from game.rulesets.toaw.engine.context import StepContext
from game.rulesets.toaw.formulas import Draw, Hull, Shot, ratings
from game.rulesets.toaw.state import Line, Piece, PieceKind, PieceState

T = TypeVar("T")

_SERIOUS = 5
"""Damage points from one attack that earn a report of their own."""
_GROUP = "'s group"


@dataclass
class Harm:
    """What one attack did to one unit."""

    hits: int = 0
    penetrations: int = 0
    criticals: int = 0
    points: float = 0.0
    sunk: list[str] = field(default_factory=list)
    """The classes of the ships."""
    steps: list[Step] = field(default_factory=list)


@dataclass
class Attack:
    """All that one side throws at one hex at one moment."""

    cell: Cell
    targets: list[Piece]
    harm: dict[str, Harm] = field(default_factory=dict)
    steps: list[Step] = field(default_factory=list)
    """The attacker's own arithmetic, which it may know."""

    @property
    def hits(self) -> int:
        return sum(harm.hits for harm in self.harm.values())


def fall(ctx: StepContext, attack: Attack, shot: Shot, number: int, draw: Draw) -> None:
    explained: list[str] = []
    for _ in range(number):
        afloat = [p for p in attack.targets if (p.count or p.weight > 0)]
        afloat = [p for p in afloat if not (shot.torpedo and p.inboard and p.moored)]
        if not afloat:
            return
        piece = _pick(afloat, [ratings.priority(ctx.book, p) for p in afloat], draw)
        lines = [line for line in piece.lines if line.count]
        weights = [line.count * ratings.ship_value(ctx.book, line) for line in lines]
        line = _pick(lines, weights, draw) if lines else None
        harm, hull = attack.harm.setdefault(piece.id, Harm()), _hull(ctx, piece, line)
        if piece.id not in explained:
            explained.append(piece.id)
            harm.steps.append(_explain(ctx, piece, shot, hull))
        hit = formulas.resolve_shot(
            ctx.book, shot, hull, line.damage if line else harm.points, draw
        )
        if hit is None:
            continue
        harm.hits += 1
        harm.penetrations += hit.penetrated
        harm.criticals += hit.critical
        harm.points += hit.damage
        if line is None:
            _drown(piece, hit.damage, draw)
        elif (damage := round(line.damage + hit.damage, 4)) < 100:
            line.damage = damage
        else:
            line.count, line.damage = line.count - 1, 0.0
            harm.sunk.append(line.unit_class)


def _figures(ctx: StepContext, attack: Attack) -> Fire:
    def kinds(classes: Sequence[str]) -> list[str]:
        return [FLAG_WORDS[ctx.book.ships[name].flag] for name in classes]

    struck = [piece for piece in attack.targets if attack.harm.get(piece.id, Harm()).hits]
    heavy_from = ctx.book.damage.heavy_from
    heavy = [n.unit_class for piece in struck for n in piece.lines if n.damage >= heavy_from]
    sunk = [name for piece in struck for name in attack.harm[piece.id].sunk]
    return Fire(hits=attack.hits, sunk=kinds(sunk), crippled=kinds(heavy))


def seen_result(ctx: StepContext, attack: Attack) -> str:
    """Hits, sinkings and heavy damage, with no names and no exact figures."""

    def kinds(words: Sequence[str]) -> str:
        return listing([counted(words.count(word), word) for word in dict.fromkeys(words)])

    struck = [piece for piece in attack.targets if attack.harm.get(piece.id, Harm()).hits]
    seen = _figures(ctx, attack)
    sunk, heavy = seen.sunk, seen.crippled
    parts = [counted(attack.hits, "hit") if attack.hits else "no hits"]
    parts += [f"{kinds(sunk)} sunk"] * bool(sunk) + [f"{kinds(heavy)} badly damaged"] * bool(heavy)
    if troops := [piece for piece in struck if piece.kind == PieceKind.TROOPS]:
        parts.append("transports hit" if any(p.weight for p in troops) else "transports sunk")
    return ", ".join(parts)


def _workings(attack: Attack, in_full: bool) -> Workings:
    """The chances against each ship would give away its class and damage."""
    steps = list(attack.steps)
    for piece in attack.targets if in_full else ():
        if harm := attack.harm.get(piece.id):
            steps += [*harm.steps, _tally(piece, harm)]
    return Workings(steps=steps, roll=counted(attack.hits, "hit"), success=attack.hits > 0)


def tell_attacker(ctx: StepContext, by: Piece, attack: Attack, text: str, rule: str) -> None:
    contact, point = ctx.contact_in(by, attack.cell), ctx.theatre.point(attack.cell)
    known, full = _workings(attack, in_full=False), _workings(attack, in_full=True)
    track = contact.track if contact else ""
    ctx.tell(
        by,
        EventKind.RESULT,
        text,
        rule,
        known,
        full,
        track=track,
        point=point,
        fire=_figures(ctx, attack),
    )


def tell_targets(ctx: StepContext, attack: Attack, opening: str, rule: str) -> None:
    """One report for each group in the hex, and one more for each unit that is really hurt.

    `opening` follows the name of the group.
    """
    parties: dict[tuple[str, str], list[Piece]] = {}
    for piece in attack.targets:
        ctx.world.groups[piece.group].attacked = True
        parties.setdefault((piece.group, ctx.turn.viewpoint(piece.id)), []).append(piece)
    for (group_id, _), members in parties.items():
        leader = ctx.world.leader(ctx.world.groups[group_id])
        told = leader if any(piece is leader for piece in members) else members[0]
        struck = [(p, harm) for p in members if (harm := attack.harm.get(p.id)) and harm.hits]
        hurt = [(p, harm) for p, harm in struck if harm.points >= _SERIOUS or harm.sunk]
        scratched = [
            f"to {piece.name} " * (len(members) > 1) + f"(now {_percent(piece)})"
            for piece, harm in struck
            if harm.points and (piece, harm) not in hurt
        ]
        taken = sum(harm.hits for _, harm in struck)
        text = f"{told.name}{_GROUP * (len(members) > 1)} {opening}"
        text += f" {counted(taken, 'hit') if taken else 'No hits'}"
        text += f"; slight damage {listing(scratched)}" * bool(scratched)
        text += "; no damage." if taken and not (scratched or hurt) else "."
        tallies = Workings(steps=[_tally(piece, harm) for piece, harm in struck])
        ctx.tell(told, EventKind.ATTACK, text, rule, workings=tallies)
        for piece, harm in hurt:
            section = "V" if harm.sunk or piece.kind == PieceKind.TROOPS else "IV"
            tally, point = Workings(steps=[_tally(piece, harm)]), ctx.theatre.point(attack.cell)
            ctx.tell(piece, EventKind.DAMAGE, _own_damage(piece, harm), section, tally, point=point)


def count_losses(ctx: StepContext, attacks: Sequence[tuple[Sequence[Piece], Attack]]) -> None:
    """Only once every attack of the moment has fallen does anything leave the game."""
    world = ctx.world
    for piece in (piece for _, attack in attacks for piece in attack.targets):
        if not piece.count and piece.weight <= 0:
            piece.state = PieceState.LOST
    close_flight_decks(ctx)
    for attackers, attack in attacks:
        for group_id in dict.fromkeys(piece.group for piece in attack.targets):
            if (group := world.groups.get(group_id)) and not world.members(group):
                for attacker in attackers:
                    spotting.see_destroyed(ctx, attacker, group)
    for group in list(world.groups.values()):
        groups.mend(world, ctx.turn, group)
    spotting.look(ctx)


def close_flight_decks(ctx: StepContext) -> None:
    limit = ctx.book.damage.carrier_closed_above
    for base in ctx.world.pieces.values():
        if (base.state == PieceState.LOST or base.damage > limit) and (
            aboard := ctx.world.air_of(base)
        ):
            planes = counted(sum(air.count for air in aboard), "plane")
            for air in aboard:
                air.state, air.lines[0].count = PieceState.LOST, 0
            cause = "can no longer fly off aircraft" if base.active else "is gone"
            text = f"{base.name} {cause}: {planes} lost."
            ctx.tell(base, EventKind.DAMAGE, text, "V")


def _pick(options: Sequence[T], weights: Sequence[float], draw: Draw) -> T:
    left = draw() * sum(weights)
    for option, weight in zip(options, weights, strict=True):
        if (left := left - weight) < 0:
            return option
    return options[-1]


def _hull(ctx: StepContext, piece: Piece, line: Line | None) -> Hull:
    in_port, side = piece.cell in ctx.theatre.ports, ctx.setup.sides[piece.side]
    if line:
        ship = ctx.book.ships[line.unit_class]
        hull = formulas.ship_hull(ctx.book, ship, line.damage, in_port, piece.moored)
    else:
        hull = formulas.embarked_hull(ctx.book, in_port)
    return replace(hull, shock=side.shock, critical_scalar=side.critical_scalar)


def _drown(piece: Piece, points: float, draw: Draw) -> None:
    share = min(1.0, points / piece.weight)
    for item, number in piece.cargo.items():
        piece.cargo[item] -= formulas.chance_rounded(number * share, draw())
    piece.weight = max(0.0, round(piece.weight - points, 4))
    if piece.weight < 1:
        piece.weight, piece.cargo = 0.0, dict.fromkeys(piece.cargo, 0)


def _explain(ctx: StepContext, piece: Piece, shot: Shot, hull: Hull) -> Step:
    checks = formulas.first_check(shot, hull), formulas.second_check(shot, hull)
    value = (
        f"checks {checks[0]:.0%} and {checks[1]:.0%},"
        f" penetration {formulas.penetration_chance(shot, hull):.0%},"
        f" magazine {formulas.critical_chance(ctx.book, shot, hull):.1%}"
    )
    return Step(label=f"{shot.shell_kg:g} kg at {piece.name}", value=value, rule="III")


def _tally(piece: Piece, harm: Harm) -> Step:
    value = (
        f"{counted(harm.hits, 'hit')}, {harm.penetrations} through the armour,"
        f" {counted(harm.criticals, 'magazine explosion')}, {harm.points:.1f} points"
    )
    return Step(label=piece.name, value=value, rule="IV")


def _own_damage(piece: Piece, harm: Harm) -> str:
    text = f"{piece.name} takes {counted(harm.hits, 'hit')}"
    if piece.kind == PieceKind.TROOPS:
        left = f"{piece.weight:.0f} weight is left" if piece.weight else "all the troops are lost"
        return f"{text}: {left}."
    text += " and a magazine explodes" * bool(harm.criticals)
    if not piece.count:
        return f"{text}: {'sunk' if len(harm.sunk) == 1 else f'all {len(harm.sunk)} sunk'}."
    parts = [f"{counted(len(harm.sunk), 'ship')} sunk, {piece.count} left"] * bool(harm.sunk)
    if piece.damage or not parts:
        parts.append("lead ship at " * (piece.count > 1) + f"{_percent(piece)} damage")
    return f"{text}: {', '.join(parts)}."


def _percent(piece: Piece) -> str:
    return f"{min(99, piece.damage):.0f}%"
