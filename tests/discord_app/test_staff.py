from tests.discord_app.thumb import tap


async def test_a_solo_player_takes_the_staff_s_advice_and_asks_where_he_could_be(club):
    [ann] = await club.game("upscope/gudgeon", players=1, level="cadet")
    assert "level is cadet" in club.status_message().text
    report = ann.reports[-1]
    offer = (await ann.press(report, "Suggest")).message
    assert "deploy" in offer.text
    assert "deploy" in (await ann.press(offer, "Accept all")).message.text
    plot = (await ann.press(report, "Plot")).message
    await tap(ann, plot, "Where could he be?", "Zoom in")
    assert "bright shading" in plot.text
    await tap(ann, plot, "No shading")
    assert "bright shading" not in plot.text
    assert "bright shading" in (await ann.slash("plot", club.lounge, shading=True)).message.text
