; Names and expressions
(identifier) @name
(_ type: (identifier) @name.type)
(type_argument_list (identifier) @name.type)
(method_declaration returns: (identifier) @name.type)
(attribute name: (identifier) @name.type)
(generic_name (identifier) @inner) @same
(member_access_expression expression: _ @qualifier name: (_) @qualified) @member
(qualified_name qualifier: (_) @qualifier name: (_) @qualified) @member
(member_binding_expression name: (_) @inner) @same
(conditional_access_expression condition: (_) @qualifier (_) @qualified .) @member
(invocation_expression function: (_) @callee arguments: (_) @arguments) @call
(object_creation_expression type: (_) @callee arguments: (_)? @arguments) @new
(variable_declaration type: (_) @callee (variable_declarator (implicit_object_creation_expression) @new))
(constructor_initializer "this" @delegate.own (argument_list) @arguments)
(constructor_initializer "base" @delegate.base (argument_list) @arguments)
(argument name: (_) @ignore)
(parenthesized_expression (_) @inner) @same
(await_expression (_) @inner) @same
(postfix_unary_expression (_) @inner "!") @same
(cast_expression type: (_) @inner) @cast
(as_expression right: (_) @inner) @cast
(element_access_expression expression: (_) @inner) @element
[(string_literal) (interpolated_string_expression) (typeof_expression)] @literal
((predefined_type) @literal (#not-eq? @literal "object"))
((identifier) @unknown (#eq? @unknown "dynamic"))
[(null_literal) (implicit_type)] @nothing
"this" @self
"base" @super

; Types
(nullable_type type: (_) @inner) @same
(array_type type: (_) @inner) @many
(generic_name (identifier) @_t (type_argument_list . (_) @inner .)
  (#any-of? @_t "IList" "IEnumerable" "ICollection" "IReadOnlyList" "IReadOnlyCollection")) @many
(_ type: (generic_name (identifier) @_t (type_argument_list . (_) @inner .)) @many
  (#any-of? @_t "List" "HashSet"))
(method_declaration returns: (generic_name (identifier) @_t (type_argument_list . (_) @inner .)) @same
  (#any-of? @_t "Task" "ValueTask"))

; Labels
(argument name: (_) @label.argument)
(invocation_expression arguments: (_ (argument name: (_) @label.argument))) @receiver
(object_creation_expression arguments: (_ (argument name: (_) @label.argument))) @receiver
(initializer_expression (assignment_expression left: (identifier) @label.key @ignore))
(object_creation_expression
  initializer: (_ (assignment_expression left: (identifier) @label.key))) @receiver
(implicit_object_creation_expression
  (initializer_expression (assignment_expression left: (identifier) @label.key))) @receiver
(with_expression . (_) @receiver (with_initializer . (identifier) @label.key @ignore))
(subpattern . (identifier) @label.key @ignore . ":")
(subpattern . (member_access_expression expression: (identifier) @label.key))
(recursive_pattern type: (_) @type (_ (subpattern . (identifier) @label.key . ":")))
(attribute name: (_) @type (_ (attribute_argument name: (_) @label.key @ignore)))

; Scopes
[(block) (for_statement) (foreach_statement) (catch_clause) (using_statement)] @scope.block
[(lambda_expression) (anonymous_method_expression) (operator_declaration)
 (conversion_operator_declaration) (indexer_declaration) (arrow_expression_clause)] @scope.function
(method_declaration returns: (_) @type name: (_) @definition) @scope.function
(local_function_statement type: (_) @type name: (_) @definition) @scope.function
[(constructor_declaration name: (_) @definition) (destructor_declaration name: (_) @definition)
 (delegate_declaration name: (_) @definition)] @scope.function
[(class_declaration name: (_) @definition) (struct_declaration name: (_) @definition)
 (interface_declaration name: (_) @definition) (record_declaration name: (_) @definition)
 (enum_declaration name: (_) @definition)] @scope.type
(base_list [(identifier) (generic_name) (qualified_name)] @base)
(primary_constructor_base_type type: (_) @base)

; Variables
(type_parameter name: (_) @generic)
(variable_declaration type: (_) @type (variable_declarator name: (_) @variable))
(variable_declaration type: (implicit_type) (variable_declarator name: (_) @variable (_) @value .))
(parameter type: (_)? @type name: (_) @variable)
(implicit_parameter) @variable
(property_declaration type: (_) @type name: (_) @variable)
(event_declaration type: (_) @type name: (_) @variable)
(foreach_statement type: (_) @type left: (identifier) @variable right: (_) @each)
[(declaration_pattern type: (_) @type name: (_) @variable)
 (declaration_expression type: (_) @type name: (_) @variable)
 (catch_declaration type: (_) @type name: (_) @variable)]
(enum_member_declaration name: (_) @variable @value @self)

; Imports
(using_directive) @ignore
(namespace_declaration name: (_) @path @ignore) @namespace
(file_scoped_namespace_declaration name: (_) @path @ignore) @package
(using_directive !name [(identifier) (qualified_name)] @path) @import.all
(using_directive "global" !name [(identifier) (qualified_name)] @path) @export.all
(using_directive name: (_) @alias [(identifier) (qualified_name)] @path .) @import
