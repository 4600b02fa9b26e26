#pragma once

#include <geokos/core/detail/arena.hpp>
#include <geokos/core/detail/reduce.hpp>
#include <geokos/topology/mixed_connectivity.hpp>

namespace geokos::impl {

struct alignas(8) TriangleTag {
  int tag, face;
};

/// The kernel-side view of the tags and the source faces of a surface, in input order.
struct TriangleTags {
  TriangleTag const* values = nullptr;  ///< null for an untagged surface

  KOKKOS_FORCEINLINE_FUNCTION TriangleTag operator()(int triangle) const {
    return values != nullptr ? values[triangle] : TriangleTag{0, triangle};
  }

  /// Sets `tag` and `face` of a `SurfacePoint` or a `SurfaceHit` from its `triangle`, if that is not -1.
  template <class Result>
  KOKKOS_FORCEINLINE_FUNCTION void set_tag_and_face(Result& result) const {
    if (result.triangle < 0) return;
    TriangleTag const value = (*this)(result.triangle);
    result.tag = value.tag;
    result.face = value.face;
  }
};

/// The source faces that a surface has now.
struct CurrentFaces {
  TriangleTags tags;

  KOKKOS_FORCEINLINE_FUNCTION int operator()(int triangle) const { return tags(triangle).face; }
};

/// Throws unless `values` has `triangle_count` elements in [0, 2^31).
template <ExecutionSpace Exec, IndexList Values>
GEOKOS_LAUNCHER void validate_triangle_values(Exec const& exec, char const* role, Values const& values,
                                              int triangle_count, std::string const& item_name) {
  require_count(role, values, triangle_count, ("the list of " + item_name + "s").c_str());
  auto const error = find_first(
      "geokos::Surface::validate_tags", exec, triangle_count, KOKKOS_LAMBDA(int i, Index& first) {
        if (static_cast<std::uint64_t>(values(i)) > INT32_MAX) first = min<Index>(first, i);
      });
  if (error) {
    throw_error(Errc::invalid_argument, format_label(role, values.label()), ": the value for ", item_name,
                ' ', *error, " is not in [0, 2^31)");
  }
}

/// Owns a `TriangleTags`. It allocates at the first `assign`, and later calls reuse that array.
template <class MemorySpace>
class TriangleTagStorage {
 public:
  /// Validates and copies the values, and fences `exec`. `Faces` is an `IndexList` or `CurrentFaces`.
  template <ExecutionSpace Exec, IndexList Tags, class Faces>
  GEOKOS_LAUNCHER TriangleTags assign(Exec const& exec, int triangle_count, Tags const& tags,
                                      Faces const& faces, char const* item_name = "triangle") {
    validate_triangle_values(exec, "tags", tags, triangle_count, item_name);
    if constexpr (IndexList<Faces>) validate_triangle_values(exec, "faces", faces, triangle_count, item_name);
    if (values_.size() == 0) values_ = memory_.template allocate_array<TriangleTag>(exec, triangle_count);
    auto const values = values_;
    Kokkos::parallel_for(
        "geokos::Surface::copy_tags", make_range(exec, triangle_count),
        KOKKOS_LAMBDA(int i) { values(i) = {static_cast<int>(tags(i)), static_cast<int>(faces(i))}; });
    exec.fence("geokos::Surface::tag_triangles");
    return {values_.data()};
  }

  std::size_t bytes() const { return memory_.bytes(); }

 private:
  Arena<MemorySpace> memory_{"geokos::Surface::tags"};
  ArrayView<TriangleTag> values_;
};

}  // namespace geokos::impl
