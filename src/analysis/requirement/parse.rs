//! Reads requirements from arguments and files, and says what is wrong with a bad one.

use super::attribute::Attribute;
use super::condition::Condition;
use super::expected::Expected;
use super::host::HostCondition;
use super::operator::Operator;
use super::release::Release;
use super::words::{is_or, split_at_or, unquote, without_comment};
use super::{Alternative, Requirement, extension, operand, quantity, term};
use crate::format::encoding;
use crate::model::catalog::{Predicate, Property, normalise};
use crate::model::text::suggest;
use crate::model::value::ValueKind;
use crate::model::value::vocabulary::DEVICE_TYPE;
use crate::model::{Error, ErrorKind, Result};

const OR_ALONE: &str = "'or' stands between two requirements";
const NO_OPERATOR: &str = "it needs an operator and a value; \
    in a shell, put quotes around a requirement that has < or >";

impl std::str::FromStr for Requirement {
    type Err = Error;

    fn from_str(text: &str) -> Result<Requirement> {
        one(text)
    }
}

/// Reads a file with one requirement a line. An error gives the number of the line.
pub fn lines(bytes: &[u8]) -> Result<Vec<Requirement>> {
    let text = encoding::decode(bytes);
    let mut requirements = Vec::new();
    for (number, line) in encoding::numbered_lines(&text) {
        let line = without_comment(line);
        if !line.trim().is_empty() {
            let with_line_number = |error: Error| error.at(format_args!("line {number}"));
            requirements.push(one(line).map_err(with_line_number)?);
        }
    }
    Ok(requirements)
}

/// Reads one requirement from each argument, except that an argument `or` joins its neighbours.
pub fn arguments(words: &[&str]) -> Result<Vec<Requirement>> {
    let mut requirements = Vec::new();
    for group in words.chunk_by(|word, next| is_or(word) || is_or(next)) {
        if group.split(|word| is_or(word)).any(|side| side.is_empty()) {
            return Err(invalid(&group.join(" "), OR_ALONE));
        }
        let sides = group.iter().filter(|word| !is_or(word)).map(|word| one(word));
        requirements.push(join_with_or(sides.collect::<Result<_>>()?));
    }
    Ok(requirements)
}

/// Reads one requirement. An `or` splits it only if each part is a requirement, so that a device's
/// name may have that word in it.
pub fn one(typed: &str) -> Result<Requirement> {
    let mut parts = split_at_or(typed);
    if parts.len() == 1 {
        // The quotes may be around the whole requirement.
        parts = split_at_or(unquote(typed));
    }
    if parts.len() == 1 {
        return without_or(typed);
    }
    let mut sides = Vec::new();
    for part in parts {
        let side = if part.trim().is_empty() {
            Err(invalid(unquote(typed), OR_ALONE))
        } else {
            without_or(part)
        };
        match side {
            Ok(side) => sides.push(side),
            Err(error) => return with_or_in_value(typed).ok_or(error),
        }
    }
    Ok(join_with_or(sides))
}

/// Reads a text whose `or` is taken for a part of the value, and warns of that.
fn with_or_in_value(typed: &str) -> Option<Requirement> {
    let mut whole = without_or(typed).ok()?;
    whole.warnings.push(format!(
        "'{whole}' is read as one value, since what follows 'or' is no requirement; \
        repeat the name and the operator after it, or put the value in quotes"
    ));
    Some(whole)
}

fn join_with_or(sides: Vec<Requirement>) -> Requirement {
    let mut texts = Vec::new();
    let mut alternatives = Vec::new();
    let mut warnings = Vec::new();
    for side in sides {
        texts.push(side.text);
        alternatives.extend(side.alternatives);
        warnings.extend(side.warnings);
    }
    Requirement { text: texts.join(" or "), alternatives, warnings }
}

/// Reads a requirement that has one alternative.
fn without_or(typed: &str) -> Result<Requirement> {
    let text = unquote(typed);
    let mut warnings = Vec::new();
    let alternative = match text.find(Operator::CHARACTERS) {
        Some(name_end) => comparison(text[..name_end].trim(), &text[name_end..], &mut warnings),
        None => bare_name(text).map(Alternative::Device),
    };
    let alternatives = vec![alternative.map_err(|cause| invalid(text, &cause))?];
    let warnings = warnings.iter().map(|warning| format!("'{text}' {warning}")).collect();
    Ok(Requirement { text: text.into(), alternatives, warnings })
}

fn invalid(text: &str, cause: &str) -> Error {
    Error::new(ErrorKind::InvalidRequirement, format!("'{text}': {cause}"))
}

