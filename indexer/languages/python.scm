(comment) @comment
(decorator) @annotation
[(import_statement) (import_from_statement)] @import

(class_definition name: (identifier) @name) @definition.class
(function_definition name: (identifier) @name) @definition.function
(type_alias_statement
  . (type [(identifier) @name (generic_type (identifier) @name)])) @definition.type_alias

(module (assignment left: (identifier) @name) @definition.constant)
(class_definition body: (block (assignment left: (identifier)) @field))
