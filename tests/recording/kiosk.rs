//! A machine that leaves every kind of line and fact in a trace.

use statechart_runtime::Step;
use std::time::Duration;

statechart_runtime::statechart! {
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
}

#[derive(Debug)]
pub enum Jam {
    Soft,
    Hard,
}

#[derive(Default)]
pub struct Shop {
    pub is_jammed: bool,
    pub panics: bool,
    pub observed: Vec<String>,
}

impl KioskActions for Shop {
    fn complain(&mut self) {
        if self.panics {
            std::panic::resume_unwind(Box::new(Jam::Hard));
        }
    }
    fn is_real(&self, value: u8) -> bool {
        value != 7
    }
    fn glow(&mut self) -> bool {
        true
    }
    fn patience(&self) -> Duration {
        Duration::from_secs(30)
    }
    fn charge(&mut self, _: u8) -> Result<u8, Jam> {
        Ok(0)
    }
    fn is_generous(&self) -> bool {
        false
    }
    fn serve(&mut self) -> Result<(), Jam> {
        if self.is_jammed {
            Err(Jam::Soft)
        } else {
            Ok(())
        }
    }
    fn observe(&mut self, step: Step<KioskStateId, KioskEventId>) {
        self.observed.push(step.to_string());
    }
}

/// Runs two kiosks side by side, and gives all that `observe` heard.
pub fn a_day() -> Vec<String> {
    use KioskEvent::{Back, Buy, Close, Coin, Help};
    let shop = &mut Shop::default();
    let (mut hall, mut yard) = (Kiosk::start(shop).unwrap(), Kiosk::start(shop).unwrap());
    statechart_runtime::trace::name(&mut hall, "Hall <b>1</b>");
    for event in [Coin(7), Back, Coin(5)] {
        hall.send(event, shop).unwrap();
    }
    yard.send(Buy, shop).unwrap();
    hall.update(shop).unwrap();
    hall.advance(Duration::from_secs(1), shop).unwrap();
    hall.send(Help, shop).unwrap();
    hall.send(Buy, shop).unwrap();
    hall.send(Back, shop).unwrap();
    hall.advance(Duration::from_secs(40), shop).unwrap();
    yard.send(Coin(3), shop).unwrap();
    hall.poll(shop).unwrap();
    shop.is_jammed = true;
    hall.send(Buy, shop).unwrap();
    shop.panics = true;
    let panics = std::panic::AssertUnwindSafe(|| yard.send(Coin(0), shop));
    assert!(std::panic::catch_unwind(panics).is_err());
    yard.send(Close, shop).unwrap();
    std::mem::take(&mut shop.observed)
}
