#include "cell_geometry.hpp"
#include "distance_field.hpp"
#include "face_selection.hpp"
#include "field_plan.hpp"
#include "output.hpp"

namespace geokos::cli {
namespace {

class DistanceJob {
 public:
  /// Checks the arguments, and reads the input.
  DistanceJob(DistanceCommand const& command, Progress& progress)
      : command_(command),
        output_(command.field.output),
        extension_(get_output_extension(output_)),
        progress_(progress) {
    bool const is_wall_distance = !command.groups.empty() || !command.at.empty();
    rule_ = command.is_unsigned
                ? InsideRule::none
                : command.inside.value_or(is_wall_distance ? InsideRule::none : InsideRule::solid);
    check_arguments();
    progress.show("reading");
    input_ = is_wall_distance ? read_mesh(command.mesh) : read_input(command.mesh);
    is_planar_ = rule_ != InsideRule::side && is_planar(command.mesh, input_);
    if (!command.groups.empty())
      selection_ = select_faces(command.mesh.path, get_mesh(), is_planar_ ? 1 : 2, command.groups);
    if (extension_ == ".msh" && get_mesh().has_polyhedra())
      impl::throw_error(Errc::invalid_argument, output_,
                        ": Gmsh has no general polyhedra; use .vtu or .foam");
    if (extension_ == ".foam" && get_mesh().dimension() != 3)
      impl::throw_error(Errc::invalid_argument, output_, ": an OpenFOAM case needs volume cells; use .vtu");
    if (!plan_) queries_ = list_points();
  }

  void compute() {
    progress_.show("building");
    SurfaceOptions const options{.inside = rule_};
    is_planar_ ? compute_to_curve(options) : compute_to_surface(options);
  }

  void write() {
    output_.empty() ? progress_.finish() : progress_.show("writing");
    std::string const name = is_signed() ? "signed_distance" : "distance";
    if (plan_) return plan_->write(std::get<RegularGrid<double>>(queries_), name, distances.get_values());
    io::Fields fields{io::impl::borrow_field(name, distances.get_values())};
    if (selection_ && reports_nearest_face()) {
      fields.emplace_back("nearest_patch", gather_nearest(selection_->tags));
      fields.emplace_back("nearest_face", gather_nearest(selection_->faces));
    }
    if (!writes_mesh()) return write_at_points(output_, std::get<std::vector<Vec3d>>(queries_), fields);
    write_on_mesh(fields);
  }

  DistanceField distances;
  double build_seconds = 0;

 private:
  io::Mesh& get_mesh() { return std::get<io::Mesh>(input_); }
  bool is_signed() const { return rule_ != InsideRule::none; }

  bool writes_mesh() const {
    return !command_.at.empty() && (extension_ == ".vtu" || extension_ == ".msh" || extension_ == ".foam");
  }

  /// Only formats that name their columns have more than the distance.
  bool reports_nearest_face() const {
    return selection_ && !plan_ && extension_ != ".txt" && extension_ != ".npy";
  }

  void check_arguments() {
    if (command_.field.grid != 0 || !command_.field.slice.empty()) {
      plan_.emplace(command_.field);
    } else if (command_.at.empty()) {
      check_point_output(output_);
    } else if (writes_mesh()) {
      check_mesh_output(output_);
    } else {
      check_output(output_, {".vtu", ".msh", ".foam", ".csv", ".npy", ".txt"});
    }
    check_inputs(output_, {command_.mesh.path, command_.points});
  }

  std::vector<Vec3d> list_points() {
    if (command_.at.empty()) return read_query_points(command_.points, command_.columns, is_planar_ ? 2 : 3);
    if (command_.at == "nodes") return get_mesh().nodes;
    require_cells(command_.mesh, get_mesh());
    progress_.show("centroids");
    return compute_cell_centroids(get_mesh());
  }

  void compute_to_curve(SurfaceOptions const& options) {
    io::Mesh const& mesh = std::get<io::Mesh>(input_);
    BuiltCurve const built =
        selection_ ? build_curve(mesh, selection_->segments, options) : build_curve(mesh, options);
    if (plan_) queries_ = plan_->make_planar_grid(built.box);
    build_seconds = built.build_seconds;
    query(built.curve);
  }

  void compute_to_surface(SurfaceOptions const& options) {
    BuiltSurface const built =
        selection_ ? build_surface(selection_->surface, options) : build_surface(input_, options);
    try {
      if (is_signed()) built.surface.require_orientable();
    } catch (Error const& error) {
      impl::throw_error(Errc::not_orientable, command_.mesh.path, ": ", error.what(),
                        "; --unsigned computes unsigned distances");
    }
    if (plan_) queries_ = plan_->make_grid(built.surface.bounds());
    build_seconds = built.build_seconds;
    query(built.surface);
  }

  template <class Shape>
  void query(Shape const& shape) {
    if (reports_nearest_face())
      distances = find_nearest(shape, std::get<std::vector<Vec3d>>(queries_), progress_);
    if (reports_nearest_face() && !is_signed()) return;
    DistanceField const values =
        compute_distances(shape, queries_, is_signed() ? Sign::with_sign : Sign::without_sign, progress_);
    distances.storage = values.storage;
    distances.query_seconds += values.query_seconds;
  }

  /// The entry of `table` for the nearest triangle or segment of each point, or -1 if it is not finite.
  std::vector<int> gather_nearest(std::vector<int> const& table) const {
    std::vector<int> values = distances.nearest;
    for (int& value : values) value = value < 0 ? -1 : table[value];
    return values;
  }

  void write_on_mesh(io::Fields const& fields) {
    io::Mesh& mesh = get_mesh();
    bool const is_at_nodes = command_.at == "nodes";
    // Unlike write_mesh, this writes no boundary faces, which would have no value.
    if (extension_ == ".vtu")
      return is_at_nodes ? io::write_vtu(output_, mesh, fields) : io::write_vtu(output_, mesh, {}, fields);
    auto& mesh_fields = is_at_nodes ? mesh.node_fields : mesh.elements[mesh.dimension()].fields;
    for (io::Field const& field : fields) {
      io::MeshField copy{field.name};
      if (auto const* const integers = std::get_if<std::span<int const>>(&field.values)) {
        copy.values.assign(integers->begin(), integers->end());
        copy.is_integer = true;
      } else {
        auto const reals = std::get<std::span<double const>>(field.values);
        copy.values.assign(reals.begin(), reals.end());
      }
      mesh_fields.push_back(std::move(copy));
    }
    io::write_mesh(output_, mesh);
  }

  DistanceCommand const& command_;
  std::string output_;
  std::string extension_;
  Progress& progress_;
  InsideRule rule_ = InsideRule::none;
  std::optional<FieldPlan> plan_;
  Input input_;
  bool is_planar_ = false;
  std::optional<FaceSelection> selection_;
  Queries queries_;
};

}  // namespace

void DistanceCommand::operator()() const {
  Progress progress;
  DistanceJob job(*this, progress);
  job.compute();
  job.write();
  progress.finish();
  if (timing) print_timing(job.build_seconds, job.distances.query_seconds);
}

}  // namespace geokos::cli
