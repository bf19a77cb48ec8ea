from ..spec import Spec

SPEC = Spec(files=".zig", grammar="zig", wrappers="Decl", standard_library=("std", "builtin"))
