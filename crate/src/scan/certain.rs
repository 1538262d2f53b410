//! Rewrites a scan body so that an event happens only where it would whatever certain inputs give.
//!
//! Each variable gains a BOOL that tells whether its value is in doubt. A branch or a loop whose condition is in doubt
//! is skipped, and all that it might have written is then in doubt. A run that such a part might end, by a fault or a
//! hang, is taken to go on.

use super::*;
use rustc_hash::FxHashSet;

/// Of the statements that put a variable in doubt.
const MAX_MARKS: usize = 1_000_000;

/// A loop or a block around the statement in hand.
struct Enclosure {
    label: LabelId,
    is_loop: bool,
    /// The place on the stack of the outermost enclosure that must be left if this one is skipped.
    reach: usize,
    /// How many writes came before it.
    first_write: usize,
    skip: Option<Skip>,
}

struct Skip {
    /// Set when the rest of the enclosure is skipped.
    flag: VarId,
    /// The first of the writes that may then be missed.
    first_write: usize,
}

struct Rewriter<'a> {
    original: &'a ScanBody,
    result: ScanBody,
    may_be_in_doubt: Vec<bool>,
    minds_overflow: bool,
    enclosures: Vec<Enclosure>,
    /// The targets of the statements so far.
    writes: Vec<&'a Place>,
    marks: usize,
    origin: OriginId,
}

/// What a BOOL may be, given what is in doubt.
struct Possible {
    on: Expr,
    off: Expr,
}

fn is_false(condition: &Expr) -> bool {
    condition.as_constant() == Some(0)
}

fn any(mut conditions: Vec<Expr>) -> Expr {
    conditions.retain(|condition| !is_false(condition));
    Expr::any(conditions)
}

impl ScanBody {
    /// The BOOL that tells whether a variable is in doubt, in what [`Self::certain_despite`] makes of this body.
    pub fn doubt_of(&self, variable: VarId) -> VarId {
        VarId(variable.0 + self.variables.len() as u32)
    }

    /// The variables keep their numbers. An overflow is certain only with `minds_overflow`. None if it is too large.
    pub fn certain_despite(&self, sources: &[VarId], influence: &Influence, minds_overflow: bool) -> Option<Self> {
        let mut rewriter = Rewriter {
            original: self,
            result: self.emptied(),
            may_be_in_doubt: influence.affected_by(sources),
            minds_overflow,
            enclosures: Vec::new(),
            writes: Vec::new(),
            marks: 0,
            origin: OriginId::default(),
        };
        for (variable, &is_affected) in self.variables.iter().zip(&rewriter.may_be_in_doubt) {
            let is_renewed = is_affected && variable.storage != Storage::State;
            let storage = if is_renewed { Storage::Temporary } else { Storage::State };
            rewriter.result.add_internal(String::new(), Type::Bool, storage);
        }
        let mut assumptions = Vec::from_iter(sources.iter().map(|&source| rewriter.mark(source)));
        let mut program = rewriter.ticks();
        assumptions.extend(rewriter.statements(&self.assumptions));
        program.extend(rewriter.statements(&self.program));
        let monitors = rewriter.statements(&self.monitors);
        (rewriter.marks <= MAX_MARKS).then_some(Self { assumptions, program, monitors, ..rewriter.result })
    }
}

impl<'a> Rewriter<'a> {
    fn shadow(&self, place: impl Into<Place>) -> Place {
        let place = place.into();
        Place { base: self.original.doubt_of(place.base), ..place }
    }

    fn mark(&self, variable: VarId) -> Statement {
        Statement::assign(self.origin, self.shadow(variable), Expr::boolean(true))
    }

    fn ticks(&self) -> Vec<Statement> {
        let clocks = self.original.clocks.iter().filter(|clock| self.may_be_in_doubt[clock.running.index()]);
        let tick = |clock: &Clock| {
            let may_run = Expr::read(Type::Bool, self.shadow(clock.running));
            Statement::branch(self.origin, may_run, vec![self.mark(clock.elapsed)], Vec::new())
        };
        clocks.map(tick).collect()
    }

