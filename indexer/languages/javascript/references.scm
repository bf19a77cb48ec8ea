(formal_parameters (identifier) @variable)
(class_heritage (_) @base)
(field_definition property: (_) @field value: (_)? @value)
(field_definition property: (_) @owner value: (arrow_function) @scope.function)
