; Names and expressions
(simple_identifier) @name
(type_identifier) @name.type
(navigation_expression . (_) @receiver (navigation_suffix (simple_identifier) @property)) @member
(prefix_expression "." (simple_identifier) @property) @member
(call_expression . (_) @callee) @call
(call_expression . (_) @inner (call_suffix (value_arguments "["))) @element
(constructor_expression constructed_type: (_) @callee) @new
(value_argument_label) @ignore
(parameter external_name: (_) @ignore)
(tuple_expression . (_) @inner .) @same
(postfix_expression . (_) @inner (bang)) @same
(try_expression expr: (_) @inner) @same
(await_expression expr: (_) @inner) @same
(as_expression (_) @inner .) @cast
[(line_string_literal) (array_literal) (dictionary_literal)] @literal
(self_expression) @self
([(simple_identifier) (type_identifier)] @self.type (#eq? @self.type "Self"))
(super_expression) @super

; Types
(user_type (type_identifier) @inner) @same
(user_type (type_identifier) @receiver . (type_identifier) @property)
(type_annotation (_) @inner) @same
(optional_type wrapped: (_) @inner) @same
(existential_type (_) @inner) @same
(opaque_type (_) @inner) @same
(array_type (_) @inner) @many

; Labels
(value_argument name: (_) @label.argument)
(call_expression (call_suffix (value_arguments (value_argument name: (_) @label.argument)))) @receiver
(pattern "." . (simple_identifier) @property)

; Scopes
[(for_statement) (if_statement) (while_statement) (catch_block) (switch_entry)] @scope.block
[(lambda_literal) (init_declaration) (deinit_declaration) (subscript_declaration)
 (computed_property) (willset_didset_block)] @scope.function
(function_declaration "func" . (simple_identifier) @definition) @scope.function
(protocol_function_declaration "func" . (simple_identifier) @definition) @scope.function
(function_declaration "->" . (_) @type) @scope.function
(protocol_function_declaration "->" . (_) @type) @scope.function
(class_declaration name: (type_identifier) @definition) @scope.type
(class_declaration name: (user_type) @owner) @scope.type
(protocol_declaration name: (_) @definition) @scope.type
(inheritance_specifier inherits_from: (_) @base)

; Variables
(type_parameter . (type_identifier) @generic (user_type)? @value)
(typealias_declaration (type_identifier) @variable (user_type) @value)
(pattern bound_identifier: (_) @variable)
(property_declaration (pattern bound_identifier: (_) @variable) value: (_) @value)
(property_declaration (pattern bound_identifier: (_) @variable) . (type_annotation) @type)
(protocol_property_declaration (pattern bound_identifier: (_) @variable) . (type_annotation) @type)
(guard_statement bound_identifier: (_) @variable . "=" . (_) @value)
(if_statement bound_identifier: (_) @variable . "=" . (_) @value)
(for_statement item: (pattern bound_identifier: (_) @variable) collection: (_) @each)
(parameter (simple_identifier) @variable . ":" (_) @type .)
(lambda_parameter (simple_identifier) @variable)
(enum_entry name: (simple_identifier) @variable)

(import_declaration) @ignore
