import "attack.sc";

/// Fights the same way on foot and in a vehicle.
pub machine Soldier {
    events { EnemySeen, EnemyLost, Board, Dismount }
    const RIFLE_ROUNDS: u8 = 3;
    const CANNON_ROUNDS: u8 = 1;

    state OnFoot {
        enter do take_rifle;
        include Attack(RIFLE_ROUNDS);
        on Board => InVehicle;
    }
    state InVehicle {
        enter do take_cannon;
        include Attack(CANNON_ROUNDS);
        on Dismount => OnFoot;
    }
}
