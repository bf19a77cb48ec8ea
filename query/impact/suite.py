"""Which files a test runner collects, and which of them run a line of test code."""

import re

from ...indexer.extract.model import BLOCK, DEFINITION
from ...indexer.languages import CALLABLE_KINDS, SPECS, is_code
from ..index.snapshot import File, Symbol
from ..resolver.resolver import Resolver
from ..resolver.rules import INTERFACE_KINDS, TYPE_KINDS
from ..resolver.usages import subtypes

_INPUT_FOLDER = re.compile(r"(?:^|/)(?:testdata|__fixtures__|__mocks__|__snapshots__|fixtures)/")
_ABSTRACT = re.compile(r"^[^(:]*\babstract\s")


def is_test_code(file: File, symbol: Symbol | None = None) -> bool:
    """Tests, and all that serves them. They may stand in the file that they test."""
    chunks = [symbol.chunk] if symbol else []
    chunks += [file.chunks[each.parent] for each in chunks if each.parent >= 0]  # of a field
    return "test" in file.tags or any("test" in each.tags for each in chunks)


def is_abstract(symbol: Symbol) -> bool:
    return symbol.chunk.kind in INTERFACE_KINDS or bool(_ABSTRACT.match(symbol.chunk.signature))


class Suite:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._cases: dict[File, set[Symbol]] = {}
        self._collected: dict[File, bool] = {}
        self._heirs: dict[Symbol, list[File]] = {}

    def is_collected(self, file: File) -> bool:
        if file not in self._collected:
            self._collected[file] = is_code(file.language) and self._is_collected(file)
        return self._collected[file]

    def is_test_line(self, file: File, line: int) -> bool:
        around = self._resolver.outline(file).around(line)
        return is_test_code(file, around[0] if around else None)

    def case_at(self, file: File, line: int) -> Symbol | None:
        """The test case around a line. Nothing but the runner calls one."""
        around, cases = self._resolver.outline(file).around(line), self._cases_in(file)
        found = (s for s in around if s in cases and s.chunk.kind not in TYPE_KINDS)
        return next((each for each in found if not self._is_in_a_function(each)), None)

    def running(self, file: File, line: int) -> list[File]:
        """The collected files that hold a line of test code, or inherit the class around it."""
        found = [file] if self.is_collected(file) else []
        around = self._resolver.outline(file).around(line)
        if owner := next((each for each in reversed(around) if _is_type(each)), None):
            if owner not in self._heirs:
                below = subtypes(self._resolver, self._resolver.types.of(owner))
                files = dict.fromkeys(each.file for each in below if each.file != file)
                self._heirs[owner] = list(filter(self.is_collected, files))
            found += self._heirs[owner]
        return found

    def _is_collected(self, file: File) -> bool:
        runner = SPECS[file.language].runner
        if _INPUT_FOLDER.search(file.path):
            return False
        if runner.always and re.search(runner.always, file.path):
            return True
        if not re.search(runner.files, file.path):
            return False
        if any(map(self._runs_in_place, self._cases_in(file))):
            return True
        classes = filter(_is_type, self._resolver.outline(file).definitions)
        return "test" in file.tags and any(map(self._inherits_cases, classes))

    def _cases_in(self, file: File) -> set[Symbol]:
        if file not in self._cases:
            symbols = self._resolver.outline(file).symbols if is_code(file.language) else []
            self._cases[file] = {s for s in symbols if is_test_code(file, s) and _is_case(s)}
        return self._cases[file]

    def _runs_in_place(self, case: Symbol) -> bool:
        """False for a case that waits for a subclass, or for a call of the function around it."""
        types = filter(_is_type, self._resolver.outline(case.file).around(case.chunk.line))
        return not self._is_in_a_function(case) and not any(map(is_abstract, types))

    def _is_in_a_function(self, case: Symbol) -> bool:
        around = self._resolver.outline(case.file).around(case.chunk.line)
        return any(each.index < case.index and each.chunk.kind in CALLABLE_KINDS for each in around)

    def _inherits_cases(self, symbol: Symbol) -> bool:
        if is_abstract(symbol):
            return False
        above = self._resolver.ancestry.ancestors([self._resolver.types.of(symbol)])
        return any(
            base.chunk.first <= case.chunk.line <= base.chunk.last
            for base in filter(None, (each.symbol for each in above))
            for case in self._cases_in(base.file)
        )


def _is_type(symbol: Symbol) -> bool:
    return symbol.chunk.role == DEFINITION and symbol.chunk.kind in TYPE_KINDS


def _is_case(symbol: Symbol) -> bool:
    chunk, pattern = symbol.chunk, SPECS[symbol.file.language].runner.cases
    if chunk.kind == "generic_block" and chunk.role != DEFINITION and "test" in chunk.tags:
        return True
    if not pattern or any("fixture" in each for each in chunk.annotations):
        return False
    # What is local to a function is not collected, whatever its name.
    if chunk.parent >= 0 and symbol.file.chunks[chunk.parent].kind in CALLABLE_KINDS:
        return False
    last = chunk.last if chunk.role == BLOCK else chunk.line
    head = "\n".join([*symbol.file.lines[chunk.first - 1 : last], chunk.signature])
    return bool(re.search(pattern, head, re.MULTILINE))
