//! An and-inverter graph with structural hashing and constant folding.

use rustc_hash::FxHashMap;

/// A node or its negation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Lit(u32);

impl Lit {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);

    pub fn of_node(node: usize) -> Self {
        Self((node as u32) << 1)
    }

    pub fn constant(value: bool) -> Self {
        Self(value.into())
    }

    pub fn node(self) -> usize {
        (self.0 >> 1) as usize
    }

    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    pub fn negated_if(self, negate: bool) -> Self {
        Self(self.0 ^ u32::from(negate))
    }

    pub fn as_constant(self) -> Option<bool> {
        (self.node() == 0).then_some(self.is_negated())
    }
}

impl std::ops::Not for Lit {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    False,
    /// An index into [`super::Circuit::inputs`].
    Input(u32),
    /// An index into [`super::Circuit::latches`].
    Latch(u32),
    And(Lit, Lit),
}

/// A gate comes after its operands, so the order of nodes is an order of evaluation.
#[derive(Clone, Debug)]
pub struct Aig {
    nodes: Vec<Node>,
    /// For each node, the first gate that has it as its later operand, or FALSE. Most gates are found here, which is
    /// nearer in memory than the table.
    first_gates: Vec<Lit>,
    other_gates: FxHashMap<(Lit, Lit), Lit>,
    /// For each node, how many gates read it, up to 255.
    readers: Vec<u8>,
}

impl Default for Aig {
    fn default() -> Self {
        Self {
            nodes: vec![Node::False],
            first_gates: vec![Lit::FALSE],
            other_gates: FxHashMap::default(),
            readers: vec![0],
        }
    }
}

impl Aig {
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub fn node(&self, lit: Lit) -> Node {
        self.nodes[lit.node()]
    }

    /// Whether more than one gate reads it.
    pub fn is_shared(&self, lit: Lit) -> bool {
        self.readers[lit.node()] > 1
    }

    pub(super) fn push(&mut self, node: Node) -> Lit {
        self.nodes.push(node);
        self.first_gates.push(Lit::FALSE);
        self.readers.push(0);
        Lit::of_node(self.nodes.len() - 1)
    }

    pub fn and(&mut self, a: Lit, b: Lit) -> Lit {
        let (a, b) = (a.min(b), a.max(b));
        if a == Lit::FALSE || a == !b {
            return Lit::FALSE;
        }
        if a == Lit::TRUE || a == b {
            return b;
        }
        // Only the later node can have the earlier as an operand.
        if let Node::And(x, y) = self.node(b) {
            let (contradicts, repeats) = (a == !x || a == !y, a == x || a == y);
            match b.is_negated() {
                false if contradicts => return Lit::FALSE,
                false if repeats => return b,
                true if contradicts => return a,
                _ => {}
            }
        }
        let fresh = Lit::of_node(self.nodes.len());
        let first = &mut self.first_gates[b.node()];
        let gate = if *first == Lit::FALSE {
            *first = fresh;
            fresh
        } else if self.nodes[first.node()] == Node::And(a, b) {
            *first
        } else {
            *self.other_gates.entry((a, b)).or_insert(fresh)
        };
        if gate == fresh {
            self.push(Node::And(a, b));
            [a, b].into_iter().for_each(|it| self.readers[it.node()] = self.readers[it.node()].saturating_add(1));
        }
        gate
    }

    pub fn or(&mut self, a: Lit, b: Lit) -> Lit {
        !self.and(!a, !b)
    }

    pub fn xor(&mut self, a: Lit, b: Lit) -> Lit {
        let negate = a.is_negated() != b.is_negated();
        let (a, b) = (Lit::of_node(a.node()), Lit::of_node(b.node()));
        let (both, neither) = (self.and(a, b), self.and(!a, !b));
        self.and(!both, !neither).negated_if(negate)
    }

    pub fn select(&mut self, condition: Lit, if_true: Lit, if_false: Lit) -> Lit {
        if if_true == if_false {
            return if_true;
        }
        if if_true == Lit::TRUE || if_true == condition {
            return self.or(condition, if_false);
        }
        if if_false == Lit::TRUE || if_false == !condition {
            return self.or(!condition, if_true);
        }
        let (taken, not_taken) = (self.and(condition, if_true), self.and(!condition, if_false));
        self.or(taken, not_taken)
    }

    pub fn all(&mut self, lits: impl IntoIterator<Item = Lit>) -> Lit {
        lits.into_iter().fold(Lit::TRUE, |so_far, lit| self.and(so_far, lit))
    }

    pub fn any(&mut self, lits: impl IntoIterator<Item = Lit>) -> Lit {
        !self.all(lits.into_iter().map(|lit| !lit))
    }
}
