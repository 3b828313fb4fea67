"""Lines that are for the referee rather than the fleet, each squashed."""

from game.core.orders.sheet import Directive

_SAID_AS: dict[Directive, str] = {
    "ready": "ready done imready iamready weareready imdone endturn endmyturn endofturn allready"
    " pass ipass finished imfinished runtheturn nextturn orderscomplete",
    "unready": "unready notready imnotready notreadyyet",
    "undo": "undo undothat undolast",
    "orders": "orders myorders showorders showmyorders listorders showmemyorders"
    " whataremyorders currentorders standingorders",
    "status": "status",
    "help": "help",
    "report": "report sitrep showthereport showmethereport",
    "plot": "plot map showplot showtheplot showmetheplot showmap showthemap showmethemap",
}
DIRECTIVES = {words: directive for directive, said in _SAID_AS.items() for words in said.split()}
TAKES_BACK = frozenset(
    verb + what
    for verb in ("cancel", "belay", "scratch", "disregard", "ignore", "forget")
    for what in ("that", "thatorder", "mylast", "mylastorder", "last", "thelastorder", "lastorder")
)
