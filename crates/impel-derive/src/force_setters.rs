//! Repeats a struct's builder methods for its `ForceBuilder`, so that they can follow `on` and its like.
//!
//! They are put on a trait object, whose methods need no import, and the builder dereferences to that.
//! A derive cannot tell whether its struct is a force, but only a force can come by a builder.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{DeriveInput, parse_quote};

use crate::attributes::Declaration;
use crate::builders::argument;
use crate::docs::describe;

pub fn expand(input: &DeriveInput, declaration: &Declaration) -> Option<TokenStream> {
    declaration.settable().next()?;
    let (name, visibility) = (&input.ident, &input.vis);
    let type_generics = input.generics.split_for_impl().1;
    let force = quote!(#name #type_generics);
    let builder = quote!(::impel::ForceBuilder<#force, __D>);

    let mut generics = input.generics.clone();
    generics.params.push(parse_quote!(const __D: usize));
    generics
        .make_where_clause()
        .predicates
        .push(parse_quote!(#builder: ::core::clone::Clone + 'static));
    let (generics, _, bounds) = generics.split_for_impl();

    let setters = declaration.settable().map(|field| {
        let (ident, doc) = (&field.ident, describe(field));
        let ty = argument(&field.ty, quote!()).0;
        quote! {
            #[doc = #doc]
            #visibility fn #ident(&self, #ident: #ty) -> #builder {
                let __builder: #builder = ::core::clone::Clone::clone(self.__builder());
                __builder.edit(|__force| __force.#ident(#ident))
            }
        }
    });
    Some(quote! {
        const _: () = {
            #[doc(hidden)]
            pub trait __Setters<B> {
                fn __builder(&self) -> &B;
            }

            impl<B> __Setters<B> for B {
                fn __builder(&self) -> &B {
                    self
                }
            }

            #[allow(dead_code, clippy::wrong_self_convention)]
            impl #generics dyn __Setters<#builder> #bounds {
                #(#setters)*
            }

            #[automatically_derived]
            #[doc(hidden)]
            impl #generics ::impel::internal::OwnSetters<__D> for #force #bounds {
                type Setters = dyn __Setters<#builder>;

                fn setters(builder: &#builder) -> &Self::Setters {
                    builder
                }
            }
        };
    })
}
