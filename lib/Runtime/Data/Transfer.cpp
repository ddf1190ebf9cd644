#include "Transfer.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace acc2cuda::runtime {

// Has the kernel atomically add nothing to the word, which changes no data
// and fails on constants, literals and read-only file mappings alike.
bool isWritable(HostPtr Address) {
  int Unused = 0;
  const int SavedErrno = errno;
  const bool Refused =
      syscall(SYS_futex, &Unused, FUTEX_WAKE_OP_PRIVATE, 0, nullptr,
              Address & ~HostPtr(sizeof(int) - 1),
              FUTEX_OP(FUTEX_OP_ADD, 0, FUTEX_OP_CMP_EQ, 0)) < 0 &&
      errno == EFAULT;
  errno = SavedErrno;
  return !Refused;
}

void transfer(Work &W, const Clauses &Data, const Piece &P, const Mapping &M,
              Direction Way) {
  if (Way == Direction::ToHost &&
      !isWritable(std::max(P.Host.Begin, M.Host.Begin)))
    return;
  const auto Copy = [&](HostPtr Begin, HostPtr End) {
    if (Begin >= End)
      return;
    if (Way == Direction::ToHost)
      W.download(Begin, M.translate(Begin), End - Begin, P.Name);
    else
      W.upload(M.translate(Begin), Begin, End - Begin, P.Name);
  };

  Data.forEachRun(P, [&](HostRange Run) {
    HostPtr Begin = std::max(Run.Begin, M.Host.Begin);
    const HostPtr End = std::min(Run.End, M.Host.End);
    for (const HostPtr Holder : W.State.Table.attachedIn({Begin, End})) {
      Copy(Begin, Holder);
      Begin = Holder + sizeof(void *);
    }
    Copy(Begin, End);
  });
}

bool PointerUpdates::attach(HostPtr Holder, DevicePtr Target) {
  const Mapping *In = W.State.Table.findWhole(rangeAt(Holder, sizeof(void *)));
  if (!In)
    return false;
  Attachment &Known = W.State.Table.Attachments[Holder];
  if (Known.Count > 0 && Known.Target == Target) {
    ++Known.Count;
    return true;
  }
  Known = {1, Target};
  write(*In, Holder, Target);
  return true;
}

void PointerUpdates::detach(HostPtr Holder, bool Finalize) {
  PresentTable &Table = W.State.Table;
  const auto Known = Table.Attachments.find(Holder);
  if (Known == Table.Attachments.end() ||
      (!Finalize && --Known->second.Count > 0))
    return;
  Table.Attachments.erase(Known);
  DevicePtr HostValue = 0;
  std::memcpy(&HostValue, pointerTo(Holder), sizeof HostValue);
  write(*Table.findWhole(rangeAt(Holder, sizeof(void *))), Holder, HostValue);
}

void PointerUpdates::write(const Mapping &In, HostPtr Holder, DevicePtr Value) {
  const DevicePtr At = In.translate(Holder);
  if (&In != Pending || At != Start + Values.size() * sizeof Value) {
    flush();
    Pending = &In;
    Start = At;
  }
  Values.push_back(Value);
}

void PointerUpdates::flush() {
  if (!Values.empty())
    W.uploadSnapshot(Start, Values.data(), Values.size() * sizeof(DevicePtr));
  Values.clear();
}

} // namespace acc2cuda::runtime
