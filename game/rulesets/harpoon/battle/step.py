"""One tactical turn, with its six engagement turns and twelve phases (2.2)."""

from game.core.geo.sphere import distance_nm
from game.rulesets.harpoon.battle import (
    air_attack,
    air_combat,
    air_defence,
    airfields,
    damage,
    damage_control,
    decoys,
    engagement,
    firing,
    flying,
    helm,
    interceptors,
    midcourse,
    missiles,
    plotting,
    results,
    sailing,
    torpedoes,
)
from game.rulesets.harpoon.battle.context import Battle
from game.rulesets.harpoon.formulas.movement import ENGAGEMENT_S, PHASE_S

TRAIL_S = 540
TRAIL_POINTS = 24


def run(battle: Battle) -> None:
    _arrivals(battle)
    flying.launch(battle)
    battle.forces_changed()
    for craft in battle.active:
        helm.take_helm(battle, craft)
    midcourse.correct(battle)
    helm.fire_at_will(battle)
    firing.serve(battle)
    damage.settle(battle)
    _sound_alarms(battle)
    flown = battle.runs or any(
        craft.flight and air_defence.may_matter(battle, craft) for craft in battle.active
    )
    for now in range(battle.start_s + PHASE_S, battle.end_s, PHASE_S):
        # A phase in which nothing could happen is skipped, which changes no roll and no time.
        if flown or battle.world.shots or any(craft.pending for craft in battle.active):
            battle.advance(now)
            _phase(battle)
    battle.advance(battle.end_s)
    _phase(battle)


def _phase(battle: Battle) -> None:
    second, last = battle.now % ENGAGEMENT_S == 0, battle.now == battle.end_s
    if battle.world.shots:
        interceptors.intercept(battle)
        missiles.fly(battle)
        if second:
            torpedoes.run(battle)
    air_attack.press_on(battle)
    if last:
        sailing.collide(battle)
        plotting.detect(battle)
    elif not second:
        plotting.detect(battle, engagement_turn=True)
    air_defence.defend(battle, autonomous_only=second)
    if second:
        air_combat.fight(battle)
        if not last:
            firing.serve(battle)
    damage.settle(battle)
    helm.react(battle)
    if last:
        _end(battle)
    else:
        _sound_alarms(battle)
        results.clear_spent(battle)


def _sound_alarms(battle: Battle) -> None:
    """A player's `when incoming` acts in the phase of the alarm, while there is still time."""
    told = len(battle.turn.log)
    battle.turn.sound_alarms(battle.now)
    if len(battle.turn.log) > told:
        battle.forces_changed()
        battle.tracks_changed()


def _arrivals(battle: Battle) -> None:
    for craft in battle.world.crafts.values():
        if craft.state == "waiting" and craft.arrives_s <= battle.now:
            craft.state = "active"
            battle.tell(craft, "task", f"{craft.name} has arrived in the area.", "3.7")


def _end(battle: Battle) -> None:
    for craft, command, text in battle.finished:
        # An alarm may have given it another task since.
        if craft.fighting and (task := battle.turn.task(craft.id)) and task.command == command:
            battle.turn.finish(craft.id, text, time_s=battle.now)
    flying.recover(battle)
    battle.forces_changed()
    damage_control.tend(battle)
    airfields.mend_runways(battle)
    engagement.police_zones(battle)
    results.retire(battle)
    decoys.expire(battle)
    plotting.forget_stale(battle)
    for craft in battle.active:
        if battle.now % TRAIL_S == 0 and craft.trail[-1:] != [craft.point]:
            craft.trail = [*craft.trail[1 - TRAIL_POINTS :], craft.point]
        goal = battle.rules.setup.sides[craft.side].objective
        if goal and craft.fighting and not craft.arrived and not craft.flight:
            centre = engagement.centre_of(battle.world, craft.side, goal)
            craft.arrived = distance_nm(craft.point, centre) <= goal.radius_nm
