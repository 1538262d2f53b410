//! Typed expressions. They have no effects, except that they may fault or overflow.
//!
//! Every operand is evaluated, left to right, those of `And`, `Or` and `Select` too.

use super::functions::Function;
use super::{Bits, ProbeId, Type, VarId};
use smallvec::{SmallVec, smallvec};

/// The parts of an expression or a statement. Every walk asks for them, so it should not cost an allocation.
pub type Few<T> = SmallVec<[T; 3]>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Expr {
    pub ty: Type,
    pub kind: ExprKind,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ExprKind {
    Constant(Bits),
    Read(Place),
    /// The operand has the type of the result.
    Unary(UnaryOp, Box<Expr>),
    /// Both operands have the type of the result, except that a shift's count is any integer.
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    /// The operands have one type. Only `NotEqual` holds of a NaN.
    Compare(CompareOp, Box<Expr>, Box<Expr>),
    /// The condition, the value if it is true, and the value if it is false.
    Select(Box<Expr>, Box<Expr>, Box<Expr>),
    /// To the type of the result. TIME converts as its nanoseconds, and anything but zero converts to TRUE.
    Convert(Conversion, Box<Expr>),
    Apply(Function, Vec<Expr>),
    /// The same value, which the interpreter also records for the diagram.
    Probe(ProbeId, Box<Expr>),
}

/// A variable, or an element of an array that is chosen at run time: `base` plus each index's offset.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub base: VarId,
    pub indices: Vec<Index>,
}

/// Adds `(value - low) * stride` to a variable's number. Outside `low..low + count` it faults.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Index {
    pub value: Expr,
    pub low: i64,
    pub count: u32,
    pub stride: u32,
}

/// `Negate` and `Abs` of the least integer wrap, and overflow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    /// Of each bit.
    Not,
    Negate,
    Abs,
    /// Only of reals.
    Sqrt,
    /// Only of reals. A denormal number gives the zero of its sign, and any other stays as it is.
    Flush,
}

/// Integer arithmetic wraps, and overflows when it does. Real arithmetic rounds to nearest even, and has one NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    And,
    Or,
    Xor,
    Add,
    Subtract,
    Multiply,
    /// Truncates. A zero divisor faults, a real one too.
    Divide,
    /// Takes the dividend's sign. A zero divisor faults. Not of reals.
    Modulo,
    /// The right operand if it is less than the left, else the left.
    Min,
    /// The right operand if it is greater than the left, else the left.
    Max,
    /// Shifts bring in zeros. The count's bits are read as unsigned, and a count past the width gives zero.
    ShiftLeft,
    ShiftRight,
    /// The count is taken modulo the width.
    RotateLeft,
    RotateRight,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CompareOp {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

/// A conversion to a real rounds to nearest even, whichever of these is named.
///
/// A real that does not fit its integer overflows. It is clamped to 64 signed bits (NaN gives zero), then wrapped;
/// for a 64-bit unsigned result it is clamped to that type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Conversion {
    /// An integer wraps without a word. A real is rounded to nearest even.
    Wrap,
    /// As `Wrap`, but an integer that does not fit overflows.
    Checked,
    /// A real is rounded towards zero.
    Truncate,
    /// Between a real and the bit string of its width, which has the same bits.
    Bits,
}

impl From<VarId> for Place {
    fn from(base: VarId) -> Self {
        Self { base, indices: Vec::new() }
    }
}

/// What two places have in common when they may name just the same variables.
pub type PlaceShape = (VarId, Vec<(u32, u32)>);

impl Place {
    pub fn shape(&self) -> PlaceShape {
        (self.base, self.indices.iter().map(|index| (index.count, index.stride)).collect())
    }

    /// How many variables it may name.
    pub fn elements(&self) -> usize {
        self.indices.iter().fold(1, |count, index| count.saturating_mul(index.count as usize))
    }

    /// Every variable that this may name.
    pub fn candidates(&self) -> Vec<VarId> {
        self.indices.iter().fold(vec![self.base], |bases, index| {
            let elements = |base: VarId| (0..index.count).map(move |at| VarId(base.0 + at * index.stride));
            bases.into_iter().flat_map(elements).collect()
        })
    }
}

impl Expr {
    pub fn constant(ty: Type, bits: Bits) -> Self {
        Self { ty, kind: ExprKind::Constant(bits) }
    }

    pub fn boolean(value: bool) -> Self {
        Self::constant(Type::Bool, value.into())
    }

    pub fn time(nanoseconds: i64) -> Self {
        Self::constant(Type::Time, nanoseconds as Bits)
    }

    pub fn read(ty: Type, place: impl Into<Place>) -> Self {
        Self { ty, kind: ExprKind::Read(place.into()) }
    }

    pub fn unary(self, op: UnaryOp) -> Self {
        Self { ty: self.ty, kind: ExprKind::Unary(op, Box::new(self)) }
    }

    pub fn binary(self, op: BinaryOp, right: Self) -> Self {
        Self { ty: self.ty, kind: ExprKind::Binary(op, Box::new(self), Box::new(right)) }
    }

