; An element calls its component. One in lower case is HTML.
(jsx_opening_element name: (_) @callee @call)
(jsx_self_closing_element name: (_) @callee @call)
(jsx_opening_element name: (identifier) @ignore (#match? @ignore "^[a-z]"))
(jsx_self_closing_element name: (identifier) @ignore (#match? @ignore "^[a-z]"))
(jsx_closing_element name: (identifier) @ignore (#match? @ignore "^[a-z]"))
(jsx_attribute . (property_identifier) @label.key)
