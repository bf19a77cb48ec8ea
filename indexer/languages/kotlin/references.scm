; Names and expressions
[(simple_identifier) (interpolated_identifier)] @name
(type_identifier) @name.type
(jump_expression (label) @name)
(navigation_expression . (_) @receiver (navigation_suffix (simple_identifier) @property)) @member
(directly_assignable_expression (_) @receiver . (navigation_suffix (simple_identifier) @property))
(call_expression . (_) @callee (call_suffix (value_arguments)? @arguments)) @call
(call_expression (call_suffix (type_arguments) @type_arguments)) @of
(call_expression (call_suffix (annotated_lambda (lambda_literal) @trailing))) @of
; The grammar may read `f(a) { }` as a call of `f(a)`.
(call_expression
  . (call_expression) @inner @of (call_suffix . (annotated_lambda (lambda_literal) @trailing))) @same
(constructor_invocation . (_) @callee (value_arguments) @arguments) @new
(constructor_delegation_call "this" @delegate.own (value_arguments) @arguments)
(constructor_delegation_call "super" @delegate.base (value_arguments) @arguments)
(infix_expression . (_) @receiver . (simple_identifier) @callee . (_) @operand .) @call
(callable_reference (simple_identifier) @callee) @reference
(callable_reference (type_identifier) @receiver (simple_identifier) @property)
(navigation_expression (navigation_suffix "::" (simple_identifier) @callee)) @reference
(value_argument (_) @inner .) @same
(value_argument . (simple_identifier) @ignore . "=")
(spread_expression (_) @inner) @same @spread
(parenthesized_expression (_) @inner) @same
(postfix_expression . (_) @inner) @same
(prefix_expression ["-" "+" "++" "--"] (_) @inner) @same
(as_expression (_) @inner .) @cast
(indexing_expression . (_) @receiver (indexing_suffix . (_) @operand)) @operator.get
(additive_expression . (_) @receiver "+" (_) @operand .) @operator.plus
(additive_expression . (_) @receiver "-" (_) @operand .) @operator.minus
(multiplicative_expression . (_) @receiver "*" (_) @operand .) @operator.times
(multiplicative_expression . (_) @receiver "/" (_) @operand .) @operator.div
(multiplicative_expression . (_) @receiver "%" (_) @operand .) @operator.rem
(range_expression . (_) @receiver (_) @operand .) @operator.rangeTo
(elvis_expression (_) @operand) @either
(if_expression (control_structure_body) @operand) @either
(when_expression (when_entry (control_structure_body) @operand)) @either
(try_expression (statements (_) @operand .)) @either
(try_expression (catch_block (statements (_) @operand .))) @either
(control_structure_body (_) @inner .) @same
(control_structure_body (statements (_) @inner .) @same)
(string_literal) @literal.String
(character_literal) @literal.Char
[(integer_literal) (hex_literal) (bin_literal)] @literal.IntegerLiteral
; Once it is in a variable, a whole number no longer takes the type that is wanted.
(property_declaration [(integer_literal) (hex_literal) (bin_literal)] @literal.Integer
  (#match? @literal.Integer "^(.{1,9}|0[xX][0-7].{7})$"))
(long_literal) @literal.Long
(real_literal) @literal.Double
((real_literal) @literal.Float (#match? @literal.Float "[fF]$"))
[(boolean_literal) (check_expression) (equality_expression) (comparison_expression)
 (conjunction_expression) (disjunction_expression) (prefix_expression "!")] @literal.Boolean
(callable_reference (type_identifier) @inner "class") @literal.KClass
(navigation_expression . (_) @inner (navigation_suffix "class")) @literal.KClass
[(null_literal) (jump_expression)] @nothing
(this_expression) @self
(this_expression (type_identifier) @inner) @self.labelled
(super_expression) @super
(super_expression (user_type) @inner) @cast

; Types
(user_type (type_identifier) @inner) @same
(user_type (type_identifier) @receiver . (type_identifier) @property)
(user_type (type_arguments) @type_arguments .) @of
[(nullable_type (_) @inner .) (parenthesized_type (_) @inner .) (type_projection (_) @inner .)
 (receiver_type (_) @inner .) (not_nullable_type . (_) @inner)] @same
(type_projection "*") @literal.Any
(function_type_parameters (parameter (_) @inner .) @same)
(function_type receiver: (_)? @receiver (function_type_parameters) @parameters (_) @type .) @function_type
((multiline_comment) @quoted (#match? @quoted "^/[*]<")) ; see repairs.py
(call_expression (multiline_comment) @type_arguments (#match? @type_arguments "^/[*]<")) @of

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
[(anonymous_function) (anonymous_initializer) (getter) (setter)] @scope.function
(lambda_literal (lambda_parameters)? @parameters) @scope.function @lambda @rebinds
(lambda_literal (statements (_) @result .))
(jump_expression (label) . (_) @result)
(function_value_parameters (parameter (_) @type .) . (lambda_literal) @scope.function)
(secondary_constructor "constructor" @owner) @scope.function
(function_declaration receiver: (_)? @extends (simple_identifier) @definition) @scope.function
(function_declaration (function_value_parameters) . (type_modifiers)?
  . [(user_type) (nullable_type) (function_type) (parenthesized_type)] @type) @scope.function
(property_declaration receiver: (_) @extends (variable_declaration (simple_identifier) @owner)) @scope.function
(type_alias . (modifiers)? . (type_identifier) @owner) @scope.block
(function_body "=" (_) @result .)
(class_declaration (type_identifier) @definition (primary_constructor)? @parameters) @scope.type
(object_declaration (type_identifier) @definition) @scope.type
(companion_object (type_identifier) @definition)
(object_literal) @scope.type
(enum_entry (simple_identifier) @type (class_body) @scope.type)
(delegation_specifier [(user_type) @base (constructor_invocation (user_type) @base)
  (explicit_delegation (user_type) @base)])

; Variables
(type_parameter (type_identifier) @generic)
(type_parameter (type_identifier) @of (_) @bound .)
(type_alias (type_identifier) @variable "=" (_) @value .)
(variable_declaration (simple_identifier) @variable)
(property_declaration (variable_declaration (simple_identifier) @variable) "=" . (_) @value)
; Other classes see an anonymous object as its supertype.
(class_body (property_declaration (variable_declaration (simple_identifier) @variable)
  (object_literal . (delegation_specifier [(user_type) @type (constructor_invocation (user_type) @type)]))) @_p
  (#not-match? @_p "^[^=]*private "))
(when_subject (variable_declaration (simple_identifier) @variable) "=" . (_) @value)
(property_declaration (variable_declaration (simple_identifier) @variable)
  (getter (function_body "=" (_) @value)))
(class_body (property_declaration (variable_declaration (simple_identifier) @variable))
  . (getter (function_body "=" (_) @value)))
(property_declaration (variable_declaration (simple_identifier) @variable) (property_delegate) @value)
(property_delegate (_) @receiver) @operator.getValue
(for_statement (variable_declaration (simple_identifier) @variable) . (_) @each)
(variable_declaration (simple_identifier) @variable (_) @type .)
(property_declaration (variable_declaration (simple_identifier) @variable (_) @type .)
  "=" . (lambda_literal) @value)
(function_value_parameters (parameter (simple_identifier) @variable @parameter (_) @type .))
(function_type_parameters (parameter (simple_identifier) @ignore))
(function_value_parameters (parameter (simple_identifier) @optional) . "=")
(function_value_parameters (parameter_modifiers (parameter_modifier "vararg"))
  . (parameter (simple_identifier) @variadic))
(class_parameter (simple_identifier) @variable @parameter . ":" . (type_modifiers)?
  . [(user_type) (nullable_type) (function_type) (parenthesized_type)] @type)
(class_parameter (function_type) @type (lambda_literal) @scope.function)
(class_parameter (simple_identifier) @optional . ":" "=")
(class_parameter (modifiers (parameter_modifier "vararg")) (simple_identifier) @variadic . ":")
(parameter_with_optional_type (simple_identifier) @variable)
(catch_block (simple_identifier) @variable . (_) @type)
(lambda_literal . "{" @variable.it . (statements))
(multi_variable_declaration) @pattern
(property_declaration (multi_variable_declaration) @pattern "=" . (_) @value)
(for_statement (multi_variable_declaration) @pattern . (_) @each)
(enum_entry (simple_identifier) @variable @value @self)

; Smart casts
(if_expression
  condition: [(check_expression . (_) @narrowed "is" (_) @type .)
              (conjunction_expression (check_expression . (_) @narrowed "is" (_) @type .))]
  consequence: (_) @region)
(if_expression condition: (check_expression . (_) @narrowed "!is" (_) @type .) alternative: (_) @region)
(if_expression
  condition: [(check_expression . (_) @narrowed "!is" (_) @type .)
              (disjunction_expression (check_expression . (_) @narrowed "!is" (_) @type .))]
  consequence: (_ [(jump_expression) (statements (jump_expression) .)])) @after
(conjunction_expression . (check_expression . (_) @narrowed "is" (_) @type .) (_) @region .)
(disjunction_expression . (check_expression . (_) @narrowed "!is" (_) @type .) (_) @region .)
(when_expression (when_subject . [(simple_identifier) (navigation_expression) (this_expression)] @narrowed)
  (when_entry . (when_condition (type_test "is" (_) @type)) . (control_structure_body) @region))
(when_expression (when_subject (variable_declaration (simple_identifier) @narrowed))
  (when_entry . (when_condition (type_test "is" (_) @type)) . (control_structure_body) @region))
(when_entry . (when_condition (check_expression . (_) @narrowed "is" (_) @type .))
  . (control_structure_body) @region)
(property_declaration (binding_pattern_kind "val") (variable_declaration (simple_identifier) @kept)
  [(check_expression . (_) @narrowed "is" (_) @type .)
   (conjunction_expression (check_expression . (_) @narrowed "is" (_) @type .))])
(if_expression condition: [(simple_identifier) @holds (conjunction_expression (simple_identifier) @holds)]
  consequence: (_) @region)
(statements (as_expression . (_) @narrowed "as" (_) @type .) @after)
(call_expression . (simple_identifier) @_f
  (call_suffix (value_arguments . (value_argument (check_expression . (_) @narrowed "is" (_) @type .))))
  (#any-of? @_f "require" "check" "assertTrue")) @after
(call_expression . (simple_identifier) @_f
  (call_suffix (type_arguments (type_projection (_) @type)) (value_arguments . (value_argument . (_) @narrowed .)))
  (#eq? @_f "assertIs")) @after

; Imports
[(package_header) (import_header)] @ignore
(package_header (identifier) @path) @package
(import_header (identifier) @path) @import
(import_header (identifier) @path (import_alias (_) @alias)) @import
(import_header (identifier) @path (wildcard_import)) @import.all
