//! How a saved plan spells the values that JSON has no form for.

use std::path::{Component, Path};

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// For numbers that may be infinite, or have more digits than a reader of JSON keeps.
pub mod as_text {
    use std::fmt::Display;
    use std::str::FromStr;

    use super::*;

    pub fn serialize<S: Serializer>(number: &impl Display, out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(number)
    }

    pub fn deserialize<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(
        input: D,
    ) -> Result<T, D::Error> {
        String::deserialize(input)?.parse().map_err(Error::custom)
    }
}

pub mod as_text_or_bytes {
    use super::*;

    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Contents {
        Text(String),
        Bytes(Vec<u8>),
    }

    pub fn serialize<S: Serializer>(bytes: &[u8], out: S) -> Result<S::Ok, S::Error> {
        match str::from_utf8(bytes) {
            Ok(text) => text.serialize(out),
            Err(_) => bytes.serialize(out),
        }
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<u8>, D::Error> {
        Ok(match Contents::deserialize(input)? {
            Contents::Text(text) => text.into_bytes(),
            Contents::Bytes(bytes) => bytes,
        })
    }
}

pub fn path_within_folder<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    let path = String::deserialize(input)?;
    match Path::new(&path)
        .components()
        .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
    {
        true => Ok(path),
        false => Err(Error::custom(format!("`{path}` leads out of its folder"))),
    }
}
