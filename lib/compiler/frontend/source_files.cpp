#include "compiler/frontend/source_files.hpp"

#include <llvm/ADT/StringSet.h>
#include <llvm/Support/MemoryBuffer.h>

#include "binary/digest.hpp"
#include "binary/files.hpp"
#include "compiler/frontend/clang_header.hpp"
#include "compiler/frontend/limits.hpp"

namespace tandem::compiler {
namespace {

namespace vfs = llvm::vfs;

// Clang 22 cannot generate code for its own null events, reservations and queues.
constexpr const char* prelude = R"(#pragma clang system_header
#include "opencl-c-base.h"
#ifdef __cplusplus
extern "C" {
#endif
#ifdef __opencl_c_pipes
reserve_id_t __tandem_null_reserve_id(void);
#undef CLK_NULL_RESERVE_ID
#define CLK_NULL_RESERVE_ID __tandem_null_reserve_id()
#endif
#ifdef __opencl_c_device_enqueue
clk_event_t __tandem_null_event(void);
queue_t __tandem_null_queue(void);
#undef CLK_NULL_EVENT
#define CLK_NULL_EVENT __tandem_null_event()
#undef CLK_NULL_QUEUE
#define CLK_NULL_QUEUE __tandem_null_queue()
#endif
#ifdef __cplusplus
}
#endif
)";

// Clang must compile the very bytes whose digest was recorded.
class FileSnapshot final : public vfs::File {
 public:
  FileSnapshot(const vfs::Status& status, std::string text)
      : status_(vfs::Status::copyWithNewSize(status, text.size())), text_(std::move(text)) {}

  llvm::ErrorOr<vfs::Status> status() override { return status_; }
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine& name, int64_t, bool,
                                                               bool) override {
    return llvm::MemoryBuffer::getMemBufferCopy(text_, name);
  }
  std::error_code close() override { return {}; }

 private:
  vfs::Status status_;
  std::string text_;
};

class RecordedDisk final : public vfs::ProxyFileSystem {
 public:
  explicit RecordedDisk(std::vector<Dependency>& dependencies)
      : ProxyFileSystem(vfs::getRealFileSystem()), dependencies_(dependencies) {}

  llvm::ErrorOr<vfs::Status> status(const llvm::Twine& name) override {
    const std::string path = name.str();
    if (is_in_memory(path)) return std::errc::no_such_file_or_directory;
    const std::string state = path_state(path);
    record(path, state);
    if (state.empty()) return std::errc::no_such_file_or_directory;
    return ProxyFileSystem::status(path);
  }

  bool exists(const llvm::Twine& name) override { return static_cast<bool>(status(name)); }

  // Only regular files: a device or a pipe might never end.
  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine& name) override {
    const std::string path = name.str();
    if (is_in_memory(path)) return std::errc::no_such_file_or_directory;
    const llvm::ErrorOr<vfs::Status> found = ProxyFileSystem::status(path);
    if (!found || !found->isRegularFile()) {
      record(path, found && found->isDirectory() ? folder_state : "");
      return std::errc::no_such_file_or_directory;
    }
    if (found->getSize() > max_source_bytes) return std::errc::file_too_large;
    std::optional<std::string> text = read_all(open_for_reading(path));
    record(path, text ? digest(*text) : "");
    if (!text) return std::errc::permission_denied;
    return std::make_unique<FileSnapshot>(*found, std::move(*text));
  }

  // The process's folder may have been deleted.
  llvm::ErrorOr<std::string> getCurrentWorkingDirectory() const override {
    const llvm::ErrorOr<std::string> folder = ProxyFileSystem::getCurrentWorkingDirectory();
    return folder ? *folder : std::string(program_folder);
  }

 private:
  static bool is_in_memory(std::string_view path) {
    return path.starts_with(program_folder) || path.starts_with(system_folder);
  }

  void record(const std::string& path, const std::string& state) {
    if (recorded_.insert(state + ":" + path).second) dependencies_.push_back({path, state});
  }

  std::vector<Dependency>& dependencies_;
  llvm::StringSet<> recorded_;
};

}  // namespace

std::string source_path(const SourceFile& source) {
  return std::string(source.name.starts_with('<') ? program_folder : "") + source.name;
}

llvm::IntrusiveRefCntPtr<vfs::FileSystem> source_files(const CompileJob& job,
                                                       std::vector<Dependency>& dependencies) {
  auto files = llvm::makeIntrusiveRefCnt<vfs::OverlayFileSystem>(
      llvm::makeIntrusiveRefCnt<RecordedDisk>(dependencies));
  auto memory = llvm::makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  files->pushOverlay(memory);
  // The first of two files with one name stays.
  const auto add = [&](std::string_view folder, std::string_view name, llvm::StringRef text) {
    if (text.size() > max_source_bytes) throw std::runtime_error("the source is larger than 64 MiB");
    memory->addFile(llvm::Twine(folder) + name, 0, llvm::MemoryBuffer::getMemBuffer(text, name));
  };
  add(system_folder, prelude_name, prelude);
  add(system_folder, "opencl-c-base.h", tandem_clang_header);
  add("", source_path(job.source), job.source.text);
  for (const SourceFile& header : job.headers) {
    add(header.name.starts_with('/') ? "" : program_folder, header.name, header.text);
  }
  return files;
}

}  // namespace tandem::compiler
