//! Reads what follows a requirement's operator, by the type of its property.

use super::attribute::Attribute;
use super::condition::Condition;
use super::expected::Expected;
use super::operator::Operator;
use super::release::{self, Release};
use super::{quantity, term};
use crate::model::catalog::{Predicate, Property, Unit, normalise};
use crate::model::value::Spelling::Symbol;
use crate::model::value::vocabulary::{CHANNEL_ORDER, CHANNEL_TYPE};
use crate::model::value::{ImageFormat, PciAddress, Term, ValueKind};

/// The condition that the attribute has this operator and the value in `text`.
pub fn parse(attribute: Attribute, operator: Operator, text: &str) -> Result<Condition, String> {
    let property = attribute.property();
    let (operator, is_negated) = operator.without_negation();
    let is_bit_field = matches!(property.kind, ValueKind::Flags(_) | ValueKind::Bools(_));
    let names_no_bit = text.eq_ignore_ascii_case("none") || quantity::integer(text) == Some(0);
    let wants_set = if property.kind == ValueKind::Bool {
        boolean(operator, text)?
    } else if is_bit_field && operator == Operator::Equal && names_no_bit {
        false
    } else if attribute == Attribute::OpenclC {
        return Ok(Condition::new(attribute, opencl_c_version(operator, text)?, is_negated));
    } else {
        let expected = expected_value(property, operator, text)?;
        return Ok(Condition::new(attribute, expected, is_negated));
    };
    // `=false` and `=none` are the negation of being set, and `!=` negates that again.
    let is_negated = if wants_set { is_negated } else { !is_negated };
    Ok(Condition::new(attribute, Expected::Predicate(Predicate::Set), is_negated))
}

/// The operator is never `!=` or `!~`, here and below.
fn expected_value(property: &Property, operator: Operator, text: &str) -> Result<Expected, String> {
    let kind = property.kind;
    if kind.is_number() || matches!(kind, ValueKind::Uints | ValueKind::Sizes) {
        return numbers(property.unit, operator, text);
    }
    if operator == Operator::Contains {
        return Ok(Expected::Fragment(text.to_lowercase()));
    }
    // In a list of names with versions, `=` takes either a name or a version.
    let means_version = operator.is_ordering() || Release::parse(text).is_ok();
    if kind == ValueKind::Version || (kind == ValueKind::NamedVersions && means_version) {
        return Ok(Expected::Release(operator, Release::parse(text)?));
    }
    if release::is_stated_by(property) {
        return version_text(property, operator, text);
    }
    if operator.is_ordering() {
        return Err("it has no order; use =, !=, ~ or !~".into());
    }
    unordered(kind, text)
}

/// `opencl-c>=X` asks whether programs written for X compile. A later version takes those of 1.x,
/// but 3.0 made most of 2.0 optional, so for 2.0 only that version will do.
fn opencl_c_version(operator: Operator, text: &str) -> Result<Expected, String> {
    if operator == Operator::Contains {
        return Err("it is a version; use = != < <= > or >=".into());
    }
    let release = Release::parse(text)?;
    if operator == Operator::AtLeast && release.major() == 2 {
        return Ok(Expected::Release(Operator::Equal, release));
    }
    Ok(Expected::Release(operator, release))
}

fn boolean(operator: Operator, text: &str) -> Result<bool, String> {
    if operator != Operator::Equal {
        return Err("it is true or false; use = or !=".into());
    }
    match normalise(text).as_str() {
        "true" | "yes" | "1" | "cl-true" => Ok(true),
        "false" | "no" | "0" | "cl-false" => Ok(false),
        _ => Err(format!("expected true or false, not '{text}'")),
    }
}

/// One number, or one for each dimension, as in `64x64x1`.
fn numbers(unit: Unit, operator: Operator, text: &str) -> Result<Expected, String> {
    if operator == Operator::Contains {
        return Err("it is a number; use = != < <= > or >=".into());
    }
    // The x of `0x40` separates nothing.
    if unit == Unit::Dimensions && text.contains('x') && quantity::integer(text).is_none() {
        let mut sizes = Vec::new();
        for size in text.split('x') {
            sizes.push(quantity::parse(size.trim(), unit)?);
        }
        return Ok(Expected::Dimensions(operator, sizes));
    }
    Ok(Expected::Number(operator, quantity::parse(text.trim(), unit)?))
}

/// A version, or the whole string as a report shows it.
fn version_text(property: &Property, operator: Operator, text: &str) -> Result<Expected, String> {
    match Release::parse(text) {
        Ok(release) => Ok(Expected::Release(operator, release)),
        Err(_) if !operator.is_ordering() && Release::stated_in(property, text).is_some() => {
            Ok(Expected::Text(text.to_lowercase()))
        }
        Err(error) => Err(error),
    }
}

/// The right side of `=`, for the types that have no order.
fn unordered(kind: ValueKind, text: &str) -> Result<Expected, String> {
    let member = |symbol: String| Expected::Predicate(Predicate::Member(symbol.into()));
    if let (ValueKind::Flags(_) | ValueKind::Bools(_), Some(bits)) = (kind, quantity::integer(text))
    {
        return Ok(Expected::Predicate(Predicate::Bits(bits)));
    }
    if let Some(vocabulary) = kind.vocabulary() {
        let &Term(_, symbol, _) = term::find(text, vocabulary)?;
        return Ok(member(symbol.into()));
    }
    Ok(match kind {
        ValueKind::ImageFormats => member(image_format(text)?.name(Symbol)),
        ValueKind::Pci | ValueKind::Topology => Expected::Pci(pci_address(text)?),
        ValueKind::Uuid => Expected::Text(uuid(text)?),
        ValueKind::Words if text.contains([' ', ',', ';']) => {
            return Err("give each member a requirement of its own".into());
        }
        ValueKind::Text | ValueKind::Handle | ValueKind::Luid => {
            Expected::Text(text.to_lowercase())
        }
        _ => Expected::Listed(text.into()),
    })
}

fn image_format(text: &str) -> Result<ImageFormat, String> {
    let Some((order, data_type)) = text.split_once('/') else {
        return Err(format!("expected an image format such as rgba/float, not '{text}'"));
    };
    let &Term(order, ..) = term::find(order, &CHANNEL_ORDER)?;
    let &Term(data_type, ..) = term::find(data_type, &CHANNEL_TYPE)?;
    Ok(ImageFormat { order, data_type })
}

fn pci_address(text: &str) -> Result<PciAddress, String> {
    let address = text.strip_prefix(PciAddress::PREFIX).unwrap_or(text);
    // lspci leaves out a domain of zero.
    let parsed = PciAddress::parse(address).or_else(|| PciAddress::parse(&format!("0:{address}")));
    parsed.ok_or_else(|| format!("expected an address such as 0000:3b:00.0, not '{text}'"))
}

fn uuid(text: &str) -> Result<String, String> {
    // nvidia-smi puts this before a UUID.
    let uuid = text.strip_prefix("GPU-").unwrap_or(text);
    let is_hex = uuid.chars().all(|c| c.is_ascii_hexdigit() || c == '-');
    if !is_hex || !uuid.split('-').map(str::len).eq([8, 4, 4, 4, 12]) {
        return Err(format!("expected a whole UUID, not '{text}'; ~ takes a part"));
    }
    Ok(uuid.to_lowercase())
}
