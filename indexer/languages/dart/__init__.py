from ..spec import FUNCTIONS, Repair, Runner, Spec, TagRule, deferred

SPEC = Spec(
    files=".dart",
    interpreters="dart",
    grammar="dart",
    runner=Runner(files=r"_test\.dart$", always=r"_test\.dart$"),
    tag_rules=(
        TagRule(r"", "async", of=FUNCTIONS, body=r"(?s)\A(?:(?!\) \{\n).)*?\) async\b"),
        TagRule(r"extends (?:\w*Widget\b|\w*State<)|^(?:@\w+ )*Widget \w+\(", "flutter widget"),
        TagRule(r"\bBuildContext\b|\bChangeNotifier\b", "flutter"),
        TagRule(
            r"@[rR]iverpod\b|\bWidgetRef\b|extends (?:(?:Hook)?Consumer|(?:Async|State)?Notifier<)"
            r"|= \w*Provider\b",
            "riverpod",
        ),
        TagRule(r"\bChangeNotifier\b|= \w*Provider\b", "provider"),
        TagRule(
            r"",
            "provider",
            imports="package:provider/",
            body=r"Provider\b|\bConsumer\d?<|\bcontext\.(?:watch|read|select)\b",
        ),
        TagRule(r"", "bloc", imports="bloc/", body=r"\b(?:Multi)?Bloc[A-Z]\w+[<(.]"),
        TagRule(r"extends \w*(?:Bloc|Cubit)<", "bloc"),
        TagRule(r"@[fF]reezed\b", "freezed"),
        TagRule(r"@JsonSerializable\b", "json_serializable"),
    ),
    repairs=(Repair(rb"^(library;)"),),
    before_parse=deferred("dart.repairs", "hide_primary_constructors"),
    long_quotes=rb"\"{3}|'{3}",
    sees="everything",
)
