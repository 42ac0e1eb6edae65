#include "devices/xillybus/manifest.hpp"

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <cstring>
#include <set>

#include "core/gunzip.hpp"
#include "core/settings.hpp"
#include "devices/xillybus/xml.hpp"
#include "manifest_schema.h"

namespace tandem::xillybus {
namespace {

constexpr size_t largest_file = size_t{1} << 20;
constexpr uint32_t most_frames = 128;
constexpr size_t most_streams = 16;
constexpr size_t most_scalar_bytes = 4096;
constexpr size_t most_result_bytes = 1024;

std::vector<std::string> words_of(const Element& element, const char* attribute) {
  return split(element.text(attribute), ' ');
}

bool is_true(const Element& element, const char* attribute) {
  return element.text(attribute).find_first_of("t1") != std::string::npos;
}

void add_argument(LogicKernel& kernel, const Element& element) {
  const std::string kind = element.text("kind");
  ArgumentInfo argument{
      .name = element.text("name"), .type_name = element.text("type"), .is_const = is_true(element, "const")};
  if (kind == "value") {
    argument.size = element.number("bytes");
    element.require(argument.size > 0, "a value needs the attribute bytes");
  } else if (kind == "local") {
    element.require(kernel.is_engine(), "only an engine has local memory");
    argument.kind = ArgumentKind::local_pointer;
  } else {
    argument.kind = kind == "global" ? ArgumentKind::global_pointer : ArgumentKind::constant_pointer;
  }
  kernel.info.arguments.push_back(std::move(argument));
  std::vector<size_t>& others = kernel.may_overlap.emplace_back();
  for (const std::string& word : words_of(element, "may-overlap")) others.push_back(std::stoul(word));
}

enum class Use { value, read, write };

size_t argument_of(const LogicKernel& kernel, const Element& element, Use use,
                   const char* attribute = "argument") {
  const size_t index = element.number(attribute);
  const std::string name = "argument " + std::to_string(index);
  element.require(index < kernel.info.arguments.size(), "the kernel has no " + name);
  const ArgumentKind kind = kernel.info.arguments[index].kind;
  element.require((kind == ArgumentKind::value) == (use == Use::value),
                  name + (use == Use::value ? " is not a value" : " is not a pointer"));
  element.require(use != Use::write || kind == ArgumentKind::global_pointer, name + " cannot be written");
  return index;
}

std::optional<Shift> shift_of(const LogicKernel& kernel, const Element& element) {
  const bool shifts = !element.text("shift-argument").empty();
  element.require(shifts != element.text("shift-scale").empty(),
                  "shift-argument and shift-scale go together");
  if (!shifts) return std::nullopt;
  const size_t argument = argument_of(kernel, element, Use::value, "shift-argument");
  element.require(kernel.info.arguments[argument].size >= sizeof(uint32_t),
                  "a shift needs four bytes or more");
  return Shift{argument, static_cast<int32_t>(element.number("shift-scale"))};
}

void add_stream(LogicKernel& kernel, const Element& element, Use use) {
  const uint32_t stride = element.number("stride");
  const uint32_t span = element.number("span", stride);
  std::vector<StreamLayout>& streams = use == Use::read ? kernel.inputs : kernel.outputs;
  element.require(span >= stride, "the span is less than the stride");
  element.require(streams.size() < most_streams, "a kernel has at most 16 streams each way");
  streams.push_back({.argument = argument_of(kernel, element, use),
                     .offset = element.number("offset"),
                     .stride = stride,
                     .span = span,
                     .from_launch = element.text("origin") == "launch",
                     .shift = shift_of(kernel, element)});
}

void add_field(LogicKernel& kernel, const Element& element) {
  const bool is_result = element.name() == "result";
  Field field{.at = static_cast<size_t>(element.number("at"))};
  if (element.name() == "scalar") {
    field.argument = argument_of(kernel, element, Use::value);
    field.bytes = kernel.info.arguments[field.argument].size;
  } else if (element.name() == "range") {
    const std::string value = element.text("value");
    field.kind = value == "global-offset" ? Field::Kind::global_offset
                 : value == "global-size" ? Field::Kind::global_size
                 : value == "local-size"  ? Field::Kind::local_size
                                          : Field::Kind::groups;
    field.bytes = sizeof(uint64_t);
  } else {
    field.kind = Field::Kind::buffer;
    field.argument = argument_of(kernel, element, is_result ? Use::write : Use::read);
    field.offset = element.number("offset");
    field.shift = shift_of(kernel, element);
    field.bytes = element.number("bytes");
  }
  const size_t limit = is_result ? most_result_bytes : most_scalar_bytes;
  element.require(field.at + field.bytes <= limit, "this ends past byte " + std::to_string(limit));
  (is_result ? kernel.results : kernel.scalars).push_back(field);
}

LogicKernel shell_kernel(const Element& element, uint32_t number) {
  LogicKernel kernel{.info = {.name = element.text("name")}, .hash = element.text("hash"), .number = number};
  kernel.id_limit = std::min<uint64_t>(kernel.id_limit, element.number("id-limit", kernel.id_limit));
  if (const uint32_t size = element.number("group-size")) kernel.info.required_group_size = {size, 1, 1};
  const std::vector<Element> children = element.children();
  for (const Element& child : children) {
    if (child.name() == "argument") add_argument(kernel, child);
  }
  for (const Element& child : children) {
    if (child.name() == "input" || child.name() == "output") {
      add_stream(kernel, child, child.name() == "input" ? Use::read : Use::write);
    } else if (child.name() != "argument") {
      add_field(kernel, child);
    }
  }
  return kernel;
}

void add_binding(LogicKernel& kernel, const Element& element) {
  const size_t index = element.number("argument");
  element.require(index == kernel.engine.arguments.size() && index < kernel.info.arguments.size(),
                  "bindings follow the order of the arguments");
  const EngineArgument binding{static_cast<uint32_t>(element.number("at")),
                               static_cast<uint32_t>(element.number("frames")),
                               static_cast<uint32_t>(element.number("pages")), is_true(element, "written")};
  element.require(binding.at >= sizeof(EngineLaunch) && binding.frames <= most_frames,
                  "the position or the frames are out of range");
  if (binding.frames != 0 || binding.is_written)
    argument_of(kernel, element, binding.is_written ? Use::write : Use::read);
  kernel.engine.arguments.push_back(binding);
}

LogicKernel engine_kernel(const Element& element, uint32_t number) {
  const auto count = [&](const char* attribute) { return static_cast<uint32_t>(element.number(attribute)); };
  const std::string groups = element.text("groups");
  LogicKernel kernel{.info = {.name = element.text("name"), .local_bytes = count("local-bytes")},
                     .hash = element.text("hash"),
                     .number = number};
  kernel.engine = {count("lanes"), count("seats"), count("slots"),
                   groups == "none"  ? EngineGroups::none
                   : groups == "ids" ? EngineGroups::ids
                                     : EngineGroups::cooperation};
  kernel.id_limit = std::min<int64_t>(element.number("id-limit", INT32_MAX), INT32_MAX);
  kernel.engine.local_argument_bytes = element.number("local-argument-bytes", logic_local_bytes);
  const std::vector<std::string> sizes = words_of(element, "group-size");
  element.require(sizes.empty() || sizes.size() == 3, "group-size has three numbers");
  for (size_t i = 0; i < sizes.size(); ++i) kernel.info.required_group_size[i] = std::stoul(sizes[i]);
  for (const Element& child : element.children())
    (child.name() == "argument" ? add_argument : add_binding)(kernel, child);
  element.require(kernel.engine.arguments.size() == kernel.info.arguments.size(),
                  "each argument needs a binding");
  return kernel;
}

Bytes hex_bytes(const Element& element, const char* attribute) {
  Bytes bytes;
  for (const std::string& digits : words_of(element, attribute)) {
    for (size_t i = 0; i + 2 <= digits.size(); i += 2) {
      unsigned value = 0;
      std::from_chars(digits.data() + i, digits.data() + i + 2, value, 16);
      bytes.push_back(static_cast<std::byte>(value));
    }
  }
  return bytes;
}

LogicKernel plain_kernel(const Element& element) {
  const uint32_t in_bytes = element.number("input-bytes");
  const uint32_t out_bytes = element.number("output-bytes");
  PlainLogic logic{.write_file = element.text("write-file"),
                   .read_file = element.text("read-file"),
                   .word_bytes = static_cast<size_t>(element.number("word-bytes", 4)),
                   .test_input = hex_bytes(element, "test-input"),
                   .test_output = hex_bytes(element, "test-output")};
  const size_t test_items = logic.test_input.size() / in_bytes;
  element.require(
      logic.test_input.size() % in_bytes == 0 && logic.test_output.size() == uint64_t{test_items} * out_bytes,
      "test-input and test-output must hold the same whole number of items");

  const auto pointer = [&](const char* name, const char* type, bool is_const) {
    return ArgumentInfo{.kind = ArgumentKind::global_pointer,
                        .name = name,
                        .type_name = element.text(type, "void*"),
                        .is_const = is_const};
  };
  return {.info = {.name = element.text("name"),
                   .arguments = {pointer("in", "input-type", true), pointer("out", "output-type", false)}},
          .hash = element.text("hash"),
          .may_overlap = {{}, out_bytes <= in_bytes ? std::vector<size_t>{0} : std::vector<size_t>{}},
          .inputs = {{.argument = 0, .stride = in_bytes, .span = in_bytes}},
          .outputs = {{.argument = 1, .stride = out_bytes, .span = out_bytes}},
          .plain = std::move(logic)};
}

}  // namespace

Manifest parse_manifest(std::string_view text, const std::string& name) {
  const Document document(text, name);
  const Element root = document.root();
  root.require(root.name() != "manifest" || root.number("version") <= logic_manifest_version,
               "the manifest has version " + root.text("version") + ", which needs a later Tandem");
  document.validate(gunzip(manifest_schema));

  Manifest manifest{.version = static_cast<uint32_t>(root.number("version"))};
  std::set<std::string> names;
  const auto require_new_name = [&](const Element& kernel) {
    kernel.require(names.insert(kernel.text("name")).second, "two kernels are called " + kernel.text("name"));
  };
  for (const Element& element : root.children()) {
    if (element.name() != "shell") {
      require_new_name(element);
      manifest.plain_kernels.push_back(plain_kernel(element));
      continue;
    }
    manifest.has_shell = true;
    for (const Element& kernel : element.children()) {
      require_new_name(kernel);
      const bool is_engine = kernel.name() == "engine";
      kernel.require(!is_engine || root.number("version") >= 2, "an engine needs version 2 of the manifest");
      manifest.shell_kernels.push_back(
          (is_engine ? engine_kernel : shell_kernel)(kernel, manifest.shell_kernels.size()));
    }
  }
  root.require(manifest.has_shell || !names.empty(), "the manifest has neither a shell nor a plain-kernel");
  return manifest;
}

Manifest read_manifest(const std::string& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rbe"), std::fclose);
  std::string text(largest_file + 1, '\0');
  if (file) text.resize(std::fread(text.data(), 1, text.size(), file.get()));
  if (!file || std::ferror(file.get())) {
    const char* reason = std::strerror(errno);
    fail(CL_DEVICE_NOT_FOUND, "cannot read the manifest " + path + " (" + reason + ")");
  }
  if (text.size() > largest_file) fail(CL_DEVICE_NOT_FOUND, "the manifest " + path + " is larger than 1 MiB");
  return parse_manifest(text, path);
}

}  // namespace tandem::xillybus
