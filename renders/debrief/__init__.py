"""A finished game, told for a channel, a web page or a forum."""
