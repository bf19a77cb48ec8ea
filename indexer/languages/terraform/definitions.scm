(comment) @comment
(template_literal) @string

(config_file (body (block . (identifier) . [(string_lit) (identifier)] @owner
  . [(string_lit) (identifier)] @name . (block_start) @body) @definition.object))
(config_file (body (block . (identifier) @_keyword . [(string_lit) (identifier)] @name
  . (block_start) @body (#any-of? @_keyword "variable" "output")) @definition.constant))
(config_file (body (block . (identifier) . [(string_lit) (identifier)] @name
  . (block_start) @body) @definition.object))
(config_file (body (block . (identifier) . (block_start) @body) @block.generic_block))
(config_file (body (block . (identifier) @_keyword
  (body (attribute . (identifier) @name) @definition.constant) (#eq? @_keyword "locals"))))
