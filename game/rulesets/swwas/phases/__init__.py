"""The phases of an operational turn (rule 3.1)."""
