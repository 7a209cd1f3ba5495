//! Which ways the runs have gone at each test. What no run did, no run can vouch for.

use rustc_hash::FxHashMap;

use super::{Machine, Value};
use crate::syntax::Expr;

#[derive(Clone, Copy, Debug, Default)]
struct Ways {
    /// A bit for each.
    all: u32,
    taken: u32,
    /// Whether other data, or larger sizes, could take a way that small ones do not.
    matters: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Coverage {
    /// By the address of the test, and the count of its ways: `if (i % 8)` is two tests.
    tests: FxHashMap<(usize, usize), Ways>,
    /// Whether a loop was left on a test of data or of a threshold. That may cost a small run nothing.
    pub has_open_exit: bool,
}

impl Coverage {
    pub fn absorb(&mut self, other: Self) {
        self.has_open_exit |= other.has_open_exit;
        for (test, theirs) in other.tests {
            let own = self.tests.entry(test).or_insert(theirs);
            own.taken |= theirs.taken;
            own.matters |= theirs.matters;
        }
    }

    fn open(&self) -> impl Iterator<Item = &Ways> {
        self.tests.values().filter(|ways| ways.taken & ways.all != ways.all)
    }

    pub fn is_complete(&self) -> bool {
        self.open().next().is_none()
    }

    /// A comparison of counters and sizes alone that small sizes never turn, large ones do not.
    pub fn is_sufficient(&self) -> bool {
        !self.open().any(|ways| ways.matters)
    }
}

impl<'p> Machine<'p> {
    /// Notes that `test`, which looks at `operands`, went the way `taken` of `count`.
    pub(super) fn cover(
        &mut self,
        test: &Expr,
        operands: &[Value<'p>],
        taken: usize,
        count: usize,
    ) {
        let Some(Coverage { tests: all, .. }) = &mut self.coverage else { return };
        let is_null_test = operands.iter().any(|one| matches!(one, Value::Whole(_)));
        let (mut matters, may_grow) = (false, self.memory.has_drawn_sizes || self.is_testing_exit);
        for operand in operands {
            match operand {
                Value::Whole(whole) => matters |= whole.is_threshold && may_grow,
                // An allocation is taken to succeed.
                Value::Pointer(pointer) if self.memory.is_own(pointer.array) => return,
                // A patch that is found by a watched run tests its pointers itself.
                Value::Pointer(_) if self.memory.watch.is_some() => return,
                Value::Pointer(_) => matters |= is_null_test,
                _ => matters = true,
            }
        }
        let ways = all.entry((std::ptr::from_ref(test) as usize, count)).or_default();
        ways.all = (1 << count.min(31)) - 1;
        ways.taken |= 1 << taken.min(31);
        ways.matters |= matters;
        self.is_test_open |= matters;
    }
}
