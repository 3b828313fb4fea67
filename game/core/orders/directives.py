"""Lines that are for the referee rather than the fleet, each squashed."""

from game.core.orders.sheet import Directive

_SAID_AS: dict[Directive, str] = {
    "ready": "ready done imready iamready weareready imdone endturn endmyturn endofturn allready",
    "unready": "unready notready imnotready notreadyyet",
    "undo": "undo undothat undolast",
    "orders": "orders myorders showorders showmyorders listorders",
    "status": "status",
    "help": "help",
    "report": "report",
    "plot": "plot",
}
DIRECTIVES = {words: directive for directive, said in _SAID_AS.items() for words in said.split()}
TAKES_BACK = frozenset(
    verb + what
    for verb in ("cancel", "belay", "scratch", "disregard", "ignore", "forget")
    for what in ("that", "thatorder", "mylast", "mylastorder", "last", "thelastorder", "lastorder")
)
