// Revision 0.9.5. Older headers declare the same names with other types, so ours are in a namespace.
#include "api/mutable_commands.hpp"

#include <map>

#include "api/commands.hpp"
#include "api/extension_functions.hpp"
#include "api/info.hpp"
#include "api/kernel_arguments.hpp"
#include "api/newer_names.hpp"
#include "api/property_list.hpp"

namespace tandem {
namespace {

constexpr cl_uint dispatch_config_type = 0;

struct DispatchConfig {
  cl_mutable_command_khr command;
  cl_uint argument_count;
  cl_uint pointer_count;
  cl_uint exec_info_count;
  cl_uint dimensions;
  const cl_mutable_dispatch_arg_khr* arguments;
  const cl_mutable_dispatch_arg_khr* pointers;
  const cl_mutable_dispatch_exec_info_khr* exec_infos;
  const size_t* offset;
  const size_t* global;
  const size_t* local;
};

// All that a launch is made from.
struct Dispatch {
  Ref<Kernel> arguments;            // a clone that the user cannot reach
  std::vector<Ref<Memory>> memory;  // which a kernel does not keep alive
  Range range;
  bool has_local_size = false;

  void take(const GivenRange& given) {
    if (given.offset) std::copy_n(given.offset, range.dimensions, range.offset.begin());
    if (given.global) std::copy_n(given.global, range.dimensions, range.global.begin());
    if (given.local) std::copy_n(given.local, range.dimensions, range.local.begin());
    has_local_size |= given.local != nullptr;
  }

