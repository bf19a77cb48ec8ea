"""Steps that hold other expressions, which only typed languages have.

A compound is a head of at most one character, then groups in brackets. Semicolons part the groups,
and commas the items of each. An item is an expression with dots for its spaces, so a compound is
still one step: `out.put(name, 1)` may be `Out ! put (;String.!,#(int))`.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

# Compounds that start an expression.
STANDARD = "#"  # (name): a value of a type of the standard library
TYPE_PARAMETER = "'"  # (name, line of the definition that declares it)
FUNCTION = "\\"  # (receiver; parameters; result): a function type
TUPLE = "*"  # (elements)
LAMBDA = "{"  # (id, number of parameters): a lambda or a reference to a function
LAMBDA_PARAMETER = "}"  # (id, position; what the name means if the lambda has no parameter)
THIS = "@"  # (frame, label): the nearest implicit receiver, or the one with that label
EITHER = "|"  # (alternatives), as of a conditional
ALL = "^"  # (types): a value that has each of them
NARROWED = "&"  # (what a test has shown a value to be, the value)
ARITHMETIC = "+"  # (operands)
SHARED = "$"  # (id): a long expression, which is stored once as a binding

# Compounds that continue one.
INVOKE = ""  # (type arguments; arguments; their labels): a call
CONSTRUCT = "!"  # the same for a construction
APPLY = "<"  # (type arguments)
EXPECTED = "="  # (position; type wanted of the call): the type that it wants for that argument
PART = ":"  # (position; name of a variant, that variant): what a pattern takes from the value
LATER = ">"  # (element; SETTLED): the value is in a variable, whose other uses may decide its type
FRAME = "~"  # (id): the names that follow stand in this lambda or anonymous class

# Labels of arguments that have no name, and endings of the names of parameters.
SPREAD = "*"  # an argument that holds many; a parameter that takes many
TRAILING = "{"  # a lambda after the brackets, which goes to the last parameter
FORWARDED = "}"  # of a reference to a function: the arguments are those that it is called with
OPTIONAL = "?"
SETTLED = "!"  # of a variable: other uses can decide only the arguments of its type

Groups = tuple[tuple[str, ...], ...]
_MARKS = re.compile(r"([(),;.])")
_BRACKETS = re.compile(r"\(\S+\)")


def compound(head: str, *groups: Iterable[str]) -> str:
    return f"{head}({';'.join(map(','.join, groups)).replace(' ', '.')})"


def head_of(step: str) -> str | None:
    """None for a step that is no compound."""
    if step[-1:] != ")" or step == "()" or step[0] == '"':
        return None
    return "" if step[0] == "(" else step[0]


@lru_cache(maxsize=8192)
def groups_of(step: str, count: int = 1) -> Groups:
    """Exactly `count` groups, whatever the step holds."""
    groups: list[list[str]] = [[""]]
    depth = 0
    for piece in _MARKS.split(step.partition("(")[2][:-1]):
        depth += (piece == "(") - (piece == ")")
        if depth or piece not in (",", ";"):
            groups[-1][-1] += " " if piece == "." and not depth else piece
        elif piece == ",":
            groups[-1].append("")
        else:
            groups.append([""])
    found = [() if group == [""] else tuple(group) for group in groups]
    return (*found, *[()] * count)[:count]


def outline_of(expression: str) -> str:
    """Without what its compounds hold, so that it stays the same when lines move."""
    return _BRACKETS.sub("()", expression)
