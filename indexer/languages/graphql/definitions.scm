[(comment) (description)] @comment
(string_value) @string

[(object_type_definition (description)? @doc (name) @name (fields_definition)? @body)
 (input_object_type_definition (description)? @doc (name) @name (input_fields_definition)? @body)
 ] @definition.struct
(interface_type_definition
  (description)? @doc (name) @name (fields_definition)? @body) @definition.interface
(enum_type_definition
  (description)? @doc (name) @name (enum_values_definition)? @body) @definition.enum
[(union_type_definition (description)? @doc (name) @name)
 (scalar_type_definition (description)? @doc (name) @name)] @definition.type_alias
(directive_definition (description)? @doc (name) @name (directive_locations) @head) @definition.function
(type_extension (_ (name) @owner
  [(fields_definition) (input_fields_definition) (enum_values_definition)]? @body)) @block.extension

(operation_definition (name) @name (selection_set) @body) @definition.function
(fragment_definition (fragment_name) @name (selection_set) @body) @definition.function

[(field_definition) (enum_value_definition)] @field
(input_fields_definition (input_value_definition) @field)
