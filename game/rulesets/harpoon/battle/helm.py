"""Each unit's course and speed for the step: its task, unless doctrine must take over."""

from dataclasses import replace

from game.core.contacts import Domain
from game.core.geo.sphere import bearing_deg, distance_nm
from game.core.navigation.reckoning import Estimate
from game.core.navigation.steering import Helm, Mover, keep_station, steer
from game.rulesets.harpoon import arms
from game.rulesets.harpoon.battle import decoys, flying, profile, sailing, seaplanes, wind
from game.rulesets.harpoon.battle.context import Battle, OwnPlot, chart_of
from game.rulesets.harpoon.battle.missions import MISSIONS, Sortie
from game.rulesets.harpoon.battle.prosecution import hostiles, open_fire, weapons_for
from game.rulesets.harpoon.formulas.movement import TACTICAL_S
from game.rulesets.harpoon.state import Craft

EVASION_S = 3 * TACTICAL_S
TORPEDO_DANGER_NM = 8
MISSILE_DANGER_NM = 40
_TAKEN_ON: tuple[Domain, ...] = ("submarine", "surface", "land")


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
    throttle_kt = mover.speed_kt
    if profile.in_cloud(craft):
        weaving_kt = min(speed_kt, platform.cruise_kt) / 2
        mover = replace(mover, speed_kt=weaving_kt, top_kt=weaving_kt)
    task = battle.turn.task(craft.id) if craft.fighting else None
    if state and seaplanes.sits(battle, craft, task is not None and task.command.verb == "alight"):
        return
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
    if into_wind := wind.flying_helm(battle, craft):
        helm, task = into_wind, None
    elif battle.now < craft.evading_until_s:
        helm, task = Helm(craft.evading_deg, top_kt), None
    elif state and state.returning:
        helm = flying.head_home(
            battle, craft, replace(mover, speed_kt=platform.cruise_kt, top_kt=top_kt)
        )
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
        made_kt = min(helm.speed_kt, mover.speed_kt) if profile.in_cloud(craft) else helm.speed_kt
        flying.fly(battle, craft, helm.course_deg, 0 if state.hovering else made_kt, throttle_kt)
    else:
        sailing.sail(battle, craft, helm.course_deg, helm.speed_kt, piloted=task is not None)
    if helm.failed:
        battle.turn.cancel_task(craft.id, f"{craft.name} {helm.ended}.")
    elif helm.ended and task:
        battle.finished.append((craft, task.command, f"{craft.name} {helm.ended}."))


def fire_at_will(battle: Battle) -> None:
    """Weapons free takes on any hostile ship or submarine; tight only one that has attacked."""
    for crafts in battle.parties().values():
        for craft in (one for one in crafts if one.posture != "hold"):
            for domain in _TAKEN_ON:
                if not craft.pending and hostiles(battle, craft, domain).items:
                    _take_on(battle, craft, domain)


def _take_on(battle: Battle, craft: Craft, domain: Domain) -> None:
    free, altitude = craft.posture == "free", craft.flight.altitude if craft.flight else None
    weapons = [one for one in weapons_for(battle, craft, domain) if free or one.kind == "gun"]
    reach_nm = max((arms.effective_nm(one, domain, altitude) for one in weapons), default=0)
    for _, contact in (
        hostiles(battle, craft, domain).near(craft.point, reach_nm) if weapons else ()
    ):
        hold = battle.held(craft, battle.turn.subject_of(craft.id, contact.track))
        if hold and (free or hold.hostile):
            open_fire(battle, craft, contact, weapons)
            if craft.pending:
                return


def react(battle: Battle) -> None:
    """Self-defence: radars go on against a missile, and a torpedo is run from (house doctrine)."""
    if not battle.world.shots:
        return
    for viewpoint, crafts in battle.parties().items():
        threats = [
            c
            for c in battle.tracks(viewpoint).values()
            if c.last.domain in ("torpedo", "missile") and c.last.time_s == battle.now
        ]
        chart = chart_of(c for c in crafts if threats and not c.flight and c.auto_evade)
        for contact in threats:
            last, torpedo = contact.last, contact.last.domain == "torpedo"
            if last.point is None:
                alerted = [craft for craft in chart.items if craft.name == last.observer]
            else:
                alerted = [
                    craft
                    for _, craft in chart.near(
                        last.point, TORPEDO_DANGER_NM if torpedo else MISSILE_DANGER_NM
                    )
                ]
            for craft in alerted:
                if torpedo and battle.platform(craft).floats:
                    evade(
                        battle,
                        craft,
                        bearing_deg(craft.point, last.point)
                        if last.point
                        else last.bearings[0].bearing_deg,
                    )
                elif (
                    not (torpedo or craft.boat or craft.radar)
                    and craft.posture != "hold"
                    and battle.platform(craft).mounts
                ):
                    craft.radar = True
                    battle.tell(
                        craft,
                        "note",
                        f"{craft.name} switches her radars on against {contact.track}.",
                        "6.4.1",
                    )


def evade(battle: Battle, craft: Craft, threat_deg: float) -> None:
    if battle.now >= craft.evading_until_s:
        battle.tell(craft, "note", f"{craft.name} turns away at full speed to evade.", "6.5.2.3")
        if craft.stores.get("mobile decoys"):
            decoys.deploy(
                battle, craft, battle.book.weapons["mobile decoys"], (threat_deg + 90) % 360
            )
        if craft.boat:
            craft.boat.ultra_quiet = craft.boat.snorkel = False
    craft.astern_kt = 0
    craft.evading_until_s, craft.evading_deg = battle.now + EVASION_S, (threat_deg + 180) % 360


def _untasked(battle: Battle, craft: Craft, mover: Mover) -> Helm:
    if not craft.holding:
        return Helm(craft.ordered_deg, mover.speed_kt if craft.flight else craft.ordered_kt)
    base = battle.own(craft, craft.flight.base) if craft.flight else None
    if base and distance_nm(base.point, craft.point) <= 3:
        return keep_station(mover, Estimate(base.point, base.course_deg, base.speed_kt), {})
    return Helm(craft.course_deg, 0)
