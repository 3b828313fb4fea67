"""One five-minute turn, a module for each part of the sequence of play."""
