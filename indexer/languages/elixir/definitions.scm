; Everything is defined by a call, which the grammar does not tell from any other.
(comment) @comment
(quoted_content) @string
(unary_operator operator: "@" operand: (call target: (identifier) @_name)
  (#any-of? @_name "doc" "typedoc" "spec" "impl" "deprecated" "tag")) @annotation
(call target: (identifier) @_f (arguments . [(alias) (dot)])
  (#any-of? @_f "alias" "import" "require" "use")) @import

(call target: (identifier) @_f (arguments . (alias) @name)
  (do_block . (unary_operator operand: (call target: (_) @_doc (arguments (string) @doc)))) @body
  (#eq? @_f "defmodule") (#eq? @_doc "moduledoc")) @definition.object @namespace
(call target: (identifier) @_f (arguments . [(alias) (atom) (dot)] @name @head)
  (#eq? @_f "defmodule")) @definition.object @namespace
(call target: (identifier) @_f (arguments . (alias) @name @head)
  (#eq? @_f "defprotocol")) @definition.interface
(call target: (identifier) @_f (arguments . (alias) @owner) @head
  (#eq? @_f "defimpl")) @block.extension

(call target: (identifier) @_f
  (arguments . [(identifier) @name (call target: (identifier) @name)
                (binary_operator
                  left: [(identifier) @name (call target: (identifier) @name)] operator: "when")] @head)
  (#match? @_f "^def(p|macrop?|guardp?|delegate|np?)?$")) @definition.function
(call target: (identifier) @_f
  (arguments . (_ operator: _ @name) @head)
  (#match? @_f "^def(p|macrop?|guardp?|delegate|np?)?$") (#not-eq? @name "when")) @definition.function
(call target: (identifier) @_f
  (arguments . (binary_operator left: (_ operator: _ @name) operator: "when") @head)
  (#match? @_f "^def(p|macrop?|guardp?|np?)?$")) @definition.function
(unary_operator operator: "@" operand: (call target: (identifier) @_f
  (arguments . (binary_operator left: [(identifier) @name (call target: (identifier) @name)])))
  (#any-of? @_f "type" "typep" "opaque")) @definition.type_alias
(unary_operator operator: "@" operand: (call target: (identifier) @_f
  (arguments . (binary_operator left: [(call target: (identifier) @name)
    (binary_operator left: (call target: (identifier) @name))])))
  (#any-of? @_f "callback" "macrocallback")) @definition.function

(call target: (identifier) @_f (#any-of? @_f "defstruct" "defexception" "field")) @field
(call target: (identifier) @_f (arguments . (string)) @head (do_block)
  (#any-of? @_f "describe" "test" "property")) @block.generic_block @tag.test