/// Reads `NAME OPERATOR VALUE`, of which `rest` is the last two.
fn comparison(name: &str, rest: &str, warnings: &mut Vec<String>) -> Result<Alternative, String> {
    if name.is_empty() {
        return Err("a requirement starts with a name; for the lack of an extension, \
            write extensions!=NAME"
            .into());
    }
    let value = rest.trim_start_matches(Operator::CHARACTERS);
    let operator = Operator::parse(&rest[..rest.len() - value.len()])?;
    if value.trim().is_empty() {
        return Err("a value must follow the operator".into());
    }
    let value = unquote(value);
    if name.eq_ignore_ascii_case("host") {
        return HostCondition::parse(operator, value).map(Alternative::Host);
    }
    if let Some(list) = extension::list_unless_property(name) {
        return revision(list, name, operator, value).map(Alternative::Device);
    }
    let attribute = Attribute::find(name)?;
    let condition = operand::parse(attribute, operator, value)?;
    warnings.extend(forgotten_unit(attribute.property(), operator, value));
    Ok(Alternative::Device(condition))
}

/// The warning for a number such as that of `memory>=40`, whose unit was probably forgotten.
fn forgotten_unit(property: &Property, operator: Operator, value: &str) -> Option<String> {
    let number: u64 = value.parse().ok()?;
    // Comparing with 0 or 1 is mostly a way to ask whether there is any. But `>=1` may mean 1 GiB.
    if number == 0 || (number == 1 && operator != Operator::AtLeast) {
        return None;
    }
    let (counted, meant) = quantity::forgotten_unit(property, number)?;
    Some(format!("means {number} {counted}; for another unit, write it: {number}{meant}"))
}

/// Reads a comparison with the revision of an extension in `list`: `cl_khr_command_buffer>=0.9.5`.
fn revision(
    list: &'static Property,
    name: &str,
    operator: Operator,
    value: &str,
) -> Result<Condition, String> {
    let is_search = matches!(operator, Operator::Contains | Operator::Lacks);
    match Release::parse(value) {
        Ok(release) if !is_search => {
            let attribute = Attribute::Property(list.with_versions().unwrap_or(list));
            Ok(Condition::new(attribute, Expected::Revision(name.into(), operator, release), false))
        }
        _ => Err(format!("an extension stands alone, or is compared with a revision: {name}>=1.0")),
    }
}

/// Reads a name without an operator, which is an extension, an OpenCL C feature or a boolean.
fn bare_name(name: &str) -> Result<Condition, String> {
    if name.is_empty() {
        return Err("a requirement cannot be empty".into());
    }
    if name.eq_ignore_ascii_case("host") {
        return Err(NO_OPERATOR.into());
    }
    if let Some(list) = extension::list_unless_property(name) {
        return Ok(Condition::new(Attribute::Property(list), Expected::Listed(name.into()), false));
    }
    match Attribute::find(name) {
        Ok(attribute) if attribute.property().kind == ValueKind::Bool => {
            Ok(Condition::new(attribute, Expected::Predicate(Predicate::Set), false))
        }
        Ok(_) => Err(NO_OPERATOR.into()),
        Err(error) => {
            let meant = meant_by(name);
            if meant.is_empty() {
                return Err(error);
            }
            Err(format!("no property or extension is so named{}", suggest(meant)))
        }
    }
}

/// The requirements that a word may stand for, though it names no property: `type=gpu` for `gpu`,
/// and `cl_khr_fp64` for `fp64`.
pub fn meant_by(name: &str) -> Vec<String> {
    let name = normalise(name);
    if term::find(&name, &DEVICE_TYPE).is_ok() {
        return vec![format!("type={name}")];
    }
    let ending = format!("-{}", name.trim_start_matches('-'));
    let standard_names = extension::standard_names();
    match standard_names.iter().find(|standard| normalise(standard).ends_with(&ending)) {
        Some(standard) => vec![standard.clone()],
        None => extension::misspelt(&name, standard_names),
    }
}

pub fn has_operator(text: &str) -> bool {
    text.contains(Operator::CHARACTERS)
}

/// Whether the name is spelt as an extension or an OpenCL C feature is.
pub fn is_extension(name: &str) -> bool {
    extension::list_unless_property(name).is_some()
}

/// Whether a word that is no requirement looks like the start of one, as `gpu` and `memory` do.
pub fn is_known_word(word: &str) -> bool {
    is_or(word) || Attribute::find(word).is_ok() || !meant_by(word).is_empty()
}
