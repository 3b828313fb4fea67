"""Shorthand for verbs with one form, and slots that several share."""

from game.core.orders.verbs import Form, Verb

ON_OFF = "{setting:one on|off}"
_PARTS = "runway|aircraft|parked_aircraft=aircraft|hangar|radar|tower|workshops|magazine"
BOMBING = f"[{{mode:one dive|level|toss}}] [aim|aiming [at|for] {{aim:one {_PARTS}}}]"
SAY_BOMBING = "[, {mode} bombing][, aiming at the {aim}]"


def setting(name: str, pattern: str, say: str, help: str, example: str, rule: str) -> Verb:
    return Verb(name, (Form(pattern, say),), help, example, rule=rule)


def once(name: str, pattern: str, say: str, help: str, example: str, rule: str) -> Verb:
    return Verb(name, (Form(pattern, say),), help, example, "once", rule=rule)


def task(name: str, pattern: str, say: str, help: str, example: str, rule: str) -> Verb:
    return Verb(name, (Form(pattern, say),), help, example, "task", rule=rule)
