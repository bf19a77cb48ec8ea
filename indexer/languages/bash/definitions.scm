(comment) @comment
[(string) (raw_string) (ansi_c_string) (heredoc_body) (word)] @string
(command name: (command_name) @_command (#match? @_command "^(source|\\.)$")) @import

; A Bats case, which a repair has dressed as a function.
(function_definition name: (word) @_name (#match? @_name "^_bats_+$")) @block.generic_block @tag.test
(function_definition name: (word) @name (#not-match? @name "^_bats_+$")) @definition.function

(program
  [(variable_assignment name: (variable_name) @name) @definition.constant
   (declaration_command (variable_assignment name: (variable_name) @name) @definition.constant)]
  (#match? @name "^[A-Z][A-Z0-9_]+$"))
