//! Whether every number of a file is data, and comes in the order of the elements.

use olympus_ir::Diagnostic;
use olympus_ir::system::HostBuffer;

use super::cells::{Cell, Cells, Row};
use super::number;

/// Drops a table's row of names. Of several columns, it keeps the one that is named like `buffer`.
pub fn take_header(cells: &mut Cells, buffer: &HostBuffer) -> Result<(), Diagnostic> {
    let Some(header) = cells.rows.first().filter(|_| cells.is_table).cloned() else {
        return Ok(());
    };
    let is_name = |cell: Cell| {
        cell.text.is_empty()
            || cell.text == buffer.name
            || cell.text.starts_with(char::is_alphabetic) && !number::is_one(cell.text)
    };
    let own = cells.of(&header).position(|cell| cell.text == buffer.name);
    if own.is_none() && !cells.of(&header).all(is_name) {
        return Ok(());
    }
    let alike = || cells.of(&header).position(|cell| cell.text.eq_ignore_ascii_case(&buffer.name));
    let own = own.or_else(alike);
    check_even(cells)?;
    let columns = header.cells.len();
    if own.is_none() && columns != 1 && ![0, columns as u64].contains(&buffer.elements) {
        let message = format!("none of these {columns} columns is named `{}`", buffer.name);
        return Err(cells
            .error_in_line(cells.first_of(&header), &message)
            .help("give that name to the column with the data, or keep no other column"));
    }
    cells.rows.remove(0);
    if let Some(column) = own {
        let only =
            |row: &mut Row| row.cells = row.cells.start + column..row.cells.start + column + 1;
        cells.rows.iter_mut().for_each(only);
    }
    Ok(())
}

/// The rows and columns, if there are several of each and all rows are equally long.
pub fn of(cells: &Cells) -> Option<[u64; 2]> {
    let axes = [cells.rows.len(), cells.rows.first()?.cells.len()].map(|size| size as u64);
    (!axes.contains(&1) && uneven_row(cells).is_none()).then_some(axes)
}

fn uneven_row(cells: &Cells) -> Option<&Row> {
    cells.rows.iter().find(|row| row.cells.len() != cells.rows[0].cells.len())
}

fn check_even(cells: &Cells) -> Result<(), Diagnostic> {
    let Some(row) = uneven_row(cells) else { return Ok(()) };
    let (own, first) = (row.cells.len(), cells.rows[0].cells.len());
    let message = format!("this row has {own} cell(s), and the first has {first}");
    Err(cells
        .error_in_line(cells.first_of(row), &message)
        .help("make all rows equally long, and write numbers like `-1234.5`"))
}

/// Refuses decimal text that may well mean something else than its numbers, row by row.
pub fn check(cells: &Cells, buffer: &HostBuffer) -> Result<(), Diagnostic> {
    let insist = format!("to take every number, row by row, write `dec:{}`", cells.name);
    if cells.is_table {
        check_even(cells).map_err(|error| error.help(&insist))?;
    }
    let [first, second, ..] = &cells.rows[..] else { return Ok(()) };
    let (rows, columns, job) = (cells.rows.len(), first.cells.len(), buffer.elements as usize);
    if columns == 1 || job == 0 || uneven_row(cells).is_some() {
        return Ok(());
    }
    let first_column = || cells.rows.iter().map(|row| cells.first_of(row));
    let is_one_job = rows * columns == job;
    let (doubt, fix) = if columns != job && rows > 2 && (0..2).any(|at| counts(first_column(), at))
    {
        ("the first column may number the rows", "remove it")
    } else if cells.is_table && counts(cells.of(first), 0) && !counts(cells.of(second), columns) {
        ("this row may number the columns", "remove it")
    } else if columns == job || is_one_job {
        return Ok(());
    } else if columns == 2 {
        ("two columns may be two arrays, or numbers with a decimal comma", "keep one, with points")
    } else if rows.is_multiple_of(job) {
        ("each column may be a job or an array", "give each job a row")
    } else if cells.is_table && !job.is_multiple_of(columns) {
        ("the rows do not make whole jobs", "give each job a row")
    } else {
        return Ok(());
    };
    let message = format!("{doubt}; a job of `{}` has {job} element(s)", buffer.name);
    Err(cells.error_in_line(cells.first_of(first), &message).help(format!("{fix}; or, {insist}")))
}

/// Whether `cells` count up from `start`.
fn counts<'a>(cells: impl Iterator<Item = Cell<'a>>, start: usize) -> bool {
    cells.zip(start..).all(|(cell, count)| cell.text.parse() == Ok(count as f64))
}
