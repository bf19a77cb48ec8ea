"""Vue, Svelte and Astro components, and the names that a framework gives without an import."""

import re
from collections.abc import Iterable, Iterator, Sequence
from posixpath import dirname

from .....indexer.extract.references import model
from .....indexer.extract.references.model import Ref
from ....index.snapshot import Symbol
from ....manifests import bundlers, nuxt
from ....manifests.files import nearest
from ...family import Family, Resolve, per_snapshot
from ...memo import memoized
from ...outline import Outline
from ...values import External, Module, Named, Value, merged, symbols_of, variable_in

_COMPONENT = "component"
_FAMILY = "javascript"
_ALL_COMPONENTS = '"#components '  # starts the value of a name that is imported from Nuxt's list
_LOADED = re.compile(r"""\bimport\(\s*["']([^"']+)""")


class Components(Family):
    def exported(self, module: Module, outline: Outline, name: str) -> Value:
        """A component is its file's default export, whatever its script says."""
        component = _component_of(outline)
        if component and name == model.DEFAULT:
            return Named((component,))
        found = super().exported(module, outline, name)
        return found or (component and self.in_scope(name, component, outline, 0))

    def in_scope(self, name: str, scope: Symbol, outline: Outline, line: int) -> Value:
        """What a component's script calls by the component's name comes first."""
        if scope.chunk.kind != _COMPONENT or name != scope.chunk.name:
            return None
        if outline.bound(model.IMPORT, name):
            return merged(self.bound_values(outline, model.IMPORT, name)) or External()
        symbols, variable = tuple(outline.inside(scope, name)), variable_in(outline, name)
        return Named(symbols, variable) if symbols or variable else None

    def unbound(self, name: str, outline: Outline) -> Value:
        if returned := outline.language == "vue" and outline.defined(f"setup.{name}"):
            return Named(tuple(returned))  # a template sees what `setup()` returns
        app = self._app_of(outline.path)
        side = app and app.side_of(outline.path)
        return self._auto_import(app.root, side, name) if app and side else None

    def is_built_in(self, name: str, outline: Outline) -> bool:
        may_be_tag = outline.language == "vue" and name in self._customary_tags
        return not may_be_tag and super().is_built_in(name, outline)

    @per_snapshot
    def _customary_tags(self) -> set[str]:
        paths = (path for path in self.project.snapshot.paths if path.endswith(".vue"))
        return {tag for path in paths for tag in nuxt.customary_tags(path)}

    def revise(self, ref: Ref, outline: Outline, found: Value, resolve: Resolve) -> Value:
        """Without an import, only a tag means a component: `new Map()` is not `Map.vue`."""
        if ref.receiver or not ref.name[0].isupper():
            return None
        if _are_types(symbols_of(found)) and ref.role != "type" and _is_tag(ref, outline):
            return self._for_tag(ref, outline)  # a type and a component often share a name
        if outline.bound(model.IMPORT, ref.name):
            return None
        is_component = _are_components(symbols_of(found))
        if isinstance(found, Named | Module) and not is_component:
            return self._loaded(found) if _is_tag(ref, outline) else None
        if _is_tag(ref, outline):
            return self._for_tag(ref, outline)
        if is_component or _are_components(self.project.definitions(ref.name, _FAMILY)):
            return self.unbound(ref.name, outline) or External()
        return None

    def may_mean(self, ref: Ref, target: Symbol) -> bool | None:
        """No bare name in another file reaches what a component keeps to itself."""
        is_inner = target.chunk.parent >= 0 and target.file.chunks[0].kind == _COMPONENT
        return False if is_inner and not ref.receiver and not _is_exported(target) else None

    def other_names(self, symbol: Symbol, visited: set[str]) -> Iterable[str]:
        app = self._app_of(symbol.file.path) if symbol.chunk.parent < 0 else None
        if app is None:
            return ()
        path = symbol.file.path
        if symbol in symbols_of(self._default(path)):
            return [*app.renamings(symbol.chunk.name), *app.default_names(path)]
        return app.renamings(symbol.chunk.name)

    def likely_names(self, symbol: Symbol) -> Iterable[str]:
        """The tags that a component has by custom, where no configuration gives it any."""
        path = symbol.file.path
        if symbol.chunk.kind != _COMPONENT or symbol.file.language != "vue":
            return ()
        app = self._app_of(path)
        return () if app and app.has_tag(path) else nuxt.customary_tags(path)

    def _from_list(self, ref: Ref, outline: Outline) -> Value:
        """What `import { BaseButton } from "#components"` names, and each use of that name."""
        imports = outline.bound(model.IMPORT, ref.name)
        values = [f"{ref.receiver} {ref.name}"] if ref.receiver else [b.value for b in imports]
        for value in values:
            if value.startswith(_ALL_COMPONENTS):
                return self._for_tag(
                    ref._replace(name=value.removeprefix(_ALL_COMPONENTS)), outline
                )
        return None

    def _loaded(self, found: Value) -> Value:
        """`const Cart = defineAsyncComponent(() => import("./Cart.vue"))` is an import."""
        for each in symbols_of(found)[:1]:
            if each.chunk.kind == "constant" and (path := _LOADED.search("".join(each.source))):
                module = self.find_module(path[1], self.project.outline(each.file))
                loaded = self.evaluator.member(module, model.DEFAULT)
                named = [s for s in symbols_of(loaded) if s.chunk.name == each.chunk.name]
                return loaded if _are_components(named) else None
        return None

    def _aliased(self, specifier: str, folder: str) -> Iterator[str]:
        """The paths that the configuration of a framework or a bundler gives a specifier."""
        snapshot = self.project.snapshot
        app = nearest(nuxt.apps(snapshot), folder)
        for aliases in (app and app.aliases, nearest(bundlers.aliases(snapshot), folder)):
            yield from bundlers.substituted(aliases or {}, specifier)

    def _app_of(self, path: str) -> nuxt.App | None:
        return nearest(nuxt.apps(self.project.snapshot), dirname(path))

    def _for_tag(self, ref: Ref, outline: Outline) -> Value:
        app = self._app_of(outline.path)
        modules = map(self.module_at, app.components.get(ref.name, ())) if app else ()
        return merged(self.evaluator.member(each, model.DEFAULT) for each in modules)

    @memoized()
    def _auto_import(self, root: str, side: str, name: str) -> Value:
        snapshot = self.project.snapshot
        app = nuxt.apps(snapshot)[root]
        if side == nuxt.APP and name in app.listed:
            specifier, original = app.listed[name]
            config = self.project.outline_at(app.config)
            module = config and self.find_module(specifier, config)
            return self.evaluator.member(module, original, config)
        scanned = app.scanned[side]
        # Only these can offer the name, so the other scanned files are not opened.
        paths = {each.file.path for each in self.project.definitions(name, _FAMILY)}
        paths |= {each.path for each in snapshot.users(name)} | self._with_wildcards(root, side)
        found = [self._export(path, name) for path in sorted(paths & scanned)]
        found += [self._default(path) for path in app.defaults.get(name, ()) if path in scanned]
        return merged(found)

    @memoized(frozenset())
    def _with_wildcards(self, root: str, side: str) -> frozenset[str]:
        paths = nuxt.apps(self.project.snapshot)[root].scanned[side]
        outlines = filter(None, map(self.project.outline_at, paths))
        return frozenset(each.path for each in outlines if each.bound(model.EXPORT_ALL))

    def _export(self, path: str, name: str) -> Value:
        module = self.module_at(path)
        if module is None or (outline := module.outline) is None:
            return None
        if own := outline.defined(name):
            is_offered = any(map(_is_exported, own))
        else:
            is_offered = outline.bound(model.EXPORT_ALL) and not outline.bound(model.IMPORT, name)
        if is_offered or outline.bound(model.EXPORT, name):
            return self.first_member([module], name)
        return None

    def _default(self, path: str) -> Value:
        found = self.evaluator.member(self.module_at(path), model.DEFAULT)
        return found if isinstance(found, Named) else None


def _is_exported(symbol: Symbol) -> bool:
    chunk = symbol.chunk
    return "export" in chunk.tags and not chunk.signature.startswith("export default")


def _component_of(outline: Outline) -> Symbol | None:
    chunks = outline.file.chunks
    return Symbol(outline.file, 0) if chunks and chunks[0].kind == _COMPONENT else None


def _are_components(symbols: Iterable[Symbol]) -> bool:
    return {each.chunk.kind for each in symbols} == {_COMPONENT}


def _are_types(symbols: Sequence[Symbol]) -> bool:
    return bool(symbols) and all(each.chunk.kind in ("interface", "type_alias") for each in symbols)


def _is_tag(ref: Ref, outline: Outline) -> bool:
    """No column is stored, so it is enough that the line has such a tag, in any spelling."""
    if outline.language in ("javascript", "typescript") and not outline.path.endswith("x"):
        return False
    lines = outline.file.lines
    tags = re.findall(r"</?([\w-]+)", lines[ref.line - 1]) if ref.line <= len(lines) else ()
    return ref.name.lower() in (tag.replace("-", "").lower() for tag in tags)
