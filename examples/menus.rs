//! Menus on a stack. Settings goes back to whichever menu opened it, without being told which.

use statechart_runtime::statechart;

statechart! {
    machine Menus {
        events { Play, Pause, OpenSettings, OpenCredits, Back, GiveUp }

        stack Screens {
            state MainMenu {
                on Play => Playing;
                on OpenSettings => push Settings;
                on OpenCredits => push Credits;
            }
            state Playing { on Pause => push PauseMenu; }
            state PauseMenu {
                on Back => pop;
                on OpenSettings => push Settings;
                on GiveUp => reset MainMenu;
            }
            state Settings { on Back => pop; }
            state Credits { on Back => pop; }
        }

        assert recoverable in(MainMenu);
    }
}

/// The layers on the stack, with the top one in brackets.
fn layers(menus: &Menus) -> String {
    let all = MenusStateId::ALL.iter().copied();
    let beneath = all
        .filter(|&id| menus.is_suspended(id))
        .map(|id| id.to_string());
    let top = menus.active().map(|id| format!("[{id}]"));
    beneath.chain(top).collect::<Vec<_>>().join(" ")
}

fn main() {
    use MenusEvent::*;

    let mut menus = Menus::start(&mut ());
    for event in [
        OpenCredits,
        Back,
        OpenSettings,
        Back,
        Play,
        Pause,
        OpenSettings,
        Back,
        GiveUp,
    ] {
        menus.send(event, &mut ());
        println!("{:12}  {}", format!("{event:?}"), layers(&menus));
    }
}

#[cfg(test)]
mod tests {
    use super::{MenusEvent::*, *};

    fn after(events: &[MenusEvent]) -> String {
        let mut menus = Menus::start(&mut ());
        for &event in events {
            menus.send(event, &mut ());
        }
        layers(&menus)
    }

    #[test]
    fn settings_returns_to_whichever_menu_opened_it() {
        assert_eq!(after(&[OpenSettings]), "MainMenu [Settings]");
        assert_eq!(after(&[OpenSettings, Back]), "[MainMenu]");
        assert_eq!(
            after(&[Play, Pause, OpenSettings]),
            "Playing PauseMenu [Settings]"
        );
        assert_eq!(
            after(&[Play, Pause, OpenSettings, Back]),
            "Playing [PauseMenu]"
        );
    }

    #[test]
    fn credits_return_to_the_main_menu() {
        assert_eq!(after(&[OpenCredits]), "MainMenu [Credits]");
        assert_eq!(after(&[OpenCredits, Back]), "[MainMenu]");
    }

    #[test]
    fn the_pause_menu_resumes_the_game_or_empties_the_stack() {
        assert_eq!(after(&[Play, Pause, Back]), "[Playing]");
        assert_eq!(after(&[Play, Pause, GiveUp]), "[MainMenu]");
    }
}
