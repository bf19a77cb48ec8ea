(variable_expr (identifier) @name @inner) @same
(get_attr (identifier) @property) @member.suffix
(index) @same.suffix
