"""What a label means: the name of an argument, or a key in a literal or a pattern."""

import re

from ...indexer.extract.references import model
from ...indexer.extract.references.model import Ref
from ...indexer.languages import CALLABLE_KINDS
from ..index.snapshot import Symbol
from .outline import Outline
from .resolver import Resolver
from .rules import INTERFACE_KINDS
from .values import Container, External, Foreign, Instance, Module, Named, Super, Type, Value


def is_label(ref: Ref) -> bool:
    return ref.receiver.endswith(model.LABEL_ENDINGS)


def resolve_label(resolver: Resolver, ref: Ref, outline: Outline) -> Value:
    """A member, or `External` for what is known to be none, such as a function's parameter."""
    labelled, _, step = ref.receiver.rpartition(" ")
    if step == model.ARGUMENT and labelled.endswith(model.CALL):
        holder = _made_by(resolver, labelled.rpartition(" ")[0], ref, outline)
    else:
        holder = _evaluate(resolver, labelled, ref, outline)
    if isinstance(holder, Instance | Super):
        found = resolver.members.find(holder, ref.name)
        if isinstance(found, Named) and found.variable and resolver.fields_of(found.variable):
            return Named((), found.variable, holder)  # and not a method of the same name
        if step == model.KEY:
            return found
        # A subclass may be what is made, or take the argument.
        return None if isinstance(holder, Instance) and holder.is_class else External()
    return External() if isinstance(holder, External | Foreign | Container | Module) else None


def _evaluate(resolver: Resolver, expression: str, ref: Ref, outline: Outline) -> Value:
    if expression.startswith(model.UNKNOWN):
        return None
    return resolver.content(resolver.evaluate(expression, outline, ref.line))


def _made_by(resolver: Resolver, callee: str, ref: Ref, outline: Outline) -> Value:
    """The instance whose fields the arguments of a call may set."""
    rules, (receiver, _, name) = outline.rules, callee.rpartition(" ")
    match value := _evaluate(resolver, callee, ref, outline):
        case Type():
            return Instance(value)
        case Instance(is_class=True):
            return value
        case Named(symbols):
            return _made_by_functions(resolver, symbols, ref.name)
    if name in rules.copiers or name == rules.constructor:
        copied = _evaluate(resolver, receiver, ref, outline) if receiver else None
        return copied if isinstance(copied, Instance | Super) else None
    if value is not None and not resolver.definitions(name, outline.family):
        return External()
    # Nothing is known of the callee but its name, and the name of a class has a capital.
    is_function = name.isidentifier() and not name.lstrip("_")[:1].isupper()
    return External() if is_function else None


def _made_by_functions(resolver: Resolver, functions: tuple[Symbol, ...], name: str) -> Value:
    for each in functions:
        if each.chunk.kind not in CALLABLE_KINDS:
            return None
        is_named = resolver.family(each.file.language).is_named_constructor(each)
        if (is_named or resolver.types.is_constructor(each)) and (
            type := resolver.types.owner(each)
        ):
            return Instance(type)
    # A function may hand on the arguments that it does not declare.
    word = re.compile(rf"\b{re.escape(name)}\b")
    signatures = (each.chunk.signature for each in functions)
    return (
        None if any("**" in text and not word.search(text) for text in signatures) else External()
    )


def may_be_parameter(resolver: Resolver, ref: Ref, value: Value) -> bool:
    """Whether an argument that is named like a field may only be a constructor's parameter."""
    if not ref.receiver.endswith(f" {model.ARGUMENT}") or not isinstance(value, Named):
        return False
    if not isinstance(value.receiver, Instance | Super):
        return False
    type = value.receiver.type
    family = resolver.family(type.outline.language)
    if family.primary_constructors and type.symbol:
        header = type.symbol.chunk.signature.partition("(")[2]
        if re.search(rf"\b{re.escape(ref.name)}\b|…", header):
            return False
    constructors = resolver.members.constructors(type)
    is_field = any(family.is_field_parameter(each, ref.name) for each in constructors)
    return bool(constructors) and not is_field


def may_label(resolver: Resolver, ref: Ref, target: Symbol) -> bool:
    """Whether a label that was not traced may name a definition."""
    chunk = target.chunk
    if chunk.parent < 0 or ref.name != chunk.name:
        return False
    owner_kind = target.file.chunks[chunk.parent].kind
    if resolver.rules(target).objects_are_types and ref.receiver.startswith(model.UNKNOWN):
        return owner_kind in INTERFACE_KINDS  # a literal is seldom meant as a class's instance
    is_field = chunk.kind == "field" or "property" in chunk.tags
    return is_field and (owner_kind != "enum" or chunk.name[0].islower())
