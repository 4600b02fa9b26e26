#pragma once

#include <geokos/cells/boundary_actions.hpp>
#include <geokos/cells/cell_query.hpp>
#include <geokos/math/projection.hpp>

namespace geokos {

/// The most reflections in one step. It bounds the time that a particle with an absurd velocity takes.
inline constexpr int max_bounce_count = 1 << 20;

enum class ParticleStatus {
  moving,
  stuck,
  removed,
  outside,       ///< Its position is not in the mesh, or its displacement is not valid for `trace`.
  bounce_limit,  ///< It stopped inside the mesh, after `max_bounce_count` reflections in one step.
};

/// The default is a moving particle, so a new View of these needs no initialization.
struct ParticleState {
  ParticleStatus status = ParticleStatus::moving;
  int tag = -1;          ///< of the last face that it hit in its last step, or -1
  int bounce_count = 0;  ///< the reflections in that step
};

/// A particle after one step. It is not `found()` if it was removed or is outside.
template <Real T>
struct ParticleStep : Location<T>, ParticleState {
  Vec3<T> position{};
  Vec3<T> velocity{};  ///< at the impact, if it stuck or was removed
  T fraction = 0;      ///< of the time step that it traveled
};

namespace impl {

/// Mirrors the remaining displacement of a particle in the faces that it hits. In exact arithmetic, a grazing
/// particle may hit a face infinitely often, and with rounding it may make no progress. So the displacement
/// always leaves the face by more than its rounding error, and by more each time it hits the same face.
template <Real T>
class DisplacementReflector {
 public:
  KOKKOS_INLINE_FUNCTION Vec3d reflect(Vec3d displacement, TraceEnd<T> const& hit) {
    bool const is_same_face = hit.cell == cell_ && hit.face == face_;
    min_slope_ = is_same_face ? clamp(2 * min_slope_, min_forced_slope, max_forced_slope) : 0;
    cell_ = hit.cell;
    face_ = hit.face;
    Vec3d const normal = normalized(widen(hit.normal));
    Vec3d const magnitudes = component_abs(widen(hit.point)) + component_abs(displacement);
    double const error_bound = 4 * roundoff<T> * dot(component_abs(normal), magnitudes);
    double const outward = dot(displacement, normal);
    double const inward = max(abs(outward), max(error_bound, min_slope_ * max_norm(displacement)));
    return displacement - (outward + inward) * normal;
  }

 private:
  /// Below the square root of the roundoff, a crossing with a curved face is ill-conditioned.
  static constexpr double min_forced_slope = 0x1p-22;
  static constexpr double max_forced_slope = 0x1p-10;

  double min_slope_ = 0;
  int cell_ = -1;
  int face_ = -1;
};

/// Rotates in double. It restores the length, which a rounded matrix would change in each period.
template <Real T>
KOKKOS_INLINE_FUNCTION Vec3d rotate_vector(Mat3<T> const& rotation, Vec3d a) {
  auto const& [x, y, z] = rotation.rows;
  if (x == Vec3<T>::unit_x() && y == Vec3<T>::unit_y()) [[likely]]
    return a;
  return norm(a) * normalized(Vec3d{dot(widen(x), a), dot(widen(y), a), dot(widen(z), a)});
}

}  // namespace impl

/// Moves one particle at constant speed for `time_step`, inside a kernel. `cell` is its cell from the last
/// step, or -1. At each boundary face it applies `actions(tag)`, and at a periodic pair it rotates the
/// velocity. It calls `visit(cell, enter, leave)` for each cell in order, with fractions of `time_step`.
template <Real T, BoundaryActionMap Actions, class Visit = impl::IgnoreVisit>
KOKKOS_INLINE_FUNCTION ParticleStep<T> advance_particle(CellQuery<T> const& query, Vec3<T> position,
                                                        Vec3<T> velocity, int cell,
                                                        std::type_identity_t<T> time_step,
                                                        Actions const& actions, Visit const& visit = {}) {
  using impl::widen;
  ParticleStep<T> step;
  step.position = position;
  Vec3d wide_velocity = widen(velocity);
  Vec3d displacement = widen(time_step) * wide_velocity;
  double remaining = 1;
  impl::DisplacementReflector<T> reflector;
  auto const trace_to = [&](Vec3<T> target) {
    if constexpr (std::same_as<Visit, impl::IgnoreVisit>) {
      return query.trace(step.position, target, cell);
    } else {
      return query.trace(step.position, target, cell, [&](int visited, T enter, T leave) {
        visit(visited, T(1 - remaining * (1 - widen(enter))), T(1 - remaining * (1 - widen(leave))));
      });
    }
  };
  while (step.status == ParticleStatus::moving) {
    TraceEnd<T> const end = trace_to(vec3_cast<T>(widen(step.position) + displacement));
    static_cast<Location<T>&>(step) = end;
    if (!end.found()) {
      step.status = ParticleStatus::outside;
      break;
    }
    cell = end.cell;
    step.position = end.point;
    remaining *= 1 - widen(end.fraction);
    displacement *= 1 - widen(end.fraction);
    displacement = impl::rotate_vector(end.transform.rotation, displacement);
    wide_velocity = impl::rotate_vector(end.transform.rotation, wide_velocity);
    if (!end.hit_boundary()) break;
    step.tag = end.tag;
    BoundaryAction const action = actions(end.tag);
    if (action == BoundaryAction::stick) {
      step.status = ParticleStatus::stuck;
    } else if (action == BoundaryAction::remove) {
      step.status = ParticleStatus::removed;
      static_cast<Location<T>&>(step) = Location<T>{};
    } else if (step.bounce_count == max_bounce_count) {
      step.status = ParticleStatus::bounce_limit;
    } else {
      ++step.bounce_count;
      displacement = reflector.reflect(displacement, end);
      if ((dot(wide_velocity, widen(end.normal)) > 0) == (time_step > 0))
        wide_velocity = mirror(wide_velocity, widen(end.normal));
    }
  }
  step.velocity = vec3_cast<T>(wide_velocity);
  step.fraction = T(1 - remaining);
  return step;
}

}  // namespace geokos
