[(line_comment) (multiline_comment)] @comment
(annotation) @annotation
(import_header) @import

(class_declaration "interface" (type_identifier) @name (class_body)? @body) @definition.interface
(class_declaration (type_identifier) @name (enum_class_body) @body) @definition.enum
(class_declaration (type_identifier) @name (class_body)? @body) @definition.class
(object_declaration (type_identifier) @name (class_body)? @body) @definition.object
(function_declaration (simple_identifier) @name (function_body)? @body) @definition.function
(class_body (property_declaration) @field)
(enum_entry) @field
