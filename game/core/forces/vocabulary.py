"""The words of a set-up turn. In a phrase, `a/b` is either word."""

from enum import StrEnum, auto
from itertools import product

from game.core.knowledge.contacts import Domain


class Deed(StrEnum):
    BUY = auto()
    PLACE = auto()
    REMOVE = auto()
    SWAP = auto()
    KEEP_POINTS = auto()
    SPEND_POINTS = auto()


def _phrases(text: str) -> tuple[str, ...]:
    choices = ([word.split("/") for word in phrase.split()] for phrase in text.split(","))
    return tuple(" ".join(words) for phrase in choices for words in product(*phrase))


DEEDS = {
    Deed.BUY: _phrases(
        """buy, purchase, take, add, pick, choose, select, get, give, want, need, like, have, bring,
        use, order, send, include, gimme, grab, fancy, hire, acquire, requisition, request, require,
        field, buying, purchasing, taking, adding, picking, choosing, selecting, getting, having,
        bringing, ordering, go/going with/for, opt/opting/plump/settle/ask for, settle/decided on,
        put/sign me/us down/up for, throw/chuck/toss/bung/count in, pick/snap up, bring/take along,
        splash/fork out on/for, spend/blow it/points/everything on, spend/blow it all on, invest in,
        spend/blow the/my/our lot/points/rest/remainder/budget on, spend/blow all my/our points on,
        treat myself/ourselves to, could do with, would/id/wed love/prefer, it has/had to be,
        it must be, its got to be, choice/pick/selection/force/fleet/squadron/list is/are,
        choices/picks are, choice/force/fleet/squadron will be, cant/cannot resist,
        cant/cannot say no to, shopping list"""
    ),
    Deed.PLACE: _phrases(
        """place, put, deploy, start, station, position, move, shift, set up, begin, go, hide, park,
        post, stick, plonk, tuck, locate, sit, wait, lurk, starts, begins, goes, deploys, sits,
        waits, lurks, hides, sets up, start/starts off/out, lie/lies in wait, placing, putting,
        deploying, starting, beginning, sitting, waiting, lurking, hiding, lying in wait, placed,
        deployed, stationed, positioned, posted, parked, located, hidden, tucked, tucked away"""
    ),
    Deed.REMOVE: _phrases(
        """remove, drop, sell, cancel, return, delete, scrap, scratch, refund, lose, no, clear,
        ditch, bin, dump, axe, unbuy, forget, forget about, take back/out/away/off, leave out,
        put/give/send/hand back, get rid of, cross/strike off/out, dont want/need,
        do not want/need, no longer want/need, can do without, changed my mind about/on"""
    ),
    Deed.SWAP: _phrases(
        "swap, replace, exchange, trade, change, switch, swap/switch out, trade in"
    ),
    Deed.KEEP_POINTS: _phrases(
        """nothing more/else/further, buy nothing more/else, thats all/it/enough, that is all/it,
        it is all, that is enough, thats my/the lot, thatll do, that will do, that will be all,
        no more, no more after that, nothing after that, after that nothing, stop there,
        keep/save/bank the rest/change/points/remainder, dont spend the rest, dont spend any more,
        do not spend the rest, leave the rest unspent, dont buy anything else"""
    ),
    Deed.SPEND_POINTS: _phrases(
        """staffs/staff choice, spend/fill the rest, you choose/decide/pick, auto, default,
        let the/my staff choose/decide/pick, staff chooses, leave it to the/my staff, surprise me,
        leave the rest to the/my staff, you choose/pick the rest, choose/pick for me,
        let the/my staff choose/spend/pick the rest, the/my staff can choose/spend/pick the rest"""
    ),
}
TITLES = _phrases("force/fleet/squadron/list/choice/choices/picks/purchases/selection")
"""Before a colon and the units that are bought."""
CHOSEN = _phrases(
    """will/would do, will/would do me/nicely/fine, is/are a must, it is, for me/us,
    is/are my/our choice/choices/pick/picks, on/to the/my bill/list/order/roster,
    to/for/in my/our force/fleet/squadron"""
)
"""After the units that are bought."""
GIVEN_BACK = _phrases("back, out, is/are out, off/from the/my list, from my/our force/fleet")
"""After the units, at the end of a clause."""
HANDING = ("take", "put", "give", "hand", "send")
UNWANTED = _phrases("any more, after all")
INSTEAD_OF = _phrases("instead of, in place of, rather than")
START_AGAIN = _phrases("start again/over/afresh, start from scratch, reset")

