#pragma once

// Intersection volumes: the cut cells of a solid, and the conservative remap between two meshes.

#include <geokos/clipping/compute_overlaps.hpp>
#include <geokos/clipping/cut_cells.hpp>
#include <geokos/clipping/remap_field.hpp>
