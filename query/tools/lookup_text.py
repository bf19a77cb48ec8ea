"""The text of `lookup`, `refs` and `callers`: each file once, and numbers where they will do.

Cart.add: 3 usages, 1 possible (?)
shop/cart.py def 12; comment 9
shop/till.py import 2
14,30: cart.add(item)
41?: basket.add(item)
tests/test_cart.py use 8,15
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import takewhile
from typing import NamedTuple

from ...indexer.base.tokens import CHARACTERS_PER_TOKEN, count_tokens
from ...indexer.base.wording import count_of, show_path
from ...indexer.display.injection import what_it_binds
from ...indexer.languages import CALLABLE_KINDS
from ...indexer.source.roles import is_prose, title_path
from ..index.snapshot import File, Symbol
from ..render.folders import under_folders
from ..render.sketches import sketch_of
from ..resolver.mentions import MENTION_KINDS, Occurrence
from ..resolver.outline import grouped
from ..resolver.related import DECLARATION, LINKED
from ..resolver.usages import Usage
from .base import Page
from .listing import excerpt, more_definitions

TOKENS_PER_MENTION = 50  # of the budget, for each mention that is listed and not just counted
# How many of a file's resolved usages are quoted; the rest are line numbers. The first of these is
# taken with which the answer is no larger than that of `rg`.
QUOTED_PER_FILE = (4, 2, 1, 0)
LONGEST_SIGNATURE = 40  # tokens, where there is no room for a sketch
LONGEST_IN_FOOTER = 80  # characters of a path
_MENTION_LABELS = {
    "string": "in strings",
    "text": "in unparsed text",
    "comment": "in comments",
    "translation": "in translations",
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
    filtered_usages: int = 0  # that `path` and `no_tests` left out
    filtered_mentions: int = 0
    grep_size: int = 0  # the characters that `rg` would print for the same job
    is_overridden: bool = False  # so some of the unrelated lines may call an override
    is_file: bool = False  # the argument is a path, so a mention may well be a use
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


class _Entry(NamedTuple):
    """The parts from which a usage's text is made."""

    file: File
    line: int
    label: str  # for its line number, if it is never quoted
    is_possible: bool
    caller: str  # with a blank before it
    source: str
    target: str  # which of several definitions it means


@dataclass
class _FileText:
    """What is said of one file: line numbers by label and target, and lines that are quoted."""

    sketches: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    numbers: dict[tuple[str, str], list[int]] = field(default_factory=lambda: defaultdict(list))
    quotes: dict[tuple[str, str], list[str]] = field(default_factory=lambda: defaultdict(list))

    def __str__(self) -> str:
        """It follows the file's name."""
        sketches = [f"{', '.join(places)}\n{text}" for text, places in self.sketches.items()]
        numbers = "; ".join(
            f"{label} {_listed(lines)}{_arrow(target)}"
            for (label, target), lines in self.numbers.items()
        )
        quotes = self._quoted()
        if sketches or (len(quotes) == 1 and not numbers):
            return ":" + "\n".join(filter(None, [*sketches, numbers, *quotes]))
        return "\n".join([f" {numbers}".rstrip(), *quotes])

    def _quoted(self) -> list[str]:
        """A target that several lines share is their heading. Such groups come last."""
        alone, together = [], []
        for target, keys in grouped(self.quotes, lambda key: key[1]).items():
            lines = [",".join(self.quotes[key]) + key[0] for key in keys]
            if target and len(lines) > 1:
                together += [f"-> {target}:", *lines]
            else:
                alone += [line + _arrow(target) for line in lines]
        return alone + together