_IS = "is/are/looks/look/seems/seem/sounds/sound"
PRAISE = _phrases(
    f"""{_IS} good/great/nice/fine/useful/handy/cheap/tempting/ideal/perfect, {_IS} good value,
    {_IS} a steal/bargain/snip, {_IS} like a steal/bargain, {_IS} worth it/having,
    would be good/great/nice/useful/handy"""
)
BLAME = _phrases(
    f"""{_IS} dear/expensive/pricey/useless/overpriced, cost/costs too much,
    {_IS} too dear/expensive/pricey/slow/weak/old/noisy, {_IS} a bit dear/expensive/pricey,
    {_IS} way/far too dear/expensive/pricey/slow/weak/old/noisy"""
)
LIKING = _phrases("i/we like/love, i/we like the look of")
"""Before the units. Like praise and blame, it buys nothing by itself."""
TELLING = _phrases("i/we have, thanks for, thank you for")
PURPOSES = _phrases(
    """to keep her/them/it company, to be going on with, to start/begin with, for now/starters,
    for good measure, as/for escort/escorts/backup/cover/scouts/support/protection, as an escort,
    as a scout, for asw/scouting, for air defence/defense/cover, to hunt subs/submarines,
    to go with her/them/it, to make up the numbers/points, with the change/rest/remainder,
    with whats left, with what is left"""
)
FILLERS = _phrases(
    """i, ill, id, im, i am, we, well, wed, we are, will, would, shall, to, me, us, let, lets,
    please, pls, the, my, our, of, class, type, also, plus, and, then, with, just, only, too, as,
    ok, okay, thanks, thank you, for, instead, up, some, so, now, first, next, finally, lastly,
    actually, definitely, quite, really, alright, gonna, going to, i think ill, i think i will,
    on second thoughts, can/could/may i/we, can/could/would/will you"""
)
JOINTS = (",", ":", ";", "+", "&")
ADDING = ("and", "plus", "also", "with", "then", "+", "&")

NUMBER_WORDS = {
    word: n
    for n, word in enumerate(
        _phrases("one, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve"), 1
    )
} | {"fifteen": 15, "twenty": 20, "thirty": 30}
NUMBERS = {
    **dict.fromkeys(("a", "an", "another", "single", "lone"), 1),
    **dict.fromkeys(("pair", "couple", "brace", "both"), 2),
    **NUMBER_WORDS,
    "trio": 3,
}
SOME = {"one": 1, "two": 2, "three": 3, "other": 1, "another": 1}
EVERYTHING = _phrases("all, all units, everything, everyone, everybody, force, fleet, the lot")
THE_REST = _phrases("rest, others, everything else, everyone else")
THAT_ONE = _phrases("it, her, him, that, that/this one")
THOSE = (*THAT_ONE, *_phrases("them, both, both/all of them, them all/both, these, those"))
SETS = ("division", "flotilla", "squadron", "lot", "group")
BY_COST = {
    **dict.fromkeys(("cheap", "cheaper", "cheapest"), min),
    **dict.fromkeys(("dearer", "dearest", "expensive", "priciest"), max),
}
UNLISTED_TRAITS = _phrases(
    """german, italian, british, american, dutch, japanese, soviet, russian, french, greek, big,
    bigger, biggest, small, smaller, smallest, little, best, good, decent, fast, fastest, old, new,
    heavy, light, nuclear, diesel, asw, dive, torpedo"""
)
"""The list may not tell which of its units these fit, so the player is asked."""
AIR_ROLES = _phrases("bomber/bombers/fighter/fighters")
DOMAIN_WORDS = {
    Domain.SURFACE: _phrases("ship, surface ship, warship"),
    Domain.SUBMARINE: _phrases("submarine, sub, boat, u-boat"),
    Domain.AIR: _phrases("aircraft, plane, airplane, aeroplane"),
}
KIND_WORDS = {
    "battleship": _phrases("bb, battlewagon"),
    "heavy cruiser": ("ca",),
    "light cruiser": ("cl",),
    "destroyer": _phrases("dd, tin can"),
    "frigate": _phrases("ff, ffg"),
    "nuclear submarine": _phrases("nuclear/nuke sub/boat, nuke, ssn"),
    "diesel submarine": _phrases("diesel sub/boat, diesel, ssk"),
}

WHERE = ("at", "in", "into", "to", "on", "near", "off", "inside", "within", "by", "from", "the")
YONDER = ("up", "down", "back", "out", "over", "somewhere", "right")
BESIDE = _phrases("with, in/along with, next/close to, beside, alongside, in company with")
AREA = ("area", "box", "zone")
PARTS = ("side", "edge", "part", "end", "half", "corner")
HEADING = _phrases(
    """heading, headed, facing, face, course, on course, on a course/heading of, steering, steer,
    pointing, pointed, looking, hdg, bow/bows/nose pointing, bows"""
)
