"""A battle that is over keeps its secrets until its campaign is."""

import re

import pytest

from bot.referee import Refusal
from bot.referee.campaigns import Campaigns
from bot.referee.lobby.joining import Lobby
from bot.referee.lobby.privacy import Privacy
from bot.referee.lobby.seats import Seats
from bot.referee.lobby.spectators import Spectators
from bot.referee.reports.debrief import Debriefs
from bot.referee.reports.intelligence import Intelligence
from bot.referee.reports.log import Logs
from bot.referee.reports.why import Explanations
from bot.referee.store.fog import fog_has_lifted
from bot.referee.umpire import Umpire
from game.core.match import Match, TurnInputs
from game.core.simulation import computer_inputs
from tests.campaigns.sample import TEXT, begun, fight, runner
from tests.referee.club import CHANNEL

FIRST = "skirmish part 1"
ASKED = [
    (Campaigns.status,),
    (Campaigns.log,),
    (Campaigns.service_record, "Thach"),
    (Campaigns.service_record, "Joshan"),
    (Campaigns.ship_choices, ""),
    (Intelligence.status,),
    (Intelligence.report,),
    (Intelligence.plot,),
    (Intelligence.name_choices, ""),
    (Explanations.why, "1"),
    (Debriefs.debrief, "markdown"),
    (Logs.log,),
    (Lobby.games,),
    (Spectators.log,),
]


def probe(member, games=(None, FIRST)):
    answers = []
    for use_case, *arguments in ASKED:
        for game in games:
            try:
                answers.append(member.do(use_case, *arguments, game=game))
            except Refusal as refusal:
                answers.append(refusal.message)
    return answers


def in_full(message):
    """A battle's seal is a hash of its setup, so it differs, and tells nothing."""
    if isinstance(message, list):
        return message
    text = re.sub(r"\b[0-9a-f]{64}\b", "hash", message.text)
    files = [re.sub(rb"\b[0-9a-f]{64}\b", b"hash", file.data) for file in message.files]
    return text, files, message.buttons


def play(club, secret):
    """With `secret`, Red sends other ships and loses one unseen, which wins Blue the battle."""
    ann, bob, uma = begun(club, umpired=True, pace="fixed")
    pat, stranger = club.member("Pat"), club.member("Stranger")
    pat.do(Spectators.watch)
    bob.write("hold Sahand" if secret else "send Sahand")
    club.turn(ann, bob)
    sunk = "state=lost" if secret else "damage=0"
    uma.do(Umpire.edit, f"set red Joshan: {sunk}")
    ann.write("Taurus: fire 2 Harpoon bearing 090")
    club.turn(ann, bob)
    asked = [probe(member) for member in (ann, pat)] + [probe(stranger, [FIRST])]
    club.turn(ann, bob)
    heard = [club.messages(to) for to in (ann.person, pat.person, CHANNEL)]
    seen = [list(map(in_full, messages)) for messages in (*asked, *heard)]
    return seen, ann, bob, stranger


@pytest.mark.slow
def test_twin_campaigns_look_the_same_to_blue_and_the_public_until_the_end(open_club):
    plain, _, plain_bob, _ = play(open_club(), secret=False)
    other, ann, bob, stranger = play(club := open_club(), secret=True)
    assert plain == other
    assert plain_bob.heard != bob.heard
    assert "*truth" not in repr(other)

    for _ in range(3):
        club.turn(ann, bob)
    assert "Victory to Blue: Blue 2, Red 0" in club.public
    assert "Red lost Joshan" in ann.do(Intelligence.status, game=FIRST).text
    assert "lost" in ann.do(Campaigns.service_record, "Joshan").text
    assert b"*truth" in stranger.do(Intelligence.report, game=FIRST).files[0].data
    assert ann.do(Debriefs.debrief, "markdown", game=FIRST).files
    assert len(set(re.findall(r"part \d: `(\w{64})`", club.public))) == 3


