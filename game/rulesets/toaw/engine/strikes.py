"""Air attacks: by order, by interdiction and in reply; through fighters and flak."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from game.core.common.text import counted, listing
from game.core.geo.grid import Cell
from game.core.knowledge.events import EventKind, Step
from game.core.turns.turn import Task
from game.rulesets.toaw import formulas
from game.rulesets.toaw.book import Flag
from game.rulesets.toaw.engine import hits, spotting
from game.rulesets.toaw.engine.context import StepContext
from game.rulesets.toaw.engine.hits import Attack
from game.rulesets.toaw.formulas import Draw, Shot, ratings
from game.rulesets.toaw.setup import Mission
from game.rulesets.toaw.state import Group, Piece, PieceKind, PieceState

FLOWN = "flown"
"""In the memo of a strike that has gone at least once."""
_SAID = {"Interdiction": "Interdiction", "2": "Counterstrike", "4": "Port attack"}


@dataclass
class _Raid:
    """Every air unit that one commander sends against one hex in a round."""

    units: list[Piece]
    attack: Attack
    rule: str
    sent: dict[str, int] = field(default_factory=dict)
    """Planes, by type."""
    runs: list[tuple[Shot, int, Draw]] = field(default_factory=list)
    losses: list[tuple[Piece, int]] = field(default_factory=list)
    turned_back: int = 0


def interdict(ctx: StepContext, moved: Sequence[Group]) -> None:
    for air, reach in _on_deck(ctx):
        if air.mission != Mission.INTERDICT or ctx.turn.task(air.id) or not _is_bomber(ctx, air):
            continue
        in_range = ctx.detected(air, reach)
        for group in in_range:
            cell = ctx.cell_of(group)
            if group not in moved or cell in ctx.theatre.ports:
                continue
            flying = spotting.searchers(ctx, air.side, air.cell, ctx.turn.time_s)
            chance = formulas.air_interdiction(
                ctx.value(group),
                sum(map(ctx.value, in_range)),
                ctx.setup.divider,
                ratings.search_hexes(ctx.book, flying, ctx.theatre.hex_km),
            )
            draw = ctx.turn.dice.fixed(ctx.now_s, "interdict", air.id, group.id, *cell)
            if draw < chance or (_has_carrier(ctx, group) and not group.attacked):
                _send(ctx, air, cell, "Interdiction")
                ctx.halted.add(group.id)
                ctx.turn.used("air interdiction")
                break


def fly(ctx: StepContext) -> None:
    """The round's strikes all leave before any arrives. Then the carriers that were hit reply."""
    for air, reach in _on_deck(ctx):
        if (task := ctx.turn.task(air.id)) and (cell := _ordered_target(ctx, air, task, reach)):
            task.memo[FLOWN] = 1
            _send(ctx, air, cell, "4" if cell in ctx.theatre.ports else "II")
    raids = _resolve(ctx)
    for air, reach in _on_deck(ctx):
        armed = ctx.turn.task(air.id) or (air.mission == Mission.INTERDICT and _is_bomber(ctx, air))
        if not (armed and ctx.world.pieces[air.base].icon == Flag.CARRIER):
            continue
        bases = [
            ctx.world.pieces[enemy.base]
            for raid in raids
            for enemy in raid.units
            if raid.attack.cell == air.cell and enemy.side != air.side
        ]
        carriers = [base.group for base in bases if base.icon == Flag.CARRIER and base.active]
        found = [group for group in ctx.detected(air, reach) if group.id in carriers]
        if cell := ctx.choose(air, found, nearest=False):
            _send(ctx, air, cell, "2")
            ctx.turn.used("counterstrike")
    _resolve(ctx)


def _on_deck(ctx: StepContext) -> list[tuple[Piece, int]]:
    return [
        (air, ratings.air_hexes(ctx.book, air, ctx.theatre.hex_km))
        for air in ctx.world.active()
        if air.kind == PieceKind.AIR
        and air.id not in ctx.spent
        and air.strikes < ctx.setup.strikes_per_turn
        and ratings.can_fly(ctx.book, air, ctx.light, ctx.turn.time_s)
    ]


