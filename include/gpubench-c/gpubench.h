//===- gpubench.h - The C interface -------------------------------*- C -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Times callables within the caller's process, and reads, writes and compares
/// records. docs/Library.md is the guide.
///
/// A function that can fail returns a gpubench_error, which is null on success
/// and must otherwise be freed. Text is UTF-8 and is copied. The library prints
/// nothing unless it is asked to, and never exits. An object may be used by one
/// thread at a time.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_C_GPUBENCH_H
#define GPUBENCH_C_GPUBENCH_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define GPUBENCH_API __attribute__((visibility("default")))

// C has its own conventions.
// NOLINTBEGIN(readability-identifier-naming, modernize-*)

/// Such as "0.1.0".
GPUBENCH_API const char *gpubench_version(void);

//===----------------------------------------------------------------------===//
// Errors
//===----------------------------------------------------------------------===//

typedef struct gpubench_error gpubench_error;

GPUBENCH_API const char *gpubench_error_message(const gpubench_error *error);
/// The error.kind of a record that failed so, such as "crash" or "other".
GPUBENCH_API const char *gpubench_error_kind(const gpubench_error *error);
/// Each free function accepts null.
GPUBENCH_API void gpubench_error_free(gpubench_error *error);

//===----------------------------------------------------------------------===//
// Options
//===----------------------------------------------------------------------===//

/// Settings under the names of the tools' options. Each function takes those
/// that concern it, and takes null for the defaults.
///
/// To measure: timer, cache, load, samples, min-samples, precision, max-time,
/// warmup-ms, rep-ms, quantiles, backend ("host" leaves the GPU alone), set.
/// To tune: those, and strategy, budget, seed, time-limit, journal, fresh,
/// metric. To load: encoding, from, unit, better, center, where, set. To
/// compare: split, base, suffix, ignore, group-by, force, metric, center,
/// threshold, alpha, noise, tolerance, gate, strict, allow-missing,
/// allow-failed.
typedef struct gpubench_options gpubench_options;

GPUBENCH_API gpubench_options *gpubench_options_create(void);
GPUBENCH_API void gpubench_options_free(gpubench_options *options);
/// Makes gpubench_options_set() refuse an option that is of no use for
/// \p purpose: "measure", "tune", "load" or "compare".
GPUBENCH_API gpubench_error *
gpubench_options_restrict(gpubench_options *options, const char *purpose);
/// \p value is as on the command line, such as "0.5%", "0.2,0.8" or, for "set",
/// "KEY=VALUE". A switch takes "true" or "false". Null only checks \p name,
/// which may have '_' for '-'. A value that contradicts another is refused.
GPUBENCH_API gpubench_error *gpubench_options_set(gpubench_options *options,
                                                  const char *name,
                                                  const char *value);

/// Hears warnings about inputs, and who holds a device that is waited for.
typedef void gpubench_listener(void *data, const char *message);
GPUBENCH_API void gpubench_options_set_listener(gpubench_options *options,
                                                gpubench_listener *listener,
                                                void *data);

/// Returns 0, or else ends what called it with an error. It must not unwind.
typedef int gpubench_callback(void *data);
/// \p waiting is called every few milliseconds while a measurement waits for
/// its device or for another thread's measurement, and can end the wait.
GPUBENCH_API void gpubench_options_set_waiting(gpubench_options *options,
                                               gpubench_callback *waiting,
                                               void *data);

//===----------------------------------------------------------------------===//
// Records
//===----------------------------------------------------------------------===//

/// A list of records.
typedef struct gpubench_records gpubench_records;

GPUBENCH_API gpubench_records *gpubench_records_create(void);
GPUBENCH_API void gpubench_records_free(gpubench_records *records);
GPUBENCH_API size_t gpubench_records_size(const gpubench_records *records);

/// One record as a line of JSON, or null if there is no such record. It is
/// valid until the next call with \p records.
GPUBENCH_API const char *gpubench_records_json(gpubench_records *records,
                                               size_t index);
/// The value of a metric, or of the primary one for null. NaN if there is none.
GPUBENCH_API double gpubench_records_value(const gpubench_records *records,
                                           size_t index, const char *metric);

