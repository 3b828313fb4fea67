"""Step 7: morale and rally checks, surrender and prizes (rule 7)."""

from game.core.text import squash
from game.rulesets.sbg.battle import damage
from game.rulesets.sbg.battle.context import Battle, apart_nm
from game.rulesets.sbg.battle.plotting import PRIZE
from game.rulesets.sbg.battle.sailing import is_adrift
from game.rulesets.sbg.book import within
from game.rulesets.sbg.fit import Fit
from game.rulesets.sbg.formulas import morale_need, morale_result
from game.rulesets.sbg.state import Markers, Orders

_SAID = {
    "steady": "has rallied",
    "shaken": "is shaken, and will only defend itself until it rallies",
    "withdrawing": "breaks off, and will run from the enemy until it rallies",
    "surrendered": "stops and surrenders",
}


def check_morale(battle: Battle) -> None:
    for fit in battle.active():
        craft = fit.craft
        if fit.form.flies or craft.morale == "surrendered":
            continue
        # A ship that has stopped by choice is not adrift for this purpose.
        adrift = is_adrift(fit) and not fit.top_kt
        helpless = fit.id in battle.helpless
        fresh = bool(battle.hurt[fit.id]) and fit.damage_pct >= 50
        newly_adrift = adrift and craft.stopped_turns == 3
        if fresh or craft.fires or helpless or newly_adrift or craft.morale != "steady":
            flagships = [f for f in battle.fits.values() if f.side == fit.side and f.craft.flagship]
            troubles = {
                "on_fire": bool(craft.fires),
                "adrift": adrift,
                "cannot_hit_back": helpless,
                "flagship_lost": any(f.craft.state == "lost" for f in flagships),
                "pirate_or_merchant": fit.form.civilian,
            }
            _check(battle, fit, [name for name, applies in troubles.items() if applies])


def _check(battle: Battle, fit: Fit, troubles: list[str]) -> None:
    craft, before = fit.craft, fit.craft.morale
    need = morale_need(battle.book, craft.crew, fit.damage_pct, troubles)
    roll = battle.roll(20, "morale", fit.id)
    match morale_result(battle.book, need, roll):
        case "gives up" if not fit.form.civilian:
            battle.tell(fit, "note", f"{fit.name}'s crew breaks.", "7.1", need.workings(roll))
            return damage.remove(battle, fit, "lost", "is abandoned", "7.2")
        case "gives up":
            craft.morale = "surrendered"
        case "withdrawing" if fit.top_kt:
            craft.morale = "withdrawing"
        case result:
            craft.morale = "steady" if result == "steady" else "shaken"
    if craft.morale == before:
        text = f"{fit.name} {'passes a morale check' if before == 'steady' else 'fails to rally'}."
        return battle.tell(fit, "note", text, "7.1", need.workings(roll))
    text = f"{fit.name} {_SAID[craft.morale]}."
    battle.tell(
        fit, "task" if craft.morale == "steady" else "damage", text, "7.2", need.workings(roll)
    )


def take_prizes(battle: Battle) -> None:
    """Rule 7.3: a surrendered vessel changes hands when an enemy ends its move alongside."""
    for fit in battle.active():
        if fit.craft.morale != "surrendered":
            continue
        for captor in battle.active(battle.enemy(fit.side)):
            able = captor.domain == "surface" and captor.craft.morale == "steady"
            if able and within(apart_nm(fit, captor), battle.book.reach_nm):
                _take(battle, fit, captor)
                break


def _take(battle: Battle, fit: Fit, captor: Fit) -> None:
    taken = [squash(other.name) for other in battle.fits.values() if other.side == captor.side]
    name = f"Prize {fit.name}"
    while squash(name) in taken:
        name += " II"
    course_deg = fit.craft.markers.course_deg
    changes = {
        "side": captor.side,
        "name": name,
        "crew": captor.craft.crew,
        "morale": "steady",
        "prize": True,
        "flagship": False,
        "base": "",
        "trail": [],
        "markers": Markers(course_deg=course_deg),
        "orders": Orders(course_deg=course_deg),
    }
    prize = fit.craft.model_copy(update=changes, deep=True)
    damage.remove(battle, fit, "lost", f"is {PRIZE}", "7.3")
    battle.world.crafts.append(prize)
    battle.fits[prize.id] = Fit(battle.book, prize, battle.world.sea_state)
    battle.turn.used("prize")
    battle.tell(captor, "task", f"{captor.name} puts a crew aboard {name}, now yours.", "7.3")
