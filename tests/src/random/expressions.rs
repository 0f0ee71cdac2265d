//! Writes the constants, expressions and bounds of a random chart. Each function gives one only sometimes.
//!
//! A call named `span_2_4` is always clamped to between 200 and 400 ms.

use super::Writer;
use super::behaviour::Moment;

impl Writer {
    fn wants_expression(&mut self, chance: u8) -> bool {
        self.features.expressions && self.percent(chance)
    }

    pub(super) fn time_expression(&mut self) -> Option<String> {
        let (least, more) = self
            .wants_expression(40)
            .then(|| (self.rng.u8(1..5), self.rng.u8(1..3)))?;
        let most = least + more;
        Some(match self.rng.u8(..6) {
            ..3 if self.features.computed_times => {
                format!("span_{least}_{most}().clamp({least}00ms, {most} * BEAT)")
            }
            3 if self.features.computed_times => format!(
                "t0().{}({most}00ms)",
                self.rng.choice(["min", "max"]).unwrap()
            ),
            4 => format!("(BEAT + {least}00ms)"),
            _ => format!("{least} * BEAT"),
        })
    }

    pub(super) fn guard_expression(&mut self, at: usize, moment: Moment) -> Option<String> {
        let relation = self
            .wants_expression(30)
            .then(|| self.rng.choice(["==", "!=", "<", ">="]))??;
        Some(match (moment, self.rng.u8(..5)) {
            (Moment::WithNumber, 0) => format!("(n {relation} TWO)"),
            (Moment::WithNumber, 1 | 2) => {
                format!("(n - 1 {relation} {})", self.number_in_scope(at)?)
            }
            (Moment::WithNumber, _) => "suits(half(n))".to_owned(),
            (_, 0 | 1) => format!("({} {relation} TWO - ONE)", self.number_in_scope(at)?),
            (_, 2) => "suits(half(TWO))".to_owned(),
            _ => self
                .features
                .inline_rust
                .then(|| "finds().is_some()".to_owned())?,
        })
    }

    /// The whole guard. It binds `token`.
    pub(super) fn binding_guard(&mut self, at: usize, moment: Moment) -> Option<String> {
        let binder = self
            .wants_expression(12)
            .then_some("let Some(token) = finds()")?;
        Some(match self.rng.u8(..4) {
            0 => format!("{} && {binder}", self.guard(at, moment, 1)),
            1 => format!("{binder} && {}", self.guard(at, moment, 1)),
            _ => binder.to_owned(),
        })
    }

    pub(super) fn nested_action(&mut self) -> Option<String> {
        self.wants_expression(6)
            .then(|| format!("weigh(gives_{}())", self.fresh_action()))
    }

    /// For a var whose values all fit in a byte.
    pub(super) fn formula(
        &mut self,
        name: &str,
        (least, greatest): (i64, i64),
        moment: Moment,
    ) -> Option<String> {
        let value = match (self.wants_expression(35).then(|| self.rng.u8(..5))?, moment) {
            (0 | 1, Moment::WithNumber) => format!("({name} - n).max({least})"),
            (2, Moment::WithNumber) => format!("({name} + n / 2).min({greatest})"),
            (0, _) => format!("({name} + TWO).min({greatest})"),
            (1, _) => format!("({name} * 2 - 1).clamp({least}, {greatest})"),
            _ => format!("({name} - gives_{}()).max({least})", self.fresh_action()),
        };
        Some(format!("{name} = {value}"))
    }
}
