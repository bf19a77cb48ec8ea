; Names and expressions
[(identifier) (crate) (super)] @name
(type_identifier) @name.type
(field_expression value: (_) @receiver field: (field_identifier) @property) @member
(scoped_identifier path: (_) @receiver name: (_) @property) @member
(scoped_type_identifier path: (_) @receiver name: (_) @property) @member
(scoped_identifier path: (identifier) @unshadowed (#match? @unshadowed "^[a-z]"))
(call_expression function: (_) @callee) @call
(macro_invocation macro: [(identifier) @callee @property (scoped_identifier name: (_) @callee @property)]
  "!" @receiver @macro) @call
(struct_expression name: (_) @callee) @new
(generic_function function: (_) @inner) @same
(parenthesized_expression (_) @inner) @same
(reference_expression value: (_) @inner) @same
(unary_expression "*" (_) @inner) @same
(await_expression (_) @inner) @same
(try_expression (_) @inner) @element
(index_expression . (_) @inner) @element
(call_expression function: (scoped_identifier) @_f arguments: (arguments . (_) @inner .)
  (#any-of? @_f "Box::new" "Arc::new" "Rc::new" "Box::pin" "Pin::new")) @same
[(string_literal) (primitive_type)] @literal
(self) @self
([(identifier) (type_identifier)] @self.type (#eq? @self.type "Self"))
[(lifetime) (label)] @ignore

; A macro's arguments are bare tokens.
(token_tree (_) @receiver . ["." "::"] . (identifier) @property)
(token_tree (identifier) @unshadowed . "::" (#match? @unshadowed "^[a-z]"))
(token_tree (identifier) @callee . (token_tree . "(") @call)
(token_tree (identifier) @callee @call . "::" . "<" (#match? @callee "^[a-z]"))
(token_tree (identifier) @callee @property @call . "!" @receiver @macro . (token_tree))
(token_tree ["fn" "struct" "enum" "mod" "let"] . (identifier) @ignore)
; In an attribute, a word in lower case is an option.
(attribute (identifier) @ignore)
(attribute (token_tree [(identifier) @ignore (token_tree (identifier) @ignore)])
  (#match? @ignore "^[a-z]"))
((attribute . (identifier) @_a) @ignore (#match? @_a "^(cfg|allow|deny|warn|expect|doc|feature)$"))

; Types
(generic_type type: (_) @inner) @same
(generic_type_with_turbofish type: (_) @inner) @same
[(reference_type type: (_) @inner) (pointer_type type: (_) @inner)
 (dynamic_type trait: (_) @inner) (abstract_type trait: (_) @inner)] @same
(array_type element: (_) @inner) @many
(generic_type type: (type_identifier) @_t type_arguments: (type_arguments . (_) @inner .)
  (#any-of? @_t "Box" "Arc" "Rc" "Pin")) @same
(generic_type type: [(type_identifier) @_t (scoped_type_identifier name: (_) @_t)]
  type_arguments: (type_arguments . (_) @inner)
  (#any-of? @_t "Option" "Result" "Vec" "VecDeque")) @many

; Labels
(struct_expression body: (_ [(field_initializer field: (field_identifier) @label.key)
  (shorthand_field_initializer (identifier) @label.key)])) @receiver
(struct_pattern type: (_) @type (field_pattern name: (_) @label.key))
(token_tree "{" (identifier) @label.key . [":" "," "}"] (#match? @label.key "^[a-z_]"))

; Scopes
[(block) (for_expression) (match_arm) (if_expression) (while_expression)] @scope.block
(closure_expression) @scope.function
(function_item name: (_) @definition return_type: (_)? @type) @scope.function
(function_signature_item name: (_) @definition return_type: (_)? @type) @scope.function
[(struct_item name: (_) @definition) (enum_item name: (_) @definition)
 (union_item name: (_) @definition) (trait_item name: (_) @definition)] @scope.type
(impl_item type: (_) @owner) @scope.type
(impl_item trait: (_) @base)
(trait_item bounds: (trait_bounds [(type_identifier) (generic_type) (scoped_type_identifier)] @base))
(macro_definition name: (_) @definition)

; Variables. A name in a pattern binds, unless it is a variant or a constant.
(type_parameter name: (_) @generic bounds: (trait_bounds . (_) @value .)?)
(type_item name: (_) @variable type: (_) @value)
[(const_item name: (_) @variable type: (_) @type) (static_item name: (_) @variable type: (_) @type)]
(field_declaration name: (_) @field type: (_) @type)
(enum_variant name: (_) @variable)
(parameter pattern: (identifier) @variable type: (_) @type)
(let_declaration pattern: (identifier) @variable type: (_)? @type value: (_)? @value)
(closure_parameters (identifier) @variable)
(shorthand_field_identifier) @variable
([(tuple_pattern (identifier) @variable) (tuple_struct_pattern "(" (identifier) @variable)
  (match_pattern . (identifier) @variable) (ref_pattern (identifier) @variable)
  (mut_pattern (identifier) @variable) (reference_pattern (identifier) @variable)
  (field_pattern pattern: (identifier) @variable)] (#match? @variable "^[a-z_]"))
(for_expression pattern: (identifier) @variable value: (_) @each)
(let_condition pattern: (tuple_struct_pattern type: (_) @_v . (identifier) @variable .)
  value: (_) @each (#any-of? @_v "Some" "Ok"))

; Imports
[(use_declaration) (extern_crate_declaration) (visibility_modifier)] @ignore
(mod_item name: (_) @ignore)
(scoped_use_list path: (_) @prefix) @group
(use_declaration argument: [(identifier) (scoped_identifier)] @path @import)
(use_list [(identifier) (scoped_identifier) (self)] @path @import)
(use_as_clause path: (_) @path alias: (_) @alias) @import
(use_wildcard (_)? @path) @import.all
(extern_crate_declaration name: (_) @path alias: (_) @alias) @import
; `mod a;` exports a module, whose file an attribute may name.
(mod_item name: (_) @alias !body) @export
((attribute_item (attribute . (identifier) @_a value: (string_literal) @module))
  . [(attribute_item) (line_comment)]* . (mod_item name: (_) @alias !body) @export (#eq? @_a "path"))
(attribute . (identifier) @_a value: (string_literal) @module @require (#eq? @_a "path"))
