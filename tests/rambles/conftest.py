from tests.discord_app.conftest import club, no_hidden_faults, real_plots, sketches  # noqa: F401
