#!/usr/bin/env python3
"""Writes the Fortran declarations that repeat the C headers. With --check, only fails if they are stale."""

import argparse
import re
import sys
import textwrap
from pathlib import Path

HERE = Path(__file__).resolve().parent
HEADERS = HERE.parents[2] / "include/geokos/c"
TYPES = {"double": "real(c_double)", "int": "integer(c_int)", "bool": "logical(c_bool)"}
NOTICE = "! write_interfaces.py writes this file from <geokos/c/{}>.\n"


def translate_parameter(parameter: str) -> tuple[str, str]:
    """Translates one C parameter, such as `double const a[3]`."""
    match = re.fullmatch(r"(\w+)( const)?(\*)? (\w+)(?:\[(\d*)\])?", parameter)
    if not match:
        sys.exit(f"cannot translate the parameter '{parameter}'")
    base, const, pointer, name, extent = match.groups()
    passing = "intent(in)" if const else "value" if extent is None and not pointer else "intent(out)"
    if extent is not None:
        name += {"9": "(3, 3)", "": "(3, *)" if const else "(*)"}.get(extent, f"({extent})")
    return f"{TYPES[base]}, {passing}", name


def format_interface(result: str, name: str, parameter_list: str) -> list[str]:
    parameters = [translate_parameter(" ".join(text.split())) for text in parameter_list.split(",")]
    groups: dict[str, list[str]] = {}
    for attributes, declarator in parameters:
        groups.setdefault(attributes, []).append(declarator)
    kind = "subroutine" if result == "void" else "function"
    names = ", ".join(declarator.split("(")[0] for _, declarator in parameters)
    head = f"pure {TYPES[result] + ' ' if result != 'void' else ''}{kind} {name}({names}) bind(c)"
    return [
        " &\n        ".join(textwrap.wrap(head, 104)),
        "  import",
        "  !$acc routine seq",
        *(f"  {attributes} :: {', '.join(declarators)}" for attributes, declarators in groups.items()),
        f"end {kind}",
    ]


def format_primitives() -> str:
    functions = re.findall(r"^GEOKOS_ENTRY_POINT\s+(\w+)\s+(\w+)\((.*?)\);",
                           (HEADERS / "primitives.h").read_text(), re.MULTILINE | re.DOTALL)
    blocks = ["".join(f"    {line}\n" for line in format_interface(*function)) for function in functions]
    return (NOTICE.format("primitives.h") + "module geokos_primitives\n"
            "  use, intrinsic :: iso_c_binding, only: c_bool, c_double, c_int\n"
            "  implicit none\n  private :: c_bool, c_double, c_int\n\n"
            "  interface\n" + "\n".join(blocks) + "  end interface\nend module\n")


def format_status_codes() -> str:
    codes = re.findall(r"(GEOKOS_\w+) = (\d+),", (HEADERS / "status.h").read_text())
    lines = "".join(f"  integer, parameter :: {name.lower()} = {number}\n" for name, number in codes)
    return NOTICE.format("status.h") + "module geokos_status_codes\n  implicit none\n\n" + lines + "end module\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    check = parser.parse_args().check
    for name, text in (("primitives.f90", format_primitives()), ("status_codes.f90", format_status_codes())):
        if not check:
            (HERE / name).write_text(text)
        elif (HERE / name).read_text() != text:
            sys.exit(f"{HERE / name} is stale; run {__file__}")


if __name__ == "__main__":
    main()