@pytest.mark.slow
def test_the_seed_and_archive_of_a_finished_battle_wait_for_the_campaign(club):
    ann, bob = begun(club)
    club.turn(ann, bob)
    first = club.row().id
    club.turn(ann, bob)
    with club.referee.backend.read_game(first) as game:
        assert game.row.phase == "over"
        assert not fog_has_lifted(game)
        assert game.history.seed not in club.public + ann.heard
    local = club.referee.local
    for peek in (lambda: local.archive(FIRST), lambda: local.look(FIRST, "truth")):
        with pytest.raises(Refusal, match=r"The campaign of .* is .*not over"):
            peek()
    local.archive(FIRST, as_host=True)
    club.settle()
    assert "the host exported every secret" in bob.heard
    ann.do(Seats.abandon)
    bob.agree()
    assert local.archive(FIRST).turns


@pytest.mark.slow
def test_whoever_has_seen_one_side_is_barred_from_the_other_in_later_battles(club):
    ann, bob = begun(club)
    only_allotted, forgotten, watcher = gone = [club.member(n) for n in ("Cal", "Dan", "Eve")]
    only_allotted.do(Lobby.join, "blue")
    ann.agree()
    only_allotted.do(Lobby.leave)
    club.turn(ann, bob)
    watcher.do(Spectators.watch, "blue")
    ann.agree()
    forgotten.do(Lobby.join, "blue")
    ann.agree()
    forgotten.do(Privacy.forget, True)
    club.turn(ann, bob)
    told = len(watcher.inbox)
    club.turn(ann, bob)
    bob.do(Lobby.leave)
    assert "Thach" not in "".join(message.text for message in watcher.inbox[told:])
    for member in gone:
        with pytest.raises(Refusal, match="seen Blue's view"):
            member.do(Lobby.join, "red")
        assert "Thach" not in member.do(Campaigns.status).text


def wiped_out(campaign_id, side):
    """The first battle, and a step in which a side loses everything out of the other's sight."""
    rules = runner(campaign_id, "3")
    match = Match(rules.sail(rules.start()))
    start = match.start()
    while not any(unit.point for unit in start.truth.units if unit.side == side):
        start = match.resolve(start.state, computer_inputs(match, start))  # a secret set-up turn
    world = match.engine.world_type.model_validate(start.state.world)
    units = (
        getattr(world, "vessels", None) or (getattr(world, "pieces", None) or world.crafts).values()
    )
    for unit in (one for one in units if one.side == side):
        unit.state = type(unit.state)("lost")
        if hasattr(unit, "durability"):
            unit.damage = unit.durability
        getattr(world, "groups", {}).pop(getattr(unit, "group", None), None)
    state = start.state.model_copy(update={"world": world.model_dump(mode="json")})
    return match, state, TurnInputs(length_s=1)


@pytest.mark.parametrize(
    ("campaign_id", "side"),
    [
        ("harpoon/gulf-escort", "red"),
        ("toaw/ironbottom-sound", "red"),
        ("upscope/crisis-convoy", "submarine"),
    ],
)
def test_a_sinking_that_the_enemy_did_not_see_does_not_end_a_battle(campaign_id, side):
    match, state, inputs = wiped_out(campaign_id, side)
    assert not match.resolve(state, inputs).state.over
    single = match.setup.scenario.model_copy(update={"hides_losses": False})
    assert (
        Match(match.setup.model_copy(update={"scenario": single})).resolve(state, inputs).state.over
    )


def test_a_battle_ends_once_the_last_ship_is_seen_to_sink():
    text = TEXT.replace("limit_s = 180", "limit_s = 36000").replace("52.0, 26.6", "53.0, 26.05")
    results = fight(rules := runner(text), rules.start(), orders={"blue": "all: weapons free"})
    assert "no force left" in results[-1].state.outcome.summary
    assert results[-1].state.seen_lost and results[-1].state.time_s < 36000
