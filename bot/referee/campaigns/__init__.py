"""Campaigns. Each battle is a game, which is in the phase `planning` while the sides allot."""
