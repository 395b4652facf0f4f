"""Data flows one way: each part imports only from those before it, and the core does no I/O."""

import ast
from pathlib import Path

import recalld

PACKAGE = Path(recalld.__file__).parent
LAYERS = [
    *("__init__", "errors", "decoding", "paths", "roster", "model", "masking"),
    *("config_checks", "config", "config_sources"),
    *("text", "projects", "logs", "detect", "policy", "formats", "disk", "agents"),
    *("store", "app"),
    *("judge", "delivery", "sources", "pipeline", "api", "daemon", "cli", "__main__"),
]
PURE = {"text", "detect", "policy", "formats"}
EFFECTFUL = {"os", "shutil", "socket", "sqlite3", "subprocess", "tempfile", "time"}


def imports():
    for file in sorted(PACKAGE.rglob("*.py")):
        layer = file.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.Import):
                yield from ((file, layer, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from ((file, layer, f"{node.module}.{alias.name}") for alias in node.names)


def test_every_package_has_its_place():
    assert {layer for _, layer, _ in imports()} <= set(LAYERS)


def test_each_layer_imports_only_from_those_before_it():
    upward = [
        (file.name, name)
        for file, layer, name in imports()
        if name.startswith("recalld.") and name.split(".")[1] in LAYERS[LAYERS.index(layer) + 1 :]
    ]
    assert upward == []


def test_the_core_imports_nothing_that_does_io():
    effectful = [
        (file.name, name)
        for file, layer, name in imports()
        if layer in PURE and name.split(".")[0] in EFFECTFUL
    ]
    assert effectful == []
