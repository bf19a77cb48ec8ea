from ..spec import Spec, deferred

SPEC = Spec(
    files=".gradle .gradle.kts",
    is_code=False,
    family="jvm",
    kinds="gradle_plugins gradle_android gradle_dependencies gradle_settings",
    tags="gradle",
    read=deferred("gradle.blocks", "build_blocks"),
    read_references=deferred("gradle.imports", "imported_names"),
)
_SETTINGS = SPEC._replace(
    files="settings.gradle settings.gradle.kts", read=deferred("gradle.blocks", "settings_blocks")
)
DIALECTS = {"gradle_settings": _SETTINGS}
