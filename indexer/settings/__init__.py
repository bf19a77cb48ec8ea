"""Settings: their values, and the files that they come from."""

from .values import Settings, load_settings

__all__ = ["Settings", "load_settings"]
