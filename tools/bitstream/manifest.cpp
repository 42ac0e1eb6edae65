#include <fmt/format.h>
#include <fmt/ranges.h>
#include <libxml/tree.h>

#include <memory>

#include "bitstream/documents.hpp"

namespace tandem::bitstream {
namespace {

class Element {
 public:
  explicit Element(xmlNode* node) : node_(node) {}

  Element child(const char* name) const {
    return Element(xmlNewChild(node_, nullptr, BAD_CAST name, nullptr));
  }

  template <class Value>
  const Element& set(const char* name, const Value& value) const {
    xmlNewProp(node_, BAD_CAST name, BAD_CAST fmt::format("{}", value).c_str());
    return *this;
  }

 private:
  xmlNode* node_;
};

void add_arguments(const Element& parent, const Kernel& kernel) {
  for (uint32_t number = 0; const ArgumentInfo& argument : kernel.info.arguments) {
    const Element element = parent.child("argument");
    const char* space = argument.kind == ArgumentKind::constant_pointer ? "constant"
                        : argument.kind == ArgumentKind::local_pointer  ? "local"
                                                                        : "global";
    element.set("name", argument.name).set("kind", argument.kind == ArgumentKind::value ? "value" : space);
    element.set("type", argument.type_name);
    if (argument.is_const) element.set("const", true);
    if (argument.kind == ArgumentKind::value) element.set("bytes", argument.size);
    if (const auto others = kernel.pipeline.may_overlap.find(number++);
        others != kernel.pipeline.may_overlap.end()) {
      element.set("may-overlap", fmt::format("{}", fmt::join(others->second, " ")));
    }
  }
}

void describe_shift(const Element& element, const LogicShift& shift) {
  if (shift.scale != 0) element.set("shift-argument", shift.argument).set("shift-scale", shift.scale);
}

Element describe_stream(Element element, const LogicStream& stream) {
  element.set("argument", stream.argument).set("offset", stream.offset).set("stride", stream.stride);
  describe_shift(element, stream.shift);
  return stream.from_launch ? element.set("origin", "launch") : element;
}

void describe_bytes(const Element& element, const LogicField& field) {
  element.set("at", field.at)
      .set("argument", field.argument)
      .set("offset", field.offset)
      .set("bytes", field.bytes);
  describe_shift(element, field.shift);
}

void add_scalar(const Element& parent, const LogicField& field) {
  const auto range = [&](const char* value) {
    parent.child("range").set("at", field.at).set("value", value);
  };
  switch (field.kind) {
    case LogicField::Kind::value:
      parent.child("scalar").set("at", field.at).set("argument", field.argument);
      break;
    case LogicField::Kind::buffer: describe_bytes(parent.child("load"), field); break;
    case LogicField::Kind::global_offset: range("global-offset"); break;
    case LogicField::Kind::global_size: range("global-size"); break;
    case LogicField::Kind::local_size: range("local-size"); break;
    case LogicField::Kind::groups: range("groups"); break;
  }
}

void add_engine(const Element& shell, const Kernel& kernel) {
  constexpr const char* group_uses[] = {"none", "ids", "cooperation"};
  const LogicEngine& engine = kernel.pipeline.engine;
  const Element element = shell.child("engine");
  element.set("name", kernel.info.name).set("hash", kernel.pipeline.hash).set("lanes", engine.lanes);
  element.set("seats", engine.seats)
      .set("slots", engine.slots)
      .set("groups", group_uses[static_cast<int>(engine.groups)]);
  if (kernel.info.required_group_size[0] != 0)
    element.set("group-size", fmt::format("{}", fmt::join(kernel.info.required_group_size, " ")));
  if (kernel.info.local_bytes != 0) element.set("local-bytes", kernel.info.local_bytes);
  add_arguments(element, kernel);
  for (uint32_t number = 0; const EngineArgument& argument : engine.arguments) {
    const Element binding = element.child("binding").set("argument", number++).set("at", argument.at);
    if (argument.frames != 0) binding.set("frames", argument.frames);
    if (argument.frames != 0 && argument.pages != 0) binding.set("pages", argument.pages);
    if (argument.is_written) binding.set("written", true);
  }
}

void add_kernel(const Element& shell, const Kernel& kernel) {
  const Element element = shell.child("kernel");
  element.set("name", kernel.info.name)
      .set("hash", kernel.pipeline.hash)
      .set("latency", kernel.pipeline.stages);
  if (const uint32_t size = kernel.info.required_group_size[0]) element.set("group-size", size);
  // The pipelines keep sizes in 31 bits, like ids.
  element.set("id-limit", INT32_MAX);
  add_arguments(element, kernel);
  const LogicPorts& ports = kernel.pipeline.ports;
  for (const LogicStream& stream : ports.inputs)
    describe_stream(element.child("input"), stream).set("span", stream.span);
  for (const LogicStream& stream : ports.outputs) describe_stream(element.child("output"), stream);
  for (const LogicField& field : ports.scalars) add_scalar(element, field);
  for (const LogicField& field : ports.results) describe_bytes(element.child("result"), field);
}

}  // namespace

std::string manifest_xml(const Design& design) {
  const std::unique_ptr<xmlDoc, decltype(&xmlFreeDoc)> document(xmlNewDoc(BAD_CAST "1.0"), xmlFreeDoc);
  xmlDocSetRootElement(document.get(), xmlNewDocNode(document.get(), nullptr, BAD_CAST "manifest", nullptr));
  const Element shell = Element(xmlDocGetRootElement(document.get()))
                            .set("version", design.engine_count() ? 2 : 1)
                            .child("shell");
  for (const Kernel& kernel : design.kernels) (kernel.is_engine() ? add_engine : add_kernel)(shell, kernel);

  xmlChar* bytes = nullptr;
  int size = 0;
  xmlDocDumpFormatMemoryEnc(document.get(), &bytes, &size, "UTF-8", 1);
  const std::unique_ptr<xmlChar, xmlFreeFunc> owner(bytes, xmlFree);
  return {bytes, bytes + size};
}

}  // namespace tandem::bitstream
