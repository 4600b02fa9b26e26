#pragma once

#include <geokos/cells/detail/optional_points.hpp>
#include <geokos/cells/locate.hpp>
#include <geokos/cells/particle_step.hpp>
#include <geokos/core/detail/aliasing.hpp>

namespace geokos {
namespace impl {

template <Real T, class Query, class Actions, class Positions, class Velocities, class States, class Store>
struct AdvanceKernel {
  Query query;
  T time_step;
  Actions actions;
  TwoOrThreeColumns<Positions> positions;
  TwoOrThreeColumns<Velocities> velocities;
  States states;
  Store store;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(OneLane, Index i) const {
    if (states(i).status != ParticleStatus::moving) return;
    ParticleStep<T> const step =
        advance_particle(query, vec3_cast<T>(positions(i)), vec3_cast<T>(velocities(i)),
                         load_cell_id(store.cell_ids, i), time_step, actions);
    positions.set(i, widen(step.position));
    velocities.set(i, widen(step.velocity));
    states(i) = static_cast<ParticleState const&>(step);
    store.store_cell(i, step.cell, widen(step.coordinates));
  }
};

}  // namespace impl

/// Applies `advance_particle` in place to each particle whose status is `moving`. `cell_ids` holds the cell
/// of each particle, or -1 if that is unknown. The optional `coordinates` get their reference coordinates. It
/// allocates nothing, and may return before it has finished. It throws `Error` before it writes anything.
template <ExecutionSpace Exec, class T, class Space, BoundaryActionMap Actions, PointArray Positions,
          PointArray Velocities, CellIds Ids, ArrayOfRank<1> States,
          impl::OptionalPointArray Coordinates = impl::NoOutput>
  requires std::same_as<typename States::value_type, ParticleState>
void advance_particles(Exec const& exec, CellMesh<T, Space> const& mesh, double time_step,
                       Actions const& actions, Positions const& positions, Velocities const& velocities,
                       Ids const& cell_ids, States const& states, Coordinates const& coordinates = {}) {
  using namespace impl;
  static_assert(std::same_as<ScalarOf<Positions>, T>,
                "geokos: positions must have the scalar type of the mesh, or rounding could move a particle "
                "through a wall.");
  static_assert(sizeof(typename Ids::value_type) >= sizeof(int),
                "geokos: a cell index needs at least 32 bits.");
  require_accessible<Exec, CellMesh<T, Space>, Positions, Velocities, Ids, States>();
  if constexpr (requires { typename Actions::memory_space; }) require_accessible<Exec, Actions>();
  if (!is_finite(static_cast<T>(time_step)))
    throw_error(Errc::invalid_argument, "time_step is ", time_step, "; expected a finite value");
  Index const count = TwoOrThreeColumns<Positions>{positions}.count_points("positions", mesh.is_planar());
  require_points("velocities", mesh, velocities, count);
  require_count("cell_ids", cell_ids, count, "the positions");
  require_count("states", states, count, "the positions");
  require_no_alias("velocities", velocities, "positions", positions);
  require_optional_points<Exec>("coordinates", mesh, coordinates, count);
  if constexpr (PointArray<Coordinates>) {
    require_no_alias("coordinates", coordinates, "positions", positions);
    require_no_alias("coordinates", coordinates, "velocities", velocities);
  }
  using Store = StoreLocation<Ids, Coordinates, NoOutput>;
  AdvanceKernel<T, decltype(mesh.query()), Actions, Positions, Velocities, States, Store> const kernel{
      mesh.query(), static_cast<T>(time_step),  actions, {positions}, {velocities},
      states,       {cell_ids, coordinates, {}}};
  launch_packets<Registers::many, OneLane>("geokos::advance_particles", exec, count, kernel);
}

}  // namespace geokos
