//! Declares the data that states own, and reads its initialisers.

use super::attributes::{Attributes, Owner};
use super::fragments::Placed;
use super::values::{Place, Scope};
use super::{Resolver, twice};
use statechart_chart::{Datum, DatumId, Init, Kind, StateId};
use statechart_syntax::Run;
use statechart_syntax::tree::ItemKind;

impl Resolver<'_> {
    /// Names and types only: an initialiser may call what is not declared yet.
    pub(super) fn declare_data(&mut self) {
        for state in self.chart.state_ids() {
            self.expansion = self.chart[state].expansion;
            if let Some(ItemKind::State(declared)) =
                self.declarations[state.index()].map(|item| &item.kind)
                && let Some(params) = declared.params
            {
                self.declare_params(state, params);
            }
            for index in 0..self.bodies[state.index()].len() {
                let Placed { item, expansion } = self.bodies[state.index()][index];
                self.expansion = expansion;
                if let ItemKind::Data { name, ty, init } = item.kind
                    && self.chart[state].kind != Kind::Choice
                {
                    let attributes = self.attributes(&item.attributes, Owner::RustItem);
                    let whole = Run::new(name, init.unwrap_or(ty).end);
                    let ty = self.rust_type(ty);
                    self.add_datum(state, whole, ty, attributes, Init::Default);
                }
            }
        }
    }

    pub(super) fn declare_params(&mut self, state: StateId, list: Run) {
        for param in self.parameters(list, Owner::RustItem) {
            self.add_datum(state, param.run, param.ty, param.attributes, Init::Param);
        }
    }

    pub(super) fn check_value_name(&mut self, token: usize, what: &str) {
        let word = self.tokens.word(token);
        if word.starts_with(char::is_uppercase) {
            let help = format!(
                "in a chart such a name is Rust's; write `{}`",
                statechart_chart::naming::snake(word)
            );
            self.error(
                Run::single(token),
                format!("the name of {what} cannot begin with a capital"),
                help,
            );
        }
        self.refuse_parameter(token);
    }

    /// `whole` begins with the name.
    fn add_datum(
        &mut self,
        state: StateId,
        whole: Run,
        ty: syn::Type,
        attributes: Attributes,
        init: Init,
    ) {
        let (name, word) = (self.name(whole.start), self.tokens.word(whole.start));
        self.check_value_name(whole.start, "data");
        let field = self.chart[state].data.len();
        let first = *self.datum_named.entry((state, word)).or_insert(field);
        if first != field {
            let first = self.chart[state].data[first].name.span;
            return self.report(twice(name.span, first, "data", word).help("rename one of them"));
        }
        let text = self.tokens.spell(whole);
        self.chart[state].data.push(Datum {
            name,
            docs: attributes.docs,
            attributes: attributes.others,
            ty,
            init,
            text,
        });
    }

    pub(super) fn initialise(&mut self, state: StateId, name: usize, value: Run) {
        let Some(&field) = self.datum_named.get(&(state, self.tokens.word(name))) else {
            return;
        };
        let scope = Scope {
            own_data: field,
            has_route: true,
            ..Scope::new(state, Place::Initialiser)
        };
        let ty = self.chart.datum(DatumId { state, field }).ty.clone();
        let init = self.computed(value, &scope, Some(ty));
        let datum = &mut self.chart[state].data[field];
        if datum.name.span == self.tokens[name].span
            && let Some(init) = init
        {
            datum.init = init;
        }
    }
}
