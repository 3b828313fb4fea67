"""Campaigns: a series of battles fought by forces that carry their losses from one to the next."""
