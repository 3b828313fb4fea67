"""From the bot's arrival in a server to a first real game."""

import re

import pytest

from bot.referee import Caller, Person
from bot.referee.service.warming import load_suggestions
from game.core import registry
from game.core.lookup import game_data, search
from tests.discord_app.club import TOY
from tests.discord_app.thumb import as_seen, tap
from tests.standin import until


async def welcomed(club):
    server = await club.invite_bot("Navy")
    await until(lambda: server.system_channel.messages)
    [welcome] = server.system_channel.messages
    return welcome


async def browsed(person, where, title):
    browser = (await person.slash("scenarios", where)).message
    return await tap(person, browser, title, "Play")


async def test_the_welcome_is_posted_once_and_where_the_bot_may_write(club):
    welcome = await welcomed(club)
    assert welcome.buttons == ["Play the tutorial", "New game"]
    muted = await club.invite_bot("Quiet", denied={"send_messages"})
    await club.restart()
    assert welcome.channel.messages == [welcome]
    assert not (muted.system_channel.messages or club.lounge.messages)
    opened = await club.person("Ann").press(welcome, "New game")
    assert opened.private and "Choose a battle" in opened.message.menus


async def test_a_bot_that_has_been_running_for_a_while_welcomes_a_server_at_once(club):
    await club.door.client.wait_until_ready()
    assert "Flagplot has joined" in (await welcomed(club)).text


async def test_a_server_that_invited_the_bot_before_it_ran_is_welcomed(club):
    await club.stop()
    server = club.add_server("Navy")
    server.joined_at, general = club.now().isoformat(), club.channel("general", server)
    await club.start()
    await until(lambda: general.messages)
    assert "Flagplot has joined" in general.text


async def test_the_browser_reaches_every_battle_and_filters_them(club):
    ann = club.person("Ann")
    browser = (await ann.slash("scenarios", club.lounge)).message
    titles = []
    while (options := list(browser.menus.values())[-1])[-1] == "More…":
        titles += options
        await tap(ann, browser, "More…")
    battles = [one for one in registry.scenarios() if not one.tutorial]
    assert {one.title for one in battles} <= {*titles, *options}

    await tap(ann, browser, registry.ruleset("harpoon").title, "For three or more")
    assert browser.menus["Choose a battle"] == [registry.scenario("harpoon/oman-crisis").title]
    await tap(ann, browser, registry.ruleset("upscope").title)
    assert "No battle fits" in browser.text and list(browser.menus) == ["Rules", "Length"]


async def test_a_battle_is_shown_and_played_against_the_computer(club):
    ann, gulf = club.person("Ann"), registry.scenario("harpoon/gulf-border")
    browser = (await ann.slash("scenarios")).message
    await tap(ann, browser, gulf.title)
    assert gulf.summary in browser.text and gulf.length.rstrip(".") in browser.text
    assert gulf.balance not in browser.text
    assert browser.pictures[0].data.startswith(b"preview *public")
    await tap(ann, browser, "Play")
    assert "Post it here" not in browser.buttons
    await tap(ann, browser, f"Command {gulf.sides[gulf.playable[1]].name}")
    [report] = ann.reports
    assert report.pictures[0].data.split()[1].decode() == gulf.playable[1]


@pytest.mark.slow
async def test_a_posted_battle_shows_its_card_until_it_begins(club):
    ann, bob, gulf = (
        club.person("Ann"),
        club.person("Bob"),
        registry.scenario("harpoon/gulf-border"),
    )
    browser = await browsed(ann, club.lounge, gulf.title)
    await ann.press(browser, "Post it here")
    assert "open here already" in (await ann.press(browser, "Post it here")).text
    [post] = club.lounge.messages
    first, second = (label for label in post.buttons if label.startswith("Join"))
    await ann.press(post, first)
    assert gulf.summary in post.text and len(post.pictures) == 1
    await bob.press(post, second)
    assert ann.reports and not (post.embeds or post.files)


async def test_a_battle_is_not_posted_where_the_bot_cannot_write(club):
    ann, muted = club.person("Ann"), club.channel("muted", denied={"send_messages"})
    browser = await browsed(ann, muted, registry.scenario("harpoon/gulf-border").title)
    assert "**Send Messages**" in (await ann.press(browser, "Post it here")).text
    assert "not in a game" in (await ann.slash("game list")).text


@pytest.mark.parametrize("scenario", ["harpoon/gulf-border", "upscope/plunger"])
async def test_a_join_post_s_chart_is_the_same_whatever_the_seed(club, scenario):
    ann, charts = club.person("Ann"), set()
    for seed in "abc":
        club.referee.lobby.open.keywords["seed"] = seed
        await ann.slash("game new", club.lounge, scenario=scenario)
        charts.add(club.status_message().pictures[0].data)
    [chart] = charts
    assert b'"units":[],"contacts":[]' in chart and b"label=" in chart


