; What C and C++ share.

; Names and expressions
(identifier) @name
(type_identifier) @name.type
(field_expression argument: (_) @receiver field: (field_identifier) @property) @member
(call_expression function: (_) @callee arguments: (_) @arguments) @call
(parenthesized_expression (_) @inner) @same
(pointer_expression argument: (_) @inner) @same
(cast_expression type: (_) @inner) @cast
(subscript_expression argument: (_) @inner) @element
[(string_literal) (primitive_type)] @literal
(null) @nothing
(preproc_arg) @unparsed

; Types
(type_descriptor type: (_) @inner) @same
(struct_specifier name: (_) @inner) @same

; Labels
(field_designator (_) @label.key)
(declaration type: (_) @type declarator: (init_declarator declarator: (identifier)
  value: (initializer_list (initializer_pair . (field_designator (_) @label.key)))))
(compound_literal_expression type: (_) @type
  value: (initializer_list (initializer_pair . (field_designator (_) @label.key))))
(offsetof_expression type: (_) @type member: (_) @label.key)

; Scopes
[(compound_statement) (for_statement)] @scope.block
(function_declarator declarator: (_) @declares)
(function_definition) @scope.function
(declaration declarator: [(function_declarator) (_ (function_declarator))]) @scope.function
(type_definition declarator: (function_declarator parameters: (_) @scope.block))
([(function_definition type: (_) @type declarator: [(function_declarator declarator: (_) @owner)
    (_ (function_declarator declarator: (_) @owner))])
  (field_declaration type: (_) @type declarator: [(function_declarator declarator: (_) @owner)
    (_ (function_declarator declarator: (_) @owner))])] @scope.function)
[(struct_specifier name: (_) @definition body: (_))
 (union_specifier name: (_) @definition body: (_))] @scope.type
(type_definition type: [(struct_specifier !name) (union_specifier !name)] @scope.type
  declarator: (type_identifier) @owner)
(enum_specifier name: (_) @definition body: (_))
(type_definition declarator: (type_identifier) @variable)
(type_definition type: [(type_identifier) (struct_specifier name: (_))] @value
  declarator: (type_identifier) @variable)
(preproc_def name: (_) @definition)
(preproc_function_def name: (_) @definition parameters: (_) @ignore)

; Variables
(preproc_def name: (_) @variable value: (_) @value @name (#match? @value "^[A-Za-z_]\\w*[a-z]\\w*$"))
(enumerator name: (_) @variable)
(parameter_declaration type: (_) @type declarator: [(identifier) @variable
  (_ (identifier) @variable) (pointer_declarator (pointer_declarator (identifier) @variable))])
(declaration type: (_) @type declarator: [(identifier) @variable
  (pointer_declarator (identifier) @variable)])
(declaration type: (_) @type declarator: (init_declarator
  declarator: [(identifier) @variable (pointer_declarator (identifier) @variable)] value: (_) @value))
(array_declarator declarator: (identifier) @variable)
(field_declaration type: (_) @type declarator: [(field_identifier) @field
  (pointer_declarator (field_identifier) @field)
  (pointer_declarator (pointer_declarator (field_identifier) @field))])
(array_declarator declarator: (field_identifier) @field)
(parenthesized_declarator (pointer_declarator declarator: (field_identifier) @field))
