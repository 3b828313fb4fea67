"""Which battle follows."""

from collections.abc import Mapping

from game.core.campaign.file import Branch
from game.core.campaign.progress import (
    Progress,
)


def leader(scores: Mapping[str, int]) -> str:
    first, second = sorted(scores, key=scores.__getitem__, reverse=True)
    return first if scores[first] > scores[second] else ""


def applies(branch: Branch, progress: Progress, winners: list[str]) -> bool:
    """By what both sides saw, since both see which battle follows."""
    lost = progress.seen_lost
    points = {
        side: sum(
            int(one.seen_ahead == side) if one.sealed else one.points.get(side, 0)
            for one in progress.chapters
        )
        for side in progress.fleets
    }
    return (
        branch.winner in ("", *winners)
        and branch.leader in ("", leader(points))
        and (not branch.lost or sum(name in lost for name in branch.lost) >= branch.at_least)
    )
