from game.core import registry
from game.core.simulation import simulate
from tests.toy.engine import ToyEngine


def test_a_summary_names_the_families_that_were_never_used(monkeypatch):
    families = {"guns": ["gun", "mortar"], "mines": ["mine"], "sensors": ["radar"]}
    monkeypatch.setattr(ToyEngine, "in_play", lambda engine: families)
    summary = simulate(registry.scenario("toy/three-flags"), 3)
    assert summary.families["guns"] == summary.used["gun"] > 0
    assert str(summary).endswith("never used: mines")


def test_a_ruleset_that_lists_no_families_claims_nothing_about_them():
    assert "never used" not in str(simulate(registry.scenario("toy/three-flags"), 1))
