#include <iomanip>
#include <iostream>
#include <numeric>

#include <geokos/clipping/compute_overlaps.hpp>
#include <geokos/clipping/remap_field.hpp>
#include <geokos/io/to_cell_mesh.hpp>
#include <geokos/parallel/detail/reproducible_sum.hpp>
#include <geokos/precompiled.hpp>

#include "cell_geometry.hpp"
#include "input.hpp"
#include "output.hpp"
#include "progress.hpp"

namespace geokos::cli {
namespace {

bool is_mesh_output(std::string const& output) {
  std::string const extension = get_output_extension(output);
  return extension == ".vtu" || extension == ".msh" || extension == ".foam";
}

void check_remap_arguments(RemapCommand const& command) {
  if (get_output_extension(command.output) == ".foam") {
    check_mesh_output(command.output);
  } else {
    check_output(command.output, {".txt", ".csv", ".npy", ".vtu", ".msh", ".foam"});
  }
  check_inputs(command.output, {command.source.path, command.target.path});
  if (command.skips_limiter && command.order != 2)
    impl::throw_error(Errc::invalid_argument, "--no-limiter needs --order 2");
}

io::Mesh read_cells(MeshFile const& file) {
  io::Mesh mesh = read_mesh(file);
  require_cells(file, mesh);
  return mesh;
}

/// An error names the file, since there are two.
CellMesh<double> build_named_mesh(MeshFile const& file, io::Mesh const& mesh) {
  try {
    return io::to_cell_mesh(Kokkos::DefaultExecutionSpace(), mesh);
  } catch (Error const& error) {
    impl::throw_error(static_cast<Errc>(error.code().value()), file.path, ": ", error.what());
  }
}

/// The cell fields that `file` names, in that order.
std::vector<io::MeshField> select_cell_fields(MeshFile const& file, io::Mesh const& mesh) {
  std::vector<io::MeshField> fields;
  for (std::string const& name : file.field_names) {
    auto const field = std::ranges::find(mesh.cells().fields, name, &io::MeshField::name);
    if (field == mesh.cells().fields.end()) {
      impl::throw_error(Errc::invalid_argument, file.path, ": \"", name,
                        "\" is a node field; expected a cell field. geokos sample interpolates node fields");
    }
    if (std::ranges::count(fields, name, &io::MeshField::name) == 0) fields.push_back(*field);
  }
  return fields;
}

/// Remaps fields, and describes what that does to their integrals.
class FieldRemapper {
 public:
  FieldRemapper(RemapCommand const& command, CellMesh<double> const& source, CellMesh<double> const& target)
      : overlaps_(compute_overlaps(exec_, source, target)),
        options_{
            command.order, !command.skips_limiter,
            command.is_extensive ? Quantity::extensive : Quantity::intensive,
            command.preserves_constants ? PartialCells::preserve_constants : PartialCells::conserve_integral,
            command.fill_value.value_or(+impl::not_a_number<double>)},
        source_volumes_(io::to_vector(exec_, overlaps_.source_volumes)),
        target_volumes_(io::to_vector(exec_, overlaps_.target_volumes)),
        covered_fractions_(io::to_vector(exec_, overlaps_.covered_fractions)) {}

  io::MeshField remap(io::MeshField const& field) const {
    using Table = Kokkos::View<double**, Kokkos::LayoutRight>;
    auto const width = static_cast<std::size_t>(field.component_count);
    auto const input = io::to_view(exec_, field.values, "source_values");
    Kokkos::View<double*> const output("target_values", target_volumes_.size() * width);
    remap_field(exec_, overlaps_, Table(input.data(), field.size(), width),
                Table(output.data(), target_volumes_.size(), width), options_);
    return {field.name, field.component_count, io::to_vector(exec_, output)};
  }

  void print_integrals(io::MeshField const& before, io::MeshField const& after) const {
    print_integral("before", before, source_volumes_);
    print_integral("after", after, target_volumes_);
  }

