#include "compiler/rtl/engine/memories.hpp"

#include "compiler/rtl/engine/estimate.hpp"

namespace tandem::rtl {
namespace {

constexpr unsigned word_bytes = 4;
constexpr unsigned most_banks = 64;
constexpr unsigned most_copies = 16;
constexpr unsigned most_table_copies = 48;  // of a buffer that one block RAM holds
constexpr unsigned least_address_bits = 11;
constexpr unsigned usual_tally_bits = 12;  // where the bins are not known to fit; clearing each takes a clock
constexpr unsigned words_in_half_block_ram = 512;
constexpr unsigned least_combiner_bits = 12;
constexpr unsigned usual_combiner_bits = 15;
constexpr unsigned most_combiner_bits = 17;
constexpr unsigned frames_for_round_trip = 64;  // the driver reads half as many ahead, which last 80 us
constexpr unsigned header_words = 2;            // of a run of stores
constexpr double collisions = 1.3;              // atomic operations on one word wait for each other
constexpr double contention = 0.3;              // blocks that share a port also hold each other up

using Group = std::vector<const Access*>;

unsigned alignment_of_terms(const LinearForm& form) {
  uint64_t align = word_bytes * most_banks;
  for (const LinearForm::Term& term : form.terms) align = llvm::MinAlign(align, term.factor);
  return align;
}

// Without its clamp, if it has one.
int64_t constant_of(const Access& access) {
  const std::optional<Clamp>& clamp = access.clamped;
  return clamp ? clamp->shift * clamp->element + clamp->within
               : llvm::SignExtend64<offset_width>(access.form.constant);
}

// A window that may start inside a word reaches further.
unsigned reach_of(unsigned bytes, unsigned align) { return bytes + word_bytes - std::min(align, word_bytes); }

Port port_at(const Access& access) {
  const unsigned align = alignment_of_terms(access.form);
  const unsigned lead = access.kind == Access::Kind::atomic ? 0
                        : access.clamped ? access.clamped->within
                                         : access.form.constant % std::min(align, word_bytes);
  return {{{&access, lead}},
          lead + access.bytes,
          static_cast<unsigned>(llvm::MinAlign(align, access.form.constant - lead))};
}

// Those of a group may go in any order, and lie a constant apart. Groups keep the order of the source.
std::vector<Group> group_accesses(const Group& accesses) {
  std::map<std::vector<uint64_t>, size_t> numbers;
  std::vector<Group> groups;
  for (const Access* access : accesses) {
    if (access->kind == Access::Kind::atomic) continue;
    std::vector<uint64_t> key{access->block, access->level, static_cast<uint64_t>(access->kind),
                              access->is_rare};
    for (const auto& [atom, factor] : access->form.terms) {
      if (!access->clamped || atom != access->clamped->index) key.insert(key.end(), {atom->id, factor});
    }
    if (access->clamped) {
      key.push_back(UINT64_MAX);
      llvm::append_range(key, access->clamped->family);
    }
    const auto [entry, is_new] = numbers.try_emplace(key, groups.size());
    if (is_new) groups.emplace_back();
    groups[entry->second].push_back(access);
  }
  for (Group& group : groups)
    std::ranges::sort(group, {},
                      [](const Access* access) { return std::pair(constant_of(*access), access); });
  // Ports take the copies in turn, so the busy ones must be together.
  const auto is_rare = [](const Group& group) { return group.front()->is_rare; };
  std::vector<Group> ordered;
  std::ranges::remove_copy_if(groups, std::back_inserter(ordered), is_rare);
  std::ranges::copy_if(groups, std::back_inserter(ordered), is_rare);
  return ordered;
}

void pack(EngineMemory& memory, const std::vector<Group>& groups, unsigned banks) {
  for (const Group& group : groups) {
    std::vector<Port>& ports = group.front()->kind == Access::Kind::load ? memory.reads : memory.writes;
    ports.push_back(port_at(*group.front()));
    for (const Access* access : llvm::drop_begin(group)) {
      Port& port = ports.back();
      const int64_t offset = constant_of(*access) - constant_of(port.first()) + port.parts.front().offset;
      if (offset + reach_of(access->bytes, port.align) > word_bytes * banks) {
        ports.push_back(port_at(*access));
      } else {
        port.parts.push_back({access, static_cast<unsigned>(offset)});
        port.bytes = std::max<unsigned>(port.bytes, offset + access->bytes);
      }
    }
  }
  unsigned reach = 1;
  memory.align = word_bytes * most_banks;
  for (const auto* ports : {&memory.reads, &memory.writes, &memory.atomics, &memory.tallies}) {
    for (const Port& port : *ports) {
      memory.window = std::max(memory.window, port.bytes);
      memory.align = std::min(memory.align, port.align);
      reach = std::max(reach, reach_of(port.bytes, port.align));
    }
  }
  memory.banks = llvm::PowerOf2Ceil(llvm::divideCeil(reach, word_bytes));
  memory.align = std::min(memory.align, word_bytes * memory.banks);
}

void add_atomics(EngineMemory& memory, const Group& accesses, uint64_t end, uint64_t tally_words) {
  const bool tallies = memory.is_buffer() && llvm::all_of(accesses, [](const Access* access) {
                         return access->is_blind && access->op == AtomicOp::add &&
                                access->bytes == word_bytes && port_at(*access).align >= word_bytes;
                       });
  const unsigned bits = llvm::Log2_64_Ceil(std::max<uint64_t>(end / word_bytes, 2));
  if (tallies) memory.tally_bits = tally_words >> bits != 0 ? bits : std::min(bits, usual_tally_bits);
  for (const Access* access : accesses) {
    if (access->kind != Access::Kind::atomic) continue;
    memory.atomic_bytes.insert(access->bytes);
    if (tallies) memory.tallies.push_back(port_at(*access));
    if (tallies && end <= word_bytes << memory.tally_bits) continue;
    memory.atomics.push_back(port_at(*access));
    memory.atomics.back().is_beyond_tally = tallies;
  }
  memory.tally_copies = tallies;
}

// All stores of a work-item must have one key, so lanes must not share a port.
unsigned combiner_bits_for(const EngineMemory& memory, const CellCounts& room) {
  const auto has_one_lane = [](const Port& port) {
    return llvm::all_of(port.parts,
                        [&](const Port::Part& part) { return part.access->lane == port.first().lane; });
  };
  const Object::Successor successor = memory.object->successor;
  if (successor == Object::Successor::unknown || memory.read_ports() != 0 ||
      memory.window > 1U << least_run_bits || !llvm::all_of(memory.writes, has_one_lane))
    return 0;
  const uint64_t bytes = room.half_block_rams * words_in_half_block_ram * word_bytes / 3;
  return std::clamp(llvm::Log2_64(bytes | 1), least_combiner_bits,
                    successor == Object::Successor::next_row ? most_combiner_bits : usual_combiner_bits);
}

unsigned frames_for(const EngineMemory& memory) {
  const Object::Reuse reuse = memory.object->reuse;
  const unsigned wanted = reuse != Object::Reuse::stream                      ? most_frames
                          : !memory.tallies.empty() && memory.atomics.empty() ? 8
                                                                              : frames_for_round_trip;
  return std::min<uint64_t>(wanted, (uint64_t{1} << memory.address_bits) / logic_page_bytes);
}

EngineMemory plan(const Trace& trace, const Group& accesses, double target, const CellCounts& room) {
  const auto passes = [&](unsigned block) { return trace.blocks[block].passes; };
  EngineMemory bare{&trace.survey.objects[accesses.front()->object]};
  uint64_t end = 0;
  for (const Access* access : accesses)
    end = std::max(end, access->address->range.getUnsignedMax().getZExtValue() + access->bytes);
  bare.address_bits = std::clamp(llvm::Log2_64_Ceil(end), least_address_bits, offset_width);
  const uint64_t tally_words = room.half_block_rams * words_in_half_block_ram * 2 / 3;
  add_atomics(bare, accesses, end, tally_words);
  const std::vector<Group> groups = group_accesses(accesses);

  std::optional<EngineMemory> best;
  const auto rank = [&](const EngineMemory& memory) {
    return std::pair(std::max(memory.clocks(passes), target),
                     weight_of(estimate_memory(memory, likely_bytes)));
  };
  for (unsigned banks = 1; banks <= most_banks; banks *= 2) {
    EngineMemory memory = bare;
    pack(memory, groups, banks);
    if (memory.is_buffer() && memory.read_ports() != 0) memory.frames = frames_for(memory);
    const bool is_written_buffer = memory.is_buffer() && memory.write_ports() != 0;
    const size_t tables = std::min<size_t>(memory.tallies.size(), tally_words >> memory.tally_bits);
    const size_t limit =
        std::clamp<size_t>(!memory.tallies.empty() ? tables
                           : is_written_buffer     ? 1
                                                   : memory.reads.size(),
                           1, memory.address_bits == least_address_bits ? most_table_copies : most_copies);
    for (unsigned copies = 1; copies <= limit; ++copies) {
      (memory.tallies.empty() ? memory.copies : memory.tally_copies) = copies;
      if (!best || rank(memory) < rank(*best)) best = memory;
      if (memory.clocks(passes) <= target) break;
    }
    memory.combiner_bits = combiner_bits_for(memory, room);
    if (memory.combiner_bits == 0) continue;
    memory.window = std::max(memory.window, word_bytes);
    if (rank(memory) < rank(*best)) best = memory;
  }
  return *best;
}

}  // namespace

unsigned Port::used_bytes() const {
  if (first().clamped) return bytes;
  unsigned used = 0;
  unsigned end = 0;
  for (const auto& [access, offset] : parts) {
    const unsigned start = std::max(end, offset);
    end = std::max(end, offset + access->bytes);
    used += end - start;
  }
  return used;
}

double EngineMemory::clocks(llvm::function_ref<double(unsigned)> passes) const {
  const auto busiest = [&](const std::vector<Port>& ports, unsigned sharers) {
    std::vector<std::map<unsigned, double>> loads(sharers);  // by block
    for (const auto& [index, port] : llvm::enumerate(ports)) {
      if (!port.is_rare()) loads[index % sharers][port.first().block] += passes(port.first().block);
    }
    double most = 0;
    for (const std::map<unsigned, double>& by_block : loads) {
      double total = 0;
      double heaviest = 0;
      for (const auto& [block, load] : by_block) {
        total += load;
        heaviest = std::max(heaviest, load);
      }
      most = std::max(most, total + contention * (total - heaviest));
    }
    return most;
  };
  const double updates = collisions * busiest(atomics, 1);
  const double reading = busiest(reads, copies) + updates;
  const double writing = busiest(writes, 1) + updates;
  if (!is_buffer()) return std::max(reading, writing);
  double sending = (header_words + 1) * updates;
  for (const Port& port : writes) {
    if (port.is_rare()) continue;
    const bool is_lone = port.bytes % word_bytes != 0 || object->successor != Object::Successor::unknown;
    sending += passes(port.first().block) * (llvm::divideCeil(port.used_bytes(), word_bytes) +
                                             (is_lone && combiner_bits == 0 ? header_words : 0));
  }
  return std::max({reading + writing, sending, busiest(tallies, tally_copies)});
}

std::vector<EngineMemory> plan_memories(const Trace& trace, double clocks_per_tile, const CellCounts& room) {
  std::map<std::pair<unsigned, unsigned>, Group> by_memory;
  for (const Access& access : trace.accesses) {
    // Stores that no load can see pass by the cache.
    const bool passes_by =
        access.kind == Access::Kind::store && trace.survey.objects[access.object].is_read_first;
    if (access.is_live) by_memory[{access.object, passes_by ? 1 : access.part}].push_back(&access);
  }
  std::vector<EngineMemory> memories;
  for (const auto& [key, accesses] : by_memory) {
    EngineMemory memory = plan(trace, accesses, clocks_per_tile, room);
    if (memory.is_buffer() || memory.read_ports() != 0) memories.push_back(std::move(memory));
  }
  return memories;
}

}  // namespace tandem::rtl
