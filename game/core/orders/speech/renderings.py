"""Renderings of intents that several rulesets share."""

from game.core.orders.speech.dialect import Choice, Rendering, noted, offer

ALWAYS_ALERT = noted("", "Crews are always at action stations in these rules.")
PREFER = Choice(("prefer {kind}",), "That holds when it attacks at its own choice.")

SWITCHES: dict[str, Rendering] = {
    "radar_on": "radar on",
    "radar_once": "radar on for 1 step then radar off",
    "radar_off": "radar off",
    "sonar_on": "sonar active",
    "sonar_off": "sonar passive",
    "one_ping": "sonar active for 1 step then sonar passive",
    "sensors_on": "radar on, sonar active",
    "silent": "emcon silent",
}
"""For rules in which sensors are switched on and off."""
NO_SWITCHES: dict[str, Rendering] = dict.fromkeys(
    ("radar_on", "radar_off", "sonar_on", "sonar_off", "silent"),
    offer("Sensors are always in use in these rules, and need no order."),
)