  /// Prints nothing if the meshes fill the same domain.
  void print_coverage() const {
    long double common = 0;
    for (std::size_t cell = 0; cell < target_volumes_.size(); ++cell)
      common += covered_fractions_[cell] * target_volumes_[cell];
    auto const outside_fraction = static_cast<double>(
        1 - common / std::accumulate(source_volumes_.begin(), source_volumes_.end(), 0.0L));
    auto const uncovered_count = std::ranges::count(covered_fractions_, 0);
    auto const partial_count =
        std::ssize(covered_fractions_) - uncovered_count - std::ranges::count(covered_fractions_, 1);
    constexpr double tolerance = 1e-12;
    if (outside_fraction > tolerance)
      std::cerr << std::setprecision(3) << "the domains differ: " << 100 * outside_fraction
                << "% of the source's volume is outside the target\n";
    if (uncovered_count + partial_count > 0)
      std::cerr << "the domains differ: " << uncovered_count << " target cells are not covered, and "
                << partial_count << " only in part\n";
  }

 private:
  /// A cell whose value is NaN is left out.
  void print_integral(char const* stage, io::MeshField const& field,
                      std::vector<double> const& volumes) const {
    std::cerr << std::setprecision(17) << "integral of " << field.name << ' ' << stage << ':';
    for (int component = 0; component < field.component_count; ++component) {
      impl::BinnedSum sum;
      for (std::size_t cell = 0; cell < volumes.size(); ++cell) {
        double const value = field.values[cell * field.component_count + component];
        if (!std::isnan(value))
          sum.add(options_.quantity == Quantity::extensive ? value : value * volumes[cell]);
      }
      std::cerr << ' ' << sum.get_value();
    }
    std::cerr << '\n';
  }

  Kokkos::DefaultExecutionSpace exec_;
  Overlaps<> overlaps_;
  RemapOptions<Overlaps<>::memory_space> options_;
  std::vector<double> source_volumes_;
  std::vector<double> target_volumes_;
  std::vector<double> covered_fractions_;
};

/// In a mesh format, the fields replace those of `target` that have their names.
void write_remapped_fields(std::string const& output, io::Mesh& target,
                           std::vector<io::MeshField> const& fields) {
  if (!is_mesh_output(output)) {
    io::Fields columns;
    for (io::MeshField const& field : fields)
      append_columns(field.name, field.values, static_cast<std::size_t>(field.component_count), columns);
    bool const has_points = get_output_extension(output) == ".csv";
    return write_at_points(output, has_points ? compute_cell_centroids(target) : std::vector<Vec3d>{},
                           columns);
  }
  for (io::MeshField const& field : fields) {
    auto const has_name = [&](io::MeshField const& other) { return other.name == field.name; };
    std::erase_if(target.node_fields, has_name);
    for (io::ElementList& elements : target.elements) std::erase_if(elements.fields, has_name);
    target.elements[target.dimension()].fields.push_back(field);
  }
  io::write_mesh(output, target);
}

}  // namespace

void RemapCommand::operator()() const {
  check_remap_arguments(*this);
  Progress progress;
  progress.show("reading");
  io::Mesh const source_mesh = read_cells(source);
  std::vector<io::MeshField> const fields = select_cell_fields(source, source_mesh);
  io::Mesh target_mesh =
      read_cells({target.path, source.linearize, /*reads_all_fields=*/is_mesh_output(output), {}});

  progress.show("intersecting");
  Kokkos::Timer timer;
  FieldRemapper const remapper(*this, build_named_mesh(source, source_mesh),
                               build_named_mesh(target, target_mesh));
  double const build_seconds = timer.seconds();
  timer.reset();
  std::vector<io::MeshField> results(fields.size());
  for (std::size_t i = 0; i < fields.size(); ++i) results[i] = remapper.remap(fields[i]);
  double const query_seconds = timer.seconds();

  output.empty() ? progress.finish() : progress.show("writing");
  write_remapped_fields(output, target_mesh, results);
  progress.finish();
  for (std::size_t i = 0; i < fields.size(); ++i) remapper.print_integrals(fields[i], results[i]);
  remapper.print_coverage();
  if (timing) print_timing(build_seconds, query_seconds);
}

}  // namespace geokos::cli
