"""The list of orders in force."""

from game.core.view import View


def write_orders(view: View) -> str:
    """What is in `view.desk`, numbered for `cancel`."""
    raise NotImplementedError
