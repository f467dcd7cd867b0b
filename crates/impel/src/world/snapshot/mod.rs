//! A whole world as bytes.
