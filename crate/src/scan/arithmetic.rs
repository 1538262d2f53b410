//! What each operator does to values. The interpreter and the constant evaluator share it; the circuit does not.

use super::functions::Operand;
use super::{BinaryOp, Bits, CompareOp, Conversion, Event, Expr, ExprKind, Index, Type, UnaryOp, VarId};
use std::cmp::Ordering;

/// The result of an operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Computed {
    pub bits: Bits,
    /// `Overflow`, with the wrapped value, or `DivisionByZero`, with zero.
    pub trouble: Option<Event>,
}

impl Computed {
    fn exact(bits: Bits) -> Self {
        Self { bits, trouble: None }
    }

    fn integer(ty: Type, number: i128) -> Self {
        Self { bits: ty.wrap(number), trouble: (!ty.fits(number)).then_some(Event::Overflow) }
    }
}

const DIVISION_BY_ZERO: Computed = Computed { bits: 0, trouble: Some(Event::DivisionByZero) };

impl Type {
    /// The number that the bits of a REAL or LREAL stand for.
    pub fn real(self, bits: Bits) -> f64 {
        if self == Self::Real { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits) }
    }

    /// The LREAL that is nearest to a value of any type.
    pub fn approximate(self, bits: Bits) -> f64 {
        match self {
            _ if self.is_real() => self.real(bits),
            _ if self.is_signed() => self.integer(bits) as i64 as f64,
            _ => bits as f64,
        }
    }

    /// The bits of the nearest REAL or LREAL.
    pub fn round(self, number: f64) -> Bits {
        match (self == Self::Real, number.is_nan()) {
            (true, true) => 0x7FC0_0000,
            (true, false) => (number as f32).to_bits().into(),
            (false, true) => 0x7FF8_0000_0000_0000,
            (false, false) => number.to_bits(),
        }
    }

    /// The least and the greatest number of this type. Not for reals.
    pub fn range(self) -> (i128, i128) {
        let count = 1i128 << self.width();
        if self.is_signed() { (-count / 2, count / 2 - 1) } else { (0, count - 1) }
    }
}

impl UnaryOp {
    pub fn apply(self, ty: Type, operand: Bits) -> Computed {
        match self {
            Self::Not => Computed::exact(ty.wrap(!i128::from(operand))),
            Self::Negate if ty.is_real() => Computed::exact(ty.round(-ty.real(operand))),
            Self::Abs if ty.is_real() => Computed::exact(ty.round(ty.real(operand).abs())),
            Self::Negate => Computed::integer(ty, -ty.integer(operand)),
            Self::Abs => Computed::integer(ty, ty.integer(operand).abs()),
            Self::Sqrt => Computed::exact(ty.round(ty.real(operand).sqrt())),
            Self::Flush => {
                let is_denormal = ty.real(operand).abs() < ty.least_normal();
                Computed::exact(if is_denormal { operand & (1 << (ty.width() - 1)) } else { operand })
            }
        }
    }
}

impl BinaryOp {
    pub fn apply(self, ty: Type, left: Bits, right: Bits) -> Computed {
        let width = u64::from(ty.width());
        let rotated = |by: u64| ty.wrap(i128::from(left << by | left.checked_shr((width - by) as u32).unwrap_or(0)));
        Computed::exact(match self {
            Self::And => left & right,
            Self::Or => left | right,
            Self::Xor => left ^ right,
            Self::Min if CompareOp::Less.holds(ty, right, left) => right,
            Self::Max if CompareOp::Greater.holds(ty, right, left) => right,
            Self::Min | Self::Max => left,
            Self::ShiftLeft | Self::ShiftRight if right >= width => 0,
            Self::ShiftLeft => ty.wrap(i128::from(left << right)),
            Self::ShiftRight => left >> right,
            Self::RotateLeft => rotated(right % width),
            Self::RotateRight => rotated(right.wrapping_neg() % width),
            _ if ty.is_real() => return self.on_reals(ty, ty.real(left), ty.real(right)),
            _ => return self.on_integers(ty, ty.integer(left), ty.integer(right)),
        })
    }

    /// An LREAL has more than twice the digits of a REAL, so computing a REAL by way of one rounds as if only once.
    fn on_reals(self, ty: Type, left: f64, right: f64) -> Computed {
        Computed::exact(ty.round(match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            _ if right == 0.0 => return DIVISION_BY_ZERO,
            _ => left / right,
        }))
    }

    fn on_integers(self, ty: Type, left: i128, right: i128) -> Computed {
        let number = match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            // Only two large ULINTs wrap here, and their product comes out negative, so it still does not fit.
            Self::Multiply => left.wrapping_mul(right),
            _ if right == 0 => return DIVISION_BY_ZERO,
            Self::Divide => left / right,
            _ => left % right,
        };
        Computed::integer(ty, number)
    }
}

impl CompareOp {
    // A build for size would otherwise make a call of every comparison in the interpreter.
    #[inline(always)]
    pub fn holds(self, ty: Type, left: Bits, right: Bits) -> bool {
        let spare = 64 - ty.width();
        let order = if ty.is_real() {
            ty.real(left).partial_cmp(&ty.real(right))
        } else if ty.is_signed() {
            Some(((left << spare) as i64).cmp(&((right << spare) as i64)))
        } else {
            Some(left.cmp(&right))
        };
        self.holds_of(order)
    }

