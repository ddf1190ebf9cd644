// -gpu=autocompare for one region: the host version starts from the data that
// the device had, its results are compared, and then it is undone.

#ifndef ACC2CUDA_RUNTIME_CHECKS_COMPARISON_H
#define ACC2CUDA_RUNTIME_CHECKS_COMPARISON_H

#include "Device/Work.h"

namespace acc2cuda::runtime {

class Comparison {
public:
  /// The arguments of acc2cuda_compare.
  struct Numbers {
    std::string Name;
    HostPtr Base;
    int Depth;
    std::size_t Stride, Elements;
    const char *Member;
    std::size_t Offset, Count, Bytes;
    int Kind;
  };

  /// Before a kernel may use it; also watches what its pointers are attached
  /// to.
  void watch(Work &W, const Mapping &M);
  void keep(HostRange Variable);
  void add(Numbers More) { Compared.push_back(std::move(More)); }
  /// The host version cannot run if it holds a pointer to device memory.
  void inspectArgument(const Work &W, HostRange Value);

  /// Returns whether the host version is to run.
  bool replay(Work &W);
  void finish(const Site &Where);

private:
  using Bytes = std::vector<char>;

  struct Watched {
    HostRange Host;
    /// What the device had before and after its kernels.
    Bytes Before, Result;
    /// What the program goes on with.
    Bytes Restored;
  };

  void compare(const Site &Where, const Numbers &Data) const;
  [[nodiscard]] const Watched *find(HostPtr Base) const;

  std::vector<Watched> Variables;
  /// By the end of the host range.
  std::map<HostPtr, Watched> Mappings;
  std::map<HostPtr, HostPtr> EndByBase;
  std::vector<Numbers> Compared;
  bool Comparable = true;
  bool Replaying = false;
};

} // namespace acc2cuda::runtime

#endif
