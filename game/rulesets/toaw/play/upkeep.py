"""Between turns: landings, repair, recovery, weather and the airfields' search."""

from game.rulesets.toaw import formulas
from game.rulesets.toaw.book import Weather
from game.rulesets.toaw.play import company, spotting
from game.rulesets.toaw.play.round import Round
from game.rulesets.toaw.world import Piece

_WEATHERS: tuple[Weather, ...] = ("clear", "hazy", "overcast")


def between_turns(now: Round) -> None:
    _land(now)
    for piece in now.world.active():
        in_port = now.theatre.supplies(piece.cell, piece.side)
        base = now.world.pieces.get(piece.base, piece)
        _repair(now, piece, in_port and not piece.moved)
        if not piece.fought:
            rested = now.book.value("wear", "readiness_per_quiet_turn")
            piece.readiness = min(100, piece.readiness + rested)
        if (in_port and not base.moved) or base.kind == "shore":
            piece.supply = min(
                100, piece.supply + now.book.value("wear", "supply_per_turn_in_port")
            )
    for piece in now.world.active():
        piece.strikes, piece.fought, piece.moved = 0, False, False
    for group in list(now.world.groups.values()):
        group.attacked = False
        company.mend(now.world, now.turn, group)
    _change_weather(now)
    now.light = now.theatre.light(now.end_s)
    spotting.search_from_airfields(now)
    spotting.look(now)


def _land(now: Round) -> None:
    for side, forces in now.setup.sides.items():
        for beach in forces.beaches:
            cell = now.theatre.anchorages[beach]
            troops = [p for p in now.world.active(side) if p.kind == "troops" and p.cell == cell]
            for piece in troops:
                piece.state = "landed"
                text = f"{piece.name} lands {piece.weight:.0f} weight at {beach}."
                now.turn.tell(piece.id, "task", text, rule="H6", time_s=now.end_s)
                now.turn.used("landing")
            for enemy in (other for other in now.setup.sides if troops and other != side):
                text = f"Enemy troops have landed at {beach}."
                now.turn.tell(enemy, "signal", text, rule="H6", time_s=now.end_s)


def _repair(now: Round, piece: Piece, in_port: bool) -> None:
    for number, line in enumerate(piece.lines):
        if line.damage:
            ship, hours = now.book.ships[line.unit_class], now.theatre.turn_s / 3600
            due = formulas.repair_points(now.book, ship, hours, in_port)
            points = formulas.chance_rounded(due, now.draws("repair", piece.id, number)())
            if points:
                line.damage = max(0.0, round(line.damage - points, 4))
                where = "in port" if in_port else "at sea"
                text = f"{piece.name} makes repairs {where}: {line.damage:.0f}% damage."
                now.turn.tell(piece.id, "note", text, rule="Repair", time_s=now.end_s)
                now.turn.used("repair")


def _change_weather(now: Round) -> None:
    if now.setup.map.settled or now.end_s >= now.turn.engine.scenario.limit_s:
        return
    before = list(now.world.weather)
    for zone, weather in enumerate(before):
        roll = float(now.turn.dice.d10(now.end_s, "weather", zone))
        for coming in _WEATHERS:
            if (roll := roll - now.book.cell("weather", weather, coming)) <= 0:
                now.world.weather[zone] = coming
                break
    if now.world.weather != before:
        text = f"The weather is now {now.theatre.say_weather(now.world.weather)}."
        now.turn.announce(text, rule="H3", time_s=now.end_s)
