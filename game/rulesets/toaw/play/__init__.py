"""One combat round, and what happens between turns."""
