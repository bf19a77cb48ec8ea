(comment) @comment
[(string) (heredoc_body) (regex) (subshell) (string_array) (symbol_array) (simple_symbol)
 (delimited_symbol)] @string
(call !receiver method: (identifier) @_method (#match? @_method "^require(_relative)?$")) @import

(class name: (_) @name superclass: (_) @head) @definition.class
(class name: (_) @name @head) @definition.class
; A module with instance methods is there to be mixed in; any other is a namespace.
(module name: (_) @name @head body: (body_statement (method))) @definition.mixin
(module name: (_) @name @head) @definition.object
(assignment
  left: (constant) @name
  right: (call receiver: (constant) @_maker block: (_)? @body)
  (#match? @_maker "^(Struct|Data|Class)$")) @definition.class

(method name: (_) @name parameters: (_) @head) @definition.function
(method name: (_) @name @head) @definition.function
(singleton_method object: (_) @owner name: (_) @name parameters: (_) @head) @definition.method
(singleton_method object: (_) @owner name: (_) @name @head) @definition.method
(alias name: (_) @name alias: (_) @head) @definition.method
(call
  method: (identifier) @_method
  arguments: (argument_list . (simple_symbol) @name) @head
  (#match? @_method "^(alias_method|define_method)$")) @definition.method
; A Rails scope is a class method.
(call
  !receiver
  method: (identifier) @_method
  arguments: (argument_list . (simple_symbol) @name . [(lambda) (call)]) @first_line
  (#eq? @_method "scope")) @definition.method

(assignment left: [(constant) (scope_resolution)] @name) @definition.constant

; `attr_reader :name`, `include Comparable`, `has_many :orders`.
(class body: (body_statement (call !receiver arguments: (_) block: (_)? @body) @field))
(module body: (body_statement (call !receiver arguments: (_) block: (_)? @body) @field))

(call
  method: (identifier) @_method
  arguments: (_)
  block: (do_block) @body
  (#match? @_method "^(describe|context|it|specify|test|feature|scenario|shared_examples(_for)?)$")
  ) @block.generic_block @tag.test
(program (call arguments: (_) block: (do_block) @body) @block.generic_block)
