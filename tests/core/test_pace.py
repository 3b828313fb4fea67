from tests.core.duel import duel


def stops(table, turns):
    return [(table.advance().stop, table.state.time_s) for _ in range(turns)]


def test_fixed_turns_are_all_alike():
    table = duel(red=[(5, 10)], fixed_turn_s=1800)
    table.order("red", "goto 0505")
    assert stops(table, 2) == [("fixed", 1800), ("fixed", 3600)]


def test_a_turn_runs_until_someone_has_something_to_decide():
    table = duel(red=[(5, 10)], pace="events")
    table.order("red", "goto 0501")
    while table.advance().stop == "decoy":
        pass
    assert (table.result.stop, table.state.time_s) == ("event", 1800)


def test_players_choose_what_wakes_them():
    table = duel(red=[(5, 10)], pace="events")
    table.order("red", "goto 0501\nwake on nothing")
    table.order("blue", "wake on lost")
    while table.advance().stop != "event":
        pass
    assert table.view("blue").events[-1].kind == "lost"


def test_some_quiet_stops_are_decoys_and_no_view_says_which():
    reasons = []
    for seed in range(60):
        table = duel(pace="events", seed=str(seed))
        reasons.append(table.advance().stop)
        assert table.view("blue").events == table.result.public.events == []
    assert 6 <= reasons.count("decoy") <= 24


def test_a_sleeper_gets_one_digest():
    table = duel()
    table.order("blue", "sleep until 0640\ngoto 0506 then goto 0508")
    assert [table.advance().views["blue"].asleep for _ in range(4)] == [True, True, True, False]
    view = table.view("blue")
    assert (view.since_s, [event.time_s for event in view.events]) == (0, [600, 1800])
    assert table.advance().views["blue"].events == []


def test_an_attack_wakes_any_sleeper_and_the_enemy_cannot_tell_he_slept():
    asleep, awake = duel(red=[(5, 7)]), duel(red=[(5, 7)])
    asleep.order("blue", "sleep for 3 h")
    for table in (asleep, awake):
        table.order("red", "fire 1 Shell at T1")
        table.advance(2)
    assert not asleep.view("blue").asleep
    assert [r.views["red"] for r in asleep.history] == [r.views["red"] for r in awake.history]
