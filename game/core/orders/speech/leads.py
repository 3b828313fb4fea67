"""What a token could begin, beside the phrases of the word lists.

A slot is read only at a token that has one of its leads, which spares most of the attempts.
"""

ANY = "#any"
NUMERAL = "#numeral"
SIGNED = "#signed"
KNOTS = "#knots"
METRES = "#metres"
COMPASS = "#compass"
QUANTITY = "#quantity"
"""A word that stands for a number, such as "pair" or "half"."""
PART = "#part"
""" "A" or "half", before a unit."""
ANGELS = "#angels"
NAME = "#name"
LANDMARK = "#landmark"
TRACK = "#track"
FOE = "#foe"


def store(kind: str) -> str:
    """Of a name that units carry, such as a weapon's."""
    return f"#store {kind}"


_KINDS = {
    (NUMERAL,): "figure small joined amount angle yards feet level_number difference degrees"
    " tubes turns_to_go",
    (SIGNED,): "plus more_knots",
    (KNOTS,): "knots",
    (METRES,): "metres",
    (ANGELS,): "angels",
    (COMPASS,): "compass facing beside",
    (COMPASS, "=rim"): "edge",
    (NUMERAL, COMPASS): "course heading direction",
    (NUMERAL, PART): "range cells duration percent",
    (NUMERAL, PART, QUANTITY): "count steps",
    (QUANTITY,): "times",
    (NUMERAL, "=hour"): "time clock bare_time",
    (NAME,): "who some whose everyone unit class cell spot origin load",
    ("OTHERS",): "others",
    ("=twilight",): "daylight",
    (LANDMARK,): "landmark",
    (TRACK,): "target track subject",
    (FOE,): "kind",
    (store("weapon"), "=arm", "SORT"): "weapon",
    (store("weapon"),): "named_weapon",
    (store("aircraft"), "=role"): "plane",
    (store("decoy"), "DECOY"): "decoy",
    (ANY,): "formal_condition",
}
OF_SLOT = {kind: leads for leads, kinds in _KINDS.items() for kind in kinds.split()}
