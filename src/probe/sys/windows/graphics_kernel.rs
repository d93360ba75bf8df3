//! The OpenCL drivers that the graphics kernel (DXGK) names for its adapters.

use super::adapters::DRIVER_VALUE;
use super::library::Library;
use super::text::{nonempty, wide};
use crate::probe::sys::Linking;
use windows_sys::Wdk::Graphics::Direct3D::*;
use windows_sys::Win32::System::Registry::{REG_MULTI_SZ, REG_SZ};

/// Each function takes one record and returns an NTSTATUS.
type KernelFunction<T> = unsafe extern "system" fn(*mut T) -> i32;

/// The flag that turns a host's path into the one that a virtual machine sees.
const TRANSLATE_PATH: u32 = 1;

/// A registry query, whose answer starts in its last field and runs on.
#[repr(C)]
struct RegistryQuery {
    info: D3DDDI_QUERYREGISTRY_INFO,
    room: [u16; 1024],
}

/// The driver of each adapter that names one.
pub fn libraries() -> Vec<String> {
    ask_adapters().unwrap_or_default()
}

fn ask_adapters() -> Option<Vec<String>> {
    let gdi = Library::open("gdi32.dll", Linking::Eager).ok()?;
    // The loader knows by this function that Windows is new enough for registry queries.
    gdi.symbol("D3DKMTSubmitPresentBltToHwQueue")?;
    let address = |name| gdi.symbol(name).map(usize::from);
    // SAFETY: the signatures are those of d3dkmthk.h.
    let (enumerate, query, close) = unsafe {
        use std::mem::transmute;
        (
            transmute::<usize, KernelFunction<D3DKMT_ENUMADAPTERS2>>(address(
                "D3DKMTEnumAdapters2",
            )?),
            transmute::<usize, KernelFunction<D3DKMT_QUERYADAPTERINFO>>(address(
                "D3DKMTQueryAdapterInfo",
            )?),
            transmute::<usize, KernelFunction<D3DKMT_CLOSEADAPTER>>(address("D3DKMTCloseAdapter")?),
        )
    };
    let mut list = D3DKMT_ENUMADAPTERS2::default();
    // SAFETY: without an array it gives the number.
    if unsafe { enumerate(&mut list) } < 0 {
        return None;
    }
    let mut adapters = vec![D3DKMT_ADAPTERINFO::default(); list.NumAdapters as usize];
    list.pAdapters = adapters.as_mut_ptr();
    // SAFETY: the array has that many entries.
    if unsafe { enumerate(&mut list) } < 0 {
        return None;
    }
    adapters.truncate(list.NumAdapters as usize);
    let mut libraries = Vec::new();
    for adapter in adapters {
        let ask = |value_type| driver_name(query, adapter.hAdapter, value_type);
        libraries.extend(ask(REG_SZ).or_else(|| ask(REG_MULTI_SZ)));
        // SAFETY: listing the adapter opened it.
        unsafe { close(&mut D3DKMT_CLOSEADAPTER { hAdapter: adapter.hAdapter }) };
    }
    Some(libraries)
}

/// The adapter's `DRIVER_VALUE`, if it has one of this registry type.
fn driver_name(
    call: KernelFunction<D3DKMT_QUERYADAPTERINFO>,
    adapter: u32,
    value_type: u32,
) -> Option<String> {
    let mut query = RegistryQuery { info: Default::default(), room: [0; 1024] };
    let name = wide(DRIVER_VALUE);
    query.info.QueryType = D3DDDI_QUERYREGISTRY_ADAPTERKEY;
    query.info.QueryFlags.Anonymous.Value = TRANSLATE_PATH;
    query.info.ValueName[..name.len()].copy_from_slice(&name);
    query.info.ValueType = value_type;
    let mut request = D3DKMT_QUERYADAPTERINFO {
        hAdapter: adapter,
        Type: KMTQAITYPE_QUERYREGISTRY,
        pPrivateDriverData: (&raw mut query).cast(),
        PrivateDriverDataSize: size_of::<RegistryQuery>() as u32,
    };
    // SAFETY: the query has the size that the request states.
    let status = unsafe { call(&mut request) };
    if status < 0 || query.info.Status != D3DDDI_QUERYREGISTRY_STATUS_SUCCESS {
        return None;
    }
    let start = std::mem::offset_of!(D3DDDI_QUERYREGISTRY_INFO, Anonymous);
    // SAFETY: that many units from the answer's start are inside the query.
    let units = unsafe {
        std::slice::from_raw_parts((&raw const query).byte_add(start).cast(), query.room.len())
    };
    nonempty(units)
}
