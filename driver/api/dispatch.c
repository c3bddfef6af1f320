// The table through which the loader calls the driver, and the refusals of what an LE1 lacks.
#include "driver/api/object.h"

// A refusal reads no argument but the place for its status, which is always the last, and every
// argument of these calls is an integer or a pointer. So one function serves each count of them.
#define FIRST_2 Ignored a G_GNUC_UNUSED, Ignored b G_GNUC_UNUSED
#define FIRST_3 FIRST_2, Ignored c G_GNUC_UNUSED
#define FIRST_4 FIRST_3, Ignored d G_GNUC_UNUSED
#define FIRST_5 FIRST_4, Ignored e G_GNUC_UNUSED
#define FIRST_6 FIRST_5, Ignored f G_GNUC_UNUSED
#define FIRST_7 FIRST_6, Ignored g G_GNUC_UNUSED
#define FIRST_9 FIRST_7, Ignored h G_GNUC_UNUSED, Ignored i G_GNUC_UNUSED
#define FIRST_11 FIRST_9, Ignored j G_GNUC_UNUSED, Ignored k G_GNUC_UNUSED
typedef uintptr_t Ignored;

#define DEFINE_REFUSAL(count)                                                                      \
    static void *refuse_after_##count(FIRST_##count, cl_int *status) {                             \
        return refuse(CL_INVALID_OPERATION, status);                                               \
    }
DEFINE_REFUSAL(2)
DEFINE_REFUSAL(3)
DEFINE_REFUSAL(4)
DEFINE_REFUSAL(5)
DEFINE_REFUSAL(6)
DEFINE_REFUSAL(7)
DEFINE_REFUSAL(9)
DEFINE_REFUSAL(11)

static cl_int invalid_operation(void) {
    return CL_INVALID_OPERATION;
}

static cl_int invalid_memory_object(void) {
    return CL_INVALID_MEM_OBJECT;
}

static cl_int invalid_value(void) {
    return CL_INVALID_VALUE;
}

static void *null_pointer(void) {
    return NULL;
}

cl_program clCreateProgramWithBuiltInKernels(cl_context context, cl_uint count G_GNUC_UNUSED,
                                             const cl_device_id *devices G_GNUC_UNUSED,
                                             const char *names G_GNUC_UNUSED, cl_int *status) {
    return refuse(object_is(context, OBJECT_CONTEXT) ? CL_INVALID_VALUE : CL_INVALID_CONTEXT,
                  status);
}

cl_int clGetSupportedImageFormats(cl_context context, cl_mem_flags flags G_GNUC_UNUSED,
                                  cl_mem_object_type type G_GNUC_UNUSED, cl_uint capacity,
                                  cl_image_format *formats, cl_uint *count) {
    if (!object_is(context, OBJECT_CONTEXT))
        return CL_INVALID_CONTEXT;
    if (formats && !capacity)
        return CL_INVALID_VALUE;
    if (count)
        *count = 0;
    return CL_SUCCESS;
}

