#pragma once

// Mesh and field files. Link with geokos::io.

#include <geokos/io/boundary_groups.hpp>
#include <geokos/io/field.hpp>
#include <geokos/io/fields.hpp>
#include <geokos/io/mesh.hpp>
#include <geokos/io/point_list.hpp>
#include <geokos/io/to_cell_mesh.hpp>
#include <geokos/io/to_surface.hpp>
#include <geokos/io/to_view.hpp>
#include <geokos/io/triangle_mesh.hpp>
