//! Names the plan's registers, and decides where each is stored: the small ones share words.

use crate::names::{NameSet, Names, Scope};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use rustc_hash::FxHashMap;
use statechart_chart::naming::{snake, upper_camel};
use statechart_chart::{Chart, StateId, VarId};
use statechart_plan::{Label, Lifespan, Plan, RegisterId, Role, SlotId};

pub struct Packing {
    pub stored: Vec<Stored>,
    pub enums: Vec<Enum>,
    /// The chart's vars and stopwatches. Each is in a word, or else nowhere in `Vars`.
    pub numbers: Vec<Stored>,
    /// For each timer slot. One whose times are all literals is in a word, by way of the type of this name.
    /// Any other is in the core's array.
    pub timers: Vec<Stored>,
    pub words: Vec<Word>,
}

/// An unsigned integer that holds variables in its bits.
pub struct Word {
    pub bits: u32,
    /// Each with its width, from the lowest bit up.
    pub sharers: Vec<(Packed, u32)>,
}

#[derive(Clone, Copy)]
pub enum Packed {
    Register(RegisterId),
    Var(VarId),
    Timer(SlotId),
}

pub struct Stored {
    pub name: Ident,
    pub home: Home,
    /// An index into the enums; `None` for a flag, `from` and `to`.
    pub ty: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Home {
    /// It has only one value.
    Nowhere,
    Field,
    Bits {
        word: usize,
        shift: u32,
        width: u32,
    },
    /// Whether a timer runs in a packed slot, which the slot's own bits tell.
    Timer(SlotId),
    Local,
    /// A field of the run, or an element of its origins or flags.
    Run(Option<usize>),
}

pub struct Enum {
    pub name: Ident,
    pub labels: Vec<Label>,
    pub variants: FxHashMap<Label, Ident>,
}

impl Packing {
    pub fn new(chart: &Chart, plan: &Plan, names: &Names, scope: &mut Scope) -> Self {
        let layout = &plan.layout;
        let mut packing = Self {
            stored: Vec::new(),
            enums: Vec::new(),
            numbers: Vec::new(),
            timers: Vec::new(),
            words: Vec::new(),
        };
        let mut fields = NameSet::default();
        let mut locals: FxHashMap<Role, Ident> = FxHashMap::default();
        let mut enum_of: FxHashMap<&[Label], usize> = FxHashMap::default();
        let (mut origins, mut flags) = (0.., 0..);

        // All picks share one enum, whose variants are named after their transitions.
        let picks = layout
            .registers
            .iter()
            .filter(|register| matches!(register.role, Role::Pick(_)));
        let mut pick_labels: Vec<Label> = picks
            .flat_map(|register| register.labels.iter().copied())
            .collect();
        pick_labels.sort();
        pick_labels.dedup();

        for register in &layout.registers {
            let wanted = wanted_name(register.role, plan, names);
            let (name, home) = match (register.lifespan(), register.role) {
                (Lifespan::Local, role) => (
                    locals
                        .entry(role)
                        .or_insert_with(|| {
                            let name = scope.claim(&wanted);
                            scope.as_local(name)
                        })
                        .clone(),
                    Home::Local,
                ),
                (Lifespan::Call, role) => (
                    format_ident!("{wanted}"),
                    Home::Run(match role {
                        Role::Origin(_) => origins.next(),
                        Role::Failed(_) | Role::Waited(_) => flags.next(),
                        _ => None,
                    }),
                ),
                (Lifespan::Machine, _) => {
                    let name = fields.claim_with(&["set"], &wanted);
                    (
                        name,
                        if register.labels.len() > 1 {
                            Home::Field
                        } else {
                            Home::Nowhere
                        },
                    )
                }
            };
            let is_pick = matches!(register.role, Role::Pick(_));
            let labels = if is_pick {
                &pick_labels
            } else {
                &register.labels
            };
            let ty =
                (home != Home::Nowhere && !register.is_flag() && !register.is_route()).then(|| {
                    *enum_of.entry(labels).or_insert_with(|| {
                        let name = scope.claim(&if is_pick {
                            "Pick".to_owned()
                        } else {
                            upper_camel(&wanted)
                        });
                        packing.enums.push(Enum {
                            name,
                            labels: labels.clone(),
                            variants: variants(chart, names, labels),
                        });
                        packing.enums.len() - 1
                    })
                });
            packing.stored.push(Stored { name, home, ty });
        }
        for var in &chart.vars {
            let name = fields.claim_with(&["set", "increment", "decrement"], &snake(&var.accessor));
            packing.numbers.push(Stored {
                name,
                home: Home::Nowhere,
                ty: None,
            });
        }
        for slot in layout.slot_ids() {
            let name = scope.claim(&format!("Timer{}", slot.index()));
            packing.timers.push(Stored {
                name,
                home: Home::Field,
                ty: None,
            });
        }
        packing.pack(chart, plan);
        packing
    }

