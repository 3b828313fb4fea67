"""One folder per ruleset. Each exposes `RULESET`, which the registry finds."""
