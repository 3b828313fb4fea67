"""Air attacks: by order, by interdiction and in reply; through fighters and flak."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from game.core.events import Step
from game.core.geo.grid import Cell
from game.core.text import counted, listing
from game.core.turn import Task
from game.rulesets.toaw import formulas, ratings
from game.rulesets.toaw.formulas import Draw, Shot
from game.rulesets.toaw.play import hits, spotting
from game.rulesets.toaw.play.hits import Attack
from game.rulesets.toaw.play.round import Round
from game.rulesets.toaw.world import Group, Piece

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


def interdict(now: Round, moved: Sequence[Group]) -> None:
    for air, reach in _on_deck(now):
        if air.mission != "interdict" or now.turn.task(air.id) or not _is_bomber(now, air):
            continue
        in_range = now.detected(air, reach)
        for group in in_range:
            cell = now.cell_of(group)
            if group not in moved or cell in now.theatre.ports:
                continue
            flying = spotting.searchers(now, air.side, air.cell, now.turn.time_s)
            chance = formulas.air_interdiction(
                now.value(group),
                sum(map(now.value, in_range)),
                now.setup.divider,
                ratings.search_hexes(now.book, flying, now.theatre.hex_km),
            )
            draw = now.turn.dice.fixed(now.end_s, "interdict", air.id, group.id, *cell)
            if draw < chance or (_has_carrier(now, group) and not group.attacked):
                _send(now, air, cell, "Interdiction")
                now.halted.add(group.id)
                now.turn.used("air interdiction")
                break


def fly(now: Round) -> None:
    """The round's strikes all leave before any arrives. Then the carriers that were hit reply."""
    for air, reach in _on_deck(now):
        if (task := now.turn.task(air.id)) and (cell := _ordered_target(now, air, task, reach)):
            _send(now, air, cell, "4" if cell in now.theatre.ports else "II")
    raids = _resolve(now)
    for air, reach in _on_deck(now):
        armed = now.turn.task(air.id) or (air.mission == "interdict" and _is_bomber(now, air))
        if not (armed and now.world.pieces[air.base].icon == "carrier"):
            continue
        bases = [
            now.world.pieces[enemy.base]
            for raid in raids
            for enemy in raid.units
            if raid.attack.cell == air.cell and enemy.side != air.side
        ]
        carriers = [base.group for base in bases if base.icon == "carrier" and base.active]
        found = [group for group in now.detected(air, reach) if group.id in carriers]
        if cell := now.choose(air, found, nearest=False):
            _send(now, air, cell, "2")
            now.turn.used("counterstrike")
    _resolve(now)


def _on_deck(now: Round) -> list[tuple[Piece, int]]:
    return [
        (air, ratings.air_hexes(now.book, air, now.theatre.hex_km))
        for air in now.world.active()
        if air.kind == "air"
        and air.id not in now.spent
        and air.strikes < now.setup.strikes_per_turn
        and ratings.can_fly(now.book, air, now.light, now.turn.time_s)
    ]


def _is_bomber(now: Round, air: Piece) -> bool:
    return ratings.plane(now.book, air).anti_naval > 0


def _has_carrier(now: Round, group: Group) -> bool:
    return any(piece.icon == "carrier" for piece in now.world.members(group))


def _send(now: Round, air: Piece, cell: Cell, rule: str) -> None:
    now.spent.add(air.id)
    air.strikes += 1
    now.sorties.append((air, cell, rule))


def _ordered_target(now: Round, air: Piece, task: Task, reach: float) -> Cell | None:
    command, turn, space = task.command, now.turn, now.theatre.space
    reach = min(reach, command.number("range", reach))
    if command.has("choice"):
        groups = now.detected(air, reach)
        if command.word("choice") == "carriers":
            groups = [group for group in groups if _has_carrier(now, group)]
        return now.choose(air, groups, nearest=command.word("choice") == "nearest")
    if command.verb == "raid":
        cell = now.theatre.anchorages[command.word("port")]
        return cell if now.hexes(air.cell, cell) <= reach else None
    if command.has("point"):
        point = turn.locate(air.id, command.position("point"))
    else:
        track = command.word("target")
        contact, group = turn.contact(air.id, track), now.group_behind(air, track)
        if group and now.detects(air, group):
            cell = now.cell_of(group)
            return cell if now.hexes(air.cell, cell) <= reach else None
        if not (command.has("blind") and contact and not contact.last.destroyed):
            turn.finish(
                air.id,
                f"{air.name}: the strike is off, as {track} is not in sight.",
                time_s=now.end_s,
            )
            return None
        point = contact.point
    if point is None or now.hexes(air.cell, space.cell(point)) > reach:
        return None
    turn.finish(air.id, f"{air.name}: strike sent to {space.describe(point)}.", time_s=now.end_s)
    return space.cell(point)


