"""One's own vessel against a track, from the side's knowledge alone."""

from game.core.common.text import counted
from game.core.errors import Refusal
from game.core.knowledge.contacts import UnitState
from game.core.knowledge.events import Step
from game.rulesets.upscope import formulas
from game.rulesets.upscope.book import hexes
from game.rulesets.upscope.tactics import aiming, charges, modern
from game.rulesets.upscope.tactics.bridge import Bridge, Enemy


def chance_step(label: str, chance: float, rule: str) -> Step:
    return Step(label=label, value=f"{formulas.percent(chance):g}%", rule=rule, is_result=True)


def against(bridge: Bridge, track: str) -> list[Step]:
    enemy = bridge.enemy(track)
    if enemy is None or not enemy.fixed or enemy.sunk:
        raise Refusal(f"{track} gives no hex to work from.")
    if bridge.vessel.state != UnitState.ACTIVE:
        raise Refusal(f"{bridge.vessel.name} is not on the map.")
    steps = [Step(label="Range", value=counted(bridge.range_to(enemy), "hex"))]
    if bridge.theatre.scene.modern:
        return steps + _contemporary(bridge, enemy)
    weapons = _torpedoes if bridge.vessel.is_boat else _underwater
    return steps + _guns(bridge, enemy) + weapons(bridge, enemy)


def _guns(bridge: Bridge, enemy: Enemy) -> list[Step]:
    theatre, away = bridge.theatre, bridge.range_to(enemy)
    if not theatre.fit(bridge.vessel).gun or away > theatre.visual_range(bridge.turn):
        return []
    dark, unarmed = theatre.scene.is_night(bridge.turn), bool(enemy.spec and not enemy.spec.gun)
    attack = theatre.gun_attack(bridge.vessel, away, dark, enemy.is_boat, unarmed)
    return [chance_step("Guns, with both surfaced", attack.needs(theatre.book) / 6, "7.33")]


def _torpedoes(bridge: Bridge, enemy: Enemy) -> list[Step]:
    reason = aiming.cannot_fire(bridge)
    solution = None if reason else aiming.solve(bridge, enemy)
    if solution is None:
        why = reason or "no ready tube meets it on its present course"
        return [Step(label="Torpedoes", value=why, rule="7.22")]
    return [
        Step(label="Best shot", value=aiming.say_shot(solution.shot), rule="5.23"),
        Step(label="Meets it in", value=hexes.number(solution.hex), rule="7.23"),
        *solution.attack.steps(bridge.theatre.book),
        chance_step("At least one hit, if it holds its course", solution.chance, "7.24"),
    ]


def _underwater(bridge: Bridge, enemy: Enemy) -> list[Step]:
    theatre, vessel, steps = bridge.theatre, bridge.vessel, []
    speed, fit = theatre.next_speed(vessel), theatre.fit(vessel)
    if theatre.sonar_range(vessel, speed):
        value, water = theatre.sonar_value(vessel, speed), theatre.water()
        shown = formulas.sonar_result(value.total, water.total) or "none"
        steps += [*value.steps(f"Sonar value at speed {speed}"), *water.steps("Evasion value")]
        steps.append(Step(label="Contact, in clear water in her zone", value=shown, rule="8.24"))
    for weapon in filter(None, (*fit.patterns, fit.thrower)):
        too_deep = (enemy.depth or 0) > theatre.charge(vessel, weapon).depth
        thrown = weapon in charges.THROWERS
        chance = formulas.underwater_chance(theatre.book, weapon, too_deep) * (
            not (thrown and too_deep)
        )
        label = f"{weapon if thrown else f'Pattern {weapon}'}, with hex, time and depth right"
        steps.append(chance_step(label, chance, "7.15"))
    return steps


def _contemporary(bridge: Bridge, enemy: Enemy) -> list[Step]:
    theatre, vessel, steps = bridge.theatre, bridge.vessel, []
    for weapon in theatre.fit(vessel).spec.weapons:
        if reason := modern.weapon_fault(bridge, weapon, enemy):
            steps.append(Step(label=weapon, value=reason, rule="7.62"))
            continue
        accuracy = theatre.book.modern_weapons[weapon].accuracy
        needs = formulas.modern_needs(
            theatre.book, accuracy, enemy.spec.defence if enemy.spec else "B"
        )
        rating = theatre.resupply(vessel, weapon)
        if rating is not None:
            ready = f"{formulas.percent(rating / 6):g}%"
            steps.append(Step(label=f"{weapon} ready", value=ready, rule="7.64"))
        chance = (7 - needs) / 6 * (1 if rating is None else rating / 6)
        steps.append(chance_step(f"{weapon} hits", chance, "7.65"))
    return steps
