; Names and expressions
(identifier) @name
((identifier) @self (#eq? @self "self"))
(dot_index_expression table: (_) @receiver field: (_) @property) @member
(method_index_expression table: (_) @receiver method: (_) @property) @member
(function_call name: (_) @callee) @call
(parenthesized_expression (_) @inner) @same
(field . "["? @_bracket name: (identifier) @ignore (#not-eq? @_bracket "["))
[(goto_statement) (label_statement) (attribute)] @ignore
[(string) (number)] @literal
(nil) @nothing

; Scopes
[(block) (for_statement)] @scope.block
(function_definition) @scope.function
(function_declaration name: (identifier) @definition) @scope.function
(function_declaration name: (_) @declares) @scope.function

; Variables
(parameters (identifier) @variable (#not-eq? @variable "self"))
(for_generic_clause (variable_list (identifier) @variable))
(for_numeric_clause name: (_) @variable)
(variable_declaration [(variable_list (identifier) @variable)
  (assignment_statement (variable_list (identifier) @variable))])
(variable_declaration (assignment_statement
  (variable_list . (identifier) @variable) (expression_list . (_) @value)))
(variable_declaration (assignment_statement
  (variable_list . (identifier) . (identifier) @variable) (expression_list . (_) . (_) @value)))
; A query cannot count, so the rest of `local a, b, c = m.a, m.b, m.c` is paired by name.
; Its cost grows steeply with the list, which Lua limits to 200 names.
(variable_declaration (assignment_statement (variable_list (identifier) @variable)
  (expression_list (dot_index_expression field: (_) @_field) @value)) (#eq? @variable @_field))

; Modules. What a file returns is what `require` gives.
(function_call name: (identifier) @_f arguments: (arguments . (string) @module .)
  (#eq? @_f "require")) @require
(chunk (return_statement (expression_list . (identifier) @value)) @export)
(chunk (return_statement (expression_list . (function_call name: (identifier) @_f
  arguments: (arguments . (identifier) @value)))) @export (#eq? @_f "setmetatable"))
(chunk (return_statement (expression_list . (table_constructor
  (field name: (identifier) @alias value: [(identifier) (dot_index_expression)] @value) @export))))
