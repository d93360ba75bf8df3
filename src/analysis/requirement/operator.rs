//! The operators that compare a property with a value.

use std::cmp::Ordering;

/// The sign between a requirement's name and its value.
#[derive(Clone, Copy, PartialEq, strum::EnumString)]
pub enum Operator {
    #[strum(serialize = "=")]
    Equal,
    #[strum(serialize = "!=")]
    NotEqual,
    #[strum(serialize = "<")]
    Less,
    #[strum(serialize = "<=")]
    AtMost,
    #[strum(serialize = ">")]
    Greater,
    #[strum(serialize = ">=")]
    AtLeast,
    #[strum(serialize = "~")]
    Contains,
    #[strum(serialize = "!~")]
    Lacks,
}

impl Operator {
    /// The characters of the operators, and of the mistakes for which `parse` has a hint.
    pub const CHARACTERS: [char; 8] = ['=', '!', '<', '>', '~', '≥', '≤', '≠'];

    pub fn parse(text: &str) -> Result<Operator, String> {
        if let Ok(operator) = text.parse() {
            return Ok(operator);
        }
        let hint = match text {
            "==" => "did you mean =?",
            "=>" | "≥" => "did you mean >=?",
            "=<" | "≤" => "did you mean <=?",
            "<>" | "=!" | "!==" | "≠" => "did you mean !=?",
            "=~" | "~=" => "did you mean ~?",
            "~!" | "!=~" | "!~=" => "did you mean !~?",
            _ => "the operators are = != < <= > >= ~ !~",
        };
        Err(format!("{text} is not an operator; {hint}"))
    }

    /// `=` for `!=` and `~` for `!~`, and whether it was one of those two.
    pub fn without_negation(self) -> (Operator, bool) {
        match self {
            Operator::NotEqual => (Operator::Equal, true),
            Operator::Lacks => (Operator::Contains, true),
            other => (other, false),
        }
    }

    /// Whether it is one of `<`, `<=`, `>` and `>=`.
    pub fn is_ordering(self) -> bool {
        matches!(self, Operator::Less | Operator::AtMost | Operator::Greater | Operator::AtLeast)
    }

    /// Whether it holds, given the result of comparing the actual value with the wanted one.
    pub fn accepts(self, actual: Ordering) -> bool {
        match self {
            Operator::Equal | Operator::Contains => actual.is_eq(),
            Operator::NotEqual | Operator::Lacks => actual.is_ne(),
            Operator::Less => actual.is_lt(),
            Operator::AtMost => actual.is_le(),
            Operator::Greater => actual.is_gt(),
            Operator::AtLeast => actual.is_ge(),
        }
    }
}
