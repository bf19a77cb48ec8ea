(comment) @comment
(string) @string
(import) @import

(message (message_name) @name (message_body) @body) @definition.struct
(enum (enum_name) @name (enum_body) @body) @definition.enum
(service (service_name) @name "{" @body) @definition.interface
(rpc (rpc_name) @name "{"? @body) @definition.method

[(field) (map_field) (oneof_field) (enum_field)] @field
