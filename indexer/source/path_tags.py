"""The tags that follow from a file's path. The agent hook asks, so this loads no language."""

import re

_PATH_TAGS = {
    "test": re.compile(
        r"(?:^|/)(?:(?i:tests?|specs|__tests?__|__mocks__|__fixtures__|__snapshots__|testdata|e2e"
        r"|[^/]+[._-]tests?|testfixtures)|spec|[a-zA-Z]+Tests?)/"
        r"|(?:^|/)(?:tests?[_-][^/]*|tests?\.\w+|conftest\.py"
        r"|[^/]*(?:[._-](?:tests?|spec|unittest|test-d)|[a-zA-Z0-9]Tests?|[a-z0-9]IT)\.\w+"
        r"|[^/]*\.bats)$"
    ),
    "generated": re.compile(
        r"(?:^|/)(?:generated|__generated__)/"
        r"|(?:\.(?:g|g\.i|freezed|gr|mocks|gen|generated|pb|pb\.gw|pbgrpc|[dD]esigner|min)"
        r"|_(?:pb2|pb2_grpc|pb|generated|gen))\.\w+$"
    ),
    "manifest": re.compile(r"(?:^|/)AndroidManifest\.xml$"),
    "navigation": re.compile(r"(?:^|/)res/navigation[^/]*/"),
    "layout": re.compile(r"(?:^|/)res/layout[^/]*/"),
    "gradle": re.compile(
        r"\.gradle(?:\.kts)?$|(?:^|/)(?:gradle\.properties|libs\.versions\.toml)$"
    ),
}
JVM = "(?:java|kotlin|scala|groovy)"
# The build tool takes all that lies below as production code, even a package named `test`.
MAIN_PACKAGE = re.compile(rf"((?:^|/)src/(?:main|[a-z]\w*Main)/{JVM}/).*/")


def path_tags(path: str) -> tuple[str, ...]:
    """The tags that are stored for a file, among them `test` and `generated`."""
    unpackaged = MAIN_PACKAGE.sub(r"\1", path)
    return tuple(
        tag
        for tag, pattern in _PATH_TAGS.items()
        if pattern.search(unpackaged if tag == "test" else path)
    )
