//! Steering, judged by where the agents end up.

/// Makes a test of `fn NAME<const D: usize>(Trial<D>)`, run in every [`trial::Setting`] in 2D and 3D.
macro_rules! everywhere {
    ($(fn $name:ident($trial:ident) $body:block)*) => {$(
        #[test]
        fn $name() {
            #[allow(unused_mut)]
            fn check<const D: usize>(mut $trial: super::trial::Trial<D>) $body
            for setting in super::trial::SETTINGS {
                println!("2D, {setting:?}");
                check::<2>(super::trial::Trial::new(setting));
                println!("3D, {setting:?}");
                check::<3>(super::trial::Trial::new(setting));
            }
        }
    )*};
}

mod combining;
mod continuity;
mod counterflow;
mod crowds;
mod goals;
mod mistakes;
mod pedestrians;
mod profiles;
mod roaming;
mod trial;
mod walls;
