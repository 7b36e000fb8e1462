//===- Workspace.h - The buffers of a case ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Allocates, initialises and guards the memory that a kernel is given.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_MEASURE_WORKSPACE_H
#define GPUBENCH_LIB_MEASURE_WORKSPACE_H

#include "gpubench/Measure/Device.h"

namespace gpubench {

/// Two patterns that mark output as unwritten. No right answer equals both, and
/// for a float both are NaNs.
enum class Poison : uint8_t { First, Second };

ElementBits poisonBits(Poison Which, ElementType Type);

/// \p Value is a number that fits \p Type.
ElementBits encodeScalar(const Scalar &Value, ElementType Type);

inline bool isInput(const Argument &Arg) {
  return Arg.Use == Role::In || Arg.Use == Role::InOut;
}

class Workspace {
public:
  static constexpr uint64_t GuardBytes = 4096;

  struct Buffer {
    Argument Arg;
    /// Holds Elements, with a guard zone on each side, unless they have been
    /// placed elsewhere.
    DeviceMemory Memory;
    ElementSpan Elements;
    /// The first contents of an inout buffer.
    DeviceMemory Original;
    /// Which sequence of random values it gets.
    uint64_t Stream = 0;
    /// That of an in buffer, from seal() until it is filled again.
    std::optional<uint64_t> Checksum;

    uint64_t guardedBytes() const { return Arg.sizeBytes() + 2 * GuardBytes; }
    /// Says where its first guard zone starts.
    void placeAt(void *Start) {
      Elements.Data = static_cast<char *>(Start) + GuardBytes;
    }
  };

  /// Allocates and initialises the buffers among \p Args. An input gets the
  /// random values of its namesake in \p Model, or else those for its position.
  static Expected<std::unique_ptr<Workspace>>
  create(Device &Dev, ArrayRef<Argument> Args,
         const Workspace *Model = nullptr);

  Device &device() const { return Dev; }
  ArrayRef<Buffer> buffers() const { return Buffers; }
  MutableArrayRef<Buffer> buffers() { return Buffers; }
  /// Null if there is no such buffer.
  const Buffer *find(StringRef Name) const;

  /// Whether create() would make the same buffers for \p Args.
  bool suits(ArrayRef<Argument> Args) const;
  bool hasRandomInput() const;
  bool needsRestoring() const;

  /// Gives all but the out buffers their first contents. Another \p Seed gives
  /// other random values.
  Error initialize(uint64_t Seed);
  /// Readies a launch that no earlier one can help: poisons the outputs, and
  /// gives the random inputs values that they have never had.
  Error renew();
  /// Writes the present random inputs again, and restores the inout buffers.
  Error redraw();
  /// Gives the inout buffers their first contents again.
  Error restore();
  /// Fills the out buffers.
  Error poison(Poison Which);
  /// Fails if anything was written just before or after a buffer.
  Error checkGuards() const;
  /// Notes what the in buffers hold, if they have been filled since last time.
  Error seal();
  /// Fails if an in buffer has changed since it was sealed.
  Error checkSeals() const;

private:
  explicit Workspace(Device &Dev) : Dev(Dev) {}

  Error add(const Argument &Arg);
  void chooseStreams(const Workspace *Model);
  Error initialize(Buffer &B, uint64_t Seed);
  Expected<uint64_t> checksum(const Buffer &B) const;

  Device &Dev;
  std::vector<Buffer> Buffers;
  /// That of the present inputs, and the last that renew() chose. The checks
  /// use 0 and 1.
  uint64_t PresentSeed = 0, NewestSeed = 1;
};

} // namespace gpubench

#endif // GPUBENCH_LIB_MEASURE_WORKSPACE_H
