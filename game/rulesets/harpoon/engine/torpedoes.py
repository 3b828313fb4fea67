"""Torpedoes in the water: wires, seekers, decoys and reattack (5.5, 6.4.3.2, 6.5.2)."""

from game.core.geo import land
from game.core.geo.sphere import Point, bearing_deg, distance_nm, offset, turn_deg
from game.core.knowledge.events import EventKind
from game.core.navigation.reckoning import Estimate, meeting_point, passes_within_nm
from game.core.rules.modifiers import Working
from game.rulesets.harpoon.book.catalogue import SIZES, Weapon, WeaponKind
from game.rulesets.harpoon.engine import nuclear, profile, results
from game.rulesets.harpoon.engine.context import Hit, StepContext
from game.rulesets.harpoon.engine.engagement import note_attack
from game.rulesets.harpoon.engine.launching import spend
from game.rulesets.harpoon.formulas import antiship, undersea
from game.rulesets.harpoon.formulas.movement import ENGAGEMENT_S, TACTICAL_S, YARDS_PER_NM, run_nm
from game.rulesets.harpoon.formulas.water import SHALLOW_WATER_M
from game.rulesets.harpoon.state import Craft, Shot

ARMS_AT_NM = 0.25
SEARCH_FROM_NM = 2.5
SEARCH_CIRCLE_NM = 0.25
SHAPED_BREACH_PCT = 50


def set_running(ctx: StepContext, craft: Craft, shot: Shot, to_go_nm: float, mode: str) -> None:
    """The book lets a torpedo run true at a held target, and charges the solution at the end."""
    weapon, target = ctx.book.weapons[shot.weapon], ctx.live(shot.aimed_at)
    if weapon.slow_kt and (mode == "slow" or (mode != "fast" and to_go_nm > weapon.range_nm * 0.6)):
        shot.speed_kt, shot.range_nm = weapon.slow_kt, weapon.slow_nm
    shot.route, shot.looks_from_nm = [], max(ARMS_AT_NM, to_go_nm - SEARCH_FROM_NM)
    shot.hunts_submarines = target.submerged if target else not weapon.damage
    shot.deep = _deep(ctx, target or craft)
    if shot.bearing_only:
        shot.looks_from_nm = ARMS_AT_NM
    if target and ctx.held(craft, target.id):
        shot.fired_at_nm = distance_nm(craft.point, target.point)
        if weapon.guidance != "none" or ctx.fixed(craft, target.id):
            _lead(shot, target)
    if weapon.wire and craft.boat:
        guiding = sum(one.count for one in ctx.world.shots if one.owner == craft.id and one.wire)
        most = ctx.book.cell("sonar_generations", ctx.platform(craft).fire_control, "wires")
        shot.wire = guiding < most and ctx.d100("wire", shot.id) > undersea.WIRE_BREAKS_AT_LAUNCH
        shot.wire_deg = craft.course_deg
        if not shot.wire:
            why = "it broke at launch" if guiding < most else "she can guide no more at once"
            text = f"{craft.name} has no wire to her {shot.weapon}: {why}."
            ctx.tell(craft, EventKind.NOTE, text, "5.5.4")


def splash(ctx: StepContext, shot: Shot, weapon: Weapon) -> None:
    """A standoff weapon drops its torpedo, on the submarine or some way off (6.4.3.2)."""
    target = ctx.live(shot.aimed_at)
    chance = undersea.standoff_placed(
        ctx.book, shot.fired_at_nm, shot.solution, weapon.guidance == "command"
    )
    chance.plus(15 * (shot.mode == "nuclear"), "Nuclear depth bomb")
    roll = ctx.d100("standoff", shot.id)
    if target and distance_nm(shot.point, target.point) <= max(2, shot.fired_at_nm / 2):
        away_nm = (
            0.2
            if roll <= chance.value
            else ctx.d6("standoff miss", shot.id) / (2 if shot.fired_at_nm <= 10 else 1)
        )
        shot.point = offset(target.point, 60 * ctx.d6("standoff bearing", shot.id), away_nm)
    load = "nuclear depth bomb" if shot.mode == "nuclear" else "torpedo"
    ctx.record(
        f"{weapon.name} drops its {load}.",
        "6.4.3.2",
        chance.rolled(roll),
        kind=EventKind.RESULT,
        point=shot.point,
    )
    if shot.mode == "nuclear":
        shot.count = 0
        nuclear.burst(ctx, ctx.world.crafts[shot.owner], shot.point, shot.id)
        return
    circle(ctx, shot, ctx.book.weapons[weapon.payload], shot.point)


