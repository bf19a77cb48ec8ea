[(comment) (documentation_comment)] @comment
[(string_literal) (verbatim_string_literal) (raw_string_literal) (interpolated_string_expression)] @string
(attribute_list) @annotation
(using_directive) @import

(class_declaration name: (_) @name) @definition.class
(record_declaration name: (_) @name) @definition.dataclass
(struct_declaration name: (_) @name) @definition.struct
(interface_declaration name: (_) @name) @definition.interface
(enum_declaration name: (_) @name) @definition.enum
(delegate_declaration name: (_) @name) @definition.type_alias

(method_declaration name: (_) @name) @definition.method
(constructor_declaration name: (_) @name parameters: (_) @head) @definition.method
(destructor_declaration name: (_) @name) @definition.method
(operator_declaration "operator" @name) @definition.method
(conversion_operator_declaration "operator" @name) @definition.method
(indexer_declaration "this" @name parameters: (_) @head) @definition.method
(local_function_statement name: (_) @name) @definition.function
; A property with code in it is a method in all but syntax.
(property_declaration
  name: (_) @name
  [(accessor_list (accessor_declaration body: (_))) (arrow_expression_clause)] @body
  ) @definition.method @tag.property

(field_declaration
  (modifier) @_modifier
  (variable_declaration (variable_declarator name: (_) @name))
  (#eq? @_modifier "const")) @definition.constant

(field_declaration
  (modifier) @_static
  (modifier) @_readonly
  (variable_declaration (variable_declarator name: (_) @name))
  (#eq? @_static "static")
  (#eq? @_readonly "readonly")) @definition.constant

[(field_declaration) (event_field_declaration) (property_declaration) (enum_member_declaration)] @field
(event_declaration accessors: (_) @body) @field
