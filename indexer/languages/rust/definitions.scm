[(line_comment) (block_comment)] @comment
[(string_literal) (raw_string_literal)] @string
(attribute_item) @annotation
[(use_declaration) (extern_crate_declaration) (mod_item !body)] @import

(struct_item name: (_) @name body: (ordered_field_declaration_list) @head) @definition.struct
(struct_item name: (_) @name) @definition.struct
(union_item name: (_) @name) @definition.struct
(enum_item name: (_) @name) @definition.enum
(trait_item name: (_) @name) @definition.trait
(type_item name: (_) @name) @definition.type_alias
(associated_type name: (_) @name) @definition.type_alias
(mod_item name: (_) @name body: (_)) @definition.object @namespace
(impl_item type: (_) @owner) @block.extension

(function_item name: (_) @name) @definition.function
(function_signature_item name: (_) @name) @definition.function
(macro_definition name: (_) @name @head) @definition.function

(const_item name: (_) @name (#not-eq? @name "_")) @definition.constant
(static_item name: (_) @name) @definition.constant

(struct_item body: (field_declaration_list (field_declaration) @field))
(union_item body: (field_declaration_list (field_declaration) @field))
(enum_variant) @field
