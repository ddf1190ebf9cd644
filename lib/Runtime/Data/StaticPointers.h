// Pointers from one static object to another, during one compute region.

#ifndef ACC2CUDA_RUNTIME_DATA_STATICPOINTERS_H
#define ACC2CUDA_RUNTIME_DATA_STATICPOINTERS_H

#include "Clauses.h"
#include "Device/Work.h"

#include <set>

namespace acc2cuda::runtime {

class StaticPointers {
public:
  void add(std::span<const acc2cuda_static_object> NewObjects,
           std::span<const acc2cuda_static_pointers> Pointers);
  /// See acc2cuda_static_escape.
  void noteEscape(const char *From, const char *To);
  /// After enterData. The targets that it maps become pieces of `Data`.
  void enter(Work &W, Clauses &Data);
  /// Before leaveData.
  void leave(Work &W, const Clauses &Data);

private:
  struct Object;
  struct Run {
    HostPtr First;
    std::size_t Count, Stride;
    Object *Initial;
    bool IsFollowed, IsEnd;
  };
  struct Object {
    const char *Name;
    HostRange Host;
    unsigned Action;
    bool IsSearched = false, IsTarget = false;
    std::vector<Run> Pointers;
  };
  struct Aim {
    HostPtr Holder, Value;
    Object *Target;
  };

  template <class Visitor>
  static void forEachPointer(const Object &O, HostRange Within, Visitor Visit);
  Object *objectAt(HostPtr Address, Object *Likely);
  void findAims(Work &W, const Clauses &Data, const Object &O,
                std::vector<Aim> &Found);
  HostPtr hostAddress(Work &W, DevicePtr Address, Object *Likely);
  void restore(Work &W, const Clauses &Data, const Object &O, const Mapping &M);
  void warnOfEscape(const Site &Where) const;

  /// By their first byte.
  std::map<HostPtr, Object> Objects;
  std::vector<Object *> Named;
  /// The pointers that `enter` attached.
  std::set<HostPtr> Translated;
  bool MapsTargets = false;
  /// The names at the two ends of an escape, as far as they are known.
  const char *EscapesFrom = nullptr, *EscapesTo = nullptr;
};

} // namespace acc2cuda::runtime

#endif
