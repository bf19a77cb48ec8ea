"""Zig, where a file is a struct and a type is the value of a constant."""

from ....indexer.extract.references import model
from ..family import Family, Resolve
from ..outline import Outline
from ..values import External, Module, Named, Value


class Zig(Family):
    implicit_self = True
    functions_as_members = True

    def find_module(self, specifier: str, origin: Outline) -> Value:
        if specifier in ("std", "builtin"):
            return External()
        return super().find_module(specifier, origin)

    def revise(self, ref: model.Ref, outline: Outline, found: Value, resolve: Resolve) -> Value:
        """The core knows no instance of a file, so `x.f()` on one is looked for in that file."""
        written, _, last = ref.receiver.rpartition(" ")
        if found or last != model.INSTANCE:
            return found
        type = self.evaluator.evaluate(written, outline, ref.line)
        if written == model.SELF_TYPE and not type:  # `@This()` outside any struct
            type = self.module_at(outline.path)
        elif isinstance(type, Named) and type.variable:
            home, binding = type.variable
            if binding.value == model.SELF_TYPE and not binding.owner:  # `const T = @This();`
                type = self.module_at(home.path)
        file = self.evaluator.content(type)
        return self.evaluator.member(file, ref.name) if isinstance(file, Module) else None