def _is_bomber(ctx: StepContext, air: Piece) -> bool:
    return ratings.plane(ctx.book, air).anti_naval > 0


def _has_carrier(ctx: StepContext, group: Group) -> bool:
    return any(piece.icon == Flag.CARRIER for piece in ctx.world.members(group))


def _send(ctx: StepContext, air: Piece, cell: Cell, rule: str) -> None:
    ctx.spent.add(air.id)
    air.strikes += 1
    ctx.sorties.append((air, cell, rule))


def _ordered_target(ctx: StepContext, air: Piece, task: Task, reach: float) -> Cell | None:
    command, turn, space = task.command, ctx.turn, ctx.theatre.space
    reach = min(reach, command.number("range", reach))
    if command.has("choice"):
        groups = ctx.detected(air, reach)
        if command.word("choice") == "carriers":
            groups = [group for group in groups if _has_carrier(ctx, group)]
        return ctx.choose(air, groups, nearest=command.word("choice") == "nearest")
    if command.verb == "raid":
        cell = ctx.theatre.anchorages[command.word("port")]
        return cell if ctx.hexes(air.cell, cell) <= reach else None
    if command.has("point"):
        point = turn.locate(air.id, command.position("point"))
    else:
        track = command.word("target")
        contact, group = turn.contact(air.id, track), ctx.group_behind(air, track)
        if group and ctx.detects(air, group):
            cell = ctx.cell_of(group)
            return cell if ctx.hexes(air.cell, cell) <= reach else None
        if not (command.has("blind") and contact and not contact.last.destroyed):
            return None
        point = contact.point
    if point is None or ctx.hexes(air.cell, space.cell(point)) > reach:
        return None
    turn.finish(air.id, f"{air.name}: strike sent to {space.describe(point)}.", time_s=ctx.now_s)
    return space.cell(point)


def _resolve(ctx: StepContext) -> list[_Raid]:
    by_hex: dict[tuple[str, Cell], _Raid] = {}
    for air, cell, rule in ctx.sorties:
        if air.active:
            raid = _Raid([], Attack(cell, ctx.world.afloat_in(cell, air.side)), rule)
            by_hex.setdefault((ctx.turn.viewpoint(air.id), cell), raid).units.append(air)
    ctx.sorties, raids = [], list(by_hex.values())
    for raid in raids:
        spotting.reveal(ctx, raid.units[0], raid.attack.targets, "strike", "4")
        _run_in(ctx, raid)
    for raid in raids:
        for run in raid.runs:
            hits.fall(ctx, raid.attack, *run)
        _report(ctx, raid)
    for raid in raids:
        for air in raid.units:
            ctx.wear(air)
            ctx.turn.used(f"{ratings.plane(ctx.book, air).role} planes")
        for air, lost in raid.losses:
            air.lines[0].count = max(0, air.count - lost)
            if air.active and not air.count:
                air.state = PieceState.LOST
                text = f"{air.name}: no planes are left."
                ctx.tell(air, EventKind.DAMAGE, text, "H4")
    if raids:
        hits.count_losses(ctx, [(raid.units, raid.attack) for raid in raids])
    return raids


