//! Generates `ParamType` for an enum of unit variants.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput, Error, Result};

use crate::attributes::snake_case;

pub fn expand(input: &DeriveInput) -> Result<TokenStream> {
    let (name, visibility) = (&input.ident, &input.vis);
    let variants: Vec<_> = match &input.data {
        Data::Enum(data) if data.variants.iter().all(|variant| variant.fields.is_empty()) => {
            data.variants.iter().map(|variant| &variant.ident).collect()
        }
        _ => return Err(Error::new_spanned(name, "only an enum of unit variants is a Choice")),
    };
    let names: Vec<String> = variants.iter().map(|variant| snake_case(variant)).collect();
    Ok(quote! {
        #[allow(dead_code)]
        impl #name {
            /// How scene files spell it.
            #visibility fn name(&self) -> &'static str {
                match self { #(Self::#variants => #names),* }
            }
        }

        #[automatically_derived]
        impl ::impel::params::ParamType for #name {
            fn kind() -> ::impel::params::Kind {
                ::impel::params::Kind::Choice(&[#(#names),*])
            }

            fn read(value: &::impel::params::Value) -> ::impel::Result<Self> {
                match value.as_text() {
                    #(::core::option::Option::Some(#names) => ::impel::Result::Ok(Self::#variants),)*
                    _ => ::impel::Result::Err(
                        ::impel::internal::derived::not_a_choice(value, &[#(#names),*])
                    ),
                }
            }

            fn write(&self) -> ::core::option::Option<::impel::params::Value> {
                ::core::option::Option::Some(self.name().into())
            }
        }
    })
}
