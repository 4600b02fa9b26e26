#pragma once

#include <optional>
#include <string>
#include <vector>

#include <geokos/surface/surface_options.hpp>

// The CLI's subcommands. They require an initialized Kokkos, and throw `Error` on failure.

namespace geokos::cli {

/// The MESH argument, and the options for reading it.
struct MeshFile {
  std::string path;
  bool linearize = false;
  bool reads_all_fields = false;
  std::vector<std::string> field_names;  ///< the fields that must be read
};

/// The sample points of a distance field, and its output path.
struct FieldOptions {
  int grid = 0;       ///< 0 selects the default
  std::string slice;  ///< such as "z=0.5"
  std::string output;
};

struct DistanceCommand {
  MeshFile mesh;
  std::vector<std::string> groups;
  std::string points;
  std::vector<std::string> columns;
  std::string at;  ///< "cells", "nodes", or empty
  FieldOptions field;
  std::optional<InsideRule> inside;
  bool is_unsigned = false;
  bool timing = false;

  void operator()() const;
};

/// The arguments of a command that finds points in the cells of a mesh.
struct ProbeArguments {
  MeshFile mesh;
  std::string points;
  std::vector<std::string> columns;
  std::string output;
  bool timing = false;
};

struct LocateCommand : ProbeArguments {
  void operator()() const;
};

struct SampleCommand : ProbeArguments {
  void operator()() const;
};

struct CutCommand {
  MeshFile mesh;
  FieldOptions field;
  std::vector<double> box;  ///< the low and the high corner, or empty
  bool timing = false;

  void operator()() const;
};

struct RemapCommand {
  MeshFile source;
  MeshFile target;
  std::string output;
  int order = 1;
  bool skips_limiter = false;
  bool is_extensive = false;
  bool preserves_constants = false;
  std::optional<double> fill_value;
  bool timing = false;

  void operator()() const;
};

struct ConvertCommand {
  MeshFile mesh;
  std::string output;

  void operator()() const;
};

struct InfoCommand {
  MeshFile mesh;
  bool as_json = false;

  void operator()() const;
};

struct DemoCommand {
  FieldOptions field;

  void operator()() const;
};

}  // namespace geokos::cli
