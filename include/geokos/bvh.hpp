#pragma once

// A bounding volume hierarchy (BVH) over the caller's own boxes.

#include <geokos/bvh/box_searches.hpp>
