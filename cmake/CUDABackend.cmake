# Decides whether the CUDA backend is built, and sets:
#
#   GPUBENCH_HAVE_CUDA          whether it is
#   GPUBENCH_CUDA_PROBLEM       why not
#   GPUBENCH_CUDA_INCLUDE_DIRS  the headers of the runtime, NVRTC and CUPTI
#   GPUBENCH_CUDA_ROOT          the folder with the toolkit's include/ and its
#                               lib/ or lib64/
#   GPUBENCH_NVCC               the compiler for sources that NVRTC rejects

set(GPUBENCH_CUDA_MINIMUM 12.8)

# A macro, so that the imported targets and the results outlive it.
macro(gpubench_find_cuda)
  find_package(CUDAToolkit QUIET)
  if(NOT CUDAToolkit_FOUND)
    set(GPUBENCH_CUDA_PROBLEM "no CUDA toolkit was found")
  elseif(CUDAToolkit_VERSION VERSION_LESS GPUBENCH_CUDA_MINIMUM)
    set(GPUBENCH_CUDA_PROBLEM
      "the toolkit in ${CUDAToolkit_BIN_DIR} is ${CUDAToolkit_VERSION}")
  else()
    gpubench_find_cuda_parts()
  endif()
endmacro()

function(gpubench_find_cuda_parts)
  # conda-forge keeps the headers under targets/ only, so the root is taken from
  # them and not from nvcc. NVIDIA's installer may keep CUPTI under extras/.
  list(GET CUDAToolkit_INCLUDE_DIRS 0 include_dir)
  cmake_path(GET include_dir PARENT_PATH root)
  set(prefixes "${root}" "${CUDAToolkit_BIN_DIR}/../extras/CUPTI")

  set(missing)
  if(NOT CUDAToolkit_NVCC_EXECUTABLE)
    list(APPEND missing nvcc)
  endif()
  if(NOT TARGET CUDA::cudart_static)
    list(APPEND missing libcudart_static.a)
  endif()

  set(include_dirs ${CUDAToolkit_INCLUDE_DIRS})
  foreach(part nvrtc cupti)
    find_path(GPUBENCH_${part}_INCLUDE_DIR ${part}.h
      PATHS ${prefixes} PATH_SUFFIXES include NO_DEFAULT_PATH)
    if(NOT GPUBENCH_${part}_INCLUDE_DIR)
      list(APPEND missing ${part}.h)
    endif()
    list(APPEND include_dirs "${GPUBENCH_${part}_INCLUDE_DIR}")
  endforeach()

  if(missing)
    list(JOIN missing ", " missing)
    set(GPUBENCH_CUDA_PROBLEM "the toolkit in ${root} lacks ${missing}"
      PARENT_SCOPE)
    return()
  endif()
  list(REMOVE_DUPLICATES include_dirs)
  set(GPUBENCH_HAVE_CUDA ON PARENT_SCOPE)
  set(GPUBENCH_CUDA_INCLUDE_DIRS "${include_dirs}" PARENT_SCOPE)
  set(GPUBENCH_CUDA_ROOT "${root}" PARENT_SCOPE)
  set(GPUBENCH_NVCC "${CUDAToolkit_NVCC_EXECUTABLE}" PARENT_SCOPE)
endfunction()

include(ChooseBackend)
string(CONCAT cuda_advice
  "Install CUDA ${GPUBENCH_CUDA_MINIMUM} or later with nvcc, NVRTC and CUPTI"
  " (docs/Building.md says how),\n     and name its folder with"
  " -DCUDAToolkit_ROOT=DIR in a new build folder")
gpubench_choose_backend(CUDA gpubench_find_cuda "${cuda_advice}")
