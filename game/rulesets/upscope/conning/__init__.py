"""How captains plot a turn. It works from a side's own knowledge, for the engine and the staff alike."""