/// Appends the record that \p json holds.
GPUBENCH_API gpubench_error *
gpubench_records_add_json(gpubench_records *records, const char *json);
/// Appends the results in a file or directory, in any format that
/// gpubench-parse knows. After an error, those that could be read have been
/// appended.
GPUBENCH_API gpubench_error *
gpubench_records_load(gpubench_records *records, const char *path,
                      const gpubench_options *options);
/// Writes to a file, or to standard output for "-". \p format is as for
/// gpubench-parse, or null to follow the extension.
GPUBENCH_API gpubench_error *
gpubench_records_write(const gpubench_records *records, const char *path,
                       const char *format);

//===----------------------------------------------------------------------===//
// Measuring
//===----------------------------------------------------------------------===//

/// Something to time, with its name and parameters.
typedef struct gpubench_case gpubench_case;

/// Does the work of a gpubench_callback \p calls times.
typedef int gpubench_loop(void *data, uint64_t calls);

/// \p run may launch work on any stream, from any thread, and may synchronise.
/// All the callbacks of the case get \p data.
GPUBENCH_API gpubench_case *
gpubench_case_create(const char *name, gpubench_callback *run, void *data);
GPUBENCH_API void gpubench_case_free(gpubench_case *subject);

/// \p setup is called before every call of run, and is not timed.
GPUBENCH_API void gpubench_case_set_setup(gpubench_case *subject,
                                          gpubench_callback *setup);
/// \p loop is called in place of run. It keeps the cost of a callback out of a
/// call that is too short for the host's clock.
GPUBENCH_API void gpubench_case_set_loop(gpubench_case *subject,
                                         gpubench_loop *loop);
/// The work in one call, which gives the metrics bandwidth and flops.
GPUBENCH_API void gpubench_case_set_bytes(gpubench_case *subject, double bytes);
GPUBENCH_API void gpubench_case_set_flops(gpubench_case *subject, double flops);
/// The type of those flops, such as "bf16", which gives flops_utilization.
GPUBENCH_API gpubench_error *
gpubench_case_set_flops_type(gpubench_case *subject, const char *type);

/// These set a parameter. A null string is a null.
GPUBENCH_API void gpubench_case_set_int(gpubench_case *subject, const char *key,
                                        int64_t value);
GPUBENCH_API void gpubench_case_set_float(gpubench_case *subject,
                                          const char *key, double value);
GPUBENCH_API void gpubench_case_set_bool(gpubench_case *subject,
                                         const char *key, int value);
GPUBENCH_API void gpubench_case_set_string(gpubench_case *subject,
                                           const char *key, const char *value);

/// Times the cases, interleaved if there are several, and appends a record for
/// each. It uses the calling thread's current GPU, or the host if there is
/// none. Measurements in one process take turns, and cannot be nested.
GPUBENCH_API gpubench_error *gpubench_measure(gpubench_case *const *cases,
                                              size_t count,
                                              const gpubench_options *options,
                                              gpubench_records *records);

//===----------------------------------------------------------------------===//
// Comparing
//===----------------------------------------------------------------------===//

typedef struct gpubench_report gpubench_report;

/// As gpubench-compare. If \p candidate is null, \p base is split.
GPUBENCH_API gpubench_error *gpubench_compare(const gpubench_records *base,
                                              const gpubench_records *candidate,
                                              const gpubench_options *options,
                                              gpubench_report **report);
GPUBENCH_API void gpubench_report_free(gpubench_report *report);

/// The comparisons and then the summaries, as JSON Lines. It lives as long as
/// the report.
GPUBENCH_API const char *gpubench_report_json(gpubench_report *report);
/// The exit status that gpubench-compare would have: with "gate", 3 for a
/// regression and 1 if the gate cannot pass; otherwise 0.
GPUBENCH_API int gpubench_report_status(const gpubench_report *report);
/// \p format is as for gpubench-compare, or null to follow the extension.
GPUBENCH_API gpubench_error *
gpubench_report_write(const gpubench_report *report, const char *path,
                      const char *format);

// Tuning

/// Searches for the fastest configuration of something in this process. Its
/// callbacks concern gpubench_tuner_config(). One that fails, as one of a case
/// may too, ends the tune unless it has called gpubench_tuner_reject().
typedef struct gpubench_tuner gpubench_tuner;

