"""A unit's chances against a track, from what its side knows and stated guesses for the rest."""

from game.core.knowledge.contacts import Contact, Domain
from game.core.knowledge.events import Step
from game.core.rules.modifiers import Working
from game.rulesets.harpoon import tactics
from game.rulesets.harpoon.book.catalogue import (
    ALTITUDES,
    SIZES,
    Platform,
    PlatformKind,
    Size,
    Solution,
    Weapon,
    WeaponKind,
)
from game.rulesets.harpoon.facts import Own, is_salvo
from game.rulesets.harpoon.formulas import antiair, antiship, bombing, undersea
from game.rulesets.harpoon.formulas.antiair import AirTarget
from game.rulesets.harpoon.formulas.flight import level
from game.rulesets.harpoon.formulas.movement import levels_down
from game.rulesets.harpoon.formulas.water import SHALLOW_WATER_M

_ASSUMED = {
    Domain.AIR: "it is loaded, and does not cross",
    Domain.MISSILE: "it flies straight at you",
    Domain.SUBMARINE: "she is at {depth} and does not evade, and any wire holds",
}
"""What the side cannot know before the weapon arrives."""


def against(own: Own, contact: Contact) -> list[Step]:
    if is_salvo(own.unit):
        return [Step(label=own.name, value="is already on its way")]
    words, range_nm = contact.last.words, own.range_nm(contact)
    known = next(
        (
            one
            for one in own.book.classes.values()
            if contact.last.identified and one.name.lower() in words
        ),
        None,
    )
    size: Size = (
        known.signature or known.size
        if known
        else next((one for one in SIZES if one in words), "small")
    )
    steps = [
        Step(
            label=f"Range to {contact.label}",
            value="unknown" if range_nm is None else f"{range_nm:.1f} nm",
        ),
        Step(
            label="Taken to be",
            value=known.description if known else f"{size}, with no countermeasures",
        ),
    ]
    weapons = own.weapons(contact.last.domain)
    if assumed := _ASSUMED.get(contact.last.domain):
        assumed = assumed.format(
            depth=_likely_depth(own, contact).replace("surface", "the surface")
        )
        steps += [Step(label="Supposing", value=assumed)] * bool(weapons)
    if weapons and contact.last.domain == Domain.SUBMARINE:
        water_m = _water_m(own, contact)
        value = f"{water_m:,} m" + ", which halves an active seeker's reach" * (
            water_m < SHALLOW_WATER_M
        )
        steps.append(Step(label="Water", value=value, rule="5.5.3"))
    for weapon in weapons:
        reach_nm = tactics.reach_nm(weapon, contact.last.domain, own.facts.altitude)
        chance = _chance(own, weapon, contact, known, size, min(range_nm or reach_nm, reach_nm))
        beyond = (
            range_nm is not None
            and range_nm > reach_nm
            and not tactics.needs_run(weapon, own.platform)
        )
        label = f"{weapon.name}, once within {reach_nm:g} nm" if beyond else weapon.name
        if weapon is weapons[0]:
            steps += chance.steps
        value = f"{chance.value:.3g}% each"
        steps.append(Step(label=label, value=value, rule=chance.rule, is_result=True))
    return (
        steps if weapons else [*steps, Step(label=own.name, value="has nothing that can attack it")]
    )


