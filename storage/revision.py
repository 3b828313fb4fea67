"""The schema that this version expects, found without loading Alembic."""

from pathlib import Path


def latest_revision() -> str:
    """A migration's file begins with its revision."""
    files = (Path(__file__).parent / "migrations" / "versions").glob("*.py")
    return max(file.name.partition("_")[0] for file in files)
