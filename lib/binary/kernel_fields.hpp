// How a kernel's description and its CPU code are stored. Back ends' requests hold them too.
#pragma once

#include "binary/archive.hpp"
#include "binary/cpu_abi.hpp"
#include "binary/kernel_info.hpp"

namespace tandem {

// These are part of the program binary: a change needs a new container version.

inline void fields(Archive& archive, ArgumentInfo& argument) {
  archive.choice(argument.kind, ArgumentKind::sampler);
  archive(argument.size, argument.name, argument.type_name);
  archive.choice(argument.access, ImageAccess::read_write);
  archive(argument.is_const, argument.is_restrict, argument.is_volatile);
}

inline void fields(Archive& archive, KernelInfo& kernel) {
  archive(kernel.name, kernel.arguments, kernel.attributes, kernel.required_group_size,
          kernel.needs_uniform_groups, kernel.local_bytes, kernel.private_bytes,
          kernel.required_sub_group_size);
}

// These are stored under cpu::abi_version: a change needs a new one.
namespace cpu {

inline void fields(Archive& archive, KnownWord& word) { archive(word.offset, word.value); }

inline void fields(Archive& archive, Variant& variant) {
  archive(variant.compact, variant.disjoint, variant.group_size, variant.known_words, variant.checked);
}

inline void fields(Archive& archive, Target& target) { archive(target.triple, target.cpu, target.features); }

inline void fields(Archive& archive, KernelCode& code) {
  archive(code.object, code.assumes, code.ignores_groups, code.step, code.local_bytes, code.arena_bytes,
          code.arena_bytes_per_item, code.stack_bytes, code.flushes_denormals, code.has_debug_info,
          code.report);
}

}  // namespace cpu
}  // namespace tandem
