[(comment) (block_comment)] @comment
(string) @string
(annotation) @annotation
(import_declaration) @import

(class_definition name: (_) @name) @definition.class
(object_definition name: (_) @name) @definition.object
(package_object name: (_)) @block.object @namespace
(trait_definition name: (_) @name) @definition.trait
(enum_definition name: (_) @name) @definition.enum
(type_definition name: (_) @name) @definition.type_alias
(given_definition name: (_) @name) @definition.object
(extension_definition parameters: (parameters . (parameter type: (_) @owner)) @head) @block.extension

[(function_definition name: (_) @name) (function_declaration name: (_) @name)] @definition.function
(compilation_unit
  [(val_definition pattern: (identifier) @name) (var_definition pattern: (identifier) @name)]
  @definition.constant)
(object_definition body: (_ (val_definition pattern: (identifier) @name) @definition.constant))

(class_definition body: (_ [(val_definition) (var_definition) (val_declaration) (var_declaration)] @field))
(trait_definition body: (_ [(val_definition) (var_definition) (val_declaration) (var_declaration)] @field))
(object_definition body: (_ (var_definition) @field))
[(simple_enum_case) (full_enum_case)] @field

(call_expression
  function: (call_expression function: (identifier) @_f) arguments: (block) @body
  (#any-of? @_f "test" "describe" "it" "property")) @block.generic_block @tag.test
