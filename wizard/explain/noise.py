"""Messages that look alarming and are harmless."""

from wizard.explain.rules.libraries import PTXAS_UNUSED
from wizard.i18n import N_

NOISE: dict[str, tuple[str, ...]] = {
    N_("Only says which speed-ups of the processor are used."): (
        "The TensorFlow library wasn't compiled to use",
        "Your CPU supports instructions that this TensorFlow binary was not compiled to use",
        "This TensorFlow binary is optimized",
        "in other operations, rebuild TensorFlow with",
        "To enable them in {other|non-MKL-DNN} operations",
        "oneDNN custom operations are on",
    ),
    N_("TensorRT is an optional extra. TensorFlow uses the card without it."): (
        "Could not find TensorRT",
        "Cannot dlopen some TensorRT libraries",
        "Could not load dynamic library '{lib|}nvinfer",
    ),
    N_("Only the profiler needs this. Training works without it."): (
        "CUPTI_ERROR_",
        "CUPTI could not be loaded",
        "cuptiGetTimestamp: ",
        "Could not load dynamic library '{lib|}cupti",
        "function cupti_interface_->",
    ),
    N_("Parts of TensorFlow announce themselves twice. Nothing fails."): (
        "Unable to register cu{DNN|FFT|BLAS} factory",
        "computation placer already registered",
    ),
    N_("NUMA matters only on servers with several processors."): (
        "successful NUMA node read from SysFS",
        "could not open file to read NUMA node",
        "Your kernel may have been built without NUMA support",
        "Could not identify NUMA node",
    ),
    N_("A notice about a later version. The code still runs."): (
        "FutureWarning:",
        "DeprecationWarning:",
        "The TensorFlow contrib module will not be included in TensorFlow 2.0",
        "is deprecated and will be removed in a future version",
        "is deprecated. Please use",
        "compiletime version {version} of module",
        "Protobuf gencode version {version} is exactly one major version older",
    ),
    N_("Mixed precision works here, but is faster only on an RTX 20 or later."): (
        "Mixed precision compatibility check (mixed_float16): WARNING",
    ),
    N_("Memory is tight, but TensorFlow carries on."): (
        "The caller indicates that this is not a failure",
        "exceeds 10% of {free |}system memory",
        "Garbage collection: deallocate free memory regions",
    ),
    N_("A routine message from TensorFlow."): (
        "All log messages before absl::InitializeLog()",
        "None of the MLIR Optimization Passes are enabled",
        "disabling MLIR crash reproducer",
        "Not creating XLA devices",
        "this does not guarantee that XLA will be used",
        "Compiled cluster using XLA",
        "Fallback to op-by-op mode because memset node breaks graph update",
        "Delay kernel timed out",
        "Skipping the delay kernel",
        "is not a recognized feature for this target",
        "TensorFloat-32 will be used",
        "Local rendezvous is aborting with status: OUT_OF_RANGE",
        "you can ignore this message",
        "Registers are spilled to local memory",
        "Successfully opened {dynamic|CUDA} library",
        "retrieving CUDA diagnostic information",
        "reported version is: {Invalid argument|INVALID_ARGUMENT}: ",
        "kernel reported driver version not implemented on Windows",
        "Using TensorFlow backend",
        "Overriding {orig_value|allow_growth} setting because the TF_FORCE_GPU_ALLOW_GROWTH",
        "Executing op {name} in device",
        "CPU Frequency:",
        "HadoopFileSystem load error: libhdfs.so",
        "Unknown attributes will be ignored",
        "AutoGraph could not transform",
        "triggered tf.function retracing",
        # The graph optimiser skips a step that fails, and the graph runs as it was.
        "{layout|remapper|_optimizer|_folding|_selector|model_pruner} failed: {Invalid argument|INVALID_ARGUMENT}:",
        "topological sort failed with message",
        "Error in PredictCost() for the op",
        "you can ignore this message): INVALID_ARGUMENT:",
        "Trying algorithm eng…is taking a while",
        "The operation took {version}s Trying algorithm",
        "Omitted potentially buggy algorithm",
        "heuristics worked; trying fallback algorithms",
        "Filling up shuffle buffer",
        "The calling iterator did not fully read the dataset being cached",
        "Found untraced functions such as",
        "Compiled the loaded model, but the compiled metrics have yet to be built",
        "No training configuration found in",
        "This file format is considered legacy",
        "Sets are not currently considered sequences",
        "is slow compared to the batch",
        "Created TensorFlow Lite XNNPACK delegate",
        *PTXAS_UNUSED,
        "Warning: {name} size changed, may indicate binary incompatibility",
        "PoolAllocator: After",
        "OpKernel ('op: …for unknown op:",
        "Converting sparse IndexedSlices",
    ),
    N_("Python went on after the error below, which mostly comes from cleaning up at the end."): (
        "Exception ignored {in|on|while}",
    ),
    N_("PowerShell adds this to any message that is not ordinary output."): (
        "FullyQualifiedErrorId : NativeCommandError",
        "CategoryInfo : NotSpecified:",
    ),
}
"""Harmless messages, under the note that says why."""
NOISE_PHRASES = tuple(phrase for phrases in NOISE.values() for phrase in phrases)
LOGGED_NOTE = (": I {tensorflow/|external/|c:\\}", "I0000 00:00:")
"""The start of a line that TensorFlow's C++ code logged as information, in its two styles."""
