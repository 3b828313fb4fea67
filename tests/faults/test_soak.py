import pytest

from tests.faults.soak import Soak
from tests.faults.twins import DM, TAPS, Plan


@pytest.mark.slow
async def test_a_game_comes_through_kills_and_failed_requests_unchanged(tmp_path):
    url, plan = f"sqlite:///{tmp_path}/soak.db", Plan("sbg/picked-squadrons", (DM, TAPS), 3)
    tally = await Soak(tmp_path, url, 1, [plan], at_once=1, share=0.15).run(kills=8)
    assert tally["turns"] >= 3 and tally["set-up turns"] and tally["turns run by a deadline"]
    assert tally["kills with a delivery begun"] and tally["kills with a tap unanswered"]
    assert tally["429s"] and tally["5xx"] + tally["dropped connections"]
