"""The files that are left out unless a setting lets them in, in gitignore syntax.

Only a pattern that ends in a slash leaves out a folder: `credentials/` may well hold source.
"""

_BINARY_SUFFIXES = """
    png jpg jpeg gif webp avif heic bmp ico icns tif tiff psd
    mp3 mp4 m4a mov avi mkv wav ogg flac webm ttf otf woff woff2 eot
    pdf doc docx xls xlsx ppt pptx zip gz tgz bz2 xz zst 7z rar tar jar war aar apk aab ipa whl
    exe dll so dylib a o pdb class dex wasm pyc pyo mo
    hprof sqlite sqlite3 parquet npy npz pkl onnx safetensors tflite
"""
_IGNORED = {
    "dependency folder": """
        node_modules/ bower_components/ jspm_packages/ .yarn/ .pnpm-store/ vendor/ Pods/
        .venv/ venv/ .virtualenv/ site-packages/ __pypackages__/ .eggs/ .tox/ .nox/
    """,
    "cache": """
        __pycache__/ .cache/ .mypy_cache/ .pytest_cache/ .ruff_cache/ .hypothesis/
        .ipynb_checkpoints/ .gradle/ .dart_tool/ .next/ .nuxt/ .svelte-kit/ .turbo/
        .parcel-cache/ .terraform/ .hg/ .svn/ .DS_Store .eslintcache *.tsbuildinfo
    """,
    "lock file": """
        *.lock *.lockb *.lockfile package-lock.json npm-shrinkwrap.json pnpm-lock.yaml
        packages.lock.json Package.resolved go.sum go.work.sum .terraform.lock.hcl
    """,
    "minified": "*.min.js *.min.mjs *.min.css *-min.js",
    "source map": "*.js.map *.mjs.map *.cjs.map *.ts.map *.css.map",
    "binary": " ".join(f"*.{suffix}" for suffix in _BINARY_SUFFIXES.split()),
}
# Each pattern, with the reason that is given for a file that it leaves out.
DEFAULT_IGNORE = {pattern: why for why, text in _IGNORED.items() for pattern in text.split()}

# The rest is matched in lower case.
_SECRETS = """
    id_rsa* id_dsa* id_ecdsa* id_ed25519* *_rsa *_ed25519 !id_*_*.*
    .env* *.env .dev.vars .flaskenv .secrets .secret *.secret *.secrets .token
    *.pem *.key *.p8 *.p12 *.pfx *.pkcs12 *.ppk *.jks *.keystore *.keytab *.kdbx *.gpg *.ovpn
    .netrc _netrc .npmrc .pypirc .pgpass .my.cnf .htpasswd .git-credentials .dockercfg .s3cfg
    .boto .vault-token .vault_pass credentials kubeconfig *.kubeconfig
    *.tfvars *.tfvars.json *.tfstate *.tfstate.backup key.properties keystore.properties
    .env*/ .secrets/ .ssh/ .aws/ .gnupg/ .kube/ **/.docker/config.json
"""
SECRETS = _SECRETS.split()
# A data file holds credentials if its name says so. Source named like that only handles them.
SECRET_DATA = (
    r"(?:^|[._-])(?:secrets?|credentials|service[_-]?account[_-]?key)\.[^.]+$"
    r"|^\.?(?:secrets?|credentials?)\.|^client_secret|^service[_-]?account.*\.json$"
    r"|firebase-adminsdk"
    # A bare `tokens.json` is a tokenizer's or a design system's.
    r"|^\.?token\.(?:json|txt|ya?ml|pickle|dat)$"
    r"|(?:^|[._-])(?:access|refresh|o?auth2?|api|bearer|bot|github|gitlab|google|gmail|slack)"
    r"[._-]?tokens?\.(?:json|txt|pickle|dat)$"
)
DATA_SUFFIXES = (".json", ".yml", ".yaml", ".toml", ".ini", ".cfg", ".conf", ".properties")
DATA_SUFFIXES += (".xml", ".plist", ".txt", ".csv", ".enc", ".tsv", ".jsonl", ".json5", ".dat")
DATA_SUFFIXES += (".pickle", ".b64", ".base64", ".age", ".asc", ".pass", ".password", ".token")
# Below a folder such as `secrets` or `prod-secrets`, only source is indexed.
SECRET_FOLDER = r"^(?:secret|credentials)$|(?:^|[._-])secrets$"
# Source that no grammar reads, and the other files of a package.
MARKUP_SUFFIXES = (".vue", ".svelte", ".astro", ".html", ".css", ".scss", ".less", ".rst", ".mdx")
MARKUP_SUFFIXES += (".gradle", ".csproj", ".erb", ".razor", ".cshtml", ".j2", ".svg", ".scm")
PROJECT_FILES = (
    r"(?:package|composer|[jt]sconfig.*)\.json|(?:pyproject|cargo)\.toml|pom\.xml|pubspec\.yaml"
    r"|(?:cmakelists|requirements)\.txt|(?:make|docker|gem|rake)file|licen[cs]e|go\.mod|py\.typed"
    r"|(?:readme|changelog|index)(?:\.md|\.txt)?|build(?:\.bazel)?"
    r"|\.git(?:ignore|keep|attributes)"
)
