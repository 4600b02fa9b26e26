#include <geokos/mpi.hpp>

#include "plate.hpp"

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int const status = check_on_plate([](auto const& exec, auto const& vertices, auto const& triangles) {
    geokos::mpi::Surface const plate(exec, MPI_COMM_WORLD, vertices, triangles,
                                     geokos::io::to_view(exec, std::vector{0}));
    return plate.triangle_count() == 1 && plate.bounds().high.x == 4;
  });
  MPI_Finalize();
  return status;
}
