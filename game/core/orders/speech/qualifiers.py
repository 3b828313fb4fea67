"""Words after a contact's noun that say which is meant: "the frigate of Perry class"."""

from collections.abc import Iterator

from game.core.knowledge.contacts import Contact, Identity
from game.core.orders.speech.groups import small_number
from game.core.orders.speech.line import Line, Span
from game.core.orders.speech.roster import pieces

_RELATIVES = ("that", "which", "who", "thats", "with", "of")
_LINKS = (*_RELATIVES, "is", "has", "the", "a", "an", "class", "called", "named")
_AS_REPORTED = {"alone": "lone", "jamming": "jammer", "jammer": "jammer", "coast": "coastal"}


def narrowed(line: Line, at: int, contacts: list[Contact]) -> Iterator[tuple[int, list[Contact]]]:
    """Only what a report bears out is read. Any other qualifier is left, and stops the line."""
    scan = line.scan
    hits = line.hits[scan.skip(at, "that", "which")]
    for name, fits in (
        ("HELD", [one for one in contacts if one.held]),
        ("UNHELD", [one for one in contacts if not one.held]),
        ("UNNAMED", [one for one in contacts if one.identity == Identity.UNKNOWN]),
    ):
        yield from ((end, fits) for end, _ in hits.get(name, ()) if fits)
    if scan.text(at) not in _RELATIVES:
        return
    first = scan.skip(at, *_LINKS)
    for start in dict.fromkeys((first, scan.skip(first, "radar"), scan.skip(first, "type"))):
        for end, typed in scan.runs(start):
            plain = all(map(line.is_known, range(start, end))) or typed.isdecimal()
            word = _AS_REPORTED.get(typed, "" if plain else typed)
            if fits := [one for one in contacts if word in pieces(one.last.description)]:
                yield scan.skip(end, "class", "type", "radar", "us"), fits
                return


def numbered(line: Line, at: int) -> Iterator[Span]:
    """ "Tracks 7 through 10", or "tracks 1 and 2"."""
    scan, numbers, through = line.scan, list[int](), False
    if scan.text(at) != "tracks":
        return
    at += 1
    while scan.view.contact(f"T{(number := small_number(scan.text(at)))}"):
        through = through or (bool(numbers) and line.gap(at) in ("-", "–"))
        if numbers and number <= numbers[-1]:
            return
        numbers += range(numbers[-1] + 1 if through else number, number + 1)
        if numbers[1:]:
            yield Span(at + 1, ", ".join(f"T{n}" for n in numbers if scan.view.contact(f"T{n}")))
        through = scan.text(at + 1) in ("to", "through", "thru")
        at = scan.skip(at + 1, ",", "and", "to", "through", "thru")
