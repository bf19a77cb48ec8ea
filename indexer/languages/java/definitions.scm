[(line_comment) (block_comment)] @comment
(string_literal) @string
[(annotation) (marker_annotation)] @annotation
(import_declaration) @import

(class_declaration name: (_) @name) @definition.class
(record_declaration name: (_) @name) @definition.dataclass
(interface_declaration name: (_) @name) @definition.interface
(annotation_type_declaration name: (_) @name) @definition.interface
(enum_declaration name: (_) @name) @definition.enum

(method_declaration name: (_) @name) @definition.method
(constructor_declaration name: (_) @name) @definition.method
(compact_constructor_declaration name: (_) @name) @definition.method
(annotation_type_element_declaration name: (_) @name) @definition.method

(field_declaration
  (modifiers "static" "final")
  declarator: (variable_declarator name: (_) @name)) @definition.constant
(constant_declaration declarator: (variable_declarator name: (_) @name)) @definition.constant

(field_declaration) @field
(enum_constant body: (_)? @body) @field
