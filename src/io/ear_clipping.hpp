#pragma once

#include <span>

#include <geokos/math/vec2.hpp>
#include <geokos/math/vec3.hpp>

namespace geokos::io::impl {

/// Writes the n - 2 triangles of a counterclockwise polygon. Vertex `corners[i]` is at `points[i]`.
void clip_ears(std::span<int const> corners, std::span<Vec2d const> points, std::span<Vec3<int>> triangles);

}  // namespace geokos::io::impl
