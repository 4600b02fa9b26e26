#include <functional>
#include <iostream>
#include <map>
#include <ranges>

#include <CLI/CLI.hpp>
#include <Kokkos_Core.hpp>

#include <geokos/config/version.hpp>
#include <geokos/core/error.hpp>

#include "../io/text_reader.hpp"
#include "commands.hpp"
#include "kokkos_flags.hpp"

namespace {

using namespace geokos::cli;
namespace io = geokos::io;

void add_mesh_path(CLI::App& app, std::string& path, std::string const& name) {
  app.add_option(name, path, "An OpenFOAM case, or a Gmsh, VTK, Exodus II, CGNS, STL, OBJ or PLY file")
      ->required()
      ->check([](std::string const& text) { return text.empty() ? "it must not be empty" : ""; });
}

void add_mesh(CLI::App& app, MeshFile& mesh, std::string const& name = "MESH") {
  add_mesh_path(app, mesh.path, name);
  app.add_flag("--linearize", mesh.linearize, "Keep the corner nodes of higher-order elements");
}

/// An option that may be repeated, with one name each time.
CLI::Option* add_names(CLI::App& app, std::string const& option, std::vector<std::string>& names,
                       std::string const& help) {
  return app.add_option(option, names, help + "; may be repeated")
      ->type_name("NAME")
      ->allow_extra_args(false);
}

/// All fields are read, unless --field or --no-fields is given.
void add_field_selection(CLI::App& app, MeshFile& mesh) {
  auto* const field = add_names(app, "--field", mesh.field_names, "Read only this field");
  mesh.reads_all_fields = true;
  field->each([&mesh](std::string const&) { mesh.reads_all_fields = false; });
  app.add_flag_callback(
         "--no-fields", [&mesh] { mesh.reads_all_fields = false; }, "Read no fields")
      ->excludes(field);
}

CLI::Option* add_points(CLI::App& app, std::string& points) {
  return app.add_option("--points", points, "A text table with one point per row, or a .npy or .ply file")
      ->type_name("FILE")
      ->check([](std::string const& text) { return text.empty() ? "it must not be empty" : ""; });
}

/// Pass the result to `read_query_points`.
void add_columns(CLI::App& app, std::vector<std::string>& columns, CLI::Option* points) {
  auto const split_list = [&columns](std::string const& list) {
    for (auto const& part : std::views::split(list, ','))
      columns.emplace_back(io::impl::trim(std::string(part.begin(), part.end())));
  };
  app.add_option_function<std::string>("--columns", split_list,
                                       "The coordinate columns of --points: names, or indices such as 2,3,4")
      ->type_name("X,Y[,Z]")
      ->needs(points);
}

/// CLI11 would read 010 as an octal number.
int parse_grid_size(std::string const& text, int min_size) {
  constexpr int max_size = 1 << 20;
  int size = 0;
  if (io::impl::from_text(text, size) && size >= min_size && size <= max_size) return size;
  throw CLI::ValidationError("--grid is " + io::impl::quote_text(text) + "; expected an integer from " +
                             std::to_string(min_size) + " to " + std::to_string(max_size));
}

void add_grid(CLI::App& app, FieldOptions& field, int min_size, std::string const& help) {
  app.add_option_function<std::string>(
         "--grid",
         [&field, min_size](std::string const& text) { field.grid = parse_grid_size(text, min_size); }, help)
      ->type_name("N");
}

void add_slice(CLI::App& app, FieldOptions& field, std::string const& help) {
  app.add_option("--slice", field.slice, help)
      ->type_name("AXIS=POSITION")
      ->check([](std::string const& text) { return text.empty() ? "it must not be empty" : ""; });
}

void add_grid_and_slice(CLI::App& app, FieldOptions& field) {
  add_grid(app, field, 2, "N x N x N points around the surface, x varying fastest");
  add_slice(app, field, "One plane, such as z=0.5, of 1024 or --grid points across");
}

void add_output(CLI::App& app, std::string& output, std::string const& formats) {
  app.add_option("-o,--output", output, "Write to this file: " + formats)->type_name("FILE");
}

void add_timing(CLI::App& app, bool& timing) {
  app.add_flag("--timing", timing, "Print build_seconds and query_seconds on standard error");
}

void add_inside_rule(CLI::App& app, std::optional<geokos::InsideRule>& rule) {
  using geokos::InsideRule;
  std::map<std::string, InsideRule> const rules{{"solid", InsideRule::solid},
                                                {"winding_number", InsideRule::winding_number},
                                                {"winding-number", InsideRule::winding_number},
                                                {"side", InsideRule::side},
                                                {"none", InsideRule::none}};
  app.add_option_function<std::string>(
         "--inside", [rules, &rule](std::string const& name) { rule = rules.at(name); },
         "What decides the sign: solid, winding_number, side or none. The default is solid, but none with "
         "--group or --at")
      ->type_name("RULE")
      ->check(CLI::IsMember(rules).description(""));
}

CLI::App* add_distance(CLI::App& app, DistanceCommand& command) {
  auto* const distance = app.add_subcommand("distance", "Signed distance to a surface, negative inside");
  add_mesh(*distance, command.mesh);
  add_names(*distance, "--group", command.groups, "Measure only to this patch or group of faces");
  auto* const group = distance->add_option_group("Query points");
  auto* const points = add_points(*group, command.points);
  add_grid_and_slice(*group, command.field);
  points->excludes("--grid", "--slice");
  group->add_option("--at", command.at, "The cell centroids or the nodes of MESH")
      ->type_name("cells|nodes")
      ->check(CLI::IsMember({"cells", "nodes"}).description(""))
      ->excludes("--points", "--grid", "--slice");
  group->require_option(1, 0);
  add_columns(*distance, command.columns, points);
  add_inside_rule(*distance, command.inside);
  distance->add_flag("--unsigned", command.is_unsigned, "Compute unsigned distances");
  add_timing(*distance, command.timing);
  add_output(*distance, command.field.output,
             ".txt or .npy; .csv or .vtu for points; .vtu, .msh or .foam for --at; .vti for a grid; .png for "
             "a slice");
  distance->footer(R"(Prints one distance per line. The surface of a volume mesh is its boundary.
  geokos distance part.stl --points probes.csv
  geokos distance case --group wall --group wing --at cells -o out.vtu
  geokos distance part.stl --grid 256 -o part.vti
  geokos distance part.stl --slice z=0.5 -o cut.png)");
  return distance;
}

void add_probe_arguments(CLI::App& app, ProbeArguments& arguments) {
  add_mesh(app, arguments.mesh);
  add_columns(app, arguments.columns, add_points(app, arguments.points)->required());
  add_timing(app, arguments.timing);
  add_output(app, arguments.output, ".txt, .csv, .npy or .vtu");
}

CLI::App* add_locate(CLI::App& app, LocateCommand& command) {
  auto* const locate = app.add_subcommand("locate", "The cell of a mesh that contains each point");
  add_probe_arguments(*locate, command);
  locate->footer(R"(Prints one zero-based index into the file's cells per line, or -1 outside.
  geokos locate duct.msh --points particles.csv)");
  return locate;
}

CLI::App* add_sample(CLI::App& app, SampleCommand& command) {
  auto* const sample = app.add_subcommand("sample", "The values of a mesh's fields at points");
  add_probe_arguments(*sample, command);
  add_names(*sample, "--field", command.mesh.field_names, "The field to sample")->required();
  sample->footer(
      R"(Prints one row per point, or nan outside. A node field is interpolated; a cell field is constant in each cell.
  geokos sample cavity --field p --field U --points probes.csv -o values.csv)");
  return sample;
}

/// CLI11 would round each number twice.
double parse_number(std::string const& option, std::string const& word) {
  double number = 0;
  if (io::impl::from_text(word, number)) return number;
  throw CLI::ValidationError(option + " has " + io::impl::quote_text(word) + "; expected a number");
}

std::vector<double> parse_box(std::vector<std::string> const& words) {
  std::vector<double> coordinates(words.size());
  for (std::size_t i = 0; i < words.size(); ++i) coordinates[i] = parse_number("--box", words[i]);
  return coordinates;
}

CLI::App* add_cut(CLI::App& app, CutCommand& command) {
  auto* const cut = app.add_subcommand("cut", "The solid fractions and apertures of the cells of a grid");
  add_mesh(*cut, command.mesh);
  add_grid(*cut, command.field, 1, "N x N x N cells, x varying fastest; the default is 128");
  cut->add_option_function<std::vector<std::string>>(
         "--box", [&command](auto const& words) { command.box = parse_box(words); },
         "The corners of the grid; the default is a margin around MESH")
      ->type_name("X0 Y0 Z0 X1 Y1 Z1")
      ->expected(6)
      ->allow_extra_args(false);
  add_slice(*cut, command.field, "Only the layer of cells at a plane, such as z=0.5");
  add_timing(*cut, command.timing);
  add_output(*cut, command.field.output,
             ".txt or .npy for the fractions; .vti for all fields; .png for a slice");
  cut->footer(R"(Prints one solid fraction per line. The solid of a volume mesh is its cells.
  geokos cut part.stl --grid 64 --box -1 -1 -1 1 1 1 -o part.vti
  geokos cut part.stl --grid 64 --slice z=0.5 -o layer.png)");
  return cut;
}

CLI::App* add_remap(CLI::App& app, RemapCommand& command) {
  auto* const remap = app.add_subcommand("remap", "A cell field on another mesh, with the same integral");
  add_mesh(*remap, command.source, "SOURCE");
  add_mesh_path(*remap, command.target.path, "TARGET");
  add_names(*remap, "--field", command.source.field_names, "The cell field of SOURCE")->required();
  remap->add_option("--order", command.order, "1 for constant values in a source cell, or 2 for linear ones")
      ->type_name("1|2")
      ->check(CLI::IsMember({1, 2}).description(""));
  remap->add_flag("--no-limiter", command.skips_limiter, "Let --order 2 exceed the source's bounds");
  remap->add_flag("--extensive", command.is_extensive, "The values are totals per cell, not densities");
  remap->add_flag("--preserve-constants", command.preserves_constants,
                  "Give a partly covered cell the mean over that part, which changes the integral");
  remap
      ->add_option_function<std::string>(
          "--fill",
          [&command](std::string const& word) { command.fill_value = parse_number("--fill", word); },
          "The value of a cell that SOURCE does not cover; the default is nan")
      ->type_name("VALUE");
  add_timing(*remap, command.timing);
  add_output(*remap, command.output,
             ".txt, .csv or .npy for the values; .vtu, .msh or .foam for TARGET with them");
  remap->footer(R"(Prints one row per target cell, and the integrals before and after on standard error.
  geokos remap coarse.vtu fine.msh --field density --order 2 -o fine.vtu)");
  return remap;
}

CLI::App* add_convert(CLI::App& app, ConvertCommand& command) {
  auto* const convert = app.add_subcommand("convert", "A mesh in another format, with its groups and fields");
  add_mesh(*convert, command.mesh, "IN");
  convert->add_option("OUT", command.output, "A .vtu, .msh, .obj, .ply or .stl file, or CASE/NAME.foam")
      ->required();
  add_field_selection(*convert, command.mesh);
  convert->footer(
      R"(The extension of OUT selects the format. For .foam, the directory of OUT becomes an OpenFOAM case.
  geokos convert cavity cavity.vtu
  geokos convert duct.msh duct/case.foam)");
  return convert;
}

CLI::App* add_info(CLI::App& app, InfoCommand& command) {
  auto* const info = app.add_subcommand("info", "The measures, defects, groups and fields of a mesh");
  add_mesh(*info, command.mesh);
  add_field_selection(*info, command.mesh);
  info->add_flag("--json", command.as_json, "Print one JSON object");
  info->footer(R"(Lists the names that --group and --field take.
  geokos info duct.msh --json)");
  return info;
}

CLI::App* add_demo(CLI::App& app, DemoCommand& command) {
  auto* const demo = app.add_subcommand("demo", "The signed distance field of a sample part, with timings");
  add_grid_and_slice(*demo, command.field);
  add_output(*demo, command.field.output, ".txt, .npy or .vti; .png for a slice");
  return demo;
}

int run(int argc, char** argv) {
  CLI::App app("Exact geometry on CPUs and GPUs.", "geokos");
  app.set_version_flag("--version", "geokos " + std::to_string(GEOKOS_VERSION_MAJOR) + '.' +
                                        std::to_string(GEOKOS_VERSION_MINOR) + '.' +
                                        std::to_string(GEOKOS_VERSION_PATCH));
  app.footer(
      R"(Each subcommand has its own --help.
Kokkos flags, such as --kokkos-num-threads=4, may appear anywhere; --kokkos-help lists them.)");
  app.require_subcommand(0, 1);
  DistanceCommand distance;
  LocateCommand locate;
  SampleCommand sample;
  CutCommand cut;
  RemapCommand remap;
  ConvertCommand convert;
  InfoCommand info;
  DemoCommand demo;
  std::function<void()> command;
  add_distance(app, distance)->callback([&] { command = distance; });
  add_locate(app, locate)->callback([&] { command = locate; });
  add_sample(app, sample)->callback([&] { command = sample; });
  add_cut(app, cut)->callback([&] { command = cut; });
  add_remap(app, remap)->callback([&] { command = remap; });
  add_convert(app, convert)->callback([&] { command = convert; });
  add_info(app, info)->callback([&] { command = info; });
  add_demo(app, demo)->callback([&] { command = demo; });

  std::vector<char*> cli_args{argv[0]};
  std::vector<char*> kokkos_args{argv[0]};
  for (int i = 1; i < argc; ++i)
    (std::string_view(argv[i]).starts_with("--kokkos-") ? kokkos_args : cli_args).push_back(argv[i]);
  check_kokkos_flags(std::span(kokkos_args).subspan(1));
  try {
    app.parse(static_cast<int>(cli_args.size()), cli_args.data());
    auto const is_info_flag = [](std::string_view flag) {
      return flag == "--kokkos-help" || flag == "--kokkos-print-configuration";
    };
    if (!command && std::ranges::none_of(kokkos_args, is_info_flag)) throw CLI::RequiredError("A subcommand");
  } catch (CLI::Success const& request) {
    return app.exit(request);
  } catch (CLI::ParseError const& error) {
    std::cerr << "geokos: " << error.what() << " (see --help)\n";
    return 2;
  }

  // Standard error is reserved for errors and timings.
  std::string quiet = "--kokkos-disable-warnings";
  kokkos_args.push_back(quiet.data());
  int count = static_cast<int>(kokkos_args.size());
  kokkos_args.push_back(nullptr);
  Kokkos::ScopeGuard const kokkos(count, kokkos_args.data());
  if (command) command();
  if (!std::cout.flush()) throw geokos::Error(geokos::Errc::file_access, "standard output cannot be written");
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run(argc, argv);
  } catch (std::bad_alloc const&) {
    std::cerr << "geokos: there is not enough memory\n";
    return 1;
  } catch (std::exception const& error) {
    std::string_view const message = error.what();
    std::cerr << "geokos: " << message.substr(0, message.find('\n')) << '\n';
    return 1;
  }
}
