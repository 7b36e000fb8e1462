//===- HostDevice.cpp - The host as a device ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Runs kernels on the calling thread, in memory of this process.
///
//===----------------------------------------------------------------------===//

#include "HostInfo.h"
#include "HostTimer.h"
#include "gpubench/Backend/Host.h"
#include "gpubench/Measure/HostCode.h"
#include "gpubench/Record/CaseError.h"
#include "gpubench/Support/Error.h"
#include "gpubench/Support/Files.h"
#include "gpubench/Support/Units.h"
#include "llvm/Support/MathExtras.h"
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

using namespace gpubench;

namespace {
class HostDevice final : public Device {
public:
  const DeviceInfo &info() const override { return Info; }
  Error open() override { return Error::success(); }

  SmallVector<TimerKind, 2> timers() const override {
    return {TimerKind::Host};
  }
  Expected<std::unique_ptr<Timer>> createTimer(TimerKind) override {
    return std::make_unique<HostTimer>(evictionBytes(Info));
  }

  Expected<std::unique_ptr<LoadedKernel>> load(const CompiledKernel &Code,
                                               const LaunchShape &) override {
    return loadHostCode(Code, /*Stream=*/nullptr);
  }

  Expected<DeviceMemory> allocate(uint64_t Bytes) override;
  Expected<SharedMemory> share(uint64_t Bytes) override;
  Expected<DeviceMemory> attach(StringRef Handle, uint64_t Bytes) override;
  Error upload(void *To, const void *From, uint64_t Bytes) override {
    return copy(To, From, Bytes);
  }
  Error download(void *To, const void *From, uint64_t Bytes) override {
    return copy(To, From, Bytes);
  }
  Error copy(void *To, const void *From, uint64_t Bytes) override {
    std::memcpy(To, From, Bytes);
    return Error::success();
  }
  Error repack(const Repacking &Work) override;
  Error fill(const ElementSpan &Span, const FillPattern &Pattern) override;
  Expected<ScanResult> scan(const ElementSpan &Span,
                            const ElementTest &Test) override;
  Error synchronize() override { return Error::success(); }

private:
  DeviceInfo Info = describeHost();
};
} // namespace

/// The system grants more than it has, and later kills some process for it.
static Error checkAvailable(uint64_t Bytes) {
  constexpr uint64_t TrivialBytes = uint64_t(16) << 20;
  std::optional<uint64_t> Available =
      Bytes > TrivialBytes ? availableMemoryBytes() : std::nullopt;
  if (!Available || Bytes <= *Available)
    return Error::success();
  return makeCaseError(ErrorKind::OutOfMemory,
                       "only " + formatQuantity(*Available, "B") +
                           " of memory is available");
}

Expected<DeviceMemory> HostDevice::allocate(uint64_t Bytes) {
  if (Error E = checkAvailable(Bytes))
    return E;
  // With a closed page on each side, a stray access faults instead of harming a
  // later case. Mapping the pages now makes checkAvailable() count them.
  uint64_t Page = sysconf(_SC_PAGESIZE);
  uint64_t Total = llvm::alignTo(Bytes, Page) + 2 * Page;
  auto *Base = static_cast<char *>(
      mmap(nullptr, Total, PROT_READ | PROT_WRITE,
           MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0));
  if (Base == MAP_FAILED)
    return makeCaseError(ErrorKind::OutOfMemory, "out of memory");
  mprotect(Base, Page, PROT_NONE);
  mprotect(Base + Total - Page, Page, PROT_NONE);
  return DeviceMemory(Base + Page, [=](void *) { munmap(Base, Total); });
}

static Expected<DeviceMemory> mapShared(FileDescriptor File, uint64_t Bytes) {
  void *Data = mmap(nullptr, Bytes, PROT_READ | PROT_WRITE,
                    MAP_SHARED | MAP_POPULATE, File.get(), 0);
  if (Data == MAP_FAILED)
    return makeErrnoError("cannot map shared memory");
  auto Kept = std::make_shared<FileDescriptor>(std::move(File));
  return DeviceMemory(Data, [Kept, Bytes](void *Own) { munmap(Own, Bytes); });
}

/// A file without a name leaves nothing behind when its owner is killed, and is
/// not bound by the size of /dev/shm, which is tiny in containers.
Expected<SharedMemory> HostDevice::share(uint64_t Bytes) {
  if (Error E = checkAvailable(Bytes))
    return E;
  FileDescriptor File(memfd_create("gpubench", MFD_CLOEXEC));
  if (!File || ftruncate(File.get(), static_cast<off_t>(Bytes)) != 0)
    return makeErrnoError("cannot make shared memory");
  SharedMemory Shared{
      .Handle =
          ("/proc/" + Twine(getpid()) + "/fd/" + Twine(File.get())).str()};
  if (Error E = mapShared(std::move(File), Bytes).moveInto(Shared.Memory))
    return E;
  return Shared;
}

Expected<DeviceMemory> HostDevice::attach(StringRef Handle, uint64_t Bytes) {
  FileDescriptor File(::open(Handle.str().c_str(), O_RDWR | O_CLOEXEC));
  if (!File)
    return makeErrnoError("cannot open the shared memory '" + Handle + "'");
  return mapShared(std::move(File), Bytes);
}

Error HostDevice::repack(const Repacking &Work) {
  const ElementSpan &Span = Work.Array.Elements;
  if (Work.isPlain())
    return copy(Work.destination(), Work.source(), Span.sizeBytes());
  for (uint64_t I = 0; I != Span.Count; ++I)
    Work.apply(I);
  return Error::success();
}

/// Calls \p Visit with \p Span, in such a way that the compiler knows the
/// commonest types and takes the choice of type out of the loop.
template <typename Fn>
[[gnu::flatten]] static void specialize(const ElementSpan &Span, Fn Visit) {
  if (Span.Type == ElementType::F32)
    Visit(ElementSpan{Span.Data, Span.Count, ElementType::F32});
  else if (Span.Type == ElementType::I32)
    Visit(ElementSpan{Span.Data, Span.Count, ElementType::I32});
  else
    Visit(Span);
}

Error HostDevice::fill(const ElementSpan &Span, const FillPattern &Pattern) {
  specialize(Span, [Pattern](ElementSpan S) {
    for (uint64_t I = 0; I != S.Count; ++I)
      storeElement(S.Data, S.Type, I, Pattern.at(I, S.Type));
  });
  return Error::success();
}

Expected<ScanResult> HostDevice::scan(const ElementSpan &Span,
                                      const ElementTest &Test) {
  ScanResult Result;
  specialize(Span, [&Result, Test](ElementSpan S) {
    ScanResult Local;
    for (uint64_t I = 0; I != S.Count; ++I)
      Test.apply(S, I, Local);
    Result = Local;
  });
  return Result;
}

std::unique_ptr<Device> gpubench::createHostDevice() {
  return std::make_unique<HostDevice>();
}
