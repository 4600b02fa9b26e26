#pragma once

#include <geokos/arrays/detail/elementwise.hpp>
#include <geokos/shapes/cell.hpp>
#include <geokos/topology/mixed_connectivity.hpp>

// Gathers the vertices of a mesh element into a shape for the primitives. The common sizes have specialized
// kernels, which keep the corners in registers.

namespace geokos::impl {

/// The corners of one element, loaded on demand.
template <class Points, class Validated>
struct LazyPolygon {
  Points const& vertices;
  Validated const& elements;
  Index element;

  KOKKOS_FORCEINLINE_FUNCTION std::size_t size() const {
    return static_cast<std::size_t>(elements.corners(element));
  }
  KOKKOS_FORCEINLINE_FUNCTION Vec3<ScalarOf<Points>> operator[](std::size_t k) const {
    return load(vertices, elements(element, static_cast<int>(k)));
  }
};

/// Loads face i as a polygon. `Size` is the number of corners of every face, or 0 if that varies.
template <int Size, PointArray Points, class Validated>
struct FaceGather {
  Points vertices;
  Validated faces;

  KOKKOS_FORCEINLINE_FUNCTION auto operator()(Index face) const {
    if constexpr (Size == 0) {
      return LazyPolygon<Points, Validated>{vertices, faces, face};
    } else {
      Kokkos::Array<Vec3<ScalarOf<Points>>, Size> corners;
      GEOKOS_UNROLL
      for (int k = 0; k < Size; ++k) corners[k] = load(vertices, faces(face, k));
      return corners;
    }
  }
};

/// The corner count that the type of a connectivity fixes: 0 for any uniform count, and -1 if it is mixed.
template <class Validated>
inline constexpr int static_size = -1;
template <class View>
inline constexpr int static_size<Connectivity<View>> = Connectivity<View>::static_corners;

/// Returns `action(std::integral_constant<int, Size>)` for the first size that every element has. 0 matches
/// any connectivity. Sizes that its type excludes are not instantiated.
template <int Size, int... Rest, class Validated, class Action>
auto dispatch_size(Validated const& elements, Action const& action) {
  if constexpr (Size == 0 || Size == static_size<Validated>) {
    return action(std::integral_constant<int, Size>{});
  } else {
    if constexpr (static_size<Validated> == 0) {
      if (elements.sizes() == 1 << Size) return action(std::integral_constant<int, Size>{});
    }
    return dispatch_size<Rest...>(elements, action);
  }
}

/// Validates a surface, and returns `action(gather)` with the `FaceGather` for its face size.
template <ExecutionSpace Exec, PointArray Points, AnyElements Input, class Action>
auto dispatch_faces(Exec const& exec, Points const& vertices, Input const& input, Action const& action) {
  auto const faces = check_mesh(exec, vertices, input, face_role);
  using Validated = std::remove_const_t<decltype(faces)>;
  return dispatch_size<3, 4, 0>(faces, [&]<int Size>(std::integral_constant<int, Size>) {
    return action(FaceGather<Size, Points, Validated>{vertices, faces});
  });
}

template <class Gather, class Operation>
struct FaceOperation {
  Gather gather;
  Operation operation;

  KOKKOS_FORCEINLINE_FUNCTION auto operator()(Index face) const { return operation(gather(face)); }
};

/// Sets `output(i)` to `operation` of face i.
template <ExecutionSpace Exec, PointArray Points, AnyElements Input, class Operation, class Output>
void map_faces(char const* label, Exec const& exec, Points const& vertices, Input const& faces,
               Operation operation, Output const& output) {
  dispatch_faces(exec, vertices, faces, [&]<class Gather>(Gather const& gather) {
    generate_elements(label, exec, gather.faces.size(), FaceOperation<Gather, Operation>{gather, operation},
                      output);
  });
}

/// `Size` is the number of nodes of every cell, or 0 if that varies.
template <int Size, PointArray Points, class Validated, class Operation>
struct CellOperation {
  Points nodes;
  Validated cells;
  Operation operation;

  template <int N>
  KOKKOS_FORCEINLINE_FUNCTION auto apply(Index i) const {
    Cell<static_cast<CellKind>(N), ScalarOf<Points>> cell;
    GEOKOS_UNROLL
    for (int k = 0; k < N; ++k) cell.nodes[k] = load(nodes, cells(i, k));
    return operation(cell);
  }

  KOKKOS_FORCEINLINE_FUNCTION auto operator()(Index i) const {
    if constexpr (Size != 0) {
      return apply<Size>(i);
    } else {
      int const size = cells.corners(i);
      return size == 4 ? apply<4>(i) : size == 8 ? apply<8>(i) : size == 6 ? apply<6>(i) : apply<5>(i);
    }
  }
};

/// Sets `output(i)` to `operation` of cell i.
template <ExecutionSpace Exec, PointArray Points, AnyElements Input, class Operation, class Output>
void map_cells(char const* label, Exec const& exec, Points const& nodes, Input const& input,
               Operation operation, Output const& output) {
  auto const cells = check_mesh(exec, nodes, input, cell_role);
  using Validated = std::remove_const_t<decltype(cells)>;
  dispatch_size<4, (static_size<Validated> == 8 ? 8 : 0), 0>(
      cells, [&]<int Size>(std::integral_constant<int, Size>) {
        generate_elements(label, exec, cells.size(),
                          CellOperation<Size, Points, Validated, Operation>{nodes, cells, operation}, output);
      });
}

}  // namespace geokos::impl
