"""The text of `lookup`, `refs` and `callers`: each file once, and numbers where they will do.

Cart.add: 3 usages, 1 possible (?)
shop/cart.py def 12; comment 9
shop/till.py import 2
14,30: cart.add(item)
41?: basket.add(item)
tests/test_cart.py use 8,15
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile

from ...indexer.base.tokens import CHARACTERS_PER_TOKEN, count_tokens
from ...indexer.base.wording import count_of, show_path
from ...indexer.languages import CALLABLE_KINDS
from ...indexer.source.roles import is_prose, title_path
from ..index.snapshot import File, Symbol
from ..render.folders import under_folders
from ..render.sketches import sketch_of
from ..resolver.mentions import MENTION_KINDS, Occurrence
from ..resolver.related import DECLARATION, LINKED
from ..resolver.usages import Usage
from .base import Page
from .listing import excerpt, more_definitions

TOKENS_PER_MENTION = 50  # of the budget, for each mention that is listed and not just counted
QUOTED_PER_FILE = 4  # resolved usages; the rest of a file's are line numbers
LONGEST_SIGNATURE = 40  # tokens, where there is no room for a sketch
_MENTION_LABELS = {
    "string": "in strings",
    "text": "in unparsed text",
    "comment": "in comments",
    "other": "with another meaning",
}


@dataclass
class Findings:
    """All that is known of a name, before it is cut into pages."""

    argument: str
    role: str | None
    symbols: list[Symbol]
    no_definition: str = ""  # what to say if there are no symbols
    usages: list[Usage] = field(default_factory=list)
    mentions: list[Occurrence] = field(default_factory=list)
    other_roles: list[Usage] = field(default_factory=list)
    unrelated: int = 0  # lines on which a reference with the name means something else
    filtered: int = 0  # lines that `path` and `no_tests` left out
    grep_size: int = 0  # characters
    is_complete: bool = True

    @cached_property
    def paths_by_name(self) -> dict[str, set[str]]:
        """The files that hold a body for each of the symbols' qualified names."""
        found = defaultdict(set)
        for each in self.symbols:
            if "declaration" not in each.chunk.tags:
                found[each.chunk.qualified].add(each.file.path)
        return dict(found)

    def target_of(self, usage: Usage) -> str:
        """Which of several symbols a usage means, or ""."""
        target = usage.target
        if target is None or target.chunk.qualified not in self.paths_by_name:
            return ""
        if len(self.paths_by_name[target.chunk.qualified]) > 1:
            return f"{show_path(target.file.path)}:{target.chunk.line}"
        return target.chunk.qualified if len(self.paths_by_name) > 1 else ""

    @cached_property
    def names(self) -> set[str]:
        return {each.chunk.qualified for each in self.symbols}

    def relative_of(self, usage: Usage) -> str:
        """The override or the like that a usage means, if that is none of the symbols."""
        name = usage.target.chunk.qualified if usage.target else ""
        return "" if name in self.names else name


@dataclass
class _FileText:
    """What is said of one file: line numbers by label, and lines that are quoted."""

    sketches: list[str] = field(default_factory=list)
    numbers: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    quotes: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def __str__(self) -> str:
        """It follows the file's name."""
        labels = (f"{label} {_listed(lines)}" for label, lines in self.numbers.items())
        numbers = "; ".join(labels)
        quotes = [f"{','.join(lines)}{text}" for text, lines in self.quotes.items()]
        if self.sketches or (len(quotes) == 1 and not numbers):
            return ":" + "\n".join(filter(None, [*self.sketches, numbers, *quotes]))
        return "\n".join([f" {numbers}".rstrip(), *quotes])


