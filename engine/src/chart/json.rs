//! JSON reading that remembers where each value stood.

use std::{fmt, marker::PhantomData};

use serde::{Deserialize, Deserializer, de};
use serde_json::{error::Category, value::RawValue};

use super::{draft::Placed, error::Problem};

pub fn parse<'a, T: Deserialize<'a>>(source: &'a str) -> Result<T, Problem> {
    serde_json::from_str(source).map_err(|error| {
        let lines_before = source.split_inclusive('\n').take(error.line().saturating_sub(1));
        let offset = lines_before.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        match error.classify() {
            Category::Data => Problem::at(offset, cause),
            _ => Problem::at(offset, format!("this is not valid JSON: {cause}")),
        }
    })
}

/// Where `value`, which was borrowed from `source`, starts in it.
pub fn offset(value: &RawValue, source: &str) -> usize {
    value.get().as_ptr().addr() - source.as_ptr().addr()
}

/// A string that isn't blank, with its place.
pub struct Text<'a> {
    raw: &'a RawValue,
    value: String,
}

impl Text<'_> {
    pub fn placed(self, source: &str) -> Placed {
        Placed { offset: offset(self.raw, source), text: self.value }
    }
}

impl From<Text<'_>> for String {
    fn from(text: Text) -> Self {
        text.value
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Text<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let raw = <&RawValue>::deserialize(deserializer)?;
        match serde_json::from_str::<String>(raw.get()) {
            Ok(value) if !value.trim().is_empty() => Ok(Self { raw, value }),
            Ok(_) => Err(de::Error::custom("this text is empty")),
            Err(_) => Err(de::Error::custom("expected text in double quotes")),
        }
    }
}

/// An object's members in their order. A map would drop a repeated key without a word.
pub struct Entries<'a, T>(pub Vec<(Text<'a>, T)>);

impl<T> Entries<'_, T> {
    pub fn get(&self, key: &str) -> Option<&T> {
        self.0.iter().find(|(name, _)| name.value == key).map(|(_, value)| value)
    }
}

impl<'de: 'a, 'a, T: Deserialize<'de>> Deserialize<'de> for Entries<'a, T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(EntriesVisitor(PhantomData))
    }
}

struct EntriesVisitor<'a, T>(PhantomData<Entries<'a, T>>);

impl<'de: 'a, 'a, T: Deserialize<'de>> de::Visitor<'de> for EntriesVisitor<'a, T> {
    type Value = Entries<'a, T>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let entries = std::iter::from_fn(|| map.next_entry().transpose());
        entries.collect::<Result<_, _>>().map(Entries)
    }
}
