"""The sequence of play."""

from game.rulesets.sbg.battle import (
    bridge,
    deck,
    firing,
    flying,
    initiative,
    missiles,
    morale,
    plotting,
    repairs,
    sailing,
    search,
    torpedoes,
)
from game.rulesets.sbg.battle.context import Battle


def play_turn(battle: Battle) -> None:
    burning = {fit.id: len(fit.craft.fires) for fit in battle.active() if fit.craft.fires}

    # 1 and 2: bridge and search
    written = bridge.write_markers(battle)
    sharers = search.search(battle)
    torpedoes.reacquire(battle)
    bridge.reveal(battle, written, sharers)
    # A `when` can now add fire and send aircraft, but the ships' markers are already down.
    battle.turn.check_conditions()

    # 3: movement
    flights = flying.plan(battle)
    battle.now_s = battle.end_s
    sailing.sail(battle, written)
    plotting.update(battle)
    morale.take_prizes(battle)
    for fit in battle.active():
        if fit.afloat and fit.craft.base:
            deck.land_on(battle, fit)
    missiles.fly_on(battle)
    flying.fly(battle, flights)
    search.jam(battle)
    plotting.update(battle)

    # 4: combat
    repairs.burn(battle, burning)
    dealt = initiative.deal(battle)
    torpedoes.run_on(battle)
    initiative.fight(battle, dealt)

    # 5 to 7: decks, damage control and morale
    deck.launch_and_stow(battle)
    repairs.control_damage(battle)
    morale.check_morale(battle)
    plotting.update(battle)
    firing.stand_down(battle)