#define HAS(name) .name = name
#define ANSWERS(name, function) .name = (void *)function
#define LACKS(name) ANSWERS(name, invalid_operation)
#define CANNOT_MAKE(name, arguments_before_status)                                                 \
    ANSWERS(name, refuse_after_##arguments_before_status)

// clang-format off
const cl_icd_dispatch dispatch_table = {
    HAS(clGetPlatformIDs), HAS(clGetPlatformInfo), HAS(clGetExtensionFunctionAddress),
    HAS(clGetExtensionFunctionAddressForPlatform), HAS(clUnloadCompiler),
    HAS(clUnloadPlatformCompiler),

    HAS(clGetDeviceIDs), HAS(clGetDeviceInfo), HAS(clRetainDevice), HAS(clReleaseDevice),

    HAS(clCreateContext), HAS(clCreateContextFromType), HAS(clRetainContext), HAS(clReleaseContext),
    HAS(clGetContextInfo), HAS(clSetContextDestructorCallback),

    HAS(clCreateCommandQueue), HAS(clCreateCommandQueueWithProperties), HAS(clRetainCommandQueue),
    HAS(clReleaseCommandQueue), HAS(clGetCommandQueueInfo), HAS(clFlush), HAS(clFinish),
    HAS(clEnqueueMarker), HAS(clEnqueueMarkerWithWaitList), HAS(clEnqueueBarrier),
    HAS(clEnqueueBarrierWithWaitList), HAS(clEnqueueWaitForEvents),

    HAS(clCreateUserEvent), HAS(clSetUserEventStatus), HAS(clRetainEvent), HAS(clReleaseEvent),
    HAS(clWaitForEvents), HAS(clSetEventCallback), HAS(clGetEventInfo),
    HAS(clGetEventProfilingInfo),

    HAS(clCreateBuffer), HAS(clCreateBufferWithProperties), HAS(clCreateSubBuffer),
    HAS(clRetainMemObject), HAS(clReleaseMemObject), HAS(clGetMemObjectInfo),
    HAS(clSetMemObjectDestructorCallback), HAS(clEnqueueReadBuffer), HAS(clEnqueueWriteBuffer),
    HAS(clEnqueueCopyBuffer), HAS(clEnqueueReadBufferRect), HAS(clEnqueueWriteBufferRect),
    HAS(clEnqueueCopyBufferRect), HAS(clEnqueueFillBuffer), HAS(clEnqueueMapBuffer),
    HAS(clEnqueueUnmapMemObject), HAS(clEnqueueMigrateMemObjects),

    HAS(clCreateProgramWithSource), HAS(clCreateProgramWithBinary),
    HAS(clCreateProgramWithBuiltInKernels), HAS(clRetainProgram), HAS(clReleaseProgram),
    HAS(clBuildProgram), HAS(clCompileProgram), HAS(clLinkProgram), HAS(clGetProgramInfo),
    HAS(clGetProgramBuildInfo),

    HAS(clCreateKernel), HAS(clCreateKernelsInProgram), HAS(clCloneKernel), HAS(clRetainKernel),
    HAS(clReleaseKernel), HAS(clSetKernelArg), HAS(clGetKernelInfo), HAS(clGetKernelArgInfo),
    HAS(clGetKernelWorkGroupInfo), HAS(clEnqueueNDRangeKernel), HAS(clEnqueueTask),

    // Images, samplers and pipes.
    HAS(clGetSupportedImageFormats), CANNOT_MAKE(clCreateImage, 5), CANNOT_MAKE(clCreateImage2D, 7),
    CANNOT_MAKE(clCreateImage3D, 9), CANNOT_MAKE(clCreateImageWithProperties, 6),
    ANSWERS(clGetImageInfo, invalid_memory_object), LACKS(clEnqueueReadImage),
    LACKS(clEnqueueWriteImage), LACKS(clEnqueueCopyImage), LACKS(clEnqueueCopyImageToBuffer),
    LACKS(clEnqueueCopyBufferToImage), LACKS(clEnqueueFillImage),
    CANNOT_MAKE(clEnqueueMapImage, 11), CANNOT_MAKE(clCreateSampler, 4),
    CANNOT_MAKE(clCreateSamplerWithProperties, 2), LACKS(clRetainSampler), LACKS(clReleaseSampler),
    LACKS(clGetSamplerInfo), CANNOT_MAKE(clCreatePipe, 5),
    ANSWERS(clGetPipeInfo, invalid_memory_object),

    // Shared virtual memory.
    ANSWERS(clSVMAlloc, null_pointer), ANSWERS(clSVMFree, null_pointer), LACKS(clEnqueueSVMFree),
    LACKS(clEnqueueSVMMemcpy), LACKS(clEnqueueSVMMemFill), LACKS(clEnqueueSVMMap),
    LACKS(clEnqueueSVMUnmap), LACKS(clEnqueueSVMMigrateMem), LACKS(clSetKernelArgSVMPointer),
    LACKS(clSetKernelExecInfo),

    // The other optional features.
    ANSWERS(clCreateSubDevices, invalid_value), ANSWERS(clCreateSubDevicesEXT, invalid_value),
    ANSWERS(clRetainDeviceEXT, clRetainDevice), ANSWERS(clReleaseDeviceEXT, clReleaseDevice),
    LACKS(clSetCommandQueueProperty), LACKS(clSetDefaultDeviceCommandQueue),
    LACKS(clEnqueueNativeKernel), LACKS(clGetKernelSubGroupInfo), LACKS(clGetKernelSubGroupInfoKHR),
    LACKS(clGetDeviceAndHostTimer), LACKS(clGetHostTimer), CANNOT_MAKE(clCreateProgramWithIL, 3),
    LACKS(clSetProgramReleaseCallback), LACKS(clSetProgramSpecializationConstant),

    // Sharing with OpenGL, EGL and Direct3D.
    CANNOT_MAKE(clCreateFromGLBuffer, 3), CANNOT_MAKE(clCreateFromGLTexture, 5),
    CANNOT_MAKE(clCreateFromGLTexture2D, 5), CANNOT_MAKE(clCreateFromGLTexture3D, 5),
    CANNOT_MAKE(clCreateFromGLRenderbuffer, 3), CANNOT_MAKE(clCreateEventFromGLsyncKHR, 2),
    LACKS(clGetGLObjectInfo), LACKS(clGetGLTextureInfo), LACKS(clGetGLContextInfoKHR),
    LACKS(clEnqueueAcquireGLObjects), LACKS(clEnqueueReleaseGLObjects),
    CANNOT_MAKE(clCreateFromEGLImageKHR, 5), CANNOT_MAKE(clCreateEventFromEGLSyncKHR, 3),
    LACKS(clEnqueueAcquireEGLObjectsKHR), LACKS(clEnqueueReleaseEGLObjectsKHR),
    LACKS(clGetDeviceIDsFromD3D10KHR), CANNOT_MAKE(clCreateFromD3D10BufferKHR, 3),
    CANNOT_MAKE(clCreateFromD3D10Texture2DKHR, 4), CANNOT_MAKE(clCreateFromD3D10Texture3DKHR, 4),
    LACKS(clEnqueueAcquireD3D10ObjectsKHR), LACKS(clEnqueueReleaseD3D10ObjectsKHR),
    LACKS(clGetDeviceIDsFromD3D11KHR), CANNOT_MAKE(clCreateFromD3D11BufferKHR, 3),
    CANNOT_MAKE(clCreateFromD3D11Texture2DKHR, 4), CANNOT_MAKE(clCreateFromD3D11Texture3DKHR, 4),
    LACKS(clEnqueueAcquireD3D11ObjectsKHR), LACKS(clEnqueueReleaseD3D11ObjectsKHR),
    LACKS(clGetDeviceIDsFromDX9MediaAdapterKHR), CANNOT_MAKE(clCreateFromDX9MediaSurfaceKHR, 5),
    LACKS(clEnqueueAcquireDX9MediaSurfacesKHR), LACKS(clEnqueueReleaseDX9MediaSurfacesKHR),
};
// clang-format on
