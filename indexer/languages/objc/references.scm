; Messages, which go by the first word of their selector.
(message_expression method: (_) @ignore)
(message_expression receiver: (_) @receiver . method: (_) @property @callee) @call
(message_expression receiver: (_) @inner . method: (_) @_m (#any-of? @_m "alloc" "new")) @cast
(message_expression receiver: (_) @inner . method: (_) @_m (#match? @_m "^init($|[A-Z])")) @same
(selector_expression . (identifier) @symbol)
((identifier) @self (#eq? @self "self"))
((identifier) @super (#eq? @super "super"))
((identifier) @nothing (#eq? @nothing "nil"))
(type_name (type_identifier) @inner) @same
(method_type (type_name) @inner) @same
((type_identifier) @self.type (#eq? @self.type "instancetype"))
(property_attributes_declaration) @ignore

; Scopes
[(class_interface "@interface" . (identifier) @owner @declares)
 (class_implementation "@implementation" . (identifier) @owner @declares)
 (protocol_declaration "@protocol" . (identifier) @owner @declares)] @scope.type
(class_interface superclass: (_) @base)
(class_interface (parameterized_arguments (type_name) @base))
(protocol_reference_list (identifier) @base)
[(method_definition (identifier) @ignore) (method_declaration (identifier) @ignore)]
[(method_definition (method_type) @type . (identifier) @definition)
 (method_declaration (method_type) @type . (identifier) @definition)] @scope.function
(block_literal) @scope.block

; Variables
(method_parameter (method_type) @type . (identifier) @variable)
(struct_declaration (struct_declarator [(identifier) @field (pointer_declarator (identifier) @field)]))
(struct_declaration (type_identifier) @type
  (struct_declarator [(identifier) @field (pointer_declarator (identifier) @field)]))
