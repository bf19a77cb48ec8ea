from ..spec import HASH_COMMENTS, Repair, Runner, Spec

SPEC = Spec(
    files=".sh .bash .zsh .ksh .bats .bashrc .bash_profile .zshrc",
    interpreters="sh bash zsh dash ksh bats",
    grammar="bash",
    runner=Runner(r"^(?:function )?test", always=r"\.bats$"),
    wrappers="declaration_command",
    # A Bats case, `@test "name" {`, reads as the function `_bats___() {`.
    repairs=(Repair(rb"^[ \t]*+(@test [^\n]{3,}? )\{[ \t]*+$", b"_bats", b"_", b"()"),),
    long_quotes=rb"[\"']",
    comments=HASH_COMMENTS,
    sees="everything",
)
