"""Finds `CREATE` statements and the names that SQL uses, in any dialect, without parsing it."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from ...extract.definitions.text import (
    MAX_FIELDS,
    MAX_SIGNATURE,
    MAX_VALUE,
    comment_summary,
    one_line,
)
from ...extract.model import Chunk
from ...extract.references.model import UNKNOWN, VARIABLE, Binding, Ref
from .literals import COMMENT, FLAGS, without_literals

_KINDS = {
    **dict.fromkeys(("table", "view"), "struct"),
    **dict.fromkeys(("function", "procedure", "proc", "trigger", "aggregate", "macro"), "function"),
    **dict.fromkeys(("type", "domain"), "type_alias"),
    **dict.fromkeys(("index", "sequence", "synonym", "policy"), "constant"),
    **dict.fromkeys(("schema", "package"), "object"),
}
_WORD = r'(?:[^\W\d][\w$#]*+|"[^"\n]{1,200}+"|`[^`\n]{1,200}+`|\[[^\]\n]{1,200}+\])'
# PostgreSQL's extensions write their schema as `@extschema@`.
_NAME = rf"(?:(?P<schema>{_WORD}|@\w++@)\.{{1,2}}){{0,3}}(?P<name>{_WORD})"
_MODIFIER = (
    r"or\s++(?:replace|alter)|temp|temporary|global|local|unlogged|foreign|external|virtual|unique"
    r"|materialized|recursive|(?:non)?clustered|columnstore|fulltext|spatial|bitmap|constraint"
    r"|event|force|secure|transient|public|(?:non)?editionable|sql\s++security\s++\w++"
    r"|(?:definer|algorithm)\s*+=\s*+\S{1,200}+(?:\s++@\S{0,200}+)?"
)
_DEFINITION = re.compile(
    r"\b(?<!show )"
    rf"(?:create\s++(?:(?:{_MODIFIER})\s++){{0,6}}|alter\s++(?=proc\w*+\s++\S++\s++(?:@|as\b)))"
    rf"(?P<what>{'|'.join(_KINDS)})\s++(?:(?:body|concurrently|if\s++not\s++exists)\s++){{0,2}}+"
    rf"(?!(?:on|to|from)\s)(?:authorization\s++)?{_NAME}",
    FLAGS,
)
_MEMBER = re.compile(
    r"^[ \t]*+(?:(?:member|static|constructor|overriding|map|order)[ \t]++){0,3}+"
    rf"(?P<what>function|procedure)\s++{_NAME}",
    FLAGS,
)
_TYPE_BODY = re.compile(r"\s++body\s", FLAGS)
_BATCH_END = r"^[ \t]*+(?:go\b[ \t\d;]*+$|(?P<slash>/)[ \t]*+$|delimiter\s)"
_TOKEN = re.compile(
    rf"(?P<batch>{_BATCH_END})|;|\$\w*+\$|\b(?:begin|case|declare|create|procedure|function)\b"
    r"|\bend\b(?!\s++(?:if|loop|while|repeat|for)\s*+\w*+;)(?:\s++case\b)?",
    FLAGS,
)
_BATCH = re.compile(_BATCH_END, FLAGS)
# In PL/SQL, `IS` or `AS` leads to declarations and a block, and elsewhere to a statement or string.
_BLOCK_FOLLOWS = re.compile(
    rf"(?:is|as)\b(?:\s++|{COMMENT})*+(?!(?:select|with|insert|update|delete|merge|return|set|exec"
    r'|execute|call|print|if|while|values|table|language|external|truncate|drop|declare)\b)[\w"]',
    FLAGS,
)
_TRANSACTION = re.compile(r"\s++(?:tran|transaction|distributed|work)\b|\s*+;", FLAGS)
_HEAD_END = re.compile(r"(?<!@)\b(?:as|is|begin|language|declare)\b|[();]", FLAGS)
_LIST = re.compile(r"\s*+(?:as\s++(?:(enum|table)\s*+)?)?\(", FLAGS)
_PUNCTUATION = re.compile(r"[(),]")
_COLUMN = re.compile(
    rf"\s*+(?!(?:constraint|primary|foreign|unique|check|like|exclude|fulltext)\b"
    rf"|(?:key|index)\s++{_WORD}\s*+\(\s*+\D)({_WORD})",
    FLAGS,
)
_USE = re.compile(
    r"\b(?:(?P<run>exec|execute|call|perform)\s++(?:function\s++|procedure\s++|@\w++\s*+=\s*+)?"
    r"|(?:from|join|into|update|references|table|view|truncate|on)\s++"
    rf"(?:(?:only|table|if\s++exists)\s++)*+)(?!(?:update|select|if)\b){_NAME}",
    FLAGS,
)
# What opens a list of tables, what ends one, and what lies between.
_IN_LISTS = re.compile(
    r"[(),;]|\b(?:distinct\s++from|(?:on|for|key)\s++update|update\s++of)\b"
    r"|\b(?P<opens>from|update|using|truncate|drop\s++(?:table|view))\b"
    r"|\b(?:where|group|order|having|window|limit|offset|fetch|for|option|select|set|into|values"
    r"|returning|when|declare|exec|execute|call|insert|create|alter|drop|grant|with(?!\s*+\()|go)\b",
    FLAGS,
)
_LISTED = re.compile(rf",\s*+(?:(?:only|lateral)\s++)?{_NAME}(?!\s*+[(.])", FLAGS)
_CALL = re.compile(rf"(?<![\w$#.@]){_NAME}\s*+\(", FLAGS)


class _Script(NamedTuple):
    text: str
    code: str  # the text without comments and strings
    starts: list[int]  # of the lines

    def line(self, offset: int) -> int:
        return bisect_right(self.starts, offset)


def definitions(text: str) -> list[Chunk]:
    return list(_read(text)[1])


def references(text: str) -> tuple[list[Ref], list[Binding]]:
    script, chunks, columns = _read(text)
    defined = {(each.line, each.name) for each in (*chunks, *columns)}
    uses: dict[int, Ref] = {}
    code = script.code
    for found in chain(_CALL.finditer(code), _USE.finditer(code), _after_commas(code)):
        line, name = script.line(found.start("name")), _unquoted(found["name"])
        role = "call" if found.re is _CALL or found.groupdict().get("run") else "other"
        schema = _schema(found)
        if (line, name) not in defined:
            uses[found.start("name")] = Ref(line, name, role, UNKNOWN if " " in schema else schema)
    return sorted(set(uses.values())), list(columns)


def _after_commas(code: str) -> Iterator[re.Match[str]]:
    """The further tables of a list, such as `b` and `c` in `FROM a, b JOIN x ON y, c`."""
    in_list = [False]  # for each bracket that is open
    for token in _IN_LISTS.finditer(code):
        if token[0] == "(":
            in_list.append(False)
        elif token[0] == ")":
            in_list[-1:] = [] if len(in_list) > 1 else [False]
        elif token[0] != ",":
            in_list[-1] = bool(token["opens"])
        elif in_list[-1] and (found := _LISTED.match(code, token.start())):
            yield found


@lru_cache(maxsize=1)  # both functions above are called for each file
def _read(text: str) -> tuple[_Script, list[Chunk], list[Binding]]:
    code = without_literals(text)
    script = _Script(text, code, [0, *(each.end() for each in re.finditer("\n", text))])
    batch = _BATCH.search(code)
    chunks: list[Chunk] = []
    columns: list[Binding] = []
    end = 0
    while found := _DEFINITION.search(code, end):
        end = _end(script, found, batch)
        chunk = _chunk(script, found, end, chunks[-1].last if chunks else 0)
        if opening := chunk.kind != "function" and _LIST.match(code, found.end(), end):
            chunk = _with_columns(script, chunk, opening, end, columns)
        chunks.append(chunk)
        if _is_package(found):
            chunks += _members(script, chunk, len(chunks) - 1, found.end(), end)
    return script, chunks, columns


def _is_package(found: re.Match[str]) -> bool:
    """Whether it holds routines, as the body of an Oracle type does too."""
    what = found["what"].lower()
    has_body = _TYPE_BODY.match(found.string, found.end("what"), found.start("name"))
    return what == "package" or (what == "type" and bool(has_body))


def _has_block(script: _Script, start: int) -> bool:
    """Whether a PL/SQL block follows the routine whose header goes on at `start`."""
    end = _head_end(script.code, start, start + 10 * MAX_SIGNATURE)
    return bool(_BLOCK_FOLLOWS.match(script.text, end))


def _end(script: _Script, found: re.Match[str], batch: re.Match[str] | None) -> int:
    """Where a statement ends. A routine has semicolons of its own, and T-SQL needs none.

    `batch` is the script's first line that ends a batch, such as `GO`.
    """
    code, is_package = script.code, _is_package(found)
    is_routine = _KINDS[found["what"].lower()] == "function" or is_package
    depth, quote = 0, ""
    awaited = int(is_package or (is_routine and _has_block(script, found.end())))  # blocks to come
    for token in _TOKEN.finditer(code, found.end()):
        word = token[0].lower()
        if word.startswith("$"):
            if (
                not quote
                and code[token.end() : token.end() + 20].lstrip()[:9].lower() == "delimiter"
            ):
                return token.end()
            quote = "" if word == quote else quote or word
        elif token["batch"]:
            return token.start()
        elif quote:
            continue
        elif word == "create":
            # A routine may create tables, but not in PL/SQL, whose batches end in a slash.
            is_inner = is_routine and (depth or (batch and not batch["slash"]))
            following = _DEFINITION.match(code, token.start())
            if following and (not is_inner or _KINDS[following["what"].lower()] == "function"):
                return token.start()
        elif word == ";":
            if not is_routine or not (depth or awaited or batch):
                return token.end()
        elif word == "declare":
            awaited = awaited or int(not depth)
        elif word in ("procedure", "function"):
            awaited += bool(awaited and not depth and _has_block(script, token.end()))
        elif word.startswith("end"):
            depth, awaited = max(0, depth - 1), awaited if depth else 0
        elif not _TRANSACTION.match(code, token.end()):
            awaited -= bool(awaited and not depth and word == "begin")
            depth += 1
    return len(code)


def _chunk(script: _Script, found: re.Match[str], end: int, taken: int) -> Chunk:
    """`taken` is the last line of the definition above."""
    start = found.start()
    first = line = script.line(start)
    while first - 1 > taken and _is_comment(script, first - 1):
        first -= 1
    comment = script.text[script.starts[first - 1] : script.starts[line - 1]].strip()
    name, schema = _unquoted(found["name"]), _schema(found)
    head_end = _head_end(script.code, found.end(), min(end, found.end() + 10 * MAX_SIGNATURE))
    return Chunk(
        first,
        script.line(start + len(script.code[start:end].rstrip()) - 1),
        script.line(found.start("name")),
        _KINDS[found["what"].lower()],
        name,
        f"{schema}.{name}" if schema else name,
        signature=one_line(script.code[start:head_end], MAX_SIGNATURE),
        doc=comment_summary([comment]) if comment else "",
    )


def _is_comment(script: _Script, line: int) -> bool:
    start, end = script.starts[line - 1 : line + 1]
    return script.code[start:end].isspace() and not script.text[start:end].isspace()


def _head_end(code: str, start: int, end: int) -> int:
    depth = 0
    for token in _HEAD_END.finditer(code, start, end):
        depth += (token[0] == "(") - (token[0] == ")")
        # T-SQL's parameters have no brackets, and may be written `@id AS int`.
        is_parameter = "@" in "".join(code[start : token.start()].rsplit(None, 1)[-1:])
        if not depth and token[0] != ")" and not is_parameter:
            return token.start()
    return end


def _with_columns(
    script: _Script, chunk: Chunk, opening: re.Match[str], end: int, columns: list[Binding]
) -> Chunk:
    """A table or a type with its columns as fields, which are added to `columns` too."""
    if chunk.kind == "constant":
        return chunk
    is_enum, fields = (opening[1] or "").lower() == "enum", []
    for start, stop in _items(script.code, opening.end(), end):
        if is_enum:
            fields.append(one_line(script.text[start:stop], MAX_VALUE))
        elif column := _COLUMN.match(script.code, start, stop):
            if column[1].lower() in ("select", "with"):  # a query in brackets
                return chunk
            at = column.start(1)
            written = script.text[at : at + len(script.code[at:stop].rstrip())]
            fields.append(one_line(re.sub(COMMENT, "", written), MAX_VALUE))
            name = _unquoted(column[1])
            columns.append(Binding(script.line(at), name, VARIABLE, UNKNOWN, chunk.name))
    return chunk._replace(
        kind="enum" if is_enum else "struct",
        signature=chunk.signature.partition("(")[0].rstrip(),
        fields=tuple(filter(None, fields[:MAX_FIELDS])),
    )


def _items(code: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The spans between the commas of the list whose bracket was opened before `start`."""
    depth = 1
    for mark in _PUNCTUATION.finditer(code, start, end):
        depth += (mark[0] == "(") - (mark[0] == ")")
        if not depth or (depth == 1 and mark[0] == ","):
            yield start, mark.start()
            start = mark.end()
        if not depth:
            return


def _members(script: _Script, package: Chunk, index: int, start: int, end: int) -> list[Chunk]:
    """The routines of an Oracle package, each up to the next."""
    found = list(_MEMBER.finditer(script.code, start, end))
    members: list[Chunk] = []
    for each, stop in zip(found, [*(each.start() for each in found[1:]), end], strict=False):
        chunk = _chunk(script, each, stop, members[-1].last if members else package.line)
        members.append(chunk._replace(qualified=f"{package.qualified}.{chunk.name}", parent=index))
    return members


def _schema(found: re.Match[str]) -> str:
    return "" if (found["schema"] or "@").startswith("@") else _unquoted(found["schema"])


def _unquoted(name: str) -> str:
    return name[1:-1] if name[0] in '"`[' else name
