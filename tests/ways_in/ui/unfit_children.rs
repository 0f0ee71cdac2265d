statechart_runtime::statechart! {
    machine Ticking {
        clock 60hz;
        state On { after 1s => Off; }
        final Off;
    }

    machine Fetching {
        state On { task fetch => Fetched; on Fetched => Off; }
        final Off;
    }

    async machine Waiting {
        state On { on Go => Off do wait().await; }
        final Off;
    }

    machine OfTicking {
        state On { child inner: Ticking; on Go => Off; }
        final Off;
    }

    machine OfFetching {
        state On { child inner: Fetching; on Go => Off; }
        final Off;
    }

    machine OfWaiting {
        state On { child inner: Waiting; on Go => Off; }
        final Off;
    }
}

fn main() {}
