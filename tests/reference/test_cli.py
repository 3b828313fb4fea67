import json

from tests.cli.test_commands import flagplot  # noqa: F401

# ruff: noqa: F811


def test_look_ups_need_no_database(flagplot, tmp_path):
    best = json.loads(flagplot("rule TMA --json"))[0]
    assert (best["ruleset"], best["section"]) == ("harpoon", "6.1.2")
    assert best["title"] and best["text"] and best["tables"][0]["rows"]
    assert "7.4 Ramming" in flagplot("rule can I ram --ruleset 'Up Scope'")
    assert "7.4 Ramming" in flagplot("rule upscope")
    assert json.loads(flagplot("rule xyzzy --json")) == []
    assert "No rule fits" in flagplot("rule xyzzy", 1)
    assert "Did you mean harpoon" in flagplot("rule sonar --ruleset harpon", 1)

    assert "Power: steam †" in flagplot("unit mark xiv")
    assert json.loads(flagplot("unit 'mark xiv' --json"))[0]["source"] == "book 11.43"
    assert "nothing like" in flagplot("unit xyzzy", 1)

    assert "calm, medium or heavy" in flagplot("odds upscope")
    assert "sonar" in [one["name"] for one in json.loads(flagplot("odds upscope --json"))]
    worked = json.loads(flagplot("odds upscope sonar speed=3 sea=calm --json"))
    assert worked["values"]["speed"] == 3 and worked["answer"].startswith("doubtful")
    assert "from 0 to 8" in flagplot("odds upscope sonar speed=9", 1)
    assert flagplot("roll 2d6 + 1").startswith("2D6+1: [")
    assert not list(tmp_path.iterdir())


def test_a_local_game_s_rules_odds_and_events(flagplot):
    flagplot("new toy/three-flags --name g --seed 1 --pace fixed")
    flagplot("edit g 'set red Boyky: position=0504'")
    flagplot("advance g")
    assert "Toy boats" in flagplot("rule gunfire --game g").splitlines()[0]
    assert "Each shell: 50%" in flagplot("chances g blue Ajax T1")
    assert "2 Detection" in flagplot("why g blue 1")
    assert "no event" in flagplot("why g blue 1 --turn 0", 1)
