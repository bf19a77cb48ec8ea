(abstract_class_declaration name: (_) @name) @definition.class
(interface_declaration name: (_) @name) @definition.interface
(enum_declaration name: (_) @name) @definition.enum
(type_alias_declaration name: (_) @name value: (object_type) @body) @definition.type_alias
(type_alias_declaration
  name: (_) @name
  value: (generic_type type_arguments: (type_arguments . (object_type) @body .))) @definition.type_alias
(type_alias_declaration name: (_) @name) @definition.type_alias
(internal_module name: (_) @name) @definition.object @namespace
(module name: [(identifier) (nested_identifier)] @name) @definition.object
(module name: (string)) @block.generic_block

(function_signature name: (_) @name) @definition.function
(abstract_method_signature name: (_) @name) @definition.method
(class_body (method_signature name: (_) @name) @definition.method)
(interface_body (method_signature name: (_) @name) @definition.method)
(interface_body
  (property_signature name: (_) @name . type: (type_annotation (function_type))) @definition.method
  (#not-match? @definition.method "^(readonly )?\\w+\\?"))
(type_alias_declaration value: (object_type (method_signature name: (_) @name) @definition.method))
(public_field_definition
  name: (_) @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @definition.method
(variable_declarator
  name: (identifier) @name
  value: [(as_expression . (parenthesized_expression (arrow_function body: (_) @body)))
          (satisfies_expression . (parenthesized_expression (arrow_function body: (_) @body)))]
  ) @definition.function

(ambient_declaration
  [(lexical_declaration (variable_declarator name: (identifier) @name) @definition.constant)
   (variable_declaration (variable_declarator name: (identifier) @name) @definition.constant)])

(public_field_definition) @field
(interface_body [(property_signature) (index_signature) (call_signature) (construct_signature)] @field)
(type_alias_declaration
  value: [(object_type [(property_signature) (index_signature) (call_signature)] @field)
          (generic_type type_arguments: (type_arguments . (object_type (property_signature) @field) .))])
(enum_body [(property_identifier) (enum_assignment)] @field)
