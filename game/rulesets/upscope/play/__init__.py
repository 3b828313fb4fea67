"""The stages of a game-turn, acting on the true world."""
