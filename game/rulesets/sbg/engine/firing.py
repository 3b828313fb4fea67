"""Step 4E: one unit's offensive fire, when its card comes (rule 4)."""

from game.core.common.text import listing
from game.core.geo.spaces import say_distance
from game.core.knowledge.contacts import UnitState
from game.core.knowledge.events import EventKind
from game.rulesets.sbg import tactics
from game.rulesets.sbg.book import Weapon, WeaponKind, within
from game.rulesets.sbg.engine import hindrances, hitting, missiles, torpedoes
from game.rulesets.sbg.engine.context import StepContext, apart_nm
from game.rulesets.sbg.formulas import reach_of
from game.rulesets.sbg.formulas.fit import Fit
from game.rulesets.sbg.tactics import Aim

_STANDING = ("engage", "attack")
_AIMED = "aimed at"
_GONE = "it is already gone"
_ON_DEFENCE = "its director was set to defend"


def aims_of(ctx: StepContext, fit: Fit) -> list[Aim]:
    standing = [t.command for t in ctx.turn.tasks(fit.id) if t.command.verb in _STANDING]
    if not (standing or fit.craft.orders.shots):
        return []
    located = [
        contact
        for contact in ctx.turn.contacts(fit.id)
        if (target := ctx.target_of(fit, contact.track)) and ctx.may_fire_on(fit, target)
    ]
    return tactics.aims(fit, standing, located, ctx.dealt(fit), ctx.turn.tactics(fit.id))


def fire(ctx: StepContext, fit: Fit) -> bool:
    """All its fire is declared before any is resolved. Returns whether there was any."""
    salvos: dict[str, list[str]] = {}
    others: list[tuple[Fit, Weapon, list[int]]] = []
    for aim in aims_of(ctx, fit):
        weapon, target = aim.weapon, ctx.target_of(fit, aim.track)
        why, task = _bar(ctx, fit, aim, target), ctx.turn.task(fit.id, aim.subject)
        if task:
            task.memo[_AIMED] = ctx.turn.time_s
        if why or target is None:
            text = f"{fit.name} did not fire {weapon.name} at {aim.track}: {why}."
            instead = ["directors attack"] * (why == _ON_DEFENCE) + [f"attack {aim.track}"]
            if task is None:
                ctx.fail(fit, text, "4.4", track=aim.track, instead=instead)
            elif why != _GONE:
                on_auto = why == _ON_DEFENCE and not fit.craft.orders.directors
                text += " On auto it changes over next turn." * on_auto
                ctx.hold_up(fit, task, text, "4.4", instead=instead)
            continue
        if not aim.ordered and _on_its_way(ctx, fit, weapon, target):
            continue
        places = ctx.ready(fit, weapon, True, target.craft.point)[: aim.rounds]
        if aim.ordered and len(places) < aim.rounds:
            text = f"{fit.name} had only {len(places)} of {aim.rounds} {weapon.name} ready."
            ctx.tell(fit, EventKind.REFUSED, text, "4.4", track=aim.track)
        for place in places:
            ctx.spend(fit, weapon, place)
            if ctx.needs_radar(fit, weapon, place) and not _relayed(ctx, fit, weapon, target):
                fit.craft.markers.radar = True
        if weapon.kind == WeaponKind.MISSILE and not target.form.flies:
            salvos.setdefault(target.id, []).extend([weapon.name] * len(places))
        else:
            others.append((target, weapon, places))
    fit.craft.orders.shots = []
    for target_id, weapons in salvos.items():
        missiles.launch(ctx, fit, ctx.fits[target_id], weapons)
    for target, weapon, places in others:
        if weapon.kind == WeaponKind.TORPEDO and target.active:
            torpedoes.launch(ctx, fit, target, weapon, len(places))
        elif target.active:
            hitting.fire_directly(ctx, fit, target, weapon, places)
    return bool(salvos or others)


