import sys

from ..spec import FUNCTIONS, Runner, Spec, TagRule

SPEC = Spec(
    files=".py .pyi .pyw",
    interpreters="python pypy uv",
    place=1,
    grammar="python",
    runner=Runner(r"\bdef test", r"(?:^|/)(?:test_[^/]*|tests?|[^/]*_test)\.py$"),
    wrappers="decorated_definition",
    tag_rules=(
        TagRule(r"async def ", "async"),
        # A method such as `App.test_client` is a test only if its class is one.
        TagRule(r"def test(?:_|[A-Z(])", "test", of="function"),
        TagRule(r"@pytest\.", "test", of=FUNCTIONS),
        TagRule(r"class Test[A-Z_]|TestCase[,)]", "test", of="class"),
        TagRule(r"@(?:\w+\.)*(?:\w*property|setter|deleter)\b", "property", of="method"),
        TagRule(r"@(?:abc\.)?abstract", "abc", of="method"),
        TagRule(r"@(?:\w+\.)?overload\b", "declaration", of=FUNCTIONS),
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
        TagRule(r"@\w+\.route\(", "flask", of=FUNCTIONS),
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
    long_quotes=rb"\"{3}|'{3}",
    comments=rb"#.*",
    standard_library=sys.stdlib_module_names,
    index_file="__init__",
    dotted_modules=True,
)
