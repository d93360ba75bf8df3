//! The units of properties that are numbers.

/// What a number counts, and with that, how it is written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unit {
    /// A plain count, or a value that is no number.
    None,
    /// A size, which the human report follows with a rounded figure.
    Bytes,
    /// An alignment or a width, too small to round.
    FewBytes,
    Kibibytes,
    /// The human report follows it with the bytes.
    Bits,
    Pixels,
    /// Pixels, for which the original clinfo's line says "bytes".
    PixelsLabelledBytes,
    Images,
    Megahertz,
    Nanoseconds,
    /// Nanoseconds since 1970. The human report follows it with the date.
    Timestamp,
    Celsius,
    BytesPerSecond,
    /// Floating-point operations a second.
    Flops,
    OperationsPerSecond,
    TransfersPerSecond,
    /// An identifier or a mask, which is written in hexadecimal.
    Hex,
    /// A mask that is written as the positions of its bits.
    BitRanges,
    /// A list with one number for each dimension, written `1024x1024x64`.
    Dimensions,
}

impl Unit {
    /// The unit in words, for `explain`. `None` for a plain count or an identifier.
    pub fn name(self) -> Option<&'static str> {
        Some(match self {
            Unit::None | Unit::Hex | Unit::BitRanges | Unit::Dimensions => return None,
            Unit::Bytes | Unit::FewBytes => "bytes",
            Unit::Kibibytes => "KiB",
            Unit::Bits => "bits",
            Unit::Pixels | Unit::PixelsLabelledBytes => "pixels",
            Unit::Images => "images",
            Unit::Megahertz => "MHz",
            Unit::Nanoseconds | Unit::Timestamp => "nanoseconds",
            Unit::Celsius => "degrees Celsius",
            Unit::BytesPerSecond => "bytes a second",
            Unit::Flops => "floating-point operations a second",
            Unit::OperationsPerSecond => "operations a second",
            Unit::TransfersPerSecond => "transfers a second",
        })
    }

    /// The symbol that follows a decimal prefix, as in `4.38TB/s`. `None` unless it is a rate.
    pub fn rate_symbol(self) -> Option<&'static str> {
        match self {
            Unit::BytesPerSecond => Some("B/s"),
            Unit::Flops => Some("FLOPS"),
            Unit::OperationsPerSecond => Some("OPS"),
            Unit::TransfersPerSecond => Some("T/s"),
            _ => None,
        }
    }

    /// What follows the number in the human report.
    pub fn suffix(self) -> &'static str {
        match self {
            Unit::FewBytes | Unit::PixelsLabelledBytes => " bytes",
            Unit::Pixels => " pixels",
            Unit::Images => " images",
            Unit::Megahertz => "MHz",
            Unit::Nanoseconds => "ns",
            Unit::Celsius => " C",
            _ => "",
        }
    }
}
