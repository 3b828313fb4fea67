"""Which ships go to the next battle, which are repaired, and who gets the reloads.

All of it is worked out from one side's own fleet, so nothing that it says can leak.
"""

from dataclasses import dataclass

from game.core.campaign.file import END, Battle, Navy
from game.core.campaign.progress import Allotment, Duty, Fleet, Reload, Ship, Wishes
from game.core.campaign.rules import CampaignRules


@dataclass(frozen=True)
class AllotmentContext:
    side: str
    navy: Navy
    fleet: Fleet
    battle: Battle
    rules: CampaignRules

    @property
    def most(self) -> int | None:
        return self.battle.most.get(self.side)

    @property
    def is_last(self) -> bool:
        ends = [branch.to for branch in self.battle.next] == [END]
        return ends or self.battle is self.rules.campaign.battles[-1]

    def why_absent(self, ship: Ship) -> str:
        if ship.lost:
            return "has been lost"
        return "is not at hand for this battle" if self.battle.id in ship.absent else ""

    def why_not_sent(self, ship: Ship) -> str:
        return self.why_absent(ship) or self.rules.unfit(ship)

    def why_not_repaired(self, ship: Ship) -> str:
        if ship.always and not ship.lost:
            return "is in every battle"
        return self.why_absent(ship) or self.rules.needs_yard(ship)

    def allot(self, wishes: Wishes | None = None) -> Allotment:
        """The side's wishes, with the staff's choice wherever it has given none."""
        wishes = wishes or self.fleet.wishes
        duties = wishes.duties
        ships = [ship for ship in self.fleet.ships if not (ship.base or self.why_absent(ship))]
        free = [ship for ship in ships if not ship.always and ship.name not in duties]

        # The staff finishes a repair once begun, and begins one for a ship that is half gone,
        # unless that would leave nothing to send or there is no later battle to save her for.
        urgent = [s for s in free if s.in_yard or 2 * s.damage >= s.hull]
        others = [s for s in free if s not in urgent and not self.why_not_sent(s)]
        if self.is_last or not (others or Duty.SEND in duties.values()):
            urgent = []
        yard = [ship.name for ship in ships if duties.get(ship.name) == Duty.REPAIR]
        yard = _filled(yard, [s for s in urgent if not self.why_not_repaired(s)], self.navy.yard)
        fit = [ship for ship in free if ship.name not in yard and not self.why_not_sent(ship)]
        sent = [s.name for s in ships if duties.get(s.name) == Duty.SEND and not s.always]
        sent = _filled(sent, sorted(fit, key=lambda ship: ship.damage / ship.hull), self.most)
        idle = [s for s in free if s.name not in (*sent, *yard) and not self.why_not_repaired(s)]
        yard = _filled(yard, idle, self.navy.yard)

        sent += [ship.name for ship in ships if ship.always and not self.why_not_sent(ship)]
        sailing = [
            ship
            for ship in self.fleet.ships
            if ship.name in sent
            or (ship.base in sent and not self.why_not_sent(ship) and ship.name not in duties)
        ]
        busy = [*(ship.name for ship in sailing), *yard]
        return Allotment(
            sailing=[ship.name for ship in sailing],
            repairing=yard,
            held=[s.name for s in self.fleet.ships if not (s.name in busy or self.why_absent(s))],
            reloads=self.topping_up(sailing) if wishes.reloads is None else wishes.reloads,
        )

    def topping_up(self, ships: list[Ship], given: list[Reload] | None = None) -> list[Reload]:
        """As far as the stock goes, after the reloads already `given` to other ships."""
        stock, reloads = self.stock_after(given or []), []
        for ship in ships:
            for store, full in ship.full.items():
                if rounds := min(full - ship.stores[store], stock.get(store, 0)):
                    stock[store] -= rounds
                    reloads.append(Reload(ship=ship.name, store=store, rounds=rounds))
        return reloads

    def stock_after(self, reloads: list[Reload]) -> dict[str, int]:
        return {
            store: left - sum(one.rounds for one in reloads if one.store == store)
            for store, left in self.fleet.stock.items()
        }


def _filled(names: list[str], candidates: list[Ship], most: int | None) -> list[str]:
    room = len(candidates) if most is None else max(0, most - len(names))
    return [*names, *(ship.name for ship in candidates[:room])]


def still_possible(context: AllotmentContext, wishes: Wishes) -> Wishes:
    """When the sides do not meet, their duties stand for the next battle, as far as they can."""
    kept = Wishes(reloads=None if wishes.reloads is None else [])
    for name, duty in wishes.duties.items():
        ship = context.fleet.ship(name)
        why = {
            Duty.SEND: context.why_not_sent,
            Duty.REPAIR: context.why_not_repaired,
            Duty.HOLD: context.why_absent,
        }
        full = duty == Duty.SEND and list(kept.duties.values()).count(Duty.SEND) == context.most
        if not (why[duty](ship) or full):
            kept.duties[name] = duty
    return kept