def circle(ctx: StepContext, shot: Shot, weapon: Weapon, point: Point) -> None:
    """A dropped torpedo searches round where it fell (5.5.3.2)."""
    shot.weapon, shot.point, shot.speed_kt, shot.range_nm = (
        weapon.name,
        point,
        weapon.speed_kt,
        weapon.range_nm,
    )
    shot.run_nm, shot.route, shot.circling, shot.hunts_submarines = 0, [], True, True
    shot.solution, shot.bearing_only = "good", False
    ctx.turn.used(weapon.name)
    deaf_nm = 2 * ctx.book.cell("torpedo_seekers", weapon.generation, "passive yd") / YARDS_PER_NM
    for other in ctx.world.shots:
        rival = other is not shot and other.count and other.circling and other.weapon == weapon.name
        if rival and distance_nm(other.point, point) <= deaf_nm:
            ctx.record(
                f"Two {weapon.name} home on each other.",
                "5.5.3",
                kind=EventKind.RESULT,
                point=point,
            )
            other.count = shot.count = 0


def run(ctx: StepContext) -> None:
    """Thirty seconds of every torpedo's run."""
    for shot in ctx.world.shots:
        weapon = ctx.book.weapons[shot.weapon]
        if weapon.kind != WeaponKind.TORPEDO or not shot.count:
            continue
        step_nm = run_nm(shot.speed_kt, ENGAGEMENT_S)
        # The slow setting's longer range is used up at the fast rate once it speeds up.
        burn = shot.range_nm / weapon.range_nm if shot.speed_kt == weapon.speed_kt else 1
        shot.run_nm = round(shot.run_nm + step_nm * burn, 4)
        _note_target(ctx, shot)
        if shot.wire:
            _mind_wire(ctx, shot)
        if weapon.guidance == "none":
            _run_straight(ctx, shot, weapon, step_nm)
        elif target := ctx.live(shot.locked):
            _home(ctx, shot, weapon, target, step_nm)
        else:
            shot.locked = ""
            if not shot.circling:
                _move(shot, step_nm)
            if shot.run_nm >= shot.looks_from_nm or shot.circling:
                _acquire(ctx, shot, weapon)
        if shot.run_nm >= shot.range_nm:
            shot.count = 0


def _deep(ctx: StepContext, craft: Craft) -> bool:
    return profile.levels_down(ctx.rules, craft) > 0


def _note_target(ctx: StepContext, shot: Shot) -> None:
    target = ctx.live(shot.locked or shot.aimed_at)
    if target and (shot.target_was is None or shot.target_was[0] != target.id):
        shot.target_was = target.id, target.course_deg, profile.levels_down(ctx.rules, target)


def _evading(ctx: StepContext, shot: Shot, target: Craft) -> bool:
    if shot.target_was is None or shot.target_was[0] != target.id:
        return False
    _, course_deg, down = shot.target_was
    turned_deg = turn_deg(course_deg, target.course_deg)
    return undersea.evades(
        target.speed_kt, turned_deg, down != profile.levels_down(ctx.rules, target)
    )


def _lead(shot: Shot, target: Craft) -> None:
    aim = meeting_point(
        shot.point, shot.speed_kt, Estimate(target.point, target.course_deg, target.speed_kt)
    )
    shot.course_deg = bearing_deg(shot.point, aim)


def _move(shot: Shot, step_nm: float) -> None:
    end = offset(shot.point, shot.course_deg, step_nm)
    if land.is_land(end):
        shot.count = 0
    shot.point = end


def _mind_wire(ctx: StepContext, shot: Shot) -> None:
    owner = ctx.world.crafts[shot.owner]
    assert owner.boat
    turned_deg = 0 if shot.wire_deg is None else abs(turn_deg(shot.wire_deg, owner.course_deg))
    diving = owner.boat.depth_changed_s >= max(ctx.start_s, shot.fired_s + 1)
    chance = undersea.wire_break_pct(
        ctx.book, owner.speed_kt, diving or turned_deg > undersea.WIRE_TURN_DEG
    )
    if not owner.fighting or ctx.d100("wire", shot.id, "running") <= chance:
        shot.wire = False
        if owner.fighting:
            ctx.tell(
                owner, EventKind.NOTE, f"{owner.name} loses the wire to her {shot.weapon}.", "5.5.4"
            )
    elif not shot.locked and (target := ctx.live(shot.aimed_at)) and ctx.held(owner, target.id):
        # Steered at a target this near, it would overrun it again and again without seeing it.
        near = distance_nm(shot.point, target.point) <= SEARCH_CIRCLE_NM
        shot.circling, shot.deep = near and target.id in shot.missed, _deep(ctx, target)
        shot.looks_from_nm = min(shot.looks_from_nm, shot.run_nm)
        _lead(shot, target)


