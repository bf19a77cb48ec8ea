[(line_comment) (multiline_comment)] @comment
(string_literal) @string
(import_header) @import
(modifiers (annotation) @annotation)
(parameter_modifiers (annotation) @annotation)

(class_declaration "interface" (type_identifier) @name (class_body)? @body) @definition.interface
(class_declaration (type_identifier) @name (enum_class_body) @body) @definition.enum
(class_declaration (type_identifier) @name (class_body)? @body) @definition.class
(object_declaration (type_identifier) @name (class_body)? @body) @definition.object
(companion_object (type_identifier) @name (class_body)? @body) @definition.object
; The members of an unnamed companion are called as the class's own.
(companion_object "object" . (class_body) @body) @block.object
(type_alias (type_identifier) @name) @definition.type_alias

(function_declaration
  receiver: (_) @owner (simple_identifier) @name (function_body)? @body) @definition.function
(function_declaration (simple_identifier) @name (function_body)? @body) @definition.function
(secondary_constructor "constructor" @name (function_value_parameters) @head) @definition.method

(source_file
  (property_declaration
    receiver: (_)? @owner (variable_declaration (simple_identifier) @name)) @definition.constant
  . (getter) @body)
(source_file
  (property_declaration
    receiver: (_)? @owner (variable_declaration (simple_identifier) @name)) @definition.constant)
(property_declaration
  (modifiers (property_modifier)) (variable_declaration (simple_identifier) @name)) @definition.constant

(class_body (property_declaration (getter)? @body) @field)
(enum_class_body (property_declaration (getter)? @body) @field)
(enum_entry (class_body)? @body) @field
