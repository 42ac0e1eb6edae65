#include "api/icd.hpp"

#include <cstring>
#include <string_view>
#include <tuple>

#include "api/entry.hpp"
#include "api/extension_functions.hpp"
#include "api/newer_names.hpp"

// After core/opencl.hpp, which selects the version.
#include <CL/cl_icd.h>

namespace tandem {
namespace {

// An entry point of an extension that is not offered. One that returns a handle takes errcode_ret last.
template <class Result, class... Parameters>
Result refusal([[maybe_unused]] Parameters... parameters) {
  const cl_int code =
      guarded([] { fail(CL_INVALID_OPERATION, "it is not supported"); }, "a function of an extension");
  if constexpr (std::is_pointer_v<Result>) {
    if (cl_int* error = std::get<sizeof...(Parameters) - 1>(std::tie(parameters...))) *error = code;
    return nullptr;
  } else {
    return code;
  }
}

template <class Result, class... Parameters>
void refuse(Result (*&slot)(Parameters...)) {
  slot = refusal<Result, Parameters...>;
}

void fill_core(cl_icd_dispatch& table) {
  table.clGetPlatformIDs = clGetPlatformIDs;
  table.clGetPlatformInfo = clGetPlatformInfo;
  table.clGetDeviceIDs = clGetDeviceIDs;
  table.clGetDeviceInfo = clGetDeviceInfo;
  table.clCreateContext = clCreateContext;
  table.clCreateContextFromType = clCreateContextFromType;
  table.clRetainContext = clRetainContext;
  table.clReleaseContext = clReleaseContext;
  table.clGetContextInfo = clGetContextInfo;
  table.clCreateCommandQueue = clCreateCommandQueue;
  table.clRetainCommandQueue = clRetainCommandQueue;
  table.clReleaseCommandQueue = clReleaseCommandQueue;
  table.clGetCommandQueueInfo = clGetCommandQueueInfo;
  table.clSetCommandQueueProperty = clSetCommandQueueProperty;
  table.clCreateBuffer = clCreateBuffer;
  table.clCreateImage2D = clCreateImage2D;
  table.clCreateImage3D = clCreateImage3D;
  table.clRetainMemObject = clRetainMemObject;
  table.clReleaseMemObject = clReleaseMemObject;
  table.clGetSupportedImageFormats = clGetSupportedImageFormats;
  table.clGetMemObjectInfo = clGetMemObjectInfo;
  table.clGetImageInfo = clGetImageInfo;
  table.clCreateSampler = clCreateSampler;
  table.clRetainSampler = clRetainSampler;
  table.clReleaseSampler = clReleaseSampler;
  table.clGetSamplerInfo = clGetSamplerInfo;
  table.clCreateProgramWithSource = clCreateProgramWithSource;
  table.clCreateProgramWithBinary = clCreateProgramWithBinary;
  table.clRetainProgram = clRetainProgram;
  table.clReleaseProgram = clReleaseProgram;
  table.clBuildProgram = clBuildProgram;
  table.clUnloadCompiler = clUnloadCompiler;
  table.clGetProgramInfo = clGetProgramInfo;
  table.clGetProgramBuildInfo = clGetProgramBuildInfo;
  table.clCreateKernel = clCreateKernel;
  table.clCreateKernelsInProgram = clCreateKernelsInProgram;
  table.clRetainKernel = clRetainKernel;
  table.clReleaseKernel = clReleaseKernel;
  table.clSetKernelArg = clSetKernelArg;
  table.clGetKernelInfo = clGetKernelInfo;
  table.clGetKernelWorkGroupInfo = clGetKernelWorkGroupInfo;
  table.clWaitForEvents = clWaitForEvents;
  table.clGetEventInfo = clGetEventInfo;
  table.clRetainEvent = clRetainEvent;
  table.clReleaseEvent = clReleaseEvent;
  table.clGetEventProfilingInfo = clGetEventProfilingInfo;
  table.clFlush = clFlush;
  table.clFinish = clFinish;
  table.clEnqueueReadBuffer = clEnqueueReadBuffer;
  table.clEnqueueWriteBuffer = clEnqueueWriteBuffer;
  table.clEnqueueCopyBuffer = clEnqueueCopyBuffer;
  table.clEnqueueReadImage = clEnqueueReadImage;
  table.clEnqueueWriteImage = clEnqueueWriteImage;
  table.clEnqueueCopyImage = clEnqueueCopyImage;
  table.clEnqueueCopyImageToBuffer = clEnqueueCopyImageToBuffer;
  table.clEnqueueCopyBufferToImage = clEnqueueCopyBufferToImage;
  table.clEnqueueMapBuffer = clEnqueueMapBuffer;
  table.clEnqueueMapImage = clEnqueueMapImage;
  table.clEnqueueUnmapMemObject = clEnqueueUnmapMemObject;
  table.clEnqueueNDRangeKernel = clEnqueueNDRangeKernel;
  table.clEnqueueTask = clEnqueueTask;
  table.clEnqueueNativeKernel = clEnqueueNativeKernel;
  table.clEnqueueMarker = clEnqueueMarker;
  table.clEnqueueWaitForEvents = clEnqueueWaitForEvents;
  table.clEnqueueBarrier = clEnqueueBarrier;
  table.clGetExtensionFunctionAddress = clGetExtensionFunctionAddress;
  table.clSetEventCallback = clSetEventCallback;
  table.clCreateSubBuffer = clCreateSubBuffer;
  table.clSetMemObjectDestructorCallback = clSetMemObjectDestructorCallback;
  table.clCreateUserEvent = clCreateUserEvent;
  table.clSetUserEventStatus = clSetUserEventStatus;
  table.clEnqueueReadBufferRect = clEnqueueReadBufferRect;
  table.clEnqueueWriteBufferRect = clEnqueueWriteBufferRect;
  table.clEnqueueCopyBufferRect = clEnqueueCopyBufferRect;
  table.clRetainDeviceEXT = clRetainDevice;
  table.clReleaseDeviceEXT = clReleaseDevice;
  table.clCreateSubDevices = clCreateSubDevices;
  table.clRetainDevice = clRetainDevice;
  table.clReleaseDevice = clReleaseDevice;
  table.clCreateImage = clCreateImage;
  table.clCreateProgramWithBuiltInKernels = clCreateProgramWithBuiltInKernels;
  table.clCompileProgram = clCompileProgram;
  table.clLinkProgram = clLinkProgram;
  table.clUnloadPlatformCompiler = clUnloadPlatformCompiler;
  table.clGetKernelArgInfo = clGetKernelArgInfo;
  table.clEnqueueFillBuffer = clEnqueueFillBuffer;
  table.clEnqueueFillImage = clEnqueueFillImage;
  table.clEnqueueMigrateMemObjects = clEnqueueMigrateMemObjects;
  table.clEnqueueMarkerWithWaitList = clEnqueueMarkerWithWaitList;
  table.clEnqueueBarrierWithWaitList = clEnqueueBarrierWithWaitList;
  table.clGetExtensionFunctionAddressForPlatform = clGetExtensionFunctionAddressForPlatform;
  table.clCreateCommandQueueWithProperties = clCreateCommandQueueWithProperties;
  table.clCreatePipe = clCreatePipe;
  table.clGetPipeInfo = clGetPipeInfo;
  table.clSVMAlloc = clSVMAlloc;
  table.clSVMFree = clSVMFree;
  table.clEnqueueSVMFree = clEnqueueSVMFree;
  table.clEnqueueSVMMemcpy = clEnqueueSVMMemcpy;
  table.clEnqueueSVMMemFill = clEnqueueSVMMemFill;
  table.clEnqueueSVMMap = clEnqueueSVMMap;
  table.clEnqueueSVMUnmap = clEnqueueSVMUnmap;
  table.clCreateSamplerWithProperties = clCreateSamplerWithProperties;
  table.clSetKernelArgSVMPointer = clSetKernelArgSVMPointer;
  table.clSetKernelExecInfo = clSetKernelExecInfo;
  table.clGetKernelSubGroupInfoKHR = clGetKernelSubGroupInfo;
  table.clCloneKernel = clCloneKernel;
  table.clCreateProgramWithIL = clCreateProgramWithIL;
  table.clEnqueueSVMMigrateMem = clEnqueueSVMMigrateMem;
  table.clGetDeviceAndHostTimer = clGetDeviceAndHostTimer;
  table.clGetHostTimer = clGetHostTimer;
  table.clGetKernelSubGroupInfo = clGetKernelSubGroupInfo;
  table.clSetDefaultDeviceCommandQueue = clSetDefaultDeviceCommandQueue;
  table.clSetProgramReleaseCallback = clSetProgramReleaseCallback;
  table.clSetProgramSpecializationConstant = clSetProgramSpecializationConstant;
  table.clCreateBufferWithProperties = clCreateBufferWithProperties;
  table.clCreateImageWithProperties = clCreateImageWithProperties;
  table.clSetContextDestructorCallback = clSetContextDestructorCallback;
}

void fill_absent_extensions(cl_icd_dispatch& table) {
  refuse(table.clCreateFromGLBuffer);
  refuse(table.clCreateFromGLTexture2D);
  refuse(table.clCreateFromGLTexture3D);
  refuse(table.clCreateFromGLRenderbuffer);
  refuse(table.clGetGLObjectInfo);
  refuse(table.clGetGLTextureInfo);
  refuse(table.clEnqueueAcquireGLObjects);
  refuse(table.clEnqueueReleaseGLObjects);
  refuse(table.clGetGLContextInfoKHR);
  refuse(table.clCreateSubDevicesEXT);
  refuse(table.clCreateEventFromGLsyncKHR);
  refuse(table.clCreateFromGLTexture);
  refuse(table.clCreateFromEGLImageKHR);
  refuse(table.clEnqueueAcquireEGLObjectsKHR);
  refuse(table.clEnqueueReleaseEGLObjectsKHR);
  refuse(table.clCreateEventFromEGLSyncKHR);

  // Outside Windows these slots have no type, and no loader calls them.
  for (void** slot : {&table.clGetDeviceIDsFromD3D10KHR, &table.clEnqueueAcquireD3D10ObjectsKHR,
                      &table.clEnqueueReleaseD3D10ObjectsKHR, &table.clGetDeviceIDsFromD3D11KHR,
                      &table.clEnqueueAcquireD3D11ObjectsKHR, &table.clEnqueueReleaseD3D11ObjectsKHR,
                      &table.clGetDeviceIDsFromDX9MediaAdapterKHR, &table.clEnqueueAcquireDX9MediaSurfacesKHR,
                      &table.clEnqueueReleaseDX9MediaSurfacesKHR}) {
    *slot = reinterpret_cast<void*>(refusal<cl_int>);
  }
  for (void** slot : {&table.clCreateFromD3D10BufferKHR, &table.clCreateFromD3D10Texture2DKHR,
                      &table.clCreateFromD3D10Texture3DKHR, &table.clCreateFromD3D11BufferKHR,
                      &table.clCreateFromD3D11Texture2DKHR, &table.clCreateFromD3D11Texture3DKHR,
                      &table.clCreateFromDX9MediaSurfaceKHR}) {
    *slot = reinterpret_cast<void*>(+[]() -> cl_mem { return nullptr; });
  }
}

void* extension_function(const char* name) {
  const std::pair<std::string_view, void*> functions[] = {
      {"clIcdGetPlatformIDsKHR", reinterpret_cast<void*>(clGetPlatformIDs)},
      {"clGetPlatformInfo", reinterpret_cast<void*>(clGetPlatformInfo)},  // ocl-icd asks for it this way
      {"clCreateCommandQueueWithPropertiesKHR", reinterpret_cast<void*>(clCreateCommandQueueWithProperties)},
      {"clCreateProgramWithILKHR", reinterpret_cast<void*>(clCreateProgramWithIL)},
      {"clGetKernelSuggestedLocalWorkSizeKHR", reinterpret_cast<void*>(clGetKernelSuggestedLocalWorkSize)},
  };
  if (!name) return nullptr;
  for (const auto& [known, function] : functions) {
    if (known == name) return function;
  }
  if constexpr (is_full_build) {
    for (const auto list : {command_buffer_functions, device_address_functions, intel_memory_functions,
                            mutable_command_functions, program_variable_functions, unified_svm_functions}) {
      for (const NamedFunction& function : list()) {
        if (function.name == name) return function.address;
      }
    }
  }
  return nullptr;
}

// Older headers' table ends before the slot that OpenCL 3.1 adds.
struct DispatchTable {
  cl_icd_dispatch known;
  void* room;
};

void fill_newest_slot(DispatchTable& table) {
  constexpr size_t position = offsetof(cl_icd_dispatch, clSetContextDestructorCallback) + sizeof(void*);
  const void* function = reinterpret_cast<void*>(clGetKernelSuggestedLocalWorkSize);
  std::memcpy(reinterpret_cast<std::byte*>(&table) + position, static_cast<const void*>(&function),
              sizeof function);
}

}  // namespace

void install_dispatch_table() {
  static const DispatchTable installed = [] {
    DispatchTable table{};
    fill_core(table.known);
    fill_newest_slot(table);
    fill_absent_extensions(table.known);
    dispatch_table = &installed;
    return table;
  }();
}

}  // namespace tandem

// These two are all the C functions that the library exports.
TANDEM_EXPORT cl_int clIcdGetPlatformIDsKHR(cl_uint capacity, cl_platform_id* platforms, cl_uint* count) {
  return clGetPlatformIDs(capacity, platforms, count);
}

TANDEM_EXPORT void* clGetExtensionFunctionAddress(const char* name) {
  return tandem::extension_function(name);
}

void* clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char* name) {
  return tandem::find_object(platform, tandem::Kind::platform) ? tandem::extension_function(name) : nullptr;
}