    /// The order is None if an operand is NaN.
    #[inline(always)]
    pub fn holds_of(self, order: Option<Ordering>) -> bool {
        match self {
            Self::Equal => order.is_some_and(Ordering::is_eq),
            Self::NotEqual => !order.is_some_and(Ordering::is_eq),
            Self::Less => order.is_some_and(Ordering::is_lt),
            Self::LessOrEqual => order.is_some_and(Ordering::is_le),
            Self::Greater => order.is_some_and(Ordering::is_gt),
            Self::GreaterOrEqual => order.is_some_and(Ordering::is_ge),
        }
    }

    /// What its outcome says of two numbers, neither NaN: each sign with which left less right is at least zero, and
    /// whether it is then more than zero.
    pub fn signs(self, holds: bool) -> (&'static [i8], bool) {
        match [Ordering::Less, Ordering::Equal, Ordering::Greater].map(|order| self.holds_of(Some(order)) == holds) {
            [true, _, true] => (&[], false),
            [true, may_be_equal, false] => (&[-1], !may_be_equal),
            [false, may_be_equal, true] => (&[1], !may_be_equal),
            [false, _, false] => (&[1, -1], false),
        }
    }
}

impl Conversion {
    pub fn apply(self, from: Type, to: Type, operand: Bits) -> Computed {
        if self == Self::Bits {
            return Computed::exact(operand);
        }
        if to == Type::Bool {
            return Computed::exact(CompareOp::NotEqual.holds(from, operand, 0).into());
        }
        match (from.is_real(), to) {
            (true, Type::Real | Type::Lreal) => Computed::exact(to.round(from.real(operand))),
            (true, _) => self.to_whole(to, from.real(operand)),
            (false, Type::Real) => Computed::exact((from.integer(operand) as f32).to_bits().into()),
            (false, Type::Lreal) => Computed::exact((from.integer(operand) as f64).to_bits()),
            (false, _) if self == Self::Checked => Computed::integer(to, from.integer(operand)),
            (false, _) => Computed::exact(to.wrap(from.integer(operand))),
        }
    }

    fn to_whole(self, to: Type, number: f64) -> Computed {
        let whole = match self {
            Self::Wrap | Self::Checked | Self::Bits => number.round_ties_even(),
            Self::Truncate => number.trunc(),
        };
        let clamped = if to.width() == 64 && !to.is_signed() { (whole as u64).into() } else { (whole as i64).into() };
        let fits = !whole.is_nan() && to.fits(whole as i128);
        Computed { bits: to.wrap(clamped), trouble: (!fits).then_some(Event::Overflow) }
    }
}

impl Expr {
    /// The value, if no variable is read. Its trouble is a division by zero if there is one, or else an overflow.
    pub fn evaluate(&self) -> Option<Computed> {
        let mut trouble = None;
        let bits = self.fold(&mut trouble)?;
        Some(Computed { bits, trouble })
    }

    pub fn as_constant(&self) -> Option<Bits> {
        if let ExprKind::Constant(bits) = self.bare().kind { Some(bits) } else { None }
    }

    /// Its value, given the variables'. A division by zero, or an element out of bounds, reads as zero.
    pub fn value_in(&self, value_of: &impl Fn(VarId) -> Bits) -> Bits {
        let offset = |index: &Index| {
            let at = index.value.ty.integer(index.value.evaluate()?.bits) - i128::from(index.low);
            Some(u32::try_from(at).ok().filter(|&at| at < index.count)? * index.stride)
        };
        let known = self.substitute(&|place, ty| {
            let offset = place.indices.iter().map(offset).sum::<Option<u32>>();
            Some(Self::constant(ty, offset.map_or(0, |offset| value_of(VarId(place.base.0 + offset)))))
        });
        known.evaluate().map_or(0, |computed| computed.bits)
    }

    fn fold(&self, trouble: &mut Option<Event>) -> Option<Bits> {
        let result = match &self.kind {
            ExprKind::Constant(bits) => return Some(*bits),
            ExprKind::Read(_) => return None,
            ExprKind::Probe(_, inner) => return inner.fold(trouble),
            ExprKind::Unary(op, inner) => op.apply(self.ty, inner.fold(trouble)?),
            ExprKind::Binary(op, left, right) => op.apply(self.ty, left.fold(trouble)?, right.fold(trouble)?),
            ExprKind::Compare(op, left, right) => {
                return Some(op.holds(left.ty, left.fold(trouble)?, right.fold(trouble)?).into());
            }
            ExprKind::Select(condition, if_true, if_false) => {
                let values = (condition.fold(trouble)?, if_true.fold(trouble)?, if_false.fold(trouble)?);
                return Some(if values.0 != 0 { values.1 } else { values.2 });
            }
            ExprKind::Convert(conversion, inner) => conversion.apply(inner.ty, self.ty, inner.fold(trouble)?),
            ExprKind::Apply(function, operands) => {
                let values = operands.iter().map(|it| Some(Operand { ty: it.ty, bits: it.fold(trouble)? }));
                return Some(function.apply(self.ty, &values.collect::<Option<Vec<_>>>()?).bits);
            }
        };
        if *trouble != Some(Event::DivisionByZero) {
            *trouble = result.trouble.or(*trouble);
        }
        Some(result.bits)
    }
}
