(module_import) @import

; A category, with a name or without, adds to its class.
[(class_interface . (identifier) @owner "(" ")" @head)
 (class_implementation . (identifier) @owner "(" ")" @head)] @block.extension
([(class_interface "@interface" . (identifier) @name)
  (class_implementation "@implementation" . (identifier) @name)] @definition.class @first_line
  (#not-match? @definition.class "^[^@]*@\\w+\\s+\\w+\\s*\\("))
(protocol_declaration "@protocol" . (identifier) @name) @definition.interface @first_line

; A method goes by the first word of its selector.
(method_definition (method_type) . (identifier) @name (compound_statement) @body) @definition.method
(method_declaration (method_type) . (identifier) @name) @definition.method

[(property_declaration) (instance_variable)] @field
