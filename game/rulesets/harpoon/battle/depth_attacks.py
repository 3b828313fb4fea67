"""Depth charges and mortars (6.3.6.3, 6.4.3.3, 6.4.3.5)."""

from game.rulesets.harpoon.battle import profile, results
from game.rulesets.harpoon.battle.context import Battle, Hit
from game.rulesets.harpoon.battle.engagement import note_attack
from game.rulesets.harpoon.battle.launching import spend
from game.rulesets.harpoon.catalogue import Weapon
from game.rulesets.harpoon.formulas import movement, undersea
from game.rulesets.harpoon.formulas.flight import level
from game.rulesets.harpoon.state import Craft

SAFE_KT = 15


def has_solution(battle: Battle, craft: Craft, target: str) -> bool:
    hold = battle.held(craft, target)
    good = hold is not None and (hold.solution == "good" or battle.fixed(craft, target))
    return good and battle.live(target) is not None


def attack(battle: Battle, craft: Craft, weapon: Weapon, count: int, target: Craft) -> None:
    down = movement.levels_down(battle.book, target.boat.depth) if target.boat else 0
    note_attack(battle, craft, target)
    if weapon.kind == "mortar":
        mounts = sum(
            m.count for m in profile.mounts(battle.rules, craft) if m.weapon == weapon.name
        )
        salvos = min(mounts, craft.stores[weapon.name])
        spend(battle, craft, weapon, salvos)
        chance = undersea.mortar_hit(battle.book, weapon.hit, down, target.speed_kt)
        rolls = battle.dice.several(salvos, 100, battle.now, "mortar", craft.id, weapon.name)
        hits = [
            Hit(target, craft, "a mortar bomb", weapon.submarine_damage, "torpedo")
            for roll in rolls
            if roll <= chance.value
        ]
        breach_pct = undersea.mortar_breach_pct(battle.platform(target).double_hull)
        for number, hit in enumerate(hits):
            if battle.d100("breach", craft.id, weapon.name, number) <= breach_pct:
                hit.criticals.append("pressure hull")
    else:
        spend(battle, craft, weapon, count)
        chance = undersea.charge_hit(
            battle.book, count, down, target.speed_kt, weapon.guidance == "acoustic"
        )
        if craft.flight:
            duds = undersea.dud_pct(craft.speed_kt, level(craft.flight.altitude) - 1)
            chance.times(1 - duds / 100, "Duds", "6.3.6")
        elif down <= 1 and profile.top_kt(battle.rules, craft, battle.now) < SAFE_KT:
            battle.hits.append(
                Hit(craft, None, "her own depth charges", weapon.submarine_damage, "torpedo")
            )
        rolls = [battle.d100("depth charges", craft.id, weapon.name)]
        hits = []
        if rolls[0] <= chance.value:
            hits.append(Hit(target, craft, "a depth charge", weapon.submarine_damage, "torpedo"))
        elif rolls[0] <= 2 * chance.value:
            hits.append(Hit(target, craft, "a near miss", weapon.submarine_damage // 2, "torpedo"))
    results.report(
        battle, craft, target, weapon.name, results.hits_text(len(hits)), chance.rule, None
    )
    battle.record(
        f"{craft.name} attacks {target.name} with {weapon.name}.",
        chance.rule,
        target.point,
        chance.rolled(*rolls),
    )
    battle.hits += hits
    if not hits:
        results.missed(battle, craft, target, "explosions close by", chance.rule)
