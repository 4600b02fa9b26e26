#include <mutex>

#include <vtkCGNSReader.h>
#include <vtkCellData.h>
#include <vtkCellType.h>
#include <vtkDataArraySelection.h>
#include <vtkDataSet.h>
#include <vtkDataSetReader.h>
#include <vtkExodusIIReader.h>
#include <vtkGenericCell.h>
#include <vtkIdList.h>
#include <vtkInformation.h>
#include <vtkLogger.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkOutputWindow.h>
#include <vtkPointData.h>
#include <vtkPointSet.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkUnsignedCharArray.h>
#include <vtkXMLPPolyDataReader.h>
#include <vtkXMLPUnstructuredGridReader.h>
#include <vtkXMLPolyDataReader.h>
#include <vtkXMLUnstructuredGridReader.h>

#include "exodus_node_fields.hpp"
#include "file.hpp"
#include "mesh_assembler.hpp"
#include "text_reader.hpp"
#include "vtk_library.hpp"
#include "vtk_part.hpp"

// This is the only source that includes headers of VTK.

namespace geokos::io::impl {
namespace {

/// Records the first error and the first warning. VTK's readers report failures only through this window.
class VtkMessageLog : public vtkOutputWindow {
 public:
  static VtkMessageLog* New() {  // NOLINT(readability-identifier-naming): vtkNew calls this name
    auto* const log = new VtkMessageLog;
    log->InitializeObjectBase();
    return log;
  }

  void DisplayText(char const* text) override {
    auto const type = GetCurrentMessageType();
    if (type == MESSAGE_TYPE_TEXT || type == MESSAGE_TYPE_DEBUG) return;
    std::string& message = type == MESSAGE_TYPE_ERROR ? error : warning;
    if (!message.empty()) return;
    // The text is "ERROR: In FILE, line N\nCLASS (ADDRESS): MESSAGE", where the class is optional.
    std::string_view line(text);
    line.remove_prefix(line.find('\n') + 1);
    line = line.substr(0, line.find('\n'));
    if (auto const end = line.find("): "); end != std::string_view::npos) line.remove_prefix(end + 3);
    message = line.empty() ? "no cause is given" : trim(line);
  }

  std::string error;
  std::string warning;
};

class VtkImporter {
 public:
  VtkImporter(std::string name, ReadOptions const& options)
      : name_(std::move(name)), options_(options), assembler_(name_) {
    vtkOutputWindow::SetInstance(log_);
    vtkLogger::SetStderrVerbosity(vtkLogger::VERBOSITY_OFF);
  }

  ~VtkImporter() {
    vtkLogger::SetStderrVerbosity(previous_verbosity_);
    vtkOutputWindow::SetInstance(previous_window_);
  }

  Mesh read(VtkFormat format) && {
    switch (format) {
      case VtkFormat::vtu: read_pieces<vtkXMLUnstructuredGridReader>(); break;
      case VtkFormat::pvtu: read_pieces<vtkXMLPUnstructuredGridReader>(); break;
      case VtkFormat::vtp: read_pieces<vtkXMLPolyDataReader>(); break;
      case VtkFormat::pvtp: read_pieces<vtkXMLPPolyDataReader>(); break;
      case VtkFormat::legacy: read_legacy(); break;
      case VtkFormat::exodus: read_exodus(); break;
      case VtkFormat::cgns: read_cgns(); break;
    }
    return std::move(assembler_).finish();
  }

 private:
  /// VTK's own readers report truncated data as a warning.
  void check_messages(bool rejects_warnings) const {
    std::string const& message = log_->error.empty() && rejects_warnings ? log_->warning : log_->error;
    if (!message.empty()) throw_error(Errc::file_format, name_, ": VTK cannot read it: ", message);
  }

  template <class Reader>
  void read_pieces() {
    vtkNew<Reader> reader;
    reader->SetFileName(name_.c_str());
    reader->UpdateInformation();
    check_messages(true);
    auto const piece_count = static_cast<int>(reader->GetNumberOfPieces());
    for (int piece = 0; piece < piece_count; ++piece) {
      reader->UpdatePiece(piece, piece_count, 0);
      check_messages(true);
      assembler_.add_part(convert(*reader->GetOutputAsDataSet(), true));
    }
  }

  void read_legacy() {
    vtkNew<vtkDataSetReader> reader;
    reader->SetFileName(name_.c_str());
    reader->ReadAllScalarsOn();
    reader->ReadAllColorScalarsOn();
    reader->ReadAllVectorsOn();
    reader->ReadAllNormalsOn();
    reader->ReadAllTensorsOn();
    reader->ReadAllTCoordsOn();
    reader->ReadAllFieldsOn();
    reader->Update();
    check_messages(true);
    if (reader->GetOutput() == nullptr)
      throw_error(Errc::file_format, name_, ": VTK finds no data set in it");
    assembler_.add_part(convert(*reader->GetOutput(), true));
  }

