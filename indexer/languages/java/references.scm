; Names and expressions
(identifier) @name
(type_identifier) @name.type
(field_access object: (_) @receiver field: (_) @property) @member
(scoped_identifier scope: (_) @receiver name: (_) @property) @member
(scoped_type_identifier . (_) @receiver (type_identifier) @property .) @member
(method_invocation !object name: (_) @callee @unshadowed arguments: (_) @arguments) @call
(method_invocation object: (_) @receiver name: (_) @callee arguments: (_) @arguments) @call
(method_invocation type_arguments: (_) @type_arguments) @of
(method_reference . (_) @receiver (identifier) @property @callee .) @reference
(method_reference . (_) @callee "new") @reference.new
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
(array_creation_expression type: (_) @inner) @many
(array_creation_expression dimensions: (_) @dimensions) @of
(assignment_expression left: (_) @inner) @same
(update_expression (_) @inner) @same
(ternary_expression consequence: (_) @operand alternative: (_) @operand) @either
(binary_expression left: (_) @operand ["+" "-" "*" "/" "%" "&" "|" "^"] right: (_) @operand) @arithmetic
(binary_expression left: (_) @operand ["<<" ">>" ">>>"]) @arithmetic
(unary_expression operand: (_) @operand) @arithmetic
(string_literal) @literal.String
(class_literal . (_) @inner) @literal.Class
[(true) (false) (boolean_type) (instanceof_expression)
 (binary_expression ["==" "!=" "<" ">" "<=" ">=" "&&" "||"]) (unary_expression "!")] @literal.boolean
[(decimal_integer_literal) (hex_integer_literal) (octal_integer_literal) (binary_integer_literal)
 (integral_type "int")] @literal.int
([(decimal_integer_literal) (hex_integer_literal) (octal_integer_literal) (binary_integer_literal)]
  @literal.long (#match? @literal.long "[lL]$"))
[(decimal_floating_point_literal) (hex_floating_point_literal) (floating_point_type "double")] @literal.double
([(decimal_floating_point_literal) (hex_floating_point_literal)] @literal.float
  (#match? @literal.float "[fF]$"))
[(character_literal) (integral_type "char")] @literal.char
(integral_type "long") @literal.long
(integral_type "short") @literal.short
(integral_type "byte") @literal.byte
(floating_point_type "float") @literal.float
(null_literal) @nothing
(this) @self
(super) @super
(field_access object: (_) @inner field: (this)) @cast

; Types
((type_identifier) @nothing (#eq? @nothing "var"))
(generic_type . (_) @inner (type_arguments) @type_arguments) @same @of
(array_type element: (_) @inner dimensions: (_) @dimensions) @many @of
(wildcard) @literal.Object
[(wildcard (_) @inner .) (annotated_type (_) @inner .)] @same

; Labels
(annotation name: (_) @type arguments: (_ (element_value_pair key: (_) @label.key)))

; Scopes
[(block) (for_statement) (enhanced_for_statement) (catch_clause) (switch_rule)
 (try_with_resources_statement)] @scope.block
; What a successful test binds does not outlive the `if`, unless an `else` leaves the block.
(if_statement condition: (_ [(instanceof_expression name: (_)) (binary_expression "&&")]) @scope.block
  consequence: (_) @body !alternative)
(method_declaration type: (_) @type name: (_) @definition) @scope.function
(constructor_declaration name: (_) @definition) @scope.function
(compact_constructor_declaration name: (_) @definition) @scope.function
(lambda_expression parameters: (_) @parameters) @scope.function @lambda
(cast_expression type: (_) @type value: (lambda_expression) @scope.function)
(lambda_expression body: (expression) @result)
(return_statement (_) @result)
[(class_declaration name: (_) @definition) (interface_declaration name: (_) @definition)
 (enum_declaration name: (_) @definition) (record_declaration name: (_) @definition)
 (annotation_type_declaration name: (_) @definition)] @scope.type
(record_declaration parameters: (_) @parameters) @scope.type
(object_creation_expression type: (_) @type (class_body) @scope.type)
(enum_constant name: (_) @type body: (_) @scope.type)
(superclass (_) @base)
(type_list (_) @base)

; Variables
(type_parameter (type_identifier) @generic)
(type_parameter (type_identifier) @of (type_bound (_) @bound))
(variable_declarator name: (_) @variable)
(local_variable_declaration type: (_) @type
  declarator: (variable_declarator name: (_) @variable value: (_)? @value))
(field_declaration type: (_) @type
  declarator: (variable_declarator name: (_) @variable value: (_)? @value))
(constant_declaration type: (_) @type declarator: (variable_declarator name: (_) @variable))
(formal_parameter type: (_) @type name: (_) @variable @parameter)
(spread_parameter (_) @type . (variable_declarator name: (_) @variable @parameter @variadic))
[(variable_declarator name: (_) @of dimensions: (_) @dimensions)
 (formal_parameter name: (_) @of dimensions: (_) @dimensions)]
(resource type: (_) @type name: (_) @variable value: (_) @value)
(catch_formal_parameter name: (_) @variable)
(catch_type (_) @operand) @either.type
(catch_formal_parameter (catch_type) @type name: (_) @variable)
(enhanced_for_statement type: (_) @type name: (_) @variable value: (_) @each)
(instanceof_expression right: (_) @type name: (_) @variable)
(type_pattern . (_) @type (identifier) @variable .)
(record_pattern_component . (_) @type (identifier) @variable .)
(lambda_expression parameters: (identifier) @variable)
(inferred_parameters (identifier) @variable)
(enum_constant name: (_) @variable @value @self)

; Imports
[(package_declaration) (import_declaration)] @ignore
(package_declaration [(identifier) (scoped_identifier)] @path) @package
(import_declaration [(identifier) (scoped_identifier)] @path .) @import
(import_declaration [(identifier) (scoped_identifier)] @path (asterisk)) @import.all
