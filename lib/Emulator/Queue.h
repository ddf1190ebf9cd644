// Work runs as late as the driver's rules allow: when something waits for it.

#ifndef ACC2CUDA_LIB_EMULATOR_QUEUE_H
#define ACC2CUDA_LIB_EMULATOR_QUEUE_H

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <vector>

namespace acc2cuda::emulator {

class Queue;

/// A point in a queue: all that had been submitted to it at some time.
struct Mark {
  std::shared_ptr<Queue> In;
  std::uint64_t Count = 0;

  [[nodiscard]] bool isReached() const;
  /// Runs that work, and what it depends on, and nothing else.
  void reach() const;
  /// Reaches it only for a program that keeps asking.
  void poll() const;
};

class Queue : public std::enable_shared_from_this<Queue> {
public:
  void submit(std::vector<Mark> After, std::function<void()> Work);
  Mark end() { return {shared_from_this(), Done + Pending.size()}; }
  [[nodiscard]] bool isIdle() const { return Pending.empty(); }

private:
  friend Mark;
  struct Task {
    std::vector<Mark> After;
    std::function<void()> Work;
  };

  void runFirst();

  std::deque<Task> Pending;
  std::uint64_t Done = 0;
  /// Since the last submission.
  unsigned Polls = 0;
};

} // namespace acc2cuda::emulator

#endif
