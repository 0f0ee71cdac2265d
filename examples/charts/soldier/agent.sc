/// Carries out a planner's orders. However many goals there are, three states do.
pub machine Agent {
    #[derive(Clone, Copy, Debug, PartialEq)]
    events { Walk(Place), Play(Clip), Use(Object) }
    hook update();

    initial Animate(Clip::Idle);

    state GoTo(place: Place) {
        during update do step_towards(place);
        if is_at(place) => Animate(Clip::Idle) do finish_order;
    }
    state Animate(clip: Clip) { after length_of(clip) => Animate(Clip::Idle) do finish_order; }
    state UseObject(object: Object) {
        after 1s => Animate(Clip::Idle) do operate(object), finish_order;
    }

    on Walk(place) => GoTo(place);
    on Play(clip) => Animate(clip);
    on Use(object) => UseObject(object);
}
