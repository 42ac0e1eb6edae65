// The work-items that one step of widened code runs.
#pragma once

#include <cstdint>

namespace tandem::compiler {

// `rows` rows of `parts` vectors of `width` lanes. Lanes and parts follow one dimension, rows another.
struct Tile {
  unsigned lane_dimension = 0;
  unsigned row_dimension = 1;
  unsigned width = 1;
  unsigned parts = 1;
  unsigned rows = 1;

  // Only the first active_lanes() lanes run. A tile that is not partial may give up instead,
  // before it has any effect, and leave its work-items to partial ones.
  bool partial = false;

  bool is_sub_group = false;  // one vector along dimension 0, which starts where a sub-group does

  unsigned span() const { return width * parts; }
};

// How a kernel's work-groups fall into sub-groups.
struct SubGroups {
  unsigned size = 0;  // zero if the kernel never asks
  // A sub-group may span rows, so the whole group runs as one row, and local id 0 stands for the linear id.
  bool span_rows = false;
};

}  // namespace tandem::compiler
