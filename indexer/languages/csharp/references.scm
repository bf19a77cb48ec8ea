; Names and expressions
(identifier) @name
(_ type: (identifier) @name.type)
(type_argument_list (identifier) @name.type)
(method_declaration returns: (identifier) @name.type)
(generic_name (identifier) @inner (type_argument_list) @type_arguments) @same @of
(member_access_expression expression: _ @qualifier name: (_) @qualified) @member
(qualified_name qualifier: (_) @qualifier name: (_) @qualified) @member
(member_binding_expression name: (_) @inner) @same
(conditional_access_expression condition: (_) @qualifier @optional (_) @qualified .) @member
(alias_qualified_name alias: (_) @ignore name: (_) @inner) @same
(invocation_expression function: (_) @callee arguments: (_) @arguments) @call
(object_creation_expression type: (_) @callee arguments: (_) @arguments) @new
; The keyword has no children, so it stands for the empty list of `new Cart { }`.
(object_creation_expression "new" @arguments type: (_) @callee !arguments) @new
(attribute name: (_) @callee) @new
(attribute name: (_) @unpassed) @of
(attribute name: (_) @callee (attribute_argument_list) @arguments) @new
(attribute (_ (attribute_argument "=") @unpassed)) @of
(attribute_argument (_) @inner .) @same
(implicit_object_creation_expression (argument_list) @arguments) @new.inferred
(constructor_initializer "this" @delegate.own (argument_list) @arguments)
(constructor_initializer "base" @delegate.base (argument_list) @arguments)
(base_list (argument_list) @arguments @delegate.base)
(primary_constructor_base_type (argument_list) @arguments @delegate.base)
(argument name: (_) @ignore)
(argument [(_) "this"] @inner .) @same
(argument ["ref" "out"] (_) @operand .) @literal.ref
[(parenthesized_expression (_) @inner) (checked_expression (_) @inner) (ref_expression (_) @inner)
 (postfix_unary_expression (_) @inner) (assignment_expression left: (_) @inner)
 (with_expression . (_) @inner) (prefix_unary_expression ["++" "--"] (_) @inner)] @same
[(cast_expression type: (_) @inner) (as_expression right: (_) @inner) (default_expression type: (_) @inner)
 (declaration_expression type: (_) @inner) (array_creation_expression type: (_) @inner)] @cast
(await_expression (_) @receiver) @operator.await
(element_access_expression expression: _ @receiver
  subscript: (_ . (argument) @operand)) @operator.this
(element_access_expression expression: (_) @receiver
  subscript: (_ . (argument (range_expression)) @operand)) @operator.range
