"""CAP, escorts and bombers' guns (16.5, 16.6, 17.1 to 17.3)."""

from game.core.common.text import counted
from game.core.geo.grid import Cell
from game.core.knowledge.events import EventKind
from game.core.rules.rolls import Rolls
from game.rulesets.swwas import formulas
from game.rulesets.swwas.book import Book
from game.rulesets.swwas.engine.flying import Flyer, Patrol, Sky, has_radar, nation_of
from game.rulesets.swwas.formulas import words
from game.rulesets.swwas.formulas.tally import Tally
from game.rulesets.swwas.setup import Quality
from game.rulesets.swwas.state import Force


def flying(flyers: list[Flyer]) -> list[Flyer]:
    return [flyer for flyer in flyers if not flyer.down]


def shoot_down(flyers: list[Flyer], hits: int, rolls: Rolls) -> None:
    for _ in range(min(hits, len(flying(flyers)))):
        rolls.pick(flying(flyers)).down = True


def fight(
    book: Book,
    cap: list[Flyer],
    escorts: list[Flyer],
    bombers: list[Flyer],
    rolls: Rolls,
    high: bool = False,
    radar: bool = False,
) -> None:
    """One round."""
    if escorts:
        margin = _initiative(book, cap, rolls, not high, radar)
        margin -= _initiative(book, escorts, rolls, high, False)
        on_escorts = _fire(book, cap, escorts, rolls, max(0, min(2, margin // 2)))
        on_cap = _fire(book, escorts, cap, rolls, max(0, min(2, -margin // 2)))
        shoot_down(escorts, on_escorts, rolls)
        shoot_down(cap, on_cap, rolls)
    through = flying(cap)[len(flying(escorts)) :]
    if through and bombers:
        on_bombers = _fire(book, through, bombers, rolls, 0)
        gunners = sorted(bombers, key=lambda flyer: -flyer.plane.air)[: len(through)]
        shoot_down(through, _fire(book, gunners, through, rolls, 0), rolls)
        shoot_down(bombers, on_bombers, rolls)


def run_the_gauntlet(
    sky: Sky, flight: list[Flyer], escorts: list[Flyer], path: list[Cell], high: bool
) -> None:
    """Enemy CAP fights one round in each zone of the inbound leg that it covers."""
    ctx, host = sky.ctx, [*flight, *escorts][0].host
    before = flying([*flight, *escorts])
    met: dict[Flyer, None] = {}
    for place, cell in enumerate(path):
        rolls = ctx.rolls("intercept", host.id, place)
        cap, radar = [], False
        for patrol, away in _covering(sky, host.side, cell):
            tally = formulas.interception(
                ctx.environment(patrol.covers), away, _guided(sky, patrol)
            )
            if rising := [f for f in flying(patrol.flyers) if rolls.die() >= tally.needs]:
                cap += rising
                radar = radar or _guided(sky, patrol)
        if cap and flying(before):
            met |= dict.fromkeys(cap)
            for flyer in flying(before):
                flyer.over = cell
            fight(ctx.book, cap, flying(escorts), flying(flight), rolls, high, radar)
    if not met:
        return
    ctx.turn.used("CAP")
    lost = [flyer for flyer in before if flyer.down]
    text = f"{host.name}'s flight meets {counted(len(met), 'fighter step')}"
    ctx.tell(host, EventKind.RESULT, f"{text}: {_score(list(met), lost)}", "17.3")
    roles = words.steps(flyer.role for flyer in before)
    for defender in {flyer.host.id: flyer.host for flyer in met}.values():
        own = [flyer for flyer in met if flyer.host is defender and flyer.down]
        text = f"{defender.name}'s CAP intercepts {roles}: {_score(lost, own)}"
        ctx.tell(defender, EventKind.RESULT, text, "17.3")


def snooper_survives(sky: Sky, snooper: Flyer, force: Force, purpose: str) -> bool:
    ctx = sky.ctx
    rolls = ctx.rolls(purpose, snooper.host.id, force.id)
    for patrol, away in _covering(sky, snooper.host.side, force.cell)[:1]:
        tally = formulas.interception(
            ctx.environment(force), away, _guided(sky, patrol), searcher=True
        )
        if rolls.die() < tally.needs:
            break
        fighter, snooper.over = flying(patrol.flyers)[0], force.cell
        fight(ctx.book, [fighter], [], [snooper], rolls)
        fate = "shoots down" if snooper.down else "chases"
        text = f"{patrol.host.name}'s CAP {fate} a search aircraft"
        text += f", and loses a {fighter.plane.name} step." if fighter.down else "."
        ctx.tell(patrol.host, EventKind.RESULT, text, "16.6")
        if snooper.down:
            text = f"{snooper.host.name}: a {snooper.plane.name} step on search is overdue."
            ctx.tell(snooper.host, EventKind.NOTE, text, "16.6")
    return not snooper.down


def _covering(sky: Sky, intruder: str, cell: Cell) -> list[tuple[Patrol, int]]:
    ctx, found = sky.ctx, []
    for patrol in sky.caps:
        away = ctx.theatre.distance(patrol.covers.cell, cell)
        reach = formulas.cap_reach(ctx.book, nation_of(patrol.host), ctx.date.year)
        able = flying(patrol.flyers) and not ctx.environment(patrol.covers).foul
        if patrol.host.side != intruder and away <= reach and able:
            found.append((patrol, away))
    return sorted(found, key=lambda pair: pair[1])


def _guided(sky: Sky, patrol: Patrol) -> bool:
    covers = patrol.covers
    company = sky.ctx.company(sky.ctx.leader(covers)) if isinstance(covers, Force) else [covers]
    return any(has_radar(one) for one in company)


def _score(enemy: list[Flyer], own_lost: list[Flyer]) -> str:
    lost = words.steps(flyer.plane.name for flyer in own_lost) if own_lost else "none"
    return f"shoots down {sum(flyer.down for flyer in enemy) or 'none'}, loses {lost}."


def _initiative(book: Book, group: list[Flyer], rolls: Rolls, above: bool, radar: bool) -> int:
    best = max(group, key=lambda flyer: flyer.plane.air)
    tally = Tally(book, "air_initiative", "17.1").add("altitude", above).add("radar", radar)
    if best.squadron.quality != Quality.NORMAL:
        tally.add(best.squadron.quality)
    return rolls.die() + best.plane.air + tally.total


def _fire(book: Book, firers: list[Flyer], targets: list[Flyer], rolls: Rolls, bonus: int) -> int:
    matched = any(flyer.plane.superior for flyer in targets)
    return sum(
        rolls.hits(
            flyer.plane.air,
            book.figure(
                "air_hits",
                "superior fighter" if flyer.plane.superior and not matched else "fighter",
            )
            - bonus,
        )
        for flyer in firers
    )
