//! The impls of the common traits, which differ from machine to machine only in their heads.

/// `items` are those that every impl of `Machine` has. `impl` gives `Inspect`.
#[doc(hidden)]
#[macro_export]
macro_rules! __statechart_machine {
    (items $time:ty, $clock:expr) => {
        type Time = $time;

        const CLOCK: ::core::option::Option<::core::primitive::u32> = $clock;

        #[inline]
        fn next_deadline(&self) -> ::core::option::Option<$time> {
            Self::next_deadline(self)
        }

        #[inline]
        fn is_done(&self) -> ::core::primitive::bool {
            Self::is_done(self)
        }

        #[inline]
        fn is_poisoned(&self) -> ::core::primitive::bool {
            Self::is_poisoned(self)
        }
    };
    (
        impl[$($parameters:tt)*] $name:literal for $machine:ty where [$($bounds:tt)*];
        $state_id:ty, $event_id:ty; $hearers:tt
    ) => {
        impl $($parameters)* $crate::machine::Inspect for $machine $($bounds)* {
            #[inline]
            fn inspect(&self) -> $crate::machine::View<'_> {
                $crate::__private::view(self)
            }
        }

        impl $($parameters)* $crate::__private::Probe for $machine $($bounds)* {
            #[inline]
            fn name(&self) -> &'static ::core::primitive::str {
                $name
            }

            #[inline]
            fn active(&self, __state: ::core::primitive::usize) -> ::core::option::Option<&'static ::core::primitive::str> {
                let __state = <$state_id>::ALL[__state];
                Self::is_in(self, __state).then_some(__state.name())
            }

            #[inline]
            fn event(&self, __event: ::core::primitive::usize) -> &'static ::core::primitive::str {
                <$event_id>::ALL[__event].name()
            }

            #[inline]
            fn state_count(&self) -> ::core::primitive::usize {
                <$state_id>::ALL.len()
            }

            #[inline]
            fn hearers(&self) -> &'static [&'static [(::core::primitive::usize, ::core::primitive::u64)]] {
                &$hearers
            }

            #[inline]
            fn time_left(&self) -> ::core::option::Option<::core::time::Duration> {
                let (__zero, __clock) = (::core::time::Duration::ZERO, <Self as $crate::machine::Machine>::CLOCK);
                Self::next_deadline(self).map(|__left| $crate::machine::Time::__after(__left, __zero, __clock))
            }

            #[inline]
            fn has_ended(&self) -> ::core::primitive::bool {
                Self::is_done(self)
            }
        }
    };
}

