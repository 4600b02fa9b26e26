#pragma once

// `PointCloud`, with its neighbor searches.

#include <geokos/cloud/neighbors.hpp>
