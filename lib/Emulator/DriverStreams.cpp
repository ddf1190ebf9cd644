#include "DriverStreams.h"

#include <algorithm>

namespace acc2cuda::emulator {

using enum Result;

namespace {

/// Tells the race check what the host has waited for.
Result awaited(Context &C, const Clock &Done) {
  if (C.Fault == Success && System->Order.Enabled)
    C.Fault = System->Order.awaited(Done);
  return C.Fault;
}

/// What a query or a wait says, once \p Ends have been polled or reached.
Result progress(Context &Owner, const std::vector<Mark> &Ends,
                const Clock &Time) {
  if (Owner.Fault != Success)
    return Owner.Fault;
  return std::ranges::all_of(Ends, &Mark::isReached) ? awaited(Owner, Time)
                                                     : NotReady;
}

template <void (Mark::*Advance)() const>
Result advanceStream(Context &C, cuda::Stream Handle) {
  Stream *Which = findStream(C, Handle);
  if (!Which)
    return InvalidHandle;
  // Other streams hold up only the work that is in this one.
  const std::vector<Mark> Ends =
      Handle ? std::vector{Which->Work->end()} : C.endOf(C.Null);
  for (const Mark &End : Ends)
    (End.*Advance)();
  return progress(*Which->Owner, Ends, Which->Time.Now);
}

} // namespace

Result submit(Context &C, cuda::Stream Handle,
              std::function<Result(Footprint *)> Work) {
  Stream *On = findStream(C, Handle);
  if (!On || On->Owner != &C)
    return refuse(InvalidHandle, "the stream is not of the current context");
  C.submit(*On, [Work = std::move(Work), Step = System->Order.queue(On->Time)] {
    const Result Outcome = Work(Step ? &Step->Touched : nullptr);
    return Outcome == Success && Step ? System->Order.finish(*Step) : Outcome;
  });
  return Success;
}

Result ctxSynchronize(Context &C) {
  C.synchronize();
  Timeline All = C.Null.Time;
  System->Streams.forEach([&](const Stream &Each) {
    if (Each.Owner == &C)
      All.follow(Each.Time.Now);
  });
  return awaited(C, All.Now);
}

Stream *findStream(Context &C, cuda::Stream Handle) {
  return Handle ? System->Streams.find(Handle) : &C.Null;
}

Result streamCreate(Context &C, cuda::Stream *Out, unsigned Flags) {
  *Out = System->Streams.add({&C, !(Flags & cuda::StreamNonBlocking)});
  System->Order.HasStreams = true;
  return Success;
}

Result streamDestroy(Machine &M, cuda::Stream Handle) {
  return M.Streams.remove(Handle) ? Success : InvalidHandle;
}

Result streamQuery(Context &C, cuda::Stream Handle) {
  return advanceStream<&Mark::poll>(C, Handle);
}

Result streamSynchronize(Context &C, cuda::Stream Handle) {
  return advanceStream<&Mark::reach>(C, Handle);
}

Result streamWaitEvent(Context &C, cuda::Stream Handle, cuda::Event For,
                       unsigned /*Flags*/) {
  Stream *Waiter = findStream(C, Handle);
  const Event *Awaited = System->Events.find(For);
  if (!Waiter || !Awaited)
    return InvalidHandle;
  Waiter->Owner->submit(*Waiter, nullptr, Awaited->Recorded);
  Waiter->Time.follow(Awaited->Time);
  return Success;
}

Result eventCreate(Context &C, cuda::Event *Out, unsigned /*Flags*/) {
  *Out = System->Events.add({&C});
  return Success;
}

Result eventDestroy(Machine &M, cuda::Event Handle) {
  return M.Events.remove(Handle) ? Success : InvalidHandle;
}

Result eventRecord(Context &C, cuda::Event Handle, cuda::Stream In) {
  Event *Which = System->Events.find(Handle);
  Stream *On = findStream(C, In);
  if (!Which || !On || Which->Owner != On->Owner)
    return refuse(InvalidHandle,
                  "the event and the stream are not of one context");
  On->Owner->submit(*On, nullptr);
  Which->Recorded = On->Work->end();
  Which->Time = System->Order.record(On->Time);
  return Success;
}

Result eventSynchronize(Machine &M, cuda::Event Handle) {
  const Event *Which = M.Events.find(Handle);
  if (!Which)
    return InvalidHandle;
  Which->Recorded.reach();
  return progress(*Which->Owner, {Which->Recorded}, Which->Time);
}

} // namespace acc2cuda::emulator
