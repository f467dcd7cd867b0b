//! The ids of what a world holds.

/// Defines an id that counts up from 0 and is never reused, so a stale one finds nothing.
macro_rules! serial_id {
    ($(#[$meta:meta])* $Id:ident, $noun:literal) => {
        $(#[$meta])*
        ///
        /// ```
        #[doc = concat!("let id = impel::", stringify!($Id), "::from_number(3);")]
        #[doc = concat!("assert_eq!((id.number(), id.to_string()), (3, \"", $noun, " 3\".into()));")]
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $Id(pub(crate) u64);

        impl $Id {
            /// The id with this number.
            pub const fn from_number(number: u64) -> Self {
                Self(number)
            }

            /// Its number, as outputs show it.
            pub const fn number(self) -> u64 {
                self.0
            }
        }

        impl ::std::fmt::Display for $Id {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                write!(f, concat!($noun, " {}"), self.0)
            }
        }
    };
}

serial_id!(
    /// A body's id. A world numbers its bodies from 0 and never reuses a number.
    BodyId,
    "body"
);

serial_id!(
    /// A wall's id. A world numbers its walls from 0 and never reuses a number.
    WallId,
    "wall"
);

serial_id!(
    /// An emitter's id. A world numbers its emitters from 0 and never reuses a number.
    EmitterId,
    "emitter"
);

serial_id!(
    /// A force's id. It is never reused.
    ForceId,
    "force"
);

serial_id!(
    /// A bend's id. It is never reused.
    BendId,
    "bend"
);

serial_id!(
    /// A blob's id. It is never reused.
    BlobId,
    "blob"
);

serial_id!(
    /// A spring's id. It is never reused.
    SpringId,
    "spring"
);
