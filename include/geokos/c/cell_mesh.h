#pragma once

// `geokos::CellMesh` and its queries. Each function returns a status code. An array of points or of reference
// coordinates holds three consecutive values per point, even for a planar mesh.

// NOLINTBEGIN(modernize-*,readability-identifier-naming): this is C.
#include <geokos/c/runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
  int64_t id;
} geokos_cell_mesh;

/// Copies cells of `corners` nodes each, builds their BVH, and blocks until done. `base`, 0 or 1, is the
/// index base of nodes here, and of cells and faces in queries. base - 1 means no cell or face.
int geokos_cell_mesh_create(int space, int64_t node_count, double const* nodes, int64_t cell_count,
                            int corners, int const* cells, int base, geokos_options const* options,
                            geokos_cell_mesh* mesh);

/// The same for cells of several kinds. `offsets` has cell_count + 1 entries, which ascend from 0 or `base`.
int geokos_cell_mesh_create_mixed(int space, int64_t node_count, double const* nodes, int64_t cell_count,
                                  int const* offsets, int64_t index_count, int const* indices, int base,
                                  geokos_options const* options, geokos_cell_mesh* mesh);

/// Updates the node coordinates, and blocks until done. No query of the mesh may run concurrently.
int geokos_cell_mesh_update(geokos_cell_mesh mesh, int64_t node_count, double const* nodes,
                            geokos_options const* options);

int geokos_cell_mesh_destroy(geokos_cell_mesh mesh);

/// `coordinates` may be null.
int geokos_locate(geokos_cell_mesh mesh, int64_t count, double const* points, geokos_options const* options,
                  int* cell_ids, double* coordinates);

/// A point outside the mesh gets the nearest point of the mesh, and a nonzero distance.
int geokos_locate_nearest(geokos_cell_mesh mesh, int64_t count, double const* points,
                          geokos_options const* options, int* cell_ids, double* coordinates,
                          double* distances);

/// A field has `components` consecutive values per node or point.
int geokos_interpolate(geokos_cell_mesh mesh, int64_t count, int const* cell_ids, double const* coordinates,
                       int components, int64_t node_count, double const* nodal, geokos_options const* options,
                       double* values);

/// `left_out`, an optional host pointer, receives the number of points without a cell.
int geokos_deposit(geokos_cell_mesh mesh, int64_t count, int const* cell_ids, double const* coordinates,
                   int components, double const* values, geokos_options const* options, int64_t node_count,
                   double* nodal, int64_t* left_out);

/// The output arrays of a trace. Null ones are skipped.
typedef struct {
  double* points;
  double* coordinates;
  double* fractions;  ///< of the segment traveled
  int* faces;         ///< of the last cell, where the boundary stopped the trace
  double* normals;
} geokos_trace_ends;

/// Traces each segment to its end or to the boundary. On input, `cell_ids` has the cell of each start point,
/// a nearby cell or none. On output, it has the last cell.
int geokos_trace(geokos_cell_mesh mesh, int64_t count, double const* starts, double const* ends,
                 geokos_options const* options, int* cell_ids, geokos_trace_ends const* traced);

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*,readability-identifier-naming)
