"""Missiles at ships: launch, flight in step 3B, and arrival (rules 3 and 4)."""

from game.core.events import Workings
from game.core.geo.spaces import say_distance
from game.core.geo.sphere import bearing_deg, distance_nm, offset
from game.core.text import listing
from game.rulesets.sbg.battle import damage, defence, hitting, plotting, search
from game.rulesets.sbg.battle.context import Battle, apart_nm, bearing_of, counted, plural
from game.rulesets.sbg.book import Book, run_nm, within
from game.rulesets.sbg.fit import Fit
from game.rulesets.sbg.formulas import Aimer
from game.rulesets.sbg.state import Flight


def speed_kt(book: Book, weapon: str) -> float:
    anti_radar = book.weapons[weapon].anti_radar
    return float(book.movement["air"]["anti_radar_missile_kt" if anti_radar else "missile_kt"])


def new_flight(battle: Battle, fit: Fit, target: Fit, weapons: list[str], word: str) -> Flight:
    fit.craft.launched += 1
    return Flight(
        side=fit.side,
        name=f"{fit.name} {word} {fit.craft.launched}",
        by=fit.id,
        target=target.id,
        track=battle.track(fit, target),
        weapons=weapons,
        point=fit.craft.point,
        course_deg=bearing_deg(fit.craft.point, target.craft.point),
        jammed=fit.craft.jammed,
    )


def launch(battle: Battle, fit: Fit, target: Fit, weapons: list[str]) -> None:
    for pace_kt in sorted({speed_kt(battle.book, name) for name in weapons}, reverse=True):
        alike = [name for name in weapons if speed_kt(battle.book, name) == pace_kt]
        if not target.active:
            return
        salvo = new_flight(battle, fit, target, alike, "salvo")
        salvo.located = battle.setup.area.holds(salvo.point)
        if not within(range_nm := apart_nm(fit, target), run_nm(pace_kt)):
            away = say_distance(battle.turn.space, range_nm)
            text = f"{fit.name} fires {counted(alike)} at {salvo.track}, {away} away."
            battle.tell(fit, "fire", text, "3.3", track=salvo.track)
        battle.world.salvos.append(salvo)
        _fly(battle, salvo)


def fly_on(battle: Battle) -> None:
    for salvo in list(battle.world.salvos):
        _fly(battle, salvo)


def _fly(battle: Battle, salvo: Flight) -> None:
    by, target = battle.fits[salvo.by], battle.fits[salvo.target]
    pace_kt = speed_kt(battle.book, salvo.weapons[0])
    to_go_nm = distance_nm(salvo.point, target.craft.point)
    # A target's own move never takes it out of a range that was legal at launch.
    reach_nm = max(battle.book.weapons[name].reach_nm for name in salvo.weapons)
    if not target.active or target.domain == "submarine" or salvo.run_nm >= reach_nm * 1.1:
        _end(battle, salvo)
        text = f"{by.name}'s {counted(salvo.weapons)} found nothing at {salvo.track}."
        return battle.tell(by, "result", text, "3.3")
    if not salvo.located:
        search.find_salvo(battle, salvo)
    salvo.course_deg = bearing_deg(salvo.point, target.craft.point)
    if within(to_go_nm, run_nm(pace_kt)):
        _end(battle, salvo)
        return _arrive(battle, salvo, by, target)
    salvo.point = offset(salvo.point, salvo.course_deg, run_nm(pace_kt))
    salvo.run_nm += run_nm(pace_kt)
    if salvo.located:
        plotting.show_flight(battle, salvo, "missile", target, pace_kt)


def _end(battle: Battle, salvo: Flight) -> None:
    battle.world.salvos.remove(salvo)
    plotting.clear_flight(battle, salvo)


def _arrive(battle: Battle, salvo: Flight, by: Fit, target: Fit) -> None:
    fired, volley = counted(salvo.weapons), hitting.Volley()
    source = bearing_of(target, salvo.point) if salvo.run_nm else battle.source(target, by)
    stand = defence.defend(battle, salvo, target)
    for name in stand.left:
        if target.active:
            aimer = Aimer(by.craft.crew, salvo.jammed)
            hitting.strike(battle, by, target, battle.book.weapons[name], aimer, volley)
    battle.under_fire(target, battle.book.weapons[salvo.weapons[0]])
    downed = len(salvo.weapons) - len(stand.left) or "none"
    met = [f"{plural(stand.shots, 'defensive shot')} brought down {downed}"] * bool(stand.shots)
    outcome = "; ".join(met + [volley.say()] * bool(stand.left))
    lead = f"{by.name}'s {fired} reach" if salvo.run_nm else f"{by.name} fires {fired} at"
    hitting.tell_firer(battle, by, salvo.track, f"{lead} {salvo.track}: {outcome}.", "4.4", volley)
    ours = [f"{listing(stand.fire)} brought down {downed}"] * bool(stand.shots)
    ours += ["they were not seen in time"] * (not salvo.located)
    ours += ["nothing fired in defence"] * (not ours)
    ours += [plural(volley.hits, "hit") if volley.hits else "no hits"] * bool(stand.left)
    text = f"{target.name} is attacked from {source} with {fired}: {'; '.join(ours)}."
    known, full = Workings(steps=stand.known), Workings(steps=stand.full)
    battle.tell(target, "attack", text, "4.6" if stand.in_bulk else "4.5", known, full)
    damage.report(battle, target)
