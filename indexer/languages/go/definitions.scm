(comment) @comment
[(interpreted_string_literal) (raw_string_literal)] @string
(import_spec) @import

(type_spec name: (_) @name type: (struct_type (field_declaration_list) @body)) @definition.struct
(type_spec name: (_) @name type: (interface_type "{" @body)) @definition.interface
(type_spec name: (_) @name) @definition.type_alias
(type_alias name: (_) @name) @definition.type_alias

(function_declaration name: (_) @name) @definition.function
(method_declaration
  receiver: (parameter_list (parameter_declaration type: (_) @owner))
  name: (_) @name) @definition.method
(type_spec type: (interface_type (method_elem name: (_) @name) @definition.method))

(const_spec name: (identifier) @name (#not-eq? @name "_")) @definition.constant
(var_spec name: (identifier) @name (#not-eq? @name "_")) @definition.constant

(type_spec type: (struct_type (field_declaration_list (field_declaration tag: (_)? @body) @field)))
(type_spec type: (interface_type (type_elem) @field))
