// The calls of <acc2cuda/runtime.h> for regions, queues, data and devices.

#include "Region.h"
#include "Checks/Profile.h"
#include "Data/DataActions.h"
#include "Device/Selection.h"
#include "Device/Waits.h"
#include "Settings.h"

#include <algorithm>
#include <cstring>
#include <pthread.h>
#include <utility>

extern "C" [[gnu::weak, gnu::visibility("default")]] int omp_get_max_threads();

using namespace acc2cuda::runtime;

namespace {

constinit thread_local Region *Innermost = nullptr;
/// Ended regions keep their buffers, so that a launch allocates nothing.
constinit thread_local Region *Spares = nullptr;

// Not a thread_local destructor: the main thread's would run before those of
// the program's globals, which may hold directives.
void freeSparesWithThread() {
  static const pthread_key_t Key = [] {
    pthread_key_t New{};
    pthread_key_create(&New, [](void *) {
      while (Spares)
        delete std::exchange(Spares, Spares->Outer);
    });
    return New;
  }();
  pthread_setspecific(Key, static_cast<void *>(&Spares));
}

Region *takeRegion() {
  if (Spares)
    return std::exchange(Spares, Spares->Outer);
  freeSparesWithThread();
  return new Region;
}

void recycle(Region *R) {
  // A longjmp or a coroutine may have left inner regions open.
  for (Region **Link = &Innermost; *Link; Link = &(*Link)->Outer)
    if (*Link == R) {
      *Link = R->Outer;
      break;
    }
  R->Queue = SyncQueue;
  R->Data.clear();
  R->Next.clear();
  R->OwnCopies.clear();
  R->EnteredAt.reset();
  R->Statics.reset();
  R->Queued = R->Computes = R->IsDescribed = R->IsStructured = R->HasUnwritten =
      false;
  R->Outer = std::exchange(Spares, R);
}

void finishOnDevice(Region &R) {
  if (R.Compared) {
    R.Compared->finish(R.Where);
    R.Compared.reset();
  }
  {
    Work W = R.work();
    if (R.EnteredAt == R.Dev->Epoch.load()) {
      if (R.Statics)
        R.Statics->leave(W, R.Data);
      leaveData(W, R.Data);
    }
    W.complete();
  }
  // The program chose another device inside the region: its context is the one
  // that CUDA libraries should find.
  if (Device *Now = currentDevice(R.Where); Now && Now != R.Dev)
    const Work Activation(R.Where, *Now);
}

void waitInRegion(Region &R, int Number, std::optional<QueueId> Which) {
  if (hasTools())
    R.Events.start(R, acc_construct_wait);
  if (!R.Dev)
    return;
  Device &Source = Number == ACC2CUDA_CURRENT_DEVICE
                       ? *R.Dev
                       : deviceNumbered(R.Where, Number);
  waitForQueues(R.Where, *R.Dev, R.Queue, Source, Which);
}

template <class Action>
void actOnData(Region &R, acc_construct_t Kind, Action Act) {
  if (hasTools())
    R.Events.start(R, Kind);
  if (R.Dev) {
    Work W = R.work();
    Act(W);
    if (!R.Computes || settings().Synchronous)
      W.complete();
    R.Queued = R.IsStructured;
  }
  R.Events.endAction();
}

void *writable(acc2cuda_address Address) { return pointerTo(hostPtr(Address)); }

} // namespace

Site acc2cuda::runtime::innermostDirective() {
  return Innermost ? Innermost->Where : Site();
}

acc2cuda_region *acc2cuda_begin(const char *File, const char *Function,
                                int Line) {
  Region *R = takeRegion();
  R->Where = {File, Function, Line,
              File ? acc_construct_data : acc_construct_runtime_api};
  R->Dev = currentDevice(R->Where);
  R->Outer = std::exchange(Innermost, R);
  const Settings &Asked = settings();
  if ((Asked.Notify & NotifyRegions) && File && R->Dev)
    notify("enter region", R->Where, R->Dev->Number, "");
  if (Asked.Time)
    R->StartTime = nowInNanoseconds();
  return R;
}

