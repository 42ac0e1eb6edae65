// Finds whether a group's id and a local id count only as `group * size + local`, however that is spelled.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Function.h>

namespace tandem::compiler {

using Numbers = llvm::SmallDenseMap<const llvm::Value*, int64_t>;

// True if the function does the same when the `groups` are one higher and the `locals` lower by `size`. They
// and `group * size` must stay within 31 bits. The `constants` are calls whose results are known. Sound
// because it follows only sums and products that wrap, and all else must see no change.
bool cancel_out(llvm::Function& function, llvm::ArrayRef<const llvm::Value*> groups,
                llvm::ArrayRef<const llvm::Value*> locals, int64_t size, const Numbers& constants);

}  // namespace tandem::compiler
