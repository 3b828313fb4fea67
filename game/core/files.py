"""Reading users' files: any common encoding, and errors that name the place."""

import codecs
import re
import tomllib
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from game.core.errors import Refusal
from game.core.text import shorten

M = TypeVar("M", bound=BaseModel)

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_ERRORS_SHOWN = 5


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise Refusal(f"Cannot read {path}: {error.strerror}.") from error


def decode_text(data: bytes, name: str = "The file") -> str:
    """UTF-8, UTF-16, UTF-32 or Windows-1252, with any line ending."""
    encodings = [encoding for mark, encoding in _MARKS if data.startswith(mark)][:1]
    if not encodings and data.count(0) * 3 > len(data):
        encodings = ["utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"]
    for encoding in encodings or ["utf-8", "cp1252"]:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if not re.search(r"[\x00-\x08\x0e-\x19]", text):
            return re.sub(r"\r\n?", "\n", text)
    raise Refusal(f"{name} is not plain text, or is cut short. Save it as UTF-8 text.")


def parse_toml(text: str, name: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise Refusal(f"{name} is not valid TOML: {error}.") from error


def validated(model: type[M], data: object, name: str, text: str = "") -> M:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise explained(error, name, text) from error


def explained(error: ValidationError, name: str, text: str = "") -> Refusal:
    """Pydantic's findings in plain words, with line numbers if `text` is the TOML source."""
    found = error.errors()
    lines = []
    for fault in found[:_ERRORS_SHOWN]:
        cause = {"missing": "is missing", "extra_forbidden": "is not a known field"}.get(
            fault["type"], fault["msg"].removeprefix("Value error, ")
        )
        path = shorten(".".join(map(str, fault["loc"])), 100)
        line = _line_of(fault["loc"], text)
        lines.append(name + (f", line {line}" if line else "") + f": {path}: " * bool(path))
        lines[-1] += cause if path else f": {cause}"
    if len(found) > _ERRORS_SHOWN:
        lines.append(f"…and {len(found) - _ERRORS_SHOWN} more.")
    return Refusal("\n".join(lines))


def _line_of(path: tuple[int | str, ...], text: str) -> int | None:
    """Follow the keys down the file, as far as they can be found."""
    lines, line = text.split("\n"), None
    for key, following in zip(path, (*path[1:], None), strict=False):
        if isinstance(key, int):
            continue
        word = re.escape(key)
        defines = re.compile(rf'^\s*\[(.*\.|\[)?"?{word}"?[.\]]|(^|[{{,.])\s*"?{word}"?\s*[=.]')
        hits = [n for n in range(line or 0, len(lines)) if defines.search(lines[n])]
        tables = [n for n in hits if re.search(rf"{word}\]\]", lines[n])]
        if isinstance(following, int) and following < len(tables):
            line = tables[following]
        elif hits:
            line = hits[0]
    return None if line is None else line + 1
