; Names and expressions. A bare name is a variable, unless something is piped into it.
(alias) @name
((identifier) @self.type (#eq? @self.type "__MODULE__"))
(call target: (identifier) @name.call @unshadowed)
(dot left: (_) @receiver right: [(identifier) (operator_identifier)] @property) @member
(call target: (dot) @callee) @call
(binary_operator operator: "|>" right: (identifier) @name.call)
(unary_operator operator: "&" operand: (binary_operator left: (identifier) @name.call operator: "/"))
; Any operator may be defined anew, but for those that are syntax.
((binary_operator operator: _ @name.call)
  (#not-any-of? @name.call "=" "when" "::" "|" "\\\\" "<-" "=>" "|>" "not in"))
((unary_operator operator: _ @name.call) (#not-any-of? @name.call "@" "&" "^"))
[(atom) (string)] @literal
(unary_operator operator: "@" operand: (call target: (identifier) @ignore))
(unary_operator operator: "@" operand: (call target: (identifier) @_f
  (arguments . (binary_operator left: [(call target: (identifier) @ignore)
    (binary_operator left: (call target: (identifier) @ignore))])))
  (#any-of? @_f "spec" "callback" "macrocallback" "type" "typep" "opaque"))

; Definitions
(call target: (identifier) @_f @ignore (arguments . (alias) @declares)
  (#any-of? @_f "defmodule" "defprotocol"))
(call target: (identifier) @_f @ignore
  (arguments . [(call target: (identifier) @declares)
                (binary_operator left: (call target: (identifier) @declares) operator: "when")])
  (#match? @_f "^def(p|macrop?|guardp?|np?)?$"))
(call target: (identifier) @_f @ignore
  (arguments . (_ operator: _ @declares))
  (#match? @_f "^def(p|macrop?|guardp?|np?)?$"))
(call target: (identifier) @_f
  (arguments . (binary_operator left: (_ operator: _ @declares) operator: "when"))
  (#match? @_f "^def(p|macrop?|guardp?|np?)?$"))
(call target: (identifier) @_f
  (arguments . (call target: (identifier) @property) (keywords . (pair value: (alias) @receiver) .))
  (#eq? @_f "defdelegate"))

; Imports
(call target: (identifier) @_f (arguments . (alias) @path .) (#eq? @_f "alias")) @import
(call target: (identifier) @_f
  (arguments . (alias) @path (keywords (pair value: (alias) @alias @declares)))
  (#any-of? @_f "alias" "require")) @import
(dot left: (alias) @prefix right: (tuple)) @group
(call target: (identifier) @_f (arguments . (dot right: (tuple (alias) @path @declares)))
  (#eq? @_f "alias")) @import
(call target: (identifier) @_f (arguments . (alias) @path) (#eq? @_f "import")) @import.all
