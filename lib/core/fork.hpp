// A forked child has none of the threads that were running its parent's commands. So that it does not wait
// for them for ever, the commands that were unfinished at the fork count as failed in the child.
#pragma once

namespace tandem {

class Queue;

void guard_against_forks(Queue& queue);
void stop_guarding(Queue& queue);

}  // namespace tandem
