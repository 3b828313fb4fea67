"""The staff's choice of forces, which is also the computer's. It goes by dice of the side's own."""

from game.core.common.dice import Dice
from game.core.forces.placing import area_at, berth
from game.core.geo.spaces import Space
from game.core.geo.sphere import Point
from game.core.knowledge.contacts import Domain
from game.core.knowledge.forces import DeploymentArea, ForceList, Pick, Selection

_TRIES = 6
_NEAR_ENOUGH = 0.1
"""This share of the points may be left, or the best fit would always be much the same force."""


class Chooser:
    def __init__(self, force_list: ForceList, space: Space, seed: str, side: str) -> None:
        self.list, self.space = force_list, space
        self._dice = Dice(f"{seed}/{side}/forces")
        tried = [self._shuffled(attempt) for attempt in range(_TRIES)]
        best = min(tried, key=self._waste)
        first = [pick.name for pick in self._filled(Selection(), best).picks]
        first.sort(key=lambda name: -force_list.offer_of(name).cost)  # The flagship leads.
        self.preference = list(dict.fromkeys([*first, *best]))
        """Every name on the list. To take part of its choice leaves the rest as it was."""

    def completed(self, chosen: Selection) -> list[Pick]:
        """What can be paid for of the side's choice, then the staff's, with every vessel placed."""
        selection = Selection()
        for pick in chosen.picks:
            # A message that made room for it may have been withdrawn since.
            if self.list.offer_of(pick.name).cost <= self.list.left(selection):
                selection = selection.with_pick(pick)
        if not (chosen.is_final and selection.picks):
            selection = self._filled(selection, self.preference)
        for pick in selection.picks:
            if pick.point is None and self.list.offer_of(pick.name).areas:
                point = self._place(pick.name, selection)
                selection = selection.with_pick(pick.model_copy(update={"point": point}))
        return selection.picks

    def _waste(self, names: list[str]) -> float:
        left = self.list.left(self._filled(Selection(), names))
        return max(left, _NEAR_ENOUGH * self.list.points)

    def _shuffled(self, attempt: int) -> list[str]:
        """A vessel first, so that no side is left without one. Sisters come in their own order."""
        names = sorted(self.list.names, key=lambda name: self._dice.fixed(attempt, name))
        offers = [self.list.offer_of(name) for name in names]
        offers.insert(0, offers.pop(next(n for n, one in enumerate(offers) if one.areas)))
        return [offer.names[offers[:n].count(offer)] for n, offer in enumerate(offers)]

    def _filled(self, selection: Selection, names: list[str]) -> Selection:
        for name in names:
            if not selection.pick(name) and self.list.offer_of(name).cost <= self.list.left(
                selection
            ):
                selection = selection.with_pick(Pick(name=name))
        return selection

    def _place(self, name: str, selection: Selection) -> Point:
        """Ships keep company with those already placed. Each submarine has a place of its own."""
        offer = self.list.offer_of(name)
        areas = self.list.areas_of(offer)
        placed = {one.name: one.point for one in selection.picks if one.point}
        company = [
            (area, point)
            for other, point in placed.items()
            if offer.domain == self.list.offer_of(other).domain == Domain.SURFACE
            and (area := area_at(self.space, areas, point))
        ]
        area, point = company[0] if company else self._drawn(areas, name)
        return berth(self.space, area, point, list(placed.values()))

    def _drawn(self, areas: list[DeploymentArea], name: str) -> tuple[DeploymentArea, Point]:
        area = areas[int(self._dice.fixed("area", name) * len(areas))]
        return area, area.spots[int(self._dice.fixed("spot", name) * len(area.spots))]
