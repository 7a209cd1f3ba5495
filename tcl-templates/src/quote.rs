//! Keeps a user's text from becoming code.

/// `text` as one TCL word, in a command or in a braced list.
pub fn tcl(text: &str) -> String {
    if text.is_empty() {
        return "{}".to_owned();
    }
    let escape = |character: char| match character {
        '_' | '.' | '/' | '-' | ':' => character.to_string(),
        _ if character.is_ascii_control() => format!("\\u{:04x}", u32::from(character)),
        _ if character.is_ascii_punctuation() || character == ' ' => format!("\\{character}"),
        _ => character.to_string(),
    };
    text.chars().map(escape).collect()
}

/// `text` as the value of a make variable. That is one line, so line breaks become spaces.
pub fn make(text: &str) -> String {
    let escape = |character: char| match character {
        '$' => "$$".to_owned(),
        '#' => "\\#".to_owned(),
        // An empty reference parts a backslash from a `#` or a line end that it would escape.
        '\\' => "\\$()".to_owned(),
        '\n' | '\r' => " ".to_owned(),
        _ => character.to_string(),
    };
    text.chars().map(escape).collect()
}

/// The functions above, for templates.
pub mod filters {
    use std::fmt::Display;

    #[askama::filter_fn]
    pub fn tcl(text: impl Display, _: &dyn askama::Values) -> askama::Result<String> {
        Ok(super::tcl(&text.to_string()))
    }

    #[askama::filter_fn]
    pub fn make(text: impl Display, _: &dyn askama::Values) -> askama::Result<String> {
        Ok(super::make(&text.to_string()))
    }
}

#[cfg(test)]
mod tests {
    use olympus_testkit::{Scratch, run, tool};

    use super::*;

    /// Each punctuation mark alone, doubled and after a backslash, and what people really write.
    fn awkward_texts() -> Vec<String> {
        let marks = (' '..='~').filter(char::is_ascii_punctuation);
        let marks = marks.flat_map(|m| [format!("{m}"), format!("{m}{m}x"), format!("a\\{m}")]);
        let usual = ["", "my cores/rom [2].dat", "$(HOME) ${x} [exit 3]", "C:\\new\\", "größe"];
        marks.chain(usual.map(String::from)).collect()
    }

    #[test]
    fn tclsh_reads_back_each_text_in_commands_and_in_lists() {
        let mut texts = awkward_texts();
        texts.push("two\nlines\tand a \u{1a} end mark".to_owned());
        let words: Vec<String> = texts.iter().map(|text| tcl(text)).collect();
        let words = words.join(" ");
        let script = format!("foreach text [concat [list {words}] {{{words}}}] {{puts $text}}");
        let scratch = Scratch::new();
        let printed = run(tool("tclsh").arg(scratch.write("print.tcl", script))).succeeds();
        assert_eq!(printed.stdout, (texts.join("\n") + "\n").repeat(2));
    }

    #[test]
    fn make_reads_back_each_text() {
        let texts = awkward_texts();
        let lines = texts.iter().map(|text| format!("TEXT := {}\n$(info $(TEXT))\n", make(text)));
        let scratch = Scratch::new();
        let makefile = scratch.write("Makefile", lines.collect::<String>() + "all: ; @:\n");
        let printed = run(tool("make").args(["--silent", "--file"]).arg(makefile)).succeeds();
        assert_eq!(printed.stdout, texts.join("\n") + "\n");
    }

    #[test]
    fn a_line_break_cannot_start_a_make_rule() {
        assert_eq!(make("a\nall: ; false"), "a all: ; false");
    }
}
