(formal_parameters (identifier) @variable)
(call_expression function: (member_expression object: (_) @value property: (_) @_p)
  arguments: (arguments . (arrow_function parameters: (formal_parameters . [
    (identifier) @variable
    (object_pattern (shorthand_property_identifier_pattern) @variable @key)
    (object_pattern (pair_pattern key: (property_identifier) @key value: (identifier) @variable))])))
  (#eq? @_p "then"))
(class_heritage (_) @base)
(field_definition property: (_) @field value: (_)? @value)
(field_definition property: (_) @owner value: (arrow_function) @scope.function)
