"""The rules' arithmetic for a real table, through the functions that the engine uses."""

from itertools import product

from game.core.errors import Refusal
from game.core.geo.sphere import turn_deg
from game.core.knowledge.contacts import Domain
from game.core.knowledge.events import Step
from game.core.lookup.entries import Parameter
from game.core.rules.calculators import Calculators, Given
from game.core.rules.names import look_up, name_in
from game.rulesets.sbg import formulas
from game.rulesets.sbg.book import NM_PER_INCH, Book, Weapon, WeaponKind, open_book, run_nm
from game.rulesets.sbg.formulas import Aimer, Echo, Need, Noise
from game.rulesets.sbg.setup import Crew

calculator = Calculators(open_book)
_CREWS = tuple(crew.value for crew in Crew)
_CREW = Parameter("crew", "the crew's quality", "average", _CREWS)
_RANGE = Parameter("range", "nm; a foot on the table is 4", 20.0, high=1000)
_JAMMED = Parameter("jammed", "inside a jamming cone", False)
_INSHORE = Parameter("inshore", "the target is within a third of a mile of land", False)
_LOCAL = Parameter("local", "a gun that has lost its director", False)
_SEA = Parameter("sea", "sea state", 3, high=10)
_TROUBLES = {
    "fire": "on_fire",
    "adrift": "adrift",
    "helpless": "cannot_hit_back",
    "flagship": "flagship_lost",
    "civilian": "pirate_or_merchant",
}


def _chance(need: Need | None, rule: str) -> list[Step]:
    if need is None:
        return [Step(label="Chance", value="0%: out of range", rule=rule)]
    return [*need.steps(), Step(label="Chance", value=f"{need.chance_pct}%", rule=need.rule)]


def _aimer(book: Book, given: Given, weapon: Weapon) -> Aimer:
    if not book.sea(given["sea"]).combat:
        raise Refusal(f"There is no combat in sea state {given['sea']}.")
    local = given["local"] and weapon.kind == WeaponKind.GUN and not weapon.local
    return Aimer(given["crew"], given["jammed"], local, given["sea"])


@calculator(
    "radar",
    "Radar search",
    "2.2",
    Parameter("radar", "air A to C, surface A to D, AEW, recon, strike or ASW", "surface B"),
    _RANGE,
    Parameter("active", "the searcher's radar is active", True),
    Parameter("radiating", "the target's radar is active", True),
    _INSHORE,
    Parameter("shaping", "the penalty on the target's form", 0, high=10),
    Parameter("stealth", "a stealth aircraft, and what it is over", "no", ("no", "water", "land")),
    Parameter("radars", "friendly active radars, against stealth", 1, high=50),
    Parameter("offboard", "the target is a missile launched off board", False),
    _JAMMED,
)
def _radar(book: Book, given: Given) -> list[Step]:
    echo = Echo(
        radiating=given["radiating"],
        near_land=given["inshore"],
        stealth=given["shaping"],
        stealth_aircraft=given["stealth"] != "no",
        over_land=given["stealth"] == "land",
        off_board_missile=given["offboard"],
    )
    radar = name_in(book.radars, given["radar"], "radar")
    need = formulas.radar_need(
        book, radar, given["active"], given["range"], echo, given["jammed"], given["radars"]
    )
    return _chance(need, "2.2")


@calculator(
    "sonar",
    "Sonar search, and a homing torpedo's (type A, active)",
    "2.6",
    Parameter("sonar", "its type", "A", ("A", "P")),
    _RANGE,
    Parameter("active", "a type A in active mode", False),
    Parameter("speed", "the searcher's, in knots", 12.0, high=100),
    Parameter("target_speed", "knots", 12.0, high=100),
    Parameter("submerged", "the target is a submerged submarine", True),
    Parameter("loud", "it fired or pinged last turn", False),
    Parameter("quieting", "the penalty on the target's form", 0, high=10),
    Parameter("land", "land lies between", False),
    _CREW,
)
def _sonar(book: Book, given: Given) -> list[Step]:
    noise = Noise(
        given["target_speed"], given["submerged"], given["loud"], stealth=given["quieting"]
    )
    need = formulas.sonar_need(
        book,
        given["sonar"],
        given["active"],
        given["range"],
        noise,
        given["speed"],
        given["crew"],
        given["land"],
    )
    return _chance(need, "2.6")


