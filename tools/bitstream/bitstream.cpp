#include "bitstream/bitstream.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "bitstream/documents.hpp"
#include "bitstream/synthesis.hpp"
#include "compiler/rtl/requests.hpp"
#include "core/back_ends.hpp"

namespace tandem::bitstream {
namespace {

namespace fs = std::filesystem;

// An estimate this many times too large is refused without waiting for Yosys.
constexpr unsigned estimate_slack = 2;

constexpr unsigned most_resizes = 2;

constexpr auto copy_over = fs::copy_options::recursive | fs::copy_options::overwrite_existing;

class ScratchFolder {
 public:
  ScratchFolder() {
    std::string name = fs::temp_directory_path() / "tandem-cc.XXXXXX";
    if (!mkdtemp(name.data()))
      throw fs::filesystem_error("cannot create", name, {errno, std::generic_category()});
    path_ = name;
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

void write_file(const fs::path& path, const std::string& text) {
  if (!(std::ofstream(path, std::ios::binary) << text << std::flush)) {
    throw fs::filesystem_error("cannot write", path, {errno, std::generic_category()});
  }
}

void make_logic(Kernel& kernel, const Job& job, const CellCounts& share) {
  const CellCounts device = job.sizing == Sizing::unlimited ? CellCounts() : room;
  kernel.pipeline = generate(*kernel.program,
                             rtl::PipelineRequest{kernel.info, kernel.module_name, share, device, job.lanes});
}

void add_kernel(Design& design, const Job& job, const Module& program, const KernelInfo& info, size_t count) {
  Kernel kernel{&program, info, module_name_for(design, info.name)};
  make_logic(kernel, job, share_of_room({}, kernel, count));
  for (const Kernel& other : design.kernels) {
    if (other.info.name != info.name) continue;
    throw Refusal(kernel.pipeline.source_line + ": error: kernel '" + info.name + "' is already defined at " +
                  other.pipeline.source_line);
  }
  design.kernels.push_back(std::move(kernel));
}

// How many will become logic.
size_t count_kernels(const Job& job) {
  std::vector<std::string> names;
  for (const Module& program : job.programs) {
    for (const KernelInfo& info : program.kernels) names.push_back(info.name);
  }
  for (const std::string& name : job.kernels) {
    if (std::ranges::count(names, name) != 0) continue;
    throw std::runtime_error(
        fmt::format("there is no kernel '{}'; choose from: {}", name, fmt::join(names, ", ")));
  }
  return job.kernels.empty() ? names.size() : job.kernels.size();
}

// The engines divide what the design leaves free, or give up what it has too much.
void resize_engines(Design& design, const Job& job) {
  const Design before = design;
  for (Kernel& kernel : design.kernels) {
    if (kernel.is_engine()) make_logic(kernel, job, share_of_room(before, kernel, before.engine_count()));
    kernel.synthesised.reset();
  }
  design.synthesised.reset();
}

Design gather_kernels(const Job& job) {
  const size_t count = count_kernels(job);
  Design design;
  std::string refusals;
  for (const Module& program : job.programs) {
    for (const KernelInfo& info : program.kernels) {
      try {
        if (is_chosen(job, info)) add_kernel(design, job, program, info, count);
      } catch (const std::runtime_error& refusal) {
        refusals += (refusals.empty() ? "" : "\n") + std::string(refusal.what());
      }
    }
  }
  if (!refusals.empty()) throw Refusal(refusals);
  if (design.kernels.empty()) throw std::runtime_error("the source has no kernel");
  // Each engine was given an equal share of the room, before anything was known of the other kernels.
  if (count > 1 && job.lanes == 0) resize_engines(design, job);
  for (unsigned round = 0; round < most_resizes && !fits(design) && job.lanes == 0; ++round)
    resize_engines(design, job);
  return design;
}

const std::string& verilog_of(const Kernel& kernel) { return kernel.pipeline.verilog; }

void write_design(const Design& design, const fs::path& folder) {
  const std::string manifest = manifest_xml(design);
  write_file(folder / "manifest.xml", manifest);
  write_file(folder / "rtl/tandem_manifest.v", manifest_verilog(manifest));
  write_file(folder / "rtl/tandem_top.v", top_verilog(design, manifest.size()));
  for (const Kernel& kernel : design.kernels) {
    write_file(folder / "rtl" / (kernel.module_name + ".v"), kernel.pipeline.verilog);
  }
}

// Those of an earlier design, known by their first line. The user's own files stay.
void remove_generated_kernels(const fs::path& rtl) {
  for (const fs::path& path : std::vector<fs::path>(fs::directory_iterator(rtl), {})) {
    if (!path.filename().string().starts_with("kernel_") || path.extension() != ".v") continue;
    std::string first_line;
    std::getline(std::ifstream(path), first_line);
    if (first_line.ends_with("generated by tandem-cc.")) fs::remove(path);
  }
}

}  // namespace

bool is_chosen(const Job& job, const KernelInfo& kernel) {
  return job.kernels.empty() || std::ranges::count(job.kernels, kernel.name) != 0;
}

std::string write_folder(const Job& job) {
  Design design = gather_kernels(job);
  choose_lanes(design);
  if (job.sizing == Sizing::synthesis) require_fit(design, estimate_slack);

  const ScratchFolder scratch;
  fs::copy(job.shell, scratch.path(), copy_over);
  write_design(design, scratch.path());
  if (job.sizing == Sizing::synthesis) synthesise(design, scratch.path());
  for (unsigned round = 0; round < most_resizes && design.synthesised && !fits(design); ++round) {
    Design smaller = design;
    resize_engines(smaller, job);
    if (std::ranges::equal(design.kernels, smaller.kernels, {}, verilog_of, verilog_of)) break;
    design = smaller;
    write_design(design, scratch.path());
    synthesise(design, scratch.path());
  }
  if (job.sizing != Sizing::unlimited) require_fit(design);
  std::string report = report_text(design);
  write_file(scratch.path() / "report.txt", report);

  fs::create_directories(job.folder / "rtl");
  remove_generated_kernels(job.folder / "rtl");
  fs::copy(scratch.path(), job.folder, copy_over);
  return report;
}

}  // namespace tandem::bitstream
