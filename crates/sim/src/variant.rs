//! Enums whose variants each hold one feature's type, and which are read by that type.

/// A type that one variant of `E` holds.
pub(crate) trait Variant<E>: Into<E> {
    fn of(any: &E) -> Option<&Self>;
    fn of_mut(any: &mut E) -> Option<&mut Self>;
}

macro_rules! variants {
    ($(#[$attribute:meta])* enum $name:ident { $($variant:ident($type:ty),)* }) => {
        $(#[$attribute])*
        pub(crate) enum $name {
            $($variant($type),)*
        }

        impl $name {
            /// The variant's position in its enum.
            #[allow(dead_code, reason = "not every such enum is ordered")]
            pub fn rank(&self) -> usize {
                [$(matches!(self, Self::$variant(_))),*].into_iter().take_while(|is_it| !is_it).count()
            }
        }

        $(
        impl From<$type> for $name {
            fn from(it: $type) -> Self {
                Self::$variant(it)
            }
        }

        impl $crate::variant::Variant<$name> for $type {
            fn of(any: &$name) -> Option<&Self> {
                if let $name::$variant(it) = any { Some(it) } else { None }
            }

            fn of_mut(any: &mut $name) -> Option<&mut Self> {
                if let $name::$variant(it) = any { Some(it) } else { None }
            }
        }
        )*
    };
}

pub(crate) use variants;
