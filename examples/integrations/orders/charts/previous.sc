// The chart of an earlier release. The tests load its rows, as `statechart diff` says they can.
#[derive(serde::Serialize, serde::Deserialize)]
pub machine Order(count: u32) {
    clock wall;
    events { Cancel }

    state Placed { on Cancel => Cancelled; after 7d => Cancelled; }
    final Cancelled;
}
