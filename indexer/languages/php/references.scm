; Names and expressions
[(name) (variable_name)] @name
(named_type (name) @name.type)
(variable_name (name) @ignore)
[(member_access_expression object: (_) @receiver name: (name) @property)
 (nullsafe_member_access_expression object: (_) @receiver name: (name) @property)
 (class_constant_access_expression . (_) @receiver (name) @property .)
 (scoped_property_access_expression scope: (_) @receiver name: (variable_name (name) @property))] @member
(qualified_name "\\" @receiver @root (name) @property) @member
(qualified_name (namespace_name (name) @receiver .) (name) @property) @member
(namespace_name (name) @receiver . (name) @property)
(qualified_name . "\\" @receiver @root . (namespace_name . (name) @property))
(function_call_expression function: (_) @callee) @call
[(member_call_expression object: (_) @receiver name: (name) @callee)
 (nullsafe_member_call_expression object: (_) @receiver name: (name) @callee)
 (scoped_call_expression scope: (_) @receiver name: (name) @callee)] @call
(object_creation_expression . [(name) (qualified_name)] @callee) @new
(argument name: (_) @ignore)
(parenthesized_expression (_) @inner) @same
(clone_expression (_) @inner) @same
[(string) (encapsed_string) (array_creation_expression)] @literal
(null) @nothing
((variable_name) @self (#eq? @self "$this"))
([(relative_scope) (name)] @self.type (#any-of? @self.type "self" "static"))
((relative_scope) @super (#eq? @super "parent"))

; Types
[(named_type (_) @inner) (optional_type (_) @inner) (type_list . (_) @inner .)] @same
(union_type . (_) @inner . (primitive_type) @_t . (#eq? @_t "null")) @same

; Tests of a type
(if_statement condition: (_ (binary_expression left: (variable_name) @narrowed "instanceof" right: (_) @type))
  body: (_) @region)
(binary_expression left: (binary_expression left: (variable_name) @narrowed "instanceof" right: (_) @type)
  "&&" right: (_) @region)

; Labels
(argument name: (_) @label.argument)
(_ arguments: (arguments (argument name: (_) @label.argument))) @receiver
(object_creation_expression (arguments (argument name: (_) @label.argument))) @receiver
(attribute . (_) @type parameters: (arguments (argument name: (_) @label.argument)))

; Scopes
[(anonymous_function) (arrow_function)] @scope.function
(function_definition name: (_) @definition return_type: (_)? @type) @scope.function
(method_declaration name: (_) @definition return_type: (_)? @type) @scope.function
[(class_declaration name: (_) @definition) (interface_declaration name: (_) @definition)
 (trait_declaration name: (_) @definition) (enum_declaration name: (_) @definition)] @scope.type
(anonymous_class) @scope.type
[(base_clause (_) @base) (class_interface_clause (_) @base)
 (use_declaration [(name) (qualified_name)] @base)]

; Variables
(simple_parameter type: (_)? @type name: (_) @variable)
(variadic_parameter name: (_) @variable)
(property_promotion_parameter type: (_)? @type name: (variable_name (name) @field) @variable)
(property_declaration type: (_)? @type
  (property_element name: (variable_name (name) @field) @ignore @value @nothing))
(const_element . (name) @variable)
(enum_case name: (_) @variable @value @self)
(assignment_expression left: (variable_name) @variable right: (_) @value)
(assignment_expression left: (member_access_expression object: (_) @_o name: (name) @field)
  right: (_) @value (#eq? @_o "$this"))
(foreach_statement "as" [(variable_name) @variable (pair (variable_name) @variable)])
(list_literal (variable_name) @variable)
(catch_clause type: (_) @type name: (_) @variable)

; Imports
(namespace_use_declaration) @ignore
(namespace_definition name: (_) @path @ignore !body) @package
(namespace_definition name: (_) @path @ignore body: (_)) @namespace
(namespace_use_declaration (namespace_name) @prefix) @group
(namespace_use_clause . [(name) (qualified_name)] @path alias: (_)? @alias) @import