def _chance(
    own: Own, weapon: Weapon, contact: Contact, known: Platform | None, size: Size, range_nm: float
) -> Working:
    book, last = own.book, contact.last
    jammer, decoys, acm = (known.jammer, known.decoys, known.acm) if known else (0, 0, 0)
    hull: Size = known.hull if known else "very small" if size == "stealth" else size
    local = weapon.name in own.facts.local_control
    speed_kt, solution = last.speed_kt if last.speed_kt is not None else 15, _solution(own, contact)
    if last.domain in (Domain.AIR, Domain.MISSILE):
        altitude = next(
            (one for one in ALTITUDES if last.detail.startswith(one)),
            "very low" if last.domain == Domain.MISSILE else "low",
        )
        steady = known is not None and (known.civil or known.decoy)
        ata = known.ata[0] if known and not steady else antiair.PASSIVE_ATA
        target = AirTarget(
            ata,
            500 if last.speed_kt is None else last.speed_kt,
            altitude,
            size,
            last.domain == Domain.MISSILE,
            steady=steady,
            jammer=jammer,
            decoys=decoys,
        )
        if weapon.kind == WeaponKind.GUN:
            short = range_nm <= weapon.air_nm / 2
            return antiair.gun_kill(weapon, short, target, local, own.side.visibility_pct)
        mode = antiair.launch_mode(weapon, range_nm)
        off_level = own.facts.altitude is not None and level(own.facts.altitude) != level(altitude)
        return antiair.missile_kill(book, weapon, target, off_level, mode=mode)
    evading = speed_kt >= bombing.EVADING_KT
    boat = own.platform.kind == PlatformKind.SUBMARINE
    down = levels_down(book, _likely_depth(own, contact))
    match weapon.kind:
        case WeaponKind.MISSILE:
            infrared = weapon.guidance == "infrared"
            return antiship.missile_hit(
                book,
                weapon.generation,
                size,
                jammer,
                decoys,
                infrared=infrared,
                bearing_only=own.range_nm(contact) is None
                or antiship.needs_bearing_launch(boat, solution, last.sensor == "ESM"),
            )
        case WeaponKind.GUN if weapon.infantry:
            return Working(weapon.surface_hit[0], "Infantry fire", "6.4.2.5")
        case WeaponKind.CHARGE if weapon.nuclear:
            return Working(100, "Within a mile of her", "4.4.5.1.6")
        case WeaponKind.GUN:
            return antiship.gun_hit(
                weapon.surface_hit[range_nm > weapon.range_nm / 2],
                speed_kt,
                size,
                local and weapon.control != "optical",
            )
        case WeaponKind.TORPEDO if known and undersea.foilborne(known, speed_kt):
            return Working(0, "She is foilborne", "6.5.2")
        case WeaponKind.TORPEDO if weapon.guidance == "none":
            return undersea.salvo_hit(book, hull, range_nm, 1)
        case WeaponKind.TORPEDO:
            acm *= weapon.guidance != "wake"
            return undersea.torpedo_hit(
                book,
                weapon.generation,
                wire=weapon.wire and boat,
                acm=acm,
                large=hull == "large",
                solution="good" if own.platform.flies else solution,
                range_nm=range_nm,
            )
        case WeaponKind.STANDOFF:
            return undersea.standoff_placed(book, range_nm, solution, weapon.guidance == "command")
        case WeaponKind.MORTAR:
            return undersea.mortar_hit(book, weapon.hit, down, speed_kt)
        case WeaponKind.CHARGE:
            return undersea.charge_hit(book, 1, down, speed_kt, weapon.guidance == "acoustic")
        case WeaponKind.ARM:
            return antiship.anti_radar_hit(
                book, weapon.generation, True, last.domain == Domain.LAND
            )
        case WeaponKind.GUIDED | WeaponKind.SAM:
            return bombing.guided_hit(book, weapon, hull)
        case WeaponKind.CANNON | WeaponKind.ROCKETS:
            return bombing.strafing_hit(
                book,
                "cannon" if weapon.kind == WeaponKind.CANNON else "rockets, close",
                hull,
                evading,
            )
    aloft = level(own.facts.altitude or "low")
    way, release = bombing.attack_row(weapon, aloft, own.platform.ata[0])
    bombs = own.unit.stores.get(weapon.name, bombing.STICK)
    return bombing.bomb_hit(book, way, release, own.platform.sight, hull, bombs, evading)


def _water_m(own: Own, contact: Contact) -> int:
    """Where the contact is plotted, or for a bare bearing where the unit is."""
    return own.side.water.depth_m(contact.point) if contact.point else own.water_m


def _likely_depth(own: Own, contact: Contact) -> str:
    return own.side.water.deepest(own.book, _water_m(own, contact), "intermediate 1")


def _solution(own: Own, contact: Contact) -> Solution:
    fixed = contact.held and contact.last.point is not None and not contact.last.radius
    plotted = fixed and own.platform.kind != PlatformKind.SUBMARINE
    return own.facts.solutions.get(contact.track, "good" if plotted else "bearing")