(implicit_array_creation_expression (initializer_expression) @operand) @literal.Array
(implicit_array_creation_expression (initializer_expression (_) @operand) @either)
; Operators are told by their text, since naming their tokens makes the query slow to compile.
(_ consequence: _ @operand ":" alternative: _ @operand) @either
(_ left: _ @operand operator: _ @_o right: _ @operand (#eq? @_o "??")) @either
(switch_expression (switch_expression_arm (_) @operand .)) @either
(_ left: _ @operand operator: _ @_o right: _ @operand
  (#any-of? @_o "+" "-" "*" "/" "%" "&" "|" "^")) @arithmetic
(_ left: _ @operand operator: _ @_o (#any-of? @_o "<<" ">>" ">>>")) @arithmetic
(prefix_unary_expression ["-" "+" "~"] (_) @operand) @arithmetic
[(string_literal) (verbatim_string_literal) (raw_string_literal) (interpolated_string_expression)] @literal.string
(string_literal (string_literal_encoding)) @literal.ReadOnlySpan
((invocation_expression function: (identifier) @_f) @literal.string (#eq? @_f "nameof"))
((invocation_expression function: [(member_access_expression name: (_) @_f) (member_binding_expression name: (_) @_f)])
  @literal.string (#eq? @_f "ToString"))
(argument (collection_expression) @operand) @literal.Elements
(argument (collection_expression (_ (_) @operand)) @either)
(expression_element (_) @inner) @same
(typeof_expression) @literal.Type
(character_literal) @literal.char
(sizeof_expression) @literal.int
(integer_literal) @literal.IntegerLiteral
((integer_literal) @literal.long (#match? @literal.long "[lL]$"))
((integer_literal) @literal.uint (#match? @literal.uint "[uU]$"))
((integer_literal) @literal.ulong (#match? @literal.ulong "[uUlL]{2}$"))
(real_literal) @literal.double
((real_literal) @literal.float (#match? @literal.float "[fF]$"))
((real_literal) @literal.decimal (#match? @literal.decimal "[mM]$"))
[(boolean_literal) (is_expression) (is_pattern_expression) (prefix_unary_expression "!")] @literal.bool
(_ operator: _ @_o (#any-of? @_o "==" "!=" "<" ">" "<=" ">=" "&&" "||")) @literal.bool
(anonymous_object_creation_expression) @literal.AnonymousObject
(tuple_expression) @tuple
[(null_literal) (implicit_type) (throw_expression)] @nothing
"this" @self
"base" @super

; Values that take the type of what they are given to
[(collection_expression) @inferred (variable_declarator (initializer_expression) @inferred)]
(collection_expression (_ (expression_element (_) @target))) @each
(variable_declarator (initializer_expression (_) @target) @each)
[(array_creation_expression (initializer_expression (implicit_object_creation_expression) @target))
 (object_creation_expression initializer: (_ (implicit_object_creation_expression) @target))
 (implicit_object_creation_expression
   (initializer_expression (implicit_object_creation_expression) @target))] @each
(assignment_expression left: (_) @value right: (_) @target)
(_ left: _ @value operator: _ @_o right: (implicit_object_creation_expression) @target (#eq? @_o "??"))
[(throw_statement "throw" @value @literal.Exception (implicit_object_creation_expression) @target)
 (throw_expression "throw" @value @literal.Exception (implicit_object_creation_expression) @target)]
[(object_creation_expression initializer: (_ (assignment_expression left: (_) @key right: (_) @target)))
 (implicit_object_creation_expression
   (initializer_expression (assignment_expression left: (_) @key right: (_) @target)))] @value

; Types
(predefined_type) @standard
((identifier) @unknown (#eq? @unknown "dynamic"))
(nullable_type type: (_) @inner) @nullable
(generic_name (identifier) @_t (type_argument_list . (_) @inner .) (#eq? @_t "Nullable")) @nullable
[(ref_type type: (_) @inner) (scoped_type type: (_) @inner)
 (tuple_element type: (_) @inner)] @same
(array_type type: (_) @inner) @many
(array_type type: (_) @inner rank: (_ ",")) @literal.RectangularArray
(tuple_type) @tuple.type
(tuple_element name: (_) @ignore)
(generic_name (identifier) @_t (type_argument_list) @parameters (#eq? @_t "Action")) @function_type
(generic_name (identifier) @_t (type_argument_list (_) @type .) @parameters (#eq? @_t "Func")) @function_type
(generic_name (identifier) @_t (type_argument_list . (_) @inner .) (#eq? @_t "Expression")) @cast
(delegate_declaration type: (_) @type parameters: (_) @parameters) @function_type
(delegate_declaration parameters: (_ (parameter type: (_) @inner) @same))
(parameter (modifier) @_m . type: (_) @inner name: (_) @of (#any-of? @_m "ref" "out")) @literal.ref @takes

; Labels
(argument name: (_) @label.argument)
(invocation_expression arguments: (_ (argument name: (_) @label.argument))) @receiver
(object_creation_expression arguments: (_ (argument name: (_) @label.argument))) @receiver
(implicit_object_creation_expression (argument_list (argument name: (_) @label.argument))) @receiver
(initializer_expression (assignment_expression left: (identifier) @label.key @ignore))
(object_creation_expression
  initializer: (_ (assignment_expression left: (identifier) @label.key))) @receiver
(implicit_object_creation_expression
  (initializer_expression (assignment_expression left: (identifier) @label.key))) @receiver
(with_expression . (_) @receiver (with_initializer . (identifier) @label.key @ignore))
(subpattern . (identifier) @label.key @ignore . ":")
(subpattern . (member_access_expression expression: (identifier) @label.key))
(recursive_pattern type: (_) @type (_ (subpattern . (identifier) @label.key . ":")))
(attribute name: (_) @type (_ (attribute_argument name: (_) @label.key @ignore "=")))
(attribute (_ (attribute_argument name: (_) @label.argument @ignore ":"))) @receiver

; Scopes
[(block) (for_statement) (foreach_statement) (catch_clause) (using_statement) (fixed_statement)
 (switch_body) (switch_expression_arm) (query_expression)] @scope.block
(lambda_expression parameters: (_) @parameters) @scope.function @lambda
(anonymous_method_expression parameters: (_)? @parameters) @scope.function @lambda
(cast_expression type: (_) @type value: (_ (lambda_expression) @scope.function))
(method_declaration returns: (_) @type name: (_) @definition) @scope.function
(method_declaration parameters: (_ . (parameter (modifier) @_m type: (_) @extends))
  (#eq? @_m "this")) @scope.function
[(local_function_statement type: (_) @type name: (_) @definition)
 (indexer_declaration type: (_) @type "this" @definition)
 (operator_declaration type: (_) @type "operator" @definition)
 (conversion_operator_declaration "operator" @definition type: (_) @type)] @scope.function
[(constructor_declaration name: (_) @definition) (destructor_declaration name: (_) @definition)
 (delegate_declaration name: (_) @definition)] @scope.function
(property_declaration type: (_) @type [(accessor_list) (arrow_expression_clause)] @scope.function)
(event_declaration accessors: (_) @scope.function)
[(lambda_expression body: (_) @result) (return_statement (_) @result) (arrow_expression_clause (_) @result)]
([(method_declaration (modifier) @_m returns: (generic_name (type_argument_list (_) @returned)))
  (local_function_statement (modifier) @_m type: (generic_name (type_argument_list (_) @returned)))] @of
  (#eq? @_m "async"))
[(class_declaration name: (_) @definition) (struct_declaration name: (_) @definition)
 (interface_declaration name: (_) @definition) (record_declaration name: (_) @definition)
 (enum_declaration name: (_) @definition)] @scope.type
[(class_declaration (parameter_list) @parameters) (struct_declaration (parameter_list) @parameters)
 (record_declaration (parameter_list) @parameters)] @scope.type
(base_list [(identifier) (generic_name) (qualified_name)] @base)
(primary_constructor_base_type type: (_) @base)

; Variables
(type_parameter name: (_) @generic)
; No type stands for all value types, so `struct` is an unknown bound.
(_ (type_parameter_list (type_parameter name: (_) @of))
  (type_parameter_constraints_clause . (identifier) @_t
    (type_parameter_constraint [type: (_) "struct" "unmanaged"] @bound))
  (#eq? @of @_t))
(variable_declaration type: (_) @type (variable_declarator name: (_) @variable))
(variable_declaration type: (_) @type (variable_declarator name: (_) @variable "=" . _ @value))
(parameter type: (_)? @type name: (_) @variable @parameter)
(parameter name: (_) @optional "=")
(_ "params" . type: [(array_type type: (_) @type) (nullable_type type: (array_type type: (_) @type))
  (generic_name (type_argument_list (_) @type))] . name: (_) @variable @parameter @variadic)
(implicit_parameter) @variable
[(property_declaration type: (_) @type name: (_) @variable value: (_)? @value)
 (event_declaration type: (_) @type name: (_) @variable)]
(delegate_declaration name: (_) @variable) @type
(foreach_statement type: (_) @type left: (identifier) @variable right: (_) @each)
[(declaration_pattern type: (_) @type name: (_) @variable)
 (recursive_pattern type: (_)? @type name: (_) @variable)
 (declaration_expression type: (_) @type name: (_) @variable)
 (catch_declaration type: (_) @type name: (_) @variable)]
(is_pattern_expression expression: (_) @value
  pattern: (declaration_pattern type: (implicit_type) name: (_) @variable))
(is_pattern_expression expression: (_) @inner pattern: (recursive_pattern !type) @matched)
(is_pattern_expression pattern: (recursive_pattern !type name: (_) @variable) @value)
(declaration_expression type: (implicit_type) name: (_) @variable)
(argument "out" (declaration_expression type: (implicit_type) name: (_) @variable) @value @inferred) @literal.ref
(parenthesized_variable_designation name: (_) @variable)
[(assignment_expression left: (tuple_expression) @pattern right: (_) @value)
 (assignment_expression left: (declaration_expression (parenthesized_variable_designation) @pattern)
   right: (_) @value)]
(foreach_statement left: [(declaration_expression (parenthesized_variable_designation) @pattern)
  (tuple_expression) @pattern] right: (_) @each)
(from_clause type: (_)? @type name: (_) @variable (_) @each .)
(join_clause (identifier) @variable . "in" . (_) @each)
(let_clause name: (_) @variable (_) @value .)
(enum_member_declaration name: (_) @variable @value @self)

; Imports
((using_directive) @ignore @_u (#not-match? @_u "<"))
(namespace_declaration name: (_) @path @ignore) @namespace
(file_scoped_namespace_declaration name: (_) @path @ignore) @package
(using_directive !name [(identifier) (qualified_name)] @path) @import.all
(using_directive "global" !name [(identifier) (qualified_name)] @path) @export.all
((using_directive name: (_) @alias [(identifier) (qualified_name)] @path .) @import
  (#not-match? @path "<"))
((using_directive "global" name: (_) @alias [(identifier) (qualified_name)] @path .) @export
  (#not-match? @path "<"))
((using_directive name: (_) @variable (_) @type .) (#match? @type "[<(\\[]|^[a-z]+$"))
