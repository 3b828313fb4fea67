"""What every ruleset shares: dice, orders, views, pace, geometry and scenarios."""
