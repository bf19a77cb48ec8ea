"""Where a symbol is defined, and where it is used."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import ClassVar, Literal, NotRequired, TypedDict

from ...indexer.base.tokens import count_tokens
from ...indexer.base.wording import count_of, show_path
from ...indexer.display.sketch import sketch
from ...indexer.languages import CALLABLE_KINDS, is_code
from ..arguments.symbols import without_constructors
from ..index.snapshot import Symbol
from ..resolver.resolver import Resolver
from ..resolver.usages import Certainty, Usage, Usages, usages_of, usages_of_name
from .base import Call, Draft, Page, PagedRequest, PageFields
from .listing import by_file, excerpt, more_definitions
from .source import Described, describe
from .subject import Subject, find_subject, no_definition

Role = Literal["call", "import", "inherit", "type", "other"]

MAX_SKETCHES = 3  # any more definitions get their signatures only
MIN_SKETCH = 30  # tokens
MAX_HEADINGS = 5  # definitions named above a list of usages alone


class Definition(Described):
    sketch: str


class UsageFields(TypedDict):
    path: str
    line: int
    text: str
    within: str
    role: str
    certainty: Certainty
    target: NotRequired[str]  # which definition, if the symbol has several


class LookupData(PageFields):
    symbol: str
    definitions: list[Definition]
    totalDefinitions: int
    usages: list[UsageFields]
    otherUses: int  # lines with the name in another role, or with another meaning


Found = LookupData  # an older public name
_Shown = list[tuple[Symbol, Definition]]


@dataclass(frozen=True, kw_only=True)
class Lookup(PagedRequest[LookupData]):
    """A symbol's definitions and usages, each resolved or possible. role=call lists its callers."""

    tool = "lookup"
    describes: ClassVar[bool] = True  # False keeps the text to the usages

    symbol: str
    include_usages: bool = True
    role: Role | None = None

    def run(self, call: Call) -> Draft[LookupData]:
        resolver = Resolver(call.snapshot)
        subject = find_subject(call, resolver, self.symbol)
        if not self.include_usages:
            report = _LookupReport(self, call, subject, Usages([], 0), is_complete=True)
            with call.wrapping_up():
                return call.page(report.symbols, self.offset, report.definitions_only)
        if any(is_code(each.file.language) for each in subject.symbols):
            usages = usages_of(resolver, subject.symbols)
        else:
            usages = usages_of_name(resolver, subject.name, subject.field)
        with call.wrapping_up() as is_complete:
            return _LookupReport(self, call, subject, usages, is_complete).fitted()


@dataclass(frozen=True, kw_only=True)
class Refs(Lookup):
    describes = False


