"""The references and bindings of one file, with everything that is local to it resolved."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from tree_sitter import Node, Tree

from ...languages import Spec, dialect_for, title_for
from ..model import DEFINITION, Chunk
from ..queries import load_query
from . import compounds, model
from .captures import DELEGATES, IMPORTS, LABELS, read_syntax
from .imports import Import, imported_node, module_step, read_import, words
from .model import NOTHING, Binding, Ref
from .scopes import Scope, Variable
from .signatures import Signatures
from .syntax import Call, ReferenceMatch, Syntax, children, first
from .typed import TypedExpressions, id_of, line_of
from .untyped import UntypedExpressions

DECLARING = ("block", "function", "type")
_NO_VALUES = ("interface", "type_alias")  # a variable may have the same name
_QUOTED_TYPE = re.compile(r"(?:Optional\[)?(\w+(?:\.\w+)*)(?:\[[^|]*\])?\]?(?: \| None)?")
_TYPE_NAME = re.compile(r"\b((?:\w+\.){0,8})(?!None)(_?[A-Z]+[a-z]\w*)")  # not a `Literal` value
_INSTANCE_OF = re.compile(r"((?:\w+ )*)(\w+)(?: <\(\S*\))?(?: \?\?)? !")
_CALLED = re.compile(r'"(?:[^"\\]|\\.)*"|//.*|(\.|->)?\b([A-Za-z_]\w*)\s*\(')


def extract_references(
    tree: Tree, source: bytes, spec: Spec, chunks: Sequence[Chunk]
) -> tuple[list[Ref], list[Binding]]:
    query = load_query(spec, "references")
    if query is None:
        return [], []
    return _ReferenceReader(read_syntax(query, tree), tree.root_node, source, spec, chunks).read()


class _ReferenceReader:
    def __init__(
        self, syntax: Syntax, root: Node, source: bytes, spec: Spec, chunks: Sequence[Chunk]
    ) -> None:
        definitions = [chunk for chunk in chunks if chunk.role == DEFINITION]
        self.syntax = syntax
        # Whole names, by the line and the word that a scope goes by: `operator` for `operator +`.
        self.defined = {(each.line, each.name.partition(" ")[0]): each.name for each in definitions}
        self.defined |= {(each.line, each.name): each.name for each in definitions}
        self.only_types = {
            (each.line, each.name) for each in definitions if each.kind in _NO_VALUES
        }
        self.typed = (
            TypedExpressions(syntax, root, source, definitions, spec) if spec.typed else None
        )
        self.expressions = self.typed or UntypedExpressions(syntax, root, source, definitions)
        self.signatures = self.typed and Signatures(self.typed, self.defined)
        self.scopes = self.expressions.scopes
        self.text = self.expressions.text
        self.refs: set[tuple[int, str, str, str, int, str, str]] = set()
        self.bindings: set[Binding] = set()
        self.inner_names: set[str] = set()  # that a function imports, or both defines and assigns
        self.first_bases: dict[Scope, str] = {}

    def read(self) -> tuple[list[Ref], list[Binding]]:
        statements = self.syntax.statements
        for match in statements.get("require", ()):
            self._require(match["require"][0], match["module"][0])
        for match in statements.get("quoted", ()):
            self._read_quoted(match["quoted"][0])
        shared = self._declare_variables()
        imports: dict[int, tuple[str, ReferenceMatch]] = {}
        for capture in IMPORTS:
            for match in statements.get(capture, ()):
                if "value" in match:
                    self._export(match["value"][0], first(match, "alias"))
                else:
                    imports[imported_node(capture, match).id] = capture, match
        for capture, match in imports.values():
            self._import(capture, read_import(capture, match, self.syntax, self.text))
        for match in statements.get("unparsed", ()):
            self._read_unparsed(match["unparsed"][0])
        self._bind_variables(shared)
        self._bind_results()
        self._bind_namespaces()
        self._read_names(self._bind_bases())
        self._read_unnamed_calls()
        self._read_labels()
        if self.signatures:
            self.bindings.update(self.signatures.bindings())
        elif isinstance(self.expressions, UntypedExpressions):
            self.bindings.update(self.expressions.signatures())
        return list(map(Ref._make, sorted(self.refs))), sorted(self.bindings)

    def _declare_variables(self) -> dict[tuple[Scope, str], list[Variable]]:
        """Puts local variables in their scopes, and returns those of types and of the file."""
        shared: dict[tuple[Scope, str], list[Variable]] = {}
        ordered = sorted(self.syntax.variables.items(), key=lambda item: item[1].node.start_byte)
        outer = self._outer_names()
        inner: list[tuple[Scope, Variable]] = []
        waiting: list[tuple[Scope, str, Variable]] = []  # for a declaration that may lie below
        for (capture, _), variable in ordered:
            node = variable.node
            name = model.IMPLICIT_PARAMETER if capture == "variable.it" else self.text(node)
            if capture == "field" and name.startswith(":"):  # Ruby's `attr_reader :size`
                name = f"@{name[1:]}"
            scope = self.scopes.at(node.start_byte)
            scope = scope.enclosing("type") if capture == "field" else scope.enclosing(*DECLARING)
            if capture == "variable" and scope.name == node and scope.parent:
                scope = scope.parent.enclosing(*DECLARING)
            if capture == "fixture":
                variable.steps = f"{model.FIXTURE} {name}"
                self.refs.add(Ref(line_of(node), name, "other", model.FIXTURE))
                if not any(each.type for each in scope.variables.get(name, ())):
                    scope.variables[name] = [variable]
                continue
            if outer and capture == "variable" and (scope, name) in outer:
                waiting.append((outer[scope, name], name, variable))
                continue
            if capture == "assigned":
                known = scope.find(name, node.start_byte) or shared.get((self.scopes.file, name))
                if known:
                    known.append(variable)
                elif not self.typed:
                    waiting.append((scope, name, variable))
                continue
            if capture == "definition":
                if scope.name == node and scope.parent:
                    scope = scope.parent.enclosing(*DECLARING)
                if not self.expressions.is_local(scope):
                    continue
                if (line_of(node), name) in self.defined:
                    if (line_of(node), name) not in self.only_types:
                        inner.append((scope, Variable(node, steps=name, is_definition=True)))
                    continue
            if capture == "generic" and self.signatures:
                self.signatures.declare_generic(variable, scope)
            if capture == "generic" or self.expressions.is_local(scope):
                is_function = variable.value and variable.value.id in self.syntax.scopes
                if capture != "field" and not (
                    is_function and (line_of(node), name) in self.defined
                ):
                    scope.variables.setdefault(name, []).append(variable)
            elif capture != "field" or scope.kind == "type":
                shared.setdefault((scope, name), []).append(variable)
        for scope, name, variable in waiting:
            if known := scope.find(name, scope.end) or shared.get((self.scopes.file, name)):
                known.append(variable)
            elif variable.node.id in self.syntax.declared:
                shared[self.scopes.file, name] = [variable]
        for scope, definition in () if self.typed else inner:
            if definition.steps in scope.variables:
                scope.variables[definition.steps].append(definition)
                self.inner_names.add(definition.steps)
        return shared

    def _outer_names(self) -> dict[tuple[Scope, str], Scope]:
        """The names that a function says are not its own, and where the search for each starts."""
        found = {}
        for capture in ("outer", "outer.file"):
            for match in self.syntax.matches(capture):
                node = match[capture][0]
                scope = self.scopes.at(node.start_byte).enclosing(*DECLARING)
                if scope.parent:
                    start = scope.parent if capture == "outer" else self.scopes.file
                    found[scope, self.text(node)] = start
        return found

    def _bind_variables(self, shared: dict[tuple[Scope, str], list[Variable]]) -> None:
        parameters = {each.node for each in self.syntax.parameters()} if self.typed else ()
        hiding = {k: v for k, v in shared.items() if len(v) > 1 and v[0].node in parameters}
        for (scope, name), variables in hiding.items():
            assert self.typed
            self.typed.hidden_parameters.setdefault(name, {})[scope] = variables[0]
        for (scope, name), variables in shared.items():
            fields = variables[1:] if (scope, name) in hiding else variables
            value = self.expressions.common_value(fields)
            owner = self._owner(scope)
            if scope.kind == "type" and not owner:
                continue
            line = line_of(next((each for each in variables if each.type), variables[0]).node)
            required = not owner and value.startswith(model.MODULE) and model.CALL not in value
            kind = model.IMPORT if required else model.VARIABLE
            self.bindings.add(Binding(line, name, kind, value, owner))
            # It may be declared again, as under `#else`. An assignment to a member is only a use.
            for each in variables if len(variables) > 1 and not required else ():
                if each.node.id in self.syntax.declared:
                    self.bindings.add(Binding(line_of(each.node), name, kind, value, owner))
            if required and " " not in value:
                self.refs.add(Ref(line, name, "import"))

    def _owner(self, scope: Scope) -> str:
        name = self.syntax.head(scope.name) if scope.name else None
        return self.text(name) if name else ""

    def _bind_results(self) -> None:
        for match in self.syntax.statements.get("result", ()):
            node = match["result"][0]
            self.scopes.returned_from(node).results.append(node)
        for scope in self.syntax.scopes.values():
            if scope.kind == "function" and scope.name and (scope.type or scope.results):
                head = self.syntax.head(scope.name) or scope.name
                line, name = line_of(head), self.text(head)
                nodes = scope.results[: 1 if self.typed and scope.type else None] or [scope.node]
                results = [Variable(node, scope.type, node) for node in nodes]
                value = self.expressions.common_value(results)
                if value != model.UNKNOWN and (line, name) in self.defined:
                    place = head.start_byte if self.typed else 0
                    self.bindings.add(
                        Binding(line, self.defined[line, name], model.RETURNS, value, last=place)
                    )

    def _bind_namespaces(self) -> None:
        for capture in ("namespace", "package"):
            for match in self.syntax.statements.get(capture, ()):
                node, name = match[capture][0], ".".join(words(self.text(match["path"][0])))
                last = node.end_point[0] + 1 if capture == "namespace" else model.LAST_LINE
                self.bindings.add(Binding(line_of(node), name, model.NAMESPACE, last=last))

    def _bind_bases(self) -> set[int]:
        """Returns the ids of the names that stand as bases."""
        names = set()
        bases = {match["base"][0] for match in self.syntax.statements.get("base", ())}
        for position, node in enumerate(sorted(bases, key=lambda node: node.start_byte)):
            head = self.syntax.head(node)
            if head:
                names.add(head.id)
            scope = self.scopes.at(node.start_byte).enclosing("type")
            self.first_bases.setdefault(scope, self.expressions.of(head or node))
            is_anonymous = self.typed and scope.is_anonymous
            if is_anonymous or (scope.name and not self.expressions.is_local(scope)):
                name, value = self.text(head) if head else "", self.expressions.of(node)
                owner = id_of(scope.node) if is_anonymous else self._owner(scope)
                self.bindings.add(Binding(line_of(node), name, model.BASE, value, owner, position))
        return names

    def _read_unnamed_calls(self) -> None:
        """The calls in which the name of the callee does not stand as such."""
        statements = self.syntax.statements
        for capture in DELEGATES:
            for match in statements.get(capture, ()):
                self._delegate(capture, match)
        for match in statements.get("new.inferred", ()):
            self._construct(match["new.inferred"][0], children(match["arguments"][0]))
        if self.typed and self.typed.skips_variables:
            self._read_called_values(self.typed)
        for match in statements.get("symbol", ()):
            node = match["symbol"][0]
            self.refs.add(Ref(line_of(node), self.text(node).lstrip(":"), "call", model.UNKNOWN))
        for match in statements.get("setter", ()):
            node, receiver = match["setter"][0], self.expressions.of(match["receiver"][0])
            getter = Ref(line_of(node), self.text(node), "call", receiver)
            self.refs.discard(getter)
            self.refs.add(getter._replace(role="other"))
            self.refs.add(getter._replace(name=f"{getter.name}="))

    def _read_called_values(self, typed: TypedExpressions) -> None:
        """A call of a literal or of another call's result is a use of its member `()`."""
        for key, call in self.syntax.calls.items():
            is_call = self.syntax.links.get(key, (None, ""))[1] == model.CALL
            if is_call and not self.syntax.head(call.callee):
                value, passed = typed.of(call.callee), typed.call_step(call)
                if value not in (model.UNKNOWN, NOTHING):
                    line = call.callee.end_point[0] + 1
                    self.refs.add(Ref(line, model.CALL, "call", value, call.count, passed))

    def _construct(self, node: Node, arguments: list[Node]) -> None:
        """Stores `new(...)` under the name of its type, if the file tells which that is."""
        if self.typed is None:
            return
        made = self.typed.expected.of(node)
        passed = self.typed.call_step(Call(node, node, True, arguments=arguments))
        written = _INSTANCE_OF.fullmatch(made)
        receiver, name = (written[1].strip(), written[2]) if written else (made, model.INSTANCE)
        self.refs.add(Ref(line_of(node), name, "call", receiver, len(arguments), passed))

    def _read_labels(self) -> None:
        """Named arguments, and the keys of literals and patterns."""
        for capture, step in LABELS.items():
            matches = {m[capture][0].id: m for m in self.syntax.statements.get(capture, ())}
            for match in matches.values():
                line, name = line_of(match[capture][0]), self.text(match[capture][0])
                if step != model.KEY or (line, name) not in self.defined:
                    self.refs.add(Ref(line, name, "other", f"{self._labelled(match)} {step}"))

    def _labelled(self, match: ReferenceMatch) -> str:
        """The call or the value that a label belongs to."""
        type, node = first(match, "type"), first(match, "receiver")
        call = self.syntax.calls.get(node.id) if self.typed and node else None
        if self.typed and node and node.id in self.typed.expected.inferred:
            return self.typed.expected.of(node)
        found = self.expressions.of(type or (call.callee if call else node))
        if call and found != model.UNKNOWN:
            return f"{found} {model.INSTANCE if call.is_new else model.CALL}"
        if found not in (model.UNKNOWN, NOTHING):
            return f"{found} {model.INSTANCE}" if type else found
        # In `x.copy(size = 1)`, the method's name tells much even if `x` is unknown.
        callee, step = self.syntax.links.get(node.id, (None, "")) if node else (None, "")
        method = self.syntax.head(callee) if callee and step == model.CALL else None
        if method and method.id in self.syntax.receivers:
            return f"{model.UNKNOWN} {self.text(method)} {model.CALL}"
        return model.UNKNOWN

    def _delegate(self, capture: str, match: ReferenceMatch) -> None:
        """Stores `this(...)` and `super(...)` under the name of what they call."""
        node = match[capture][0]
        scope = self.scopes.at(node.start_byte)
        if capture == "delegate.method":
            callee = f"{model.SUPER} {self._owner(scope.enclosing('function'))}"
        elif capture == "delegate.own":
            callee = self._owner(scope.enclosing("type"))
        else:
            callee = self.first_bases.get(scope.enclosing("type"), "")
        receiver, _, name = callee.rpartition(" ")
        if name.rstrip("?!").isidentifier():
            arguments = first(match, "arguments")
            call = Call(node, node, capture != "delegate.method")
            call.arguments = children(arguments) if arguments else None
            passed = self.typed.call_step(call) if self.typed else ""
            self.refs.add(Ref(line_of(node), name, "call", receiver, call.count, passed))

    def _require(self, node: Node, module: Node) -> None:
        step = self.syntax.atoms[node.id] = module_step(self.text(module))
        self._mention_module(line_of(node), step)
        if title := title_for(step[1:], dialect_for(step[1:])):  # as a route loads a component
            self.refs.add(Ref(line_of(node), title, "other", step))

    def _mention_module(self, line: int, step: str) -> None:
        """Lets the resolver find the files that import a module under a name of their own."""
        self.refs.add(Ref(line, model.module_stem(step[1:]), "import", model.WHOLE_MODULE))

    def _export(self, value: Node, alias: Node | None) -> None:
        name = self.text(alias) if alias else model.DEFAULT
        is_name = value.id in self.syntax.declared and not value.child_count
        expression = self.text(value) if is_name else self.expressions.of(value)
        self.bindings.add(Binding(line_of(value), name, model.EXPORT, expression))

    def _import(self, capture: str, found: Import) -> None:
        line, steps, value = line_of(found.node), found.steps, " ".join(found.steps)
        for index in range(1, len(steps)):
            # Of a long path, the packages are left out and the types are kept.
            if steps[index] == model.DEFAULT:
                self._mention_module(line, steps[0])
            elif index == len(steps) - 1 or steps[index][0].isupper():
                self.refs.add(Ref(line, steps[index], "import", " ".join(steps[:index])))
        exported = capture.startswith("export")
        if capture.endswith(".all"):
            kind = model.EXPORT_ALL if exported else model.IMPORT_ALL
            self.bindings.add(Binding(line, "", kind, value))
            return
        scope = self.scopes.at(found.node.start_byte).enclosing("block", "function")
        if scope.parent and not exported:
            variable = Variable(found.node, steps=value, imported=True)
            scope.variables.setdefault(found.name, []).append(variable)
            self.inner_names.add(found.name)
            return
        if capture == "import.default":
            self.refs.add(Ref(line, found.name, "import"))
        kind = model.EXPORT if exported else model.IMPORT
        self.bindings.add(Binding(line, found.name, kind, value))

    def _read_quoted(self, node: Node) -> None:
        """Reads a type that is written as a string, such as Python's `"Cart"`."""
        text = self.text(node)
        if found := _QUOTED_TYPE.fullmatch(text):
            self.syntax.atoms[node.id] = found[1].replace(".", " ")
        for path, name in _TYPE_NAME.findall(text):
            self.refs.add(Ref(line_of(node), name, "type", " ".join(words(path))))

    def _read_unparsed(self, node: Node) -> None:
        """Finds the calls in what the grammar leaves as text, such as the body of a C macro."""
        for line, text in enumerate(self.text(node).split("\n"), line_of(node)):
            for dot, name in _CALLED.findall(text):
                if name:
                    self.refs.add(Ref(line, name, "call", model.UNKNOWN if dot else ""))

    def _read_names(self, bases: set[int]) -> None:
        """The loop runs for every name in the repository, so its helpers are inlined."""
        syntax, expressions = self.syntax, self.expressions
        roles = syntax.roles
        calls, typed = syntax.callees, self.typed
        roles.update(dict.fromkeys(calls, "call"))
        roles.update(dict.fromkeys(bases, "inherit"))
        names, receivers, source = syntax.names, syntax.receivers, expressions.source
        offsets, innermost = self.scopes.offsets, self.scopes.innermost
        rebound = () if typed else self.inner_names
        skipped = syntax.declared.union(syntax.atoms)
        for key, node in names.items():
            if key in skipped:
                continue
            start, end = node.byte_range
            scope = innermost[bisect_right(offsets, start) - 1]
            if scope.kind == "ignore" or start == end:
                continue
            name, receiver = source[start:end].decode("utf-8", "replace").strip("`") or "`", ""
            if key in receivers:
                receiver = expressions.of(receivers[key])
            elif variables := scope.find(name, start):
                if name in rebound and len(variables) > 1 and self._read_rebound(variables, node):
                    continue
                is_import = variables[0].imported
                if is_import or key not in syntax.unshadowed:
                    if not is_import and key not in calls:
                        continue
                    receiver, name = self._stands_for(variables, node, name)
                    if not name:
                        continue
            role = roles.get(key) or ("type" if scope.kind == "annotation" else "other")
            if role == "key":  # of a destructured `require`
                role = "import" if receiver.startswith(model.MODULE) else "other"
            if receiver == NOTHING:
                receiver = model.UNKNOWN
            count, passed, frame = -1, "", ""
            if call := calls.get(key):
                count, passed = call.count, typed.call_step(call) if typed else ""
            if typed and scope.frame:
                frame = typed.frame_of(name, key, scope)
            self.refs.add((node.start_point[0] + 1, name, role, receiver, count, passed, frame))

    def _read_rebound(self, variables: list[Variable], use: Node) -> bool:
        """A name that is bound more than once is a use of each definition that it may stand for."""
        assert isinstance(self.expressions, UntypedExpressions)
        meant = self.expressions.definitions_at(variables, use)
        meant = [each.rpartition(" ") for each in meant if not each.endswith(model.DEFAULT)]
        named = [(receiver, name) for receiver, _, name in meant if name.isidentifier()]
        role, call = self.syntax.roles.get(use.id, "other"), self.syntax.callees.get(use.id)
        for receiver, name in named:
            self.refs.add(Ref(line_of(use), name, role, receiver, call.count if call else -1))
        return bool(named)

    def _stands_for(self, variables: list[Variable], use: Node, name: str) -> tuple[str, str]:
        """The receiver and name of a local import or alias, or of the member in `const { f } = a`.

        Calling any other variable is a use of its member `()`, if something is known about it.
        The name is empty if nothing is.
        """
        value = self.expressions.value_at(variables, use)
        if self.typed and self.typed.may_be_data(variables, value):
            if value != model.UNKNOWN:
                call = self.syntax.callees[use.id]
                passed = self.typed.call_step(call)
                self.refs.add(Ref(line_of(use), model.CALL, "call", value, call.count, passed))
            return f"{value} {model.UNLESS_CALLABLE}", name
        receiver, _, member = value.rpartition(" ")
        if member in (model.INSTANCE, model.CALL) or compounds.head_of(member) is not None:
            return value, model.CALL
        if not receiver and member.startswith(model.MODULE):
            return member, name
        first = variables[0]
        is_plain = not (
            first.type or first.steps or ("generic", first.node.id) in self.syntax.variables
        )
        written = first.value if len(variables) == 1 and is_plain else None
        if not receiver:
            is_alias = written and not self.typed and self.text(written) == member != name
            return "", member if is_alias and member.isidentifier() else ""
        is_key = written and self.syntax.roles.get(written.id) == "key"
        return receiver, member if member == name or first.imported or is_key else ""
