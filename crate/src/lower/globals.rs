//! Globals, and variables at an address.

use super::names::Ref;
use super::shapes::Shape;
use super::storage::Traits;
use super::{Frame, InputReason, Lower, Lowering};
use crate::scan::{Role, Storage, Type};
use crate::source::codes::general::UNSUPPORTED;
use crate::source::codes::lowering::{MISSING_GLOBAL, RECURSION, SHARED_ADDRESS, UNKNOWN_NAME};
use crate::syntax::ast::Name;
use crate::syntax::project::{Declaration, Dialect, Project, Section};
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Globals<'p> {
    /// By `LIST.NAME`, with the list's name as written.
    declared: IndexMap<String, (Option<&'p str>, &'p Declaration)>,
    /// The keys of `declared` that each plain name could mean.
    by_name: FxHashMap<String, Vec<String>>,
    lists: FxHashSet<String>,
    /// None while its declaration is being read.
    allocated: FxHashMap<String, Option<Ref>>,
    addresses: FxHashMap<String, (String, Ref)>,
    /// The areas in use, such as `%Q`, and their sizes, such as `%QW`.
    areas: FxHashSet<String>,
}

impl<'p> Globals<'p> {
    pub fn of(project: &'p Project) -> Self {
        let (declared, by_name, lists, allocated, addresses, areas) = Default::default();
        let mut globals = Self { declared, by_name, lists, allocated, addresses, areas };
        let listed = project.globals.iter().flat_map(|list| list.variables.iter().map(|it| (list.name.as_ref(), it)));
        let in_units = project.units.iter().flat_map(|unit| &unit.variables).filter(|it| it.section == Section::Global);
        for (list, declaration) in listed.chain(in_units.map(|it| (None, it))) {
            let list_key = list.map(Name::key).unwrap_or_default();
            let key = format!("{list_key}.{}", declaration.name.key());
            if !globals.declared.contains_key(&key) {
                globals.by_name.entry(declaration.name.key()).or_default().push(key.clone());
                globals.declared.insert(key, (list.map(|list| &*list.text), declaration));
                globals.lists.insert(list_key);
            }
        }
        globals
    }

    pub fn has(&self, key: &str) -> bool {
        self.by_name.contains_key(key)
    }

    pub fn has_list(&self, key: &str) -> bool {
        self.lists.contains(key)
    }

    pub fn is_inferred(&self, path: &str) -> bool {
        self.allocated.contains_key(&path.to_uppercase())
    }

    pub fn names(&self) -> impl Iterator<Item = &'p str> + '_ {
        self.declared.values().map(|(_, declaration)| &*declaration.name.text)
    }
}

/// `%ix00.1` and `%I0.1` are `%IX0.1`.
fn normal_address(address: &Name) -> String {
    let key = address.key();
    let (letters, numbers) = key.split_at(key.find(|it: char| it.is_ascii_digit()).unwrap_or(key.len()));
    let numbers: Vec<_> =
        numbers.split('.').map(|it| it.parse().map_or(it.to_owned(), |it: u64| it.to_string())).collect();
    format!("{letters}{}{}", if letters.len() == 2 { "X" } else { "" }, numbers.join("."))
}

fn located(address: &str, traits: Traits) -> Traits {
    let role = if address.starts_with("%Q") {
        Role::Output
    } else if traits.role == Role::Member {
        Role::Plain
    } else {
        traits.role
    };
    Traits { role, input: address.starts_with("%I").then_some(InputReason::Located).or(traits.input), ..traits }
}