class LookupText:
    def __init__(self, findings: Findings, budget: int, has_sketches: bool) -> None:
        self._findings = findings
        self.has_sketches = has_sketches
        self._noun = "call" if findings.role == "call" else "usage"
        self._linked = sum(each.role == LINKED for each in findings.usages)
        self._resolved = sum(each.certainty == "resolved" for each in findings.usages)
        self._entry_of = cache(self._entry)  # a page is laid out many times over
        # How many of the usages and mentions are worth listing unasked. Were it none, the footer
        # would send the reader to offset 0, and so back to the same page.
        worthwhile = list(takewhile(self._is_worth_listing, findings.mentions))
        listed = len(findings.usages) + min(len(worthwhile), budget // TOKENS_PER_MENTION)
        self.listed = max(1, listed)

    def _is_worth_listing(self, mention: Occurrence) -> bool:
        is_only_about_code = self._findings.role and is_prose(mention.file.path)
        return mention.kind not in ("translation", "other") and not is_only_about_code

    def of(self, page: Page[Usage | Occurrence], definitions: int, most_tokens: int) -> str:
        """Lines are quoted, and then sketches grow, as far as `rg` would be no shorter."""
        symbols = [] if page.offset else self._findings.symbols[:definitions]
        room = self._findings.grep_size - sum(len(line) + 1 for line in self.footer(page))
        text = self._laid_out(page, symbols, QUOTED_PER_FILE[0])
        spare = (room - len(text)) // CHARACTERS_PER_TOKEN
        is_last = page.offset + len(page.items) >= self.listed
        if self.has_sketches and symbols and spare > 0 and is_last:
            tokens = min(most_tokens, (spare - 1) // len(symbols))
            return self._laid_out(page, symbols, QUOTED_PER_FILE[0], tokens)
        for quoted in [0] if self._findings.role else QUOTED_PER_FILE[1:]:
            if len(text) > room:
                text = self._laid_out(page, symbols, quoted)
        if len(text) > room and self.has_sketches and symbols:  # the sketches have the name too
            shorter = self._laid_out(page, symbols, 0, has_title=False)
            return shorter if len(shorter) <= room else text
        return text

    def _laid_out(
        self,
        page: Page[Usage | Occurrence],
        symbols: Sequence[Symbol],
        quoted: int,
        sketch_tokens: int = 0,
        has_title: bool = True,
    ) -> str:
        files: dict[File, _FileText] = defaultdict(_FileText)
        for symbol in symbols:
            if self.has_sketches:
                self._add_sketch(files[symbol.file], symbol, sketch_tokens, has_title)
            else:
                files[symbol.file].numbers["def", ""].append(symbol.chunk.line)
        defining = set(files)
        for item in page.items:
            if isinstance(item, Usage):
                entry = self._entry_of(item)
                self._add_usage(files[entry.file], entry, quoted)
            else:
                files[item.file].numbers[item.kind, ""].append(item.line)

        def order(file: File) -> tuple[bool, bool, bool]:
            return file not in defining, is_prose(file.path), "test" in file.tags

        lines = [] if page.offset else [self._summary(has_title)]
        lines += under_folders({file.path: str(files[file]) for file in sorted(files, key=order)})
        if symbols and (left := len(self._findings.symbols) - len(symbols)):
            lines.append(more_definitions(left))
        return "\n".join(lines)

    def _add_sketch(
        self, text: _FileText, symbol: Symbol, spare_tokens: int, has_title: bool
    ) -> None:
        """Its heading has only what the sketch, the summary and the file's name do not say."""
        chunk = symbol.chunk
        tokens = min(count_tokens(chunk.signature), LONGEST_SIGNATURE) + spare_tokens
        sketch, owner = sketch_of(symbol, tokens), chunk.qualified.removesuffix(f".{chunk.name}")
        is_owner_known = has_title or owner == title_path(symbol.file.path)[-1]
        if chunk.name not in sketch:
            name = f" {chunk.qualified}"
        elif chunk.name == chunk.qualified or (is_owner_known and len(self._findings.names) == 1):
            name = ""
        else:
            name = f" in {owner}"
        text.sketches[sketch].append(symbol.lines + name)

    def _entry(self, usage: Usage) -> _Entry:
        findings, file = self._findings, usage.outline.file
        is_possible = usage.certainty == "possible"
        label = LINKED if usage.role == LINKED else ""
        if not is_possible and not findings.role:
            label = {"import": "import", DECLARATION: "def"}.get(usage.role, "")
        caller = _caller(usage) if findings.role == "call" else ""
        source = excerpt(file.lines[usage.line - 1], usage.name)
        target = "" if label == LINKED else findings.target_of(usage)
        path, _, line = target.rpartition(":")
        if path == show_path(file.path):
            target = f"line {line}"
        if usage.role == "type" and usage.within and (binds := what_it_binds(usage.within.chunk)):
            label = label if is_possible else f"{usage.within_name} {binds} at"
        return _Entry(file, usage.line, label, is_possible, caller, source, target)

    def _add_usage(self, text: _FileText, entry: _Entry, quoted: int) -> None:
        """The source of a line that was traced tells little, once a few have been seen."""
        key, is_test = (f"{entry.caller}: {entry.source}", entry.target), "test" in entry.file.tags
        if self._findings.role:  # these lines were asked for, so only those in tests give way
            is_quoted = not is_test or quoted == QUOTED_PER_FILE[0]
        else:
            is_quoted = key in text.quotes or (not is_test and len(text.quotes) < quoted)
        if entry.label:
            text.numbers[entry.label, entry.target].append(entry.line)
        elif entry.is_possible:
            text.quotes[key].append(f"{entry.line}?")
        elif is_quoted:
            text.quotes[key].append(str(entry.line))
        elif entry.caller:
            text.quotes[entry.caller, entry.target].append(str(entry.line))
        else:
            text.numbers["use", entry.target].append(entry.line)

    def _summary(self, has_title: bool) -> str:
        """An empty list never claims that nothing uses the symbol, only that nothing was found."""
        findings = self._findings
        name = next(iter(findings.names)) if len(findings.names) == 1 else findings.argument
        title = f"{name}: " if has_title else ""
        opening = f"{findings.no_definition} " if findings.no_definition else title
        filtered = findings.filtered_usages + findings.filtered_mentions
        asides = [f"{filtered:,} more outside the filter"] if filtered else []
        # A function that is passed as a value is called somewhere that we do not see.
        if any(each.chunk.kind in CALLABLE_KINDS for each in findings.symbols):
            passed = sum(each.role == "other" for each in findings.other_roles)
            if passed and findings.role == "call" and findings.usages:
                asides.append(f"refs has {count_of(passed, 'use')} as a value")
            is_abstract = all("declaration" in each.chunk.tags for each in findings.symbols)
            if is_abstract and findings.role == "call" and findings.unrelated:
                asides.append("refs adds any calls of its implementations")
            elif findings.is_overridden:
                asides.append("refs adds any calls of its overrides")
        if findings.usages:
            so_far = "" if findings.is_complete else " so far"
            return "; ".join([f"{opening}{self._counts()}{so_far}", *asides])
        if not findings.is_complete:
            return f"{opening}the search for {self._noun}s did not finish. Try grep."
        if findings.no_definition and not (findings.mentions or findings.other_roles or asides):
            return f"{opening}{'None found. ' * findings.is_file}Try search or grep."
        if findings.is_file and not findings.role:
            return " ".join([findings.no_definition, *asides])
        if findings.other_roles:
            asides.append(f"it has {count_of(len(findings.other_roles), 'other use')}: see refs")
        elif findings.unrelated and findings.role:
            asides.append(
                f"the name means something else on {count_of(findings.unrelated, 'line')}"
            )
        what = self._noun if findings.role in (None, "call") else f"{findings.role} use"
        none = "No" if findings.no_definition else "no"
        return "; ".join([f"{opening}{none} {what} traced", *asides])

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

    def footer(self, page: Page[Usage | Occurrence]) -> list[str]:
        """What follows the page, by kind, and the offset at which it starts."""
        start = page.next_offset
        if start is None:
            return page.footer("line")
        usages = len(self._findings.usages)
        left = grouped(self._findings.mentions[max(0, start - usages) :], lambda each: each.kind)
        parts = [count_of(usages - start, f"more {self._noun}")] if start < usages else []
        parts += [_counted(left[kind]) for kind in MENTION_KINDS if kind in left]
        return [f"[{', '.join(parts)}: offset {start}]"]


def _counted(mentions: Sequence[Occurrence]) -> str:
    """Unparsed text may hide a use, and its file tells whether it is worth another page."""
    kind, path = mentions[0].kind, show_path(mentions[0].file.path)
    count = f"{len(mentions):,} {_MENTION_LABELS[kind]}"
    if kind != "text" or len(path) > LONGEST_IN_FOOTER:
        return count
    others = len({each.file for each in mentions}) - 1
    return f"{count} ({path} and {count_of(others, 'other')})" if others else f"{count} ({path})"


def _arrow(target: str) -> str:
    return target and f" -> {target}"


def _caller(usage: Usage) -> str:
    """The definition around a call, without an owner that the file's name already gives."""
    name = usage.within_name
    return name and " " + name.removeprefix(f"{title_path(usage.outline.path)[-1]}.")


def _listed(lines: Sequence[int]) -> str:
    return ",".join(map(str, sorted(set(lines))))
