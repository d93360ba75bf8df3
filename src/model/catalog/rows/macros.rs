//! Turns the rows into keys, and into the fields of the property structs.
//!
//! A struct must be declared in one piece, and its rows are spread over several files. So `rows!`
//! leaves a macro named `fields` in each file, and `property_struct!` calls those in turn.
//!
//! Whatever is generated for one row is generated some 280 times. So `Clone`, `PartialEq` and
//! `Debug` are not derived: they call loops that all the structs share.

/// Declares a key for each row of one topic, and the topic's `fields` macro.
macro_rules! rows {
    ($owner:ident; $(
        $(#[doc = $meaning:literal])+
        $name:ident as $field:ident: $kind:ident $(($($detail:expr),*))? = $id:expr, $label:literal
        $(, $modifier:ident($($argument:expr),*))*;
    )*) => {
        pub mod keys {
            use super::*;
            use crate::model::catalog::Key;
            use crate::model::value::ValueKind;

            $(pub static $name: Key<rust_type::$kind> = Key::new(
                Property::new(
                    stringify!($name),
                    concat!($($meaning),+),
                    (Owner::$owner, $owner::$name as usize),
                    $id,
                    ValueKind::$kind $(($($detail),*))?,
                    $label,
                )$(.$modifier($($argument),*))*
            );)*
        }

        macro_rules! fields {
            ($progress:tt) => {
                property_struct! { $progress $({ [$($meaning)+] $name $field $kind })* }
            };
        }
        pub(super) use fields;
    };
}

/// Collects the fields of each topic in turn, and then declares the struct.
macro_rules! property_struct {
    // There is another topic to collect the fields of.
    ({ $heading:tt [$topic:ident $($later:ident)*] $($earlier:tt)* } $($fields:tt)*) => {
        $topic::fields! {{ $heading [$($later)*] $($earlier)* $($fields)* }}
    };
    // That was the last topic.
    ({ $heading:tt [] $($earlier:tt)* } $($fields:tt)*) => {
        property_struct! { @declare $heading $($earlier)* $($fields)* }
    };
    (@declare ($(#[$about:meta])* $owner:ident $struct:ident)
        $({ [$($meaning:literal)+] $name:ident $field:ident $kind:ident })*
    ) => {
        // `doc(alias)` takes only a literal, which `paste!` makes of the name.
        pastey::paste! {
            $(#[$about])*
            #[non_exhaustive]
            pub struct $struct {
                $(
                    $(#[doc = $meaning])+
                    #[doc = concat!("\n\n`", stringify!($name), "`")]
                    #[doc(alias = "" $name)]
                    pub $field: Field<rust_type::$kind>,
                )*
                pub(crate) unknown: UnknownKeys,
            }
        }

        /// Numbers the rows, so that a row finds its field without a search.
        #[derive(Clone, Copy)]
        #[allow(non_camel_case_types, clippy::enum_variant_names)]
        enum $owner { $($name),* }

        impl $struct {
            pub(super) const ROWS: &[&Property] = &[$(&$name.property),*];
            const ROW_NUMBERS: &[$owner] = &[$($owner::$name),*];
        }

        impl Properties for $struct {
            fn owner(&self) -> Owner {
                Owner::$owner
            }

            #[inline(never)]
            fn slot(&self, index: usize) -> &Slot {
                match Self::ROW_NUMBERS[index] {
                    $($owner::$name => &self.$field.slot,)*
                }
            }

            #[inline(never)]
            fn slot_mut(&mut self, index: usize) -> &mut Slot {
                match Self::ROW_NUMBERS[index] {
                    $($owner::$name => &mut self.$field.slot,)*
                }
            }

            fn unknown(&self) -> &UnknownKeys {
                &self.unknown
            }

            fn unknown_mut(&mut self) -> &mut UnknownKeys {
                &mut self.unknown
            }
        }

        impl Default for $struct {
            fn default() -> $struct {
                const { $struct { $($field: Field::NOT_ASKED,)* unknown: UnknownKeys::new() } }
            }
        }

        impl Clone for $struct {
            fn clone(&self) -> $struct {
                let mut copy = $struct::default();
                properties::copy(self, &mut copy);
                copy
            }
        }

        impl PartialEq for $struct {
            fn eq(&self, other: &$struct) -> bool {
                properties::are_equal(self, other)
            }
        }

        impl fmt::Debug for $struct {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let names = &[$(stringify!($field)),*];
                properties::debug(f, stringify!($struct), self, names, &[$(&self.$field),*])
            }
        }
    };
}

/// Declares a property struct for each owner, from the rows of its topics.
macro_rules! owners {
    ($($(#[$about:meta])* $owner:ident as $struct:ident: $($topic:ident),+;)*) => {
        /// The typed key of every property.
        pub mod key {
            $($(pub use super::$topic::keys::*;)+)*
        }

        $(property_struct! {{ ($(#[$about])* $owner $struct) [$($topic)+] }})*
    };
}
