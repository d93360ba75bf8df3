//! Where a device sits on the PCI bus.

use crate::model::{Error, ErrorKind};
use std::fmt;
use std::str::FromStr;

/// Where a device sits on the PCI bus. It is displayed as `0000:3b:00.0`.
///
/// It is parsed from that form, from `nvidia-smi`'s, and from `lspci`'s, whose domain is 0.
///
/// ```
/// use clinfo::{ErrorKind, PciAddress};
///
/// let address: PciAddress = "0000:3b:00.1".parse()?;
/// assert_eq!(address, PciAddress { domain: 0, bus: 0x3b, device: 0, function: 1 });
/// assert_eq!("00000000:3B:00.1".parse(), Ok(address));
/// assert_eq!("3b:00.1".parse(), Ok(address));
/// assert_eq!("3b:00".parse::<PciAddress>().unwrap_err().kind(), ErrorKind::InvalidPciAddress);
/// # Ok::<(), clinfo::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PciAddress {
    /// The domain, which some call the segment.
    pub domain: u32,
    /// The bus.
    pub bus: u32,
    /// The device on that bus.
    pub device: u32,
    /// The function of that device.
    pub function: u32,
}

impl PciAddress {
    /// What stands before the address in a report.
    pub(crate) const PREFIX: &str = "PCI-E, ";

    /// Reads `dddd:bb:dd.f` in a report. Unlike `from_str` it takes numbers that no bus has, since
    /// a report must keep whatever the driver said.
    pub(crate) fn parse(text: &str) -> Option<PciAddress> {
        let (domain, rest) = text.split_once(':')?;
        let (bus, rest) = rest.split_once(':')?;
        let (device, function) = rest.split_once('.')?;
        Some(PciAddress {
            domain: u32::from_str_radix(domain, 16).ok()?,
            bus: undo_sign_extension(u32::from_str_radix(bus, 16).ok()?),
            device: undo_sign_extension(u32::from_str_radix(device, 16).ok()?),
            function: function.parse().ok()?,
        })
    }
}

/// The original clinfo takes AMD's one-byte fields as signed, and prints bus `83` as `ffffff83`.
fn undo_sign_extension(field: u32) -> u32 {
    if field >= 0xffff_ff80 { field & 0xff } else { field }
}

impl FromStr for PciAddress {
    type Err = Error;

    fn from_str(text: &str) -> Result<PciAddress, Error> {
        let has_domain = text.matches(':').count() > 1;
        let parsed = if has_domain {
            PciAddress::parse(text)
        } else {
            PciAddress::parse(&format!("0:{text}"))
        };
        let cause = match parsed {
            None => "expected [DOMAIN:]BUS:DEVICE.FUNCTION, such as 0000:3b:00.0",
            Some(address) if address.bus > 0xff => "the bus is at most ff",
            Some(address) if address.device > 0x1f => "the device is at most 1f",
            Some(address) if address.function > 7 => "the function is at most 7",
            Some(address) => return Ok(address),
        };
        Err(Error::new(
            ErrorKind::InvalidPciAddress,
            format!("{text:?} is no PCI address: {cause}"),
        ))
    }
}

impl fmt::Display for PciAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let PciAddress { domain, bus, device, function } = self;
        write!(f, "{domain:04x}:{bus:02x}:{device:02x}.{function}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_reads_back() {
        for text in ["0000:00:00.0", "10000:ff:1f.7"] {
            assert_eq!(text.parse::<PciAddress>().unwrap().to_string(), text);
        }
    }

    #[test]
    fn an_error_says_which_part_is_wrong() {
        for (text, cause) in [
            ("", "expected"),
            ("0:0:0:0.0", "expected"),
            ("3b:00.0 ", "expected"),
            ("100:00.0", "the bus"),
            ("3b:20.0", "the device"),
            ("3b:00.8", "the function"),
        ] {
            let message = text.parse::<PciAddress>().unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
