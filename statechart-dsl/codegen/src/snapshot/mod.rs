//! `Serialize` and `Deserialize`: the parts of a snapshot that need the machine's own types.

#[cfg(not(feature = "serde"))]
mod absent;
#[cfg(feature = "serde")]
pub mod contents;
#[cfg(feature = "serde")]
mod defaults;
#[cfg(feature = "serde")]
mod impls;
#[cfg(feature = "serde")]
mod load;
#[cfg(feature = "serde")]
mod save;
#[cfg(feature = "serde")]
mod schema;
#[cfg(feature = "serde")]
mod skipping;
#[cfg(feature = "serde")]
mod timers;
#[cfg(feature = "serde")]
mod types;

use crate::api::Api;
use crate::api::attributes::Attributes;
use crate::core_value::CoreValue;
use crate::names::{Names, Scope};
use crate::storage::Storage;
use crate::user::expressions::UserCode;
use statechart_chart::Chart;
use statechart_plan::Plan;

/// Writes `Serialize` and `Deserialize`.
#[cfg_attr(not(feature = "serde"), allow(dead_code))]
pub struct Snapshots<'a> {
    pub chart: &'a Chart,
    pub plan: &'a Plan,
    pub names: &'a Names,
    pub scope: &'a Scope,
    pub attributes: &'a Attributes,
    pub api: &'a Api<'a>,
    pub storage: &'a Storage<'a>,
    pub user: &'a UserCode<'a>,
    pub core_value: &'a CoreValue<'a>,
}
