//! An image format: a channel order with a channel type.

use super::Spelling;
use crate::model::value::vocabulary::{CHANNEL_ORDER, CHANNEL_TYPE};

/// A `cl_image_format`. It is displayed as `CL_RGBA/CL_FLOAT`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ImageFormat {
    /// Its `cl_channel_order`.
    pub order: u64,
    /// Its `cl_channel_type`.
    pub data_type: u64,
}

impl ImageFormat {
    /// `ORDER/TYPE`.
    pub(crate) fn name(self, spelling: Spelling) -> String {
        let order = CHANNEL_ORDER.name(self.order, spelling);
        format!("{order}/{}", CHANNEL_TYPE.name(self.data_type, spelling))
    }

    /// Reads what `Display` writes.
    pub(crate) fn parse(text: &str) -> Option<ImageFormat> {
        let (order, data_type) = text.split_once('/')?;
        Some(ImageFormat {
            order: CHANNEL_ORDER.parse(order)?,
            data_type: CHANNEL_TYPE.parse(data_type)?,
        })
    }
}

impl std::fmt::Display for ImageFormat {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.name(Spelling::Symbol))
    }
}
