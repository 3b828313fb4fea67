"""The referee and its front doors."""
