#include "devices/cpu/loaded_object.hpp"

#include <link.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <optional>
#include <stdexcept>

#include "devices/cpu/relocation.hpp"
#include "devices/cpu/work.hpp"

namespace tandem::cpu {
namespace {

#if defined(__x86_64__)
constexpr const Processor& processor = x86_64_processor;
#elif defined(__aarch64__)
constexpr const Processor& processor = aarch64_processor;
#else
constexpr const Processor& processor = arm_processor;
#endif

using Section = ElfW(Shdr);
using Symbol = ElfW(Sym);
constexpr bool is_64_bit = sizeof(void*) == 8;
constexpr unsigned relocation_type_bits = is_64_bit ? 32 : 8;
// Code reaches its data with 32-bit displacements.
constexpr uint64_t max_image_bytes = uint64_t{2000} << 20;
constexpr uint64_t max_alignment = uint64_t{1} << 24;
// Before and after the image, for a load beside a table whose value the kernel does not use.
constexpr size_t margin_bytes = 128;

void check(bool condition, const char* reason) {
  if (!condition) throw std::runtime_error(reason);
}

std::string_view slice(std::string_view bytes, uint64_t offset, uint64_t size) {
  check(offset <= bytes.size() && size <= bytes.size() - offset, "the object is cut short");
  return bytes.substr(offset, size);
}

template <class T>
T item(std::string_view table, uint64_t index) {
  T value;
  const std::string_view bytes = slice(table, index * sizeof(T), sizeof(T));
  std::memcpy(&value, bytes.data(), bytes.size());
  return value;
}

uint64_t address_of(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

class ElfFile {
 public:
  explicit ElfFile(std::string_view bytes) : bytes_(bytes) {
    const auto header = item<ElfW(Ehdr)>(bytes, 0);
    check(std::memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && header.e_type == ET_REL,
          "the code is not a relocatable ELF object");
    check(header.e_ident[EI_CLASS] == (is_64_bit ? ELFCLASS64 : ELFCLASS32) &&
              header.e_ident[EI_DATA] == ELFDATA2LSB && header.e_machine == processor.elf_machine,
          "the object is for another kind of processor");
    const std::string_view table = slice(bytes, header.e_shoff, header.e_shnum * sizeof(Section));
    for (size_t index = 0; index < header.e_shnum; ++index) sections_.push_back(item<Section>(table, index));
    section_names_ = contents(section(header.e_shstrndx));
    for (const Section& each : sections_) {
      if (each.sh_type != SHT_SYMTAB) continue;
      symbols_ = contents(each);
      symbol_names_ = contents(section(each.sh_link));
    }
  }

  const std::vector<Section>& sections() const { return sections_; }
  const Section& section(size_t index) const {
    check(index < sections_.size(), "the object names a section that it lacks");
    return sections_[index];
  }
  std::string_view contents(const Section& section) const {
    return slice(bytes_, section.sh_offset, section.sh_size);
  }

  // Nothing unwinds through a kernel, so unwinding tables stay behind.
  bool is_loaded(const Section& section) const {
    return (section.sh_flags & SHF_ALLOC) &&
           (section.sh_type == SHT_PROGBITS || section.sh_type == SHT_NOBITS) &&
           text_at(section_names_, section.sh_name) != ".eh_frame";
  }

  size_t symbol_count() const { return symbols_.size() / sizeof(Symbol); }
  Symbol symbol(size_t index) const { return item<Symbol>(symbols_, index); }
  std::string_view name(const Symbol& symbol) const { return text_at(symbol_names_, symbol.st_name); }

 private:
  static std::string_view text_at(std::string_view table, size_t offset) {
    const size_t end = table.find('\0', offset);
    check(end != std::string_view::npos, "a name in the object has no end");
    return table.substr(offset, end - offset);
  }

  std::string_view bytes_;
  std::vector<Section> sections_;
  std::string_view section_names_;
  std::string_view symbols_;
  std::string_view symbol_names_;
};

// Offsets in the image. Code, constants and a stub and a slot for each symbol share the sealed pages.
// Variables follow them.
struct Layout {
  std::vector<std::optional<size_t>> sections;
  size_t detours = 0;
  size_t stubs = 0;
  size_t slots = 0;
  size_t sealed_bytes = 0;
  size_t bytes = margin_bytes;
  size_t alignment = 1;

  Layout(const ElfFile& file, size_t page) : sections(file.sections().size()) {
    place_sections(file, 0);
    detours = reserve(uint64_t{detour_bytes} * ((bytes >> page_bits) + 1), detour_bytes);
    stubs = reserve(uint64_t{stub_bytes} * file.symbol_count(), stub_bytes);
    slots = reserve(uint64_t{sizeof(void*)} * file.symbol_count(), sizeof(void*));
    sealed_bytes = reserve(0, page);
    place_sections(file, SHF_WRITE);
    reserve(margin_bytes, 1);
  }

  size_t reserve(uint64_t size, uint64_t align) {
    check(align <= max_alignment && (align & (align - 1)) == 0, "a section has an impossible alignment");
    const uint64_t offset = round_up(bytes, align);
    check(size <= max_image_bytes && offset + size <= max_image_bytes,
          "code and data take more than 2000 MiB");
    alignment = std::max<size_t>(alignment, align);
    bytes = offset + size;
    return offset;
  }

  void place_sections(const ElfFile& file, uint64_t write_flag) {
    for (size_t index = 0; index < sections.size(); ++index) {
      const Section& section = file.section(index);
      if (!file.is_loaded(section) || (section.sh_flags & SHF_WRITE) != write_flag) continue;
      sections[index] = reserve(section.sh_size, std::max<uint64_t>(section.sh_addralign, 1));
    }
  }
};

struct Linker {
  const ElfFile& file;
  const Layout& layout;
  std::byte* image;
  const LoadedObject::Resolver& resolve;

  std::span<std::byte> section(size_t index) const {
    check(index < layout.sections.size() && layout.sections[index], "a symbol is in no loaded section");
    return {image + *layout.sections[index], file.section(index).sh_size};
  }

  std::byte* definition(const Symbol& symbol) const {
    const std::span<std::byte> bytes = section(symbol.st_shndx);
    check(symbol.st_value <= bytes.size(), "a symbol lies outside its section");
    return bytes.data() + symbol.st_value;
  }

  void bind(Relocation& relocation, size_t index) const {
    const Symbol symbol = file.symbol(index);
    const bool imported = symbol.st_shndx == SHN_UNDEF;
    const void* address = imported ? resolve(file.name(symbol)) : definition(symbol);
    if (!address)
      throw std::runtime_error("the code needs " + std::string(file.name(symbol)) + ", which is unknown");
    std::byte* stub = image + layout.stubs + index * stub_bytes;
    std::byte* slot = image + layout.slots + index * sizeof address;
    if (imported) processor.write_stub({stub, stub_bytes}, address_of(address));
    std::memcpy(slot, &address, sizeof address);
    relocation.symbol = address_of(address);
    relocation.callee = address_of(imported ? stub : address);
    relocation.slot = address_of(slot);
  }

  void relocate(const Section& table) const {
    if (!file.is_loaded(file.section(table.sh_info))) return;
    const std::span<std::byte> target = section(table.sh_info);
    const std::string_view entries = file.contents(table);
    const size_t entry_bytes = table.sh_type == SHT_RELA ? sizeof(ElfW(Rela)) : sizeof(ElfW(Rel));
    for (size_t offset = 0; offset < entries.size(); offset += entry_bytes) {
      ElfW(Rela) entry{};
      const std::string_view bytes = slice(entries, offset, entry_bytes);
      std::memcpy(&entry, bytes.data(), bytes.size());
      check(entry.r_offset <= target.size(), "a relocation lies outside its section");
      const size_t symbol = entry.r_info >> relocation_type_bits;
      Relocation relocation{.type = static_cast<uint32_t>(entry.r_info - (symbol << relocation_type_bits)),
                            .place = target.subspan(entry.r_offset),
                            .address = address_of(target.data() + entry.r_offset),
                            .addend = entry.r_addend};
      if (const size_t at = relocation.place.data() - image; at < layout.detours)
        relocation.detour = {image + layout.detours + (at >> page_bits) * detour_bytes, detour_bytes};
      if (symbol != STN_UNDEF) bind(relocation, symbol);
      processor.relocate(relocation);
    }
  }

  void link() const {
    for (size_t index = 0; index < layout.sections.size(); ++index) {
      if (!layout.sections[index] || file.section(index).sh_type == SHT_NOBITS) continue;
      const std::string_view bytes = file.contents(file.section(index));
      std::memcpy(section(index).data(), bytes.data(), bytes.size());
    }
    for (const Section& each : file.sections()) {
      if (each.sh_type == SHT_RELA || each.sh_type == SHT_REL) relocate(each);
    }
  }
};

// A process under PR_SET_MDWE or systemd's MemoryDenyWriteExecute may not make its memory executable, but may
// map a file so.
bool seal(std::byte* image, size_t bytes) {
  constexpr int access = PROT_READ | PROT_EXEC;
  if (mprotect(image, bytes, access) == 0) return true;
  constexpr unsigned close_on_exec = 1;  // the board's C library has no memfd_create
  const int file = syscall(SYS_memfd_create, "tandem-kernel", close_on_exec);
  if (file < 0) return false;
  const bool mapped = write(file, image, bytes) == static_cast<ssize_t>(bytes) &&
                      mmap(image, bytes, access, MAP_PRIVATE | MAP_FIXED, file, 0) != MAP_FAILED;
  close(file);
  return mapped;
}

}  // namespace

void LoadedObject::Unmap::operator()(std::byte* memory) const { munmap(memory, bytes); }

LoadedObject::LoadedObject(std::string_view object, const Resolver& resolve) : memory_(nullptr, Unmap{0}) {
  const ElfFile file(object);
  const size_t page = sysconf(_SC_PAGESIZE);
  const Layout layout(file, page);

  const size_t bytes = layout.bytes + layout.alignment - page;
  void* mapping = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  check(mapping != MAP_FAILED, "there is no memory for the program's code and variables");
  memory_ = {static_cast<std::byte*>(mapping), Unmap{bytes}};
  std::byte* image = memory_.get() + (round_up(address_of(mapping), layout.alignment) - address_of(mapping));

  const Linker linker{file, layout, image, resolve};
  linker.link();
  for (const auto& offset : layout.sections) sections_.push_back(offset ? image + *offset : nullptr);
  for (size_t index = 0; index < file.symbol_count(); ++index) {
    const Symbol symbol = file.symbol(index);
    if (ELF32_ST_BIND(symbol.st_info) == STB_LOCAL || symbol.st_shndx == SHN_UNDEF) continue;
    exports_.emplace_back(file.name(symbol), linker.definition(symbol));
  }

  auto* code = reinterpret_cast<char*>(image);
  __builtin___clear_cache(code, code + layout.sealed_bytes);
  check(seal(image, layout.sealed_bytes), "the system does not let this process run generated code");
}

void* LoadedObject::symbol(std::string_view name) const {
  for (const auto& [exported, address] : exports_) {
    if (exported == name) return address;
  }
  return nullptr;
}

}  // namespace tandem::cpu
