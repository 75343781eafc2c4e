"""The prose of the language reference that `help()` shows, and of the library's docstrings."""

import ast
import re
import sysconfig
import textwrap
from collections.abc import Iterator
from pathlib import Path

_DOCUMENTED = (ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)
_NOT_PROSE = re.compile(r">>>|::=|[-=*~]{4}|[|{}=\\]|://|^ {2}", re.MULTILINE)


def read() -> Iterator[str]:
    # Topics overlap, and docstrings repeat.
    seen: set[str] = set()
    for document in _documents():
        for block in re.split(r"\n\s*\n", document):
            paragraph = " ".join(block.split()).replace("*", "").replace("`", "")
            is_prose = re.fullmatch(r"[A-Z].* .*[.:?]", paragraph) and not _NOT_PROSE.search(block)
            if is_prose and paragraph not in seen:
                seen.add(paragraph)
                yield paragraph


def _documents() -> Iterator[str]:
    from pydoc_data.topics import topics

    for topic in topics.values():
        yield from map(textwrap.dedent, topic.split("\n\n"))
    # Parsed, never imported: some modules act when they load.
    for path in sorted(Path(sysconfig.get_path("stdlib")).glob("[a-z]*.py")):
        yield from _docstrings(ast.parse(path.read_bytes()))


def _docstrings(node: ast.AST) -> Iterator[str]:
    if isinstance(node, _DOCUMENTED):
        yield ast.get_docstring(node) or ""
        for child in node.body:
            yield from _docstrings(child)
