//! `--where`: the requirements of `check`, and with `--cards` comparisons of a card's columns too.

use super::Cell;
use super::card::{CardField, ListedCard, STATE_NAMES};
use super::column::{Column, reject_card_column};
use super::source::RowSource;
use crate::analysis::requirement::{Operator, Requirement, parse, quantity, split_at_or, unquote};
use crate::model::catalog::{Predicate, Unit};
use crate::model::report::{DeviceId, Excuse};
use crate::model::value::PciAddress;

/// One `--where`. A row passes if any of its parts holds, since `or` joins them.
#[derive(Default)]
pub struct RowFilter {
    card_conditions: Vec<CardCondition>,
    /// A card meets one of these if one of its devices does.
    pub requirements: Vec<Requirement>,
}

/// What a filter makes of a row. Of several filters, the greatest result counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum FilterResult {
    Met,
    /// The report does not tell.
    NotShown,
    Unmet,
}

/// A comparison such as `link-width<16`.
struct CardCondition {
    field: CardField,
    wanted: WantedCell,
    is_negated: bool,
}

/// What a card's cell must be. Texts are in lower case.
enum WantedCell {
    /// Missing or empty.
    Blank,
    Text(String),
    Fragment(String),
    /// A number, or the length of a list.
    Number(Operator, u64),
    /// The number in another column, as in `link-width<max-link-width`.
    Column(Operator, CardField),
}

impl RowFilter {
    pub fn parse(text: &str, lists_cards: bool) -> Result<RowFilter, String> {
        let mut parts = split_at_or(text);
        if parts.len() == 1 {
            // The quotes may be around the whole requirement.
            parts = split_at_or(unquote(text));
        }
        let mut filter = RowFilter::default();
        let mut names_card_field = false;
        for (field, _) in parts.iter().filter_map(|part| split_card_field(part)) {
            names_card_field = true;
            if !lists_cards {
                reject_card_column(field)?;
            }
        }
        if !lists_cards || !names_card_field {
            filter.requirements.push(parse_requirement(text, lists_cards)?);
            return Ok(filter);
        }
        for part in parts {
            match split_card_field(part) {
                Some((field, rest)) => {
                    let condition = CardCondition::parse(field, rest);
                    let invalid = |cause| format!("'{}': {cause}", unquote(part));
                    filter.card_conditions.push(condition.map_err(invalid)?);
                }
                None => filter.requirements.push(parse_requirement(part, lists_cards)?),
            }
        }
        Ok(filter)
    }

    pub fn card_fields(&self) -> impl Iterator<Item = CardField> {
        self.card_conditions.iter().map(|condition| condition.field)
    }

    pub fn test(&self, row: &mut RowSource) -> FilterResult {
        let mut is_not_shown = false;
        if let Some(card) = row.card {
            match Predicate::any(self.card_conditions.iter().map(|condition| condition.test(card)))
            {
                Some(true) => return FilterResult::Met,
                Some(false) => {}
                None => is_not_shown = true,
            }
        }
        for requirement in &self.requirements {
            if row.host.is_some_and(|host| requirement.is_met_by_host(host)) {
                return FilterResult::Met;
            }
            for device in &mut row.devices {
                if requirement.test_subject(device) == Some(true) {
                    return FilterResult::Met;
                }
                is_not_shown |= requirement.is_not_shown(device);
            }
            // Nothing shows what the device of a lost card would be.
            is_not_shown |= row.devices.is_empty() && requirement.attributes().next().is_some();
        }
        if is_not_shown { FilterResult::NotShown } else { FilterResult::Unmet }
    }
}

/// The name that a part starts with, and what follows it.
fn split_name(part: &str) -> (&str, &str) {
    let part = unquote(part);
    let (name, rest) = part.split_at(part.find(Operator::CHARACTERS).unwrap_or(part.len()));
    (name.trim(), rest)
}

fn split_card_field(part: &str) -> Option<(CardField, &str)> {
    let (name, rest) = split_name(part);
    Some((CardField::find(name)?, rest))
}

/// The language of `check` does not know the columns of cards, and would not suggest one.
fn parse_requirement(text: &str, lists_cards: bool) -> Result<Requirement, String> {
    parse::one(text).map_err(|error| match Column::find(split_name(text).0, true) {
        Err(unknown_name) if lists_cards && parse::has_operator(text) => unknown_name,
        _ => error.to_string(),
    })
}

