#include <map>

#include <geokos/math/norm.hpp>

#include "file.hpp"
#include "group_sets.hpp"
#include "text_reader.hpp"
#include "text_writer.hpp"
#include "writers.hpp"

// Each writes the elements of dimension 2 as text, so that no coordinate is rounded.

namespace geokos::io::impl {
namespace {

void write_surface_text(std::filesystem::path const& path, Mesh const& mesh,
                        std::function<void(TextWriter&)> const& write) {
  if (mesh.elements[2].size() == 0)
    throw_error(Errc::invalid_argument, path.string(),
                ": this format stores only faces, and the mesh lists none");
  write_file(path, [&](std::ostream& stream) {
    TextWriter text(stream);
    write(text);
  });
}

/// The names of the groups of faces, each as one word.
class FaceGroupNames {
 public:
  explicit FaceGroupNames(Mesh const& mesh) {
    auto const is_separator = [](unsigned char c) { return c <= ' ' || c == '#' || c == '\\'; };
    for (PhysicalGroup const& group : mesh.groups) {
      if (group.dimension != 2 || group.name.empty()) continue;
      std::string& name = names_[group.tag] = group.name;
      std::ranges::replace_if(name, is_separator, '_');
    }
  }

  std::string get_name(int tag) const {
    auto const found = names_.find(tag);
    return found == names_.end() ? "group_" + std::to_string(tag) : found->second;
  }

 private:
  std::map<int, std::string> names_;
};

void write_stl_facet(TextWriter& text, std::vector<Vec3d> const& vertices, Vec3<int> triangle) {
  Vec3d const origin = vertices[triangle.x];
  Vec3d const normal = cross(vertices[triangle.y] - origin, vertices[triangle.z] - origin);
  double const length = norm(normal);
  text.write_line("facet normal", length > 0 && is_finite(normal) ? normal / length : Vec3d{});
  text.write_line("outer loop");
  for (int k = 0; k < 3; ++k) text.write_line("vertex", vertices[triangle[k]]);
  text.write_line("endloop\nendfacet");
}

}  // namespace

void write_obj(std::filesystem::path const& path, Mesh const& mesh) {
  write_surface_text(path, mesh, [&](TextWriter& text) {
    for (Vec3d const& node : mesh.nodes) text.write_line("v", node);
    FaceGroupNames const names(mesh);
    GroupSets const groups = find_group_sets(mesh, 2);
    int current_set = 0;
    for (std::size_t face = 0; face < mesh.elements[2].size(); ++face) {
      if (groups.set_indices[face] != current_set) {
        current_set = groups.set_indices[face];
        text.append("g");
        for (int const tag : groups.tag_sets[current_set]) text.append(names.get_name(tag));
        text.write_line();
      }
      text.append("f");
      for (int const node : mesh.elements[2][face]) text.append(node + 1);
      text.write_line();
    }
  });
}

void write_ply(std::filesystem::path const& path, Mesh const& mesh) {
  write_surface_text(path, mesh, [&](TextWriter& text) {
    ElementList const& faces = mesh.elements[2];
    bool has_large_face = false;
    for (std::size_t face = 0; face < faces.size(); ++face) has_large_face |= faces[face].size() > UINT8_MAX;
    text.write_line("ply\nformat ascii 1.0\nelement vertex", mesh.nodes.size());
    text.write_line("property double x\nproperty double y\nproperty double z\nelement face", faces.size());
    text.write_line("property list", has_large_face ? "int" : "uchar", "int vertex_indices\nend_header");
    for (Vec3d const& node : mesh.nodes) text.write_line(node);
    for (std::size_t face = 0; face < faces.size(); ++face) {
      text.append(faces[face].size());
      for (int const node : faces[face]) text.append(node);
      text.write_line();
    }
  });
}

void write_stl(std::filesystem::path const& path, Mesh const& mesh) {
  write_surface_text(path, mesh, [&](TextWriter& text) {
    FaceGroupNames const names(mesh);
    GroupSets const groups = find_group_sets(mesh, 2);
    TaggedTriangleMesh const surface = triangulate_groups(mesh);
    std::map<int, std::vector<Vec3<int>>> solids;
    for (std::size_t i = 0; i < surface.triangles.size(); ++i) {
      std::vector<int> const& tags = groups.tag_sets[groups.set_indices[surface.faces[i]]];
      solids[tags.empty() ? 0 : tags[0]].push_back(surface.triangles[i]);
    }
    for (auto const& [tag, triangles] : solids) {
      std::string const name = tag == 0 ? "" : ' ' + names.get_name(tag);
      text.write_line("solid" + name);
      for (Vec3<int> const& triangle : triangles) write_stl_facet(text, surface.vertices, triangle);
      text.write_line("endsolid" + name);
    }
  });
}

}  // namespace geokos::io::impl
