"""A finished campaign in one file, and the replay of its battles and of all between them."""

from collections.abc import Callable, Iterable, Iterator

from pydantic import Field

from game.core import archive
from game.core.archive import FORMAT, Archive, Finding, Verdict
from game.core.campaign.progress import Act, JournalEntry, Progress
from game.core.campaign.runner import CampaignRunner
from game.core.campaign.setup import CampaignSetup
from game.core.common.files import validated
from game.core.common.model import Frozen
from game.core.errors import Refusal
from game.core.match import Setup, TurnResult

Progressing = Callable[[range], Iterable[int]]

_ACTS = {
    Act.SAIL: "the allotments and the meeting",
    Act.CONCLUDE: "the losses and repairs after it",
    Act.RECORD: "as entered from the table, and the repairs after it",
    Act.ABANDON: "abandoned",
}


class CampaignArchive(Frozen):
    format: int = FORMAT
    name: str
    charter: CampaignSetup
    commitment: str
    journal: list[JournalEntry] = Field(fail_fast=True)
    battles: list[Archive] = Field(fail_fast=True)
    """Each without its tables, which are the charter's."""

    def to_bytes(self) -> bytes:
        return self.model_dump_json(by_alias=True).encode()


def with_tables(battle: Archive, tables: dict[str, object]) -> Archive:
    return battle.model_copy(update={"setup": battle.setup.model_copy(update={"tables": tables})})


def read_either(data: bytes, name: str) -> tuple[Archive | CampaignArchive, str]:
    """A game's archive or a campaign's, and the note on how it was decoded."""
    content, note = archive.unpacked(data, name)
    if "charter" in content:
        return validated(CampaignArchive, content, name), note
    return validated(Archive, content, name), note


def verify(whole: Archive | CampaignArchive, progress: Progressing = iter) -> Verdict:
    if isinstance(whole, Archive):
        return archive.verify(whole, progress)
    if whole.charter.commitment() != whole.commitment:
        text = "The campaign's seed, file or tables are not those promised at the start."
        return Verdict(result=Finding.DIFFERENT, text=text)
    found = list(_Replay(whole, progress).findings())
    lines = [text for _, text in found]
    lines.append(f"Campaign commitment: {whole.commitment}. It should be the one posted first.")
    worst = min((finding for finding, _ in found), key=list(Finding).index)
    return Verdict(result=worst, text="\n".join(lines))


class _Replay:
    def __init__(self, whole: CampaignArchive, progress: Progressing) -> None:
        self.whole, self.progress = whole, progress
        self.runner = CampaignRunner(whole.charter)
        self.left = [with_tables(battle, whole.charter.tables) for battle in whole.battles]
        self.staged: Setup | None = None

    def findings(self) -> Iterator[tuple[Finding, str]]:
        yield from self._between_battles()
        for battle in self.left:
            verdict = archive.verify(battle, self.progress)
            yield verdict.result, f"{battle.name}, by itself:\n{verdict.text}"

    def _between_battles(self) -> Iterator[tuple[Finding, str]]:
        campaign = self.runner.start()
        if not any(entry.opens for entry in self.whole.journal[:1]):
            yield (
                Finding.NOT_CHECKABLE,
                "It began before what happens between battles was recorded.",
            )
            return
        for entry in self.whole.journal:
            if campaign.over:
                yield Finding.DIFFERENT, "The record goes on after the campaign's end."
                return
            what = f"{self.runner.battle(campaign).title}, {_ACTS[entry.act]}"
            results: list[TurnResult] = []
            if entry.act == Act.CONCLUDE:
                finding, text = self._battle(entry, results)
                yield finding, text
                if finding != Finding.VERIFIED:
                    return
            if self._follows(campaign, entry, results):
                yield Finding.VERIFIED, f"{what}: verified."
            elif entry.rules_version == self.runner.rules_version:
                yield Finding.DIFFERENT, f"{what}: different from the record."
                return
            else:
                yield (
                    Finding.NOT_CHECKABLE,
                    f"{what}: played under rules version {entry.rules_version}.",
                )
                return
        if not campaign.over:
            yield Finding.NOT_CHECKABLE, "The record stops before the campaign's end."

    def _battle(self, entry: JournalEntry, results: list[TurnResult]) -> tuple[Finding, str]:
        if not self.left or self.left[0].name != entry.game:
            return Finding.DIFFERENT, f"The archive lacks {entry.game}."
        battle = self.left.pop(0)
        if self.staged is None or self.staged.commitment() != battle.commitment:
            return (
                Finding.DIFFERENT,
                f"{battle.name} was not set up as the allotments and dice say.",
            )
        verdict = archive.verify(battle, self.progress, results.append)
        return verdict.result, f"{battle.name}:\n{verdict.text}"

    def _follows(self, campaign: Progress, entry: JournalEntry, results: list[TurnResult]) -> bool:
        runner = self.runner
        for side, fleet in campaign.fleets.items():
            fleet.wishes = entry.wishes.get(side, fleet.wishes)
            fleet.account = entry.accounts.get(side)
        try:
            if entry.act == Act.SAIL:
                self.staged = runner.sail(campaign)
            elif entry.act == Act.CONCLUDE:
                runner.conclude(campaign, results, declared=entry.declared, game=entry.game)
            elif entry.act == Act.RECORD and entry.agreed:
                runner.record(campaign, entry.agreed)
            else:
                runner.abandon(campaign)
        except (Refusal, LookupError, StopIteration, AssertionError, ValueError):
            return False  # a record that was changed by hand can name anything
        return campaign.digest() == entry.digest
