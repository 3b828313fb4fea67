"""A unit's chances against a track, from the catalogue and what the side can see."""

from game.core.geo.sphere import distance_nm
from game.core.knowledge.contacts import Contact, Domain
from game.core.knowledge.events import Step
from game.rulesets.sbg import tactics
from game.rulesets.sbg.book import Form, Weapon, within
from game.rulesets.sbg.formulas import (
    Echo,
    Need,
    Noise,
    air_need,
    attack_need,
    mean_of,
    radar_need,
    sonar_need,
)
from game.rulesets.sbg.formulas.fit import Fit


def odds(fit: Fit, contact: Contact) -> list[Step]:
    form = fit.book.forms.get(contact.last.description)
    if form is None or contact.point is None:
        return [Step(label=contact.track, value="not a located ship or aircraft", rule="2.1")]
    range_nm = distance_nm(fit.craft.point, contact.point)
    steps = [Step(label=f"Range to {contact.track}, {form.name}", value=f"{range_nm:.1f} nm")]
    for need in _searches(fit, form, contact, range_nm):
        steps.append(Step(label=f"Find it: {need.label}", value=_chance(need), rule=need.rule))
    for weapon in fit.arms_against(contact.last.domain):
        value = tactics.unsuited(weapon, contact) or _shot(fit, weapon, form, contact, range_nm)
        steps.append(Step(label=weapon.name, value=value, rule="4.4", is_result=True))
    assumed = "its class's full ECM and TCM, open water, and no defensive fire"
    return [*steps, Step(label="This assumes", value=assumed)]


def _chance(need: Need) -> str:
    return f"{need.needed}+ ({need.chance_pct}%)"


def _searches(fit: Fit, form: Form, contact: Contact, range_nm: float) -> list[Need]:
    book, seen, markers = fit.book, contact.last, fit.craft.markers
    needs = []
    if seen.domain != Domain.SUBMARINE and (radar := fit.radar_for(seen.domain)):
        echo = Echo("radiating" in seen.words, form.ashore, form.of.radar_stealth, form.of.stealthy)
        lit = int(markers.radar)
        needs.append(radar_need(book, radar, markers.radar, range_nm, echo, fit.craft.jammed, lit))
    if seen.domain in (Domain.SURFACE, Domain.SUBMARINE):
        noise = Noise(
            seen.speed_kt or 0, seen.domain == Domain.SUBMARINE, stealth=form.of.sonar_stealth
        )
        own_kt = 0 if fit.form.flies else markers.speed_kt
        for sonar in fit.sonars:
            needs.append(
                sonar_need(book, sonar, markers.sonar, range_nm, noise, own_kt, fit.craft.crew)
            )
    return [need for need in needs if need]


def _shot(fit: Fit, weapon: Weapon, form: Form, contact: Contact, range_nm: float) -> str:
    mount = next(mount for mount in fit.form.mounts if weapon in mount.weapons)
    if form.flies:
        said = _chance(air_need(fit.book, weapon, fit.aimer(mount), form.strikes))
    else:
        stopped = "stopped" in contact.last.words
        need = attack_need(
            fit.book, weapon, fit.aimer(mount), form.of.ecm, form.of.tcm, stopped, form.ashore
        )
        mean = mean_of(fit.book, weapon.damage) * need.chance_pct / 100
        said = f"{_chance(need)} for {weapon.damage}, {mean:.1f} points a round"
    return said if within(range_nm, weapon.reach_nm) else f"from {weapon.reach_nm:g} nm, {said}"
