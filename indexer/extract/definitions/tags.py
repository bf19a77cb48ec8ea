"""Tags and framework kinds, read from a definition's annotations, signature and imports."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from ..model import Chunk


class TagRule(NamedTuple):
    """When `head` is found in "annotations signature", a chunk gains `tags` and becomes `kind`."""

    head: str
    tags: str = ""
    kind: str = ""
    of: str = ""  # only for chunks of these kinds
    imports: str = ""  # only in files with such an import
    body: str = ""  # only if the chunk's text has this too


_CALLABLE = "function method"
_ASYNC = TagRule(r"\basync\b(?![(=:.])", "async", of=_CALLABLE)
_TEST_MACRO = TagRule(r"^(?:[A-Z]+_)*TEST(?:_[A-Z]+)*\(", "test")
_ECMASCRIPT = (
    TagRule(r"^(?:@\S.*? )?export |^(?:module\.)?exports\b", "export"),
    TagRule(r"(?:^|[ (])async\b", "async", of=_CALLABLE),
    TagRule(r"extends (?:React\.)?(?:Pure)?Component\b", "react", of="class"),
    TagRule(r"(?:function|const|let|var) use[A-Z]", "react", of="function", body=r"[ .(]use[A-Z]"),
    TagRule(
        r"(?:function|component|const|let|var) [A-Z]|^export default",
        "react",
        of="function",
        body=r"</[\w>]|/>|\bcreateElement\(",
    ),
)
_ANDROID = (
    TagRule(r"@(?:\w*Test|TestFactory|RunWith)\b", "test"),
    TagRule(r"@(?:Hilt\w+|AndroidEntryPoint|InstallIn|EntryPoint)\b", "hilt di"),
    TagRule(r"@(?:Inject|AssistedInject|Module|Singleton|Autowired)\b", "di"),
    TagRule(r"", "di", of="class", body=r"@(?:Assisted)?Inject\b"),
    TagRule(r"@(?:Provides|Binds|Bean)\b", "di", "di_provider", _CALLABLE),
    TagRule(r"@(?:Provides|Binds)\b", "hilt", imports=r"dagger\.hilt"),
    TagRule(r"@Composable\b", "compose", "composable", _CALLABLE),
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
)
_RULES: dict[str, tuple[TagRule, ...]] = {
    "python": (
        TagRule(r"async def ", "async"),
        # A method such as `App.test_client` is a test only if its class is one.
        TagRule(r"def test(?:_|[A-Z(])", "test", of="function"),
        TagRule(r"@pytest\.", "test", of=_CALLABLE),
        TagRule(r"class Test[A-Z_]|TestCase[,)]", "test", of="class"),
        TagRule(r"@(?:\w+\.)*(?:\w*property|setter|deleter)\b", "property", of="method"),
        TagRule(r"@(?:abc\.)?abstract", "abc", of="method"),
        TagRule(r"@(?:\w+\.)?overload\b", "declaration", of=_CALLABLE),
        TagRule(r"\bABC(?:Meta)?[,)]", "abc", of="class"),
        TagRule(r"\b(?:BaseModel|BaseSettings|RootModel)[,)\[]", "pydantic", of="class"),
        # A model whose base class is the project's own is known by its fields.
        TagRule(r"", "pydantic", of="class", imports="pydantic", body=r"= Field\("),
        TagRule(r"", "django", of="class", imports=r"\bdjango\b", body=r"= models\.[A-Z]"),
        TagRule(r"@(?:\w+\.)*\w*(?:validator|serializer)\b", "pydantic", imports="pydantic"),
        TagRule(
            r"\b(?:models|forms|admin|generic|serializers|viewsets|migrations)\.[A-Z]"
            r"|\(.*(?:(?<!Base)Model|View|Form|Admin|Command|AppConfig|User)[,)]"
            r"|\((?:self, )?request\b|@receiver\b|^urlpatterns\b",
            "django",
            imports=r"\b(?:django|rest_framework)\b",
        ),
        TagRule(
            r"@\w+\.(?:get|post|put|patch|delete|websocket|middleware)\(|\b(?:Depends|FastAPI"
            r"|APIRouter)\(",
            "fastapi",
            imports=r"\bfastapi\b",
        ),
        TagRule(r"@\w+\.route\(", "flask", of=_CALLABLE),
        TagRule(
            r"@\w+\.(?:get|post|put|patch|delete|errorhandler|\w+_request)\b"
            r"|\b(?:Flask|Blueprint)\(|\(MethodView\)",
            "flask",
            imports=r"\bflask\b",
        ),
        TagRule(r"@(?:\w+\.)*dataclass\b|@attrs?\.(?:s|define|frozen)\b", "dataclass", "dataclass"),
        TagRule(
            r"[(,.] ?(?:Int|Str)?(?:Enum|Flag)\)|(?:Text|Integer)Choices\)", kind="enum", of="class"
        ),
        TagRule(r"[(,.] ?Protocol[,)\[]", kind="interface", of="class", imports=r"\btyping"),
        TagRule(r"^\w+: (?:\w+\.)?TypeAlias\b", kind="type_alias", of="constant"),
    ),
    "typescript": _ECMASCRIPT,
    "javascript": _ECMASCRIPT,
    "java": _ANDROID,
    "kotlin": (
        TagRule(r"\bdata class ", "dataclass", "dataclass", "class"),
        TagRule(r"\bsuspend (?:\w+ )*fun ", "coroutine async"),
        TagRule(r"", "coroutine", body=r"\b(?:launch|withContext|runBlocking|flow) ?[({]|\bFlow<"),
        *_ANDROID,
    ),
    "dart": (
        TagRule(r"", "async", of=_CALLABLE, body=r"(?s)\A(?:(?!\) \{\n).)*?\) async\b"),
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
    "go": (
        TagRule(r"^func (?:Test|Benchmark|Fuzz)\w*\(\w+ \*testing\.", "test"),
        TagRule(r"^(?:func (?:\([^)]*\) )?|type |const |var )?[A-Z]", "export"),
    ),
    "rust": (
        _ASYNC,
        TagRule(r"#\[(?:\w+::)*(?:test|rstest|bench)\b|#\[cfg\((?:all\()?test\b", "test"),
        TagRule(r"(?:^|\] )pub |#\[macro_export", "export"),
    ),
    "csharp": (_ASYNC, TagRule(r"\[(?:Test(?:Case|Fixture|Method|Class)?|Fact|Theory)\b", "test")),
    "swift": (_ASYNC, TagRule(r"\bXCTestCase\b|@(?:Test|Suite)\b", "test")),
    "php": (TagRule(r"extends \S*TestCase\b|#\[Test\]", "test"),),
    "ruby": (TagRule(r"< \S*Test(?:Case)?$", "test", of="class"),),
    "c": (_TEST_MACRO,),
    "cpp": (_TEST_MACRO,),
}


def classify(
    chunks: Sequence[Chunk], language: str, imports: Sequence[str], lines: Sequence[str]
) -> list[Chunk]:
    """The chunks with their tags and final kinds. What lies inside a test is a test."""
    imported = "\n".join(imports)
    rules = [
        rule
        for rule in _RULES.get(language, ())
        if not rule.imports or re.search(rule.imports, imported)
    ]
    by_kind = cache(lambda kind: [_compiled(r) for r in rules if not r.of or kind in r.of.split()])

    @cache  # thousands of definitions may share one long line
    def occurs(pattern: re.Pattern[str], first: int, last: int) -> bool:
        return bool(pattern.search("\n".join(lines[first - 1 : last])))

    done: list[Chunk] = []
    for chunk in chunks:
        kind, tags = chunk.kind, list(chunk.tags)
        head = " ".join((*chunk.annotations, chunk.signature))
        for rule, in_head, in_body in by_kind(chunk.kind):
            if in_head.search(head) and (not in_body or occurs(in_body, chunk.first, chunk.last)):
                kind = rule.kind or kind
                tags += rule.tags.split()
        if chunk.parent >= 0 and "test" in done[chunk.parent].tags:
            tags.append("test")
        if tags or kind != chunk.kind:
            chunk = chunk._replace(kind=kind, tags=tuple(dict.fromkeys(tags)))
        done.append(chunk)
    return done


@cache
def _compiled(rule: TagRule) -> tuple[TagRule, re.Pattern[str], re.Pattern[str] | None]:
    return rule, re.compile(rule.head), re.compile(rule.body) if rule.body else None
