#include "PtxModule.h"
#include "Cubin.h"
#include "Profile.h"
#include "Run.h"
#include "acc2cuda/Runtime/Image.h"

namespace acc2cuda::simulator {
namespace {

using emulator::refuse;
using image::PartKind;

Result refusePtx(const ptx::Error &Why) {
  if (!Why.Where.empty()) {
    emulator::reportAt(Why.Where, Why.Message);
    return Result::InvalidPtx;
  }
  return refuse(
      Result::InvalidPtx,
      "cannot read the PTX" +
          (Why.Line ? " at its line " + std::to_string(Why.Line) : "") + ": " +
          Why.Message);
}

class PtxModule final : public emulator::Module {
public:
  PtxModule(emulator::Memory &Space, int Device) : Code(Space, Device) {}

  Result findKernel(std::string_view Name,
                    const emulator::Runnable *&Out) override {
    const Symbol *Found = Code.find(Name);
    if (!Found || !Found->Code || !Found->Code->Syntax->IsKernel)
      return Result::NotFound;
    try {
      Kernel &K =
          Kernels.try_emplace(Found->Code, Code, *Found->Code).first->second;
      // Only ptxas knows these. Its frame holds the spills too.
      if (const auto Known = Resources.find(Name); Known != Resources.end()) {
        K.Needs.Registers = Known->second.Registers;
        K.Needs.ReservedLocalBytes = Known->second.StackBytes;
        K.Needs.LocalBytes =
            std::max(K.Needs.LocalBytes, Known->second.StackBytes);
      }
      K.From = Compiled[std::string(Name)];
      Out = &K;
      return Result::Success;
    } catch (const ptx::Error &Why) {
      return refusePtx(Why);
    }
  }

  [[nodiscard]] std::optional<emulator::Buffer>
  findVariable(std::string_view Name) const override {
    const Symbol *Found = Code.find(Name);
    if (!Found || !Found->Address)
      return std::nullopt;
    return emulator::Buffer{Found->Address, Found->Data->bytes()};
  }

  Program Code;
  CubinResources Resources;
  std::map<std::string, Compilation> Compiled;

private:
  std::map<const Function *, Kernel> Kernels;
};

} // namespace

Result loadModule(const void *Image, emulator::Memory &Space, int Device,
                  std::unique_ptr<emulator::Module> &Out) {
  const auto *Bytes = static_cast<const char *>(Image);
  const auto Head = image::readHeader({Bytes, sizeof(image::Header)});
  const auto Whole = Head ? image::read({Bytes, Head->Bytes}) : std::nullopt;
  if (!Whole)
    return refuse(Result::InvalidImage, "the image is damaged");
  std::vector<std::string_view> Texts;
  for (const image::Part &Part : Whole->Parts)
    if (Part.Kind == PartKind::Ptx || Part.Kind == PartKind::PtxPiece)
      Texts.push_back(Part.Bytes);
  if (Texts.empty())
    return Result::NoBinaryForGpu;

  auto New = std::make_unique<PtxModule>(Space, Device);
  try {
    if (!New->Code.link(Texts))
      return Result::OutOfMemory;
  } catch (const ptx::Error &Why) {
    return refusePtx(Why);
  }
  if (const std::string_view Cubin = Whole->find(PartKind::Cubin);
      !Cubin.empty()) {
    std::optional<CubinResources> Resources = readResources(Cubin);
    if (!Resources)
      return refuse(Result::InvalidImage, "the machine code is damaged");
    New->Resources = std::move(*Resources);
  }
  addSourcesToProfile(Whole->find(PartKind::Sources));
  New->Compiled = readFingerprints(Whole->find(PartKind::Fingerprints));
  Out = std::move(New);
  return Result::Success;
}

} // namespace acc2cuda::simulator
