"""How Android names its resources."""

RESOURCE = "resource"  # the tag of every resource, and the kind of one that is a whole file
_TYPES = """
    anim animator array attr bool color dimen drawable font fraction id integer interpolator layout
    menu mipmap navigation plurals raw string style styleable transition xml
"""
TYPES = frozenset(_TYPES.split())


def field_of(name: str) -> str:
    """Code calls the style `Theme.Shop` `Theme_Shop`."""
    return name.replace(".", "_")


def qualified_name(type: str, name: str) -> str:
    return f"R.{type}.{field_of(name)}"
