(comment) @comment
(string) @string
(module . (comment)* . (string) @doc)
(decorator) @annotation
[(import_statement) (import_from_statement)] @import

(class_definition name: (identifier) @name body: (block . (string) @doc)) @definition.class
(class_definition name: (identifier) @name) @definition.class
(function_definition name: (identifier) @name body: (block . (string) @doc)) @definition.function
(function_definition name: (identifier) @name) @definition.function
(type_alias_statement
  . (type [(identifier) @name (generic_type (identifier) @name)])) @definition.type_alias

(class_definition body: (block (assignment left: (identifier)) @field))

(module (assignment left: (identifier) @name) @definition.constant)
(module
  (assignment left: [(pattern_list (identifier) @name) (tuple_pattern (identifier) @name)]
    (#not-eq? @name "_")) @definition.constant)
(module (assignment right: (assignment left: (identifier) @name)) @definition.constant)
(module
  (if_statement
    condition: (_) @_condition
    consequence: (block (assignment left: (identifier) @name) @definition.constant))
  (#not-match? @_condition "__main__"))
(module (try_statement body: (block (assignment left: (identifier) @name) @definition.constant)))
(module
  (_ [(else_clause (block (assignment left: (identifier) @name) @definition.constant))
      (except_clause (block (assignment left: (identifier) @name) @definition.constant))]))
