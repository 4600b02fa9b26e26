#!/usr/bin/env python3
"""Writes docs/reference/ from the contracts in the headers. With --check, fails if it is out of date."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
INCLUDE_DIRECTORY = ROOT / "include" / "geokos"
OUTPUT_DIRECTORY = ROOT / "docs" / "reference"

INTRODUCTION = """\
# Reference

There is a page for each header of primitives. `<geokos/math.hpp>` includes those in `math/`, and
`<geokos/shapes.hpp>` includes all. Everything is in the namespace `geokos`, and can be called in a kernel unless it
takes a stream.

`T` is `float` or `double` and, with g++ and clang++, also `long double` or `__float128`. In the error bounds, u is
the unit roundoff of `T`: 2^-24 for `float` and 2^-53 for `double`. A bound holds unless the true result overflows or
underflows. [Guarantees](../guarantees.md) says which compiler flags preserve the bounds.

`scripts/write_reference.py` writes these pages from the headers.

| Header | Declares |
|---|---|
"""


def extract_public_source(source: str) -> str:
    source = re.sub(r"namespace (geokos::)?impl \{.*?\}  // namespace \1?impl\n", "", source, flags=re.S)
    source = re.sub(r"^ *(#.*(\\\n.*)*|.*NOLINT.*|GEOKOS_COMPONENTWISE.*|(\}  // )?namespace .*)\n", "",
                    source.replace("\\\n", ""), flags=re.M)
    source = re.sub(r"(KOKKOS|GEOKOS)_\w+_(FUNCTION|GUIDE)\s+|impl::", "", source)
    return re.sub(r"std::type_identity_t<(\w+)>", r"\1", source)


def strip_bodies(code: str) -> str:
    """Replaces each function body with a semicolon."""
    while start := re.search(r"\)( const)? \{", code):
        end, depth = start.end(), 1
        while depth > 0:
            depth += {"{": 1, "}": -1}.get(code[end], 0)
            end += 1
        code = code[:start.end() - 2] + ";" + code[end:]
    return code


def render_page(header: Path) -> tuple[str, list[str]]:
    """Returns the Markdown page for `header` and the names that it declares."""
    sections: list[str] = []
    names: list[str] = []
    for block in re.split(r"\n\n+(?=[^ \n}])", strip_bodies(extract_public_source(header.read_text())).strip()):
        comment = re.match(r"(//.*(\n|$))*", block)
        assert comment is not None
        text = re.sub(r"^///? ?", "", comment.group(), flags=re.M).strip()
        text = re.sub(r"^  (?=\S)", "    ", text, flags=re.M)
        code = re.sub(r"\n {8,}", "\n    ", block[comment.end():]).strip()
        declarations = re.sub(r"^template <.*>\n", "", code, flags=re.M)
        name = re.search(r"(?:struct|class|using) (\w+)|(operator\S+?|\w+)\(", declarations)
        if name and (identifier := name.group(1) or name.group(2)) not in names:
            names.append(identifier)
            sections.append(f"## {identifier}")
        sections += [f"```cpp\n{code}\n```"] * bool(code) + [text] * bool(text)
    return "\n\n".join([f"# geokos/{header.relative_to(INCLUDE_DIRECTORY)}", *sections]) + "\n", names


def render_pages() -> dict[Path, str]:
    pages = {}
    index = INTRODUCTION
    for header in sorted([*INCLUDE_DIRECTORY.glob("math/*.hpp"), *INCLUDE_DIRECTORY.glob("shapes/*.hpp")]):
        text, names = render_page(header)
        if names:
            page = header.relative_to(INCLUDE_DIRECTORY).with_suffix(".md")
            pages[OUTPUT_DIRECTORY / page] = text
            index += f"| [{page.with_suffix('.hpp')}]({page}) | {', '.join(f'`{name}`' for name in names)} |\n"
    return pages | {OUTPUT_DIRECTORY / "README.md": index}


def main() -> None:
    pages = render_pages()
    existing = {path: path.read_text() for path in OUTPUT_DIRECTORY.rglob("*.md")}
    if sys.argv[1:] == ["--check"]:
        sys.exit(0 if existing == pages else "docs/reference is out of date: run scripts/write_reference.py")
    for path in existing:
        path.unlink()
    for path, text in pages.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


if __name__ == "__main__":
    main()
