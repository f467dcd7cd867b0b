//! Generates the constructor and a builder method for each parameter.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{DeriveInput, Type};

use crate::attributes::{Declaration, Field, wrapped};
use crate::docs::describe;

pub fn expand(input: &DeriveInput, declaration: &Declaration) -> TokenStream {
    let (name, visibility) = (&input.ident, &input.vis);
    let (generics, type_generics, bounds) = input.generics.split_for_impl();
    let required: Vec<&Field> =
        declaration.fields.iter().filter(|field| field.fallback().is_none()).collect();
    let arguments = required.iter().map(|field| {
        let (ident, ty) = (&field.ident, argument(&field.ty, quote!()).0);
        quote!(#ident: #ty)
    });
    let initial = declaration.fields.iter().map(|field| {
        let ident = &field.ident;
        let value = field.fallback().unwrap_or_else(|| argument(&field.ty, quote!(#ident)).1);
        quote!(#ident: #value)
    });
    let (constructor, reach) = match &declaration.constructor {
        Some(private) => (quote!(#private), quote!()),
        None => (quote!(new), quote!(#visibility)),
    };
    let mut constructor_doc =
        "Makes one with every optional parameter at its default.\n".to_owned();
    for field in &required {
        constructor_doc +=
            &format!("\n- `{}`: {}", field.ident, describe(field).replace("\n\n", " "));
    }
    let builders = declaration.settable().map(|field| {
        let (ident, doc) = (&field.ident, describe(field));
        let (ty, value) = argument(&field.ty, quote!(#ident));
        quote! {
            #[doc = #doc]
            #[must_use]
            #visibility fn #ident(mut self, #ident: #ty) -> Self {
                self.#ident = #value;
                self
            }
        }
    });
    let default = (required.is_empty() && declaration.constructor.is_none()).then(|| {
        quote! {
            #[automatically_derived]
            impl #generics ::core::default::Default for #name #type_generics #bounds {
                fn default() -> Self {
                    Self::new()
                }
            }
        }
    });
    quote! {
        #[allow(dead_code, clippy::too_many_arguments, clippy::wrong_self_convention)]
        impl #generics #name #type_generics #bounds {
            #[doc = #constructor_doc]
            #[must_use]
            #reach fn #constructor(#(#arguments),*) -> Self {
                Self { #(#initial),* }
            }
            #(#builders)*
        }
        #default
    }
}

/// The type that a builder accepts for a field of type `ty`, and how `value` becomes the field.
pub fn argument(ty: &Type, value: TokenStream) -> (TokenStream, TokenStream) {
    if let Some(inner) = wrapped(ty, "Option") {
        let (ty, value) = argument(inner, value);
        (ty, quote!(::core::option::Option::Some(#value)))
    } else if let Some(item) = wrapped(ty, "Vec") {
        let (ty, each) = argument(item, quote!(item));
        (
            quote!(impl ::core::iter::IntoIterator<Item = #ty>),
            quote!(#value.into_iter().map(|item| #each).collect()),
        )
    } else if is_primitive(ty) {
        // `impl Into<f32>` would stop a literal from being inferred.
        (quote!(#ty), value)
    } else {
        (quote!(impl ::core::convert::Into<#ty>), quote!(#value.into()))
    }
}

fn is_primitive(ty: &Type) -> bool {
    let names = ["bool", "f32", "f64", "u8", "u16", "u32", "u64", "usize", "i32", "i64"];
    matches!(ty, Type::Path(path) if names.iter().any(|name| path.path.is_ident(name)))
}
