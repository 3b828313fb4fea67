"""A view in; a plot, a report or a log out."""