class LookupText:
    def __init__(self, findings: Findings, budget: int, has_sketches: bool) -> None:
        self._findings = findings
        self.has_sketches = has_sketches
        self._noun = "call" if findings.role == "call" else "usage"
        self._linked = sum(each.role == LINKED for each in findings.usages)
        self._resolved = sum(each.certainty == "resolved" for each in findings.usages)
        # How many of the usages and mentions are worth listing unasked.
        worthwhile = list(takewhile(self._is_worth_listing, findings.mentions))
        self.listed = len(findings.usages) + min(len(worthwhile), budget // TOKENS_PER_MENTION)

    def _is_worth_listing(self, mention: Occurrence) -> bool:
        is_only_about_code = self._findings.role and is_prose(mention.file.path)
        return mention.kind != "other" and not is_only_about_code

    def of(self, page: Page[Usage | Occurrence], definitions: int, most_tokens: int) -> str:
        """Sketches grow beyond their signatures only as far as `rg` would be no shorter."""
        symbols = [] if page.offset else self._findings.symbols[:definitions]
        text = self._with_sketches(page, symbols, 0)
        spare = (self._findings.grep_size - len(text)) // CHARACTERS_PER_TOKEN
        if (
            self.has_sketches
            and symbols
            and spare > 0
            and page.offset + len(page.items) >= self.listed
        ):
            return self._with_sketches(page, symbols, min(most_tokens, spare // len(symbols)))
        return text

    def _with_sketches(
        self, page: Page[Usage | Occurrence], symbols: Sequence[Symbol], tokens: int
    ) -> str:
        files: dict[File, _FileText] = defaultdict(_FileText)
        for symbol in symbols:
            if self.has_sketches:
                files[symbol.file].sketches.append(_sketched(symbol, tokens))
            else:
                files[symbol.file].numbers["def"].append(symbol.chunk.line)
        defining = set(files)
        for item in page.items:
            if isinstance(item, Usage):
                self._add_usage(files[item.outline.file], item)
            else:
                files[item.file].numbers[item.kind].append(item.line)

        def order(file: File) -> tuple[bool, bool, bool]:
            return file not in defining, is_prose(file.path), "test" in file.tags

        lines = [] if page.offset else [self._summary()]
        lines += under_folders({file.path: str(files[file]) for file in sorted(files, key=order)})
        if symbols and (left := len(self._findings.symbols) - len(symbols)):
            lines.append(more_definitions(left))
        return "\n".join([*lines, *self._footer(page)])

    def _add_usage(self, text: _FileText, usage: Usage) -> None:
        file, is_possible = usage.outline.file, usage.certainty == "possible"
        target = self._findings.target_of(usage)
        if usage.role == LINKED:
            return text.numbers[LINKED].append(usage.line)
        quote = f": {excerpt(file.lines[usage.line - 1], usage.name)}"
        quote += f" -> {target}" if target else ""
        if self._findings.role == "call":
            quote = _caller(usage) + quote
        elif not is_possible and not target and not self._findings.role:
            # The text of a line that was traced tells little, once a few have been seen.
            is_quoted = "test" not in file.tags and len(text.quotes) < QUOTED_PER_FILE
            if usage.role in ("import", DECLARATION):
                return text.numbers["import" if usage.role == "import" else "def"].append(
                    usage.line
                )
            if not is_quoted and quote not in text.quotes:
                return text.numbers["use"].append(usage.line)
        text.quotes[quote].append(f"{usage.line}?" if is_possible else str(usage.line))

    def _summary(self) -> str:
        """An empty list never claims that nothing uses the symbol, only that nothing was found."""
        findings = self._findings
        name = next(iter(findings.names)) if len(findings.names) == 1 else findings.argument
        opening = f"{findings.no_definition} " if findings.no_definition else f"{name}: "
        asides = [f"{findings.filtered:,} more outside the filter"] if findings.filtered else []
        # A function that is passed as a value is called somewhere that we do not see.
        if any(each.chunk.kind in CALLABLE_KINDS for each in findings.symbols):
            passed = sum(each.role == "other" for each in findings.other_roles)
            if passed and findings.role == "call" and findings.usages:
                asides.append(f"refs has {count_of(passed, 'use')} as a value")
        if findings.usages:
            so_far = "" if findings.is_complete else " so far"
            return "; ".join([f"{opening}{self._counts()}{so_far}", *asides])
        if not findings.is_complete:
            return f"{opening}the search for {self._noun}s did not finish. Try grep."
        if findings.no_definition and not (findings.mentions or findings.other_roles or asides):
            return f"{opening}Try search or grep."
        if findings.other_roles:
            asides.append(f"it has {count_of(len(findings.other_roles), 'other use')}: see refs")
        elif findings.unrelated and findings.role:
            asides.append(
                f"the name means something else on {count_of(findings.unrelated, 'line')}"
            )
        what = self._noun if findings.role in (None, "call") else f"{findings.role} use"
        return "; ".join([f"{opening}no {what} traced", *asides])

    def _counts(self) -> str:
        possible = len(self._findings.usages) - self._resolved - self._linked
        if possible and not self._resolved:
            parts = [f"{count_of(possible, f'possible {self._noun}')} (?)"]
        else:
            parts = [count_of(self._resolved, self._noun)]
            parts += [f"{possible:,} possible (?)"] if possible else []
        if self._linked:
            parts.append(f"{self._linked:,} linked (namesakes that wrap it, or that it wraps)")
        return ", ".join(parts)

    def _footer(self, page: Page[Usage | Occurrence]) -> list[str]:
        """What follows the page, by kind, and the offset at which it starts."""
        start = page.next_offset
        if start is None:
            return page.footer("line")
        usages = len(self._findings.usages)
        left = Counter(each.kind for each in self._findings.mentions[max(0, start - usages) :])
        parts = [count_of(usages - start, f"more {self._noun}")] if start < usages else []
        parts += [f"{left[kind]:,} {_MENTION_LABELS[kind]}" for kind in MENTION_KINDS if left[kind]]
        return [f"[{', '.join(parts)}: offset {start}]"]


def _sketched(symbol: Symbol, spare_tokens: int) -> str:
    chunk = symbol.chunk
    tokens = min(count_tokens(chunk.signature), LONGEST_SIGNATURE) + spare_tokens
    text = sketch_of(symbol, tokens)
    name = "" if chunk.qualified == chunk.name and chunk.name in text else f" {chunk.qualified}"
    return f"{symbol.lines}{name}\n{text}"


def _caller(usage: Usage) -> str:
    """The definition around a call, without an owner that the file's name already gives."""
    name = usage.within_name
    return name and " " + name.removeprefix(f"{title_path(usage.outline.path)[-1]}.")


def _listed(lines: Sequence[int]) -> str:
    return ",".join(map(str, sorted(set(lines))))
