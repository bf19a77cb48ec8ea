; Names and expressions
(source_file) @inferred.later
[(identifier) (crate) (super)] @name
(type_identifier) @name.type
(field_expression value: (_) @receiver field: (field_identifier) @property) @member
(scoped_identifier path: (_) @receiver name: (_) @property) @member
(scoped_type_identifier path: (_) @receiver name: (_) @property) @member
(scoped_identifier path: (identifier) @unshadowed (#match? @unshadowed "^[a-z]"))
(call_expression function: (_) @callee arguments: (_) @arguments) @call
; An attribute may take an argument away, so they are not counted.
(call_expression function: (_) @callee arguments: (_ (attribute_item))) @call
(call_expression function: (generic_function type_arguments: (_) @type_arguments)) @of
(macro_invocation macro: [(identifier) @callee @property (scoped_identifier name: (_) @callee @property)]
  "!" @receiver @macro) @call
(struct_expression name: (_) @callee) @new
[(generic_function function: (_) @inner) (parenthesized_expression (_) @inner)
 (reference_expression value: (_) @inner) (unary_expression "*" (_) @inner)
 (block (_) @inner . "}") (unsafe_block (_) @inner) (else_clause (_) @inner)
 (expression_statement [(if_expression) (match_expression) (unsafe_block)] @inner)] @same
(type_cast_expression type: (_) @inner) @cast
(if_expression consequence: (_) @operand alternative: (_) @operand) @either
(match_expression body: (_ (match_arm value: (_) @operand))) @either
[(return_expression) (break_expression) (continue_expression)
 (expression_statement [(return_expression) (break_expression) (continue_expression)])] @nothing
(tuple_expression) @tuple
(binary_expression operator: ["==" "!=" "<" ">" "<=" ">=" "&&" "||"]) @literal.scalar
((call_expression function: (field_expression field: (_) @_m)) @literal.String (#eq? @_m "to_string"))
(array_expression) @literal.Array
(array_expression . (_) @inner) @many
(range_expression . (_) @inner) @literal.Range
; The library describes these operators as methods that are named by keywords.
(await_expression (_) @receiver) @operator.await
(try_expression (_) @receiver) @operator.try
(index_expression . (_) @receiver) @operator.in
(index_expression . (_) @receiver (range_expression)) @operator.ref
(field_expression value: (_) @receiver field: (integer_literal) @_n (#eq? @_n "0")) @operator._0
(field_expression value: (_) @receiver field: (integer_literal) @_n (#eq? @_n "1")) @operator._1
(call_expression function: (scoped_identifier) @_f arguments: (arguments . (_) @inner .)
  (#any-of? @_f "Box::new" "Arc::new" "Rc::new" "Box::pin" "Pin::new" "Arc::clone" "Rc::clone")) @same
(arguments (scoped_identifier name: (identifier) @callee) @function_value (#match? @callee "^[a-z]"))
(call_expression function: (field_expression value: (identifier) @filled field: (_) @_m)
  arguments: (_ (_) @operand .) (#any-of? @_m "push" "push_back" "push_front" "insert"))
(call_expression function: (generic_function function: (field_expression value: (_) @each field: (_) @_m)
  type_arguments: (_) @_t) (#eq? @_m "collect") (#eq? @_t "<Vec<_>>")) @literal.Array
(let_declaration type: (_) @literal.Array
  value: (call_expression function: (field_expression value: (_) @each field: (_) @_m))
  (#eq? @_m "collect") (#eq? @literal.Array "Vec<_>"))
[(string_literal) (raw_string_literal)] @literal.str
[(integer_literal) (float_literal) (char_literal) (boolean_literal) (primitive_type)] @literal.scalar
((primitive_type) @literal.str (#eq? @literal.str "str"))
(self) @self
([(identifier) (type_identifier)] @self.type (#eq? @self.type "Self"))
[(lifetime) (label)] @ignore

; macros.py turns `f!(a)` into `f?(a)` if it can. Otherwise the arguments are bare tokens.
(call_expression function: (try_expression
  [(identifier) @callee @property (scoped_identifier name: (_) @callee @property)] "?" @receiver @macro)) @call
(call_expression function: (try_expression (identifier) @_m) (#eq? @_m "format")) @literal.String
(call_expression function: (try_expression (identifier) @_m) (#any-of? @_m "write" "writeln")) @literal.Result
(call_expression function: (try_expression (identifier) @_m)
  (#any-of? @_m "panic" "unreachable" "todo" "unimplemented")) @nothing
(token_tree (_) @receiver . ["." "::"] . (identifier) @property)
(token_tree (identifier) @unshadowed . "::" (#match? @unshadowed "^[a-z]"))
(token_tree (identifier) @callee . (token_tree . "(") @call)
(token_tree (identifier) @callee @call . "::" . "<" (#match? @callee "^[a-z]"))
(token_tree (identifier) @callee @property @call . ["!" "?"] @receiver @macro . (token_tree))
(token_tree ["fn" "struct" "enum" "mod" "let"] . (identifier) @ignore)
; In an attribute, a word in lower case is an option.
(attribute (identifier) @ignore)
(attribute (token_tree [(identifier) @ignore (token_tree (identifier) @ignore)])
  (#match? @ignore "^[a-z]"))
((attribute . (identifier) @_a) @ignore (#match? @_a "^(cfg|allow|deny|warn|expect|doc|feature)$"))

; Types
[(generic_type type: (_) @inner type_arguments: (_) @type_arguments)
 (generic_type_with_turbofish type: (_) @inner type_arguments: (_) @type_arguments)] @same @of
[(reference_type type: (_) @inner) (pointer_type type: (_) @inner)
 (dynamic_type trait: (_) @inner) (abstract_type trait: (_) @inner) (type_binding type: (_) @inner)
 (bracketed_type (_) @inner) (qualified_type type: (_) @inner)] @same
(array_type element: (_) @inner) @many
(tuple_type) @tuple.type
(bounded_type [(type_identifier) (scoped_type_identifier) (generic_type) (function_type)
  (dynamic_type) (abstract_type) (bounded_type)] @operand) @all.type
(tuple_type . [(bounded_type) (dynamic_type) (abstract_type)] @operand .) @all.type
(function_type parameters: (_) @parameters return_type: (_)? @type) @function_type
((type_identifier) @unknown (#eq? @unknown "_"))

; In `Default::default()`, the trait stands for the type that is expected.
(let_declaration type: (_) @value
  value: (call_expression function: (scoped_identifier path: (identifier) @target @inferred))
  (#eq? @target "Default"))
(struct_expression name: (_) @value body: (_ (base_field_initializer
  (call_expression function: (scoped_identifier path: (identifier) @target @inferred))))
  (#eq? @target "Default"))
((struct_expression body: (_ (field_initializer field: (_) @key
  value: (call_expression function: (scoped_identifier path: (identifier) @target @inferred))))) @value
  (#eq? @target "Default"))

; Labels
(struct_expression body: (_ [(field_initializer field: (field_identifier) @label.key)
  (shorthand_field_initializer (identifier) @label.key)])) @receiver
(struct_pattern type: (_) @type (field_pattern name: (_) @label.key))
(token_tree "{" (identifier) @label.key . [":" "," "}"] (#match? @label.key "^[a-z_]"))

; Scopes
[(block) (for_expression) (match_arm) (while_expression)] @scope.block
(if_expression condition: [(let_condition) (let_chain)] @scope.block consequence: (_) @body)
(closure_expression parameters: (_) @parameters) @scope.function @lambda
(closure_expression body: (_) @result)
(function_item name: (_) @definition return_type: (_)? @type) @scope.function
(function_signature_item name: (_) @definition return_type: (_)? @type) @scope.function
[(struct_item name: (_) @definition) (enum_item name: (_) @definition)
 (union_item name: (_) @definition) (trait_item name: (_) @definition)] @scope.type
; The fields of a tuple struct are stored as the result of a function of its name.
(struct_item name: (_) @owner body: (ordered_field_declaration_list) @scope.function @type @tuple.type)
(impl_item type: (_) @owner) @scope.type
(impl_item trait: (_) @base)
; The library has a type argument where these traits have an associated type.
(impl_item trait: (_) @literal.Iterator body: (_ (type_item name: (_) @_n type: (_) @inner))
  (#match? @literal.Iterator "(^|::)Iterator$") (#eq? @_n "Item"))
(impl_item trait: (_) @literal.IntoIterator body: (_ (type_item name: (_) @_n type: (_) @inner))
  (#match? @literal.IntoIterator "(^|::)IntoIterator$") (#eq? @_n "Item"))
(impl_item trait: (_) @literal.Future body: (_ (type_item name: (_) @_n type: (_) @inner))
  (#match? @literal.Future "(^|::)(Into)?Future$") (#eq? @_n "Output"))
(impl_item trait: (_) @literal.Index body: (_ (type_item name: (_) @_n type: (_) @inner))
  (#match? @literal.Index "(^|::)Index<") (#eq? @_n "Output"))
(trait_item bounds: (trait_bounds [(type_identifier) (generic_type) (scoped_type_identifier)] @base))
(type_item name: (_) @owner) @scope.block
(macro_definition name: (_) @definition)

; Variables. A name in a pattern binds, unless it is a variant or a constant.
(type_parameter name: (_) @generic)
(type_parameter name: (_) @of bounds: (_ [(type_identifier) (generic_type) (scoped_type_identifier) (function_type)] @bound))
(_ type_parameters: (_ (type_parameter name: (_) @of))
  (where_clause (where_predicate left: (_) @_left
    bounds: (_ [(type_identifier) (generic_type) (scoped_type_identifier) (function_type)] @bound)))
  (#eq? @of @_left))
(type_item name: (_) @variable type: (_) @value)
; In its trait, an associated type stands for its bounds.
(associated_type name: (_) @variable bounds: (_) @value)
(associated_type bounds: (_ [(type_identifier) (generic_type) (scoped_type_identifier)] @operand) @all.type)
[(const_item name: (_) @variable type: (_) @type) (static_item name: (_) @variable type: (_) @type)]
(field_declaration name: (_) @field type: (_) @type)
(enum_variant name: (_) @variable @value @self.type)
(enum_variant name: (_) @type body: (ordered_field_declaration_list) @parameters @function_type)
(enum_variant name: (_) @variable body: (ordered_field_declaration_list) @value)
(parameter pattern: (identifier) @variable type: (_) @type)
(parameters (parameter pattern: (identifier) @parameter))
(parameters (parameter pattern: ["_" (tuple_pattern) (struct_pattern) (reference_pattern)
  (tuple_struct_pattern) (slice_pattern) (ref_pattern) (mut_pattern)] @variable @parameter type: (_) @type))
(parameters (attribute_item) . (parameter pattern: (_) @optional))
(let_declaration pattern: (identifier) @variable type: (_)? @type value: (_)? @value)
(closure_parameters (identifier) @variable)
(shorthand_field_identifier) @variable
([(tuple_pattern (identifier) @variable) (tuple_struct_pattern "(" (identifier) @variable)
  (match_pattern . (identifier) @variable) (ref_pattern (identifier) @variable)
  (mut_pattern (identifier) @variable) (reference_pattern (identifier) @variable)
  (slice_pattern (identifier) @variable) (captured_pattern . (identifier) @variable)
  (field_pattern pattern: (identifier) @variable)] (#match? @variable "^[a-z_]"))
(for_expression pattern: [(identifier) @variable (reference_pattern (identifier) @variable)
  (mut_pattern (identifier) @variable)] value: (_) @each)
[(tuple_pattern) (tuple_struct_pattern)] @pattern
(for_expression pattern: [(tuple_pattern) (tuple_struct_pattern)] @pattern value: (_) @each)
[(let_condition pattern: [(tuple_pattern) (tuple_struct_pattern)] @pattern value: (_) @value)
 (let_declaration pattern: [(tuple_pattern) (tuple_struct_pattern)] @pattern value: (_) @value)
 (match_expression value: (_) @value
   body: (_ (match_arm pattern: (_ . [(tuple_pattern) (tuple_struct_pattern)] @pattern))))]
(parameter pattern: [(tuple_pattern) (tuple_struct_pattern)] @pattern type: (_) @type)
(let_declaration pattern: [(tuple_pattern) (tuple_struct_pattern)] @pattern type: (_) @type (#not-match? @type "\\b_\\b"))
(tuple_struct_pattern type: (_) @variant) @of
; These give nothing by position.
[(struct_pattern) (slice_pattern) (tuple_pattern (remaining_field_pattern))
 (tuple_struct_pattern (remaining_field_pattern) . (_))] @pattern @value
; This is no cast, since a pattern leaves out the arguments of a type.
(struct_pattern type: (_) @receiver) @operator.match
(struct_pattern (field_pattern name: (shorthand_field_identifier) @variable @key)) @value
((struct_pattern (field_pattern name: (_) @key pattern: (identifier) @variable)) @value
  (#match? @variable "^[a-z_]"))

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
((attribute_item (attribute (token_tree (identifier) @_a . (string_literal) @module @alternative)))
  . [(attribute_item) (line_comment)]* . (mod_item name: (_) @alias !body) @export (#eq? @_a "path"))
(attribute . (identifier) @_c (token_tree (identifier) @_a . (string_literal) @module @require)
  (#eq? @_c "cfg_attr") (#eq? @_a "path"))
; An included file is a part of the module. macros.py may have made a call of it.
([(macro_invocation macro: (identifier) @_m (token_tree . (string_literal) @module @import.all))
 (call_expression function: (try_expression (identifier) @_m)
   arguments: (_ . (string_literal) @module @import.all))] (#eq? @_m "include"))
([(macro_invocation macro: (identifier) @_m (token_tree . (string_literal) @module @require))
 (call_expression function: (try_expression (identifier) @_m)
   arguments: (_ . (string_literal) @module @require))] (#eq? @_m "include"))
