"""Depth charges and mortars (6.3.6.3, 6.4.3.3, 6.4.3.5)."""

from game.core.knowledge.events import EventKind
from game.rulesets.harpoon.book.catalogue import Weapon, WeaponKind
from game.rulesets.harpoon.engine import profile, results, solutions
from game.rulesets.harpoon.engine.context import Hit, StepContext
from game.rulesets.harpoon.engine.engagement import note_attack
from game.rulesets.harpoon.engine.launching import spend
from game.rulesets.harpoon.formulas import undersea
from game.rulesets.harpoon.formulas.flight import level
from game.rulesets.harpoon.state import Craft

SAFE_KT = 15


def has_solution(ctx: StepContext, craft: Craft, target: str) -> bool:
    good = ctx.held(craft, target) is not None and solutions.grade(ctx, craft, target) == "good"
    return good and ctx.live(target) is not None


def attack(ctx: StepContext, craft: Craft, weapon: Weapon, count: int, target: Craft) -> None:
    down = profile.levels_down(ctx.rules, target)
    note_attack(ctx, craft, target)
    if weapon.kind == WeaponKind.MORTAR:
        mounts = sum(m.count for m in profile.mounts(ctx.rules, craft) if m.weapon == weapon.name)
        salvos = min(mounts, craft.stores[weapon.name])
        spend(ctx, craft, weapon, salvos)
        chance = undersea.mortar_hit(ctx.book, weapon.hit, down, target.speed_kt)
        rolls = ctx.dice.several(salvos, 100, ctx.now_s, "mortar", craft.id, weapon.name)
        hits = [
            Hit(target, craft, "a mortar bomb", weapon.submarine_damage, "torpedo")
            for roll in rolls
            if roll <= chance.value
        ]
        breach_pct = undersea.mortar_breach_pct(ctx.platform(target).double_hull)
        for number, hit in enumerate(hits):
            if ctx.d100("breach", craft.id, weapon.name, number) <= breach_pct:
                hit.criticals.append("pressure hull")
    else:
        spend(ctx, craft, weapon, count)
        chance = undersea.charge_hit(
            ctx.book, count, down, target.speed_kt, weapon.guidance == "acoustic"
        )
        if craft.flight:
            duds = undersea.dud_pct(craft.speed_kt, level(craft.flight.altitude) - 1)
            chance.times(1 - duds / 100, "Duds", "6.3.6")
        elif down <= 1 and profile.top_kt(ctx.rules, craft, ctx.now_s) < SAFE_KT:
            ctx.hits.append(
                Hit(craft, None, "her own depth charges", weapon.submarine_damage, "torpedo")
            )
        rolls = [ctx.d100("depth charges", craft.id, weapon.name)]
        hits = []
        if rolls[0] <= chance.value:
            hits.append(Hit(target, craft, "a depth charge", weapon.submarine_damage, "torpedo"))
        elif rolls[0] <= 2 * chance.value:
            hits.append(Hit(target, craft, "a near miss", weapon.submarine_damage // 2, "torpedo"))
    results.report(ctx, craft, target, weapon.name, len(hits), chance.rule, None)
    ctx.record(
        f"{craft.name} attacks {target.name} with {weapon.name}.",
        chance.rule,
        chance.rolled(*rolls),
        kind=EventKind.RESULT,
        point=target.point,
    )
    ctx.hits += hits
    if not hits:
        results.missed(ctx, craft, target, "explosions close by", chance.rule)