impl CardCondition {
    /// `rest` is the operator and the value.
    fn parse(field: CardField, rest: &str) -> Result<CardCondition, String> {
        if rest.is_empty() {
            return Err(
                "it needs an operator and a value; in a shell, put quotes around < and >".into()
            );
        }
        let value = rest.trim_start_matches(Operator::CHARACTERS);
        let operator = Operator::parse(&rest[..rest.len() - value.len()])?;
        let (operator, is_negated) = operator.without_negation();
        let wanted = WantedCell::parse(field, operator, &unquote(value).to_lowercase())?;
        Ok(CardCondition { field, wanted, is_negated })
    }

    /// `None` if the value is missing, so that not even `!=` holds.
    fn test(&self, card: ListedCard) -> Option<bool> {
        let holds = match (&self.wanted, self.field.exact(card)) {
            // A card that has no device has an empty list, so a missing one is not known to be empty.
            (_, Cell::Missing) if self.field == CardField::Devices => return None,
            (WantedCell::Blank, cell) => cell.text().is_empty(),
            (WantedCell::Number(operator, wanted), Cell::Number(number)) => {
                operator.accepts(number.cmp(wanted))
            }
            (WantedCell::Number(operator, wanted), Cell::List(members)) => {
                operator.accepts((members.len() as u64).cmp(wanted))
            }
            (WantedCell::Column(operator, other), Cell::Number(number)) => {
                let Cell::Number(wanted) = other.exact(card) else { return None };
                operator.accepts(number.cmp(&wanted))
            }
            // Unlike a fact that is missing, a missing excuse says that there is none.
            (_, Cell::Missing) if self.field == CardField::Excuse => false,
            (WantedCell::Number(..) | WantedCell::Column(..), _) | (_, Cell::Missing) => {
                return None;
            }
            (WantedCell::Text(wanted), Cell::List(members)) => {
                members.iter().any(|member| member.text() == *wanted)
            }
            (WantedCell::Text(wanted), cell) => comparable(self.field, &cell.text()) == *wanted,
            (WantedCell::Fragment(part), cell) => cell.text().to_lowercase().contains(part),
        };
        Some(holds != self.is_negated)
    }
}

impl WantedCell {
    /// The operator is never `!=` or `!~`.
    fn parse(field: CardField, operator: Operator, value: &str) -> Result<WantedCell, String> {
        let is_devices = field == CardField::Devices;
        if operator == Operator::Equal && (value.is_empty() || (is_devices && value == "none")) {
            return Ok(WantedCell::Blank);
        }
        if value.is_empty() {
            return Err("a value must follow the operator".into());
        }
        let is_number = field.measured_as().is_some()
            || matches!(field, CardField::NumaNode | CardField::Index)
            || (is_devices && !value.contains(':'));
        match operator {
            Operator::Contains if is_number => Err("it is a number; use = != < <= > or >=".into()),
            _ if is_number => match CardField::find(value) {
                Some(other)
                    if other.measured_as().is_some_and(|it| field.measured_as() == Some(it)) =>
                {
                    Ok(WantedCell::Column(operator, other))
                }
                _ => Ok(WantedCell::Number(operator, number(field, value)?)),
            },
            Operator::Contains => Ok(WantedCell::Fragment(value.into())),
            Operator::Equal => whole_text(field, value).map(WantedCell::Text),
            _ => Err("it has no order; use =, !=, ~ or !~".into()),
        }
    }
}

fn number(field: CardField, value: &str) -> Result<u64, String> {
    let Some(property) = field.measured_as() else { return quantity::parse(value, Unit::None) };
    // lspci writes a width as `x16`.
    let number = quantity::parse(value.trim_start_matches('x'), property.unit)?;
    match quantity::forgotten_unit(property, number) {
        Some((_, unit)) if number > 0 => Err(format!("it needs a unit: {number}{unit}")),
        _ => Ok(number),
    }
}

/// The text that `=` looks for, spelt as the cell is.
fn whole_text(field: CardField, value: &str) -> Result<String, String> {
    match field {
        CardField::PciAddress => {
            value.parse::<PciAddress>().map(|it| it.to_string()).map_err(|error| error.to_string())
        }
        CardField::Devices => {
            value.parse::<DeviceId>().map(|id| id.to_string()).map_err(|error| error.to_string())
        }
        CardField::State if !STATE_NAMES.contains(&value) => {
            Err(format!("expected one of {}", STATE_NAMES.join(", ")))
        }
        CardField::Excuse if value.parse::<Excuse>().is_err() => {
            Err("no excuse has this name; `--columns excuse` shows those of the cards".into())
        }
        _ => Ok(comparable(field, value)),
    }
}

/// In lower case. A UUID loses the `GPU-` that nvidia-smi gives it and OpenCL does not.
fn comparable(field: CardField, text: &str) -> String {
    let text = text.to_lowercase();
    if field == CardField::Uuid { text.trim_start_matches("gpu-").into() } else { text }
}
