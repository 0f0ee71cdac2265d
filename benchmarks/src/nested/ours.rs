statechart_runtime::statechart! {
    pub machine Robot {
        events { Toggle, Shift, Switch, Power }
        state On {
            enter do enter_on; exit do exit_on;
            on Power => Off;
            state Work {
                enter do enter_work; exit do exit_work;
                on Switch => Play;
                state Run {
                    enter do enter_run; exit do exit_run;
                    on Shift => Rest;
                    state Fast { enter do enter_fast; exit do exit_fast; on Toggle => Slow; }
                    state Slow { enter do enter_slow; exit do exit_slow; on Toggle => Fast; }
                }
                state Rest {
                    enter do enter_rest; exit do exit_rest;
                    on Shift => Run;
                    state Sit { enter do enter_sit; exit do exit_sit; on Toggle => Lie; }
                    state Lie { enter do enter_lie; exit do exit_lie; on Toggle => Sit; }
                }
            }
            state Play {
                enter do enter_play; exit do exit_play;
                on Switch => Work;
                state Game {
                    enter do enter_game; exit do exit_game;
                    state Attack { enter do enter_attack; exit do exit_attack; on Toggle => Defend; }
                    state Defend { enter do enter_defend; exit do exit_defend; on Toggle => Attack; }
                }
            }
        }
        state Off { enter do enter_off; exit do exit_off; on Power => On; }
    }
}

crate::noting!(RobotActions:
    enter_on = 1, exit_on = 2, enter_work = 3, exit_work = 4, enter_run = 5, exit_run = 6,
    enter_fast = 7, exit_fast = 8, enter_slow = 9, exit_slow = 10, enter_rest = 11, exit_rest = 12,
    enter_sit = 13, exit_sit = 14, enter_lie = 15, exit_lie = 16, enter_play = 17, exit_play = 18,
    enter_game = 19, exit_game = 20, enter_attack = 21, exit_attack = 22, enter_defend = 23, exit_defend = 24,
    enter_off = 25, exit_off = 26,
);
