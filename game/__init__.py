"""The rules. Pure: no Discord, database, drawing, clock or global randomness."""
