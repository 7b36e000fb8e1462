//===- Autotune.h - What gpubench.autotune calls ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// These functions serve the Python package alone, and may change with it. So
/// this header is not installed.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_CAPI_AUTOTUNE_H
#define GPUBENCH_LIB_CAPI_AUTOTUNE_H

#include "gpubench-c/gpubench.h"

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

/// Memory that a worker can map, on the backend of the options.
struct gpubench_block;

GPUBENCH_API gpubench_error *
gpubench_block_create(uint64_t bytes, const gpubench_options *options,
                      gpubench_block **block);
GPUBENCH_API void gpubench_block_free(gpubench_block *block);
GPUBENCH_API void *gpubench_block_address(const gpubench_block *block);
/// As the worker's protocol spells it.
GPUBENCH_API const char *gpubench_block_handle(const gpubench_block *block);

/// A search that has ended.
struct gpubench_search;

GPUBENCH_API void gpubench_search_free(gpubench_search *search);
GPUBENCH_API gpubench_error *
gpubench_search_write(const gpubench_search *const *searches, size_t count,
                      const char *path);

/// A worker, which may serve one search after another.
struct gpubench_replayer;

/// \p tools is the folder of the workers' programs.
GPUBENCH_API gpubench_replayer *
gpubench_replayer_create(const char *tools, unsigned device,
                         const gpubench_options *options);
GPUBENCH_API void gpubench_replayer_free(gpubench_replayer *replayer);
/// Whether a worker has ever opened the device.
GPUBENCH_API int
gpubench_replayer_has_opened(const gpubench_replayer *replayer);

/// Runs the search that \p job describes in JSON. \p serve reads each request
/// and answers it, with the two functions below.
GPUBENCH_API gpubench_error *
gpubench_replayer_tune(gpubench_replayer *replayer, const char *job,
                       gpubench_callback *serve,
                       const gpubench_options *options,
                       gpubench_records *records, gpubench_search **search);
GPUBENCH_API const char *
gpubench_replayer_request(const gpubench_replayer *replayer);
GPUBENCH_API void gpubench_replayer_answer(gpubench_replayer *replayer,
                                           const char *answer);
}
// NOLINTEND(readability-identifier-naming)

#endif // GPUBENCH_LIB_CAPI_AUTOTUNE_H
