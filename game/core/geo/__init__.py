"""The geometry toolbox that rulesets pick from."""
