// The kind of module that -gpu=emulate makes: a shared object.

#ifndef ACC2CUDA_LIB_EMULATOR_COMPILED_COMPILEDMODULE_H
#define ACC2CUDA_LIB_EMULATOR_COMPILED_COMPILEDMODULE_H

#include "Module.h"

namespace acc2cuda::emulator {

/// Takes the bytes of an image::PartKind::Emulated part.
Loader loadCompiledModule;

} // namespace acc2cuda::emulator

#endif
