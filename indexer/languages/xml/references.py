"""The resources that Android's XML uses. `@string/x` is stored as code's `R.string.x` would be."""

import re

from ...extract.references.model import Binding, Ref
from .names import TYPES, field_of

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_USE = re.compile(
    r"""(?P<declared>:id\s*=\s*["']@\+)"""
    r"|(?<![\w@])@\+?(?P<type>[a-z]+)/(?P<name>\w[\w.]*)"
    r"""|["'>]\?(?:attr/)?(?P<attr>\w+)(?=["'<])"""
    r"""|\bparent\s*=\s*["'](?P<style>\w[\w.]*)["']"""
)
_IS_ANDROID = re.compile(r"schemas\.android\.com|<resources\b")


def used_resources(text: str) -> tuple[list[Ref], list[Binding]]:
    if not _IS_ANDROID.search(text, 0, 4000):
        return [], []
    refs = set()
    bare = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    for number, line in enumerate(bare.split("\n"), 1):
        for found in _USE.finditer(line):
            type = found["type"] or found.lastgroup
            if type in TYPES:
                name = found["name"] or found[type]
                refs.add(Ref(number, field_of(name), "other", f"R {type}"))
    return sorted(refs), []
