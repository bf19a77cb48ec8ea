"""The methods that may run in place of the one that a call names."""

from ...indexer.languages import CALLABLE_KINDS
from ..deadline import check_deadline
from ..index.snapshot import Symbol
from ..resolver.resolver import Resolver
from ..resolver.rules import INTERFACE_KINDS
from ..resolver.values import Instance, Type


def implementations(resolver: Resolver, method: Symbol, receiver: Type | None) -> list[Symbol]:
    """`receiver` is the declared type of the value that it is called on, if that is known."""
    owner = resolver.types.owner(method)
    if owner is None or resolver.types.is_constructor(method):
        return []
    name, declared = method.chunk.name, receiver or owner

    def find() -> list[Symbol]:
        namesakes = resolver.definitions(name, owner.outline.family)
        callable_ = (each for each in namesakes if each.chunk.kind in CALLABLE_KINDS)
        sees, home = resolver.reaches.sees, method.file
        callable_ = (e for e in callable_ if sees(e.file, home.path) or sees(home, e.file.path))
        return [each for each in callable_ if _may_replace(resolver, each, owner, declared)]

    key = "implementations", name, owner, declared, resolver.snapshot.prefix_of(method.file.path)
    return resolver.remember(key, find) or []


def _may_replace(resolver: Resolver, method: Symbol, owner: Type, declared: Type) -> bool:
    check_deadline()
    type = resolver.types.owner(method)
    if type == owner:
        return False
    if type and resolver.ancestry.is_a(type, declared):
        return True
    around = resolver.outline(method.file).around(method.chunk.line)
    if any(each != method and each.chunk.kind in CALLABLE_KINDS for each in around):
        # The bases of an anonymous class are not stored, but the code around it names them.
        outer = around[-1].chunk
        is_member = method.chunk.kind == "method"
        refs = method.file.refs_named(declared.name) if is_member else ()
        return any(outer.first <= ref.line <= method.chunk.line for ref in refs)
    if type is None or type.kind in INTERFACE_KINDS or declared.symbol is None:
        return False
    if not resolver.family(declared.outline.language).is_structural(declared.symbol):
        return False
    file, index = declared.symbol
    required = (c for c in file.chunks if c.parent == index and f"{c.name}?" not in c.signature)
    return all(resolver.members.find(Instance(type), each.name) for each in required)
