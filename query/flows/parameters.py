"""A function's parameters, and which argument of a call each one gets."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from ..index.snapshot import Symbol
from ..resolver.outline import Outline
from .code import Argument, Code, Span

HEADING_LINES = 3  # below the name, within which the parameters must open
_NAME = re.compile(r"(?<![\w$@.'])(?:\.\.\.)?((?!\d)[\w$]+)")
_DEFAULT = re.compile(r"=(?!>)")
_COLON = re.compile(r"(?<!:):(?!:)")
_POINTER = re.compile(r"\(\s*[*^&]\s*(\w+)\s*\)")  # as in `void (*done)(int)`
_LABELLED = re.compile(r"\s*(\w+) \w+:")  # as in `then done: Block`, which a call gives as `then:`
_BRACKETED = re.compile(r"\(.*\)|<.*>|\[[^\]]*\]", re.DOTALL)
_REPEATS = re.compile(r"\.\.\.|^\s*(?:\*\w|vararg |params )")
_RECEIVERS = ("self", "cls", "this")
_TYPE_WORDS = frozenset({"func", "interface", "struct", "chan", "map"})


class Parameter(NamedTuple):
    name: str
    position: int | None  # none if only its name can reach it
    span: Span  # of its declaration
    repeats: bool = False
    is_last: bool = False


class Heading(NamedTuple):
    parameters: Sequence[Parameter]
    end: int  # the offset at which the parameters close


def read_heading(symbol: Symbol, outline: Outline, code: Code) -> Heading:
    chunk = symbol.chunk
    lines = code.of_lines(chunk.line, min(chunk.last, chunk.line + HEADING_LINES))
    name = next(code.find(chunk.name, lines, r"[^(){};]*\("), None)
    if name is None:
        return Heading((), lines.start)
    inside = code.inside(name.end() - 1)
    # A parameter is no reference, so the names that are references here are those of types.
    types = {ref.name for ref in outline.refs_between(chunk.line, code.line_at(inside.end))}
    parameters: list[Parameter] = []
    position, items = 0, code.items(inside)
    for item in items:
        text = code[item]
        if text.lstrip().startswith("{"):  # destructured, or named only
            members = code.items(code.inside(item.start + text.index("{")))
            parameters += (Parameter(_name(code[each], types), None, each) for each in members)
        elif (name := _name(text, types)) in _RECEIVERS and not position:
            continue
        else:
            repeats = bool(_REPEATS.search(text))
            parameters.append(Parameter(name, position, item, repeats, item == items[-1]))
        position += 1
    return Heading([each for each in parameters if each.name], inside.end)


def _name(declaration: str, types: Collection[str]) -> str:
    """It stands before a colon, or else it is the last word that is no type."""
    declaration = _DEFAULT.split(declaration)[0]
    if pointer := _POINTER.search(declaration):
        return pointer[1]
    before, *typed = _COLON.split(_BRACKETED.sub(" ", declaration.partition(": ")[0]))
    words = _NAME.findall(before)
    if not typed and ": " not in declaration:
        words = [each for each in words if each not in types and each not in _TYPE_WORDS] or words
    return words[-1] if words else ""


def given_for(parameter: Parameter, arguments: Sequence[Argument], code: Code) -> list[Span]:
    """What one call passes for a parameter."""
    plain = [each.span for each in arguments if not each.label and not each.is_trailing]
    if parameter.position is None:
        arguments = [*arguments, *(member for each in plain for member in code.members(each))]
    label = _LABELLED.match(code[parameter.span])
    labels = parameter.name, label and label[1]
    if named := [each.span for each in arguments if each.label in labels]:
        return named
    if (at := parameter.position) is None:
        return []
    trailing = [each.span for each in arguments if each.is_trailing and parameter.is_last]
    return plain[at : None if parameter.repeats else at + 1] or trailing