    /// Puts in doubt all that the writes from this one on may name.
    fn mark_writes(&mut self, first: usize) -> Vec<Statement> {
        if self.marks > MAX_MARKS {
            return Vec::new();
        }
        let mut shapes = FxHashSet::default();
        let places = self.writes[first..].iter().filter(|place| shapes.insert(place.shape()));
        let marks: Vec<Statement> = places.flat_map(|place| place.candidates()).map(|id| self.mark(id)).collect();
        self.marks += marks.len();
        marks
    }

    fn temporary(&mut self) -> VarId {
        self.result.add_internal(String::new(), Type::Bool, Storage::Temporary)
    }

    fn observed(&mut self, statement: Statement) -> Statement {
        self.result.block(BlockKind::Observation, "", vec![statement], self.origin)
    }

    /// Works a condition out where it cannot fault, and gives what reads it.
    fn kept(&mut self, condition: Expr, output: &mut Vec<Statement>) -> Expr {
        if condition.operands().is_empty() {
            return condition;
        }
        let copy = self.temporary();
        let assignment = self.observed(Statement::assign(self.origin, copy, condition));
        output.push(assignment);
        self.result.read(copy)
    }

    fn is_steady(&self, expression: &Expr) -> bool {
        let mut is_steady = true;
        expression
            .reads(&mut |place| is_steady &= place.indices.is_empty() && !self.may_be_in_doubt[place.base.index()]);
        is_steady
    }

    /// Whether the value is in doubt.
    fn doubt(&mut self, expression: &Expr, output: &mut Vec<Statement>) -> Expr {
        if self.is_steady(expression) {
            return Expr::boolean(false);
        }
        let expression = expression.bare();
        let doubt = match &expression.kind {
            ExprKind::Binary(BinaryOp::And | BinaryOp::Or, ..) if expression.ty == Type::Bool => {
                let Possible { on, off } = self.possible(expression, output);
                on.and(off)
            }
            ExprKind::Select(condition, if_true, if_false) => {
                let (if_true, if_false) = (self.doubt(if_true, output), self.doubt(if_false, output));
                self.doubt(condition, output).or(Expr::clone(condition).select(if_true, if_false))
            }
            kind => {
                let mut doubts: Vec<Expr> =
                    expression.operands().into_iter().map(|it| self.doubt(it, output)).collect();
                if let ExprKind::Read(place) = kind {
                    doubts.push(Expr::read(Type::Bool, self.shadow(place.clone())));
                }
                any(doubts)
            }
        };
        self.kept(doubt, output)
    }

    fn possible(&mut self, condition: &Expr, output: &mut Vec<Statement>) -> Possible {
        match &condition.bare().kind {
            ExprKind::Unary(UnaryOp::Not, inner) => {
                let Possible { on, off } = self.possible(inner, output);
                Possible { on: off, off: on }
            }
            ExprKind::Binary(BinaryOp::And, left, right) => {
                let (left, right) = (self.possible(left, output), self.possible(right, output));
                Possible { on: left.on.and(right.on), off: left.off.or(right.off) }
            }
            ExprKind::Binary(BinaryOp::Or, left, right) => {
                let (left, right) = (self.possible(left, output), self.possible(right, output));
                Possible { on: left.on.or(right.on), off: left.off.and(right.off) }
            }
            _ => {
                let doubt = self.doubt(condition, output);
                Possible { on: condition.clone().or(doubt.clone()), off: (!condition.clone()).or(doubt) }
            }
        }
    }

    /// Whether it is in doubt that evaluating this faults, or overflows if that matters.
    fn doubt_of_traps(&mut self, expression: &Expr, output: &mut Vec<Statement>) -> Expr {
        if !expression.may_trap() || self.is_steady(expression) {
            return Expr::boolean(false);
        }
        let mut deciding = Vec::new();
        expression.walk(&mut |part| match &part.kind {
            ExprKind::Read(_) => deciding.extend(part.operands()),
            _ if self.minds_overflow && part.itself_may_trap() => deciding.extend(part.operands()),
            ExprKind::Binary(BinaryOp::Divide | BinaryOp::Modulo, _, divisor) => deciding.push(divisor),
            _ => {}
        });
        any(deciding.into_iter().map(|operand| self.doubt(operand, output)).collect())
    }

