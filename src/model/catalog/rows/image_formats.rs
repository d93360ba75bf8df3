//! The supported image formats, by image type and access. Only `--image-formats` asks for them.

use super::*;
use crate::model::value::constants::*;

static READ_AND_WRITE: When = Set(&CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS.property);

// A label gives the row's column in the table: the image type, then a letter for the access.
rows! { Device;
    /// The formats of 1D images that kernels can read.
    CL_IMAGE1D_FORMATS_READ_ONLY as image1d_formats_read_only: ImageFormats = 0, "1D r", source(ValueSource::Formats(CL_MEM_OBJECT_IMAGE1D, CL_MEM_READ_ONLY)), when(IMAGES_1_2), layout(FormatTable);
    /// The formats of 1D images that kernels can write.
    CL_IMAGE1D_FORMATS_WRITE_ONLY as image1d_formats_write_only: ImageFormats = 0, "1D w", source(ValueSource::Formats(CL_MEM_OBJECT_IMAGE1D, CL_MEM_WRITE_ONLY)), when(IMAGES_1_2), layout(FormatTable);
    /// The formats of 1D images that one kernel can write and another read.
    CL_IMAGE1D_FORMATS_READ_WRITE as image1d_formats_read_write: ImageFormats = 0, "1D b", source(ValueSource::Formats(CL_MEM_OBJECT_IMAGE1D, CL_MEM_READ_WRITE)), when(IMAGES_1_2), layout(FormatTable);
    /// The formats of 1D images that one kernel can both read and write.
    CL_IMAGE1D_FORMATS_KERNEL_READ_AND_WRITE as image1d_formats_kernel_read_and_write: ImageFormats = 0, "1D k", source(ValueSource::Formats(CL_MEM_OBJECT_IMAGE1D, CL_MEM_KERNEL_READ_AND_WRITE)), when(READ_AND_WRITE), layout(FormatTable);
    /// The formats of 1D images from buffers that kernels can read.
    CL_IMAGE1D_BUFFER_FORMATS_READ_ONLY as image1d_buffer_formats_read_only: ImageFormats = 0, "1Dbuf r", source(ValueSource::Formats(CL_MEM_OBJECT_IMAGE1D_BUFFER, CL_MEM_READ_ONLY)), when(IMAGES_1_2), layout(FormatTable);
    /// The formats of 1D images from buffers that kernels can write.
    CL_IMAGE1D_BUFFER_FORMATS_WRITE_ONLY as image1d_buffer_formats_write_only: ImageFormats = 0, "1Dbuf w", source(ValueSource::Formats(CL_MEM_OBJECT_IMAGE1D_BUFFER, CL_MEM_WRITE_ONLY)), when(IMAGES_1_2), layout(FormatTable);
    /// The formats of 1D images from buffers that one kernel can write and another read.
    CL_IMAGE1D_BUFFER_FORMATS_READ_WRITE as image1d_buffer_formats_read_write: ImageFormats = 0, "1Dbuf b", source(ValueSource::Formats(CL_MEM_OBJECT_IMAGE1D_BUFFER, CL_MEM_READ_WRITE)), when(IMAGES_1_2), layout(FormatTable);
    /// The formats of 1D images from buffers that one kernel can both read and write.
    CL_IMAGE1D_BUFFER_FORMATS_KERNEL_READ_AND_WRITE as image1d_buffer_formats_kernel_read_and_write: ImageFormats = 0, "1Dbuf k", source(ValueSource::Formats(CL_MEM_OBJECT_IMAGE1D_BUFFER, CL_MEM_KERNEL_READ_AND_WRITE)), when(READ_AND_WRITE), layout(FormatTable);
    /// The formats of arrays of 1D images that kernels can read.
    CL_IMAGE1D_ARRAY_FORMATS_READ_ONLY as image1d_array_formats_read_only: ImageFormats = 0, "1Darr r", source(ValueSource::Formats(CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_READ_ONLY)), when(IMAGES_1_2), layout(FormatTable);
    /// The formats of arrays of 1D images that kernels can write.
    CL_IMAGE1D_ARRAY_FORMATS_WRITE_ONLY as image1d_array_formats_write_only: ImageFormats = 0, "1Darr w", source(ValueSource::Formats(CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_WRITE_ONLY)), when(IMAGES_1_2), layout(FormatTable);
    /// The formats of arrays of 1D images that one kernel can write and another read.
    CL_IMAGE1D_ARRAY_FORMATS_READ_WRITE as image1d_array_formats_read_write: ImageFormats = 0, "1Darr b", source(ValueSource::Formats(CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_READ_WRITE)), when(IMAGES_1_2), layout(FormatTable);
    /// The formats of arrays of 1D images that one kernel can both read and write.
    CL_IMAGE1D_ARRAY_FORMATS_KERNEL_READ_AND_WRITE as image1d_array_formats_kernel_read_and_write: ImageFormats = 0, "1Darr k", source(ValueSource::Formats(CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_KERNEL_READ_AND_WRITE)), when(READ_AND_WRITE), layout(FormatTable);
    /// The formats of 2D images that kernels can read.
    CL_IMAGE2D_FORMATS_READ_ONLY as image2d_formats_read_only: ImageFormats = 0, "2D r", source(ValueSource::Formats(CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_ONLY)), when(IMAGES), layout(FormatTable);
    /// The formats of 2D images that kernels can write.
    CL_IMAGE2D_FORMATS_WRITE_ONLY as image2d_formats_write_only: ImageFormats = 0, "2D w", source(ValueSource::Formats(CL_MEM_OBJECT_IMAGE2D, CL_MEM_WRITE_ONLY)), when(IMAGES), layout(FormatTable);
    /// The formats of 2D images that one kernel can write and another read.
    CL_IMAGE2D_FORMATS_READ_WRITE as image2d_formats_read_write: ImageFormats = 0, "2D b", source(ValueSource::Formats(CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_WRITE)), when(IMAGES), layout(FormatTable);
    /// The formats of 2D images that one kernel can both read and write.
    CL_IMAGE2D_FORMATS_KERNEL_READ_AND_WRITE as image2d_formats_kernel_read_and_write: ImageFormats = 0, "2D k", source(ValueSource::Formats(CL_MEM_OBJECT_IMAGE2D, CL_MEM_KERNEL_READ_AND_WRITE)), when(READ_AND_WRITE), layout(FormatTable);
    /// The formats of arrays of 2D images that kernels can read.
    CL_IMAGE2D_ARRAY_FORMATS_READ_ONLY as image2d_array_formats_read_only: ImageFormats = 0, "2Darr r", source(ValueSource::Formats(CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_READ_ONLY)), when(IMAGES_1_2), layout(FormatTable);
    /// The formats of arrays of 2D images that kernels can write.
    CL_IMAGE2D_ARRAY_FORMATS_WRITE_ONLY as image2d_array_formats_write_only: ImageFormats = 0, "2Darr w", source(ValueSource::Formats(CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_WRITE_ONLY)), when(IMAGES_1_2), layout(FormatTable);
    /// The formats of arrays of 2D images that one kernel can write and another read.
    CL_IMAGE2D_ARRAY_FORMATS_READ_WRITE as image2d_array_formats_read_write: ImageFormats = 0, "2Darr b", source(ValueSource::Formats(CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_READ_WRITE)), when(IMAGES_1_2), layout(FormatTable);
    /// The formats of arrays of 2D images that one kernel can both read and write.
    CL_IMAGE2D_ARRAY_FORMATS_KERNEL_READ_AND_WRITE as image2d_array_formats_kernel_read_and_write: ImageFormats = 0, "2Darr k", source(ValueSource::Formats(CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_KERNEL_READ_AND_WRITE)), when(READ_AND_WRITE), layout(FormatTable);
    /// The formats of 3D images that kernels can read.
    CL_IMAGE3D_FORMATS_READ_ONLY as image3d_formats_read_only: ImageFormats = 0, "3D r", source(ValueSource::Formats(CL_MEM_OBJECT_IMAGE3D, CL_MEM_READ_ONLY)), when(IMAGES), layout(FormatTable);
    /// The formats of 3D images that kernels can write.
    CL_IMAGE3D_FORMATS_WRITE_ONLY as image3d_formats_write_only: ImageFormats = 0, "3D w", source(ValueSource::Formats(CL_MEM_OBJECT_IMAGE3D, CL_MEM_WRITE_ONLY)), when(IMAGES), layout(FormatTable);
    /// The formats of 3D images that one kernel can write and another read.
    CL_IMAGE3D_FORMATS_READ_WRITE as image3d_formats_read_write: ImageFormats = 0, "3D b", source(ValueSource::Formats(CL_MEM_OBJECT_IMAGE3D, CL_MEM_READ_WRITE)), when(IMAGES), layout(FormatTable);
    /// The formats of 3D images that one kernel can both read and write.
    CL_IMAGE3D_FORMATS_KERNEL_READ_AND_WRITE as image3d_formats_kernel_read_and_write: ImageFormats = 0, "3D k", source(ValueSource::Formats(CL_MEM_OBJECT_IMAGE3D, CL_MEM_KERNEL_READ_AND_WRITE)), when(READ_AND_WRITE), layout(FormatTable);
}