@calculator(
    "attack",
    "Missiles, guns, bombs, torpedoes or depth charges at a vessel",
    "4.4",
    Parameter("weapon", "its name", "Tomahawk"),
    Parameter("target", "its class", "Slava"),
    Parameter("rounds", "how many get past the defence", 1, low=1, high=50),
    _CREW,
    Parameter("stopped", "the target is dead in the water", False),
    _INSHORE,
    _JAMMED,
    _LOCAL,
    _SEA,
)
def _attack(book: Book, given: Given) -> list[Step]:
    weapon, target = look_up(book.weapons, given["weapon"], "weapon"), book.form(given["target"])
    suits = Domain.SUBMARINE in weapon.targets if target.dives else False
    if target.flies or not (
        suits or (Domain.LAND if target.ashore else Domain.SURFACE) in weapon.targets
    ):
        raise Refusal(
            f"{weapon.name} is not fired at a {target.name} here. For aircraft use “antiair”."
        )
    need = formulas.attack_need(
        book,
        weapon,
        _aimer(book, given, weapon),
        target.of.ecm,
        target.of.tcm,
        given["stopped"],
        given["inshore"],
    )
    rounds, share = given["rounds"], need.chance_pct / 100
    mean = rounds * share * formulas.mean_of(book, weapon.damage)
    return [
        *need.steps(),
        Step(label="Each round", value=f"{need.chance_pct}% for {weapon.damage}", rule=need.rule),
        Step(label=f"Mean damage, of {target.hull} hull", value=f"{mean:.1f}", rule="6.1"),
        Step(label="At least one hit", value=f"{1 - (1 - share) ** rounds:.0%}", rule=need.rule),
    ]


@calculator(
    "antiair",
    "One shot at a missile or aircraft",
    "4.5",
    Parameter("weapon", "its name", "CIWS"),
    Parameter("target", "a missile or an aircraft", "Harpoon"),
    _CREW,
    _JAMMED,
    _LOCAL,
    _SEA,
)
def _antiair(book: Book, given: Given) -> list[Step]:
    weapon = look_up(book.weapons, given["weapon"], "weapon")
    incoming = {name: one for name, one in book.weapons.items() if one.kind == WeaponKind.MISSILE}
    aircraft = {name: form for name, form in book.forms.items() if form.flies}
    name = name_in([*incoming, *aircraft], given["target"], "missile or aircraft")
    missile = incoming.get(name)
    if (Domain.MISSILE if missile else Domain.AIR) not in weapon.targets:
        raise Refusal(f"{weapon.name} cannot be fired at a {name}.")
    fast = missile is not None or aircraft[name].strikes
    need = formulas.air_need(book, weapon, _aimer(book, given, weapon), fast, missile)
    return _chance(need, need.rule)


@calculator(
    "bulk",
    "Bulk defensive fire",
    "4.6",
    Parameter("missiles", "incoming", 7, low=1, high=50),
    Parameter("shots", "one ship's missiles, guns and CIWS", 5, low=2, high=50),
    Parameter("attacker", "crew quality", "average", _CREWS),
    Parameter("defender", "crew quality", "average", _CREWS),
)
def _bulk(book: Book, given: Given) -> list[Step]:
    missiles, shots, crews = (
        given["missiles"],
        given["shots"],
        (given["attacker"], given["defender"]),
    )
    left = [
        max(0, missiles - formulas.bulk_kills(book, shots, sum(dice), *crews))
        for dice in product(range(1, 7), repeat=2)
    ]
    steps = [
        Step(label=f"{count} get through", value=f"{left.count(count) / 36:.0%}", rule="4.6")
        for count in sorted(set(left))
    ]
    return [*steps, Step(label="Mean getting through", value=f"{sum(left) / 36:.1f}", rule="4.6")]


