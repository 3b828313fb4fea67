"""What a command changes. The staff tries pending orders on a copy, through these same steps."""

from collections.abc import Sequence

from game.core.knowledge.contacts import UnitState
from game.core.orders.model import Command
from game.rulesets.upscope.book import hexes
from game.rulesets.upscope.book.hexes import Hex
from game.rulesets.upscope.formulas.theatre import Theatre
from game.rulesets.upscope.state import Sweep, Vessel

MISSIONS = ("path", "pattern", "throw", "fire", "tubes", "bears", "starshell", "launch")
_NEEDS_WAY_ON = ("goto", "leave", "course")


def apply(theatre: Theatre, fleet: Sequence[Vessel], vessel: Vessel, command: Command) -> None:
    """For a command that the staff has passed."""
    mode, top = command.word("mode"), theatre.fit(vessel).spec.speed
    together = [one for one in fleet if one.in_convoy] if vessel.keeps_station else [vessel]
    match command.verb:
        case "speed":
            for one in together:
                one.ordered_speed = top if command.has("full") else command.whole("speed")
        case verb if verb in _NEEDS_WAY_ON:
            for one in together:
                one.ordered_speed = one.ordered_speed or top
        case "depth":
            vessel.ordered_depth = depth_ordered(theatre, command)
        case "deploy":
            _deploy(theatre, vessel, command)
        case "guns":
            vessel.guns = command.word("target", mode)
        case "check":
            vessel.guns, vessel.missions = "hold", []
        case "search":
            vessel.search = mode
        case "stream" if command.word("gear") == "Foxer":
            vessel.foxer = True
        case "stream" if vessel.sweep == Sweep.STOWED:
            vessel.sweep = Sweep.STREAMED
        case "load":
            vessel.torpedo = command.word("torpedo")
            vessel.magnetic = command.word("trigger") == "magnetic"
        case "reload":
            vessel.reload = mode
        case "oil":
            vessel.decoy_oil = mode == "on"
        case verb if verb in MISSIONS:
            vessel.missions = [*vessel.missions, command]


def is_same(one: Command, other: Command) -> bool:
    """As when a group order gives it to each ship of a convoy."""
    return (one.verb, one.args) == (other.verb, other.args)


def depth_ordered(theatre: Theatre, command: Command) -> int:
    levels = {"surface": 0, "periscope depth": 1, "bottom": theatre.scene.deepest}
    return levels.get(command.word("level"), command.whole("depth"))


def berth(theatre: Theatre, vessel: Vessel, command: Command) -> tuple[Hex, int]:
    """A deployment's hex and facing. One that enters must face in from the edge."""
    board, point = theatre.board, command.position("place").point
    place = board.hex(point) if point else vessel.hex
    if command.has("facing"):
        return place, hexes.FACINGS.index(command.word("facing"))
    facings = [vessel.facing, -vessel.facing % 6, *range(6)]
    return place, next((f for f in facings if faces_in(theatre, vessel, place, f)), vessel.facing)


def faces_in(theatre: Theatre, vessel: Vessel, place: Hex, facing: int) -> bool:
    if not vessel.enters or theatre.scene.modern:
        return True
    board = theatre.board
    return not board.holds(hexes.step(place, facing + 3)) and board.holds(hexes.step(place, facing))


def _deploy(theatre: Theatre, vessel: Vessel, command: Command) -> None:
    vessel.hex, vessel.facing = berth(theatre, vessel, command)
    if command.has("depth"):
        vessel.depth = vessel.ordered_depth = command.whole("depth")


def bring_on(theatre: Theatre, vessel: Vessel, turn: int) -> bool:
    """If its turn has come. Its first movement point will take it into its hex."""
    if vessel.state != UnitState.WAITING or vessel.enters > turn:
        return False
    vessel.state = UnitState.ACTIVE
    if not theatre.scene.modern:
        vessel.hex = hexes.step(vessel.hex, vessel.facing + 3)
    return True
