"""What a game is opened with, and its seal."""

from typing import Any

from game.core import registry
from game.core.common.level import Level
from game.core.common.model import Frozen, added
from game.core.common.pace import Pace
from game.core.common.text import suggestion
from game.core.errors import Refusal
from game.core.scenario import Scenario
from game.core.turns.state import fingerprint
from game.core.upgrade import TableChange, table_changes
from game.core.variety.file import OPTIONS


class Setup(Frozen):
    """Everything that is fixed when a game opens. It is secret until the game ends."""

    scenario: Scenario
    tables: dict[str, Any]
    seed: str
    pace: Pace = Pace.EVENTS
    """New games take `schedule`, from `of`. This default stands because a seal leaves it out."""
    options: dict[str, bool] = {}
    level: Level = added(Level.CAPTAIN)
    """The computer's."""
    uploads: list[str] = []
    """What the organiser supplied, and so knows: "scenario", "data" or both."""
    tables_revision: int = 0
    """How many of the ruleset's corrections the tables already hold."""

    @classmethod
    def of(
        cls,
        scenario: Scenario,
        seed: str,
        pace: Pace = Pace.SCHEDULE,
        options: dict[str, bool] | None = None,
        level: Level = Level.CAPTAIN,
    ) -> "Setup":
        """With the ruleset's own tables, and the scenario's options unless overridden."""
        known = dict(registry.ruleset(scenario.ruleset).options)
        chosen = scenario.options | (options or {})
        for name in chosen:
            if name not in (offered := known | OPTIONS):
                raise Refusal(f"There is no optional rule “{name}”.{suggestion(name, offered)}")
        return cls(
            scenario=scenario,
            tables=dict(registry.tables(scenario.ruleset)),
            tables_revision=len(registry.corrections(scenario.ruleset)),
            seed=seed,
            pace=pace,
            level=level,
            options=dict.fromkeys(known, False) | chosen,
        )

    def table_changes(self) -> list[TableChange]:
        """What the installed rules need laid over the sealed tables."""
        house_data = "data" in self.uploads
        return table_changes(self.scenario.ruleset, self.tables, self.tables_revision, house_data)

    def commitment(self) -> str:
        """Posted at the start, so that none of this can be changed unseen."""
        return fingerprint(self.model_dump(mode="json", exclude_defaults=True))
