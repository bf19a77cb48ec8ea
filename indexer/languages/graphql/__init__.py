from ..spec import Spec

SPEC = Spec(
    files=".graphql .graphqls .gql",
    grammar="graphql",
    long_quotes=rb'"{3}',
    comments=rb"#.*",
    sees="everything",
)
