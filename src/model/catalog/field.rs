//! One field of a property struct: a value, or the reason why there is none.

use crate::model::value::{Answer, Failure, FieldType, Value};
use std::fmt;
use std::marker::PhantomData;

/// The answer to one query, whose value is a `T`.
///
/// [`value`](Field::value) is enough for most programs. [`state`](Field::state) also says why a
/// value is missing. To write a function over fields of any type, see [`FieldType`].
pub struct Field<T: ?Sized> {
    pub(super) slot: Slot,
    value_type: PhantomData<fn(&T)>,
}

/// What a [`Field`] holds. It only borrows, so it is `Copy`.
///
/// ```
/// use clinfo::{DeviceProperties, FieldState};
///
/// let properties = DeviceProperties::default();
/// let state: FieldState<str> = properties.name.state();
/// assert_eq!(vec![state; 2], [FieldState::NotAsked, state]);
/// ```
#[derive(Debug, PartialEq)]
#[non_exhaustive]
pub enum FieldState<'a, T: ?Sized> {
    /// The driver's answer.
    Value(&'a T),
    /// What a text report shows of the answer. A list may have more members, and a bit field
    /// more bits.
    Partial(&'a T),
    /// No version or extension promises the property, or the report leaves it out.
    NotAsked,
    /// The driver returned this OpenCL error code.
    Refused(i32),
    /// The driver's answer is not of the query's type. The text describes it.
    Malformed(&'a str),
    /// The driver crashed or hung, or the probe's time ran out, before it answered. The text says
    /// which.
    Lost(&'a str),
}

/// The content of a field, or `None` if it was not asked for. The entry is boxed, so that the many
/// empty fields take one word each.
pub type Slot = Option<Box<Entry>>;

/// What a report has for a property that was asked for.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub answer: Answer,
    /// `None` if the report has the whole value.
    pub gap: Option<Gap>,
}

/// The part of a value that its report does not show.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Gap {
    /// These bits of a bit field are unknown. The value has them as zeros.
    Bits(u64),
    /// A list may have more members, or a text more characters.
    Rest,
}

impl<T: ?Sized> Field<T> {
    pub(super) const NOT_ASKED: Field<T> = Field { slot: None, value_type: PhantomData };
}

impl<T: FieldType + ?Sized> Field<T> {
    /// The value, if the driver gave one and the report has all of it.
    pub fn value(&self) -> Option<&T> {
        match self.state() {
            FieldState::Value(value) => Some(value),
            _ => None,
        }
    }

    /// The value, or the reason why there is none.
    pub fn state(&self) -> FieldState<'_, T> {
        FieldState::of(self.slot.as_deref())
    }
}

impl<'a, T: FieldType + ?Sized> FieldState<'a, T> {
    pub(super) fn of(entry: Option<&'a Entry>) -> FieldState<'a, T> {
        let Some(entry) = entry else { return FieldState::NotAsked };
        let value = match &entry.answer {
            Ok(value) => value,
            Err(Failure::Refused(code) | Failure::RefusedIn(_, code)) => {
                return FieldState::Refused(*code);
            }
            Err(Failure::Malformed(cause)) => return FieldState::Malformed(cause),
            Err(Failure::Lost(cause)) => return FieldState::Lost(cause),
        };
        match T::within(value) {
            Some(typed) if entry.gap.is_none() => FieldState::Value(typed),
            Some(typed) => FieldState::Partial(typed),
            None => match value {
                // AMD's topology is text unless it is a PCI address.
                Value::Text(text) => FieldState::Malformed(text),
                _ => FieldState::Malformed("a value of another type"),
            },
        }
    }
}

// Deriving these would ask the same of `T`, which may be `str` or a slice.
impl<T: ?Sized> Copy for FieldState<'_, T> {}

impl<T: ?Sized> Clone for FieldState<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Default for Field<T> {
    fn default() -> Field<T> {
        Field::NOT_ASKED
    }
}

impl<T: ?Sized> Clone for Field<T> {
    fn clone(&self) -> Field<T> {
        Field { slot: self.slot.clone(), value_type: PhantomData }
    }
}

impl<T: ?Sized> PartialEq for Field<T> {
    fn eq(&self, other: &Field<T>) -> bool {
        self.slot == other.slot
    }
}

impl<T: FieldType + ?Sized> fmt::Debug for Field<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.state().fmt(f)
    }
}
