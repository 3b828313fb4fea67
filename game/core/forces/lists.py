"""Reads a scenario's secret forces into what a side is offered, and what its enemy is told."""

from math import prod

from game.core.common.text import listing, squash, suggestion
from game.core.errors import Refusal
from game.core.forces.file import Area, Listed, SecretForce
from game.core.forces.placing import holds, rings
from game.core.geo.spaces import OpenSea
from game.core.knowledge.contacts import Domain
from game.core.knowledge.estimates import Estimate, Strength, Whereabouts
from game.core.knowledge.forces import DeploymentArea, ForceList, Offer
from game.core.variety.roster import Roster
from game.core.variety.starts import cells_round, has_sea_room

_SAMPLED_RINGS = 4


def force_lists(roster: Roster) -> dict[str, ForceList]:
    """None of it depends on the seed."""
    lists, scenario = {}, roster.scenario
    for side in scenario.playable:
        if force := scenario.secret_forces.get(side):
            try:
                lists[side] = _force_list(roster, side, force)
            except Refusal as error:
                raise Refusal(f"secret_forces.{side}: {error}") from None
    return lists


def fitted_cost(roster: Roster, unit_class: str) -> float:
    """Of one ship or aircraft, by the formula that `tools/costs.py` fits."""
    rating = roster.rate(unit_class)
    formula = roster.tables["costs"]["flying" if rating.domain == Domain.AIR else "afloat"]
    factors = ((1 + figure) ** formula[name] for name, figure in rating.figures.items())
    return float(formula["scale"] * prod(factors))


def estimates_of(side: str, force_list: ForceList) -> list[Estimate]:
    """The list and the points: one estimate for each set of areas."""
    usual = next(offer.areas for offer in force_list.offers if offer.areas)
    groups: dict[tuple[str, ...], list[Offer]] = {}
    for offer in force_list.offers:
        groups.setdefault(tuple(offer.areas or usual), []).append(offer)
    most = [min(len(one.names), force_list.points // one.cost) for one in force_list.offers]
    whole = sum(count * one.cost for count, one in zip(most, force_list.offers, strict=True))
    return [
        Estimate(
            side=side,
            label=listing(names, "or") if len(groups) > 1 else "Secret force",
            strengths=[_strength(one, most[force_list.offers.index(one)]) for one in offers],
            areas=[
                Whereabouts(centre=area.centre, radius=area.radius, chance=round(1 / len(names), 3))
                for area in force_list.areas
                if area.name in names
            ],
            apart=True,
            points=force_list.points,
            share=round(min(1, force_list.points / whole), 3),
        )
        for names, offers in groups.items()
    ]


def _strength(offer: Offer, most: int) -> Strength:
    each = f"for {offer.count}" if offer.count > 1 else "each" * (most > 1)
    return Strength(
        unit_class=offer.unit_class,
        domain=offer.domain,
        least=0,
        most=most * offer.count,
        price=", ".join(filter(None, [f"{offer.cost} {each}".strip(), offer.extras])),
    )


def _force_list(roster: Roster, side: str, force: SecretForce) -> ForceList:
    fixed = [entry.name for entry in roster.entries() if entry.side == side]
    offers = [_offer(roster, force, listed, fixed) for listed in force.units]
    if not any(offer.areas for offer in offers):
        raise Refusal("the list needs a ship or a submarine.")
    areas = [_area(roster, area) for area in force.areas]
    return ForceList(points=force.points, offers=offers, areas=areas)


def _offer(roster: Roster, force: SecretForce, listed: Listed, fixed: list[str]) -> Offer:
    rating = roster.rate(listed.unit_class)
    name, flies = rating.unit_class, rating.domain == Domain.AIR
    carried = {roster.rate(one).unit_class: count for one, count in listed.carries.items()}
    if rating.domain == Domain.LAND:
        raise Refusal(f"{name} cannot be on a list, which holds vessels and aircraft.")
    if flies != bool(listed.base):
        raise Refusal(f"{name}: aircraft need a `base`, and nothing else has one.")
    if flies and listed.base not in fixed:
        hint = suggestion(listed.base, fixed)
        raise Refusal(f"{name}: its base, “{listed.base}”, must be one of [setup]'s units.{hint}")
    if wrong := [one for one in carried if flies or roster.rate(one).domain != Domain.AIR]:
        raise Refusal(f"{name} cannot carry {wrong[0]}: `carries` is for a ship's aircraft.")
    if twice := [one for one in listed.names if squash(one) in map(squash, fixed)]:
        raise Refusal(f"“{twice[0]}” is in [setup] already.")
    parts = {name: listed.count} | carried
    cost = listed.cost or sum(max(1, round(n * fitted_cost(roster, c))) for c, n in parts.items())
    if cost > force.points:
        raise Refusal(f"{name} costs {cost}, and there are only {force.points} points.")
    allowed = [one.name for one in force.areas if one.name in (listed.areas or [one.name])]
    return Offer(
        unit_class=name,
        kind=rating.kind,
        domain=rating.domain,
        cost=cost,
        names=listed.names,
        count=listed.count,
        carries=carried,
        base=listed.base,
        areas=[] if flies else allowed,
    )


def _area(roster: Roster, given: Area) -> DeploymentArea:
    space, centre = roster.space, roster.point_of(given.at)
    if squash(given.name) in map(squash, space.places) and given.at != given.name:
        raise Refusal(f"the area “{given.name}” has the name of a place elsewhere.")
    area = DeploymentArea(
        name=given.name, centre=centre, radius=given.radius, course_deg=given.course % 360, spots=[]
    )
    if isinstance(space, OpenSea):
        if not has_sea_room(centre):
            raise Refusal(
                f"the middle of “{area.name}” is on land or within a mile of it."
                " `at` is [longitude, latitude]."
            )
        if not all(roster.is_open(space.offset(centre, way, area.radius)) for way in range(360)):
            raise Refusal(f"part of “{area.name}” is outside the playing area.")
        around = rings(centre, area.radius / (_SAMPLED_RINGS + 0.5), _SAMPLED_RINGS)
        spots = [centre, *dict.fromkeys(one for one in around if holds(space, area, one))]
    else:
        centre = space.point(space.cell(centre))
        cells = (
            cells_round(space, centre, area.radius) if space.grid.holds(space.cell(centre)) else []
        )
        if not (spots := [one for one in cells if roster.is_open(one)]):
            raise Refusal(f"there is no open water in “{area.name}”.")
    return area.model_copy(update={"centre": centre, "spots": spots})
