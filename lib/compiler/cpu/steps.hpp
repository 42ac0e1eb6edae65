// The passes that need more than their function. pipeline.cpp gives their order and their needs.
#pragma once

#include "compiler/cpu/compilation.hpp"

namespace tandem::compiler {

// scalar_steps.cpp: on the code of one work-item.
void adopt_target(Compilation& compilation);
void settle_fusion(Compilation& compilation);
void inline_by_cost(Compilation& compilation);
void add_checks(Compilation& compilation);
void lower_work_items(Compilation& compilation);
void optimise_loops(llvm::Function& function, Compilation& compilation);
void choose_vector_layout(llvm::Function& function, Compilation& compilation);
void split_vectors(llvm::Function& function, Compilation& compilation);
void simplify_loads(llvm::Function& function);
void place_memory(Compilation& compilation);

// group_steps.cpp: from there to the code of a work-group.
void cut_regions(Compilation& compilation);
void simplify_regions(Compilation& compilation);
void widen_regions(Compilation& compilation);
void define_entry(Compilation& compilation);
void remove_unused(Compilation& compilation);
// Sound as LLVM's loop vectorizer is: it proves the iterations independent, or checks that at run time.
void vectorize_own_loops(llvm::Function& function, Compilation& compilation);
void emit_object(Compilation& compilation);

}  // namespace tandem::compiler
