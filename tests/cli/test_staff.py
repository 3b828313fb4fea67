import pytest

from tests.cli.test_commands import flagplot  # noqa: F401


def test_suggest_lists_and_accepts(flagplot):  # noqa: F811
    flagplot("new toy/three-flags --name one --computer red --level cadet")
    assert "level is cadet" in flagplot("status one blue")
    assert "2. Ajax: goto Buoy" in flagplot("suggest one blue")
    assert "go to" in flagplot("suggest one blue --accept 2")
    assert "Ajax: goto Buoy" not in flagplot("suggest one blue")


@pytest.mark.slow
def test_a_report_s_plot_can_be_shaded(flagplot, tmp_path):  # noqa: F811
    flagplot("new upscope/nimitz --name one")
    flagplot("report one surface --plot plain.png")
    flagplot("report one surface --plot shaded.png --shading")
    assert (tmp_path / "plain.png").read_bytes() != (tmp_path / "shaded.png").read_bytes()
    assert "bright shading" in flagplot("plot one surface --out again.png --shading")
