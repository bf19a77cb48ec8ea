(comment) @comment
(string) @string
(variable_declaration (assignment_statement (expression_list .
  (function_call name: (identifier) @_f (#eq? @_f "require"))))) @import

(function_declaration name: (identifier) @name parameters: (_) @head) @definition.function
(function_declaration
  name: [(dot_index_expression table: (_) @owner field: (_) @name)
         (method_index_expression table: (_) @owner method: (_) @name)]
  parameters: (_) @head) @definition.method
(assignment_statement
  (variable_list . [(identifier) @name (dot_index_expression table: (_) @owner field: (_) @name)
                    (bracket_index_expression table: (_) @owner field: (string) @name)])
  (expression_list . (function_definition parameters: (_) @head))) @definition.function
(field name: [(identifier) (string)] @name
  value: (function_definition parameters: (_) @head)) @definition.function

; A table holds the functions that are written in it, or assigned to it later.
(assignment_statement
  (variable_list . [(identifier) @name (dot_index_expression table: (_) @owner field: (_) @name)] .)
  (expression_list . (table_constructor) @body) @_value
  (#match? @_value "\\bfunction\\b")) @definition.object @nonlocal
(field name: (identifier) @name value: (table_constructor) @body
  (#match? @body "=\\s*function\\b")) @definition.object @nonlocal
(chunk [
  (assignment_statement
    (variable_list . [(identifier) @name (dot_index_expression table: (_) @owner field: (_) @name)] .)
    (expression_list) @_value) @definition.constant
  (variable_declaration (assignment_statement
    (variable_list . (identifier) @name .) (expression_list) @_value) @definition.constant)]
  (#not-match? @_value "^require\\b"))

(function_call name: (identifier) @_f
  arguments: (arguments . (string) . (function_definition) @body)
  (#any-of? @_f "describe" "context" "it" "test")) @block.generic_block @tag.test
