"""Each unit's course and speed for the step: its task, unless doctrine must take over."""

from dataclasses import replace

from game.core.geo.sphere import bearing_deg, distance_nm
from game.core.navigation.reckoning import Estimate
from game.core.navigation.steering import Helm, Mover, keep_station, steer
from game.rulesets.harpoon.battle import decoys, flying, profile, sailing
from game.rulesets.harpoon.battle.context import Battle, OwnPlot
from game.rulesets.harpoon.battle.missions import MISSIONS, Sortie
from game.rulesets.harpoon.battle.prosecution import open_fire, weapons_for
from game.rulesets.harpoon.formulas.movement import TACTICAL_S
from game.rulesets.harpoon.state import Craft

EVASION_S = 3 * TACTICAL_S
TORPEDO_DANGER_NM = 8
LONGEST_SHOT_NM = 300


def take_helm(battle: Battle, craft: Craft) -> None:
    platform, state = battle.platform(craft), craft.flight
    if platform.kind == "site" or craft.expires_s is not None:
        return
    top_kt = profile.top_kt(battle.rules, craft, battle.now)
    speed_kt = craft.ordered_kt or profile.cruise_kt(platform)
    mover = Mover(
        craft.point,
        craft.course_deg,
        speed_kt if state else min(speed_kt, top_kt),
        top_kt,
        TACTICAL_S,
        not state,
    )
    task = battle.turn.task(craft.id) if craft.fighting else None
    if state and (not task or task.command.verb not in ("hover", "hunt", "attack")):
        state.hovering = False
    if (
        state
        and not state.returning
        and not battle.neutral(craft.side)
        and flying.at_bingo(battle, craft)
    ):
        state.returning, state.hovering = True, False
        battle.tell(craft, "task", f"{craft.name} is at bingo fuel and turns for home.", "3.3.6")
    if battle.now < craft.evading_until_s:
        helm, task = Helm(craft.evading_deg, top_kt), None
    elif state and state.returning:
        helm = flying.head_home(battle, craft, replace(mover, speed_kt=platform.cruise_kt))
    elif task:
        mission = MISSIONS.get(task.command.verb)
        if mission:
            helm = mission(Sortie(battle, craft, task.command, mover, task.memo))
        else:
            helm = steer(task.command, mover, OwnPlot(battle, craft), task.memo)
        craft.holding = True
    else:
        helm = _untasked(battle, craft, mover)
    if craft.gone:
        return
    if state:
        flying.fly(
            battle, craft, helm.course_deg, 0 if state.hovering else helm.speed_kt, mover.speed_kt
        )
    else:
        sailing.sail(battle, craft, helm.course_deg, helm.speed_kt, piloted=task is not None)
    if helm.failed:
        battle.turn.cancel_task(craft.id, f"{craft.name} {helm.ended}.")
    elif helm.ended:
        battle.turn.finish(craft.id, f"{craft.name} {helm.ended}.", time_s=battle.end_s)


def fire_at_will(battle: Battle) -> None:
    """Weapons free takes on any hostile ship or submarine; tight only one that has attacked."""
    for viewpoint, crafts in battle.parties().items():
        holds = battle.holds(viewpoint)
        hostile = [
            (contact, holds[target].hostile)
            for target, contact in battle.tracks(viewpoint).items()
            if target in holds
            and contact.identity == "hostile"
            and contact.last.point is not None
            and contact.last.domain in ("surface", "submarine", "land")
            and not contact.last.destroyed
        ]
        provoked = [one for one in hostile if one[1]]
        for craft in crafts:
            targets = hostile if craft.posture == "free" else provoked
            if craft.posture == "hold" or craft.pending or not targets:
                continue
            ranges = [
                (distance_nm(craft.point, contact.last.point or craft.point), contact)
                for contact, _ in targets
            ]
            for range_nm, contact in sorted(ranges, key=lambda pair: pair[0]):
                if craft.pending or range_nm > LONGEST_SHOT_NM:
                    break
                weapons = weapons_for(battle, craft, contact.last.domain)
                if craft.posture == "tight":
                    weapons = [weapon for weapon in weapons if weapon.kind == "gun"]
                open_fire(battle, craft, contact, weapons)


def react(battle: Battle) -> None:
    """Self-defence: radars go on against a missile, and a torpedo is run from (house doctrine)."""
    for viewpoint, crafts in battle.parties().items():
        for contact in battle.tracks(viewpoint).values():
            last = contact.last
            if last.domain not in ("torpedo", "missile") or last.time_s < battle.start_s:
                continue
            for craft in crafts:
                if craft.flight or not craft.auto_evade:
                    continue
                near_nm = distance_nm(craft.point, last.point) if last.point else None
                if last.domain == "missile":
                    if (
                        not craft.boat
                        and not craft.radar
                        and craft.posture != "hold"
                        and (near_nm or 0) <= 40
                        and battle.platform(craft).mounts
                    ):
                        craft.radar = True
                        battle.tell(
                            craft,
                            "note",
                            f"{craft.name} switches her radars on against {contact.track}.",
                            "6.4.1",
                        )
                elif battle.platform(craft).floats and (
                    last.observer == craft.name if near_nm is None else near_nm <= TORPEDO_DANGER_NM
                ):
                    threat_deg = (
                        bearing_deg(craft.point, last.point)
                        if last.point
                        else last.bearings[0].bearing_deg
                    )
                    evade(battle, craft, threat_deg)


def evade(battle: Battle, craft: Craft, threat_deg: float) -> None:
    if battle.now >= craft.evading_until_s:
        battle.tell(craft, "note", f"{craft.name} turns away at full speed to evade.", "6.5.2.3")
        if craft.stores.get("simulator"):
            decoys.deploy(battle, craft, battle.book.weapons["simulator"], (threat_deg + 90) % 360)
        if craft.boat:
            craft.boat.ultra_quiet = craft.boat.snorkel = False
    craft.evading_until_s, craft.evading_deg = battle.now + EVASION_S, (threat_deg + 180) % 360


def _untasked(battle: Battle, craft: Craft, mover: Mover) -> Helm:
    if not craft.holding:
        return Helm(craft.ordered_deg, mover.speed_kt if craft.flight else craft.ordered_kt)
    base = battle.own(craft, craft.flight.base) if craft.flight else None
    if base and distance_nm(base.point, craft.point) <= 3:
        return keep_station(mover, Estimate(base.point, base.course_deg, base.speed_kt), {})
    return Helm(craft.course_deg, 0)
