//! Stores the plan's variables as enums and flags, the small ones sharing bytes, and reads them.

use super::attributes::STRUCTURAL;
use super::names::Names;
use super::scope::{Scope, Taken};
use super::{Writer, number};
use crate::chart::{Chart, StateId};
use crate::naming::upper_camel;
use crate::plan::{Label, Lifespan, Plan, Role, VarId};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};
use std::collections::BTreeMap;

pub struct Vars {
    stored: Vec<Stored>,
    enums: Vec<Enum>,
    /// The variables in each byte that several share.
    bytes: Vec<Vec<VarId>>,
}

struct Stored {
    name: Ident,
    home: Home,
    /// An index into the enums; `None` for a flag, `from` and `to`.
    ty: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Home {
    /// It has only one value.
    Nowhere,
    Field,
    Bits {
        byte: usize,
        shift: u32,
        width: u32,
    },
    Local,
    /// A field of the run, or an element of its origins.
    Run(Option<usize>),
}

struct Enum {
    name: Ident,
    labels: Vec<Label>,
    variants: BTreeMap<Label, Ident>,
}

impl Vars {
    pub fn new(chart: &Chart, plan: &Plan, names: &Names, scope: &mut Scope) -> Self {
        let layout = &plan.layout;
        let mut vars = Self {
            stored: Vec::new(),
            enums: Vec::new(),
            bytes: Vec::new(),
        };
        let mut fields = Taken::of(&["new"]);
        let mut locals: BTreeMap<Role, Ident> = BTreeMap::new();
        let mut enum_of: BTreeMap<&[Label], usize> = BTreeMap::new();
        let mut origins = 0..;

        // All picks share one enum, whose variants are named after their transitions.
        let picks = layout
            .vars
            .iter()
            .filter(|var| matches!(var.role, Role::Pick(_)));
        let mut pick_labels: Vec<Label> =
            picks.flat_map(|var| var.labels.iter().copied()).collect();
        pick_labels.sort_unstable();
        pick_labels.dedup();

        for var in &layout.vars {
            let wanted = wanted_name(var.role, plan, names);
            let (name, home) = match (var.lifespan(), var.role) {
                (Lifespan::Local, role) => (
                    locals
                        .entry(role)
                        .or_insert_with(|| scope.taken.claim(&wanted))
                        .clone(),
                    Home::Local,
                ),
                (Lifespan::Call, role) => (
                    format_ident!("{wanted}"),
                    Home::Run(
                        origins
                            .by_ref()
                            .take(matches!(role, Role::Origin(_)).into())
                            .next(),
                    ),
                ),
                (Lifespan::Machine, _) => {
                    let name = fields.claim(&wanted);
                    fields.add(&format_ident!("set_{name}"));
                    (
                        name,
                        if var.labels.len() > 1 {
                            Home::Field
                        } else {
                            Home::Nowhere
                        },
                    )
                }
            };
            let is_pick = matches!(var.role, Role::Pick(_));
            let labels = if is_pick { &pick_labels } else { &var.labels };
            let ty = (home != Home::Nowhere && !var.is_flag() && !var.is_route()).then(|| {
                *enum_of.entry(labels).or_insert_with(|| {
                    let name = scope.taken.claim(&if is_pick {
                        "Pick".to_owned()
                    } else {
                        upper_camel(&wanted)
                    });
                    vars.enums.push(Enum {
                        name,
                        labels: labels.clone(),
                        variants: variants(chart, names, labels),
                    });
                    vars.enums.len() - 1
                })
            });
            vars.stored.push(Stored { name, home, ty });
        }
        vars.pack(plan);
        vars
    }

