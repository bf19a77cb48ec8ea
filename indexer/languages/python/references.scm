; Names and expressions
(primary_expression/identifier) @name
(generic_type (identifier) @name)
[(global_statement (identifier) @name) (member_type (identifier) @name)]
(case_pattern (dotted_name (identifier) @name))
(class_pattern (dotted_name (identifier) @name))
(keyword_pattern (dotted_name (identifier) @name))
(class_pattern (dotted_name (identifier) @inner .) @same)
(case_pattern (dotted_name (identifier) @receiver . (identifier) @property))
(class_pattern (dotted_name (identifier) @receiver . (identifier) @property))
(keyword_pattern (dotted_name (identifier) @receiver . (identifier) @property))
(attribute object: (_) @receiver attribute: (_) @property) @member
(call function: (_) @callee) @call
(decorator [(identifier) (attribute)] @callee @call)
; Task queues run a function through a method that their decorator gives it.
(call function: (attribute object: [(identifier) @name.call (attribute attribute: (_) @name.call)]
    attribute: (_) @_m)
  (#any-of? @_m "delay" "delay_on_commit" "apply_async" "s" "si" "send_with_options" "enqueue"
    "aenqueue" "defer_async" "kiq" "remote"))
(parenthesized_expression (_) @inner) @same
(await (_) @inner) @same
(subscript value: (_) @receiver
  subscript: [(integer) (identifier) (unary_operator) (string) (attribute) (call)]) @operator.__getitem__
(conditional_expression . (_) @operand (_) @operand .) @either
(boolean_operator left: (_) @operand "or" right: (_) @operand) @either
(binary_operator left: (_) @receiver "/") @operator.__truediv__
(expression_list) @tuple
(return_statement (tuple) @tuple)
(assignment right: [(dictionary) (list) (set) (tuple)
  (list_comprehension) (dictionary_comprehension) (set_comprehension)] @literal)
(attribute object: [(dictionary) (list)] @literal)
(return_statement [(dictionary) (list)] @literal)
[(boolean_operator right: [(string) (dictionary) (list) (tuple)] @literal)
 (conditional_expression [(string) (dictionary) (list) (tuple)] @literal)]
[(assignment right: [(string) (concatenated_string)] @literal.str)
 (attribute object: [(string) (concatenated_string)] @literal.str)
 (return_statement (string) @literal.str)
 (parenthesized_expression [(string) (concatenated_string)] @literal.str)]