    fn doubt_of_condition(&mut self, condition: &Expr, output: &mut Vec<Statement>) -> Expr {
        any(vec![self.doubt(condition, output), self.doubt_of_traps(condition, output)])
    }

    fn statements(&mut self, statements: &'a [Statement]) -> Vec<Statement> {
        let mut output = Vec::new();
        for statement in statements {
            self.origin = statement.origin;
            match &statement.kind {
                StatementKind::Assign(target, value) => self.store(statement, target, value, &mut output),
                StatementKind::Havoc { target, source } => {
                    self.store(statement, target, &self.original.read(*source), &mut output);
                }
                StatementKind::If { branches, otherwise } => self.branch(statement, branches, otherwise, &mut output),
                StatementKind::Loop(inner) => self.repeat(statement, inner, &mut output),
                StatementKind::Block(block) => {
                    self.enter(statement, block.label);
                    let body = self.statements(&block.body);
                    let block = Block { label: block.label, kind: block.kind, title: String::new(), body };
                    output.push(Statement { kind: StatementKind::Block(Box::new(block)), origin: statement.origin });
                    self.exit(&mut output);
                }
                StatementKind::Assume(condition) => {
                    let may_hold = self.possible(condition, &mut output).on;
                    output.push(Statement { kind: StatementKind::Assume(may_hold), origin: statement.origin });
                }
                StatementKind::Leave(_) | StatementKind::Raise(_) | StatementKind::Fault { .. } => {
                    output.push(statement.clone())
                }
            }
        }
        output
    }

    fn store(&mut self, statement: &Statement, target: &'a Place, value: &Expr, output: &mut Vec<Statement>) {
        self.writes.push(target);
        let mut traps: Vec<Expr> =
            statement.expressions().into_iter().map(|it| self.doubt_of_traps(it, output)).collect();
        let where_to = any(target.indices.iter().map(|index| self.doubt(&index.value, output)).collect());
        traps.push(where_to.clone());
        // These are read after the target's own doubt has changed, so even a lone variable is copied.
        let [traps, where_to] = [any(traps), where_to].map(|doubt| match is_false(&doubt) {
            true => doubt,
            false => self.kept(doubt.or(Expr::boolean(false)), output),
        });
        if !target.indices.is_empty() || self.may_be_in_doubt[target.base.index()] {
            let doubt = self.doubt(value, output);
            let assignment = self.observed(Statement::assign(self.origin, self.shadow(target.clone()), doubt));
            output.push(assignment);
        }
        if !is_false(&where_to) {
            let marks = self.mark_writes(self.writes.len() - 1);
            output.push(Statement::branch(self.origin, where_to, marks, Vec::new()));
        }
        if is_false(&traps) {
            output.push(statement.clone());
        } else {
            let harmless = self.observed(statement.clone());
            output.push(Statement::branch(self.origin, traps, vec![harmless], vec![statement.clone()]));
        }
    }

    fn branch(
        &mut self,
        statement: &Statement,
        branches: &'a [(Expr, Vec<Statement>)],
        otherwise: &'a [Statement],
        output: &mut Vec<Statement>,
    ) {
        let doubts: Vec<Expr> = branches.iter().map(|(it, _)| self.doubt_of_condition(it, output)).collect();
        let first_write = self.writes.len();
        let bodies: Vec<Vec<Statement>> = branches.iter().map(|(_, body)| self.statements(body)).collect();
        let otherwise = self.statements(otherwise);
        self.origin = statement.origin;

        // An arm whose condition is in doubt goes before each real one.
        let flag = doubts.iter().any(|doubt| !is_false(doubt)).then(|| self.temporary());
        let mut arms = Vec::new();
        for (((condition, _), doubt), body) in branches.iter().zip(doubts).zip(bodies) {
            if let Some(flag) = flag
                && !is_false(&doubt)
            {
                arms.push((doubt, vec![Statement::assign(self.origin, flag, Expr::boolean(true))]));
            }
            arms.push((condition.clone(), body));
        }
        output.push(Statement { kind: StatementKind::If { branches: arms, otherwise }, origin: self.origin });
        if let Some(flag) = flag {
            let skipped = match self.reach_of(statement) {
                Some(reach) => self.leave(reach, first_write),
                None => self.mark_writes(first_write),
            };
            output.push(self.once(flag, skipped));
        }
    }

