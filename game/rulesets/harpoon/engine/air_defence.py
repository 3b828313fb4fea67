"""What SAMs and anti-aircraft guns engage, by doctrine, between deadlines (6.4.1)."""

import numpy as np

from game.core.geo.sphere import distance_nm
from game.core.knowledge.contacts import Domain, Identity
from game.core.navigation.reckoning import Estimate, meeting_point
from game.rulesets.harpoon.book.catalogue import PlatformKind, Weapon, WeaponKind
from game.rulesets.harpoon.engine import profile
from game.rulesets.harpoon.engine.air_targets import Flier, fliers
from game.rulesets.harpoon.engine.context import StepContext, index_of
from game.rulesets.harpoon.engine.flak import gunfire
from game.rulesets.harpoon.engine.interceptors import SAMS_EACH, chasers, launch_at
from game.rulesets.harpoon.formulas import antiair
from game.rulesets.harpoon.formulas.movement import ENGAGEMENT_S, run_nm
from game.rulesets.harpoon.setup import Posture
from game.rulesets.harpoon.state import NEVER, SHARED_NET, Craft, Shot

LONGEST_SAM_NM = 105


def may_matter(ctx: StepContext, aircraft: Craft) -> bool:
    """Whether it could be found or fired on between one tactical turn and the next."""
    if ctx.platform(aircraft).kind == PlatformKind.AIRPLANE:
        return True
    return any(
        other.side != aircraft.side for _, other in ctx.near(aircraft.point, LONGEST_SAM_NM + 15)
    )


def defend(ctx: StepContext, autonomous_only: bool) -> None:
    """Ships and sites engage what is hostile and held, nearest first, covering one another."""
    airborne, chasing = fliers(ctx), chasers(ctx)
    for viewpoint, crafts in ctx.parties().items():
        on_the_air = next((one for one in crafts if one.net == SHARED_NET), crafts[0])
        threats = [
            (airborne[target], contact.track)
            for target, contact in ctx.tracks(viewpoint).items()
            if target in airborne
            and contact.identity == Identity.HOSTILE
            and contact.last.domain in (Domain.AIR, Domain.MISSILE)
            and ctx.fixed(on_the_air, target)
        ]
        if not threats:
            continue
        batteries = {
            craft.id: weapons
            for craft in crafts
            if not craft.flight
            and not craft.boat
            and craft.posture != Posture.HOLD
            and (weapons := _batteries(ctx, craft, autonomous_only))
        }
        index = index_of(craft for craft in crafts if craft.id in batteries)
        reaches = np.array(
            [
                max(
                    1.5 * one.range_nm if one.kind == WeaponKind.SAM else one.air_nm
                    for one in batteries[craft.id]
                )
                for craft in index.items
            ]
        )
        pairs = [
            (range_nm, shooter.name, len(track), track, shooter, flier)
            for flier, track in threats
            for range_nm, shooter in index.near(flier.point, reaches)
            if shooter.posture == Posture.FREE or _threatens(ctx, flier, shooter)
        ]
        for range_nm, _, _, _, shooter, flier in sorted(pairs, key=lambda pair: pair[:4]):
            for weapon in batteries[shooter.id]:
                if weapon.kind == WeaponKind.GUN:
                    if run_nm(flier.speed_kt, ENGAGEMENT_S) <= weapon.air_nm >= range_nm:
                        gunfire(ctx, shooter, weapon, flier, range_nm)
                    continue
                left = flier.count if isinstance(flier, Shot) else 1
                wanted = SAMS_EACH * left - chasing[shooter.side, flier.id]
                if (
                    wanted > 0
                    and range_nm <= 1.5 * weapon.range_nm
                    and _worth_a_shot(ctx, shooter, weapon, flier)
                ):
                    chasing[shooter.side, flier.id] += launch_at(
                        ctx, shooter, weapon, wanted, flier
                    )


def _batteries(ctx: StepContext, craft: Craft, autonomous_only: bool) -> list[Weapon]:
    weapons = (ctx.book.weapons[name] for name in profile.weapon_names(ctx.rules, craft))
    return [
        weapon
        for weapon in weapons
        if (weapon.kind == WeaponKind.SAM or (weapon.kind == WeaponKind.GUN and weapon.air_nm))
        and (weapon.autonomous or not autonomous_only)
    ]


def engage(ctx: StepContext, craft: Craft, weapon: Weapon, count: int, flier: Flier | None) -> int:
    """On an order, or from a fighter's own run. Returns how many were fired."""
    if flier is None:
        return 0
    if weapon.kind == WeaponKind.GUN:
        return gunfire(ctx, craft, weapon, flier, distance_nm(craft.point, flier.point))
    return launch_at(ctx, craft, weapon, count, flier)


def _threatens(ctx: StepContext, flier: Flier, shooter: Craft) -> bool:
    """What a ship at weapons tight will fire on: missiles, aeroplanes, and whoever has fired."""
    hold = ctx.held(shooter, flier.id)
    if isinstance(flier, Shot) or (hold is not None and hold.hostile):
        return True
    return flier.speed_kt > 200


def _worth_a_shot(ctx: StepContext, shooter: Craft, weapon: Weapon, flier: Flier) -> bool:
    """Not at something that will be out of reach by the time it is met, or into a dogfight."""
    dogfight_s = flier.flight.dogfight_s if isinstance(flier, Craft) and flier.flight else NEVER
    if dogfight_s >= ctx.now_s - ENGAGEMENT_S:
        return False
    met = meeting_point(
        shooter.point, weapon.speed_kt, Estimate(flier.point, flier.course_deg, flier.speed_kt)
    )
    reach_nm = antiair.missile_reach_nm(weapon, isinstance(flier, Shot))
    return distance_nm(shooter.point, met) <= reach_nm * 0.9
