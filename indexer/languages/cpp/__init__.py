from .. import c
from ..spec import Repair

SPEC = c.SPEC._replace(
    files=".cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .ipp .inl .tpp .cppm .ixx .ino .cu .cuh .C .H",
    family="c",
    grammar="cpp",
    definitions="cpp c",
    references="c cpp",
    wrappers=f"{c.SPEC.wrappers} reference_declarator template_declaration friend_declaration",
    template="template_declaration",
    whole_names="operator_cast",
    repairs=(
        *c.SPEC.repairs,
        Repair(rb"^[ \t]*+(signals:|Q_SIGNALS:)"),
        Repair(rb"^[ \t]*+p\w++ (slots|Q_SLOTS):"),
        Repair(rb"\b(emit|Q_EMIT)[ \t]++(?=[A-Za-z_][\w.:>-]*+\()"),
        Repair(rb"(?<=[\w*&] )(noreturn)\(", b"_", b"_"),
        Repair(rb"\b(typename )\w++::"),
        Repair(rb"\w( = \{\})[,)]"),
        Repair(rb"^\w[\w<>]*+::[^\n;]{1,200}?(= default;)", b"{}"),
    ),
)
