; This grammar lays `a.b()` out flat, as `a` and two selectors, so each is a suffix of the last.

; Names and expressions
[(identifier) (identifier_dollar_escaped)] @name
(type_identifier) @name.type
(selector "!") @same.suffix
(selector [(unconditional_assignable_selector (identifier) @property)
  (conditional_assignable_selector (identifier) @property)]) @member.suffix
(_ [(super) (identifier) (this) (selector)] @receiver .
  [(unconditional_assignable_selector (identifier) @property)
   (conditional_assignable_selector (identifier) @property)] @member)
(selector (argument_part)) @call.suffix
(selector (unconditional_assignable_selector (index_selector))) @element.suffix
(cascade_section) @same.suffix
(cascade_section (cascade_selector (identifier) @property)) @receiver
(cascade_section (cascade_selector (identifier) @callee @call) . (argument_part))
[(new_expression (type_identifier) @inner) (const_object_expression (type_identifier) @inner)] @cast
(new_expression (type_identifier) @callee . [(type_arguments) (arguments)]) @new
(const_object_expression (type_identifier) @callee . [(type_arguments) (arguments)]) @new
(constructor_invocation (type_identifier) @callee) @new
(new_expression (type_identifier) @receiver (identifier) @property @callee @call)
(const_object_expression (type_identifier) @receiver (identifier) @property @callee @call)
(redirection (this) @delegate.own . (arguments))
(redirection (this) @receiver . (identifier) @property @callee @call)
(initializer_list_entry (super) @delegate.base . (arguments))
(initializer_list_entry (super) @receiver . (identifier) @property @callee @call)
(label (identifier) @ignore)
(parenthesized_expression (_) @inner .) @same
(unary_expression (await_expression (_) @inner .)) @same
(type_cast_expression (type_cast (type_identifier) @inner)) @cast
[(string_literal) (list_literal) (set_or_map_literal)] @literal
(null_literal) @nothing
(this) @self
(super) @super

; Types
(_ (type_identifier) @receiver . "." . (type_identifier) @property)
(_ (type_identifier) @many . (type_arguments . (type_identifier) @inner)
  (#any-of? @many "List" "Set" "Iterable"))
(_ (type_identifier) @same . (type_arguments . (type_identifier) @inner)
  (#any-of? @same "Future" "FutureOr"))
((type_identifier) @unknown (#any-of? @unknown "dynamic" "Object"))

; Tests of a type
(if_statement (type_test_expression . (identifier) @narrowed . (type_test (is_operator) @_is (type_identifier) @type))
  consequence: (_) @region (#eq? @_is "is"))

; Labels
(named_argument (label (identifier) @label.argument))
(selector (argument_part (arguments (named_argument (label (identifier) @label.argument))))) @receiver
(new_expression (arguments (named_argument (label (identifier) @label.argument)))) @receiver
(const_object_expression (arguments (named_argument (label (identifier) @label.argument)))) @receiver
(constructor_param (this) @receiver (identifier) @label.key)
(super_formal_parameter (super) @receiver (identifier) @label.key)
(object_pattern (type_identifier) @type (identifier) @label.key @ignore)
(object_pattern (type_identifier) @type ":" . (constant_pattern (identifier) @label.key))

; Scopes
[(block) (for_statement)] @scope.block
[(function_expression) (function_type) (constant_constructor_signature)
 (redirecting_factory_constructor_signature)] @scope.function
(declaration (constructor_signature)) @scope.function
(_ (method_signature . (_) @scope.function) . (function_body) @body)
(_ [(function_signature) (getter_signature) (setter_signature)] @scope.function
  . (function_body) @body)
(function_signature name: (_) @definition) @scope.function
(function_signature . (type_identifier) @type) @scope.function
(getter_signature name: (_) @definition) @scope.function
(getter_signature . (type_identifier) @type) @scope.function
(setter_signature name: (_) @definition)
[(constructor_signature (identifier) @ignore) (constant_constructor_signature (identifier) @ignore)
 (factory_constructor_signature (identifier) @ignore)]
[(class_definition name: (_) @definition) (mixin_declaration (identifier) @definition)
 (enum_declaration name: (_) @definition) (extension_declaration name: (_) @definition)] @scope.type
[(superclass (type_identifier) @base) (mixins (type_identifier) @base)
 (interfaces (type_identifier) @base) (mixin_declaration (type_identifier) @base)]
(extension_declaration class: (type_identifier) @base)

; Variables
(type_parameter (type_identifier) @generic (type_bound . (type_identifier) @value)?
  (#not-match? @generic "^[_$]+$"))
; A repair has made these out of the fields of a primary constructor.
(type_parameter (type_identifier) @variable (#match? @variable "^[$]+$"))
(type_parameters (type_parameter (type_identifier) @type) . (type_parameter (type_identifier) @variable)
  (#match? @type "^_+$") (#match? @variable "^[$]+$"))
(type_alias . (type_identifier) @variable . (type_identifier) @value)
(formal_parameter (identifier) @variable .)
(formal_parameter (type_identifier) @type (identifier) @variable .)
(constructor_param (identifier) @ignore)
(super_formal_parameter (identifier) @ignore)
(catch_parameters (identifier) @variable)
(initialized_variable_definition name: (_) @variable)
(initialized_variable_definition name: (_) @variable (_) @value .)
(initialized_variable_definition (type_identifier) @type name: (_) @variable)
[(initialized_identifier . (identifier) @variable) (static_final_declaration . (identifier) @variable)]
[(initialized_identifier . (identifier) @variable (_) @value .)
 (static_final_declaration . (identifier) @variable (_) @value .)]
(declaration (type_identifier) @type (_ [(initialized_identifier . (identifier) @variable)
  (static_final_declaration . (identifier) @variable)]))
(for_loop_parts name: (_) @variable (_) @each .)
(for_loop_parts (type_identifier) @type name: (_) @variable)
(enum_constant name: (_) @variable @value @self)

; Imports. The parts of a library see each other's names.
[(library_name) (part_of_directive) (configuration_uri_condition)] @ignore
(import_specification (identifier) @ignore)
(combinator (identifier) @name.import)
(import_specification (configurable_uri (uri) @module) .) @import.all
(import_specification (configurable_uri (uri) @module) . (combinator)) @import.all
(import_specification (configurable_uri (uri) @module) (identifier) @alias) @import
(library_export (configurable_uri (uri) @module)) @export.all
(part_directive (uri) @module) @export.all
(part_of_directive (uri) @module) @import.all
