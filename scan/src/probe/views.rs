//! The ways in which the cells of a run can be an array of a given shape.

use std::collections::BTreeSet;

use super::observe::{Group, Indices};

/// Cells of one group, whose indices move evenly with those of the array.
#[derive(Clone, Debug, PartialEq)]
pub struct Access {
    pub group: usize,
    pub start: Indices,
    /// What a step along each axis of the array adds.
    pub steps: Vec<Indices>,
}

/// One access, or two for the real and the imaginary parts, which make the last axis.
#[derive(Clone, Debug, PartialEq)]
pub struct View(pub Vec<Access>);

/// Every position in an array of `shape`, the last axis fastest.
pub fn positions(shape: &[usize]) -> Vec<Vec<usize>> {
    shape.iter().fold(vec![Vec::new()], |all, extent| {
        all.iter()
            .flat_map(|outer| (0..*extent).map(move |at| [&outer[..], &[at]].concat()))
            .collect()
    })
}

impl Access {
    fn at(&self, position: &[usize]) -> Indices {
        let moved = |index: usize| {
            self.steps.iter().zip(position).map(|(step, at)| step[index] * *at as i64).sum::<i64>()
        };
        (0..self.start.len()).map(|index| self.start[index] + moved(index)).collect()
    }

    /// The access that goes through `cells` in their order, if there is one.
    fn through(group: usize, cells: &[Indices], shape: &[usize]) -> Option<Self> {
        let start = cells.first().filter(|_| cells.len() == shape.iter().product::<usize>())?;
        let step = |axis: usize| {
            let next = cells
                .get(shape[axis + 1..].iter().product::<usize>())
                .filter(|_| shape[axis] > 1)
                .unwrap_or(start);
            next.iter().zip(start).map(|(next, start)| next - start).collect()
        };
        let access =
            Self { group, start: start.clone(), steps: (0..shape.len()).map(step).collect() };
        positions(shape)
            .iter()
            .zip(cells)
            .all(|(position, cell)| access.at(position) == *cell)
            .then_some(access)
    }

    /// In order, and then backwards or by columns.
    fn all(group: usize, cells: &[Indices], shape: &[usize], may_reverse: bool) -> Vec<Self> {
        let other = match *shape {
            [count] if may_reverse && count > 1 => {
                Self::through(group, &cells.iter().rev().cloned().collect::<Vec<_>>(), shape)
            }
            [rows, columns] if may_reverse => {
                Self::through(group, cells, &[columns, rows]).map(|mut turned| {
                    turned.steps.reverse();
                    turned
                })
            }
            _ => None,
        };
        Self::through(group, cells, shape).into_iter().chain(other).collect()
    }
}

impl View {
    /// Each element's group and indices, in the order of [`positions`].
    pub fn cells(&self, shape: &[usize]) -> Vec<(usize, Indices)> {
        let cell = |position: Vec<usize>| {
            let access = &self.0[if self.0.len() > 1 { position[position.len() - 1] } else { 0 }];
            (access.group, access.at(&position))
        };
        positions(shape).into_iter().map(cell).collect()
    }
}

/// Every cell between the lowest and the highest indices, as of a matrix of which a triangle is set.
fn bounding_box(cells: &[Indices], count: usize) -> Option<Vec<Indices>> {
    let bounds = |index: usize| {
        let all = cells.iter().map(|cell| cell[index]);
        (all.clone().min().unwrap_or(0), all.max().unwrap_or(0))
    };
    let bounds: Vec<_> = (0..cells.first()?.len()).map(bounds).collect();
    let shape: Vec<usize> = bounds
        .iter()
        .map(|(low, high)| high.abs_diff(*low).min(count as u64) as usize + 1)
        .collect();
    let shifted = |position: Vec<usize>| {
        position.iter().zip(&bounds).map(|(at, (low, _))| low + *at as i64).collect()
    };
    (shape.iter().try_fold(1usize, |all, one| all.checked_mul(*one)) == Some(count))
        .then(|| positions(&shape).into_iter().map(shifted).collect())
}

/// `is_complex` says that the last axis is the two parts. An input takes all that was read of a group.
pub fn views(groups: &[Group], shape: &[usize], is_complex: bool, is_output: bool) -> Vec<View> {
    let (count, mut found, mut halves) = (shape.iter().product::<usize>(), Vec::new(), Vec::new());
    for (at, group) in
        groups.iter().enumerate().filter(|(_, group)| !is_output || !group.after.is_empty())
    {
        let written = group.after.keys().filter(|_| is_output);
        let cells: Vec<Indices> = group
            .before
            .keys()
            .chain(written)
            .cloned()
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect();
        let mut lists = vec![cells.clone()];
        if is_output && cells.len() < count && shape.len() == 2 && !is_complex {
            lists.extend(bounding_box(&cells, count));
        } else if is_output
            && group.real.is_none()
            && cells.len() > count
            && (cells.len() == count + 1 || count == 1)
        {
            // A count is often kept at one end of a list of pivots.
            lists.extend([cells[..count].to_vec(), cells[cells.len() - count..].to_vec()]);
        }
        found.extend(
            lists
                .iter()
                .flat_map(|cells| Access::all(at, cells, shape, true))
                .map(|access| View(vec![access])),
        );
        if is_complex {
            halves.extend(Access::all(at, &cells, &shape[..shape.len() - 1], false));
        }
    }
    for re in &halves {
        // An input whose parts are exchanged gives what the other sign does.
        let others =
            halves.iter().filter(|im| im.group > re.group || is_output && im.group < re.group);
        let others = others.filter(|im| groups[im.group].real == groups[re.group].real);
        found.extend(others.map(|im| View(vec![re.clone(), im.clone()])));
    }
    found
}
