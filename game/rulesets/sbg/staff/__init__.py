"""A side's own officers: they check orders, draw them, work out odds and can take command."""

from collections.abc import Mapping, Sequence

from game.core.chart import Shape
from game.core.dice import Dice
from game.core.events import Step
from game.core.orders.model import Command, Order
from game.core.reference import Tables
from game.core.ruleset import Staff
from game.core.view import Unit, View
from game.rulesets.sbg.book import Book
from game.rulesets.sbg.staff import checking, odds, opponent, sketching
from game.rulesets.sbg.staff.own import as_ordered, fit_of


class SbgStaff(Staff):
    def __init__(self, tables: Tables, options: Mapping[str, bool]) -> None:
        super().__init__(tables, options)
        self.book = Book(tables)

    def review(self, view: View, unit: Unit, command: Command, later: bool) -> Command:
        return checking.review(self.book, view, unit, command, later)

    def preview(self, view: View, unit: Unit, orders: Sequence[Order]) -> list[Shape]:
        fit = as_ordered(self.book, view, unit)
        return [] if fit.form.ashore else sketching.sketch(view, fit, orders)

    def play(self, view: View, dice: Dice) -> str:
        return opponent.play(self.book, view, dice)

    def odds(self, view: View, unit: Unit, track: str) -> list[Step]:
        contact = view.contact(track)
        if contact is None or "craft" not in unit.facts:
            return []
        return odds.odds(fit_of(self.book, view, unit), contact)
