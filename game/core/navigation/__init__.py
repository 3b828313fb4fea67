"""Tasks on the open sea, for any ruleset that measures in miles and knots.

A ruleset adds `verbs.TASKS` and `verbs.SETTINGS` to its verbs, calls `steering.steer` once a
step for each unit with such a task, and draws the receipt's plot with `preview.sketch`.
"""
