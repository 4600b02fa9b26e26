#include <geokos/core/error.hpp>

#include "vtk_library.hpp"

namespace geokos::io::impl {

Mesh read_with_vtk(std::filesystem::path const& path, VtkFormat /*format*/, ReadOptions const& /*options*/) {
  geokos::impl::throw_error(
      Errc::file_format, path.string(),
      ": reading this format needs the VTK library; build geokos with -D GEOKOS_ENABLE_VTK=ON");
}

}  // namespace geokos::io::impl
