; Names and expressions
[(identifier) (package_identifier)] @name
(type_identifier) @name.type
(selector_expression operand: (_) @receiver field: (_) @property) @member
(qualified_type package: (_) @receiver name: (_) @property) @member
(call_expression function: (_) @callee arguments: (_) @arguments) @call
; One call may give all the arguments of another.
(call_expression function: (_) @callee arguments: (argument_list . (call_expression) .)) @call
; The grammar cannot tell `f[T](x)` from a conversion, or from a call of an element.
(type_conversion_expression type: (generic_type) @callee) @call
(call_expression function: (index_expression operand: (_) @callee)) @call
(call_expression function: (identifier) @_f arguments: (argument_list . (_) @inner)
  (#any-of? @_f "new" "make")) @cast
(composite_literal type: (_) @inner) @cast
(composite_literal type: [(type_identifier) (qualified_type) (generic_type)] @callee) @new
(parenthesized_expression (_) @inner) @same
(unary_expression operator: ["&" "*"] operand: (_) @inner) @same
(type_assertion_expression type: (_) @inner) @cast
(index_expression operand: (_) @inner) @element
(unary_expression operator: "<-" operand: (_) @inner) @element
(nil) @nothing
(expression_list . (_) @inner .) @same
(expression_list . (_) . (_)) @tuple
(call_expression function: (selector_expression) @_f arguments: (argument_list (_) @inner)
  (#match? @_f "^sync\\.OnceValues?$")) @same

; Types
(pointer_type (_) @inner) @same
(generic_type type: (_) @inner) @same
[(slice_type element: (_) @inner) (array_type element: (_) @inner) (map_type value: (_) @inner)
 (channel_type value: (_) @inner)] @many
[(function_type result: (_) @type) (func_literal result: (_) @type)] @function_type
(parameter_declaration type: (_) @inner) @same
(parameter_list . (_) @inner) @same
; In `(a, b T)`, one declaration stands for two results, so only the first is followed.
(_ result: (parameter_list . (_) . (_)) @tuple.type (#not-match? @tuple.type "[(,]\\s*\\w+,\\s*\\w+ "))
((type_identifier) @literal (#any-of? @literal "string" "int" "bool" "byte"))

; Labels
(composite_literal body: (_) @same) @inner
(literal_value (literal_element (literal_value) @element)) @inner
(literal_value (keyed_element value: (literal_element (literal_value) @element))) @inner
(literal_value (keyed_element key: (literal_element (identifier) @label.key @ignore))) @receiver

; Scopes
[(block) (if_statement) (for_statement) (type_switch_statement) (expression_switch_statement)
 (expression_case) (type_case) (communication_case) (default_case)] @scope.block
[(func_literal) (function_type)] @scope.function
(function_declaration name: (_) @definition result: (_)? @type) @scope.function
(method_declaration name: (_) @owner result: (_)? @type) @scope.function
(method_elem name: (_) @owner result: (_)? @type) @scope.function
(type_spec name: (_) @definition) @scope.type
(field_declaration !name type: (_) @base)
(type_spec type: [(slice_type) (array_type) (map_type)] @base)
(interface_type (type_elem . (_) @base .))

; Variables
(type_parameter_declaration name: (_) @generic)
(type_alias name: (_) @variable type: (_) @value)
(parameter_declaration name: (_) @variable type: (_) @type)
(variadic_parameter_declaration name: (_) @variable)
(field_declaration name: (_) @field type: (_) @type)
(const_spec name: (identifier) @variable type: (_)? @type)
(var_spec name: (identifier) @variable type: (_)? @type)
(var_spec . name: (identifier) @variable . value: (_) @value)
(var_spec !type value: (_) @value) @pattern
(short_var_declaration left: (expression_list (identifier) @variable))
(short_var_declaration left: (expression_list . (identifier) @variable .) right: (_) @value)
(short_var_declaration left: (expression_list . (_) . (_)) @pattern right: (_) @value)
(receive_statement left: (expression_list (identifier) @variable) ":=")
(receive_statement left: (expression_list . (identifier) @variable) ":=" right: (_) @value)
(range_clause left: (expression_list (identifier) @variable))
(range_clause left: (expression_list (_) . (identifier) @variable) right: (_) @each)
(type_switch_statement alias: (expression_list (identifier) @variable))
(type_switch_statement alias: (expression_list (identifier) @narrowed)
  (type_case . type: (_) @type . ":") @region (#not-match? @region "^case [^:]*,"))

; Imports
[(package_clause) (import_declaration)] @ignore
(package_clause (_) @path) @package
(import_spec name: (package_identifier)? @alias path: (_) @module) @import
(import_spec name: (dot) path: (_) @module) @import.all