@pytest.mark.slow
async def test_no_suggestion_waits_for_a_file_once_the_bot_has_warmed_up(club):
    caches = registry._scenarios_of, search._index, game_data._shipped_cards
    for cache in caches:
        cache.cache_clear()
    load_suggestions()
    misses, ann = [cache.cache_info().misses for cache in caches], club.person("Ann")
    assert await ann.complete("game new", scenario="gulf")
    assert await ann.complete("tutorial", ruleset="")
    assert club.referee.reference.rule_choices(Caller(Person("discord", "1")), "sonar range")
    assert club.referee.reference.unit_choices(Caller(Person("discord", "1")), "perry")
    assert [cache.cache_info().misses for cache in caches] == misses


async def test_help_fits_the_asker_and_names_only_commands_that_exist(club):
    una, ann, _ = await club.umpired_game()
    eve, fay, gus = (club.person(name) for name in ("Eve", "Fay", "Gus"))
    await fay.press(club.status_message(), "Watch")
    await gus.slash("game new", club.channel("other"), scenario=TOY, side="blue")
    wanted = {
        eve: "tutorial",
        ann: "report",
        una: "umpire view",
        fay: "game log",
        gus: "game computer",
    }
    known = {command.qualified_name for command in club.door.client.tree.walk_commands()}
    for person, command in wanted.items():
        answer = (await person.slash("help")).message
        named = set(re.findall(r"`/([a-z ]+)`", answer.content))
        assert command in named and named <= known and len(named) <= 11, as_seen(answer)
        assert ("umpire view" in named) == (person is una)
        assert ("```" in answer.text) == (person is ann)
    assert "Play the tutorial" in (await club.order(eve, "hello?")).buttons


@pytest.mark.slow
async def test_a_commander_gives_units_and_takes_them_back_by_tapping(club):
    ann, _ = await club.game(teams=True)
    cat = club.person("Cat")
    await cat.press(club.status_message(), "Join Blue")
    await ann.answer("Agree")
    await ann.press(club.status_message(), "Start")
    assert "Assign units" not in cat.reports[-1].buttons
    panel = (await ann.press(ann.reports[-1], "Assign units")).message
    first, second = panel.menus["Units for Cat"][:2]
    await club.restart()
    await ann.choose(panel, first, second)
    assert f"Cat commands {first}, {second}" in cat.heard
    await tap(ann, panel, "To Ann", first)
    assert f"Cat: {second}" in (await cat.slash("team roster")).text
    assert "Only your side's commander" in (await cat.slash("team assign")).text


@pytest.mark.slow
async def test_ships_are_allotted_by_tapping(club):
    ann = club.person("Ann")
    [chosen] = (await ann.complete("campaign new", club.lounge, campaign="ten days")).values()
    await ann.slash("campaign new", club.lounge, campaign=chosen, side="blue")
    await club.person("Bob").press(club.status_message(), "Join Iran")
    panel = (await ann.answer("Allot ships")).message
    plan = panel.menus
    for prompt, ships in plan.items():
        for ship in ships:
            await ann.choose(panel, ship, menu=prompt)
            assert f"{prompt.split()[0].lower()} {ship}\n```" in panel.text, as_seen(panel)
            assert ship not in panel.menus.get(prompt, [])
            await tap(ann, panel, "Staff's plan")
            assert panel.menus == plan
    await ann.choose(panel, "Thach", menu="Send")
    await club.wait(hours=24)
    assert "Thach" in ann.reports[-1].text and "Halyburton" not in ann.reports[-1].text
    assert "allotment is closed" in (await ann.press(panel, "Staff's plan")).text


@pytest.mark.slow
async def test_a_large_force_is_assigned_a_page_at_a_time(club):
    ann, _ = await club.game("harpoon/norwegian-sea", teams=True)
    cat = club.person("Cat")
    await cat.press(club.status_message(), "Join United States")
    await ann.answer("Agree")
    await ann.press(club.status_message(), "Start")
    panel = (await ann.slash("team assign")).message
    first = panel.menus["Units for Cat"]
    await ann.press(panel, "More units")
    rest = panel.menus["Units for Cat"]
    assert len(first) == 25 and rest and not set(first) & set(rest)
    assert not [name for name in (*first, *rest) if "Backfire" in name]
    await ann.choose(panel, rest[-1])
    assert f"Cat commands {rest[-1]}" in cat.heard
