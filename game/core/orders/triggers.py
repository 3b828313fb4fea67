"""Reads the condition after `when` or `until`."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from game.core.common.text import listing, squash
from game.core.knowledge.contacts import Identity
from game.core.orders import places, quantities, targets
from game.core.orders.model import Condition
from game.core.orders.scan import Scan
from game.core.view import View

_IDENTITIES = {word: word for word in Identity} | {"enemy": "hostile", "bogey": "unknown"}
_DOMAINS = {
    word: domain
    for domain, words in {
        "surface": "surface ship ships",
        "air": "air aircraft plane planes",
        "submarine": "submarine submarines sub subs",
        "missile": "missile missiles",
        "torpedo": "torpedo torpedoes",
    }.items()
    for word in words.split()
}
_DOMAIN_NAMES = {"surface": "surface contact", "air": "aircraft"}
_RANGES = {
    "within": ("within", "inside", "closer than", "under", "less than"),
    "beyond": ("beyond", "outside", "further than", "farther than", "over", "more than"),
}
_CHANGES = {
    "gained": ("gained", "regained", "detected", "found", "sighted", "appears", "held"),
    "lost": ("lost", "lost contact", "fades"),
    "identified": ("identified", "classified", "id"),
}
_INCOMING = ("incoming", "attacked", "under attack", "under fire", "fired on", "fired upon")
_WEAPONS = ("missile", "missiles", "torpedo", "torpedoes", "weapon", "weapons", "fire")
_EXAMPLES = "a condition such as “hostile within 20 nm”, “T1 lost”, “incoming” or “fuel below 30%”"


def conditions(scan: Scan, at: int, words: Sequence[str]) -> list[tuple[int, Condition]]:
    """Longest first. A bare `lost` or `within 5 nm` has no track yet: see `about`."""
    found = [*_own_state(scan, at), *_about_tracks(scan, at, words)]
    if not found:
        vocabulary = [*_IDENTITIES, *_DOMAINS, *_INCOMING, *words, "contact", "damage", "fuel"]
        scan.want(at, _EXAMPLES, [*vocabulary, *_CHANGES, *_RANGES])
    return sorted(found, key=lambda pair: -pair[0])


def is_bare(condition: Condition) -> bool:
    narrowed = condition.track or condition.identity or condition.domain or condition.word
    unnamed = condition.text.startswith("a contact ") and condition.test != "gained"
    return condition.about_tracks and not narrowed and unnamed


def about(condition: Condition, track: str) -> Condition:
    """`close T1 until identified` is about T1."""
    text = condition.text.replace("a contact", track, 1)
    return condition.model_copy(update={"track": track, "text": text})


def _own_state(scan: Scan, at: int) -> Iterator[tuple[int, Condition]]:
    if scan.kind(at) in ("number", "clock") or scan.text(at) == "time":
        for end, time_s, said in quantities.time(scan, scan.skip(at, "time", "is")):
            yield end, Condition(test="time", amount=time_s, text=said)
    if stop := scan.phrase(at, _INCOMING):
        yield scan.skip(stop, *_WEAPONS), Condition(test="incoming", text="a weapon is incoming")
    if scan.text(at) in _WEAPONS and scan.text(at + 1) in ("incoming", "inbound"):
        yield at + 2, Condition(test="incoming", text="a weapon is incoming")
    if scan.text(at) in ("damage", "damaged", "hit"):
        yield at + 1, Condition(test="damage", text="damage is taken")
        start = scan.skip(at + 1, "is", "over", "above", "exceeds", "reaches", "more", "than")
        for end, amount, said in quantities.percent(scan, start):
            yield end, Condition(test="damage", amount=amount, text=f"damage reaches {said}")
    if (stop := scan.phrase(at, ("out of",))) and scan.unit:
        yield from _out_of(scan, stop, {**scan.unit.full_stores, **scan.unit.stores})
    if scan.text(at) == "fuel":
        start = scan.skip(at + 1, "is", "below", "under", "falls", "to", "less", "than")
        for end, amount, said in quantities.percent(scan, start):
            yield end, Condition(test="fuel", amount=amount, text=f"fuel is down to {said}")


def _out_of(scan: Scan, at: int, carried: Collection[str]) -> Iterator[tuple[int, Condition]]:
    """Stores with `and` between them. "Torpedoes" is every store that is called so."""
    stores: list[str] = []
    while True:
        found = next(scan.names(at, {name: name for name in carried}, "", exact=True), None)
        stem = scan.text(at).removesuffix("s").removesuffix("e")
        alike = [name for name in carried if len(stem) > 2 and stem in squash(name)]
        if not (found or alike):
            return scan.want(at, "a weapon that it carries", carried)
        at, stores = (found[0], [*stores, found[1]]) if found else (at + 1, [*stores, *alike])
        text = f"it is out of {listing(stores)}"
        yield at, Condition(test="empty", amount=0, stores=stores, text=text)
        if scan.text(at) != "and":
            return
        at += 1


def reported_type(view: View, typed: str) -> str:
    """As a report spells it, if one has used this squashed name, or its singular."""
    for contact in view.contacts:
        head = contact.last.description.partition(" with ")[0]
        names = (name for name in (head, *head.split()) if name[:1].isupper() and name[2:])
        if name := next((n for n in names if squash(n) in (typed, typed.removesuffix("s"))), ""):
            return name
    return ""


def _about_tracks(scan: Scan, at: int, words: Sequence[str]) -> Iterator[tuple[int, Condition]]:
    for start, fields, subject in _subjects(scan, at, words):
        verb = scan.skip(start, "is", "are", "comes", "gets", "closes", "to", "range")
        for test, phrases in _RANGES.items():
            if stop := scan.phrase(scan.skip(verb, *_CHANGES["gained"]), phrases):
                for end, amount, far in quantities.distance(scan, stop):
                    text = f"{subject} is {test} {far}"
                    yield end, _condition(test, text, amount=amount, **fields)
        for test, phrases in _CHANGES.items():
            if stop := scan.phrase(verb, phrases):
                said = "detected" if test == "gained" else test
                yield stop, _condition(test, f"{subject} is {said}", **fields)
        if start > at:
            scan.want(
                verb,
                "“within”, “beyond”, “detected”, “lost” or “identified”",
                [*_RANGES, *_CHANGES],
            )
            if "track" not in fields:
                yield start, _condition("gained", f"{subject} is detected", **fields)


def _subjects(
    scan: Scan, at: int, words: Sequence[str]
) -> Iterator[tuple[int, dict[str, Any], str]]:
    miss = scan.miss
    wanted = list(miss.wanted)
    for end, track, _ in places.track(scan, at):
        yield end, {"track": track}, track
    for end, group in targets.named_group(scan, at):
        yield end, {"group": group.group}, group.group
    if scan.miss.at == at:
        scan.miss.wanted = wanted if scan.miss is miss else []
    start = end = scan.skip(at, "a", "an", "any", "new", "the")
    fields: dict[str, Any] = {}
    spelt = scan.text(end).replace("enemies", "enemy")
    if identity := _IDENTITIES.get(spelt) or _IDENTITIES.get(spelt.removesuffix("s")):
        fields["identity"], end = identity, end + 1
    classes = {spelling: word for word in words for spelling in (word, f"{word}s")}
    noun, stop = "contact", scan.phrase(end, classes)
    if scan.text(end) in _DOMAINS and (stop or 0) <= end + 1:
        fields["domain"], end = _DOMAINS[scan.text(end)], end + 1
        noun = _DOMAIN_NAMES.get(fields["domain"], fields["domain"])
    elif stop:
        end, noun, _ = next(scan.names(end, classes, "", exact=True))
        fields["word"] = noun
    elif typed := _type_at(scan, end, start > at and scan.text(start - 1) != "the"):
        end, noun = typed
        fields["called"] = noun
    elif end > start:
        scan.want(end, "", [*words, *_DOMAINS])
    subject = f"{identity} {noun}" if identity else noun
    article = "any" if scan.text(at) == "any" else "an" if squash(subject)[0] in "aeiou" else "a"
    yield scan.skip(end, "contact", "contacts", "target"), fields, f"{article} {subject}"


def _type_at(scan: Scan, at: int, indefinite: bool) -> tuple[int, str] | None:
    """ "A Skyhawk", or "Skyhawk class"."""
    for end, typed in scan.runs(at):
        is_a_type = indefinite or scan.text(end) == "class"
        if is_a_type and (name := reported_type(scan.view, typed)):
            return scan.skip(end, "class"), name
    return None


def _condition(test: str, text: str, **fields: Any) -> Condition:
    return Condition.model_validate({"test": test, "text": text, **fields})
