from ..spec import FUNCTIONS, Runner, Spec, TagRule

SPEC = Spec(
    files=".java",
    family="jvm",
    grammar="java",
    typed=True,
    runner=Runner(
        r"@(?:[\w.]*Test|TestFactory|TestTemplate)\b|\b(?:void|fun) test\w*\(\)"
        r"|\bclass .*: \w+Spec\("
    ),
    tag_rules=(
        TagRule(r"@(?:\w*Test|TestFactory|RunWith)\b", "test"),
        TagRule(r"@(?:Hilt\w+|AndroidEntryPoint|InstallIn|EntryPoint)\b", "hilt di"),
        TagRule(r"@(?:Inject|AssistedInject|Module|Singleton|Autowired)\b", "di"),
        TagRule(r"", "di", of="class", body=r"@(?:Assisted)?Inject\b"),
        TagRule(r"@(?:Provides|Binds|Bean)\b", "di", "di_provider", FUNCTIONS),
        TagRule(r"@(?:Provides|Binds)\b", "hilt", imports=r"dagger\.hilt"),
        TagRule(r"@Composable\b", "compose", "composable", FUNCTIONS),
        TagRule(
            r"@HiltViewModel\b|(?: : | extends )\w*ViewModel\b(?:<.*>)?(?:[(,]|$| implements)"
            r"|[:,] ?(?:\w+\.)*\w*ViewModel(?:<.*>)?\(",
            "viewmodel",
            "viewmodel",
            "class",
        ),
        TagRule(r"@Dao\b", "room", "dao"),
        TagRule(r"@Entity\b", kind="entity", of="class dataclass"),
        TagRule(r"@Entity\b", "room", imports=r"\broom\b"),
        TagRule(r"@(?:Database|Query|Insert|Update|Upsert|Delete)\b", "room", imports=r"\broom\b"),
        TagRule(r"@(?:GET|POST|PUT|PATCH|DELETE|HEAD|HTTP)\(", "retrofit"),
        TagRule(
            r"", "retrofit", "api_interface", "interface", body=r"@(?:GET|POST|PUT|PATCH|DELETE)\("
        ),
        TagRule(r"", "state", body=r"(?:State|Shared)Flow\b|LiveData\b|\bmutable\w*State\w*Of\b"),
    ),
    long_quotes=rb'"{3}',
    sees="folder",
    standard_library=("java", "javax", "kotlin"),
)
