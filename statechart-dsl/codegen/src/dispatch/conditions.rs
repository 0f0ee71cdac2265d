//! The plan's conditions as expressions.

use super::code::{Head, Test};
use crate::Writer;
use crate::storage::numbers::operator;
use crate::user::expressions::Site;
use proc_macro2::TokenStream;
use quote::quote;
use statechart_plan::Cond;
use statechart_syntax::trees::is_mark;

/// rustc recurses once for each `||` in a chain, so a longer one is split in halves.
const LONGEST_CHAIN: usize = 32;

impl Writer<'_> {
    pub fn cond(&self, cond: &Cond, site: &Site) -> TokenStream {
        self.spelt(cond, true, site).alone
    }

    pub fn test_of(&self, cond: &Cond, site: &Site) -> Test {
        self.spelt(cond, true, site)
    }

    pub fn guarded(&self, pattern: Option<TokenStream>, cond: &Cond, site: &Site) -> Head {
        let is_negative = match cond {
            Cond::Compare(_) | Cond::Elapsed(..) => is_negated(&self.cond(cond, site)),
            Cond::Not(inner) if matches!(**inner, Cond::Compare(_) | Cond::Elapsed(..)) => {
                is_negated(&self.cond(cond, site))
            }
            Cond::Not(inner) => !matches!(**inner, Cond::All(_) | Cond::Any(_)),
            Cond::Is(var, values) => self.plan.layout[*var].is_flag() && *values == [0],
            _ => false,
        };
        Head {
            pattern,
            guard: (!cond.is_always(true)).then(|| self.test_of(cond, site)),
            opposite: is_negative.then(|| self.spelt(cond, false, site)),
        }
    }

    /// The condition, or unless `holds` its opposite. Only single tests are ever negated.
    fn spelt(&self, cond: &Cond, holds: bool, site: &Site) -> Test {
        let not = (!holds).then(|| quote!(!));
        let single = match cond {
            Cond::Not(inner) => return self.spelt(inner, !holds, site),
            Cond::All(parts) | Cond::Any(parts) => {
                let is_any = matches!(cond, Cond::Any(_));
                let are_alike = |a: &Cond, b: &Cond| {
                    is_any
                        && self
                            .depth_tested(a)
                            .is_some_and(|it| self.depth_tested(b) == Some(it))
                };
                let parts = parts.chunk_by(are_alike).flat_map(|alike| {
                    match self.at_any_depth(alike, &site.core) {
                        Some(test) => vec![Test::of(quote!(#not #test))],
                        None => alike
                            .iter()
                            .map(|part| self.spelt(part, holds, site))
                            .collect(),
                    }
                });
                if matches!(cond, Cond::All(_)) != holds {
                    let parts: Vec<_> = parts.map(|part| part.alone).collect();
                    let alone = any_of(&parts);
                    return Test {
                        operand: if parts.len() == 1 {
                            alone.clone()
                        } else {
                            quote!((#alone))
                        },
                        alone,
                    };
                }
                let parts = parts.map(|part| part.operand);
                quote!(#(#parts)&&*)
            }
            Cond::Always(value) => {
                let value = *value == holds;
                quote!(#value)
            }
            Cond::Is(var, values) => self.test(*var, values, holds, &site.core),
            Cond::Compare(comparison) => self.comparison(comparison, holds, &site.core),
            Cond::Elapsed(stopwatch, relation, time) => {
                let (counted, operator, time) = (
                    self.read_number(*stopwatch, &site.core),
                    operator(*relation, holds),
                    self.amount(*time),
                );
                quote!(#counted #operator #time)
            }
            Cond::Released => {
                let run = &self.scope.run;
                quote!(#not #run.release.is_offering())
            }
            Cond::Call(call) => {
                let name = &call.name.text;
                let (before, mut call) = self.call_parts(call, site);
                if !before.is_empty() {
                    call = self.guard_block(&before, &call);
                }
                let call = self.traced_guard(name, call, site);
                quote!(#not #call)
            }
            Cond::Block(block) => {
                let block = self.traced_guard(&block.text, self.inline_guard(block, site), site);
                quote!(#not #block)
            }
        };
        Test::of(single)
    }
}

/// Whether a single test is spelt with `!` or `!=`.
fn is_negated(test: &TokenStream) -> bool {
    test.clone()
        .into_iter()
        .any(|tree| is_mark(Some(&tree), '!'))
}

fn any_of(parts: &[TokenStream]) -> TokenStream {
    if parts.len() <= LONGEST_CHAIN {
        return quote!(#(#parts)||*);
    }
    let (first, second) = parts.split_at(parts.len() / 2);
    let (first, second) = (any_of(first), any_of(second));
    quote!((#first) || (#second))
}
