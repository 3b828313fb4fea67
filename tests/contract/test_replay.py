import os
import subprocess
import sys
from pathlib import Path

from game.core.archive import Archive, ArchivedTurn
from game.core.match import Match, Setup, TurnInputs
from game.core.turns.state import State
from game.core.view import View
from tests.contract.recordings import every_ruleset, every_scenario, played, recording

VERIFY = """
from bot.garbage import collect_seldom
collect_seldom()
import sys, tests.toy
from game.core.archive import read_archive, verify
for name in sys.argv[1:]:
    print(verify(read_archive(open(name, "rb").read(), name)).result)
"""


def archive_of(game):
    turns = [
        ArchivedTurn(
            inputs=inputs,
            rules_version=game.match.ruleset.version,
            state_hash=result.state.digest(),
        )
        for inputs, result in zip([TurnInputs(), *game.inputs], game.results, strict=True)
    ]
    setup = game.match.setup
    return Archive(
        name="test",
        setup=setup,
        commitment=setup.commitment(),
        table_changes=game.match.table_changes,
        turns=turns,
    )


@every_ruleset
def test_seed_and_orders_replay_in_a_process_with_another_hash_seed(ruleset_id, tmp_path):
    files = []
    for number, scenario_id in enumerate(played(ruleset_id)):
        files.append(tmp_path / f"{number}.json")
        files[-1].write_bytes(archive_of(recording(scenario_id)).to_bytes())
    other = "1" if os.environ.get("PYTHONHASHSEED") != "1" else "2"
    ran = subprocess.run(
        [sys.executable, "-c", VERIFY, *files],
        env=os.environ | {"PYTHONHASHSEED": other},
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
    )
    assert ran.stdout.split() == ["verified"] * len(files), ran.stderr


@every_scenario
def test_what_the_computer_decides_within_a_turn_replays_from_the_record(scenario_id):
    game = recording(scenario_id)
    match, state = game.match, game.results[min(1, len(game.inputs) - 1)].state
    wanted = TurnInputs(
        computer=match.scenario.playable, length_s=2 * match.scenario.longest_turn_s
    )
    inputs, played_out = match.play(state, wanted)
    replayed = match.resolve(state, TurnInputs.model_validate_json(inputs.model_dump_json()))
    assert replayed.state.digest() == played_out.state.digest()


@every_scenario
def test_a_game_survives_saving_and_loading(scenario_id):
    game = recording(scenario_id)
    match = Match(Setup.model_validate_json(game.match.setup.model_dump_json()))
    assert match.setup.commitment() == game.match.setup.commitment()
    for number in {0, len(game.inputs) // 2}:
        state = State.model_validate_json(game.results[number].state.model_dump_json())
        before = state.digest()
        inputs = TurnInputs.model_validate_json(game.inputs[number].model_dump_json())
        again, first = match.resolve(state, inputs), game.results[number + 1]
        assert state.digest() == before
        assert again.state.digest() == first.state.digest()
        for viewpoint, view in first.views.items():
            assert View.model_validate_json(view.model_dump_json()) == view
            assert match.view(again.state, viewpoint) == view
