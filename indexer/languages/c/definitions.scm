; C, and what C++ shares with it.

(comment) @comment
[(string_literal) (system_lib_string) (preproc_arg)] @string
(attribute_declaration) @annotation
(preproc_include) @import

(type_definition
  type: [(struct_specifier body: (_) @body) (union_specifier body: (_) @body)]
  declarator: (type_identifier) @name) @definition.struct
(type_definition
  type: (enum_specifier body: (_) @body)
  declarator: (type_identifier) @name) @definition.enum
(type_definition declarator: (_) @name) @definition.type_alias
(struct_specifier name: (_) @name body: (_)) @definition.struct
(union_specifier name: (_) @name body: (_)) @definition.struct
(enum_specifier name: (_) @name body: (_)) @definition.enum

; A macro that opens a function, such as `TEST_IMPL(name) {`.
(function_definition
  type: (type_identifier)
  declarator: (parenthesized_declarator (identifier) @name)) @definition.function @nonlocal
(function_definition
  type: (_)
  declarator: (function_declarator declarator: (identifier) @name)) @definition.function @nonlocal
; With no body, `DISALLOW_COPY(Name);` is the use of a macro.
(function_declarator
  declarator: [(identifier) (field_identifier)] @name
  (#not-match? @name "^[A-Z]+(_[A-Z]+)+$")) @definition.function @nonlocal
(function_declarator
  declarator: (parenthesized_declarator . (identifier) @name)) @definition.function @nonlocal
(preproc_function_def name: (_) @name parameters: (_) @head) @definition.function @nonlocal

(preproc_def name: (_) @name value: (_)) @definition.constant
(translation_unit
  (enum_specifier !name body: (enumerator_list (enumerator name: (_) @name) @definition.constant)))
(declaration
  declarator: [(init_declarator) (identifier) (array_declarator)
               (pointer_declarator declarator: [(identifier) (array_declarator)])] @name) @definition.constant

(field_declaration) @field
(enumerator) @field
