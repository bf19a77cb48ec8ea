[(comment) (documentation_comment)] @comment
[(string_literal) (symbol_literal)] @string
(annotation) @annotation
[(import_or_export) (part_directive)] @import

; A repair has made this body out of a primary constructor.
(class_definition name: (_) @name body: (_) @head (#match? @head "^[{](var|[\\s_$;])+[}]$")) @definition.class
(class_definition name: (_) @name) @definition.class
(mixin_declaration (identifier) @name (class_body) @body) @definition.mixin
(extension_declaration name: (_) @name class: (type_identifier) @extends) @definition.extension
(extension_declaration name: (_) @name) @definition.extension
(extension_declaration !name class: (type_identifier) @owner) @block.extension
(extension_type_declaration name: (_) @name) @definition.extension
(enum_declaration name: (_) @name) @definition.enum
(type_alias "typedef" . (type_identifier) @name . ["=" (type_parameters)]) @definition.type_alias
(type_alias (type_identifier) @name . (formal_parameter_list)) @definition.type_alias

; A body is the sibling that follows its signature.
((method_signature
  [(function_signature name: (_) @name)
   (getter_signature name: (_) @name)
   (setter_signature name: (_) @name)
   (operator_signature "operator" @name)
   (constructor_signature (identifier) @name . (formal_parameter_list) @head)
   (factory_constructor_signature (identifier) @name . (formal_parameter_list))]) @definition.method
 . (function_body) @body)
([(function_signature name: (_) @name)
  (getter_signature name: (_) @name)
  (setter_signature name: (_) @name)] @definition.function
 . (function_body) @body)
(declaration
  [(constructor_signature (identifier) @name . (formal_parameter_list) @head)
   (constant_constructor_signature (identifier) @name . (formal_parameter_list) @head)
   (factory_constructor_signature (identifier) @name . (formal_parameter_list) @head)
   (redirecting_factory_constructor_signature (identifier) @name . (formal_parameter_list) @head)
   (function_signature name: (_) @name)
   (getter_signature name: (_) @name)
   (setter_signature name: (_) @name)
   (operator_signature "operator" @name)]) @definition.method
(program (function_signature name: (_) @name) @definition.function)

; The keywords and type of a top-level variable are siblings too.
(program
  [(static_final_declaration_list (static_final_declaration . (identifier) @name))
   (initialized_identifier_list (initialized_identifier . (identifier) @name))
  ] @definition.constant @whole_line)
(declaration
  (const_builtin)
  (static_final_declaration_list (static_final_declaration . (identifier) @name))) @definition.constant

((declaration [(static_final_declaration_list) (initialized_identifier_list)]) @field
  (#not-match? @field "\\s[$]+$"))
(enum_constant) @field

(expression_statement
  . (identifier) @_callee
  . (selector (argument_part (arguments (argument (function_expression body: (_) @body)))))
  (#match? @_callee "^(group|test|testWidgets)$")) @block.generic_block @tag.test
