#include "Fiber.h"
#include "Report.h"

#include <cerrno>
#include <cstring>
#include <sys/mman.h>

// Present when the program is built with a sanitizer, even if we are not.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {
[[gnu::weak]] void __sanitizer_start_switch_fiber(void **FakeStack,
                                                  const void *Bottom,
                                                  std::size_t Bytes);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void *FakeStack,
                                                   const void **OldBottom,
                                                   std::size_t *OldBytes);
[[gnu::weak]] void *__tsan_get_current_fiber();
[[gnu::weak]] void *__tsan_create_fiber(unsigned Flags);
[[gnu::weak]] void __tsan_destroy_fiber(void *Fiber);
[[gnu::weak]] void __tsan_switch_to_fiber(void *Fiber, unsigned Flags);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace acc2cuda::emulator {

namespace context = boost::context::detail;

constexpr std::size_t GuardBytes = 64 << 10;

Fiber::Fiber() {
  if (__tsan_get_current_fiber)
    Sanitizer.Thread = __tsan_get_current_fiber();
}

Fiber::Fiber(void (*Body)()) : Body(Body) {
  void *Mapping =
      mmap(nullptr, GuardBytes + StackBytes, PROT_READ | PROT_WRITE,
           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (Mapping == MAP_FAILED || mprotect(Mapping, GuardBytes, PROT_NONE) != 0)
    giveUp(std::string("cannot make a thread's stack: ") +
           std::strerror(errno));
  Stack = static_cast<char *>(Mapping) + GuardBytes;

  // Stacks that began at the same place in a page would share cache sets.
  static unsigned Made = 0;
  const std::size_t Bytes = StackBytes - std::size_t(Made++ % 16) * 256;
  Suspended = context::make_fcontext(Stack + Bytes, Bytes, start);

  Sanitizer.Bottom = Stack;
  Sanitizer.Bytes = StackBytes;
  if (__tsan_create_fiber)
    Sanitizer.Thread = __tsan_create_fiber(0);
}

Fiber::~Fiber() {
  if (!Stack)
    return;
  if (__tsan_destroy_fiber)
    __tsan_destroy_fiber(Sanitizer.Thread);
  munmap(Stack - GuardBytes, GuardBytes + StackBytes);
}

void Fiber::switchTo(Fiber &Next) {
  Switch Both{this, &Next};
  const context::fcontext_t Target = Next.Suspended;
  if (__sanitizer_start_switch_fiber)
    __sanitizer_start_switch_fiber(&Sanitizer.FakeStack, Next.Sanitizer.Bottom,
                                   Next.Sanitizer.Bytes);
  if (__tsan_switch_to_fiber)
    __tsan_switch_to_fiber(Next.Sanitizer.Thread, 0);
  arrive(context::jump_fcontext(Target, &Both));
}

Fiber &Fiber::arrive(context::transfer_t Transfer) {
  const auto [From, To] = *static_cast<Switch *>(Transfer.data);
  From->Suspended = Transfer.fctx;
  if (__sanitizer_finish_switch_fiber)
    __sanitizer_finish_switch_fiber(To->Sanitizer.FakeStack,
                                    &From->Sanitizer.Bottom,
                                    &From->Sanitizer.Bytes);
  return *To;
}

void Fiber::start(context::transfer_t Transfer) { arrive(Transfer).Body(); }

} // namespace acc2cuda::emulator
