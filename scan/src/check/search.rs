//! One trial of a patch that only cuts searches short: each search, with all its iterations and with
//! the winner's alone, must leave the same.

use std::collections::BTreeMap;
use std::ops::Range;

use super::patch::Done;
use super::trial::{Finding, Trial, agree, shown};
use crate::interface::Inner;
use crate::interpreter::{Coverage, Exit, Machine, Outcome, Stop, Value};
use crate::syntax::{Expr, Loop, Statement, holds_loop, walk};

impl<'p> Trial<'p> {
    /// Runs `points`, in which `winner` names what the device has found for the running iteration.
    pub(super) fn compare_searches(
        &mut self,
        machine: &mut Machine<'p>,
        points: &'p Loop,
        (inner, winner): &'p (Inner, Expr),
    ) -> Outcome<Exit> {
        let names = machine.scope.len();
        machine.memory.begin_stretch();
        machine.is_patch = true;
        let done = self.patch.run(machine)?;
        machine.is_patch = false;
        machine.memory.end_stretch();
        match done {
            Done::Offloaded => {}
            Done::Declined => return Ok(Exit::Return),
            Done::OutOfRange => {
                self.finding = Finding::Agreement;
                return Ok(Exit::Return);
            }
        }
        let exit =
            machine.repeat(points, &mut |machine, body| self.seek(machine, body, inner, winner));
        machine.scope.truncate(names);
        exit
    }

    fn seek(
        &mut self,
        machine: &mut Machine<'p>,
        statements: &'p [Statement],
        inner: &Inner,
        winner: &'p Expr,
    ) -> Outcome<Exit> {
        let (names, mut exit) = (machine.scope.len(), Exit::Next);
        for statement in statements {
            match (inner, statement) {
                (_, Statement::Block(all)) => {
                    exit = self.seek(machine, all, inner, winner)?;
                    match exit {
                        Exit::Next => continue,
                        _ => break,
                    }
                }
                (Inner::Loop { read, .. }, Statement::Loop(own)) if own.bytes == *read => {
                    self.compare_loop(machine, statement, read, winner)?
                }
                (Inner::Loop { read, .. }, _) if holds_loop(statement, read) => {
                    return Err(Stop::Unknown("a search in a branch".into()));
                }
                (Inner::Call { name, .. }, _) => {
                    let mut call = None;
                    walk(std::slice::from_ref(statement), &mut |part| {
                        call = call
                            .or(matches!(part, Expr::Call(own) if own.name == *name)
                                .then_some(part))
                    });
                    call.map_or(Ok(()), |call| self.compare_call(machine, call, winner))?;
                }
                _ => {}
            }
            exit = if matches!(self.finding, Finding::Difference(_)) {
                Exit::Return
            } else {
                machine.statement(statement)?
            };
            if exit != Exit::Next {
                break;
            }
        }
        machine.scope.truncate(names);
        Ok(exit)
    }

    fn winner(machine: &mut Machine<'p>, winner: &'p Expr) -> Outcome<Value<'p>> {
        machine.is_patch = true;
        let value = machine.value(winner);
        machine.is_patch = false;
        value
    }

    fn compare_call(
        &mut self,
        machine: &mut Machine<'p>,
        call: &'p Expr,
        winner: &'p Expr,
    ) -> Outcome<()> {
        let ours = Self::winner(machine, winner)?;
        machine.memory.begin_stretch();
        machine.coverage = Some(Coverage::default());
        let theirs = machine.value(call)?;
        self.coverage.absorb(machine.coverage.take().unwrap_or_default());
        self.finding = match machine.memory.end_stretch().first() {
            Some((cell, _)) => Finding::Difference(format!(
                "its search also writes `{}`",
                machine.memory.spell(machine.memory.root(*cell))
            )),
            None if agree(Some(theirs), Some(ours), 0.0) => Finding::Agreement,
            None => Finding::Difference(format!(
                "in a trial, its search finds {}, and the patch {}",
                shown(Some(theirs)),
                shown(Some(ours))
            )),
        };
        Ok(())
    }

    fn compare_loop(
        &mut self,
        machine: &mut Machine<'p>,
        search: &'p Statement,
        bytes: &Range<usize>,
        winner: &'p Expr,
    ) -> Outcome<()> {
        let only = Self::winner(machine, winner)?.number().ok_or(Stop::Invalid)? as i64;
        let mut left = Vec::new();
        for only_iteration in [None, Some((bytes.clone(), only))] {
            machine.memory.begin_stretch();
            (machine.coverage, machine.only_iteration) =
                (Some(Coverage::default()), only_iteration);
            machine.statement(search)?;
            let (coverage, only) = (machine.coverage.take(), machine.only_iteration.take());
            self.coverage.absorb(coverage.filter(|_| only.is_none()).unwrap_or_default());
            left.push(BTreeMap::from_iter(machine.memory.end_stretch()));
        }
        self.finding = Finding::Agreement;
        for &cell in left.iter().flat_map(BTreeMap::keys) {
            let old = machine.memory.held(cell);
            let [theirs, ours] = [0, 1].map(|side| left[side].get(&cell).copied().unwrap_or(old));
            match self.variable(machine, cell) {
                _ if agree(theirs, ours, 0.0) => {}
                Some(name) => self.variables.push(name),
                None => {
                    let name = machine.memory.spell(cell);
                    self.finding = Finding::Difference(format!(
                        "in a trial, it leaves in `{name}` {}, and the patch {}",
                        shown(theirs),
                        shown(ours)
                    ));
                }
            }
        }
        Ok(())
    }
}
