from ..spec import Repair, Spec

SPEC = Spec(
    files=".proto",
    grammar="proto",
    repairs=(
        Repair(rb"^[ \t]*+((?:optional|required|repeated) ++group) ", b"message"),
        Repair(rb"^[ \t]*+\w++ ++group ++\w++( *+= *+\d++[^{};\n]*+)\{"),
    ),
    sees="everything",
    include_path=True,
)
