; Names and expressions
(namespace_identifier) @name
((namespace_identifier) @unshadowed (#match? @unshadowed "^[a-z]"))
(qualified_identifier scope: (_) @qualifier name: (_) @qualified) @member
(qualified_identifier !scope "::" @qualifier @root name: (_) @qualified) @member
(field_expression argument: (_) @qualifier
  field: [(template_method) (qualified_identifier) (dependent_name)] @qualified) @member
(template_method name: (_) @name)
(qualified_identifier name: (field_identifier) @name)
(field_initializer (field_identifier) @name @callee (argument_list) @arguments
  (#match? @name "^[A-Z]")) @call
[(template_type name: (_) @inner) (template_function name: (_) @inner)
 (template_method name: (_) @inner) (dependent_name (_) @inner)] @same
(new_expression type: (_) @callee arguments: (_)? @arguments) @new
(compound_literal_expression type: (_) @callee) @new
(declaration type: (_) @callee declarator: (init_declarator value: (argument_list) @arguments @new))
(declaration type: (_) @callee
  declarator: (init_declarator declarator: (identifier) value: (initializer_list) @arguments @new))
(call_expression
  function: [(template_function name: (_) @_f arguments: (template_argument_list . (_) @inner))
    (qualified_identifier
      name: (template_function name: (_) @_f arguments: (template_argument_list . (_) @inner)))]
  (#any-of? @_f "static_cast" "dynamic_cast" "reinterpret_cast" "const_cast")) @cast
(call_expression
  function: (qualified_identifier
    name: (template_function name: (_) @_f arguments: (template_argument_list . (_) @callee)))
  (#any-of? @_f "make_shared" "make_unique")) @new
(placeholder_type_specifier) @nothing
(this) @self

; Types
(qualified_identifier name: (template_type name: (_) @_t arguments: (template_argument_list . (_) @inner))
  (#any-of? @_t "unique_ptr" "shared_ptr" "optional")) @same
(qualified_identifier name: (template_type name: (_) @_t arguments: (template_argument_list . (_) @inner))
  (#any-of? @_t "vector" "list" "deque" "array" "set")) @many

; Labels
(field_initializer (field_identifier) @label.key @self @receiver (#match? @label.key "^[a-z_]"))

; Scopes
[(for_range_loop) (catch_clause) (if_statement)] @scope.block
(lambda_expression) @scope.function
(function_definition declarator: (function_declarator (trailing_return_type (_) @type))) @scope.function
(function_definition type: (placeholder_type_specifier) body: (_ (return_statement (_) @result)))
(class_specifier name: (_) @definition body: (_)) @scope.type
(base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @base)

; Variables
[(type_parameter_declaration (type_identifier) @generic)
 (optional_type_parameter_declaration name: (_) @generic)
 (variadic_type_parameter_declaration (type_identifier) @generic)]
(alias_declaration name: (_) @variable type: (_) @value)
(type_definition type: [(qualified_identifier) (template_type)] @value
  declarator: (type_identifier) @variable)
(optional_parameter_declaration type: (_) @type
  declarator: [(identifier) @variable (_ (identifier) @variable)])
(declaration type: (_) @type declarator: (init_declarator
  declarator: (reference_declarator (identifier) @variable) value: (_) @value))
(field_declaration type: (_) @type declarator: (reference_declarator (field_identifier) @field))
(for_range_loop type: (_) @type declarator: [(identifier) @variable (_ (identifier) @variable)]
  right: (_) @each)
(structured_binding_declarator (identifier) @variable)

; Namespaces
(using_declaration) @ignore
(namespace_definition name: (_) @path @ignore) @namespace
(using_declaration (qualified_identifier) @path) @import
(using_declaration "namespace" (_) @path) @import.all
(namespace_alias_definition) @ignore
(namespace_alias_definition name: (_) @alias . (_) @path) @import
