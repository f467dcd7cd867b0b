//! Control over where, and as what, a kernel is compiled.

/// Defines a function, generic over `const D`, whose body is compiled in this crate for 2 and 3.
///
/// Generic code is compiled in the crate that calls it, at that crate's optimisation level. Behind
/// this, a game in a debug build still gets the optimised kernels.
macro_rules! precompiled {
    ($(#[$meta:meta])* $reach:vis fn $name:ident<const $D:ident: usize>(
        $($argument:ident: $Type:ty),* $(,)?
    ) $(-> $Output:ty)? $body:block) => {
        $(#[$meta])*
        $reach fn $name<const $D: usize>($($argument: $Type),*) $(-> $Output)? {
            fn generic<const $D: usize>($($argument: $Type),*) $(-> $Output)? $body
            let compiled: &dyn ::std::any::Any = if $D == 2 {
                const $D: usize = 2;
                #[inline(never)]
                fn flat($($argument: $Type),*) $(-> $Output)? {
                    generic::<2>($($argument),*)
                }
                &(flat as fn($($Type),*) $(-> $Output)?)
            } else {
                const $D: usize = 3;
                #[inline(never)]
                fn solid($($argument: $Type),*) $(-> $Output)? {
                    generic::<3>($($argument),*)
                }
                &(solid as fn($($Type),*) $(-> $Output)?)
            };
            match compiled.downcast_ref::<fn($($Type),*) $(-> $Output)?>() {
                Some(function) => function($($argument),*),
                None => unreachable!("a world has 2 or 3 dimensions, which its constructor asserts"),
            }
        }
    };
}

/// Evaluates an expression with the vector instructions of `level`: AVX2, or the baseline.
///
/// Each further choice would compile every kernel again, and with eight lanes none is much faster.
macro_rules! dispatch {
    ($level:expr, $simd:pat => $work:expr) => {{
        #[cfg(target_arch = "x86_64")]
        match $level.as_avx2() {
            Some(token) => $crate::exec::dispatch!(@token, $simd => $work),
            None => $crate::exec::baseline!($simd => $work),
        }
        #[cfg(not(target_arch = "x86_64"))]
        { ::fearless_simd::dispatch!($level, $simd => $work) }
    }};
    (@$token:ident, $simd:pat => $work:expr) => {{
        let $simd = $token;
        ::fearless_simd::Simd::vectorize($token, #[inline(always)] || $work)
    }};
}

/// Evaluates an expression with the vector instructions that every processor of this kind has.
macro_rules! baseline {
    ($simd:pat => $work:expr) => {{
        let level = ::fearless_simd::Level::baseline();
        #[cfg(target_arch = "x86_64")]
        match level.as_sse2() {
            Some(token) => $crate::exec::dispatch!(@token, $simd => $work),
            None => unreachable!("every x86-64 processor has SSE2"),
        }
        #[cfg(not(target_arch = "x86_64"))]
        { ::fearless_simd::dispatch!(level, $simd => $work) }
    }};
}

/// Compiles an expression as a function of its own, still with the instructions of `simd`. A hot loop
/// that is inlined into a large function loses its registers to the rest.
macro_rules! apart {
    ($simd:expr, $work:expr) => {
        $crate::exec::call_apart(
            $simd,
            #[inline(always)]
            || $work,
        )
    };
}

#[inline(never)]
pub(crate) fn call_apart<S: fearless_simd::Simd, T>(simd: S, work: impl FnOnce() -> T) -> T {
    simd.vectorize(work)
}

pub(crate) use {apart, baseline, dispatch, precompiled};
