#pragma once

#include <geokos/cells/cell_query.hpp>
#include <geokos/cells/detail/face_patch.hpp>

namespace geokos {

/// A random point of a region. It is not `found()` if the region is empty.
template <Real T>
struct SampledPoint : Location<T> {
  Vec3<T> point = Vec3<T>::filled(impl::not_a_number<T>);  ///< in `cell`, so a trace can start there
  Vec3<T> normal{};  ///< on a boundary patch, its outward unit normal at `point`
};

namespace impl {

/// The kernel-side data of a `PointSampler`. An attempt picks an item in proportion to the measure of its
/// envelope, draws a point in that, and may reject it. So the density is uniform whatever the cells' shapes.
struct SampleTable {
  /// The weights are integers that sum to about 2^`weight_bits`, so no prefix sum depends on the thread
  /// count.
  static constexpr int weight_bits = 62;

  CellArrays cells;
  SampleItem const* items = nullptr;
  std::uint64_t const* weight_sums = nullptr;  ///< inclusive
  Index count = 0;
  double factor = 1;  ///< scales the mesh to a size near 1
  bool is_boundary = false;

  /// The index of an item, or `count` if the attempt is rejected.
  KOKKOS_INLINE_FUNCTION Index draw_item(RandomStream& random) const {
    std::uint64_t const target = random.draw_bits() >> (64 - weight_bits);
    Index low = 0;
    for (Index high = count; low < high;) {
      Index const middle = low + (high - low) / 2;
      if (weight_sums[middle] > target) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }
};

}  // namespace impl

/// Draws one point at a time, inside a kernel. It is the trivially copyable handle that
/// `PointSampler::query()` returns, valid until that sampler is destroyed.
template <Real T>
class SamplerQuery {
 public:
  SamplerQuery(CellQuery<T> const& mesh, impl::SampleTable const& table) : mesh_(mesh), table_(table) {}

  /// Point `index` of the sequence that `seed` selects. It depends on nothing else.
  GEOKOS_OUT_OF_LINE_FUNCTION SampledPoint<T> sample_point(std::uint64_t seed, std::uint64_t index) const {
    impl::RandomStream random(seed, index);
    for (int attempt = 0; attempt < max_attempt_count && table_.count > 0; ++attempt) {
      impl::Index const chosen = table_.draw_item(random);
      if (chosen == table_.count) continue;
      SampledPoint<T> const sample = impl::dispatch_topology(table_.cells, [&](auto const& cells) {
        impl::SampleItem const item = table_.items[chosen];
        return table_.is_boundary ? this->try_face(cells, item, random) : this->try_cell(cells, item, random);
      });
      if (sample.found()) return sample;
    }
    return {};
  }

 private:
  /// It ends the search in flat cells, whose envelopes have a volume only by rounding or by warping.
  static constexpr int max_attempt_count = 1 << 20;

  /// Rounds a point to `T`. The result is `found()` if the cell contains the rounded point.
  template <class Topology>
  GEOKOS_OUT_OF_LINE_FUNCTION static SampledPoint<T> locate_in_cell(Topology const& cells, int cell,
                                                                    Vec3d p) {
    SampledPoint<T> sample;
    sample.point = vec3_cast<T>(p);
    p = impl::widen(sample.point);
    auto const probed = cells.probe(cell, p);
    if (!cells.contains(cell, p, probed)) return sample;
    sample.cell = cell;
    sample.coordinates = vec3_cast<T>(
        probed.face == impl::PointInCellResult::inside ? probed.coordinates : cells.get_coordinates(cell, p));
    return sample;
  }

  GEOKOS_OUT_OF_LINE_FUNCTION SampledPoint<T> locate_in_mesh(Vec3d p, int hint) const {
    return SampledPoint<T>{mesh_.locate(vec3_cast<T>(p), hint), vec3_cast<T>(p)};
  }

  template <class Topology>
  KOKKOS_INLINE_FUNCTION SampledPoint<T> try_cell(Topology const& cells, impl::SampleItem item,
                                                  impl::RandomStream& random) const {
    impl::CellEnvelope const envelope = impl::make_cell_envelope(cells, item, table_.factor);
    return locate_in_cell(cells, item.cell, envelope.draw_point(Topology::dimension, random));
  }

  template <class Topology>
  KOKKOS_INLINE_FUNCTION SampledPoint<T> try_face(Topology const& cells, impl::SampleItem item,
                                                  impl::RandomStream& random) const {
    using impl::roundoff;
    impl::FacePatch const patch = impl::make_face_patch(cells, item, table_.factor);
    double const u = random.draw_fraction();
    double const v = Topology::dimension == 2 ? 0 : random.draw_fraction();
    Vec3d normal = patch.get_normal(u, v);
    if (!(random.draw_fraction() * patch.get_max_density() < norm(normal))) return {};
    normal = normalized(normal) * impl::get_volume_sign(cells, item.cell, table_.factor);

    // The point moves inward by more than its rounding error, which puts it on its own side of a baffle.
    Vec3d const on_face = patch.origin + patch.get_offset(u, v) / patch.factor;
    double const size = max_norm(patch.along_u) + (Topology::dimension == 2 ? 0 : max_norm(patch.along_v));
    double const depth = 4 * roundoff<T> * dot(component_abs(normal), component_abs(on_face)) +
                         16 * roundoff<double> * size / patch.factor;
    SampledPoint<T> sample = locate_in_cell(cells, item.cell, on_face - depth * normal);
    if (!sample.found() && !patch.is_in_fold(u, v)) {
      // The cell is thinner than `depth`. If it is flat, it also has no outward side.
      sample = locate_in_mesh(on_face - depth * normal, item.cell);
      if (!sample.found()) {
        normal = -normal;
        sample = locate_in_mesh(on_face - depth * normal, item.cell);
      }
    }
    sample.normal = vec3_cast<T>(normal);
    return sample;
  }

  CellQuery<T> mesh_;
  impl::SampleTable table_;
};

}  // namespace geokos
