"""Manifests that are XML."""

import re
from xml.etree.ElementTree import Element, ParseError, fromstring

from ..index.snapshot import Snapshot
from .files import text_at

_HTML_ENTITY = re.compile(r"&(?!(?:lt|gt|amp|quot|apos);)\w++;")  # Maven allows `&oslash;`


def read_xml(snapshot: Snapshot, path: str) -> Element | None:
    """Without namespaces. None if it is malformed, or has entities that might grow without end."""
    return snapshot.memo((read_xml, path), lambda: _parse(text_at(snapshot, path)))


def _parse(text: str) -> Element | None:
    try:
        root = fromstring("" if "<!ENTITY" in text else _HTML_ENTITY.sub(" ", text))
    except (ParseError, ValueError):
        return None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root
