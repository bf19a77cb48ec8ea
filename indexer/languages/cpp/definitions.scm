(class_specifier name: (_) @name body: (_)) @definition.class
(alias_declaration name: (_) @name) @definition.type_alias @nonlocal
(concept_definition name: (_) @name) @definition.interface

(function_definition
  !type
  declarator: (function_declarator declarator: (identifier) @name)
  (#match? @name "^[A-Z]+_[A-Z_]+$|^TEST$")) @block.generic_block @nonlocal
(function_definition
  declarator: (function_declarator declarator: (_) @name) @head
  (field_initializer_list)) @definition.method
(function_declarator
  declarator: [(destructor_name) (operator_name) (template_function) (template_method)] @name
  ) @definition.function @nonlocal
(function_declarator declarator: (qualified_identifier) @name) @definition.method @nonlocal
(function_definition
  declarator: [(operator_cast) (qualified_identifier)] @name) @definition.method
(declaration declarator: (operator_cast) @name) @definition.method

(field_declaration
  (storage_class_specifier)
  declarator: (field_identifier) @name
  default_value: (_)) @definition.constant
(raw_string_literal) @string
