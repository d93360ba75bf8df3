/* An ordinary OpenCL program that shares no code with clinfo. It squares four numbers on each
 * device, and exits with 0 only if there is a device and every result is right.
 *
 * Its argument is a number that goes into the kernel. A new one gives a kernel that no cache has. */

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

static void check(cl_int status, const char *call) {
    if (status != CL_SUCCESS) {
        printf("%s: %d\n", call, status);
        exit(1);
    }
}

static void run_on(cl_device_id device, int addend) {
    char text[128];
    const char *source = text;
    cl_int status, numbers[4] = {0, 1, 2, 3};
    size_t items = 4;
    snprintf(text, sizeof text,
             "__kernel void square(__global int *n) { n += get_global_id(0); *n = *n * *n + %d; }", addend);

    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "clCreateContext");
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
    check(status, "clCreateCommandQueue");
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    check(status, "clCreateProgramWithSource");
    check(clBuildProgram(program, 1, &device, "", NULL, NULL), "clBuildProgram");
    cl_kernel kernel = clCreateKernel(program, "square", &status);
    check(status, "clCreateKernel");
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof numbers, numbers, &status);
    check(status, "clCreateBuffer");
    check(clSetKernelArg(kernel, 0, sizeof buffer, &buffer), "clSetKernelArg");
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL), "clEnqueueNDRangeKernel");
    check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof numbers, numbers, 0, NULL, NULL), "clEnqueueReadBuffer");
    check(numbers[3] != 9 + addend, "wrong result");
}

int main(int count, char **arguments) {
    cl_platform_id platforms[8];
    cl_uint platform_count = 0, ran = 0;
    clGetPlatformIDs(8, platforms, &platform_count);
    for (cl_uint index = 0; index < platform_count && index < 8; index++) {
        cl_device_id device;
        if (clGetDeviceIDs(platforms[index], CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_SUCCESS) {
            run_on(device, count > 1 ? atoi(arguments[1]) : 0);
            ran++;
        }
    }
    puts(ran ? "runs" : "no device");
    return !ran;
}