def _resolve(now: Round) -> list[_Raid]:
    by_hex: dict[tuple[str, Cell], _Raid] = {}
    for air, cell, rule in now.sorties:
        if air.active:
            raid = _Raid([], Attack(cell, now.world.afloat_in(cell, air.side)), rule)
            by_hex.setdefault((now.turn.viewpoint(air.id), cell), raid).units.append(air)
    now.sorties, raids = [], list(by_hex.values())
    for raid in raids:
        spotting.reveal(now, raid.units[0], raid.attack.targets, "strike", "4")
        _run_in(now, raid)
    for raid in raids:
        for run in raid.runs:
            hits.fall(now, raid.attack, *run)
        _report(now, raid)
    for raid in raids:
        for air in raid.units:
            now.wear(air)
            now.turn.used(f"{ratings.plane(now.book, air).role} planes")
        for air, lost in raid.losses:
            air.lines[0].count = max(0, air.count - lost)
            if air.active and not air.count:
                air.state = "lost"
                text = f"{air.name}: no planes are left."
                now.turn.tell(air.id, "damage", text, rule="H4", time_s=now.end_s)
    if raids:
        hits.count_losses(now, [(raid.units, raid.attack) for raid in raids])
    return raids


def _run_in(now: Round, raid: _Raid) -> None:
    book, attack, side = now.book, raid.attack, raid.units[0].side
    fighters = _fighters(now, attack.cell) if attack.targets else []
    cover = sum(ratings.air_strength(book, air) for air in fighters if air.side != side)
    escort = sum(ratings.air_strength(book, air) for air in fighters if air.side == side)
    strike = sum(ratings.air_strength(book, air) for air in raid.units)
    stopped = formulas.stopped_chance(book, cover, escort, strike)
    flak = formulas.flak_chance(book, ratings.flak(book, filter(now.ready, attack.targets)))
    for air in raid.units:
        draw, spirit = now.draws("strike", air.id), ratings.morale(air)
        due = formulas.attacking_planes(air.count, spirit, now.setup.divider)
        sent = formulas.chance_rounded(due, draw())
        met = sum(draw() < stopped for _ in range(sent))
        killed = sum(draw() < book.value("air_defence", "stopped_destroyed") for _ in range(met))
        downed = sum(draw() < flak for _ in range(sent - met))
        seen = now.visibility(air.cell, attack.cell)
        shot = formulas.plane_shot(book, ratings.plane(book, air), now.skill(air), seen)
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
        draw = now.draws("dogfight", air.id, raid.units[0].id)
        lost = formulas.chance_rounded(air.count * against / now.setup.divider, draw())
        raid.losses.append((air, lost))
    for name, present in (("fighter cover", cover), ("flak", flak)):
        if present:
            now.turn.used(name)


def _fighters(now: Round, cell: Cell) -> list[Piece]:
    return [
        air
        for air in now.world.active()
        if air.kind == "air"
        and air.mission == "cover"
        and not now.turn.task(air.id)
        and ratings.can_fly(now.book, air, now.light, now.turn.time_s)
        and now.hexes(air.cell, cell) <= ratings.air_hexes(now.book, air, now.theatre.hex_km)
    ]


def _report(now: Round, raid: _Raid) -> None:
    first, attack = raid.units[0], raid.attack
    contact = now.contact_in(first, attack.cell)
    target = now.theatre.say(attack.cell)
    if contact and attack.cell not in now.theatre.ports:
        target = contact.label
    planes = counted(sum(raid.sent.values()), "plane")
    ours = sum(lost for air, lost in raid.losses if air.side == first.side)
    theirs = sum(lost for air, lost in raid.losses if air.side != first.side)
    names = listing([air.name for air in raid.units])
    result = hits.seen_result(now, attack) if attack.targets else "no ships are there"
    text = f"{_SAID.get(raid.rule, 'Strike')} on {target} by {planes} of {names}: {result}."
    if not any(raid.sent.values()):
        text = f"{names} could get no plane up against {target} in this round."
    text += f" {raid.turned_back} turned back." * bool(raid.turned_back)
    text += f" We lost {counted(ours, 'plane')}." * bool(ours)
    text += f" {counted(theirs, 'enemy fighter')} shot down." * bool(theirs)
    now.turn.tell(
        first.id,
        "result",
        text,
        rule=raid.rule,
        workings=hits.workings(attack, in_full=False),
        full_workings=hits.workings(attack, in_full=True),
        track=contact.track if contact else "",
        point=now.theatre.point(attack.cell),
        time_s=now.end_s,
    )
    if not attack.targets:
        for air in raid.units:
            task = now.turn.task(air.id)
            if task and task.command.verb == "raid":
                now.turn.finish(air.id, f"{air.name}: the raid is over.", time_s=now.end_s)
    elif any(raid.sent.values()) or ours or theirs:
        kinds = listing([f"{number} {kind}" for kind, number in raid.sent.items() if number])
        opening = f"is attacked from the air by {kinds or 'fighters'}."
        opening += f" {ours} shot down." * bool(ours)
        opening += f" We lost {counted(theirs, 'fighter')}." * bool(theirs)
        hits.tell_targets(now, attack, opening, raid.rule)
