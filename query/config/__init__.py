"""Changes to the settings files."""
