//! Reports with a random answer to every kind of query.

use crate::model::catalog::{self, Layout, Owner, Properties, Property, Unit, key};
use crate::model::report::{Device, Platform, Report};
use crate::model::value::{
    Answer, Choices, Failure, Flags, ImageFormat, NamedVersion, PciAddress, QueueFamily, Value,
    ValueKind, Version, Vocabulary, decode, vocabulary,
};
use fastrand::Rng;

const EXTENSIONS: &[&str] = &[
    "cl_khr_icd",
    "cl_khr_fp64",
    "cl_khr_fp16",
    "cl_khr_byte_addressable_store",
    "cl_khr_global_int32_base_atomics",
    "cl_khr_global_int32_extended_atomics",
    "cl_khr_local_int32_base_atomics",
    "cl_khr_3d_image_writes",
    "cl_intel_exec_by_local_thread",
    "cl_intel_device_side_avc_motion_estimation",
    "cl_pocl_content_size",
    "cl_ext_cxx_for_opencl",
    "cl_APPLE_clut",
    "cles_khr_int64",
];
const WORDS: &[&str] = &[
    "Example",
    "GPU",
    "Core(R)",
    "gfx000:xnack-",
    "Inc.,",
    "@",
    "3.70GHz",
    "[Series",
    "470/480]",
    "a : b",
    "Linux,",
    "None+Asserts",
    "™",
    "1.2",
    "x86_64-pc",
];

pub fn report(seed: u64) -> Report {
    let random = &mut Rng::with_seed(seed);
    let mut report = Report::default();
    for index in 0..random.usize(1..4) {
        let mut platform = Platform::new(properties(random, &format!("Maker{index}")));
        let device = |number| Device::new(properties(random, &format!("Chip{index}{number}")));
        platform.devices = Ok((0..[1, 2, 0, 3][(seed as usize + index) % 4]).map(device).collect());
        report.platforms.push(platform);
    }
    report.loader.properties = Some(properties(random, "Loader"));
    report
}

fn properties<P: Properties + Default>(random: &mut Rng, name: &str) -> P {
    let mut all = P::default();
    let owner = all.owner();
    let text = |text: String| Ok(Value::Text(text));
    for property in owner.properties() {
        // A driver has the rows of one line, or of one table, together.
        let is_optional = matches!(property.layout, Layout::Line | Layout::Checklist(_))
            && !matches!(property.when, catalog::When::Always)
            && *property != *key::CL_DEVICE_EXTENSIONS_WITH_VERSION;
        if !is_optional || random.bool() {
            all.insert(property, answer(random, property));
        }
    }
    all.insert(owner.properties().next().unwrap(), text(format!("{name} {}", words(random))));
    all.insert(owner.version(), text("OpenCL 3.0".into()));
    if owner != Owner::Loader {
        let mut names =
            random.choose_multiple(EXTENSIONS.iter().copied(), random.clone().usize(4..14));
        random.shuffle(&mut names);
        let versioned = match owner {
            Owner::Platform => &key::CL_PLATFORM_EXTENSIONS_WITH_VERSION,
            _ => &key::CL_DEVICE_EXTENSIONS_WITH_VERSION,
        };
        all.insert(owner.extensions(), text(names.join(" ")));
        all.insert(versioned, Ok(named_versions(random, &names)));
    }
    if owner == Owner::Platform {
        all.insert(&key::CL_PLATFORM_ICD_SUFFIX_KHR, text(name.to_uppercase()));
    }
    catalog::apply_quirks(&mut all);
    all
}

fn several<T>(random: &mut Rng, mut one: impl FnMut(&mut Rng) -> T) -> Vec<T> {
    (0..random.usize(..4)).map(|_| one(random)).collect()
}

fn words(random: &mut Rng) -> String {
    several(random, |random| random.choice(WORDS).unwrap().to_string() + " ").concat() + "end"
}

fn number(random: &mut Rng) -> u64 {
    random.u64(..) >> random.u32(..64) >> 1
}

fn named_versions(random: &mut Rng, names: &[&str]) -> Value {
    let mut version = || Version::new(random.u32(..4), random.u32(..3), random.u32(..2));
    let named = |name: &&str| NamedVersion { name: name.to_string(), version: version() };
    Value::NamedVersions(names.iter().map(named).collect())
}