    /// One that is stored in `vars`, a `Vars`.
    pub fn read_in(&self, register: RegisterId, vars: &TokenStream) -> TokenStream {
        let Stored { name, home, .. } = &self.stored[register.index()];
        if *home == Home::Field {
            quote!(#vars.#name)
        } else {
            quote!(#vars.#name())
        }
    }

    /// The runtime's type for a packed slot, and the word that holds it.
    pub fn packed_timer(&self, slot: SlotId, core: &TokenStream) -> Option<(&Ident, TokenStream)> {
        let stored = &self.timers[slot.index()];
        let Home::Bits { word, .. } = stored.home else {
            return None;
        };
        let word = format_ident!("bits_{word}");
        Some((&stored.name, quote!(#core.vars.#word)))
    }

    /// Whether a timer runs in a packed slot.
    pub fn runs(&self, slot: SlotId, core: &TokenStream) -> TokenStream {
        let (ty, word) = self.packed_timer(slot, core).expect("the slot is packed");
        quote!(#ty::runs(#word))
    }

    /// Widest first, each into the first word with room. A word is a byte, unless one var or timer needs more.
    fn pack(&mut self, chart: &Chart, plan: &Plan) {
        let mut timers = Vec::new();
        for slot in plan.layout.slot_ids() {
            let idle = plan.layout[slot]
                .longest
                .and_then(|time| time.checked_add(1));
            if let Some(width @ ..u64::BITS) = idle.map(|idle| idle.ilog2() + 1) {
                timers.push((Packed::Timer(slot), width));
                self.stored[plan.layout[slot].running.index()].home = Home::Timer(slot);
            }
        }
        let fields = plan
            .layout
            .register_ids()
            .filter(|&register| self.stored[register.index()].home == Home::Field);
        let small = fields
            .map(|register| {
                (
                    Packed::Register(register),
                    plan.layout[register]
                        .labels
                        .len()
                        .next_power_of_two()
                        .ilog2(),
                )
            })
            .filter(|(_, width)| *width < 8);
        let numbers = chart.var_ids().filter_map(|var| {
            let range = chart[var].range()?;
            Some((
                Packed::Var(var),
                (range.end() - range.start()).checked_ilog2()? + 1,
            ))
        });
        let mut all: Vec<(Packed, u32)> = small.chain(numbers).chain(timers).collect();
        all.sort_by_key(|&(_, width)| std::cmp::Reverse(width));
        let mut words: Vec<Word> = Vec::new();
        for (packed, width) in all {
            let has_room = |word: &&mut Word| {
                word.sharers.iter().map(|(_, width)| width).sum::<u32>() + width <= word.bits
            };
            match words.iter_mut().find(has_room) {
                Some(word) => word.sharers.push((packed, width)),
                None => words.push(Word {
                    bits: width.next_power_of_two().max(8),
                    sharers: vec![(packed, width)],
                }),
            }
        }
        words.retain(|word| !matches!(word.sharers[..], [(Packed::Register(_), _)]));
        for (at, word) in words.iter_mut().enumerate() {
            // `advance` reads these on every call, and the lowest bits need no shift.
            word.sharers.sort_by_key(|&(packed, _)| match packed {
                Packed::Timer(_) => 0,
                Packed::Register(register)
                    if matches!(plan.layout[register].role, Role::Running(_)) =>
                {
                    1
                }
                Packed::Register(_) | Packed::Var(_) => 2,
            });
            let mut shift = 0;
            for &(packed, width) in &word.sharers {
                let stored = match packed {
                    Packed::Register(register) => &mut self.stored[register.index()],
                    Packed::Var(var) => &mut self.numbers[var.index()],
                    Packed::Timer(slot) => &mut self.timers[slot.index()],
                };
                stored.home = Home::Bits {
                    word: at,
                    shift,
                    width,
                };
                shift += width;
            }
        }
        self.words = words;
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
        Role::Failed(_) | Role::Waited(_) => "flags".to_owned(),
        Role::Attempted(state) => format!("{}_has_attempted", stem(state)),
        Role::Pick(state) => format!("{}_pick", stem(state)),
        Role::Stopped(timer) => format!(
            "timer_{}_is_stopped",
            plan.layout.timers[&timer].live.index()
        ),
        Role::Judged(state) => format!("{}_is_judged", stem(state)),
        Role::Acted(state) => format!("{}_has_acted", stem(state)),
        Role::Claimed(state) => format!("{}_is_claimed", stem(state)),
        Role::ClaimedInside(state) => format!("{}_holds_a_claim", stem(state)),
        Role::PickedFrom(state) => format!("{}_from", stem(state)),
        Role::PickedTo(state) => format!("{}_to", stem(state)),
    }
}

fn variants(chart: &Chart, names: &Names, labels: &[Label]) -> FxHashMap<Label, Ident> {
    let mut taken = NameSet::default();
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
