#pragma once

// Queries on meshes that are partitioned over the ranks of an MPI communicator. Link geokos::mpi.

#include <geokos/geokos.hpp>
#include <geokos/mpi/interpolation_plan.hpp>
#include <geokos/mpi/surface_queries.hpp>
#include <geokos/precompiled.hpp>
