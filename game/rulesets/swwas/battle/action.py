"""A surface battle from first sight to its end (9.4, 10)."""

from dataclasses import replace

from game.core.text import listing
from game.rulesets.swwas import words
from game.rulesets.swwas.battle import fire, helm, story
from game.rulesets.swwas.battle.field import Battle, Fighter
from game.rulesets.swwas.damage import emergency_repairs
from game.rulesets.swwas.phases import reports, weather
from game.rulesets.swwas.phases.movement import Meeting
from game.rulesets.swwas.phases.watch import BATTLE_S, Watch
from game.rulesets.swwas.world import BattlePlot, Force

IMPULSES = 8
ROUND_S = 900
PLOTS_KEPT = 3
_MURKY = ("Rain", "Squall", "Storm")


def fight(watch: Watch, meeting: Meeting) -> None:
    forces = [f for f in meeting.forces if f.state == "active" and f.cell == meeting.cell]
    if len({force.side for force in forces}) < 2:
        return
    watch.phase_s = BATTLE_S
    rolls = watch.rolls("battle", *meeting.cell)
    fighters = [
        Fighter(ship, watch.book.ships[ship.of], force, watch.harm(ship, rolls))
        for force in forces
        for ship in force.ships
    ]
    for one in fighters:
        one.moored = one.ship.type == "TR" and watch.is_working(one.force, "load", "unload")
    battle = Battle(watch, watch.scene(rolls.pick(forces)), rolls, fighters)
    if len(set(meeting.finders)) == 1 and (battle.scene.night or battle.scene.weather in _MURKY):
        battle.surprising = meeting.finders[0]
    watch.engaged += [force.id for force in forces]
    leading = battle.surprising or _initiative(battle)
    helm.set_up(battle, leading)
    story.look_out(battle)
    _open(battle, forces)
    for number in range(1, watch.book.figure("battle", "most rounds") + 1):
        watch.phase_s += ROUND_S
        _round(battle, number, leading if number == 1 else _initiative(battle))
        apart = not any(one.in_sight for one in battle.afloat())
        for force in forces:
            force.disengaged = apart
        if apart or battle.scene.weather == "Gale":
            break
    _close(battle, forces)


def _initiative(battle: Battle) -> str:
    first, second = battle.watch.layout.nations
    led = [any(one.ship.leader for one in battle.afloat(side)) for side in (first, second)]
    return first if battle.rolls.die() - led[0] + led[1] <= 3 else second


def _round(battle: Battle, number: int, leading: str) -> None:
    watch, salvos, before = battle.watch, [], battle.afloat()
    for impulse in range(1, IMPULSES + 1):
        for one in battle.afloat():
            _take_effect(battle, one)
        for side in (watch.enemy_of(leading), leading):
            helm.move(battle, side, impulse)
            story.look_out(battle)
        if watch.options["tactical-weather"] and impulse % 2:
            now = weather.rolled(watch, battle.scene.weather, battle.rolls.die())
            battle.scene = replace(battle.scene, weather=now)
        burning = {one: len(one.ship.fires) for one in battle.afloat()}
        salvos += fire.gunnery(battle)
        _sink(battle)
        salvos += fire.torpedoes(battle)
        for one in battle.afloat():
            one.harm.burn(burning[one])
        _sink(battle)
        if len({one.side for one in battle.afloat()}) < 2 or battle.scene.weather == "Gale":
            break
    story.look_out(battle)
    for side in watch.layout.nations:
        story.tell_round(battle, side, number, salvos, [one for one in before if one.gone])
    for one in battle.afloat():
        if one.ship.fuel:
            one.ship.fuel = max(
                0, one.ship.fuel - watch.book.figure("passage", "fuel 24ths a battle round")
            )
        if not one.stalled:
            news = emergency_repairs(watch.book, one.ship, battle.rolls, watch.date)
            for line in news:
                watch.tell(one.force, "note", line, "14.3")


def _take_effect(battle: Battle, one: Fighter) -> None:
    """Last impulse's random events bear on this one (13.6)."""
    one.effects, one.harm.effects = one.harm.effects, []
    if "engines" in one.effects:
        one.stalled = one.ship.speed
    elif one.stalled and battle.rolls.die() >= 4:
        one.stalled = max(0, one.stalled - 1)


def _sink(battle: Battle) -> None:
    for one in battle.afloat():
        if not one.ship.afloat:
            one.gone, one.seen_to_sink = True, one.in_sight


def _sight(battle: Battle, forces: list[Force], final: bool) -> None:
    """Each side plots what it has seen of each enemy force, and no more."""
    watch, seen = battle.watch, []
    for enemy in [force for force in forces if watch.leader(force) is force]:
        company = [force.id for force in watch.company(enemy)]
        ships = [one for one in battle.fighters if one.force.id in company and one.alias]
        left = [one.ship.type for one in ships if not one.seen_to_sink]
        if not ships:
            continue
        report = reports.in_full(left or [one.ship.type for one in ships])
        gone = final and not left
        seen += [
            reports.observation(watch, own, enemy, "lookouts", "9.1", report, destroyed=gone)
            for own in forces
            if own.side != enemy.side
        ]
    watch.turn.observe(seen)


def _open(battle: Battle, forces: list[Force]) -> None:
    watch = battle.watch
    _sight(battle, forces, final=False)
    for side in watch.layout.nations:
        own = listing([force.name for force in forces if force.side == side])
        enemy = words.by_type(one.ship.type for one in battle.enemies(side) if one.in_sight)
        text = f"Surface action in {watch.theatre.zone(forces[0].cell)} ({battle.scene}): {own}"
        text += f" against {enemy or 'an enemy not yet in sight'}."
        if battle.surprising:
            text += " We have surprise." if side == battle.surprising else " We are surprised."
        story.tell_all(battle, side, "attack", text, "10.3")


def _close(battle: Battle, forces: list[Force]) -> None:
    watch, world = battle.watch, battle.watch.world
    _sight(battle, forces, final=True)
    began = watch.turn.clock.say(watch.turn.time_s + BATTLE_S)
    title = f"Action in {watch.theatre.zone(forces[0].cell)}, {began}"
    for side in watch.layout.nations:
        enemy = words.by_type(one.ship.type for one in battle.enemies(side) if one.in_sight)
        text = f"The action ends with {enemy or 'no enemy'} in sight."
        story.tell_all(battle, side, "result", text, "10.7")
        names = [force.name for force in forces if force.side == side]
        plot = BattlePlot(
            time_s=watch.now_s, side=side, forces=names, inset=story.plot(battle, side, title)
        )
        older = [one for one in world.plots if one.side == side][1 - PLOTS_KEPT :]
        world.plots = [*(one for one in world.plots if one.side != side), *older, plot]
    for one in battle.afloat():
        if one.ship.reloads and one.ship.torpedoes < one.ship.boxes["torpedoes"]:
            one.ship.torpedoes, one.ship.reloads = one.ship.boxes["torpedoes"], 0
    watch.settle(forces, [one.harm for one in battle.fighters], "13.2", "")
