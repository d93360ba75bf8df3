//! Withdraws what a device's lines only seem to say, and settles what depends on another line.

use crate::format::json::Wanted;
use crate::format::text::syntax::labels::Dialect;
use crate::model::catalog::{self, DeviceProperties, Owner, Properties, Property, key};
use crate::model::value::{ValueKind, Version};

/// Whether to read a property: it is wanted, or the reader needs it to understand others. `None`
/// is the table of image formats.
pub fn needs(property: Option<&Property>, wanted: Wanted) -> bool {
    static ALWAYS: [&Property; 13] = [
        &key::CL_PLATFORM_NAME.property,
        &key::CL_PLATFORM_ICD_SUFFIX_KHR.property,
        &key::CL_DEVICE_NAME.property,
        &key::CL_DEVICE_VERSION.property,
        &key::CL_DEVICE_PROFILE.property,
        &key::CL_DEVICE_PCI_BUS_ID_NV.property,
        &key::CL_DEVICE_PCI_SLOT_ID_NV.property,
        &key::CL_DEVICE_PCI_DOMAIN_ID_NV.property,
        &key::CL_DEVICE_PCI_BUS_INFO_KHR.property,
        &key::CL_DEVICE_TOPOLOGY_AMD.property,
        &key::CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS.property,
        &key::CL_DEVICE_IMAGE2D_MAX_HEIGHT.property,
        &key::CL_DEVICE_ADDRESS_BITS.property,
    ];
    let Some(property) = property else {
        return Owner::Device.properties().any(|row| row.is_image_formats() && wanted(row));
    };
    let has_wanted_part = match property.layout {
        catalog::Layout::Joined(parts, _) => parts.iter().any(|part| wanted(part)),
        catalog::Layout::VectorWidths(native) => wanted(native),
        _ if property.kind == ValueKind::Words => property.with_versions().is_some_and(wanted),
        _ => catalog::twin(property).is_some_and(wanted),
    };
    has_wanted_part || ALWAYS.iter().any(|&row| std::ptr::eq(row, property)) || wanted(property)
}

pub fn device(properties: &mut DeviceProperties, dialect: Dialect) {
    match dialect {
        Dialect::Human => {
            withdraw_slot(properties);
            // The original prints the width of 2D images for that of planar ones.
            if properties.planar_yuv_max_width_intel.value() == properties.image2d_max_width.value()
            {
                properties.set(&key::CL_DEVICE_PLANAR_YUV_MAX_WIDTH_INTEL, None);
            }
        }
        Dialect::Amd => name_queue_properties(properties),
        Dialect::Raw | Dialect::List => {}
    }
    let gap = properties.gap(&key::CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR);
    if gap.is_none() {
        catalog::apply_quirks(properties);
    }
}

/// We print the standard address for NVIDIA's where its slot is the bare device number. Such a line
/// cannot be told from one whose slot is device and function together.
fn withdraw_slot(properties: &mut DeviceProperties) {
    let Some(&slot) = properties.pci_slot_id_nv.value().filter(|&&slot| slot != 0) else { return };
    let may_be_standard = match properties.pci_bus_info_khr.value() {
        Some(standard) => u64::from(standard.device) << 3 | u64::from(standard.function) == slot,
        // The standard address would stand before the profile.
        None => {
            properties.profile.value().is_none() && properties.pci_domain_id_nv.value().is_some()
        }
    };
    if may_be_standard {
        properties.set(&key::CL_DEVICE_PCI_SLOT_ID_NV, None);
    }
}

/// AMD's label goes by the program's age, and our key by the device's version.
fn name_queue_properties(properties: &mut DeviceProperties) {
    let (old, new) = (&*key::CL_DEVICE_QUEUE_PROPERTIES, &*key::CL_DEVICE_QUEUE_ON_HOST_PROPERTIES);
    let Some(version) = properties.stated_version() else { return };
    let (from, to) = if version < Version::V2_0 { (new, old) } else { (old, new) };
    if let Some(entry) = properties.entry(from).cloned() {
        properties.set(from, None);
        properties.set(to, Some(entry));
    }
}
