#pragma once

#include <cstdint>

#include <geokos/shapes/cell.hpp>

namespace geokos {

/// 4 for a tetrahedron, 5 for a pyramid or a wedge, and 6 for a hexahedron.
KOKKOS_FORCEINLINE_FUNCTION constexpr int face_count(CellKind kind) {
  return kind == CellKind::tetrahedron ? 4 : kind == CellKind::hexahedron ? 6 : 5;
}

/// The nodes of a cell's face, counterclockwise as seen from outside. A triangle's last node is repeated.
KOKKOS_FORCEINLINE_FUNCTION constexpr Kokkos::Array<int, 4> face_nodes(CellKind kind, int face) {
  // Each hexadecimal digit is a node. Constants stay in a GPU's registers, where a table would not.
  std::uint64_t const first_four = kind == CellKind::tetrahedron ? 0x0211'0133'1233'2033
                                   : kind == CellKind::pyramid   ? 0x0321'0144'1244'2344
                                   : kind == CellKind::wedge     ? 0x0211'3455'0143'1254
                                                                 : 0x0321'4567'0154'1265;
  std::uint64_t const last_two = kind == CellKind::pyramid ? 0x3044'0000
                                 : kind == CellKind::wedge ? 0x2035'0000
                                                           : 0x2376'3047;
  auto const digits =
      static_cast<int>((face < 4 ? first_four >> 16 * (3 - face) : last_two >> 16 * (5 - face)) & 0xffff);
  return {digits >> 12, digits >> 8 & 15, digits >> 4 & 15, digits & 15};
}

}  // namespace geokos
