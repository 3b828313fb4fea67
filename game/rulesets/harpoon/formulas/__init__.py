"""The arithmetic of the rules: no world and no dice, shared by the engine and the odds."""
