# Usage: cmake -D archive=FILE -D tag=TAG -D nm=COMMAND -D objcopy=COMMAND -P tag_symbols.cmake
#
# The linker keeps one copy of each inline function, template instantiation and vtable, whatever instruction set it was
# compiled for. Appending the tag to those symbols keeps the archive's copies apart from all others. The entry points
# have the tag in their names already. Variables keep their names, because a process must have one copy of each.

execute_process(COMMAND "${nm}" --defined-only "${archive}" OUTPUT_VARIABLE table COMMAND_ERROR_IS_FATAL ANY)
# W is a weak function, n the signature of a constructor's or destructor's COMDAT group, and _ZT[VTC] a vtable.
string(REGEX MATCHALL " ([Wn] _Z|V _ZT[VTC])[^\n]+" symbols "${table}")
list(TRANSFORM symbols REPLACE "^ . " "")
list(FILTER symbols EXCLUDE REGEX "${tag}")
list(TRANSFORM symbols REPLACE ".+" "\\0 \\0.${tag}\n")
file(WRITE "${archive}.symbols" ${symbols} "")
execute_process(COMMAND "${objcopy}" "--redefine-syms=${archive}.symbols" "${archive}" COMMAND_ERROR_IS_FATAL ANY)
