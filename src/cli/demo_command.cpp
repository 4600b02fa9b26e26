#include <iomanip>
#include <iostream>
#include <numbers>

#include <geokos/arrays/surface_integrals.hpp>
#include <geokos/io/to_view.hpp>

#include "commands.hpp"
#include "distance_field.hpp"
#include "field_plan.hpp"

namespace geokos::cli {
namespace {

/// A closed helical gear with a bore: a cross-section from the bore to the teeth and back, swept about z.
io::TriangleMesh make_helical_gear() {
  constexpr int teeth = 18, steps = 32 * teeth, layers = 24, section = layers + 3;
  constexpr double bore = 0.35, half_width = 0.3;
  io::TriangleMesh gear;
  for (int i = 0; i < steps; ++i) {
    double const angle = 2 * std::numbers::pi * i / steps;
    auto const add = [&](double radius, double z) {
      gear.vertices.push_back({radius * std::cos(angle + z / 2), radius * std::sin(angle + z / 2), z});
    };
    add(bore, -half_width);
    for (int layer = 0; layer <= layers; ++layer) {
      add(1 + 0.09 * std::clamp(1.6 * std::sin(teeth * angle), -1.0, 1.0),
          half_width * (2.0 * layer / layers - 1));
    }
    add(bore, half_width);
    auto const vertex = [&](int step, int k) { return (i + step) % steps * section + k % section; };
    for (int k = 0; k < section; ++k) {
      gear.triangles.push_back({vertex(0, k), vertex(1, k), vertex(1, k + 1)});
      gear.triangles.push_back({vertex(0, k), vertex(1, k + 1), vertex(0, k + 1)});
    }
  }
  return gear;
}

}  // namespace

void DemoCommand::operator()() const {
  auto const gear = make_helical_gear();
  FieldPlan const plan(field);
  Progress progress;
  BuiltSurface const built = build_surface(gear);
  auto const grid = plan.make_grid(built.surface.bounds());
  DistanceField const distances = compute_distances(built.surface, grid, Sign::with_sign, progress);
  auto const values = distances.get_values();
  progress.show("writing");
  if (!field.output.empty()) plan.write(grid, "signed_distance", values);
  progress.finish();

  auto const [min_distance, max_distance] = std::ranges::minmax(values);
  auto const inside = static_cast<double>(std::ranges::count_if(values, [](double d) { return d <= 0; }));
  Kokkos::DefaultExecutionSpace const exec;
  double const volume =
      enclosed_volume(exec, io::to_view(exec, gear.vertices), io::to_view(exec, gear.triangles));

  std::cout << std::fixed << std::setprecision(4) << "Signed distance field of a helical gear\n"
            << "  backend    " << exec.name() << ", " << exec.concurrency() << " threads\n"
            << "  surface    " << gear.triangles.size() << " triangles\n"
            << "  grid       " << grid.counts.x << " x " << grid.counts.y << " x " << grid.counts.z
            << " points\n"
            << "  distances  " << min_distance << " to " << max_distance << '\n';
  if (field.slice.empty()) {
    std::cout << "  volume     " << inside * grid.spacing.x * grid.spacing.y * grid.spacing.z
              << " from the field, " << volume << " from the triangles\n";
  }
  std::cout << std::setprecision(1) << "  build      " << built.build_seconds * 1e3 << " ms\n"
            << "  query      " << distances.query_seconds * 1e3 << " ms, "
            << static_cast<double>(values.size()) / distances.query_seconds / 1e6
            << " million points per second\n";
  if (!field.output.empty()) std::cout << "  written    " << field.output << '\n';
}

}  // namespace geokos::cli
