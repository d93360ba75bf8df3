//! The names that requirements take, for `clinfo explain`.

use super::attribute::{ALIASES, Attribute, BOARD};
use super::term;
use crate::model::catalog::{Owner, Property, normalise, short_name};
use crate::model::value::ValueKind;

/// The short form of its key, and then its other names. A property of the loader has none.
pub fn of_property(property: &'static Property) -> Vec<String> {
    if property.owner == Owner::Loader {
        return Vec::new();
    }
    let short = short_name(property);
    // `platform` alone is the platform's name, and not CL_DEVICE_PLATFORM.
    let is_taken = ALIASES.iter().any(|(alias, _)| *alias == short);
    let mut names = vec![if is_taken { format!("device-{short}") } else { short }];
    for (alias, attribute) in ALIASES {
        let is_model = attribute == Attribute::Model && property == BOARD;
        if attribute.property() == property || is_model {
            names.push(alias.into());
        }
    }
    if let Some(in_registry) = property.alias {
        names.push(normalise(in_registry).replacen("cl-device-", "", 1));
    }
    names
}

/// What may follow `=`, if the values have names.
pub fn of_values(property: &Property) -> Vec<String> {
    match property.kind.vocabulary() {
        Some(vocabulary) => {
            vocabulary.terms.iter().map(|value| term::short_name(value, vocabulary)).collect()
        }
        None if property.kind == ValueKind::Bool => vec!["true".into(), "false".into()],
        None => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::requirement::parse;
    use crate::model::catalog::{self, key};

    #[test]
    fn every_name_that_is_given_is_taken() {
        for property in catalog::all().filter(|property| property.owner != Owner::Loader) {
            let names = of_property(property);
            for name in &names {
                let found = Attribute::find(name).unwrap();
                assert!(found.property() == property || found == Attribute::Model, "{name}");
            }
            for value in of_values(property) {
                parse::one(&format!("{}={value}", names[0])).unwrap();
            }
        }
        assert_eq!(of_property(&key::CL_DEVICE_GLOBAL_MEM_SIZE), ["global-mem-size", "memory"]);
        assert!(of_values(&key::CL_DEVICE_TYPE).contains(&"gpu".into()));
    }
}
