use crate::Executor;
use statechart_runtime::driver::{Clock, TokioClock};
use std::time::Duration;

#[derive(Default)]
pub struct Tokio;

impl Executor for Tokio {
    fn run<F: Future<Output = ()> + 'static>(test: fn() -> F) {
        let mut builder = tokio::runtime::Builder::new_current_thread();
        let runtime = builder.enable_time().start_paused(true).build().unwrap();
        runtime.block_on(test());
    }

    fn clock() -> impl Clock {
        TokioClock::default()
    }

    async fn skip(time: Duration) {
        tokio::time::advance(time).await;
    }

    async fn stay_busy() {
        loop {
            tokio::task::coop::consume_budget().await;
        }
    }
}
