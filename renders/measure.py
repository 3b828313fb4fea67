"""The answer to /measure."""

from game.core.measure import Measurement

from game.core.view import View


def write_measurement(view: View, measurement: Measurement) -> str:
    raise NotImplementedError