@calculator(
    "move",
    "A vessel's move",
    "3.1",
    Parameter("speed", "knots", 32.0, high=100),
    Parameter("turn", "the change of course in degrees", 90.0, high=360),
)
def _move(book: Book, given: Given) -> list[Step]:
    speed_kt = book.rated_kt(given["speed"])
    share = formulas.turn_share(book, turn_deg(0, given["turn"]))
    made_nm = run_nm(speed_kt) * share
    return [
        Step(label="Speed marker", value=f"{speed_kt / 4:g} in, {speed_kt} kt", rule="1.2"),
        Step(label="Left after the turn", value=f"{share:.0%}", rule="3.1"),
        Step(label="Move", value=f"{made_nm / NM_PER_INCH:g} in, {made_nm:.2f} nm", rule="3.1"),
    ]


@calculator(
    "design",
    "A ship form from real figures",
    "0.2",
    Parameter("tons", "standard displacement", 3020, low=1, high=600_000),
    Parameter("knots", "rated speed", 27.0, high=100),
    Parameter("men", "the size of the crew", 260, high=10_000),
    Parameter("yard", "whose formula", "western", ("western", "russian")),
    Parameter("carrier", "a carrier or assault ship", False),
)
def _design(book: Book, given: Given) -> list[Step]:
    speed_kt, yard = book.rated_kt(given["knots"]), given["yard"]
    hull = book.hull_points(given["tons"], yard, given["carrier"])
    return [
        Step(label="Speed", value=f"{speed_kt / 4:g} in, {speed_kt} kt", rule="0.2"),
        Step(
            label="Damage control", value=str(book.damage_control(given["men"], yard)), rule="0.2"
        ),
        Step(label="Hull points", value=str(hull), rule="0.2"),
    ]


@calculator(
    "repair",
    "A repair roll",
    "6.3",
    Parameter("fault", "engine, jammed rudder, mount, director, power, radar, ECM…", "mount"),
    Parameter("attempt", "which of this turn's attempts", 1, low=1, high=30),
    Parameter("dcc", "damage control capacity", 1, high=30),
    _CREW,
)
def _repair(book: Book, given: Given) -> list[Step]:
    fault = name_in(book.damage.repair_needs, given["fault"], "fault")
    return _chance(
        formulas.repair_need(book, fault, given["crew"], given["attempt"], given["dcc"]), "6.3"
    )


@calculator(
    "morale",
    "A morale or rally check",
    "7.1",
    Parameter("damage", "per cent of the hull lost", 50.0, high=100),
    _CREW,
    Parameter("fire", "on fire", False),
    Parameter("adrift", "drifting without power", False),
    Parameter("helpless", "under fire with nothing to answer it", False),
    Parameter("flagship", "the flagship is lost", False),
    Parameter("civilian", "a pirate or merchant crew", False),
    Parameter("escorted", "a steady friendly warship is near", False),
    Parameter("captor", "an enemy surface vessel is near, and nearer than any escort", False),
)
def _morale(book: Book, given: Given) -> list[Step]:
    troubles = [key for name, key in _TROUBLES.items() if given[name]]
    need = formulas.morale_need(book, given["crew"], given["damage"], troubles)
    plight = formulas.Plight(
        given["damage"], given["escorted"], given["civilian"] and given["captor"]
    )
    results = [formulas.morale_result(book, need, roll, plight) for roll in range(1, 21)]
    return need.steps() + [
        Step(label=result.capitalize(), value=f"{5 * results.count(result)}%", rule="7.2")
        for result in ("surrenders", "abandons ship", "withdrawing", "shaken", "steady")
    ]


CALCULATORS = tuple(calculator.declared)