def _acquire(ctx: StepContext, shot: Shot, weapon: Weapon) -> None:
    half_deg = ctx.book.cell("torpedo_seekers", weapon.generation, "degrees")
    seen = []
    for range_nm, craft in ctx.near(shot.point, 4):
        platform = ctx.platform(craft)
        bites = weapon.submarine_damage if craft.submerged else weapon.damage
        wanted = craft.submerged == shot.hunts_submarines or (bites and not shot.aimed_at)
        if (
            not (platform.floats and wanted)
            or craft.id == shot.owner
            or undersea.foilborne(platform, craft.speed_kt)
        ):
            continue
        if (
            platform.decoy and craft.unit_class != "mobile decoy"
        ) or craft.harm.sinks_s is not None:
            continue
        # A circling torpedo searches one side of the layer and then the other.
        water_m = ctx.water.depth_m(craft.point)
        across = (
            ctx.water.has_layer(water_m) and _deep(ctx, craft) != shot.deep and not shot.circling
        )
        anechoic, shallow = (
            platform.anechoic and not craft.harm.noisy,
            water_m < SHALLOW_WATER_M or ctx.weather.ice != "none",
        )
        reach_nm = undersea.acquisition_nm(
            ctx.book,
            weapon.generation,
            profile.noise(platform, craft),
            anechoic,
            shallow,
            across,
        )
        ahead = abs(turn_deg(shot.course_deg, bearing_deg(shot.point, craft.point))) <= half_deg
        if range_nm <= reach_nm + SEARCH_CIRCLE_NM * shot.circling and (ahead or shot.circling):
            seen.append(craft)
    if not seen:
        return
    weights = antiship.lock_weights(ctx.book, [ctx.platform(craft).size for craft in seen])
    target = seen[
        antiship.locked_index(weights, ctx.dice.roll(sum(weights), ctx.now_s, "acquire", shot.id))
    ]
    if target.id in shot.missed:
        # After a miss it gets one try a tactical turn at finding the target again (6.5.2.4).
        if ctx.now_s <= shot.turning_until_s:
            return
        shot.turning_until_s = ctx.now_s + TACTICAL_S - 1
        chance = _chance(ctx, shot, weapon, target, evading=False).value - 15 * (
            shot.solution in ("poor", "bearing")
        )
        if ctx.d100("reacquire", shot.id) > chance:
            return
    # One fired down a bare bearing had no range at launch, so it is taken from its run.
    shot.fired_at_nm = shot.fired_at_nm or shot.run_nm + distance_nm(shot.point, target.point)
    shot.locked, shot.circling, shot.speed_kt = target.id, False, weapon.speed_kt


def _home(ctx: StepContext, shot: Shot, weapon: Weapon, target: Craft, step_nm: float) -> None:
    if undersea.foilborne(ctx.platform(target), target.speed_kt):
        shot.locked = ""
        return
    shot.deep = _deep(ctx, target)
    if distance_nm(shot.point, target.point) > step_nm:
        _lead(shot, target)
        _move(shot, step_nm)
        return
    shot.point = target.point
    _barrage(ctx, shot, weapon, target)
    if not shot.count:
        return
    chance = _chance(ctx, shot, weapon, target, _evading(ctx, shot, target))
    rolls = ctx.dice.several(shot.count, 100, ctx.now_s, "torpedo", shot.id)
    _detonate(ctx, shot, weapon, target, sum(roll <= chance.value for roll in rolls), chance, rolls)
    shot.locked, shot.circling, shot.turning_until_s = "", True, ctx.now_s + ENGAGEMENT_S


