"""A project's structure above its code: the graph of build modules, and Android's resources."""