    fn repeat(&mut self, statement: &Statement, inner: &'a Loop, output: &mut Vec<Statement>) {
        let reach = self.enter(statement, inner.label);
        let first_write = self.writes.len();
        let mut check = Vec::new();
        let doubt = self.doubt_of_condition(&inner.condition, &mut check);
        // The check before the first pass stands outside the loop, so a block takes over the loop's label.
        if !is_false(&doubt) {
            let leave = self.leave(reach, first_write);
            check.push(Statement::branch(self.origin, doubt, leave, Vec::new()));
        }
        let mut body = self.statements(&inner.body);
        body.extend_from_slice(&check);
        let rewritten =
            Loop { label: self.result.new_label(), condition: inner.condition.clone(), body, counted: inner.counted };
        check.push(Statement { kind: StatementKind::Loop(Box::new(rewritten)), origin: statement.origin });
        let block = Block { label: inner.label, kind: BlockKind::Plain, title: String::new(), body: check };
        output.push(Statement { kind: StatementKind::Block(Box::new(block)), origin: statement.origin });
        self.exit(output);
    }

    /// The outermost enclosure whose course may change if this statement does something else.
    fn reach_of(&self, statement: &Statement) -> Option<usize> {
        let mut reach: Option<usize> = None;
        statement.walk(&mut |inner| {
            if let StatementKind::Leave(label) = inner.kind
                && let Some(left) = self.enclosures.iter().find(|enclosure| enclosure.label == label)
            {
                reach = Some(reach.map_or(left.reach, |reach| reach.min(left.reach)));
            }
        });
        reach
    }

    fn enter(&mut self, statement: &Statement, label: LabelId) -> usize {
        let reach = self.reach_of(statement).unwrap_or(self.enclosures.len());
        let is_loop = matches!(statement.kind, StatementKind::Loop(_));
        self.enclosures.push(Enclosure { label, is_loop, reach, first_write: self.writes.len(), skip: None });
        reach
    }

    fn exit(&mut self, output: &mut Vec<Statement>) {
        if let Some(Skip { flag, first_write }) = self.enclosures.pop().and_then(|enclosure| enclosure.skip) {
            let marks = self.mark_writes(first_write);
            output.push(self.once(flag, marks));
        }
    }

    /// Skips the rest of an enclosure, from the statement whose writes start at `first_write`.
    fn leave(&mut self, reach: usize, first_write: usize) -> Vec<Statement> {
        let repeated = self.enclosures[reach..].iter().find(|enclosure| enclosure.is_loop);
        let first_write = repeated.map_or(first_write, |enclosure| enclosure.first_write);
        let skip = match self.enclosures[reach].skip.take() {
            Some(skip) => Skip { first_write: skip.first_write.min(first_write), ..skip },
            None => Skip { flag: self.temporary(), first_write },
        };
        let set = Statement::assign(self.origin, skip.flag, Expr::boolean(true));
        self.enclosures[reach].skip = Some(skip);
        vec![set, Statement { kind: StatementKind::Leave(self.enclosures[reach].label), origin: self.origin }]
    }

    /// If the flag is set, clears it and runs these.
    fn once(&self, flag: VarId, mut statements: Vec<Statement>) -> Statement {
        statements.insert(0, Statement::assign(self.origin, flag, Expr::boolean(false)));
        Statement::branch(self.origin, self.result.read(flag), statements, Vec::new())
    }
}
