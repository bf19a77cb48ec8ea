; Types
(type_identifier) @name.type
(nested_type_identifier module: (_) @receiver name: (_) @property) @member
(nested_identifier . (_) @receiver (_) @property .) @member
(type_annotation (_) @inner) @same
(parenthesized_type (_) @inner) @same
(readonly_type (_) @inner) @same
(flow_maybe_type (_) @inner) @same
(generic_type name: (_) @inner) @same
(union_type (_) @operand) @either.type
(literal_type (_) @inner) @same
((predefined_type) @nothing (#any-of? @nothing "void" "never"))
(array_type (_) @inner) @many
(generic_type name: (_) @_t type_arguments: (type_arguments . (_) @inner)
  (#any-of? @_t "Array" "ReadonlyArray" "Set" "Iterable")) @many
(generic_type name: (_) @_t type_arguments: (type_arguments . (_) @inner)
  (#any-of? @_t "Promise" "Readonly" "Partial" "Required" "NonNullable")) @same
(generic_type name: (_) @_t type_arguments: (_) @type_arguments
  (#any-of? @_t "Map" "ReadonlyMap" "WeakMap" "WeakRef")) @of
(new_expression constructor: (identifier) @_t type_arguments: (_) @type_arguments
  (#any-of? @_t "Map" "WeakMap" "WeakRef")) @of
(tuple_type) @tuple.type
(function_type parameters: (_) @parameters return_type: (_) @type) @function_type
(function_type parameters: (_ (_ type: (_) @inner) @same))
((predefined_type) @literal.String (#eq? @literal.String "string"))
((predefined_type) @literal.Number (#any-of? @literal.Number "number" "boolean"))
(object_type (property_signature name: (_) @key type: (_) @type)) @shape
(this_type) @self
(non_null_expression (_) @inner) @same
(instantiation_expression . (_) @inner) @same
(satisfies_expression . (_) @inner) @same
(as_expression . (_) @inner .) @same
(as_expression (_) (_) @inner .) @cast

; Objects and patterns that are given a type, which tells what their keys mean
(variable_declarator type: (_) @inner value: (object) @cast)
(as_expression . (object) @cast . (_) @inner)
(satisfies_expression . (object) @cast . (_) @inner)
(required_parameter pattern: (object_pattern) @cast type: (_) @inner)
(function_declaration return_type: (_) @inner body: (_ (return_statement (object) @cast)))
(method_definition return_type: (_) @inner body: (_ (return_statement (object) @cast)))
(arrow_function return_type: (_) @inner body: (parenthesized_expression (object) @cast))

; Scopes
(function_declaration return_type: (_) @type) @scope.function
(function_expression return_type: (_) @type) @scope.function
(arrow_function return_type: (_) @type) @scope.function
(method_definition return_type: (_) @type) @scope.function
(function_signature name: (_) @definition return_type: (_)? @type) @scope.function
(method_signature name: (_) @owner return_type: (_)? @type) @scope.function
(abstract_method_signature name: (_) @owner return_type: (_)? @type) @scope.function
(public_field_definition name: (_) @owner value: (arrow_function) @scope.function)
[(function_type) (call_signature) (construct_signature) (constructor_type)] @scope.function
(abstract_class_declaration name: (_) @definition) @scope.type
(interface_declaration name: (_) @definition) @scope.type
(type_alias_declaration name: (_) @definition) @scope.type
(enum_declaration name: (_) @definition) @scope.type
(internal_module name: (identifier) @definition)
(extends_clause value: (_) @base)
(implements_clause (_) @base)
(extends_type_clause type: (_) @base)
(type_alias_declaration value: [(type_identifier) (generic_type) (array_type) (nested_type_identifier)] @base)
(type_alias_declaration value: [(intersection_type [(type_identifier) (generic_type) (nested_type_identifier)] @base)
  (intersection_type (intersection_type [(type_identifier) (generic_type) (nested_type_identifier)] @base))])

; Variables
(type_parameter name: (_) @generic constraint: (constraint (_) @value)?)
(variable_declarator name: (identifier) @variable type: (_) @type)
(required_parameter pattern: (identifier) @variable type: (_)? @type)
(optional_parameter pattern: (identifier) @variable type: (_)? @type)
(call_expression function: (member_expression object: (_) @each property: (_) @_m)
  arguments: (arguments . (arrow_function [parameter: (identifier) @variable
    parameters: (formal_parameters . (required_parameter pattern: (identifier) @variable !type))]))
  (#any-of? @_m "forEach" "map" "flatMap" "filter" "find" "some" "every"))
(call_expression function: (member_expression object: (_) @value property: (_) @_p)
  arguments: (arguments . (arrow_function parameters: (formal_parameters . (required_parameter pattern: [
    (identifier) @variable
    (object_pattern (shorthand_property_identifier_pattern) @variable @key)
    (object_pattern (pair_pattern key: (property_identifier) @key value: (identifier) @variable))] !type))))
  (#eq? @_p "then"))
(_ pattern: (identifier) @parameter type: (_) @_t
  (#match? @_t "=>|(Callback|Handler|Listener|Fn|Func|Function)\\b"))
(call_expression function: (_) @callee arguments: (arguments
  (arrow_function [parameter: (_) @parameters parameters: (_ (_)) @parameters]) @passed))
(variable_declarator type: (_) @type
  value: (arrow_function [parameter: (_) @parameters parameters: (_ (_)) @parameters]) @passed)
(function_declaration return_type: (_) @type body: (_ (return_statement
  (arrow_function [parameter: (_) @parameters parameters: (_ (_)) @parameters]) @passed)))
(type_alias_declaration name: (_) @variable value: [(function_type) (union_type)] @value)
(required_parameter pattern: (object_pattern [(shorthand_property_identifier_pattern) @variable @key
  (pair_pattern key: (property_identifier) @key value: (identifier) @variable)]) @value type: (_))
(assignment_expression "using" left: (identifier) @variable right: (_) @value)
(required_parameter pattern: (this) @variable type: (_) @type)
(required_parameter [(accessibility_modifier) "readonly"] pattern: (_) @field type: (_)? @type)
(optional_parameter [(accessibility_modifier) "readonly"] pattern: (_) @field type: (_)? @type)
(public_field_definition name: (_) @field type: (_)? @type value: (_)? @value)
(interface_body (property_signature name: (_) @field type: (_)? @type))
(enum_body [(property_identifier) @field (enum_assignment name: (_) @field)])
(type_alias_declaration value: [(object_type (property_signature name: (_) @field type: (_) @type))
  (_ (object_type (property_signature name: (_) @field type: (_) @type)))
  (_ (_ (object_type (property_signature name: (_) @field type: (_) @type))))])

(import_require_clause (identifier) @alias source: (_) @module) @import
(export_statement "=" (identifier) @value) @export
