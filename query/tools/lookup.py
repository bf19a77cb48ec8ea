"""Where a symbol is defined, used and mentioned."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from math import ceil
from typing import ClassVar, Literal, NotRequired, TypedDict

from ...indexer.base.tokens import CHARACTERS_PER_TOKEN, count_tokens
from ...indexer.base.wording import count_of, show_path
from ...indexer.languages import is_navigable
from ..arguments.globs import files_matching
from ..arguments.paths import files_ending
from ..arguments.symbols import without_constructors
from ..browse.unsearched import unsearched_notice
from ..deadline import unfinished, until_deadline
from ..index.snapshot import File, Symbol
from ..render.sketches import sketch_of
from ..resolver.file_uses import imports_of, module_name, spellings
from ..resolver.mentions import MentionKind, Occurrence, grep_size, mentions, occurrences
from ..resolver.related import is_overridden, usages_to_rename
from ..resolver.resolver import Resolver
from ..resolver.usages import Certainty, Usage, Usages, usages_of, usages_of_name
from ..structure.resource_text import notes_on_tests
from ..structure.resources import is_resource
from .base import Call, Draft, Page, PagedRequest, PageFields
from .listing import excerpt
from .lookup_text import Findings, LookupText
from .source import Described, describe
from .subject import Subject, find_subject, no_definition

Role = Literal["call", "import", "inherit", "type", "other"]

MAX_SKETCHES = 3  # any more definitions get their signatures only
MIN_SKETCH = 30  # tokens
_JSON_COPIES_OF_ID = 6  # about what a definition's other fields cost, in lengths of its id


class Definition(Described):
    sketch: str


class UsageFields(TypedDict):
    path: str
    line: int
    text: str
    within: str
    role: str
    certainty: Certainty
    target: NotRequired[str]  # which definition, if there are several


class MentionFields(TypedDict):
    path: str
    line: int
    kind: MentionKind


class LookupData(PageFields):
    symbol: str
    definitions: list[Definition]
    totalDefinitions: int
    usages: list[UsageFields]
    totalUsages: int
    mentions: list[MentionFields]
    otherUses: int  # lines with the name in another role, or with another meaning


Found = LookupData  # an older public name


@dataclass(frozen=True, kw_only=True)
class Lookup(PagedRequest[LookupData]):
    """Every line with a name: definitions, overrides, usages (resolved or possible), strings,
    comments. Enough for a rename; no grep needed. role=call lists callers."""

    tool = "lookup"
    describes: ClassVar[bool] = True  # False leaves the definitions' sketches out of the text

    symbol: str
    include_usages: bool = True
    role: Role | None = None
    path: str | None = None
    no_tests: bool = False

    def run(self, call: Call) -> Draft[LookupData]:
        resolver = Resolver(call.snapshot)
        subject = find_subject(call, resolver, self.symbol)
        is_wanted = self._filter(call, resolver)
        symbols = without_constructors(subject.symbols)
        # Usages in one folder are of little use without a definition that lies in another.
        shown = [each for each in symbols if is_wanted(each.file, each.chunk.line)] or symbols
        findings = Findings(self.symbol, self.role, shown, is_file=bool(subject.path))
        if not symbols:
            findings.no_definition = no_definition(call, self.symbol)
        if self.include_usages:
            self._find_lines(resolver, subject, findings, is_wanted)
            if subject.path:
                findings.no_definition = _about_file(call, resolver, subject.path, findings)
            is_used = findings.usages or findings.other_roles or findings.filtered_usages
            is_unused = bool(symbols) and not is_used
            call.notes += unsearched_notice(call.snapshot, call.rev, subject.name, is_unused)
            if not (self.no_tests or self.role or self.offset):
                call.notes += until_deadline("tests", notes_on_tests(call.snapshot, symbols))
        with call.wrapping_up() as findings.is_complete:
            if self.include_usages:
                return self._fitted(call, findings)
            build = partial(_definitions, call, findings)
            draft = call.page(shown, self.offset, partial(build, call.budget // 2))
            return draft if call.fits(draft) else call.page(shown, self.offset, partial(build, 0))

    def _filter(self, call: Call, resolver: Resolver) -> Callable[[File, int], bool]:
        inside = self.path and set(files_matching(call.snapshot, self.path, call.rev))

        def is_test(file: File, line: int) -> bool:
            within = resolver.outline(file).within(line)
            return "test" in file.tags or (within is not None and "test" in within.chunk.tags)

        return lambda file, line: (
            (not self.path or file.number in (inside or ()))
            and not (self.no_tests and is_test(file, line))
        )

    def _find_lines(
        self,
        resolver: Resolver,
        subject: Subject,
        findings: Findings,
        is_wanted: Callable[[File, int], bool],
    ) -> None:
        symbols = subject.symbols
        if subject.path:
            file = resolver.snapshot.file(subject.path)
            imports = imports_of(resolver, file) if file else ()
            usages = Usages(until_deadline("imports", iter(imports)), 0)
        elif not any(is_navigable(each.file.language) or is_resource(each) for each in symbols):
            usages = usages_of_name(resolver, subject.name)
        elif self.role == "call":  # a call of an override is no call of what it overrides
            usages = usages_of(resolver, symbols)
        else:
            usages = usages_to_rename(resolver, symbols)
        names = dict.fromkeys(each.chunk.name for each in symbols) or [subject.name]
        search = spellings if subject.path else occurrences
        sought = [subject.path] if subject.path else names
        found = (each for name in sought for each in search(resolver.snapshot, name))
        lines = list({each[:2]: each for each in until_deadline("mentions", found)}.values())
        explained = {(each.outline.path, each.line) for each in usages.found}
        explained |= {(each.file.path, each.chunk.line) for each in symbols}
        left = mentions(lines, explained)
        if self.role:  # a string or a template may hide a call, but a comment cannot
            left = [each for each in left if each.kind in ("string", "text")]

        in_role = [each for each in usages.found if self.role in (None, each.role)]
        findings.usages = [each for each in in_role if is_wanted(each.outline.file, each.line)]
        findings.mentions = [each for each in left if is_wanted(each.file, each.line)]
        findings.other_roles = [each for each in usages.found if self.role not in (None, each.role)]
        findings.unrelated = usages.unrelated
        if self.role == "call" and usages.unrelated:
            findings.is_overridden = any(is_overridden(resolver, each) for each in symbols)
        findings.filtered_usages = len(in_role) - len(findings.usages)
        findings.filtered_mentions = sum(
            each.kind != "other" for each in {*left} - {*findings.mentions}
        )
        if self.role == "call":  # one would search for `name(`
            called = tuple(f"{name}(" for name in names)
            lines = [each for each in lines if any(start in each.text for start in called)]
        findings.grep_size = grep_size([each for each in lines if is_wanted(each.file, each.line)])

    def _fitted(self, call: Call, findings: Findings) -> Draft[LookupData]:
        """Definitions get half of the budget, and what the other lines leave of the other half."""
        text = LookupText(findings, call.budget, self.describes and self.role is None)
        items = [*findings.usages, *findings.mentions]
        fields_of = cache(partial(_usage, findings))  # a page is built many times over
        cost = partial(_cost, call, text.has_sketches)
        # Text gives the last of the mentions as a count, unless the offset asks for them.
        is_summed_up = call.format == "text" and self.offset < text.listed
        limit = text.listed - self.offset if is_summed_up else None

        def page_with(room: int) -> Draft[LookupData]:
            definitions = _within(call, findings.symbols, room, cost)

            def build(page: Page[Usage | Occurrence]) -> Draft[LookupData]:
                content = text.of(page, len(definitions), call.settings.sketch_max_tokens)
                footer = text.footer(page)
                if len(page.items) == limit:
                    page = Page(items[page.offset :], page.offset, page.total)
                data = _data(findings, definitions, page)
                for item in page.items:
                    if isinstance(item, Usage):
                        data["usages"].append(fields_of(item))
                    else:
                        data["mentions"].append(_mention(item))
                places = [*data["definitions"], *data["usages"]]
                is_found = bool(findings.usages or (text.has_sketches and findings.symbols))
                is_found |= findings.is_file and bool(findings.mentions) and not self.role
                return Draft(
                    data,
                    content,
                    is_found or not findings.is_complete,
                    footer=footer,
                    paths=[each["path"] for each in places],
                    baseline=_baseline(findings, page),
                )

            return call.page(items, self.offset, build, limit)

        draft = page_with(call.budget // 2)
        if not call.fits(draft):
            return page_with(0)
        if draft.data["truncated"] or len(draft.data["definitions"]) == len(findings.symbols):
            return draft
        spare = call.budget - count_tokens(call.render(draft))
        fuller = page_with(sum(map(cost, draft.data["definitions"])) + spare - 2)
        return fuller if call.fits(fuller) and not fuller.data["truncated"] else draft


@dataclass(frozen=True, kw_only=True)
class Refs(Lookup):
    describes = False


def _about_file(call: Call, resolver: Resolver, path: str, findings: Findings) -> str:
    file, shown = call.snapshot.file(path), show_path(path)
    if file is None and (count := len(files_ending(call.snapshot, path))):
        return f"{count:,} files end in {shown} (find lists them), so only that name was sought."
    if file is None:
        return f"{shown} is not in the index, so only its name was sought."
    if findings.role not in (None, "import"):
        return f"{shown} is a file: give path:name for the uses of its code."
    sentences = [f"{shown}: the imports and other lines that name it."]
    if is_navigable(file.language) and any(each.name for each in file.chunks):
        if resolver.outline(file).rules.packages:
            sentences.append("Its code can be used without naming the file.")
        sentences.append("For all uses of its code, give path:name.")
    # No rule knows every way to name a module, so the lines that were passed over are counted.
    title = module_name(path)
    listed = {(each.outline.file, each.line) for each in findings.usages}
    listed.update(each[:2] for each in findings.mentions)
    holding = [] if unfinished() else occurrences(call.snapshot, title)
    if count := sum(each.file is not file and each[:2] not in listed for each in holding):
        sentences.append(f"`grep -w` finds {title} on {count_of(count, 'more line')}.")
    return " ".join(sentences)


def _baseline(findings: Findings, page: Page[Usage | Occurrence]) -> int:
    """What `rg -nw` would print, shared out among the pages."""
    share = len(page.items) / page.total if page.total else 1
    return ceil(findings.grep_size * share / CHARACTERS_PER_TOKEN)


def _definitions(
    call: Call, findings: Findings, room: int, page: Page[Symbol]
) -> Draft[LookupData]:
    shown = [_definition(call, each, room) for each in page.items]
    text = "\n".join(map(_described, shown)) or findings.no_definition
    data, paths = _data(findings, shown, page), [each["path"] for each in shown]
    return Draft(data, text, bool(shown), footer=page.footer("definition"), paths=paths)


def _within(
    call: Call, symbols: Sequence[Symbol], room: int, cost: Callable[[Definition], int]
) -> list[Definition]:
    """As many definitions as fit in `room` tokens, and at least one."""
    shown: list[Definition] = []
    for symbol in symbols:
        copies = _JSON_COPIES_OF_ID if call.format == "json" else 1
        left = room - count_tokens(symbol.id) * copies
        definition = _definition(call, symbol, left if len(shown) < MAX_SKETCHES else 0)
        room -= cost(definition)
        if shown and room < 0:
            break
        shown.append(definition)
    return shown


def _cost(call: Call, has_sketches: bool, definition: Definition) -> int:
    if call.format == "json":
        return count_tokens(repr(definition)) + 1
    place = f"{definition['path']} def {definition['lines']}"
    return count_tokens(_described(definition) if has_sketches else place) + 1


def _definition(call: Call, symbol: Symbol, room: int) -> Definition:
    least = min(count_tokens(symbol.chunk.signature), MIN_SKETCH)
    limit = max(least, min(room, call.settings.sketch_max_tokens))
    return {**describe(symbol), "sketch": sketch_of(symbol, limit)}


def _described(each: Definition) -> str:
    place = f"{show_path(each['path'])}:{each['lines']}"
    return f"{place} {each['kind']} {each['symbol']}\n{each['sketch']}"


def _data(findings: Findings, definitions: list[Definition], page: Page) -> LookupData:
    """As yet without the page's usages and mentions."""
    return {
        "symbol": findings.argument,
        "definitions": definitions,
        "totalDefinitions": len(findings.symbols),
        "usages": [],
        "totalUsages": len(findings.usages),
        "mentions": [],
        "otherUses": len(findings.other_roles) + findings.unrelated,
        **page.fields(),
    }


def _mention(mention: Occurrence) -> MentionFields:
    return {"path": mention.file.path, "line": mention.line, "kind": mention.kind}


def _usage(findings: Findings, usage: Usage) -> UsageFields:
    fields: UsageFields = {
        "path": usage.outline.path,
        "line": usage.line,
        "text": excerpt(usage.outline.file.lines[usage.line - 1], usage.name),
        "within": usage.within_name,
        "role": usage.role,
        "certainty": usage.certainty,
    }
    if target := findings.target_of(usage) or findings.relative_of(usage):
        fields["target"] = target
    return fields
