// Reads a triangulated height field from a file in the page cache, at two sizes that show whether time is
// linear.

#include <algorithm>
#include <cmath>
#include <cstdint>

#include <geokos/config/number_text.hpp>
#include <geokos/io/mesh.hpp>
#include <geokos/io/point_list.hpp>

#include "../../unit_tests/support/scratch_file.hpp"
#include "support/harness.hpp"

namespace geokos::perf {
namespace {

io::TriangleMesh make_sheet(int n) {
  io::TriangleMesh mesh;
  for (int k = 0; k < n * n; ++k) {
    int const i = k % n, j = k / n;
    mesh.vertices.push_back({std::sqrt(i + 0.5), std::sqrt(j + 0.5), std::sin(k)});
    if (i + 1 == n || j + 1 == n) continue;
    mesh.triangles.push_back({k, k + 1, k + n});
    mesh.triangles.push_back({k + 1, k + n + 1, k + n});
  }
  return mesh;
}

enum class Encoding { text, binary };

/// The contents of a file whose records are lines of text, or binary.
struct FileBuffer {
  Encoding encoding;
  std::string bytes;

  bool is_binary() const { return encoding == Encoding::binary; }

  template <class... Values>
  void append_record(Values... values) {
    (append(values), ...);
    if (!is_binary()) bytes.back() = '\n';
  }

  template <class T>
  void append(Vec3<T> v) {
    append(v.x);
    append(v.y);
    append(v.z);
  }

  template <Arithmetic T>
  void append(T value) {
    if (is_binary()) {
      bytes.append(reinterpret_cast<char const*>(&value), sizeof value);
    } else {
      bytes += (Real<T> ? impl::to_text(double(value)) : std::to_string(value)) + ' ';
    }
  }
};

void write_obj(io::TriangleMesh const& mesh, FileBuffer& file) {
  for (auto const p : mesh.vertices) {
    file.bytes += "v ";
    file.append_record(p);
  }
  for (auto const t : mesh.triangles) {
    file.bytes += "f ";
    file.append_record(t + 1);
  }
}

void write_stl(io::TriangleMesh const& mesh, FileBuffer& file) {
  auto const append_text = [&](char const* text) { file.bytes += file.is_binary() ? "" : text; };
  file.bytes = "solid" + std::string(74, ' ') + '\n';
  if (file.is_binary()) file.append_record(static_cast<int>(mesh.triangles.size()));
  for (auto const t : mesh.triangles) {
    append_text("facet normal ");
    file.append_record(Vec3f{0, 0, 1});
    append_text(" outer loop\n");
    for (int k = 0; k < 3; ++k) {
      append_text("  vertex ");
      file.append_record(vec3_cast<float>(mesh.vertices[t[k]]));
    }
    if (file.is_binary()) file.append_record(std::uint16_t{});
    append_text(" endloop\nendfacet\n");
  }
  append_text("endsolid\n");
}

void write_ply(io::TriangleMesh const& mesh, FileBuffer& file) {
  file.bytes = std::string("ply\nformat ") + (file.is_binary() ? "binary_little_endian" : "ascii") +
               " 1.0\nelement vertex " + std::to_string(mesh.vertices.size()) +
               "\nproperty double x\nproperty double y\nproperty double z\nelement face " +
               std::to_string(mesh.triangles.size()) +
               "\nproperty list uchar int vertex_indices\nend_header\n";
  for (auto const p : mesh.vertices) file.append_record(p);
  for (auto const t : mesh.triangles) file.append_record(std::uint8_t{3}, t);
}

void write_msh_header(FileBuffer& file, std::string const& version) {
  file.bytes = "$MeshFormat\n" + version + (file.is_binary() ? " 1 8\n" : " 0 8\n");
  if (file.is_binary()) file.append_record(1);
  file.bytes += "\n$EndMeshFormat\n$Nodes\n";
}

void write_msh2(io::TriangleMesh const& mesh, FileBuffer& file) {
  write_msh_header(file, "2.2");
  file.bytes += std::to_string(mesh.vertices.size()) + '\n';
  for (int tag = 0; auto const p : mesh.vertices) file.append_record(++tag, p);
  file.bytes += "\n$EndNodes\n$Elements\n" + std::to_string(mesh.triangles.size()) + '\n';
  for (int tag = 0; auto const t : mesh.triangles) {
    if (file.is_binary()) {
      file.append_record(2, 1, 2, ++tag, 7, 1, t + 1);
    } else {
      file.append_record(++tag, 2, 2, 7, 1, t + 1);
    }
  }
  file.bytes += "\n$EndElements\n";
}

void write_msh4(io::TriangleMesh const& mesh, FileBuffer& file) {
  auto const start_block = [&](int kind, std::uint64_t count) {
    file.append_record(std::uint64_t{1}, count, std::uint64_t{1}, count);
    file.append_record(2, 1, kind, count);
  };
  write_msh_header(file, "4.1");
  start_block(0, mesh.vertices.size());
  for (std::uint64_t tag = 1; tag <= mesh.vertices.size(); ++tag) file.append_record(tag);
  for (auto const p : mesh.vertices) file.append_record(p);
  file.bytes += "\n$EndNodes\n$Elements\n";
  start_block(2, mesh.triangles.size());
  for (std::uint64_t tag = 0; auto const t : mesh.triangles)
    file.append_record(++tag, vec3_cast<std::uint64_t>(t + 1));
  file.bytes += "\n$EndElements\n";
}

void write_csv(io::TriangleMesh const& mesh, FileBuffer& file) {
  for (auto const p : mesh.vertices) file.append_record(p);
  std::replace(file.bytes.begin(), file.bytes.end(), ' ', ',');
}

void add_format(std::string const& name, void (*write)(io::TriangleMesh const&, FileBuffer&),
                Encoding encoding) {
  for (int const side : {500, 1000}) {
    add_benchmark(
        "read/" + name + (encoding == Encoding::binary ? "/binary/" : "/text/") + std::to_string(side),
        [=](benchmark::State& state) {
          auto const mesh = make_sheet(side);
          FileBuffer buffer{encoding, {}};
          write(mesh, buffer);
          test::ScratchFile const file("sheet." + name.substr(0, 3), buffer.bytes);
          time_with_warmup(state, [&] {
            std::size_t const count = name == "csv" ? io::read_points(file.path()).size()
                                      : name.starts_with("msh")
                                          ? io::read_mesh(file.path()).cells().size()
                                          : io::read_surface(file.path()).triangles.size();
            check_result(state, count == (name == "csv" ? mesh.vertices.size() : mesh.triangles.size()),
                         "the element count differs from that written");
          });
          state.SetBytesProcessed(state.iterations() * std::ssize(buffer.bytes));
        });
  }
}

bool const are_readers_registered = [] {
  add_format("obj", write_obj, Encoding::text);
  add_format("csv", write_csv, Encoding::text);
  for (Encoding const encoding : {Encoding::text, Encoding::binary}) {
    add_format("stl", write_stl, encoding);
    add_format("ply", write_ply, encoding);
    add_format("msh2", write_msh2, encoding);
    add_format("msh4", write_msh4, encoding);
  }
  return true;
}();

}  // namespace
}  // namespace geokos::perf