/// \p json is an object with these keys, of which only "tune" is needed:
///   "tune"         each parameter's array of values
///   "constraints"  an array of expressions, as in a spec
///   "defaults"     the values in use today
///   "identity"     text that changes with the code and its inputs; without it
///                  there is no journal
///   "partial_identity"  true if that text may miss a change, so that only an
///                  unfinished tune is to be resumed
/// \p like gives the records their name, parameters, bytes and flops. \p bind
/// must call gpubench_tuner_offer(). All the tuner's callbacks get \p data.
GPUBENCH_API gpubench_error *gpubench_tuner_create(const char *json,
                                                   const gpubench_case *like,
                                                   gpubench_callback *bind,
                                                   void *data,
                                                   gpubench_tuner **tuner);
GPUBENCH_API void gpubench_tuner_free(gpubench_tuner *tuner);

/// \p filter is a further constraint: what it rejects is not in the space.
GPUBENCH_API void gpubench_tuner_set_filter(gpubench_tuner *tuner,
                                            gpubench_callback *filter);
/// \p verify is called in place of a case's first, untimed call. It runs the
/// configuration and checks the result.
GPUBENCH_API void gpubench_tuner_set_verify(gpubench_tuner *tuner,
                                            gpubench_callback *verify);

/// A JSON object that is valid until the callback returns.
GPUBENCH_API const char *gpubench_tuner_config(const gpubench_tuner *tuner);
/// Gives the callbacks that run the configuration. \p subject is copied.
GPUBENCH_API void gpubench_tuner_offer(gpubench_tuner *tuner,
                                       const gpubench_case *subject);
/// Blames the configuration for the failure that the callback is about to
/// return. \p kind is a record's error.kind, such as "wrong-result".
GPUBENCH_API void gpubench_tuner_reject(gpubench_tuner *tuner, const char *kind,
                                        const char *message);

/// Appends a record for each trial, and last the winner if any worked.
GPUBENCH_API gpubench_error *gpubench_tuner_run(gpubench_tuner *tuner,
                                                const gpubench_options *options,
                                                gpubench_records *records);
/// Writes the latest run. \p format is as for gpubench-tune, or null to follow
/// the extension.
GPUBENCH_API gpubench_error *gpubench_tuner_write(const gpubench_tuner *tuner,
                                                  const char *path,
                                                  const char *format);

//===----------------------------------------------------------------------===//
// Leases
//===----------------------------------------------------------------------===//

/// \p id is what to lease the device by. \p environment has a line NAME=VALUE
/// for each variable that shows a new process this device alone.
typedef void gpubench_device_visitor(void *data, const char *backend,
                                     unsigned ordinal, const char *id,
                                     const char *environment);

/// Visits each device that the visibility masks allow, and makes no context.
/// \p backend and \p selection are as --backend and --devices. \p tools is the
/// directory of gpubench-run, or else PATH is searched. All three may be null.
GPUBENCH_API gpubench_error *
gpubench_list_devices(const char *backend, const char *selection,
                      const char *tools, gpubench_device_visitor *visit,
                      void *data);

/// Exclusive use of a device, until it is freed or its process dies.
typedef struct gpubench_lease gpubench_lease;

/// Waits for the first free device among \p ids. \p waiting, which may be null,
/// is called every few milliseconds meanwhile, and can end the wait.
GPUBENCH_API gpubench_error *gpubench_lease_acquire(
    const char *const *ids, size_t count, const gpubench_options *options,
    gpubench_callback *waiting, void *data, gpubench_lease **lease);
GPUBENCH_API void gpubench_lease_free(gpubench_lease *lease);
/// The position of the leased device in ids.
GPUBENCH_API size_t gpubench_lease_index(const gpubench_lease *lease);
/// Measurements, in this process or another, work under the lease instead of
/// waiting for it while the variable GPUBENCH_LEASES has this value.
GPUBENCH_API const char *gpubench_lease_token(const gpubench_lease *lease);

// NOLINTEND(readability-identifier-naming, modernize-*)

#ifdef __cplusplus
}
#endif

#endif // GPUBENCH_C_GPUBENCH_H