    pub fn compare(self, op: CompareOp, right: Self) -> Self {
        Self { ty: Type::Bool, kind: ExprKind::Compare(op, Box::new(self), Box::new(right)) }
    }

    pub fn select(self, if_true: Self, if_false: Self) -> Self {
        Self { ty: if_true.ty, kind: ExprKind::Select(Box::new(self), Box::new(if_true), Box::new(if_false)) }
    }

    pub fn convert(self, ty: Type, conversion: Conversion) -> Self {
        if self.ty == ty { self } else { Self { ty, kind: ExprKind::Convert(conversion, Box::new(self)) } }
    }

    pub fn and(self, right: Self) -> Self {
        self.binary(BinaryOp::And, right)
    }

    pub fn or(self, right: Self) -> Self {
        self.binary(BinaryOp::Or, right)
    }

    /// Their OR, balanced so that it stays shallow.
    pub fn any(mut conditions: Vec<Self>) -> Self {
        if conditions.len() <= 8 {
            return conditions.into_iter().reduce(Self::or).unwrap_or(Self::boolean(false));
        }
        let upper = conditions.split_off(conditions.len() / 2);
        Self::any(conditions).or(Self::any(upper))
    }

    /// The expressions directly inside this one, array indices included.
    pub fn operands(&self) -> Few<&Self> {
        match &self.kind {
            ExprKind::Constant(_) => Few::new(),
            ExprKind::Read(place) => place.indices.iter().map(|index| &index.value).collect(),
            ExprKind::Unary(_, inner) | ExprKind::Convert(_, inner) | ExprKind::Probe(_, inner) => smallvec![&**inner],
            ExprKind::Binary(_, left, right) | ExprKind::Compare(_, left, right) => smallvec![&**left, &**right],
            ExprKind::Select(condition, if_true, if_false) => smallvec![&**condition, &**if_true, &**if_false],
            ExprKind::Apply(_, operands) => operands.iter().collect(),
        }
    }

    /// Whether evaluating it could fault or overflow.
    pub fn may_trap(&self) -> bool {
        self.itself_may_trap() || self.operands().into_iter().any(Self::may_trap)
    }

    /// The same, leaving its operands aside.
    pub fn itself_may_trap(&self) -> bool {
        use BinaryOp::*;
        match &self.kind {
            ExprKind::Read(place) => !place.indices.is_empty(),
            ExprKind::Unary(op, _) => !matches!(op, UnaryOp::Not | UnaryOp::Flush),
            ExprKind::Binary(op, ..) => matches!(op, Add | Subtract | Multiply | Divide | Modulo),
            ExprKind::Convert(Conversion::Bits, _) => false,
            ExprKind::Convert(conversion, inner) => *conversion != Conversion::Wrap || inner.ty.is_real(),
            _ => false,
        }
    }

    /// Without any probes around it.
    pub fn bare(&self) -> &Self {
        if let ExprKind::Probe(_, inner) = &self.kind { inner.bare() } else { self }
    }

    /// The same, with each variable that `replace` knows put in its place.
    pub fn substitute(&self, replace: &impl Fn(&Place, Type) -> Option<Self>) -> Self {
        let inner = |operand: &Self| Box::new(operand.substitute(replace));
        let kind = match &self.kind {
            ExprKind::Constant(bits) => ExprKind::Constant(*bits),
            ExprKind::Read(place) => {
                let indices =
                    place.indices.iter().map(|it| Index { value: it.value.substitute(replace), ..*it }).collect();
                let place = Place { base: place.base, indices };
                return replace(&place, self.ty).unwrap_or(Self::read(self.ty, place));
            }
            ExprKind::Unary(op, operand) => ExprKind::Unary(*op, inner(operand)),
            ExprKind::Binary(op, left, right) => ExprKind::Binary(*op, inner(left), inner(right)),
            ExprKind::Compare(op, left, right) => ExprKind::Compare(*op, inner(left), inner(right)),
            ExprKind::Select(condition, left, right) => ExprKind::Select(inner(condition), inner(left), inner(right)),
            ExprKind::Convert(conversion, operand) => ExprKind::Convert(*conversion, inner(operand)),
            ExprKind::Apply(function, operands) => {
                ExprKind::Apply(*function, operands.iter().map(|operand| operand.substitute(replace)).collect())
            }
            ExprKind::Probe(_, operand) => return operand.substitute(replace),
        };
        Self { ty: self.ty, kind }
    }

    /// Calls `visit` on each place that it reads.
    pub fn reads<'a>(&'a self, visit: &mut impl FnMut(&'a Place)) {
        self.walk(&mut |part| {
            if let ExprKind::Read(place) = &part.kind {
                visit(place);
            }
        });
    }

    /// Calls `visit` on this expression and all inside it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        self.operands().into_iter().for_each(|operand| operand.walk(visit));
    }
}

impl std::ops::Not for Expr {
    type Output = Self;

    fn not(self) -> Self {
        self.unary(UnaryOp::Not)
    }
}
