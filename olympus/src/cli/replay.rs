//! The command line that simulates one seed of a sweep again.

use std::env;

use olympus::Assignment;

/// The options of the sweep itself, which the command for one seed leaves out. Each has a value.
const NOT_REPLAYED: [&str; 4] = ["--seeds", "--seed", "--threads", "--junit"];

/// This command for `seed` alone, quoted for a POSIX shell.
pub fn command(seed: u64) -> String {
    let mut words = Vec::new();
    let mut given = env::args_os().map(|word| word.to_string_lossy().into_owned());
    while let Some(word) = given.next() {
        match word.split_once('=') {
            Some((option, _)) if NOT_REPLAYED.contains(&option) => {}
            _ if NOT_REPLAYED.contains(&word.as_str()) => drop(given.next()),
            _ if word == "--json" => {}
            _ if word == "--set" => {
                words.push(word);
                words.extend(given.next().as_deref().map(without_key));
            }
            Some(("--set", value)) => words.push(format!("--set={}", without_key(value))),
            _ => words.push(word),
        }
    }
    words.extend(["--seed".to_owned(), seed.to_string()]);
    shlex::try_join(words.iter().map(String::as_str)).expect("arguments hold no NUL")
}

/// The value of a `--set`, with a word in place of a key.
fn without_key(text: &str) -> String {
    match text.parse::<Assignment>() {
        Ok(set) if set.is_secret() => {
            format!("{}.{}=VALUE", set.kernel, set.name)
        }
        _ => text.to_owned(),
    }
}
