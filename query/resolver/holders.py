"""Whether `x.f()` may call a function that is no method, given what `x` is known to be."""

from dataclasses import dataclass, field

from ...indexer.extract.references import model
from ...indexer.extract.references.model import Ref
from ...indexer.languages import CALLABLE_KINDS
from ..index.snapshot import Symbol
from .labels import is_label
from .outline import Outline, is_out_of_line
from .references import refs_named, resolve
from .resolver import Resolver
from .untyped import required_methods
from .values import Function, Instance, Named, Type, Value, symbols_of


@dataclass
class Holders:
    """Either `x` is the function's module, or some code has put the function into it."""

    resolver: Resolver
    _handed_out: dict[Symbol, bool] = field(default_factory=dict)

    def may_hold(self, receiver: Value, target: Symbol) -> bool:
        is_free = target.chunk.kind == "function" and not is_out_of_line(target)
        if receiver is None or not is_free or self._may_be_module(receiver, target):
            return True
        if target not in self._handed_out:
            self._handed_out[target] = self._is_handed_out(target)
        return self._handed_out[target]

    def _may_be_module(self, receiver: Value, target: Symbol) -> bool:
        parent = target.chunk.parent
        if parent >= 0:
            return target.file.chunks[parent].kind not in CALLABLE_KINDS
        match receiver:
            case Named(symbols):
                return not any(each.chunk.kind in CALLABLE_KINDS for each in symbols)
            case Instance(type) if type.kind == "interface":
                return self._may_export_methods(type, self.resolver.outline(target.file))
        return not isinstance(receiver, Function)

    def _may_export_methods(self, interface: Type, outline: Outline) -> bool:
        """A module that passes on the function may have the other methods from other files."""
        resolver = self.resolver
        module = resolver.family(outline.language).module_at(outline.path)
        return all(
            resolver.member(module, name)
            or any(each.chunk.parent < 0 for each in resolver.definitions(name, outline.family))
            for name in required_methods(resolver.ancestry, interface)
        )

    def _is_handed_out(self, function: Symbol) -> bool:
        """Whether it is used as a value, which a decorator does too."""
        chunk = function.chunk
        if chunk.annotations and "declaration" not in chunk.tags:
            return True
        if chunk.parent >= 0:
            outline = self.resolver.outline(function.file)
            refs = ((outline, ref) for ref in outline.refs(chunk.name))
        else:
            refs = refs_named(self.resolver, chunk.name)
        return any(self._may_pass(ref, outline, function) for outline, ref in refs)

    def _may_pass(self, ref: Ref, outline: Outline, function: Symbol) -> bool:
        if ref.role not in ("other", "import"):
            return False
        if is_label(ref):  # the key of `{ f: () => {} }` is where the function is defined
            return outline.file is function.file and ref.line == function.chunk.line
        is_linked = ref.role == "import" or any(
            each.line == ref.line for each in outline.bound(model.EXPORT, ref.name)
        )
        if is_linked and ref.name not in outline.aliases:
            return False
        meant = resolve(self.resolver, ref, outline)
        return (meant is None and not ref.receiver) or function in symbols_of(meant)
