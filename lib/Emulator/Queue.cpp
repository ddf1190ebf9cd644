#include "Queue.h"

namespace acc2cuda::emulator {

/// A real queue is finite too; this also bounds the depth of dependences.
constexpr std::size_t MaxPending = 1024;
constexpr unsigned PollsBeforeProgress = 8;

bool Mark::isReached() const { return !In || In->Done >= Count; }

void Mark::reach() const {
  while (!isReached())
    In->runFirst();
}

void Mark::poll() const {
  if (!isReached() && ++In->Polls > PollsBeforeProgress)
    reach();
}

void Queue::submit(std::vector<Mark> After, std::function<void()> Work) {
  if (Pending.size() == MaxPending)
    runFirst();
  Pending.push_back({std::move(After), std::move(Work)});
  Polls = 0;
}

void Queue::runFirst() {
  // A task depends only on earlier ones, so this queue is not entered again.
  const Task &First = Pending.front();
  for (const Mark &Earlier : First.After)
    Earlier.reach();
  First.Work();
  Pending.pop_front();
  ++Done;
}

} // namespace acc2cuda::emulator
