"""Reads the project's Markdown: fenced blocks, shell commands, headings and links."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
_FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
_CODE_SPAN = re.compile(r"`([^`]+)`")
# A line with its continuations, and with the here-document that it opens.
_COMMAND = re.compile(r"^(?:.*<<'EOF'\n(?:.*\n)*?EOF$|(?:.*\\\n)*.+)", re.MULTILINE)


@dataclass(frozen=True)
class Block:
    language: str
    text: str

    def commands(self) -> list[str]:
        found = _COMMAND.findall(self.text) if self.language == "sh" else []
        return [re.sub(r"\s+# .*", "", command.replace("\\\n", "")) for command in found]


@dataclass(frozen=True)
class Page:
    path: Path

    @property
    def name(self) -> str:
        return str(self.path.relative_to(ROOT))

    @cached_property
    def blocks(self) -> list[Block]:
        return [Block(*parts) for parts in _FENCED.findall(self.path.read_text())]

    @cached_property
    def prose(self) -> str:
        return _FENCED.sub("", self.path.read_text())

    def examples(self) -> list[tuple[Block, str]]:
        """Each `sh` block, with the `text` block that follows it and shows what it prints."""
        following = [*self.blocks[1:], Block("", "")]
        return [
            (block, after.text if after.language == "text" else "")
            for block, after in zip(self.blocks, following, strict=False)
            if block.language == "sh"
        ]

    def links(self) -> list[str]:
        return re.findall(r"\]\(([^)\s]+)\)", _CODE_SPAN.sub("", self.prose))

    def sections(self) -> dict[str, str]:
        """The prose under each heading, by the anchor that GitHub gives it."""
        _, *parts = re.split(r"^#+ (.*)$", self.prose, flags=re.MULTILINE)
        sections, seen = {}, Counter[str]()
        for heading, text in zip(parts[::2], parts[1::2], strict=True):
            anchor = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
            sections[f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor] = text
            seen[anchor] += 1
        return sections


def all_pages() -> list[Page]:
    patterns = ("*.md", "docs/*.md", "bench/*.md")
    return [Page(path) for pattern in patterns for path in sorted(ROOT.glob(pattern))]


def code_spans(prose: str) -> list[str]:
    return [" ".join(span.replace("\\|", "|").split()) for span in _CODE_SPAN.findall(prose)]


def lines_not_printed(shown: str, printed: str) -> list[str]:
    """The lines of a page's sample output that a real run lacks. `…` is any text, and figures may differ."""
    figure = r"\b\d[\d,.]*\b"

    def pattern(line: str) -> str:
        parts = (map(re.escape, re.split(figure, part)) for part in line.split("…"))
        return "^" + ".*".join(figure.join(words) for words in parts) + r"\s*$"

    def plain(text: str) -> str:
        """Without what turns on a figure: plurals, units of time and padding."""
        text = re.sub(r"\d+ min (?=\d)", "", text.replace(" ms", " s"))
        return re.sub(r" +", " ", re.sub(r"(\d (?:open )?[a-z]+)s\b", r"\1", text))

    lines = filter(None, shown.splitlines())
    return [line for line in lines if not re.search(pattern(plain(line)), plain(printed), re.MULTILINE)]
