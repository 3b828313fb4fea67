"""An HTML body as the plain text that a careful client would have sent with it.

Quotes get `>` and signatures get `-- `, so that one set of rules can strip both kinds of body.
"""

import re
from dataclasses import dataclass, replace
from html.parser import HTMLParser

HISTORY = "-----Original Message-----"

_BLOCK = re.compile(r"p|div|li|tr|h\d|pre|blockquote|table|ul|ol|dd|dt|section|article|hr|br")
_VOID = {"br", "hr", "img", "meta", "link", "input", "wbr", "col", "base", "area", "source"}
_UNSEEN = {"style", "script", "title", "template", "s", "strike", "del"}
_QUOTE = re.compile(r"yahoo_quoted|protonmail_quote|gmail_attr")
_HISTORY = re.compile(r"divRplyFwdMsg|OLK_SRC_BODY_SECTION|moz-forward-container|zmail_extra\b")
_SIGNATURE = re.compile(r"(gmail_|moz-|protonmail_|mobile-)signature|^Signature$")
_DEEPEST = 200


@dataclass(frozen=True)
class _Within:
    tag: str = ""
    quoted: bool = False
    unseen: bool = False
    verbatim: bool = False


class _Flattener(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[str] = []
        self._line = ""
        self._open = [_Within()]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = {name: value or "" for name, value in attrs}
        names = f"{values.get('id', '')} {values.get('class', '')}".strip()
        style = values.get("style", "").replace(" ", "").lower()
        outer = self._open[-1]
        if _BLOCK.fullmatch(tag):
            self.end_line(even_if_empty=tag == "br")
        elif tag in ("td", "th"):
            self._line += " "
        if not outer.quoted and _HISTORY.search(names):
            self.lines.append(HISTORY)
        elif not outer.quoted and _SIGNATURE.search(names):
            self.lines.append("-- ")
        if tag in _VOID or len(self._open) > _DEEPEST:
            return
        # Gmail indents with a borderless blockquote, which is the writer's own text.
        quote = (tag == "blockquote" and "border:none" not in style) or _QUOTE.search(names)
        struck_out = tag in _UNSEEN or "display:none" in style or "line-through" in style
        self._open.append(
            replace(
                outer,
                tag=tag,
                quoted=outer.quoted or bool(quote),
                unseen=outer.unseen or struck_out,
                verbatim=outer.verbatim or tag == "pre" or "white-space:pre" in style,
            )
        )

    def handle_endtag(self, tag: str) -> None:
        if _BLOCK.fullmatch(tag):
            self.end_line()
        tags = [within.tag for within in self._open]
        if tag in tags:
            del self._open[len(tags) - 1 - tags[::-1].index(tag) :]

    def handle_data(self, data: str) -> None:
        within = self._open[-1]
        if within.unseen:
            return
        first, *rest = data.split("\n") if within.verbatim else [data]
        self._line += first
        for line in rest:
            self.end_line(even_if_empty=True)
            self._line = line

    def end_line(self, *, even_if_empty: bool = False) -> None:
        line = " ".join(self._line.split())
        if line or even_if_empty or "\xa0" in self._line:
            self.lines.append("> " * self._open[-1].quoted + line)
        self._line = ""


def text_of_html(html: str) -> str:
    flattener = _Flattener()
    flattener.feed(html)
    flattener.close()
    flattener.end_line()
    return "\n".join(flattener.lines)
