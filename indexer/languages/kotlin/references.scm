; Names and expressions
[(simple_identifier) (interpolated_identifier)] @name
(type_identifier) @name.type
(jump_expression (label) @name)
(navigation_expression . (_) @receiver (navigation_suffix (simple_identifier) @property)) @member
(directly_assignable_expression (_) @receiver . (navigation_suffix (simple_identifier) @property))
(call_expression . (_) @callee) @call
(call_expression . (_) @callee (call_suffix (value_arguments) @arguments .)) @call
(call_expression . (call_expression . (_) @callee) @call @inner (call_suffix . (annotated_lambda))) @same
(constructor_invocation . (_) @callee) @new
(constructor_delegation_call "this" @delegate.own (value_arguments) @arguments)
(constructor_delegation_call "super" @delegate.base (value_arguments) @arguments)
(infix_expression . (_) @receiver . (simple_identifier) @callee . (_) .) @call
(callable_reference (simple_identifier) @callee @call)
(callable_reference (type_identifier) @receiver (simple_identifier) @property)
(value_argument . (simple_identifier) @ignore . "=")
(parenthesized_expression (_) @inner) @same
(postfix_expression . (_) @inner "!!") @same
(elvis_expression . (_) @inner (jump_expression)) @same
(call_expression (navigation_expression . (_) @inner (navigation_suffix (_) @_m))
  (#any-of? @_m "apply" "also")) @same
(as_expression (_) @inner .) @cast
(indexing_expression . (_) @inner) @element
(string_literal) @literal
(call_expression . (simple_identifier) @_f (#match? @_f "^(mutable|hash|array)?([lL]ist|[sS]et|[mM]ap)Of$")) @literal
(null_literal) @nothing
(this_expression) @self
(this_expression (type_identifier) @inner) @cast
(super_expression) @super

; Types
(user_type (type_identifier) @inner) @same
(user_type (type_identifier) @receiver . (type_identifier) @property)
(nullable_type (user_type) @inner) @same
(user_type (type_identifier) @_t (type_arguments . (type_projection (_) @inner .) .)
  (#any-of? @_t "List" "MutableList" "ArrayList" "Set" "MutableSet" "Array" "Collection"
    "Iterable" "Sequence")) @many

; Labels
(value_argument . (simple_identifier) @label.argument . "=")
(call_expression (call_suffix (value_arguments
  (value_argument . (simple_identifier) @label.argument . "=")))) @receiver
(constructor_invocation (value_arguments
  (value_argument . (simple_identifier) @label.argument . "="))) @receiver
(enum_entry (value_arguments
  (value_argument . (simple_identifier) @label.argument . "=")) @self @receiver)
(constructor_delegation_call "this" @self @receiver (value_arguments
  (value_argument . (simple_identifier) @label.argument . "=")))

; Scopes
[(for_statement) (catch_block) (control_structure_body) (when_expression)] @scope.block
[(lambda_literal) (anonymous_function) (secondary_constructor) (anonymous_initializer)
 (getter) (setter)] @scope.function
(function_declaration (simple_identifier) @definition) @scope.function
(function_declaration (function_value_parameters) . [(user_type) (nullable_type)] @type) @scope.function
(call_expression (navigation_expression . (_) @receiver (navigation_suffix (_) @_m))
  (call_suffix . (annotated_lambda (lambda_literal) @scope.function @rebinds))
  (#any-of? @_m "apply" "run"))
(call_expression (simple_identifier) @_m
  (call_suffix (value_arguments . (value_argument (_) @receiver) .)
    (annotated_lambda (lambda_literal) @scope.function @rebinds))
  (#eq? @_m "with"))
(call_expression
  (call_expression (simple_identifier) @_m
    (call_suffix (value_arguments . (value_argument (_) @receiver) .)))
  (call_suffix . (annotated_lambda (lambda_literal) @scope.function @rebinds))
  (#eq? @_m "with"))
(function_body . (call_expression) @result .)
(class_declaration (type_identifier) @definition) @scope.type
(object_declaration (type_identifier) @definition) @scope.type
(companion_object (type_identifier) @definition)
(object_literal) @scope.type
(delegation_specifier [(user_type) @base (constructor_invocation (user_type) @base)
  (explicit_delegation (user_type) @base)])

; Variables
(type_parameter (type_identifier) @generic (user_type)? @value)
(type_alias (type_identifier) @variable (user_type) @value)
(variable_declaration (simple_identifier) @variable)
(property_declaration (variable_declaration (simple_identifier) @variable) "=" . (_) @value)
(property_declaration (variable_declaration (simple_identifier) @variable)
  (property_delegate (call_expression (simple_identifier) @_f
    (call_suffix (annotated_lambda (lambda_literal (statements (_) @value .))))))
  (#eq? @_f "lazy"))
(for_statement (variable_declaration (simple_identifier) @variable) . (_) @each)
(variable_declaration (simple_identifier) @variable . (_) @type)
(parameter (simple_identifier) @variable . (_) @type)
(class_parameter (simple_identifier) @variable . ":" . (_) @type)
(parameter_with_optional_type (simple_identifier) @variable)
(catch_block (simple_identifier) @variable . (_) @type)
(lambda_literal . "{" @variable.it . (statements))
(call_expression (navigation_expression . (_) @each (navigation_suffix (_) @_m))
  (call_suffix . (annotated_lambda (lambda_literal . "{" @variable.it . (statements))))
  (#any-of? @_m "forEach" "map" "mapNotNull" "filter" "any" "all" "find" "first" "firstOrNull"))
(call_expression (navigation_expression . (_) @value (navigation_suffix (_) @_m))
  (call_suffix . (annotated_lambda (lambda_literal . "{" @variable.it . (statements))))
  (#any-of? @_m "let" "also" "takeIf"))
(call_expression (navigation_expression . (_) @each (navigation_suffix (_) @_m))
  (call_suffix . (annotated_lambda (lambda_literal
    (lambda_parameters . (variable_declaration . (simple_identifier) @variable .) .))))
  (#any-of? @_m "forEach" "map" "mapNotNull" "filter" "any" "all" "find" "first" "firstOrNull"))
(call_expression (navigation_expression . (_) @value (navigation_suffix (_) @_m))
  (call_suffix . (annotated_lambda (lambda_literal
    (lambda_parameters . (variable_declaration . (simple_identifier) @variable .) .))))
  (#any-of? @_m "let" "also" "takeIf"))
(enum_entry (simple_identifier) @variable @value @self)

; Imports
[(package_header) (import_header)] @ignore
(package_header (identifier) @path) @package
(import_header (identifier) @path) @import
(import_header (identifier) @path (import_alias (_) @alias)) @import
(import_header (identifier) @path (wildcard_import)) @import.all
