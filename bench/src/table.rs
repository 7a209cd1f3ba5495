//! The Markdown table that a suite prints.

use std::fmt::{self, Display};

/// A table whose first column names the row.
#[derive(Clone, Debug)]
pub struct Table {
    /// The headings, then the rows.
    lines: Vec<Vec<String>>,
}

impl Table {
    pub fn new(headings: &[&str]) -> Self {
        Self { lines: vec![headings.iter().map(ToString::to_string).collect()] }
    }

    #[track_caller]
    pub fn row(&mut self, cells: &[&dyn Display]) {
        assert_eq!(cells.len(), self.lines[0].len(), "one cell for each heading");
        self.lines.push(cells.iter().map(|cell| cell.to_string().replace('|', "\\|")).collect());
    }
}

impl Display for Table {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines = self.lines.clone();
        lines.insert(1, vec!["---".into(); lines[0].len()]);
        let ruled = |line: Vec<String>| {
            line.iter().map(|cell| format!("| {cell}")).chain(["|".into()]).collect()
        };
        formatter.write_str(&olympus_ir::text::table(
            "",
            &lines.into_iter().map(ruled).collect::<Vec<_>>(),
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_are_aligned() {
        let mut table = Table::new(&["Core", "LUT"]);
        table.row(&[&"a|b", &14340]);
        assert_eq!(
            table.to_string(),
            "| Core  | LUT    |\n| ---   | ---    |\n| a\\|b  | 14340  |\n"
        );
    }
}
