"""The environment variables that the server needs from a host that passes on only named ones."""

_PROXIES = ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY")
VARIABLES = (
    # Scrooge's own. The exploration policy is read by the agent hook, not by the server.
    "SCROOGE_HOME",
    "SCROOGE_MODEL",
    "SCROOGE_MODEL_DIR",
    # Where the model is cached, and how it is downloaded. That takes no token.
    "HF_HOME",
    "HF_HUB_CACHE",
    "HF_HUB_OFFLINE",
    "HF_ENDPOINT",
    "HF_HUB_DISABLE_XET",
    "HF_HUB_DOWNLOAD_TIMEOUT",
    "HF_HUB_ETAG_TIMEOUT",
    "XDG_CACHE_HOME",
    *_PROXIES,
    *map(str.lower, _PROXIES),
    "SSL_CERT_FILE",
    "SSL_CERT_DIR",
    # Where git finds the user's settings, which decide what it ignores and trusts.
    "XDG_CONFIG_HOME",
    "GIT_CONFIG_GLOBAL",
    "GIT_CONFIG_SYSTEM",
    "GIT_CONFIG_NOSYSTEM",
    "TMPDIR",
)
