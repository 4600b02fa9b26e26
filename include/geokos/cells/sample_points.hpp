#pragma once

#include <geokos/cells/detail/optional_points.hpp>
#include <geokos/cells/locate.hpp>
#include <geokos/cells/point_sampler.hpp>
#include <geokos/core/detail/aliasing.hpp>

namespace geokos {
namespace impl {

template <Real T, class Points, class Store, class Normals>
struct SampleKernel {
  SamplerQuery<T> query;
  std::uint64_t seed;
  TwoOrThreeColumns<Points> points;
  Store store;
  Normals normals;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(OneLane, Index i) const {
    SampledPoint<T> const sample = query.sample_point(seed, static_cast<std::uint64_t>(i));
    points.set(i, widen(sample.point));
    store.store_cell(i, sample.cell, widen(sample.coordinates));
    if constexpr (PointArray<Normals>) TwoOrThreeColumns<Normals>{normals}.set(i, widen(sample.normal));
  }
};

}  // namespace impl

/// Sets point i to `sampler.query().sample_point(seed, i)`, with its cell and, optionally, its reference
/// coordinates and its normal. It allocates nothing, and may return before it has finished. Throws
/// `Errc::invalid_argument` if there are points to set but the sampler `is_empty()`.
template <ExecutionSpace Exec, class T, class Space, PointArray Points, CellIds Ids,
          impl::OptionalPointArray Coordinates = impl::NoOutput,
          impl::OptionalPointArray Normals = impl::NoOutput>
void sample_points(Exec const& exec, PointSampler<T, Space> const& sampler, std::uint64_t seed,
                   Points const& points, Ids const& cell_ids, Coordinates const& coordinates = {},
                   Normals const& normals = {}) {
  using namespace impl;
  static_assert(
      sizeof(ScalarOf<Points>) >= sizeof(T),
      "geokos: points need the precision of the mesh, or rounding could move them out of their cells.");
  static_assert(sizeof(typename Ids::value_type) >= sizeof(int),
                "geokos: a cell index needs at least 32 bits.");
  require_accessible<Exec, PointSampler<T, Space>, Points, Ids>();
  Index const count =
      TwoOrThreeColumns<Points>{points}.count_points("points", sampler.get_mesh().is_planar());
  require_count("cell_ids", cell_ids, count, "the points");
  require_optional_points<Exec>("coordinates", sampler.get_mesh(), coordinates, count);
  require_optional_points<Exec>("normals", sampler.get_mesh(), normals, count);
  if constexpr (PointArray<Coordinates>) require_no_alias("coordinates", coordinates, "points", points);
  if constexpr (PointArray<Normals>) {
    require_no_alias("normals", normals, "points", points);
    require_no_alias("normals", normals, "coordinates", coordinates);
  }
  if (count > 0 && sampler.is_empty()) {
    throw_error(Errc::invalid_argument,
                "sampler: its region has no volume, or no boundary face has its tag, so it "
                "cannot give ",
                count, " points");
  }
  using Store = StoreLocation<Ids, Coordinates, NoOutput>;
  SampleKernel<T, Points, Store, Normals> const kernel{
      sampler.query(), seed, {points}, {cell_ids, coordinates, {}}, normals};
  launch_packets<Registers::many, OneLane>("geokos::sample_points", exec, count, kernel);
}

/// The same with a temporary sampler for `region`: `AllCells`, `InCells` or `OnBoundary`. It fences `exec`.
template <ExecutionSpace Exec, class T, class Space, class Region, class... Outputs>
void sample_points(Exec const& exec, CellMesh<T, Space> const& mesh, Region const& region, std::uint64_t seed,
                   Outputs const&... outputs) {
  PointSampler<T, Space> const sampler(exec, mesh, region);
  geokos::sample_points(exec, sampler, seed, outputs...);
  exec.fence("geokos::sample_points");
}

}  // namespace geokos
