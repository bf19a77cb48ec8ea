; Names and expressions
(identifier) @name
(type_identifier) @name.type
(field_access object: (_) @receiver field: (_) @property) @member
(scoped_identifier scope: (_) @receiver name: (_) @property) @member
(scoped_type_identifier . (_) @receiver (type_identifier) @property .) @member
(method_invocation !object name: (_) @callee @unshadowed arguments: (_) @arguments) @call
(method_invocation object: (_) @receiver name: (_) @callee arguments: (_) @arguments) @call
(method_reference . (_) @receiver (identifier) @property @callee @call .)
(method_reference . (_) @callee @call "new")
(object_creation_expression type: (_) @callee arguments: (_) @arguments) @new
(explicit_constructor_invocation constructor: (this) @delegate.own arguments: (_) @arguments)
(explicit_constructor_invocation constructor: (super) @delegate.base arguments: (_) @arguments)
(enum_constant arguments: (_) @arguments @delegate.own)
(annotation name: (identifier) @name.type)
(marker_annotation name: (identifier) @name.type)
(element_value_pair key: (_) @ignore)
(parenthesized_expression (_) @inner) @same
(cast_expression type: (_) @inner) @cast
(array_access array: (_) @inner) @element
[(string_literal) (class_literal) (integral_type) (boolean_type) (floating_point_type)] @literal
(null_literal) @nothing
(this) @self
(super) @super
(field_access object: (_) @inner field: (this)) @cast

; Types
((type_identifier) @nothing (#eq? @nothing "var"))
(generic_type . (_) @inner) @same
(array_type element: (_) @inner) @many
(generic_type (type_identifier) @_t (type_arguments . (_) @inner .)
  (#any-of? @_t "List" "ArrayList" "Set" "Collection" "Iterable" "Iterator" "Optional")) @many

; Labels
(annotation name: (_) @type arguments: (_ (element_value_pair key: (_) @label.key)))

; Scopes
[(block) (for_statement) (enhanced_for_statement) (catch_clause)] @scope.block
(method_declaration type: (_) @type name: (_) @definition) @scope.function
(constructor_declaration name: (_) @definition) @scope.function
(compact_constructor_declaration name: (_) @definition) @scope.function
(lambda_expression) @scope.function
[(class_declaration name: (_) @definition) (interface_declaration name: (_) @definition)
 (enum_declaration name: (_) @definition) (record_declaration name: (_) @definition)
 (annotation_type_declaration name: (_) @definition)] @scope.type
(object_creation_expression (class_body) @scope.type)
(superclass (_) @base)
(type_list (_) @base)

; Variables
(type_parameter (type_identifier) @generic (type_bound . (_) @value)?)
(variable_declarator name: (_) @variable)
(local_variable_declaration type: (_) @type
  declarator: (variable_declarator name: (_) @variable value: (_)? @value))
(field_declaration type: (_) @type declarator: (variable_declarator name: (_) @variable))
(constant_declaration type: (_) @type declarator: (variable_declarator name: (_) @variable))
(formal_parameter type: (_) @type name: (_) @variable)
(resource type: (_) @type name: (_) @variable value: (_) @value)
(catch_formal_parameter name: (_) @variable)
(catch_formal_parameter (catch_type . (_) @type .) name: (_) @variable)
(enhanced_for_statement type: (_) @type name: (_) @variable value: (_) @each)
(instanceof_expression right: (_) @type name: (_) @variable)
(type_pattern . (_) @type (identifier) @variable .)
(lambda_expression parameters: (identifier) @variable)
(inferred_parameters (identifier) @variable)
(enum_constant name: (_) @variable @value @self)

; Imports
[(package_declaration) (import_declaration)] @ignore
(package_declaration [(identifier) (scoped_identifier)] @path) @package
(import_declaration [(identifier) (scoped_identifier)] @path .) @import
(import_declaration [(identifier) (scoped_identifier)] @path (asterisk)) @import.all