(none) @nothing
(call function: (identifier) @_f (#eq? @_f "super")) @super
(call function: (identifier) @_f arguments: (argument_list . (identifier) @inner .) (#eq? @_f "type")) @class
(call function: [(identifier) @_f (attribute attribute: (_) @_f)]
  arguments: (argument_list . (_) @inner . (_) .) (#eq? @_f "cast")) @cast
; These stand for the function that they are given.
(call function: [(identifier) @_f (attribute attribute: (_) @_f)]
  arguments: (argument_list . [(identifier) (attribute)] @inner)
  (#any-of? @_f "partial" "partialmethod" "staticmethod" "classmethod" "cache")) @same
(call function: (identifier) @_f arguments: (argument_list . [(identifier) (attribute) (call) (subscript)] @inner)
  (#any-of? @_f "sorted" "reversed" "iter")) @same
(call function: (identifier) @_f arguments: (argument_list . [(identifier) (attribute) (call)] @inner)
  (#eq? @_f "next")) @element
(for_statement right: (call function: (identifier) @_f arguments: (argument_list . (_) @inner)
  (#eq? @_f "enumerate")) @literal.enumerate)
(for_statement right: (call function: (identifier) @_f arguments: (argument_list . (_) @inner . (_) @inner .)
  (#eq? @_f "zip")) @literal.zip)

; Types
(type (_) @inner) @same @scope.annotation
(type (string (string_content) @quoted @inner)) @same
(generic_type . (_) @inner) @same
(type [(identifier) @_t (attribute attribute: (_) @_t)] @self (#eq? @_t "Self"))
(union_type (_) @operand) @either.type
(type [(binary_operator left: (_) @operand "|" right: (_) @operand) @either.type
  (binary_operator left: (binary_operator left: (_) @operand "|" right: (_) @operand) @either.type)])
(generic_type (identifier) @_t (type_parameter (_) @operand) (#eq? @_t "Union")) @either.type
(generic_type (identifier) @_t (type_parameter . (_) @inner)
  (#any-of? @_t "Optional" "Final" "ClassVar" "Annotated" "Awaitable")) @same
(generic_type (identifier) @_t (type_parameter . (_) @inner) (#any-of? @_t "type" "Type")) @class
(generic_type (identifier) @_t (type_parameter . (_) @inner)
  (#match? @_t "^([lL]ist|[sS]et|frozenset|[dD]eque|(Mutable)?Sequence|Collection|(Async)?(Iterable|Iterator|Generator)|(Abstract)?(Async)?ContextManager)$")) @many
(generic_type (identifier) @_t (type_parameter) @type_arguments
  (#match? @_t "([dD]ict|Dictionary|Mapping|Queue|ContextVar)$")) @of
(generic_type (identifier) @_t (type_parameter) @tuple.type @inner (#any-of? @_t "tuple" "Tuple")) @same
(generic_type (identifier) @_t (type_parameter . (_) @inner . (type (ellipsis)))
  (#any-of? @_t "tuple" "Tuple")) @many
(generic_type (identifier) @_t (type_parameter (_) @type .) (#eq? @_t "Callable")) @function_type
; After a dotted name, as in `t.Optional[list[Cart]]`, the grammar reads a type as an expression.
(type (subscript value: (_) @inner) @same)
([(subscript subscript: (subscript value: (_) @inner) @same)
  (binary_operator (subscript value: (_) @inner) @same)]
  (#match? @inner "^(\\w+\\.)*(_?[A-Z]+[a-z]\\w*|IO)$"))
(subscript subscript: (binary_operator left: (_) @inner right: (none)) @same)
(subscript value: (_) @_t . subscript: [(identifier) (attribute) (subscript) (binary_operator)] @inner
  (#match? @_t "^(\\w+\\.)*(Optional|Final|ClassVar|Annotated|Awaitable)$")) @same
(subscript value: (_) @_t . subscript: [(identifier) (attribute) (subscript) (binary_operator)] @inner
  (#match? @_t "^(\\w+\\.)*[tT]ype$") (#match? @inner "^(\\w+\\.)*_?[A-Z]+[a-z]")) @class
(subscript value: (_) @_t . subscript: [(identifier) (attribute) (subscript) (binary_operator)] @inner
  (#match? @_t "^(list|set|(\\w+\\.)*(List|Set|Deque|(Mutable)?Sequence|Collection|(Async)?(Iterable|Iterator|Generator)|(Abstract)?(Async)?ContextManager))$")
  (#match? @inner "[A-Z\\[]|^(str|int|bytes)$")) @many
(subscript value: (_) @_t . subscript: (_) @inner . subscript: (_) @inner .
  (#match? @_t "^(dict|(\\w+\\.)*Dict)$")) @literal.dict
(subscript value: (_) @_t . subscript: (_) @inner . subscript: (_) @inner .
  (#match? @_t "^(\\w+\\.)*(Mutable)?Mapping$")) @literal.Mapping
(subscript value: (_) @receiver . subscript: (_) . subscript: (_) @_next
  (#match? @receiver "^(tuple|(\\w+\\.)*Tuple)$") (#not-eq? @_next "...")) @tuple.type
(subscript value: (_) @_t subscript: [(list) (ellipsis) (identifier)] . subscript: (_) @type .
  (#match? @_t "^(\\w+\\.)*Callable$")) @function_type
(call function: [(identifier) @_f (attribute attribute: (_) @_f)]
  arguments: (argument_list . (string) (keyword_argument name: (_) @_k value: [(identifier) (attribute)] @inner))
  (#eq? @_f "TypeVar") (#eq? @_k "bound")) @same

; Tests of a type
(if_statement condition: (call function: (identifier) @_f
    arguments: (argument_list . (identifier) @narrowed . [(identifier) (attribute)] @type))
  consequence: (_) @region (#eq? @_f "isinstance"))
(elif_clause condition: (call function: (identifier) @_f
    arguments: (argument_list . (identifier) @narrowed . [(identifier) (attribute)] @type))
  consequence: (_) @region (#eq? @_f "isinstance"))
(boolean_operator left: (call function: (identifier) @_f
    arguments: (argument_list . (identifier) @narrowed . [(identifier) (attribute)] @type))
  "and" right: (_) @region (#eq? @_f "isinstance"))
((assert_statement . (call function: (identifier) @_f
    arguments: (argument_list . (identifier) @narrowed . [(identifier) (attribute)] @type))) @after
  (#eq? @_f "isinstance"))
((if_statement condition: (not_operator (call function: (identifier) @_f
    arguments: (argument_list . (identifier) @narrowed . [(identifier) (attribute)] @type)))
  consequence: (block [(return_statement) (raise_statement) (continue_statement)] .)) @after
  (#eq? @_f "isinstance"))

; Labels
(call arguments: (argument_list (keyword_argument name: (_) @label.argument))) @receiver
(class_pattern . (dotted_name) @type (case_pattern (keyword_pattern . (identifier) @label.key)))

; Scopes
(function_definition name: (_) @definition return_type: (_)? @type) @scope.function
(lambda) @scope.function
[(list_comprehension) (dictionary_comprehension) (set_comprehension)
 (generator_expression)] @scope.block
(class_definition name: (_) @definition) @scope.type
(class_definition superclasses: (argument_list [(identifier) (attribute) (call)] @base))
(class_definition superclasses: (argument_list (subscript value: (_) @base)))
(return_statement (_) @result)
(yield . (_) @inner) @many @result

; Variables
(parameters [(identifier) @variable
  (list_splat_pattern (_) @variable) (dictionary_splat_pattern (_) @variable)])
(lambda_parameters (identifier) @variable)
(default_parameter name: (_) @variable)
(typed_parameter . (identifier) @variable type: (_) @type)
(typed_default_parameter name: (_) @variable type: (_) @type)
(typed_parameter (list_splat_pattern (_) @variable @value @literal))
(typed_parameter (dictionary_splat_pattern (_) @variable @value @literal))
(parameters (dictionary_splat_pattern (_) @variable @value @literal))
(parameters (identifier) @variable @value @self (#eq? @self "self"))
(parameters . (identifier) @variable @value @self.type (#eq? @self.type "cls"))
; The `self` of a function inside a method may be anything.
(function_definition body: (block
  [(function_definition parameters: (parameters . (identifier) @variable @value @unknown))
   (decorated_definition
     (function_definition parameters: (parameters . (identifier) @variable @value @unknown)))]))
(assignment left: (identifier) @variable type: (_)? @type right: (_)? @value)
(assignment left: (attribute object: (identifier) @_s attribute: (_) @field)
  type: (_)? @type right: (_)? @value (#eq? @_s "self"))
(function_definition name: (_) @_f (#match? @_f "^test")
  parameters: (parameters [(identifier) @fixture (typed_parameter . (identifier) @fixture)])
  (#not-eq? @fixture "self"))
(decorated_definition (decorator) @_d (#match? @_d "^@(\\w+\\.)?fixture")
  definition: (function_definition
    parameters: (parameters [(identifier) @fixture (typed_parameter . (identifier) @fixture)]))
  (#not-eq? @fixture "self"))
(nonlocal_statement (identifier) @outer)
(global_statement (identifier) @outer.file)
(named_expression name: (_) @variable value: (_) @value)
[(pattern_list (identifier) @variable) (tuple_pattern (identifier) @variable)
 (list_pattern (identifier) @variable)]
(assignment left: [(pattern_list) (tuple_pattern)] @pattern right: (_) @value (#not-match? @pattern "\\*"))
(for_statement left: [(pattern_list) (tuple_pattern)] @pattern right: (_) @each (#not-match? @pattern "\\*"))
(for_in_clause left: [(pattern_list) (tuple_pattern)] @pattern right: (_) @each (#not-match? @pattern "\\*"))
(case_pattern (dotted_name . (identifier) @variable .))
(keyword_pattern (dotted_name . (identifier) @variable .))
(pattern_list (attribute object: (identifier) @_s attribute: (_) @field) (#eq? @_s "self"))
(as_pattern (case_pattern) (identifier) @variable)
(for_statement left: (identifier) @variable right: (_) @each)
(for_in_clause left: (identifier) @variable right: (_) @each)
(as_pattern_target (identifier) @variable)
(except_clause (as_pattern . (_) @type alias: (as_pattern_target (identifier) @variable)))
(with_item (as_pattern . (_) @entered alias: (as_pattern_target (identifier) @variable)))
(as_pattern_target (tuple (identifier) @variable))
(with_item (as_pattern . (_) @entered alias: (as_pattern_target (tuple) @pattern)) (#not-match? @pattern "\\*"))

; Imports
[(import_statement) (import_from_statement) (future_import_statement)] @ignore
(import_statement name: (dotted_name . (identifier) @module @alias)) @import
(import_statement name: (aliased_import name: (_) @module alias: (_) @alias)) @import
(import_from_statement module_name: (_) @module name: (dotted_name) @path) @import
(import_from_statement module_name: (_) @module
  name: (aliased_import name: (_) @path alias: (_) @alias)) @import
(import_from_statement module_name: (_) @module (wildcard_import)) @import.all
