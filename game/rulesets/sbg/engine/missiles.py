"""Missiles at ships: launch, flight in step 3B, and arrival (rules 3 and 4)."""

from game.core.common.text import counted, listing
from game.core.geo.spaces import say_distance
from game.core.geo.sphere import bearing_deg, distance_nm, offset
from game.core.knowledge.contacts import Domain
from game.core.knowledge.events import EventKind, Fire, Workings
from game.rulesets.sbg.book import Book, run_nm, within
from game.rulesets.sbg.engine import damage, defence, hitting, search, sightings
from game.rulesets.sbg.engine.context import StepContext, apart_nm, bearing_of, say_rounds
from game.rulesets.sbg.formulas import Aimer
from game.rulesets.sbg.formulas.fit import Fit
from game.rulesets.sbg.state import Flight


def speed_kt(book: Book, weapon: str) -> float:
    anti_radar = book.weapons[weapon].anti_radar
    return book.movement.air.anti_radar_missile_kt if anti_radar else book.movement.air.missile_kt


def new_flight(ctx: StepContext, fit: Fit, target: Fit, weapons: list[str], word: str) -> Flight:
    fit.craft.launched += 1
    return Flight(
        side=fit.side,
        name=f"{fit.name} {word} {fit.craft.launched}",
        by=fit.id,
        target=target.id,
        track=ctx.track(fit, target),
        weapons=weapons,
        point=fit.craft.point,
        course_deg=bearing_deg(fit.craft.point, target.craft.point),
        jammed=fit.craft.jammed,
    )


def reckon(ctx: StepContext, flight: Flight, stride_nm: float) -> None:
    """Before it moves. Its true path would point to a target that its side has lost."""
    if ctx.track(ctx.fits[flight.by], ctx.fits[flight.target]):
        flight.reckoned = None
    else:
        plotted = flight.as_plotted()
        flight.reckoned = offset(plotted.point, plotted.course_deg, stride_nm), plotted.course_deg


def launch(ctx: StepContext, fit: Fit, target: Fit, weapons: list[str]) -> None:
    for pace_kt in sorted({speed_kt(ctx.book, name) for name in weapons}, reverse=True):
        alike = [name for name in weapons if speed_kt(ctx.book, name) == pace_kt]
        if not target.active:
            return
        salvo = new_flight(ctx, fit, target, alike, "salvo")
        salvo.located = ctx.setup.area.holds(salvo.point)
        if not within(range_nm := apart_nm(fit, target), run_nm(pace_kt)):
            away = say_distance(ctx.turn.space, range_nm)
            text = f"{fit.name} fires {say_rounds(alike)} at {salvo.track}, {away} away."
            ctx.tell(fit, EventKind.FIRE, text, "3.3", track=salvo.track, fire=_figures(alike))
        ctx.world.salvos.append(salvo)
        _fly(ctx, salvo)


def _figures(weapons: list[str], hits: int | None = None) -> Fire:
    """A mixed salvo is told as written."""
    return Fire(weapon=weapons[0] * (len(set(weapons)) == 1), rounds=len(weapons), hits=hits)


def fly_on(ctx: StepContext) -> None:
    for salvo in list(ctx.world.salvos):
        _fly(ctx, salvo)


def _fly(ctx: StepContext, salvo: Flight) -> None:
    by, target = ctx.fits[salvo.by], ctx.fits[salvo.target]
    pace_kt = speed_kt(ctx.book, salvo.weapons[0])
    to_go_nm = distance_nm(salvo.point, target.craft.point)
    # A target's own move never takes it out of a range that was legal at launch.
    reach_nm = max(ctx.book.weapons[name].reach_nm for name in salvo.weapons)
    gone = not target.active or target.domain == Domain.SUBMARINE
    reckon(ctx, salvo, run_nm(pace_kt))
    if (gone and not _short_of_datum(ctx, salvo)) or salvo.run_nm >= reach_nm * 1.1:
        _end(ctx, salvo)
        text = f"{by.name}'s {say_rounds(salvo.weapons)} found nothing at {salvo.track}."
        return ctx.tell(by, EventKind.RESULT, text, "3.3")
    if not gone:
        if not salvo.located:
            search.find_salvo(ctx, salvo)
        salvo.course_deg = bearing_deg(salvo.point, target.craft.point)
        if within(to_go_nm, run_nm(pace_kt)):
            _end(ctx, salvo)
            return _arrive(ctx, salvo, by, target)
    salvo.point = offset(salvo.point, salvo.course_deg, run_nm(pace_kt))
    salvo.run_nm += run_nm(pace_kt)
    if salvo.located and not gone:
        sightings.show_flight(ctx, salvo, Domain.MISSILE, target, pace_kt)


def _short_of_datum(ctx: StepContext, salvo: Flight) -> bool:
    """A target that dives or sinks unseen is missed only when the salvo gets there."""
    contact = ctx.turn.contact(salvo.by, salvo.track)
    if contact is None or contact.point is None or contact.last.destroyed:
        return False
    stride_nm = run_nm(speed_kt(ctx.book, salvo.weapons[0]))
    return bool(salvo.reckoned) and not within(distance_nm(salvo.point, contact.point), stride_nm)


def _end(ctx: StepContext, salvo: Flight) -> None:
    ctx.world.salvos.remove(salvo)
    sightings.clear_flight(ctx, salvo)


def _arrive(ctx: StepContext, salvo: Flight, by: Fit, target: Fit) -> None:
    fired, volley = say_rounds(salvo.weapons), hitting.Volley()
    source = bearing_of(target, salvo.point) if salvo.run_nm else ctx.source(target, by)
    stand = defence.defend(ctx, salvo, target)
    for name in stand.left:
        if target.active:
            aimer = Aimer(by.craft.crew, salvo.jammed)
            hitting.strike(ctx, by, target, ctx.book.weapons[name], aimer, volley)
    ctx.under_fire(target, ctx.book.weapons[salvo.weapons[0]])
    downed = len(salvo.weapons) - len(stand.left) or "none"
    met = [f"{counted(stand.shots, 'defensive shot')} brought down {downed}"] * bool(stand.shots)
    outcome = "; ".join(met + [volley.say()] * bool(stand.left))
    lead = f"{by.name}'s {fired} reach" if salvo.run_nm else f"{by.name} fires {fired} at"
    fire = _figures(salvo.weapons, volley.hits)
    # If it has been in flight, its rounds were counted at launch.
    result = fire.model_copy(update={"rounds": 0}) if salvo.run_nm else fire
    text = f"{lead} {salvo.track}: {outcome}."
    hitting.tell_firer(ctx, by, salvo.track, text, "4.4", volley, result)
    ours = [f"{listing(stand.fire)} brought down {downed}"] * bool(stand.shots)
    ours += ["they were not seen in time"] * (not salvo.located)
    ours += ["nothing fired in defence"] * (not ours)
    ours += [counted(volley.hits, "hit") if volley.hits else "no hits"] * bool(stand.left)
    text = f"{target.name} is attacked from {source} with {fired}: {'; '.join(ours)}."
    known, full = Workings(steps=stand.known), Workings(steps=stand.full)
    ctx.tell(
        target, EventKind.ATTACK, text, "4.6" if stand.in_bulk else "4.5", known, full, fire=fire
    )
    damage.report(ctx, target)
