"""Step 7: morale and rally checks, surrender and prizes (rule 7)."""

from math import inf

from game.core.common.text import squash
from game.core.knowledge.contacts import Domain, UnitState
from game.core.knowledge.events import EventKind
from game.rulesets.sbg.book import within
from game.rulesets.sbg.engine import damage
from game.rulesets.sbg.engine.context import StepContext, apart_nm
from game.rulesets.sbg.engine.sailing import is_adrift
from game.rulesets.sbg.engine.sightings import PRIZE
from game.rulesets.sbg.formulas import Plight, morale_need, morale_result
from game.rulesets.sbg.formulas.fit import Fit
from game.rulesets.sbg.state import Markers, Morale, Orders

_SAID = {
    Morale.STEADY: "has rallied",
    Morale.SHAKEN: "is shaken, and will only defend itself until it rallies",
    Morale.WITHDRAWING: "breaks off, and will run from the enemy until it rallies",
    Morale.SURRENDERED: "stops and surrenders",
}


def check_morale(ctx: StepContext) -> None:
    for fit in ctx.active():
        craft = fit.craft
        if ctx.turn.is_phantom(fit.id):
            continue  # or it could be taken as a prize
        if fit.form.flies or (craft.morale == Morale.SURRENDERED and _plight(ctx, fit).boardable):
            continue
        # A ship that has stopped by choice is not adrift for this purpose.
        adrift = is_adrift(fit) and not fit.top_kt
        helpless = fit.id in ctx.helpless
        fresh = bool(ctx.hurt[fit.id]) and fit.damage_pct >= 50
        newly_adrift = adrift and craft.stopped_turns == 3
        if fresh or craft.fires or helpless or newly_adrift or craft.morale != Morale.STEADY:
            flagships = [f for f in ctx.fits.values() if f.side == fit.side and f.craft.flagship]
            troubles = {
                "on_fire": bool(craft.fires),
                "adrift": adrift,
                "cannot_hit_back": helpless,
                "flagship_lost": any(f.craft.state == UnitState.LOST for f in flagships),
                "pirate_or_merchant": fit.form.civilian,
            }
            _check(ctx, fit, [name for name, applies in troubles.items() if applies])


def _plight(ctx: StepContext, fit: Fit) -> Plight:
    """A captor counts only if her side has located it, or her conduct would betray it."""
    table = ctx.book.damage.morale_failures
    able = [
        other
        for other in ctx.active()
        if other is not fit
        and other.domain == Domain.SURFACE
        and other.craft.morale == Morale.STEADY
        if other.form.weapons and not other.form.ashore
    ]
    escorts = [o for o in able if o in ctx.active(fit.side) and not o.form.civilian]
    enemies = [o for o in able if o.side != fit.side and ctx.turn.track_of(fit.id, o.id)]
    escort_nm, enemy_nm = (
        min((apart_nm(fit, other) for other in others), default=inf)
        for others in (escorts, enemies)
    )
    return Plight(
        fit.damage_pct,
        escorted=escort_nm <= table.escort_nm,
        boardable=fit.form.civilian and enemy_nm <= table.captor_nm and enemy_nm < escort_nm,
    )


def _check(ctx: StepContext, fit: Fit, troubles: list[str]) -> None:
    craft, before = fit.craft, fit.craft.morale
    need = morale_need(ctx.book, craft.crew, fit.damage_pct, troubles)
    roll = ctx.roll(20, "morale", fit.id)
    match morale_result(ctx.book, need, roll, _plight(ctx, fit)):
        case "abandons ship":
            ctx.tell(fit, EventKind.NOTE, f"{fit.name}'s crew breaks.", "7.1", need.workings(roll))
            return damage.remove(ctx, fit, UnitState.LOST, "is abandoned", "7.2")
        case "surrenders":
            craft.morale = Morale.SURRENDERED
        case "withdrawing" if fit.top_kt:
            craft.morale = Morale.WITHDRAWING
        case result:
            craft.morale = Morale.STEADY if result == "steady" else Morale.SHAKEN
    if craft.morale == before:
        result = "passes a morale check" if before == Morale.STEADY else "fails to rally"
        text = f"{fit.name} {result}."
        return ctx.tell(fit, EventKind.NOTE, text, "7.1", need.workings(roll))
    text = f"{fit.name} {_SAID[craft.morale]}."
    # A report's summary takes "damage" for a hit, which a shaken crew need not have had.
    grave = craft.morale == Morale.SURRENDERED
    ctx.tell(fit, EventKind.DAMAGE if grave else EventKind.TASK, text, "7.2", need.workings(roll))


def take_prizes(ctx: StepContext) -> None:
    """Rule 7.3: a surrendered vessel changes hands when an enemy ends its move alongside."""
    for fit in ctx.active():
        if fit.craft.morale != Morale.SURRENDERED:
            continue
        for captor in ctx.active(ctx.enemy(fit.side)):
            able = captor.domain == Domain.SURFACE and captor.craft.morale == Morale.STEADY
            if able and within(apart_nm(fit, captor), ctx.book.reach_nm):
                _take(ctx, fit, captor)
                break


def _take(ctx: StepContext, fit: Fit, captor: Fit) -> None:
    taken = [squash(other.name) for other in ctx.fits.values() if other.side == captor.side]
    name = f"Prize {fit.name}"
    while squash(name) in taken:
        name += " II"
    course_deg = fit.craft.markers.course_deg
    changes = {
        "side": captor.side,
        "name": name,
        "crew": captor.craft.crew,
        "morale": Morale.STEADY,
        "prize": True,
        "flagship": False,
        "base": "",
        "trail": [],
        "markers": Markers(course_deg=course_deg),
        "orders": Orders(course_deg=course_deg),
    }
    prize = fit.craft.model_copy(update=changes, deep=True)
    damage.remove(ctx, fit, UnitState.LOST, f"is {PRIZE}", "7.3")
    ctx.world.crafts.append(prize)
    ctx.fits[prize.id] = Fit(ctx.book, prize, ctx.world.sea_state)
    ctx.turn.used("prize")
    ctx.tell(captor, EventKind.TASK, f"{captor.name} puts a crew aboard {name}, now yours.", "7.3")
