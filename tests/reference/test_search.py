import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game.core import registry
from game.core.lookup.search import contents, find_rules, suggest_rules
from renders.reference import write_rule
from tests.contract.recordings import every_ruleset
from tests.reference.asked import questions


def found(query, **scope):
    return [(hit.ruleset, hit.entry.section) for hit in find_rules(query, **scope)]


@pytest.mark.slow
@every_ruleset
def test_every_entry_is_first_by_its_section_its_title_and_its_suggestion(ruleset_id):
    for entry in registry.rule_entries(ruleset_id):
        wanted = (ruleset_id, entry.section)
        assert found(entry.section, prefer=ruleset_id)[0] == wanted
        assert found(f"{ruleset_id} {entry.section}")[0] == wanted
        assert find_rules(entry.title, prefer=ruleset_id)[0].entry.title == entry.title


@pytest.mark.parametrize(
    ("query", "ruleset_id", "section"),
    [
        ("TMA", "harpoon", "6.1.2"),
        ("cz", "harpoon", "4.4.4"),
        ("upscope ATW", "upscope", "7.12"),
        ("mousetarp", "upscope", "7.12"),
        ("sonobouys", "harpoon", "4.4.7"),
        ("rule 6.1.2", "harpoon", "6.1.2"),
        ("§6.1.2.", "harpoon", "6.1.2"),
        ("harpoon 6.1.2.9", "harpoon", "6.1.2"),
        ("Harpoon 4.3", "harpoon", "4.3"),
        ("Harpoon 4 4.3", "harpoon", "4.3"),
        ("Up Scope! 7.2", "upscope", "7.21"),
        ("ramming in up scope", "upscope", "7.4"),
        ("harpoon: ramming", "harpoon", "3.6"),
    ],
)
def test_ways_of_asking(query, ruleset_id, section):
    assert found(query)[0] == (ruleset_id, section)


def test_the_current_ruleset_comes_first_but_does_not_hide_the_others():
    for ruleset_id in ("harpoon", "upscope"):
        assert found("depth charges", prefer=ruleset_id)[0][0] == ruleset_id
    assert found("sonobuoys", prefer="toy")[0] == ("harpoon", "4.4.7")
    assert found("sonobuoys", only="toy") == []


@pytest.mark.parametrize(
    "query",
    [
        "",
        "???",
        "what is the",
        "xyzzy",
        "99.99",
        "best pizza recipe",
        "how do I cast a magic spell on the dragon",
        "can my cavalry charge uphill through woods",
    ],
)
def test_nothing_fits(query):
    assert found(query) == []


def test_a_poor_fit_is_owned_up_to():
    for query, weak in (("who won the world cup in 1966", True), ("radar horizon", False)):
        hit = find_rules(query)[0]
        assert ("No rule fits" in write_rule(hit, registry.tables(hit.ruleset))[0]) == weak


@pytest.mark.slow
@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.text() | st.lists(st.sampled_from([*'"*^:(){}-\0', "NEAR", "OR", "radar "])).map("".join))
def test_any_text_is_only_text(query):
    assert set(found(query)) <= {(h.ruleset, h.entry.section) for h in suggest_rules(query)}


def test_suggestions_finish_a_word_or_a_number():
    assert suggest_rules("sonob")[0].entry.title == "Sonobuoys"
    assert {h.entry.section[:3] for h in suggest_rules("4.4", only="harpoon")} == {"4.4"}
    assert suggest_rules("", prefer="upscope")[0].entry == contents("upscope")[0]


def test_contents_follow_each_book_s_numbering():
    for ruleset_id, order in (
        ("harpoon", ["5.3.14", "5.5.3", "6.1.1"]),
        ("upscope", ["7.11", "7.4", "7.51", "10.1"]),
    ):
        assert [e.section for e in contents(ruleset_id) if e.section in order] == order


def test_the_questions_name_entries_that_exist():
    assert len(questions()) >= 150
    for question in questions():
        sections = {entry.section for entry in registry.rule_entries(question.ruleset)}
        assert question.sections and sections.issuperset(question.sections), question


def test_tuned_questions_stay_answered():
    """A guard against regressions. The benchmark alone reads the held-out half."""
    asked = questions("tuning")
    assert sum(q.is_answered(prefer=q.ruleset) for q in asked) >= 0.9 * len(asked)
