"""Battles on a real table: logging, confirming, photographs, searching and exporting."""

import csv
import io
from random import Random
from zipfile import ZipFile

import pytest
from markdown_it import MarkdownIt
from PIL import Image

from bot.referee import File
from bot.referee.worker.photos import KEPT_BYTES, LONGEST_PX, cleaned
from tests.club.members import confirmed, entry, ladder, photograph, posted, record, tallies
from tests.discord_app.club import Club

RUDE = [
    '=HYPERLINK("http://x.test")',
    "[url=http://x.test]a[/url] [img]b[/img]",
    "# @everyone <@1> <script>&amp; **b** _i_ ~~s~~ `c` [l](http://x.test) ![i](j)",
    "- item",
    "1. item",
    "===",
    "> quote | cell \\",
]


async def test_only_an_opponent_confirms_and_only_what_they_have_read(club, four):
    ann, bob, cat, dan = four
    own = (await record(club, ann, bob, ally=cat, losses="Exeter")).message
    asking = posted(club.lounge, "logged a battle")
    assert asking.pinged == {bob.id} and "Ann and Cat beat Bob" in asking.text
    for other in (ann, cat, dan):
        for label in ("Confirm", "Dispute"):
            assert "Only Bob" in (await other.press(asking, label)).text
    assert "no battles" in (await dan.slash("club logbook", club.lounge)).text
    assert "for you to confirm" in (await bob.slash("club logbook", club.lounge)).text
    assert (await dan.press(asking, "Open")).message.buttons == ["Logbook"]

    await bob.press(asking, "Dispute")
    assert posted(club.lounge, "disputes").pinged == {ann.id}
    await ann.choose(own, "I drew")
    await ann.fill(await ann.press(own, "Edit losses"), "Exeter\nGraf Spee")
    stale = await bob.press(asking, "Confirm")
    assert "has been changed" in stale.text and await ladder(club, bob) == {}
    await bob.press(stale.message, "Confirm")
    assert "Graf Spee" in posted(club.lounge, "confirmed by Bob").text
    assert set(tallies(await ladder(club, bob)).values()) == {"0–1–0"}
    assert "It is confirmed" in (await ann.choose(own, "I won")).text


@pytest.mark.slow
async def test_each_player_writes_their_own_account_and_a_long_one_is_whole(club, four):
    ann, bob, cat, _ = four
    thanks = await confirmed(club, ann, bob, account="We closed at dawn.")
    long = "\n\n".join(f"Salvo {n}: straddled *again*, at 3_000 yards." for n in range(82))
    box = await bob.press(thanks.message, "Write my account")
    await club.restart()
    await bob.fill(box, long)
    read = await entry(club, cat)
    assert "We closed at dawn." in read.text
    await cat.press(read, "Bob's account")
    assert read.text.replace("\\", "").count("straddled *again*") == 82


@pytest.mark.slow
async def test_a_confirmed_battle_is_removed_by_both_sides_or_a_moderator(club, four):
    ann, bob, cat, dan = four

    async def remove(person, message, label="Remove battle"):
        await person.press(message, label)
        return await person.answer("Remove it")

    await confirmed(club, ann, bob, result="lost")
    ann.user.moderates = True
    assert "asked the other side" in (await remove(ann, await entry(club, ann))).text
    request = posted(club.lounge, "asks to remove")
    assert "Only a moderator" in (await cat.press(request, "Agree")).text
    await remove(ann, request, "Agree")
    assert await ladder(club, ann)
    await remove(bob, request, "Agree")
    assert await ladder(club, ann) == {}

    old = posted(club.lounge, "logged a battle")
    await confirmed(club, ann, bob)
    assert "not in this server's logbook" in (await bob.press(old, "Confirm")).text
    dan.user.moderates = True
    assert "is removed" in (await remove(dan, await entry(club, dan))).text


@pytest.mark.slow
async def test_a_bad_entry_is_refused_with_its_cause(club, four):
    ann, bob, *_ = four
    assert "once" in (await record(club, ann, ann)).text
    assert "once" in (await record(club, ann, bob, ally=bob)).text
    assert "title" in (await record(club, ann, bob, title="\u200b ")).text
    refused = await record(club, ann, bob, date="2099-01-01", account="Hard to type twice.")
    assert "not come yet" in refused.text and "Hard to type twice." in refused.text
    assert not club.lounge.messages
    for _ in range(10):
        await record(club, ann, bob)
    assert "the most" in (await record(club, ann, bob)).text


@pytest.mark.slow
async def test_photographs_outlast_their_links_and_a_bad_one_loses_nothing_else(club, four):
    ann, bob, cat, _ = four
    photos = {"photo": ("at home.jpg", photograph()), "photo2": ("IMG.heic", b"\0\0\0 ftypheic")}
    logged = await record(club, ann, bob, account="Close run.", **photos)
    assert "“IMG.heic” is not a JPEG" in logged.text and "Close run." in logged.text
    await bob.press(posted(club.lounge, "logged a battle"), "Confirm")
    more = {"photo": ("b.png", photograph(form="PNG"))}
    assert "no battle" in (await cat.slash("club photo", club.lounge, **more)).text
    await bob.slash("club photo", club.lounge, battle="river", **more)

    club.world.files.clear()
    await club.wait(days=400)
    await club.restart()
    read = await entry(club, bob)
    assert [file.name for file in read.files] == ["battle-1-1.jpg", "battle-1-2.jpg"]
    sent = [file for message in (read, *club.lounge.messages) for file in message.files]
    assert len(sent) == 3 and not any(b"Home" in file.data for file in sent)
    await bob.press(read, "Remove my photos")
    await bob.press(read, "Remove them")
    assert [file.alt for file in read.files] == ["River Plate, photographed by Ann"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("settings", "kept", "why"),
    [({}, 8, "can have 8"), ({"photo_mb_per_server": 0.004}, 1, "0.004 MB")],
)
async def test_photographs_are_limited_by_battle_and_by_server(settings, kept, why):
    async with Club(**settings) as club:
        ann, bob = club.person("Ann"), club.person("Bob")
        photos = {f"photo{n}": ("a.jpg", photograph()) for n in ("", 2, 3, 4)}
        await record(club, ann, bob, **photos)
        for _ in range(2):
            added = await ann.slash("club photo", club.lounge, **photos)
        assert len(added.message.files) == kept and why in added.text