impl Lowering<'_> {
    /// What cannot be declared is an error only where it is used.
    pub(super) fn declare_globals(&mut self) {
        for key in self.globals.declared.keys().cloned().collect::<Vec<_>>() {
            _ = self.listed_global(&key);
        }
    }

    pub(super) fn global(&mut self, name: &Name) -> Option<Lower<Ref>> {
        match self.globals.by_name.get(&name.key()).map(|keys| &keys[..]) {
            Some([key]) => self.listed_global(&key.clone()),
            Some(_) => Some(Err(UNKNOWN_NAME.at(name.span, format!("Several lists of globals have `{}`.", name.text)))),
            None => self.globals.allocated.get(&name.key()).cloned().flatten().map(Ok),
        }
    }

    pub(super) fn listed_global(&mut self, key: &str) -> Option<Lower<Ref>> {
        let &(list, declaration) = self.globals.declared.get(key)?;
        let name = &declaration.name;
        if let Some(known) = self.globals.allocated.get(key) {
            return Some(
                known.clone().ok_or_else(|| RECURSION.at(name.span, format!("`{}` is defined by itself.", name.text))),
            );
        }
        let is_qualified = self.project.dialect == Dialect::Codesys || self.globals.by_name[&name.key()].len() > 1;
        let path =
            list.filter(|_| is_qualified).map_or_else(|| name.text.clone(), |list| format!("{list}.{}", name.text));
        self.globals.allocated.insert(key.into(), None);
        let declare =
            |this: &mut Self| this.declare_variable(&path, declaration, Traits::declared(Role::Plain, declaration));
        let variable = self.deeper(name.span, |this| this.within(Frame::default(), declare));
        self.globals.allocated.remove(key);
        self.globals.allocated.extend(variable.iter().map(|variable| (key.into(), Some(variable.clone()))));
        Some(variable)
    }

    /// Stands in for a global that was not exported.
    pub(super) fn missing_global(&mut self, name: &Name, shape: std::rc::Rc<Shape>, traits: Traits) -> Lower<Ref> {
        if let Some(Some(known)) = self.globals.allocated.get(&name.key()) {
            return Ok(known.clone());
        }
        let text = format!(
            "`{}` is not in the file. It is taken to be a global {} that starts at zero.",
            name.text, shape.name
        );
        self.report(MISSING_GLOBAL.at(name.span, &text).hint("Export the whole project to have its real declaration."));
        self.assume("global", text.replace('`', ""));
        let variable = self.allocate(&name.text, shape, Traits { is_constant: false, ..traits })?;
        self.globals.allocated.insert(name.key(), Some(variable.clone()));
        Ok(variable)
    }

    pub(super) fn declare_variable(&mut self, name: &str, declaration: &Declaration, traits: Traits) -> Lower<Ref> {
        let shape = self.declared_shape(declaration)?;
        let Some(written) = &declaration.address else { return self.allocate(name, shape, traits) };
        let address = normal_address(written);
        let Some((first_name, first)) = self.globals.addresses.get(&address).cloned() else {
            let variable = self.allocate(name, shape, located(&address, traits))?;
            if !address.contains('*') {
                self.claim(address, name, &variable);
            }
            return Ok(variable);
        };
        let sharing = format!("`{name}` and `{first_name}` are both at {address}");
        if !first.shape.is_same(&shape) {
            return Err(
                UNSUPPORTED.at(written.span, format!("{sharing} with different types, which is not supported."))
            );
        }
        if !name.rsplit('.').next().zip(first_name.rsplit('.').next()).is_some_and(|(a, b)| a.eq_ignore_ascii_case(b)) {
            self.report(SHARED_ADDRESS.at(written.span, format!("{sharing}, so they are one variable.")));
        }
        for (at, initial) in
            (first.place.base.index()..).zip(shape.initial.iter()).filter(|(_, initial)| initial.is_some())
        {
            self.result.body.variables[at].initial = *initial;
            self.facts[at].may_be_input &= self.result.body.variables[at].ty == Type::Bool;
        }
        Ok(first)
    }

    fn claim(&mut self, address: String, name: &str, variable: &Ref) {
        let (area, size) = (address.get(..2).unwrap_or_default(), address.get(..3).unwrap_or_default());
        if self.globals.areas.insert(size.into()) && !self.globals.areas.insert(area.into()) {
            self.assume("addresses", "Addresses of different sizes, such as %QX0.0 and %QW0, do not overlap.");
        }
        self.globals.addresses.insert(address, (name.into(), variable.clone()));
    }

    /// An address that code names directly.
    pub(super) fn at_address(&mut self, written: &Name) -> Lower<Ref> {
        let address = normal_address(written);
        if let Some((_, variable)) = self.globals.addresses.get(&address) {
            return Ok(variable.clone());
        }
        let sizes = [("X", Type::Bool), ("B", Type::Byte), ("W", Type::Word), ("D", Type::Dword), ("L", Type::Lword)];
        let size = sizes.into_iter().find(|(letter, _)| address.get(2..3) == Some(letter) && !address.contains('*'));
        let (_, ty) =
            size.ok_or_else(|| UNKNOWN_NAME.at(written.span, format!("`{}` names no address.", written.text)))?;
        let traits = Traits { span: Some(written.span), ..Traits::new(Role::Plain, Storage::State) };
        let variable = self.allocate(&address, self.types.elementary(ty), located(&address, traits))?;
        self.claim(address.clone(), &address, &variable);
        Ok(variable)
    }
}
