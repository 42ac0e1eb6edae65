// The table through which the ICD loader calls us.
#pragma once

namespace tandem {

// Before the first object is made.
void install_dispatch_table();

}  // namespace tandem
