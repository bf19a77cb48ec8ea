(command_name (word) @name.call)
(variable_name) @name
(variable_assignment name: (variable_name) @ignore)

; These commands run the one that their first argument names.
(command name: (_) @_c . argument: (word) @name.call (#any-of? @_c "trap" "run" "time" "exec"))