  void read_exodus() {
    using Reader = vtkExodusIIReader;
    vtkNew<Reader> reader;
    reader->SetFileName(name_.c_str());
    reader->UpdateInformation();
    check_messages(false);
    // Each block then has all nodes, in file order and undeformed.
    reader->SetSqueezePoints(false);
    reader->SetApplyDisplacements(0);
    exodus_node_fields_ = read_undeclared_node_fields(name_);
    for (int const type : {Reader::NODAL, Reader::ELEM_BLOCK, Reader::SIDE_SET, Reader::NODE_SET}) {
      if (type == Reader::NODAL && !exodus_node_fields_.empty()) continue;
      for (int i = 0; i < reader->GetNumberOfObjectArrays(type); ++i)
        reader->SetObjectArrayStatus(type, i, 1);
    }
    for (int const type : {Reader::SIDE_SET, Reader::NODE_SET}) {
      for (int i = 0; i < reader->GetNumberOfObjects(type); ++i) reader->SetObjectStatus(type, i, 1);
    }
    update_to_last_time(*reader);
    add_blocks(reader->GetOutput(), "", VtkFormat::exodus);
  }

  void read_cgns() {
    vtkNew<vtkCGNSReader> reader;
    reader->SetFileName(name_.c_str());
    reader->SetDoublePrecisionMesh(1);
    reader->SetLoadBndPatch(true);
    reader->UpdateInformation();
    check_messages(false);
    reader->EnableAllBases();
    reader->EnableAllFamilies();
    // VTK would skip a patch whose family the file does not declare, such as any BCWall without a family.
    reader->GetFamilySelection()->SetUnknownArraySetting(1);
    reader->EnableAllPointArrays();
    reader->EnableAllCellArrays();
    update_to_last_time(*reader);
    add_blocks(reader->GetOutput(), "", VtkFormat::cgns);
  }

  void update_to_last_time(vtkAlgorithm& reader) const {
    vtkInformation* const information = reader.GetOutputInformation(0);
    auto* const key = vtkStreamingDemandDrivenPipeline::TIME_STEPS();
    if (int const step_count = information->Length(key); step_count > 0) {
      reader.UpdateTimeStep(information->Get(key, step_count - 1));
    } else {
      reader.Update();
    }
    check_messages(false);
  }

  /// Each data set of the tree `object` becomes a group.
  void add_blocks(vtkDataObject* object, std::string const& block_name, VtkFormat format) {
    if (auto* const blocks = vtkMultiBlockDataSet::SafeDownCast(object)) {
      for (unsigned i = 0; i < blocks->GetNumberOfBlocks(); ++i) {
        char const* const name = blocks->GetMetaData(i)->Get(vtkCompositeDataSet::NAME());
        // The cells of a CGNS zone are its child "Internal".
        bool const is_zone =
            name == nullptr || (format == VtkFormat::cgns && std::string_view(name) == "Internal");
        add_blocks(blocks->GetBlock(i), is_zone ? block_name : name, format);
      }
    } else if (auto* const data = vtkDataSet::SafeDownCast(object);
               data != nullptr && data->GetNumberOfCells() > 0) {
      // The patches of an unstructured CGNS zone share its points.
      auto* const point_set = vtkPointSet::SafeDownCast(data);
      vtkPoints* const points = point_set != nullptr ? point_set->GetPoints() : nullptr;
      bool const shares_nodes =
          format == VtkFormat::exodus ? assembler_.has_nodes() : points != nullptr && points == last_points_;
      last_points_ = points;
      MeshPart part = convert(*data, !shares_nodes);
      part.group_name = block_name;
      if (format == VtkFormat::exodus) apply_exodus_id(part);
      assembler_.add_part(std::move(part));
    }
  }