fn flags(random: &mut Rng, vocabulary: &'static Vocabulary) -> Flags {
    let unnamed = u64::from(random.u8(..8) == 0) << 40;
    let set = vocabulary.terms.iter().filter(|_| random.bool());
    Flags { bits: set.fold(unnamed, |bits, term| bits | term.0), vocabulary }
}

fn choices(random: &mut Rng, vocabulary: &'static Vocabulary, count: usize) -> Choices {
    let known = || vocabulary.terms.iter().map(|term| term.0).chain([0x7777]).collect::<Vec<_>>();
    Choices { values: (0..count).map(|_| random.choice(known()).unwrap()).collect(), vocabulary }
}

fn answer(random: &mut Rng, property: &Property) -> Answer {
    let has_own_line = matches!(property.layout, Layout::Line | Layout::Checklist(_));
    match random.u8(..40) {
        0 if has_own_line => return Err(Failure::Refused(-random.i32(1..70))),
        1 if has_own_line => return Err(Failure::wrong_size(3, 4)),
        _ => {}
    }
    let name = |random: &mut Rng| format!("name_{}", random.u16(..));
    let count = random.usize(..4);
    Ok(match property.kind {
        ValueKind::Text => Value::Text(words(random)),
        ValueKind::Words => {
            Value::Text(several(random, name).join(random.choice([" ", ";"]).unwrap()))
        }
        ValueKind::Handle => Value::Text(count.to_string()),
        ValueKind::Handles => {
            Value::Texts(several(random, |random| format!("0:{}", random.u8(..))))
        }
        ValueKind::TextPointers | ValueKind::SpirvCapabilities => {
            Value::Texts(several(random, name))
        }
        ValueKind::Bool => Value::Bool(random.bool()),
        ValueKind::Uint if property.name.ends_with("_ID_NV") => Value::Number(random.u64(..256)),
        ValueKind::Uint | ValueKind::Ulong | ValueKind::Size | ValueKind::Integer => {
            Value::Number(number(random))
        }
        ValueKind::Sizes if property.unit == Unit::Dimensions => {
            Value::Numbers(vec![random.u64(..9000), 0, random.u64(..9000)])
        }
        ValueKind::Uints | ValueKind::Sizes => Value::Numbers(several(random, number)),
        ValueKind::Version => Value::Version(Version(random.u32(..))),
        ValueKind::NamedVersions => {
            let name = match property.label.trim() {
                "Device OpenCL C all versions" => "OpenCL C",
                "Device OpenCL C features" => "__opencl_c_images",
                "ILs with version" => "SPIR-V",
                _ => "example_kernel",
            };
            let names = several(random, |_| name);
            named_versions(random, &names)
        }
        ValueKind::Flags(vocabulary) | ValueKind::Bools(vocabulary) => {
            Value::Flags(flags(random, vocabulary))
        }
        ValueKind::FlagSets(vocabulary) => {
            Value::FlagSets(several(random, |random| flags(random, vocabulary)))
        }
        ValueKind::Choice(vocabulary) => Value::Choices(choices(random, vocabulary, 1)),
        ValueKind::Choices(vocabulary, _) => Value::Choices(choices(random, vocabulary, count)),
        ValueKind::ChoiceGroups(vocabulary) => {
            Value::ChoiceGroups(several(random, |random| choices(random, vocabulary, count + 1)))
        }
        kind @ (ValueKind::Uuid | ValueKind::Luid) => {
            let bytes: Vec<_> = (0..kind.fixed_size().unwrap()).map(|_| random.u8(..)).collect();
            return decode(kind, &bytes);
        }
        ValueKind::Pci | ValueKind::Topology => Value::Pci(PciAddress {
            domain: random.u32(..2),
            bus: random.u32(..256),
            device: random.u32(..32),
            function: random.u32(..8),
        }),
        ValueKind::QueueFamilies => Value::QueueFamilies(several(random, |random| {
            let capabilities = flags(random, &vocabulary::QUEUE_FAMILY_CAPABILITIES);
            QueueFamily {
                name: name(random),
                count: random.u64(..9),
                properties: flags(random, &vocabulary::QUEUE_PROPERTIES),
                // The bit keeps them apart from the properties, which the original prints instead.
                capabilities: Some(Flags { bits: capabilities.bits | 1 << 26, ..capabilities }),
            }
        })),
        ValueKind::ImageFormats => {
            let format = |order| ImageFormat { order, data_type: random.u64(0x10D0..0x10D2) };
            Value::ImageFormats((0x10B0..0x10B1 + count as u64).map(format).collect())
        }
    })
}
