#pragma once

#include <geokos/bvh/detail/packet.hpp>
#include <geokos/shapes/closest_on_triangle.hpp>
#include <geokos/surface/detail/triangle_bvh.hpp>

// Measures, in double, the triangles that a traversal in float could not order.

namespace geokos::impl {

/// For a point within rounding of a triangle. It reloads the corners, so that its caller need not keep them.
GEOKOS_OUT_OF_LINE_FUNCTION inline double measure_contact(SortedTriangles mesh, int sorted_index, Vec3d p,
                                                          double inverse_unit) {
  auto const [a, b, c] = mesh.triangles[sorted_index].corners;
  return find_closest_on_triangle(p, mesh.vertices[a], mesh.vertices[b], mesh.vertices[c], inverse_unit)
      .squared_distance;
}

/// The nearest triangle so far. Ties go to the lowest input index.
struct NearestTriangle {
  static constexpr int none = -1;

  double squared_distance = infinity<double>;  ///< in the query's own unit
  int sorted_index = none;
  unsigned index = ~0U;

  /// `scaled` is the squared distance of the candidate's `TriangleProjection` at `scale`.
  KOKKOS_FORCEINLINE_FUNCTION void add(SortedTriangles const& mesh, int candidate, unsigned candidate_index,
                                       Vec3d p, double scaled, TriangleScale<double> const& scale) {
    double measured = scale.unscale(scaled);
    if (scale.is_contact(scaled)) [[unlikely]]
      measured = measure_contact(mesh, candidate, p, scale.inverse_unit);
    if (measured < squared_distance || (measured == squared_distance && candidate_index < index))
      *this = {measured, candidate, candidate_index};
  }

  KOKKOS_FORCEINLINE_FUNCTION void measure(SortedTriangles const& mesh, int candidate, Vec3d p,
                                           double inverse_unit) {
    SortedTriangle const triangle = fetch(mesh.triangles[candidate]);
    auto const [i, j, k] = triangle.corners;
    Vec3d const a = mesh.vertices[i], b = mesh.vertices[j], c = mesh.vertices[k];
    auto const scale = get_triangle_scale(p, a, b, c, inverse_unit);
    add(mesh, candidate, triangle.index, p,
        TriangleProjection<double>(p, a, b, c, scale.factor).squared_distance(), scale);
  }
};

/// Takes pairs of a lane and a triangle. After `flush`, each lane's `nearest` includes its pairs. Where SIMD
/// has fma, the pairs are buffered, and measured a vector at a time.
template <class Lanes>
class CandidateRefiner {
 public:
  KOKKOS_FORCEINLINE_FUNCTION CandidateRefiner(SortedTriangles const& mesh, BvhTransform const& to_bvh,
                                               Packet<Lanes> const& packet,
                                               PerLane<Lanes, NearestTriangle>& nearest)
      : mesh_(mesh), to_bvh_(to_bvh), packet_(packet), nearest_(nearest) {}

  KOKKOS_FORCEINLINE_FUNCTION void add(int lane, int sorted_index) {
    if constexpr (is_buffered) {
      if (count_ == capacity) [[unlikely]]
        flush();
      pairs_[count_++] = {lane, sorted_index};
    } else {
      Vec3d const p = packet_.points[lane];
      nearest_[lane].measure(mesh_, sorted_index, p, to_bvh_.get_unit_at(p).factor);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void flush() {
    if constexpr (is_buffered) measure_pairs<SimdDouble>();
  }

 private:
  static constexpr bool is_buffered = Lanes::per_thread > 1 && has_simd_fma;
  static constexpr int capacity = is_buffered ? 64 : 1;

  /// A vector for each pair, stored axis by axis.
  struct Vectors {
    double x[capacity], y[capacity], z[capacity];

    KOKKOS_FORCEINLINE_FUNCTION void set(int i, Vec3d const& p) {
      x[i] = p.x;
      y[i] = p.y;
      z[i] = p.z;
    }

    template <class Doubles = double>
    KOKKOS_FORCEINLINE_FUNCTION Vec3<Doubles> get(int i) const {
      return {load_vector<Doubles>(x + i), load_vector<Doubles>(y + i), load_vector<Doubles>(z + i)};
    }
  };

  /// Each step is a separate loop, which avoids store-forwarding stalls.
  template <class Doubles>
  GEOKOS_OUT_OF_LINE_FUNCTION void measure_pairs() {
    constexpr int width = sizeof(Doubles) / sizeof(double);
    int const padded_count = ceil_div(count_, width) * width;
    for (int i = count_; i < padded_count; ++i) pairs_[i] = pairs_[0];
    alignas(Doubles) Vectors p, a, b, c, scales;
    for (int i = 0; i < padded_count; ++i) {
      TriangleIndices const corners = mesh_.triangles[pairs_[i].sorted_index].corners;
      p.set(i, packet_.points[pairs_[i].lane]);
      a.set(i, mesh_.vertices[corners.x]);
      b.set(i, mesh_.vertices[corners.y]);
      c.set(i, mesh_.vertices[corners.z]);
    }
    for (int i = 0; i < padded_count; ++i) {
      auto const scale =
          get_triangle_scale(p.get(i), a.get(i), b.get(i), c.get(i), to_bvh_.get_unit_at(p.get(i)).factor);
      scales.set(i, {scale.factor, scale.inverse_factor, scale.inverse_unit});
    }
    alignas(Doubles) double scaled[capacity];
    for (int i = 0; i < padded_count; i += width) {
      auto const get = [&](Vectors const& vectors)
                           GEOKOS_INLINE_LAMBDA { return vectors.template get<Doubles>(i); };
      TriangleProjection<Doubles> const projection(get(p), get(a), get(b), get(c), get(scales).x);
      store_vector(scaled + i, projection.squared_distance());
    }
    for (int i = 0; i < count_; ++i) {
      auto const [lane, sorted_index] = pairs_[i];
      nearest_[lane].add(mesh_, sorted_index, mesh_.triangles[sorted_index].index, p.get(i), scaled[i],
                         {scales.x[i], scales.y[i], scales.z[i]});
    }
    count_ = 0;
  }

  SortedTriangles const& mesh_;
  BvhTransform const& to_bvh_;
  Packet<Lanes> const& packet_;
  PerLane<Lanes, NearestTriangle>& nearest_;
  struct {
    int lane, sorted_index;
  } pairs_[capacity];
  int count_ = 0;
};

}  // namespace geokos::impl
