#pragma once

// `geokos::Surface` and its queries. Each function returns a status code. An array of points has x, y and z
// consecutively for each point.

// NOLINTBEGIN(modernize-*,readability-identifier-naming): this is C.
#include <geokos/c/runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
  int64_t id;
} geokos_surface;

/// Copies the triangles, builds their BVH, and blocks until done. `base`, 0 or 1, is the index base of
/// vertices here, and of triangles in results.
int geokos_surface_create(int space, int64_t vertex_count, double const* vertices, int64_t triangle_count,
                          int const* triangles, int base, geokos_options const* options,
                          geokos_surface* surface);

/// The values of `geokos::InsideRule`.
enum {
  GEOKOS_INSIDE_SOLID = 0,           ///< what the surface encloses, less its cavities
  GEOKOS_INSIDE_WINDING_NUMBER = 1,  ///< where the magnitude of the generalized winding number exceeds 1/2
  GEOKOS_INSIDE_SIDE = 2,            ///< behind the nearest triangle, as seen along its normal
  GEOKOS_INSIDE_NONE = 3,            ///< signed queries give `GEOKOS_INVALID_ARGUMENT`; the fastest build
};

/// The same as `geokos_surface_create`, with `inside_rule` instead of `GEOKOS_INSIDE_SOLID`.
int geokos_surface_create_with_rule(int space, int64_t vertex_count, double const* vertices,
                                    int64_t triangle_count, int const* triangles, int base, int inside_rule,
                                    geokos_options const* options, geokos_surface* surface);

int geokos_surface_destroy(geokos_surface surface);

typedef struct {
  double low[3], high[3];
  int64_t bytes;
  int triangle_count;
  bool is_closed, is_orientable;  ///< false under `GEOKOS_INSIDE_NONE`, which computes neither
} geokos_surface_info;

int geokos_surface_describe(geokos_surface surface, geokos_surface_info* info);

int geokos_distance(geokos_surface surface, int64_t count, double const* points,
                    geokos_options const* options, double* distances);

/// Negative inside.
int geokos_signed_distance(geokos_surface surface, int64_t count, double const* points,
                           geokos_options const* options, double* distances);

/// At origin + (i, j, k) * spacing, with i varying fastest in `distances`. The first three arrays are on the
/// host.
int geokos_signed_distance_on_grid(geokos_surface surface, double const origin[3], double const spacing[3],
                                   int const counts[3], geokos_options const* options, double* distances);

/// Inside or on the surface.
int geokos_contains(geokos_surface surface, int64_t count, double const* points,
                    geokos_options const* options, bool* inside);

int geokos_winding_number(geokos_surface surface, int64_t count, double const* points,
                          geokos_options const* options, double* winding);

/// The output arrays of a closest-point query. Null ones are skipped.
typedef struct {
  double* points;
  double* distances;
  int* triangles;       ///< base - 1 where none is found
  double* barycentric;  ///< three for each query
  int* features;        ///< bit k is set if corner k spans the vertex, edge or face that contains the point
} geokos_closest;

int geokos_closest_point(geokos_surface surface, int64_t count, double const* points,
                         geokos_options const* options, geokos_closest const* closest);

/// The same with signed distances, and with outward unit normals unless `normals` is null.
int geokos_signed_closest_point(geokos_surface surface, int64_t count, double const* points,
                                geokos_options const* options, geokos_closest const* closest,
                                double* normals);

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*,readability-identifier-naming)