/// `Run`, `RunAsync` and `Drive`. `$reply` turns what the machine's methods give into a `Reply`, and
/// `$with_tasks` is the machine's own way into the driver, if it has tasks.
///
/// The kind is `plain`, `async`, or `[Context]` for a plain machine whose chart names its context.
/// That type may hide a lifetime, which the head of an impl does not allow but a function pointer
/// does. So `$cx` is then a parameter, bounded as whatever such a pointer can be called with.
#[doc(hidden)]
#[macro_export]
macro_rules! __statechart_calls {
    (
        [$named:ty] impl[$($parameters:tt)*] <$event:ty, $cx:ty, $error:ty> for $machine:ty, $core:ty
        where [$($bounds:tt)*]; $time:ty, $($rest:tt)*
    ) => {
        $crate::__statechart_calls! {
            @impls [$named] [$($parameters)*] <$event, $cx, $error> for $machine, $core where [
                fn(&mut $machine, $crate::__private::Call<$event, $time>, &mut $named) -> $crate::__private::Reply<$event, $error>:
                    ::core::ops::Fn(&mut $machine, $crate::__private::Call<$event, $time>, &mut $cx) -> $crate::__private::Reply<$event, $error>,
                $($bounds)*
            ];
            $time, $($rest)*
        }
    };
    ($kind:ident impl $($rest:tt)*) => {
        $crate::__statechart_calls! { @impls $kind $($rest)* }
    };
    (
        @impls $kind:tt [$($parameters:tt)*] <$event:ty, $cx:ty, $error:ty> for $machine:ty, $core:ty
        where [$($bounds:tt)*]; $time:ty, $reply:path $(, $with_tasks:ident)?
    ) => {
        $crate::__statechart_calls! { @unless_async $kind
            impl $($parameters)* $crate::machine::Run<$event, $cx, $error> for $machine where $($bounds)* {
                #[inline]
                fn __call(&mut self, __call: $crate::__private::Call<$event, $time>, __cx: &mut $cx) -> $crate::__private::Reply<$event, $error> {
                    $crate::__statechart_calls!(@call $kind $machine, $event, $time, $error, $reply, self, __call, __cx)
                }
            }
        }

        impl $($parameters)* $crate::__private::Calls<$event, $cx> for $core where $($bounds)* {
            type Machine = $machine;
            type Error = $error;

            async fn call(__machine: &mut $machine, __call: $crate::__private::Call<$event, $time>, __cx: &mut $cx) -> $crate::__private::Reply<$event, $error> {
                $crate::__statechart_calls!(@call $kind $machine, $event, $time, $error, $reply, __machine, __call, __cx)
            }
        }

        impl $($parameters)* $crate::machine::RunAsync<$event, $cx, $error> for $machine where $($bounds)* {
            #[inline]
            fn __call(&mut self, __call: $crate::__private::Call<$event, $time>, __cx: &mut $cx) -> impl ::core::future::Future<Output = $crate::__private::Reply<$event, $error>> {
                <$core as $crate::__private::Calls<$event, $cx>>::call(self, __call, __cx)
            }
        }

        impl $($parameters)* $crate::driver::Drive<$event, $cx, $error> for $machine where $($bounds)* {
            fn drive(
                &mut self,
                __driver: &mut $crate::driver::Driver<impl $crate::driver::Clock>,
                __events: impl $crate::driver::Source<Event = $event>,
                __cx: &mut $cx,
            ) -> impl ::core::future::Future<Output = $crate::__private::Ended<::core::convert::Infallible, $event, $error>> {
                <Self as $crate::driver::Drive<$event, $cx, $error>>::drive_with(self, __driver, __events, __cx, $crate::__private::GoOn)
            }

            fn drive_with<__Between: $crate::driver::Between<Self, $cx>>(
                &mut self,
                __driver: &mut $crate::driver::Driver<impl $crate::driver::Clock>,
                __events: impl $crate::driver::Source<Event = $event>,
                __cx: &mut $cx,
                __between: __Between,
            ) -> impl ::core::future::Future<Output = $crate::__private::Ended<__Between::Break, $event, $error>> {
                $crate::__statechart_calls!(@drive $($with_tasks)?, $core, self, __driver, __events, __cx, __between)
            }
        }
    };
    (@drive , $core:ty, $($arguments:tt)*) => { $crate::__private::drive::<$core, _, _, _>($($arguments)*, ()) };
    (@drive $with_tasks:ident, $core:ty, $($arguments:tt)*) => { $with_tasks($($arguments)*) };
    (@unless_async async $item:item) => {};
    (@unless_async $kind:tt $item:item) => { $item };
    (@call [$named:ty] $machine:ty, $event:ty, $time:ty, $error:ty, $reply:path, $this:tt, $call:tt, $cx:tt) => {{
        let __function: fn(&mut $machine, $crate::__private::Call<$event, $time>, &mut $named) -> $crate::__private::Reply<$event, $error> =
            |__machine, __call, __cx| $crate::__statechart_calls!(@match [] $machine, $reply, __machine, __call, __cx);
        $crate::__private::apply(__function, $this, $call, $cx)
    }};
    (@call plain $machine:ty, $event:ty, $time:ty, $error:ty, $($rest:tt)*) => {
        $crate::__statechart_calls!(@match [] $machine, $($rest)*)
    };
    (@call async $machine:ty, $event:ty, $time:ty, $error:ty, $($rest:tt)*) => {
        $crate::__statechart_calls!(@match [.await] $machine, $($rest)*)
    };
    (@match [$($awaits:tt)*] $machine:ty, $reply:path, $this:tt, $call:tt, $cx:tt) => {
        $reply(match $call {
            $crate::__private::Call::Send(__event) => <$machine>::send($this, __event, $cx) $($awaits)*,
            $crate::__private::Call::Advance(__dt) => <$machine>::advance($this, __dt, $cx) $($awaits)*,
            $crate::__private::Call::Poll => <$machine>::poll($this, $cx) $($awaits)*,
            $crate::__private::Call::Stop => <$machine>::__stop($this, $cx) $($awaits)*,
        })
    };
}
