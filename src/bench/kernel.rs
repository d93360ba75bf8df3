//! What the kernels have in common: their vectors, and how their output is verified.

use super::figure::Shortfall;
use crate::probe::timing::{Evidence, Timed};
use std::num::Wrapping;

/// Arithmetic as in a kernel's `uint`.
pub type Word = Wrapping<u32>;

/// `float4`, or `float` for a width of 1.
pub fn vector(scalar: &str, width: u32) -> String {
    if width == 1 { scalar.into() } else { format!("{scalar}{width}") }
}

/// The kernel's source, with `#define` lines before it: first those for a vector of `width` words,
/// and then the caller's own `macros`.
///
/// Every kernel gets `WIDTH`, the vector type `WORDS`, the conversion `TO_WORDS`, the vector `LANES`
/// that holds 0, 1, 2 and so on, and `SUM(v)`, which adds up the lanes of a vector.
pub fn source(width: u32, macros: &[(&str, String)], kernel: &str) -> String {
    let words = vector("uint", width);
    let lane_numbers: Vec<String> = (0..width).map(|lane| lane.to_string()).collect();
    let lane_values: Vec<String> = (0..width).map(|lane| format!("v.s{lane:x}")).collect();
    let sum = if width == 1 { "v".into() } else { lane_values.join(" + ") };
    let common = [
        ("WIDTH", width.to_string()),
        ("TO_WORDS", format!("convert_{words}")),
        ("LANES", format!("({words})({})", lane_numbers.join(", "))),
        ("SUM(v)", format!("({sum})")),
        ("WORDS", words),
    ];

    let mut source = String::new();
    for (name, text) in common.iter().chain(macros) {
        source += &format!("#define {name} {text}\n");
    }
    source + kernel
}

/// The output buffer after the last launch, and the size of the work-groups that ran.
pub fn output_and_group(timed: &Timed) -> (&[u8], u32) {
    let Evidence::Kernel { output, group } = &timed.evidence else {
        unreachable!("a kernel was timed")
    };
    (output, *group as u32)
}

/// Checks the output of every work-item. `sum_of_item` gives the sum that an item should compute.
///
/// Each launch adds twice that sum, plus one, to the item's word. That number is odd, so the word
/// also tells how many launches ran.
pub fn verify(timed: &Timed, sum_of_item: &dyn Fn(u32) -> Word) -> Result<(), Shortfall> {
    let (output, _) = output_and_group(timed);
    let launches = Wrapping(timed.samples.runs) * Wrapping(timed.samples.times.len() as u32);
    let mut wrong = 0usize;
    for (item, word) in (0..).zip(output.chunks(size_of::<u32>())) {
        let per_launch = Wrapping(2) * sum_of_item(item) + Wrapping(1);
        let Wrapping(expected) = launches * per_launch;
        if word != expected.to_ne_bytes() {
            wrong += 1;
        }
    }

    if wrong == 0 {
        return Ok(());
    }
    if output.iter().all(|&byte| byte == 0) {
        return Err(Shortfall::Wrong("the kernel wrote nothing".into()));
    }
    let items = timed.samples.size.items;
    Err(Shortfall::Wrong(format!(
        "the kernel's results are wrong in {wrong} of {items} work-items"
    )))
}
