"""The receipt for a message of orders."""

from game.core.orders.reader import Sheet

from game.core.view import View


def write_receipt(view: View, sheet: Sheet) -> str:
    raise NotImplementedError
