from ..spec import TRANSLATIONS, Spec, deferred

SPEC = Spec(
    files=".xml",
    by_path=((TRANSLATIONS, "xml_translation"),),
    is_code=False,
    kinds="manifest_component nav_destination layout values",
    tags="manifest navigation layout resource",
    read=deferred("xml.android", "resources"),
    read_references=deferred("xml.references", "used_resources"),
)
# A definition for each string in each of fifty locales would be most of an app's index.
_TRANSLATION = SPEC._replace(files="", by_path=(), read=deferred("xml.android", "translations"))
DIALECTS = {"xml_translation": _TRANSLATION}
