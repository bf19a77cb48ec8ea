"""Sorts the lines on which Scrooge and a compiler disagree into kinds of fault."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from callers_facts import Facts, Function, Place, Verdict

# By what Scrooge answered and the compiler's verdict, the gravest first.
FAULTS = {
    ("resolved", "false"): "wrong",
    ("resolved", "dispatch"): "wrong, calls what it overrides",
    ("undefined", "true"): "missed, no such definition",
    ("unlisted", "true"): "missed",
    ("possible", "true"): "unproved",
    ("possible", "false"): "noise",
}
# What stands before the name on its line. The first pattern that fits says how the call looks.
SHAPES = {
    r"\bnew\s+[\w.]*$": "new F()",
    r"\b(this|self|Self|cls)(\.|::|->)$": "this.f()",
    r"\b(super|base)(\(\))?\.$": "super.f()",
    r"::$": "T::f",
    r"(^\s*|[)\]}>][?!]*)\??\.$": "g().f()",
    r"\b[A-Z]\w*\.$": "T.f()",
    r"\.\w+[?!]*\.$": "x.y.f()",
    r"(\.|->)$": "x.f()",
}


class Judged(NamedTuple):
    """A line that calls a function, or that Scrooge lists as its call."""

    function: Function
    place: Place
    text: str
    answer: str  # resolved, possible, unlisted, or undefined if the function was not found
    verdict: Verdict


def explanation(facts: Facts, lines: Sequence[Judged]) -> Iterator[str]:
    """Each disagreement under the heading of its kind, and then the size of each kind."""
    namesakes = Counter((each.place.path, each.name) for each in facts.functions.values())
    groups: dict[str, list[Judged]] = {}
    for outcome, fault in FAULTS.items():
        kinds = defaultdict(list)
        for line in (each for each in lines if (each.answer, each.verdict) == outcome):
            if line.verdict == "false":
                detail = f", {_real_target(facts, line)}"
            else:
                is_shared = namesakes[line.function.place.path, line.function.name] > 1
                detail = ", has a namesake in its file" if is_shared else ""
            kinds[f"{fault}: {_shape(line)}{detail}"].append(line)
        groups |= sorted(kinds.items(), key=lambda kind: -len(kind[1]))
    for kind, members in groups.items():
        yield f"## {kind} ({len(members)})"
        yield from _by_function(members)
        yield ""
    for kind, members in groups.items():
        names = Counter(each.function.name for each in members).most_common(3)
        yield f"{len(members):6} {kind}  [{', '.join(f'{name} {n}' for name, n in names)}]"


def _by_function(lines: Sequence[Judged]) -> Iterator[str]:
    by_function = defaultdict(list)
    for line in lines:
        by_function[line.function].append(line)
    for function, own in sorted(by_function.items(), key=lambda each: -len(each[1])):
        yield f"{function.name} {function.place}"
        yield from (f"    {each.place}  {each.text.strip()[:160]}" for each in own)


def _shape(line: Judged) -> str:
    name = rf"(?<!\w){re.escape(line.function.name)}(?!\w)"
    found = re.search(rf"{name}\s*[(<{{]", line.text) or re.search(name, line.text)
    if not found:
        return "by another name"
    before = line.text[: found.start()]
    return next((shape for pattern, shape in SHAPES.items() if re.search(pattern, before)), "f()")


def _real_target(facts: Facts, line: Judged) -> str:
    targets = facts.targets.get((line.place, line.function.name), ())
    paths = {facts.functions[each].place.path for each in targets if each in facts.functions}
    if line.function.place.path in paths:
        return "calls a namesake in the same file"
    if paths:
        return "calls a namesake in another file"
    return "calls a dependency or a variable" if targets else "no call of that name"
