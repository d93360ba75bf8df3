//! The PCI vendor ids that the code knows. A GPU's `CL_DEVICE_VENDOR_ID` is usually the same number.

/// AMD's graphics.
pub const AMD: u32 = 0x1002;
/// AMD's processors and chipsets, and the switches on some of its cards.
pub const AMD_PROCESSORS: u32 = 0x1022;
pub const INTEL: u32 = 0x8086;
pub const NVIDIA: u32 = 0x10de;