def _bar(ctx: StepContext, fit: Fit, aim: Aim, target: Fit | None) -> str:
    """Why the shot cannot be taken, in terms that the side already knows."""
    weapon, contact = aim.weapon, ctx.turn.contact(fit.id, aim.track)
    if fit.cannot_attack:
        return fit.cannot_attack
    if contact and contact.last.destroyed:
        return _GONE
    if contact is None or target is None or not (target.active and ctx.located(target)):
        return "it was not located this turn"
    if not ctx.may_fire_on(fit, target):
        return "the unit that holds it is not sharing its contacts"
    if why := tactics.unsuited(weapon, contact):
        return why
    if not within(range_nm := apart_nm(fit, target), weapon.reach_nm):
        away = say_distance(ctx.turn.space, range_nm)
        return f"it was {away} away, and the weapon reaches {weapon.reach_nm:g}"
    if ctx.ready(fit, weapon, True, target.craft.point):
        return ""
    mounts = [m for place, m in enumerate(fit.form.mounts) if fit.rounds(place, weapon)]
    if not mounts:
        return "it has none left in a working mount"
    if not any(fit.set_for(mount, True) for mount in mounts):
        return _ON_DEFENCE
    return "no mount that bears on it was free to fire"


def _on_its_way(ctx: StepContext, fit: Fit, weapon: Weapon, target: Fit) -> bool:
    """A standing order waits to see what the last round of the same kind does."""
    flights = ctx.world.torpedoes if weapon.kind == WeaponKind.TORPEDO else ctx.world.salvos
    return any(
        f.by == fit.id and f.target == target.id and weapon.name in f.weapons for f in flights
    )


def _relayed(ctx: StepContext, fit: Fit, weapon: Weapon, target: Fit) -> bool:
    """Rule 2.7: an aircraft's radar guides the missiles, and the firer's stays passive."""
    if weapon.kind != WeaponKind.MISSILE or fit.craft.markers.radar:
        return False
    most = ctx.book.search.radar_limits.ships_per_helicopter
    for eye in ctx.active(fit.side):
        if eye.form.role not in ("helicopter", "AEW") or not eye.craft.markers.radar:
            continue
        reach_nm = reach_of(ctx.book.radars[eye.form.of.surface_radar], True)
        served = ctx.relayed.setdefault(eye.id, [])
        has_room = fit.id in served or eye.form.role == "AEW" or len(served) < most
        if has_room and not eye.craft.jammed and within(apart_nm(eye, target), reach_nm):
            served += [fit.id] * (fit.id not in served)
            ctx.turn.used("remote targeting")
            return True
    return False


def stand_down(ctx: StepContext) -> None:
    """One-off orders never repeat, and an engagement ends with its target."""
    idle: dict[tuple[str, str], list[Fit]] = {}
    for fit in ctx.fits.values():
        for shot in (
            fit.craft.orders.shots
            if fit.craft.state in (UnitState.ACTIVE, UnitState.ABOARD)
            else ()
        ):
            why = fit.cannot_attack or "its turn to fire never came"
            why = "it is still aboard" if fit.craft.state == UnitState.ABOARD else why
            text = f"{fit.name} did not fire {shot.weapon} at {shot.track}: {why}."
            ctx.fail(fit, text, "4.4", track=shot.track)
        fit.craft.orders.shots = []
        for task in ctx.turn.tasks(fit.id) if fit.active else []:
            command, track = task.command, task.command.word("target")
            if command.verb in _STANDING and task.memo.get(_AIMED) != ctx.turn.time_s:
                hindrances.check_fire(ctx, fit, task)
            # The core hands out the next target of a group.
            if (
                not track
                or command.has("targets")
                or command.verb not in (*_STANDING, "ram", "board")
            ):
                continue
            contact = ctx.turn.contact(fit.id, track)
            if contact is None or contact.last.destroyed:
                task.standing.done = True
                fit.craft.orders.halted |= fit.form.flies and command.verb == "attack"
                idle.setdefault((ctx.turn.viewpoint(fit.id), track), []).append(fit)
    for (_, track), fits in idle.items():
        names = list(dict.fromkeys(fit.name for fit in fits))
        text = f"{listing(names)} {'has' if len(names) == 1 else 'have'} finished with {track}."
        ctx.tell(fits[0], EventKind.TASK, text, "4.4")