def _chance(ctx: StepContext, shot: Shot, weapon: Weapon, target: Craft, evading: bool) -> Working:
    platform, alert = ctx.platform(target), ctx.now_s < target.evading_until_s
    # A ship's decoy is always streamed; a submarine's must be fired.
    acm = platform.acm if (alert or not target.boat) and weapon.guidance != "wake" else 0
    return undersea.torpedo_hit(
        ctx.book,
        weapon.generation,
        wire=shot.wire,
        acm=acm,
        evading=evading,
        large=platform.size == "large",
        solution=shot.solution,
        range_nm=shot.fired_at_nm,
    )


def _barrage(ctx: StepContext, shot: Shot, weapon: Weapon, target: Craft) -> None:
    """A ship that has heard the torpedo may stop it with a mortar (6.4.3.6)."""
    killers = [ctx.book.weapons[name] for name in profile.weapon_names(ctx.rules, target)]
    killer = next((one for one in killers if one.torpedo_killer), None)
    if killer and target.fighting and ctx.held(target, shot.id):
        column = "acoustic" if weapon.guidance == "acoustic" else "straight or wake"
        chance = Working(ctx.book.cell("torpedo_killers", "RBU", column), killer.name, "6.4.3.6")
        roll = ctx.d100("barrage", shot.id)
        spend(ctx, target, killer, 1)
        shot.count -= roll <= chance.value
        outcome = "one destroyed" if roll <= chance.value else "no hit"
        ctx.tell(
            target,
            EventKind.RESULT,
            f"{target.name}'s {killer.name} at a torpedo: {outcome}.",
            "6.4.3.6",
            chance.rolled(roll),
        )


def _run_straight(ctx: StepContext, shot: Shot, weapon: Weapon, step_nm: float) -> None:
    start = shot.point
    _move(shot, step_nm)
    width_nm = undersea.SALVO_WIDTH_NM
    if ctx.rules.option("torpedo-spread"):
        width_nm = undersea.salvo_width_nm(shot.run_nm, shot.count)
    for _, craft in ctx.near(shot.point, 1):
        platform = ctx.platform(craft)
        reachable = (
            platform.floats
            and craft.expires_s is None
            and (not craft.boat or craft.boat.depth in ("surface", "periscope"))
            and not undersea.foilborne(platform, craft.speed_kt)
        )
        if not reachable or craft.id == shot.owner or craft.id in shot.missed or not shot.count:
            continue
        if passes_within_nm(start, shot.point, craft.point) <= width_nm:
            _barrage(ctx, shot, weapon, craft)
            if not shot.count:
                return
            hull = platform.hull
            size = undersea.aspect_size(hull, turn_deg(craft.course_deg, shot.course_deg))
            chance = undersea.salvo_hit(ctx.book, size, shot.run_nm, shot.count)
            rolls = [ctx.d100("salvo", shot.id, craft.id)]
            hits = int(rolls[0] <= chance.value)
            if SIZES.index(hull) <= 1 and (second := (shot.count - hits) // 2):
                rolls.append(ctx.d100("second salvo", shot.id, craft.id))
                hits += rolls[1] <= undersea.salvo_hit(ctx.book, size, shot.run_nm, second).value
            _detonate(ctx, shot, weapon, craft, hits, chance, rolls)


def _detonate(
    ctx: StepContext,
    shot: Shot,
    weapon: Weapon,
    target: Craft,
    hits: int,
    chance: Working,
    rolls: list[int],
) -> None:
    owner = ctx.world.crafts[shot.owner]
    if hits and target.id != shot.aimed_at:
        note_attack(ctx, owner, target)
    if hits:
        workings = chance.rolled(*rolls)
        results.report(ctx, owner, target, weapon.name, hits, chance.rule, workings, shot)
    else:
        ctx.record(
            f"{owner.name}'s {weapon.name} misses {target.name}.",
            chance.rule,
            chance.rolled(*rolls),
            kind=EventKind.RESULT,
            point=target.point,
        )
        if ctx.held(target, shot.id):
            results.missed(
                ctx, owner, target, results.a_or_count(shot.count, "torpedo"), chance.rule
            )
    for number in range(hits):
        points = weapon.submarine_damage if target.submerged else weapon.damage
        hit = Hit(target, owner, "a torpedo hit", points, "torpedo")
        if (
            weapon.shaped
            and target.boat
            and ctx.d100("shaped charge", shot.id, number) <= SHAPED_BREACH_PCT
        ):
            hit.criticals.append("pressure hull")
        ctx.hits.append(hit)
    shot.count -= hits
    if target.id not in shot.missed:
        shot.missed.append(target.id)