    /// Widest first, each into the first byte with room.
    fn pack(&mut self, plan: &Plan) {
        let width = |var: VarId| plan.layout[var].labels.len().next_power_of_two().ilog2();
        let fields = plan
            .layout
            .var_ids()
            .filter(|&var| self.stored[var.index()].home == Home::Field);
        let mut small: Vec<VarId> = fields.filter(|&var| width(var) < 8).collect();
        small.sort_by_key(|&var| std::cmp::Reverse(width(var)));
        let mut bytes: Vec<(u32, Vec<VarId>)> = Vec::new();
        for var in small {
            match bytes.iter_mut().find(|(used, _)| used + width(var) <= 8) {
                Some((used, sharers)) => {
                    *used += width(var);
                    sharers.push(var);
                }
                None => bytes.push((width(var), vec![var])),
            }
        }
        self.bytes = bytes
            .into_iter()
            .map(|(_, sharers)| sharers)
            .filter(|sharers| sharers.len() > 1)
            .collect();
        // `advance` reads these on every call, and the lowest bit needs no shift.
        for sharers in &mut self.bytes {
            sharers.sort_by_key(|&var| !matches!(plan.layout[var].role, Role::Running(_)));
        }
        for (byte, sharers) in self.bytes.iter().enumerate() {
            let mut shift = 0;
            for &var in sharers {
                self.stored[var.index()].home = Home::Bits {
                    byte,
                    shift,
                    width: width(var),
                };
                shift += width(var);
            }
        }
    }
}

fn wanted_name(role: Role, plan: &Plan, names: &Names) -> String {
    let stem = |state: StateId| &names[state].stem;
    match role {
        Role::Region(state) => format!("{}_leaf", stem(state)),
        Role::Top(stack) => format!("{}_top", stem(stack)),
        Role::Beneath(stack, depth) => format!("{}_beneath_{depth}", stem(stack)),
        Role::LastChild(history) => format!("{}_record", stem(history)),
        Role::Recorded(history) => format!("{}_is_recorded", stem(history)),
        Role::Remembered(history, region) => format!(
            "{}_{}",
            stem(history),
            wanted_name(plan.layout[region].role, plan, names)
        ),
        Role::Finished(state) => format!("{}_is_done", stem(state)),
        Role::Running(slot) => format!("timer_{}_runs", slot.index()),
        Role::From => "from".to_owned(),
        Role::To => "to".to_owned(),
        Role::Origin(_) => "origins".to_owned(),
        Role::Pick(state) => format!("{}_pick", stem(state)),
        Role::Acted(state) => format!("{}_has_acted", stem(state)),
        Role::PickedFrom(state) => format!("{}_from", stem(state)),
        Role::PickedTo(state) => format!("{}_to", stem(state)),
    }
}

fn variants(chart: &Chart, names: &Names, labels: &[Label]) -> BTreeMap<Label, Ident> {
    let mut taken = Taken::of(&["from_index"]);
    let camel = |state: StateId| upper_camel(&chart[state].name.text);
    let mut variant = |label: Label| {
        taken.claim(&match label {
            Label::State(state) => names[state]
                .id
                .to_string()
                .trim_start_matches("r#")
                .to_owned(),
            Label::Take(transition) => match chart[transition].effect.targets() {
                Some(targets) => format!(
                    "{}To{}",
                    camel(chart[transition].source),
                    camel(targets.states[0])
                ),
                None => format!("In{}", camel(chart[transition].source)),
            },
            Label::Outward => "Outward".to_owned(),
            Label::Defer => "Defer".to_owned(),
            Label::Nothing | Label::Flag(_) => "Nothing".to_owned(),
        })
    };
    labels
        .iter()
        .map(|&label| (label, variant(label)))
        .collect()
}

impl Writer<'_> {
    pub(super) fn var_types(&self) -> TokenStream {
        let vars = &self.vars;
        let derive = self
            .attributes
            .derive_by_name(&["Clone", "Copy", "PartialEq", "Eq", "Hash"], STRUCTURAL);
        let loads_snapshots = self.attributes.derived("Deserialize").is_some();
        let enums = vars.enums.iter().enumerate().map(
            |(
                at,
                Enum {
                    name,
                    labels,
                    variants,
                },
            )| {
                let variants: Vec<&Ident> = labels.iter().map(|label| &variants[label]).collect();
                let needs_decoding = |var: &Stored| {
                    var.ty == Some(at)
                        && (matches!(var.home, Home::Bits { .. })
                            || loads_snapshots && var.home == Home::Field)
                };
                let decode = vars.stored.iter().any(needs_decoding).then(|| {
                    let indices = (0..variants.len() - 1)
                        .map(number)
                        .map(|index| quote!(#index))
                        .chain([quote!(_)]);
                    quote! {
                        impl #name {
                            #[inline]
                            pub(super) fn from_index(index: u32) -> Self {
                                match index { #(#indices => Self::#variants,)* }
                            }
                        }
                    }
                });
                quote!(#derive pub(super) enum #name { #(#variants,)* } #decode)
            },
        );

        let own_fields = || {
            self.plan
                .layout
                .var_ids()
                .filter(|var| vars.stored[var.index()].home == Home::Field)
        };
        let names: Vec<&Ident> = own_fields()
            .map(|var| &vars.stored[var.index()].name)
            .collect();
        let (types, zeros) = (
            own_fields().map(|var| self.var_type(var)),
            own_fields().map(|var| self.constant(var, 0)),
        );
        let bytes: Vec<Ident> = (0..vars.bytes.len())
            .map(|byte| format_ident!("bits_{byte}"))
            .collect();
        let accessors = vars.bytes.iter().flatten().map(|&var| self.accessors(var));
        quote! {
            #(#enums)*

            #derive
            pub(super) struct Vars {
                #(pub(super) #names: #types,)*
                #(#bytes: u8,)*
            }

            #[allow(clippy::trivially_copy_pass_by_ref, clippy::unreadable_literal)]
            impl Vars {
                #[inline]
                pub(super) fn new() -> Self {
                    Self { #(#names: #zeros,)* #(#bytes: 0,)* }
                }

                #(#accessors)*
            }
        }
    }

    fn accessors(&self, var: VarId) -> TokenStream {
        let Stored {
            name,
            home: Home::Bits { byte, shift, width },
            ty,
        } = &self.vars.stored[var.index()]
        else {
            return TokenStream::new();
        };
        let (byte, setter, value_type) = (
            format_ident!("bits_{byte}"),
            format_ident!("set_{name}"),
            self.var_type(var),
        );
        let mask: Literal = format!("{:#b}", ((1_u32 << width) - 1) << shift)
            .parse()
            .unwrap_or_else(|_| number(0));
        let shift = (*shift > 0).then(|| number(*shift as usize));
        let shifted = |value: TokenStream, by: TokenStream| {
            shift
                .as_ref()
                .map_or(value.clone(), |shift| quote!((#value) #by #shift))
        };
        let (get, bits) = if ty.is_some() {
            let index = shifted(quote!(self.#byte & #mask), quote!(>>));
            (
                quote!(#value_type::from_index(u32::from(#index))),
                shifted(quote!(value as u8), quote!(<<)),
            )
        } else {
            let shift = shift.iter();
            (
                quote!(self.#byte & #mask != 0),
                quote!(u8::from(value) #(<< #shift)*),
            )
        };
        quote! {
            #[inline]
            pub(super) fn #name(&self) -> #value_type {
                #get
            }

            #[inline]
            pub(super) fn #setter(&mut self, value: #value_type) {
                self.#byte &= !#mask;
                self.#byte |= #bits;
            }
        }
    }

    pub(super) fn var_aliases(&self) -> TokenStream {
        let (hidden, names) = (
            &self.names.hidden,
            self.vars.enums.iter().map(|ty| &ty.name),
        );
        names
            .map(|name| quote!(type #name = #hidden::#name;))
            .collect()
    }

    pub(super) fn var_type(&self, var: VarId) -> TokenStream {
        let name = self.vars.stored[var.index()]
            .ty
            .map(|ty| &self.vars.enums[ty].name);
        name.map_or_else(|| quote!(bool), |name| quote!(#name))
    }

    /// One of a variable's values, as an expression or a pattern.
    pub(super) fn constant(&self, var: VarId, value: u32) -> TokenStream {
        let described = &self.plan.layout[var];
        if described.is_route() {
            return self.optional_state_id(Some(StateId::new(value as usize)));
        }
        match self.vars.stored[var.index()]
            .ty
            .map(|ty| &self.vars.enums[ty])
        {
            Some(Enum { name, variants, .. }) => {
                let variant = &variants[&described.labels[value as usize]];
                quote!(#name::#variant)
            }
            None => {
                if value == 0 {
                    quote!(false)
                } else {
                    quote!(true)
                }
            }
        }
    }

    pub(super) fn one_of(&self, var: VarId, values: &[u32]) -> TokenStream {
        let values = values.iter().map(|&value| self.constant(var, value));
        quote!(#(#values)|*)
    }

    /// `core` is the expression for the machine's core.
    pub(super) fn read(&self, var: VarId, core: &TokenStream) -> TokenStream {
        let (Stored { name, home, .. }, run) = (&self.vars.stored[var.index()], &self.scope.run);
        match home {
            Home::Nowhere => quote!(false),
            Home::Field => quote!(#core.vars.#name),
            Home::Bits { .. } => quote!(#core.vars.#name()),
            Home::Local => quote!(#name),
            Home::Run(index) => {
                let index = index.map(number).into_iter();
                quote!(#run.#name #([#index])*)
            }
        }
    }

    pub(super) fn write(&self, var: VarId, value: &TokenStream, core: &TokenStream) -> TokenStream {
        let Stored { name, home, .. } = &self.vars.stored[var.index()];
        match home {
            Home::Nowhere => TokenStream::new(),
            Home::Bits { .. } => {
                let setter = format_ident!("set_{name}");
                quote!(#core.vars.#setter(#value);)
            }
            _ => {
                let place = self.read(var, core);
                quote!(#place = #value;)
            }
        }
    }

    pub(super) fn declare(&self, var: VarId) -> TokenStream {
        let (name, zero) = (&self.vars.stored[var.index()].name, self.constant(var, 0));
        quote!(let mut #name = #zero;)
    }

    pub(super) fn copy(&self, to: VarId, from: VarId, core: &TokenStream) -> TokenStream {
        let (layout, value) = (&self.plan.layout, self.read(from, core));
        if layout[to].labels == layout[from].labels {
            return self.write(to, &value, core);
        }
        let arms = (0..).zip(&layout[from].labels).filter_map(|(old, &label)| {
            let new = layout[to].value_of(label).filter(|&new| new > 0)?;
            let (old, new) = (self.constant(from, old), self.constant(to, new));
            Some(quote!(#old => #new,))
        });
        let zero = self.constant(to, 0);
        self.write(to, &quote!(match #value { #(#arms)* _ => #zero }), core)
    }

    /// Sets a variable from the index of its value.
    pub(super) fn write_index(
        &self,
        var: VarId,
        index: &TokenStream,
        core: &TokenStream,
    ) -> TokenStream {
        let ty = self.var_type(var);
        let value = if self.plan.layout[var].is_flag() {
            quote!(#index == 1)
        } else {
            quote!(#ty::from_index(#index))
        };
        self.write(var, &value, core)
    }

    /// Whether the variable has one of the values, or if not `is_in`, none of them.
    pub(super) fn test(
        &self,
        var: VarId,
        values: &[u32],
        is_in: bool,
        core: &TokenStream,
    ) -> TokenStream {
        let (described, read) = (&self.plan.layout[var], self.read(var, core));
        let not = (!is_in).then(|| quote!(!));
        match *values {
            [value] if described.is_flag() => {
                if (value == 1) == is_in {
                    read
                } else {
                    quote!(!#read)
                }
            }
            [value] => {
                let value = self.constant(var, value);
                if is_in {
                    quote!(#read == #value)
                } else {
                    quote!(#read != #value)
                }
            }
            [first, _, _, _, .., last]
                if (last - first) as usize == values.len() - 1
                    && described.lifespan() == Lifespan::Machine =>
            {
                let (first, last) = (self.constant(var, first), self.constant(var, last));
                quote!(#not (#first as u32..=#last as u32).contains(&(#read as u32)))
            }
            _ => {
                let values = self.one_of(var, values);
                quote!(#not ::core::matches!(#read, #values))
            }
        }
    }
}