void acc2cuda_end(acc2cuda_region **Open) {
  Region *R = *Open;
  if (hasTools() && R->IsStructured)
    R->Events.startExit(*R);
  if (R->Queued)
    finishOnDevice(*R);
  if (R->Events.isInUse())
    R->Events.end();
  const Settings &Asked = settings();
  if ((Asked.Notify & NotifyRegions) && R->Where.File && R->Dev)
    notify("leave region", R->Where, R->Dev->Number, "");
  if (Asked.Time)
    recordUsage(R->Where, {.Entries = 1,
                           .Nanoseconds = nowInNanoseconds() - R->StartTime});
  recycle(R);
}

acc2cuda_region *acc2cuda_describe(acc2cuda_region *R, int Construct,
                                   int LastLine, int FunctionLine,
                                   int FunctionLastLine) {
  R->IsDescribed = true;
  R->Where.Construct = acc_construct_t(Construct);
  R->Where.LastLine = LastLine;
  R->Where.FunctionLine = FunctionLine;
  R->Where.FunctionLastLine = FunctionLastLine;
  if (hasTools())
    R->Events.describe(*R);
  return R;
}

int acc2cuda_offloads(acc2cuda_region *R) {
  if (!R->IsDescribed)
    R->Where.Construct = acc_construct_parallel;
  R->Computes = R->Dev != nullptr;
  if (R->Dev)
    return 1;
  announceHostFallback();
  if (hasTools())
    R->Events.start(*R, R->Where.Construct);
  return 0;
}

int acc2cuda_cores() {
  if (const int Asked = settings().Cores)
    return Asked;
  return omp_get_max_threads ? omp_get_max_threads() : 1;
}

void acc2cuda_use_host() { chooseNoDriver(); }

void acc2cuda_use_timing() { settings().Time = settings().Synchronous = true; }

void acc2cuda_use_synchronous() { settings().Synchronous = true; }

void acc2cuda_zero_allocations() { settings().ZeroAllocations = true; }

void acc2cuda_enlarge_heap() { settings().LargeHeap = true; }

void acc2cuda_async(acc2cuda_region *R, long long Argument) {
  R->Queue = queueFor(R->Where, Argument);
}

void acc2cuda_wait(acc2cuda_region *R, int Number, long long Argument) {
  waitInRegion(*R, Number, queueFor(R->Where, Argument));
}

void acc2cuda_wait_all(acc2cuda_region *R, int Number) {
  waitInRegion(*R, Number, std::nullopt);
}

void acc2cuda_object(acc2cuda_region *R, unsigned Action, const char *Name,
                     acc2cuda_address Object, acc2cuda_size Bytes) {
  R->HasUnwritten |= Action & ACC2CUDA_UNWRITTEN;
  if (!R->Dev)
    return;
  for (const auto &[Variable, Changed] : R->OwnCopies)
    if (Variable == hostPtr(Object) && !(Action & ACC2CUDA_ATTACH) &&
        (Changed || (Action & ACC2CUDA_COPYOUT)))
      fail(R->Where,
           format("this region has its own copy of '%s', which a routine in "
                  "another file %s; write copy(%s) here, or pass it to the "
                  "routine as an argument",
                  Name, Action & ACC2CUDA_COPYOUT ? "changes" : "uses", Name));
  R->Data.addObject(R->Where, Action, Name, hostPtr(Object), Bytes);
}

void acc2cuda_own_copy(acc2cuda_region *R, acc2cuda_address Variable,
                       int Changed) {
  R->OwnCopies.emplace_back(hostPtr(Variable), Changed);
}

void acc2cuda_section(acc2cuda_region *R, unsigned Action, const char *Name,
                      acc2cuda_address Base, acc2cuda_address Holder, int Rank,
                      const acc2cuda_bound *Shape) {
  R->HasUnwritten |= Action & ACC2CUDA_UNWRITTEN;
  if (R->Dev)
    R->Data.addSection(R->Where, Action, Name, hostPtr(Base), hostPtr(Holder),
                       Bounds(Shape, Rank));
}

