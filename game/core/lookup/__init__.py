"""Looking things up: rule search, tables, data cards, calculators and tabletop dice."""
