"""What a Gradle script imports, which may be classes of the project's own build logic."""

import re

from ...extract.references.model import IMPORT, MODULE, Binding, Ref
from .literals import LITERALS

_IMPORT = re.compile(r"\s*import\s+(?:static\s+)?(\w+(?:\.\w+)+)(?:\s+as\s+(\w+))?[\s;]*$")
_PATH = re.compile(r"(?<![\w.])(\w+(?:\.\w+){0,8})(\s*[({])?")


def imported_names(text: str) -> tuple[list[Ref], list[Binding]]:
    """The imports, and each use of an imported name or of its members."""
    refs: set[Ref] = set()
    imports: dict[str, Binding] = {}
    bare = LITERALS.sub(lambda literal: "\n" * literal[0].count("\n"), text)
    for number, line in enumerate(bare.split("\n"), 1):
        if found := _IMPORT.match(line):
            steps = [MODULE, *found[1].split(".")]
            name = found[2] or steps[-1]
            imports[name] = Binding(number, name, IMPORT, " ".join(steps))
            for index, step in enumerate(steps[1:], 1):
                if step[0].isupper() or index == len(steps) - 1:
                    refs.add(Ref(number, step, "import", " ".join(steps[:index])))
            continue
        for path, opening in _PATH.findall(line) if imports else ():
            steps = path.split(".")
            for index, step in enumerate(steps) if steps[0] in imports else ():
                role = "call" if opening and index == len(steps) - 1 else "other"
                refs.add(Ref(number, step, role, " ".join(steps[:index])))
    return sorted(refs), sorted(imports.values())