def _run_in(ctx: StepContext, raid: _Raid) -> None:
    book, attack, side = ctx.book, raid.attack, raid.units[0].side
    fighters = _fighters(ctx, attack.cell) if attack.targets else []
    cover = sum(ratings.air_strength(book, air) for air in fighters if air.side != side)
    escort = sum(ratings.air_strength(book, air) for air in fighters if air.side == side)
    strike = sum(ratings.air_strength(book, air) for air in raid.units)
    stopped = formulas.stopped_chance(book, cover, escort, strike)
    firing = [one for one in attack.targets if ctx.ready(one) and not ctx.turn.is_phantom(one.id)]
    flak = formulas.flak_chance(book, ratings.flak(book, firing))
    for air in raid.units:
        draw, spirit = ctx.draws("strike", air.id), ratings.morale(air)
        due = formulas.attacking_planes(air.count, spirit, ctx.setup.divider)
        sent = formulas.chance_rounded(due, draw())
        met = sum(draw() < stopped for _ in range(sent))
        killed = sum(draw() < book.air_defence.stopped_destroyed for _ in range(met))
        downed = sum(draw() < flak for _ in range(sent - met))
        seen = ctx.visibility(air.cell, attack.cell)
        shot = formulas.plane_shot(book, ratings.plane(book, air), ctx.skill(air), seen)
        raid.runs.append((shot, sent - met - downed, draw))
        raid.losses.append((air, killed + downed))
        raid.turned_back += met - killed
        kind = air.lines[0].unit_class
        raid.sent[kind] = raid.sent.get(kind, 0) + sent
        value = (
            f"{due:.1f} planes due at morale {spirit:.0%}, {sent} flew; fighters stopped {met} and"
            f" flak {downed}; skill {shot.skill:g} and aim {shot.aim:.3g} against agility"
        )
        attack.steps.append(Step(label=air.name, value=value, rule="II"))
    for air in fighters if cover and escort else ():
        against = (cover if air.side == side else escort) / (cover + escort)
        draw = ctx.draws("dogfight", air.id, raid.units[0].id)
        lost = formulas.chance_rounded(air.count * against / ctx.setup.divider, draw())
        raid.losses.append((air, lost))
    for name, present in (("fighter cover", cover), ("flak", flak)):
        if present:
            ctx.turn.used(name)


def _fighters(ctx: StepContext, cell: Cell) -> list[Piece]:
    return [
        air
        for air in ctx.world.active()
        if air.kind == PieceKind.AIR
        and air.mission == Mission.COVER
        and not ctx.turn.task(air.id)
        and ratings.can_fly(ctx.book, air, ctx.light, ctx.turn.time_s)
        and ctx.hexes(air.cell, cell) <= ratings.air_hexes(ctx.book, air, ctx.theatre.hex_km)
    ]


def _report(ctx: StepContext, raid: _Raid) -> None:
    first, attack = raid.units[0], raid.attack
    contact = ctx.contact_in(first, attack.cell)
    target = ctx.theatre.say(attack.cell)
    if contact and attack.cell not in ctx.theatre.ports:
        target = contact.label
    planes = counted(sum(raid.sent.values()), "plane")
    ours = sum(lost for air, lost in raid.losses if air.side == first.side)
    theirs = sum(lost for air, lost in raid.losses if air.side != first.side)
    names = listing([air.name for air in raid.units])
    result = hits.seen_result(ctx, attack) if attack.targets else "no ships are there"
    text = f"{_SAID.get(raid.rule, 'Strike')} on {target} by {planes} of {names}: {result}."
    if not any(raid.sent.values()):
        text = f"{names} could get no plane up against {target} in this round."
    text += f" {raid.turned_back} turned back." * bool(raid.turned_back)
    text += f" We lost {counted(ours, 'plane')}." * bool(ours)
    text += f" {counted(theirs, 'enemy fighter')} shot down." * bool(theirs)
    hits.tell_attacker(ctx, first, attack, text, raid.rule)
    if not attack.targets:
        for air in raid.units:
            task = ctx.turn.task(air.id)
            if task and task.command.verb == "raid":
                ctx.turn.finish(air.id, f"{air.name}: the raid is over.", time_s=ctx.now_s)
    elif any(raid.sent.values()) or ours or theirs:
        kinds = listing([f"{number} {kind}" for kind, number in raid.sent.items() if number])
        opening = f"is attacked from the air by {kinds or 'fighters'}."
        opening += f" {ours} shot down." * bool(ours)
        opening += f" We lost {counted(theirs, 'fighter')}." * bool(theirs)
        hits.tell_targets(ctx, attack, opening, raid.rule)
