"""Rounds that have reached their target: the rolls to hit, and what each side is told."""

from dataclasses import dataclass, field

from game.core.common.text import counted
from game.core.knowledge.events import EventKind, Fire, Step, Workings
from game.rulesets.sbg.book import Weapon, WeaponKind
from game.rulesets.sbg.engine import damage
from game.rulesets.sbg.engine.context import StepContext
from game.rulesets.sbg.formulas import Aimer, Need, air_need, attack_need
from game.rulesets.sbg.formulas.fit import Fit


@dataclass
class Volley:
    """The rounds of one attack, as they are rolled."""

    hits: int = 0
    misses: int = 0
    points: int = 0
    known: list[Step] = field(default_factory=list)
    full: list[Step] = field(default_factory=list)
    _last_known: list[Step] | None = None
    _last_full: list[Step] | None = None

    def note(self, need: Need, roll: int, result: str) -> None:
        # Each is judged by itself: a heading said twice would show that a hidden term had changed.
        known, full = need.steps(in_full=False), need.steps()
        self.known += known * (known != self._last_known)
        self.full += full * (full != self._last_full)
        self._last_known, self._last_full = known, full
        step = Step(label=f"d20 = {roll}", value=result, rule=need.rule)
        self.known.append(step)
        self.full.append(step)

    def say(self, flying: bool = False) -> str:
        if flying:
            return "shot down" if self.hits else "missed"
        parts = [f"{self.misses} missed"] * bool(self.misses and self.hits + self.misses > 1)
        if self.hits:
            harm = f"for {counted(self.points, 'hull point')}" if self.points else "but no damage"
            parts.append(f"{counted(self.hits, 'hit')} {harm}")
        return ", ".join(parts) or "missed"

    def workings(self, in_full: bool) -> Workings:
        return Workings(steps=self.full if in_full else self.known, success=self.hits > 0)


def strike(
    ctx: StepContext, by: Fit, target: Fit, weapon: Weapon, aimer: Aimer, volley: Volley
) -> None:
    """One round. Whoever calls this reports the volley, and then the damage."""
    book = ctx.book
    if target.form.flies:
        need = air_need(book, weapon, aimer, target.form.strikes)
    else:
        inshore = ctx.near_land(target)
        need = attack_need(book, weapon, aimer, target.ecm, target.tcm, target.stopped, inshore)
        ctx.under_fire(target, weapon)
    roll = ctx.roll(20, "hit", by.id, target.id)
    if roll < need.needed:
        volley.misses += 1
        volley.note(need, roll, "miss")
        if weapon.kind == WeaponKind.TORPEDO and need.needed - roll <= target.tcm:
            target.craft.decoy_lost = True
            damage.effect(ctx, target, "the torpedo destroyed its decoy, and all TCM is gone")
        return
    volley.hits += 1
    if target.form.flies:
        volley.note(need, roll, "hit")
        damage.hit(ctx, target, 1, weapon.kind)
        return
    points = ctx.dice(weapon.damage, "damage", by.id, target.id)
    volley.points += points
    volley.note(need, roll, f"hit, {weapon.damage} = {points}")
    damage.hit(ctx, target, points, weapon.kind)
    if weapon.anti_radar and target.active:
        damage.strip_masts(ctx, target, points)


def tell_firer(
    ctx: StepContext, by: Fit, track: str, text: str, rule: str, volley: Volley, fire: Fire
) -> None:
    dealt = ctx.dealt(by)
    if volley.points:
        dealt[track] = dealt.get(track, 0) + volley.points
    known, full = volley.workings(False), volley.workings(True)
    ctx.tell(by, EventKind.RESULT, text, rule, known, full, track=track, fire=fire)


def fire_directly(
    ctx: StepContext, by: Fit, target: Fit, weapon: Weapon, places: list[int]
) -> None:
    """Guns, bombs, depth charges and fire at aircraft, which nothing can intercept."""
    volley, track, flying = Volley(), ctx.track(by, target), target.form.flies
    source = ctx.source(target, by)
    for place in places:
        if target.active:
            strike(ctx, by, target, weapon, by.aimer(by.form.mounts[place]), volley)
    rule = "4.7" if flying else "3.5" if weapon.kind == WeaponKind.CHARGE else "4.4"
    is_gun = weapon.kind in (WeaponKind.GUN, WeaponKind.CIWS)
    fire = Fire(weapon=weapon.name, rounds=0 if is_gun else len(places), hits=volley.hits)
    rounds = weapon.name if is_gun else f"{len(places)} {weapon.name}"
    verb = "drops" if weapon.kind in (WeaponKind.BOMB, WeaponKind.CHARGE) else "fires"
    text = f"{by.name} {verb} {rounds} at {track}: {volley.say(flying)}."
    tell_firer(ctx, by, track, text, rule, volley, fire)
    # A gun's calibre would say what kind of ship an unlocated firer is.
    what = "gunfire" if is_gun else rounds
    fire = Fire(weapon="gunfire", hits=volley.hits) if is_gun else fire
    outcome = counted(volley.hits, "hit") if volley.hits else "no hits"
    text = f"{target.name} is attacked from {source} with {what}: {outcome}."
    ctx.tell(target, EventKind.ATTACK, text, rule, fire=fire)
    damage.report(ctx, target)
