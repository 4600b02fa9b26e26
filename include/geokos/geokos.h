#pragma once

// The C interface to meshes and their batch queries. <geokos/c/primitives.h> has the primitives.

#include <geokos/c/cell_mesh.h>
#include <geokos/c/runtime.h>
#include <geokos/c/surface.h>
