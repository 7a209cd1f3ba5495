//! What a user's names say about their values.

/// Whether an argument's name says that its value must not be shown, as `aes_key` or `key0` does.
pub fn is_secret(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let mut words = name.split(|character: char| !character.is_ascii_alphabetic());
    words.any(|word| ["key", "secret", "password"].iter().any(|end| word.ends_with(end)))
}