void acc2cuda_elements(acc2cuda_region *R, unsigned Action, const char *Name,
                       acc2cuda_address Base, acc2cuda_address Holder,
                       long long Start, long long Length,
                       acc2cuda_size Stride) {
  const acc2cuda_bound Only{.start = Start, .length = Length, .stride = Stride};
  acc2cuda_section(R, Action, Name, Base, Holder, 1, &Only);
}

void acc2cuda_result(acc2cuda_region *R, acc2cuda_address Variable) {
  for (Piece &P : R->Data.Pieces)
    P.IsResult |= P.Host.Begin == hostPtr(Variable);
}

void acc2cuda_statics(acc2cuda_region *R, const acc2cuda_static_object *Objects,
                      int ObjectCount, const acc2cuda_static_pointers *Pointers,
                      int PointerCount) {
  if (!R->Statics)
    R->Statics.emplace();
  R->Statics->add({Objects, std::size_t(ObjectCount)},
                  {Pointers, std::size_t(PointerCount)});
}

void acc2cuda_static_escape(acc2cuda_region *R, const char *From,
                            const char *To) {
  if (!R->Statics)
    R->Statics.emplace();
  R->Statics->noteEscape(From, To);
}

void acc2cuda_enter(acc2cuda_region *R) {
  R->IsStructured = true;
  actOnData(*R, acc_construct_data, [&](Work &W) {
    enterData(W, R->Data, Lifetime::Structured);
    if (R->Statics)
      R->Statics->enter(W, R->Data);
    R->EnteredAt = W.Dev.Epoch.load();
  });
}

void acc2cuda_enter_data(acc2cuda_region *R) {
  actOnData(*R, acc_construct_enter_data,
            [&](Work &W) { enterData(W, R->Data, Lifetime::Dynamic); });
}

void acc2cuda_exit_data(acc2cuda_region *R) {
  actOnData(*R, acc_construct_exit_data,
            [&](Work &W) { exitData(W, R->Data); });
}

void acc2cuda_update(acc2cuda_region *R) {
  actOnData(*R, acc_construct_update, [&](Work &W) { updateData(W, R->Data); });
}

void acc2cuda_load(acc2cuda_region *R, acc2cuda_address Scalar, void *Value,
                   acc2cuda_size Bytes) {
  if (R->Dev) {
    Work W = R->work();
    const HostPtr Host = hostPtr(Scalar);
    const Mapping *M = W.State.Table.findWhole(rangeAt(Host, Bytes));
    if (M && R->Compared)
      R->Compared->watch(W, *M);
    if (M)
      W.download(hostPtr(Value), M->translate(Host), Bytes,
                 {M->Name.c_str(), /*Implicit=*/true});
    W.waitFor(W.Q);
    if (M)
      return;
  }
  std::memmove(Value, writable(Scalar), Bytes);
}

void acc2cuda_store(acc2cuda_region *R, acc2cuda_address Scalar,
                    const void *Value, acc2cuda_size Bytes) {
  if (R->Dev) {
    Work W = R->work();
    const HostPtr Host = hostPtr(Scalar);
    if (const Mapping *M = W.State.Table.findWhole(rangeAt(Host, Bytes))) {
      W.uploadSnapshot(M->translate(Host), Value, Bytes);
      return;
    }
    W.waitFor(W.Q);
  }
  std::memmove(writable(Scalar), Value, Bytes);
}

void acc2cuda_init(acc2cuda_region *R, int Type, int Number) {
  initDevices(R->Where, Type, Number);
}

void acc2cuda_shutdown(acc2cuda_region *R, int Type, int Number) {
  shutdownDevices(R->Where, Type, Number);
}

void acc2cuda_set_device(acc2cuda_region *R, int Type, int Number) {
  setDevice(R->Where, Type, Number);
}

void acc2cuda_set_default_async(acc2cuda_region *R, long long Argument) {
  setDefaultQueue(R->Where, Argument);
}

void acc2cuda_fail(acc2cuda_region *R, const char *Message) {
  fail(R->Where, Message);
}
