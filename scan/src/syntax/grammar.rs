//! The grammars of C and C++.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use tree_sitter::{Language, Node};

pub static C: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_c::LANGUAGE.into()));
pub static CPP: LazyLock<Grammar> =
    LazyLock::new(|| Grammar::new(tree_sitter_cpp::LANGUAGE.into()));

pub struct Grammar {
    pub language: Language,
    /// tree-sitter would search all names at each use of one.
    fields: FxHashMap<&'static str, u16>,
}

impl Grammar {
    fn new(language: Language) -> Self {
        let ids = 1..=language.field_count() as u16;
        let fields = ids.filter_map(|id| Some((language.field_name_for_id(id)?, id))).collect();
        Self { language, fields }
    }

    pub fn child<'t>(&self, node: Node<'t>, field: &str) -> Option<Node<'t>> {
        node.child_by_field_id(*self.fields.get(field)?)
    }
}
