//! Generates `Params` and `ParamType` for a struct.
//!
//! Every path is absolute, because a user's own types may well be called `Kind`, `Value` or `Result`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{DeriveInput, Result};

use crate::attributes::{Declaration, Field};
use crate::{builders, force_setters};

pub fn expand(input: &DeriveInput) -> Result<TokenStream> {
    let declaration = Declaration::parse(input)?;
    let Declaration { kind, doc, check, fields, .. } = &declaration;
    let name = &input.ident;
    let (generics, type_generics, bounds) = input.generics.split_for_impl();
    let visible = || fields.iter().filter(|field| !field.skip);
    let (declare, write, validate) =
        (visible().map(declare), visible().map(write), visible().map(validate));
    let read = fields.iter().map(read);
    let undescribed = fields.iter().map(undescribed);
    let inherit = fields.iter().map(inherit);
    let assign = visible().filter(|field| !field.flatten).map(assign);
    let check = check.iter();
    let builders = builders::expand(input, &declaration);
    let force_setters = force_setters::expand(input, &declaration);
    Ok(quote! {
        #builders
        #force_setters

        #[automatically_derived]
        #[allow(unused_imports, unused_mut, unused_variables)]
        impl #generics ::impel::Params for #name #type_generics #bounds {
            const KIND: &'static str = #kind;
            const DOC: &'static str = ::impel::internal::derived::description(#doc);

            #[inline(never)]
            fn declared() -> ::std::vec::Vec<::impel::params::Param> {
                let mut params = ::std::vec::Vec::new();
                #(#declare)*
                params
            }

            #[inline(never)]
            fn from_value(value: &::impel::params::Value) -> ::impel::Result<Self> {
                let table = ::impel::internal::derived::known_keys(value, &<Self as ::impel::Params>::declared())?;
                let this = Self { #(#read),* };
                ::impel::Params::validate(&this)?;
                ::impel::Result::Ok(this)
            }

            #[inline(never)]
            fn to_value(&self) -> ::impel::params::Value {
                let mut table = ::std::vec::Vec::new();
                #(#write)*
                ::impel::params::Value::Table(table)
            }

            fn validate(&self) -> ::impel::Result<()> {
                #(#validate)*
                #(#check(self)?;)*
                ::impel::Result::Ok(())
            }

            #[inline]
            fn undescribed(&self) -> ::core::option::Option<&'static str> {
                use ::impel::internal::derived::{Compared as _, Uncompared as _};
                ::core::option::Option::None #(.or(#undescribed))*
            }

            #[inline]
            fn inherit(&mut self, old: &mut Self) {
                #(#inherit)*
            }

            #[inline]
            fn assign(
                &mut self,
                key: &str,
                value: ::core::option::Option<&::impel::params::Value>,
            ) -> ::impel::Result<bool> {
                #(#assign)*
                ::impel::Result::Ok(false)
            }
        }

        #[automatically_derived]
        impl #generics ::impel::params::ParamType for #name #type_generics #bounds {
            fn kind() -> ::impel::params::Kind {
                ::impel::params::Kind::Table(<Self as ::impel::Params>::declared())
            }

            fn read(value: &::impel::params::Value) -> ::impel::Result<Self> {
                <Self as ::impel::Params>::from_value(value)
            }

            fn write(&self) -> ::core::option::Option<::impel::params::Value> {
                ::core::option::Option::Some(::impel::Params::to_value(self))
            }

            fn check(&self, _: ::impel::params::Interval) -> ::impel::Result<()> {
                ::impel::Params::validate(self)
            }

            fn undescribed(&self) -> ::core::option::Option<&'static str> {
                ::impel::Params::undescribed(self)
            }

            fn inherit(&mut self, old: &mut Self) {
                ::impel::Params::inherit(self, old);
            }
        }
    })
}

fn optional_fallback(field: &Field) -> TokenStream {
    match field.fallback() {
        Some(fallback) => quote!(::core::option::Option::Some(#fallback)),
        None => quote!(::core::option::Option::None),
    }
}

fn interval(field: &Field) -> TokenStream {
    match &field.range {
        Some(range) => quote!(::impel::params::Interval::#range),
        None => quote!(::impel::params::Interval::ANY),
    }
}

fn declare(field: &Field) -> TokenStream {
    let Field { ty, key, doc, unit, .. } = field;
    if field.flatten {
        return quote!(::impel::internal::derived::declare_flattened::<#ty>(&mut params););
    }
    let (range, fallback) = (interval(field), optional_fallback(field));
    quote! {
        ::impel::internal::derived::declare::<#ty>(&mut params, #key, const { ::impel::internal::derived::description(#doc) }, #unit, #range, #fallback);
    }
}

fn read(field: &Field) -> TokenStream {
    let Field { ident, ty, key, unit, .. } = field;
    let fallback = optional_fallback(field);
    if field.skip {
        let fallback = field.fallback();
        quote!(#ident: #fallback)
    } else if field.flatten {
        quote!(#ident: ::impel::internal::derived::read_flattened::<#ty>(table)?)
    } else {
        quote!(#ident: ::impel::internal::derived::read::<#ty>(table, #key, #unit, #fallback)?)
    }
}

fn assign(field: &Field) -> TokenStream {
    let Field { ident, ty, key, unit, .. } = field;
    let fallback = optional_fallback(field);
    quote! {
        if key == #key {
            self.#ident = ::impel::internal::derived::read_one::<#ty>(value, #key, #unit, #fallback)?;
            return ::impel::Result::Ok(true);
        }
    }
}

fn write(field: &Field) -> TokenStream {
    let Field { ident, key, .. } = field;
    if field.flatten {
        quote!(::impel::internal::derived::write_flattened(&mut table, &self.#ident);)
    } else {
        quote!(::impel::internal::derived::write(&mut table, #key, &self.#ident);)
    }
}

fn validate(field: &Field) -> TokenStream {
    let Field { ident, key, .. } = field;
    if field.flatten {
        return quote!(::impel::Params::validate(&self.#ident)?;);
    }
    let range = interval(field);
    quote!(::impel::params::ParamType::check(&self.#ident, #range).map_err(|error| error.at(#key))?;)
}

/// The trait that a field which is not skipped is read by.
fn trait_of(field: &Field) -> TokenStream {
    if field.flatten { quote!(::impel::Params) } else { quote!(::impel::params::ParamType) }
}

fn undescribed(field: &Field) -> TokenStream {
    let Field { ident, key, .. } = field;
    if !field.skip {
        let by = trait_of(field);
        return quote!(#by::undescribed(&self.#ident));
    }
    let default = field.fallback();
    quote!((&::impel::internal::derived::Skipped(&self.#ident, #default)).may_differ().then_some(#key))
}

fn inherit(field: &Field) -> TokenStream {
    let Field { ident, .. } = field;
    if field.skip {
        return quote!(::core::mem::swap(&mut self.#ident, &mut old.#ident););
    }
    let by = trait_of(field);
    quote!(#by::inherit(&mut self.#ident, &mut old.#ident);)
}