class _LookupReport:
    def __init__(
        self, request: Lookup, call: Call, subject: Subject, usages: Usages, is_complete: bool
    ) -> None:
        self.is_complete = is_complete
        self.request = request
        self.call = call
        self.symbols = without_constructors(subject.symbols)
        self.field = None if subject.symbols else subject.field
        self.usages = [each for each in usages.found if request.role in (None, each.role)]
        self.other_roles = len(usages.found) - len(self.usages)
        # A function that is passed as a value is called somewhere that we do not see.
        is_function = any(each.chunk.kind in CALLABLE_KINDS for each in self.symbols)
        passed = usages.found if request.role == "call" and is_function else ()
        self._as_value = sum(u.role == "other" and u.certainty == "resolved" for u in passed)
        self.unrelated = usages.unrelated
        self.describes = request.describes and (request.role is None or not request.include_usages)
        self._resolved = sum(each.certainty == "resolved" for each in self.usages)
        self._paths: dict[str, set[str]] = defaultdict(set)  # the files that define each name
        for each in self.symbols:
            if "declaration" not in each.chunk.tags:
                self._paths[each.chunk.qualified].add(each.file.path)
        self.noun = "call" if request.role == "call" else "usage"
        self.is_abridged = False
        self.used = 0  # the tokens that the definitions take

    def fitted(self) -> Draft[LookupData]:
        """Definitions get half of the budget, and what the usages leave of the other half."""
        call, draft = self.call, self._page(self.call.budget // 2)
        if not self.is_abridged or draft.data["truncated"]:
            return draft
        fuller = self._page(self.used + call.budget - count_tokens(call.render(draft)) - 2)
        return fuller if call.fits(fuller) and not fuller.data["truncated"] else draft

    def _page(self, room: int) -> Draft[LookupData]:
        shown = self._definitions(room)
        return self.call.page(self.usages, self.request.offset, partial(self._draft, shown))

    def definitions_only(self, page: Page[Symbol]) -> Draft[LookupData]:
        room = self.call.budget // 2
        shown = [(each, self._fields(each, room)) for each in page.items]
        lines = [self._describe(*each) for each in shown] + page.footer("definition")
        text = "\n".join(lines) or no_definition(self.call, self.request.symbol)
        return self._finish(shown, [], page, text)

    def _definitions(self, room: int) -> _Shown:
        """As many as fit the room, and at least one."""
        shown: _Shown = []
        self.used = 0
        is_json = self.call.format == "json"
        most = len(self.symbols) if self.describes or is_json else MAX_HEADINGS
        for symbol in self.symbols[:most]:
            left = room - self.used - count_tokens(symbol.id) * (6 if is_json else 1)
            fields = self._fields(symbol, left if len(shown) < MAX_SKETCHES else 0)
            cost = count_tokens(repr(fields) if is_json else self._describe(symbol, fields)) + 1
            if shown and self.used + cost > room:
                break
            self.used += cost
            shown.append((symbol, fields))
        self.is_abridged = len(shown) < len(self.symbols[:most])
        return shown

    def _fields(self, symbol: Symbol, room: int) -> Definition:
        file, chunk = symbol.file, symbol.chunk
        least = min(count_tokens(chunk.signature), MIN_SKETCH)
        limit = max(least, min(room, self.call.settings.sketch_max_tokens))
        text = sketch(file.chunks, symbol.index, file.language, limit).text
        return {**describe(symbol), "sketch": text}

    def _describe(self, symbol: Symbol, fields: Definition) -> str:
        path = show_path(fields["path"])
        if not self.describes:
            return f"{fields['symbol']} {path}:{symbol.chunk.line}"
        return f"{path}:{fields['lines']} {fields['kind']} {fields['symbol']}\n{fields['sketch']}"

    def _draft(self, shown: _Shown, page: Page[Usage]) -> Draft[LookupData]:
        usages, lines = [self._usage(each) for each in page.items], []
        if not page.offset:
            lines += [self._describe(*each) for each in shown]
            if left := len(self.symbols) - len(shown):
                lines.append(more_definitions(left))
            lines.append(self._summary())
        lines += [*by_file(self._rows(usages)), *page.footer(self.noun)]
        return self._finish(shown, usages, page, "\n".join(lines))

    def _finish(
        self, shown: _Shown, usages: list[UsageFields], page: Page, text: str
    ) -> Draft[LookupData]:
        data: LookupData = {
            "symbol": self.request.symbol,
            "definitions": [fields for _, fields in shown],
            "totalDefinitions": len(self.symbols),
            "usages": usages,
            "otherUses": self.other_roles + self.unrelated,
            **page.fields(),
        }
        described = [symbol for symbol, _ in shown] if self.describes else []
        spans = [(each.file.path, each.chunk.first, each.chunk.last) for each in described]
        spans += map(_span, page.items if usages else ())
        found = bool(self.usages or described) or not self.is_complete
        return Draft(data, text, found, spans=spans)

    def _usage(self, usage: Usage) -> UsageFields:
        fields: UsageFields = {
            "path": usage.outline.path,
            "line": usage.line,
            "text": excerpt(usage.outline.file.lines[usage.line - 1], usage.name),
            "within": usage.outline.name_at(usage.line),
            "role": usage.role,
            "certainty": usage.certainty,
        }
        if usage.target and (paths := self._paths.get(usage.target.chunk.qualified)):
            if len(paths) > 1:
                fields["target"] = f"{show_path(usage.target.file.path)}:{usage.target.chunk.line}"
            elif len(self._paths) > 1:
                fields["target"] = usage.target.chunk.qualified
        return fields

    def _rows(self, usages: Sequence[UsageFields]) -> Iterator[tuple[str, str, str]]:
        """A further line of the same definition is indented under the first."""
        is_announced = not self.request.offset and self._resolved == 0
        previous = None
        for usage in usages:
            heading = "possible" if usage["certainty"] == "possible" and not is_announced else ""
            place = heading, usage["path"], usage["within"]
            label = f"{usage['line']} {usage['within']}".rstrip()
            if place == previous and usage["within"]:
                label = f"  {usage['line']}"
            target = f"  -> {usage['target']}" if "target" in usage else ""
            yield heading, usage["path"], f"{label}: {usage['text']}{target}"
            previous = place

    def _summary(self) -> str:
        """An empty list never claims that nothing uses the symbol, only that nothing was found."""
        if self.field:
            place = f"{show_path(self.field.outline.path)}:{self.field.binding.line}"
            opening = f"Field of {self.field.binding.owner}, {place}. "
        else:
            opening = "" if self.symbols else f"{no_definition(self.call, self.request.symbol)} "
        if self.usages:
            passed = f" (refs has {count_of(self._as_value, 'use')} as a value)"
            so_far = "" if self.is_complete else " so far"
            return f"{opening}{self._count()}{so_far}{passed if self._as_value else ''}:"
        if not self.is_complete:
            return f"{opening}The search for {self.noun}s did not finish. Try grep."
        if self.other_roles:
            rest = f"It has {count_of(self.other_roles, 'other use')}: see refs."
        elif self.unrelated:
            rest = f"The name means something else on {count_of(self.unrelated, 'line')}."
        elif opening:
            return f"{opening}Try search or grep."
        else:
            rest = "grep also sees strings."
        role = self.request.role
        what = self.noun if role in (None, "call") else f"{role} use"
        return f"{opening}No {what} traced to it. {rest}"

    def _count(self) -> str:
        possible = len(self.usages) - self._resolved
        if not self._resolved:
            return count_of(possible, f"possible {self.noun}")
        resolved = count_of(self._resolved, f"resolved {self.noun}")
        return f"{resolved}, {possible:,} possible" if possible else resolved


def _span(usage: Usage) -> tuple[str, int, int]:
    """What a usage stands for: the function around it, or else its own line."""
    if usage.within and (chunk := usage.within.chunk).kind in CALLABLE_KINDS:
        return usage.outline.path, chunk.first, chunk.last
    return usage.outline.path, usage.line, usage.line