@pytest.mark.parametrize("form", ["JPEG", "PNG", "WEBP", "AVIF"])
def test_a_kept_photograph_is_upright_and_holds_only_pixels(form):
    sent = photograph(form=form)
    assert b"Homestead" in sent
    jpeg = cleaned(File("a", sent))
    kept = Image.open(io.BytesIO(jpeg))
    assert b"Home" not in jpeg and not kept.getexif() and kept.size == (300, 400)
    assert kept.getpixel((150, 50))[0] > 200, "the red half is now on top"


def test_a_kept_photograph_is_bounded_and_a_hopeless_one_is_named():
    def saved(image, form):
        image.save(data := io.BytesIO(), form)
        return data.getvalue()

    noise = Image.frombytes("L", (1700, 1300), Random(1).randbytes(1700 * 1300))
    jpeg = cleaned(File("a", saved(noise, "JPEG")))
    assert len(jpeg) <= KEPT_BYTES and max(Image.open(io.BytesIO(jpeg)).size) <= LONGEST_PX
    assert "too many pixels" in cleaned(File("a", saved(Image.new("1", (7000, 7000)), "PNG")))
    assert "cut short" in cleaned(File("a", photograph()[:-600]))
    assert "not a JPEG" in cleaned(File("a", b""))
    assert "25 MB" in cleaned(File("a", b"", too_large=True))


@pytest.mark.slow
async def test_a_search_finds_any_words_and_exports_just_those(club, four):
    ann, bob, cat, dan = four
    photo = {"photo": ("a.jpg", photograph())}
    await confirmed(club, ann, bob, title="Mers-el-Kébir", rules="Nimitz", **photo)
    await confirmed(club, cat, dan, title="Jutland", rules="Nimitz", date="2 May 2025", **photo)
    await confirmed(club, cat, ann, title="Savo", losses="HMAS Canberra")
    await record(club, cat, ann, title="Unconfirmed", rules="Nimitz")
    for search, titles in {
        "KEBIR": ["Mers-el-Kébir"],
        "canberra": ["Savo"],
        "cat 2025": ["Jutland"],
        "%": ["Savo", "Mers-el-Kébir", "Jutland"],
    }.items():
        found = await dan.slash("club logbook", club.lounge, search=search)
        assert found.message.menus["Read a battle"] == titles
    listed = (await cat.slash("club logbook", club.lounge)).message
    await cat.fill(await cat.press(listed, "Search"), "nimitz")
    text, photos = (await cat.choose(listed, "Markdown")).message.files
    names = ZipFile(io.BytesIO(photos.data)).namelist()
    assert names == ["battle-2-1.jpg", "battle-1-1.jpg"] and names[0] in text.data.decode()
    assert b"Savo" not in text.data and b"Unconfirmed" not in text.data
    elsewhere = club.channel("general", club.add_server("Elsewhere"))
    assert "no battles" in (await cat.slash("club logbook", elsewhere)).text


async def test_what_people_type_stays_text_in_posts_and_in_every_export(club):
    ann, bob = club.person("@everyone"), club.person("[b]Bob")
    typed = {"title": RUDE[0], "rules": "+1", "side": "-2", "their_side": "@x", "losses": RUDE[2]}
    thanks = await confirmed(club, ann, bob, **typed)
    await bob.fill(await bob.press(thanks.message, "Write my account"), "\n".join(RUDE))
    await ladder(club, ann)
    for message in club.world.written:
        assert message.pinged <= {bob.id} and "<@1>" not in message.text
        assert "[l](" not in message.text and "**b**" not in message.text
    read = await entry(club, ann, RUDE[0])
    markdown, bbcode, table = [
        (await ann.choose(read, form)).message.files[0].data.decode("utf-8-sig")
        for form in ("Markdown", "BBCode", "CSV")
    ]

    blocks = MarkdownIt().enable(["table", "strikethrough"]).parse(markdown)
    inline = [token for block in blocks for token in block.children or ()]
    assert {block.tag for block in blocks} == {"", "h2", "h3", "p"}
    assert {token.type for token in inline} == {"text", "hardbreak"}
    assert set(RUDE) <= {token.content.replace("\u200b", "") for token in inline}

    for tag in ("[url", "[/url", "[img", "[b]Bob", "<script"):
        assert tag not in bbcode
    assert "\n".join(RUDE) in bbcode.replace("\u200b", "")
    assert "@everyone" not in markdown + bbcode

    [row] = csv.DictReader(io.StringIO(table))
    assert not any(cell.startswith(tuple("=+-@")) for cell in row.values())
    assert row["title"] == f"'{RUDE[0]}" and row["accounts"].endswith("\n".join(RUDE))
