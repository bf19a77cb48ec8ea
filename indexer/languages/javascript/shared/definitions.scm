; What JavaScript and TypeScript share.

(comment) @comment
[(string) (template_string) (regex) (jsx_text)] @string
(decorator) @annotation

(import_statement) @import
(export_statement source: (_)) @import
(program
  [(lexical_declaration . (variable_declarator value: (_) @_value))
   (variable_declaration . (variable_declarator value: (_) @_value))] @import
  (#match? @_value "^require\\("))

(export_statement value: (identifier) @export)
(export_statement (export_clause (export_specifier name: (_) @export)) !source)
(assignment_expression
  left: (member_expression) @_target
  right: [(identifier) @export
          (object [(shorthand_property_identifier) @export (pair value: (identifier) @export)])]
  (#match? @_target "^(module\\.)?exports\\b"))

(class_declaration name: (_) @name) @definition.class
(function_declaration name: (_) @name) @definition.function
(generator_function_declaration name: (_) @name) @definition.function
(class_body (method_definition name: (_) @name) @definition.method)

; Functions and classes that take their name from a variable or a property.
(variable_declarator name: (identifier) @name value: (class body: (_) @body)) @definition.class
(variable_declarator
  name: (identifier) @name
  value: [(arrow_function body: (_) @body)
          (function_expression body: (_) @body)
          (generator_function body: (_) @body)
          (assignment_expression right: (function_expression body: (_) @body))]) @definition.function
(variable_declarator
  name: (identifier) @name
  value: (call_expression
    function: (_) @_wrapper
    arguments: (arguments . [(arrow_function body: (_) @body) (function_expression body: (_) @body)]))
  (#match? @_wrapper "^(React\\.)?(memo|forwardRef|useCallback|observer)$")) @definition.function
(variable_declarator
  name: (identifier) @name
  value: (call_expression
    function: (_) @_wrapper
    arguments: (arguments
      . (call_expression
        arguments: (arguments . [(arrow_function body: (_) @body) (function_expression body: (_) @body)]))))
  (#match? @_wrapper "^(React\\.)?(memo|observer)$")) @definition.function
; A wrapped handler: `export const save = catchErrors(async (request) => {...})`.
(export_statement
  (lexical_declaration
    (variable_declarator
      name: (identifier) @name
      value: (call_expression
        function: (identifier)
        arguments: (arguments . (arrow_function body: (statement_block) @body) .))) @definition.function))
(call_expression
  function: (member_expression) @_callee
  arguments: (arguments . (member_expression) @owner . (string (string_fragment) @name) . (object) @body)
  (#eq? @_callee "Object.defineProperty")) @definition.method @nonlocal
(assignment_expression
  left: (member_expression) @_target
  right: (function_expression name: (_) @name body: (_) @body)
  (#eq? @_target "module.exports")) @definition.function
(assignment_expression
  left: (member_expression) @_target
  right: (class name: (_) @name body: (_) @body)
  (#eq? @_target "module.exports")) @definition.class
(assignment_expression
  left: (member_expression) @name
  right: (class body: (_) @body)
  (#not-eq? @name "module.exports")) @definition.class
(assignment_expression
  left: (member_expression) @name
  right: [(arrow_function body: (_) @body)
          (function_expression body: (_) @body)
          (generator_function body: (_) @body)
          (assignment_expression right: [(arrow_function body: (_) @body) (function_expression body: (_) @body)])]
  (#not-eq? @name "module.exports")) @definition.method
(assignment_expression
  left: (member_expression) @name
  right: [(arrow_function body: (_) @body) (function_expression !name body: (_) @body)]
  (#eq? @name "module.exports")) @definition.function
(assignment_expression
  left: (identifier) @name
  right: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @definition.function @nonlocal
(export_statement "default" @name value: (class body: (_) @body)) @definition.class
(export_statement
  "default" @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @definition.function

; Named function expressions that are passed on, returned or assigned to another name.
(arguments (function_expression name: (_) @name) @definition.function)
(return_statement (function_expression name: (_) @name) @definition.function)
(parenthesized_expression (function_expression name: (_) @name) @definition.function)
(binary_expression (function_expression name: (_) @name) @definition.function)
(assignment_expression right: (function_expression name: (_) @name) @definition.function)
(ternary_expression (function_expression name: (_) @name) @definition.function)

; Members of object literals. Inside a function, only of an object that it names or returns.
(variable_declarator
  value: (object
    [(method_definition name: (property_identifier) @name)
     (pair key: (property_identifier) @name value: (function_expression body: (_) @body))
    ] @definition.method))
(return_statement
  (object
    [(method_definition name: (property_identifier) @name)
     (pair key: (property_identifier) @name value: (function_expression body: (_) @body))
     (pair key: (property_identifier) @name value: (arrow_function body: (statement_block) @body))
    ] @definition.method))
(return_statement
  (call_expression
    arguments: (arguments
      . (object (method_definition name: (property_identifier) @name) @definition.method))))
(object (method_definition name: (_) @name) @definition.method @nonlocal)
(pair
  key: [(property_identifier) @name (string (string_fragment) @name)]
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @definition.method @nonlocal
(assignment_expression
  left: (member_expression property: (_) @_property) @owner
  right: (object) @body
  (#eq? @_property "prototype")) @block.extension
(call_expression
  arguments: (arguments . (member_expression property: (_) @_property) @owner . (object) @body)
  (#eq? @_property "prototype")) @block.extension

(program
  [(lexical_declaration (variable_declarator name: (identifier) @name) @definition.constant)
   (variable_declaration (variable_declarator name: (identifier) @name) @definition.constant)])
(export_statement
  [(lexical_declaration (variable_declarator name: (identifier) @name) @definition.constant)
   (variable_declaration (variable_declarator name: (identifier) @name) @definition.constant)])
; `export const { add, remove: drop } = slice.actions`
(export_statement
  (lexical_declaration
    (variable_declarator
      name: (object_pattern
        [(shorthand_property_identifier_pattern) @name (pair_pattern value: (identifier) @name)]))
    @definition.constant))
(program
  (expression_statement
    (assignment_expression
      left: (member_expression) @name
      right: [(object) (array) (call_expression) (new_expression) (string) (number)]) @definition.constant)
  (#match? @name "^(module\\.)?exports\\."))

; Test cases at any depth, and routes and handlers at the top: `app.get("/", () => {...})`.
(expression_statement
  (call_expression
    function: (_) @_callee
    arguments: (arguments [(arrow_function body: (_) @body) (function_expression body: (_) @body)]))
  (#match? @_callee "^(Deno\\.)?[fx]?(describe|context|suite|it|test|specify)\\b")) @block.generic_block @tag.test
(program
  (expression_statement
    (call_expression
      arguments: (arguments
        . [(string) (template_string)]
        [(arrow_function body: (statement_block) @body) (function_expression !name body: (_) @body)] .))
    ) @block.generic_block)
