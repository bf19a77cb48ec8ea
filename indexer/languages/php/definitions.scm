(comment) @comment
[(string) (encapsed_string) (heredoc) (nowdoc) (shell_command_expression) (text)] @string
(attribute_group) @annotation
[(namespace_use_declaration)
 (require_expression) (require_once_expression) (include_expression) (include_once_expression)] @import

(class_declaration name: (_) @name) @definition.class
(interface_declaration name: (_) @name) @definition.interface
(trait_declaration name: (_) @name) @definition.trait
(enum_declaration name: (_) @name) @definition.enum

(function_definition name: (_) @name) @definition.function
(method_declaration name: (_) @name) @definition.method

(const_declaration (const_element . (name) @name)) @definition.constant
(function_call_expression
  function: (name) @_function
  arguments: (arguments . (argument (_ (string_content) @name)))
  (#eq? @_function "define")) @definition.constant

[(property_declaration) (use_declaration) (enum_case)] @field

(program
  (expression_statement
    (function_call_expression
      function: (name) @_function
      arguments: (arguments (argument (anonymous_function body: (_) @body))))
    (#match? @_function "^(describe|it|test)$")) @block.generic_block @tag.test)
