"""The Discord door: it acknowledges, calls the referee off the event loop, and replies."""
