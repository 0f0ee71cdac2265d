#[statechart(trace)]
pub machine Kiosk {
    events { Coin(u8), Buy, Help, Back, Close }
    internal events { Thanks }
    error Jam;
    hook update();
    action charge(credit: u8) -> Result<u8, Jam>;
    var credit: 0..=9;

    stack Screens {
        state Shop {
            state Idle {
                on Coin(0) do complain;
                on Coin(value) if is_real(value) => Ready do credit = value.min(9);
                defer Buy;
            }
            state Ready {
                var is_lit: bool;
                during update do is_lit = glow();
                after patience() if { credit < 2 } => Idle;
                on Buy => Charging;
            }
            choice Charging match charge(credit) {
                Ok(0) if is_generous => Ready;
                Ok(_) => Serving;
                Err(_) => Idle;
            }
            #[name = "Serving \"hot\""]
            state Serving {
                enter do serve()?, raise Thanks;
                on Thanks => Idle do credit = 0;
                on error(Jam::Hard) => Closed;
                on error(_) => Idle;
            }
            on Help => push Helping;
        }
        state Helping { on Back => pop; }
        on Close => Closed;
    }
    final Closed;
}
