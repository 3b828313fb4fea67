"""A finished game in one file, and its replay."""

import gzip
import json
import zlib
from collections.abc import Iterator
from typing import Literal

from pydantic import JsonValue

from game.core.errors import Refusal
from game.core.files import decode_text, validated
from game.core.match import Match, Setup, TurnInputs, TurnResult
from game.core.model import Frozen

FORMAT = 1
LARGEST_BYTES = 200_000_000


class ArchivedTurn(Frozen):
    """Turn 0 is the deployment, of whose inputs only `captains` counts."""

    inputs: TurnInputs = TurnInputs()
    rules_version: int
    state_hash: str


class Intervention(Frozen):
    turn: int
    text: str


class Archive(Frozen):
    format: int = FORMAT
    name: str
    setup: Setup
    commitment: str
    turns: list[ArchivedTurn]
    interventions: list[Intervention] = []
    record: dict[str, JsonValue] = {}
    """What no replay needs: orders as typed, signals, turns that were rolled back."""

    def to_bytes(self) -> bytes:
        return self.model_dump_json().encode()


class Verdict(Frozen):
    result: Literal["verified", "different", "not checkable"]
    text: str


def read_archive(data: bytes, name: str) -> Archive:
    """JSON, gzipped or not."""
    try:
        if data.startswith(b"\x1f\x8b"):
            unpacker = zlib.decompressobj(wbits=31)
            data = unpacker.decompress(data, LARGEST_BYTES)
            if not unpacker.eof:
                raise Refusal(f"{name} is cut short, or too large to be a game's archive.")
        content = json.loads(decode_text(data, name))
    except (ValueError, RecursionError, zlib.error, gzip.BadGzipFile) as error:
        raise Refusal(f"{name} is not a Flagplot archive, or is damaged: {error}.") from error
    if not isinstance(content, dict) or not isinstance(content.get("format"), int):
        raise Refusal(f"{name} is not a Flagplot archive: it has no format number.")
    if content["format"] > FORMAT:
        raise Refusal(f"{name} has format {content['format']}. Upgrade Flagplot to read it.")
    return validated(Archive, content, name)


def replay(archive: Archive) -> Iterator[TurnResult]:
    match = Match(archive.setup)
    result = match.start(archive.turns[0].inputs.captains if archive.turns else None)
    yield result
    for turn in archive.turns[1:]:
        result = match.resolve(result.state, turn.inputs)
        yield result


def verify(archive: Archive) -> Verdict:
    if archive.setup.commitment() != archive.commitment:
        text = "The seed, scenario or tables are not those promised at the start."
        return Verdict(result="different", text=text)
    if not archive.turns:
        return Verdict(result="not checkable", text="The archive holds no turns.")
    version = Match(archive.setup).ruleset.version
    results = replay(archive)
    for number, turn in enumerate(archive.turns):
        try:
            same = next(results).state.digest() == turn.state_hash
        except (Refusal, LookupError, AssertionError, ValueError):
            # Orders that were changed by hand can name anything.
            same = False
        if same:
            continue
        if turn.rules_version != version:
            text = (
                f"Turn {number} was played under version {turn.rules_version} of the rules, and"
                f" this is version {version}. Verify it with the release that played it."
            )
            return Verdict(result="not checkable", text=text)
        return Verdict(result="different", text=f"Turn {number} does not replay as recorded.")
    text = f"All {len(archive.turns) - 1} turns replay exactly. Commitment {archive.commitment}."
    if archive.interventions:
        text += f" Interventions on record: {len(archive.interventions)}."
    return Verdict(result="verified", text=text)
