#pragma once

#include <geokos/c/cell_mesh.h>
#include <geokos/cells/location.hpp>

#include "arguments.hpp"
#include "c_arrays.hpp"
#include "proxy_array.hpp"

// NOLINTBEGIN(misc-unconventional-assign-operator): a proxy is a reference, not a value.
namespace geokos::bindings {

/// A reference to a cell ID that the caller stores with index base `base`. `Int` is const for an input.
template <class Int>
struct CellIdProxy {
  struct Arrays {
    Int* cell_ids;
    int base;
  } arrays;
  std::int64_t i;

  KOKKOS_FORCEINLINE_FUNCTION operator std::int64_t() const {
    return std::int64_t{arrays.cell_ids[i]} - arrays.base;
  }
  KOKKOS_FORCEINLINE_FUNCTION void operator=(int cell) const { arrays.cell_ids[i] = cell + arrays.base; }
};

template <class Exec, class Int>
ProxyArray<int, CellIdProxy<Int>, Exec> wrap_cell_ids(Exec const&, Int* cell_ids, int base,
                                                      std::int64_t count) {
  return {{check_array<Exec>("cell_ids", cell_ids, count), base}, count};
}

/// A reference to element `i` of the output arrays of a trace.
struct TraceProxy {
  struct Arrays : geokos_trace_ends {
    int* cell_ids;
    int base;
  } arrays;
  std::int64_t i;

  KOKKOS_FORCEINLINE_FUNCTION void operator=(TraceEnd<double> const& end) const {
    arrays.cell_ids[i] = end.cell + arrays.base;
    if (arrays.points != nullptr) store(end.point, arrays.points + 3 * i);
    if (arrays.coordinates != nullptr) store(end.coordinates, arrays.coordinates + 3 * i);
    if (arrays.fractions != nullptr) arrays.fractions[i] = end.fraction;
    if (arrays.faces != nullptr) arrays.faces[i] = end.face + arrays.base;
    if (arrays.normals != nullptr) store(end.normal, arrays.normals + 3 * i);
  }
};

template <class Exec>
ProxyArray<TraceEnd<double>, TraceProxy, Exec> wrap_trace_ends(Exec const&, geokos_trace_ends const* traced,
                                                               int* cell_ids, int base, std::int64_t count) {
  check_not_null("traced", traced);
  return {{{check_optional<Exec>("traced points", traced->points, count),
            check_optional<Exec>("coordinates", traced->coordinates, count),
            check_optional<Exec>("fractions", traced->fractions, count),
            check_optional<Exec>("faces", traced->faces, count),
            check_optional<Exec>("normals", traced->normals, count)},
           cell_ids,
           base},
          count};
}

}  // namespace geokos::bindings
// NOLINTEND(misc-unconventional-assign-operator)
