; What JavaScript and TypeScript share.

; Names and expressions
[(identifier) (shorthand_property_identifier)] @name
(member_expression object: (_) @receiver property: (_) @property) @member
(call_expression function: (_) @callee) @call
(call_expression function: (super) @delegate.base)
(new_expression constructor: (_) @callee) @new
(decorator [(identifier) (member_expression)] @callee @call)
(call_expression
  function: (member_expression object: (_) @callee property: (_) @_p @name.call)
  (#any-of? @_p "call" "apply")) @call
(call_expression
  function: (member_expression object: (_) @inner property: (_) @_p) (#eq? @_p "bind")) @same
(member_expression object: (_) @inner property: (_) @_p (#eq? @_p "prototype")) @cast
(parenthesized_expression . (_) @inner .) @same
(await_expression (_) @inner) @same
(assignment_expression right: (_) @inner) @same
(subscript_expression object: (_) @inner index: [(number) (identifier)]) @element
(augmented_assignment_expression operator: ["||=" "??="] right: (_) @inner) @same
(ternary_expression consequence: (_) @operand alternative: (_) @operand) @either
(binary_expression left: (_) @operand operator: ["??" "||"] right: (_) @operand) @either
[(array) (number)] @literal
[(string) (template_string)] @literal.String
(regex) @literal.RegExp
[(null) (undefined)] @nothing
(this) @self
(super) @super

; A promise stands for what it gives.
(new_expression constructor: (identifier) @_c (#eq? @_c "Promise")) @unknown
(call_expression function: (member_expression object: (call_expression function: (import)) property: (_) @_p)
  arguments: (arguments . (arrow_function body: [(member_expression) @inner (identifier) @inner
    (parenthesized_expression (object . (pair value: (_) @inner) .))]))
  (#eq? @_p "then")) @same

; A wrapper stands for the function that it is given, and a loader for what it imports.
(call_expression function: [(identifier) @_f (member_expression property: (_) @_f)]
  arguments: (arguments . [(identifier) (call_expression)] @inner)
  (#any-of? @_f "memo" "forwardRef" "observer" "debounce" "throttle" "memoize")) @same
(call_expression function: (identifier) @_f arguments: (arguments . [(identifier) (call_expression)] @inner)
  (#match? @_f "^with[A-Z]") (#match? @inner "^[A-Z][a-z]|^(with[A-Z]|connect|memo)|[hH]andler$")) @same
(call_expression function: (call_expression) arguments: (arguments . (identifier) @inner .)
  (#match? @inner "^[A-Z][a-z]")) @same
(call_expression function: [(identifier) @_f (member_expression property: (_) @_f)]
  arguments: (arguments . (arrow_function body: (call_expression) @inner))
  (#match? @_f "^(lazy\\w*|dynamic|loadable|defineAsyncComponent)$") (#match? @inner "^import\\(")) @same

; Tests of a type
(if_statement condition: (_ (binary_expression left: (identifier) @narrowed "instanceof" right: (_) @type))
  consequence: (_) @region)
(binary_expression left: (binary_expression left: (identifier) @narrowed "instanceof" right: (_) @type)
  "&&" right: (_) @region)
(ternary_expression condition: (binary_expression left: (identifier) @narrowed "instanceof" right: (_) @type)
  consequence: (_) @region)
(if_statement
  condition: (_ (unary_expression "!" (_ (binary_expression left: (identifier) @narrowed "instanceof" right: (_) @type))))
  consequence: [(return_statement) (throw_statement) (continue_statement)
    (statement_block [(return_statement) (throw_statement) (continue_statement)] .)]) @after

; Labels
(object [(pair key: (property_identifier) @label.key) (shorthand_property_identifier) @label.key
  (method_definition name: (property_identifier) @label.key)]) @receiver
(object_pattern [(shorthand_property_identifier_pattern) @label.key
  (object_assignment_pattern left: (shorthand_property_identifier_pattern) @label.key)
  (pair_pattern key: (property_identifier) @label.key)]) @receiver
(variable_declarator name: (object_pattern) @same value: (_) @inner)

; Scopes
[(statement_block) (for_statement) (for_in_statement) (catch_clause) (switch_body)] @scope.block
(function_declaration name: (_) @definition) @scope.function @rebinds
(generator_function_declaration name: (_) @definition) @scope.function @rebinds
(function_expression name: (_)? @definition) @scope.function @rebinds
(generator_function) @scope.function @rebinds
(arrow_function) @scope.function
(method_definition name: (_) @owner) @scope.function
(object (method_definition) @scope.function @rebinds)
(variable_declarator name: (identifier) @owner
  value: [(arrow_function) (function_expression)] @scope.function)
(pair key: (_) @owner value: (arrow_function) @scope.function)
(class_declaration name: (_) @definition) @scope.type
(class name: (_)? @definition) @scope.type
(return_statement (_) @result)
(arrow_function body: [(new_expression) (call_expression) (identifier) (member_expression)
  (parenthesized_expression) (await_expression) (this)] @result)

; Variables
(variable_declarator name: (identifier) @variable value: (_) @value)
(variable_declarator name: (identifier) @variable @value @nothing !value)
(assignment_expression left: (identifier) @assigned right: (_) @value)
(arrow_function parameter: (identifier) @variable)
(catch_clause parameter: (identifier) @variable)
(shorthand_property_identifier_pattern) @variable
(pair_pattern value: (identifier) @variable)
(array_pattern (identifier) @variable)
(variable_declarator name: (array_pattern) @pattern value: (_) @value (#not-match? @pattern "[\\[,]\\s*,"))
(for_in_statement left: (array_pattern) @pattern "of" right: (_) @each (#not-match? @pattern "[\\[,]\\s*,"))
(rest_pattern (identifier) @variable)
(assignment_pattern left: (identifier) @variable)
(for_in_statement left: (identifier) @variable)
(for_in_statement left: (identifier) @variable "of" right: (_) @each)
(variable_declarator
  name: (object_pattern (shorthand_property_identifier_pattern) @variable @key) value: (_) @value)
(variable_declarator
  name: (object_pattern (pair_pattern key: (property_identifier) @key value: (identifier) @variable))
  value: (_) @value)
(variable_declarator
  name: (array_pattern (object_pattern (shorthand_property_identifier_pattern) @variable @key))
  value: (_) @value)
(call_expression function: (member_expression object: (_) @value property: (_) @_p)
  arguments: (arguments . (arrow_function parameter: (identifier) @variable)) (#eq? @_p "then"))
(assignment_expression left: (member_expression object: (this) property: (_) @field)
  right: (_) @value)

; Imports and exports
(import_statement) @ignore
(export_statement source: (_)) @ignore
(export_specifier alias: (_) @ignore)
(import_statement (import_clause (identifier) @alias) source: (_) @module) @import.default
(import_statement (import_clause (namespace_import (_) @alias)) source: (_) @module) @import
; A pattern for each specifier would stay open until the source, which takes cubic time.
(import_statement (import_clause (named_imports) @specifiers) source: (_) @module) @import
(export_statement (export_clause) @specifiers source: (_) @module) @export
(export_statement (namespace_export (_) @alias) source: (_) @module) @export
(export_statement "*" source: (_) @module) @export.all
(export_statement (export_clause (export_specifier name: (_) @value alias: _ @alias)) !source) @export
(export_statement "default" declaration: (_ name: (_) @value)) @export
(export_statement "default" value: (_) @value) @export
(call_expression function: [(identifier) (import)] @_f arguments: (arguments . (string) @module .)
  (#any-of? @_f "require" "import")) @require
(call_expression
  function: [(member_expression property: (_) @_f) (await_expression (member_expression property: (_) @_f))]
  arguments: (arguments . (string) @module .) (#any-of? @_f "importActual" "requireActual")) @require
(assignment_expression left: (member_expression) @_l right: (_) @value
  (#eq? @_l "module.exports")) @export
(assignment_expression left: (member_expression) @_l
  right: (object (pair key: (property_identifier) @alias value: (identifier) @value))
  (#eq? @_l "module.exports")) @export
(assignment_expression left: (member_expression object: (_) @_o property: (_) @alias)
  right: [(identifier) (member_expression) (call_expression)] @value
  (#any-of? @_o "exports" "module.exports")) @export
