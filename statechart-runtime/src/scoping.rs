//! Keeps generated code and the user's own from disturbing each other.

/// Runs an inline block, so that `return` and `?` leave only the block.
#[inline]
pub fn eval<T>(block: impl FnOnce() -> T) -> T {
    block()
}

/// A pattern cannot bind the name of a constant, but it can that of a function which hides one.
#[doc(hidden)]
#[macro_export]
macro_rules! __statechart_locals {
    ($($name:ident),* $(,)?) => { $(fn $name() {})* };
}

/// Evaluates `$value` with a pattern's bindings as they are written, yet moves nothing: a binding
/// is moved only once the guard has passed, and this leaves from inside the guard.
#[doc(hidden)]
#[macro_export]
macro_rules! __statechart_peek {
    ($subject:expr, $pattern:pat => $value:expr, $otherwise:expr) => {
        'peek: {
            #[allow(unreachable_code, clippy::diverging_sub_expression)]
            match $subject {
                $pattern if break 'peek ($value) => {}
                _ => {}
            }
            $otherwise
        }
    };
}

/// Calls the context's `observe` if it has one: an inherent method wins over a trait's, but only
/// where its bounds hold.
#[doc(hidden)]
#[macro_export]
macro_rules! __statechart_observe_if_able {
    ($cx:ident, $step:ident: $ty:ty, $any:ident as $actions:path, $core:ty, [$($parameters:tt)*] [$($bounds:tt)*]) => {
        struct __Probe<'a, C: ?::core::marker::Sized, M>(&'a mut C, ::core::marker::PhantomData<M>);

        impl $($parameters)* __Probe<'_, $any, $core> $($bounds)* {
            fn observe(self, $step: $ty) {
                <$any as $actions>::observe(self.0, $step);
            }
        }

        trait __Unobserved: ::core::marker::Sized {
            fn observe(self, _: $ty) {}
        }

        impl<C: ?::core::marker::Sized, M> __Unobserved for __Probe<'_, C, M> {}

        __Probe($cx, ::core::marker::PhantomData::<$core>).observe($step);
    };
}

/// Lets generated code state a value's exact type, with no coercion on the way.
#[inline]
pub fn type_of<T>(_: &T) -> core::marker::PhantomData<T> {
    core::marker::PhantomData
}
