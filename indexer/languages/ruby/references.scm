; Names and expressions. A name that is no local variable calls a method.
(identifier) @name.call
[(constant) (instance_variable)] @name
(call method: (_) @callee) @call
(call !receiver method: (identifier) @callee @unshadowed) @call
(call receiver: (_) @receiver method: (_) @callee) @call
(call receiver: [(constant) (scope_resolution) (self)] @callee method: (_) @_m (#eq? @_m "new")) @new
(super) @delegate.method
(assignment left: (call receiver: (_) @receiver method: (identifier) @setter))
(block_argument (simple_symbol) @symbol)
(call method: (_) @_m arguments: (argument_list . (simple_symbol) @symbol)
  (#any-of? @_m "send" "public_send" "try" "method"))
(call !receiver method: (_) @_m
  arguments: (argument_list [(simple_symbol) @symbol (pair value: (simple_symbol) @symbol)])
  (#match? @_m "^(before_|after_|around_|validate$|rescue_from$)"))
(scope_resolution scope: (_) @receiver name: (_) @property) @member
(scope_resolution !scope "::" @receiver @root name: (_) @property) @member
(parenthesized_statements . (_) @inner .) @same
[(string) (array) (hash) (regex) (simple_symbol) (integer)] @literal
(nil) @nothing
(self) @self

; Labels
(call method: (_) @_m arguments: (argument_list (pair key: (hash_key_symbol) @label.argument))
  (#eq? @_m "new")) @receiver

; Scopes
[(block) (do_block) (lambda)] @scope.block
(method name: (_) @definition) @scope.function
(singleton_method name: (_) @definition) @scope.function
(setter (identifier) @ignore)
(method body: (body_statement (call) @result .))
[(class name: (constant) @definition) (module name: (constant) @definition)] @scope.type
[(class name: (scope_resolution) @owner @declares) (module name: (scope_resolution) @owner @declares)] @scope.type
(superclass (_) @base)
(call !receiver method: (_) @_m arguments: (argument_list [(constant) (scope_resolution)] @base)
  (#any-of? @_m "include" "extend" "prepend"))

; Variables
[(method_parameters (identifier) @variable) (block_parameters (identifier) @variable)
 (lambda_parameters (identifier) @variable) (destructured_parameter (identifier) @variable)
 (left_assignment_list (identifier) @variable) (exception_variable (identifier) @variable)
 (optional_parameter name: (_) @variable) (keyword_parameter name: (_) @variable)
 (splat_parameter name: (_) @variable) (hash_splat_parameter name: (_) @variable)
 (block_parameter name: (_) @variable) (for pattern: (identifier) @variable)]
(assignment left: [(identifier) (constant)] @variable right: (_) @value)
(operator_assignment left: (identifier) @variable "||=" right: (_) @value)
(call !receiver method: (_) @_m arguments: (argument_list (simple_symbol) @field @value @nothing)
  (#match? @_m "^[cm]?attr(_reader|_writer|_accessor)?$"))
(call !receiver method: (_) @_m arguments: (argument_list . (simple_symbol) @field @value @nothing)
  (#any-of? @_m "attribute" "belongs_to" "has_many" "has_one"))
(alias name: (identifier) @field alias: (identifier) @value @name.import)
(assignment left: (instance_variable) @field @used right: (_) @value)
(operator_assignment left: (instance_variable) @field @used "||=" right: (_) @value)
