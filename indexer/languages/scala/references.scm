; Names and expressions
(identifier) @name
; A method may be called without brackets.
((identifier) @name.call (#match? @name.call "^[a-z]"))
(type_identifier) @name.type
(field_expression value: (_) @receiver field: (_) @property) @member
(stable_identifier . (_) @receiver (identifier) @property .) @member
(stable_type_identifier . (_) @receiver (type_identifier) @property .) @member
(call_expression function: (_) @callee) @call
(call_expression function: (_) @callee arguments: (arguments) @arguments) @call
(infix_expression left: (_) @receiver operator: (_) @property @callee right: (_) @operand) @call
(instance_expression . [(type_identifier) (stable_type_identifier) (generic_type)] @callee) @new
[(generic_function function: (_) @inner) (generic_type type: (_) @inner)
 (parenthesized_expression (_) @inner)] @same
[(string) (interpolated_string_expression) (integer_literal) (boolean_literal)] @literal
(null_literal) @nothing
((identifier) @self (#eq? @self "this"))
(function_definition name: (_) @_name
  body: [(call_expression function: (identifier) @delegate.own arguments: (arguments) @arguments)
         (_ . (call_expression function: (identifier) @delegate.own arguments: (arguments) @arguments))]
  (#eq? @_name "this") (#eq? @delegate.own "this"))
((identifier) @super (#eq? @super "super"))
(call_expression arguments: (arguments (assignment_expression left: (identifier) @label.argument @ignore))) @receiver

; Scopes
[(block) (indented_block) (for_expression) (case_clause) (lambda_expression)] @scope.block
[(function_definition name: (_) @definition return_type: (_)? @type)
 (function_declaration name: (_) @definition return_type: (_)? @type)] @scope.function
(function_definition body: [(call_expression) (instance_expression)] @result)
[(class_definition name: (_) @definition) (object_definition name: (_) @definition)
 (trait_definition name: (_) @definition) (enum_definition name: (_) @definition)
 (given_definition name: (_) @definition)] @scope.type
(instance_expression (template_body) @scope.type)
(extension_definition) @scope.block
(type_definition name: (_) @definition)
(type_definition name: (_) @variable type: (_) @value)
(extends_clause [(type_identifier) (stable_type_identifier) (generic_type)] @base)

; Variables
(type_parameters name: (_) @generic)
[(val_definition pattern: (identifier) @variable type: (_)? @type value: (_) @value)
 (var_definition pattern: (identifier) @variable type: (_)? @type value: (_) @value)]
[(val_declaration name: (_) @variable type: (_) @type) (var_declaration name: (_) @variable type: (_) @type)
 (parameter name: (_) @variable type: (_) @type) (class_parameter name: (_) @variable type: (_) @type)
 (typed_pattern pattern: (identifier) @variable type: (_) @type)]
(binding name: (_) @variable type: (_)? @type)
(lambda_expression parameters: (identifier) @variable)
(enumerator . (identifier) @variable)
; In a pattern, a name with a capital is a constant to compare with.
([(case_clause pattern: (identifier) @variable) (case_class_pattern pattern: (identifier) @variable)
  (tuple_pattern (identifier) @variable)] (#match? @variable "^[a-z]"))
[(simple_enum_case name: (_) @variable) (full_enum_case name: (_) @variable)]

; Imports
[(package_identifier) (import_declaration)] @ignore
(package_clause name: (_) @path !body) @package
(package_clause name: (_) @path body: (_)) @namespace
(package_object name: (_) @path @ignore) @namespace
[(import_declaration (identifier) @path @flat .) (import_declaration (identifier) @path @flat . ",")
 (import_declaration (as_renamed_identifier name: (_) @path alias: (_) @alias) @flat)
 (import_declaration (namespace_selectors
   [(identifier) @path (_ name: (_) @path alias: (identifier) @alias)]) @flat)] @import
[(import_declaration (namespace_wildcard) @flat)
 (import_declaration (namespace_selectors (namespace_wildcard)) @flat)] @import.all
