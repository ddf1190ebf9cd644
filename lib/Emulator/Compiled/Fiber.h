// A stack on which code can be suspended, known to the sanitizers.

#ifndef ACC2CUDA_LIB_EMULATOR_COMPILED_FIBER_H
#define ACC2CUDA_LIB_EMULATOR_COMPILED_FIBER_H

#include <boost/context/detail/fcontext.hpp>
#include <cstddef>
#include <cstdint>

namespace acc2cuda::emulator {

class Fiber {
public:
  /// Room for a GPU thread's 512 KB, for unoptimised frames and for the hooks.
  static constexpr std::size_t StackBytes = 1 << 20;

  /// Stands for the stack of the calling thread.
  Fiber();
  /// Runs \p Body, which never returns, when first switched to.
  explicit Fiber(void (*Body)());
  Fiber(const Fiber &) = delete;
  Fiber &operator=(const Fiber &) = delete;
  /// Whatever is on the stack is dropped, not unwound.
  ~Fiber();

  /// Suspends this fiber, the running one, until another switches back.
  void switchTo(Fiber &Next);

  [[nodiscard]] bool holds(std::uintptr_t Address) const {
    return Address - reinterpret_cast<std::uintptr_t>(Stack) < StackBytes;
  }
  /// The unused bytes of the running fiber's stack.
  [[nodiscard]] std::size_t room() const {
    return static_cast<char *>(__builtin_frame_address(0)) - Stack;
  }

private:
  struct Switch {
    Fiber *From, *To;
  };
  static void start(boost::context::detail::transfer_t Transfer);
  static Fiber &arrive(boost::context::detail::transfer_t Transfer);

  boost::context::detail::fcontext_t Suspended = nullptr;
  void (*Body)() = nullptr;
  char *Stack = nullptr;

  struct {
    const void *Bottom = nullptr;
    std::size_t Bytes = 0;
    void *FakeStack = nullptr;
    void *Thread = nullptr;
  } Sanitizer;
};

} // namespace acc2cuda::emulator

#endif
