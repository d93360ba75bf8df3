//! Rules for the form of version, profile and list strings, and for their agreement with the
//! numeric queries.

use super::prelude::*;
use crate::model::value::constants::CL_DEVICE_QUEUE_SUPPORTED;

const PROFILES: &[&str] = &[FULL_PROFILE, EMBEDDED_PROFILE];
const OPENCL_C: &str = "OpenCL C";

pub fn rules() -> Vec<Rule> {
    [platform(), device(), opencl_c(), lists_in_two_forms()].into_iter().flatten().collect()
}

fn platform() -> Vec<Rule> {
    vec![
        error("platform-version-format", PLATFORM_QUERIES)
            .always(ALL, meets(&CL_PLATFORM_VERSION, Banner("OpenCL "))),
        // The driver may be newer than these rules.
        warning("platform-version-known", PLATFORM_QUERIES)
            .always(ALL, meets(&CL_PLATFORM_VERSION, PublishedVersion)),
        error("platform-numeric-version", PLATFORM_QUERIES)
            .always(ALL, meets(&CL_PLATFORM_NUMERIC_VERSION, NumberOf(&CL_PLATFORM_VERSION))),
        error("platform-profile", PLATFORM_QUERIES)
            .always(ALL, one_of(&CL_PLATFORM_PROFILE, PROFILES)),
    ]
}

fn device() -> Vec<Rule> {
    vec![
        error("device-version-format", DEVICE_QUERIES)
            .always(ALL, meets(&CL_DEVICE_VERSION, Banner("OpenCL "))),
        warning("device-version-known", DEVICE_QUERIES)
            .always(ALL, meets(&CL_DEVICE_VERSION, PublishedVersion)),
        error("device-numeric-version", DEVICE_QUERIES)
            .always(ALL, meets(&CL_DEVICE_NUMERIC_VERSION, NumberOf(&CL_DEVICE_VERSION))),
        warning("device-version-within-platform", MIXED_VERSIONS)
            .always(ALL, meets(&CL_DEVICE_VERSION, NoNewerThan(&CL_PLATFORM_VERSION))),
        error("device-profile", DEVICE_QUERIES).always(ALL, one_of(&CL_DEVICE_PROFILE, PROFILES)),
        warning("device-profile-within-platform", PLATFORM_QUERIES).when(
            ALL,
            [one_of(&CL_PLATFORM_PROFILE, &[EMBEDDED_PROFILE])],
            not(one_of(&CL_DEVICE_PROFILE, &[FULL_PROFILE])),
        ),
        error("device-type", DEVICE_QUERIES).always(ALL, something(&CL_DEVICE_TYPE)),
        // Combinations were allowed until a late revision of 3.0.
        warning("device-type-single", DEVICE_QUERIES)
            .always(ALL.since(V3_0), meets(&CL_DEVICE_TYPE, SingleType)),
    ]
}

fn opencl_c() -> Vec<Rule> {
    let compiling = ALL.with_compiler();
    let standard = STANDARD.with_compiler();
    let listed = |version| meets(&CL_DEVICE_OPENCL_C_ALL_VERSIONS, ListsVersion(OPENCL_C, version));
    vec![
        error("c-version-format", DEVICE_QUERIES)
            .always(compiling.since(V1_1), meets(&CL_DEVICE_OPENCL_C_VERSION, Banner("OpenCL C "))),
        error("c-version-minimum", DEVICE_QUERIES)
            .always(standard.since(V1_1).before(V1_2), states(&CL_DEVICE_OPENCL_C_VERSION, V1_1))
            .always(standard.since(V1_2).before(V2_0), states(&CL_DEVICE_OPENCL_C_VERSION, V1_2))
            .always(standard.only_2x(), states(&CL_DEVICE_OPENCL_C_VERSION, V2_0))
            .always(standard.since(V3_0), states(&CL_DEVICE_OPENCL_C_VERSION, V1_2)),
        warning("c-version-within-platform", "OpenCL API, Backwards Compatibility").always(
            compiling,
            meets(&CL_DEVICE_OPENCL_C_VERSION, NoNewerThan(&CL_PLATFORM_VERSION)),
        ),
        error("c-version-needs-features", DEVICE_QUERIES).each_when(
            standard.since(V3_0),
            &[states(&CL_DEVICE_OPENCL_C_VERSION, V2_0)],
            [
                yes(&CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT),
                yes(&CL_DEVICE_PIPE_SUPPORT),
                yes(&CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT),
                has(&CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, CL_DEVICE_QUEUE_SUPPORTED),
                something(&CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE),
            ],
        ),
        error("c-numeric-version", DEVICE_QUERIES).when(
            compiling,
            [extension("cl_khr_extended_versioning")],
            meets(&CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR, NumberOf(&CL_DEVICE_OPENCL_C_VERSION)),
        ),
        error("c-version-listed", DEVICE_QUERIES).always(
            compiling.since(V3_0),
            meets(&CL_DEVICE_OPENCL_C_VERSION, ListedIn(&CL_DEVICE_OPENCL_C_ALL_VERSIONS)),
        ),
        error("c-versions-name", DEVICE_QUERIES)
            .always(ALL.since(V3_0), meets(&CL_DEVICE_OPENCL_C_ALL_VERSIONS, AllNamed(OPENCL_C))),
        error("c-versions-required", DEVICE_QUERIES)
            .each_when(standard.since(V3_0), &[], [V1_0, V1_1, V1_2, V3_0].map(listed))
            .always(standard.since(V3_1), listed(V3_1)),
    ]
}

/// The lists that a driver gives twice: with a version for each name, and as one string.
fn lists_in_two_forms() -> Vec<Rule> {
    let pairs: [(&str, &str, &Property, &Property); 4] = [
        (
            "platform-extensions",
            PLATFORM_QUERIES,
            &CL_PLATFORM_EXTENSIONS_WITH_VERSION,
            &CL_PLATFORM_EXTENSIONS,
        ),
        (
            "device-extensions",
            DEVICE_QUERIES,
            &CL_DEVICE_EXTENSIONS_WITH_VERSION,
            &CL_DEVICE_EXTENSIONS,
        ),
        (
            "built-in-kernels",
            DEVICE_QUERIES,
            &CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION,
            &CL_DEVICE_BUILT_IN_KERNELS,
        ),
        ("ils", DEVICE_QUERIES, &CL_DEVICE_ILS_WITH_VERSION, &CL_DEVICE_IL_VERSION),
    ];
    let mut rules = Vec::new();
    for (name, place, versioned, plain) in pairs {
        let agree = meets(versioned, SameNamesAs(plain));
        rules.push(error(format!("{name}-agree"), place).always(ALL, agree));
        rules.push(error(format!("{name}-unique"), place).always(ALL, meets(versioned, NoRepeats)));
    }
    let il_names = meets(&CL_DEVICE_IL_VERSION, IlNames);
    rules.push(error("il-version-format", DEVICE_QUERIES).always(ALL, il_names));
    rules
}