  MeshPart convert(vtkDataSet& data, bool includes_nodes) const {
    VtkPartBuilder builder(name_, options_, data.GetNumberOfPoints(), data.GetNumberOfCells());
    add_cells(data, builder);
    Mesh& mesh = builder.part.mesh;
    for (int dimension = 0; dimension < 4; ++dimension) {
      auto const& sources = builder.source_cells[dimension];
      if (sources.empty()) continue;
      mesh.elements[dimension].fields =
          copy_fields(*data.GetCellData(), data.GetNumberOfCells(), sources.size(),
                      [&](std::size_t i) { return sources[i]; });
    }
    if (includes_nodes) {
      mesh.nodes.resize(data.GetNumberOfPoints());
      for (std::size_t i = 0; i < mesh.nodes.size(); ++i) {
        double point[3];
        data.GetPoint(static_cast<vtkIdType>(i), point);
        mesh.nodes[i] = {point[0], point[1], point[2]};
      }
      mesh.node_fields = copy_fields(*data.GetPointData(), data.GetNumberOfPoints(), mesh.nodes.size(),
                                     [](std::size_t i) { return static_cast<vtkIdType>(i); });
      for (MeshField const& field : exodus_node_fields_) {
        require_tuple_count(field.name, std::ssize(field.values), data.GetNumberOfPoints());
        mesh.node_fields.push_back(field);
      }
    }
    for (int i = 0; i < data.GetFieldData()->GetNumberOfArrays(); ++i) {
      if (char const* const name = data.GetFieldData()->GetArrayName(i))
        builder.part.constant_names.emplace_back(name);
    }
    return std::move(builder.part);
  }

  static void add_cells(vtkDataSet& data, VtkPartBuilder& builder) {
    constexpr int ghost_mask = vtkDataSetAttributes::DUPLICATECELL | vtkDataSetAttributes::HIDDENCELL;
    vtkUnsignedCharArray* const ghosts = data.GetCellGhostArray();
    vtkNew<vtkIdList> ids;
    vtkNew<vtkGenericCell> cell;
    auto const copy_ids = [&](vtkIdList* list) {
      builder.set_nodes(list->GetPointer(0), list->GetNumberOfIds());
    };
    for (vtkIdType i = 0, count = data.GetNumberOfCells(); i < count; ++i) {
      int const type = data.GetCellType(i);
      if (type == VTK_EMPTY_CELL || (ghosts != nullptr && (ghosts->GetValue(i) & ghost_mask) != 0)) {
        builder.part.has_unused_nodes = true;
        continue;
      }
      builder.cell_index = i;
      data.GetCellPoints(i, ids);
      copy_ids(ids);
      if (builder.add_cell(type)) continue;
      data.GetCell(i, cell);
      for (int face = 0; face < cell->GetNumberOfFaces(); ++face) {
        copy_ids(cell->GetFace(face)->GetPointIds());
        builder.add_polyhedron_face();
      }
    }
  }

  void require_tuple_count(std::string const& field_name, vtkIdType count, vtkIdType expected) const {
    if (count != expected)
      throw_error(Errc::file_format, name_, ": the field ", quote_text(field_name), " has ", count,
                  " tuples; expected ", expected);
  }

  /// Tuple i of each result is tuple `get_source(i)` of a numeric array, which must have `tuple_count`
  /// tuples.
  std::vector<MeshField> copy_fields(vtkFieldData& arrays, vtkIdType tuple_count, std::size_t count,
                                     auto get_source) const {
    std::vector<MeshField> fields;
    for (int index = 0; index < arrays.GetNumberOfArrays(); ++index) {
      vtkDataArray* const array = arrays.GetArray(index);
      if (array == nullptr) continue;
      std::string const name =
          array->GetName() != nullptr ? array->GetName() : "array_" + std::to_string(index);
      if (name == vtkDataSetAttributes::GhostArrayName()) continue;
      require_tuple_count(name, array->GetNumberOfTuples(), tuple_count);
      bool const is_integer = array->GetDataType() != VTK_FLOAT && array->GetDataType() != VTK_DOUBLE;
      MeshField& field = fields.emplace_back(MeshField{name, array->GetNumberOfComponents(), {}, is_integer});
      field.values.resize(count * field.component_count);
      for (std::size_t i = 0; i < count; ++i)
        array->GetTuple(get_source(i), &field.values[i * field.component_count]);
    }
    return fields;
  }

  std::string name_;
  ReadOptions const& options_;
  MeshAssembler assembler_;
  std::vector<MeshField> exodus_node_fields_;
  vtkPoints* last_points_ = nullptr;
  vtkNew<VtkMessageLog> log_;
  vtkSmartPointer<vtkOutputWindow> previous_window_ = vtkOutputWindow::GetInstance();
  vtkLogger::Verbosity previous_verbosity_ = vtkLogger::GetCurrentVerbosityCutoff();
};

}  // namespace

Mesh read_with_vtk(std::filesystem::path const& path, VtkFormat format, ReadOptions const& options) try {
  check_readable(path);
  // VTK's output window is global, and HDF5 and netCDF are not thread-safe.
  static std::mutex mutex;
  std::scoped_lock const lock(mutex);
  return VtkImporter(path.string(), options).read(format);
} catch (std::bad_alloc const&) {
  throw_error(Errc::out_of_memory, path.string(), ": there is not enough memory to read it");
}

}  // namespace geokos::io::impl
