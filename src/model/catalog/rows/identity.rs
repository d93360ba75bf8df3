//! What a device is, and where.

use super::*;

const UUID: When = Any(&[CL_3_1, Extension("cl_khr_device_uuid")]);

rows! { Device;
    /// The device's name. It is also its model, unless its board has a name that says more.
    CL_DEVICE_NAME as name: Text = 0x102B, "Device Name", offline();
    /// Who makes the device.
    CL_DEVICE_VENDOR as vendor: Text = 0x102C, "Device Vendor";
    /// The vendor's PCI id, or an id from Khronos for a vendor that has none.
    CL_DEVICE_VENDOR_ID as vendor_id: Uint = 0x1001, "Device Vendor ID", unit(Unit::Hex);
    /// The OpenCL version that the device supports, followed by the vendor's own text.
    CL_DEVICE_VERSION as version: Text = 0x102F, "Device Version";
    /// An id of the device that other APIs, such as Vulkan and CUDA, share. It lasts across processes and reboots.
    CL_DEVICE_UUID_KHR as uuid_khr: Uuid = 0x106A, "Device UUID", when(UUID), alias("CL_DEVICE_UUID");
    /// An id of the driver's build that other APIs share.
    CL_DRIVER_UUID_KHR as driver_uuid_khr: Uuid = 0x106B, "Driver UUID", when(UUID), alias("CL_DRIVER_UUID");
    /// Whether the device has a LUID, which only Windows gives.
    CL_DEVICE_LUID_VALID_KHR as luid_valid_khr: Bool = 0x106C, "Valid Device LUID", when(UUID), alias("CL_DEVICE_LUID_VALID");
    /// The id by which Windows knows the adapter until the next boot.
    CL_DEVICE_LUID_KHR as luid_khr: Luid = 0x106D, "Device LUID", when(UUID), alias("CL_DEVICE_LUID"), volatile();
    /// The Direct3D 12 node of a linked adapter that the device is, as one bit. It means something only with a valid
    /// LUID.
    CL_DEVICE_NODE_MASK_KHR as node_mask_khr: Uint = 0x106E, "Device Node Mask", unit(Unit::Hex), when(UUID), alias("CL_DEVICE_NODE_MASK");
    /// The OpenCL version that the device supports, as a number.
    CL_DEVICE_NUMERIC_VERSION as numeric_version: Version = 0x105E, "Device Numeric Version", when(VERSIONED), alias("CL_DEVICE_NUMERIC_VERSION_KHR");
    /// The driver's version, in the vendor's own form.
    CL_DRIVER_VERSION as driver_version: Text = 0x102D, "Driver Version";
    /// The newest OpenCL C that the compiler supports with all that earlier versions required. A 3.0 device often says
    /// 1.2 here.
    CL_DEVICE_OPENCL_C_VERSION as opencl_c_version: Text = 0x103D, "Device OpenCL C Version", when(CL_1_1);
    /// The OpenCL C version of the version string, as a number.
    CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR as opencl_c_numeric_version_khr: Version = 0x105F, "Device OpenCL C Numeric Version", extension("cl_khr_extended_versioning");
    /// Every OpenCL C version that the compiler takes.
    CL_DEVICE_OPENCL_C_ALL_VERSIONS as opencl_c_all_versions: NamedVersions = 0x1066, "Device OpenCL C all versions", when(CL_3_0);
    /// The optional OpenCL C features that the compiler has, by their macros.
    CL_DEVICE_OPENCL_C_FEATURES as opencl_c_features: NamedVersions = 0x106F, "Device OpenCL C features", when(CL_3_0);
    /// The version of the C++ for OpenCL language that the compiler takes.
    CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT as cxx_for_opencl_numeric_version_ext: Version = 0x4230, "Device C++ for OpenCL Numeric Version", extension("cl_ext_cxx_for_opencl");
    /// The newest release of Khronos's conformance suite that the driver says it has passed.
    CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED as latest_conformance_version_passed: Text = 0x1072, "Latest conformance test passed", when(CL_3_0);
    /// Whether it is a CPU, a GPU, an accelerator or a custom device.
    CL_DEVICE_TYPE as device_type: Flags(&DEVICE_TYPE) = 0x1000, "Device Type", offline();
    /// The name under which the card is sold. AMD's device name is that of the architecture.
    CL_DEVICE_BOARD_NAME_AMD as board_name_amd: Text = 0x4038, "Device Board Name (AMD)", when(AMD);
    /// The card's PCI device id.
    CL_DEVICE_PCIE_ID_AMD as pcie_id_amd: Integer = 0x4034, "Device PCI-e ID (AMD)", unit(Unit::Hex), when(AMD_GPU);
    /// The device's PCI address, without its domain.
    CL_DEVICE_TOPOLOGY_AMD as topology_amd: Topology = 0x4037, "Device Topology (AMD)", when(AMD);
    /// The bus in the device's PCI address.
    CL_DEVICE_PCI_BUS_ID_NV as pci_bus_id_nv: Uint = 0x4008, "Device Topology (NV)", when(NVIDIA), layout(NvidiaTopology);
    /// The slot in the device's PCI address.
    CL_DEVICE_PCI_SLOT_ID_NV as pci_slot_id_nv: Uint = 0x4009, "", when(NVIDIA);
    /// The domain in the device's PCI address.
    CL_DEVICE_PCI_DOMAIN_ID_NV as pci_domain_id_nv: Uint = 0x400A, "", when(NVIDIA);
    /// The device's PCI address.
    CL_DEVICE_PCI_BUS_INFO_KHR as pci_bus_info_khr: Pci = 0x410F, "Device PCI bus info (KHR)", extension("cl_khr_pci_bus_info");
    /// The platform that the device belongs to, by its index in the report.
    CL_DEVICE_PLATFORM as platform: Handle = 0x1031, "Index of the platform", when(ON_REQUEST), volatile();
    /// `FULL_PROFILE`, or `EMBEDDED_PROFILE` if the device has only the subset for small devices.
    CL_DEVICE_PROFILE as profile: Text = 0x102E, "Device Profile";
    /// Whether the device can run commands now.
    CL_DEVICE_AVAILABLE as available: Bool = 0x1027, "Device Available";
    /// Whether the driver can compile programs for the device.
    CL_DEVICE_COMPILER_AVAILABLE as compiler_available: Bool = 0x1028, "Compiler Available";
    /// Whether the driver can link compiled programs for the device.
    CL_DEVICE_LINKER_AVAILABLE as linker_available: Bool = 0x103E, "Linker Available", when(CL_1_2);
}
