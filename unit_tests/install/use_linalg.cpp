#include <geokos/linalg.hpp>

#include "plate.hpp"

int main() {
  return check_on_plate([](auto const& exec, auto const& vertices, auto const& triangles) {
    auto const laplacian = geokos::linalg::cotangent_laplacian(exec, vertices, triangles);
    return std::abs(geokos::io::to_vector(exec, laplacian.values)[0] + 1) < 1e-15;
  });
}
