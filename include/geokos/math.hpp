#pragma once

// Vectors, matrices, transforms, accurate products and exact predicates. Nothing here depends on Views.

#include <geokos/math/accurate.hpp>
#include <geokos/math/angle.hpp>
#include <geokos/math/basis.hpp>
#include <geokos/math/in_sphere.hpp>
#include <geokos/math/orientation.hpp>
#include <geokos/math/streams.hpp>
#include <geokos/math/transform.hpp>
