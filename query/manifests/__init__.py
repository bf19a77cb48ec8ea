"""What a repository's manifests say: its packages, and what each depends on.

There is one module for each package manager. A manifest that is malformed counts as empty, and a
value of the wrong type as missing, so nothing here raises on what a repository holds.
"""
