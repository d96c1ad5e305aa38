settled: [toolkit-not-found, unsupported-architecture, host-compiler]
codes:
  - {errors: ["nvrtc:*"], severity: symptom}
shapes:
  - error: toolkit-not-found
    say:
      - CUDA_HOME {environment variable is not set,is not set,does not exist,is None}
      - CUDA was not found on the system
      - "{Could not find,Failed to find,Cannot find,Unable to find} nvcc"
      - nvcc {not found,was not found,command not found,No such file or directory,binary could not be located,path could not be located,is not recognized}
      - "[Errno 2] No such file or directory: 'nvcc'"
      - Cannot find cuda toolkit path
      - Couldn't find CUDA library root
      - FileNotFoundError … No such file or directory ~ bin/nvcc
      - No CMAKE_CUDA_COMPILER could be found
      - CMAKE_CUDA_COMPILER {not set,NOTFOUND}
      - CMAKE_CUDA_COMPILER … is not a full path
      - Could NOT find {CUDA (missing,CUDA Found unsuitable,CUDAToolkit}
      - CUDA Toolkit not found
      - No CUDA toolset found
      - CUDA_TOOLKIT_ROOT_DIR not found
      - Specify CUDA_TOOLKIT_ROOT_DIR
      - Failed to detect a default CUDA architecture
      - Invalid path to {CUDA,cuDNN}
      - Cannot find cuda library lib
      - Could not find any {cuda.h,cudnn.h,libcudart,libcudnn,cublas_api.h} … matching
      - Unable to find cuda_runtime.h
      - "{Cannot,Could not} find CUDA_HOME"
      - Could not find compiler set in environment variable CUDACXX
      - Failed to auto-detect CUDA root directory
      - uses CUDA but I cannot find the CUDA libraries
      - "[Errno 2] No such file or directory ~ bin/nvcc"
      - cuda_home and cudnn_home paths must be specified
      - "Cuda Configuration Error: {Cannot find,None of the libraries,Error reading,No library found}"
      - The CUDA compiler identification is unknown
      - BuildCustomizations CUDA ~ props" was not found
      - "cicc: {not found,command not found}"
  - error: header-missing
    say:
      - "{cuda,cuda_runtime,cuda_runtime_api,cuda_fp16,cuda_bf16,cuda_fp8,cuda_profiler_api,cuda_egl_interop,cuda_gl_interop,cudnn,cudnn_version,cudnn_frontend,cublas,cublas_v2,cublas_api,cublasLt,cusparse,cusolverDn,cusolver_common,curand,curand_kernel,cufft,cupti,nccl,nvrtc,nvml,npp,nppi,nvToolsExt,nvcuvid,nvjpeg,nvshmem,cufile,cutensor,cusparseLt,cooperative_groups,NvInferPlugin,NvInfer,NvInferRuntime,NvInferVersion,NvOnnxParser,helper_cuda,host_config,host_defines,cuComplex,device_launch_parameters,vector_types,driver_types}.h: {No such file,file not found}"
      - "fatal error: {nv/target,thrust/,cub/,cuda/std,cutlass/,cuda/} ~ {No such file,file not found}"
      - "include file: '{nv/target,thrust/,cub/,cutlass/}"
      - cannot open source file "{cuda,cudnn,cublas,nv/target,thrust,cub/}
      - "fatal error: {cuda,cuda_runtime,cuda_runtime_api,cuda_fp16,cudnn,cublas_v2,cusparse,cusolverDn,curand,nccl,NvInfer}.h"
    # Matches "error: cudnn_ops_infer.h: No such file", for any header with one of NVIDIA's prefixes.
    patterns: ['error(?:cuda|cudnn|cublas|cusparse|cusolver|curand|cufft|cupti|nvinfer|nvtx)[a-z\d]{0,24}?h(?:pp)?(?:nosuchfile|filenotfound)']
    unless: [NVRTC_ERROR, CompileException]
  - error: unsupported-architecture
    overrides: [nvcc-option]
    say:
      - Unsupported gpu architecture
      - is not defined for option 'gpu-{name,architecture}'
      - invalid value for --gpu-architecture
      - Unknown CUDA {arch,Architecture Name}
      - Unsupported CUDA arch
      - ptxas does not support CC
      - CUDA_ARCHITECTURES is {set to "native" but no GPU was detected,empty for target}
      - is not a recognized processor for this target … sm_
      - sm_{89,90,90a,100,100a,103,110,120,120a,121,121a} is not a recognized processor for this target
      - ptxas too old
      - cannot be compiled to future architecture
      - SM version specified by .target is higher
      - arch_list[-1] += '+PTX' ~ IndexError
      - "Cuda Configuration Error: Invalid compute capability"
      - nvcc fatal {Unknown,Unsupported} arch
  - error: host-compiler
    overrides: [nvcc-option]
    say:
      - unsupported {GNU,clang,Microsoft Visual Studio} version
      - Cannot find compiler 'cl.exe' in PATH
      - Failed to preprocess host compiler properties
      - Host compiler targets unsupported OS
      - than the {maximum,minimum} required version by CUDA
      - Unexpected compiler version, expected CUDA
      - Could not set up the environment for Microsoft Visual Studio
      - Microsoft Visual Studio configuration file
      - of the host compiler ~ is not supported
      - nvcc cannot find a supported … version
  - error: host-compiler
    say: [cannot execute 'cc1plus', error trying to exec 'cc1plus']
    near: [nvcc]
  - error: nvcc-option
    say:
      - nvcc fatal {Unknown option,A single input file,redefinition of,No input files,Don't know what to do,Value,expected a number,argument expected,missing,Option,Incompatible,Cannot compile in,Stray,Could not open options file,The option}
      - nvcc fatal … {is not in 'keyword=value' format,expected a number}
  - error: compiler-crash
    say:
      - "'{cicc,cudafe++,ptxas,nvlink,fatbinary}' died"
      - ptxas raised SIGSEGV
      - "catastrophic error: out of memory"
      - "ptxas fatal : Memory allocation failure"
      - nvcc error ~ died
      - ptxas fatal ~ Internal compiler error
  - error: compiler-crash
    say: [Killed signal terminated program, internal compiler error, "{Error,code=} {137,139}", "LLVM ERROR: out of memory", Segmentation fault (core dumped) … .cu.o]
    near: [nvcc, CUDA object, cu.o Error, cicc, ptxas]
  - error: link-error
    say:
      - "{cannot find,library not found for,unable to find library} -l{cuda,cudart,cudadevrt,culibos,cupti,cublas,curand,cufft,cusparse,cusolver,cudnn,nccl,nvrtc,nvinfer,nvidia-ml,nvToolsExt,npp,nppc,nppi,nppial,nppicc,nppig,npps,nvonnxparser,CUDA}"
      - libcuda.so.1, needed by
      - Unresolved extern function
      - "bin/ld: -l{cuda,cudart,cublas,cudnn,curand,nccl,nvinfer}"
      - undefined reference to {__cudaRegister,createInfer,createNvOnnxParser}
      - "undefined symbol: {cuda,cublas,cudnn,nccl} ~ referenced by"
      - nvlink {error,fatal} {Undefined reference,Multiple definition,Could not open input file,Input file,No input files}
      - "{undefined reference to,unresolved external symbol,unresolved external symbol __imp_} {cuda,cublas,cudnn,curand,cufft,cusparse,cusolver,nccl,nvrtc,cuInit,cuMem,cuDevice,cuCtx,cuGetError,cuModule,cuLaunch,nvml,fatbinData}"
      - cannot open {file,input file} '{cuda,cudart,cudart_static,cublas,cudnn}.lib
  - error: link-error
    say: [undefined reference to, unresolved external symbol]
    near: [libcudart, libcublas, libcudnn, libcuda.so, ggml-cuda, ".cu.o: in function"]
  # Matches "kernel.cu(12): error" and "kernel.cuh:12:3: error".
  - error: compile-error
    severity: symptom
    grouping: message
    patterns: ['cuh?\d{1,8}(?:catastrophic|fatal)?error']
    written: '^cuh?(?:\(\d+(?:,\d+)?\)|:\d+:\d+):(?:catastrophic|fatal)?error'
    unless: [The max difference between, Value of, Expected equality]
  # Matches nvcc's own form in any header: "type_traits(12): error: ".
  - error: compile-error
    severity: symptom
    grouping: message
    patterns: ['\derror(?:identifier|noinstance|namespace|callinga|expected|morethanone|nosuitable|expression|incompletetype|argumentof|nooperator|staticassertion|class)']
    written: '^\d\):error:'
    near: [nvcc, cuda, .cu., in the compilation of]
    unless: [Expected equality]
  - error: compile-error
    severity: symptom
    grouping: message
    say:
      - "{error,errors} detected in the compilation of"
      - Ptx assembly aborted due to errors
      - tmpxft … requires .target sm
      - tmpxft … not supported on .target
      - "{Thrust,CUB,libcu++} requires at least C++"
      - calling a {__host__,__device__,constexpr __host__} function … is not allowed
  - error: compile-error
    severity: symptom
    grouping: message
    say: [too few arguments to function cuda, parameter packs not expanded, "cc1plus: error", "error: expected template-name before"]
    near: [nvcc, CUDA object, NVCC (Device) object, ggml-cuda]
  - error: jit-compile-error
    severity: symptom
    overrides: [compile-error]
    say:
      - cupy.cuda.compiler.CompileException
      - JitifyException
      - nvrtc {compilation failed,Compilation failure}
      - Failed in cuda mode pipeline
      - pycuda.driver.CompileError
      - triton.compiler.errors.CompilationError
      - Internal Triton PTX codegen error
      - errors.PTXASError
      - PassManager::run failed
      - Cannot find a working triton installation
      - NVVM_ERROR_COMPILATION
      - CompilationError at … def
      - default_program ~ error
      - triton.compiler.errors.{UnsupportedLanguageConstruct,CompileTimeAssertionFailure}
      - NVCC compilation failed
      - false and "NVCC compilation failed"
      - "LLVM ERROR: Failed to compute parent layout"
      - ptxas exited with non-zero error code
      - ptxas failed with error code
  - error: jit-compile-error
    severity: consequence
    say: [Error building extension, Ninja build failed]
    near: [nvcc, cuda, flashinfer, fused_adam]
  - error: triton-c-compiler
    severity: symptom
    library: triton
    say:
      - Failed to find C compiler
      - Please specify via CXX environment variable or set triton
      - Failed to find Python libs
  - error: triton-c-compiler
    severity: symptom
    library: triton
    say: [cuda_utils.c, __triton_launcher.c, "Python.h: No such file", "include file 'Python.h' not found", -lcuda … returned non-zero exit status]
    near: [triton]
  # The shell says only this when the system ends a compiler for want of memory.
  - error: compiler-crash
    severity: symptom
    near: [nvcc, CUDA object, cicc]
    written: 'Killed'
    say:
      - Killed {ninja,FAILED,make,gmake}
      - .cu.o ~ Killed
  # DeepSpeed tries this library at every start, and goes on without it.
  - error: link-error
    severity: warning
    say:
      - cannot find -lcufile
      - "libcufile.so: undefined reference to"
  - error: triton-c-compiler
    severity: symptom
    library: triton
    say:
      - DLL load failed while importing {cuda_utils,__triton_launcher}
  - error: triton-c-compiler
    severity: symptom
    library: triton
    near: [CalledProcessError, returned non-zero exit status]
    say:
      - "{cuda_utils,__triton_launcher}.{cpython,cp3,cp310,cp311,cp312,cp313}"
