#include <geokos/clipping.hpp>
#include <geokos/io/to_surface.hpp>
#include <geokos/precompiled.hpp>

#include "cut_fields.hpp"
#include "distance_field.hpp"
#include "field_plan.hpp"
#include "image.hpp"
#include "output.hpp"

namespace geokos::cli {
namespace {

class CutJob {
 public:
  /// Checks the arguments.
  explicit CutJob(CutCommand const& command)
      : command_(command),
        output_(command.field.output),
        extension_(get_output_extension(output_)),
        slice_(check_field_options(command.field)),
        cell_count_(command.field.grid != 0 ? command.field.grid : 128) {
    check_inputs(output_, {command.mesh.path});
    check_memory(2);
    for (std::size_t axis = 0; axis < command.box.size() / 2; ++axis) {
      double const low = command.box[axis];
      double const high = command.box[axis + 3];
      if (low < high && impl::is_finite(high - low)) continue;
      impl::throw_error(
          Errc::invalid_argument, "--box has ", "xyz"[axis], " from ", low, " to ", high,
          "; expected x0 y0 z0 x1 y1 z1, with each finite and the first corner below the second");
    }
  }

  void compute(Progress& progress) {
    progress.show("reading");
    // Only a .vti file has the tags, which need the groups of a surface file.
    Input const input = extension_ == ".vti" ? read_mesh(command_.mesh) : read_input(command_.mesh);
    bool const has_one_layer = is_planar(command_.mesh, input);
    if (!has_one_layer && !slice_) check_memory(3);
    progress.show("building");
    Kokkos::Timer const timer;
    auto const* const mesh = std::get_if<io::Mesh>(&input);
    if (has_one_layer) {
      BuiltCurve const built = build_curve(*mesh, {});
      return cut(built.curve, make_planar_grid(built.box), timer.seconds(), progress);
    }
    Surface<double> const surface = mesh != nullptr && mesh->dimension() == 2
                                        ? io::to_surface(exec_, io::triangulate_groups(*mesh))
                                        : build_surface(input, {}).surface;
    cut(surface, make_grid(surface.bounds()), timer.seconds(), progress);
  }

  void write() const {
    auto const host_fractions =
        Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), result_.solid_fractions);
    std::span<double const> const fractions(host_fractions.data(), host_fractions.size());
    io::Field field = io::impl::borrow_field("solid_fraction", fractions);
    field.extents = {host_fractions.extent_int(0), host_fractions.extent_int(1),
                     host_fractions.extent_int(2)};
    if (slice_ && extension_ == ".png") {
      double const aspect_ratio =
          grid_.spacing[slice_->axis == 0 ? 1 : 0] / grid_.spacing[slice_->axis == 2 ? 1 : 2];
      write_fraction_image(output_, cell_count_, aspect_ratio, fractions);
    } else if (extension_ == ".vti") {
      io::Fields fields = expand_cut_cells(grid_, fractions, impl::copy_to_host(exec_, result_.cells));
      fields.insert(fields.begin(), field);
      io::write_vti(output_, grid_, {}, fields);
    } else {
      write_at_points(output_, {}, {field});
    }
  }

  double build_seconds = 0;
  double query_seconds = 0;

 private:
  void check_memory(int dimensions) const {
    double const cell_bytes = extension_ == ".vti" ? expanded_cell_bytes : extension_ == ".png" ? 14 : 8;
    check_grid_memory(cell_count_, dimensions, cell_bytes, "cells");
  }

  RegularGrid<double> make_whole_grid(Box<double> const& mesh_box) const {
    std::vector<double> const& v = command_.box;
    Box<double> const box =
        v.empty() ? pad_box(mesh_box) : Box<double>{{v[0], v[1], v[2]}, {v[3], v[4], v[5]}};
    return {box.low, box.extent() / cell_count_, Vec3<int>::filled(cell_count_ + 1)};
  }

  /// With a slice, only the layer of cells that contains it.
  RegularGrid<double> make_grid(Box<double> const& mesh_box) const {
    RegularGrid<double> grid = make_whole_grid(mesh_box);
    if (!slice_) return grid;
    auto const [axis, position] = *slice_;
    double const end = grid(cell_count_, cell_count_, cell_count_)[axis];
    if (position < grid.origin[axis] || position > end) {
      impl::throw_error(Errc::invalid_argument, "--slice is at ", position, "; expected a coordinate from ",
                        grid.origin[axis], " to ", end);
    }
    int const layer =
        std::min(static_cast<int>((position - grid.origin[axis]) / grid.spacing[axis]), cell_count_ - 1);
    grid.origin[axis] = grid(layer, layer, layer)[axis];
    grid.counts[axis] = 2;
    return grid;
  }

  RegularGrid<double> make_planar_grid(Box<double> const& mesh_box) const {
    if (slice_ && slice_->axis != 2)
      impl::throw_error(Errc::invalid_argument, "--slice of a planar mesh must be in z");
    RegularGrid<double> grid = make_whole_grid(mesh_box);
    grid.origin.z = 0;
    grid.spacing.z = 0;
    grid.counts.z = 1;
    return grid;
  }

  void cut(auto const& shape, RegularGrid<double> const& grid, double seconds, Progress& progress) try {
    build_seconds = seconds;
    grid_ = grid;
    progress.show("cutting");
    Kokkos::Timer const timer;
    result_ = compute_cut_cells(exec_, shape, grid);
    query_seconds = timer.seconds();
  } catch (Error const& error) {
    impl::throw_error(static_cast<Errc>(error.code().value()), command_.mesh.path, ": ", error.what());
  }

  Kokkos::DefaultExecutionSpace exec_;
  CutCommand const& command_;
  std::string output_;
  std::string extension_;
  std::optional<SlicePlane> slice_;
  int cell_count_;
  RegularGrid<double> grid_{};
  CutCells<> result_;
};

}  // namespace

void CutCommand::operator()() const {
  CutJob job(*this);
  Progress progress;
  job.compute(progress);
  field.output.empty() ? progress.finish() : progress.show("writing");
  job.write();
  progress.finish();
  if (timing) print_timing(job.build_seconds, job.query_seconds);
}

}  // namespace geokos::cli
