"""A side's fleet as it is first commissioned, and what its ships' records say."""

from collections.abc import Sequence

from pydantic import ValidationError

from game.core.campaign.claims import tally
from game.core.campaign.file import Battle, Campaign
from game.core.campaign.progress import (
    Fleet,
    Ship,
)
from game.core.campaign.rules import CampaignRules
from game.core.common.files import explained
from game.core.common.text import listing
from game.core.errors import Refusal


def commissioned(campaign: Campaign, rules: CampaignRules, side: str) -> Fleet:
    navy, ids = campaign.sides[side], [battle.id for battle in campaign.battles]
    ships = [
        Ship(
            side=side,
            name=name,
            unit_class=listed.unit_class,
            base=listed.base,
            always=listed.always,
            absent=[*ids[: ids.index(listed.joins or ids[0])], *listed.misses],
            setup=listed.setup,
        )
        for listed in navy.units
        for name in listed.names
    ]
    for ship in ships:
        try:
            rules.commission(ship)
        except ValidationError as error:
            raise explained(error, f"sides.{side}, {ship.name}, setup") from error
        except Refusal as refusal:
            raise Refusal(f"sides.{side}, {ship.name}: {refusal}") from None
        ship.stores = dict(ship.full)
    carried = list(dict.fromkeys(store for ship in ships for store in ship.full))
    for store in navy.stock:
        if store not in carried:
            raise Refusal(
                f"sides.{side}.stock: no unit carries “{store}”. They carry "
                f"{listing(carried) or 'nothing'}."
            )
    return Fleet(ships=ships, stock=dict(navy.stock))


def lose_with_bases(fleet: Fleet, battle: Battle) -> None:
    for ship in fleet.ships:
        if ship.base and not ship.lost and fleet.ship(ship.base).lost:
            ship.lost = True
            ship.record.append(f"{battle.title}: lost with {ship.base}.")


def service(before: Ship, after: Ship, spending: str, shared: Sequence[str] = ()) -> str:
    spent = [
        f"{used} {store}"
        for store, had in before.stores.items()
        if (used := had - after.stores[store]) > 0
    ]
    deeds = [f"{spending} {listing(spent)}"] * bool(spent)
    deeds += [f"fired on {tally(shared)}, claimed destroyed"] * bool(shared)
    if after.lost:
        deeds.append("lost")
    elif after.damage > before.damage:
        deeds.append(f"took {after.damage - before.damage} damage")
    else:
        deeds.append("came through")
    return "; ".join(deeds) + "."
