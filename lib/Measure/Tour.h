//===- Tour.h - A kernel's buffers at many addresses ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Where its buffers lie in a GPU's memory changes a short kernel's time by
/// some percent, and each process gets other memory. Moving the buffers before
/// each sample makes that noise between samples, where it is seen and averages
/// out.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_MEASURE_TOUR_H
#define GPUBENCH_LIB_MEASURE_TOUR_H

#include "Workspace.h"

namespace gpubench {

/// Takes the buffers of some workspaces, with their contents and guard zones,
/// from site to site. Each site holds them all, so one copy moves them.
class Tour {
public:
  /// Null if the buffers are too large, or there is no room. \p Spaces are on
  /// \p Dev, and must outlive the result.
  static std::unique_ptr<Tour> plan(Device &Dev, ArrayRef<Workspace *> Spaces);

  /// Moves the buffers to the site of round number \p Round.
  Error visit(uint64_t Round);
  /// Moves them back into their own memory, and waits for that.
  Error end();

private:
  struct Traveller {
    Workspace::Buffer *Buffer;
    uint64_t Offset;

    /// Where its first guard zone starts.
    void *at(char *Site) const {
      return Site ? Site + Offset : Buffer->Memory.get();
    }
  };

  explicit Tour(Device &Dev) : Dev(Dev) {}

  /// A null site stands for the buffers' own memory.
  Error copy(char *To, char *From);
  Error moveTo(char *Site);

  Device &Dev;
  std::vector<Traveller> Travellers;
  DeviceMemory Sites;
  uint64_t SiteBytes = 0, NumSites = 0;
  char *Present = nullptr;
};

} // namespace gpubench

#endif // GPUBENCH_LIB_MEASURE_TOUR_H
