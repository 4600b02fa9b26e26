#pragma once

#include <geokos/core/planar_points.hpp>
#include <geokos/core/workspace.hpp>
#include <geokos/shapes/ray.hpp>

// The arguments of a batch of rays or segments.

namespace geokos {

/// A point array for a `Surface`, or a planar one for a `Curve`.
template <class T>
concept PathEndArray = PointArray<T> || PlanarPointArray<T>;

/// Two point arrays that give rays: `geokos::Rays{origins, directions}`. Directions may have any length.
template <PathEndArray Origins, PathEndArray Directions>
struct Rays {
  Origins origins;
  Directions directions;

  KOKKOS_FORCEINLINE_FUNCTION Ray<double> operator()(int i) const {
    return {impl::widen(load(origins, i)), impl::widen(load(directions, i))};
  }
};
template <class Origins, class Directions>
Rays(Origins, Directions) -> Rays<Origins, Directions>;

/// Two point arrays that give segments: `geokos::Segments{starts, ends}`.
template <PathEndArray Starts, PathEndArray Ends>
struct Segments {
  Starts starts;
  Ends ends;

  KOKKOS_FORCEINLINE_FUNCTION Segment<double> operator()(int i) const {
    return {impl::widen(load(starts, i)), impl::widen(load(ends, i))};
  }
};
template <class Starts, class Ends>
Segments(Starts, Ends) -> Segments<Starts, Ends>;

template <class T>
concept RaysOrSegments = requires(T paths) { paths.directions; } || requires(T paths) { paths.ends; };

/// The part of a ray or a segment that counts, ends included. A ray that leaves from the surface hits it at
/// once, unless `min_t` is positive. See `get_restart_point` for reflections.
struct HitRange {
  double min_t = 0, max_t = impl::infinity<double>;
};

/// The optional arguments of a ray query: `{.range = {.min_t = 1e-9}, .workspace = &workspace}`.
template <class MemorySpace>
struct RayOptions {
  HitRange range{};
  Workspace<MemorySpace>* workspace = nullptr;
};

namespace impl {

template <class Input>
KOKKOS_FORCEINLINE_FUNCTION void prefetch_path(Input const& input, int key) {
  auto const& [first, second] = input;
  prefetch_point(first, key);
  prefetch_point(second, key);
}

inline void require_valid_range(HitRange range) {
  if (!(range.min_t >= 0 && range.min_t <= range.max_t)) {
    throw_error(Errc::invalid_argument, "range: min_t is ", range.min_t, " and max_t is ", range.max_t,
                "; expected 0 <= min_t <= max_t");
  }
}

/// The number of `Rays` or `Segments`. Throws `Error` if they or `range` are invalid.
template <ExecutionSpace Exec, class Input>
Index count_paths(Input const& input, HitRange range) {
  auto const& [first, second] = input;
  constexpr bool are_rays = std::same_as<decltype(input(0)), Ray<double>>;
  require_accessible<Exec, std::remove_cvref_t<decltype(first)>, std::remove_cvref_t<decltype(second)>>();
  Index const count = count_points(are_rays ? "origins" : "starts", first);
  require_count(are_rays ? "directions" : "ends", second, count);
  require_valid_range(range);
  return count;
}

}  // namespace impl
}  // namespace geokos
