from renders.report.names import tallied


def test_a_common_noun_takes_a_plural_and_a_class_s_name_does_not():
    kinds = ["Tu-22M bomber"] * 3 + ["Hércules"] * 2 + ["large aircraft"] * 2 + ["tanker"]
    assert tallied(kinds, 4) == "3 Tu-22M bombers, 2 Hércules, 2 large aircraft and 1 tanker"
