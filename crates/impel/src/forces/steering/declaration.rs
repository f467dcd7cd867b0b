//! The parameters that behaviours share, declared once.

/// Declares a behaviour that wishes for a velocity: its own parameters, and then `response`.
macro_rules! behaviour {
    ($(#[$($meta:tt)*])* $Name:ident $(<const $D:ident: usize>)? { $($own:tt)* }) => {
        #[derive(Clone, Debug, PartialEq, crate::Params)]
        $(#[$($meta)*])*
        pub struct $Name $(<const $D: usize>)? {
            $($own)*
            /// How long it takes to reach the velocity that it wants. It is never less than a step.
            ///
            /// Default: 1/60.
            #[param(default = crate::forces::steering::RESPONSE, unit = "s", range = NON_NEGATIVE)]
            response: f32,
        }
    };
}

/// Declares a behaviour that also fades with the distance to its target.
macro_rules! fading_behaviour {
    ($(#[$($meta:tt)*])* $Name:ident<const $D:ident: usize> { $($own:tt)* }) => {
        behaviour! {
            $(#[$($meta)*])*
            $Name<const $D: usize> {
                $($own)*
                /// The distance at which it has faded to nothing; by default it acts at any distance.
                #[param(unit = "length", range = POSITIVE_LENGTH)]
                radius: Option<f32>,
                /// Its strength against distance, in place of `1 - d² / radius²`.
                curve: Option<crate::Curve>,
            }
        }

        impl<const $D: usize> $Name<$D> {
            fn falloff(&self) -> crate::forces::steering::falloff::Falloff<'_> {
                crate::forces::steering::falloff::Falloff::new(self.radius, &self.curve)
            }
        }
    };
}
