#include <vtk_netcdf.h>

#include <geokos/core/error.hpp>

#include "exodus_node_fields.hpp"

namespace geokos::io::impl {
namespace {

class NetcdfFile {
 public:
  explicit NetcdfFile(std::string const& path) : path_(path) {
    check(nc_open(path.c_str(), NC_NOWRITE, &id));
  }
  NetcdfFile(NetcdfFile const&) = delete;
  NetcdfFile& operator=(NetcdfFile const&) = delete;
  ~NetcdfFile() { nc_close(id); }

  void check(int status) const {
    if (status != NC_NOERR)
      geokos::impl::throw_error(Errc::file_format, path_,
                                ": its node variables cannot be read: ", nc_strerror(status));
  }

  /// Returns -1 if there is none.
  int find_variable(std::string const& name) const {
    int variable = -1;
    return nc_inq_varid(id, name.c_str(), &variable) == NC_NOERR ? variable : -1;
  }

  /// The extents of a variable, which must have two dimensions.
  std::array<std::size_t, 2> get_shape(int variable) const {
    int rank = 0;
    check(nc_inq_varndims(id, variable, &rank));
    check(rank == 2 ? NC_NOERR : NC_EBADDIM);
    int dimensions[2];
    check(nc_inq_vardimid(id, variable, dimensions));
    std::array<std::size_t, 2> shape{};
    for (int k = 0; k < 2; ++k) check(nc_inq_dimlen(id, dimensions[k], &shape[k]));
    return shape;
  }

  int id = -1;

 private:
  std::string const& path_;
};

}  // namespace

std::vector<MeshField> read_undeclared_node_fields(std::string const& path) {
  NetcdfFile const file(path);
  int const names = file.find_variable("name_nod_var");
  if (names < 0 || file.find_variable("vals_nod_var") >= 0 || file.find_variable("coordx") >= 0) return {};

  auto const [field_count, name_length] = file.get_shape(names);
  std::vector<MeshField> fields;
  for (std::size_t i = 0; i < field_count; ++i) {
    std::string name(name_length, '\0');
    file.check(nc_get_vara_text(file.id, names, std::array<std::size_t, 2>{i, 0}.data(),
                                std::array<std::size_t, 2>{1, name_length}.data(), name.data()));
    int const variable = file.find_variable("vals_nod_var" + std::to_string(i + 1));
    file.check(variable < 0 ? NC_ENOTVAR : NC_NOERR);
    auto const [step_count, node_count] = file.get_shape(variable);
    MeshField& field =
        fields.emplace_back(MeshField{name.substr(0, name.find('\0')), 1, std::vector<double>(node_count)});
    file.check(nc_get_vara_double(file.id, variable, std::array<std::size_t, 2>{step_count - 1, 0}.data(),
                                  std::array<std::size_t, 2>{1, node_count}.data(), field.values.data()));
  }
  return fields;
}

}  // namespace geokos::io::impl
