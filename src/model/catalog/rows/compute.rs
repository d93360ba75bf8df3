//! Compute units, sub-devices and work-groups.

use super::*;

static INTEL_GPU: When = All(&[Extension("cl_intel_device_attribute_query"), GPU]);
const FISSION: When = Extension("cl_ext_device_fission");
static PARTITION_ORIGIN: Origin =
    Origin::all(&[(CL_1_2, "core"), (FISSION, "cl_ext_device_fission")], "n/a");

rows! { Device;
    /// The number of compute units, such as a CPU's threads or a GPU's multiprocessors. A work-group runs on one.
    /// Vendors count differently.
    CL_DEVICE_MAX_COMPUTE_UNITS as max_compute_units: Uint = 0x1002, "Max compute units";
    /// The ids of the shader cores that are present, one bit for each.
    CL_DEVICE_COMPUTE_UNITS_BITFIELD_ARM as compute_units_bitfield_arm: Integer = 0x40BF, "Available core IDs (ARM)", unit(Unit::BitRanges), when(All(&[CL_1_2, Extension("cl_arm_core_id")]));
    /// The job slots that a queue may choose from, one bit for each.
    CL_DEVICE_JOB_SLOTS_ARM as job_slots_arm: Integer = 0x41E0, "Available job slots (ARM)", unit(Unit::BitRanges), extension("cl_arm_job_slot_selection");
    /// The number of SIMD units in a compute unit.
    CL_DEVICE_SIMD_PER_COMPUTE_UNIT_AMD as simd_per_compute_unit_amd: Integer = 0x4040, "SIMD per compute unit (AMD)", when(AMD_GPU);
    /// The number of work-items that a SIMD unit runs at once.
    CL_DEVICE_SIMD_WIDTH_AMD as simd_width_amd: Integer = 0x4041, "SIMD width (AMD)", when(AMD_GPU);
    /// The number of operations that one instruction does for one work-item.
    CL_DEVICE_SIMD_INSTRUCTION_WIDTH_AMD as simd_instruction_width_amd: Integer = 0x4042, "SIMD instruction width (AMD)", when(AMD_GPU);
    /// The highest clock frequency that the device is set to, in MHz.
    CL_DEVICE_MAX_CLOCK_FREQUENCY as max_clock_frequency: Uint = 0x100C, "Max clock frequency", unit(Unit::Megahertz);
    /// The first number of NVIDIA's compute capability, which names the architecture.
    CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV as compute_capability_major_nv: Uint = 0x4000, "Compute Capability (NV)", when(NVIDIA),
        layout(Joined(&[&CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV.property, &CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV.property], "."));
    /// The second number of NVIDIA's compute capability.
    CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV as compute_capability_minor_nv: Uint = 0x4001, "", when(NVIDIA);
    /// The first number of AMD's graphics IP version, which names the architecture.
    CL_DEVICE_GFXIP_MAJOR_AMD as gfxip_major_amd: Integer = 0x404A, "Graphics IP (AMD)", when(AMD_GPU), offline(),
        layout(Joined(&[&CL_DEVICE_GFXIP_MAJOR_AMD.property, &CL_DEVICE_GFXIP_MINOR_AMD.property], "."));
    /// The second number of AMD's graphics IP version.
    CL_DEVICE_GFXIP_MINOR_AMD as gfxip_minor_amd: Integer = 0x404B, "", when(AMD_GPU), offline();
    /// The version of the GPU's architecture. Its encoding is Intel's own, and a greater one is usually newer.
    CL_DEVICE_IP_VERSION_INTEL as ip_version_intel: Version = 0x4250, "Device IP (Intel)", when(INTEL_GPU);
    /// An id of the GPU's model, usually its PCI device id.
    CL_DEVICE_ID_INTEL as id_intel: Uint = 0x4251, "Device ID (Intel)", when(INTEL_GPU);
    /// The number of slices, which are the GPU's largest building blocks.
    CL_DEVICE_NUM_SLICES_INTEL as num_slices_intel: Uint = 0x4252, "Slices (Intel)", when(INTEL_GPU);
    /// The most sub-slices in a slice.
    CL_DEVICE_NUM_SUB_SLICES_PER_SLICE_INTEL as num_sub_slices_per_slice_intel: Uint = 0x4253, "Sub-slices per slice (Intel)", when(INTEL_GPU);
    /// The most execution units in a sub-slice.
    CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL as num_eus_per_sub_slice_intel: Uint = 0x4254, "EUs per sub-slice (Intel)", when(INTEL_GPU);
    /// The most hardware threads that an execution unit holds at once.
    CL_DEVICE_NUM_THREADS_PER_EU_INTEL as num_threads_per_eu_intel: Uint = 0x4255, "Threads per EU (Intel)", when(INTEL_GPU);
    /// Which of the dot-product (DP4A) and matrix (DPAS) instructions the GPU has.
    CL_DEVICE_FEATURE_CAPABILITIES_INTEL as feature_capabilities_intel: Flags(&INTEL_FEATURES) = 0x4256, "Feature capabilities (Intel)", when(INTEL_GPU);
    /// The FPGA's present temperature, in degrees Celsius.
    CL_DEVICE_CORE_TEMPERATURE_ALTERA as core_temperature_altera: Integer = 0x40F3, "Core Temperature (Altera)", unit(Unit::Celsius), extension("cl_altera_device_temperature"), volatile();

    /// The most sub-devices that the device can be split into.
    CL_DEVICE_PARTITION_MAX_SUB_DEVICES as partition_max_sub_devices: Uint = 0x1043, "  Max number of sub-devices", when(CL_1_2),
        heading("Device Partition", Any(&[CL_1_2, FISSION]), Some(&PARTITION_ORIGIN));
    /// The ways in which the device can be split into sub-devices.
    CL_DEVICE_PARTITION_PROPERTIES as partition_properties: Choices(&PARTITION, WORD) = 0x1044, "  Supported partition types", when(CL_1_2);
    /// The NUMA nodes or cache levels along which the device can be split.
    CL_DEVICE_PARTITION_AFFINITY_DOMAIN as partition_affinity_domain: Flags(&AFFINITY_DOMAIN) = 0x1045, "  Supported affinity domains", when(CL_1_2);
    /// The ways in which the device can be split, under the extension that came before OpenCL 1.2.
    CL_DEVICE_PARTITION_TYPES_EXT as partition_types_ext: Choices(&PARTITION_EXT, 8) = 0x4055, "  Supported partition types (ext)", when(FISSION);
    /// The NUMA nodes or cache levels along which the device can be split, under the extension that came before OpenCL
    /// 1.2.
    CL_DEVICE_AFFINITY_DOMAINS_EXT as affinity_domains_ext: Choices(&AFFINITY_DOMAIN_EXT, 8) = 0x4056, "  Supported affinity domains (ext)", when(FISSION);
    /// The device that a sub-device was split from. It is empty for a whole device.
    CL_DEVICE_PARENT_DEVICE as parent_device: Handle = 0x1042, "  Parent device", when(ON_REQUEST), volatile();
    /// How a sub-device was split from its parent.
    CL_DEVICE_PARTITION_TYPE as partition_type: Choices(&PARTITION, WORD) = 0x1046, "  Partitioned", when(ON_REQUEST);
    /// How many references there are to a sub-device. It is 1 for a whole device.
    CL_DEVICE_REFERENCE_COUNT as reference_count: Uint = 0x1047, "  Reference count", when(ON_REQUEST), volatile();
    /// The device that a sub-device was split from, under the extension that came before OpenCL 1.2.
    CL_DEVICE_PARENT_DEVICE_EXT as parent_device_ext: Handle = 0x4054, "  Parent device (ext)", when(ON_REQUEST), volatile();
    /// How a sub-device was split from its parent, under the extension that came before OpenCL 1.2.
    CL_DEVICE_PARTITION_STYLE_EXT as partition_style_ext: Choices(&PARTITION_EXT, 8) = 0x4058, "  Partitioned (ext)", when(ON_REQUEST);
    /// How many references there are to a sub-device, under the extension that came before OpenCL 1.2.
    CL_DEVICE_REFERENCE_COUNT_EXT as reference_count_ext: Integer = 0x4057, "  Reference count (ext)", when(ON_REQUEST), volatile();

    /// The most dimensions that a kernel's range of work-items can have.
    CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS as max_work_item_dimensions: Uint = 0x1003, "Max work item dimensions";
    /// The most work-items that a work-group can have along each dimension.
    CL_DEVICE_MAX_WORK_ITEM_SIZES as max_work_item_sizes: Sizes = 0x1005, "Max work item sizes", unit(Unit::Dimensions), alias("CL_DEVICE_MAX_WORK_GROUP_SIZES");
    /// The most work-items in one work-group. A particular kernel may allow fewer.
    CL_DEVICE_MAX_WORK_GROUP_SIZE as max_work_group_size: Size = 0x1004, "Max work group size", offline();
    /// The work-group size that the driver recommends.
    CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_AMD as preferred_work_group_size_amd: Integer = 0x4030, "Preferred work group size (AMD)", when(AMD_GPU_2_0);
    /// The most work-items in a work-group of a kernel that declares its size.
    CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD as max_work_group_size_amd: Integer = 0x4031, "Max work group size (AMD)", when(AMD_GPU_2_0);
    /// Work-groups run best when their size is a multiple of this, whatever the kernel.
    CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE as preferred_work_group_size_multiple: Size = 0x1067, "Preferred work group size multiple (device)", when(CL_3_0);
    /// Work-groups of a small test kernel run best when their size is a multiple of this. Finding it means compiling
    /// that kernel.
    CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE as kernel_preferred_work_group_size_multiple: Size = 0, "Preferred work group size multiple (kernel)", source(ValueSource::Kernel),
        when(All(&[CL_1_1, Set(&CL_DEVICE_COMPILER_AVAILABLE.property)]));
    /// The number of work-items that run in lockstep.
    CL_DEVICE_WARP_SIZE_NV as warp_size_nv: Uint = 0x4003, "Warp size (NV)", when(NVIDIA);
    /// The number of work-items that run in lockstep.
    CL_DEVICE_WAVEFRONT_WIDTH_AMD as wavefront_width_amd: Integer = 0x4043, "Wavefront width (AMD)", when(AMD_GPU);
    /// The most sub-groups in one work-group. Zero means that the device has no sub-groups.
    CL_DEVICE_MAX_NUM_SUB_GROUPS as max_num_sub_groups: Uint = 0x105C, "Max sub-groups per work group", when(CL_2_1);
    /// The most named barriers that one work-group can use.
    CL_DEVICE_MAX_NAMED_BARRIER_COUNT_KHR as max_named_barrier_count_khr: Uint = 0x2035, "Max named sub-group barriers", extension("cl_khr_subgroup_named_barrier");
    /// The sub-group sizes that a kernel may require.
    CL_DEVICE_SUB_GROUP_SIZES_INTEL as sub_group_sizes_intel: Sizes = 0x4108, "Sub-group sizes (Intel)", extension("cl_intel_required_subgroup_size");
}