  std::shared_ptr<Step> step(const CommandBuffer& buffer) {
    memory = arguments->memory_arguments();
    if (!arguments->has_all_arguments()) return nullptr;
    return buffer.make_step(
        CL_COMMAND_NDRANGE_KERNEL,
        launch_command(buffer.queue(), arguments->handle(), range.dimensions, range.offset.data(),
                       range.global.data(), has_local_size ? range.local.data() : nullptr));
  }
};

// Its buffer owns it.
struct MutableCommand
    : ApiObject<cl_mutable_command_khr, Kind::mutable_command, CL_INVALID_MUTABLE_COMMAND_KHR> {
  MutableCommand(CommandBuffer& buffer, Kernel& kernel) : buffer(buffer), kernel(kernel) {}

  CommandBuffer& buffer;
  Ref<Kernel> kernel;
  std::vector<cl_properties> properties;
  cl_bitfield fields = mutable_fields;
  cl_sync_point_khr point = 0;
  Dispatch dispatch;
};

template <class Item>
std::span<const Item> checked_list(const Item* items, cl_uint count) {
  require((items == nullptr) == (count == 0), CL_INVALID_VALUE, "a list and its length disagree");
  return {items, count};
}

void apply(const DispatchConfig& config, const MutableCommand& command, Dispatch& dispatch) {
  const cl_bitfield changed =
      (config.offset ? CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR : 0) |
      (config.global ? CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR : 0) |
      (config.local ? CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR : 0) |
      (config.argument_count || config.pointer_count ? CL_MUTABLE_DISPATCH_ARGUMENTS_KHR : 0) |
      (config.exec_info_count ? CL_MUTABLE_DISPATCH_EXEC_INFO_KHR : 0);
  if (changed & ~command.fields)
    fail(CL_INVALID_OPERATION, "these fields were not recorded as updatable", changed & ~command.fields);
  require(config.dimensions == 0 || config.dimensions == dispatch.range.dimensions, CL_INVALID_OPERATION,
          "work_dim cannot change");
  Kernel& kernel = *dispatch.arguments;
  for (const auto& each : checked_list(config.arguments, config.argument_count))
    set_argument(kernel, each.arg_index, each.arg_size, each.arg_value);
  for (const auto& each : checked_list(config.pointers, config.pointer_count))
    set_pointer_argument(kernel, each.arg_index, each.arg_value);
  for (const auto& each : checked_list(config.exec_infos, config.exec_info_count))
    set_exec_info(kernel, each.param_name, each.param_value_size, each.param_value);
  dispatch.take({config.dimensions, config.offset, config.global, config.local});
}

// Nothing changes unless all is well.
cl_int clUpdateMutableCommandsKHR(cl_command_buffer_khr handle, cl_uint count, const cl_uint* types,
                                  const void** configs) {
  return guarded([&] {
    auto& buffer = checked<CommandBuffer>(handle);
    require(buffer.finalized(), CL_INVALID_OPERATION, "the command buffer is not finalized");
    require(buffer.settings().is_mutable, CL_INVALID_OPERATION,
            "the command buffer was created without CL_COMMAND_BUFFER_MUTABLE_KHR");
    checked_list(configs, count);
    checked_list(types, count);
    std::map<MutableCommand*, Dispatch> updated;
    for (cl_uint i = 0; i < count; ++i) {
      require(types[i] == dispatch_config_type && configs[i], CL_INVALID_VALUE,
              "a configuration is null or of an unknown type");
      const auto& config = *static_cast<const DispatchConfig*>(configs[i]);
      auto& command = checked<MutableCommand>(config.command);
      require(&command.buffer == &buffer, CL_INVALID_MUTABLE_COMMAND_KHR,
              "it belongs to another command buffer");
      const auto [place, is_new] = updated.try_emplace(&command, command.dispatch);
      if (is_new) place->second.arguments = command.dispatch.arguments->clone();
      apply(config, command, place->second);
    }
    std::vector<CommandBuffer::Change> changes;
    changes.reserve(updated.size());
    for (auto& [command, dispatch] : updated) changes.emplace_back(command->point, dispatch.step(buffer));
    buffer.replace(changes);
    for (auto& [command, dispatch] : updated) command->dispatch = std::move(dispatch);
  });
}

Info describe(const MutableCommand& command, cl_mutable_command_info_khr name) {
  const Range& range = command.dispatch.range;
  const auto sizes = [&](const Size3& all) { return Info::array<size_t>({all.data(), range.dimensions}); };
  switch (name) {
    case CL_MUTABLE_COMMAND_COMMAND_QUEUE_KHR:
      return Info::of<cl_command_queue>(command.buffer.queue().handle());
    case CL_MUTABLE_COMMAND_COMMAND_BUFFER_KHR:
      return Info::of<cl_command_buffer_khr>(command.buffer.handle());
    case CL_MUTABLE_COMMAND_COMMAND_TYPE_KHR: return Info::of<cl_command_type>(CL_COMMAND_NDRANGE_KERNEL);
    case CL_MUTABLE_COMMAND_PROPERTIES_ARRAY_KHR: return Info::array<cl_properties>(command.properties);
    case CL_MUTABLE_DISPATCH_KERNEL_KHR: return Info::of<cl_kernel>(command.kernel->handle());
    case CL_MUTABLE_DISPATCH_DIMENSIONS_KHR: return Info::of<cl_uint>(range.dimensions);
    case CL_MUTABLE_DISPATCH_GLOBAL_WORK_OFFSET_KHR: return sizes(range.offset);
    case CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR: return sizes(range.global);
    case CL_MUTABLE_DISPATCH_LOCAL_WORK_SIZE_KHR: return sizes(range.local);
    default: fail(CL_INVALID_VALUE, "unknown mutable command query", name);
  }
}

cl_int clGetMutableCommandInfoKHR(cl_mutable_command_khr command, cl_mutable_command_info_khr name,
                                  size_t capacity, void* value, size_t* size) {
  return guarded([&] { describe(checked<MutableCommand>(command), name).deliver(capacity, value, size); });
}

}  // namespace

cl_sync_point_khr record_launch(CommandBuffer& buffer, const cl_properties* properties, cl_kernel kernel,
                                const GivenRange& range, cl_mutable_command_khr* handle) {
  const PropertyList given(properties,
                           {CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR, CL_MUTABLE_DISPATCH_ASSERTS_KHR},
                           CL_INVALID_VALUE);
  const cl_bitfield fields =
      given.find(CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR)
          ? given.flags(CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR, mutable_fields, CL_INVALID_VALUE)
          : mutable_fields;
  const cl_bitfield promises =
      given.flags(CL_MUTABLE_DISPATCH_ASSERTS_KHR, CL_MUTABLE_DISPATCH_ASSERT_NO_ADDITIONAL_WORK_GROUPS_KHR,
                  CL_INVALID_VALUE);
  require(range.local || !(promises || buffer.settings().promises_no_more_groups), CL_INVALID_VALUE,
          "a promise of no additional work-groups needs a local size");

  auto& original = checked<Kernel>(kernel, buffer.queue().context());
  const bool may_lack_arguments =
      handle && buffer.settings().is_mutable && (fields & CL_MUTABLE_DISPATCH_ARGUMENTS_KHR);
  std::shared_ptr<Step> step;
  if (original.has_all_arguments() || !may_lack_arguments) {
    step = buffer.make_step(
        CL_COMMAND_NDRANGE_KERNEL,
        launch_command(buffer.queue(), kernel, range.dimensions, range.offset, range.global, range.local));
  }
  if (!handle) return buffer.record(std::move(step));

  require(range.dimensions >= 1 && range.dimensions <= 3, CL_INVALID_WORK_DIMENSION,
          "work_dim is not 1, 2 or 3");
  const auto command = make<MutableCommand>(buffer, original);
  command->properties = given.words();
  command->fields = fields;
  command->dispatch = {
      original.clone(), original.memory_arguments(), {.dimensions = range.dimensions, .global = {}}};
  command->dispatch.take(range);
  command->point = buffer.record(std::move(step), command.get());
  *handle = command->handle();
  return command->point;
}

NamedFunctions mutable_command_functions() {
  static const NamedFunction functions[] = {TANDEM_NAMED(clUpdateMutableCommandsKHR),
                                            TANDEM_NAMED(clGetMutableCommandInfoKHR)};
  return functions;
}

}  // namespace tandem
