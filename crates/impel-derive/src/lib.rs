//! Derive macros for impel's parameter declarations. Use them through the `impel` crate, whose
//! `params` module documents them.

mod attributes;
mod builders;
mod choice;
mod docs;
mod force_setters;
mod params;

use proc_macro::TokenStream;
use syn::{DeriveInput, Error, parse_macro_input};

/// Declares each field of a struct as a parameter. The module `impel::params` lists the attributes,
/// and has an example.
#[proc_macro_derive(Params, attributes(param))]
pub fn derive_params(input: TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    params::expand(&input).unwrap_or_else(Error::into_compile_error).into()
}

/// Lets an enum of unit variants be a parameter, spelt in snake case. The trait
/// `impel::params::ParamType` has an example.
#[proc_macro_derive(Choice)]
pub fn derive_choice(input: TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    choice::expand(&input).unwrap_or_else(Error::into_compile_error).into()
}
