(message_or_enum_type (identifier) @name.type)
(message_or_enum_type (identifier) @receiver . (identifier) @property)
[(message (message_name (identifier) @definition)) (enum (enum_name (identifier) @definition))] @scope.type
[(field (identifier) @field) (map_field (identifier) @field) (oneof_field (identifier) @field)
 (enum_field (identifier) @field)]
(package (full_ident) @path) @package
