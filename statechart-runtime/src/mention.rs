//! Counts as a use of each part of a machine, so that none that a program leaves unused is dead code.

/// Implemented for a slice, which makes the method live whether or not the machine is.
pub trait Mention<Machine> {
    /// Is never called.
    fn mention();
}

/// An argument for a call that is never made.
pub fn any<T>() -> T {
    unreachable!()
}

#[doc(hidden)]
#[macro_export]
macro_rules! __statechart_mention {
    (api $machine:ty, $($cx:ty)?, $($event:ty)?, $any:ident as $actions:path) => {
        $(
            $crate::__statechart_mention!(call <$machine>::send, _, _, $cx);
            $crate::__statechart_mention!(call <$machine>::advance, _, _, $cx);
            $crate::__statechart_mention!(call <$machine>::poll, _, $cx);
            $crate::__statechart_mention!(call <$machine>::can, _, _, $cx);
        )?
        let _ = (<$machine>::state, <$machine>::is_in, <$machine>::is_suspended, <$machine>::is_done);
        let _ = (<$machine>::is_poisoned, <$machine>::active, <$machine>::next_deadline, <$machine>::time_left);
        let _ = (<$machine>::DOT, $(<$event>::from_name,)? <$any as $actions>::observe);
    };
    (call $function:expr $(, $ty:ty)*) => {
        let _ = &$function($($crate::__private::any::<$ty>()),*);
    };
    (value $ty:ty, $($path:ident)::+ $(, $member:tt)*) => {
        let __value = ::core::convert::identity::<$ty>($($path)::+ { $($member: $crate::__private::any()),* });
        $crate::__statechart_mention!(@read __value, [$($path)::+] $(, $member)*);
    };
    (@read $value:ident, $path:tt $(, $member:tt)*) => {
        $($crate::__statechart_mention!(@field $value, $path, $member);)*
    };
    (@field $value:ident, [$($path:tt)*], $member:tt) => {
        if let $($path)* { $member: ref __field, .. } = $value {}
    };
    (use $path:path) => {
        const _: () = {
            use $path as _;
        };
    };
}
