//! What `clinfo bench` measures. No driver is asked for these.

use super::*;

rows! { Device;
    /// How fast kernels read global memory, in bytes a second.
    MEASURED_MEMORY_BANDWIDTH as measured_memory_bandwidth: Ulong = 0, "Measured memory bandwidth", unit(Unit::BytesPerSecond), source(ValueSource::Measured), when(Never);
    /// Single-precision operations a second, with a multiply-add counted as two.
    MEASURED_FP32_FLOPS as measured_fp32_flops: Ulong = 0, "Measured fp32 throughput", unit(Unit::Flops), source(ValueSource::Measured), when(Never);
    /// Double-precision operations a second, with a multiply-add counted as two.
    MEASURED_FP64_FLOPS as measured_fp64_flops: Ulong = 0, "Measured fp64 throughput", unit(Unit::Flops), source(ValueSource::Measured), when(Never);
    /// Half-precision operations a second, with a multiply-add counted as two.
    MEASURED_FP16_FLOPS as measured_fp16_flops: Ulong = 0, "Measured fp16 throughput", unit(Unit::Flops), source(ValueSource::Measured), when(Never);
    /// Operations on 32-bit integers a second, with a multiply-add counted as two.
    MEASURED_INT32_OPS as measured_int32_ops: Ulong = 0, "Measured int32 throughput", unit(Unit::OperationsPerSecond), source(ValueSource::Measured), when(Never);
    /// How fast a buffer is copied from the host to the device, in bytes a second.
    MEASURED_HOST_TO_DEVICE_BANDWIDTH as measured_host_to_device_bandwidth: Ulong = 0, "Measured transfer to the device", unit(Unit::BytesPerSecond), source(ValueSource::Measured), when(Never);
    /// How fast a buffer is copied from the device to the host, in bytes a second.
    MEASURED_DEVICE_TO_HOST_BANDWIDTH as measured_device_to_host_bandwidth: Ulong = 0, "Measured transfer from the device", unit(Unit::BytesPerSecond), source(ValueSource::Measured), when(Never);
    /// The time that launching an empty kernel takes, in nanoseconds.
    MEASURED_LAUNCH_LATENCY as measured_launch_latency: Ulong = 0, "Measured launch latency", unit(Unit::Nanoseconds), source(ValueSource::Measured), when(Never);
    /// The speed of the device's PCIe link under load, in transfers a second on each lane.
    MEASURED_PCIE_LINK_SPEED as measured_pcie_link_speed: Ulong = 0, "Measured PCIe link speed", unit(Unit::TransfersPerSecond), source(ValueSource::Measured), when(Never);
    /// The number of lanes that the device's PCIe link uses under load.
    MEASURED_PCIE_LINK_WIDTH as measured_pcie_link_width: Ulong = 0, "Measured PCIe link width", source(ValueSource::Measured), when(Never);
    /// The greatest PCIe speed that the device supports, in transfers a second on each lane.
    MEASURED_PCIE_MAX_LINK_SPEED as measured_pcie_max_link_speed: Ulong = 0, "Greatest PCIe link speed", unit(Unit::TransfersPerSecond), source(ValueSource::Measured), when(Never);
    /// The greatest number of PCIe lanes that the device supports.
    MEASURED_PCIE_MAX_LINK_WIDTH as measured_pcie_max_link_width: Ulong = 0, "Greatest PCIe link width", source(ValueSource::Measured), when(Never);
}
