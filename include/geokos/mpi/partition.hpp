#pragma once

#include <mpi.h>

#include <geokos/core/spaces.hpp>

// The arguments that describe how a mesh is partitioned.

namespace geokos::mpi {

/// How arrays in GPU memory are passed to MPI.
enum class Transport {
  automatic,  ///< `direct` if MPI reports that it is GPU-aware, and otherwise `staged`
  staged,     ///< through host buffers
  direct,     ///< as device pointers
};

/// The ranks that share a mesh. It converts from an `MPI_Comm`, which the mesh duplicates.
struct Ranks {
  MPI_Comm communicator;
  Transport transport;

  Ranks(MPI_Comm comm, Transport mode = Transport::automatic) : communicator(comm), transport(mode) {}
};

/// A View with the caller's global index of each element, in any integer type.
template <class View>
concept GlobalIndices = ArrayOfRank<View, 1> && std::integral<typename View::non_const_value_type>;

}  // namespace geokos::mpi
