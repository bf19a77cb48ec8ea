[(comment) (multiline_comment)] @comment
[(line_string_literal) (multi_line_string_literal) (raw_string_literal) (regex_literal)] @string
(modifiers (attribute) @annotation)
(class_declaration (attribute) @annotation)
(function_declaration (attribute) @annotation)
(macro_declaration (attribute) @annotation)
(import_declaration) @import

(class_declaration declaration_kind: ["class" "actor"] name: (_) @name) @definition.class
(class_declaration declaration_kind: "struct" name: (_) @name) @definition.struct
(class_declaration declaration_kind: "enum" name: (_) @name) @definition.enum
(class_declaration declaration_kind: "extension" name: (_) @owner) @block.extension
(protocol_declaration name: (_) @name) @definition.interface
(typealias_declaration "typealias" . (type_identifier) @name) @definition.type_alias
(associatedtype_declaration "associatedtype" . (type_identifier) @name) @definition.type_alias

(function_declaration name: (simple_identifier) @name) @definition.function
(function_declaration name: _ @name (#match? @name "^[-+*/%=!<>&|^~?.]+$")) @definition.function
(macro_declaration "macro" . (simple_identifier) @name (macro_definition)? @body) @definition.function
(protocol_function_declaration name: (simple_identifier) @name) @definition.method
(init_declaration "init" @name) @definition.method
(deinit_declaration "deinit" @name) @definition.method
(subscript_declaration "subscript" @name (computed_property) @body) @definition.method
; A computed property is a method in all but syntax.
(property_declaration
  name: (pattern (simple_identifier) @name)
  computed_value: (_) @body) @definition.method @tag.property @nonlocal

(source_file (property_declaration name: (pattern (simple_identifier) @name)) @definition.constant)

(class_body (property_declaration (willset_didset_block)? @body) @field)
(enum_class_body (property_declaration) @field)
[(protocol_property_declaration) (enum_entry)] @field
