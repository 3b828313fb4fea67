"""What a commander is asked when battle is joined, from the view alone (10.8)."""

from game.core.knowledge.decisions import Decision
from game.core.view import Unit, View
from game.rulesets.swwas.book.ratings import CARRIERS, KINDS, MERCHANTS, SMALL, TYPE_NAMES
from game.rulesets.swwas.facts import UnitFacts, of_unit
from game.rulesets.swwas.formulas import FOUL, words


def foe_names(seen: list[str]) -> dict[str, list[str]]:
    """What an order may call the ships in sight: each by name, and each kind."""
    types = [kind for kind, name in TYPE_NAMES.items() if f"{name} 1" in seen]
    kinds = [word for word, members in KINDS.items() if set(members) & set(types)]
    names = {"foe": seen, "foes": [f"{kind}s" for kind in kinds], "foe_kind": kinds}
    # "The heavy cruisers" leaves out the light ones.
    exact = dict.fromkeys(TYPE_NAMES[one] for one in types if TYPE_NAMES[one] not in kinds)
    narrower = [f"{name}{end}" for name in exact for end in ("", "s")]
    return names | ({"foe_type": narrower} if narrower else {})


def battle_decisions(view: View) -> list[Decision]:
    decisions = []
    for unit in view.commandable:
        own = of_unit(unit)
        if not own.in_action or all(ship.type in (*MERCHANTS, *CARRIERS) for ship in own.ships):
            continue
        text = f"{unit.name} has joined battle. Without orders it {_by_doctrine(own)}."
        answers = [f"{unit.name}: {one}" for one in ("range close", "range long", "disengage")]
        if own.doctrine.stance in ("avoid", "close"):  # Its commander has already chosen.
            answers = ["ready", *answers[own.doctrine.stance == "close" :]]
        decisions.append(Decision(text=text, answers=answers))
        if own.doctrine.stance != "avoid" and (answers := _tactics(unit, own)):
            text = f"{unit.name} may also choose its target, torpedoes and smoke."
            decisions.append(Decision(text=text, answers=[f"{unit.name}: {a}" for a in answers]))
    return decisions


def _by_doctrine(own: UnitFacts) -> str:
    doctrine = own.doctrine
    ordered = doctrine.range_hexes
    at = "two thirds of gun range" if ordered is None else words.hexes(ordered)
    return {
        "fight": f"fights at {at}",
        "close": "closes to 1 hex",
        "screen": "stays by the ships that it screens",
        "hold": "holds its course",
        "avoid": "runs",
    }[doctrine.stance]


def _tactics(unit: Unit, own: UnitFacts) -> list[str]:
    kinds, foes = list(TYPE_NAMES.values()), unit.names["foe"]
    heaviest = sorted(foes, key=lambda name: kinds.index(name.rpartition(" ")[0]))[:1]
    fair = own.weather not in FOUL
    return [
        *(f"concentrate on {name}" for name in heaviest if len(foes) > 1),
        *["torpedo attack"] * (fair and own.torpedoes > 0),
        *["make smoke"] * (fair and any(ship.type in SMALL for ship in own.ships)),
    ]
